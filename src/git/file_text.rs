//! One version of a text file, and where its lines were in another version.

use std::ops::{Range, RangeInclusive};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use similar::{Algorithm, DiffOp, DiffTag};

use super::contents::{ContentError, ItemKind};
use super::diff::line_text;
use super::program::{self, Fetch};
use super::repo::Repo;
use crate::model::ObjectId;
use crate::{limits, text};

/// git calls a file binary when this much of its start has a zero byte.
const SNIFFED_BYTES: usize = 8_000;
/// After this long, a comparison of two versions settles for a rougher answer.
const LONGEST_COMPARISON: Duration = Duration::from_secs(2);
/// A line that shares less than this of its pairs of letters with another is no earlier form of it.
const LEAST_LIKENESS: f64 = 0.4;
/// A shorter line, such as `return;`, is found elsewhere in a file by chance.
const SHORTEST_MOVED_LINE: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileVersion {
    /// From the root. It is not yet safe to show.
    pub path: String,
    /// `None` for the working file.
    pub commit: Option<ObjectId>,
}

pub struct FileText {
    pub version: FileVersion,
    /// Safe to show, and without their endings.
    pub lines: Vec<String>,
}

/// Where a line was before a change. Lines count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counterpart {
    Line(u32),
    /// The line is new, and went in at this place.
    Gap(u32),
}

impl Repo {
    /// With no `revision` it is the working file, as an editor shows it, or else that of `HEAD`.
    pub fn version_of(&self, typed_path: &str, revision: Option<ObjectId>) -> Result<FileVersion> {
        let path = self.path_from_root(typed_path)?;
        // What git keeps of a link is its target's name, and not that file's text.
        let is_working = || self.working_file(&path).is_some_and(|it| !it.is_symlink());
        let commit = match revision {
            None if is_working() => None,
            None => Some(self.commit_named("HEAD")?),
            revision => revision,
        };
        Ok(FileVersion { path, commit })
    }

    /// Refuses a file that is binary or past the limits.
    pub fn file_text(&self, version: FileVersion, fetch: Fetch) -> Result<FileText> {
        let name = text::clean_line(&version.path);
        let too_large = || {
            format!(
                "{name} is too large: the limit is {} MiB and {}; use git blame -L",
                limits::DIFF_FILE_BYTES >> 20,
                text::counted(limits::DIFF_LINES, "line")
            )
        };
        let bytes = self.bytes_of(&version, fetch)?.with_context(too_large)?;
        ensure!(
            !bytes.iter().take(SNIFFED_BYTES).any(|&byte| byte == 0),
            "{name} is a binary file, which has no lines; follow:{name} lists its changes"
        );
        let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes);
        let lines = bytes.split_inclusive(|&byte| byte == b'\n');
        let lines: Vec<_> = lines.take(limits::DIFF_LINES + 1).map(line_text).collect();
        ensure!(lines.len() <= limits::DIFF_LINES, too_large());
        Ok(FileText { version, lines })
    }

    /// `None` for a file that is too large.
    fn bytes_of(&self, version: &FileVersion, fetch: Fetch) -> Result<Option<Vec<u8>>> {
        let (path, name) = (&version.path, text::clean_line(&version.path));
        let Some(commit) = version.commit else {
            let file = self.working_file(path);
            let file = file.with_context(|| format!("{name} is not in the work tree"))?;
            let read = || match file.metadata()?.len() > limits::DIFF_FILE_BYTES as u64 {
                true => Ok(None),
                false => std::fs::read(&file).map(Some),
            };
            return read().with_context(|| format!("cannot read {name}"));
        };
        let stored = self.objects()?.commit(commit);
        let stored = stored.with_context(|| format!("cannot read {commit}; run git fsck"))?;
        let contents = self.contents()?;
        let mut reader = contents.reader();
        let blob = match reader.entry_at(stored.tree, path) {
            Ok(Some(item)) if item.is_folder() || item.kind == ItemKind::Submodule => {
                bail!("'{name}' is a folder or a submodule; name a file")
            }
            Ok(Some(item)) => reader.blob(item.id),
            Ok(None) => bail!(
                "no file '{name}' in {}; paths are relative to the current folder",
                commit.short()
            ),
            Err(error) => Err(error),
        };
        match blob {
            Ok(bytes) => Ok(Some(bytes.to_vec())),
            Err(ContentError::TooLarge) => Ok(None),
            Err(ContentError::Missing(_)) if fetch == Fetch::Allowed && self.is_partial_clone() => {
                let arguments = ["cat-file", "blob", &format!("{commit}:{path}")];
                let bytes = program::run_with(&self.location, fetch, &arguments)
                    .with_context(|| format!("git could not fetch {name}"))?;
                Ok(Some(bytes).filter(|bytes| bytes.len() <= limits::DIFF_FILE_BYTES))
            }
            Err(ContentError::Missing(_)) => {
                bail!("this repository lacks the contents of {name}; use a clone that has them")
            }
        }
    }
}

impl FileText {
    pub fn line(&self, number: u32) -> Option<&str> {
        Some(self.lines.get((number as usize).checked_sub(1)?)?)
    }

    pub fn require_line(&self, number: u32) -> Result<()> {
        ensure!(
            self.line(number).is_some(),
            "{} has no line {number}; it has {}, counted from 1",
            text::clean_line(&self.version.path),
            text::counted(self.lines.len(), "line")
        );
        Ok(())
    }

