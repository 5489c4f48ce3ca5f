//! A story's one-line answer, in parts.

use super::affected::LaterFix;
use super::family::Family;
use super::lines::{LineRow, Route};
use super::revision::Revision;
use super::standing::{Standing, State};
use super::turn::Turn;
use crate::history::{Branch, EntryRef, Piece, Tag};
use crate::model::Status;

pub enum Finding<'a> {
    /// One tag for each series and each forward merge.
    Shipped(Vec<Tag<'a>>),
    Reverted {
        by: &'a Turn,
        is_partial: bool,
        when: Option<When<'a>>,
    },
    Relanded(&'a Turn),
    /// A revert came, and the change's lines are there all the same.
    Outlasted(&'a Turn),
    /// It may still be in a tag that is no release.
    Unreleased {
        tagged: Option<Tag<'a>>,
    },
    /// Only other lines have released it.
    UnreleasedHere,
    BackportOf(Vec<EntryRef<'a>>),
    /// The lines that have a copy of it, newest first. Those that shipped it in a patch release come
    /// before those that had it in their first release.
    Backported(Vec<Place<'a>>),
    /// For a copy, the other lines that have the change.
    AlsoIn(Vec<Place<'a>>),
    /// Lines that had it by ancestry and have a revert of their own, each with its state now.
    RevertedOn(Vec<Place<'a>>),
    /// The first and last of each run of releases that have its bug.
    Affects(Vec<[Tag<'a>; 2]>),
    FixedLater(Vec<LaterFix<'a>>),
    NoRevertFound,
    Cut,
}

/// Where a revert stands among the releases.
#[derive(Clone, Copy)]
pub enum When<'a> {
    /// The change never got into this release.
    Before(Tag<'a>),
    /// An earlier release had the change.
    In(Tag<'a>),
}

/// Where a copy is: on a release branch, in a release, or both. A copy on some other branch has
/// neither.
pub struct Place<'a> {
    pub branch: Option<Branch<'a>>,
    pub release: Option<Tag<'a>>,
    pub by: EntryRef<'a>,
    pub state: State,
}

impl<'a> Family<'a> {
    pub fn verdict(&self) -> Vec<Finding<'a>> {
        let (entry, facts, home, rows) =
            (self.entry, self.sources.facts, self.at_home(), self.lines());
        let whole = Piece::whole(entry.id());
        let has_entry = |tag: &Tag<'_>| {
            let (at, mut commits) = (
                Revision::tag(*tag),
                facts.written(entry.id()).chain([facts.work(whole)]),
            );
            commits.any(|it| at.received(self.sources, whole, it))
        };
        let is_own = |tag: &Tag<'_>| {
            let carrier = self.at(&Revision::tag(*tag)).carrier;
            has_entry(tag) || carrier.is_some_and(|it| !self.is_apart(it))
        };
        let (mut own, mut elsewhere): (Vec<_>, Vec<_>) =
            self.shipped_in().into_iter().partition(is_own);
        // A copy that was first released beside its original has no release of its own to name.
        let first = entry.first_release().filter(|_| own.is_empty());
        if let Some(first) = first.filter(|it| has_entry(it) && self.ships_in(*it)) {
            let leads_to_it = |it: &mut Tag<'_>| facts.graph.contains(first.commit(), it.commit());
            own.extend(elsewhere.extract_if(.., leads_to_it));
            own.extend(own.is_empty().then_some(first));
        }
        let mut findings = self.at_home_findings(&home, &own);
        if own.is_empty() && home.state != State::Reverted {
            findings.push(match elsewhere.is_empty() {
                true => Finding::Unreleased {
                    tagged: entry.first_tag().filter(has_entry),
                },
                false => Finding::UnreleasedHere,
            });
        }
        let (originals, places) = (entry.originals(), self.other_places(&rows, &elsewhere));
        let is_no_backport = |place: &Place<'_>| {
            !self.sources.ranks_as_copy(place.by.id(), entry.id())
                && entry.backports().iter().all(|&(copy, _)| copy != place.by)
        };
        let elsewhere = match originals.is_empty() && !places.iter().any(is_no_backport) {
            true => Finding::Backported,
            false => Finding::AlsoIn,
        };
        findings.extend((!originals.is_empty()).then_some(Finding::BackportOf(originals)));
        findings.extend((!places.is_empty()).then(|| elsewhere(places)));
        let revert = |standing: &Standing<'_>| standing.revert.map(|turn| turn.piece.entry);
        let has_own_revert = |row: &&LineRow<'a>| {
            let is_told = |it| Some(it) == revert(&home) && !home.has_outlasted();
            revert(&row.standing).is_some_and(|it| !is_told(it))
                && !row.standing.has_outlasted()
                && !self.is_other_place(row)
        };
        let reverted_on: Vec<_> = rows
            .iter()
            .filter(has_own_revert)
            .filter_map(|it| self.place(it))
            .collect();
        findings.extend((!reverted_on.is_empty()).then_some(Finding::RevertedOn(reverted_on)));
        findings.extend(self.affected_releases().map(Finding::Affects));
        let fixes = self.later_fixes();
        findings.extend((!fixes.is_empty()).then_some(Finding::FixedLater(fixes)));
        if rows
            .iter()
            .map(|row| &row.standing)
            .chain([&home])
            .all(|it| it.revert.is_none())
        {
            findings.push(Finding::NoRevertFound);
        }
        findings.extend(self.is_cut().then_some(Finding::Cut));
        findings
    }

    /// Its releases, reverts and re-lands on its own branch, in the order in which they came.
    fn at_home_findings(&self, home: &Standing<'a>, releases: &[Tag<'a>]) -> Vec<Finding<'a>> {
        let shipped = |tags: Vec<_>| (!tags.is_empty()).then_some(Finding::Shipped(tags));
        let has_revert = |tag: &Tag<'_>| {
            let revert = home.revert.filter(|_| home.is_relanded());
            revert.is_some_and(|it| self.sources.facts.graph.contains(tag.commit(), it.commit))
        };
        let (after, before): (Vec<_>, Vec<_>) = releases.iter().copied().partition(has_revert);
        let had_shipped = !before.is_empty();
        let mut findings = Vec::from_iter(shipped(before));
        let Some(by) = home.revert else {
            return findings;
        };
        if home.has_outlasted() {
            findings.push(Finding::Outlasted(by));
            return findings;
        }
        let when = match had_shipped {
            true => self.entry.other(by.piece.entry).own_release().map(When::In),
            false if home.is_relanded() => None,
            false => self.entry.first_release().map(When::Before),
        };
        let is_partial = home.state == State::PartlyReverted
            || (home.is_relanded() && home.carrier.is_some_and(|it| it.link.is_none()));
        findings.push(Finding::Reverted {
            by,
            is_partial,
            when,
        });
        let facts = self.sources.facts;
        let mut relands = home
            .thread
            .turns
            .iter()
            .filter(|it| it.carries && facts.follows(it.piece, by.piece));
        let reland = home
            .carrier
            .filter(|it| it.link.is_some())
            .or_else(|| relands.next_back());
        findings.extend(reland.filter(|_| home.is_relanded()).map(Finding::Relanded));
        findings.extend(shipped(after));
        findings
    }

    /// Whether another entry than this one brought the change to a line, and not as a re-land of it.
    fn is_other_place(&self, row: &LineRow<'a>) -> bool {
        row.route != Some(Route::Inherited)
            && row.standing.carrier.is_some_and(|it| self.is_apart(it))
    }

    fn is_apart(&self, turn: &Turn) -> bool {
        let (facts, own, other) = (self.sources.facts, self.entry.id(), turn.piece.entry);
        !facts.precedes(own, other) && !facts.precedes(other, own)
    }

    fn place(&self, row: &LineRow<'a>) -> Option<Place<'a>> {
        Some(Place {
            branch: row.branch(),
            release: row.releases.first().copied(),
            by: self.entry.other(row.standing.carrier?.piece.entry),
            state: row.standing.state,
        })
    }

    /// The other lines and packages that have the change. `releases` are those that have it without
    /// descending from the entry.
    fn other_places(&self, rows: &[LineRow<'a>], releases: &[Tag<'a>]) -> Vec<Place<'a>> {
        let (facts, others) = (
            self.sources.facts,
            rows.iter().filter(|it| self.is_other_place(it)),
        );
        let mut places: Vec<_> = others.filter_map(|row| self.place(row)).collect();
        // The header has room for only a few. Patch releases go first, since those are what people
        // upgrade to.
        places.sort_by_key(|it| {
            it.release
                .is_some_and(|tag| tag.version().iter().skip(2).all(|&it| it == 0))
        });
        let place = |by, release, state| Place {
            branch: None,
            release,
            by,
            state,
        };
        // A package's releases may be on no line.
        for &tag in releases.iter().rev() {
            let standing = self.at(&Revision::tag(tag));
            if let Some(by) = standing
                .by()
                .filter(|_| rows.iter().all(|row| !row.releases.contains(&tag)))
            {
                places.push(place(self.entry.other(by), Some(tag), standing.state));
            }
        }
        for (copy, _) in self.entry.backports() {
            let commit = facts.commit(copy.id());
            let is_on_a_line = facts.branches.iter().any(|it| it.has(&facts.graph, commit));
            if is_on_a_line || places.iter().any(|it| it.by == copy) {
                continue;
            }
            // A topic branch that has picked it under its own number is no line of the project's.
            let is_topic = copy.number().is_some() && copy.number() == self.entry.number();
            let release = copy.first_release();
            let at = Revision::position(release.map_or(commit, Tag::commit));
            let state = match copy.status() {
                Status::Reverted => State::Reverted,
                _ => self.at(&at).state,
            };
            if release.map_or(!is_topic, |_| !state.ships()) {
                places.push(place(copy, None, state));
            }
        }
        places
    }
}
