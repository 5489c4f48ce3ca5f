//! Answers that never change, kept from one run to the next.
//!
//! There are two files of one layout: sorted keys, and a list of words for each. New answers go into
//! the small one, which now and then is folded into the large one.

use std::io;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::column::Column;
use super::file::{FileWriter, Miss};
use super::folder::Folder;
use super::lists::Lists;

/// The small file's name, and the large one's.
const FILES: [&str; 2] = ["recent.memo", "settled.memo"];
/// Rewriting this many answers takes about a millisecond.
const MOST_RECENT: usize = 8192;
const GENERATION: &str = "what the objects stand for";

/// A hash of the question, wide enough that no two questions share one.
pub type MemoKey = [u64; 2];

#[derive(Default)]
struct Saved {
    keys: Column<MemoKey>,
    answers: Lists<u64>,
}

#[derive(Default)]
struct Fresh {
    answers: FxHashMap<MemoKey, Box<[u64]>>,
    saved_count: usize,
}

/// The default one lasts only as long as the process.
#[derive(Default)]
pub struct Memo {
    folder: Option<Folder>,
    /// Answers of another generation are not read.
    generation: u64,
    saved: OnceLock<[Saved; 2]>,
    fresh: Mutex<Fresh>,
}

impl Memo {
    /// Nothing is opened before the first question.
    pub fn kept_in(folder: Folder, generation: u64) -> Self {
        Self {
            folder: Some(folder),
            generation,
            ..Self::default()
        }
    }

    /// It reads nothing, and overwrites what is there.
    pub fn replacing(folder: Folder, generation: u64) -> Self {
        Self {
            saved: OnceLock::from(<[Saved; 2]>::default()),
            ..Self::kept_in(folder, generation)
        }
    }

    fn saved(&self) -> &[Saved; 2] {
        let open = |name| {
            let found = Saved::open(self.folder.as_ref()?, name, self.generation);
            match &found {
                Ok(saved) => log::info!("cache hit: {} answers in {name}", saved.keys.len()),
                Err(miss) => log::info!("cache miss: {name}: {miss}"),
            }
            found.ok()
        };
        (self.saved).get_or_init(|| FILES.map(|name| open(name).unwrap_or_default()))
    }

    fn fresh(&self) -> MutexGuard<'_, Fresh> {
        self.fresh.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get<T>(&self, key: MemoKey, read: impl FnOnce(&[u64]) -> T) -> Option<T> {
        match self.saved().iter().rev().find_map(|saved| saved.get(key)) {
            Some(answer) => Some(read(answer)),
            None => self.fresh().answers.get(&key).map(|answer| read(answer)),
        }
    }

    pub fn insert(&self, key: MemoKey, answer: &[u64]) {
        self.fresh().answers.insert(key, answer.into());
    }

    /// Of two processes that save, the later may drop the other's answers, which only costs time.
    pub fn save(&self) -> io::Result<()> {
        let mut fresh = self.fresh();
        let count = fresh.answers.len();
        let Some(folder) = self.folder.as_ref().filter(|_| count > fresh.saved_count) else {
            return Ok(());
        };
        let ([recent, settled], folder) = (self.saved(), folder.lock()?);
        let write = |name, saved: Saved| {
            let mut file = FileWriter::default();
            file.value(GENERATION, self.generation);
            file.column("keys", &saved.keys);
            saved.answers.write(&mut file, "answers");
            folder.write(name, &file)
        };
        let new = fresh.answers.iter().map(|(&key, answer)| (key, &**answer));
        let new = new.chain(recent.iter());
        if settled.keys.len() == 0 || count + recent.keys.len() > MOST_RECENT {
            write(FILES[1], Saved::of(new.chain(settled.iter())))?;
            write(FILES[0], Saved::default())?;
        } else {
            write(FILES[0], Saved::of(new))?;
        }
        fresh.saved_count = count;
        Ok(())
    }
}

impl Saved {
    fn of<'a>(answers: impl Iterator<Item = (MemoKey, &'a [u64])>) -> Self {
        let mut sorted: Vec<_> = answers.collect();
        sorted.sort_unstable_by_key(|&(key, _)| key);
        sorted.dedup_by_key(|&mut (key, _)| key);
        let mut answers = Lists::default();
        sorted.iter().for_each(|(_, answer)| answers.push(answer));
        let keys = sorted.iter().map(|&(key, _)| key).collect();
        Self { keys, answers }
    }

    fn open(folder: &Folder, name: &str, generation: u64) -> Result<Self, Miss> {
        let mut file = folder.open(name)?;
        file.expect(GENERATION, generation)?;
        let (keys, answers) = (file.column("keys")?, Lists::read(&mut file, "answers")?);
        if keys.len() != answers.len() {
            return Err(Miss::Malformed("answers"));
        }
        Ok(Self { keys, answers })
    }

    fn get(&self, key: MemoKey) -> Option<&[u64]> {
        let guess = self.keys.guess(key[0], |known| known[0]);
        let at = self.keys.partition_point(guess, |&known| known < key);
        (at < self.keys.len() && *self.keys.get(at) == key).then(|| self.answers.get(at))
    }

    fn iter(&self) -> impl Iterator<Item = (MemoKey, &[u64])> {
        let keys = self.keys.all().iter().enumerate();
        keys.map(|(at, &key)| (key, self.answers.get(at)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_outlast_the_process_and_move_to_the_large_file_when_they_are_many() {
        let root = tempfile::tempdir().unwrap();
        let open = |generation| Memo::kept_in(Folder::new(root.path(), root.path()), generation);
        let add = |keys: std::ops::Range<usize>| {
            let memo = open(1);
            keys.for_each(|key| memo.insert([key as u64, 0], &[key as u64, 7]));
            memo.save().unwrap();
            open(1).saved().each_ref().map(|saved| saved.keys.len())
        };
        assert_eq!(add(0..1), [0, 1]);
        assert_eq!(add(1..MOST_RECENT + 1), [MOST_RECENT, 1]);
        assert_eq!(add(MOST_RECENT + 1..MOST_RECENT + 2), [0, MOST_RECENT + 2]);
        assert_eq!(open(1).get([5, 0], <[u64]>::to_vec), Some(vec![5, 7]));
        assert_eq!(open(2).get([5, 0], <[u64]>::to_vec), None);
    }
}
