//! Which entries are listed, and in what order.

use std::cmp::Reverse;

use super::entries::EntryId;
use super::facts::Facts;
use crate::model::ObjectId;

/// The part of history that the user asked for.
#[derive(Clone, Debug)]
pub struct Scope {
    pub name: String,
    pub head: ObjectId,
    /// The `A` of `A..B`, or the parents in `A^!`.
    pub excluded: Vec<ObjectId>,
    /// Every branch and tag is listed.
    pub all: bool,
    /// The user named a revision, and wants nothing from outside it.
    pub chosen: bool,
    /// The tag at `head`, if the list is to start at the release before it.
    pub release: Option<String>,
}

impl Scope {
    /// Makes a range of a release. The first release of a series has all the history before it.
    pub(super) fn completed(mut self, facts: &Facts) -> Self {
        let named = |name| facts.tags.iter().find(|tag| tag.name() == name);
        let tag = self.release.as_deref().and_then(named);
        if let Some(before) = tag.and_then(|tag| tag.previous_release(&facts.graph)) {
            self.name = format!("{}..{}", before.name(), self.name);
            self.excluded = vec![facts.graph.id(before.commit())];
        }
        self
    }
}

pub enum Listing {
    /// The first so many entries. This usual case costs nothing to make, however long the history.
    Viewed(usize),
    Other {
        order: Vec<EntryId>,
        /// Indexed by `EntryId`.
        places: Vec<Option<u32>>,
    },
}

impl Listing {
    pub fn new(facts: &Facts, scope: &Scope) -> Self {
        let Facts { graph, entries, .. } = facts;
        let excluded: Vec<_> = scope
            .excluded
            .iter()
            .filter_map(|id| graph.find(id))
            .collect();
        if !scope.all && excluded.is_empty() {
            return Self::Viewed(entries.viewed_count());
        }
        let count = if scope.all {
            entries.len()
        } else {
            entries.viewed_count()
        };
        let mut order: Vec<_> = (0..count).map(EntryId::at).collect();
        if !excluded.is_empty() {
            let reached = graph.first_to_reach(excluded.iter().map(|&tip| (tip, tip)));
            order.retain(|&id| reached[facts.commit(id).index()].get().is_none());
        }
        if scope.all {
            let landing = |id| entries.get(entries.get(id).nested_in().unwrap_or(id));
            order.sort_by_key(|&id| Reverse(landing(id).seconds));
        }
        let mut places = vec![None; entries.len()];
        for (place, id) in (0..).zip(&order) {
            places[id.index()] = Some(place);
        }
        Self::Other { order, places }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = EntryId> + ExactSizeIterator {
        let count = match self {
            Self::Viewed(count) => *count,
            Self::Other { order, .. } => order.len(),
        };
        (0..count).map(move |place| match self {
            Self::Viewed(_) => EntryId::at(place),
            Self::Other { order, .. } => order[place],
        })
    }

    pub fn place(&self, id: EntryId) -> Option<usize> {
        match self {
            Self::Viewed(count) => Some(id.index()).filter(|place| place < count),
            Self::Other { places, .. } => Some(places[id.index()]? as usize),
        }
    }
}
