//! Runs the filters that are too slow to answer at once. They go last, on what the other terms left,
//! from the top of the list down, so that the first hits are known long before the last.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::hit::Hit;
use crate::history::EntryId;

/// Each thread has caches of its own, so more threads repeat more work and take more memory.
const MOST_THREADS: usize = 8;
/// The first chunks are small, so that every thread works on the top of the list.
const FIRST_CHUNK: usize = 8;
/// Later ones grow to this, since neighbouring entries share most of what is read for them.
const LARGEST_CHUNK: usize = 512;
/// Reports come no oftener than a person can follow. A scan that ends sooner makes none.
const REPORT_EVERY: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Passes,
    Fails,
    /// The entry is left out, also where the term is negated, and the user is told this reason.
    Unknown(Obstacle),
}

/// Why an entry's files can't be searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    #[error(
        "this partial clone lacks their contents, and a search fetches nothing; use a full clone"
    )]
    NotFetched,
    #[error("this repository lacks their contents; use a clone that has them")]
    Missing,
    #[error("a file or change in them is too large to read")]
    TooLarge,
    #[error(
        "git could not try them as picks, which takes git 2.40 or later, their parents and their files"
    )]
    Untried,
}

impl From<bool> for Verdict {
    fn from(passes: bool) -> Self {
        if passes { Self::Passes } else { Self::Fails }
    }
}

/// One thread's test of an entry. It may keep caches between calls.
pub type Judge<'a> = Box<dyn FnMut(EntryId) -> Verdict + 'a>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub task: Task,
    pub done: usize,
    pub total: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    Search,
    Plan,
}

/// How the caller steers a search.
#[derive(Clone, Copy)]
pub struct Control<'a> {
    /// The search ends once it has this many hits.
    pub limit: Option<usize>,
    pub abandoned: &'a (dyn Fn() -> bool + Sync),
    /// Gets the hits so far, which later ones only add to.
    pub report: &'a dyn Fn(&[Hit], Progress),
}

#[derive(Debug, Default)]
pub struct Scanned {
    pub hits: Vec<Hit>,
    /// The verdicts on the first so many candidates.
    pub verdicts: Vec<Verdict>,
}

/// `new_judge` is called once on each thread. An abandoned scan returns what it has.
pub fn scan<'a>(
    candidates: &[Hit],
    new_judge: &(dyn Fn() -> Judge<'a> + Sync),
    control: Control<'_>,
) -> Scanned {
    let (chunks, abandoned) = (chunks(candidates), control.abandoned);
    let (next_chunk, is_over) = (AtomicUsize::new(0), AtomicBool::new(false));
    let work = |finished: mpsc::Sender<_>| {
        let mut judge = new_judge();
        loop {
            let nth = next_chunk.fetch_add(1, Ordering::Relaxed);
            let Some(&chunk) = chunks.get(nth) else {
                return;
            };
            for hit in chunk {
                if is_over.load(Ordering::Relaxed)
                    || abandoned()
                    || finished.send((nth, judge(hit.entry))).is_err()
                {
                    return;
                }
            }
        }
    };
    let threads = rayon::current_num_threads().min(MOST_THREADS);
    // These are not rayon's threads, since a long scan there would hold up a reload.
    std::thread::scope(|scope| {
        let (sender, finished) = mpsc::channel();
        let workers: Vec<_> = std::iter::repeat_n(sender, threads.min(chunks.len()))
            .map(|sender| scope.spawn(|| work(sender)))
            .collect();
        let scanned = gather(&chunks, &finished, control);
        is_over.store(true, Ordering::Relaxed);
        for worker in workers {
            // This passes on a damaged cache, which the caller can recover from.
            worker.join().unwrap_or_else(|cause| resume_unwind(cause));
        }
        scanned
    })
}

