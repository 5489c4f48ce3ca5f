//! The picks that bring some hits to a branch, in order. Each is tried on the result of those before it.

use std::collections::BTreeMap;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::hit::{Hit, Pick, Role};
use super::presence::Target;
use super::scan::{Control, Progress};
use crate::detail::clashes::{Side, clashes};
use crate::detail::{self, Trial};
use crate::git::{Picker, Repo};
use crate::history::{EntryId, EntryRef, History, Position};
use crate::model::{ObjectId, Status};
use crate::text;

const MOST_PREREQUISITES: usize = 5;
/// The search for one hit's prerequisites gives up after this many sets of them.
const MOST_ATTEMPTS: usize = 24;

/// What a plan tells beside its steps.
#[derive(Default)]
pub struct Plan {
    /// In the order of the steps.
    pub conflicts: Vec<Conflict>,
    /// The hits that were left out because they were reverted.
    pub reverted: usize,
    /// Those left out because they would change nothing, which stops `git cherry-pick`.
    pub empty: usize,
}

pub struct Conflict {
    pub entry: EntryId,
    pub paths: Vec<String>,
    /// The entries that changed those lines before it, and that the branch lacks.
    pub in_source: Vec<EntryId>,
    pub on_branch: Vec<EntryId>,
}

/// The branch after some picks.
#[derive(Clone, Copy)]
struct Tip {
    commit: ObjectId,
    tree: ObjectId,
}

enum Outcome {
    Picked,
    /// The first entry that conflicts, and where.
    Stopped(EntryId, Vec<String>),
}

struct Planner<'a> {
    repo: &'a Repo,
    history: &'a History,
    target: Target<'a>,
    picker: Picker,
    abandoned: &'a dyn Fn() -> bool,
    tip: Tip,
    steps: Vec<Hit>,
    /// By commit, so that parents come first and a batch's PRs are one pick.
    waiting: BTreeMap<Position, (Hit, Role)>,
    /// What conflicted, and the follow-ups that wait for it.
    held: BTreeMap<Position, (Hit, Role)>,
    done: FxHashSet<Position>,
    tried: FxHashMap<(ObjectId, EntryId), (Trial, Tip)>,
    suspects: FxHashMap<(EntryId, Vec<String>), Vec<EntryId>>,
    plan: Plan,
}

/// Takes hits that the branch lacks, and returns the steps.
pub fn plan(
    repo: &Repo,
    history: &History,
    branch: &str,
    hits: &[Hit],
    control: Control<'_>,
) -> Result<(Vec<Hit>, Plan)> {
    let target = Target::named(repo, history, branch)?;
    let mut planner = Planner {
        tip: Tip {
            commit: target.commit.id(),
            tree: target.commit.tree(),
        },
        picker: repo.picker()?,
        abandoned: control.abandoned,
        steps: Vec::new(),
        waiting: BTreeMap::new(),
        held: BTreeMap::new(),
        done: FxHashSet::default(),
        tried: FxHashMap::default(),
        suspects: FxHashMap::default(),
        plan: Plan::default(),
        repo,
        history,
        target,
    };
    for &hit in hits {
        match history.entry(hit.entry).status() {
            Status::Reverted => planner.plan.reverted += 1,
            _ => {
                _ = planner
                    .waiting
                    .entry(planner.place(hit.entry))
                    .or_insert((hit, Role::Wanted))
            }
        }
    }
    let report = |planner: &Planner<'_>| {
        let done = planner.done.len() + planner.plan.conflicts.len();
        let total = planner.done.len() + planner.held.len() + planner.waiting.len();
        (control.report)(&planner.steps, Progress { done, total });
    };
    while let Some((_, (hit, role))) = planner.waiting.pop_first() {
        report(&planner);
        planner.take(hit, role)?;
    }
    planner.finish(&report)?;
    Ok((planner.steps, planner.plan))
}

