//! The changes that an entry consists of: those that it copies, lands again or brings in.

use rustc_hash::FxHashSet;

use super::copies::all_steps_from;
use super::sources::Sources;
use super::turn::{Cover, Thread};
use crate::commits::Flag;
use crate::history::{EntryId, Link, Position};
use crate::limits;

/// One change that an entry consists of.
pub struct Strand<'a> {
    pub thread: &'a Thread,
    /// The commits of it that the entry has, sorted. `None` stands for all.
    pub wanted: Option<Vec<Position>>,
}

impl<'a> Sources<'a> {
    /// The changes that an entry is a copy of, through copies of copies to any depth.
    pub fn original_strands(self, id: EntryId) -> Vec<Strand<'a>> {
        let direct = self.originals(id);
        if direct.is_empty() {
            return Vec::new();
        }
        let sources_of = |links: &[Link]| Vec::from_iter(links.iter().map(|it| it.to.entry));
        let all = all_steps_from(vec![id], |it| sources_of(self.originals(it)).into_iter());
        let roots = Vec::from_iter(all.into_iter().filter(|&it| self.originals(it).is_empty()));
        let strands = |mut entries: Vec<EntryId>| {
            entries.sort_unstable();
            entries.dedup();
            Vec::from_iter(entries.into_iter().filter_map(|it| self.carried_by(id, it)))
        };
        let mut strands = Some(strands(roots))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| strands(sources_of(direct)));
        if !strands.is_empty() && direct.iter().all(|link| !link.from.is_whole()) {
            // An entry that picks some commits may have work of its own beside them.
            let picks: FxHashSet<_> = direct
                .iter()
                .filter_map(|link| link.from.commit())
                .collect();
            let (thread, is_own) = (self.thread(id), |commit: &_| !picks.contains(commit));
            let parts = self.parts(id).map(|it| (is_own(&it), Cover::Commit(it)));
            if !self.is_all_there(thread, parts) {
                let wanted = Some(self.parts(id).filter(is_own).collect());
                strands.push(Strand { thread, wanted });
            }
        }
        strands
    }

    /// What a copy has of one change, if anything.
    fn carried_by(self, copy: EntryId, original: EntryId) -> Option<Strand<'a>> {
        let thread = self.thread(original);
        let turns = thread
            .turns
            .iter()
            .filter(|it| it.piece.entry == copy && it.carries);
        let commits = turns.clone().map(|turn| match turn.cover {
            Cover::Commit(commit) => Some(commit),
            Cover::All | Cover::Unknown => None,
        });
        let mut wanted: Option<Vec<_>> = commits.collect();
        wanted
            .iter_mut()
            .for_each(|commits| commits.sort_unstable());
        (turns.count() > 0).then_some(Strand { thread, wanted })
    }

    /// A forward merge brings in a whole line, which is no one change, and neither is an import.
    pub fn member_strands(self, id: EntryId) -> Vec<Strand<'a>> {
        let (facts, entry) = (self.facts, self.facts.entries.get(id));
        let strand = |id, wanted| Strand {
            thread: self.thread(id),
            wanted,
        };
        let as_first_made = |id| match self.original_strands(id) {
            originals if originals.is_empty() => vec![strand(id, None)],
            originals => originals,
        };
        if !facts.has_nested(id) {
            let first = self
                .earlier_landings(id)
                .into_iter()
                .min_by_key(|&it| facts.commit(it));
            return first.map_or_else(Vec::new, as_first_made);
        }
        if entry.flags.has(Flag::MergesForward) || entry.brought_in().len() > limits::LISTED_COMMITS
        {
            return Vec::new();
        }
        let mut members: Vec<_> = entry
            .brought_in()
            .flat_map(|it| facts.entries_for(it))
            .collect();
        members.sort_unstable();
        members.dedup();
        let mut strands = Vec::new();
        for member in members {
            let written = Vec::from_iter(facts.written(member));
            match facts.has_nested(member) {
                true => {
                    strands.extend((!written.is_empty()).then(|| strand(member, Some(written))))
                }
                false => strands.extend(as_first_made(member)),
            }
        }
        strands
    }
}
