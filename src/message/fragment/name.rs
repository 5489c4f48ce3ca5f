//! What a fragment's path tells: its tool, and often its issue and category.

use super::contents::Fragment;
use crate::text::{self, strip_prefix_ci};

/// The folders that hold fragments, in lower case. They may be anywhere in the tree.
#[rustfmt::skip]
pub const FOLDERS: &[&str] = &[
    "changelog", "changelogs", "changelog.d", ".changelog", "changes", ".changes", ".changeset", ".chloggen",
    "news", "news.d", "newsfragments", "releasenotes", "upcoming_changes",
];

/// The deepest layout in use is CPython's `NEWS.d/next/Library/`.
const SUBFOLDERS: usize = 2;

/// Towncrier's own categories and widespread additions. With an issue and an extension, any word will do.
#[rustfmt::skip]
const CATEGORIES: &[&str] = &[
    "feature", "bugfix", "doc", "removal", "misc", "breaking", "bug", "fix", "deprecation", "improvement",
    "enhancement", "trivial", "contrib", "packaging", "security", "vendor", "added", "changed", "deprecated",
    "fixed", "removed",
];

/// How the content is written.
#[derive(Clone, Copy)]
pub enum Layout {
    /// The whole file is the note. CPython's blurbs are written the same way.
    Towncrier,
    Changeset,
    Scriv,
    /// HashiCorp's `release-note:bug` fences.
    Fenced,
    Yaml,
}

pub fn read(path: &str) -> Option<(Layout, Fragment)> {
    let mut parts = path.rsplit('/');
    let file = parts.next()?;
    let parents: Vec<&str> = parts.take(SUBFOLDERS + 1).collect();
    let (depth, folder) = parents.iter().enumerate().find_map(|(depth, name)| {
        Some((
            depth,
            *FOLDERS
                .iter()
                .find(|known| name.eq_ignore_ascii_case(known))?,
        ))
    })?;
    let (stem, extension) = match file.rsplit_once('.') {
        Some((stem, extension @ ("md" | "rst" | "txt" | "yaml" | "yml"))) => (stem, extension),
        _ => (file, ""),
    };
    if is_scaffolding(stem) {
        return None;
    }
    let mut fragment = Fragment::default();
    let layout = match (folder, extension) {
        (_, "yaml" | "yml") => {
            if !matches!(
                parents[0],
                "notes" | "unreleased" | "fragments" | ".chloggen"
            ) {
                return None;
            }
            Layout::Yaml
        }
        (".changeset" | ".changes", "md") if depth == 0 && !stem.contains('.') => Layout::Changeset,
        (".changelog", "txt") if depth == 0 && !stem.contains('.') => {
            fragment.issues.extend(text::whole_number(stem));
            Layout::Fenced
        }
        ("news.d", "rst") if depth == SUBFOLDERS && parents[1] == "next" => {
            // A `bpo-` number is from the tracker that CPython has left.
            let issue = stem
                .split('.')
                .find_map(|part| part.strip_prefix("gh-issue-"));
            fragment.issues.extend(issue.and_then(text::whole_number));
            fragment.add_category(&parents[0].replace('_', " "));
            Layout::Towncrier
        }
        _ => match towncrier(stem, !extension.is_empty()) {
            Some(named) => return Some((Layout::Towncrier, named)),
            None if folder == "changelog.d" && !extension.is_empty() => Layout::Scriv,
            None => return None,
        },
    };
    Some((layout, fragment))
}

/// The instructions, templates and settings that live beside fragments.
pub fn is_scaffolding(stem: &str) -> bool {
    let name = stem.split('.').next().unwrap_or(stem).to_ascii_lowercase();
    name.starts_with('_')
        || [
            "",
            "readme",
            "index",
            "config",
            "header",
            "changelog",
            "template",
            "new_fragment",
        ]
        .contains(&&*name)
}

/// `40.bugfix`, `40.bugfix.1` for a second note, or `+name.feature` for a note without an issue.
fn towncrier(stem: &str, has_extension: bool) -> Option<Fragment> {
    let is_counter = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let stem = match stem.rsplit_once('.') {
        Some((before, counter)) if is_counter(counter) => before,
        _ => stem,
    };
    let (name, category) = stem.rsplit_once('.')?;
    let digits = strip_prefix_ci(name, "gh-").unwrap_or(name);
    let issue = text::whole_number(digits.trim_start_matches('0'));
    // `1.x.md` is a release line's changelog, and `404.en.md` a translated page.
    let is_word = category.len() >= "doc".len()
        && category
            .bytes()
            .all(|byte| byte.is_ascii_alphabetic() || byte == b'_');
    let has_the_shape = has_extension && is_word && (issue.is_some() || name.starts_with('+'));
    if !has_the_shape && !CATEGORIES.contains(&category) {
        return None;
    }
    let mut fragment = Fragment::default();
    fragment.issues.extend(issue);
    fragment.add_category(category);
    Some(fragment)
}
