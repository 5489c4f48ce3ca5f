//! The turns of one change: each commit that carries it somewhere, or takes it out.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::commits::Tally;
use crate::history::{EntryId, Link, Piece, Position, Reason, Remembered};

/// What an answer rests on. The stronger comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Evidence {
    Ancestry,
    Message,
    Patch,
    Title,
    Files,
}

impl From<Reason> for Evidence {
    fn from(reason: Reason) -> Self {
        match reason {
            Reason::Named | Reason::SameNumber | Reason::Mentioned => Self::Message,
            Reason::Patch => Self::Patch,
            Reason::Twin | Reason::Title | Reason::TitleAndLines => Self::Title,
            Reason::Lines => Self::Files,
        }
    }
}

/// How much of the change a turn is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Cover {
    All,
    Commit(Position),
    /// A part, and nothing tells which.
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub struct Turn {
    pub piece: Piece,
    /// A revision has this turn when it has this commit.
    pub commit: Position,
    pub cover: Cover,
    /// Whether it carries the change, rather than removing it.
    pub carries: bool,
    /// To the turn that it copies or reverts. `None` for the change's own commits.
    pub link: Option<Link>,
    /// The weakest of the links that lead from it to the change.
    pub evidence: Evidence,
    /// For a turn that only the files show.
    pub tally: Option<Tally>,
    /// How many reverts, and reverts of those, lie between it and the change.
    pub reverts: usize,
}

/// The telling lines that a revert left of a change.
#[derive(Clone, Copy)]
pub enum Kept {
    /// The change outlasted the revert.
    Whole(Tally),
    /// Many lines were left. `--why` says so, but the change stays reverted. A revert often takes out a
    /// fix and leaves its helpers, and "partly reverted" would then name a release as having the fix.
    Part(Tally),
}

/// One change with all its turns.
pub struct Thread {
    pub root: EntryId,
    /// Newest first.
    pub turns: Vec<Turn>,
    /// The middle of a very long chain of reverts is left out.
    pub is_cut: bool,
    /// For each commit that the change wrote, how many of its lines that accounts for.
    pub(super) weights: OnceLock<Option<FxHashMap<Position, usize>>>,
    /// By the commit that landed a revert: what was left of the change's lines afterwards.
    pub(super) kept_lines: Remembered<Position, Option<Kept>>,
}

impl Thread {
    /// The turn that another one copies or reverts.
    pub fn before(&self, turn: &Turn) -> Option<&Turn> {
        let acted_on = turn.link?.to.entry;
        let turns = self.turns.iter().filter(|it| it.piece.entry == acted_on);
        turns.min_by_key(|it| (it.cover != turn.cover, it.evidence))
    }
}
