//! Where a fix's bug is, and which later changes fix this one. Both rest on causes that people
//! state, since a line can have a bug without having the files or the lines that the fix changes.

use super::family::Family;
use super::revision::Revision;
use crate::history::{EntryRef, Tag};
use crate::message::Bearing;
use crate::model::Status;

/// The changes that brought in the bug which a fix is for.
pub struct Causes<'a> {
    stated: Vec<Family<'a>>,
    /// False if the fix names no cause, or one that this clone lacks. A revision without the known
    /// causes may then still have the bug.
    is_whole: bool,
}

impl<'a> Causes<'a> {
    pub fn entries(&self) -> impl ExactSizeIterator<Item = EntryRef<'a>> {
        self.stated.iter().map(Family::entry)
    }

    /// The first of them that a revision has, by any route.
    pub fn found_in(&self, revision: &Revision<'_>) -> Option<EntryRef<'a>> {
        let mut all = self.stated.iter();
        all.find(|cause| cause.at(revision).state.has_any())
            .map(Family::entry)
    }

    /// Whether a revision is free of the bug, because every cause is known and it has none of them.
    pub fn rule_out(&self, revision: &Revision<'_>) -> bool {
        self.is_whole && self.found_in(revision).is_none()
    }
}

/// A later change that names this one as the cause of its bug.
pub struct LaterFix<'a> {
    pub by: EntryRef<'a>,
    pub release: Option<Tag<'a>>,
}

impl<'a> Family<'a> {
    /// The originals that this entry is a copy of, or else the entry itself. A backport has the causes
    /// that its original states.
    fn first_made_as(&self) -> Vec<EntryRef<'a>> {
        let roots = self.lineage().map(|thread| self.entry.other(thread.root));
        let mut roots: Vec<_> = roots.collect();
        // The entry's own thread comes last.
        roots.truncate((roots.len() - 1).max(1));
        roots
    }

    pub fn causes(&self) -> Causes<'a> {
        let (mut stated, mut is_whole) = (Vec::new(), true);
        for fix in self.first_made_as() {
            let before = stated.len();
            stated.extend(named_as(fix.predecessors(), Bearing::Cause));
            is_whole &= stated.len() > before && !fix.names_unknown_cause();
        }
        stated.sort_by_key(|cause| cause.time_order());
        stated.dedup();
        Causes {
            stated: stated.into_iter().map(Family::of).collect(),
            is_whole,
        }
    }

    /// The first and last of each run of releases that have a cause and lack the fix, in version
    /// order. A backport of the fix ends a run. `None` where the stated causes don't tell.
    pub fn affected_releases(&self) -> Option<Vec<[Tag<'a>; 2]>> {
        let causes = self.causes();
        causes.stated.first()?;
        let (mut runs, mut has_releases) = (Vec::new(), false);
        for series in self.entry.series() {
            let judged = self.sources.releases(series).iter().map(|&id| {
                let tag = self.sources.facts.tags.get(id);
                let has_cause = causes.found_in(&Revision::tag(tag)).is_some();
                (tag, has_cause && !self.ships_in(tag))
            });
            let judged: Vec<_> = judged.collect();
            has_releases |= !judged.is_empty();
            let alike = judged.chunk_by(|a, b| a.1 == b.1);
            let affected = alike.filter(|run| run[0].1);
            runs.extend(affected.map(|run| [run[0].0, run[run.len() - 1].0]));
        }
        (!runs.is_empty() || causes.is_whole && has_releases).then_some(runs)
    }

    /// The later fixes of this change, oldest first. A fix's backports are not listed beside it, and a
    /// revert is left out, since the story already tells of it.
    pub fn later_fixes(&self) -> Vec<LaterFix<'a>> {
        let made_as = self.lineage().map(|thread| self.entry.other(thread.root));
        let naming = made_as.flat_map(|it| named_as(it.successors(), Bearing::Cause));
        let mut fixes: Vec<_> = naming.collect();
        fixes.sort_by_key(|fix| fix.time_order());
        fixes.dedup();
        let is_news = |fix: &&EntryRef<'a>| {
            let mut turns = self.lineage().flat_map(|thread| &thread.turns);
            !turns.any(|turn| turn.piece.entry == fix.id())
                && fix.status() != Status::Reverted
                && !fix.originals().iter().any(|it| fixes.contains(it))
        };
        let with_release = |&by: &EntryRef<'a>| {
            let own = by.own_release();
            let own = own.filter(|&tag| by.state_at(&Revision::tag(tag)).ships());
            let release = own.or_else(|| Family::of(by).shipped_in().first().copied());
            LaterFix { by, release }
        };
        fixes.iter().filter(is_news).map(with_release).collect()
    }
}

fn named_as(
    named: Vec<(EntryRef<'_>, Bearing)>,
    bearing: Bearing,
) -> impl Iterator<Item = EntryRef<'_>> {
    let so_named = named.into_iter().filter(move |it| it.1 == bearing);
    so_named.map(|(entry, _)| entry)
}

impl EntryRef<'_> {
    /// Answers `affects:`. A revision needs this entry in three cases: it has a cause that the entry
    /// states; it has a backport of a change that the entry follows up; or it has such a change by any
    /// other route, and the entry `is_fix`.
    pub fn is_called_for(self, revision: &Revision<'_>, is_fix: impl Fn() -> bool) -> bool {
        let made_as = self.stated_originals().into_iter().chain([self]);
        let mut named = made_as.flat_map(Self::predecessors);
        named.any(|(earlier, bearing)| {
            let is_backported = || {
                let carrier = Family::of(earlier).at(revision).carrier;
                carrier.is_some_and(|turn| turn.link.is_some())
            };
            earlier.state_at(revision).has_any()
                && (bearing == Bearing::Cause || is_fix() || is_backported())
        })
    }
}
