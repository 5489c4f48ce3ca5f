//! A commit's changes against its first parent.

use anyhow::{Context, Result};
use git2::{Delta, DiffFile, DiffOptions, FileMode, Patch};

use super::contents::{ChangedFile, ItemKind, Rename, Shortfall, TreeItem};
use super::convert::{from_oid, lossy_line, os_string, to_oid};
use super::pathspec::{Pathspec, Pathspecs};
use super::program::{self, Fetch};
use super::repo::Repo;
use crate::model::{
    Change, Content, Diff, DiffLine, DiffLineKind, DiffNotice, FileChange, LineEnding, ObjectId,
};
use crate::{limits, text};

/// What is left of the limits on one diff.
struct Budget {
    lines: usize,
    bytes: usize,
    has_refused: bool,
}

/// One file's two versions.
struct Pair<'a> {
    old: DiffFile<'a>,
    new: DiffFile<'a>,
    status: Delta,
    /// Its place in libgit2's diff. That of a rename is the place of its addition.
    at: usize,
}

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

    /// libgit2 can find renames too, but it compares each deleted file with each added one, and cannot be stopped.
    fn pairs<'a>(
        &self,
        changes: &'a git2::Diff<'_>,
        abandoned: &dyn Fn() -> bool,
    ) -> Result<(Vec<Pair<'a>>, Option<Shortfall>)> {
        let (mut pairs, mut files) = (Vec::new(), Vec::new());
        for (at, delta) in changes.deltas().enumerate() {
            let (old, new, status) = (delta.old_file(), delta.new_file(), delta.status());
            files.push(ChangedFile {
                path: String::from_utf8_lossy(stored_path(&new)).into_owned(),
                old: old.exists().then(|| item(&old)),
                new: new.exists().then(|| item(&new)),
            });
            pairs.push(Some(Pair {
                old,
                new,
                status,
                at,
            }));
        }
        let (contents, most_pairs) = (self.contents()?, limits::DIFF_EDITED_RENAMES.pow(2));
        let (renames, shortfall) = contents.reader().renames(&files, most_pairs, abandoned);
        for Rename { from, to } in renames {
            if let (Some(deleted), Some(added)) = (pairs[from].take(), &mut pairs[to]) {
                (added.old, added.status) = (deleted.old, Delta::Renamed);
            }
        }
        Ok((pairs.into_iter().flatten().collect(), shortfall))
    }

    fn content(
        &self,
        changes: &git2::Diff<'_>,
        pair: &Pair<'_>,
        budget: &mut Budget,
    ) -> Result<(Content, Endings)> {
        if pair.status != Delta::Renamed {
            return content_of(Patch::from_diff(changes, pair.at)?, budget);
        }
        let sides = [&pair.old, &pair.new];
        // A submodule has no blob, and is paired only with the same commit.
        if pair.new.mode() == FileMode::Commit {
            return content_of(
                Some(Patch::from_buffers(b"", None, b"", None, None)?),
                budget,
            );
        }
        let [old, new] = sides.map(|file| self.git.find_blob(file.id()));
        let (old, new) = (old?, new?);
        // The paths choose the attributes, such as `binary`.
        let [old_path, new_path] = sides.map(|file| os_string(stored_path(file)));
        let (old_path, new_path) = (Some(old_path.as_ref()), Some(new_path.as_ref()));
        content_of(
            Some(Patch::from_blobs(&old, old_path, &new, new_path, None)?),
            budget,
        )
    }
}

impl Budget {
    fn of(lines: usize, bytes: usize) -> Self {
        Self {
            lines,
            bytes,
            has_refused: false,
        }
    }

    /// It is asked only when there is more, so a diff that just fits is not cut.
    fn allows_more(&mut self) -> bool {
        self.has_refused = self.lines == 0 || self.bytes == 0;
        !self.has_refused
    }
}

fn stored_path<'a>(file: &DiffFile<'a>) -> &'a [u8] {
    file.path_bytes().unwrap_or_default()
}

fn item(file: &DiffFile<'_>) -> TreeItem {
    let kind = match file.mode() {
        FileMode::Commit => ItemKind::Submodule,
        FileMode::Link => ItemKind::Link,
        FileMode::BlobExecutable => ItemKind::Executable,
        _ => ItemKind::File,
    };
    let id = from_oid(file.id());
    TreeItem { id, kind }
}

/// A renamed file counts under either name.
fn is_wanted(pair: &Pair<'_>, paths: &[Pathspecs]) -> bool {
    let is_taken = |file: &DiffFile<'_>| {
        let (path, item) = (String::from_utf8_lossy(stored_path(file)), item(file));
        let any_of = |list: &[Pathspec]| list.iter().any(|it| it.matches(&path, item));
        paths
            .iter()
            .any(|it| any_of(&it.included) && !any_of(&it.excluded))
    };
    paths.is_empty() || is_taken(&pair.old) || is_taken(&pair.new)
}

