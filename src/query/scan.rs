//! Runs the filters that are too slow to answer at once. They go last, on what the other terms left,
//! from the top of the list down, so that the first hits are known long before the last.

use std::ops::Range;
use std::panic::resume_unwind;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::hit::Hit;
use crate::history::EntryId;

/// Each thread has caches of its own, so more threads repeat more work and take more memory.
const MOST_THREADS: usize = 8;
/// The first chunks are small, so that every thread works on the top of the list.
pub const FIRST_CHUNK: usize = 8;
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

/// What the threads have found so far, in the order of the candidates.
struct Verdicts {
    all: Vec<OnceLock<Verdict>>,
    count: AtomicUsize,
}

impl Verdicts {
    fn new(candidates: usize) -> Self {
        let (all, count) = (vec![OnceLock::new(); candidates], AtomicUsize::new(0));
        Self { all, count }
    }
}

/// `new_judge` is called once on each thread. An abandoned scan returns what it has.
pub fn scan<'a>(
    candidates: &[Hit],
    new_judge: &(dyn Fn() -> Judge<'a> + Sync),
    control: Control<'_>,
) -> Scanned {
    let (chunks, abandoned) = (chunks(candidates.len()), control.abandoned);
    let (next_chunk, is_over) = (AtomicUsize::new(0), AtomicBool::new(false));
    let (verdicts, has_limit) = (Verdicts::new(candidates.len()), control.limit.is_some());
    let work = |wake: mpsc::Sender<()>| {
        let mut judge = new_judge();
        while let Some(chunk) = chunks.get(next_chunk.fetch_add(1, Ordering::Relaxed)) {
            for at in chunk.clone() {
                if is_over.load(Ordering::Relaxed) || abandoned() {
                    return;
                }
                let verdict = verdicts.all[at].get_or_init(|| judge(candidates[at].entry));
                verdicts.count.fetch_add(1, Ordering::Relaxed);
                // Waking a thread costs more than most verdicts do, so it is done only where the scan may end.
                let may_end = has_limit && (*verdict == Verdict::Passes || at + 1 == chunk.end);
                if may_end && wake.send(()).is_err() {
                    return;
                }
            }
        }
    };
    let threads = rayon::current_num_threads().min(MOST_THREADS);
    // These are not rayon's threads, since a long scan there would hold up a reload.
    std::thread::scope(|scope| {
        let (sender, woken) = mpsc::channel();
        let workers: Vec<_> = std::iter::repeat_n(sender, threads.min(chunks.len()))
            .map(|sender| scope.spawn(|| work(sender)))
            .collect();
        let scanned = gather(candidates, &verdicts, &woken, control);
        is_over.store(true, Ordering::Relaxed);
        for worker in workers {
            // This passes on a damaged cache, which the caller can recover from.
            worker.join().unwrap_or_else(|cause| resume_unwind(cause));
        }
        scanned
    })
}

fn chunks(total: usize) -> Vec<Range<usize>> {
    let (mut chunks, mut start) = (Vec::new(), 0);
    while start < total {
        // They shrink again towards the end, so that no thread is left to finish alone.
        let from_an_end = start.min(total - start);
        let size = (from_an_end / 4).clamp(FIRST_CHUNK, LARGEST_CHUNK);
        // A judge may take so many candidates at once, and should not reach into the next chunk.
        let end = total.min(start + size.next_multiple_of(FIRST_CHUNK));
        chunks.push(start..end);
        start = end;
    }
    chunks
}

/// Takes the verdicts in order, until there are enough hits or the threads have ended.
fn gather(
    candidates: &[Hit],
    verdicts: &Verdicts,
    woken: &mpsc::Receiver<()>,
    control: Control<'_>,
) -> Scanned {
    let (mut scanned, mut reported) = (Scanned::default(), Instant::now());
    let mut have_ended = false;
    while let Some(&hit) = candidates.get(scanned.verdicts.len())
        && control.limit.is_none_or(|limit| scanned.hits.len() < limit)
    {
        if let Some(&verdict) = verdicts.all[scanned.verdicts.len()].get() {
            scanned.verdicts.push(verdict);
            let passes = verdict == Verdict::Passes;
            scanned.hits.extend(passes.then_some(hit));
            continue;
        }
        if have_ended {
            break;
        }
        if reported.elapsed() >= REPORT_EVERY {
            let (done, total) = (verdicts.count.load(Ordering::Relaxed), candidates.len());
            let done = done.max(scanned.verdicts.len());
            let task = Task::Search;
            (control.report)(&scanned.hits, Progress { task, done, total });
            reported = Instant::now();
        }
        have_ended = woken.recv_timeout(REPORT_EVERY) == Err(RecvTimeoutError::Disconnected);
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
