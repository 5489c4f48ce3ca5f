//! What the merge of a topic branch says it brought, where its title only names the branch.

use super::formats::without_merge_log;
use super::pull::Pull;
use super::title::{bare_closing_verb, merged_branches};
use super::trailers;
use crate::text;

/// No row of a list is wider.
const SUMMARY_CELLS: usize = 200;
/// git.git starts a topic's name with its author's initials.
const MOST_INITIALS: usize = 3;

impl Pull {
    /// `jk/topic: The first paragraph.` for `Merge branch 'jk/topic'`.
    pub fn topic_summary(&self) -> Option<String> {
        let topic = merged_branches(&self.title)?.source;
        let (owner, _) = topic.split_once('/')?;
        let (first_commit, prose) = without_merge_log(&self.body);
        let lines = text::lines(prose.trim_start()).map(str::trim);
        let paragraph: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let is_prose = |line: &&str| {
            !line.starts_with(['*', '#'])
                && *line != "Conflicts:"
                && !trailers::is_trailer(line)
                && bare_closing_verb(line).is_none()
        };
        let summary = match paragraph.first().copied().filter(is_prose) {
            Some(_) => paragraph.join(" "),
            // The oldest commit of `release/1.2` would say nothing about the others.
            None if owner.len() <= MOST_INITIALS && !first_commit.is_empty() => {
                first_commit.to_owned()
            }
            None => return None,
        };
        Some(format!(
            "{topic}: {}",
            text::cut(&text::clean_line(&summary), SUMMARY_CELLS)
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(branch: &str, body: &str) -> Option<String> {
        let (title, body) = (format!("Merge branch '{branch}'"), body.to_owned());
        Pull {
            title,
            body,
            ..Pull::default()
        }
        .topic_summary()
    }

    #[test]
    fn a_summary_is_the_first_paragraph_or_else_a_topics_first_commit() {
        let log = "* aq/knots:\n  Test knots\n  Tie knots";
        let of = |branch, body: &str| summary(branch, body).unwrap_or_default();
        assert_eq!(
            of("aq/knots", &format!("Knots\nhold.\n\nMore.\n\n{log}")),
            "aq/knots: Knots hold."
        );
        assert_eq!(
            [of("abc/x", log), of("abcd/x", log)],
            ["abc/x: Tie knots", ""]
        );
        for (branch, body) in [
            ("maint", "Sync."),
            ("aq/x", ""),
            ("aq/x", "Closes #4"),
            ("aq/x", "Conflicts:\n\ta.c"),
        ] {
            assert_eq!(summary(branch, body), None, "{body}");
        }
        let is_cut = |cells| of("aq/x", &"a".repeat(cells)).ends_with('…');
        assert!(!is_cut(SUMMARY_CELLS) && is_cut(SUMMARY_CELLS + 1));
    }
}
