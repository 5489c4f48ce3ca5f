//! Parsed messages in flat columns, and how they are stored and scanned.

use memchr::memmem::Finder;

use super::index::{By, Indexes};
use super::people::PersonRef;
use super::record::{Byline, Committer, Keys, Record, StoredReference};
use crate::storage::{Column, FileReader, FileWriter, Lists, Miss, Texts};

/// Positions here count from the start of one segment. Each of the lists has one item for each record.
#[derive(Clone, Default)]
pub struct Records {
    pub(super) records: Column<Record>,
    /// Whether a record is an ordinary commit that cites nothing. Most are, and a pass over all
    /// of them is far quicker in these bytes than in the records.
    pub(super) are_plain: Column<bool>,
    /// The keys and the bylines are apart from the records too, so that a pass reads only what it needs.
    pub(super) keys: Column<Keys>,
    pub(super) bylines: Column<Byline>,
    /// Title, repository, address, summary and category, a line each.
    pub(super) headings: Texts,
    pub(super) references: Lists<StoredReference>,
    /// For each item of `references`, its name and its address, a line each.
    pub(super) reference_names: Texts,
    pub(super) batches: Lists<u32>,
    /// Folded title, branch and body, end to end, so that one `memmem` scans them all.
    pub(super) search: Texts,
    pub(super) indexes: Indexes,
    pub(super) people: Texts,
    /// Few records need one, so these are not part of `Record`. They are sorted by row.
    pub(super) committers: Column<Committer>,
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

    #[inline(always)]
    pub fn is_plain(&self, at: usize) -> bool {
        *self.are_plain.get(at)
    }

    pub fn check(&self) {
        self.are_plain.all();
        self.records.all();
        self.keys.all();
        self.bylines.all();
        self.references.check();
        self.reference_names.check();
        for by in [By::TitleKey, By::CitedNumber, By::CitedHash] {
            self.indexes.check(by);
        }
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
        file.column("plain records", &self.are_plain);
        file.column("keys", &self.keys);
        file.column("bylines", &self.bylines);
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
        let names_people = move |it: &Byline| {
            (it.git_author as usize) < people_count && it.login.fits(people_count)
        };
        let records = Self {
            people,
            records,
            are_plain: file.column("plain records")?,
            keys: file.column("keys")?,
            bylines: file.column("bylines")?.requiring(names_people),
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