impl Planner<'_> {
    fn place(&self, id: EntryId) -> Position {
        self.history.entry(id).commit().position()
    }

    fn is_needed(&self, entry: EntryRef<'_>) -> bool {
        !self.done.contains(&entry.commit().position())
            && entry.status() != Status::Reverted
            && self.target.lacks(entry)
    }

    /// A follow-up must not go in without the change that it follows.
    fn waits(&self, id: EntryId, role: Role) -> bool {
        let mut earlier = self.history.entry(id).predecessors().into_iter();
        role == Role::FollowUp
            && earlier.any(|(it, _)| self.held.contains_key(&it.commit().position()))
    }

    fn take(&mut self, hit: Hit, role: Role) -> Result<()> {
        let (id, place) = (hit.entry, self.place(hit.entry));
        let most = if role == Role::Wanted {
            MOST_PREREQUISITES
        } else {
            0
        };
        let picks = if self.waits(id, role) {
            None
        } else {
            self.picks_for(id, most)?
        };
        let Some(picks) = picks else {
            self.held.insert(place, (hit, role));
            self.await_follow_ups(id);
            return Ok(());
        };
        for pick in picks {
            let place = self.place(pick);
            let known = self
                .held
                .remove(&place)
                .or_else(|| self.waiting.remove(&place));
            let needed = (Hit::of(pick), Role::Prerequisite);
            let (hit, role) = if pick == id {
                (hit, role)
            } else {
                known.unwrap_or(needed)
            };
            self.apply(hit, role)?;
            self.await_follow_ups(pick);
        }
        Ok(())
    }

    /// Takes an entry that doesn't conflict.
    fn apply(&mut self, hit: Hit, role: Role) -> Result<()> {
        let (trial, tip) = self.try_one(self.tip, hit.entry)?;
        self.done.insert(self.place(hit.entry));
        self.tip = tip;
        match trial {
            Trial::Empty => self.plan.empty += 1,
            _ => self.add_step(hit, role, true),
        }
        Ok(())
    }

    fn add_step(&mut self, hit: Hit, role: Role, is_clean: bool) {
        let pick = Some(Pick { role, is_clean });
        self.steps.push(Hit { pick, ..hit });
    }

    fn await_follow_ups(&mut self, id: EntryId) {
        for (later, _) in self.history.entry(id).successors() {
            let place = later.commit().position();
            if later.is_viewed()
                && later.id() != id
                && !self.held.contains_key(&place)
                && self.is_needed(later)
            {
                self.waiting
                    .entry(place)
                    .or_insert((Hit::of(later.id()), Role::FollowUp));
            }
        }
    }

    /// Tries what was held on the result of all clean steps, which may have cured or moved a conflict.
    fn finish(&mut self, report: &dyn Fn(&Self)) -> Result<()> {
        while let Some((hit, role)) = self.first_cured()? {
            self.held.remove(&self.place(hit.entry));
            self.apply(hit, role)?;
        }
        for (hit, role) in self.held.clone().into_values() {
            report(self);
            let Trial::Conflicts(paths) = self.try_one(self.tip, hit.entry)?.0 else {
                self.add_step(hit, role, true);
                continue;
            };
            self.add_step(hit, role, false);
            let (entry, onto) = (self.history.entry(hit.entry), self.target.commit);
            let in_source = self.suspects_of(hit.entry, paths.clone());
            self.plan.conflicts.push(Conflict {
                entry: hit.entry,
                on_branch: clashes(
                    self.repo,
                    self.history,
                    (entry, &paths),
                    (onto, Side::Branch),
                    self.abandoned,
                ),
                in_source,
                paths: paths.iter().map(|it| text::clean_line(it)).collect(),
            });
        }
        Ok(())
    }

    fn first_cured(&mut self) -> Result<Option<(Hit, Role)>> {
        for (hit, role) in self.held.clone().into_values() {
            if !self.waits(hit.entry, role)
                && matches!(self.try_all(&[hit.entry])?, Outcome::Picked)
            {
                return Ok(Some((hit, role)));
            }
        }
        Ok(None)
    }

    /// An entry with the earlier ones that it needs, oldest first. Wherever a set of picks stops,
    /// the search adds one of the entries that wrote those lines, the newest first.
    fn picks_for(
        &mut self,
        id: EntryId,
        most_prerequisites: usize,
    ) -> Result<Option<Vec<EntryId>>> {
        let (mut sets, mut seen) = (vec![vec![id]], FxHashSet::default());
        for _ in 0..MOST_ATTEMPTS {
            let Some(set) = sets.pop() else { break };
            let Outcome::Stopped(at, paths) = self.try_all(&set)? else {
                return self.without_spares(set, id).map(Some);
            };
            if set.len() > most_prerequisites {
                continue;
            }
            for suspect in self.suspects_of(at, paths).into_iter().rev() {
                let mut larger = [&set[..], &[suspect]].concat();
                larger.sort_by_key(|&it| self.place(it));
                if !set.contains(&suspect) && seen.insert(larger.clone()) {
                    sets.push(larger);
                }
            }
        }
        Ok(None)
    }

    fn without_spares(&mut self, mut set: Vec<EntryId>, wanted: EntryId) -> Result<Vec<EntryId>> {
        // Try to drop the newest first: an older prerequisite may be needed only by a newer one that
        // can go.
        for spare in set.clone().into_iter().rev().filter(|&it| it != wanted) {
            let fewer = Vec::from_iter(set.iter().copied().filter(|&it| it != spare));
            if let Outcome::Picked = self.try_all(&fewer)? {
                set = fewer;
            }
        }
        Ok(set)
    }

    fn suspects_of(&mut self, id: EntryId, paths: Vec<String>) -> Vec<EntryId> {
        let (entry, side) = (self.history.entry(id), (self.target.commit, Side::Source));
        let known = self.suspects.entry((id, paths));
        let find = |(_, paths): &(_, Vec<String>)| {
            clashes(
                self.repo,
                self.history,
                (entry, paths),
                side,
                self.abandoned,
            )
        };
        let mut suspects = known.or_insert_with_key(find).clone();
        suspects.retain(|&it| {
            let suspect = self.history.entry(it);
            !suspect.commit().is_root() && self.is_needed(suspect)
        });
        suspects
    }

    fn try_all(&mut self, picks: &[EntryId]) -> Result<Outcome> {
        let mut tip = self.tip;
        for &id in picks {
            match self.try_one(tip, id)? {
                (Trial::Conflicts(paths), _) => return Ok(Outcome::Stopped(id, paths)),
                (_, next) => tip = next,
            }
        }
        Ok(Outcome::Picked)
    }

    fn try_one(&mut self, tip: Tip, id: EntryId) -> Result<(Trial, Tip)> {
        if let Some(known) = self.tried.get(&(tip.commit, id)) {
            return Ok(known.clone());
        }
        let merged = detail::pick(
            &self.picker,
            self.history.entry(id),
            tip.commit,
            self.abandoned,
        )?;
        let (tree, trial) = (merged.tree, Trial::from_merge(merged, tip.tree));
        let next = match trial {
            Trial::Clean => Tip {
                commit: self.picker.commit(tree, tip.commit)?,
                tree,
            },
            Trial::Empty | Trial::Conflicts(_) => tip,
        };
        self.tried.insert((tip.commit, id), (trial.clone(), next));
        Ok((trial, next))
    }
}