    /// Indentation is left out, so that a block keeps its lines when it is wrapped in another.
    fn changes_since(&self, earlier: &Self) -> Vec<(DiffTag, Range<usize>, Range<usize>)> {
        let [old, new] =
            [earlier, self].map(|it| Vec::from_iter(it.lines.iter().map(|it| it.trim())));
        let deadline = Some(Instant::now() + LONGEST_COMPARISON);
        let changes = similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, deadline);
        changes.iter().map(DiffOp::as_tag_tuple).collect()
    }

    /// The same line, the one that it was moved from, or the likest of those that its change replaced.
    pub fn counterpart(&self, number: u32, earlier: &Self) -> Counterpart {
        let (changes, at) = (
            self.changes_since(earlier),
            number.saturating_sub(1) as usize,
        );
        let numbered = |at: usize| (at + 1).min(earlier.lines.len()).max(1) as u32;
        let Some((tag, old, new)) = changes.iter().find(|(.., new)| new.contains(&at)) else {
            return Counterpart::Gap(numbered(at));
        };
        let facing = old.start + (at - new.start) * old.len() / new.len();
        if *tag == DiffTag::Equal {
            return Counterpart::Line(numbered(facing));
        }
        let wanted = self.lines[at].trim();
        let removed = changes.iter().filter(|(tag, ..)| *tag != DiffTag::Equal);
        let twin = removed
            .flat_map(|(_, old, _)| old.clone())
            .filter(|&at| wanted.len() >= SHORTEST_MOVED_LINE && earlier.lines[at].trim() == wanted)
            .min_by_key(|at| at.abs_diff(facing));
        let likest = || {
            let likeness = |at: usize| (strsim::sorensen_dice(wanted, &earlier.lines[at]), at);
            let alike = old
                .clone()
                .map(likeness)
                .filter(|it| it.0 >= LEAST_LIKENESS);
            let nearer = |a: usize, b: usize| b.abs_diff(facing).cmp(&a.abs_diff(facing));
            Some(
                alike
                    .max_by(|a, b| a.0.total_cmp(&b.0).then(nearer(a.1, b.1)))?
                    .1,
            )
        };
        match twin.or_else(likest) {
            Some(at) => Counterpart::Line(numbered(at)),
            None if old.len() == new.len() => Counterpart::Line(numbered(facing)),
            None => Counterpart::Gap(numbered(facing)),
        }
    }

    /// What some lines were in an earlier version. `None` when they are all new.
    pub fn range_in(
        &self,
        lines: RangeInclusive<u32>,
        earlier: &Self,
    ) -> Option<RangeInclusive<u32>> {
        let wanted = lines.start().saturating_sub(1) as usize..*lines.end() as usize;
        let parts = self
            .changes_since(earlier)
            .into_iter()
            .filter_map(|(tag, old, new)| {
                let shared = new.start.max(wanted.start)..new.end.min(wanted.end);
                let shift = |at: usize| old.start + at - new.start;
                match tag {
                    _ if shared.is_empty() || old.is_empty() => None,
                    DiffTag::Equal => Some(shift(shared.start)..shift(shared.end)),
                    _ => Some(old),
                }
            });
        let whole = parts.reduce(|first, last| first.start..last.end)?;
        Some(whole.start as u32 + 1..=whole.end as u32)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Counterpart::{Gap, Line};
    use super::*;

    fn file(lines: &str) -> FileText {
        let (path, commit) = (String::new(), None);
        FileText {
            version: FileVersion { path, commit },
            lines: lines.split_terminator('|').map(str::to_owned).collect(),
        }
    }

    #[test]
    fn a_line_leads_to_what_it_was_or_to_where_it_went_in() {
        for (before, after, line, wanted) in [
            ("a|slack = 1|z", "new|a|slack = 2|z", 3, Line(2)),
            ("a|tie(reef)|slack = 1|z", "a|slack = 2|z", 2, Line(3)),
            ("a|tie(reef)|z", "a|if wet {|  tie(reef)|}|z", 3, Line(2)),
            ("pull(the_line)|a|b|c", "a|b|c|pull(the_line)", 4, Line(1)),
            ("a|one|z", "a|other|z", 2, Line(2)),
            ("a|z", "a|new|z", 2, Gap(2)),
            ("a|old|z", "a|first|second|z", 3, Gap(2)),
            ("", "new", 1, Gap(1)),
        ] {
            assert_eq!(
                file(after).counterpart(line, &file(before)),
                wanted,
                "{after}"
            );
        }
    }

    #[test]
    fn a_range_keeps_only_the_lines_that_were_there() {
        let (before, after) = (file("a|b|c|d"), file("new|newer|a|B|c|d"));
        let ranges = [1..=2, 2..=3, 4..=5, 5..=99].map(|lines| after.range_in(lines, &before));
        assert_eq!(ranges, [None, Some(1..=1), Some(2..=3), Some(3..=4)]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn a_counterpart_is_in_the_earlier_file(
            before in r"([abc]{0,2}\|){1,8}",
            after in r"([abc]{0,2}\|){0,8}",
            line in 0..10_u32,
        ) {
            let (Line(found) | Gap(found)) = file(&after).counterpart(line, &file(&before));
            prop_assert!(file(&before).line(found).is_some());
        }
    }
}