fn chunks(mut candidates: &[Hit]) -> Vec<&[Hit]> {
    let (mut chunks, total) = (Vec::new(), candidates.len());
    while !candidates.is_empty() {
        // They shrink again towards the end, so that no thread is left to finish alone.
        let from_an_end = candidates.len().min(total - candidates.len());
        let size = (from_an_end / 4).clamp(FIRST_CHUNK, LARGEST_CHUNK);
        chunks.extend(candidates.split_off(..size.min(candidates.len())));
    }
    chunks
}

/// Puts the verdicts back in order, until there are enough hits or the threads have ended.
fn gather(
    chunks: &[&[Hit]],
    finished: &mpsc::Receiver<(usize, Verdict)>,
    control: Control<'_>,
) -> Scanned {
    let mut progress = Progress {
        task: Task::Search,
        done: 0,
        total: chunks.iter().map(|chunk| chunk.len()).sum(),
    };
    let mut waiting = vec![std::collections::VecDeque::new(); chunks.len()];
    let places = chunks.iter().enumerate();
    let mut in_order = places
        .flat_map(|(nth, chunk)| chunk.iter().map(move |&hit| (nth, hit)))
        .peekable();
    let (mut scanned, mut reported) = (Scanned::default(), Instant::now());
    while let Some(&(nth, hit)) = in_order.peek()
        && control.limit.is_none_or(|limit| scanned.hits.len() < limit)
    {
        if let Some(verdict) = waiting[nth].pop_front() {
            scanned.verdicts.push(verdict);
            scanned
                .hits
                .extend((verdict == Verdict::Passes).then_some(hit));
            in_order.next();
            continue;
        }
        if reported.elapsed() >= REPORT_EVERY {
            (control.report)(&scanned.hits, progress);
            reported = Instant::now();
        }
        match finished.recv_timeout(REPORT_EVERY) {
            Ok((nth, verdict)) => {
                waiting[nth].push_back(verdict);
                progress.done += 1;
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    scanned
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    fn candidates(count: usize) -> Vec<Hit> {
        (0..count).map(EntryId::at).map(Hit::of).collect()
    }

    const UNSTEERED: Control<'static> = Control {
        limit: None,
        abandoned: &|| false,
        report: &|_, _| {},
    };

    fn every_third() -> Judge<'static> {
        Box::new(|entry| (entry.index() % 3 == 0).into())
    }

    #[test]
    fn hits_keep_their_order_and_end_at_the_limit() {
        for count in [0, 1, FIRST_CHUNK, FIRST_CHUNK + 1, 20 * LARGEST_CHUNK] {
            let all = candidates(count);
            let wanted: Vec<_> = all.iter().copied().step_by(3).collect();
            assert_eq!(scan(&all, &every_third, UNSTEERED).hits, wanted);
        }
        let (all, limit) = (candidates(1_000), Some(2));
        let scanned = scan(&all, &every_third, Control { limit, ..UNSTEERED });
        assert_eq!(scanned.hits, [all[0], all[3]]);
        assert_eq!(scanned.verdicts.len(), 4);
    }

    #[test]
    fn the_first_hits_are_reported_while_it_runs_and_it_can_be_abandoned() {
        let (all, is_abandoned) = (candidates(1_000), AtomicBool::new(false));
        let abandoned = || is_abandoned.load(Ordering::Relaxed);
        let stalling = || -> Judge<'_> {
            Box::new(|entry| {
                while entry.index() >= 2 && !abandoned() {
                    std::thread::sleep(Duration::from_millis(1));
                }
                Verdict::Passes
            })
        };
        let last_report = RefCell::new(None);
        let report = |hits: &[Hit], progress| {
            if hits.len() == 2 && !is_abandoned.swap(true, Ordering::Relaxed) {
                last_report.replace(Some((hits.to_vec(), progress)));
            }
        };
        let control = Control {
            limit: None,
            abandoned: &abandoned,
            report: &report,
        };
        assert!(scan(&all, &stalling, control).verdicts.len() <= 3);
        let (task, done, total) = (Task::Search, 2, 1_000);
        let wanted = (all[..2].to_vec(), Progress { task, done, total });
        assert_eq!(last_report.take(), Some(wanted));
    }
}
