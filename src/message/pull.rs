//! What the parser makes of a message.

use super::formats::FormatId;
use super::markup::Markup;
use super::refs::{self, Claim, ClosingWords, Form, Reference};
use super::release_branch::is_release_branch;
use super::release_note::Note;
use super::{boilerplate, footers, title, trailers};
use crate::model::Person;
use crate::text;

/// One PR, or one ordinary commit, without its forge's decoration.
#[derive(Clone, Debug, Default)]
pub struct Pull {
    pub format: FormatId,
    pub number: Option<u32>,
    /// The repository that the message names for its own number. Like the other strings, it is
    /// empty when the message does not tell.
    pub repo: String,
    pub url: String,
    pub title: String,
    pub author: String,
    pub branch: String,
    pub reviewers: Vec<String>,
    pub batch: Vec<u32>,
    /// The batch holds more than `limits::BATCH` PRs, and the rest are left out.
    pub batch_cut: bool,
    pub body: String,
    pub trailers: Vec<String>,
    pub release_note: Note,
    /// The text of each `BREAKING CHANGE:` footer, also of the commits that a squash lists.
    pub breaking: Vec<String>,
    /// The kind of change that a trailer or the format states, in lower case, such as `fixed`.
    pub category: String,
    pub refs: Vec<Reference>,
    /// The message cites more than `limits::REFERENCES` targets.
    pub refs_cut: bool,
}

impl Pull {
    pub fn markup(&self) -> Markup {
        self.format.markup_of(&self.body)
    }

    /// Everyone credited by `Co-authored-by:`, once each. A squash may have these under each commit.
    pub fn co_authors(&self) -> Vec<Person> {
        let mut seen = rustc_hash::FxHashSet::default();
        let is_new = |person: &Person| {
            let identity = if person.email.is_empty() {
                &person.name
            } else {
                &person.email
            };
            seen.insert(identity.to_lowercase())
        };
        text::lines(&self.body)
            .chain(self.trailers.iter().map(String::as_str))
            .filter_map(trailers::co_author)
            .filter(is_new)
            .collect()
    }

    /// The conventional changes that the description lists, such as a squash's `* feat: add tails`.
    pub fn listed_changes(&self) -> Vec<&str> {
        footers::listed_changes(&self.body)
    }

    /// The title of each commit that a squash lists, conventional or not.
    pub fn listed_titles(&self) -> Vec<&str> {
        footers::listed_titles(&self.body)
    }

    /// The `BREAKING CHANGE:` footers, each with the listed change that it stands under.
    pub fn breaking_by_change(&self) -> Vec<(Option<&str>, String)> {
        footers::breaking_by_change(&self.body)
    }

    /// Whether its own words say that it copies only a part of what it names.
    pub fn is_partial_backport(&self) -> bool {
        let says_so = |text: &str| {
            let text = text.to_ascii_lowercase();
            let mut rests = text
                .split("partial")
                .skip(1)
                .map(|rest| rest.trim_start_matches("ly").trim_start());
            rests.any(|rest| {
                ["cherry", "backport", "back-port", "pick"]
                    .iter()
                    .any(|it| rest.starts_with(it))
            })
        };
        self.refs.iter().any(|it| it.claim == Claim::Backports)
            && (says_so(&self.title) || says_so(&self.body))
    }

    /// For a merge, whether its title or its PR's branch names a release branch as what it brings in.
    pub fn merges_release_branch(&self) -> bool {
        let tag = self.title.strip_prefix("Merge tag '");
        let tag = tag.and_then(|rest| Some(rest.split_once('\'')?.0));
        let source = title::merged_branches(&self.title).map(|sides| sides.source);
        // People also name a PR's branch for the release that they prepare on it.
        let branch = Some(&*self.branch).filter(|_| title::announces_merge(&self.title));
        source.or(tag).or(branch).is_some_and(is_release_branch)
    }

    /// Every number that it cites on some forge. Only the history tells which forge it is on.
    pub fn cited_numbers(&self) -> impl Iterator<Item = u32> {
        let number = |reference: &Reference| match reference.form {
            Form::Commit => None,
            Form::Key => text::whole_number(reference.name.rsplit(['-', '#']).next()?),
            Form::Hash | Form::Bang | Form::Pull | Form::Issue => Some(reference.number),
        };
        let in_title = self.number.filter(|_| self.format.may_be_typed());
        self.refs.iter().filter_map(number).chain(in_title)
    }

    pub fn closing_words(&self) -> ClosingWords {
        ClosingWords::of(&self.texts(), &self.refs, self.number)
    }

    /// Whether a footer, its release note or a change that it lists says that users must act.
    pub fn warns_of_break(&self) -> bool {
        let lists_one = || self.listed_changes().into_iter().any(title::marks_a_break);
        !self.breaking.is_empty()
            || self.release_note.requires_action()
            || (self.body.contains("!: ") && lists_one())
    }

    /// Whether it says that it fixes an advisory, or came from an advisory's private fork.
    pub fn fixes_advisory(&self) -> bool {
        let is_fixed = |it: &Reference| {
            it.form == Form::Key && it.claim.is_fix() && refs::advisory_in(&it.name).is_some()
        };
        self.format.is_advisory() || self.refs.iter().any(is_fixed)
    }

    /// The words around one of its references.
    pub fn quote(&self, reference: &Reference) -> String {
        refs::quote(&self.texts(), reference)
    }

    pub(super) fn texts(&self) -> refs::Texts<'_> {
        refs::Texts {
            platform: self.format.platform(),
            markup: self.markup(),
            title: &self.title,
            body: &self.body,
            trailers: &self.trailers,
            branch: &self.branch,
        }
    }

    /// The author's own words: no template headings, no note tag, and only the trailers that cite something.
    pub fn searchable_body(&self) -> String {
        let lines = text::lines(&self.body)
            .map(|line| boilerplate::is_template_heading(line).unwrap_or(line));
        let trailers = self
            .trailers
            .iter()
            .map(String::as_str)
            .filter(|line| trailers::may_cite(line));
        let mut text = String::with_capacity(self.body.len() + 1);
        lines
            .filter(|line| !line.starts_with("```"))
            .chain(trailers)
            .for_each(|line| text::push_line(&mut text, line));
        text
    }
}
