//! The news fragments that an entry adds, and the entries whose fragments name an issue.

use rustc_hash::FxHashMap;

use super::pieces;
use super::sources::Sources;
use crate::commits::{Change, Flag};
use crate::history::{EntryId, EntryRef, History};
use crate::message::Claim;
use crate::message::fragment::Fragment;
use crate::model::Space;

/// Preparing a release takes a few commits, the first of which uses the fragments up.
const BEFORE_RELEASE: usize = 6;

pub struct News {
    /// Not yet safe to show.
    pub path: String,
    /// Its issues leave out the numbers of PRs.
    pub fragment: Fragment,
}

impl EntryRef<'_> {
    /// The news fragments that it adds.
    pub fn news(self) -> Vec<News> {
        Sources::of(self).news(self.id())
    }
}

impl History {
    /// The news of a fragment that was read from any commit.
    pub fn news_from(&self, path: String, fragment: Fragment) -> News {
        Sources::new(self.tables()).without_pulls(path, fragment)
    }

    /// Each issue in the name of a news fragment, with the entries that add one. The first call reads
    /// every entry's trees, but only in a project that keeps fragments.
    pub fn news_of_issues(&self) -> impl Iterator<Item = (u32, &[(EntryId, Claim)])> {
        let all = Sources::new(self.tables()).news_by_issue().iter();
        all.map(|(&issue, entries)| (issue, &entries[..]))
    }
}

impl<'a> Sources<'a> {
    /// A revert of a release, or of a revert's revert, brings back fragments that others wrote.
    fn changes_with_news(self, id: EntryId) -> Vec<Change> {
        let is_others =
            self.facts.title_row(id).has(Flag::Undoes) || self.facts.identity.is_foreign(id);
        match is_others {
            true => Vec::new(),
            false => pieces::own_changes(self.facts, id),
        }
    }

    /// A change without an issue names its fragment for its PR.
    fn is_an_issue(self, number: u32) -> bool {
        self.facts.pull_numbered(number, Space::Either).is_none()
    }

    pub fn news(self, id: EntryId) -> Vec<News> {
        let Some(trees) = self
            .trees()
            .filter(|_| self.files().is_some() || self.keeps_news())
        else {
            return Vec::new();
        };
        let changes = self.changes_with_news(id).into_iter();
        let news = changes.flat_map(|change| trees.news(change));
        news.map(|(path, fragment)| self.without_pulls(path, fragment))
            .collect()
    }

    fn without_pulls(self, path: String, mut fragment: Fragment) -> News {
        fragment.issues.retain(|&number| self.is_an_issue(number));
        News { path, fragment }
    }

    /// Whether the project has a folder of fragments. A release may leave it empty, and so without
    /// a trace in git, which is why the commits before the last release are looked at too.
    fn keeps_news(self) -> bool {
        let graph = &self.facts.graph;
        let last_release = self.facts.tags.main().releases().next_back();
        let before_it = graph.line_from(last_release.map(|it| it.commit()));
        let commits = graph
            .head()
            .into_iter()
            .chain(before_it.take(BEFORE_RELEASE).last());
        *self.known.keeps_news.get_or_init(|| {
            commits.into_iter().any(|it| {
                self.trees()
                    .is_some_and(|trees| trees.has_news_folder(graph.tree(it)))
            })
        })
    }

    /// By the issue in a fragment's name, so that no file is read.
    fn news_by_issue(self) -> &'a FxHashMap<u32, Vec<(EntryId, Claim)>> {
        self.known.news_by_issue.get_or_init(|| {
            let mut by_issue: FxHashMap<_, Vec<_>> = FxHashMap::default();
            let Some(trees) = self.trees().filter(|_| self.keeps_news()) else {
                return by_issue;
            };
            let with_changes = |(id, _)| {
                self.changes_with_news(id)
                    .into_iter()
                    .map(move |it| (id, it))
            };
            let (ids, changes): (Vec<_>, Vec<_>) =
                self.facts.entries.iter().flat_map(with_changes).unzip();
            for (id, outline) in ids.into_iter().zip(trees.outlines(&changes)) {
                for (issue, claim) in outline.into_iter().flat_map(|it| it.issues) {
                    by_issue.entry(issue).or_default().push((id, claim));
                }
            }
            by_issue.retain(|&number, _| self.is_an_issue(number));
            by_issue
        })
    }
}
