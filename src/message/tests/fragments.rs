//! News fragments of each tool, and the other files in their folders.

use super::*;
use crate::message::Claim;
use crate::message::fragment::{self, MAX_BYTES};

/// For a path, a newline and the file's content.
fn summary(file: &str) -> String {
    let (path, content) = crate::text::split_line(file);
    fragment::read(path, content).map_or(String::new(), |read| {
        format!("{:?} {} | {}", read.issues, read.category, read.note)
    })
}

#[test]
fn each_tool_is_read() {
    let rows = [
        (
            "changelog/40.bugfix.rst\n\u{feff}Dries :func:`clay`.\r\n",
            "[40] bugfix | Dries `clay`.",
        ),
        (
            "changelog/40.doc.rst\nOn :ref:`wet clay <wet ref>`, :class:`~kiln.Shelf` and :issue:`7`.",
            "[40] doc | On `wet clay`, `Shelf` and #7.",
        ),
        ("CHANGES/40.bugfix.1.rst\nDries.", "[40] bugfix | Dries."),
        (
            "src/kiln/newsfragments/40.feature\nDries.",
            "[40] feature | Dries.",
        ),
        ("news/40.glaze.md", "[40] glaze | "),
        ("changelog.d/+dry.feature.md\nDries.", "[] feature | Dries."),
        ("changelog/+40.feature.md\nDries.", "[] feature | Dries."),
        (
            ".changeset/dry-owls.md\n---\n\"a\": patch\n'@pot/b': minor\n---\n\nDries. Fixes #40",
            "[40] minor | Dries. Fixes #40",
        ),
        (
            "Misc/NEWS.d/next/C_API/2024-01-05-10-00-00.gh-issue-40.aB3dEf.rst\nDries.",
            "[40] c api | Dries.",
        ),
        (
            "Misc/NEWS.d/next/Library/2019-01-05-10-00-00.bpo-40.aB3dEf.rst\nDries.",
            "[] library | Dries.",
        ),
        (
            "releasenotes/notes/dry-1f0c.yaml\n---\nprelude: >\n  Hello.\nfixes:\n  - |\n    Dries.\n  - Cools.",
            "[] fixes | Dries.\n\nCools.",
        ),
        (
            ".changes/unreleased/Fixed-1.yaml\nkind: Fixed\nbody: \"Dries.\\e\"\ncustom:\n  Issue: \"40\"",
            "[40] fixed | Dries.␛",
        ),
        (
            ".chloggen/dry.yaml\nchange_type: bug_fix\nnote: Dries.\nissues: [40, 41]",
            "[40, 41] bug_fix | Dries.",
        ),
        (
            "changelog.d/20240105_quill.md\n<!--\n### Added\n-->\n### Fixed\n\n- Dries.",
            "[] fixed | - Dries.",
        ),
        (
            "changelog.d/20240105_quill.rst\n.. Added\n.. -----\n..\nFixed\n-----\n\n- Dries.",
            "[] fixed | - Dries.",
        ),
        (
            ".changelog/40.txt\n```release-note:bug\nDries.\n```\n```release-note:breaking-change\nCools.\n```",
            "[40] breaking-change | Dries.\n\nCools.",
        ),
    ];
    check(&rows, summary);
}

#[test]
fn other_files_are_no_fragments() {
    let paths = [
        "changelog/README.rst",
        "changelog/_template.rst",
        "changelog/.gitignore",
        "changelog.d/README.md",
        "changelog.d/scriv.ini",
        ".changeset/README.md",
        ".changeset/config.json",
        ".changes/v1.2.0.md",
        ".changes/header.tpl.md",
        ".chloggen/TEMPLATE.yaml",
        "releasenotes/config.yaml",
        "CHANGELOG/CHANGELOG-3.5.md",
        "docs/changelog/1.x.md",
        "docs/changelog/3.5.0.rst",
        "news/404.html",
        "news/404.en.md",
        "src/40.bugfix.rst",
        "news/a/b/c/40.bugfix.rst",
    ];
    for path in paths {
        assert!(!fragment::may_be_fragment(path), "{path}");
    }
    assert!(fragment::may_be_fragment("news/a/b/40.bugfix.rst"));
    let contents = [
        ".changeset/dry.md\nNo front matter.",
        "releasenotes/notes/dry.yaml\nfixes: [unclosed",
    ];
    check(&contents.map(|file| (file, "")), summary);
}

#[test]
fn a_fragment_is_only_so_long() {
    let is_read = |bytes| fragment::read("news/1.doc.md", &"a".repeat(bytes)).is_some();
    assert_eq!([MAX_BYTES, MAX_BYTES + 1].map(is_read), [true, false]);
}

#[test]
fn the_category_gives_the_claim_and_the_urgency() {
    let read = |category| {
        let read = fragment::read(&format!("news/1.{category}.md"), "").unwrap();
        (read.claim(), read.is_breaking())
    };
    assert_eq!(
        ["bugfix", "breaking"].map(read),
        [(Claim::Fixes, false), (Claim::MayFix, true)]
    );
}

#[test]
fn a_changeset_before_the_first_major_version_says_in_words_that_it_breaks() {
    let is_breaking = |note| {
        let text = format!("---\nreel: minor\n---\n\n{note}");
        fragment::read(".changeset/left.md", &text)
            .unwrap()
            .is_breaking()
    };
    assert!(is_breaking("**BREAKING CHANGE**: The reel winds left."));
    assert!(!is_breaking("Read the BREAKING CHANGE footer."));
}
