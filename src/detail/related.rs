//! The rows of the references pane: what an entry cites, what became of it, and what cites it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::read_message;
use crate::commits::NodeId;
use crate::git::Objects;
use crate::history::{EntryId, Event, Index, Outgoing, Target};
use crate::message::Pull;
use crate::model::{RefKind, Source, Space};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Cites(RefKind),
    CitedBy(RefKind),
    PartlyReverts,
    PartlyRevertedBy,
    RelandedBy,
    /// A backport of one of its reverts.
    RevertBackported,
    MergedIn,
    TestedWith,
}

impl Relation {
    pub fn words(self) -> &'static str {
        match self {
            Self::Cites(RefKind::Fixes) => "fixes",
            Self::Cites(RefKind::MayFix) => "may fix",
            Self::Cites(RefKind::Reverts) => "reverts",
            Self::Cites(RefKind::Backports) => "backports",
            Self::Cites(RefKind::Includes) => "includes",
            Self::Cites(RefKind::Mentions) => "mentions",
            Self::CitedBy(RefKind::Fixes) => "fixed by",
            Self::CitedBy(RefKind::MayFix) => "maybe fixed by",
            Self::CitedBy(RefKind::Reverts) => "reverted by",
            Self::CitedBy(RefKind::Backports) => "backported",
            Self::CitedBy(RefKind::Includes) => "included in",
            Self::CitedBy(RefKind::Mentions) => "mentioned by",
            Self::PartlyReverts => "partly reverts",
            Self::PartlyRevertedBy => "partly reverted",
            Self::RelandedBy => "re-landed by",
            Self::RevertBackported => "revert backported",
            Self::MergedIn => "merged in",
            Self::TestedWith => "tested with",
        }
    }
}

/// Where following a reference leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    Entry(EntryId),
    Query(String),
}

#[derive(Clone, Debug)]
pub struct Related {
    pub relation: Relation,
    pub name: String,
    /// The target's title, or else the words that cite it.
    pub text: String,
    pub release: Option<String>,
    pub inferred: bool,
    pub url: Option<String>,
    pub destination: Destination,
}

impl Related {
    fn to_entry(index: &Index, relation: Relation, id: EntryId) -> Self {
        let (name, text, url) = (
            index.name(id),
            index.title(id).to_owned(),
            index.web_page(id),
        );
        Self {
            relation,
            name,
            text,
            release: None,
            inferred: false,
            url,
            destination: Destination::Entry(id),
        }
    }

    fn of_event(index: &Index, event: &Event) -> Self {
        let relation = match (event.link.kind, event.carries) {
            (RefKind::Reverts, true) => Relation::RelandedBy,
            (RefKind::Reverts, false) if event.in_part => Relation::PartlyRevertedBy,
            (RefKind::Backports, false) => Relation::RevertBackported,
            (kind, _) => Relation::CitedBy(kind),
        };
        let release = index
            .first_release(event.link.from)
            .map_or("unreleased", |tag| index.releases.name(tag));
        Self {
            release: Some(release.to_owned()),
            inferred: event.link.inferred,
            ..Self::to_entry(index, relation, event.link.from)
        }
    }
}

pub fn related(objects: &Objects<'_>, index: &Index, id: EntryId) -> Vec<Related> {
    let mut references = index.references(id);
    references.sort_by_key(|reference| {
        (
            reference.kind,
            matches!(reference.target, Target::Commit(_)),
            reference.source,
        )
    });
    let mut messages = FxHashMap::default();
    let mut rows: Vec<_> = references
        .iter()
        .map(|reference| outgoing(objects, index, id, reference, &mut messages))
        .collect();
    // What became of it matters more than what it merely mentions.
    let mentions =
        rows.split_off(references.partition_point(|reference| reference.kind < RefKind::Mentions));
    rows.extend(
        index
            .story(id)
            .iter()
            .map(|event| Related::of_event(index, event)),
    );
    rows.extend(mentions);
    let mut backlinks = index.backlinks(id);
    backlinks.sort_by_key(|link| link.kind);
    rows.extend(
        backlinks
            .iter()
            .map(|link| Related::to_entry(index, Relation::CitedBy(link.kind), link.from)),
    );
    rows.extend(
        index
            .entry(id)
            .nested_in
            .map(|outer| Related::to_entry(index, Relation::MergedIn, outer)),
    );
    let batch = index
        .row(id)
        .batch()
        .iter()
        .filter_map(|&number| index.pull_numbered(number, Space::Pull));
    rows.extend(
        batch
            .filter(|&other| other != id)
            .map(|other| Related::to_entry(index, Relation::TestedWith, other)),
    );
    let mut seen = FxHashSet::default();
    rows.retain(|row| {
        let is_outgoing = matches!(row.relation, Relation::Cites(_) | Relation::PartlyReverts);
        let entry = if let Destination::Entry(entry) = row.destination {
            Some(entry)
        } else {
            None
        };
        seen.insert((
            is_outgoing,
            entry,
            entry.is_none().then(|| row.name.clone()),
        ))
    });
    rows
}

fn outgoing(
    objects: &Objects<'_>,
    index: &Index,
    id: EntryId,
    reference: &Outgoing,
    messages: &mut FxHashMap<NodeId, Option<Pull>>,
) -> Related {
    let link = reference
        .entry
        .and_then(|target| index.link_between(id, target))
        .filter(|link| link.kind == reference.kind);
    let relation = if link.is_some_and(|link| link.partial) {
        Relation::PartlyReverts
    } else {
        Relation::Cites(reference.kind)
    };
    if let Some(target) = reference.entry {
        return Related {
            inferred: link.is_some_and(|link| link.inferred),
            ..Related::to_entry(index, relation, target)
        };
    }
    let quote = reference.citation.and_then(|citation| {
        let row = index.store.row(citation.row);
        let pull = messages.entry(row.node).or_insert_with(|| {
            read_message(objects, index, row.node, row.place_in_commit).map(|(pull, _)| pull)
        });
        let pull = pull.as_ref()?;
        let quote = pull.quote(pull.refs.get(usize::from(citation.at))?);
        Some(quote.replace("**", "").replace('\t', " "))
    });
    let origin = match reference.source {
        Source::Branch => "branch ",
        Source::Commit => "commit ",
        Source::Message | Source::Inferred => "",
    };
    let name = index.target_label(id, &reference.target);
    let text = quote
        .map(|quote| format!("{origin}“{quote}”"))
        .unwrap_or_default();
    Related {
        relation,
        text,
        release: None,
        inferred: false,
        url: reference.url.clone(),
        destination: Destination::Query(name.clone()),
        name,
    }
}
