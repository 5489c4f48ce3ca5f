//! Whether a change adds or removes a line with some text, as `git log -G` decides it.
//!
//! git diffs every changed file. Here a file is diffed only when the lines that hold the text are
//! the same on both sides and lie between two edits, since only then can they have moved or stayed.

use std::ops::ControlFlow;

use memchr::memmem::Finder;
use rustc_hash::FxHashMap;

use super::changes::ChangedFile;
use super::lines::{is_binary, without_shared_ends};
use super::reader::{ContentError, ContentReader, Contents};
use super::tree::TreeItem;
use crate::git::pathspec::Pathspecs;
use crate::model::ObjectId;

/// A version is met twice, as one commit's old side and an earlier one's new side. Remembering
/// this many takes a few megabytes, and spans the files of a large project.
const REMEMBERED_VERSIONS: usize = 100_000;

/// Searches many changes on one thread.
pub struct Pickaxe<'a> {
    reader: ContentReader<'a>,
    text: Finder<'a>,
    /// A file is searched if any of these names it, or if there are none.
    within: &'a [Pathspecs],
    holds_text: FxHashMap<ObjectId, bool>,
    /// Whether the current change has a file that is too large to read.
    has_skipped: bool,
}

impl<'a> Pickaxe<'a> {
    pub fn new(contents: &'a Contents, text: &'a str, within: &'a [Pathspecs]) -> Self {
        Self {
            reader: contents.reader(),
            text: Finder::new(text),
            within,
            holds_text: FxHashMap::default(),
            has_skipped: false,
        }
    }

    /// A file that is too large is an error only if the text is found in no other.
    pub fn finds(
        &mut self,
        old_tree: Option<ObjectId>,
        new_tree: ObjectId,
    ) -> Result<bool, ContentError> {
        self.has_skipped = false;
        let (in_place, created_or_deleted): (Vec<_>, Vec<_>) = self
            .files(old_tree, new_tree)?
            .into_iter()
            .partition(|file| file.old.is_some() && file.new.is_some());
        for file in &in_place {
            if self.is_in(file)? {
                return Ok(true);
            }
        }
        // A renamed file's lines count only where they changed. Pairing files is slow, so it waits
        // until one of them has the text.
        let mut has_text = false;
        for file in &created_or_deleted {
            has_text = has_text || self.either_holds(file)?;
        }
        if has_text {
            for (_, file) in self.reader.with_renames(created_or_deleted, &|| false)? {
                if self.is_in(&file)? {
                    return Ok(true);
                }
            }
        }
        if self.has_skipped {
            return Err(ContentError::TooLarge);
        }
        Ok(false)
    }

    fn files(
        &mut self,
        old_tree: Option<ObjectId>,
        new_tree: ObjectId,
    ) -> Result<Vec<ChangedFile>, ContentError> {
        let (within, mut files) = (self.within, Vec::new());
        let enter =
            |folder: &str| within.is_empty() || within.iter().any(|it| it.reach_into(folder));
        let keep = |file: ChangedFile| {
            let is_named = |item| within.iter().any(|it| it.name(&file.path, item));
            if within.is_empty() || file.new.or(file.old).is_some_and(is_named) {
                files.push(file);
            }
            ControlFlow::Continue(())
        };
        self.reader
            .visit_changes(old_tree, Some(new_tree), "", enter, keep)?;
        Ok(files)
    }

    fn is_in(&mut self, file: &ChangedFile) -> Result<bool, ContentError> {
        let id = |side: Option<TreeItem>| side.map(|item| item.id);
        if id(file.old) == id(file.new) || !self.either_holds(file)? {
            return Ok(false);
        }
        let (new, old) = match (self.reader.version(file.new), self.reader.version(file.old)) {
            (Err(ContentError::TooLarge), _) | (_, Err(ContentError::TooLarge)) => {
                self.has_skipped = true;
                return Ok(false);
            }
            (new, old) => (new?, old?),
        };
        Ok(!is_binary(&old)
            && !is_binary(&new)
            && changes_a_line_with(&self.text, &old, &new)
            && !self.reader.is_marked_binary(&file.path))
    }

    fn either_holds(&mut self, file: &ChangedFile) -> Result<bool, ContentError> {
        Ok(self.holds(file.new)? || self.holds(file.old)?)
    }

