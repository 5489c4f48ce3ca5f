//! Where an added file came from, decided as git's rename detection decides it.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;

use bytes::Bytes;
use rustc_hash::FxHashMap;

use super::changes::ChangedFile;
use super::likeness::{Fingerprint, Likeness, Shelf};
use super::reader::{ContentError, ContentReader};
use super::tree::{ItemKind, TreeItem};
use crate::model::ObjectId;

/// Past this many pairs, git's default `diff.renameLimit` gives up on comparing each with each.
const GITS_MOST_PAIRS: usize = 1_000 * 1_000;
/// git remembers this many likely sources for each added file.
const SOURCES_KEPT: usize = 4;

/// A deleted or an added file.
#[derive(Clone, Copy)]
struct Side<'a> {
    /// Its place among the changed files.
    place: usize,
    name: &'a str,
    item: TreeItem,
}

/// The places of a deleted file and of the added file that it became.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rename {
    pub from: usize,
    pub to: usize,
}

/// Why some files that were both moved and edited may not have been paired.
pub enum Shortfall {
    TooManyPairs,
    Unreadable(ContentError),
}

struct Pairing<'a> {
    deleted: Vec<Side<'a>>,
    added: Vec<Side<'a>>,
    is_paired: Vec<bool>,
    renames: Vec<Rename>,
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

impl<'a> Pairing<'a> {
    fn new(files: &'a [ChangedFile]) -> Self {
        let (mut deleted, mut added) = (Vec::new(), Vec::new());
        for (place, file) in files.iter().enumerate() {
            let name = file_name(&file.path);
            match (file.old, file.new) {
                (Some(item), None) => deleted.push(Side { place, name, item }),
                (None, Some(item)) => added.push(Side { place, name, item }),
                _ => {}
            }
        }
        Self {
            deleted,
            added,
            is_paired: vec![false; files.len()],
            renames: Vec::new(),
        }
    }

    /// Each of these is taken unless an earlier one has used either file.
    fn take(&mut self, renames: impl IntoIterator<Item = Rename>) {
        for rename in renames {
            if !self.is_paired[rename.from] && !self.is_paired[rename.to] {
                (self.is_paired[rename.from], self.is_paired[rename.to]) = (true, true);
                self.renames.push(rename);
            }
        }
        self.deleted.retain(|side| !self.is_paired[side.place]);
        self.added.retain(|side| !self.is_paired[side.place]);
    }

    fn take_identical(&mut self) {
        // A link is never the same as a file, even one that holds the link's target.
        let contents = |side: &Side<'a>| (side.item.id, side.item.kind == ItemKind::Link);
        // Each deleted file is listed under its contents with its name, and under its contents alone.
        let mut sources: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for side in self.deleted.iter().rev() {
            for name in [Some(side.name), None] {
                let places = sources.entry((contents(side), name)).or_default();
                places.push(side.place);
            }
        }
        let mut is_used = vec![false; self.is_paired.len()];
        let source_of = |to: &Side<'a>| {
            let from = [Some(to.name), None].into_iter().find_map(|name| {
                let places = sources.get_mut(&(contents(to), name))?;
                std::iter::from_fn(|| places.pop()).find(|&place| !is_used[place])
            })?;
            is_used[from] = true;
            Some(Rename { from, to: to.place })
        };
        let renames: Vec<_> = self.added.iter().filter_map(source_of).collect();
        self.take(renames);
    }

    /// The pairs whose file name no other deleted or added file has.
    fn namesakes(&self) -> Vec<(Side<'a>, Side<'a>)> {
        let [deleted, added] = [&self.deleted, &self.added].map(|sides| {
            let mut alone: FxHashMap<&str, Option<Side<'a>>> = FxHashMap::default();
            for side in sides {
                match alone.entry(side.name) {
                    Entry::Occupied(mut taken) => *taken.get_mut() = None,
                    Entry::Vacant(free) => _ = free.insert(Some(*side)),
                }
            }
            alone
        });
        let pair = |side: &Side<'a>| deleted[side.name].zip(*added.get(side.name)?);
        self.deleted.iter().filter_map(pair).collect()
    }
}

