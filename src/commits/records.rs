//! Parsed messages in flat columns: how they are added, stored and read.

use std::hash::{Hash, Hasher};
use std::num::NonZeroU32;

use memchr::memmem::Finder;

use super::index::{By, Indexes};
use super::people::{PeopleSeen, PersonId, PersonRef};
use super::record::{Committer, Flag, Flags, Record, StoredReference};
use crate::message::title::{self, Layers};
use crate::message::{Cited, Claim, Form, FormatId, Place, Pull, Reference, Role};
use crate::model::{Commit, Time};
use crate::storage::{Column, FileReader, FileWriter, Lists, Miss, Texts, numbering};
use crate::text;

numbering! {
    /// One parsed message. A commit has one, or several when it merged a batch of PRs.
    RowId
}

/// Positions here count from the start of one segment. Each of the lists has one item for each record.
#[derive(Clone, Default)]
pub struct Records {
    records: Column<Record>,
    /// Title, repository and address, a line each.
    headings: Texts,
    references: Lists<StoredReference>,
    /// For each item of `references`, its name and its address, a line each.
    reference_names: Texts,
    batches: Lists<u32>,
    /// Folded title, branch and body, end to end, so that one `memmem` scans them all.
    search: Texts,
    indexes: Indexes,
    people: Texts,
    /// Few records need one, so these are not part of `Record`. They are sorted by row.
    committers: Column<Committer>,
}

impl Records {
    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn people_count(&self) -> usize {
        self.people.len()
    }

    pub fn person(&self, at: usize) -> PersonRef<'_> {
        PersonRef::stored_in(&self.people, at)
    }

    /// The size of the largest column.
    pub fn text_bytes(&self) -> usize {
        let texts = [&self.search, &self.headings, &self.reference_names];
        texts.iter().map(|texts| texts.items().len()).sum()
    }

    /// `first_person` is the number of people in older segments.
    #[inline(always)]
    pub fn row(&self, at: usize, first_person: usize) -> Row<'_> {
        Row {
            records: self,
            record: self.records.get(at),
            at: at as u32,
            first_person: first_person as u32,
        }
    }

    pub fn check(&self) {
        self.records.all();
        self.references.check();
        self.reference_names.check();
    }

    /// Calls `found` with each record whose search text holds `needle` at a place that `accept` takes.
    pub fn scan(
        &self,
        needle: &Finder<'_>,
        accept: &impl Fn(&[u8], usize) -> bool,
        mut found: impl FnMut(usize),
    ) {
        let (text, ends) = (self.search.items().all(), self.search.ends());
        let (mut from, mut row) = (0, 0);
        while let Some(step) = text.get(from..).and_then(|rest| needle.find(rest)) {
            let at = from + step;
            from = at + 1;
            if accept(text, at) {
                let passed = ends[row..].iter().take_while(|&&end| end as usize <= at);
                row += passed.count();
                let Some(&end) = ends.get(row) else { return };
                found(row);
                from = end as usize;
            }
        }
    }

    pub fn indexes(&self) -> &Indexes {
        &self.indexes
    }

    pub fn write<'a>(&'a self, file: &mut FileWriter<'a>) {
        self.people.write(file, "people");
        file.column("records", &self.records);
        self.headings.write(file, "headings");
        self.references.write(file, "references");
        self.reference_names.write(file, "reference names");
        self.batches.write(file, "batches");
        self.search.write(file, "search text");
        self.indexes.write(file);
        file.column("committers", &self.committers);
    }

    pub fn read(file: &mut FileReader) -> Result<Self, Miss> {
        let people = Texts::read(file, "people")?;
        let records: Column<Record> = file.column("records")?;
        let (people_count, rows) = (people.len(), records.len());
        let names_people =
            move |record: &Record| (record.git_author.max(record.login) as usize) < people_count;
        let records = Self {
            people,
            records: records.requiring(names_people),
            headings: Texts::read(file, "headings")?,
            references: Lists::read(file, "references")?,
            reference_names: Texts::read(file, "reference names")?,
            batches: Lists::read(file, "batches")?,
            search: Texts::read(file, "search text")?,
            indexes: Indexes::read(file, rows)?,
            committers: file
                .column("committers")?
                .requiring(move |found: &Committer| (found.person as usize) < people_count),
        };
        if records.search.len() != rows {
            return Err(Miss::Malformed("search text"));
        }
        Ok(records)
    }
}

/// Records that are still being added to, and so can't be looked up yet.
#[derive(Clone, Default)]
pub struct RecordsBuilder {
    built: Records,
    people: PeopleSeen,
}

impl RecordsBuilder {
    pub fn so_far(&self) -> &Records {
        &self.built
    }

