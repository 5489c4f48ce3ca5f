//! Finds the entries that copy another entry onto a different line of history.
//!
//! A question is about a few entries, so backports are found for each entry when it is asked about.

use std::cmp::Reverse;

use memchr::memmem;

use super::links::{Extent, Link, LinkKind, Reason};
use crate::commits::{Flag, RowId};
use crate::history::citations::{Citation, CitationTarget};
use crate::history::entries::{EntryId, Kind};
use crate::history::facts::Facts;
use crate::history::graph::Position;
use crate::history::per_entry::PerEntry;
use crate::history::piece::Piece;
use crate::message::{Claim, title};
use crate::model::Source;

/// Shorter titles, such as "Fix typo", are too common to identify a change.
const TELLING_TITLE_BYTES: usize = 16;

/// A large PR whose commits each carry its number, on a few lines. Among more, no original is looked for.
const MOST_WITH_ONE_NUMBER: usize = 1024;

/// Remembers the originals of each copy, since a batch of picks is asked about once for each of them.
pub struct Backports {
    originals: PerEntry<Vec<Link>>,
}

impl Backports {
    pub fn new(facts: &Facts) -> Self {
        let originals = PerEntry::new(facts.entries.len());
        Self { originals }
    }

    /// The links from an entry to those that it is a backport of, sorted by the latter.
    pub fn from(&self, facts: &Facts, copy: EntryId) -> &[Link] {
        self.originals.get_or(copy, || originals(facts, copy))
    }

    /// The links to an entry from its backports. Whatever could be one is asked for its originals.
    pub fn to(&self, facts: &Facts, original: EntryId) -> Vec<Link> {
        let by_number = facts.entries.get(original).number().into_iter();
        let mut candidates: Vec<_> = by_number
            .flat_map(|number| facts.entries.numbered(number))
            .collect();
        candidates.extend(facts.citations_of_entry(original).map(|it| it.entry()));
        let twins = twin_groups(facts, original).flat_map(|(_, group)| group);
        candidates.extend(twins.map(|twin| twin.entry));
        candidates.extend(namesakes(facts, original));
        candidates.sort_unstable();
        candidates.dedup();
        candidates.retain(|&copy| copy != original);
        let mut links = Vec::new();
        for copy in candidates {
            if are_apart(facts, copy, original) {
                let all = self.from(facts, copy);
                let start = all.partition_point(|link| link.to.entry < original);
                links.extend(all[start..].iter().take_while(|it| it.to.entry == original));
            }
        }
        links
    }
}

/// A copy of something in its own history is a second landing, and not a backport.
pub fn are_apart(facts: &Facts, one: EntryId, other: EntryId) -> bool {
    let is_foreign = facts.identity.is_foreign(one) || facts.identity.is_foreign(other);
    !is_foreign && !facts.precedes(one, other) && !facts.precedes(other, one)
}

/// The originals that an entry's messages name, or whose number it has.
fn named_originals(facts: &Facts, copy: EntryId) -> Vec<Link> {
    let link = |from, to, reason| Link::new(from, LinkKind::Copy, to, reason);
    let citations = facts.citations().of(copy).iter();
    let mut links = Vec::new();
    for citation in citations.filter(|it| it.claim() == Claim::Backports) {
        let (from, named) = (facts.citing_piece(citation), facts.cited_pieces(citation));
        links.extend(named.into_iter().map(|to| link(from, to, Reason::Named)));
    }
    let same_number = with_same_number(facts, copy).map(Piece::whole);
    links.extend(same_number.map(|to| link(Piece::whole(copy), to, Reason::SameNumber)));
    links.retain(|link| are_apart(facts, copy, link.to.entry));
    links
}

/// Whether a link's supposed original names the supposed copy as its own original.
fn is_denied(facts: &Facts, link: &Link) -> bool {
    let overlap = |one: Piece, other: Piece| {
        one.entry == other.entry && (one == other || one.is_whole() || other.is_whole())
    };
    let mut named = named_originals(facts, link.to.entry).into_iter();
    named.any(|it| overlap(it.from, link.to) && overlap(it.to, link.from))
}

