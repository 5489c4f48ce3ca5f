//! Answers questions about changes from the memo, or else from the repository. It never fetches.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::{panic, thread};

use rustc_hash::{FxHashMap, FxHashSet};
use twox_hash::XxHash3_64;

use super::changelogs::{self, Changelogs};
use super::outline::{Change, Outline};
use super::{manifest, news};
use crate::git::{
    ChangedFile, ContentError, ContentReader, Contents, ItemKind, Location, PatchIds, Repo,
};
use crate::message::fragment::{self, Fragment};
use crate::model::ObjectId;
use crate::storage::{Memo, MemoKey};

/// A thread takes this many neighbouring changes at a time, since they share most of their trees.
const RUN: usize = 128;

/// The lines of a larger change would swell the cache, and few are ever backported.
const MOST_LINES_KEPT: usize = 50_000;

#[derive(Clone, Copy)]
enum Question {
    Outline,
    Patch,
    Lines,
    HasNewsFolder,
}

type Answer = Result<Vec<u64>, ContentError>;

/// Each answer is `None` or empty when the repository lacks what it needs.
pub struct Changes {
    location: Location,
    contents: OnceLock<Option<Contents>>,
    memo: Memo,
    /// The questions that an object is missing for. A fetch may bring it, so they are not saved.
    unanswerable: Mutex<FxHashSet<MemoKey>>,
    /// By the manifest's blob.
    package_names: Mutex<FxHashMap<ObjectId, Option<Arc<str>>>>,
    changelogs: OnceLock<Changelogs>,
    has_lacked: AtomicBool,
    compared: AtomicUsize,
}

impl Changes {
    /// Nothing is opened before the first question.
    pub fn new(location: Location, memo: Memo) -> Self {
        Self {
            location,
            memo,
            contents: OnceLock::new(),
            package_names: Mutex::default(),
            unanswerable: Mutex::default(),
            changelogs: OnceLock::new(),
            has_lacked: AtomicBool::new(false),
            compared: AtomicUsize::new(0),
        }
    }

    /// Whether some answer so far had to do without a tree or a file.
    pub fn has_lacked(&self) -> bool {
        self.has_lacked.load(Relaxed)
    }

    /// How many changes have been read so far, for showing progress.
    pub fn compared(&self) -> usize {
        self.compared.load(Relaxed)
    }

    pub fn save(&self) {
        if let Err(error) = self.memo.save() {
            log::warn!("cache: cannot save what the files told: {error}");
        }
    }

