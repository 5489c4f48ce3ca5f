//! Narrows a range to the items of its notes, one reason after another.

use super::bounds::{Bounds, Ends};
use super::item::{Item, Line, Words};
use super::left_out::{LeftOut, Reason};
use super::repeats::{echoes, without_repeats};
use super::reverts::is_cancelled;
use super::routine::{is_release_commit, names_an_advisory};
use crate::detail::Group;
use crate::git::Objects;
use crate::history::{EntryRef, History, Kind};
use crate::story::State;

/// Up to one entry in this many, direct commits are the chores of a project that works by PRs.
const DIRECT_SHARE: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Include {
    /// Direct commits only where they matter.
    Pulls,
    CommitsToo,
}

pub struct Notes<'a> {
    /// In list order.
    pub items: Vec<Item<'a>>,
    /// Every entry that is new in the range and was not taken back, even if it has no line.
    pub work: Vec<EntryRef<'a>>,
    pub left_out: LeftOut,
}

/// `is_wanted` says which of the listed entries the user's query and paths match.
pub fn select<'a>(
    objects: &Objects<'_>,
    history: &'a History,
    bounds: &Bounds<'a>,
    is_wanted: impl Fn(EntryRef<'a>) -> bool,
    include: Include,
) -> Notes<'a> {
    let (ends, mut left_out) = (Ends::of(history), LeftOut::default());
    let listed = history.listed().map(|id| history.entry(id));
    let mut work: Vec<_> = listed
        .chain(ends.regained(history))
        .filter(|&it| is_wanted(it))
        .collect();
    history.read_patches(&Vec::from_iter(work.iter().map(|it| it.id())));
    left_out.take(Reason::Dropped, &mut work, |&it| {
        ends.at_end(it) == State::Missing
    });
    left_out.take(Reason::Foreign, &mut work, |entry| entry.is_foreign());
    let is_elsewhere = |&it: &EntryRef<'a>| {
        bounds.series.is_some_and(|own| !it.series().contains(&own))
            || bounds.other_packages.hold_all_of(it)
    };
    left_out.take(Reason::OtherSeries, &mut work, is_elsewhere);
    left_out.take(Reason::AlreadyShipped, &mut work, |&it| {
        ends.was_shipped(it)
    });
    left_out.take(Reason::Cancelled, &mut work, |&it| is_cancelled(it, &ends));

    let (mut entries, originals) = (work.clone(), without_repeats(&work));
    left_out.take(Reason::Repeat, &mut entries, |it| {
        !originals.contains_key(&it.id())
    });
    let read = |&entry: &EntryRef<'a>| Item::read(objects, bounds, entry, &originals[&entry.id()]);
    let mut items: Vec<_> = entries.iter().map(read).collect();
    let echoes = echoes(&items);
    left_out.take(Reason::Repeat, &mut items, |it| {
        echoes.contains(&it.entry.id())
    });
    left_out.take(Reason::Declined, &mut items, |item| item.is_declined);
    left_out.add(
        Reason::Cancelled,
        items.iter().map(|it| it.cancelled_commits).sum(),
    );
    items.retain(|item| item.cancelled_commits == 0 || !item.lines.is_empty());
    left_out.take(Reason::EmptyMerge, &mut items, |item| item.lines.is_empty());
    if include == Include::Pulls {
        leave_out_chores(&mut items, &work, &mut left_out);
    }
    apply_types(&mut items);
    Notes {
        items,
        work,
        left_out,
    }
}

fn leave_out_chores(items: &mut Vec<Item<'_>>, work: &[EntryRef<'_>], left_out: &mut LeftOut) {
    let is_release = |item: &Item<'_>| {
        let says_more = |line: &Line<'_>| line.is_settled || matches!(line.words, Words::Note(_));
        is_release_commit(item.entry) && !item.lines.iter().any(says_more)
    };
    if !items.iter().all(is_release) {
        left_out.take(Reason::ReleaseCommit, items, is_release);
    }
    // Bots don't count on either side: their PRs say nothing of how the people work.
    let is_direct = |item: &Item<'_>| item.entry.kind() != Kind::Pull;
    let by_people = items.iter().filter(|item| !item.entry.is_by_bot());
    let direct: usize = by_people
        .filter(|it| is_direct(it))
        .map(|it| it.lines.len())
        .sum();
    let is_pull =
        |it: &&EntryRef<'_>| it.kind() == Kind::Pull && !it.is_by_bot() && !is_release_commit(**it);
    let pulls = work.iter().filter(is_pull).count();
    if pulls > 0 && direct * DIRECT_SHARE <= direct + pulls {
        left_out.take(Reason::Direct, items, |it| is_direct(it) && !is_news(it));
    }
}

/// Whether it says by itself that users should hear of it.
fn is_news(item: &Item<'_>) -> bool {
    let is_news = |line: &Line<'_>| {
        matches!(line.words, Words::Note(_))
            || (line.is_settled && line.group != Group::Dependencies)
            || line.typed.is_some_and(|group| group <= Group::Performance)
            || !line.originals.is_empty()
            || names_an_advisory(line.words.text())
    };
    item.lines.iter().any(is_news) || item.entry.claims_a_fix() || !item.entry.reverts().is_empty()
}

/// Groups by the titles' types if at least half of the lines can be grouped. Where fewer can, a
/// `docs:` or `build:` is the name of an area.
fn apply_types(items: &mut [Item<'_>]) {
    let lines = items.iter_mut().flat_map(|item| &mut item.lines);
    let lines: Vec<_> = lines.filter(|it| it.group != Group::Dependencies).collect();
    let known = lines
        .iter()
        .filter(|it| it.is_settled || it.typed.is_some());
    if 2 * known.count() >= lines.len() {
        for line in lines.into_iter().filter(|line| !line.is_settled) {
            line.group = line.typed.unwrap_or(line.group);
        }
    }
}