fn missing(path: &str, cause: anyhow::Error) -> Content {
    log::debug!("cannot read the contents of {path}: {cause:#}");
    Content::Missing
}

fn changed_modes(pair: &Pair<'_>) -> Option<[u32; 2]> {
    let files = [&pair.old, &pair.new];
    let [old, new] = files.map(|file| file.exists().then(|| u32::from(file.mode())));
    Some([old?, new?]).filter(|_| old != new)
}

/// The endings that a file's removed lines have, and those of its added lines.
#[derive(Default)]
struct Endings {
    removed: Vec<LineEnding>,
    added: Vec<LineEnding>,
}

impl Endings {
    fn note(&mut self, kind: DiffLineKind, ending: Option<LineEnding>) {
        let known = match kind {
            DiffLineKind::Removed => &mut self.removed,
            DiffLineKind::Added => &mut self.added,
            _ => return,
        };
        let new = ending.filter(|it| !known.contains(it));
        known.extend(new);
    }

    /// Two lines may then differ in nothing but their endings.
    fn differ(&self) -> bool {
        let differs = |old| self.added.iter().any(|new| new != old);
        self.removed.iter().any(differs)
    }

    fn converted_to(&self) -> Option<LineEnding> {
        match (&self.removed[..], &self.added[..]) {
            ([old], [new]) if old != new => Some(*new),
            _ => None,
        }
    }
}

fn ending_of(line: &[u8]) -> Option<LineEnding> {
    match line {
        [.., b'\r', b'\n'] => Some(LineEnding::CrLf),
        [.., b'\n'] => Some(LineEnding::Lf),
        _ => None,
    }
}

fn content_of(patch: Option<Patch<'_>>, budget: &mut Budget) -> Result<(Content, Endings)> {
    let Some(patch) = patch.filter(|patch| !patch.delta().flags().is_binary()) else {
        return Ok((Content::Binary, Endings::default()));
    };
    let (_, added, removed) = patch.line_stats()?;
    let (mut lines, mut endings, mut with_cr) = (Vec::new(), Endings::default(), Vec::new());
    for hunk in 0..patch.num_hunks() {
        let (header, count) = patch.hunk(hunk)?;
        lines.extend(
            budget
                .allows_more()
                .then(|| diff_line(DiffLineKind::Hunk, header.header())),
        );
        for line in 0..count {
            if !budget.allows_more() {
                break;
            }
            let line = patch.line_in_hunk(hunk, line)?;
            let kind = match line.origin() {
                '+' => DiffLineKind::Added,
                '-' => DiffLineKind::Removed,
                ' ' => DiffLineKind::Context,
                _ => DiffLineKind::Remark,
            };
            let numbers = [line.old_lineno(), line.new_lineno()]
                .map(|it| it.filter(|_| kind != DiffLineKind::Remark));
            let ending = ending_of(line.content());
            endings.note(kind, ending);
            with_cr.extend((ending == Some(LineEnding::CrLf)).then_some(lines.len()));
            let line = DiffLine {
                numbers,
                ..diff_line(kind, line.content())
            };
            (budget.lines, budget.bytes) = (
                budget.lines - 1,
                budget.bytes.saturating_sub(line.text.len()),
            );
            lines.push(line);
        }
    }
    for at in with_cr.into_iter().filter(|_| endings.differ()) {
        lines[at].text.push('␍');
    }
    let text = Content::Text {
        added,
        removed,
        lines,
    };
    Ok((text, endings))
}

fn diff_line(kind: DiffLineKind, bytes: &[u8]) -> DiffLine {
    DiffLine {
        kind,
        numbers: [None; 2],
        text: line_text(bytes),
    }
}

