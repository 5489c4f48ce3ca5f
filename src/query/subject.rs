//! What `show` was asked for, and the entries that answer it.

use anyhow::{Context as _, Result, bail};

use super::hit::{Hit, Match};
use super::place::{Place, file_and_line, file_and_lines};
use super::search::{Among, Context, search};
use super::terms::Query;
use crate::git::{Fetch, Named, RangeError, Repo};
use crate::history::History;
use crate::load::with_tag_names;
use crate::model::ObjectId;
use crate::{message, text};

pub enum Subject {
    Commit(ObjectId),
    /// The commit that wrote a line.
    Line(ObjectId),
    /// A number or key, and the commit that the same text may also name.
    Cited {
        query: Query,
        commit: Option<ObjectId>,
    },
}

impl Subject {
    pub fn resolve(
        repo: &Repo,
        typed: &str,
        revision: Option<ObjectId>,
        before_fetching: impl FnOnce(),
    ) -> Result<Self> {
        let typed = typed.trim();
        // What is no query may still be a revision.
        let query = Query::parse(typed, jiff::Timestamp::now()).unwrap_or_default();
        if query.number().is_some() && query.terms.len() == 1 {
            // `1234` abbreviates some commit in any large repository, but nobody means that.
            let commit = if text::is_commit_hash(typed) {
                repo.resolve(typed)?
            } else {
                None
            };
            return Ok(Self::Cited { query, commit });
        }
        if let Some((path, line)) = file_and_line(typed) {
            if repo.is_partial_clone() {
                before_fetching();
            }
            let touch = repo.blame(path, line, revision, Fetch::Allowed)?;
            return Ok(Self::Line(touch.commit));
        }
        if file_and_lines(typed).is_some_and(|(path, _)| repo.has_file(path, revision)) {
            bail!("'{typed}' names several lines, and show takes one entry; use list {typed}");
        }
        let revision = message::cited_in_url(typed).map_or(typed, |cited| cited.name);
        let revision = &with_tag_names(repo, revision.strip_suffix("^!").unwrap_or(revision))?;
        // `:/text` finds a commit by its message, which may have dots.
        if matches!(Place::of(revision), Some(Place::Range(_)))
            && !revision.contains([':', '{'])
            && matches!(
                repo.resolve_range(revision),
                Ok(_) | Err(RangeError::ThreeDots)
            )
        {
            bail!("'{typed}' is a range, and show takes one entry; use list A..B");
        }
        match repo.named(revision)? {
            Named::Commit(commit) => Ok(Self::Commit(commit)),
            Named::Ambiguous(_) => Ok(Self::Commit(repo.commit_named(revision)?)),
            _ if message::tracker_key(&revision.to_uppercase()).is_some()
                || message::advisory_named(revision).is_some() =>
            {
                Ok(Self::Cited {
                    query,
                    commit: None,
                })
            }
            Named::NoCommit => Err(RangeError::NoCommit(typed.to_owned()).into()),
            Named::Unknown { nearest } => {
                let hint = nearest.map(|name| format!(" (the nearest name is {name})"));
                bail!(
                    "unknown revision '{typed}'; give a PR or issue number, a commit, or FILE:LINE{}",
                    hint.unwrap_or_default()
                )
            }
        }
    }

    pub fn commit(&self) -> Option<ObjectId> {
        match *self {
            Self::Commit(commit) | Self::Line(commit) => Some(commit),
            Self::Cited { commit, .. } => commit,
        }
    }

    pub fn query(&self) -> Option<&Query> {
        match self {
            Self::Cited { query, .. } => Some(query),
            Self::Commit(_) | Self::Line(_) => None,
        }
    }

    pub fn hits(&self, history: &History) -> Result<Vec<Hit>> {
        match self {
            Self::Cited { query, .. } => Ok(Vec::from_iter(best_hit(history, query)?)),
            Self::Commit(id) | Self::Line(id) => {
                let commit = history
                    .commit(id)
                    .with_context(|| format!("cannot read commit {id}; run git fsck"))?;
                Ok(commit.entries().map(Hit::of).collect())
            }
        }
    }
}

fn best_hit(history: &History, query: &Query) -> Result<Option<Hit>> {
    let mut words = query.wanted().filter_map(|test| test.word());
    let is_advisory = words.any(|word| message::advisory_named(word).is_some());
    let top = |among| {
        let context = Context {
            among,
            selected: &|_| None,
            abandoned: &|| false,
        };
        let mut hits = search(history, query, &context)?.hits;
        // Off the viewed branch, a PR comes before the picks that kept its number.
        let pull = query.number().and_then(|typed| history.pull(typed.number));
        if let Some(pull) = pull.filter(|_| among == Among::AllEntries) {
            hits.sort_by_key(|hit| (hit.entry, hit.why) != (pull.id(), Some(Match::Number)));
        }
        // No entry says that it fixes the advisory. The oldest that names it is most likely the fix,
        // and the later ones only refer to it.
        if is_advisory && hits.first().is_some_and(|hit| hit.why > Some(Match::Fixes)) {
            hits.sort_by_key(|hit| (hit.why, history.entry(hit.entry).time_order()));
        }
        anyhow::Ok(hits.into_iter().find(|hit| hit.why < Some(Match::Prefix)))
    };
    let rank = |hit: &Hit| (history.entry(hit.entry).is_foreign(), hit.why);
    // A mere mention here must not hide the PR itself on a release branch.
    Ok(match top(Among::Listed)? {
        Some(here) if rank(&here) < (false, Some(Match::Mentions)) => Some(here),
        here => here
            .into_iter()
            .chain(top(Among::AllEntries)?)
            .min_by_key(rank),
    })
}
