//! Tells a release branch by its tags, where its name doesn't, as with `v2.13-fixes` or `legacy`.

use std::collections::BTreeMap;

use super::routes::line_of;
use super::series::leaf;
use super::version::{Maturity, Version};
use crate::config::Project;
use crate::history::graph::{Graph, Position};
use crate::model::{Tip, TipKind};

/// Topic branches that are made anew for each version, and so pile up.
#[rustfmt::skip]
pub const TOPIC_WORDS: &[&str] = &[
    "backport", "backports", "bump", "changelog", "docs", "fix", "hotfix", "merge", "prep", "prepare", "staging",
    "test", "update", "upgrade",
];

/// For each line whose last release is on none of the `known` tips, the one of `others` that made
/// it, with the numbers that its releases start with.
pub fn lines<'a>(
    graph: &Graph,
    tips: &[Tip],
    project: &Project,
    known: &[Position],
    others: Vec<(&'a str, Position)>,
) -> Vec<(&'a str, Position, Vec<u64>)> {
    let mut found: BTreeMap<_, Vec<u64>> = BTreeMap::new();
    let last_releases = (!others.is_empty()).then(|| last_releases(graph, tips, project));
    for (line, release) in last_releases.into_iter().flatten() {
        // A topic that was started on the line has its tags too. It is further from them, and its
        // name has a topic's word or an owner's.
        let could_be = |&&(name, tip): &&(&str, Position)| {
            let is_topic = words(name).any(|word| TOPIC_WORDS.contains(&&*word.to_lowercase()));
            let is_plain = !name.contains('/') && !name.contains(|c: char| c.is_ascii_digit());
            !is_topic
                && (is_plain || names_line(name, &line))
                && graph.contains(tip, release)
                && graph.fork_point(tip, release) == Some(release)
        };
        if known.iter().any(|&tip| graph.contains(tip, release)) {
            continue;
        }
        let is_named = |name| names_line(name, &line);
        let candidates = others.iter().filter(could_be);
        // A branch whose name lacks the line's numbers counts only if its tip is the release itself.
        let candidates = candidates.filter(|&&(name, tip)| is_named(name) || tip == release);
        if let Some(&branch) = candidates.min_by_key(|&&(name, tip)| (!is_named(name), tip, name)) {
            let numbers = found.entry(branch).or_insert(line.clone());
            let shared = numbers
                .iter()
                .zip(&line)
                .take_while(|(a, b)| a == b)
                .count();
            numbers.truncate(shared);
        }
    }
    let branches = found.into_iter();
    branches
        .map(|((name, tip), numbers)| (name, tip, numbers))
        .collect()
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric())
}

/// Whether the numbers in a name are the line's, or its major version.
fn names_line(name: &str, line: &[u64]) -> bool {
    let numbers = name.split(|c: char| !c.is_ascii_digit());
    let numbers: Vec<u64> = numbers.filter_map(|it| it.parse().ok()).collect();
    !numbers.is_empty() && line.starts_with(&numbers)
}

/// Of the project's own releases. Tags are not yet sorted into series at this stage.
fn last_releases(graph: &Graph, tips: &[Tip], project: &Project) -> BTreeMap<Vec<u64>, Position> {
    let own_name = project.site.as_ref().map(|site| leaf(&site.path));
    let is_own =
        |name: &str| name.is_empty() || own_name.is_some_and(|it| it.eq_ignore_ascii_case(name));
    let tags = tips.iter().filter(|tip| tip.kind == TipKind::Tag);
    let releases = tags.filter_map(|tip| {
        let version = Version::of(&tip.name)
            .filter(|it| it.maturity == Maturity::Final && is_own(&it.name))?;
        Some((version.numbers, graph.find(&tip.target)?))
    });
    let releases: BTreeMap<_, _> = releases.collect();
    let by_line = releases
        .iter()
        .map(|(version, &commit)| (line_of(version).to_vec(), commit));
    by_line.collect()
}