    pub fn add(&mut self, commit: &Commit, pull: &Pull) {
        self.add_references(pull);
        let [title_end, branch_end] = self.add_search_text(pull);
        let built = &mut self.built;
        let row = built.len();
        built
            .headings
            .push_lines(&[&pull.title, &pull.repo, &pull.url]);

        let head = &built.search.get(row)[..branch_end.into()];
        let announces_backport = str::from_utf8(head).is_ok_and(title::announces_backport);
        let syncs = title::announces_sync(&pull.title) || pull.body.contains("git-subtree-");
        let is_by_name = |cited: &Reference| {
            cited.place == Place::Branch || (!cited.name.is_empty() && cited.form != Form::Commit)
        };
        let layers = Layers::of(&pull.title);
        let flags = Flags::of(&[
            (Flag::ByGitHub, commit.by_github),
            (Flag::HasNote, pull.release_note.text().is_some()),
            (Flag::HasLogin, !pull.author.is_empty()),
            (Flag::NamesRepo, !pull.repo.is_empty()),
            (Flag::CitesByName, pull.refs.iter().any(is_by_name)),
            (Flag::AnnouncesBackport, announces_backport),
            (Flag::Syncs, syncs),
            (Flag::Undoes, layers.undone().is_some()),
        ]);
        let mut place = |name, email| {
            self.people
                .place(PersonRef { name, email }, &mut built.people)
        };
        let git_author = place(&commit.author.name, &commit.author.email);
        let login = match &*pull.author {
            "" => git_author,
            login => place(login, ""),
        };
        if let Some(committer) = &commit.committer
            && commit.parents.len() == 1
            && pull.format.role() != Role::Commit
        {
            let (row, person) = (row as u32, place(&committer.name, &committer.email));
            built.committers.to_mut().push(Committer { row, person });
        }
        let title_key = layers.key();
        let mut twin = rustc_hash::FxHasher::default();
        (&commit.author.email, commit.authored.seconds, title_key).hash(&mut twin);
        let rare = Flag::RARE.into_iter().filter(|&flag| flags.has(flag));
        built
            .indexes
            .add(By::RareFlag, row, rare.map(|flag| flag as u32));
        if title_end > 0 {
            built.indexes.add(By::TitleKey, row, [title_key as u32]);
            built.indexes.add(By::TwinKey, row, [twin.finish() as u32]);
        }
        built.records.to_mut().push(Record {
            seconds: commit.committed.seconds,
            title_key,
            undoes_key: layers.undone().map_or(0, Layers::key),
            twin_key: twin.finish(),
            number: pull.number.and_then(NonZeroU32::new),
            git_author,
            login,
            title_end,
            branch_end,
            offset_minutes: commit.committed.offset_minutes,
            format: pull.format,
            flags,
            padding: Default::default(),
        });
    }

    fn add_references(&mut self, pull: &Pull) {
        let built = &mut self.built;
        let stored = pull.refs.iter().map(|reference| StoredReference {
            number: reference.number,
            claim: reference.claim,
            form: reference.form,
            place: reference.place,
            padding: 0,
        });
        built.references.push_with(|all| all.extend(stored));
        for reference in &pull.refs {
            let lines = [&*reference.name, &reference.url];
            built.reference_names.push_lines(&lines);
        }
        built
            .indexes
            .add(By::BatchNumber, built.len(), pull.batch.iter().copied());
        built.batches.push(&pull.batch);
    }

    /// Returns where the title and the branch end in the text.
    fn add_search_text(&mut self, pull: &Pull) -> [u16; 2] {
        let built = &mut self.built;
        let ends = built.search.push_with(|search| {
            let start = search.len();
            let mut add_line = |line: &str| {
                text::fold_into(line, search);
                let end = u16::try_from(search.len() - start).unwrap_or(u16::MAX);
                search.push(b'\n');
                end
            };
            let ends = [add_line(&pull.title), add_line(&pull.branch)];
            add_line(&pull.searchable_body());
            ends
        });
        let row = built.len();
        built.indexes.add(
            By::LoneNumber,
            row,
            text::lone_numbers(built.search.get(row)),
        );
        ends
    }

    pub fn append(&mut self, other: &Records) {
        let built = &mut self.built;
        let rows_before = built.len();
        let people: Vec<_> = (0..other.people_count())
            .map(|at| self.people.place(other.person(at), &mut built.people))
            .collect();
        let records = other.records.all().iter().map(|record| Record {
            git_author: people[record.git_author as usize],
            login: people[record.login as usize],
            ..*record
        });
        built.records.to_mut().extend(records);
        let committers = other.committers.all().iter().map(|found| Committer {
            row: rows_before as u32 + found.row,
            person: people[found.person as usize],
        });
        built.committers.to_mut().extend(committers);
        built.headings.append(&other.headings);
        built.references.append(&other.references);
        built.reference_names.append(&other.reference_names);
        built.batches.append(&other.batches);
        built.search.append(&other.search);
        built.indexes.append(&other.indexes, rows_before);
    }

