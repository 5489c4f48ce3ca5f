//! Whether a commit changed any file that a list of pathspecs names.

use std::ops::ControlFlow;

use super::contents::{ChangedFile, ContentError, ContentReader, Contents, TreeItem};
use super::pathspec::{Pathspec, Pathspecs};
use crate::model::ObjectId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sighting {
    Unchanged,
    TreeMissing,
    Changed,
}

/// Compares many pairs of trees on one thread.
pub struct PathWatcher<'a> {
    reader: ContentReader<'a>,
    pathspecs: &'a Pathspecs,
    /// The paths that no tree has held so far.
    unseen: Vec<&'a Pathspec>,
}

impl<'a> PathWatcher<'a> {
    pub fn new(contents: &'a Contents, pathspecs: &'a Pathspecs) -> Self {
        Self {
            reader: contents.reader(),
            pathspecs,
            unseen: pathspecs
                .included
                .iter()
                .filter(|pathspec| pathspec.is_plain())
                .collect(),
        }
    }

    /// The paths, from the root, that were in none of the trees compared, and so may be mistyped.
    /// A pattern or an exclusion is never among them, since it may well match nothing.
    pub fn unseen(&self) -> Vec<&'a str> {
        self.unseen.iter().map(|pathspec| pathspec.path()).collect()
    }

    pub fn compare(&mut self, old_root: Option<ObjectId>, new_root: ObjectId) -> Sighting {
        let mut sighting = Sighting::Unchanged;
        // Every pathspec gets its turn, so that each can be seen.
        for pathspec in &self.pathspecs.included {
            match self.changed(pathspec, old_root, new_root) {
                Ok(false) => {}
                Ok(true) => sighting = Sighting::Changed,
                Err(_) if sighting == Sighting::Changed => {}
                Err(error) => {
                    log::debug!("cannot compare the tree {new_root} with its parent's: {error}");
                    sighting = Sighting::TreeMissing;
                }
            }
        }
        sighting
    }

    fn changed(
        &mut self,
        pathspec: &Pathspec,
        old_root: Option<ObjectId>,
        new_root: ObjectId,
    ) -> Result<bool, ContentError> {
        let anchor = pathspec.anchor();
        let new = self.reader.entry_at(new_root, anchor)?;
        let old = match old_root {
            Some(root) => self.reader.entry_at(root, anchor)?,
            None => None,
        };
        if old.or(new).is_some() {
            self.unseen.retain(|unseen| unseen.path() != anchor);
        }
        if old == new {
            return Ok(false);
        }
        let excluded = &self.pathspecs.excluded;
        let counts = |path: &str, item: TreeItem| {
            pathspec.matches(path, item)
                && !excluded
                    .iter()
                    .any(|exclusion| exclusion.matches(path, item))
        };
        let mut versions = [old, new].into_iter().flatten();
        if versions.any(|item| !item.is_folder() && counts(anchor, item)) {
            return Ok(true);
        }
        let [old, new] =
            [old, new].map(|side| side.filter(|item| item.is_folder()).map(|item| item.id));
        // The ids of a named folder are enough, which spares reading it. The root is read all the
        // same, or a first commit without files would count.
        if pathspec.is_plain() && excluded.is_empty() && !anchor.is_empty() {
            return Ok(old != new);
        }
        let enter = |folder: &str| {
            pathspec.reaches_into(folder)
                && !excluded.iter().any(|exclusion| exclusion.covers(folder))
        };
        let mut found = false;
        let visit = |file: ChangedFile| {
            found = [file.old, file.new]
                .into_iter()
                .flatten()
                .any(|item| counts(&file.path, item));
            if found {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        self.reader.visit_changes(old, new, anchor, enter, visit)?;
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::git::fixture::{Dice, Import};
    use crate::git::paths::{Place, Start};

    const FILES: &[&str] = &[
        "main.c",
        "main.h",
        "Main.o",
        "docs",
        "docs/a.md",
        "docs/deep/b.md",
        "docs/deep/c.c",
        "docs-old/a.md",
        "app/[id]/page.ts",
        "app/[id]/sub/page.ts",
        "app/i/page.ts",
        "app/é.ts",
    ];
    const MAGIC: &[&str] = &[
        "",
        "",
        "",
        "",
        ":!",
        ":^",
        ":/",
        ":(glob)",
        ":(icase)",
        ":(literal)",
        ":(top,exclude)",
        ":(glob,exclude)",
        ":(icase,glob)",
    ];
    const PATHS: &[&str] = &[
        ".",
        "*",
        "docs",
        "docs/",
        "DOCS",
        "doc",
        "doc*",
        "d*/",
        "docs/*",
        "docs/*.md",
        "docs/**",
        "*.[ch]",
        "main.?",
        "m*",
        "**/*.md",
        "*/deep",
        "*/page.ts",
        "*.ts",
        "page.ts",
        "sub",
        "SUB/*",
        "[id]",
        "app/[id]",
        "app/[id]/*.ts",
        "app/\\[id\\]/*",
        "app/**/page.ts",
        "app/é*",
        "absent",
    ];

    fn parse(folder: &str, typed: &[impl AsRef<str>]) -> anyhow::Result<Pathspecs> {
        Pathspecs::parse(typed, Default::default(), |path, start| {
            Ok(Place::new(if start == Start::Root { "" } else { folder }, path).unwrap())
        })
    }

    #[test]
    fn pathspecs_pick_the_commits_that_git_log_picks() {
        let (mut dice, mut import) = (Dice(7), Import::default());
        for nth in 0..60 {
            import
                .commit()
                .put("644", dice.pick(FILES), &nth.to_string());
            if dice.below(6) == 0 {
                import.commit().delete(dice.pick(FILES));
            }
        }
        let (fixture, commits) = import.finish();
        fixture.write("app/[id]/untracked", "");
        let contents = fixture.open().contents().unwrap();
        let mut faults = Vec::new();
        for _ in 0..250 {
            let folder = dice.pick(&["", "", "", "app", "app/[id]"]);
            let mut typed = Vec::new();
            for _ in 0..dice.pick(&[1, 1, 2, 3]) {
                typed.push([dice.pick(MAGIC), dice.pick(PATHS)].concat());
            }
            // git takes a dot after the root's magic for a name, which no file can have.
            if typed
                .iter()
                .any(|typed| typed == ":/." || typed == ":(top,exclude).")
            {
                continue;
            }
            let pathspecs = parse(folder, &typed).unwrap();
            let mut watcher = PathWatcher::new(&contents, &pathspecs);
            let (mut ours, mut old) = (String::new(), None);
            for &(commit, tree) in &commits {
                if watcher.compare(old.replace(tree), tree) == Sighting::Changed {
                    ours += &format!("{commit}\n");
                }
            }
            let mut arguments = vec!["-C", folder, "log", "--reverse", "--format=%H", "--"];
            arguments.extend(typed.iter().map(String::as_str));
            let theirs = fixture.git(&arguments);
            if ours != theirs {
                faults.push(format!(
                    "{typed:?} in {folder:?}: {} for {}",
                    ours.lines().count(),
                    theirs.lines().count()
                ));
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }

    #[test]
    fn only_a_plain_path_that_no_tree_holds_is_unseen() {
        let (fixture, commits) = Import::default()
            .commit()
            .put("644", "kit/a", "")
            .put("644", "kit/b", "")
            .finish();
        let contents = fixture.open().contents().unwrap();
        let pathspecs = parse("kit", &["a", "typo", "../kit/b", "*.none", ":!gone"]).unwrap();
        let mut watcher = PathWatcher::new(&contents, &pathspecs);
        assert_eq!(watcher.compare(None, commits[0].1), Sighting::Changed);
        assert_eq!(watcher.unseen(), ["kit/typo"]);
    }

    #[test]
    fn unknown_magic_and_attributes_are_refused() {
        let complaint = |typed| parse("", &[typed]).err().unwrap().to_string();
        assert!(complaint(":(glb)a").starts_with("cannot read the path ':(glb)a'"));
        assert!(complaint(":(attr:text)a").starts_with("cannot filter by attributes"));
    }
}
