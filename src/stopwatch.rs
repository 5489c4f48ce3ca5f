//! Times a stage for the debug log.

use std::time::Instant;

pub fn timed<T>(stage: &str, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    let milliseconds = started.elapsed().as_secs_f64() * 1000.0;
    log::debug!("stage {stage} took {milliseconds:.2} ms");
    result
}