    pub fn finish(mut self) -> Records {
        self.built.indexes.sort();
        self.built
    }
}

/// One parsed message, read from its columns as each part is asked for.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    records: &'a Records,
    record: &'a Record,
    at: u32,
    first_person: u32,
}

impl<'a> Row<'a> {
    #[inline]
    pub fn has(self, flag: Flag) -> bool {
        self.record.flags.has(flag)
    }

    pub fn flags(self) -> Flags {
        self.record.flags
    }

    #[inline]
    pub fn format(self) -> FormatId {
        self.record.format
    }

    #[inline]
    pub fn number(self) -> Option<u32> {
        self.record.number.map(NonZeroU32::get)
    }

    /// The committer's date.
    #[inline]
    pub fn time(self) -> Time {
        Time {
            seconds: self.record.seconds,
            offset_minutes: self.record.offset_minutes,
        }
    }

    fn person(self, place: u32) -> PersonId {
        PersonId::at((self.first_person + place) as usize)
    }

    pub fn git_author(self) -> PersonId {
        self.person(self.record.git_author)
    }

    /// Who committed a PR that landed as one commit, unless that is its author or GitHub.
    pub fn other_committer(self) -> Option<PersonId> {
        let committers = &self.records.committers;
        let at = committers.position(self.at, |found| found.row)?;
        Some(self.person(committers.get(at).person))
    }

    /// The author as the message names them.
    pub fn login(self) -> Option<PersonId> {
        self.has(Flag::HasLogin)
            .then(|| self.person(self.record.login))
    }

    /// Equal for titles that name the same change. See `Layers::key`.
    pub fn title_key(self) -> u64 {
        self.record.title_key
    }

    /// The key of the title that this one undoes.
    pub fn undoes_key(self) -> Option<u64> {
        Some(self.record.undoes_key).filter(|&key| key != 0)
    }

    /// Equal for commits with one author, author's date and title, all of which a cherry-pick keeps.
    pub fn twin_key(self) -> u64 {
        self.record.twin_key
    }

    fn heading(self, line: usize) -> &'a str {
        let mut lines = self.records.headings.text(self.at as usize).split('\n');
        lines.nth(line).unwrap_or("")
    }

    pub fn title(self) -> &'a str {
        self.heading(0)
    }

    /// The repository that the message names for its own number.
    pub fn repo(self) -> &'a str {
        if self.has(Flag::NamesRepo) {
            self.heading(1)
        } else {
            ""
        }
    }

    /// The address that the message gives for itself.
    pub fn url(self) -> &'a str {
        self.heading(2)
    }

    /// The PRs that it was tested with.
    pub fn batch(self) -> &'a [u32] {
        self.records.batches.get(self.at as usize)
    }

    pub fn is_untitled(self) -> bool {
        self.record.title_end == 0
    }

    /// Title, branch and body, a line each.
    #[inline]
    pub fn folded_text(self) -> &'a [u8] {
        self.records.search.get(self.at as usize)
    }

    #[inline]
    pub fn folded_title(self) -> &'a [u8] {
        let title = ..usize::from(self.record.title_end);
        self.folded_text().get(title).unwrap_or_default()
    }

    #[inline]
    pub fn folded_branch(self) -> &'a [u8] {
        let branch = usize::from(self.record.title_end) + 1..self.record.branch_end.into();
        self.folded_text().get(branch).unwrap_or_default()
    }

    /// What the message cites, in order.
    #[inline]
    pub fn references(self) -> impl Iterator<Item = (Cited<'a>, Claim, Place)> {
        let range = self.records.references.range(self.at as usize);
        range.map(move |at| self.reference_at(at))
    }

    pub fn reference(self, nth: usize) -> (Cited<'a>, Claim, Place) {
        self.reference_at(self.records.references.range(self.at as usize).start + nth)
    }

    #[inline]
    fn reference_at(self, at: usize) -> (Cited<'a>, Claim, Place) {
        let stored = self.records.references.items().get(at);
        // Most references are bare numbers, whose text is only the line break.
        let (name, url) = match self.records.reference_names.range(at).len() {
            ..=1 => ("", ""),
            _ => text::split_line(self.records.reference_names.text(at)),
        };
        let cited = Cited {
            form: stored.form,
            number: stored.number,
            name,
            url,
        };
        (cited, stored.claim, stored.place)
    }
}
