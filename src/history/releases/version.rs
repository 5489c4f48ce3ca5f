//! Reads a tag's name as a version.

/// Words that mark a build as not final, before or after its numbers.
const PRERELEASE: &[&str] = &[
    "alpha", "beta", "rc", "pre", "preview", "dev", "nightly", "snapshot", "test", "canary", "tmp",
    "wip",
];
/// What may follow the numbers of a final version.
const FINAL_SUFFIXES: &[&str] = &[
    "final",
    "release",
    "ga",
    "stable",
    "lts",
    "incubating",
    "post",
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Version {
    /// What stands before the numbers, without a `v`: empty, `release`, or a project's name.
    pub family: String,
    pub numbers: Vec<u64>,
}

impl Version {
    /// `None` for a pre-release, and for a tag that is no version.
    pub fn of_final(tag: &str) -> Option<Self> {
        let tag = tag.split('+').next()?.to_ascii_lowercase();
        let separators = ['-', '_', '/', '@', '.'];
        // The digit in `proj2_1.0` belongs to the name, so the numbers start after a separator or a `v`.
        let starts = |&(at, _): &(usize, &str)| {
            let before = tag[..at].strip_suffix(['v', 'r']).unwrap_or(&tag[..at]);
            let dotted = || {
                tag[at..]
                    .trim_start_matches(|c: char| c.is_ascii_digit())
                    .starts_with('.')
            };
            before.is_empty()
                || before.ends_with(separators)
                || (dotted() && before.chars().all(char::is_alphabetic))
        };
        let (start, _) = tag
            .match_indices(|c: char| c.is_ascii_digit())
            .find(starts)?;
        let (prefix, rest) = tag.split_at(start);
        let mut parts = rest.split(separators).peekable();
        let numbers: Vec<u64> = std::iter::from_fn(|| {
            parts
                .next_if(|part| part.parse::<u64>().is_ok())?
                .parse()
                .ok()
        })
        .collect();
        let ends_well = parts.all(|part| {
            FINAL_SUFFIXES.contains(&part.trim_end_matches(|c: char| c.is_ascii_digit()))
        });
        let words: Vec<_> = prefix
            .split(separators)
            .filter(|word| !matches!(*word, "" | "v" | "r"))
            .collect();
        let family = words.join("-");
        // A lone number is a version only when nothing else could be meant.
        let telling = numbers.len() > 1
            || matches!(&*family, "" | "release" | "rel")
            || prefix.ends_with("-v");
        let is_final = !numbers.is_empty()
            && ends_well
            && telling
            && !words.iter().any(|word| PRERELEASE.contains(word));
        is_final.then_some(Self { family, numbers })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn final_versions_under_any_prefix() {
        for (tag, numbers) in [
            ("v1.2.3", &[1, 2, 3][..]),
            ("1.2", &[1, 2]),
            ("release-7", &[7]),
            ("kite2_2.10.0", &[2, 10, 0]),
            ("kite1.21", &[1, 21]),
            ("2024-03-18.1", &[2024, 3, 18, 1]),
            ("20240318", &[20_240_318]),
            ("REL_16_2", &[16, 2]),
            ("kite-2.1.0-incubating", &[2, 1, 0]),
            ("v1.0.0+build.5", &[1, 0, 0]),
        ] {
            assert_eq!(
                Version::of_final(tag)
                    .map(|version| version.numbers)
                    .as_deref(),
                Some(numbers),
                "{tag}"
            );
        }
    }

    #[test]
    fn pre_releases_and_other_tags_are_none() {
        for tag in [
            "v1.2.0-rc.1",
            "v1.2.0-RC1",
            "1.0.0b1",
            "v2.0-beta",
            "kite_1.0_pre2",
            "nightly",
            "nightly-2024-03-18",
            "issue-12",
            "old-eol",
        ] {
            assert_eq!(Version::of_final(tag), None, "{tag}");
        }
    }
}
