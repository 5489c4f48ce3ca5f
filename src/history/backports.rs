//! Finds the entries that copy another entry onto a different line of history.

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::citations::Aim;
use super::links::Link;
use super::{EntryId, Index, Kind};
use crate::commits::Flag;
use crate::message::Claim;
use crate::model::{RefKind, Source};

/// Shorter titles, such as "Fix typo", are too common to identify a change.
const TELLING_TITLE: usize = 16;

pub fn find(index: &Index) -> Vec<Link> {
    let mut finder = Finder {
        index,
        links: Vec::new(),
    };
    finder.stated();
    finder.same_number();
    let mut linked: Vec<_> = finder.links.iter().map(|link| link.from).collect();
    linked.sort_unstable();
    let is_unlinked = |id: EntryId| linked.binary_search(&id).is_err();
    finder.mentioned(is_unlinked);
    finder.same_commits(is_unlinked);
    finder.links
}

struct Finder<'a> {
    index: &'a Index,
    links: Vec<Link>,
}

impl Finder<'_> {
    fn link(&mut self, copy: EntryId, original: EntryId, inferred: bool) {
        let index = self.index;
        let repeated = self
            .links
            .last()
            .is_some_and(|last| (last.from, last.to) == (copy, original));
        // A copy of something in its own history is a second landing, not a backport.
        if !repeated
            && !index.entry(copy).foreign
            && !index.entry(original).foreign
            && !index.precedes(original, copy)
            && !index.precedes(copy, original)
        {
            self.links.push(Link {
                from: copy,
                to: original,
                kind: RefKind::Backports,
                inferred,
                partial: false,
            });
        }
    }

    fn stated(&mut self) {
        for citation in self
            .index
            .citations
            .iter()
            .filter(|citation| citation.claim == Claim::Backports)
        {
            if let Some(original) = self.index.cited_entry(&citation) {
                self.link(citation.entry, original, false);
            }
        }
    }

    /// A picked merge or squash keeps its message, number and all.
    fn same_number(&mut self) {
        let index = self.index;
        for run in index.entries.sharing_numbers() {
            let ids = run
                .iter()
                .map(|known| known.id)
                .filter(|&id| !index.entry(id).foreign);
            let Some(original) = ids.clone().min_by_key(|&id| index.originality(id)) else {
                continue;
            };
            for copy in ids.filter(|&id| {
                id != original && index.entries.same_title(&index.store, id, original)
            }) {
                self.link(copy, original, false);
            }
        }
    }

    /// A PR that calls itself a backport, or repeats another's title, and merely names that other PR.
    fn mentioned(&mut self, is_unlinked: impl Fn(EntryId) -> bool) {
        let index = self.index;
        for citation in index.citations.iter() {
            let copy = citation.entry;
            // Everything that the viewed line can cite is in its own history or unmerged.
            let apart = !index.entry(copy).on_branch
                || index.entry(copy).nested_in.is_some()
                || index.row(copy).has(Flag::AnnouncesBackport);
            if !apart
                || citation.claim != Claim::Mentions
                || citation.source == Source::Branch
                || !matches!(citation.aim, Aim::Own { .. })
            {
                continue;
            }
            let Some(original) = index.cited_entry(&citation).filter(|_| is_unlinked(copy)) else {
                continue;
            };
            let title = index.title_row(original).folded_title();
            let repeats_title = title.len() >= TELLING_TITLE
                && memmem::find(index.title_row(copy).folded_title(), title).is_some();
            let announced =
                citation.source == Source::Message && index.row(copy).has(Flag::AnnouncesBackport);
            if (announced || repeats_title)
                && index.title_row(copy).undoes_key == index.title_row(original).undoes_key
            {
                self.link(copy, original, true);
            }
        }
    }

    /// A pick without `-x` names nothing, but keeps its commit's author, date and title.
    fn same_commits(&mut self, is_unlinked: impl Fn(EntryId) -> bool) {
        let index = self.index;
        let (viewed, elsewhere) = index.graph.order().split_at(index.graph.viewed_count());
        // A stale topic branch holds twins of rebased commits too, but is neither a PR nor released.
        let counts = |id: EntryId| {
            index.entry(id).on_branch
                || index.entry(id).kind == Kind::Pull
                || index.first_tag(id).is_some()
        };
        let twin = |&node| {
            let (row, owner) = index.store.first_row(node).zip(index.owner(node))?;
            (index.store.parents(node).len() == 1 && !row.is_untitled() && counts(owner))
                .then_some((row.twin_key, owner))
        };
        let mut groups: FxHashMap<u64, Vec<EntryId>> = FxHashMap::default();
        elsewhere
            .iter()
            .filter_map(twin)
            .for_each(|(key, owner)| groups.entry(key).or_default().push(owner));
        for (key, owner) in viewed
            .iter()
            .take(if groups.is_empty() { 0 } else { usize::MAX })
            .filter_map(twin)
        {
            groups.entry(key).and_modify(|group| group.push(owner));
        }
        for group in groups.values().filter(|group| group.len() > 1) {
            let Some(original) = self.original_among(group) else {
                continue;
            };
            for &copy in group
                .iter()
                .filter(|&&copy| copy != original && is_unlinked(copy))
            {
                self.link(copy, original, true);
            }
        }
    }

    /// Backports go to older versions. Where releases don't tell, the first to land is the original.
    fn original_among(&self, group: &[EntryId]) -> Option<EntryId> {
        let index = self.index;
        let candidates = || {
            group
                .iter()
                .copied()
                .filter(|&id| !index.row(id).has(Flag::AnnouncesBackport))
        };
        let version = |id| {
            index
                .first_release(id)
                .map(|tag| index.releases.version(tag))
        };
        let all_released = candidates().all(|id| version(id).is_some());
        candidates().min_by_key(|&id| {
            (
                std::cmp::Reverse(version(id).filter(|_| all_released)),
                index.entry(id).seconds,
                id,
            )
        })
    }
}
