//! What was synced from the forge, in flat columns. It depends on no commit, so clones share it.

use std::sync::Arc;

use bytemuck::{CheckedBitPattern, NoUninit};

use super::records::Records;
use crate::forge::Ending;
use crate::forge::store::{Lookup, StoreFile};
use crate::message::FormatId;
use crate::model::{ObjectId, Platform};
use crate::storage::{
    Column, FileReader, FileWriter, Lists, Maybe, Miss, SegmentId, Texts, numbering,
};

numbering! {
    /// A label, a milestone or a merger's login. Each spelling is kept once.
    NameId
}

/// What a forge tells of a PR, and a message can't.
#[derive(Clone, Copy, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub(super) struct PullFacts {
    pub number: u32,
    pub merger: Maybe<NameId>,
    pub milestone: Maybe<NameId>,
    pub author_is_bot: bool,
    pub has_description: bool,
    pub ending: Ending,
    pub padding: u8,
}

/// The first five columns have an item for each PR, and the rest but `names` for each issue. Both
/// are sorted by number.
#[derive(Default)]
pub(super) struct Columns {
    pub pulls: Column<PullFacts>,
    /// The bytes of the commit that landed it, or none.
    pub commits: Lists<u8>,
    pub labels: Lists<NameId>,
    pub subject_keys: Lists<u64>,
    pub base_branches: Texts,
    pub names: Texts,
    pub issue_numbers: Column<u32>,
    pub issue_titles: Texts,
    pub folded_issue_titles: Texts,
}

/// All that was synced, except the PRs' parsed text.
pub struct Synced {
    /// Tables that were derived from it name it by this.
    pub(super) id: SegmentId,
    pub(super) format: FormatId,
    pub(super) columns: Columns,
    pub(super) store: Lookup,
}

/// The synced data with a record for each PR, ready to go on top of the commits.
#[derive(Clone)]
pub struct SyncedRows {
    pub(super) records: Records,
    pub(super) synced: Arc<Synced>,
}

impl SyncedRows {
    pub fn id(&self) -> SegmentId {
        self.synced.id
    }

    pub fn write<'a>(&'a self, file: &mut FileWriter<'a>) {
        let columns = &self.synced.columns;
        file.value("segment", self.synced.id);
        file.value("format", self.synced.format);
        self.records.write(file);
        columns.names.write(file, "names");
        file.column("pulls", &columns.pulls);
        columns.commits.write(file, "landed commits");
        columns.labels.write(file, "labels");
        columns.subject_keys.write(file, "subjects");
        columns.base_branches.write(file, "base branches");
        file.column("issues", &columns.issue_numbers);
        columns.issue_titles.write(file, "issue titles");
        columns.folded_issue_titles.write(file, "folded titles");
    }

    pub fn read(file: &mut FileReader, store: StoreFile) -> Result<Self, Miss> {
        let (id, format) = (file.value("segment")?, file.value("format")?);
        let records = Records::read(file)?;
        let names = Texts::read(file, "names")?;
        let count = names.len();
        let has_names =
            move |pull: &PullFacts| pull.merger.fits(count) && pull.milestone.fits(count);
        let columns = Columns {
            names,
            pulls: file.column("pulls")?.requiring(has_names),
            commits: Lists::read(file, "landed commits")?,
            labels: Lists::read(file, "labels")?
                .requiring(move |name: &NameId| name.index() < count),
            subject_keys: Lists::read(file, "subjects")?,
            base_branches: Texts::read(file, "base branches")?,
            issue_numbers: file.column("issues")?,
            issue_titles: Texts::read(file, "issue titles")?,
            folded_issue_titles: Texts::read(file, "folded titles")?,
        };
        if columns.pulls.len() != records.len() {
            return Err(Miss::Malformed("pulls"));
        }
        let synced = Arc::new(Synced {
            id,
            format,
            columns,
            store: Lookup::new(store),
        });
        Ok(Self { records, synced })
    }
}

impl Synced {
    pub fn id(&self) -> SegmentId {
        self.id
    }

    pub fn platform(&self) -> Platform {
        self.format.platform().unwrap_or(Platform::GitHub)
    }

    /// Where the descriptions are.
    pub fn store(&self) -> &Lookup {
        &self.store
    }

    /// By rising number.
    pub fn pulls(&self) -> impl ExactSizeIterator<Item = SyncedPull<'_>> {
        (0..self.columns.pulls.len()).map(|at| self.pull_at(at))
    }

    #[inline]
    pub(super) fn pull_at(&self, at: usize) -> SyncedPull<'_> {
        SyncedPull { synced: self, at }
    }

    pub fn pull(&self, number: u32) -> Option<SyncedPull<'_>> {
        let at = self.columns.pulls.position(number, |pull| pull.number)?;
        Some(self.pull_at(at))
    }

    /// An issue's place among the issues.
    pub fn issue(&self, number: u32) -> Option<usize> {
        self.columns.issue_numbers.position(number, |&known| known)
    }

    pub fn issue_title(&self, issue: usize) -> &str {
        self.columns.issue_titles.text(issue)
    }

    #[inline]
    pub fn folded_issue_title(&self, issue: usize) -> &[u8] {
        self.columns.folded_issue_titles.get(issue)
    }

    /// In the order of their ids.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        (0..self.columns.names.len()).map(|at| self.columns.names.text(at))
    }

    pub fn name(&self, id: NameId) -> &str {
        self.columns.names.text(id.index())
    }
}

/// A handle for asking about one synced PR.
#[derive(Clone, Copy)]
pub struct SyncedPull<'a> {
    synced: &'a Synced,
    pub(super) at: usize,
}

impl<'a> SyncedPull<'a> {
    fn facts(self) -> &'a PullFacts {
        self.synced.columns.pulls.get(self.at)
    }

    pub fn number(self) -> u32 {
        self.facts().number
    }

    /// The merge, the squash, or a rebase's last commit.
    pub fn commit(self) -> Option<ObjectId> {
        ObjectId::from_bytes(self.synced.columns.commits.get(self.at))
    }

    pub fn ending(self) -> Ending {
        self.facts().ending
    }

    pub fn base_branch(self) -> &'a str {
        self.synced.columns.base_branches.text(self.at)
    }

    /// The `title_key` of each of its last commits, oldest first.
    pub fn subject_keys(self) -> &'a [u64] {
        self.synced.columns.subject_keys.get(self.at)
    }

    pub fn labels(self) -> &'a [NameId] {
        self.synced.columns.labels.get(self.at)
    }

    pub fn milestone(self) -> Option<NameId> {
        self.facts().milestone.get()
    }

    pub fn merger(self) -> Option<NameId> {
        self.facts().merger.get()
    }

    pub fn author_is_bot(self) -> bool {
        self.facts().author_is_bot
    }

    /// False when nothing is left of it but a template.
    pub fn has_description(self) -> bool {
        self.facts().has_description
    }
}
