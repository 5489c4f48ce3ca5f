//! Links each revert to what it took out, and settles what stands after any chain of them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::citations::Aim;
use super::links::{Edges, Link};
use super::{EntryId, Index};
use crate::commits::NodeId;
use crate::message::Claim;
use crate::model::{RefKind, Source, Status};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    Whole,
    /// The message says "partly".
    Part,
    Commit(NodeId),
}

#[derive(Clone, Copy)]
struct Clue {
    revert: EntryId,
    target: EntryId,
    extent: Extent,
    inferred: bool,
}

struct Finder<'a> {
    index: &'a Index,
    backports: &'a Edges,
    clues: Vec<Clue>,
    /// Messages whose target is known, so that their titles need no look-up.
    settled: FxHashSet<NodeId>,
}

pub fn find(index: &Index, backports: &Edges) -> Vec<Link> {
    let mut finder = Finder {
        index,
        backports,
        clues: Vec::new(),
        settled: FxHashSet::default(),
    };
    finder.stated();
    finder.by_title();
    let mut links = finder.weigh();
    // Nothing takes out both a change and its revert: the first is only being explained.
    let stated = Edges::new(links.clone());
    links.retain(|link| {
        !stated.from(link.from).iter().any(|other| {
            stated
                .from(other.to)
                .iter()
                .any(|undone| undone.to == link.to)
        })
    });
    links.extend(relands(index, &links));
    links
}

impl Finder<'_> {
    /// Returns whether the clue held.
    fn add(&mut self, clue: Clue) -> bool {
        let index = self.index;
        if index.entry(clue.revert).node == index.entry(clue.target).node {
            return true;
        }
        // On a release branch, a revert often names the original although it takes out the backport.
        let copies = self.backports.to(clue.target).iter().map(|link| link.from);
        let Some(target) = [clue.target]
            .into_iter()
            .chain(copies)
            .find(|&target| target != clue.revert && index.precedes(target, clue.revert))
        else {
            return false;
        };
        let extent = match clue.extent {
            Extent::Commit(node) if target != clue.target => self.twin_in(target, node),
            extent => extent,
        };
        self.clues.push(Clue {
            target,
            extent,
            ..clue
        });
        true
    }

    fn twin_in(&self, copy: EntryId, commit: NodeId) -> Extent {
        let key = |node| self.index.store.first_row(node).map(|row| row.title_key);
        let merged = self.index.merged(copy);
        let unknown = if merged.len() > 1 {
            Extent::Part
        } else {
            Extent::Whole
        };
        merged
            .iter()
            .find(|&&node| key(node) == key(commit))
            .map_or(unknown, |&node| Extent::Commit(node))
    }

    fn add_commit(&mut self, revert: EntryId, node: NodeId, in_part: bool, inferred: bool) -> bool {
        let mut held = false;
        for target in self.index.entries_for(node) {
            let extent = match (in_part, self.index.entry(target).node == node) {
                (true, _) => Extent::Part,
                (false, true) => Extent::Whole,
                (false, false) => Extent::Commit(node),
            };
            held |= self.add(Clue {
                revert,
                target,
                extent,
                inferred,
            });
        }
        held
    }

    fn stated(&mut self) {
        let index = self.index;
        for citation in index
            .citations
            .iter()
            .filter(|citation| citation.claim.kind() == RefKind::Reverts)
        {
            let (revert, in_part) = (citation.entry, citation.claim == Claim::PartlyReverts);
            let held = match (citation.aim, index.cited_entry(&citation)) {
                (Aim::Commit(Some(node)), _) => self.add_commit(revert, node, in_part, false),
                (_, Some(target)) => self.add(Clue {
                    revert,
                    target,
                    extent: if in_part { Extent::Part } else { Extent::Whole },
                    inferred: false,
                }),
                _ => false,
            };
            if held {
                self.settled
                    .extend([index.store.row(citation.row).node, index.entry(revert).node]);
            }
        }
    }

    /// `Revert "title"`, where exactly one earlier entry, or else one commit, has that title.
    fn by_title(&mut self) {
        let index = self.index;
        let mut wanted = Vec::new();
        for &node in index.graph.order() {
            for row in index
                .store
                .rows_of(node)
                .map(|row| index.store.row(row))
                .filter(|row| row.undoes_key != 0)
            {
                let revert = index.owner_of_record(&row);
                wanted.extend(
                    revert
                        .filter(|_| !self.settled.contains(&node))
                        .map(|revert| (row.undoes_key, revert, node)),
                );
            }
        }
        if wanted.is_empty() {
            return;
        }
        let mut titled: FxHashMap<u64, Vec<(EntryId, NodeId)>> =
            wanted.iter().map(|&(key, ..)| (key, Vec::new())).collect();
        for id in index.all() {
            let commits = index
                .merged(id)
                .iter()
                .filter_map(|&node| Some((index.store.first_row(node)?.title_key, node)));
            for (key, node) in [(index.row(id).title_key, index.entry(id).node)]
                .into_iter()
                .chain(commits)
            {
                titled.entry(key).and_modify(|found| found.push((id, node)));
            }
        }
        for (key, revert, message) in wanted {
            let before = |&&(id, node): &&(EntryId, NodeId)| {
                node != message
                    && index.entry(id).foreign == index.entry(revert).foreign
                    && index.precedes(id, revert)
            };
            let found: Vec<_> = titled[&key]
                .iter()
                .filter(before)
                .take(8)
                .copied()
                .collect();
            // An entry's own title comes before that of its commit, and wins.
            if let Some(&(target, node)) = found
                .first()
                .filter(|(first, _)| found.iter().all(|(id, _)| id == first))
            {
                let extent = if node == index.entry(target).node {
                    Extent::Whole
                } else {
                    Extent::Commit(node)
                };
                self.add(Clue {
                    revert,
                    target,
                    extent,
                    inferred: true,
                });
            }
        }
    }

    /// Turns clues into links. Reverts of single commits add up, until every commit is out.
    fn weigh(mut self) -> Vec<Link> {
        let index = self.index;
        self.clues.sort_by_key(|clue| {
            (
                clue.target,
                index.graph.position(index.entry(clue.revert).node),
                clue.revert,
            )
        });
        let mut links = Vec::new();
        for of_target in self.clues.chunk_by(|a, b| a.target == b.target) {
            let target = of_target[0].target;
            let written = || {
                index
                    .merged(target)
                    .iter()
                    .filter(|&&node| index.store.parents(node).len() < 2)
            };
            for clues in of_target.chunk_by(|a, b| a.revert == b.revert) {
                let from = clues[0].revert;
                let says = |extent| clues.iter().any(|clue| clue.extent == extent);
                let is_out = |&node: &NodeId| {
                    of_target.iter().any(|clue| {
                        clue.extent == Extent::Commit(node) && index.precedes(clue.revert, from)
                    })
                };
                let all_out = written().next().is_some() && written().all(is_out);
                // A stated subset of the commits outweighs a title that resembles the PR's.
                let stated = clues.iter().any(|clue| !clue.inferred);
                let named_whole = clues
                    .iter()
                    .any(|clue| clue.extent == Extent::Whole && clue.inferred != stated);
                let whole = !says(Extent::Part) && (named_whole || all_out);
                links.push(Link {
                    from,
                    to: target,
                    kind: RefKind::Reverts,
                    inferred: !stated,
                    partial: !whole,
                });
                if whole && named_whole {
                    let inside = index.brought_in(target).filter_map(|node| {
                        index.owner(node).filter(|&id| index.entry(id).node == node)
                    });
                    links.extend(inside.map(|to| Link {
                        from,
                        to,
                        kind: RefKind::Reverts,
                        inferred: true,
                        partial: false,
                    }));
                }
            }
        }
        links
    }
}

