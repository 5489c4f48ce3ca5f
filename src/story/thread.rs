//! Follows the links from one change to every copy, revert and re-land of it. Then it looks in the
//! files for commits that have the change although no link leads to them.

use std::collections::VecDeque;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::revision::Revision;
use super::sources::Sources;
use super::turn::{Cover, Evidence, Thread, Turn};
use crate::history::{EntryId, Extent, Link, LinkKind, Piece, Reason, Remembered};
use crate::limits;

/// A re-land is looked for after this many reverts of one change. More than that are a script's doing.
const MOST_REVERTS_LOOKED_AFTER: usize = 16;

impl<'a> Sources<'a> {
    pub fn thread(self, root: EntryId) -> &'a Thread {
        self.known.threads[self.breadth as usize].get_or(root, || {
            let mut follower = Follower {
                sources: self,
                seen: FxHashSet::default(),
                thread: Thread {
                    root,
                    turns: Vec::new(),
                    is_cut: false,
                    weights: OnceLock::new(),
                    kept_lines: Remembered::default(),
                },
            };
            follower.follow(self.own_turns(root));
            follower.ask_the_files();
            follower.finish()
        })
    }

    fn own_turns(self, root: EntryId) -> Vec<Turn> {
        let commits = self
            .facts
            .written(root)
            .map(|it| self.facts.piece(root, it));
        let pieces = commits
            .filter(|it| !it.is_whole())
            .chain([Piece::whole(root)]);
        let turn = |piece: Piece| Turn {
            piece,
            commit: self.facts.work(piece),
            cover: piece.commit().map_or(Cover::All, Cover::Commit),
            carries: true,
            link: None,
            evidence: Evidence::Ancestry,
            tally: None,
            reverts: 0,
        };
        pieces.map(turn).collect()
    }

    /// The last link in the chain of reverts that starts at an entry, and whether the chain's length is odd.
    fn end_of_chain(self, id: EntryId) -> Option<(Link, bool)> {
        let next = |id| {
            let reverts = self.relations.reverts().to(id).iter();
            let later =
                reverts.filter(|it| self.facts.commit(it.from.entry) > self.facts.commit(id));
            later.max_by_key(|link| self.facts.work(link.from)).copied()
        };
        let needs = |id| Vec::from_iter(next(id).map(|link| link.from.entry));
        let end = |id| {
            let link = next(id)?;
            let rest = self.known.chain_ends.get(link.from.entry).flatten();
            Some(rest.map_or((link, true), |(last, is_odd)| (last, !is_odd)))
        };
        self.known.chain_ends.get_or_settle(id, needs, end)
    }
}

struct Follower<'a> {
    sources: Sources<'a>,
    seen: FxHashSet<(Piece, Cover, bool, Evidence)>,
    thread: Thread,
}

