//! One JSON object for each entry. These structs are the public format: fields are only ever added.

use std::io::{self, Write};

use serde::Serialize;

use crate::detail::Description;
use crate::history::{EntryId, Index, Outgoing, TagId, Target};
use crate::model::{RefKind, Source, Status};
use crate::query::{Hit, Match};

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
    format: &'static str,
    nested_in: Option<String>,
    foreign: bool,
    batch: &'a [u32],
    release_note: Option<&'a str>,
    refs: Vec<Reference>,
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
struct Reference {
    kind: RefKind,
    repo: Option<String>,
    number: Option<u32>,
    key: Option<String>,
    commit: Option<String>,
    url: Option<String>,
    source: Source,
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

impl From<Outgoing> for Reference {
    fn from(
        Outgoing {
            kind,
            source,
            target,
            url,
            ..
        }: Outgoing,
    ) -> Self {
        let blank = Self {
            kind,
            repo: None,
            number: None,
            key: None,
            commit: None,
            url,
            source,
        };
        match target {
            Target::Number { repo, number, .. } => Self {
                repo,
                number: Some(number),
                ..blank
            },
            Target::Key(key) => Self {
                key: Some(key),
                ..blank
            },
            Target::Commit(hash) => Self {
                commit: Some(hash),
                ..blank
            },
        }
    }
}

pub fn write(
    out: &mut dyn Write,
    index: &Index,
    hit: Hit,
    description: &Description,
) -> io::Result<()> {
    let id = hit.entry;
    let (hash, number) = (
        |id: EntryId| index.commit(id).to_string(),
        |id: EntryId| index.entry(id).number,
    );
    let tag = |tag: TagId| index.releases.name(tag);
    let backport = |copy| Backport {
        number: number(copy),
        commit: hash(copy),
        first_release: index.first_release(copy).map(tag),
    };
    let entry = Entry {
        commit: hash(id),
        merged_at: index
            .row(id)
            .time()
            .zoned()
            .strftime("%Y-%m-%dT%H:%M:%S%:z")
            .to_string(),
        number: number(id),
        label: index.label(id),
        url: index.url(id),
        title: index.title_row(id).title(),
        body: &description.pull.body,
        author: index.author(id),
        format: index.row(id).format().name(),
        nested_in: index.entry(id).nested_in.map(hash),
        foreign: index.entry(id).foreign,
        batch: index.row(id).batch(),
        release_note: description.pull.release_note.text(),
        refs: index
            .references(id)
            .into_iter()
            .map(Reference::from)
            .collect(),
        backlinks: index
            .backlinks(id)
            .iter()
            .map(|link| Backlink {
                kind: link.kind,
                number: number(link.from),
                commit: hash(link.from),
            })
            .collect(),
        status: index.status(id),
        first_tag: index.first_tag(id).map(tag),
        first_release: index.first_release(id).map(tag),
        backports: index.backports(id).into_iter().map(backport).collect(),
        shipped_in: index.shipped_in(id).into_iter().map(tag).collect(),
        why: hit.why,
    };
    let mut line = serde_json::to_vec(&entry)?;
    line.push(b'\n');
    out.write_all(&line)
}