fn originals(facts: &Facts, copy: EntryId) -> Vec<Link> {
    let link = |from, to, reason| Link::new(from, LinkKind::Copy, to, reason);
    let of_whole = |to, reason| link(Piece::whole(copy), Piece::whole(to), reason);
    let may_hold = |link: &Link| are_apart(facts, copy, link.to.entry) && !is_denied(facts, link);
    let citations = facts.citations().of(copy).iter();
    let says_partly = |it: &&Citation| facts.graph.row(it.row()).has(Flag::CopiesPartly);
    let partly = citations.clone().filter(says_partly);
    let partly: Vec<_> = partly.filter_map(|it| facts.cited_entry(it)).collect();

    let mut links = named_originals(facts, copy);
    // Weaker evidence is only for a copy that the stronger left without an original.
    if links.is_empty() {
        let mentions = citations.filter_map(|it| mentioned_original(facts, it));
        links.extend(
            mentions
                .map(|(it, reason)| of_whole(it, reason))
                .filter(may_hold),
        );
    }
    let twins = twin_groups(facts, copy).filter_map(|(own, group)| {
        Some(link(
            own,
            original_among_twins(facts, &group)?,
            Reason::Twin,
        ))
    });
    links.extend(twins.filter(may_hold));
    if links.iter().all(|link| link.reason == Reason::Mentioned) {
        let titled = with_marked_title(facts, copy).map(|it| of_whole(it, Reason::Title));
        links.extend(titled.filter(may_hold));
    }
    // A PR that picks some commits of another and has that PR's title is a copy of all of it, however
    // it was reworked.
    let picks = links.iter().filter(|link| !link.to.is_whole());
    let picks = picks.filter(|it| {
        facts
            .entries
            .have_same_title(&facts.graph, copy, it.to.entry)
    });
    let titled: Vec<_> = picks.map(|it| of_whole(it.to.entry, it.reason)).collect();
    links.extend(titled);

    let extent = |link: &Link| Extent::part_if(partly.contains(&link.to.entry));
    let mut links = Link::strongest(links.iter().map(|it| it.with_extent(extent(it))).collect());
    links.sort_by_key(|link| link.to);
    links
}

