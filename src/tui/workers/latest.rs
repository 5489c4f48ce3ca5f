//! Background threads, and the one kind of worker that serves every recurring task: the latest job wins.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Sender};

use crate::storage::catch_damage;
use crate::tui::events::{Event, Events};

/// Starts a thread whose panic ends the program, by way of the UI.
pub fn spawn(events: &Events, work: impl FnOnce(&Events) + Send + 'static) {
    let events = events.clone();
    std::thread::spawn(move || {
        if catch_unwind(AssertUnwindSafe(|| work(&events))).is_err() {
            events.send(Event::Crashed);
        }
    });
}

/// What a running job can reach.
pub struct Running<'a> {
    pub events: &'a Events,
    generation: u64,
    current: &'a AtomicU64,
}

impl Running<'_> {
    /// Whether nobody waits for this job's result any more.
    pub fn is_abandoned(&self) -> bool {
        self.generation != self.current.load(Ordering::Relaxed)
    }
}

/// A thread that does one job at a time. Of the jobs that arrive meanwhile, only the last is done.
pub struct Latest<J> {
    jobs: Sender<(u64, J)>,
    generation: Arc<AtomicU64>,
}

impl<J: Send + 'static> Latest<J> {
    pub fn start(events: &Events, mut work: impl FnMut(J, &Running<'_>) + Send + 'static) -> Self {
        let (jobs, waiting) = mpsc::channel();
        let current = Arc::new(AtomicU64::new(0));
        let generation = Arc::clone(&current);
        spawn(events, move |events| {
            while let Ok(first) = waiting.recv() {
                let (generation, job) = waiting.try_iter().last().unwrap_or(first);
                let running = Running {
                    events,
                    generation,
                    current: &current,
                };
                if let Err(damage) = catch_damage(|| work(job, &running)) {
                    events.send(Event::CacheDamaged(damage));
                }
            }
        });
        Self { jobs, generation }
    }

    /// The running job goes on to its end.
    pub fn queue(&self, job: J) {
        let generation = self.generation.load(Ordering::Relaxed);
        if self.jobs.send((generation, job)).is_err() {
            log::warn!("a job is dropped, since its worker has crashed");
        }
    }

    /// Also tells the running job that it is abandoned.
    pub fn replace(&self, job: J) {
        self.generation.fetch_add(1, Ordering::Relaxed);
        self.queue(job);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waiting_jobs_give_way_to_the_last_and_a_replaced_one_is_told() {
        let (events, _unread) = Events::channel();
        let ((report, reports), (release, released)) = (mpsc::channel(), mpsc::channel());
        let worker = Latest::start(&events, move |job: u32, running| {
            report.send((job, running.is_abandoned())).unwrap();
            released.recv().unwrap();
            report.send((job, running.is_abandoned())).unwrap();
        });
        worker.queue(1);
        assert_eq!(reports.recv(), Ok((1, false)));
        worker.queue(2);
        worker.replace(3);
        (0..2).for_each(|_| release.send(()).unwrap());
        let later: Vec<_> = reports.iter().take(3).collect();
        assert_eq!(later, [(1, true), (3, false), (3, false)]);
    }
}
