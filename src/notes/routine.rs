//! Recognises the entries that are housekeeping: version bumps, bare merges and dependency bumps.

use crate::history::{EntryRef, Kind};
use crate::message::{advisory_in, is_dependency_bot};
use crate::text;

/// A title with a version and one of these may be that of a release commit.
#[rustfmt::skip]
const RELEASE_WORDS: &[&str] = &[
    "release", "released", "releasing", "version", "versions", "prepare", "preparing", "publish", "tag",
];
/// The other words of such titles, as in "chore: bump version to 1.2.0".
#[rustfmt::skip]
const FILLERS: &[&str] = &[
    "a", "build", "bump", "candidate", "change", "chore", "ci", "cut", "development", "for", "main", "master", "next",
    "of", "set", "skip", "the", "to", "up", "update",
];

/// The titles that release tools write without a version, apart from a leading `chore` or `ci`.
#[rustfmt::skip]
const UNNUMBERED_RELEASES: &[&str] = &[
    "release", "release publish", "prepare release", "prepare for release", "bump version", "version bump",
    "version packages",
];
/// How the version of a branch ends between two releases.
const BETWEEN_RELEASES: &[&str] = &["dev", "snapshot"];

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

/// Whether its title announces a release or its version, and says nothing else.
pub fn is_release_commit(entry: EntryRef<'_>) -> bool {
    let is_in = |list: &[&str], word: &str| list.iter().any(|it| word.eq_ignore_ascii_case(it));
    let title = without_ci_marks(entry.title());
    let words = title.split([' ', ':', ',', '(', ')', '[', ']']);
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
    // "Update to version 1.22" may be about a compiler.
    let is_about_ours = words.iter().any(|word| {
        is_in(&["next", "development"], word)
            || (is_in(RELEASE_WORDS, word) && !is_in(&["version", "versions"], word))
    }) || versions.iter().any(|word| is_between_releases(word));
    match others.count() {
        _ if versions.is_empty() => is_unnumbered_release(&words),
        0 => (says_release && is_about_ours) || is_tagged_so(),
        // The other word is the project's name, unless it is "Update Go version to 1.24".
        1 => says_release && is_tagged_so(),
        _ => false,
    }
}

fn is_between_releases(version: &str) -> bool {
    let version = version.to_ascii_lowercase();
    let version = version.trim_end_matches(|c: char| !c.is_alphabetic());
    BETWEEN_RELEASES.iter().any(|end| version.ends_with(end))
}

fn is_unnumbered_release(words: &[&str]) -> bool {
    let title = words.join(" ").to_lowercase();
    let title = title.trim_start_matches("chore ").trim_start_matches("ci ");
    // Changesets adds the name of a series of pre-releases.
    let channel = title.strip_prefix("version packages ");
    UNNUMBERED_RELEASES.contains(&title)
        || channel.is_some_and(|it| ["next", "alpha", "beta", "rc", "canary"].contains(&it))
}

/// Whether it holds an id such as `CVE-2024-1234` or `GHSA-2c3f-4g5h-6j7m`.
pub fn names_an_advisory(text: &str) -> bool {
    advisory_in(text).is_some()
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
        .any(|start| text::strip_prefix_ci(title, start).is_some());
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
            "Bump version to 1.2.0",
            "Change version to 1.2.1-dev",
            "chore: Release",
            "[ci] release",
            "Bump version",
            "Version Packages (next)",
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
            "build: update to version 1.22",
            "Update to version 2.4",
            "ci: update release",
            "Version packages separately",
        ] {
            assert!(!is_release(title), "{title}");
        }
    }
}
