//! Tells another repository's PRs, which a sync or an import brought in, from this one's nested PRs.

use super::Completeness;
use super::entries::{Entries, EntryId};
use super::home::Home;
use crate::commits::{Flag, Store};
use crate::history::graph::Graph;
use crate::message::Role;
use crate::model::Platform;

/// How high this repository's PR numbers ran over time, from the first-parent lines.
pub struct Pace(Vec<(i64, u32, Option<Platform>)>);

impl Pace {
    const WINDOW: usize = 9;

    pub fn new(entries: &Entries) -> Self {
        let on_line = entries
            .ids()
            .rev()
            .map(|id| entries.get(id))
            .filter(|entry| entry.nested_in.is_none());
        let mut points: Vec<_> = on_line
            .filter_map(|entry| Some((entry.seconds, entry.number?, entry.platform)))
            .collect();
        points.sort_by_key(|&(seconds, ..)| seconds);
        Self(points)
    }

    /// The median number of the PRs merged around a moment, on one forge or on any.
    pub fn typical(&self, seconds: i64, platform: Option<Platform>) -> Option<u64> {
        let start = self
            .0
            .partition_point(|&(merged, ..)| merged < seconds)
            .saturating_sub(Self::WINDOW / 2);
        let near = self.0[start..]
            .iter()
            .take(Self::WINDOW)
            .filter(|(.., forge)| platform.is_none() || *forge == platform);
        let mut numbers: Vec<_> = near.map(|&(_, number, _)| number).collect();
        numbers.sort_unstable();
        numbers.get(numbers.len() / 2).map(|&number| number.into())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// It names this repository, or copies a PR on a first-parent line.
    Own,
    None,
    /// Its number belongs to another PR here, or is far too low: a PR in somebody's fork.
    Misnumbered,
    Imported,
}

pub fn mark(
    store: &Store,
    graph: &Graph,
    home: &Home,
    pace: &Pace,
    completeness: Completeness,
    entries: &mut Entries,
) {
    // In a cut history, any side branch can seem to have a root of its own.
    let roots_are_real = completeness == Completeness::Whole && graph.unread.is_empty();
    let ids: Vec<_> = entries.ids().collect();
    let mut rest = &ids[..];
    while let Some((&landing, after)) = rest.split_first() {
        let (nested, after) = after.split_at(
            after
                .iter()
                .take_while(|&&id| entries.get(id).nested_in.is_some())
                .count(),
        );
        rest = after;
        let syncs = |node| {
            store.parents(node).len() > 1
                && store
                    .first_row(node)
                    .is_some_and(|row| row.has(Flag::Syncs))
        };
        let synced = syncs(entries.get(landing).node)
            || entries.merged(landing).iter().any(|&node| syncs(node));
        let trust_roots =
            roots_are_real && entries.get(landing).on_branch && nested.len() < pace.len().max(1000);
        let evidence: Vec<_> = nested
            .iter()
            .map(|&id| weigh(store, graph, home, pace, entries, id, trust_roots))
            .collect();
        let count = |least: Evidence| evidence.iter().filter(|&&found| found >= least).count();
        let imports =
            synced || (!nested.is_empty() && 2 * count(Evidence::Imported) >= nested.len());
        let mostly_foreign = imports || 2 * count(Evidence::Misnumbered) > nested.len();
        for (&id, &evidence) in nested.iter().zip(&evidence) {
            entries.change(id, |entry| {
                entry.foreign = evidence
                    >= if mostly_foreign {
                        Evidence::None
                    } else {
                        Evidence::Misnumbered
                    }
            });
        }
        entries.change(landing, |entry| {
            (entry.imports, entry.foreign) = (imports, !home.is_own(store.row(entry.row).repo()))
        });
    }
}

fn weigh(
    store: &Store,
    graph: &Graph,
    home: &Home,
    pace: &Pace,
    entries: &Entries,
    id: EntryId,
    trust_roots: bool,
) -> Evidence {
    let (entry, row) = (entries.get(id), store.row(entries.get(id).row));
    if !row.repo().is_empty() {
        return if home.is_own(row.repo()) {
            Evidence::Own
        } else {
            Evidence::Imported
        };
    }
    let Some(number) = entry.number else {
        return Evidence::None;
    };
    let mut taken = false;
    for other in entries.numbered(number).filter(|&other| {
        entries.get(other).nested_in.is_none() && entries.get(other).platform == entry.platform
    }) {
        let other_row = store.row(entries.get(other).row);
        if entries.same_title(store, id, other) {
            return Evidence::Own;
        }
        // A `(#n)` that a person typed may be an issue's number.
        taken |= other_row.format().role() != Role::Squash || other_row.has(Flag::ByGitHub);
    }
    let landed = entry
        .nested_in
        .map_or(entry.seconds, |landing| entries.get(landing).seconds);
    let too_high = pace
        .typical(landed, entry.platform)
        .is_some_and(|typical| u64::from(number) > 2 * typical + 1000);
    let too_low = pace
        .typical(entry.seconds, entry.platform)
        .is_some_and(|typical| typical > 200 && u64::from(number) < typical / 20);
    if too_high || (trust_roots && !graph.descends_from_viewed_line(entry.node)) {
        Evidence::Imported
    } else if taken || too_low {
        Evidence::Misnumbered
    } else {
        Evidence::None
    }
}
