//! Finds the tags that are only another name for a release of the main series.

use rustc_hash::{FxHashMap, FxHashSet};

use super::candidate::{Candidate, Role, is_most};

/// Of plain tags on one commit, the highest and most precise is the release. So `v3.5.0` wins over a
/// moving `v3`, a date, and the `v0.305.0` by which Go programs import it as a library.
pub fn mark_second_names(tags: &mut [Candidate<'_>], plain: &[usize]) {
    let major =
        |tag: &Candidate<'_>| (!tag.version.is_date(), tag.version.numbers.first().copied());
    let rank = |tag: &Candidate<'_>| (major(tag), tag.version.numbers.len());
    let mut best = FxHashMap::default();
    for tag in plain.iter().map(|&at| &tags[at]) {
        let known = best
            .entry((tag.commit, tag.role as u8))
            .or_insert(rank(tag));
        *known = rank(tag).max(*known);
    }
    // For each major version, its tags since the first that stood beside a higher one.
    let mut since_first: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for &at in plain {
        let tag = &mut tags[at];
        let best = best[&(tag.commit, tag.role as u8)];
        if major(tag) < best.0 || since_first.contains_key(&major(tag)) {
            since_first.entry(major(tag)).or_default().push(at);
        }
        if rank(tag) < best {
            tag.role = Role::Alias;
        }
    }
    // Now and then such a name lands on a neighbouring commit.
    for run in since_first.values() {
        let aliases = run.iter().filter(|&&at| tags[at].role == Role::Alias);
        if is_most(aliases.count(), run.len()) {
            run.iter().for_each(|&at| tags[at].role = Role::Alias);
        }
    }
}

/// Where most tags of a series stand beside a plain one, those are aliases: any such tag of a Go module,
/// and otherwise one with the same numbers. Returns whether that is so.
pub fn mark_aliases(tags: &mut [Candidate<'_>], family: &[usize], plain: &[usize]) -> bool {
    let plain = plain.iter().map(|&at| &tags[at]);
    let commits: FxHashSet<_> = plain.clone().map(|tag| tag.commit).collect();
    let versions: FxHashSet<_> = plain
        .map(|tag| (tag.commit, &tag.version.numbers))
        .collect();
    let is_beside = |&at: &usize| match tags[at].version.is_module {
        true => commits.contains(&tags[at].commit),
        false => versions.contains(&(tags[at].commit, &tags[at].version.numbers)),
    };
    // A tag with a main release's numbers on a neighbouring commit is an alias that has slipped.
    let numbers: FxHashSet<_> = versions.iter().map(|&(_, numbers)| numbers).collect();
    let (beside, alone): (Vec<usize>, Vec<usize>) = family.iter().copied().partition(is_beside);
    let slipped: Vec<_> = alone
        .into_iter()
        .filter(|&at| numbers.contains(&tags[at].version.numbers))
        .collect();
    let are_aliases = is_most(beside.len(), family.len());
    if are_aliases {
        beside
            .iter()
            .chain(&slipped)
            .for_each(|&at| tags[at].role = Role::Alias);
    }
    are_aliases
}
