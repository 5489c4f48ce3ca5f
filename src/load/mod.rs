//! Builds the index: read the snapshot, walk what it lacks, derive, save.

mod plan;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

pub use plan::{Plan, Selection};

use crate::commits::{Store, walk};
use crate::git::Repo;
use crate::history::{Completeness, Index, Surroundings};
use crate::storage::snapshot::{Checksum, Part, Snapshot};

/// Every update adds a chunk and keeps rewritten commits. Past this many small ones, start afresh.
const MAX_UPDATES: usize = 256;

/// A look at a load that is still running.
pub struct Progress<'a> {
    pub commits_read: usize,
    /// Builds an index of what has been read so far.
    pub index_so_far: &'a dyn Fn() -> Index,
}

pub struct Loaded {
    pub index: Arc<Index>,
    /// `None` when the cache is off or up to date.
    stale: Option<Stale>,
}

struct Stale {
    snapshot: Snapshot,
    rewrites: u64,
    /// `None` when the store must be written too.
    saved_store: Option<Checksum>,
    /// `None` for a revision that the user named, whose tables would push out those of HEAD.
    refs: Option<u64>,
}

impl Loaded {
    /// A full or read-only disk only makes the next start a cold one.
    pub fn save(&self) {
        let Some(Stale {
            snapshot,
            rewrites,
            saved_store,
            refs,
        }) = &self.stale
        else {
            return;
        };
        let store = saved_store.or_else(|| {
            snapshot
                .write(
                    Part::Store {
                        rewrites: *rewrites,
                    },
                    &self.index.store.sections(),
                )
                .ok()
        });
        if let Some(((store, refs), sections)) = store.zip(*refs).zip(self.index.sections()) {
            snapshot.write(Part::Index { store, refs }, &sections).ok();
        }
    }
}

fn saved_store(snapshot: &Snapshot, rewrites: u64) -> Option<(Store, Checksum)> {
    let (mut sections, checksum) = snapshot.read(Part::Store { rewrites })?;
    let store = Store::from_sections(&mut sections)?;
    (store.chunk_count() <= MAX_UPDATES + store.len() / (walk::LARGEST_BATCH / 2))
        .then_some((store, checksum))
}

pub fn run(
    repo: &Repo,
    plan: &Plan,
    cache_folder: Option<&Path>,
    watch: &mut dyn FnMut(Progress<'_>),
) -> Result<Loaded> {
    let (snapshot, rewrites) = (
        cache_folder.map(|folder| Snapshot::new(folder, &repo.common_dir())),
        repo.rewrites_digest(),
    );
    let (store, checksum) = snapshot
        .as_ref()
        .and_then(|snapshot| saved_store(snapshot, rewrites))
        .unzip();
    let store = store.unwrap_or_default();
    let saved_nodes = store.len();

    let objects = repo.objects()?;
    let mut tips = repo.tips()?;
    tips.retain_mut(|tip| {
        store.ids.find(&tip.target).is_some()
            || objects
                .peel(tip.target)
                .commit()
                .map(|commit| tip.target = commit)
                .is_some()
    });
    tips.sort_by(|a, b| (&a.name, a.target).cmp(&(&b.name, b.target)));
    let surroundings = |store: &Store, completeness| Surroundings {
        scope: plan.scope.clone(),
        tips: &tips,
        project: plan.project.clone(),
        names: repo
            .mailmap()
            .names(
                store
                    .people()
                    .iter()
                    .map(|person| (&*person.name, &*person.email)),
            )
            .into(),
        completeness,
    };
    let others = tips
        .iter()
        .map(|tip| tip.target)
        .chain(plan.scope.excluded)
        .chain(plan.scope.extra);
    let (store, newly_read) = walk::read_all(
        repo,
        store,
        plan.scope.head,
        others,
        &mut |commits_read, store_so_far| {
            let index_so_far = &|| {
                let store = store_so_far();
                let surroundings = surroundings(&store, Completeness::Loading);
                Index::build(store, surroundings)
            };
            watch(Progress {
                commits_read,
                index_so_far,
            });
        },
    )?;

    let surroundings = surroundings(
        &store,
        if repo.is_shallow() {
            Completeness::Shallow
        } else {
            Completeness::Whole
        },
    );
    let (saved_store, refs) = (
        checksum.filter(|_| newly_read == 0 && store.len() == saved_nodes),
        surroundings.digest(),
    );
    let saved_tables = snapshot
        .as_ref()
        .zip(saved_store)
        .and_then(|(snapshot, store)| snapshot.read(Part::Index { store, refs }));
    if let Some(index) = saved_tables
        .and_then(|(mut sections, _)| Index::from_sections(&store, &surroundings, &mut sections))
    {
        return Ok(Loaded {
            index: Arc::new(index),
            stale: None,
        });
    }
    let stale = snapshot.map(|snapshot| Stale {
        snapshot,
        rewrites,
        saved_store,
        refs: (!plan.scope.chosen).then_some(refs),
    });
    Ok(Loaded {
        index: Arc::new(Index::build(store, surroundings)),
        stale,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::git::{Location, ScratchRepo};
    use crate::model::Person;

    /// Branches that fork far back reach the main line from the side, before the walk has got there.
    #[test]
    fn a_load_in_progress_lists_a_true_start_of_the_final_list() {
        let folder = tempfile::tempdir().unwrap();
        let scratch = ScratchRepo::create(folder.path(), "https://example.invalid/a/b").unwrap();
        let person = Person {
            name: "Ada Quill".into(),
            email: "ada@example.invalid".into(),
        };
        let commit = |parents: &[_], seconds, message: &str| {
            scratch
                .commit(parents, &Default::default(), &person, seconds, message)
                .unwrap()
        };
        let mut line = vec![commit(&[], 0, "Start")];
        for number in 1..500_usize {
            let work = commit(
                &[line[number.saturating_sub(20)]],
                2 * number as i64,
                "Work",
            );
            line.push(commit(
                &[line[number - 1], work],
                2 * number as i64 + 1,
                &format!("Change (#{number})"),
            ));
        }
        scratch.point("refs/heads/main", line[499]).unwrap();
        line.reverse();

        let repo = Repo::open(Location::Exactly(folder.path().to_owned())).unwrap();
        let mut looks = 0;
        let mut check = |index: &Index| {
            assert!(
                index
                    .listed()
                    .iter()
                    .zip(&line)
                    .all(|(&id, &commit)| index.commit(id) == commit
                        && index.entry(id).nested_in.is_none())
            );
            looks += 1;
        };
        let plan = Plan::new(&repo, &Selection::default()).unwrap();
        let loaded = run(&repo, &plan, None, &mut |progress| {
            check(&(progress.index_so_far)())
        })
        .unwrap();
        check(&loaded.index);
        assert!(looks > 2 && loaded.index.listed().len() == line.len());
    }
}
