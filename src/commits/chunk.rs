//! A frozen batch of parsed commits: fixed-size records, with their text in arenas.

use std::hash::{Hash, Hasher};

use bytemuck::{Pod, Zeroable};
use memchr::memmem::Finder;

use super::{NodeId, PersonId};
use crate::message::title::{self, Layers};
use crate::message::{self, Cited, Claim, Form, FormatId, Place, Pull};
use crate::model::{Commit, Person, Time};
use crate::storage::column::{Column, Span};
use crate::text;

/// A yes-or-no fact about a record.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Flag {
    ByGitHub = 1,
    HasNote = 2,
    HasLogin = 4,
    AnnouncesBackport = 8,
    /// The message says that it brings in another repository's history.
    Syncs = 16,
}

/// One PR or ordinary commit.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Record {
    seconds: i64,
    /// See `Layers::key`.
    pub title_key: u64,
    /// The key of the title that this one undoes, or zero.
    pub undoes_key: u64,
    /// Author, author's date and title, which a cherry-pick keeps.
    pub twin_key: u64,
    pub node: NodeId,
    number: u32,
    pub(super) git_author: PersonId,
    pub(super) login: PersonId,
    /// Title, repository and address, a line each.
    text: Span,
    refs: Span,
    batch: Span,
    /// Where the title and the branch end in the record's search text.
    title_end: u16,
    branch_end: u16,
    /// Its place among the PRs of its commit.
    pub place_in_commit: u16,
    offset_minutes: i16,
    pub(super) format: u8,
    flags: u8,
    padding: [u8; 6],
}

impl Record {
    pub fn format(&self) -> FormatId {
        bytemuck::checked::cast(self.format)
    }

    pub fn has(&self, flag: Flag) -> bool {
        self.flags & flag as u8 != 0
    }

    pub fn number(&self) -> Option<u32> {
        Some(self.number).filter(|&number| number > 0)
    }

    pub fn time(&self) -> Time {
        Time {
            seconds: self.seconds,
            offset_minutes: self.offset_minutes,
        }
    }

    pub fn git_author(&self) -> PersonId {
        self.git_author
    }

    pub fn login(&self) -> Option<PersonId> {
        self.has(Flag::HasLogin).then_some(self.login)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct StoredRef {
    name: Span,
    url: Span,
    number: u32,
    claim: u8,
    form: u8,
    place: u8,
    padding: u8,
}

#[derive(Default)]
pub struct Chunk {
    pub(super) records: Column<Record>,
    pub(super) text: Column<u8>,
    pub(super) refs: Column<StoredRef>,
    pub(super) batches: Column<u32>,
    /// Each record's folded title, branch and body, end to end, so that one `memmem` scans them all.
    pub(super) search: Column<u8>,
    pub(super) search_ends: Column<u32>,
    /// Each whole number in that text, with its record. Scanning for a single digit would stop at every other line.
    pub(super) numbers: Column<[u32; 2]>,
}

impl Chunk {
    /// Calls `found` with each record whose search text holds `needle` at a place that `accept` takes.
    pub(super) fn scan(
        &self,
        needle: &Finder<'_>,
        accept: &impl Fn(&[u8], usize) -> bool,
        found: &mut impl FnMut(&Record),
    ) {
        let (text, ends, records) = (&*self.search, &*self.search_ends, &*self.records);
        let (mut from, mut row) = (0, 0);
        while let Some(step) = text.get(from..).and_then(|rest| needle.find(rest)) {
            let at = from + step;
            from = at + 1;
            if accept(text, at) {
                row += ends[row..]
                    .iter()
                    .take_while(|&&end| end as usize <= at)
                    .count();
                let Some((record, &end)) = records.get(row).zip(ends.get(row)) else {
                    return;
                };
                found(record);
                from = end as usize;
            }
        }
    }
}

/// A record together with the arenas that hold its text.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    chunk: &'a Chunk,
    index: usize,
    record: &'a Record,
}

impl std::ops::Deref for Row<'_> {
    type Target = Record;

    fn deref(&self) -> &Record {
        self.record
    }
}

impl<'a> Row<'a> {
    #[inline]
    pub(super) fn new(chunk: &'a Chunk, index: usize) -> Self {
        Self {
            chunk,
            index,
            record: &chunk.records[index],
        }
    }

