//! Finds the entries that copy another entry onto a different line of history.
//!
//! A question is about a few entries, so backports are found for each entry when it is asked about.

use std::cmp::Reverse;
use std::sync::Arc;

use memchr::memmem;

use super::links::{Evidence, Extent, Link};
use crate::commits::{Flag, RowId};
use crate::history::citations::{Citation, CitationTarget};
use crate::history::entries::{EntryId, Kind};
use crate::history::facts::Facts;
use crate::history::graph::Position;
use crate::history::remembered::Remembered;
use crate::message::{Claim, title};
use crate::model::{RefKind, Source};

/// Shorter titles, such as "Fix typo", are too common to identify a change.
const TELLING_TITLE_BYTES: usize = 16;
/// No project keeps this many lines. More commits with one title or one patch were made by a script.
pub const MOST_TWINS: usize = 64;

/// A large PR whose commits each carry its number, on a few lines. Among more, no original is looked for.
const MOST_WITH_ONE_NUMBER: usize = 1024;

/// Remembers the originals of each copy, since a batch of picks is asked about once for each of them.
#[derive(Default)]
pub struct Backports {
    originals: Remembered<EntryId, Arc<[Link]>>,
}

impl Backports {
    /// The links from an entry to those that it is a backport of.
    pub fn from(&self, facts: &Facts, copy: EntryId) -> Arc<[Link]> {
        self.originals
            .get_or(copy, || originals(facts, copy).into())
    }

    /// The links to an entry from its backports. Whatever could be one is asked for its originals.
    pub fn to(&self, facts: &Facts, original: EntryId) -> Vec<Link> {
        let by_number = facts.entries.get(original).number().into_iter();
        let mut candidates: Vec<_> = by_number
            .flat_map(|number| facts.entries.numbered(number))
            .collect();
        candidates.extend(facts.citations_of_entry(original).map(|it| it.entry()));
        candidates.extend(twin_groups(facts, original).flatten());
        candidates.extend(namesakes(facts, original));
        candidates.sort_unstable();
        candidates.dedup();
        let link = |copy| {
            self.from(facts, copy)
                .iter()
                .find(|link| link.to == original)
                .copied()
        };
        let apart = candidates
            .into_iter()
            .filter(|&copy| are_apart(facts, copy, original));
        apart.filter_map(link).collect()
    }
}

/// A copy of something in its own history is a second landing, and not a backport.
pub fn are_apart(facts: &Facts, one: EntryId, other: EntryId) -> bool {
    let is_foreign = facts.identity.is_foreign(one) || facts.identity.is_foreign(other);
    !is_foreign && !facts.precedes(one, other) && !facts.precedes(other, one)
}

fn originals(facts: &Facts, copy: EntryId) -> Vec<Link> {
    let links = |found: &mut dyn Iterator<Item = EntryId>, evidence| {
        let mut found: Vec<_> = found
            .filter(|&original| are_apart(facts, copy, original))
            .collect();
        found.sort_unstable();
        found.dedup();
        Vec::from_iter(
            found
                .into_iter()
                .map(|original| Link::new(copy, RefKind::Backports, original, evidence)),
        )
    };
    let citations = facts.citations().of(copy).iter();
    let stated = citations
        .clone()
        .filter(|citation| citation.claim() == Claim::Backports);
    let stated = stated.filter_map(|citation| facts.cited_entry(citation));
    let stated = links(
        &mut stated.chain(with_same_number(facts, copy)),
        Evidence::Stated,
    );
    // Weaker evidence is only for a copy that the stronger left without an original.
    if !stated.is_empty() {
        let says_partly =
            |citation: &&Citation| facts.graph.row(citation.row()).has(Flag::CopiesPartly);
        let partly: Vec<_> = citations
            .filter(says_partly)
            .filter_map(|it| facts.cited_entry(it))
            .collect();
        let extent = |link: &Link| {
            if partly.contains(&link.to) {
                Extent::Part
            } else {
                Extent::Whole
            }
        };
        return stated
            .iter()
            .map(|link| link.with_extent(extent(link)))
            .collect();
    }
    let mentions = Vec::from_iter(citations.filter_map(|it| mentioned_original(facts, it)));
    let mentioned = |evidence| {
        let found = mentions.iter().filter(move |&&(_, its)| its == evidence);
        found.map(|&(original, _)| original)
    };
    let twins = twin_groups(facts, copy).filter_map(|group| original_among_twins(facts, &group));
    let mut found = links(
        &mut mentioned(Evidence::Inferred).chain(twins),
        Evidence::Inferred,
    );
    if found.is_empty() {
        let titled = with_marked_title(facts, copy);
        found = links(&mut titled.into_iter(), Evidence::Inferred);
    }
    let is_new = |&other: &EntryId| found.iter().all(|link| link.to != other);
    let hinted = links(
        &mut mentioned(Evidence::Hinted).filter(is_new),
        Evidence::Hinted,
    );
    found.extend(hinted);
    found
}