impl Follower<'_> {
    /// Adds some turns of one entry, and all that follow from them.
    fn follow(&mut self, first: Vec<Turn>) {
        let mut pending = VecDeque::from([first]);
        while let Some(mut turns) = pending.pop_front() {
            let root = self.thread.root;
            turns.retain(|turn| {
                let is_circle = turn.piece.entry == root && turn.link.is_some();
                !is_circle
                    && self
                        .seen
                        .insert((turn.piece, turn.cover, turn.carries, turn.evidence))
            });
            let mut next = match turns.first() {
                None => continue,
                Some(last) if last.reverts == limits::CHAINED_REVERTS => self.skip_to_the_end(last),
                Some(last) if last.reverts > limits::CHAINED_REVERTS => Vec::new(),
                Some(first) => self.acting_on(first.piece.entry, &turns),
            };
            self.thread.turns.extend(turns);
            next.sort_by_key(|turn| turn.piece);
            let by_entry = next.chunk_by(|a, b| a.piece.entry == b.piece.entry);
            pending.extend(by_entry.map(<[Turn]>::to_vec));
        }
    }

    /// The turns of whatever copies or reverts an entry, given the turns that the entry has.
    fn acting_on(&self, id: EntryId, turns: &[Turn]) -> Vec<Turn> {
        let sources = self.sources;
        let mut links = sources.copies(id);
        links.extend(sources.reverts_of(id));
        // A backport may pick a commit and revert it again, which counts. A revert inside the original
        // PR is only a step in writing it.
        let within = sources.relations.reverts().to(id).iter();
        links.extend(within.filter(|link| link.from.entry == id && id != self.thread.root));

        if links.is_empty() {
            return Vec::new();
        }

        let mut by_piece: FxHashMap<_, Vec<_>> = FxHashMap::default();
        turns
            .iter()
            .for_each(|it| by_piece.entry(it.piece).or_default().push(it));
        let of_whole = by_piece.get(&Piece::whole(id));
        let tells_commits_apart = by_piece.keys().any(|piece| !piece.is_whole());
        let mut next = Vec::new();
        for link in &links {
            match (by_piece.get(&link.to), of_whole) {
                (Some(acted_on), _) => next.extend(acted_on.iter().map(|it| self.after(it, *link))),
                (None, _) if link.to.is_whole() => {
                    next.extend(turns.iter().map(|it| self.after(it, *link)))
                }
                (None, Some(whole)) if !tells_commits_apart => {
                    let extent = Extent::part_if(!self.completes(link, &links));
                    let link = link.with_extent(extent.max(link.extent));
                    next.extend(whole.iter().map(|it| self.after(it, link)));
                }
                // That commit is about some other change.
                (None, _) => {}
            }
        }
        next
    }

    /// Whether a link to one commit of an entry, with those that came before it, covers them all.
    fn completes(&self, last: &Link, links: &[Link]) -> bool {
        let facts = self.sources.facts;
        let came_before = |link: &&Link| {
            link.kind == last.kind
                && facts
                    .graph
                    .contains(facts.work(last.from), facts.work(link.from))
        };
        let covers = |commit| {
            links
                .iter()
                .filter(|it| it.to.commit() == Some(commit))
                .any(|it| came_before(&it))
        };
        facts.written(last.to.entry).all(covers)
    }

    fn after(&self, acted_on: &Turn, link: Link) -> Turn {
        let is_revert = link.kind == LinkKind::Revert;
        Turn {
            piece: link.from,
            commit: self.sources.facts.work(link.from),
            cover: match link.extent {
                Extent::Whole => acted_on.cover,
                Extent::Part => Cover::Unknown,
            },
            carries: acted_on.carries != is_revert,
            link: Some(link),
            evidence: acted_on.evidence.max(link.reason.into()),
            tally: None,
            reverts: acted_on.reverts + usize::from(is_revert),
        }
    }

    /// Jumps from the middle of a very long chain of reverts to its last link. Every entry of the chain
    /// has a thread of its own, so following each to the end would take quadratic time.
    fn skip_to_the_end(&mut self, last: &Turn) -> Vec<Turn> {
        let Some((link, is_odd)) = self.sources.end_of_chain(last.piece.entry) else {
            return Vec::new();
        };
        self.thread.is_cut |= link.to.entry != last.piece.entry;
        let carries = last.carries != is_odd;
        vec![Turn {
            carries,
            ..self.after(last, link)
        }]
    }

    /// Adds a turn for each entry that brings the change's telling lines to a commit where, going by
    /// the links alone, the change is absent.
    fn ask_the_files(&mut self) {
        let (sources, root) = (self.sources, Piece::whole(self.thread.root));
        if sources.facts.identity.is_foreign(root.entry) {
            return;
        }
        let mut bringers = sources.buried_copies(root.entry);
        let reverts = self.thread.turns.iter().filter(|it| !it.carries);
        let reverts = reverts.take(MOST_REVERTS_LOOKED_AFTER);
        bringers.extend(reverts.flat_map(|it| sources.buried_relands(root.entry, it.piece)));
        bringers.sort_by_key(|&(id, _)| (sources.facts.commit(id), id));
        for (id, tally) in bringers {
            let (piece, commit) = (Piece::whole(id), sources.facts.commit(id));
            let is_revert = self
                .thread
                .turns
                .iter()
                .any(|it| it.piece.entry == id && !it.carries);
            if is_revert
                || sources
                    .by_links(&self.thread, &Revision::position(commit), None)
                    .ships()
            {
                continue;
            }
            let kind = match sources.facts.follows(piece, root) {
                true => LinkKind::Reland,
                false => LinkKind::Copy,
            };
            self.follow(vec![Turn {
                piece,
                // The lines were found in the merge's tree, and the PR's last commit may lack them.
                commit,
                cover: Cover::All,
                carries: true,
                link: Some(Link::new(piece, kind, root, Reason::Lines)),
                evidence: Evidence::Files,
                tally: Some(tally),
                reverts: 0,
            }]);
        }
    }

    fn finish(self) -> Thread {
        let (facts, mut thread) = (self.sources.facts, self.thread);
        // A message may say that it reverts what its branch never had.
        let carriers: Vec<_> = thread
            .turns
            .iter()
            .filter(|it| it.carries)
            .map(|it| it.piece)
            .collect();
        let takes_out = |turn: &Turn| carriers.iter().any(|&it| facts.follows(turn.piece, it));
        thread.turns.retain(|turn| turn.carries || takes_out(turn));
        thread
            .turns
            .sort_by_key(|turn| (std::cmp::Reverse(turn.commit), turn.evidence));
        thread
    }
}
