//! The people behind a range, and which of them are new to the project.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::detail;
use crate::git::{Mailmap, Objects};
use crate::history::{EntryRef, History};
use crate::message::{co_authors_in, is_bot};
use crate::model::Person;
use crate::text;

pub struct Contributor {
    pub name: String,
    pub is_new: bool,
}

/// What a person is recognised by. Two spellings that share either are one person.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Mark {
    Name(String),
    Email(String),
}

fn marks(person: &Person) -> impl Iterator<Item = Mark> + use<> {
    let email = (!person.email.is_empty()).then(|| Mark::Email(person.email.to_lowercase()));
    [Mark::Name(text::fold(&person.name))]
        .into_iter()
        .chain(email)
}

/// In alphabetical order. Nobody is new where the earlier history is incomplete.
pub fn contributors(
    objects: &Objects<'_>,
    mailmap: &Mailmap,
    history: &History,
    work: &[EntryRef<'_>],
) -> Vec<Contributor> {
    let mut people = mapped(mailmap, people_of(objects, work));
    people.retain(|person| !is_bot(&person.name, &person.email));
    let mut contributors = Vec::new();
    let mut places: FxHashMap<Mark, usize> = FxHashMap::default();
    for person in people {
        let known = marks(&person).find_map(|mark| places.get(&mark).copied());
        let place = known.unwrap_or(contributors.len());
        for mark in marks(&person) {
            places.entry(mark).or_insert(place);
        }
        if known.is_none() {
            let (name, is_new) = (person.name, history.gap().is_none());
            contributors.push(Contributor { name, is_new });
        }
    }

    let earlier = history.commits_before_range();
    let mut recognise = |people| {
        for mark in mapped(mailmap, people).iter().flat_map(marks) {
            if let Some(&place) = places.get(&mark) {
                contributors[place].is_new = false;
            }
        }
        contributors.iter().all(|person| !person.is_new)
    };
    let authors = earlier.iter().filter_map(|it| Some(it.row()?.git_author()));
    let authors = FxHashSet::from_iter(authors).into_iter();
    let authors = authors
        .map(|id| history.messages().person(id))
        .map(|it| Person {
            name: it.name.to_owned(),
            email: it.email.to_owned(),
        });
    // Co-authors are not indexed, so the earlier messages are read only if someone still looks new.
    if !recognise(authors.collect()) {
        let commits = earlier.iter().filter_map(|it| objects.commit(it.id()));
        recognise(commits.flat_map(|it| co_authors_in(&it.message)).collect());
    }
    contributors.sort_by_cached_key(|person| text::fold(&person.name));
    contributors
}

/// Whoever merges or copies a change did not write it.
fn people_of(objects: &Objects<'_>, work: &[EntryRef<'_>]) -> Vec<Person> {
    let mut people = Vec::new();
    let mut seen = FxHashSet::default();
    for &entry in work {
        let mut sources = entry.originals();
        if sources.is_empty() {
            sources.push(entry);
        }
        for source in sources.into_iter().filter(|it| seen.insert(it.id())) {
            for (_, commit, message) in detail::git_messages(objects, source) {
                people.extend((commit.parents.len() < 2).then_some(commit.author));
                people.extend(message.co_authors());
            }
        }
    }
    people
}

fn mapped(mailmap: &Mailmap, people: Vec<Person>) -> Vec<Person> {
    let names = mailmap.names(people.iter().map(|it| (&*it.name, &*it.email)));
    let renamed = |(person, name)| Person { name, ..person };
    people.into_iter().zip(names).map(renamed).collect()
}
