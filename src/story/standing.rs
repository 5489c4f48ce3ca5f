//! How one change stands at a commit, given its turns.

use std::cmp::Reverse;

use super::revision::Revision;
use super::sources::Sources;
use super::turn::{Cover, Evidence, Kept, Thread, Turn};
use crate::commits::Witness;
use crate::history::{EntryId, Piece, Position};

/// The more of a change there is, the earlier it comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Has,
    /// It came whole, and a part was taken out again.
    PartlyReverted,
    /// Only a part came.
    PartlyCopied,
    Reverted,
    Missing,
}

impl State {
    /// Whether a release in this state counts as having shipped the change.
    pub fn ships(self) -> bool {
        self <= Self::PartlyReverted
    }

    pub fn has_any(self) -> bool {
        self <= Self::PartlyCopied
    }
}

#[derive(Clone, Copy)]
pub struct Standing<'a> {
    pub state: State,
    /// The thread that the turns are of.
    pub thread: &'a Thread,
    /// What brought the change here. It is `None` only where that is missing.
    pub carrier: Option<&'a Turn>,
    /// What took all or some of it out. Where it is whole, this is a revert that it has outlasted.
    pub revert: Option<&'a Turn>,
    /// Set where many of its lines were left after that revert, as when a merge left the revert out.
    pub kept_lines: Option<Kept>,
    pub evidence: Option<Evidence>,
    /// The oldest commit here that carries it.
    pub(super) since: Option<Position>,
}

impl<'a> Standing<'a> {
    /// For a change that one carrier brought whole, or that nothing brought.
    pub(super) fn carried_by(thread: &'a Thread, carrier: Option<&'a Turn>) -> Self {
        Self {
            state: carrier.map_or(State::Missing, |_| State::Has),
            evidence: carrier.map(|turn| turn.evidence),
            since: carrier.map(|turn| turn.commit),
            revert: None,
            kept_lines: None,
            thread,
            carrier,
        }
    }

    pub fn ships(&self) -> bool {
        self.state.ships()
    }

    /// The entry that carries the change, or that reverted it.
    pub fn by(&self) -> Option<EntryId> {
        let is_reverted = matches!(self.state, State::Reverted | State::PartlyReverted);
        Some(
            self.revert
                .filter(|_| is_reverted)
                .or(self.carrier)?
                .piece
                .entry,
        )
    }

    /// The oldest turn here that carries any of it. A change can be missing in spite of one, as when
    /// only its tests were picked.
    pub fn first_carrier(&self) -> Option<&'a Turn> {
        let mut turns = self.thread.turns.iter();
        turns.find(|it| it.carries && Some(it.commit) == self.since)
    }

    /// Whether the change's lines stand although a revert came.
    pub fn has_outlasted(&self) -> bool {
        matches!(self.kept_lines, Some(Kept::Whole(_)))
    }

    pub fn is_relanded(&self) -> bool {
        self.state == State::Has && self.revert.is_some() && !self.has_outlasted()
    }
}

/// What became of a change, or of one of its commits.
#[derive(Clone, Copy)]
enum Fate<'a> {
    Kept(&'a Turn),
    Removed { carrier: &'a Turn, by: &'a Turn },
    Absent,
}

