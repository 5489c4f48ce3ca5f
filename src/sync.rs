//! Prepares a sync of one repository, for the command and the screen alike.

use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::config::Project;
use crate::forge::store::StoreFile;
use crate::forge::{Ending, Job, Landing, Mode, Site, Summary, Watcher};
use crate::git::{Objects, Repo};
use crate::message;
use crate::model::Platform;

/// The site that a repository syncs with, and where its data is kept.
pub struct Target {
    pub site: Site,
    pub store: StoreFile,
    project: Project,
}

impl Target {
    /// `rev` is the revision on view, which may be another remote's.
    pub fn of(repo: &Repo, rev: Option<&str>, data_folder: Option<&Path>) -> Result<Self> {
        let project = Project::read(repo, rev)?;
        let site = project.site.clone().context(
            "no remote leads to a forge; give the repository's web address with `git config mergelog.url URL`",
        )?;
        let folder = data_folder
            .context("there is no home folder to keep the synced data in; set XDG_DATA_HOME")?;
        Ok(Self {
            store: StoreFile::of(&site, folder),
            site,
            project,
        })
    }

    /// Blocks until it is done. A failure of the sync itself is a `SyncError`.
    pub fn sync(&self, repo: &Repo, mode: &Mode, watcher: &dyn Watcher) -> Result<Summary> {
        let host = self.site.host();
        if self.site.is_alias() {
            bail!(
                "the remote's host, {host}, looks like an SSH alias; give the repository's web address with `git config mergelog.url URL`"
            );
        }
        if !self.site.has_pull_pages() {
            bail!(
                "{host} has no pull requests to sync; if they are on another site, give its address with `git config mergelog.url URL`"
            );
        }
        let objects = repo.objects()?;
        let platform = platform(repo, &objects, &self.project).with_context(|| {
            format!(
                "cannot tell which forge {host} is; say so with `git config mergelog.forge github`, or gitlab, gitea or forgejo"
            )
        })?;
        let job = Job {
            site: &self.site,
            platform,
            store: &self.store,
            watcher,
            may_be_rebased: &|pull| may_be_rebased(&objects, pull),
        };
        Ok(job.run(mode)?)
    }
}

/// The kind of forge, guessed from recent merges if need be.
pub fn platform(repo: &Repo, objects: &Objects, project: &Project) -> Option<Platform> {
    project
        .stated_platform()
        .or_else(|| platform_in_messages(repo, objects))
}

fn platform_in_messages(repo: &Repo, objects: &Objects) -> Option<Platform> {
    let head = repo.resolve("HEAD");
    let head = head.inspect_err(|error| log::warn!("cannot read HEAD: {error:#}"));
    let first_parents = std::iter::successors(objects.commit(head.ok()??), |commit| {
        objects.commit(*commit.parents.first()?)
    });
    let messages = first_parents.filter_map(|commit| {
        Some((
            message::parse(&commit, &[]).first()?.format,
            commit.by_github,
        ))
    });
    message::likeliest_platform(messages)
}

/// A merge has two parents and a squash names its PR. A commit that isn't fetched yet can wait,
/// unless GitLab may have landed a copy of it, which only the subjects can find.
fn may_be_rebased(objects: &Objects, pull: Landing) -> bool {
    let may_be_a_copy = pull.ending == Ending::FastForwarded;
    let Some(commit) = objects.commit(pull.commit) else {
        return may_be_a_copy;
    };
    let names_it = |named: &message::Pull| named.number == Some(pull.number);
    let may_be_several = may_be_a_copy || commit.parents.len() == 1;
    may_be_several && !message::parse(&commit, &[]).iter().any(names_it)
}
