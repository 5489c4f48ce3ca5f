//! Whether an entry is classed as a fix, though it may cite no issue.

use crate::history::EntryRef;
use crate::message::title::{conventional_type, without_backport_marks};

/// The types, categories and labels that the notes put under Fixes.
#[rustfmt::skip]
const NAMES: &[&str] = &[
    "fix", "fixes", "fixed", "bug", "bugfix", "bugfixes", "bug fix", "regression",
];
/// After one of these a label names a kind of change, where `area/fix` names a part of the project.
#[rustfmt::skip]
const LABEL_SCOPES: &[&str] = &["kind", "type", "category", "changelog", "release", "pr", "c", "t"];

/// This reads no files.
pub fn is_titled_or_labelled(entry: EntryRef<'_>) -> bool {
    has_fix_type(entry.title()) || entry.labels().any(is_bug_label)
}

pub fn adds_fix_fragment(entry: EntryRef<'_>) -> bool {
    let news = entry.with_contents().news();
    news.iter().any(|it| names_a_fix(&it.fragment.category))
}

fn has_fix_type(title: &str) -> bool {
    title.contains(": ")
        && conventional_type(without_backport_marks(title))
            .is_some_and(|(word, _)| names_a_fix(word))
}

fn is_bug_label(label: &str) -> bool {
    let label = label.to_lowercase();
    let label = label.trim_matches(|c: char| !c.is_alphanumeric());
    let (scope, name) = label.split_once(['/', ':', '-']).unwrap_or_default();
    names_a_fix(label)
        || (LABEL_SCOPES.contains(&scope.trim()) && names_a_fix(name.trim_start_matches(':')))
}

fn names_a_fix(name: &str) -> bool {
    let name = name.trim().replace(['-', '_'], " ");
    NAMES.iter().any(|known| name.eq_ignore_ascii_case(known))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_counts_behind_the_marks_of_a_backport() {
        for title in ["fix: leak", "Fix(net)!: leak", "[1.5] bugfix: leak (#4)"] {
            assert!(has_fix_type(title), "{title}");
        }
        for title in ["Fix a leak", "docs: fix: a typo", "Revert \"fix: leak\""] {
            assert!(!has_fix_type(title), "{title}");
        }
    }

    #[test]
    fn a_bug_label_has_many_spellings() {
        for label in ["Bug", "kind/bug", "type::bug", "C-bug", "🐛 bug", "bug-fix"] {
            assert!(is_bug_label(label), "{label}");
        }
        for label in ["not a bug", "area/fix", "debug", "wont-fix"] {
            assert!(!is_bug_label(label), "{label}");
        }
    }
}
