//! The picks that bring some hits to a branch, in order. Each is tried on the result of those before it.

use std::collections::BTreeMap;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::hit::{Fit, Hit, Match, Pick, Role};
use super::presence::Target;
use super::scan::{Control, Progress, Task};
use crate::detail::clashes::{Side, clashes};
use crate::detail::{self, Trial};
use crate::git::{Picker, Repo};
use crate::history::{EntryId, EntryRef, History, Position};
use crate::model::{ObjectId, Status};
use crate::story::Family;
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
    /// Those left out because they only mention a number that another hit has or fixes.
    pub incidental: usize,
    /// The hits that fix a bug which neither the branch nor another hit has.
    pub needless: Vec<EntryId>,
}

/// Why a step is not clean.
pub struct Conflict {
    pub entry: EntryId,
    pub paths: Vec<String>,
    /// The entries that changed those lines before it, and that the branch lacks.
    pub in_source: Vec<EntryId>,
    pub on_branch: Vec<EntryId>,
    /// The steps that it follows up and waits for. With any, it was not tried.
    pub awaited: Vec<EntryId>,
}

/// The branch after some picks.
#[derive(Clone, Copy)]
struct Tip {
    commit: ObjectId,
    tree: ObjectId,
}

enum Outcome {
    Picked,
    /// The last entry changes nothing after the others, which would then be picked for no hit.
    Pointless,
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
    /// What each follow-up follows.
    followed: FxHashMap<EntryId, Vec<EntryId>>,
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
        followed: FxHashMap::default(),
        tried: FxHashMap::default(),
        suspects: FxHashMap::default(),
        plan: Plan::default(),
        repo,
        history,
        target,
    };
    let (meant, incidental) = meant_and_incidental(hits);
    meant.into_iter().for_each(|hit| planner.want(hit));
    planner.plan.needless = planner.needless();
    let report = |planner: &Planner<'_>| {
        // Each hit takes two units of work. A held one has had the search for prerequisites, and still
        // needs its conflict explained.
        let (picked, held) = (planner.done.len(), planner.held.len());
        let progress = Progress {
            task: Task::Plan,
            done: 2 * picked + held + planner.plan.conflicts.len(),
            total: 2 * (picked + held + planner.waiting.len()),
        };
        (control.report)(&planner.steps, progress);
    };
    while let Some((_, (hit, role))) = planner.waiting.pop_first() {
        report(&planner);
        planner.take(hit, role)?;
    }
    planner.take_cured()?;
    planner.explain_held(&report)?;
    let is_left_out = |hit: &&Hit| planner.steps.iter().all(|step| step.entry != hit.entry);
    planner.plan.incidental = incidental.iter().filter(is_left_out).count();
    Ok((planner.steps, planner.plan))
}

/// Splits off the hits that nobody means to pick. A number finds its PR or its fix, but also every
/// entry that mentions it or has those digits.
fn meant_and_incidental(hits: &[Hit]) -> (Vec<Hit>, Vec<Hit>) {
    let is_vague = |hit: &Hit| {
        matches!(
            hit.why,
            Some(Match::Mentions | Match::Text | Match::Batch | Match::Prefix)
        )
    };
    let has_named = hits.iter().any(is_named);
    hits.iter().partition(|hit| !(has_named && is_vague(hit)))
}