    fn holds(&mut self, side: Option<TreeItem>) -> Result<bool, ContentError> {
        let Some(item) = side else {
            return Ok(false);
        };
        if let Some(&known) = self.holds_text.get(&item.id) {
            return Ok(known);
        }
        let holds = match self.reader.version(side) {
            Err(ContentError::TooLarge) => {
                self.has_skipped = true;
                return Ok(false);
            }
            read => self.text.find(&read?).is_some(),
        };
        if self.holds_text.len() >= REMEMBERED_VERSIONS {
            self.holds_text.clear();
        }
        self.holds_text.insert(item.id, holds);
        Ok(holds)
    }
}

fn changes_a_line_with(text: &Finder<'_>, old: &[u8], new: &[u8]) -> bool {
    let (old_middle, new_middle) = without_shared_ends(old, new);
    if !lines_with(text, old_middle).eq(lines_with(text, new_middle)) {
        return true;
    }
    if text.find(old_middle).is_none() {
        return false;
    }
    diff_marks(text, old, new).unwrap_or_else(|error| {
        log::warn!("taking the lines with the text for unmoved: {error}");
        false
    })
}

fn lines_with<'a>(text: &Finder<'_>, mut rest: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
    std::iter::from_fn(move || {
        let at = text.find(rest)?;
        let start = memchr::memrchr(b'\n', &rest[..at]).map_or(0, |newline| newline + 1);
        let end = memchr::memchr(b'\n', &rest[at..]).map_or(rest.len(), |step| at + step + 1);
        Some(&rest.split_off(..end)?[start..])
    })
}

fn diff_marks(text: &Finder<'_>, old: &[u8], new: &[u8]) -> Result<bool, git2::Error> {
    // Without context, the diff would first drop the files' common end, and might differ from git's.
    let mut options = git2::DiffOptions::new();
    options.context_lines(1).force_text(true);
    let mut found = false;
    let mut patch = git2::Patch::from_buffers(old, None, new, None, Some(&mut options))?;
    patch.print(&mut |_, _, line| {
        found |= matches!(line.origin(), '-' | '+') && text.find(line.content()).is_some();
        true
    })?;
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::git::fixture::{Dice, Import};

    const PATHS: &[&str] = &["a.c", "b.c", "lib/a.c", "lib/d.c", "doc/e.md"];
    const WORDS: &[&str] = &[
        "knot", "Knot", "reel", "a.b", "axb", "twine", "kite", "sail",
    ];

    fn random_history(dice: &mut Dice) -> Import {
        let (mut import, mut files) = (Import::default(), FxHashMap::default());
        for _ in 0..150 {
            import.commit();
            for _ in 0..=dice.below(2) {
                let (mut path, other) = (dice.pick(PATHS), dice.pick(PATHS));
                let mut lines: Vec<String> = files.remove(path).unwrap_or_default();
                import.delete(path);
                match dice.below(12) {
                    0 => continue,
                    1..=3 if !files.contains_key(other) => path = other,
                    _ => {}
                }
                for _ in 0..dice.below(4) {
                    let (count, word) = (lines.len(), dice.pick(WORDS));
                    let line = match dice.below(3) {
                        0 if count > 0 => lines.remove(dice.below(count)),
                        _ => format!("{word} {}\n", dice.below(3)),
                    };
                    lines.insert(dice.below(lines.len() + 1), line);
                }
                let binary = if dice.below(20) == 0 { "\0" } else { "" };
                import.put("100644", path, &(lines.concat() + binary));
                files.insert(path, lines);
            }
        }
        import
    }

    #[test]
    fn the_commits_are_those_of_git_log() {
        for seed in [0, 1_000_000] {
            let (fixture, commits) = random_history(&mut Dice(seed)).finish();
            let repo = fixture.open();
            let contents = repo.contents().unwrap();
            for (text, path) in [("knot", "."), ("a.b", "."), ("l 1", "."), ("twine", "lib")] {
                let within = [repo.pathspecs(&[path]).unwrap()];
                let mut pickaxe = Pickaxe::new(&contents, text, &within);
                let mut found = String::new();
                for (nth, &(commit, tree)) in commits.iter().enumerate().rev() {
                    let parent = nth.checked_sub(1).map(|before| commits[before].1);
                    if pickaxe.finds(parent, tree).unwrap() {
                        found += &format!("{commit}\n");
                    }
                }
                let pattern = format!("-G{}", text.replace('.', r"\."));
                let wanted = fixture.git(&["log", "--format=%H", &pattern, "--", path]);
                assert!(!wanted.is_empty());
                assert_eq!(found, wanted, "{text} in {path}");
            }
        }
    }
}
