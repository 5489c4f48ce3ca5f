//! A commit's changes against its first parent.

use anyhow::{Context, Result};
use git2::{Delta, DiffFindOptions, DiffOptions, Patch};

use super::contents::{ItemKind, TreeItem};
use super::convert::{from_oid, lossy_line, to_oid};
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

impl Repo {
    /// It keeps to the files that any of `paths` takes, unless there are none.
    pub fn diff(
        &self,
        old_tree: Option<ObjectId>,
        new_tree: ObjectId,
        paths: &[Pathspecs],
    ) -> Diff {
        let budget = Budget::of(limits::DIFF_LINES, limits::DIFF_BYTES);
        self.try_diff(old_tree, new_tree, paths, budget)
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
    ) -> Result<Diff> {
        // Attribute look-ups read the index, which libgit2 cannot do when it is sparse or split.
        self.git
            .set_index(&mut git2::Index::new_ext(self.git.object_format())?)?;
        let tree = |id| anyhow::Ok(self.git.find_tree(to_oid(id).context("bad tree id")?)?);
        let (old, new) = (old_tree.map(tree).transpose()?, tree(new_tree)?);
        let mut changes = self.git.diff_tree_to_tree(
            old.as_ref(),
            Some(&new),
            Some(DiffOptions::new().include_typechange(true)),
        )?;
        find_renames(&mut changes);
        let odb = self.git.odb()?;
        let wanted = || {
            changes
                .deltas()
                .enumerate()
                .filter(|(_, delta)| is_wanted(delta, paths))
        };
        let wanted_count = wanted().count();
        let mut diff = Diff {
            hidden: changes.deltas().len() - wanted_count,
            ..Diff::default()
        };
        for (at, delta) in wanted().take(limits::DIFF_FILES) {
            let path = |file: git2::DiffFile<'_>| lossy_line(file.path_bytes().unwrap_or_default());
            let blobs = [delta.old_file(), delta.new_file()]
                .into_iter()
                .filter(|file| file.exists() && file.mode() != git2::FileMode::Commit);
            let sizes: Result<Vec<_>, _> = blobs
                .map(|file| odb.read_header(file.id()).map(|(size, _)| size))
                .collect();
            let mut new_ending = None;
            let content = match sizes {
                Err(error) => missing(&path(delta.new_file()), error.into()),
                Ok(sizes)
                    if !budget.allows_more()
                        || sizes.iter().any(|&size| size > limits::DIFF_FILE_BYTES) =>
                {
                    Content::TooLarge
                }
                Ok(_) => match content(&changes, at, &mut budget) {
                    Ok((content, endings)) => {
                        new_ending = endings.converted_to();
                        content
                    }
                    Err(error) => missing(&path(delta.new_file()), error),
                },
            };
            let change = match delta.status() {
                Delta::Added => Change::Added,
                Delta::Deleted => Change::Deleted,
                Delta::Renamed => Change::Renamed {
                    from: path(delta.old_file()),
                },
                _ => Change::Modified,
            };
            diff.files.push(FileChange {
                path: path(delta.new_file()),
                stored_paths: [delta.old_file(), delta.new_file()]
                    .map(|file| file.path_bytes().unwrap_or_default().to_owned()),
                change,
                content,
                modes: changed_modes(&delta),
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
        if budget.has_refused || wanted_count > limits::DIFF_FILES {
            diff.notices.push(DiffNotice::Cut);
        }
        Ok(diff)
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

/// A renamed file counts under either name.
fn is_wanted(delta: &git2::DiffDelta<'_>, paths: &[Pathspecs]) -> bool {
    let is_taken = |file: git2::DiffFile<'_>| {
        let path = String::from_utf8_lossy(file.path_bytes().unwrap_or_default());
        let kind = match file.mode() {
            git2::FileMode::Commit => ItemKind::Submodule,
            _ => ItemKind::File,
        };
        let item = TreeItem {
            id: from_oid(file.id()),
            kind,
        };
        let any_of = |list: &[Pathspec]| list.iter().any(|it| it.matches(&path, item));
        paths
            .iter()
            .any(|it| any_of(&it.included) && !any_of(&it.excluded))
    };
    paths.is_empty() || is_taken(delta.old_file()) || is_taken(delta.new_file())
}

fn find_renames(changes: &mut git2::Diff<'_>) {
    let mut options = DiffFindOptions::new();
    let Err(error) = changes.find_similar(Some(options.renames(true))) else {
        return;
    };
    // Without the blobs, only a rename that changed nothing can be seen.
    log::debug!("looking only for exact renames: {error}");
    if let Err(error) = changes.find_similar(Some(options.exact_match_only(true))) {
        log::warn!("showing renames as a deletion and an addition: {error}");
    }
}

fn missing(path: &str, cause: anyhow::Error) -> Content {
    log::debug!("cannot read the contents of {path}: {cause:#}");
    Content::Missing
}

fn changed_modes(delta: &git2::DiffDelta<'_>) -> Option<[u32; 2]> {
    let files = [delta.old_file(), delta.new_file()];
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

fn content(changes: &git2::Diff<'_>, at: usize, budget: &mut Budget) -> Result<(Content, Endings)> {
    let Some(patch) =
        Patch::from_diff(changes, at)?.filter(|patch| !patch.delta().flags().is_binary())
    else {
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
    use super::*;
    use crate::git::fixture::Fixture;

    #[test]
    fn a_diff_is_cut_only_past_its_lines_or_bytes() {
        let fixture = Fixture::new();
        fixture.write("knots", "reef\nbend\n");
        let (commit, repo) = (fixture.commit("Tie"), fixture.open());
        let tree = repo.objects().unwrap().commit(commit).unwrap().tree;
        let is_cut = |(lines, bytes)| {
            let diff = repo.try_diff(None, tree, &[], Budget::of(lines, bytes));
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