/// A line of a file, safe to show.
pub(super) fn line_text(bytes: &[u8]) -> String {
    // The line's ending is not shown, so it does not count against the limit.
    let bytes = bytes.strip_suffix(b"\n").unwrap_or(bytes);
    let bytes = bytes.strip_suffix(b"\r").unwrap_or(bytes);
    let kept = String::from_utf8_lossy(&bytes[..bytes.len().min(limits::DIFF_LINE_BYTES)]);
    let mut text = text::clean(kept.trim_matches(['\n', '\r'])).into_owned();
    if bytes.len() > limits::DIFF_LINE_BYTES {
        text.push_str("… [line cut]");
    }
    text
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::git::fixture::{Fixture, Import};

    fn numbered_text(nth: usize) -> String {
        format!("// Rigging\ntie({nth});\npull({nth});\nease({nth});\n}}\n")
    }

    /// Every file gets another name and one more line.
    fn renamed_and_edited(count: usize) -> (Fixture, [ObjectId; 2]) {
        let mut import = Import::default();
        for (folder, more) in [("old", ""), ("new", "rest();\n")] {
            import.commit().delete("old");
            for nth in 0..count {
                let path = format!("{folder}/{}/{nth}.{folder}", nth / 100);
                import.put("644", &path, &(numbered_text(nth) + more));
            }
        }
        let (fixture, commits) = import.finish();
        (fixture, [commits[0].1, commits[1].1])
    }

    #[test]
    fn renames_and_their_counts_are_those_of_git() {
        let (mut import, [a, b, c]) = (Import::default(), [1, 2, 3].map(numbered_text));
        let files = [
            ("644", "a.c", &*a, "755", "lib/a.c", &*format!("{a}x\n")),
            ("644", "b.c", &b, "644", "bend.c", &b.replace("ease", "cut")),
            ("644", "c.c", &c, "644", "other.c", "nothing like it\n"),
            ("644", "one/twin", "twin\n", "644", "z/twin", "twin\n"),
            ("644", "two/pair", "twin\n", "644", "y/pair", "twin\n"),
            ("644", "logo", "\0logo\n1\n", "644", "icon", "\0logo\n2\n"),
            ("644", "mark", "\0mark", "644", "sign", "\0mark"),
            ("120000", "link", "a.c", "120000", "pointer", "a.c"),
            ("120000", "alias", "b.c", "644", "stub", "b.c"),
            ("160000", "reel", "", "160000", "vendor/reel", ""),
        ];
        import.commit();
        for (mode, path, text, ..) in files {
            import.put(mode, path, text);
        }
        import.commit();
        for (_, old_path, _, mode, path, text) in files {
            import.delete(old_path).put(mode, path, text);
        }
        let (fixture, commits) = import.finish();
        let diff = (fixture.open()).diff(Some(commits[0].1), commits[1].1, &[], &|| false);
        let numstat = |file: &FileChange| {
            let counts = match &file.content {
                Content::Text { added, removed, .. } => format!("{added}\t{removed}"),
                Content::Binary => "-\t-".to_owned(),
                other => format!("{other:?}"),
            };
            match &file.change {
                Change::Renamed { from } => format!("{counts}\t\0{from}\0{}\0", file.path),
                _ => format!("{counts}\t{}\0", file.path),
            }
        };
        assert_eq!(
            String::from_iter(diff.files.iter().map(numstat)),
            fixture.git(&["diff-tree", "-r", "-M", "--numstat", "-z", "main~", "main"])
        );
    }

    #[test]
    fn renames_are_found_past_the_limit_of_git_and_ours_is_told() {
        let limit = limits::DIFF_EDITED_RENAMES;
        for (count, renamed) in [(1_001, 1_001), (limit + 1, 0)] {
            let (fixture, [old, new]) = renamed_and_edited(count);
            let (repo, budget) = (fixture.open(), Budget::of(0, 0));
            let diff = repo
                .try_diff(Some(old), new, &[], budget, &|| false)
                .unwrap();
            let is_paired = |file: &&FileChange| {
                let from = file.path.replace("new", "old");
                file.change == Change::Renamed { from }
            };
            assert_eq!(diff.files.iter().filter(is_paired).count(), renamed);
            assert_eq!(
                diff.notices.contains(&DiffNotice::MayMissRenames),
                count > limit
            );
        }
    }

    #[test]
    fn an_abandoned_diff_looks_at_no_further_file() {
        let (fixture, [old, new]) = renamed_and_edited(50);
        for patience in [10, 60, 110] {
            let asked = Cell::new(0_usize);
            let abandoned = || asked.replace(asked.get() + 1) >= patience;
            let diff = fixture.open().diff(Some(old), new, &[], &abandoned);
            // It asks before it reads each of the 100 versions, and before it compares each pair.
            assert_eq!(diff.files.len(), patience.saturating_sub(100));
            assert!(asked.get() <= patience + 3);
        }
    }

    #[test]
    fn a_diff_is_cut_only_past_its_lines_or_bytes() {
        let fixture = Fixture::new();
        fixture.write("knots", "reef\nbend\n");
        let (commit, repo) = (fixture.commit("Tie"), fixture.open());
        let tree = repo.objects().unwrap().commit(commit).unwrap().tree;
        let is_cut = |(lines, bytes)| {
            let diff = repo.try_diff(None, tree, &[], Budget::of(lines, bytes), &|| false);
            diff.unwrap().notices.contains(&DiffNotice::Cut)
        };
        assert_eq!([(2, 8), (1, 8), (2, 4)].map(is_cut), [false, true, true]);
    }

    #[test]
    fn a_line_is_cut_only_past_the_limit_whatever_its_ending() {
        let longest = "a".repeat(limits::DIFF_LINE_BYTES);
        let shown = |line: String| diff_line(DiffLineKind::Added, line.as_bytes()).text;
        for ending in ["", "\n", "\r\n"] {
            assert_eq!(shown(format!("{longest}{ending}")), longest);
            assert_eq!(
                shown(format!("{longest}b{ending}")),
                format!("{longest}… [line cut]")
            );
        }
    }
}
