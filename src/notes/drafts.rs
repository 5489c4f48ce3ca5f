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

fn words(title: &str) -> Vec<String> {
    let words = split_tags(title).1.split(|c: char| !c.is_alphanumeric());
    words
        .filter(|it| !it.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// As "fix: address review comments" is, but not "fix: keep comments when formatting".
pub fn is_draft(title: &str) -> bool {
    let is_known = |word: &String| PROCESS.contains(&&**word) || FILLERS.contains(&&**word);
    let words = words(title);
    // "feat: add comments" may well be the product's.
    let adds_feature = title.starts_with("feat") && words.first().is_some_and(|it| it == "add");
    title.starts_with("fixup! ")
        || title.starts_with("squash! ")
        || (words.iter().all(is_known) && !adds_feature)
}

/// The titles that have a line so far, by their words, each with its scopes.
#[derive(Default)]
pub struct Told<'a>(FxHashMap<Vec<String>, Vec<&'a str>>);

impl<'a> Told<'a> {
    /// False for a title that differs from an earlier one only in its type, letter case or
    /// punctuation. The same words for another scope are news.
    pub fn insert(&mut self, title: &'a str) -> bool {
        let head = title.split_once(": ").map_or("", |it| it.0);
        let scope = head.split(['(', ')']).nth(1).unwrap_or("");
        let scopes = self.0.entry(words(title)).or_default();
        let is_new = scopes
            .iter()
            .all(|&it| it != scope && !it.is_empty() && !scope.is_empty());
        scopes.extend(is_new.then_some(scope));
        is_new
    }
}

/// "Fix merge" mends a forward merge that no release had.
pub fn repairs_a_merge(title: &str) -> bool {
    is_draft(title) && words(title).iter().any(|word| word == "merge")
}

/// Takes the titles of a PR's commits, oldest first. Returns those that revert another of them, and
/// those that stay reverted.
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
        for title in ["fix: keep comments when formatting", "feat: add comments"] {
            assert!(!is_draft(title), "{title}");
        }
        assert!(
            repairs_a_merge("[Reel] Fix bad merge")
                && !repairs_a_merge("Fix the merge of two reels")
        );
    }

    #[test]
    fn a_repeat_has_the_same_words_and_no_other_scope() {
        let mut told = Told::default();
        let titles = [
            "fix(reel): a leak",
            "fix(sail): a leak",
            "feat(reel): A leak.",
            "fix: a leak",
        ];
        assert_eq!(
            titles.map(|title| told.insert(title)),
            [true, true, false, false]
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
