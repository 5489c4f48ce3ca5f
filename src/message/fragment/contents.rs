//! What a news fragment says.

use crate::message::refs::Claim;

/// The categories of a mended fault, in the spelling of each tool.
const FIXES: &[&str] = &[
    "bugfix", "bugfixes", "bug", "bug_fix", "bug-fix", "fix", "fixes", "fixed", "security",
];
/// The categories of a change that users must act on.
#[rustfmt::skip]
const BREAKING: &[&str] = &[
    "breaking", "breaking-change", "breaking_change", "breaking_changes", "major", "removal", "removals", "removed",
    "removed_features", "expired", "compatibility", "compat", "incompatible", "backwards_incompatible",
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fragment {
    /// One of these may be the number of the PR itself, which projects use when there is no issue.
    pub issues: Vec<u32>,
    /// In lower case and the tool's own words, such as `bugfix` or `minor`. It is empty for none.
    /// Of several, it is a breaking one or else the first.
    pub category: String,
    /// Several notes have a blank line between them.
    pub note: String,
    /// The packages that a changeset asks to release, in lower case.
    pub packages: Vec<String>,
}

impl Fragment {
    /// What the fragment says of its issues. A feature or a document may leave its issue open.
    pub fn claim(&self) -> Claim {
        if FIXES.contains(&&*self.category) {
            Claim::Fixes
        } else {
            Claim::MayFix
        }
    }

    pub fn is_breaking(&self) -> bool {
        let announces = |(_, rest): (_, &str)| rest.trim_start_matches(['S', '*']).starts_with(':');
        BREAKING.contains(&&*self.category)
            || self
                .note
                .split_once("BREAKING CHANGE")
                .is_some_and(announces)
    }

    pub(super) fn add_issue(&mut self, number: u32) {
        if !self.issues.contains(&number) {
            self.issues.push(number);
        }
    }

    pub(super) fn add_category(&mut self, category: &str) {
        let category = crate::text::clean_line(category.trim()).to_lowercase();
        if self.category.is_empty() || BREAKING.contains(&&*category) {
            self.category = category;
        }
    }

    pub(super) fn add_note(&mut self, note: &str) {
        // YAML's escapes can spell control characters.
        let note = crate::text::clean(note.trim());
        if !self.note.is_empty() && !note.is_empty() {
            self.note.push_str("\n\n");
        }
        self.note.push_str(&note);
    }
}
