//! Recognises the entries that are housekeeping: version bumps, bare merges and dependency bumps.

use crate::history::{EntryRef, Kind};
use crate::message::is_dependency_bot;

/// A title with a version and one of these may be that of a release commit.
#[rustfmt::skip]
const RELEASE_WORDS: &[&str] = &[
    "release", "released", "releasing", "version", "versions", "prepare", "preparing", "publish", "tag",
];
/// The other words of such titles, as in "chore: bump version to 1.2.0".
#[rustfmt::skip]
const FILLERS: &[&str] = &[
    "a", "build", "bump", "candidate", "chore", "ci", "cut", "development", "for", "main", "master", "next",
    "of", "set", "skip", "the", "to", "up", "update",
];

/// What people add to a title to keep the build server idle.
const CI_MARKS: &[&str] = &[
    "[ci skip]",
    "[ci-skip]",
    "[skip ci]",
    "[skip-ci]",
    "[no ci]",
];

/// Such a mark at either end is for the build server. In the middle, it is what the title is about.
pub fn without_ci_marks(title: &str) -> String {
    let lower = title.to_ascii_lowercase();
    let at_start = CI_MARKS.iter().find(|&mark| lower.starts_with(mark));
    let at_end = CI_MARKS.iter().find(|&mark| lower.ends_with(mark));
    let [start, end] = [at_start, at_end].map(|mark| mark.map_or(0, |mark| mark.len()));
    let words = title.get(start..title.len() - end).map(str::trim);
    words
        .filter(|it| !it.is_empty())
        .unwrap_or(title)
        .to_owned()
}

/// Whether its title names a version and says nothing else.
pub fn is_release_commit(entry: EntryRef<'_>) -> bool {
    let is_in = |list: &[&str], word: &str| list.iter().any(|it| word.eq_ignore_ascii_case(it));
    let words = entry.title().split([' ', ':', ',', '(', ')', '[', ']']);
    let (versions, words): (Vec<_>, Vec<_>) = words
        .filter(|word| !word.is_empty())
        .partition(|word| version_in(word).is_some());
    let says_release = words.iter().any(|word| is_in(RELEASE_WORDS, word));
    let others = words.iter();
    let others = others.filter(|word| !is_in(RELEASE_WORDS, word) && !is_in(FILLERS, word));
    let is_tagged_so = || {
        let tagged = entry.first_tag().and_then(|tag| version_in(tag.name()));
        tagged.is_some() && versions.iter().any(|word| version_in(word) == tagged)
    };
    match others.count() {
        _ if versions.is_empty() => false,
        0 => says_release || is_tagged_so(),
        // The other word is the project's name, unless it is "Update Go version to 1.24".
        1 => says_release && is_tagged_so(),
        _ => false,
    }
}

/// The `1.2.0-rc.1` of `v1.2.0-rc.1` or `kite2@1.2.0-rc.1`.
fn version_in(word: &str) -> Option<&str> {
    let is_digit = |c: char| c.is_ascii_digit();
    let (dot, _) = word
        .match_indices('.')
        .find(|&(at, _)| word[..at].ends_with(is_digit) && word[at + 1..].starts_with(is_digit))?;
    Some(word[word[..dot].trim_end_matches(is_digit).len()..].trim_end_matches('.'))
}

/// Whether its title says only that something was merged.
pub fn is_bare_merge(entry: EntryRef<'_>) -> bool {
    let title = entry.title();
    let says_merge = ["Merge ", "Merged ", "Rollup of "]
        .iter()
        .any(|start| title.starts_with(start));
    // "Merge sort for short lists" is a fine title for a PR, unless it brought in other PRs.
    let holds_entries = || {
        entry
            .brought_in()
            .any(|commit| commit.own_entry().is_some_and(|id| id != entry.id()))
    };
    entry.commit().is_merge() && says_merge && (entry.kind() == Kind::Merge || holds_entries())
}

pub fn is_dependency_bump(entry: EntryRef<'_>) -> bool {
    if !entry.is_by_bot() {
        return false;
    }
    let title = entry.title().to_lowercase();
    let mut words = title.split(|c: char| !c.is_alphanumeric());
    is_dependency_bot(entry.author())
        || words.any(|word| matches!(word, "bump" | "deps" | "dependency" | "dependencies"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::history::sample::Sample;

    #[test]
    fn a_mark_for_the_build_server_is_dropped_at_either_end() {
        for title in ["[ci skip]Tie knots", "Tie knots [Skip-CI]"] {
            assert_eq!(without_ci_marks(title), "Tie knots");
        }
        for title in ["[skip ci]", "Obey [skip ci] in titles"] {
            assert_eq!(without_ci_marks(title), title);
        }
    }

    #[test]
    fn a_release_commit_says_nothing_but_its_version() {
        let is_release = |title: &str| {
            let mut sample = Sample::default();
            sample.land(&format!("{title} (#1)"));
            sample.tag("v1.2.0");
            is_release_commit(sample.history().pull(1).unwrap())
        };
        for title in [
            "v1.2.0",
            "release: kite-cli@0.3.1",
            "chore: prepare Kite v1.2.0",
            "Next development version (v1.2.1-SNAPSHOT)",
        ] {
            assert!(is_release(title), "{title}");
        }
        for title in [
            "Update Go version to 1.24",
            "Bump twine to 1.2.0",
            "Explain upgrades to version 1.2.0",
            "Release the lock",
        ] {
            assert!(!is_release(title), "{title}");
        }
    }
}
