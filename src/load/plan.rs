//! Settles what to load before anything slow starts, so that a mistake is reported at once.

use anyhow::{Result, anyhow, bail};

use crate::config::Project;
use crate::git::Repo;
use crate::history::Scope;
use crate::model::ObjectId;

/// The history that the user asked for.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// A revision, or a range `A..B`.
    pub rev: Option<String>,
    pub all: bool,
}

pub struct Plan {
    pub scope: Scope,
    pub project: Project,
    /// A commit to take in even if no branch or tag has it.
    pub extra: Option<ObjectId>,
    /// What the viewed commit was called. The cache keeps one set of tables for each such name.
    pub(super) view: String,
}

impl Plan {
    pub fn new(repo: &Repo, selection: &Selection) -> Result<Self> {
        let rev = selection.rev.as_deref().map(str::trim);
        if rev.is_some_and(|rev| rev.contains("...")) {
            bail!("a range takes two dots: write A..B for what B has and A lacks");
        }
        let (from, to) = rev.map_or((None, ""), |rev| {
            rev.split_once("..")
                .map_or((None, rev), |(from, to)| (Some(from), to))
        });
        let head = match (commit_named(repo, to), selection.all && rev.is_none()) {
            (Err(unborn), true) => any_tip(repo)?.ok_or(unborn)?,
            (head, _) => head?,
        };
        let branch = repo.branch_name();
        let name = match rev {
            Some(rev) => crate::text::clean_line(rev),
            None if selection.all => "all branches".to_owned(),
            None => branch.clone().unwrap_or_else(|| head.short()),
        };
        let excluded = from.map(|from| commit_named(repo, from)).transpose()?;
        let scope = Scope {
            name,
            head,
            excluded,
            all: selection.all,
            chosen: rev.is_some(),
        };
        let project = Project::from_git_config(&repo.config_entries("mergelog"), &repo.remotes())?;
        let view = match to.trim() {
            "" | "HEAD" => branch.unwrap_or_else(|| head.short()),
            named => named.to_owned(),
        };
        Ok(Self {
            scope,
            project,
            extra: None,
            view,
        })
    }

    pub(super) fn strays(&self) -> Vec<ObjectId> {
        self.scope.excluded.into_iter().chain(self.extra).collect()
    }
}

fn any_tip(repo: &Repo) -> Result<Option<ObjectId>> {
    let objects = repo.objects()?;
    Ok(repo
        .tips()?
        .into_iter()
        .find_map(|tip| objects.peel(tip.target).commit()))
}

fn commit_named(repo: &Repo, revision: &str) -> Result<ObjectId> {
    let revision = Some(revision.trim())
        .filter(|revision| !revision.is_empty())
        .unwrap_or("HEAD");
    repo.resolve(revision)?.ok_or_else(|| match revision {
        "HEAD" => anyhow!("this branch has no commits yet; make a commit, or choose another branch with --rev or --all"),
        _ => anyhow!("unknown revision '{revision}'; name a branch, tag or commit of this repository, or fetch it first"),
    })
}
