//! Tells another repository's PRs, which a sync or an import brought in, from this one's nested PRs.

use bytemuck::{CheckedBitPattern, NoUninit};
use rustc_hash::FxHashSet;

use super::home::Home;
use super::trend::NumberTrend;
use crate::commits::Flag;
use crate::history::entries::{Entries, EntryId};
use crate::history::graph::Graph;
use crate::message::Role;

/// A number is another project's once it is past twice the typical one and this much more. The
/// slack spares a young project, whose numbers double in weeks.
const TOO_HIGH_SLACK: u64 = 1000;
/// A number this many times below the typical one counts in somebody's fork, where they start at 1.
const TOO_LOW_FACTOR: u64 = 20;
/// Up to this typical number, a PR with a very low one may simply have waited long.
const YOUNG_PROJECT: u64 = 200;
/// One merge that brings in more PRs than the project has on its lines is its own old history under
/// a new root. Below this many, that is no sign, since the project may be small.
const LARGEST_SURE_IMPORT: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Origin {
    pub is_foreign: bool,
    /// It syncs or imports another repository, so its commits cite that one's numbers.
    pub imports: bool,
}

/// What a nested PR shows of its origin, from the most to the least at home.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    /// It is a synced PR, names this repository, or copies a PR on a first-parent line.
    Own,
    None,
    /// Its number belongs to another PR here, or is far too low: a PR in somebody's fork.
    Misnumbered,
    Imported,
}

fn is_too_high(number: u32, typical: u64) -> bool {
    u64::from(number) > 2 * typical + TOO_HIGH_SLACK
}

fn is_too_low(number: u32, typical: u64) -> bool {
    typical > YOUNG_PROJECT && u64::from(number) < typical / TOO_LOW_FACTOR
}

fn could_be_an_import(nested_pulls: usize, own_pulls: usize) -> bool {
    nested_pulls < own_pulls.max(LARGEST_SURE_IMPORT)
}

/// Whether the PRs of one merge are an import, and the least sign that makes one of them foreign.
/// PRs that show nothing go with the majority.
fn judge_together(signs: &[Sign], is_sync: bool) -> (bool, Sign) {
    let count = |least: Sign| signs.iter().filter(|&&sign| sign >= least).count();
    let imports = is_sync || (!signs.is_empty() && 2 * count(Sign::Imported) >= signs.len());
    let is_mostly_foreign = imports || 2 * count(Sign::Misnumbered) > signs.len();
    let least = if is_mostly_foreign {
        Sign::None
    } else {
        Sign::Misnumbered
    };
    (imports, least)
}

pub struct Judge<'a> {
    pub graph: &'a Graph,
    pub entries: &'a Entries,
    pub home: &'a Home,
    pub trend: &'a NumberTrend,
    /// In a cut history, any side branch can seem to have a root of its own.
    pub roots_are_real: bool,
}

impl Judge<'_> {
    /// One for each entry.
    pub fn origins(&self) -> Vec<Origin> {
        let entries = self.entries;
        let syncs = self.syncs();
        let (mut origins, mut signs) = (Vec::with_capacity(entries.len()), Vec::new());
        while origins.len() < entries.len() {
            let landing = EntryId::at(origins.len());
            let later = (landing.index() + 1..entries.len()).map(EntryId::at);
            let nested = later.take_while(|&id| entries.get(id).nested_in().is_some());
            let count = nested.count();
            let trusts_roots = self.roots_are_real
                && entries.is_viewed(landing)
                && could_be_an_import(count, self.trend.len());
            signs.clear();
            for at in landing.index() + 1..=landing.index() + count {
                signs.push(self.sign(EntryId::at(at), trusts_roots));
            }
            let (imports, least) = judge_together(&signs, syncs.contains(&landing));
            let entry = entries.get(landing);
            let repo = || self.graph.row(entry.row).repo();
            origins.push(Origin {
                is_foreign: entry.flags.has(Flag::NamesRepo)
                    && !self.home.is_own(repo())
                    && entries.synced_row(entry).is_none(),
                imports,
            });
            origins.extend(signs.iter().map(|&sign| Origin {
                is_foreign: sign >= least,
                imports: false,
            }));
        }
        origins
    }

    /// The entries that are, or landed, a merge which says that it brings in another repository.
    fn syncs(&self) -> FxHashSet<EntryId> {
        let rows = self.graph.commits().flagged(Flag::Syncs);
        rows.filter_map(|id| self.graph.commit_of(id))
            .filter(|&commit| self.graph.is_merge(commit))
            .filter_map(|commit| self.entries.owner(commit))
            .collect()
    }

    fn sign(&self, id: EntryId, trusts_roots: bool) -> Sign {
        let (graph, entries) = (self.graph, self.entries);
        let entry = entries.get(id);
        if entries.synced_row(entry).is_some() {
            return Sign::Own;
        }
        match graph.row(entry.row).repo() {
            "" => {}
            repo if self.home.is_own(repo) => return Sign::Own,
            _ => return Sign::Imported,
        }
        let Some(number) = entry.number() else {
            return Sign::None;
        };
        let platform = entry.format.platform();
        let mut is_taken = false;
        for other_id in entries.numbered(number) {
            let other = entries.get(other_id);
            if other.nested_in().is_some() || other.format.platform() != platform {
                continue;
            }
            if entries.have_same_title(graph, id, other_id) {
                return Sign::Own;
            }
            // A `(#n)` that a person typed may be an issue's number.
            is_taken |=
                other.format.role() != Role::Squash || graph.row(other.row).has(Flag::ByGitHub);
        }
        let landing = entry
            .nested_in()
            .map_or(entry, |landing| entries.get(landing));
        let typical = |seconds| self.trend.typical(seconds, platform);
        let has_own_root = trusts_roots && !graph.descends_from_viewed_line(entry.commit);
        if has_own_root
            || typical(landing.seconds).is_some_and(|typical| is_too_high(number, typical))
        {
            Sign::Imported
        } else if is_taken
            || typical(entry.seconds).is_some_and(|typical| is_too_low(number, typical))
        {
            Sign::Misnumbered
        } else {
            Sign::None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_out_of_place_only_when_it_is_far_from_the_trend() {
        assert!(!is_too_high(2_000, 500) && is_too_high(2_001, 500));
        assert!(is_too_low(49, 1_000) && !is_too_low(50, 1_000));
        assert!(!is_too_low(1, 200) && is_too_low(1, 201));
    }

    #[test]
    fn a_merge_larger_than_a_large_project_is_no_import() {
        assert!(could_be_an_import(999, 5) && !could_be_an_import(1_000, 5));
        assert!(could_be_an_import(2_999, 3_000) && !could_be_an_import(3_000, 3_000));
    }

    #[test]
    fn half_make_an_import_and_a_majority_takes_the_silent_ones_along() {
        use Sign::*;
        assert!(judge_together(&[Imported, None], false) == (true, None));
        assert!(judge_together(&[Imported, None, None], false) == (false, Misnumbered));
        assert!(judge_together(&[Misnumbered, None], false) == (false, Misnumbered));
        assert!(judge_together(&[Misnumbered, Misnumbered, None], false) == (false, None));
    }
}
