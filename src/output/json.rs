//! The fields of an entry, for `--json` and `--format` alike. They are the public format, so
//! fields are only ever added.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::io::{self, Write};

use serde::Serialize;

use crate::detail::{self, Description};
use crate::history::{self, Branch, EntryRef, Tag, Target};
use crate::message::Bearing;
use crate::model::{RefKind, Source};
use crate::query::{Conflict, Fit, Match, Pick, Role};
use crate::render::{addresses, words};
use crate::story::{self, Evidence, Family, Route, State};

/// What the fields are taken from.
pub struct Record<'a> {
    pub entry: EntryRef<'a>,
    pub why: Option<Match>,
    /// It is called only for the fields that need it, since it may read from git.
    pub description: &'a dyn Fn() -> &'a Description,
    pub later: Option<&'a detail::Later>,
    pub run: Option<Run>,
    pub pick: Option<Step<'a>>,
    /// Kept because `shipped_in`, `branches` and `lines` all need it.
    pub family: OnceCell<Family<'a>>,
}

impl<'a> Record<'a> {
    /// For an entry by itself, which no query, blame or plan adds anything to.
    pub fn new(entry: EntryRef<'a>, description: &'a dyn Fn() -> &'a Description) -> Self {
        Self {
            entry,
            description,
            why: None,
            later: None,
            run: None,
            pick: None,
            family: OnceCell::new(),
        }
    }

    fn family(&self) -> &Family<'a> {
        self.family.get_or_init(|| Family::of(self.entry))
    }
}

/// An entry's part in a plan of picks.
#[derive(Clone, Copy, Serialize)]
pub struct Step<'a> {
    role: Role,
    result: &'static str,
    conflicts: &'a [String],
}

impl<'a> Step<'a> {
    pub fn new(pick: Pick, conflict: Option<&'a Conflict>) -> Self {
        Self {
            role: pick.role,
            result: if pick.fit == Fit::Clean {
                "clean"
            } else {
                "conflict"
            },
            conflicts: conflict.map_or(&[], |it| &it.paths),
        }
    }
}

/// The lines of a blamed file that an object stands for.
#[derive(Clone, Copy, Serialize)]
pub struct Run {
    pub start: u32,
    pub count: usize,
}

/// Appends one field's value as JSON.
pub type Field = fn(&Record<'_>, &mut Vec<u8>) -> serde_json::Result<()>;

/// Each value is worked out only when it is written, so a template pays only for what it names.
#[rustfmt::skip]
pub const FIELDS: &[(&str, Field)] = &[
    ("commit",        |it, out| put(out, hash(it.entry))),
    ("merged_at",     |it, out| put(out, merged_at(it.entry))),
    ("number",        |it, out| put(out, it.entry.number())),
    ("label",         |it, out| put(out, words::label(it.entry))),
    ("name",          |it, out| put(out, words::name(it.entry))),
    ("url",           |it, out| put(out, addresses::pull_page(it.entry))),
    ("title",         |it, out| put(out, it.entry.title())),
    ("body",          |it, out| put(out, &(it.description)().pull.body)),
    ("author",        |it, out| put(out, it.entry.author())),
    ("merged_by",     |it, out| put(out, it.entry.merged_by())),
    ("labels",        |it, out| put(out, Vec::from_iter(it.entry.labels()))),
    ("milestone",     |it, out| put(out, it.entry.milestone())),
    ("format",        |it, out| put(out, it.entry.format().name())),
    ("nested_in",     |it, out| put(out, it.entry.nested_in().map(hash))),
    ("foreign",       |it, out| put(out, it.entry.is_foreign())),
    ("batch",         |it, out| put(out, it.entry.row().batch())),
    ("release_note",  |it, out| put(out, (it.description)().pull.release_note.text())),
    ("notes",         |it, out| put(out, &(it.description)().notes)),
    ("refs",          |it, out| put(out, references(it.entry))),
    ("backlinks",     |it, out| put(out, backlinks(it.entry))),
    ("causes",        |it, out| put(out, causes(it.entry))),
    ("follow_ups",    |it, out| put(out, follow_ups(it.entry))),
    ("status",        |it, out| put(out, it.entry.status())),
    ("first_tag",     |it, out| put(out, it.entry.first_tag().map(Tag::name))),
    ("first_release", |it, out| put(out, it.entry.first_release().map(Tag::name))),
    ("backports",     |it, out| put(out, backports(it.entry))),
    ("shipped_in",    |it, out| put(out, shipped_in(it.family()))),
    ("later",         |it, out| put(out, it.later.map(|found| later(it.entry, found)))),
    ("branches",      |it, out| put(out, branches(it.family()))),
    ("run",           |it, out| put(out, it.run)),
    ("lines",         |it, out| put(out, lines(it.family()))),
    ("pick",          |it, out| put(out, it.pick)),
    ("match",         |it, out| put(out, it.why)),
];

fn put(out: &mut Vec<u8>, value: impl Serialize) -> serde_json::Result<()> {
    serde_json::to_writer(out, &value)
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
struct Named {
    number: Option<u32>,
    commit: String,
}

#[derive(Serialize)]
struct Backport<'a> {
    number: Option<u32>,
    commit: String,
    first_release: Option<&'a str>,
    branch: Option<&'a str>,
    evidence: Evidence,
}

#[derive(Serialize)]
struct Line<'a> {
    line: Cow<'a, str>,
    state: &'static str,
    by: Option<Named>,
    release: Option<&'a str>,
    route: Option<Route>,
    evidence: Option<Evidence>,
}

