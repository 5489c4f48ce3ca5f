//! Whether a branch or tag has a change, by any route.

use super::commit_ref::CommitRef;
use super::entry_ref::EntryRef;
use super::graph::Position;
use super::relations::Extent;
use super::releases::Branch;
use super::story::{Event, Story};
use crate::model::RefKind;

/// A branch or any commit, ready to be asked about many entries.
pub struct Reach<'a>(Tip<'a>);

enum Tip<'a> {
    Branch(Branch<'a>),
    Commit { tip: Position, reach: Vec<u64> },
}

impl<'a> Reach<'a> {
    pub fn commit(commit: CommitRef<'a>) -> Self {
        let tip = commit.position();
        let reach = commit.graph().reach_of([tip].into_iter());
        Self(Tip::Commit { tip, reach })
    }

    pub(super) fn branch(branch: Branch<'a>) -> Self {
        Self(Tip::Branch(branch))
    }

    fn tip(&self) -> Position {
        match self.0 {
            Tip::Branch(branch) => branch.tip(),
            Tip::Commit { tip, .. } => tip,
        }
    }

    /// Whether it has the entry itself. Copies and reverts are not looked for.
    pub fn contains(&self, entry: EntryRef<'_>) -> bool {
        let (facts, work) = (&entry.tables.facts, entry.work());
        let descends = match &self.0 {
            Tip::Branch(branch) => branch.has(&facts.graph, work),
            Tip::Commit { reach, .. } => reach[work.index()] != 0,
        };
        descends && !facts.is_dropped_in(entry.id(), self.tip())
    }
}

/// What a branch has of a change. Each names the entry that carries it there.
#[derive(Clone, Copy)]
pub enum Presence<'a> {
    Has(EntryRef<'a>),
    Reverted {
        carrier: EntryRef<'a>,
        by: EntryRef<'a>,
    },
    /// Only some of its commits were picked.
    Partly(EntryRef<'a>),
    Missing,
}

/// A change with all that carries it. For a backport, that takes in its originals and their other copies.
pub struct Family<'a> {
    own: Story<'a>,
    originals: Vec<Story<'a>>,
}

impl<'a> Family<'a> {
    pub fn of(entry: EntryRef<'a>) -> Self {
        let own = Story::of(entry);
        let story = |mut original: EntryRef<'a>| {
            // A backport to an old line is often picked from the one to a newer line.
            if let [first] = Vec::from_iter(original.originals())[..] {
                original = first;
            }
            Story::in_series(original, own.series().to_vec())
        };
        let originals = entry.originals().map(story).collect();
        Self { own, originals }
    }

    pub fn story(&self) -> &Story<'a> {
        &self.own
    }

    /// A batch of picks is present where each of its originals is. The story is the one that tells so.
    pub(super) fn presence(&self, target: &Reach<'_>) -> (Presence<'a>, &Story<'a>) {
        let own = presence(&self.own, target);
        if !matches!(own, Presence::Missing) {
            return (own, &self.own);
        }
        let all: Vec<_> = self
            .originals
            .iter()
            .map(|it| (presence(it, target), it))
            .collect();
        let has = |(presence, _): &&(Presence<'a>, _)| matches!(presence, Presence::Has(_));
        match (&all[..], all.iter().find(has)) {
            (&[only], _) => only,
            (_, Some(&first)) if all.iter().all(|it| has(&it)) => first,
            (_, Some(&(Presence::Has(carrier), story))) => (Presence::Partly(carrier), story),
            _ => (Presence::Missing, &self.own),
        }
    }

    /// A reverted or partial copy doesn't count. Unlike `branches`, this also finds the same patch
    /// on a branch that is no release line's.
    pub fn is_in(&self, target: &Reach<'_>) -> bool {
        match self.presence(target).0 {
            Presence::Has(_) => true,
            Presence::Missing => self.own.entry().copies_on_topics().into_iter().any(|copy| {
                target.contains(copy)
                    && matches!(presence(&Story::of(copy), target), Presence::Has(_))
            }),
            Presence::Reverted { .. } | Presence::Partly(_) => false,
        }
    }

    /// The default branch and the release branches that have it.
    pub fn branches(&self) -> impl Iterator<Item = Branch<'a>> {
        let all = self.own.entry().tables.facts.branches.iter();
        all.filter(|&it| matches!(self.presence(&Reach::branch(it)).0, Presence::Has(_)))
    }
}

impl EntryRef<'_> {
    /// Does the slow part of answering with contents, so that the answers come at once afterwards.
    pub fn read_ahead(self) {
        let entry = self.with_contents();
        Family::of(entry).story().shipped_in();
        entry.status();
        entry.reverts();
        entry.news();
    }
}

fn presence<'a>(story: &Story<'a>, target: &Reach<'_>) -> Presence<'a> {
    let mut found = Presence::Missing;
    for carrier in story.carriers().filter(|&it| target.contains(it)) {
        match story.remover(carrier, target.tip()) {
            None => return Presence::Has(carrier),
            Some(by) => found = Presence::Reverted { carrier, by },
        }
    }
    let mut parts = story.events().iter().filter(|event| {
        event.carries && event.link.kind == RefKind::Backports && event.extent == Extent::Part
    });
    let stands = |part: &&Event<'a>| {
        target.contains(part.by) && story.remover(part.by, target.tip()).is_none()
    };
    match found {
        Presence::Missing => (parts.find(stands)).map_or(found, |part| Presence::Partly(part.by)),
        _ => found,
    }
}