impl ContentReader<'_> {
    /// Makes one change of each deletion and addition that are a rename. Each comes with its old path.
    pub fn with_renames(
        &mut self,
        files: Vec<ChangedFile>,
        abandoned: &dyn Fn() -> bool,
    ) -> Result<Vec<(String, ChangedFile)>, ContentError> {
        let (renames, shortfall) = self.renames(&files, GITS_MOST_PAIRS, abandoned);
        if let Some(Shortfall::Unreadable(error)) = shortfall {
            return Err(error);
        }
        let unmoved = |file: ChangedFile| Some((file.path.clone(), file));
        let mut changes: Vec<_> = files.into_iter().map(unmoved).collect();
        for Rename { from, to } in renames {
            if let (Some((old_path, deleted)), Some(added)) =
                (changes[from].take(), &mut changes[to])
            {
                (added.0, added.1.old) = (old_path, deleted.old);
            }
        }
        Ok(changes.into_iter().flatten().collect())
    }

    /// Files that differ in both name and contents are paired only if they make at most `most_pairs`.
    /// Once it is abandoned, it returns only some of the renames.
    pub(in crate::git) fn renames(
        &mut self,
        files: &[ChangedFile],
        most_pairs: usize,
        abandoned: &dyn Fn() -> bool,
    ) -> (Vec<Rename>, Option<Shortfall>) {
        let mut pairing = Pairing::new(files);
        pairing.take_identical();
        let mut take_edited = || {
            let namesakes = self.alike_namesakes(&pairing, abandoned);
            pairing.take(namesakes.map_err(Shortfall::Unreadable)?);
            let pairs = pairing.deleted.len().saturating_mul(pairing.added.len());
            if pairs > most_pairs {
                log::info!("not comparing {pairs} pairs of files for renames");
                return Err(Shortfall::TooManyPairs);
            } else if pairs > 0 {
                let likely = self.likeliest_first(&pairing, abandoned);
                pairing.take(likely.map_err(Shortfall::Unreadable)?);
            }
            Ok(())
        };
        let shortfall = take_edited().err();
        (pairing.renames, shortfall)
    }

    fn alike_namesakes(
        &mut self,
        pairing: &Pairing<'_>,
        abandoned: &dyn Fn() -> bool,
    ) -> Result<Vec<Rename>, ContentError> {
        let mut moved = Vec::new();
        for (from, to) in pairing.namesakes().into_iter().take_while(|_| !abandoned()) {
            if let Some((old, new)) = self.fingerprint(from.item)?.zip(self.fingerprint(to.item)?)
                && old.likeness(&new, Likeness::THREE_QUARTERS).is_some()
            {
                moved.push(Rename {
                    from: from.place,
                    to: to.place,
                });
            }
        }
        Ok(moved)
    }

    fn likeliest_first(
        &mut self,
        pairing: &Pairing<'_>,
        abandoned: &dyn Fn() -> bool,
    ) -> Result<Vec<Rename>, ContentError> {
        let (mut sources, mut shelf) = (Vec::new(), Shelf::default());
        for from in pairing.deleted.iter().take_while(|_| !abandoned()) {
            if let Some(old) = self.fingerprint(from.item)? {
                sources.push(from);
                shelf.add(&old);
            }
        }
        let mut ranked = Vec::new();
        for to in pairing.added.iter().take_while(|_| !abandoned()) {
            let Some(new) = self.fingerprint(to.item)? else {
                continue;
            };
            let rank = |(nth, likeness): (usize, Likeness)| {
                let from = sources[nth];
                let rename = Rename {
                    from: from.place,
                    to: to.place,
                };
                (Reverse((likeness, from.name == to.name)), rename)
            };
            let mut likely: Vec<_> = shelf.half_like(&new).into_iter().map(rank).collect();
            if likely.len() > SOURCES_KEPT {
                likely.select_nth_unstable(SOURCES_KEPT);
                likely.truncate(SOURCES_KEPT);
            }
            likely.sort_unstable();
            ranked.extend(likely);
        }
        ranked.sort_by_key(|&(rank, _)| rank);
        Ok(ranked.into_iter().map(|(_, rename)| rename).collect())
    }

    /// The file of `old_tree` that an added file was moved or copied from, as `git log --follow`
    /// finds it. Empty files are all alike, so they have no source.
    pub fn source_of(
        &mut self,
        path: &str,
        added: TreeItem,
        old_tree: ObjectId,
        new_tree: ObjectId,
    ) -> Result<Option<String>, ContentError> {
        if added.is_folder() || is_empty_blob(added.id) {
            return Ok(None);
        }
        let mut deleted = self.changed_files(Some(old_tree), new_tree)?;
        deleted.retain(|file| file.new.is_none());
        let deleted = deleted
            .into_iter()
            .filter_map(|it| Some((it.path, it.old?)));
        // Most sources were deleted, and finding them there spares reading every file.
        if let Some(moved) = self.most_alike(path, added, deleted.collect())? {
            return Ok(Some(moved));
        }
        let all = self.changed_files(None, old_tree)?.into_iter();
        let all = all.filter_map(|file| Some((file.path, file.new?)));
        self.most_alike(path, added, all.collect())
    }

    fn most_alike(
        &mut self,
        path: &str,
        added: TreeItem,
        mut sources: Vec<(String, TreeItem)>,
    ) -> Result<Option<String>, ContentError> {
        sources.sort_by_key(|(source, _)| file_name(source) != file_name(path));
        if let Some(same) = sources.iter().position(|(_, item)| item.id == added.id) {
            return Ok(Some(sources.swap_remove(same).0));
        }
        let Some(new) = self.regular_file(added)?.filter(|_| !sources.is_empty()) else {
            return Ok(None);
        };
        let (wanted, mut best) = (Fingerprint::of(&new), None);
        for (source, item) in sources {
            let may_fit = |bytes| Likeness::at_best(bytes, new.len()) >= Likeness::HALF;
            if let Some(old) = self.regular_file(item)?.filter(|old| may_fit(old.len()))
                && let Some(likeness) = Fingerprint::of(&old).likeness(&wanted, Likeness::HALF)
                && best.as_ref().is_none_or(|&(most, _)| likeness > most)
            {
                best = Some((likeness, source));
            }
        }
        Ok(best.map(|(_, source)| source))
    }

    fn fingerprint(&mut self, item: TreeItem) -> Result<Option<Fingerprint>, ContentError> {
        Ok(self.regular_file(item)?.map(|data| Fingerprint::of(&data)))
    }

    /// `None` for links, submodules and files that are too large, which only match when identical.
    fn regular_file(&mut self, item: TreeItem) -> Result<Option<Bytes>, ContentError> {
        if !matches!(item.kind, ItemKind::File | ItemKind::Executable) {
            return Ok(None);
        }
        match self.blob(item.id) {
            Err(ContentError::TooLarge) => Ok(None),
            read => read.map(Some),
        }
    }
}

/// It is known by its id, in SHA-1 and SHA-256, since a partial clone may lack it.
fn is_empty_blob(id: ObjectId) -> bool {
    [
        "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
        "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
    ]
    .contains(&&*id.to_string())
}
