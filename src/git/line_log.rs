//! The commits that changed some lines of a file, as `git log -L` finds them.

use std::ops::RangeInclusive;

use anyhow::{Context, Result};

use super::blame::{Parents, explained};
use super::diff::line_text;
use super::file_text::FileVersion;
use super::program::Fetch;
use super::repo::Repo;
use super::stream::{Stream, unquoted};
use crate::model::{ChangedLine, ObjectId, Side, Touch};
use crate::text;

impl Repo {
    /// The lines are counted as in `blame`.
    pub fn start_line_log(
        &self,
        typed_path: &str,
        lines: RangeInclusive<u32>,
        revision: Option<ObjectId>,
        parents: Parents,
    ) -> Result<LineLog> {
        let file = self.file_text(self.version_of(typed_path, revision)?, Fetch::Never)?;
        file.require_line(*lines.start())?;
        let place = format!("{typed_path}:{}-{}", lines.start(), lines.end());
        let commit = file
            .version
            .commit
            .map_or_else(|| self.commit_named("HEAD"), Ok)?;
        let lines = match file.version.commit {
            Some(_) => *lines.start()..=(*lines.end()).min(file.lines.len() as u32),
            // `git log` knows nothing of the working file.
            None => {
                let committed = FileVersion {
                    commit: Some(commit),
                    ..file.version.clone()
                };
                let lines = file.range_in(lines, &self.file_text(committed, Fetch::Never)?);
                lines.with_context(|| {
                    format!("{place} is not committed yet; pass --rev HEAD for the committed lines with those numbers")
                })?
            }
        };
        let path = self.path_for_git(&file.version.path);
        let (range, tip) = (
            format!("-L{},{}:{path}", lines.start(), lines.end()),
            commit.to_string(),
        );
        let mut arguments = vec![
            "log",
            "--format=commit %H",
            "--no-show-signature",
            "--no-textconv",
            "--no-ext-diff",
            "--no-color",
            "--no-relative",
            "--find-renames",
            "--dst-prefix=b/",
            &range,
            &tip,
        ];
        let limit = parents.argument();
        arguments.extend(limit.as_deref());
        let failure = format!("cannot follow {place}");
        let stream = Stream::start(&self.location, Fetch::Never, &arguments);
        Ok(LineLog {
            stream: stream.map_err(|error| explained(&failure, &error))?,
            failure,
        })
    }
}

/// A `git log -L` that is running.
pub struct LineLog {
    stream: Stream,
    /// What an error starts with.
    failure: String,
}

impl LineLog {
    /// Newest first. What an abandoned call returns means nothing.
    pub fn touches(mut self, abandoned: &dyn Fn() -> bool) -> Result<Vec<Touch>> {
        let (mut log, failed) = (Log::default(), |error| explained(&self.failure, &error));
        while let Some(lines) = self.stream.next_lines(abandoned).map_err(failed)? {
            lines.iter().for_each(|line| log.read(line));
        }
        Ok(log.touches)
    }
}

/// Keeps each commit with the first line that it added, or else the first that it removed. An added
/// line is the likelier to be in the diff of the whole PR too.
#[derive(Default)]
struct Log {
    touches: Vec<Touch>,
    path: String,
    /// The numbers of the next line in the old file and the new one. `None` above a commit's first hunk.
    next: Option<[u32; 2]>,
}

impl Log {
    fn read(&mut self, line: &[u8]) {
        if let Some(commit) = line.strip_prefix(b"commit ").and_then(ObjectId::from_hex) {
            self.touches.push(Touch { commit, line: None });
            self.next = None;
        } else if line.starts_with(b"@@ ") {
            self.next = first_numbers(&String::from_utf8_lossy(line));
        } else if let Some([old, new]) = &mut self.next {
            let (side, number) = match line.first() {
                Some(b'-') => (Side::Old, *old),
                Some(b'+') => (Side::New, *new),
                _ => return (*old, *new) = (*old + 1, *new + 1),
            };
            let is_better = |touch: &&mut Touch| {
                let known = touch.line.as_ref();
                known.is_none_or(|known| (known.side, side) == (Side::Old, Side::New))
            };
            if let Some(touch) = self.touches.last_mut().filter(is_better) {
                touch.line = Some(ChangedLine {
                    path: self.path.clone(),
                    side,
                    number,
                    text: line_text(&line[1..]),
                });
            }
        } else if let Some(path) = line.strip_prefix(b"+++ ") {
            let path = unquoted(path.strip_suffix(b"\t").unwrap_or(path));
            self.path = text::clean_line(path.strip_prefix("b/").unwrap_or(&path));
        }
    }
}

/// From `@@ -12,3 +14,5 @@`.
fn first_numbers(heading: &str) -> Option<[u32; 2]> {
    let after = |sign| Some(text::leading_number(heading.split_once(sign)?.1).map_or(0, |it| it.0));
    Some([after('-')?, after('+')?])
}
