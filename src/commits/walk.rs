//! Reads and parses every commit that is not known yet, newest first.
//!
//! A commit is quickest to parse right after it was read. But a history without branches can only be
//! read one commit after another, so there a thread reads a whole batch and then hands the reading on.

use std::collections::BinaryHeap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::{panic, thread};

use anyhow::{Result, ensure};

use super::draft::{Draft, Parsed};
use super::ids::NodeId;
use super::records_builder::RecordsBuilder;
use super::stack::Commits;
use crate::git::{Objects, Repo};
use crate::limits;
use crate::message::PullPattern;
use crate::model::{Commit, ObjectId};

/// Enough for the first screenful. The calling thread reads this many by itself, so an everyday
/// start needs no other thread. Batches double from here.
const FIRST_BATCH: usize = 160;
/// Larger batches no longer fit the processor's cache while they wait to be parsed.
const LARGEST_BATCH: usize = 512;
/// Bounds the memory of a batch of unusually long messages.
const BATCH_BYTES: usize = 4 << 20;
/// The frontier is narrow and has one lock, so more would gain little.
const MOST_THREADS: usize = 4;
/// Commits that are looked up together wait for memory together. A larger group outgrows the
/// allocator's quick lists, which costs more than it saves.
const GROUP: usize = 6;
/// Waking a thread costs about as much as reading a commit, so it is done only for a real backlog.
const BACKLOG: usize = 4;
/// The viewed branch is read before all other tips.
const HEAD_PRIORITY: i64 = i64::MAX;
const OTHER_TIP_PRIORITY: i64 = i64::MIN;

/// A look at a walk that is still running.
pub struct Progress<'a> {
    pub commits_read: usize,
    /// Copies what has been read so far.
    pub so_far: &'a dyn Fn() -> Commits,
}

struct Frontier {
    draft: Draft,
    /// Unread commits, by the date of the child that named them.
    queue: BinaryHeap<(i64, NodeId)>,
    /// Threads that are reading a commit, and so may still add to the queue.
    reading: usize,
    waiting: usize,
    commits_read: usize,
}

struct Walk {
    /// Whoever needs both locks takes this one first.
    records: Mutex<RecordsBuilder>,
    frontier: Mutex<Frontier>,
    changed: Condvar,
    patterns: Vec<PullPattern>,
}

impl Frontier {
    /// The next commits to read. Half of the queue is left to the other threads, and the first
    /// screenful is read strictly newest first.
    fn take_group(&mut self) -> Vec<(NodeId, ObjectId)> {
        let size = match self.commits_read {
            0 => 1,
            _ => (self.queue.len() / 2).clamp(1, GROUP),
        };
        let nodes = std::iter::from_fn(|| self.queue.pop()).take(size);
        nodes.map(|(_, node)| (node, self.draft.id(node))).collect()
    }
}

/// Keeps the other threads from waiting for one that has panicked.
struct LeaveOnPanic<'a>(&'a Walk);

impl Drop for LeaveOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            let mut frontier = self.0.lock();
            frontier.reading = frontier.reading.saturating_sub(1);
            self.0.changed.notify_all();
        }
    }
}

impl Walk {
    /// A panic is passed on when the threads are joined, so a poisoned lock needs no second report.
    fn lock(&self) -> MutexGuard<'_, Frontier> {
        self.frontier.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn records(&self) -> MutexGuard<'_, RecordsBuilder> {
        self.records.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reads until the other threads have enough to go on with. Empty once the walk is over.
    fn read_some(&self, objects: &Objects<'_>, most: usize) -> Vec<(NodeId, Commit)> {
        let _leave = LeaveOnPanic(self);
        let (mut read, mut bytes) = (Vec::with_capacity(GROUP), 0);
        let mut frontier = self.lock();
        while read.len() < most && bytes < BATCH_BYTES {
            if frontier.queue.is_empty() {
                if frontier.reading == 0 {
                    break;
                }
                frontier.waiting += 1;
                let woken = self.changed.wait(frontier);
                frontier = woken.unwrap_or_else(PoisonError::into_inner);
                frontier.waiting -= 1;
                continue;
            }
            let (group, start) = (frontier.take_group(), read.len());
            frontier.reading += 1;
            drop(frontier);
            objects.prefetch(group.iter().map(|(_, id)| id));
            let readable = |(node, id)| Some((node, objects.commit(id)?));
            read.extend(group.into_iter().filter_map(readable));
            frontier = self.lock();
            frontier.reading = frontier.reading.saturating_sub(1);
            let Frontier { draft, queue, .. } = &mut *frontier;
            for (node, commit) in &read[start..] {
                let priority = commit.committed.seconds;
                draft.link(*node, commit, |parent| queue.push((priority, parent)));
                bytes += commit.message.len();
            }
            if queue.len() >= BACKLOG && !read.is_empty() {
                break;
            }
        }
        if frontier.waiting > 0 {
            self.changed.notify_all();
        }
        read
    }

