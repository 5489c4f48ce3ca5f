//! One JSON object for each entry. These structs are the public format: fields are only ever added.

use std::io::{self, Write};

use serde::Serialize;

use crate::detail::Description;
use crate::history::{self, EntryRef, Story, Tag, Target};
use crate::model::{RefKind, Source, Status};
use crate::query::Match;
use crate::render::{addresses, words};

#[derive(Serialize)]
struct Entry<'a> {
    commit: String,
    merged_at: String,
    number: Option<u32>,
    label: Option<String>,
    url: Option<String>,
    title: &'a str,
    body: &'a str,
    author: &'a str,
    merged_by: Option<&'a str>,
    labels: Vec<&'a str>,
    milestone: Option<&'a str>,
    format: &'static str,
    nested_in: Option<String>,
    foreign: bool,
    batch: &'a [u32],
    release_note: Option<&'a str>,
    refs: Vec<Reference<'a>>,
    backlinks: Vec<Backlink>,
    status: Status,
    first_tag: Option<&'a str>,
    first_release: Option<&'a str>,
    backports: Vec<Backport<'a>>,
    shipped_in: Vec<&'a str>,
    #[serde(rename = "match")]
    why: Option<Match>,
}

#[derive(Serialize)]
struct Reference<'a> {
    kind: RefKind,
    repo: Option<String>,
    number: Option<u32>,
    key: Option<String>,
    commit: Option<String>,
    url: Option<String>,
    source: Source,
    title: Option<&'a str>,
}

#[derive(Serialize)]
struct Backlink {
    kind: RefKind,
    number: Option<u32>,
    commit: String,
}

#[derive(Serialize)]
struct Backport<'a> {
    number: Option<u32>,
    commit: String,
    first_release: Option<&'a str>,
}

impl<'a> Reference<'a> {
    fn new(from: EntryRef<'a>, reference: &history::Reference<'a>) -> Self {
        let blank = Self {
            kind: reference.kind,
            repo: None,
            number: None,
            key: None,
            commit: None,
            url: addresses::reference_page(from, reference),
            source: reference.source,
            title: from.title_of(reference),
        };
        let (repo, number) = match reference.target.clone() {
            Target::Own { number, .. } => (None, number),
            Target::OtherRepo { repo, number, .. } => (Some(repo), number),
            Target::UnknownRepo { number } => (Some(words::UNKNOWN_REPO.to_owned()), number),
            Target::Key(key) => {
                return Self {
                    key: Some(key),
                    ..blank
                };
            }
            Target::Commit(hash) => {
                return Self {
                    commit: Some(hash),
                    ..blank
                };
            }
        };
        Self {
            repo,
            number: Some(number),
            ..blank
        }
    }
}

fn hash(entry: EntryRef<'_>) -> String {
    entry.commit().id().to_string()
}

pub fn write(
    out: &mut dyn Write,
    entry: EntryRef<'_>,
    why: Option<Match>,
    description: &Description,
) -> io::Result<()> {
    let backlinks = entry.backlinks().into_iter().map(|link| Backlink {
        kind: link.kind,
        number: entry.other(link.from).number(),
        commit: hash(entry.other(link.from)),
    });
    let backports = entry.backports().into_iter().map(|copy| Backport {
        number: copy.number(),
        commit: hash(copy),
        first_release: copy.first_release().map(Tag::name),
    });
    let references = history::references(entry);
    let object = Entry {
        commit: hash(entry),
        merged_at: entry
            .time()
            .zoned()
            .strftime("%Y-%m-%dT%H:%M:%S%:z")
            .to_string(),
        number: entry.number(),
        label: words::label(entry),
        url: addresses::pull_page(entry),
        title: entry.title(),
        body: &description.pull.body,
        author: entry.author(),
        merged_by: entry.merged_by(),
        labels: entry.labels().collect(),
        milestone: entry.milestone(),
        format: entry.format().name(),
        nested_in: entry.nested_in().map(hash),
        foreign: entry.is_foreign(),
        batch: entry.row().batch(),
        release_note: description.pull.release_note.text(),
        refs: references
            .iter()
            .map(|cited| Reference::new(entry, cited))
            .collect(),
        backlinks: backlinks.collect(),
        status: entry.status(),
        first_tag: entry.first_tag().map(Tag::name),
        first_release: entry.first_release().map(Tag::name),
        backports: backports.collect(),
        shipped_in: Story::of(entry)
            .shipped_in()
            .into_iter()
            .map(Tag::name)
            .collect(),
        why,
    };
    let mut line = serde_json::to_vec(&object)?;
    line.push(b'\n');
    out.write_all(&line)
}
