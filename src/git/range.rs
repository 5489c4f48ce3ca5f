//! Revisions and ranges, as gitrevisions(7) writes them.

use super::names::Named;
use super::repo::Repo;
use crate::model::ObjectId;

/// The commits that `head` reaches and none of `excluded` does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range {
    pub head: ObjectId,
    pub excluded: Vec<ObjectId>,
}

#[derive(Debug, thiserror::Error)]
pub enum RangeError {
    #[error(
        "this branch has no commits yet; make a commit, or choose another branch with --rev or --all"
    )]
    Unborn,
    #[error(
        "unknown revision '{0}'; name a branch, tag or commit of this repository, or fetch it first"
    )]
    Unknown(String),
    #[error("unknown revision '{typed}'; the nearest name is {nearest}, or fetch it first")]
    Mistyped { typed: String, nearest: String },
    #[error("several remotes have a branch '{typed}'; name one of {}", .branches.join(", "))]
    Ambiguous {
        typed: String,
        branches: Vec<String>,
    },
    #[error(
        "'{0}' names a tree or a file, which has no history; name a branch, a commit or a commit's tag"
    )]
    NoCommit(String),
    #[error("a range takes two dots: write A..B for what B has and A lacks")]
    ThreeDots,
    #[error(transparent)]
    Unreadable(#[from] anyhow::Error),
}

impl Repo {
    /// Takes `A`, `A..B`, `A^!` (A without its parents) and `A^-N` (`A^N..A`). A name left out is HEAD.
    pub fn resolve_range(&self, typed: &str) -> Result<Range, RangeError> {
        let typed = typed.trim();
        // The dots of a search such as `:/a..b` are part of its pattern.
        if (typed.starts_with(":/") || typed.ends_with('}'))
            && let Ok(Some(head)) = self.resolve(typed)
        {
            let excluded = Vec::new();
            return Ok(Range { head, excluded });
        }
        if typed.contains("...") {
            return Err(RangeError::ThreeDots);
        }
        if let Some((from, to)) = typed.split_once("..") {
            return Ok(Range {
                head: self.commit_named(to)?,
                excluded: vec![self.commit_named(from)?],
            });
        }
        if let Some(revision) = typed.strip_suffix("^!") {
            let head = self.commit_named(revision)?;
            let commit = self.objects()?.commit(head);
            let commit = commit.ok_or_else(|| RangeError::Unknown(revision.to_owned()))?;
            return Ok(Range {
                head,
                excluded: commit.parents.to_vec(),
            });
        }
        if let Some((revision, nth)) = typed.rsplit_once("^-")
            && nth.bytes().all(|byte| byte.is_ascii_digit())
        {
            let head = self.commit_named(revision)?;
            let parent = self
                .resolve(&format!("{head}^{nth}"))?
                .filter(|&parent| parent != head);
            let parent = parent.ok_or_else(|| RangeError::Unknown(typed.to_owned()))?;
            return Ok(Range {
                head,
                excluded: vec![parent],
            });
        }
        Ok(Range {
            head: self.commit_named(typed)?,
            excluded: Vec::new(),
        })
    }

    /// The remote whose branch a revision or a range ends at: `fork` for `v1..fork/topic~2`.
    pub fn remote_of(&self, typed: &str) -> Option<String> {
        let end = typed.rsplit("..").next()?.trim();
        let name = end.split(['~', '^']).next()?;
        let tracked = name
            .contains("@{")
            .then(|| self.git.revparse_ext(name).ok()?.1)
            .flatten();
        let name = match &tracked {
            Some(branch) => branch.name().ok()?,
            None => name.split("@{").next()?,
        };
        let short = name.strip_prefix("refs/").unwrap_or(name);
        let short = short.strip_prefix("remotes/").unwrap_or(short);
        let holds_it = |remote: &String| {
            let rest = short.strip_prefix(remote);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let remotes: Vec<_> = self.remotes().into_iter().map(|(it, _)| it).collect();
        let Some(remote) = remotes
            .iter()
            .filter(|it| holds_it(it))
            .max_by_key(|it| it.len())
            .cloned()
        else {
            return self.only_remote_with(name, remotes);
        };
        // Git takes a tag or a local branch of the same name first.
        let exists = |kind| matches!(self.resolve(&format!("refs/{kind}/{name}")), Ok(Some(_)));
        (!exists("tags") && !exists("heads")).then_some(remote)
    }

    /// One revision. A name left out is HEAD.
    pub fn commit_named(&self, revision: &str) -> Result<ObjectId, RangeError> {
        match revision.trim() {
            "" | "HEAD" => self.resolve("HEAD")?.ok_or(RangeError::Unborn),
            name => {
                let typed = name.to_owned();
                match self.named(name)? {
                    Named::Commit(commit) => Ok(commit),
                    Named::Ambiguous(branches) => Err(RangeError::Ambiguous { typed, branches }),
                    Named::NoCommit => Err(RangeError::NoCommit(typed)),
                    Named::Unknown { nearest: None } => Err(RangeError::Unknown(typed)),
                    Named::Unknown {
                        nearest: Some(nearest),
                    } => Err(RangeError::Mistyped { typed, nearest }),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::git::fixture::Fixture;

    #[test]
    fn ranges_are_what_git_rev_parse_makes_of_them() {
        let fixture = Fixture::new();
        fixture.commit("First");
        fixture.git(&["switch", "-qc", "topic"]);
        fixture.commit("Work");
        fixture.git(&["switch", "-q", "main"]);
        fixture.git(&["merge", "-q", "--no-ff", "-m", "Merge", "topic"]);
        let repo = fixture.open();
        for typed in [
            "main",
            "topic..",
            "..topic",
            "main^!",
            "topic^!",
            "main~^!",
            "@^-",
            "main^-2",
            "main^2^-1",
            ":/W..k",
            "main^{/W..k}",
        ] {
            let Range { head, excluded } = repo.resolve_range(typed).unwrap();
            let excluded: String = excluded.iter().map(|id| format!("^{id}\n")).collect();
            assert_eq!(
                format!("{head}\n{excluded}"),
                fixture.git(&["rev-parse", typed]),
                "{typed}"
            );
        }
        for typed in ["main^-3", "main^-0", "main~^-", "main^-x", "absent^!"] {
            assert!(
                matches!(
                    repo.resolve_range(typed),
                    Err(RangeError::Unknown(_) | RangeError::Mistyped { .. })
                ),
                "{typed}"
            );
        }
    }
}
