//! All that bears on one entry, and the one function that says how it stands at a commit.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::copies::EARLIEST_COPY;
use super::revision::Revision;
use super::sources::{Breadth, Side, Sources};
use super::standing::{Standing, State};
use super::turn::{Cover, Thread, Turn};
use crate::commits::{Flag, Witness};
use crate::history::{Branch, EntryId, EntryRef, Link, Piece, Position, TagId};
use crate::limits;

/// One change that an entry consists of.
struct Strand<'a> {
    thread: &'a Thread,
    /// The commits of it that the entry has, sorted. `None` stands for all.
    wanted: Option<Vec<Position>>,
}

/// Whether the files could be asked for a change's telling lines.
#[derive(Clone, Copy)]
pub enum Witnessed {
    Yes,
    /// Its own can be read, and some other file can't.
    Partly,
    TooFewLines,
    Unreadable,
}

pub struct Family<'a> {
    pub(super) entry: EntryRef<'a>,
    pub(super) sources: Sources<'a>,
    own: &'a Thread,
    /// For a copy, the changes that it was first made as. It tells their story.
    originals: Vec<Strand<'a>>,
    /// What it consists of: the changes that a rollup brought in, or the first landing of a re-land.
    /// A branch that has them all has the entry.
    members: Vec<Strand<'a>>,
    /// The answer of `shipped_in`, which most other views start from.
    pub(super) shipped: OnceLock<Vec<TagId>>,
}

impl<'a> Family<'a> {
    /// The first family of a history may read files for a second.
    pub fn of(entry: EntryRef<'a>) -> Self {
        Self::from(Sources::of(entry), entry.id())
    }

    fn from(sources: Sources<'a>, id: EntryId) -> Self {
        Self {
            own: sources.thread(id),
            originals: sources.original_strands(id),
            members: sources.member_strands(id),
            entry: sources.entry(id),
            shipped: OnceLock::new(),
            sources,
        }
    }

