//! Settles what to load before anything slow starts, so that a mistake is reported at once.

use std::path::PathBuf;

use anyhow::Result;

use super::versions::with_tag_names;
use crate::config::Project;
use crate::forge::store::StoreFile;
use crate::git::{RangeError, Repo};
use crate::history::Scope;
use crate::model::ObjectId;

/// The history that the user asked for.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// A revision, or a range such as `A..B`.
    pub rev: Option<String>,
    pub all: bool,
    /// Where synced data is kept. Without it, only git is read.
    pub data_folder: Option<PathBuf>,
}

pub struct Plan {
    pub scope: Scope,
    pub project: Project,
    /// A commit to take in even if no branch or tag has it.
    pub extra: Option<ObjectId>,
    /// What the viewed commit was called. The cache keeps one set of tables for each such name.
    pub(super) view: String,
    /// Where the site's synced data is, or would be.
    pub(super) store: Option<StoreFile>,
}

impl Plan {
    pub fn new(repo: &Repo, selection: &Selection) -> Result<Self> {
        let rev = selection
            .rev
            .as_deref()
            .map(|rev| with_tag_names(repo, rev.trim()));
        let rev = rev.transpose()?;
        let rev = rev.as_deref();
        let (head, excluded) = match repo.resolve_range(rev.unwrap_or("HEAD")) {
            Ok(range) => (range.head, range.excluded),
            Err(unborn @ RangeError::Unborn) if selection.all && rev.is_none() => {
                (any_tip(repo)?.ok_or(unborn)?, Vec::new())
            }
            Err(error) => return Err(error.into()),
        };
        let branch = repo.branch_name();
        let name = match rev {
            Some(rev) => crate::text::clean_line(rev),
            None if selection.all => "all branches".to_owned(),
            None => branch.clone().unwrap_or_else(|| head.short()),
        };
        let scope = Scope {
            name,
            head,
            excluded,
            all: selection.all,
            chosen: rev.is_some(),
            release: None,
        };
        let project = Project::read(repo, rev)?;
        let viewed = rev.and_then(|rev| rev.rsplit("..").next());
        let view = match viewed.unwrap_or("").trim() {
            "" | "HEAD" => branch.unwrap_or_else(|| head.short()),
            named => named.to_owned(),
        };
        let site = project.site.as_ref().filter(|site| site.has_pull_pages());
        let store = site.zip(selection.data_folder.as_deref());
        Ok(Self {
            store: store.map(|(site, folder)| StoreFile::of(site, folder)),
            scope,
            project,
            extra: None,
            view,
        })
    }

    pub(super) fn strays(&self) -> Vec<ObjectId> {
        self.scope
            .excluded
            .iter()
            .copied()
            .chain(self.extra)
            .collect()
    }
}

fn any_tip(repo: &Repo) -> Result<Option<ObjectId>> {
    let objects = repo.objects()?;
    Ok(repo
        .tips()?
        .into_iter()
        .find_map(|tip| objects.peel(tip.target).commit()))
}
