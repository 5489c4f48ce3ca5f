//! A commit's changes against its first parent.

mod content;
mod pairs;
#[cfg(test)]
mod tests;

use anyhow::{Context, Result};
use git2::{Delta, DiffOptions, FileMode};

use super::contents::Shortfall;
use super::convert::{lossy_line, to_oid};
use super::pathspec::Pathspecs;
use super::program::{self, Fetch};
use super::repo::Repo;
use crate::limits;
use crate::model::{Change, Content, Diff, DiffNotice, FileChange, ObjectId};
use content::Budget;
pub(super) use content::line_text;
use pairs::{changed_modes, is_wanted, stored_path};

impl Repo {
    /// It keeps to the files that any of `paths` takes, unless there are none. Once it is abandoned,
    /// it returns only a part.
    pub fn diff(
        &self,
        old_tree: Option<ObjectId>,
        new_tree: ObjectId,
        paths: &[Pathspecs],
        abandoned: &dyn Fn() -> bool,
    ) -> Diff {
        let budget = Budget::of(limits::DIFF_LINES, limits::DIFF_BYTES);
        self.try_diff(old_tree, new_tree, paths, budget, abandoned)
            .unwrap_or_else(|error| {
                log::warn!("cannot compare the tree {new_tree} with its parent's: {error:#}");
                Diff {
                    notices: vec![DiffNotice::LacksTrees],
                    ..Diff::default()
                }
            })
    }

    /// Has git download whatever the diff of a commit needs.
    pub fn fetch_for_diff(&self, parent: Option<ObjectId>, commit: ObjectId) -> Result<()> {
        let ids: Vec<_> = parent
            .into_iter()
            .chain([commit])
            .map(|id| id.to_string())
            .collect();
        let mut arguments = vec![
            "diff-tree",
            "-r",
            "--root",
            "--numstat",
            "--no-ext-diff",
            "--no-textconv",
        ];
        arguments.extend(ids.iter().map(String::as_str));
        program::run_with(&self.location, Fetch::Allowed, &arguments)?;
        Ok(self.git.odb()?.refresh()?)
    }

    fn try_diff(
        &self,
        old_tree: Option<ObjectId>,
        new_tree: ObjectId,
        paths: &[Pathspecs],
        mut budget: Budget,
        abandoned: &dyn Fn() -> bool,
    ) -> Result<Diff> {
        // Attribute look-ups read the index, which libgit2 cannot do when it is sparse or split.
        self.git
            .set_index(&mut git2::Index::new_ext(self.git.object_format())?)?;
        let tree = |id| anyhow::Ok(self.git.find_tree(to_oid(id).context("bad tree id")?)?);
        let (old, new) = (old_tree.map(tree).transpose()?, tree(new_tree)?);
        let changes = self.git.diff_tree_to_tree(
            old.as_ref(),
            Some(&new),
            Some(DiffOptions::new().include_typechange(true)),
        )?;
        let (mut pairs, shortfall) = self.pairs(&changes, abandoned)?;
        let (odb, all_count) = (self.git.odb()?, pairs.len());
        pairs.retain(|pair| is_wanted(pair, paths));
        let mut diff = Diff {
            hidden: all_count - pairs.len(),
            ..Diff::default()
        };
        for pair in pairs
            .iter()
            .take(limits::DIFF_FILES)
            .take_while(|_| !abandoned())
        {
            let path = lossy_line(stored_path(&pair.new));
            let blobs = [&pair.old, &pair.new]
                .into_iter()
                .filter(|file| file.exists() && file.mode() != FileMode::Commit);
            let sizes: Result<Vec<_>, _> = blobs
                .map(|file| odb.read_header(file.id()).map(|(size, _)| size))
                .collect();
            let mut new_ending = None;
            let content = match sizes {
                Err(error) => missing(&path, error.into()),
                Ok(sizes)
                    if !budget.allows_more()
                        || sizes.iter().any(|&size| size > limits::DIFF_FILE_BYTES) =>
                {
                    Content::TooLarge
                }
                Ok(_) => match self.content(&changes, pair, &mut budget) {
                    Ok((content, endings)) => {
                        new_ending = endings.converted_to();
                        content
                    }
                    Err(error) => missing(&path, error),
                },
            };
            let change = match pair.status {
                Delta::Added => Change::Added,
                Delta::Deleted => Change::Deleted,
                Delta::Renamed => Change::Renamed {
                    from: lossy_line(stored_path(&pair.old)),
                },
                _ => Change::Modified,
            };
            diff.files.push(FileChange {
                path,
                stored_paths: [&pair.old, &pair.new].map(|file| stored_path(file).to_owned()),
                change,
                content,
                modes: changed_modes(pair),
                new_ending,
            });
        }
        if diff
            .files
            .iter()
            .any(|it| matches!(it.content, Content::Missing))
        {
            diff.notices.push(DiffNotice::LacksFiles);
        }
        if budget.has_refused || pairs.len() > limits::DIFF_FILES {
            diff.notices.push(DiffNotice::Cut);
        }
        match shortfall {
            Some(Shortfall::TooManyPairs) => diff.notices.push(DiffNotice::MayMissRenames),
            Some(Shortfall::Unreadable(error)) => {
                log::debug!("some renames may be missed: {error}")
            }
            None => {}
        }
        Ok(diff)
    }
}

fn missing(path: &str, cause: anyhow::Error) -> Content {
    log::debug!("cannot read the contents of {path}: {cause:#}");
    Content::Missing
}
