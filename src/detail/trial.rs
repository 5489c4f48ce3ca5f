//! Whether an entry would apply to a branch that lacks it.

use crate::git::{ContentReader, Merged, PickError, Picker, Repo};
use crate::history::{CommitRef, EntryRef};
use crate::model::ObjectId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trial {
    Clean,
    /// The files are already as it would leave them.
    Empty,
    /// The paths are not yet safe to show.
    Conflicts(Vec<String>),
}

impl Trial {
    pub fn of(
        picker: &Picker,
        reader: &mut ContentReader<'_>,
        entry: EntryRef<'_>,
        onto: CommitRef<'_>,
        abandoned: &dyn Fn() -> bool,
    ) -> Result<Self, PickError> {
        if edits_only_equal_files(reader, entry, onto.tree()) == Some(true) {
            return Ok(Self::Clean);
        }
        let merged = pick(picker, entry, onto.id(), abandoned)?;
        Ok(Self::from_merge(merged, onto.tree()))
    }

    /// For a single question. `None` when nobody waits for it any more.
    pub fn once(
        repo: &Repo,
        entry: EntryRef<'_>,
        onto: CommitRef<'_>,
        abandoned: &dyn Fn() -> bool,
    ) -> Option<anyhow::Result<Self>> {
        let tried = || {
            let (picker, contents) = (repo.picker()?, repo.contents()?);
            Ok(Self::of(
                &picker,
                &mut contents.reader(),
                entry,
                onto,
                abandoned,
            )?)
        };
        Some(tried()).filter(|_| !abandoned())
    }

    /// Quicker than `of` for each, since starting git takes much of a pick's time.
    pub fn of_each(
        picker: &Picker,
        entries: &[EntryRef<'_>],
        onto: CommitRef<'_>,
    ) -> Result<Vec<Self>, PickError> {
        let picks: Result<Vec<_>, _> = entries.iter().copied().map(ends).collect();
        let merged = picker.merge_each(&picks?, onto.id())?.into_iter();
        Ok(merged.map(|it| Self::from_merge(it, onto.tree())).collect())
    }

    pub fn from_merge(merged: Merged, tree_before: ObjectId) -> Self {
        match merged.conflicts {
            Some(paths) => Self::Conflicts(paths),
            None if merged.tree == tree_before => Self::Empty,
            None => Self::Clean,
        }
    }
}

/// As `git cherry-pick -m1` would. A rebased PR is taken whole.
pub fn pick(
    picker: &Picker,
    entry: EntryRef<'_>,
    onto: ObjectId,
    abandoned: &dyn Fn() -> bool,
) -> Result<Merged, PickError> {
    picker.merge(ends(entry)?, onto, abandoned)
}

fn ends(entry: EntryRef<'_>) -> Result<[ObjectId; 2], PickError> {
    let base = entry.first_commit().first_parent();
    Ok([base.ok_or(PickError::NoParent)?.id(), entry.commit().id()])
}

/// Such a pick can't conflict, so git need not be started. An added file could, in a moved folder.
fn edits_only_equal_files(
    reader: &mut ContentReader<'_>,
    entry: EntryRef<'_>,
    tree: ObjectId,
) -> Option<bool> {
    let before = entry.first_commit().first_parent()?.tree();
    let files = reader
        .changed_files(Some(before), entry.commit().tree())
        .ok()?;
    for file in &files {
        if file.old.and(file.new).is_none() || reader.entry_at(tree, &file.path).ok()? != file.old {
            return Some(false);
        }
    }
    Some(!files.is_empty())
}
