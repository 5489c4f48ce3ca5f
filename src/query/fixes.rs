//! Whether an entry is classed as a fix, though it may cite no issue.

use crate::detail::Group;
use crate::history::EntryRef;
use crate::message::title::{conventional_type, without_backport_marks};

/// This reads no files.
pub fn is_titled_or_labelled(entry: EntryRef<'_>) -> bool {
    has_fix_type(entry.title())
        || entry
            .labels()
            .any(|label| Group::of_label(label) == Some(Group::Fixes))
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

fn names_a_fix(name: &str) -> bool {
    Group::named(name) == Some(Group::Fixes)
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
}
