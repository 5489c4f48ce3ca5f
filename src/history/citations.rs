//! Every reference of every entry in one flat table, resolved against this repository.

use super::entries::{Entries, Entry, EntryId};
use super::home::Home;
use super::{Index, run_of};
use crate::commits::{Column, NodeId, Packed, RowId, Store, Table};
use crate::message::{Cited, Claim, Form, Place};
use crate::model::{Platform, Source, Space};

/// What a citation points at. Names stay in the store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Own {
        number: u32,
        space: Space,
    },
    OtherRepo {
        number: u32,
        space: Space,
    },
    Key,
    /// `None` when this repository does not have the commit.
    Commit(Option<NodeId>),
}

#[derive(Clone, Copy, Debug)]
pub struct Citation {
    pub entry: EntryId,
    pub aim: Aim,
    pub claim: Claim,
    pub source: Source,
    /// The message that holds it, and its place among that message's references.
    pub row: RowId,
    pub at: u16,
}

impl Index {
    /// Sorted by entry.
    pub fn citations(&self) -> impl Iterator<Item = Citation> {
        self.citations.iter()
    }

    pub fn citations_of(&self, id: EntryId) -> impl Iterator<Item = Citation> {
        run_of(&self.citations.0, &id, |words| {
            Citation::unpack(words).entry
        })
        .map(|at| self.citations.get(at))
    }

    /// The citation as its message spells it.
    pub fn spelling(&self, citation: &Citation) -> Cited<'_> {
        self.store
            .row(citation.row)
            .reference(citation.at.into())
            .map_or(Cited::named(Form::Key, ""), |(cited, ..)| cited)
    }

    pub fn platform(&self, id: EntryId) -> Platform {
        self.entry(id).platform.unwrap_or(self.home.platform)
    }

    /// Whether a number in `space` can mean this entry's own number.
    pub fn answers_to(&self, id: EntryId, space: Space) -> bool {
        names_pull(space, self.platform(id))
    }
}

fn names_pull(space: Space, platform: Platform) -> bool {
    space == Space::Pull || (space == Space::Either && platform.shares_numbers())
}

pub fn collect(store: &Store, entries: &Entries, home: &Home) -> Table<Citation> {
    let mut citations = Table(Column::default());
    for id in entries.ids() {
        let entry = &entries.get(id);
        let merged = entries
            .merged(id)
            .iter()
            .flat_map(|&node| store.rows_of(node));
        for (row_id, merged) in [(entry.row, false)]
            .into_iter()
            .chain(merged.map(|row| (row, true)))
        {
            let row = store.row(row_id);
            for (at, (cited, claim, place)) in
                (0..row.ref_count()).filter_map(|at| Some((at, row.reference(at)?)))
            {
                let source = match (merged, place) {
                    // A PR that merged some branch into itself says nothing about that branch's issue.
                    (true, Place::Branch) => continue,
                    (true, _) => Source::Commit,
                    (false, Place::Branch) => Source::Branch,
                    (false, _) => Source::Message,
                };
                let abroad = entry.foreign || (merged && entry.imports);
                if let Some(aim) = aim(store, entries, home, (id, entry), cited, claim, abroad) {
                    citations.push(&Citation {
                        entry: id,
                        aim,
                        claim,
                        source,
                        row: row_id,
                        at: at as u16,
                    });
                }
            }
        }
    }
    citations
}

fn aim(
    store: &Store,
    entries: &Entries,
    home: &Home,
    (id, entry): (EntryId, &Entry),
    cited: Cited<'_>,
    claim: Claim,
    abroad: bool,
) -> Option<Aim> {
    let platform = entry.platform.unwrap_or(home.platform);
    let space = match cited.form {
        Form::Key => return (home.is_tracker_key(cited.name) && !abroad).then_some(Aim::Key),
        Form::Commit => {
            let mut found = store
                .ids
                .starting_with(cited.name)
                .filter(|&node| entries.owner(node).is_some());
            return match (found.next(), found.next()) {
                (Some(node), None) => {
                    (entries.owner(node) != Some(id)).then_some(Aim::Commit(Some(node)))
                }
                // Any other hex string is as likely a checksum or another project's commit.
                _ => matches!(
                    claim,
                    Claim::Reverts | Claim::PartlyReverts | Claim::Backports
                )
                .then_some(Aim::Commit(None)),
            };
        }
        Form::Bang if !platform.reads_bang() && !home.site_platform.reads_bang() => return None,
        Form::Bang | Form::Pull => Space::Pull,
        Form::Hash if platform.shares_numbers() => Space::Either,
        Form::Hash | Form::Issue => Space::Issue,
    };
    let (number, unqualified) = (cited.number, cited.name.is_empty());
    let own = home.is_own(cited.name) && !(abroad && unqualified);
    if entry.number == Some(number)
        && names_pull(space, platform)
        && (unqualified || own != entry.foreign)
    {
        return None;
    }
    Some(if own {
        Aim::Own { number, space }
    } else {
        Aim::OtherRepo { number, space }
    })
}
