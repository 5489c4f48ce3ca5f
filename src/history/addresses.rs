//! Labels and web addresses of entries and of what they cite.

use super::{EntryId, Index};
use crate::forge::is_web_address;
use crate::model::{Platform, Space};

impl Index {
    /// `#12`, `!12` or `D12`.
    pub fn label(&self, id: EntryId) -> Option<String> {
        Some(format!(
            "{}{}",
            self.platform(id).sigil(Space::Pull),
            self.entry(id).number?
        ))
    }

    /// The label, or else the short hash.
    pub fn name(&self, id: EntryId) -> String {
        self.label(id).unwrap_or_else(|| self.commit(id).short())
    }

    /// The PR's page.
    pub fn url(&self, id: EntryId) -> Option<String> {
        let (entry, row) = (self.entry(id), self.store.row(self.entry(id).number_row));
        if is_web_address(row.url())
            && !row.url().contains('@')
            && self.address_is_current(id, row.repo())
        {
            return Some(row.url().to_owned());
        }
        let repo = entry.foreign.then(|| row.repo());
        self.address(self.platform(id), repo, Space::Pull, entry.number?)
    }

    /// An address in a message may hold a former name; the remote's is better then.
    fn address_is_current(&self, id: EntryId, repo: &str) -> bool {
        repo.is_empty()
            || self.entry(id).foreign
            || self
                .home
                .project
                .site
                .as_ref()
                .is_none_or(|site| site.platform != self.entry(id).platform)
    }

    /// The PR's page, or else the commit's.
    pub fn web_page(&self, id: EntryId) -> Option<String> {
        self.url(id)
            .or_else(|| self.commit_address(&self.commit(id).to_string()))
    }

    pub fn commit_address(&self, hash: &str) -> Option<String> {
        self.home
            .project
            .site
            .as_ref()?
            .commit_address(self.home.site_platform, hash)
    }

    /// The page of a number that a message from `written_on` cites in `repo`, or in this repository.
    pub fn address(
        &self,
        written_on: Platform,
        repo: Option<&str>,
        space: Space,
        number: u32,
    ) -> Option<String> {
        let (project, hosted_on) = (&self.home.project, self.home.site_platform);
        let has_tracker =
            |platform| !matches!(platform, Platform::Gerrit | Platform::BitbucketServer);
        if let Some(tracked) = project
            .tracker_address(&number.to_string())
            .filter(|_| repo.is_none() && space != Space::Pull && !has_tracker(written_on))
        {
            return Some(tracked);
        }
        // A mirror has the commits, but not the numbers of the forge that they were merged on.
        let same_numbers = written_on == hosted_on
            || (written_on == Platform::GitHub && hosted_on == Platform::Gitea)
            || (written_on == Platform::GitHub && space != Space::Pull)
            || (written_on == Platform::BitbucketServer && space != Space::Pull)
            || repo.is_some();
        project
            .site
            .as_ref()
            .filter(|_| same_numbers)?
            .address(hosted_on, repo, space, number)
            .filter(|url| is_web_address(url))
    }
}
