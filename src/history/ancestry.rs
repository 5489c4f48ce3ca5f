//! What lies between two commits.

use super::entries::EntryId;
use super::graph::Position;
use super::history::History;
use crate::model::ObjectId;

pub struct Between {
    pub entries: Vec<EntryId>,
    /// Commits in the range that belong to an entry outside it.
    pub merged_later: usize,
}

impl History {
    /// What `head` has and all of `excluded` lack. `None` if one of them is not in this history.
    pub fn between(&self, excluded: &[ObjectId], head: &ObjectId) -> Option<Between> {
        let facts = &self.tables().facts;
        // The lesser label wins, so a commit is in the range if only `head` reaches it.
        let (outside, inside) = (0_u32, 1_u32);
        let mut tips = vec![(inside, facts.graph.find(head)?)];
        for id in excluded {
            tips.push((outside, facts.graph.find(id)?));
        }
        let reached = facts.graph.first_to_reach(tips);
        let is_inside = |commit: Position| reached[commit.index()].get() == Some(inside);
        let has_owner_outside = |&commit: &Position| {
            let owner = facts.entries.owner(commit);
            is_inside(commit) && owner.is_some_and(|owner| !is_inside(facts.commit(owner)))
        };
        let commits = (0..facts.graph.len()).map(Position::at);
        Some(Between {
            entries: self
                .all()
                .filter(|&id| is_inside(facts.commit(id)))
                .collect(),
            merged_later: commits.filter(has_owner_outside).count(),
        })
    }
}
