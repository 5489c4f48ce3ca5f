//! What a change did to one file, as hashes of lines that can be compared with another change's.

use bytemuck::{Pod, Zeroable};
use bytes::Bytes;
use rustc_hash::FxHashSet;
use twox_hash::XxHash3_64;

use super::changes::ChangedFile;
use super::lines::{self, BLANK, LineChanges, LineHash, is_binary};
use super::reader::{ContentError, ContentReader};
use super::tree::{ItemKind, TreeItem};
use crate::model::ObjectId;

/// A line with fewer characters than this, not counting whitespace, is a brace, a `return` or an
/// import that any change might add.
const SHORTEST_TELLING_LINE: usize = 16;
/// Searching a file for each of this many lines is quicker than splitting it into lines.
const MOST_LINES_SEARCHED: usize = 16;

/// A line that a change added or removed, whatever its whitespace and its place in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct EditedLine(u64);

impl EditedLine {
    const TELLING: u64 = 1;
    const ADDED: u64 = 2;

    fn removed(hash: LineHash) -> Self {
        Self(hash & !(Self::TELLING | Self::ADDED))
    }

    fn added(hash: LineHash) -> Self {
        Self::removed(hash).inverse()
    }

    pub fn is_added(self) -> bool {
        self.0 & Self::ADDED != 0
    }

    /// Whether it is long, and the file did not have it before. Finding such a line elsewhere is a
    /// sign of this change.
    pub fn is_telling(self) -> bool {
        self.0 & Self::TELLING != 0
    }

    /// The form in which lines are compared. A line that is telling here may not be so in a copy.
    pub fn plain(self) -> Self {
        Self(self.0 & !Self::TELLING)
    }

    /// The same line in the change's revert.
    pub fn inverse(self) -> Self {
        Self(self.plain().0 ^ Self::ADDED)
    }
}

impl ContentReader<'_> {
    /// The added and removed lines, sorted. Blank ones count only where there are no others. A change
    /// without lines, as to a binary file, a mode or a submodule's pointer, counts as a single line
    /// that only the very same change has.
    pub fn edit(&mut self, file: &ChangedFile) -> Result<Vec<EditedLine>, ContentError> {
        let texts = match file.old.map(|it| it.id) == file.new.map(|it| it.id) {
            true => None,
            false => {
                self.prefetch([file.old, file.new]);
                self.text(file.new)?.zip(self.text(file.old)?)
            }
        };
        let mut lines = texts.map_or_else(Vec::new, |(new, old)| edited_lines(&old, &new));
        if lines.is_empty() {
            lines.push(as_one_line(file));
        }
        lines.sort_unstable();
        Ok(lines)
    }

    /// How many of some telling lines a file has. `telling` is sorted, in plain form and without repeats.
    pub fn count_lines_in(
        &mut self,
        item: TreeItem,
        telling: &[EditedLine],
    ) -> Result<usize, ContentError> {
        let text = self.text(Some(item))?.unwrap_or_default();
        let long = lines::lines(&text).filter(|it| it.trim_ascii().len() >= SHORTEST_TELLING_LINE);
        let place = |line| {
            telling
                .binary_search(&EditedLine::added(lines::hash(line)))
                .ok()
        };
        Ok(FxHashSet::from_iter(long.filter_map(place)).len())
    }

    /// Whether a tree's version of a file has the lines that an edit added, and not those that it removed.
    pub fn has_edit(
        &mut self,
        tree: ObjectId,
        file: &ChangedFile,
        edit: &[EditedLine],
    ) -> Result<bool, ContentError> {
        let theirs = self.entry_at(tree, &file.path)?;
        if theirs == file.new || theirs == file.old || theirs.is_none() {
            return Ok(theirs == file.new);
        }
        let is_undone_by = |other: &[EditedLine]| {
            let other = FxHashSet::from_iter(other.iter().map(|it| it.plain()));
            edit.iter().any(|line| other.contains(&line.inverse()))
        };
        // A change without lines, or one that moves some, shows in no count of lines. And a removed
        // line may live on in other words, so its absence alone shows nothing.
        let adds_lines = edit != [as_one_line(file)] && edit.iter().any(|it| it.is_added());
        if !adds_lines || is_undone_by(edit) {
            return Ok(false);
        }
        let texts = self.text(file.new)?.zip(self.text(theirs)?);
        Ok(texts.is_some_and(|(ours, theirs)| !is_undone_by(&edited_lines(&ours, &theirs))))
    }

    /// `None` for what cannot be compared by line. An absent file is an empty one.
    fn text(&mut self, item: Option<TreeItem>) -> Result<Option<Bytes>, ContentError> {
        if item.is_some_and(|it| matches!(it.kind, ItemKind::Submodule | ItemKind::Folder)) {
            return Ok(None);
        }
        match self.version(item) {
            Err(ContentError::TooLarge) => Ok(None),
            read => Ok(Some(read?).filter(|data| !is_binary(data))),
        }
    }
}

