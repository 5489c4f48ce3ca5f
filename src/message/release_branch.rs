//! Tells a release branch by its name, such as `release-1.5`, `8-0-stable` or `3.5.x`.

/// Words that stand before or after the version of a release branch.
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "release", "releases", "rel", "stable", "maint", "maintenance", "support", "branch", "lts", "series",
    "version", "v", "r", "main", "master",
];
/// Release branches that follow the current line, whichever that is.
const UNVERSIONED: &[&str] = &["maint", "maintenance", "stable", "lts"];
const SEPARATORS: [char; 4] = ['-', '_', '/', '.'];

/// A branch's name that holds a version and little else.
#[derive(Debug, PartialEq, Eq)]
pub struct VersionedName {
    pub numbers: Vec<u64>,
    /// A word that may be the project's name, as in `kite-1.5`, or else a topic's, as in `bump-1.5`.
    /// It is empty when the name alone tells a release branch.
    pub doubtful_word: String,
}

pub fn versioned_name(branch: &str) -> Option<VersionedName> {
    let name = branch.to_ascii_lowercase();
    let Some(start) = name.find(|c: char| c.is_ascii_digit()) else {
        return UNVERSIONED.contains(&&*name).then(|| VersionedName {
            numbers: Vec::new(),
            doubtful_word: String::new(),
        });
    };
    let before = name[..start].split(SEPARATORS);
    let before: Vec<_> = before.filter(|word| !word.is_empty()).collect();
    let mut after = name[start..].split(SEPARATORS).peekable();
    let numbers: Vec<u64> =
        std::iter::from_fn(|| after.next_if(|it| it.parse::<u64>().is_ok())?.parse().ok())
            .collect();
    let has_wildcard =
        std::iter::from_fn(|| after.next_if(|it| matches!(*it, "x" | "y"))).count() > 0;
    let after: Vec<_> = after.collect();
    let is_known = |word: &&str| WORDS.contains(word);
    let says_so = has_wildcard || before.iter().chain(&after).any(is_known);
    // A lone number is an issue's, as in `123` or `fix-123`.
    if numbers.is_empty() || !after.iter().all(is_known) || (numbers.len() == 1 && !says_so) {
        return None;
    }
    let others: Vec<_> = before
        .iter()
        .copied()
        .filter(|word| !is_known(word))
        .collect();
    let doubtful_word = match others[..] {
        [] => String::new(),
        // `ada/release-1.5` is somebody's copy.
        [word] if !name.contains('/') || is_known(&before[0]) => word.to_owned(),
        _ => return None,
    };
    Some(VersionedName {
        numbers,
        doubtful_word,
    })
}

/// Whether the name alone tells that a branch is a release line's.
pub fn is_release_branch(branch: &str) -> bool {
    versioned_name(branch)
        .is_some_and(|name| name.doubtful_word.is_empty() || branch.ends_with(".x"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn release_branches_of_many_projects() {
        for (branch, numbers, word) in [
            ("release-1.5", &[1, 5][..], ""),
            ("8-0-stable", &[8, 0], ""),
            ("3.5.x", &[3, 5], ""),
            ("7.2", &[7, 2], ""),
            ("v5", &[5], ""),
            ("v3-master", &[3], ""),
            ("v18.x", &[18], ""),
            ("stable/4.2.x", &[4, 2], ""),
            ("REL_16_STABLE", &[16], ""),
            ("maint", &[], ""),
            ("kite-1.38.x", &[1, 38], "kite"),
            ("release-branch.kite1.21", &[1, 21], "kite"),
        ] {
            let name = versioned_name(branch).unwrap();
            assert_eq!((&*name.numbers, &*name.doubtful_word), (numbers, word));
        }
    }

    #[test]
    fn topics_with_numbers_are_none() {
        for branch in [
            "123",
            "fix-123",
            "1.5-fixes",
            "ada/release-1.5",
            "backport-12-to-1.5",
            "bump-twine-1.2.3",
            "v18.x-staging",
        ] {
            assert_eq!(versioned_name(branch), None, "{branch}");
        }
        assert!(!is_release_branch("bump-1.5") && is_release_branch("kite-1.5.x"));
    }
}
