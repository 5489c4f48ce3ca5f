//! The stage that pairs entries with the synced issues they fix, so that an issue's words find its fix.

use bytemuck::{Pod, Zeroable};

use crate::commits::Synced;
use crate::history::citations::{Citation, CitationTarget};
use crate::history::entries::EntryId;
use crate::history::facts::Facts;
use crate::model::{Platform, RefKind, Space};
use crate::storage::{Column, FileReader, FileWriter, Miss};

#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Fix {
    pub entry: EntryId,
    /// The issue's place among the synced ones.
    pub issue: u32,
}

#[derive(Default)]
pub struct FixedIssues {
    /// Sorted by entry.
    fixes: Column<Fix>,
}

impl FixedIssues {
    pub fn derive(facts: &Facts) -> Self {
        let Some(synced) = facts.graph.commits().synced() else {
            return Self::default();
        };
        let fix = |citation: Citation| {
            let (entry, kind) = (citation.entry(), citation.claim().kind());
            let CitationTarget::Own { number, space } = citation.target() else {
                return None;
            };
            let is_fix = matches!(kind, RefKind::Fixes | RefKind::MayFix)
                && space != Space::Pull
                && counts_like(synced, facts.platform(entry));
            let issue = is_fix.then(|| synced.issue(number))?? as u32;
            Some(Fix { entry, issue })
        };
        let mut fixes: Vec<_> = facts.citations().all().filter_map(fix).collect();
        fixes.dedup();
        Self {
            fixes: fixes.into(),
        }
    }

    pub fn write<'a>(&'a self, file: &mut FileWriter<'a>) {
        file.column("fixed issues", &self.fixes);
    }

    pub fn read(file: &mut FileReader, facts: &Facts) -> Result<Self, Miss> {
        let entries = facts.entries.len();
        let fixes = file.column("fixed issues")?;
        Ok(Self {
            fixes: fixes.requiring(move |fix: &Fix| fix.entry.index() < entries),
        })
    }

    pub fn all(&self) -> &[Fix] {
        self.fixes.all()
    }

    pub fn of(&self, id: EntryId) -> &[Fix] {
        let key = id.index() as u64;
        self.fixes.run(key..key + 1, |fix| fix.entry.index() as u64)
    }
}

/// Whether the numbers in a message from `written_on` are those of the synced forge, and not of a
/// former one. Gitea's squashes look like GitHub's, and its import keeps GitHub's numbers.
pub fn counts_like(synced: &Synced, written_on: Platform) -> bool {
    let forge = synced.platform();
    written_on == forge || (written_on, forge) == (Platform::GitHub, Platform::Gitea)
}
