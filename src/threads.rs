//! Shares work among threads that the caller starts, and not among rayon's.
//!
//! A keypress must not wait for a pool that is busy. And a caller may be filling a `OnceLock` on a
//! thread of rayon's, which could meanwhile steal a job that waits for the same lock.

use std::sync::{Mutex, PoisonError};
use std::{panic, thread};

/// Works through `items` in runs of `length`. A single run starts no thread.
pub fn in_runs<T: Send>(items: &mut [T], length: usize, work: impl Fn(&mut [T]) + Sync) {
    let count = items.len().div_ceil(length);
    let runs = Mutex::new(items.chunks_mut(length));
    let next = || runs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work_all = || std::iter::from_fn(next).for_each(&work);
    if count <= 1 {
        return work_all();
    }
    let helpers = rayon::current_num_threads().min(count) - 1;
    thread::scope(|scope| {
        let helpers: Vec<_> = (0..helpers).map(|_| scope.spawn(work_all)).collect();
        work_all();
        for helper in helpers {
            // This passes on a damaged cache, which the caller can recover from.
            helper
                .join()
                .unwrap_or_else(|cause| panic::resume_unwind(cause));
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_item_is_worked_on_once() {
        for count in [0, 1, 4, 5, 103] {
            let mut visits = vec![0; count];
            in_runs(&mut visits, 4, |run| run.iter_mut().for_each(|it| *it += 1));
            assert_eq!(visits, vec![1; count]);
        }
    }
}
