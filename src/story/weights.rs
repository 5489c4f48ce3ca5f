//! How much each commit of a change counts for, when a branch has picked only some of them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::sources::Sources;
use super::turn::{Cover, Thread};
use crate::commits::Patch;
use crate::history::{EntryId, Kind, Piece, Position};

/// A backport may leave out one in this many of a PR's lines, such as a tidying commit's, and still
/// be the same fix.
const LINES_PER_LEFT_OUT: usize = 4;
/// The commits of a plain merge need not belong together, so far less of it may be left out.
const LINES_PER_LEFT_OUT_OF_MERGE: usize = 20;

impl<'a> Sources<'a> {
    /// The commits that an entry consists of. The entries that a merge brought in are not its own
    /// commits, so its merge stands for them.
    pub fn parts(self, id: EntryId) -> impl Iterator<Item = Position> + Clone + use<'a> {
        let merge = self.facts.has_nested(id).then(|| self.facts.commit(id));
        self.facts.written(id).chain(merge)
    }

    /// Takes each part of a change, with whether it is absent. No file is read unless one is.
    pub fn is_all_there(
        self,
        thread: &Thread,
        parts: impl Iterator<Item = (bool, Cover)> + Clone,
    ) -> bool {
        let absent = parts.clone().filter(|&(is_absent, _)| is_absent);
        let lines_per_left_out = match self.facts.entries.get(thread.root).kind {
            Kind::Pull => LINES_PER_LEFT_OUT,
            Kind::Merge | Kind::Direct => LINES_PER_LEFT_OUT_OF_MERGE,
        };
        let weigh = |(_, cover)| self.weight(thread, cover);
        let is_little = || {
            let left_out: usize = absent.clone().map(weigh).sum();
            lines_per_left_out * left_out < parts.map(weigh).sum()
        };
        absent.clone().count() == 0 || (!self.facts.has_nested(thread.root) && is_little())
    }

    /// A commit weighs as much as it wrote of the lines that the entry changed in its main files.
    /// Where that can't be read, they all weigh the same.
    pub fn weight(self, thread: &Thread, part: Cover) -> usize {
        let Cover::Commit(commit) = part else {
            return 1;
        };
        let weights = thread
            .weights
            .get_or_init(|| self.lines_by_commit(thread.root));
        weights.as_ref().map_or(1, |all| all[&commit])
    }

    fn lines_by_commit(self, id: EntryId) -> Option<FxHashMap<Position, usize>> {
        let whole = self.patch(Piece::whole(id));
        let (changes, whole) = (self.files()?, whole.filter(|_| !self.facts.has_nested(id))?);
        let all = whole.lines(changes, whole.main_files())?;
        let paths = FxHashSet::from_iter(whole.main_files().map(|at| whole.files()[at].path));
        let weigh = |patch: &Patch| {
            let is_main = |&at: &usize| paths.contains(&patch.files()[at].path);
            let mut lines = patch.lines(changes, (0..patch.files().len()).filter(is_main))?;
            lines.retain(|line| all.binary_search(line).is_ok());
            Some(lines.len())
        };
        let weighed = self.parts(id).map(|commit| {
            let patch = self.patch(self.facts.piece(id, commit));
            Some((commit, patch.map_or(Some(0), weigh)?))
        });
        let weights: FxHashMap<_, _> = weighed.collect::<Option<_>>()?;
        weights.values().any(|&it| it > 0).then_some(weights)
    }
}