    /// Reads and parses one batch. Returns the count of commits read so far, or `None` at the end.
    fn step(&self, objects: &Objects<'_>, size: usize) -> Result<Option<usize>> {
        let mut parsed = Parsed::default();
        while parsed.len() < size && parsed.text_bytes() < BATCH_BYTES {
            let read = self.read_some(objects, size - parsed.len());
            if read.is_empty() {
                break;
            }
            for (node, commit) in read {
                parsed.add(node, &commit, &self.patterns);
            }
        }
        if parsed.len() == 0 {
            return Ok(None);
        }
        let mut records = self.records();
        ensure!(
            records.so_far().text_bytes() < limits::HISTORY_TEXT_BYTES,
            "this history has over {} GiB of messages; use a shallow clone of it",
            limits::HISTORY_TEXT_BYTES >> 30
        );
        let before = parsed.append_to(&mut records);
        let mut frontier = self.lock();
        frontier.draft.adopt(&parsed, before);
        frontier.commits_read += parsed.len();
        Ok(Some(frontier.commits_read))
    }

    fn work(&self, repo: &Repo, mut report: impl FnMut(usize)) -> Result<()> {
        let objects = repo.objects()?;
        let mut size = FIRST_BATCH;
        while let Some(commits_read) = self.step(&objects, size)? {
            report(commits_read);
            size = (2 * size).min(LARGEST_BATCH);
        }
        Ok(())
    }

    /// This thread works too, and calls `report` after each of its batches.
    fn finish_on_threads(&self, repo: &Repo, report: impl FnMut(usize)) -> Result<()> {
        // These threads wait for each other, which they must not do in the pool that searches share.
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let repos = (1..cores.min(MOST_THREADS)).map(|_| repo.reopen());
        let repos = repos.collect::<Result<Vec<_>>>()?;
        thread::scope(|scope| {
            let start = |repo| {
                let work = move || self.work(&repo, drop);
                thread::Builder::new().spawn_scoped(scope, work)
            };
            let helpers = repos.into_iter().map(start);
            let helpers = helpers.collect::<Result<Vec<_>, _>>()?;
            let mut outcome = self.work(repo, report);
            for helper in helpers {
                // This passes on a damaged cache, which the caller can recover from.
                let theirs = helper.join().unwrap_or_else(|it| panic::resume_unwind(it));
                outcome = outcome.and(theirs);
            }
            outcome
        })
    }
}

/// Adds what `head` and `other_tips` reach to the commits that are known.
pub fn read_new(
    repo: &Repo,
    mut known: Commits,
    patterns: &[PullPattern],
    head: ObjectId,
    other_tips: impl Iterator<Item = ObjectId>,
    watch: &mut dyn FnMut(Progress<'_>),
) -> Result<Commits> {
    let objects = repo.objects()?;
    known.drop_incomplete(|id| objects.commit(id).is_some());
    let mut draft = Draft::new(known, head.as_bytes().len());
    let mut queue = BinaryHeap::new();
    draft.name(&head, |node| queue.push((HEAD_PRIORITY, node)));
    for tip in other_tips {
        draft.name(&tip, |node| queue.push((OTHER_TIP_PRIORITY, node)));
    }
    if queue.is_empty() {
        return Ok(draft.finish(RecordsBuilder::default()));
    }
    let walk = Walk {
        records: Mutex::default(),
        frontier: Mutex::new(Frontier {
            draft,
            queue,
            reading: 0,
            waiting: 0,
            commits_read: 0,
        }),
        changed: Condvar::new(),
        patterns: patterns.to_vec(),
    };
    let first = walk.step(&objects, FIRST_BATCH)?;
    if !walk.lock().queue.is_empty() {
        let so_far = &|| {
            let (records, draft) = {
                let records = walk.records();
                (records.clone(), walk.lock().draft.clone())
            };
            draft.finish(records)
        };
        let mut report = |commits_read| {
            watch(Progress {
                commits_read,
                so_far,
            });
        };
        report(first.unwrap_or(0));
        walk.finish_on_threads(repo, report)?;
        repo.release_packs();
    }
    let records = std::mem::take(&mut *walk.records());
    let frontier = walk.frontier.into_inner();
    let frontier = frontier.unwrap_or_else(PoisonError::into_inner);
    log::info!("read {} new commits", frontier.commits_read);
    let mut commits = frontier.draft.finish(records);
    commits.fold();
    Ok(commits)
}
