//! The release lines that are worth a row each for a reader. The others are folded.

use super::family::Family;
use super::lines::{LineRow, Route};
use super::standing::State;
use crate::history::{Branch, Tag};
use crate::model::DAY;

/// A line with a release this shortly before a change landed was still being kept up.
const SINCE_RELEASE: i64 = 91 * DAY;
/// The same, for the newest line that is older than the change and for any line that still has commits.
const SINCE_RELEASE_IF_TENDED: i64 = 365 * DAY;
/// Of the lines that were cut after a change, this many get a row each. More say the same thing over.
const MOST_HEIRS: usize = 2;

/// Each list has the newest line first.
#[derive(Default)]
pub struct LineTable<'a> {
    pub rows: Vec<LineRow<'a>>,
    /// The lines that were cut after the change and stand as the default branch does. They share one
    /// row, and are listed here only when there are more than `MOST_HEIRS`.
    pub heirs: Vec<Branch<'a>>,
    /// Lines that had ended before, and lack it.
    pub ended: Vec<Branch<'a>>,
}

impl<'a> LineTable<'a> {
    pub fn of(family: &Family<'a>) -> Self {
        let mut table = Self::default();
        let mut is_newest_older_line = true;
        for row in family.lines() {
            let line = row.branch().filter(|it| !it.is_default());
            let has_ended = |&it: &Branch<'_>| {
                row.standing.state == State::Missing && !was_alive(family, it, is_newest_older_line)
            };
            let ended = line.filter(has_ended);
            is_newest_older_line &= line.is_none() || row.route == Some(Route::Inherited);
            match ended {
                Some(_) if row.is_unaffected => {}
                Some(branch) => table.ended.push(branch),
                None => table.rows.push(row),
            }
        }
        table.fold_heirs();
        table
    }

    fn fold_heirs(&mut self) {
        let fate = |row: &LineRow<'_>| (row.standing.state, row.standing.by());
        let defaults = self.rows.first().map(fate);
        let heir = |row: &LineRow<'a>| {
            let is_heir = row.route == Some(Route::Inherited) && Some(fate(row)) == defaults;
            row.branch().filter(|_| is_heir)
        };
        let heirs: Vec<_> = self.rows.iter().filter_map(heir).collect();
        if heirs.len() > MOST_HEIRS {
            self.rows.retain(|row| heir(row).is_none());
            self.heirs = heirs;
        }
    }
}

/// Whether a line was still maintained when the change landed. This goes mainly by the date of its last
/// release, because a dead branch still gets a commit now and then for its tooling.
fn was_alive(family: &Family<'_>, branch: Branch<'_>, is_newest: bool) -> bool {
    let (facts, landed) = (family.sources.facts, family.entry.time().seconds);
    let age_of = |commit| {
        let row = facts.graph.first_row(commit);
        landed.saturating_sub(row.map_or(0, |row| row.time().seconds))
    };
    let releases = family.sources.releases_of(branch, facts.tags.main());
    let last = releases.iter().max().map(|&it| facts.tags.get(it));
    // A branch that is named for one release ends with it.
    if let Some(last) = last.filter(|last| branch.line().len() > last.line().len()) {
        return age_of(last.commit()) <= 0;
    }
    let age = age_of(last.map_or(branch.tip(), Tag::commit));
    let is_tended = is_newest || age_of(branch.tip()) <= SINCE_RELEASE;
    age <= if is_tended {
        SINCE_RELEASE_IF_TENDED
    } else {
        SINCE_RELEASE
    }
}
