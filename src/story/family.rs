//! All that bears on one entry, and the one function that says how it stands at a commit.

use std::sync::OnceLock;

use super::revision::Revision;
use super::sources::Sources;
use super::standing::{Standing, State};
use super::strands::Strand;
use super::turn::{Cover, Thread, Turn};
use crate::commits::Witness;
use crate::history::{Branch, EntryId, EntryRef, Piece, TagId};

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

    pub(super) fn from(sources: Sources<'a>, id: EntryId) -> Self {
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
        Revision::branch(branch).has_dropped(self.sources, self.entry.id())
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