/// The entries with an entry's title, whatever marks of a backport they add. A short or common title has none.
fn namesakes(facts: &Facts, id: EntryId) -> Vec<EntryId> {
    let row = facts.title_row(id);
    let bare = title::without_backport_marks(row.title());
    let rows = facts.graph.commits().titled(row.title_key());
    let found: Vec<_> = rows.take(facts.most_copies() + 1).collect();
    let is_common = found.len() > facts.most_copies() || title::is_generic(bare);
    if bare.len() < TELLING_TITLE_BYTES || is_common {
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
/// A squashed release PR repeats the titles of its picks in its description.
fn mentioned_original(facts: &Facts, citation: &Citation) -> Option<(EntryId, Reason)> {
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
    let has_title = |text| {
        theirs.folded_title().len() >= TELLING_TITLE_BYTES
            && memmem::find(text, theirs.folded_title()).is_some()
    };
    let says_so = is_announced && matches!(citation.source(), Source::Message | Source::Forge);
    // A backport of a revert need not call itself one, but a revert is no backport of what it names.
    let fits = ours.undoes_key() == theirs.undoes_key() || (says_so && ours.undoes_key().is_none());
    let reason = if has_title(ours.folded_title()) {
        Reason::Title
    } else if says_so || has_title(facts.graph.row(citation.row()).folded_text()) {
        Reason::Mentioned
    } else {
        return None;
    };
    fits.then_some((original, reason))
}

/// A pick without `-x` names nothing, but keeps its commit's author, date and title. This gives each
/// commit of an entry with all its twins, if one of them is off the viewed branch.
fn twin_groups(facts: &Facts, id: EntryId) -> impl Iterator<Item = (Piece, Vec<Piece>)> {
    let group = move |commit: Position| {
        let row = facts.graph.rows(commit).next()?;
        let twins = facts.graph.commits().twins_of(row);
        let group: Vec<_> = twins
            .filter_map(|twin| as_twin(facts, twin))
            .take(facts.most_copies() + 1)
            .collect();
        let reaches_elsewhere = group.iter().any(|it| !facts.entries.is_viewed(it.entry));
        let is_telling = (2..=facts.most_copies()).contains(&group.len()) && reaches_elsewhere;
        Some((is_telling.then(|| as_twin(facts, row))??, group))
    };
    facts.written(id).filter_map(group)
}

/// A stale topic branch holds twins of rebased commits too, but is neither a PR nor released.
fn as_twin(facts: &Facts, row: RowId) -> Option<Piece> {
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
    (is_merged || is_on_a_line()).then(|| facts.piece(id, commit))
}

/// Backports go from the default branch to older versions. Where releases don't tell, the first to land is the original.
fn original_among_twins(facts: &Facts, group: &[Piece]) -> Option<Piece> {
    let is_marked = |it: &Piece| {
        facts
            .entries
            .get(it.entry)
            .flags
            .has(Flag::AnnouncesBackport)
    };
    let candidates = group.iter().copied().filter(|it| !is_marked(it));
    let version = |id| Some(facts.first_release(facts.commit(id))?.version());
    let are_all_released = candidates.clone().all(|it| version(it.entry).is_some());
    candidates.min_by_key(|&Piece { entry: id, .. }| {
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
            sample.history().pull(2).unwrap().stated_originals().len() == 1
        };
        assert!(!is_linked("Tie a fine knot") && is_linked("Tie a tight knot"));
    }

    #[test]
    fn a_fix_that_was_brought_forward_is_not_also_the_original_of_its_twin() {
        let mut sample = Sample::default();
        let start = sample.land("Start");
        sample.authored = Some(5);
        let first = sample.commit(&[start], "Tie knots (#1)");
        sample.branch("old", first);
        sample.land("Tie knots (#2)\n\nCherry-pick of #1");
        let history = sample.history();
        let originals = |number| history.pull(number).unwrap().stated_originals().len();
        assert_eq!([1, 2].map(originals), [0, 1]);
    }

    #[test]
    fn a_marked_title_finds_its_original_among_64_namesakes_and_one_for_each_branch() {
        let is_linked = |namesakes: usize| {
            let mut sample = Sample::default();
            let start = sample.land("Start");
            sample.land("Tie a tight knot (#1)");
            let mut copy = start;
            for number in 2..=namesakes {
                copy = sample.commit(&[copy], &format!("[1.0] Tie a tight knot (#{number})"));
            }
            sample.branch("old", copy);
            sample.history().pull(2).unwrap().stated_originals().len() == 1
        };
        assert!(is_linked(65) && !is_linked(66));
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
            history.entry(copy).stated_originals().len() == 1
        };
        assert!(is_linked(MOST_WITH_ONE_NUMBER - 1) && !is_linked(MOST_WITH_ONE_NUMBER));
    }

    #[test]
    fn twins_are_backports_on_any_number_of_lines_but_not_by_the_hundred_on_one() {
        let backports = |on_lines_of_their_own: bool| {
            let mut sample = Sample::default();
            let start = sample.land("Start");
            sample.authored = Some(5);
            sample.land("Tie knots (#1)");
            let mut copy = start;
            for nth in 0..200 {
                let parent = if on_lines_of_their_own { start } else { copy };
                copy = sample.commit(&[parent], &format!("Tie knots (#{})", nth + 2));
                if on_lines_of_their_own || nth == 199 {
                    sample.branch(&format!("old-{nth}"), copy);
                }
            }
            sample.history().pull(1).unwrap().stated_copies().count()
        };
        assert_eq!([true, false].map(backports), [200, 0]);
    }
}