/// The entries with an entry's title, whatever marks of a backport they add. A short or common title has none.
fn namesakes(facts: &Facts, id: EntryId) -> Vec<EntryId> {
    let row = facts.title_row(id);
    let bare = title::without_backport_marks(row.title());
    let rows = facts.graph.commits().titled(row.title_key());
    let found: Vec<_> = rows.take(MOST_TWINS + 1).collect();
    if bare.len() < TELLING_TITLE_BYTES || found.len() > MOST_TWINS || title::is_generic(bare) {
        return Vec::new();
    }
    let titled = |row| {
        facts
            .entries
            .owner_of_row(row)
            .filter(|&it| facts.entries.get(it).title_row == row)
    };
    found.into_iter().filter_map(titled).collect()
}

/// `[Backport 1.5] Title`, where one entry alone has that title without such a mark.
fn with_marked_title(facts: &Facts, copy: EntryId) -> Option<EntryId> {
    let is_marked = |id| facts.entries.get(id).flags.has(Flag::AnnouncesBackport);
    let mut found = is_marked(copy).then(|| namesakes(facts, copy))?;
    found.retain(|&other| !is_marked(other) && are_apart(facts, copy, other));
    (found.len() == 1).then(|| found[0])
}

/// A picked merge or squash keeps its message, number and all.
fn with_same_number(facts: &Facts, copy: EntryId) -> Option<EntryId> {
    let same_number = facts.entries.numbered(facts.entries.get(copy).number()?);
    // Where each commit of a PR carries its number, the title tells which of them was picked.
    let is_same = |&id: &EntryId| {
        !facts.identity.is_foreign(id) && facts.entries.have_same_title(&facts.graph, copy, id)
    };
    facts.original_among(same_number.take(MOST_WITH_ONE_NUMBER).filter(is_same))
}

/// A PR that calls itself a backport, or repeats another's title, and merely names that other PR.
fn mentioned_original(facts: &Facts, citation: &Citation) -> Option<(EntryId, Evidence)> {
    let is_plain_mention = citation.claim() == Claim::Mentions
        && citation.source() != Source::Branch
        && matches!(citation.target(), CitationTarget::Own { .. });
    let (copy, entry) = (citation.entry(), facts.entries.get(citation.entry()));
    let is_announced = entry.flags.has(Flag::AnnouncesBackport);
    // All that an entry on the viewed line can cite is in its own history, or unmerged.
    let is_on_viewed_line = facts.entries.is_viewed(copy) && entry.nested_in().is_none();
    if !is_plain_mention || (is_on_viewed_line && !is_announced) {
        return None;
    }
    let original = facts.cited_entry(citation)?;
    let (ours, theirs) = (facts.title_row(copy), facts.title_row(original));
    let repeats_title = theirs.folded_title().len() >= TELLING_TITLE_BYTES
        && memmem::find(ours.folded_title(), theirs.folded_title()).is_some();
    let says_so = is_announced && matches!(citation.source(), Source::Message | Source::Forge);
    // A backport of a revert need not call itself one, but a revert is no backport of what it names.
    let fits = ours.undoes_key() == theirs.undoes_key() || (says_so && ours.undoes_key().is_none());
    let evidence = match repeats_title {
        true => Evidence::Inferred,
        false => Evidence::Hinted,
    };
    ((says_so || repeats_title) && fits).then_some((original, evidence))
}

/// A pick without `-x` names nothing, but keeps its commit's author, date and title. For each commit
/// of an entry, this gives the entries that have such a twin, if one of them is off the viewed branch.
fn twin_groups(facts: &Facts, id: EntryId) -> impl Iterator<Item = Vec<EntryId>> {
    let group = move |commit: Position| {
        let row = facts.graph.rows(commit).next()?;
        owner_of_twin(facts, row)?;
        let twins = facts.graph.commits().twins_of(row);
        let group: Vec<_> = twins
            .filter_map(|twin| owner_of_twin(facts, twin))
            .take(MOST_TWINS + 1)
            .collect();
        let reaches_elsewhere = group.iter().any(|&id| !facts.entries.is_viewed(id));
        ((2..=MOST_TWINS).contains(&group.len()) && reaches_elsewhere).then_some(group)
    };
    let merged = facts.entries.merged(id).iter().copied();
    [facts.commit(id)]
        .into_iter()
        .chain(merged)
        .filter_map(group)
}

