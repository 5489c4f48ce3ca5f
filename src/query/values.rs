//! The values that a filter can take, for offering them while it is typed.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::terms::PROPERTIES;
use crate::history::{EntryRef, History, Tag};

/// The likeliest come first. Empty for a filter that takes any text, and for a word that is no filter.
pub fn values<'a>(filter: &str, history: &'a History, branches: &'a [String]) -> Vec<&'a str> {
    let entries = || history.listed().map(|id| history.entry(id));
    let newest_tags = || {
        Vec::from_iter(history.tags().filter(|tag| !tag.is_alias()).map(Tag::name))
            .into_iter()
            .rev()
    };
    match filter {
        "is" | "has" => {
            let terms = PROPERTIES
                .iter()
                .filter_map(|(term, _)| term.split_once(':'));
            terms
                .filter(|&(name, _)| name == filter)
                .map(|(_, value)| value)
                .collect()
        }
        "author" => commonest_first(entries().map(EntryRef::author)),
        "merged-by" => commonest_first(entries().filter_map(EntryRef::merged_by)),
        "label" => commonest_first(entries().flat_map(EntryRef::labels)),
        "milestone" => {
            let mut seen = rustc_hash::FxHashSet::default();
            entries()
                .filter_map(EntryRef::milestone)
                .filter(|&it| seen.insert(it))
                .collect()
        }
        "release" => newest_tags().collect(),
        "in" | "missing" | "affects" | "applies" => branches
            .iter()
            .map(String::as_str)
            .chain(newest_tags())
            .collect(),
        _ => Vec::new(),
    }
}

fn commonest_first<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    let mut names = Vec::from_iter(counts);
    names.sort_unstable_by_key(|&(name, count)| (Reverse(count), name));
    names.into_iter().map(|(name, _)| name).collect()
}