#[derive(Serialize)]
struct Later {
    added: usize,
    kept: usize,
    changed_by: Vec<Changer>,
}

#[derive(Serialize)]
struct Changer {
    number: Option<u32>,
    commit: String,
    lines: usize,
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
            Target::OtherCommit { repo, hash } => {
                return Self {
                    repo: Some(repo),
                    commit: Some(hash),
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

fn merged_at(entry: EntryRef<'_>) -> String {
    let time = entry.time().zoned();
    time.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
}

fn references(entry: EntryRef<'_>) -> Vec<Reference<'_>> {
    let cited = story::references(entry);
    cited.iter().map(|it| Reference::new(entry, it)).collect()
}

fn backlinks(entry: EntryRef<'_>) -> Vec<Backlink> {
    let backlinks = entry.backlinks().into_iter().map(|(from, kind)| Backlink {
        kind,
        number: from.number(),
        commit: hash(from),
    });
    backlinks.collect()
}

fn named(entry: EntryRef<'_>) -> Named {
    Named {
        number: entry.number(),
        commit: hash(entry),
    }
}

fn causes(entry: EntryRef<'_>) -> Vec<Named> {
    let all = entry.predecessors().into_iter();
    all.filter(|it| it.1 == Bearing::Cause)
        .map(|it| named(it.0))
        .collect()
}

fn follow_ups(entry: EntryRef<'_>) -> Vec<Named> {
    entry
        .successors()
        .into_iter()
        .map(|it| named(it.0))
        .collect()
}

fn backports(entry: EntryRef<'_>) -> Vec<Backport<'_>> {
    let backports = entry
        .backports()
        .into_iter()
        .map(|(copy, evidence)| Backport {
            evidence,
            number: copy.number(),
            commit: hash(copy),
            first_release: copy.first_release().map(Tag::name),
            branch: copy.release_branch().map(Branch::name),
        });
    backports.collect()
}

fn shipped_in<'a>(family: &Family<'a>) -> Vec<&'a str> {
    family.shipped_in().into_iter().map(Tag::name).collect()
}

fn later(entry: EntryRef<'_>, later: &detail::Later) -> Later {
    let changers = later.changed_by.iter().map(|changer| Changer {
        number: entry.other(changer.entry).number(),
        commit: hash(entry.other(changer.entry)),
        lines: changer.lines,
    });
    Later {
        added: later.added,
        kept: later.kept_lines(),
        changed_by: changers.collect(),
    }
}

fn branches<'a>(family: &Family<'a>) -> Vec<&'a str> {
    family.branches().map(Branch::name).collect()
}

fn lines<'a>(family: &Family<'a>) -> Vec<Line<'a>> {
    let entry = family.entry();
    let lines = family.lines().into_iter().map(|row| Line {
        line: words::line_name(row.name),
        state: match row.standing.state {
            State::Has => "has",
            State::PartlyReverted | State::PartlyCopied => "part",
            State::Reverted => "reverted",
            State::Missing if row.is_unaffected => "not-affected",
            State::Missing => "missing",
        },
        by: row.standing.by().map(|id| named(entry.other(id))),
        release: row.releases.first().map(|tag| tag.name()),
        route: row.route,
        evidence: row.standing.evidence,
    });
    lines.collect()
}

/// Writes every field, as one object on one line.
pub fn write(out: &mut dyn Write, record: &Record<'_>) -> io::Result<()> {
    let mut line = Vec::new();
    for (name, field) in FIELDS {
        line.push(if line.is_empty() { b'{' } else { b',' });
        put(&mut line, name)?;
        line.push(b':');
        field(record, &mut line)?;
    }
    line.extend(b"}\n");
    out.write_all(&line)
}