    pub fn entry(&self) -> EntryRef<'a> {
        self.entry
    }

    pub fn at(&self, revision: &Revision<'_>) -> Standing<'a> {
        let mut standing = self.sources.standing(self.own, revision, None);
        // A copy of a part is there whole, though its original is not.
        if let Some(original) = self.together(&self.originals, revision)
            && (is_settled(original.state) || original.state <= standing.state)
        {
            standing = original;
        }
        if !is_settled(standing.state)
            && let Some(members) = self.together(&self.members, revision)
            && members.state.has_any()
            && members.state < standing.state
        {
            standing = members;
        }
        // This keeps `state_at` from ever differing, even for a copy that only a patch shows.
        let is_plain = standing.state == State::Has && standing.revert.is_none();
        if !is_plain && self.sources.is_plainly_in(self.entry.id(), revision) {
            let own = self
                .own
                .turns
                .iter()
                .find(|it| it.link.is_none() && it.cover == Cover::All);
            standing = Standing::carried_by(self.own, own);
        }
        standing
    }

    /// Several changes are there when each of them is. `None` if there are none.
    fn together(&self, strands: &[Strand<'a>], revision: &Revision<'_>) -> Option<Standing<'a>> {
        let standing = |it: &Strand<'a>| {
            self.sources
                .standing(it.thread, revision, it.wanted.as_deref())
        };
        if let [only] = strands {
            return Some(standing(only));
        }
        let all: Vec<_> = strands.iter().map(standing).collect();
        let states = all.iter().map(|it| it.state);
        let state = match (states.clone().min()?, states.clone().max()?) {
            (best, worst) if best == worst => best,
            (best, _) if !best.has_any() => State::Missing,
            _ if states.clone().all(is_settled) => State::PartlyReverted,
            _ => State::PartlyCopied,
        };
        let tells_most = |it: &&Standing<'a>| match state {
            State::PartlyReverted => it.state != State::Has,
            State::PartlyCopied => it.state.has_any(),
            _ => it.state == state,
        };
        let telling = all.iter().filter(tells_most);
        let last = *telling
            .clone()
            .max_by_key(|it| it.carrier.map(|turn| turn.commit))?;
        Some(Standing {
            state,
            evidence: telling.filter_map(|it| it.evidence).max(),
            since: all.iter().filter_map(|it| it.since).max(),
            ..last
        })
    }

    /// Its own thread, and those of the changes that it is a copy of.
    pub(super) fn lineage(&self) -> impl Iterator<Item = &'a Thread> + Clone {
        let originals = self.originals.iter().map(|it| it.thread);
        originals.chain([self.own])
    }

    pub(super) fn threads(&self) -> impl Iterator<Item = &'a Thread> + Clone {
        self.lineage()
            .chain(self.members.iter().map(|it| it.thread))
    }

    /// Whether a turn only repeats what a revision has anyway, as a copy does that is merged forward
    /// to its original.
    pub(super) fn repeats(&self, thread: &Thread, turn: &Turn, revision: &Revision<'_>) -> bool {
        let is_there = |id| self.sources.is_plainly_in(id, revision);
        let mut originals = self.originals.iter().map(|it| it.thread.root);
        let is_only_a_copy = thread.root == self.entry.id()
            && !self.originals.is_empty()
            && originals.clone().all(|it| it != thread.root);
        (turn.link.is_some() && is_there(thread.root))
            || (is_only_a_copy && originals.all(is_there))
    }

    /// For a family that was found by messages alone: whether a search of the files could add anything
    /// that bears on a revision. That takes a commit of the revision's own which resembles a member.
    fn may_miss_a_copy(&self, revision: &Revision<'_>) -> bool {
        let sources = self.sources;
        let may_miss_in = |thread: &Thread| {
            let is_known = |id| {
                let mut turns = thread.turns.iter();
                turns.any(|it| it.piece == Piece::whole(id) && it.cover == Cover::All)
            };
            let entries = FxHashSet::from_iter(thread.turns.iter().map(|it| it.piece.entry));
            // A change that began off the trunk can have copies on it too.
            sources.side(thread.root) != Side::Trunk
                || (entries.into_iter()).any(|id| sources.has_lookalike(id, revision, is_known))
        };
        self.threads().any(may_miss_in)
    }

    /// Whether one of its main files is changed by no revert that a revision may have. A revert on
    /// another line counts too, since the revision may have picked it.
    fn has_a_file_without_revert(&self, revision: &Revision<'_>) -> bool {
        let (sources, facts, id) = (self.sources, self.sources.facts, self.entry.id());
        let turns = self.threads().flat_map(|it| &it.turns);
        let known = turns.filter(|it| !it.carries);
        let known = known.map(|it| sources.patch(it.piece));
        let possible = sources.possible_reverts(id).iter();
        let possible = possible.filter(|&&it| revision.descends_from(facts, facts.commit(it)));
        let possible = possible.flat_map(|&it| sources.undoing_patches(it).map(Some));
        let reverts: Option<Vec<_>> = known.chain(possible).collect();
        let Some((patch, reverts)) = sources.landed_patch(id).zip(reverts) else {
            return false;
        };
        let mut files = patch.main_files().map(|at| patch.files()[at]);
        files.any(|file| reverts.iter().all(|it| it.counterpart(file).is_none()))
    }

    /// One turn for each other entry that copies, reverts or re-lands the change, oldest first.
    pub fn events(&self) -> Vec<&'a Turn> {
        let turns = self.lineage().flat_map(|thread| &thread.turns);
        let mut turns: Vec<_> = turns
            .filter(|it| it.piece.entry != self.entry.id())
            .collect();
        turns.retain(|turn| {
            turn.link
                .is_some_and(|link| self.sources.is_worth_telling(&link))
        });
        turns.sort_by_key(|turn| {
            let entry = self.entry.other(turn.piece.entry);
            (entry.time_order(), turn.cover, turn.evidence)
        });
        turns.dedup_by_key(|turn| turn.piece.entry);
        turns
    }

    pub fn witnessed(&self) -> Witnessed {
        let sources = self.sources;
        let root = self
            .lineage()
            .next()
            .map_or(self.entry.id(), |thread| thread.root);
        let Some(changes) = sources.files() else {
            return Witnessed::Unreadable;
        };
        match sources.patch(Piece::whole(root)) {
            Some(patch) if Witness::of(changes, patch).is_some_and(|it| it.is_telling()) => {
                match changes.has_lacked() {
                    true => Witnessed::Partly,
                    false => Witnessed::Yes,
                }
            }
            Some(patch) if Witness::files_of(patch).any(|at| patch.edit(changes, at).is_none()) => {
                Witnessed::Unreadable
            }
            _ => Witnessed::TooFewLines,
        }
    }

    /// Whether a branch descends from the entry through a forward merge that took none of its changes.
    pub fn was_dropped_on(&self, branch: Branch<'_>) -> bool {
        self.sources
            .facts
            .is_dropped_in(self.entry.id(), branch.tip())
    }

    /// Whether a part of a very long chain of reverts was passed over.
    pub fn is_cut(&self) -> bool {
        self.lineage().any(|thread| thread.is_cut)
    }
}

