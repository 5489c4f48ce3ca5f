//! Reads and parses, on several threads, every commit that the store lacks, newest first.
//!
//! A thread reads a batch and then parses it. So even a history without branches, which can only be
//! read one commit after another, keeps two cores busy.

use std::collections::BinaryHeap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;

use anyhow::Result;

use crate::commits::{ChunkBuilder, NodeId, Store};
use crate::git::{BulkReader, Packs, Repo};
use crate::model::{Commit, ObjectId};

/// Small, so that the first screenful is there at once. Batches double from here.
const FIRST_BATCH: usize = 160;
pub const LARGEST_BATCH: usize = 1024;
const BATCH_BYTES: usize = 4 << 20;
/// The frontier is narrow and has one lock, so more would gain little.
const MAX_THREADS: usize = 4;

struct Frontier {
    store: Store,
    /// Unread commits, by the date of the child that named them.
    queue: BinaryHeap<(i64, NodeId)>,
    queued: Vec<bool>,
    /// Threads that are reading a commit, and so may still add to the queue.
    reading: usize,
    waiting: usize,
    read: usize,
}

impl Frontier {
    fn offer(&mut self, node: NodeId, priority: i64) {
        self.queued.resize(self.store.len(), false);
        if !self.store.is_read(node) && !std::mem::replace(&mut self.queued[node.index()], true) {
            self.queue.push((priority, node));
        }
    }
}

struct Walk {
    frontier: Mutex<Frontier>,
    changed: Condvar,
    packs: Packs,
}

/// Lets the other threads finish when one panics in mid-read.
struct Release<'a>(&'a Walk);

impl Drop for Release<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            let mut frontier = self.0.lock();
            frontier.reading = frontier.reading.saturating_sub(1);
        }
        self.0.changed.notify_all();
    }
}

impl Walk {
    fn lock(&self) -> MutexGuard<'_, Frontier> {
        self.frontier.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Empty once the walk is over.
    fn read_batch(&self, reader: &mut BulkReader<'_>, size: usize) -> Vec<(NodeId, Commit)> {
        let _release = Release(self);
        let (mut batch, mut bytes) = (Vec::new(), 0);
        let mut frontier = self.lock();
        while batch.len() < size && bytes < BATCH_BYTES {
            let Some((_, node)) = frontier.queue.pop() else {
                if frontier.reading == 0 {
                    break;
                }
                frontier.waiting += 1;
                frontier = self
                    .changed
                    .wait(frontier)
                    .unwrap_or_else(PoisonError::into_inner);
                frontier.waiting -= 1;
                continue;
            };
            // Waking a thread costs about as much as a read, so it is only done for a real backlog.
            if frontier.waiting > 0 && frontier.queue.len() >= 4 {
                self.changed.notify_one();
            }
            frontier.reading += 1;
            let id = frontier.store.ids.get(node);
            drop(frontier);
            let commit = reader.commit(id);
            frontier = self.lock();
            frontier.reading = frontier.reading.saturating_sub(1);
            if let Some(commit) = commit {
                frontier.store.link(node, &commit);
                for at in 0..frontier.store.parents(node).len() {
                    let parent = frontier.store.parents(node)[at];
                    frontier.offer(parent, commit.committed.seconds);
                }
                bytes += commit.message.len();
                batch.push((node, commit));
            }
        }
        drop(frontier);
        batch
    }

    fn work(&self, repo: &Repo, adopted: &mpsc::Sender<usize>) -> Result<()> {
        let mut reader = repo.bulk_reader(&self.packs)?;
        let mut size = FIRST_BATCH;
        loop {
            let batch = self.read_batch(&mut reader, size);
            if batch.is_empty() {
                return Ok(());
            }
            let mut chunk = ChunkBuilder::default();
            batch
                .iter()
                .for_each(|(node, commit)| chunk.add(*node, commit));
            let mut frontier = self.lock();
            frontier.store.adopt(chunk);
            frontier.read += batch.len();
            adopted.send(frontier.read).ok();
            drop(frontier);
            size = (2 * size).min(LARGEST_BATCH);
        }
    }
}

/// Gets the count of commits read, and a way to copy the store as it is now.
pub type Watcher<'a> = dyn FnMut(usize, &dyn Fn() -> Store) + 'a;

/// Returns the store, and how many commits were added to it.
pub fn read_all(
    repo: &Repo,
    store: Store,
    head: ObjectId,
    others: impl Iterator<Item = ObjectId>,
    watch: &mut Watcher<'_>,
) -> Result<(Store, usize)> {
    let mut frontier = Frontier {
        store,
        queue: BinaryHeap::new(),
        queued: Vec::new(),
        reading: 0,
        waiting: 0,
        read: 0,
    };
    // Commits that were missing last time may have been fetched since.
    let missing: Vec<_> = frontier.store.unread().collect();
    for (id, priority) in [(head, i64::MAX)]
        .into_iter()
        .chain(others.map(|id| (id, i64::MIN)))
    {
        let node = frontier.store.node_for(&id);
        frontier.offer(node, priority);
    }
    missing
        .into_iter()
        .for_each(|node| frontier.offer(node, i64::MIN));
    if frontier.queue.is_empty() {
        return Ok((frontier.store, 0));
    }
    let walk = Walk {
        frontier: Mutex::new(frontier),
        changed: Condvar::new(),
        packs: repo.packs(),
    };
    thread::scope(|scope| {
        let (adopted, counts) = mpsc::channel();
        let mut workers = Vec::new();
        for _ in 0..thread::available_parallelism()
            .map_or(1, usize::from)
            .min(MAX_THREADS)
        {
            let (walk, repo, adopted) = (&walk, repo.reopen()?, adopted.clone());
            workers.push(scope.spawn(move || walk.work(&repo, &adopted)));
        }
        drop(adopted);
        counts
            .into_iter()
            .for_each(|count| watch(count, &|| walk.lock().store.clone()));
        workers.into_iter().try_for_each(|worker| {
            worker
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })?;
    let frontier = walk
        .frontier
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    Ok((frontier.store, frontier.read))
}