fn is_named(hit: &Hit) -> bool {
    hit.why.is_some_and(|why| why < Match::Mentions)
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

    /// A change that was reverted and landed again is picked as it landed last, which may mend it.
    fn want(&mut self, mut hit: Hit) {
        let entry = self.history.entry(hit.entry);
        let status = entry.status();
        self.plan.reverted += usize::from(matches!(status, Status::Reverted | Status::ReLanded));
        match status {
            Status::Reverted => return,
            Status::ReLanded => {
                let carrier = Family::of(entry).at_home().carrier;
                hit.entry = carrier.map_or(hit.entry, |turn| turn.piece.entry);
            }
            Status::Landed | Status::PartlyReverted => {}
        }
        let place = self.place(hit.entry);
        self.waiting.entry(place).or_insert((hit, Role::Wanted));
    }

    fn needless(&self) -> Vec<EntryId> {
        let is_wanted = |cause: EntryRef<'_>| self.waiting.contains_key(&cause.commit().position());
        let is_needless = |&id: &EntryId| {
            let causes = Family::of(self.history.entry(id)).causes();
            causes.rule_out(&self.target.revision) && !causes.entries().any(is_wanted)
        };
        let hits = self.waiting.values().map(|(hit, _)| hit.entry);
        let naming = hits.filter(|&id| !self.history.entry(id).predecessors().is_empty());
        naming.filter(is_needless).collect()
    }

    /// The held steps that an entry follows up. It must not go in without them.
    fn awaited_by(&self, id: EntryId) -> Vec<EntryId> {
        let followed = self.followed.get(&id).into_iter().flatten().copied();
        followed
            .filter(|&it| self.held.contains_key(&self.place(it)))
            .collect()
    }

    fn take(&mut self, hit: Hit, role: Role) -> Result<()> {
        let (id, place) = (hit.entry, self.place(hit.entry));
        // What such a fix needs is the change with the bug, so only a user who names it gets that.
        let is_needless = self.plan.needless.contains(&id) && !is_named(&hit);
        let most = match role == Role::Wanted && !is_needless {
            true => MOST_PREREQUISITES,
            false => 0,
        };
        let picks = match self.awaited_by(id).is_empty() {
            true => self.picks_for(id, most)?,
            false => None,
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
            _ => self.add_step(hit, role, Fit::Clean),
        }
        Ok(())
    }

    fn add_step(&mut self, hit: Hit, role: Role, fit: Fit) {
        let pick = Some(Pick { role, fit });
        self.steps.push(Hit { pick, ..hit });
    }

    /// A revert of a part counts as a follow-up, since the branch would else get what was taken back.
    fn await_follow_ups(&mut self, id: EntryId) {
        let entry = self.history.entry(id);
        let mut later = Vec::from_iter(entry.successors().into_iter().map(|(it, _)| it));
        if entry.status() == Status::PartlyReverted {
            let events = Family::of(entry).events().into_iter();
            later.extend(
                events
                    .filter(|it| !it.carries)
                    .map(|it| entry.other(it.piece.entry)),
            );
        }
        for later in later {
            let place = later.commit().position();
            if !later.is_viewed() || self.held.contains_key(&place) || !self.is_needed(later) {
                continue;
            }
            let follow_up = (Hit::of(later.id()), Role::FollowUp);
            if self.waiting.entry(place).or_insert(follow_up).1 == Role::FollowUp {
                let followed = self.followed.entry(later.id()).or_default();
                followed.extend(Some(id).filter(|id| !followed.contains(id)));
            }
        }
    }

    /// Tries what was held on the result of all clean steps, until none of them cures another conflict.
    fn take_cured(&mut self) -> Result<()> {
        loop {
            let held = self.held.len();
            for (place, (hit, role)) in self.held.clone() {
                if self.awaited_by(hit.entry).is_empty()
                    && matches!(self.try_all(&[hit.entry])?, Outcome::Picked)
                {
                    self.held.remove(&place);
                    self.apply(hit, role)?;
                }
            }
            if self.held.len() == held {
                return Ok(());
            }
        }
    }

    fn explain_held(&mut self, report: &dyn Fn(&Self)) -> Result<()> {
        for (hit, role) in self.held.clone().into_values() {
            report(self);
            let mut conflict = Conflict {
                entry: hit.entry,
                paths: Vec::new(),
                in_source: Vec::new(),
                on_branch: Vec::new(),
                awaited: self.awaited_by(hit.entry),
            };
            if !conflict.awaited.is_empty() {
                self.add_step(hit, role, Fit::Waits);
            } else if let Trial::Conflicts(paths) = self.try_one(self.tip, hit.entry)?.0 {
                self.add_step(hit, role, Fit::Conflict);
                conflict.on_branch = clashes(
                    self.repo,
                    self.history,
                    (self.history.entry(hit.entry), &paths),
                    (self.target.commit, Side::Branch),
                    self.abandoned,
                );
                conflict.paths = paths.iter().map(|it| text::clean_line(it)).collect();
                conflict.in_source = self.suspects_of(hit.entry, paths);
            }
            self.plan.conflicts.push(conflict);
        }
        Ok(())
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
            let (at, paths) = match self.try_all(&set)? {
                Outcome::Picked => return self.without_spares(set, id).map(Some),
                Outcome::Pointless => continue,
                Outcome::Stopped(at, paths) => (at, paths),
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
                (Trial::Empty, _) if picks.len() > 1 && picks.last() == Some(&id) => {
                    return Ok(Outcome::Pointless);
                }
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
