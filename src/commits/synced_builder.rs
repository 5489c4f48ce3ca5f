//! Parses the PRs and issues of a store into columns.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::records_builder::RecordsBuilder;
use super::synced::{Columns, NameId, PullFacts, Synced, SyncedRows};
use crate::forge::store::{Lookup, StoreFile};
use crate::forge::{self, Issue};
use crate::message::title::Layers;
use crate::message::{self, FormatId, Note, SyncedText};
use crate::model::{Commit, Person, Platform, Time};
use crate::storage::{Maybe, SegmentId};
use crate::{limits, text};

/// One thread parses this many PRs at a time, which takes a few milliseconds.
const PULLS_PER_TASK: usize = 128;
/// This many wait in memory to be parsed. It is enough tasks to keep eight threads busy.
const PULLS_PER_ROUND: usize = 16 * PULLS_PER_TASK;

/// Equal to the `title_key` of a commit with that subject.
fn subject_key(subject: &str) -> u64 {
    Layers::of(subject).key()
}

pub fn parse_pull(platform: Platform, pull: &forge::Pull) -> message::Pull {
    let links = pull.closes.iter();
    let closes = links.map(|link| (link.repo.as_deref().unwrap_or(""), link.number));
    message::parse_synced(&SyncedText {
        platform,
        number: pull.number,
        title: &pull.title,
        description: &pull.description,
        author: pull.author.as_ref().map_or("", |author| &author.login),
        branch: &pull.head_branch,
        closes: closes.collect(),
    })
}

/// PRs and issues must each be added by rising number.
pub struct SyncedBuilder {
    platform: Platform,
    waiting: Vec<forge::Pull>,
    records: RecordsBuilder,
    columns: Columns,
    names: FxHashMap<String, NameId>,
}

impl SyncedBuilder {
    pub fn new(platform: Platform) -> Self {
        Self {
            platform,
            waiting: Vec::new(),
            records: RecordsBuilder::default(),
            columns: Columns::default(),
            names: FxHashMap::default(),
        }
    }

    pub fn add_pull(&mut self, pull: forge::Pull) {
        if self.is_too_large() {
            return;
        }
        self.waiting.push(pull);
        if self.waiting.len() == PULLS_PER_ROUND {
            self.parse_waiting();
        }
    }

    pub fn add_issue(&mut self, issue: &Issue) {
        let columns = &mut self.columns;
        columns.issue_numbers.to_mut().push(issue.number);
        columns.issue_titles.push(issue.title.as_bytes());
        let fold = |all: &mut Vec<u8>| text::fold_into(&issue.title, all);
        columns.folded_issue_titles.push_with(fold);
    }

    /// `None` when the text is past `limits::HISTORY_TEXT_BYTES`.
    pub fn finish(mut self, store: StoreFile) -> Option<SyncedRows> {
        self.parse_waiting();
        (!self.is_too_large()).then(|| SyncedRows {
            records: self.records.finish(),
            synced: Arc::new(Synced {
                id: SegmentId::new(),
                format: FormatId::of_forge(self.platform),
                columns: self.columns,
                store: Lookup::new(store),
            }),
        })
    }

    fn is_too_large(&self) -> bool {
        self.records.so_far().text_bytes() >= limits::HISTORY_TEXT_BYTES
    }

    fn parse_waiting(&mut self) {
        let (waiting, platform) = (std::mem::take(&mut self.waiting), self.platform);
        let tasks = waiting.par_chunks(PULLS_PER_TASK);
        let parsed: Vec<_> = tasks.map(|pulls| parse_all(platform, pulls)).collect();
        for (pulls, (records, described)) in waiting.chunks(PULLS_PER_TASK).zip(parsed) {
            if self.is_too_large() {
                return;
            }
            self.records.append(records.so_far());
            for (pull, has_description) in pulls.iter().zip(described) {
                self.add_facts(pull, has_description);
            }
        }
    }

    fn add_facts(&mut self, pull: &forge::Pull, has_description: bool) {
        let facts = PullFacts {
            number: pull.number,
            merger: Maybe::new(pull.merged_by.as_ref().map(|login| self.name(login))),
            milestone: Maybe::new(pull.milestone.as_ref().map(|title| self.name(title))),
            author_is_bot: pull.author.as_ref().is_some_and(|author| author.is_bot),
            has_description,
            ending: pull.ending,
            padding: Default::default(),
        };
        let labels: Vec<_> = pull.labels.iter().map(|label| self.name(label)).collect();
        let subjects = pull.subjects.iter().flatten();
        let keys: Vec<_> = subjects.map(|subject| subject_key(subject)).collect();
        let commit = pull.merge_commit.as_ref();
        let columns = &mut self.columns;
        columns.pulls.to_mut().push(facts);
        columns.commits.push(commit.map_or(&[], |id| id.as_bytes()));
        columns.labels.push(&labels);
        columns.subject_keys.push(&keys);
        columns.base_branches.push(pull.base_branch.as_bytes());
    }

    fn name(&mut self, name: &str) -> NameId {
        if let Some(&known) = self.names.get(name) {
            return known;
        }
        let id = NameId::at(self.columns.names.len());
        self.columns.names.push(name.as_bytes());
        self.names.insert(name.to_owned(), id);
        id
    }
}

/// Also tells for each PR whether it has a description.
fn parse_all(platform: Platform, pulls: &[forge::Pull]) -> (RecordsBuilder, Vec<bool>) {
    let (mut records, mut described) = (RecordsBuilder::default(), Vec::new());
    for pull in pulls {
        let parsed = parse_pull(platform, pull);
        // A record takes its person and its date from a commit.
        let landing = Commit {
            author: Person {
                name: parsed.author.clone(),
                email: String::new(),
            },
            committed: Time {
                seconds: pull.ended_at.unwrap_or(0),
                offset_minutes: 0,
            },
            ..Commit::default()
        };
        records.add(&landing, &parsed);
        described.push(!parsed.body.is_empty() || parsed.release_note != Note::Absent);
    }
    (records, described)
}
