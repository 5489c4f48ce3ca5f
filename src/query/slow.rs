//! The filters that read file contents for each entry, and what is remembered of their verdicts.
//!
//! A new one needs a variant of `Slow` and an arm in `judge`. `scan` then gives it threads,
//! progress, cancelling and an early stop.

use std::sync::OnceLock;

use anyhow::{Result, bail};
use rustc_hash::FxHashMap;

use super::hit::Hit;
use super::presence::{self, Target};
use super::releases::Releases;
use super::scan::{Control, FIRST_CHUNK, Judge, Obstacle, Verdict, scan};
use super::terms::{Query, Slow};
use crate::detail::{Classifier, Group, Trial};
use crate::git::{ContentError, Contents, Pathspecs, Pickaxe, Picker, Repo};
use crate::history::{EntryId, EntryRef, History};
use crate::text;

/// Each keystroke in `diff:TEXT` makes another filter, and only the last few are come back to.
const REMEMBERED_FILTERS: usize = 8;

/// What the judges of one search share.
struct Evidence<'a> {
    history: &'a History,
    contents: Contents,
    /// The paths that the search keeps to.
    within: Vec<Pathspecs>,
    is_partial_clone: bool,
    /// Only a search with `applies:` has one.
    picker: Option<Picker>,
    /// The candidates in order, if `applies:` will be asked about each. Else it is empty.
    all_to_pick: Vec<EntryId>,
    classifier: Classifier<'a>,
    /// What each term about a branch or tag names.
    targets: FxHashMap<&'a str, Target<'a>>,
    releases: FxHashMap<&'a str, Releases<'a>>,
}

impl Evidence<'_> {
    fn judge<'a>(&'a self, filter: &'a Slow) -> Judge<'a> {
        let entry = |id| self.history.entry(id);
        match filter {
            Slow::Diff(text) => {
                let mut pickaxe = Pickaxe::new(&self.contents, text, &self.within);
                let mut landings = FxHashMap::default();
                Box::new(move |id| {
                    let entry = entry(id);
                    match (self.diff_has(&mut pickaxe, entry), entry.nested_in()) {
                        // A merge of the trunk into a side branch repeats changes that had long landed.
                        (Verdict::Passes, Some(landing)) => *landings
                            .entry(landing.id())
                            .or_insert_with(|| self.diff_has(&mut pickaxe, landing)),
                        (verdict, _) => verdict,
                    }
                })
            }
            &Slow::Class(group) => Box::new(move |id| self.classifier.is(group, entry(id)).into()),
            Slow::In(name) => {
                let target = &self.targets[&**name];
                Box::new(move |id| target.has(entry(id)).into())
            }
            Slow::Missing(name) => {
                let target = &self.targets[&**name];
                Box::new(move |id| target.lacks(entry(id)).into())
            }
            Slow::Affects(name) => {
                let target = &self.targets[&**name];
                Box::new(move |id| {
                    let is_fix = || self.classifier.is(Group::Fixes, entry(id));
                    let is_called_for = entry(id).is_called_for(&target.revision, is_fix);
                    (is_called_for && target.lacks(entry(id))).into()
                })
            }
            Slow::Applies(name) => {
                let (target, mut reader) = (&self.targets[&**name], self.contents.reader());
                let (mut coming, mut tried) = (&self.all_to_pick[..], FxHashMap::default());
                Box::new(move |id| {
                    let Some(picker) = self.picker.as_ref().filter(|_| target.lacks(entry(id)))
                    else {
                        return Verdict::Fails;
                    };
                    // A verdict is remembered, so a pick that has begun is not abandoned.
                    if !tried.contains_key(&id) {
                        let passed = coming.iter().take_while(|&&it| it != id).count();
                        coming = &coming[passed..];
                        tried = self.try_first_of(coming, picker, target);
                    }
                    let alone =
                        || Trial::of(picker, &mut reader, entry(id), target.commit, &|| false);
                    match tried.remove(&id).map_or_else(alone, Ok) {
                        Ok(Trial::Clean | Trial::Empty) => Verdict::Passes,
                        Ok(Trial::Conflicts(_)) => Verdict::Fails,
                        Err(error) => {
                            log::warn!("leaving out {}: {error}", entry(id).commit().id());
                            Verdict::Unknown(Obstacle::Untried)
                        }
                    }
                })
            }
            Slow::Release(name) => {
                let releases = &self.releases[&**name];
                Box::new(move |id| releases.first_had(entry(id)).into())
            }
            &Slow::Is(fate) => Box::new(move |id| presence::has_property(entry(id), fate).into()),
        }
    }

    /// The picks that a scan will ask about next. If git fails on them, each is left to be tried alone.
    fn try_first_of(
        &self,
        coming: &[EntryId],
        picker: &Picker,
        target: &Target<'_>,
    ) -> FxHashMap<EntryId, Trial> {
        let next = coming
            .iter()
            .take(FIRST_CHUNK)
            .map(|&id| self.history.entry(id));
        let lacking = Vec::from_iter(next.filter(|&it| target.lacks(it)));
        if lacking.len() < 2 {
            return FxHashMap::default();
        }
        let trials = Trial::of_each(picker, &lacking, target.commit)
            .inspect_err(|error| log::debug!("trying picks one by one: {error}"));
        let ids = lacking.iter().map(|it| it.id());
        ids.zip(trials.unwrap_or_default()).collect()
    }

    fn diff_has(&self, pickaxe: &mut Pickaxe<'_>, entry: EntryRef<'_>) -> Verdict {
        let (commit, parent) = (entry.commit(), entry.first_commit().first_parent());
        if parent.is_none() && !commit.is_root() {
            return Verdict::Unknown(Obstacle::Missing);
        }
        match pickaxe.finds(parent.map(|parent| parent.tree()), commit.tree()) {
            Ok(found) => found.into(),
            Err(ContentError::TooLarge) => Verdict::Unknown(Obstacle::TooLarge),
            Err(ContentError::Missing(_)) if self.is_partial_clone => {
                Verdict::Unknown(Obstacle::NotFetched)
            }
            Err(ContentError::Missing(_)) => Verdict::Unknown(Obstacle::Missing),
        }
    }
}