impl<'a> Sources<'a> {
    /// `wanted` narrows the question to some of the change's commits.
    pub fn standing(
        self,
        thread: &'a Thread,
        at: &Revision<'_>,
        wanted: Option<&[Position]>,
    ) -> Standing<'a> {
        let by_links = self.by_links(thread, at, wanted);
        let revert = by_links
            .revert
            .filter(|_| by_links.state == State::Reverted && wanted.is_none());
        // A merge can take in a revert and keep the lines, and a message can claim more than was done.
        let kept_lines = revert.and_then(|revert| {
            let landing = self.facts.graph.landing(at.tip, revert.commit);
            thread
                .kept_lines
                .get_or(landing, || self.lines_outlasting(thread, revert, landing))
        });
        match kept_lines {
            Some(Kept::Whole(_)) => Standing {
                state: State::Has,
                evidence: Some(Evidence::Files),
                kept_lines,
                ..by_links
            },
            Some(Kept::Part(_)) | None => Standing {
                kept_lines,
                ..by_links
            },
        }
    }

    /// What is left of a change's lines in the commit that landed a revert of it.
    fn lines_outlasting(self, thread: &Thread, revert: &Turn, landing: Position) -> Option<Kept> {
        let (facts, patch) = (self.facts, self.patch(Piece::whole(thread.root))?);
        // Most reverts put the very files back, which their ids tell.
        let landed = facts
            .entries
            .owner(landing)
            .and_then(|it| self.landed_patch(it));
        let is_put_back = |at: usize| {
            let file = patch.files()[at];
            landed.and_then(|it| Some(it.files()[it.counterpart(file)?].new)) == Some(file.old)
        };
        if patch.main_files().all(is_put_back) {
            return None;
        }
        let changes = self.files()?;
        let witness = Witness::of(changes, patch)?;
        let found_in = |commit| witness.found_in(facts.graph.tree(commit));
        let kept = found_in(landing)?;
        // The one line that a revert takes out may be the one that calls all the others.
        let has_outlasted = match self.patch(revert.piece) {
            Some(undone) if patch.loses_a_line_to(changes, undone) => {
                // Even a few lines are no chance where the revert lacks them and its merge has them.
                2 * kept.found >= kept.of && kept.found > found_in(revert.commit)?.found
            }
            _ => witness.is_telling() && kept.is_nearly_all(),
        };
        match has_outlasted {
            true => Some(Kept::Whole(kept)),
            false => kept.is_a_real_part().then_some(Kept::Part(kept)),
        }
    }

    pub fn by_links<'t>(
        self,
        thread: &'t Thread,
        at: &Revision<'_>,
        wanted: Option<&[Position]>,
    ) -> Standing<'t> {
        let facts = self.facts;
        let is_here = |turn: &&Turn| at.received(self, turn.piece, turn.commit);
        let mut here: Vec<_> = thread.turns.iter().filter(is_here).collect();
        // Where the entry is there whole, its single commits add nothing.
        if here
            .iter()
            .any(|turn| turn.link.is_none() && turn.cover == Cover::All)
        {
            here.retain(|turn| turn.link.is_some() || turn.cover == Cover::All);
        }
        // That is nearly always all there is to weigh, and this is asked for every line of every entry.
        if let []
        | [
            Turn {
                carries: true,
                cover: Cover::All,
                ..
            },
        ] = here[..]
        {
            return Standing::carried_by(thread, here.pop());
        }
        here.sort_by_key(|turn| turn.cover);
        let with_cover = |cover| {
            let start = here.partition_point(|turn| turn.cover < cover);
            &here[start..here.partition_point(|turn| turn.cover <= cover)]
        };
        let (of_all, of_unknown) = (with_cover(Cover::All), with_cover(Cover::Unknown));
        // Each commit has a fate of its own as soon as one turn is about a single commit.
        let parts: Vec<(Fate<'t>, Cover)> = match of_all.len() + of_unknown.len() == here.len() {
            true => vec![(self.fate(at.tip, of_all, &[]), Cover::All)],
            false => {
                let is_wanted = |it: &_| wanted.is_none_or(|all| all.binary_search(it).is_ok());
                let covers = self.parts(thread.root).filter(is_wanted).map(Cover::Commit);
                let fate = |cover| (self.fate(at.tip, of_all, with_cover(cover)), cover);
                covers.map(fate).collect()
            }
        };
        let kept = parts.iter().filter_map(|&(fate, cover)| match fate {
            Fate::Kept(carrier) => Some((carrier, cover)),
            _ => None,
        });
        let removed = parts.iter().filter_map(|(fate, _)| match fate {
            Fate::Removed { carrier, by } => Some((*carrier, *by)),
            _ => None,
        });
        let last_kept = kept.clone().map(|(it, _)| it).max_by_key(|it| it.commit);
        let last_removed = removed.max_by_key(|(_, by)| by.commit);
        let some_part = match self.fate(
            at.tip,
            of_unknown,
            &Vec::from_iter(of_all.iter().copied().filter(|it| !it.carries)),
        ) {
            Fate::Kept(carrier) => Some(carrier),
            _ => None,
        };
        let absent = parts
            .iter()
            .map(|&(fate, cover)| (matches!(fate, Fate::Absent), cover));
        let (state, carrier, revert) = match (last_kept, last_removed) {
            _ if !self.is_all_there(thread, absent) => {
                // A pick of the tests alone is no part of the fix.
                let has_substance = kept
                    .clone()
                    .any(|(_, cover)| self.weight(thread, cover) > 0);
                match last_kept.filter(|_| has_substance).or(some_part) {
                    Some(part) => (State::PartlyCopied, Some(part), None),
                    None => (State::Missing, None, None),
                }
            }
            (None, Some((carrier, by))) if some_part.is_none() => {
                (State::Reverted, Some(carrier), Some(by))
            }
            (kept, Some((carrier, by))) => {
                (State::PartlyReverted, kept.or(Some(carrier)), Some(by))
            }
            (Some(carrier), None) => match self.fate(at.tip, of_unknown, &[carrier]) {
                Fate::Removed { by, .. } => (State::PartlyReverted, Some(carrier), Some(by)),
                _ => {
                    let is_outlasted = |it: &&&Turn| {
                        let mut later = here.iter().filter(|later| later.carries);
                        !it.carries && later.any(|later| facts.follows(later.piece, it.piece))
                    };
                    let outlasted = here.iter().filter(is_outlasted).max_by_key(|it| it.commit);
                    (State::Has, Some(carrier), outlasted.copied())
                }
            },
            (None, None) => (State::Missing, None, None),
        };
        let evidence = match state {
            State::Has => kept.map(|(it, _)| it.evidence).max(),
            _ => revert.or(carrier).map(|it| it.evidence),
        };
        let carriers = here.iter().filter(|turn| turn.carries);
        Standing {
            since: carriers.map(|turn| turn.commit).min(),
            kept_lines: None,
            state,
            thread,
            carrier,
            revert,
            evidence,
        }
    }

    /// A carrier stands unless a revert was made on top of it, or was merged on top of it.
    fn fate<'t>(self, tip: Position, some: &[&'t Turn], more: &[&'t Turn]) -> Fate<'t> {
        let turns = || some.iter().chain(more).copied();
        let remover = |carrier: &Turn| {
            let reverts = || turns().filter(|turn| !turn.carries);
            let made_on_top =
                reverts().find(|revert| self.facts.follows(revert.piece, carrier.piece));
            made_on_top
                .or_else(|| reverts().find(|it| self.was_merged_over(tip, it, carrier, turns)))
        };
        let carriers = || turns().filter(|turn| turn.carries);
        let standing = carriers().filter(|carrier| remover(carrier).is_none());
        if let Some(carrier) = standing.min_by_key(|it| (it.evidence, it.commit)) {
            return Fate::Kept(carrier);
        }
        let last = carriers().max_by_key(|carrier| carrier.commit);
        let Some((last, by)) = last.and_then(|it| Some((it, remover(it)?))) else {
            return Fate::Absent;
        };
        // Where one revert took out a change and a copy beside it, the change itself is named.
        let fell_with_it = |it: &&Turn| {
            !self.facts.follows(last.piece, it.piece)
                && remover(it).is_some_and(|other| other.piece == by.piece)
        };
        let fallen = carriers().filter(fell_with_it);
        let carrier = fallen.min_by_key(|it| (it.evidence, Reverse(it.commit)));
        let carrier = carrier.unwrap_or(last);
        Fate::Removed { carrier, by }
    }

    /// Where two lines each have the change, a merge of one's revert takes it out of the other too,
    /// provided that git had seen it on both. A pick and its revert that arrive together do nothing.
    fn was_merged_over<'t, Turns: Iterator<Item = &'t Turn>>(
        self,
        mut tip: Position,
        revert: &Turn,
        carrier: &Turn,
        turns: impl Fn() -> Turns,
    ) -> bool {
        let (facts, graph) = (self.facts, &self.facts.graph);
        while !facts.follows(carrier.piece, revert.piece) {
            let merge = graph.landing(tip, revert.commit);
            let merged = graph
                .parents(merge)
                .find(|&it| graph.contains(it, revert.commit));
            let Some((ours, theirs)) = graph.parent(merge, 0).zip(merged) else {
                break;
            };
            if graph.contains(ours, carrier.commit) {
                let is_shared = |it: &&Turn| {
                    graph.contains(ours, it.commit) && graph.contains(theirs, it.commit)
                };
                let last_shared = turns().filter(is_shared).max_by_key(|it| it.commit);
                return last_shared.is_some_and(|it| it.carries);
            }
            tip = theirs;
        }
        false
    }
}
