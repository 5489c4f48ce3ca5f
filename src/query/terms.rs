//! A query and its terms.

use std::ops::RangeInclusive;

use super::dates;
use super::place::Place;
use crate::detail::Group;
use crate::git::Range;
use crate::model::{Space, Touch};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    pub terms: Vec<Term>,
    /// A list for each wanted path or followed file. `Searcher::prepare` fills it.
    pub pathspecs: Vec<Vec<String>>,
    /// The commits that changed the wanted lines, newest first. `Searcher::prepare` fills this too.
    pub touches: Vec<Touch>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub test: Test,
    pub excluded: bool,
    pub place: Option<Place>,
    /// A `|` stands before it.
    pub is_alternative: bool,
    /// With its minus sign. It is empty for a term that the command line's paths add.
    pub typed: String,
}

impl Term {
    pub fn wanting(filter: Filter) -> Self {
        Self {
            test: Test::Filter(filter),
            excluded: false,
            place: None,
            is_alternative: false,
            typed: String::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Number(Number),
    /// Folded. It may also be a commit's hash or a tracker's key, which only the index can tell.
    Word(String),
    /// Folded.
    Phrase(String),
    Filter(Filter),
}

impl Test {
    /// The text of a word, which unlike a phrase may be mistyped or in another form.
    pub fn word(&self) -> Option<&str> {
        match self {
            Self::Word(word) => Some(word),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    pub number: u32,
    /// Empty for this repository.
    pub repo: String,
    pub spelling: Spelling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// Digits alone: anything with that number.
    Bare,
    /// `#12`.
    Hash,
    /// `D12` or `T12`, which elsewhere than on Phabricator is a word.
    Lettered(Space),
    /// `!12` or a link, which nobody is still typing.
    Exact(Space),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Filter {
    Author(String),
    Since(dates::Bound),
    Until(dates::Bound),
    /// Pathspecs that count as one list.
    Path(Vec<String>),
    Follow(String),
    Range {
        typed: String,
        range: Range,
    },
    Line {
        path: String,
        line: u32,
    },
    Lines {
        path: String,
        lines: RangeInclusive<u32>,
    },
    /// These three are folded.
    Label(String),
    Milestone(String),
    MergedBy(String),
    Is(Property),
    Slow(Slow),
}

impl Filter {
    pub fn is_range(&self) -> bool {
        matches!(self, Self::Range { .. })
    }
}

/// The filters that `slow.rs` answers.
#[derive(Clone, Debug, PartialEq)]
pub enum Slow {
    Diff(String),
    In(String),
    Missing(String),
    Affects(String),
    Applies(String),
    Class(Group),
    Release(String),
    Is(Fate),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Pull,
    Direct,
    Bot,
    HasNote,
    /// This and `Fate` may read files, so the parser turns them into `Slow` filters.
    Class(Group),
    Fate(Fate),
}

/// The properties that rest on a change's story, and so may read files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Revert,
    Reverted,
    Backport,
    Backported,
    Unreleased,
}

pub const PROPERTIES: &[(&str, Property)] = &[
    ("is:pr", Property::Pull),
    ("is:direct", Property::Direct),
    ("is:fix", Property::Class(Group::Fixes)),
    ("is:security", Property::Class(Group::Security)),
    ("is:breaking", Property::Class(Group::ActionRequired)),
    ("is:revert", Property::Fate(Fate::Revert)),
    ("is:reverted", Property::Fate(Fate::Reverted)),
    ("is:backport", Property::Fate(Fate::Backport)),
    ("is:backported", Property::Fate(Fate::Backported)),
    ("is:bot", Property::Bot),
    ("is:unreleased", Property::Fate(Fate::Unreleased)),
    ("has:note", Property::HasNote),
];

impl Query {
    pub fn wanted(&self) -> impl Iterator<Item = &Test> {
        self.terms
            .iter()
            .filter(|term| !term.excluded)
            .map(|term| &term.test)
    }

    /// The terms that `|` joins, and each other term by itself.
    pub fn groups(&self) -> impl Iterator<Item = &[Term]> {
        self.terms.chunk_by(|_, next| next.is_alternative)
    }

    pub fn number(&self) -> Option<&Number> {
        self.wanted().find_map(|test| {
            if let Test::Number(number) = test {
                Some(number)
            } else {
                None
            }
        })
    }

    /// Each filter, and whether it is negated.
    pub fn filters(&self) -> impl Iterator<Item = (&Filter, bool)> {
        self.terms.iter().filter_map(|term| match &term.test {
            Test::Filter(filter) => Some((filter, term.excluded)),
            _ => None,
        })
    }

    pub fn slow_terms(&self) -> impl Iterator<Item = (&Slow, bool)> {
        self.filters()
            .filter_map(|(filter, excluded)| match filter {
                Filter::Slow(slow) => Some((slow, excluded)),
                _ => None,
            })
    }

    /// The texts that every hit adds or removes.
    pub fn diff_texts(&self) -> impl Iterator<Item = &str> {
        self.wanted().filter_map(|test| match test {
            Test::Filter(Filter::Slow(Slow::Diff(text))) => Some(&**text),
            _ => None,
        })
    }
}