    /// `None` also for a change to no file.
    pub fn outlines(&self, changes: &[Change]) -> Vec<Option<Outline>> {
        let work_out = |reader: &mut ContentReader<'_>, change: Change| {
            let outline = Outline::of(&reader.changed_files(change.old, change.new)?);
            Ok(outline.map_or_else(Vec::new, |outline| outline.to_words()))
        };
        self.ask(Question::Outline, changes, work_out, Outline::from_words)
    }

    pub fn outline(&self, change: Change) -> Option<Outline> {
        self.outlines(&[change]).pop().flatten()
    }

    pub fn patches(&self, changes: &[Change]) -> Vec<Option<PatchIds>> {
        let work_out = |reader: &mut ContentReader<'_>, change: Change| {
            let files = reader.changed_files(change.old, change.new)?;
            let ids = reader.patch_ids(&files)?;
            Ok(ids.map_or_else(Vec::new, |it| {
                vec![it.forward, it.inverse, it.changed_lines.into()]
            }))
        };
        let read = |words: &[u64]| {
            let &[forward, inverse, lines] = words.first_chunk()?;
            Some(PatchIds {
                forward,
                inverse,
                changed_lines: lines as u32,
            })
        };
        self.ask(Question::Patch, changes, work_out, read)
    }

    pub fn patch(&self, change: Change) -> Option<PatchIds> {
        self.patches(&[change]).pop().flatten()
    }

    pub fn has_news_folder(&self, tree: ObjectId) -> bool {
        let key = key(
            Question::HasNewsFolder,
            Change {
                old: None,
                new: tree,
            },
        );
        self.memo.get(key, |words| words == [1]).unwrap_or_else(|| {
            // Every number that is typed leads here, so a missing tree is no reason for a warning.
            let found = self
                .read(|reader| Ok(news::has_folder(reader, tree).ok()))
                .flatten();
            found.inspect(|&found| self.memo.insert(key, &[found.into()])) == Some(true)
        })
    }

    /// Whether a tree and the first file at its root can be read.
    pub fn has_files(&self, tree: ObjectId) -> bool {
        let try_first = |reader: &mut ContentReader<'_>| {
            let items = reader.list_tree(tree)?.into_iter();
            match items
                .map(|(_, item)| item)
                .find(|item| item.kind == ItemKind::File)
            {
                Some(file) => Ok(!matches!(
                    reader.blob(file.id),
                    Err(ContentError::Missing(_))
                )),
                None => Ok(true),
            }
        };
        let has_files = self.read(try_first) == Some(true);
        self.has_lacked.fetch_or(!has_files, Relaxed);
        has_files
    }

    pub fn files(&self, change: Change) -> Option<Vec<ChangedFile>> {
        self.read(|reader| reader.changed_files(change.old, change.new))
    }

    /// See `ContentReader::changed_lines`.
    pub fn lines(&self, change: Change) -> Option<Vec<u64>> {
        let key = key(Question::Lines, change);
        self.memo.get(key, <[u64]>::to_vec).or_else(|| {
            let files = self.files(change)?;
            let lines = self.read(|reader| reader.changed_lines(&files))?;
            if lines.len() <= MOST_LINES_KEPT {
                self.memo.insert(key, &lines);
            }
            Some(lines)
        })
    }

    /// The news fragments that a change adds, each with its path.
    pub fn news(&self, change: Change) -> Vec<(String, Fragment)> {
        let adds_news = self.outline(change).is_some_and(|it| it.adds_news);
        let files = adds_news
            .then(|| self.files(change))
            .flatten()
            .unwrap_or_default();
        let read = |file: &ChangedFile| {
            // A link to another fragment adds only its own name.
            let item = file.new.filter(|item| item.kind != ItemKind::Link);
            let content = item
                .and_then(|item| self.read(|reader| reader.blob(item.id)))
                .unwrap_or_default();
            let found = fragment::read(&file.path, &String::from_utf8_lossy(&content))?;
            Some((file.path.clone(), found))
        };
        news::added(&files).into_iter().filter_map(read).collect()
    }

    /// A load has one viewed tree and one set of patterns, so the first answer is kept.
    pub fn changelogs(
        &self,
        tree: ObjectId,
        patterns: Option<&[Vec<glob::Pattern>]>,
    ) -> &Changelogs {
        // Every number that is typed leads here, so a missing file is no reason for a warning.
        let read = || self.read(|reader| Ok(changelogs::read(reader, tree, patterns).ok()));
        self.changelogs
            .get_or_init(|| read().flatten().unwrap_or_default())
    }

    pub fn text(&self, blob: ObjectId) -> Option<String> {
        let bytes = self.read(|reader| reader.blob(blob))?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// For each manifest in a folder, the package that it names. `None` stands for one that names none.
    pub fn packages_in(&self, tree: ObjectId, folder: &str) -> Vec<Option<Arc<str>>> {
        let manifests = self.read(|reader| {
            let Some(folder) = reader.entry_at(tree, folder)?.filter(|it| it.is_folder()) else {
                return Ok(Vec::new());
            };
            let mut items = reader.list_tree(folder.id)?;
            items.retain(|(name, item)| manifest::FILES.contains(&&**name) && !item.is_folder());
            Ok(items)
        });
        let manifests = manifests.into_iter().flatten();
        manifests
            .map(|(file, item)| self.package_name(&file, item.id))
            .collect()
    }

    fn package_name(&self, file: &str, blob: ObjectId) -> Option<Arc<str>> {
        let mut known = self
            .package_names
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let read = || {
            let content = self.read(|reader| reader.blob(blob))?;
            Some(manifest::package_name(file, &String::from_utf8_lossy(&content))?.into())
        };
        known.entry(blob).or_insert_with(read).clone()
    }

    fn ask<T>(
        &self,
        question: Question,
        changes: &[Change],
        work_out: impl Fn(&mut ContentReader<'_>, Change) -> Answer + Sync,
        read: impl Fn(&[u64]) -> Option<T>,
    ) -> Vec<Option<T>> {
        let unanswerable = || {
            self.unanswerable
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let recall = |&change: &Change| {
            let key = key(question, change);
            let is_unanswerable = || unanswerable().contains(&key).then_some(None);
            self.memo.get(key, &read).or_else(is_unanswerable)
        };
        let known: Vec<_> = changes.iter().map(recall).collect();
        let unknown = changes
            .iter()
            .zip(&known)
            .filter(|(_, known)| known.is_none());
        let unknown: Vec<_> = unknown.map(|(&change, _)| change).collect();
        in_runs(&unknown, |run| {
            self.read(|reader| {
                for &change in run {
                    match work_out(reader, change) {
                        Ok(words) => self.memo.insert(key(question, change), &words),
                        Err(ContentError::TooLarge) => {
                            log::warn!(
                                "the change to the tree {} is too large to compare",
                                change.new
                            );
                            self.memo.insert(key(question, change), &[]);
                        }
                        Err(ContentError::Missing(_)) => {
                            unanswerable().insert(key(question, change));
                            self.has_lacked.store(true, Relaxed);
                        }
                    }
                    self.compared.fetch_add(1, Relaxed);
                }
                Ok(())
            });
        });
        let answers = known.into_iter().zip(changes);
        answers
            .map(|(known, change)| known.or_else(|| recall(change)).flatten())
            .collect()
    }

    fn read<T>(
        &self,
        read: impl FnOnce(&mut ContentReader<'_>) -> Result<T, ContentError>,
    ) -> Option<T> {
        let open = || {
            let opened = Repo::open(self.location.clone()).and_then(|repo| repo.contents());
            opened
                .inspect_err(|error| log::warn!("cannot read file contents: {error:#}"))
                .ok()
        };
        let found = self.contents.get_or_init(open).as_ref();
        let found = found.map(|contents| contents.with_warm_reader(read));
        if matches!(found, None | Some(Err(ContentError::Missing(_)))) {
            self.has_lacked.store(true, Relaxed);
        }
        found?.ok()
    }
}

fn key(question: Question, change: Change) -> MemoKey {
    let trees = [change.old.unwrap_or_default(), change.new];
    trees.map(|tree| XxHash3_64::oneshot_with_seed(question as u64, tree.as_bytes()))
}

/// These are threads of its own. A caller may be filling a `OnceLock` on a thread of rayon's, which
/// could meanwhile steal a job that waits for the same lock.
fn in_runs(changes: &[Change], work: impl Fn(&[Change]) + Sync) {
    let runs = Mutex::new(changes.chunks(RUN));
    let next = || runs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work_all = || std::iter::from_fn(next).for_each(&work);
    if changes.len() <= RUN {
        return work_all();
    }
    let helpers = rayon::current_num_threads().min(changes.len().div_ceil(RUN)) - 1;
    thread::scope(|scope| {
        let helpers: Vec<_> = (0..helpers).map(|_| scope.spawn(work_all)).collect();
        work_all();
        for helper in helpers {
            helper
                .join()
                .unwrap_or_else(|cause| panic::resume_unwind(cause));
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::git::fixture::Import;

    #[test]
    fn the_lines_of_a_huge_change_are_given_but_not_kept() {
        for (count, is_kept) in [(MOST_LINES_KEPT, true), (MOST_LINES_KEPT + 1, false)] {
            let text = String::from_iter((0..count).map(|nth| format!("knot {nth}\n")));
            let (fixture, commits) = Import::default().commit().put("644", "f", &text).finish();
            let changes = Changes::new(fixture.open().location().clone(), Memo::default());
            let change = Change {
                old: None,
                new: commits[0].1,
            };
            assert_eq!(changes.lines(change).unwrap().len(), count);
            let kept = changes.memo.get(key(Question::Lines, change), |_| ());
            assert_eq!(kept.is_some(), is_kept);
        }
    }
}
