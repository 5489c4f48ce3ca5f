//! A handle for asking about one parsed message.

use std::num::NonZeroU32;

use super::people::PersonId;
use super::record::{Byline, Flag, Flags, Keys, Record};
use super::records::Records;
use crate::message::{Bearing, Cited, Claim, ClosingWords, Form, FormatId, Place};
use crate::model::{Platform, Time};
use crate::storage::numbering;
use crate::text;

numbering! {
    /// One parsed message. A commit has one, or several when it merged a batch of PRs.
    RowId
}

/// One parsed message, read from its columns as each part is asked for.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    records: &'a Records,
    record: &'a Record,
    at: u32,
    first_person: u32,
}

impl Records {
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
}

impl<'a> Row<'a> {
    /// The place that `reference` takes for the number in its title. No message has this many references.
    pub const TITLE_NUMBER: usize = u16::MAX as usize;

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

    /// Whether it ends its title in `(#12)` on a host where that is an issue. What GitHub itself
    /// committed stays a PR, since the project has then moved, or this is a mirror.
    #[inline]
    pub fn titles_an_issue_on(self, host: Option<Platform>) -> bool {
        host.is_some_and(|host| self.format().number_is_issue_on(host)) && !self.has(Flag::ByGitHub)
    }

    #[inline]
    pub fn format_on(self, host: Option<Platform>) -> FormatId {
        match self.titles_an_issue_on(host) {
            true => FormatId::plain(),
            false => self.format(),
        }
    }

    #[inline]
    pub fn pull_number_on(self, host: Option<Platform>) -> Option<NonZeroU32> {
        self.record
            .number
            .filter(|_| !self.titles_an_issue_on(host))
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

    fn byline(self) -> Byline {
        *self.records.bylines.get(self.at as usize)
    }

    pub fn git_author(self) -> PersonId {
        self.person(self.byline().git_author)
    }

    /// Who committed a PR that landed as one commit, unless that is its author or GitHub.
    pub fn other_committer(self) -> Option<PersonId> {
        let committers = &self.records.committers;
        let at = committers.position(self.at, |found| found.row)?;
        Some(self.person(committers.get(at).person))
    }

    /// The author as the message names them.
    pub fn login(self) -> Option<PersonId> {
        Some(self.person(self.byline().login.get()?))
    }

    fn keys(self) -> Keys {
        *self.records.keys.get(self.at as usize)
    }

    /// Equal for titles that name the same change. See `Layers::key`.
    pub fn title_key(self) -> u64 {
        self.keys().title
    }

    /// The key of the title that this one undoes.
    pub fn undoes_key(self) -> Option<u64> {
        Some(self.keys().undoes).filter(|&key| key != 0)
    }

    /// Equal for commits with one author, author's date and title, all of which a cherry-pick keeps.
    pub fn twin_key(self) -> u64 {
        self.keys().twin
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

    /// See `Pull::topic_summary`.
    pub fn topic_summary(self) -> Option<&'a str> {
        Some(self.heading(3)).filter(|summary| !summary.is_empty())
    }

    /// See `Pull::category`.
    pub fn category(self) -> &'a str {
        self.heading(4)
    }

    #[inline]
    pub fn closing_words(self) -> ClosingWords {
        self.record.closing_words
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
        if nth == Self::TITLE_NUMBER {
            let issue = Cited::numbered(Form::Issue, self.number().unwrap_or(0));
            return (issue, Claim::Mentions, Place::Title);
        }
        self.reference_at(self.records.references.range(self.at as usize).start + nth)
    }

    /// How the target of one of its references bears on it.
    pub fn bearing(self, nth: usize) -> Bearing {
        let stored = self.records.references.get(self.at as usize).get(nth);
        stored.map_or(Bearing::None, |it| it.bearing)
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
