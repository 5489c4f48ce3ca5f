//! The questions about an entry that the synced data answers.

use super::fixed_issues::counts_like;
use super::state::SyncState;
use crate::commits::{Flag, NameId, PersonId, PersonRef, Row, Synced, SyncedPull};
use crate::history::citations::Citation;
use crate::history::entries::{EntryId, Kind};
use crate::history::entry_ref::EntryRef;
use crate::history::history::History;
use crate::history::references::{Reference, Target};
use crate::model::Space;

/// Who merged an entry.
#[derive(Clone, Copy)]
pub enum Merger {
    Login(NameId),
    Person(PersonId),
}

impl<'a> EntryRef<'a> {
    pub fn sync_state(self) -> &'a SyncState {
        &self.tables.sync_state
    }

    /// All that was synced for its repository.
    pub fn synced(self) -> Option<&'a Synced> {
        self.tables.commits().synced()
    }

    /// The forge's title and description, parsed.
    #[inline]
    pub fn synced_row(self) -> Option<Row<'a>> {
        let row = self.tables.facts.entries.synced_row(self.stored())?;
        Some(self.tables.commits().row(row))
    }

    pub fn synced_pull(self) -> Option<SyncedPull<'a>> {
        let row = self.tables.facts.entries.synced_row(self.stored())?;
        self.tables.commits().synced_pull(row)
    }

    /// Whether one of its citations comes from the forge, and not from a commit.
    pub fn is_from_forge(self, citation: &Citation) -> bool {
        self.tables.commits().synced_pull(citation.row()).is_some()
    }

    pub fn labels(self) -> impl Iterator<Item = &'a str> {
        let labels = self.synced_pull().map_or(&[][..], SyncedPull::labels);
        labels.iter().filter_map(move |&id| self.synced_name(id))
    }

    pub fn milestone(self) -> Option<&'a str> {
        self.synced_name(self.synced_pull()?.milestone()?)
    }

    /// Whether the forge marks its author as a program. Many bots use ordinary accounts.
    pub fn forge_says_bot(self) -> bool {
        self.synced_pull().is_some_and(SyncedPull::author_is_bot)
    }

    /// The forge's word, or else whoever made the commit that merged it.
    pub fn merger(self) -> Option<Merger> {
        if let Some(login) = self.synced_pull().and_then(SyncedPull::merger) {
            return Some(Merger::Login(login));
        }
        let row = self.row();
        let maker = match self.kind() {
            // A forge commits a merge in its own name, with the person who asked as the author.
            _ if self.commit().is_merge() => row.git_author(),
            // Records keep the committer only of a message that names a PR.
            Kind::Pull if row.number().is_some() && !row.has(Flag::ByGitHub) => {
                row.other_committer().unwrap_or(row.git_author())
            }
            _ => return None,
        };
        let is_a_person = !is_a_forge(self.tables.commits().person(maker));
        is_a_person.then_some(Merger::Person(maker))
    }

    pub fn merged_by(self) -> Option<&'a str> {
        match self.merger()? {
            Merger::Login(login) => self.synced_name(login),
            Merger::Person(person) => Some(self.tables.facts.identity.name(person)),
        }
    }

    /// Those of the issues that it fixes or may fix.
    pub fn folded_issue_titles(self) -> impl Iterator<Item = &'a [u8]> {
        let fixes = self.tables.fixed_issues.of(self.id()).iter();
        fixes.filter_map(move |fix| Some(self.synced()?.folded_issue_title(fix.issue as usize)))
    }

    /// The title of what one of its references points at.
    pub fn title_of(self, reference: &Reference<'a>) -> Option<&'a str> {
        let of_entry = || reference.entry.map(EntryRef::title);
        let title = match reference.target {
            Target::Own { number, space } => {
                of_entry().or_else(|| self.synced_title(number, space))
            }
            _ => of_entry(),
        };
        title.filter(|title| !title.is_empty())
    }

    fn synced_title(self, number: u32, space: Space) -> Option<&'a str> {
        let synced = self.synced()?;
        if !counts_like(synced, self.platform()) {
            return None;
        }
        let commits = self.tables.commits();
        let issue = || Some(synced.issue_title(synced.issue(number)?));
        let pull = || Some(commits.row(commits.row_of(synced.pull(number)?)).title());
        match space {
            Space::Issue => issue(),
            Space::Pull => pull(),
            Space::Either => issue().or_else(pull),
        }
    }

    fn synced_name(self, id: NameId) -> Option<&'a str> {
        Some(self.synced()?.name(id))
    }
}

impl History {
    pub fn sync_state(&self) -> &SyncState {
        &self.tables().sync_state
    }

    /// Each entry that fixes or may fix a synced issue, with that issue's folded title.
    pub fn folded_issue_titles(&self) -> impl Iterator<Item = (EntryId, &[u8])> {
        let synced = self.messages().synced();
        let fixes = self.tables().fixed_issues.all().iter();
        fixes.filter_map(move |fix| {
            Some((fix.entry, synced?.folded_issue_title(fix.issue as usize)))
        })
    }
}

/// Forges sign as `noreply@…`. People's private addresses have that word only after the `@`.
fn is_a_forge(person: PersonRef<'_>) -> bool {
    let mailbox = person.email.split('@').next().unwrap_or("");
    mailbox.starts_with("noreply")
        || mailbox.starts_with("no-reply")
        || matches!(person.name, "Gerrit Code Review" | "Gitea" | "Forgejo")
}
