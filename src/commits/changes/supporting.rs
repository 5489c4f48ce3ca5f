//! Tells the files that support a change from those that make it.
//!
//! A backport often drops or rewrites the tests, the docs, the changelog and the vendored code, and
//! is the same fix all the same. So these count only in a change that has nothing else.

#[rustfmt::skip]
const FOLDERS: &[&str] = &[
    "test", "tests", "__tests__", "testing", "testdata", "spec", "specs", "fixtures", "e2e", "doc", "docs",
    "documentation", "changelog", "changelog.d", ".changeset", "vendor", "third_party",
];
/// Words of a file's name, which is split at `.`, `_` and `-`.
const WORDS: &[&str] = &["test", "tests", "changelog"];
#[rustfmt::skip]
const ENDINGS: &[&str] = &[
    ".md", ".mdx", ".rst", ".adoc", ".rdoc", ".snap", "_spec.rb", ".lock", "-lock.json", "-lock.yaml", "go.sum",
];

pub fn is_supporting(path: &str) -> bool {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let is_among = |all: &[&str], word: &str| all.iter().any(|it| it.eq_ignore_ascii_case(word));
    let stem = name.split('.').next().unwrap_or(name);
    folder.split('/').any(|it| is_among(FOLDERS, it))
        || name.split(['.', '_', '-']).any(|it| is_among(WORDS, it))
        || ENDINGS.iter().any(|it| name.ends_with(it))
        || name.contains(".spec.")
        || stem.ends_with("Test")
        || stem.ends_with("Tests")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_docs_and_locks_support_the_code() {
        for path in [
            "reel/tests/wind.py",
            "reel/wind_test.go",
            "src/Reel.spec.ts",
            "src/ReelTests.java",
            "CHANGELOG",
            "README.md",
            "vendor/twine/knot.go",
            "Cargo.lock",
        ] {
            assert!(is_supporting(path), "{path}");
        }
        for path in [
            "src/latest.rs",
            "contest/reel.c",
            "src/lock.rs",
            "go.mod",
            "spec_linux.go",
            "drivers/md.c",
            "snap.go",
        ] {
            assert!(!is_supporting(path), "{path}");
        }
    }
}
