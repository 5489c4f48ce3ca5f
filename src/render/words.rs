//! What entries, targets, matches and gaps are called.

use std::borrow::Cow;

use crate::history::{CommitRef, EntryRef, Gap, Kind, Target};
use crate::model::Space;
use crate::query::{Match, NearMisses, Progress, Query, Task};
use crate::story::LineName;
use crate::text;

/// Stands for the repository of a foreign entry's bare numbers.
pub const UNKNOWN_REPO: &str = "unknown";
/// A cited hash may be another project's, so more of it is shown than of an entry's.
const CITED_HASH_DIGITS: usize = 10;

/// `#12`, `!12` or `D12`.
pub fn label(entry: EntryRef<'_>) -> Option<String> {
    Some(format!(
        "{}{}",
        entry.platform().sigil(Space::Pull),
        entry.number()?
    ))
}

/// The label, or else the short hash.
pub fn name(entry: EntryRef<'_>) -> String {
    label(entry).unwrap_or_else(|| entry.commit().id().short())
}

pub const LACKS_CONTENTS: &str =
    "some files are not in this clone, so the answers that need them rest on messages and ancestry";

pub const MAY_FETCH: &str = "this is a partial clone, so git may fetch what it lacks";

pub fn title(entry: EntryRef<'_>) -> &str {
    match entry.title() {
        "" => "(no title)",
        title => title,
    }
}

/// What stands for an entry in a list, where many titles could be "Merge branch".
pub fn row_title(entry: EntryRef<'_>) -> &str {
    entry.title_row().topic_summary().unwrap_or(title(entry))
}

/// For an entry that is not on the viewed branch.
pub fn whereabouts(entry: EntryRef<'_>) -> &str {
    entry
        .own_main_release()
        .map_or("other branch", |tag| tag.name())
}

pub fn line_name(name: LineName<'_>) -> Cow<'_, str> {
    match name {
        LineName::Branch(branch) => branch.name().into(),
        LineName::OfTag(tag) => {
            let numbers = tag.line().iter().map(|number| format!("{number}."));
            numbers.chain(["x".to_owned()]).collect()
        }
    }
}

/// How a target is written for people, and typed as a query.
pub fn target_name(from: EntryRef<'_>, target: &Target) -> String {
    match target {
        Target::Own { number, space } => format!("{}{number}", from.platform().sigil(*space)),
        Target::OtherRepo {
            repo,
            number,
            space,
        } => match from.platform().sigil(*space) {
            "!" => format!("{repo}!{number}"),
            _ => format!("{repo}#{number}"),
        },
        Target::UnknownRepo { number } => format!("{UNKNOWN_REPO}#{number}"),
        Target::Key(key) => key.clone(),
        Target::Commit(hash) => text::prefix(hash, CITED_HASH_DIGITS).to_owned(),
        Target::OtherCommit { repo, hash } => {
            format!("{repo}@{}", text::prefix(hash, CITED_HASH_DIGITS))
        }
    }
}

pub fn match_word(why: Match) -> &'static str {
    match why {
        Match::Number => "number",
        Match::Commit => "commit",
        Match::Fixes => "fixes",
        Match::MayFix => "may fix",
        Match::Changelog => "changelog",
        Match::Reverts => "reverts",
        Match::Backports => "backports",
        Match::Includes => "includes",
        Match::Mentions => "mentions",
        Match::Text => "text",
        Match::Batch => "batch",
        Match::Prefix => "prefix",
        Match::Title => "title",
        Match::Similar => "similar",
        Match::NearMiss => "near miss",
        Match::Issue => "issue",
        Match::Body => "body",
    }
}

pub fn near_misses(near: &NearMisses) -> String {
    let NearMisses { found, words, .. } = near;
    format!("No match. These near misses have {found} of the {words} words")
}

/// For a hit that a reader might take for the PR with the number, or for the issue's fix.
pub fn caveat(entry: EntryRef<'_>, why: Match, typed: &str) -> Option<String> {
    let all_it_does = match why {
        Match::Mentions => "mentions it",
        Match::Text => "has it somewhere in its text, where it may mean anything",
        Match::Batch => "was tested with it",
        _ => return None,
    };
    let (typed, name) = (text::clean_line(typed.trim()), name(entry));
    Some(format!(
        "No entry is {typed} or says that it fixes it. {name} only {all_it_does}."
    ))
}

/// For a commit that users had before the entry that landed it here.
pub fn released_ahead(entry: EntryRef<'_>, commit: CommitRef<'_>) -> Option<String> {
    let release = entry.release_ahead(commit)?;
    Some(format!(
        "Commit {} is in {} already. What follows is about {}, which merged it later.",
        commit.id().short(),
        text::clean_line(release.name()),
        name(entry)
    ))
}

/// The commit, if a plain merge landed it. Such a merge's own title says little of any one line.
pub fn writer<'a>(entry: EntryRef<'_>, commit: CommitRef<'a>) -> Option<CommitRef<'a>> {
    Some(commit).filter(|it| entry.kind() == Kind::Merge && it.id() != entry.commit().id())
}

/// How much of a file an entry was found by.
#[derive(Clone, Copy)]
pub enum Sought {
    Line,
    Lines,
}

impl Sought {
    pub fn by(query: &Query) -> Self {
        if query.has_line_range() {
            Self::Lines
        } else {
            Self::Line
        }
    }
}

pub fn written_by(entry: EntryRef<'_>, commit: CommitRef<'_>, sought: Sought) -> Option<String> {
    let commit = writer(entry, commit)?;
    let deed = match sought {
        Sought::Line => "wrote the line",
        Sought::Lines => "changed those lines",
    };
    Some(format!(
        "{} {deed} in {} “{}”, which {} merged.",
        commit.author(),
        commit.id().short(),
        commit.row()?.title(),
        name(entry)
    ))
}

pub fn scanning(progress: Progress) -> String {
    let task = match progress.task {
        Task::Search => "searching",
        Task::Plan => "planning",
    };
    format!("{task}… {}%", 100 * progress.done / progress.total.max(1))
}

pub fn gap_warning(gap: Gap) -> String {
    match gap {
        Gap::Unreadable { count, example } => format!(
            "cannot read {} (such as {}), so history is incomplete; run git fsck",
            text::counted(count, "commit"),
            example.short()
        ),
        Gap::Shallow => {
            "shallow clone: history is cut and releases may be incomplete; run git fetch --unshallow".to_owned()
        }
    }
}