/// Whether the change came whole, whatever became of it then.
fn is_settled(state: State) -> bool {
    matches!(state, State::Has | State::PartlyReverted | State::Reverted)
}

impl<'a> EntryRef<'a> {
    /// The state that `Family::at` gives. For most entries, it needs no search for copies.
    pub fn state_at(self, revision: &Revision<'_>) -> State {
        let sources = Sources::of(self);
        if sources.is_plainly_in(self.id(), revision) {
            State::Has
        } else if sources.is_too_new_for(self.id(), revision) {
            State::Missing
        } else if revision.own_files().is_none() {
            Family::of(self).at(revision).state
        } else {
            let named = self.named_family();
            match named.may_miss_a_copy(revision) {
                true => Family::of(self).at(revision).state,
                false => named.at(revision).state,
            }
        }
    }

    /// Whether `state_at` gives a state with any of the change. Where messages already show it there,
    /// and no revert can have taken all of it out, this spares the search for copies.
    pub fn is_in(self, revision: &Revision<'_>) -> bool {
        let (sources, id) = (Sources::of(self), self.id());
        let is_named_there = || {
            let named = self.named_family();
            named.has_a_file_without_revert(revision) && named.at(revision).state.has_any()
        };
        sources.is_plainly_in(id, revision)
            || (!sources.is_too_new_for(id, revision)
                && (is_named_there() || self.state_at(revision).has_any()))
    }

    fn named_family(self) -> Family<'a> {
        let (sources, breadth) = (Sources::of(self), Breadth::Nowhere);
        Family::from(Sources { breadth, ..sources }, self.id())
    }
}

impl<'a> Sources<'a> {
    /// Whether a revision descends from an entry that nothing reverts.
    pub fn is_plainly_in(self, id: EntryId, revision: &Revision<'_>) -> bool {
        let whole = Piece::whole(id);
        revision.received(self.facts, whole, self.facts.work(whole))
            && !self.is_disputed(id, revision)
    }

    /// Whether a revert may bear on an entry: one of the entry itself, of what messages say that it
    /// was copied from, or of a copy that a merge has brought beside it.
    pub fn is_disputed(self, id: EntryId, revision: &Revision<'_>) -> bool {
        let (facts, trunk) = (self.facts, self.facts.branches.default());
        let original_is_reverted = || {
            let mut originals = self.stated_originals(id).into_iter();
            originals.any(|it| !self.reverts_of(it).is_empty())
        };
        let is_in_trunk = trunk.is_some_and(|it| facts.graph.contains(it.tip(), facts.commit(id)));
        !self.reverts_of(id).is_empty()
            || (!is_in_trunk && original_is_reverted())
            || self.may_be_reverted_under_another_name(id, revision)
    }

    /// Whether one of a revision's entries off the trunk resembles a change enough to be a copy of
    /// it. `is_known` tells the entries that need no look.
    fn has_lookalike(
        self,
        id: EntryId,
        revision: &Revision<'_>,
        is_known: impl Fn(EntryId) -> bool,
    ) -> bool {
        let (Some(own_files), Some(changes), Some(patch)) =
            (revision.own_files(), self.files(), self.landed_patch(id))
        else {
            // Its commits may still have patches, though they cancel out.
            return true;
        };
        let mut changers = Vec::new();
        for (&nth, period) in self.periods(&self.off_trunk_around(id)) {
            let by_file = own_files.get_or(nth, || {
                let mut own = period.entries.clone();
                own.retain(|&it| {
                    revision.descends_from(self.facts, self.facts.work(Piece::whole(it)))
                });
                Arc::new(self.index(&own))
            });
            let keys = patch.main_files().flat_map(|at| patch.files()[at].keys());
            changers.extend(keys.filter_map(|key| by_file.get(&key)).flatten());
        }
        changers.sort_unstable();
        changers.dedup();
        let overlaps = |other| patch.overlaps(changes, other);
        let mut unknown = changers.into_iter().filter(|&it| !is_known(it));
        unknown.any(|it| self.landed_patch(it).is_some_and(overlaps) || self.may_be_alike(id, it))
    }

