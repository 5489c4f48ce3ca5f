//! The commits of a PR that only mend its other commits, and so tell a reader nothing.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::message::title::{Layers, split_tags};

/// A title with one of these is about the PR's own making.
#[rustfmt::skip]
const PROCESS: &[&str] = &[
    "review", "reviews", "reviewer", "feedback", "comment", "comments", "suggestion", "suggestions", "nit", "nits",
    "lint", "linter", "linting", "eslint", "clippy", "fmt", "format", "formatting", "prettier", "style", "cs", "typo",
    "typos", "wip", "fixup", "oops", "rebase", "merge", "conflict", "conflicts", "ci", "build", "test", "tests",
    "snapshot", "snapshots", "changeset", "changelog", "cleanup", "automated",
];
/// It is a draft only if all its other words are these.
#[rustfmt::skip]
const FILLERS: &[&str] = &[
    "a", "add", "address", "addressed", "addressing", "after", "again", "and", "apply", "bad", "broken", "changes",
    "code", "error", "errors", "failing", "failure", "failures", "fix", "fixed", "fixes", "from", "issue", "issues",
    "minor", "more", "per", "pr", "resolve", "run", "small", "some", "the", "unit", "up", "update", "warning",
    "warnings",
];

/// Equal for titles that differ only in their types, letter case and punctuation.
pub fn words(title: &str) -> Vec<String> {
    let words = split_tags(title).1.split(|c: char| !c.is_alphanumeric());
    words
        .filter(|it| !it.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// As "fix: address review comments" is, but not "fix: keep comments when formatting".
pub fn is_draft(title: &str) -> bool {
    let is_known = |word: &String| PROCESS.contains(&&**word) || FILLERS.contains(&&**word);
    title.starts_with("fixup! ")
        || title.starts_with("squash! ")
        || words(title).iter().all(is_known)
}

/// "Fix merge" mends a forward merge that no release had.
pub fn repairs_a_merge(title: &str) -> bool {
    is_draft(title) && words(title).iter().any(|word| word == "merge")
}

/// Of a PR's titles, oldest first, the reverts of its own commits and what they left out.
pub fn taken_back<'a>(titles: impl Iterator<Item = &'a str>) -> FxHashSet<&'a str> {
    let (mut standing, mut out) = (FxHashMap::default(), FxHashSet::default());
    for title in titles {
        let layers = Layers::of(title);
        let original = layers.original().key();
        match standing.get(&original) {
            Some(&first) if layers.depth % 2 == 1 && !layers.is_partial => {
                out.extend([first, title])
            }
            Some(&first) if layers.depth > 0 => {
                out.remove(first);
                out.insert(title);
            }
            _ if layers.depth == 0 => {
                standing.insert(original, title);
                out.remove(title);
            }
            _ => {}
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_speaks_of_nothing_but_the_pull_request() {
        for title in [
            "fix: address review comment",
            "fix(reel): fix lint error",
            "chore: WIP",
            "fix: update",
        ] {
            assert!(is_draft(title), "{title}");
        }
        for title in ["fix: keep comments when formatting", "feat: add tails"] {
            assert!(!is_draft(title), "{title}");
        }
        assert!(
            repairs_a_merge("[Reel] Fix bad merge")
                && !repairs_a_merge("Fix the merge of two reels")
        );
    }

    #[test]
    fn a_change_is_out_until_it_lands_again() {
        let is_out = |titles: &[&str]| taken_back(titles.iter().copied()).contains("feat: tails");
        let titles = [
            "feat: tails",
            "Revert \"feat: tails\"",
            "Reapply \"feat: tails\"",
        ];
        assert!(is_out(&titles[..2]) && !is_out(&titles));
        assert!(is_out(&["feat: tails", "revert: feat: tails"]));
        assert!(!is_out(&["feat: tails", "Partly revert \"feat: tails\""]));
    }
}
