//! An entry's outgoing references as users see them: one for each target and source.

use rustc_hash::FxHashMap;

use super::citations::{Citation, CitationTarget};
use super::entry_ref::EntryRef;
use crate::message::Claim;
use crate::model::{RefKind, Source, Space};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Own {
        number: u32,
        space: Space,
    },
    OtherRepo {
        repo: String,
        number: u32,
        space: Space,
    },
    /// A foreign entry's bare number. Git doesn't record which repository it was written in.
    UnknownRepo {
        number: u32,
    },
    Key(String),
    Commit(String),
    OtherCommit {
        repo: String,
        hash: String,
    },
}

#[derive(Clone)]
pub struct Reference<'a> {
    pub kind: RefKind,
    pub source: Source,
    pub target: Target,
    /// The entry that the target is or belongs to.
    pub entry: Option<EntryRef<'a>>,
    /// `None` for one that no message holds.
    pub citation: Option<&'a Citation>,
    /// The path of the news fragment that names it.
    pub fragment: Option<String>,
}

/// Those that its messages hold.
pub fn cited_references(from: EntryRef<'_>) -> Vec<Reference<'_>> {
    let mut found: Vec<Reference<'_>> = Vec::new();
    let mut places = FxHashMap::default();
    for citation in from.citations() {
        let reference = Reference::cited(from, citation);
        let key = (reference.target.clone(), reference.source);
        let at = *places.entry(key).or_insert(found.len());
        match found.get_mut(at) {
            Some(earlier) if reference.kind < earlier.kind => *earlier = reference,
            Some(_) => {}
            None => found.push(reference),
        }
    }
    found
}

impl EntryRef<'_> {
    /// Whether it says outright that it fixes something.
    pub fn claims_a_fix(self) -> bool {
        let mut kinds = self.citations().iter().map(|it| it.claim().kind());
        kinds.any(|kind| kind == RefKind::Fixes)
    }
}

/// Where issues and PRs share their numbers, `#12` and a link to PR 12 are one target.
fn plain_space(entry: EntryRef<'_>, space: Space) -> Space {
    if entry.platform().shares_numbers() {
        Space::Either
    } else {
        space
    }
}

impl<'a> Reference<'a> {
    pub fn cited(from: EntryRef<'a>, citation: &'a Citation) -> Self {
        let (facts, name) = (&from.tables.facts, from.spelling(citation).name);
        let target = match citation.target() {
            CitationTarget::Own { number, space } => Target::Own {
                number,
                space: plain_space(from, space),
            },
            CitationTarget::OtherRepo { number, space } => {
                match [name, from.row().repo()]
                    .into_iter()
                    .find(|repo| !repo.is_empty())
                {
                    Some(repo) => Target::OtherRepo {
                        repo: repo.to_owned(),
                        number,
                        space: plain_space(from, space),
                    },
                    None => Target::UnknownRepo { number },
                }
            }
            CitationTarget::Key => Target::Key(name.to_owned()),
            CitationTarget::Commit(commit) => Target::Commit(facts.graph.id(commit).to_string()),
            CitationTarget::AbsentCommit => Target::Commit(name.to_lowercase()),
            CitationTarget::OtherCommit => Target::OtherCommit {
                repo: from.spelling(citation).commit_repo().into_owned(),
                hash: name.to_lowercase(),
            },
        };
        Self {
            kind: citation.claim().kind(),
            source: citation.source(),
            target,
            entry: facts.cited_entry(citation).map(|id| from.other(id)),
            citation: Some(citation),
            fragment: None,
        }
    }

    pub fn in_fragment(from: EntryRef<'a>, number: u32, claim: Claim, path: &str) -> Self {
        let space = plain_space(from, Space::Issue);
        Self {
            kind: claim.kind(),
            source: Source::Fragment,
            target: Target::Own { number, space },
            entry: None,
            citation: None,
            fragment: Some(path.to_owned()),
        }
    }

    pub fn inferred(from: EntryRef<'a>, kind: RefKind, to: EntryRef<'a>) -> Self {
        // A copy that kept its original's number can't name the original by it.
        let target = match to.number() {
            Some(number) if !to.is_foreign() && Some(number) != from.number() => Target::Own {
                number,
                space: plain_space(to, Space::Pull),
            },
            _ => Target::Commit(to.commit().id().to_string()),
        };
        Self {
            kind,
            source: Source::Inferred,
            target,
            entry: Some(to),
            citation: None,
            fragment: None,
        }
    }
}
