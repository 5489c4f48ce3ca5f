//! Reads a tag's name as a series' name and a version.

/// Words that mark a build as not final when they stand alone before its numbers.
const CHANNELS: &[&str] = &[
    "alpha", "beta", "rc", "pre", "preview", "dev", "test", "nightly", "snapshot", "canary", "tmp",
    "wip",
];
/// These channels also make fine names for a Go module, whose tags are then like `test/v0.1.0`.
const PACKAGE_WORDS: &[&str] = &["preview", "dev", "test", "snapshot"];
/// No project has counted to a major version this high.
const FIRST_YEAR: u64 = 1990;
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
/// With a number, these mark a repair of a final version.
const PATCH_SUFFIXES: &[&str] = &["p", "pl", "patch", "sp", "hotfix"];
/// Names that say no more than a bare version does.
const PLAIN_NAMES: &[&str] = &["", "release", "releases", "rel", "version", "ver", "v"];
const SEPARATORS: [char; 5] = ['-', '_', '/', '@', '.'];
/// Major, minor and patch.
const SEMVER_NUMBERS: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Maturity {
    #[default]
    Final,
    Early,
    /// `1.2.0-3` is a pre-release by SemVer, but some projects count their rebuilds so.
    Numbered,
    /// `1.2.0a` is an alpha before `1.2.0`, and a repair after it.
    Lettered,
    /// `1.2.0-p1` or `1.2.0.SP1`, which some projects write with no `1.2.0` before it.
    Patched,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Version {
    /// What stands before the numbers, in lower case and without a `v`. It is empty for a plain version.
    pub name: String,
    /// The name is a folder's, as in the tags of Go's modules.
    pub is_module: bool,
    pub numbers: Vec<u64>,
    pub maturity: Maturity,
    /// The letters and digits after the numbers. It is empty for a plain final version.
    pub suffix: String,
    /// It ends in SemVer's `+build`.
    pub is_build: bool,
}

impl Version {
    /// `None` for a tag that is no version.
    pub fn of(tag: &str) -> Option<Self> {
        let is_build = tag.contains('+');
        let tag = tag.split('+').next()?.to_ascii_lowercase();
        let (prefix, rest) = tag.split_at(start_of_numbers(&tag)?);
        let (numbers, suffix) = split_numbers(rest)?;
        let name = without_v(
            prefix
                .strip_suffix("v.")
                .map_or(prefix, |it| &prefix[..=it.len()]),
        );
        let name = name.trim_end_matches(SEPARATORS);
        let is_packages = prefix.contains('@')
            || (PACKAGE_WORDS.contains(&name) && prefix.ends_with("/v") && !is_date(&numbers));
        let is_channel = !is_packages && is_channel(name, &numbers);
        let is_plain = PLAIN_NAMES.contains(&name);
        // A lone number is a version only when nothing else could be meant.
        if is_channel || !(numbers.len() > 1 || is_plain || prefix.ends_with("-v")) {
            return None;
        }
        let maturity = maturity(suffix);
        // `.Final` says nothing, but `.post1` does.
        let is_bare = maturity == Maturity::Final && !suffix.contains(|c: char| c.is_ascii_digit());
        Some(Self {
            name: if is_plain { "" } else { name }.to_owned(),
            is_module: !is_plain && prefix.ends_with("/v"),
            numbers,
            maturity,
            suffix: if is_bare { "" } else { suffix }.replace(SEPARATORS, ""),
            is_build,
        })
    }

    /// `kite` for `kite2_2.10.0`, whose name ends in its major version.
    pub fn name_without_major(&self) -> Option<&str> {
        self.name.strip_suffix(&self.numbers.first()?.to_string())
    }

    /// Whether both are one version, under whatever names and separators.
    pub fn is_same(&self, other: &Self) -> bool {
        (&self.numbers, &self.suffix) == (&other.numbers, &other.suffix)
    }

    pub fn is_date(&self) -> bool {
        is_date(&self.numbers)
    }
}

fn without_v(prefix: &str) -> &str {
    let bare = prefix.strip_suffix(['v', 'r']);
    bare.filter(|bare| bare.is_empty() || bare.ends_with(SEPARATORS))
        .unwrap_or(prefix)
}

pub fn is_date(numbers: &[u64]) -> bool {
    numbers.first().is_some_and(|&first| first >= FIRST_YEAR)
}

/// `kite-nightly-2024-03-18` is a build, but `kite-snapshot-1.0` is a package's release.
fn is_channel(name: &str, numbers: &[u64]) -> bool {
    let last_word = name.rsplit(SEPARATORS).next().unwrap_or(name);
    CHANNELS.contains(&if is_date(numbers) { last_word } else { name })
}

/// The digit in `kite2_1.0` belongs to the name, so the numbers start after a separator or a `v`.
fn start_of_numbers(tag: &str) -> Option<usize> {
    let is_digit = |c: char| c.is_ascii_digit();
    // An npm package's name may hold anything, but its version follows the last `@`.
    let after_at = tag.rfind('@').filter(|&at| at > 0).map(|at| at + 1);
    // The `v` in `sha-1-v0.1.0` tells which number is the version's.
    let before_dot = &tag[..tag.find('.').unwrap_or(0)];
    let at_v = before_dot.trim_end_matches(is_digit).strip_suffix("-v");
    let floor = after_at.or(at_v.map(str::len)).unwrap_or(0);
    let starts = |&at: &usize| {
        let (before, after) = (
            without_v(&tag[..at]),
            tag[at..].trim_start_matches(is_digit),
        );
        let is_word = after.starts_with(|c: char| c.is_alphabetic()) && !before.is_empty();
        let is_glued = after.starts_with('.') && before.chars().all(char::is_alphabetic);
        at >= floor && !is_word && (before.is_empty() || before.ends_with(SEPARATORS) || is_glued)
    };
    tag.match_indices(is_digit).map(|(at, _)| at).find(starts)
}

fn split_numbers(mut rest: &str) -> Option<(Vec<u64>, &str)> {
    let (mut numbers, mut is_dotted) = (Vec::new(), true);
    loop {
        let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        numbers.push(rest[..rest.len() - after.len()].parse().ok()?);
        let ends_semver = is_dotted && numbers.len() == SEMVER_NUMBERS && after.starts_with('-');
        let next = after.strip_prefix(['.', '-', '_']);
        match next.filter(|next| next.starts_with(|c: char| c.is_ascii_digit())) {
            Some(next) if !ends_semver => rest = next,
            _ => return Some((numbers, after)),
        }
        is_dotted &= after.starts_with('.');
    }
}

fn maturity(suffix: &str) -> Maturity {
    let parts = suffix.split(SEPARATORS).filter(|part| !part.is_empty());
    let mut words = parts.map(|part| part.trim_end_matches(|c: char| c.is_ascii_digit()));
    // OpenSSL went on from `z` to `za`.
    let is_past_z = suffix.len() == 2 && suffix.starts_with('z');
    let is_last_word = words.clone().skip(1).all(str::is_empty);
    match words.clone().next() {
        Some("") if words.clone().all(str::is_empty) => Maturity::Numbered,
        _ if words.all(|word| word.is_empty() || FINAL_SUFFIXES.contains(&word)) => Maturity::Final,
        _ if suffix.len() == 1 || is_past_z => Maturity::Lettered,
        Some(word) if PATCH_SUFFIXES.contains(&word) && is_last_word => Maturity::Patched,
        _ => Maturity::Early,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn final_versions_under_any_name() {
        for (tag, name, numbers) in [
            ("v1.2.3", "", &[1, 2, 3][..]),
            ("1.2", "", &[1, 2]),
            ("release-7", "", &[7]),
            ("kite2_2.10.0", "kite2", &[2, 10, 0]),
            ("sha-1-v0.1.1", "sha-1", &[0, 1, 1]),
            ("test/v0.1.0", "test", &[0, 1, 0]),
            ("kite1.21", "kite", &[1, 21]),
            ("2024-03-18.1", "", &[2024, 3, 18, 1]),
            ("20240318", "", &[20_240_318]),
            ("REL_16_2", "", &[16, 2]),
            ("v.0.2-stable", "", &[0, 2]),
            ("V_0_7", "", &[0, 7]),
            ("kite-v.1.2", "kite", &[1, 2]),
            ("kite-2.1.0-incubating", "kite", &[2, 1, 0]),
            ("v1.0.0+build.5", "", &[1, 0, 0]),
            ("1.0post1", "", &[1, 0]),
            ("1.0.post.2", "", &[1, 0]),
            ("client/reel/v3.5.0", "client/reel", &[3, 5, 0]),
            ("@acme/dev-server@1.2.0", "@acme/dev-server", &[1, 2, 0]),
            ("@acme/reel-2@1.2.0", "@acme/reel-2", &[1, 2, 0]),
            ("kite-3d-1.2.0", "kite-3d", &[1, 2, 0]),
            ("test-utils-v0.3.0", "test-utils", &[0, 3, 0]),
            ("kite-snapshot-v0.1.0", "kite-snapshot", &[0, 1, 0]),
            ("kite-nightly-1989.1", "kite-nightly", &[1989, 1]),
            ("kite-test-0.4.1", "kite-test", &[0, 4, 1]),
        ] {
            let version = Version::of(tag).unwrap();
            let found = (&*version.name, &*version.numbers, version.maturity);
            assert_eq!(found, (name, numbers, Maturity::Final), "{tag}");
        }
    }

    #[test]
    fn pre_releases_and_other_tags() {
        let maturity = |tag| Version::of(tag).map(|version| version.maturity);
        for tag in ["v1.2.0-rc.1", "1.0.0b1", "v2.0-Beta", "kite_1.0_pre2"] {
            assert_eq!(maturity(tag), Some(Maturity::Early), "{tag}");
        }
        for tag in ["1.1.0a", "KITE_1_0_2za"] {
            assert_eq!(maturity(tag), Some(Maturity::Lettered), "{tag}");
        }
        for tag in ["2.3.5-p1", "V_9_8_P1", "2.1.0.SP1", "1.0-patch.2"] {
            assert_eq!(maturity(tag), Some(Maturity::Patched), "{tag}");
        }
        assert_eq!(maturity("2.3.5-p1-rc1"), Some(Maturity::Early));
        assert_eq!(maturity("v1.1.0-0"), Some(Maturity::Numbered));
        for tag in [
            "nightly",
            "nightly-2024-03-18",
            "kite-nightly-1990.1",
            "test-1.0",
            "issue-12",
        ] {
            assert_eq!(maturity(tag), None, "{tag}");
        }
    }
}
