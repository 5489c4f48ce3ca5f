//! Turns each filter into a test of one entry.

use anyhow::Result;
use memchr::memmem;
use rustc_hash::FxHashSet;

use super::selected::Selected;
use super::synced;
use super::terms::{Filter, Property};
use crate::commits::{Flag, PersonId};
use crate::history::{EntryRef, History, Kind};

type Passes<'a> = Box<dyn Fn(EntryRef<'_>) -> bool + 'a>;

pub fn compile<'a>(
    history: &'a History,
    filter: &'a Filter,
    selected: Option<&'a Selected>,
) -> Result<Passes<'a>> {
    Ok(match filter {
        Filter::Author(name) => written_by(history, name),
        Filter::Since(bound) => Box::new(move |entry| bound.is_reached_at(entry.time())),
        Filter::Until(bound) => Box::new(move |entry| !bound.is_reached_at(entry.time())),
        Filter::Path(_)
        | Filter::Follow(_)
        | Filter::Range { .. }
        | Filter::Line { .. }
        | Filter::Lines { .. } => {
            Box::new(move |entry| selected.is_some_and(|selected| selected.has(entry.id())))
        }
        Filter::Slow(_) => Box::new(|_| true),
        Filter::Label(name) => Box::new(synced::labelled(history, name)?),
        Filter::Milestone(name) => Box::new(synced::in_milestone(history, name)?),
        Filter::MergedBy(name) => Box::new(synced::merged_by(history, name)),
        Filter::Is(property @ Property::HasNote) => {
            let with_news = history.news_of_issues().flat_map(|(_, entries)| entries);
            let with_news: FxHashSet<_> = with_news.map(|&(id, _)| id).collect();
            Box::new(move |entry| has_property(entry, *property) || with_news.contains(&entry.id()))
        }
        Filter::Is(property) => Box::new(|entry| has_property(entry, *property)),
    })
}

fn written_by<'a>(history: &History, name: &'a str) -> Passes<'a> {
    let people = (0..history.messages().people_count()).map(PersonId::at);
    let is_named = |person| memmem::find(history.folded_name(person), name.as_bytes()).is_some();
    let is_named: Vec<_> = people.map(is_named).collect();
    Box::new(move |entry| {
        // People know a colleague by full name as often as by login, and only the commits have that.
        let last_commit = || entry.merged().next_back()?.row();
        is_named[entry.author_id().index()]
            || (entry.replaced_author_id()).is_some_and(|author| is_named[author.index()])
            || (name.contains(' ')
                && last_commit().is_some_and(|row| is_named[row.git_author().index()]))
    })
}

fn has_property(entry: EntryRef<'_>, property: Property) -> bool {
    match property {
        Property::Pull => entry.kind() == Kind::Pull,
        Property::Direct => entry.kind() == Kind::Direct,
        // `slow.rs` judges these.
        Property::Class(_) | Property::Fate(_) => true,
        Property::Bot => entry.is_by_bot(),
        Property::HasNote => entry.has(Flag::HasNote),
    }
}