/// "Reland #12", or a new pick of its commits, undoes the latest revert of #12.
fn relands(index: &Index, reverts: &[Link]) -> Vec<Link> {
    let reverts = Edges::new(reverts.to_vec());
    let again = index.citations.iter().filter(|citation| {
        citation.claim == Claim::Relands
            || (citation.claim == Claim::Backports && citation.source != Source::Branch)
    });
    let undo = |from: EntryId, original: EntryId| {
        let earlier = reverts
            .to(original)
            .iter()
            .map(|link| link.from)
            .filter(|&revert| revert != from && index.precedes(revert, from));
        let to = earlier.max_by_key(|&revert| index.graph.position(index.entry(revert).node))?;
        Some(Link {
            from,
            to,
            kind: RefKind::Reverts,
            inferred: true,
            partial: false,
        })
    };
    again
        .filter_map(|citation| undo(citation.entry, index.cited_entry(&citation)?))
        .collect()
}

pub fn statuses(index: &Index) -> Vec<Status> {
    let mut statuses = vec![Status::Landed; index.all().len()];
    let position = |id: EntryId| index.graph.position(index.entry(id).node);
    let mut targets: Vec<_> = index
        .links
        .reverts
        .all()
        .iter()
        .map(|link| link.to)
        .collect();
    // Newest first, so that each revert's own fate is known before it is counted.
    targets.sort_by_key(|&id| std::cmp::Reverse((position(id), id)));
    targets.dedup();
    for target in targets {
        let reverts = || {
            index
                .reverts_of(target)
                .iter()
                .filter(|link| index.bears_on(link))
        };
        let stands = |link: &Link| statuses[link.from.index()] != Status::Reverted;
        let last_whole = reverts()
            .filter(|link| !link.partial)
            .max_by_key(|link| position(link.from));
        statuses[target.index()] = match last_whole {
            Some(link) if stands(link) => Status::Reverted,
            _ if reverts().any(|link| link.partial && stands(link)) => Status::PartlyReverted,
            _ if reverts().next().is_some() => Status::ReLanded,
            _ => Status::Landed,
        };
    }
    statuses
}

impl Index {
    /// A revert on a release branch, or one that was never merged, leaves the viewed branch as it is.
    pub(super) fn bears_on(&self, revert: &Link) -> bool {
        self.entry(revert.from).on_branch || !self.entry(revert.to).on_branch
    }
}