fn edited_lines(old: &[u8], new: &[u8]) -> Vec<EditedLine> {
    let gains = lines::gains(old, new);
    let mut changes = LineChanges::counted(&gains);
    let telling = telling_lines(old, &gains, &changes.added);
    if changes.is_empty() {
        // Lines only moved or changed their whitespace, and it takes a diff to tell which did.
        changes = LineChanges::diffed(old, new)
            .inspect_err(|error| log::warn!("comparing a file by its ids: {error}"))
            .unwrap_or_default();
    }
    let mut all = changes.removed.iter().chain(&changes.added);
    let are_all_blank = all.all(|&hash| hash == BLANK);
    let counts = |hash: &&LineHash| are_all_blank || **hash != BLANK;
    let (removed, added) = (
        changes.removed.iter().filter(counts),
        changes.added.iter().filter(counts),
    );
    let added = added.map(|hash| match telling.contains(hash) {
        true => EditedLine(EditedLine::added(*hash).0 | EditedLine::TELLING),
        false => EditedLine::added(*hash),
    });
    let removed = removed.map(|&hash| EditedLine::removed(hash));
    removed.chain(added).collect()
}

/// `added` is sorted.
fn telling_lines(old: &[u8], gains: &[(&[u8], isize)], added: &[LineHash]) -> FxHashSet<LineHash> {
    let is_long = |line: &&[u8]| {
        let mut letters = line.iter().filter(|byte| !byte.is_ascii_whitespace());
        letters.nth(SHORTEST_TELLING_LINE - 1).is_some()
    };
    let gained = gains.iter().filter(|&&(_, gain)| gain > 0);
    let mut new_lines: FxHashSet<_> = gained.map(|it| it.0.trim_ascii()).filter(is_long).collect();
    if new_lines.len() <= MOST_LINES_SEARCHED {
        new_lines.retain(|line| !lines::has_line(old, line));
    } else {
        for line in lines::lines(old) {
            new_lines.remove(line.trim_ascii());
        }
    }
    let hashes = new_lines.into_iter().map(lines::hash);
    hashes
        .filter(|it| added.binary_search(it).is_ok())
        .collect()
}

fn as_one_line(file: &ChangedFile) -> EditedLine {
    let only_mode_changed = file.old.map(|it| it.id) == file.new.map(|it| it.id);
    let [old, new] = [file.old, file.new].map(|side| match side {
        None => 0,
        Some(item) if only_mode_changed => 1 + item.kind as u64,
        Some(item) => XxHash3_64::oneshot(item.id.as_bytes()),
    });
    // The revert has the same hash, and the other direction.
    let hash = XxHash3_64::oneshot(bytemuck::bytes_of(&[old.min(new), old.max(new)]));
    match old < new {
        true => EditedLine::added(hash),
        false => EditedLine::removed(hash),
    }
}