struct Remembered {
    filter: Slow,
    within: Vec<Vec<String>>,
    /// Indexed by `EntryId`.
    verdicts: Vec<OnceLock<Verdict>>,
}

/// The verdicts of recent searches in one history, so that adding a word reads nothing again.
#[derive(Default)]
pub struct SlowFilters(Vec<Remembered>);

impl SlowFilters {
    /// Keeps the hits that pass the query's slow filters. Returns a warning if some couldn't be judged.
    pub fn narrow(
        &mut self,
        repo: &Repo,
        history: &History,
        query: &Query,
        hits: &mut Vec<Hit>,
        control: Control<'_>,
    ) -> Result<Option<String>> {
        let within = &query.pathspecs;
        let pathspecs = within.iter().map(|typed| repo.pathspecs(typed));
        let (mut targets, mut releases) = (FxHashMap::default(), FxHashMap::default());
        for (filter, _) in query.slow_terms() {
            match filter {
                Slow::In(name)
                | Slow::Missing(name)
                | Slow::Affects(name)
                | Slow::Applies(name) => {
                    targets.insert(&**name, Target::named(repo, history, name)?);
                }
                Slow::Release(name) => {
                    _ = releases.insert(&**name, Releases::named(history, name)?)
                }
                Slow::Diff(_) | Slow::Class(_) | Slow::Is(_) => {}
            }
        }
        let tries_picks = query
            .slow_terms()
            .any(|it| matches!(it.0, Slow::Applies(_)));
        let picks_all = tries_picks && query.slow_terms().count() == 1;
        let evidence = Evidence {
            all_to_pick: Vec::from_iter(hits.iter().filter(|_| picks_all).map(|hit| hit.entry)),
            picker: tries_picks.then(|| repo.picker()).transpose()?,
            targets,
            releases,
            history,
            contents: repo.contents()?,
            within: pathspecs.collect::<Result<_>>()?,
            is_partial_clone: repo.is_partial_clone(),
            classifier: Classifier::new(history),
        };
        self.0
            .drain(..self.0.len().saturating_sub(REMEMBERED_FILTERS));
        let terms: Vec<_> = query
            .slow_terms()
            .map(|(filter, excluded)| (self.place_of(filter, within, history), excluded))
            .collect();
        let new_judge = || -> Judge<'_> {
            let judge_of = |&(place, excluded): &(usize, bool)| {
                let remembered = &self.0[place];
                (remembered, evidence.judge(&remembered.filter), excluded)
            };
            let mut judges: Vec<_> = terms.iter().map(judge_of).collect();
            Box::new(move |id| all_agree(&mut judges, id))
        };
        let scanned = scan(hits, &new_judge, control);
        *hits = scanned.hits;
        let mut reasons = scanned.verdicts.iter().filter_map(|verdict| match verdict {
            Verdict::Unknown(reason) => Some(*reason),
            _ => None,
        });
        let Some(reason) = reasons.next() else {
            return Ok(evidence.targets.values().find_map(|it| it.warning.clone()));
        };
        let (unknown, all) = (reasons.count() + 1, scanned.verdicts.len());
        if unknown == all {
            bail!("cannot search the entries: {reason}");
        }
        let (unknown, all) = (text::grouped(unknown), text::grouped(all));
        Ok(Some(format!(
            "{unknown} of {all} entries could not be searched: {reason}"
        )))
    }

    fn place_of(&mut self, filter: &Slow, within: &[Vec<String>], history: &History) -> usize {
        let is_same = |known: &Remembered| known.filter == *filter && known.within == within;
        self.0.iter().position(is_same).unwrap_or_else(|| {
            self.0.push(Remembered {
                filter: filter.clone(),
                within: within.to_vec(),
                verdicts: vec![OnceLock::new(); history.all().len()],
            });
            self.0.len() - 1
        })
    }
}

/// An entry that fails one term fails, even if another can't tell.
fn all_agree(judges: &mut [(&Remembered, Judge<'_>, bool)], id: EntryId) -> Verdict {
    let mut overall = Verdict::Passes;
    for (remembered, judge, excluded) in judges {
        match *remembered.verdicts[id.index()].get_or_init(|| judge(id)) {
            unknown @ Verdict::Unknown(_) => overall = unknown,
            verdict if (verdict == Verdict::Passes) == *excluded => return Verdict::Fails,
            _ => {}
        }
    }
    overall
}
