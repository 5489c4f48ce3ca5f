//! The unit that is picked and reverted: a whole entry, or one of its commits.

use bytemuck::{Pod, Zeroable};

use super::citations::{Citation, CitationTarget};
use super::entries::EntryId;
use super::facts::Facts;
use super::graph::Position;
use crate::model::Source;
use crate::storage::Maybe;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct Piece {
    pub entry: EntryId,
    commit: Maybe<Position>,
}

impl Piece {
    pub fn whole(entry: EntryId) -> Self {
        let commit = Maybe::new(None);
        Self { entry, commit }
    }

    /// `None` for a whole entry.
    pub fn commit(self) -> Option<Position> {
        self.commit.get()
    }

    pub fn is_whole(self) -> bool {
        self.commit().is_none()
    }

    pub(super) fn fits(self, entries: usize, commits: usize) -> bool {
        self.entry.index() < entries && self.commit.fits(commits)
    }
}

impl Facts {
    /// The commits that an entry wrote, oldest first, without any merges.
    pub fn written(&self, id: EntryId) -> impl Iterator<Item = Position> + Clone {
        let merged = self.entries.merged(id).iter().copied();
        let all = merged.chain([self.commit(id)]);
        all.filter(|&commit| !self.graph.is_merge(commit))
    }

    /// The piece for one of an entry's commits. The entry's merge commit stands for the whole entry,
    /// and so does its only commit.
    pub fn piece(&self, entry: EntryId, commit: Position) -> Piece {
        let is_its_merge = commit == self.commit(entry) && !self.is_rebased(entry);
        let is_alone = || !self.has_nested(entry) && self.written(entry).eq([commit]);
        let commit = Maybe::new((!is_its_merge && !is_alone()).then_some(commit));
        Piece { entry, commit }
    }

    /// The piece whose message holds a citation.
    pub fn citing_piece(&self, citation: &Citation) -> Piece {
        match citation.source() {
            Source::Commit => self.piece(citation.entry(), citation.commit()),
            _ => Piece::whole(citation.entry()),
        }
    }

    /// What a citation points at. The hash of a batch commit names each of its PRs.
    pub fn cited_pieces(&self, citation: &Citation) -> Vec<Piece> {
        match citation.target() {
            CitationTarget::Commit(commit) => {
                let entries = self.entries_for(commit);
                entries.map(|id| self.piece(id, commit)).collect()
            }
            _ => Vec::from_iter(self.cited_entry(citation).map(Piece::whole)),
        }
    }

    /// The commit that a tag or branch must contain in order to have a piece. For a whole PR that is
    /// its last commit and not its merge, because a release's own PR is often tagged before it is
    /// merged.
    pub fn work(&self, piece: Piece) -> Position {
        let (id, own) = (piece.entry, self.commit(piece.entry));
        let has_one_head = self.graph.parent_count(own) == 2 && !self.has_nested(id);
        let head = self.entries.merged(id).last().filter(|_| has_one_head);
        piece.commit().or(head.copied()).unwrap_or(own)
    }

    /// Whether `later` was made with `earlier` in its history.
    pub fn follows(&self, later: Piece, earlier: Piece) -> bool {
        let (landed, other) = (self.commit(later.entry), self.work(earlier));
        let own = later.commit().unwrap_or(landed);
        // Within one merge, only single commits have an order. The PRs of a batch have none.
        let has_order =
            landed != self.commit(earlier.entry) || !(later.is_whole() || earlier.is_whole());
        has_order && own != other && self.graph.contains(own, other)
    }
}