    /// Whether an entry was written so long after a revision that only a message could put it there.
    pub fn is_too_new_for(self, id: EntryId, revision: &Revision<'_>) -> bool {
        let (facts, backports) = (self.facts, self.relations.backports());
        let made = facts
            .graph
            .first_row(revision.tip)
            .map(|row| row.time().seconds);
        made.is_some_and(|made| made.saturating_add(EARLIEST_COPY) < self.seconds(id))
            && self.side(id) == Side::Trunk
            && !facts.has_nested(id)
            && !facts
                .written(id)
                .any(|it| revision.descends_from(facts, it))
            && backports.from(facts, id).is_empty()
            && backports.to(facts, id).is_empty()
            && self.earlier_landings(id).is_empty()
    }

    /// The changes that an entry is a copy of, through copies of copies to any depth.
    fn original_strands(self, id: EntryId) -> Vec<Strand<'a>> {
        let direct = self.originals(id);
        let sources_of = |links: &[Link]| Vec::from_iter(links.iter().map(|it| it.to.entry));
        let (mut pending, mut seen) = (sources_of(direct), FxHashSet::from_iter([id]));
        let mut roots = Vec::new();
        while let Some(next) = pending.pop() {
            if seen.insert(next) {
                match self.originals(next) {
                    [] => roots.push(next),
                    links => pending.extend(sources_of(links)),
                }
            }
        }
        let strands = |mut entries: Vec<EntryId>| {
            entries.sort_unstable();
            entries.dedup();
            Vec::from_iter(entries.into_iter().filter_map(|it| self.carried_by(id, it)))
        };
        let mut strands = Some(strands(roots))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| strands(sources_of(direct)));
        if !strands.is_empty() && direct.iter().all(|link| !link.from.is_whole()) {
            // An entry that picks some commits may have work of its own beside them.
            let picks: FxHashSet<_> = direct
                .iter()
                .filter_map(|link| link.from.commit())
                .collect();
            let (thread, is_own) = (self.thread(id), |commit: &_| !picks.contains(commit));
            let parts = self.parts(id).map(|it| (is_own(&it), Cover::Commit(it)));
            if !self.is_all_there(thread, parts) {
                let wanted = Some(self.parts(id).filter(is_own).collect());
                strands.push(Strand { thread, wanted });
            }
        }
        strands
    }

    /// What a copy has of one change, if anything.
    fn carried_by(self, copy: EntryId, original: EntryId) -> Option<Strand<'a>> {
        let thread = self.thread(original);
        let turns = thread
            .turns
            .iter()
            .filter(|it| it.piece.entry == copy && it.carries);
        let commits = turns.clone().map(|turn| match turn.cover {
            Cover::Commit(commit) => Some(commit),
            Cover::All | Cover::Unknown => None,
        });
        let mut wanted: Option<Vec<_>> = commits.collect();
        wanted
            .iter_mut()
            .for_each(|commits| commits.sort_unstable());
        (turns.count() > 0).then_some(Strand { thread, wanted })
    }

    /// A forward merge brings in a whole line, which is no one change, and neither is an import.
    fn member_strands(self, id: EntryId) -> Vec<Strand<'a>> {
        let (facts, entry) = (self.facts, self.facts.entries.get(id));
        let strand = |id, wanted| Strand {
            thread: self.thread(id),
            wanted,
        };
        let as_first_made = |id| match self.original_strands(id) {
            originals if originals.is_empty() => vec![strand(id, None)],
            originals => originals,
        };
        if !facts.has_nested(id) {
            let first = self
                .earlier_landings(id)
                .into_iter()
                .min_by_key(|&it| facts.commit(it));
            return first.map_or_else(Vec::new, as_first_made);
        }
        if entry.flags.has(Flag::MergesForward) || entry.brought_in().len() > limits::LISTED_COMMITS
        {
            return Vec::new();
        }
        let mut members: Vec<_> = entry
            .brought_in()
            .flat_map(|it| facts.entries_for(it))
            .collect();
        members.sort_unstable();
        members.dedup();
        let mut strands = Vec::new();
        for member in members {
            let written = Vec::from_iter(facts.written(member));
            match facts.has_nested(member) {
                true => {
                    strands.extend((!written.is_empty()).then(|| strand(member, Some(written))))
                }
                false => strands.extend(as_first_made(member)),
            }
        }
        strands
    }
}
