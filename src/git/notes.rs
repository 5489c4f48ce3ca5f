//! The notes that `git notes` attaches to commits, from the refs that `git log` would show.

use anyhow::{Context, Result};
use gix_glob::wildmatch;

use super::convert::to_oid;
use super::repo::Repo;
use crate::model::{GitNote, ObjectId};
use crate::{limits, text};

const FOLDER: &str = "refs/notes/";
const DEFAULT_REF: &str = "refs/notes/commits";

pub struct GitNotes {
    /// Each ref's name and tree.
    trees: Vec<(String, git2::Oid)>,
}

impl Repo {
    pub fn notes(&self) -> GitNotes {
        let trees = self.note_trees().unwrap_or_else(|error| {
            log::warn!("showing no git notes: {error:#}");
            Vec::new()
        });
        GitNotes { trees }
    }

    fn note_trees(&self) -> Result<Vec<(String, git2::Oid)>> {
        let (mut refs, mut trees) = (self.refs_under(&[FOLDER])?, Vec::new());
        for glob in self.shown_note_refs() {
            let is_shown = |(name, _): &mut (String, ObjectId)| {
                wildmatch(
                    glob.as_str().into(),
                    name.as_str().into(),
                    wildmatch::Mode::empty(),
                )
            };
            for (name, id) in refs.extract_if(.., is_shown) {
                let commit = self.git.find_object(to_oid(id).context("bad id")?, None)?;
                trees.push((name, commit.peel_to_tree()?.id()));
            }
        }
        Ok(trees)
    }

    /// As git-notes(1) has it, each variable takes the place of its setting.
    fn shown_note_refs(&self) -> Vec<String> {
        let own = std::env::var("GIT_NOTES_REF")
            .ok()
            .or_else(|| self.config_value("core.notesRef"));
        let mut globs = vec![own.unwrap_or_else(|| DEFAULT_REF.to_owned())];
        match std::env::var("GIT_NOTES_DISPLAY_REF") {
            Ok(list) => globs.extend(list.split(':').map(str::to_owned)),
            Err(_) => {
                let settings = self.config_entries("notes").into_iter();
                globs.extend(
                    settings
                        .filter(|(key, _)| key == "notes.displayref")
                        .map(|(_, glob)| glob),
                );
            }
        }
        // git takes `notes/*` for `refs/notes/*`.
        for glob in globs.iter_mut().filter(|glob| !glob.starts_with("refs/")) {
            glob.insert_str(0, "refs/");
        }
        globs
    }
}

impl GitNotes {
    pub fn of(&self, repo: &Repo, commit: ObjectId) -> Vec<GitNote> {
        let note = |(name, tree): &(String, git2::Oid)| {
            let text = read(&repo.git, *tree, &commit.to_string()).unwrap_or_else(|error| {
                log::warn!("cannot read the note on {commit} in {name}: {error}");
                None
            });
            Some(GitNote {
                topic: (name != DEFAULT_REF)
                    .then(|| text::clean_line(name.trim_start_matches(FOLDER))),
                text: text?,
            })
        };
        self.trees.iter().filter_map(note).collect()
    }
}

/// A note's name is the commit's hash, whose first pairs of digits may be folders.
fn read(
    git: &git2::Repository,
    tree: git2::Oid,
    digits: &str,
) -> Result<Option<String>, git2::Error> {
    let tree = git.find_tree(tree)?;
    if let Some(file) = tree.get_name(digits) {
        let blob = git.find_blob(file.id())?;
        let kept = &blob.content()[..blob.size().min(limits::MESSAGE_BYTES)];
        let cut = if kept.len() < blob.size() {
            "\n[Note cut.]"
        } else {
            ""
        };
        return Ok(Some(text::normalize(&String::from_utf8_lossy(kept)) + cut));
    }
    let step = digits.split_at_checked(2);
    match step.and_then(|(folder, rest)| Some((tree.get_name(folder)?.id(), rest))) {
        Some((folder, rest)) => read(git, folder, rest),
        None => Ok(None),
    }
}