    fn text(self, span: Span) -> &'a str {
        if span.len == 0 {
            ""
        } else {
            str::from_utf8(span.of(&self.chunk.text)).unwrap_or("")
        }
    }

    fn line(self, line: usize) -> &'a str {
        self.text(self.record.text)
            .split('\n')
            .nth(line)
            .unwrap_or("")
    }

    pub fn title(self) -> &'a str {
        self.line(0)
    }

    /// The repository that the message names for its own number.
    pub fn repo(self) -> &'a str {
        if self.record.text.of(&self.chunk.text).ends_with(b"\n\n") {
            ""
        } else {
            self.line(1)
        }
    }

    pub fn url(self) -> &'a str {
        self.line(2)
    }

    pub fn batch(self) -> &'a [u32] {
        self.record.batch.of(&self.chunk.batches)
    }

    pub fn is_untitled(self) -> bool {
        self.title_end == 0
    }

    /// Title, branch and body, a line each.
    #[inline]
    pub fn folded_text(self) -> &'a [u8] {
        let ends = &*self.chunk.search_ends;
        let start = self.index.checked_sub(1).map_or(0, |before| ends[before]);
        self.chunk
            .search
            .get(start as usize..ends[self.index] as usize)
            .unwrap_or_default()
    }

    #[inline]
    pub fn folded_title(self) -> &'a [u8] {
        self.folded_text()
            .get(..self.title_end.into())
            .unwrap_or_default()
    }

    #[inline]
    pub fn folded_branch(self) -> &'a [u8] {
        self.folded_text()
            .get(usize::from(self.title_end) + 1..self.branch_end.into())
            .unwrap_or_default()
    }

    pub fn ref_count(self) -> usize {
        self.record.refs.len as usize
    }

    pub fn reference(self, at: usize) -> Option<(Cited<'a>, Claim, Place)> {
        let stored = self.record.refs.of(&self.chunk.refs).get(at)?;
        let form = *Form::ALL.get(usize::from(stored.form))?;
        let cited = Cited {
            form,
            number: stored.number,
            name: self.text(stored.name),
            url: self.text(stored.url),
        };
        Some((
            cited,
            *Claim::ALL.get(usize::from(stored.claim))?,
            *Place::ALL.get(usize::from(stored.place))?,
        ))
    }
}

/// Parses commits into a chunk. People are numbered locally until the store adopts it.
#[derive(Default)]
pub struct ChunkBuilder {
    pub(super) chunk: Chunk,
    pub(super) people: super::People,
}

impl ChunkBuilder {
    pub fn add(&mut self, node: NodeId, commit: &Commit) {
        for (place, pull) in message::parse(commit).iter().enumerate() {
            let record = self.record(node, commit, pull);
            self.chunk.records.to_mut().push(Record {
                place_in_commit: place as u16,
                ..record
            });
        }
    }

    fn record(&mut self, node: NodeId, commit: &Commit, pull: &Pull) -> Record {
        let chunk = &mut self.chunk;
        let mut keep = |text: &str| Span::push(&mut chunk.text, text.bytes());
        let text = keep(&[&*pull.title, &pull.repo, &pull.url].join("\n"));
        let refs = pull.refs.iter().map(|reference| StoredRef {
            name: keep(&reference.name),
            url: keep(&reference.url),
            number: reference.number,
            claim: reference.claim as u8,
            form: reference.form as u8,
            place: reference.place as u8,
            padding: 0,
        });
        let refs = Span::push(&mut chunk.refs, refs);

        let search = chunk.search.to_mut();
        let start = search.len();
        let mut add_line = |line: &str| {
            text::fold_into(line, search);
            search.push(b'\n');
            u16::try_from(search.len() - 1 - start).unwrap_or(u16::MAX)
        };
        let (title_end, branch_end) = (add_line(&pull.title), add_line(&pull.branch));
        add_line(&pull.searchable_body());
        let head = str::from_utf8(&search[start..start + usize::from(branch_end)]).unwrap_or("");
        let flags = [
            (Flag::ByGitHub, commit.by_github),
            (Flag::HasNote, pull.release_note.text().is_some()),
            (Flag::HasLogin, !pull.author.is_empty()),
            (Flag::AnnouncesBackport, title::announces_backport(head)),
            (
                Flag::Syncs,
                title::announces_sync(&pull.title) || pull.body.contains("git-subtree-"),
            ),
        ];
        let row = chunk.search_ends.len() as u32;
        chunk
            .numbers
            .to_mut()
            .extend(text::lone_numbers(&search[start..]).map(|number| [number, row]));
        chunk.search_ends.to_mut().push(search.len() as u32);

        let (layers, git_author) = (Layers::of(&pull.title), self.people.number(&commit.author));
        let mut twin = rustc_hash::FxHasher::default();
        (&commit.author.email, commit.authored.seconds, layers.key()).hash(&mut twin);
        Record {
            seconds: commit.committed.seconds,
            offset_minutes: commit.committed.offset_minutes,
            title_key: layers.key(),
            undoes_key: layers.undone().map_or(0, Layers::key),
            twin_key: twin.finish(),
            node,
            number: pull.number.unwrap_or(0),
            git_author,
            login: if pull.author.is_empty() {
                git_author
            } else {
                self.people.number(&Person {
                    name: pull.author.clone(),
                    email: String::new(),
                })
            },
            text,
            refs,
            batch: Span::push(&mut chunk.batches, pull.batch.iter().copied()),
            title_end,
            branch_end,
            format: bytemuck::cast(pull.format),
            flags: flags
                .into_iter()
                .map(|(flag, set)| flag as u8 * u8::from(set))
                .sum(),
            ..Record::zeroed()
        }
    }
}
