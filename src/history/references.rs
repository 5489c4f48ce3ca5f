//! An entry's outgoing references as users see them: one for each target and source.

use super::citations::{Aim, Citation};
use super::{EntryId, Index};
use crate::forge::is_web_address;
use crate::message::{Cited, Form};
use crate::model::{RefKind, Source, Space};

/// Stands for the repository of a foreign entry's bare numbers, which git does not record.
const UNKNOWN_REPO: &str = "unknown";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// `repo` is `None` for this repository.
    Number {
        repo: Option<String>,
        number: u32,
        space: Space,
    },
    Key(String),
    Commit(String),
}

#[derive(Clone, Debug)]
pub struct Outgoing {
    pub kind: RefKind,
    pub source: Source,
    pub target: Target,
    pub url: Option<String>,
    /// The entry that the target is or belongs to.
    pub entry: Option<EntryId>,
    pub citation: Option<Citation>,
}

impl Index {
    pub fn references(&self, id: EntryId) -> Vec<Outgoing> {
        let mut found: Vec<Outgoing> = Vec::new();
        let mut places = rustc_hash::FxHashMap::default();
        for citation in self.citations_of(id) {
            let reference = self.outgoing(&citation);
            let at = *places
                .entry((reference.target.clone(), reference.source))
                .or_insert(found.len());
            match found.get_mut(at) {
                Some(earlier) if reference.kind < earlier.kind => *earlier = reference,
                Some(_) => {}
                None => found.push(reference),
            }
        }
        for link in self
            .reverted_by(id)
            .iter()
            .chain(self.links.backports.from(id))
        {
            let target = match self.entry(link.to).number.filter(|_| {
                !self.entry(link.to).foreign && self.entry(link.to).number != self.entry(id).number
            }) {
                Some(number) => Target::Number {
                    repo: None,
                    number,
                    space: self.plain_space(link.to, Space::Pull),
                },
                None => Target::Commit(self.commit(link.to).to_string()),
            };
            if !found
                .iter()
                .any(|known| known.kind == link.kind && known.target == target)
            {
                let url = self.web_page(link.to);
                found.push(Outgoing {
                    kind: link.kind,
                    source: Source::Inferred,
                    target,
                    url,
                    entry: Some(link.to),
                    citation: None,
                });
            }
        }
        found
    }

    /// Where issues and PRs share their numbers, `#12` and a link to PR 12 are one target.
    fn plain_space(&self, id: EntryId, space: Space) -> Space {
        if self.platform(id).shares_numbers() {
            Space::Either
        } else {
            space
        }
    }

    fn outgoing(&self, citation: &Citation) -> Outgoing {
        let (id, cited, entry) = (
            citation.entry,
            self.spelling(citation),
            self.cited_entry(citation),
        );
        let numbered = |repo, number, space| Target::Number {
            repo,
            number,
            space: self.plain_space(id, space),
        };
        let (target, url) = match citation.aim {
            Aim::Own { number, space } => {
                let url = entry
                    .and_then(|entry| self.url(entry))
                    .or_else(|| self.address(self.platform(id), None, space, number));
                (
                    numbered(None, number, space),
                    if cited.name.is_empty() {
                        written_url(cited).or(url)
                    } else {
                        url.or(written_url(cited))
                    },
                )
            }
            Aim::OtherRepo { number, .. }
                if cited.name.is_empty() && self.row(id).repo().is_empty() =>
            {
                (
                    numbered(Some(UNKNOWN_REPO.to_owned()), number, Space::Either),
                    written_url(cited),
                )
            }
            Aim::OtherRepo { number, space } => {
                let repo = if cited.name.is_empty() {
                    self.row(id).repo()
                } else {
                    cited.name
                };
                let url = written_url(cited)
                    .or_else(|| self.address(self.platform(id), Some(repo), space, number));
                (numbered(Some(repo.to_owned()), number, space), url)
            }
            Aim::Key => (
                Target::Key(cited.name.to_owned()),
                self.home.project.tracker_address(cited.name),
            ),
            Aim::Commit(node) => {
                let hash = node.map_or_else(
                    || cited.name.to_lowercase(),
                    |node| self.store.ids.get(node).to_string(),
                );
                let url = self.commit_address(&hash);
                (Target::Commit(hash), url)
            }
        };
        Outgoing {
            kind: citation.claim.kind(),
            source: citation.source,
            target,
            url,
            entry,
            citation: Some(*citation),
        }
    }

    /// How a target is written for people, and typed as a query.
    pub fn target_label(&self, from: EntryId, target: &Target) -> String {
        match target {
            Target::Number {
                repo: None,
                number,
                space,
            } => format!("{}{number}", self.platform(from).sigil(*space)),
            Target::Number {
                repo: Some(repo),
                number,
                space,
            } => {
                format!(
                    "{repo}{}{number}",
                    if self.platform(from).sigil(*space) == "!" {
                        "!"
                    } else {
                        "#"
                    }
                )
            }
            Target::Key(key) => key.clone(),
            Target::Commit(hash) => crate::text::prefix(hash, 10).to_owned(),
        }
    }

    /// The page for a citation in an entry's rendered text. `None` when it is no reference there.
    pub fn link_for(&self, id: EntryId, cited: Cited<'_>) -> Option<Option<String>> {
        let same = |citation: &Citation| {
            let spelled = self.spelling(citation);
            spelled.number == cited.number
                && (spelled.name == cited.name
                    || (cited.name.is_empty() && cited.form != Form::Key))
        };
        self.citations_of(id)
            .take(crate::limits::REFERENCES)
            .find(same)
            .map(|citation| self.outgoing(&citation).url)
    }
}

fn written_url(cited: Cited<'_>) -> Option<String> {
    is_web_address(cited.url).then(|| cited.url.to_owned())
}
