//! Answers questions about changes from the memo, or else from the repository. It never fetches.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use twox_hash::XxHash3_64;

use super::changelogs::{self, Changelogs};
use super::outline::{Change, Outline};
use super::{manifest, news};
use crate::git::{ChangedFile, ContentError, ContentReader, Contents, ItemKind};
use crate::message::fragment::{self, Fragment};
use crate::model::ObjectId;
use crate::storage::{Memo, MemoKey};
use crate::text::Glob;
use crate::threads;

/// A thread takes this many neighbouring changes at a time, since they share most of their trees.
const RUN: usize = 32;

#[derive(Clone, Copy)]
pub(super) enum Question {
    Outline,
    Edit,
    IsMoved,
    IsApplied,
    Witness,
    Search,
    HasNewsFolder,
}

/// Each answer is `None` or empty when the repository lacks what it needs.
pub struct Changes {
    contents: Contents,
    memo: Memo,
    /// The changes whose files can't be listed, because a tree is missing. A fetch may bring the tree,
    /// so this is not saved.
    unanswerable: Mutex<FxHashSet<MemoKey>>,
    /// By the manifest's blob.
    package_names: Mutex<FxHashMap<ObjectId, Option<Arc<str>>>>,
    changelogs: OnceLock<Changelogs>,
    /// How often an object was missed.
    lacks: AtomicUsize,
    compared: AtomicUsize,
}

impl Changes {
    pub fn new(contents: Contents, memo: Memo) -> Self {
        Self {
            contents,
            memo,
            package_names: Mutex::default(),
            unanswerable: Mutex::default(),
            changelogs: OnceLock::new(),
            lacks: AtomicUsize::new(0),
            compared: AtomicUsize::new(0),
        }
    }

    /// Whether some answer so far had to do without a tree or a file.
    pub fn has_lacked(&self) -> bool {
        self.lacks.load(Relaxed) > 0
    }

    /// Records that the answer being worked out lacks an object, so that nothing which rests on it is
    /// saved.
    pub fn note_lack(&self) {
        self.lacks.fetch_add(1, Relaxed);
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

    /// `None` also for a change to no file. Many are read side by side.
    pub fn outlines(&self, changes: &[Change]) -> Vec<Option<Outline>> {
        let key = outline_key;
        let unanswerable = || {
            self.unanswerable
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let recall = |&change: &Change| {
            let is_unanswerable = || unanswerable().contains(&key(change)).then_some(None);
            (self.memo.get(key(change), Outline::from_words)).or_else(is_unanswerable)
        };
        let work_out = |reader: &mut ContentReader<'_>, change: Change| {
            self.compared.fetch_add(1, Relaxed);
            let outline = match reader.changed_files(change.old, change.new) {
                Ok(files) => Outline::of(files),
                Err(ContentError::TooLarge) => {
                    log::warn!(
                        "the change to the tree {} is too large to compare",
                        change.new
                    );
                    None
                }
                Err(ContentError::Missing(_)) => {
                    unanswerable().insert(key(change));
                    self.note_lack();
                    return None;
                }
            };
            let words = outline.as_ref().map(Outline::to_words);
            self.memo.insert(key(change), &words.unwrap_or_default());
            outline
        };
        let mut answers: Vec<_> = changes.iter().map(recall).collect();
        let unknown = answers
            .iter_mut()
            .zip(changes)
            .filter(|(answer, _)| answer.is_none());
        threads::in_runs(&mut Vec::from_iter(unknown), RUN, |run| {
            self.read(|reader| {
                run.iter_mut()
                    .for_each(|(answer, change)| **answer = Some(work_out(reader, **change)));
                Ok(())
            });
        });
        answers.into_iter().map(Option::flatten).collect()
    }

    pub fn outline(&self, change: Change) -> Option<Outline> {
        self.outlines(&[change]).pop().flatten()
    }

    pub fn has_news_folder(&self, tree: ObjectId) -> bool {
        // Every number that is typed leads here, so a missing tree is no reason for a warning.
        let look = || self.read(|reader| Ok(news::has_folder(reader, tree).ok()))?;
        let look = || Some(vec![look()?.into()]);
        self.recall(Question::HasNewsFolder, tree.as_bytes(), look) == Some(vec![1])
    }

    /// Whether the repository has file contents at all, going by one tree.
    pub fn has_files(&self, tree: ObjectId) -> bool {
        let has_files = self.read(|reader| reader.has_blobs(tree)) == Some(true);
        self.lacks.fetch_add((!has_files).into(), Relaxed);
        has_files
    }

    pub fn files(&self, change: Change) -> Option<Vec<ChangedFile>> {
        self.read(|reader| reader.changed_files(change.old, change.new))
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
    pub fn changelogs(&self, tree: ObjectId, patterns: Option<&[Vec<Glob>]>) -> &Changelogs {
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

    /// The result of a search through many changes. `subject` must determine it. It is not kept if
    /// any object was missed meanwhile.
    pub fn recall_search(&self, subject: &[u64], search: impl FnOnce() -> Vec<u64>) -> Vec<u64> {
        let (lacks, mut weakened) = (self.lacks.load(Relaxed), Vec::new());
        let found = self.recall(Question::Search, bytemuck::cast_slice(subject), || {
            weakened = search();
            (self.lacks.load(Relaxed) == lacks).then(|| weakened.clone())
        });
        found.unwrap_or(weakened)
    }

    /// Whether a change's trees are known to be missing.
    pub fn lacks_trees(&self, change: Change) -> bool {
        let unanswerable = self.unanswerable.lock();
        (unanswerable.unwrap_or_else(PoisonError::into_inner)).contains(&outline_key(change))
    }

    /// The answer to a question about some object ids. A fetch may bring what `work_out` lacked, so
    /// its failure is not remembered.
    pub(super) fn recall(
        &self,
        question: Question,
        subject: &[u8],
        work_out: impl FnOnce() -> Option<Vec<u64>>,
    ) -> Option<Vec<u64>> {
        let seeds = [question as u64, !(question as u64)];
        let key = seeds.map(|seed| XxHash3_64::oneshot_with_seed(seed, subject));
        self.memo.get(key, <[u64]>::to_vec).or_else(|| {
            let answer = work_out()?;
            self.memo.insert(key, &answer);
            self.compared.fetch_add(1, Relaxed);
            Some(answer)
        })
    }

    pub(super) fn read<T>(
        &self,
        read: impl FnOnce(&mut ContentReader<'_>) -> Result<T, ContentError>,
    ) -> Option<T> {
        let found = self.contents.with_warm_reader(read);
        if matches!(found, Err(ContentError::Missing(_))) {
            self.note_lack();
        }
        found.ok()
    }
}

fn outline_key(change: Change) -> MemoKey {
    let trees = [change.old.unwrap_or_default(), change.new];
    trees.map(|it| XxHash3_64::oneshot_with_seed(Question::Outline as u64, it.as_bytes()))
}