/// A stale topic branch holds twins of rebased commits too, but is neither a PR nor released.
fn owner_of_twin(facts: &Facts, row: RowId) -> Option<EntryId> {
    let Facts { graph, entries, .. } = facts;
    let commit = graph
        .commit_of(row)
        .filter(|&commit| graph.parent_count(commit) == 1)?;
    let id = entries
        .owner(commit)
        .filter(|_| graph.rows(commit).next() == Some(row))?;
    let entry = entries.get(id);
    let is_on_a_line = || {
        facts
            .branches
            .iter()
            .any(|it| graph.contains(it.tip(), entry.commit))
    };
    let is_merged = entries.is_viewed(id)
        || entry.kind == Kind::Pull
        || facts.first_tag(entry.commit).is_some();
    (is_merged || is_on_a_line()).then_some(id)
}

/// Backports go from the default branch to older versions. Where releases don't tell, the first to land is the original.
fn original_among_twins(facts: &Facts, group: &[EntryId]) -> Option<EntryId> {
    let candidates = group.iter().copied();
    let candidates =
        candidates.filter(|&id| !facts.entries.get(id).flags.has(Flag::AnnouncesBackport));
    let version = |id| Some(facts.first_release(facts.commit(id))?.version());
    let are_all_released = candidates.clone().all(|id| version(id).is_some());
    candidates.min_by_key(|&id| {
        let version = version(id).filter(|_| are_all_released);
        let trunk = facts.branches.default();
        let is_on_trunk = trunk.is_some_and(|it| facts.graph.contains(it.tip(), facts.commit(id)));
        (
            !is_on_trunk,
            Reverse(version),
            facts.entries.get(id).seconds,
            id,
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::history::sample::Sample;

    #[test]
    fn a_repeated_title_tells_from_sixteen_letters() {
        let is_linked = |title: &str| {
            let mut sample = Sample::default();
            let start = sample.land("Start");
            sample.land(&format!("{title} (#1)"));
            let copy = sample.commit(&[start], &format!("Old: {title} (#2)\n\nSee #1"));
            sample.branch("old", copy);
            sample.history().pull(2).unwrap().originals().count() == 1
        };
        assert!(!is_linked("Tie a fine knot") && is_linked("Tie a tight knot"));
    }

    #[test]
    fn a_marked_title_finds_its_original_among_64_namesakes() {
        let is_linked = |namesakes: usize| {
            let mut sample = Sample::default();
            let start = sample.land("Start");
            sample.land("Tie a tight knot (#1)");
            let mut copy = start;
            for number in 2..=namesakes {
                copy = sample.commit(&[copy], &format!("[1.0] Tie a tight knot (#{number})"));
            }
            sample.branch("old", copy);
            sample.history().pull(2).unwrap().originals().count() == 1
        };
        assert!(is_linked(MOST_TWINS) && !is_linked(MOST_TWINS + 1));
    }

    #[test]
    fn a_pick_is_looked_for_among_so_many_commits_with_its_number() {
        let is_linked = |later: usize| {
            let mut sample = Sample::default();
            let start = sample.land("Start");
            sample.land("Tie (#1)");
            (0..later).for_each(|nth| _ = sample.land(&format!("Step {nth} (#1)")));
            let copy = sample.commit(&[start], "Tie (#1)");
            sample.branch("old", copy);
            let history = sample.history();
            let copy = history.commit(&copy).unwrap().entries().next().unwrap();
            history.entry(copy).originals().count() == 1
        };
        assert!(is_linked(MOST_WITH_ONE_NUMBER - 1) && !is_linked(MOST_WITH_ONE_NUMBER));
    }

    #[test]
    fn more_twins_than_any_project_has_lines_are_no_backports() {
        let backports = |twins: usize| {
            let mut sample = Sample::default();
            let start = sample.land("Start");
            sample.authored = Some(5);
            sample.land("Tie knots (#1)");
            for nth in 1..twins {
                let copy = sample.commit(&[start], &format!("Tie knots (#{})", nth + 1));
                sample.branch(&format!("old-{nth}"), copy);
            }
            sample.history().pull(1).unwrap().backports().len()
        };
        assert_eq!(
            [backports(MOST_TWINS), backports(MOST_TWINS + 1)],
            [MOST_TWINS - 1, 0]
        );
    }
}
