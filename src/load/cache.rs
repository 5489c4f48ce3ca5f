//! What a load reads from the cache and writes to it. Any doubt about a file is a miss.
//!
//! Each repository has a folder, which its worktrees share:
//!
//! | File | Holds | Written when |
//! |---|---|---|
//! | `*.commits` | a segment: parents, trees, parsed messages and their indexes | there are new commits |
//! | `manifest` | the segments in order | a segment is added, or small ones are folded together |
//! | `*.history` | the stages' tables for one viewed branch | see `When` |
//! | `refs` | digests of the refs that the last few starts had | a start finds no tables for new refs |
//! | `*.memo` | changed files and lines, and searches among them, by object id | files were compared |
//! | `repository`, `lock`, `draft` | whose folder it is; the writer's lock; the file being written | |
//!
//! Synced PRs are cached in a folder of their own, which clones share. A new shallow boundary, graft,
//! replace ref or `mergelog.pullPattern` drops everything. A cached commit is never read again, so it
//! stays listed if git loses it. That is the one case in which a warm answer differs from a cold one.

use std::hash::{Hash, Hasher};
use std::io;
use std::path::PathBuf;

use twox_hash::XxHash3_64;

use super::plan::Plan;
use crate::commits::{self, Commits, Synced, SyncedRows};
use crate::config::Project;
use crate::forge::store::StoreFile;
use crate::git::{Mailmap, Objects, Peeled, Repo};
use crate::history::{Completeness, Tables};
use crate::model::{DefaultBranch, ObjectId, Tip, TipKind};
use crate::storage::{FileWriter, Folder, LockedFolder, Memo, Miss, SegmentId};

const EXTENSION: &str = "history";
const LAST_REFS: &str = "refs";
const SYNCED: &str = "the synced data";
/// Each branch or revision that is viewed has a file of tables. This many cover a few worktrees and
/// release branches, and take about as much room as the commits twice.
const MOST_VIEWS: usize = 12;
/// Rewritten commits stay in their segments. Once they are most of the commits, and too many to
/// ignore, starting afresh is worth one cold start.
const FEWEST_DEAD_COMMITS: usize = 10_000;

/// Each variant but the first has the folder under which all repositories are cached.
#[derive(Clone, Debug)]
pub enum CacheUse {
    Off,
    On(PathBuf),
    /// It was found damaged, so it is only written.
    Rebuild(PathBuf),
}

impl CacheUse {
    pub fn rebuilding(&self) -> Self {
        match self {
            Self::Off => Self::Off,
            Self::On(root) | Self::Rebuild(root) => Self::Rebuild(root.clone()),
        }
    }
}

/// Everything outside the commits that the tables depend on, as read from the repository.
pub struct Refs<'a> {
    pub head: ObjectId,
    /// A tag's target may still be a tag object.
    pub tips: Vec<Tip>,
    pub default_branch: DefaultBranch,
    pub project: &'a Project,
    pub mailmap: Mailmap,
    pub completeness: Completeness,
}

/// When to save the tables. Writing them takes a quarter as long as deriving them, and the next
/// commit makes them useless.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    /// Nobody is waiting, or the wait has been long anyway.
    Now,
    /// Once a second start shows that the refs have come to rest. It may view any other branch, since
    /// people switch back and forth. A commit that is no branch's tip must be viewed twice itself.
    RefsRepeat,
}

fn digest(value: &impl Hash) -> u64 {
    let mut hasher = XxHash3_64::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Tables hold the logins of a store, so their names tell which to delete with it.
pub fn tables_ending(store: Option<&StoreFile>) -> String {
    let path = store.map_or(&[][..], |store| store.path().as_os_str().as_encoded_bytes());
    format!("-{:016x}.{EXTENSION}", XxHash3_64::oneshot(path))
}

pub struct Cache {
    folder: Folder,
    /// The name of this view's tables. Views have files of their own, so worktrees don't evict each other.
    name: String,
    rewrites: u64,
    /// The digest that must repeat for `When::RefsRepeat`.
    refs: u64,
    /// What the tables are made from, each under the name that the log gives it.
    digests: [(&'static str, u64); 5],
}

impl Cache {
    pub fn new(usage: &CacheUse, repo: &Repo, plan: &Plan, refs: &Refs<'_>) -> Option<Self> {
        let (CacheUse::On(root) | CacheUse::Rebuild(root)) = usage else {
            return None;
        };
        // Values of this hash function are stored, and an install without the lock file may change it.
        let probe =
            std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, (1_u32, "a title"));
        let rewrites = digest(&(repo.rewrites_digest(), probe, &refs.project.pull_patterns));
        let tips = digest(&refs.tips);
        let is_viewed_branch = |it: &Tip| it.kind != TipKind::Tag && it.target == refs.head;
        let loose_head = (!refs.tips.iter().any(is_viewed_branch)).then_some(refs.head);
        Some(Self {
            folder: Folder::new(root, &repo.common_dir()),
            name: format!(
                "{:016x}{}",
                digest(&plan.view),
                tables_ending(plan.store.as_ref())
            ),
            rewrites,
            refs: digest(&(tips, loose_head)),
            digests: [
                (
                    "a graft, a replace ref, the shallow boundary or a pull pattern",
                    rewrites,
                ),
                ("the viewed commit", digest(&refs.head)),
                ("a branch or tag", digest(&(tips, &refs.default_branch))),
                (
                    "a remote or a setting",
                    digest(&format!("{:?}", refs.project)),
                ),
                ("the mailmap", digest(&refs.mailmap)),
            ],
        })
    }

    /// The tables, if they were derived from the same refs and hold every commit in `wanted`.
    pub fn tables(
        &self,
        refs: &Refs<'_>,
        wanted: &[ObjectId],
        objects: &Objects<'_>,
        synced: Option<SyncedRows>,
    ) -> Option<Tables> {
        match self.open_tables(refs, wanted, objects, synced) {
            Ok(tables) => {
                log::info!("cache hit: the tables in {}", self.name);
                self.folder.note_use(&self.name);
                Some(tables)
            }
            Err(miss) => {
                log::info!("cache miss: the tables in {}: {miss}", self.name);
                None
            }
        }
    }

    fn open_tables(
        &self,
        refs: &Refs<'_>,
        wanted: &[ObjectId],
        objects: &Objects<'_>,
        synced: Option<SyncedRows>,
    ) -> Result<Tables, Miss> {
        let mut file = self.folder.open(&self.name)?;
        for (what, digest) in self.digests {
            file.expect(what, digest)?;
        }
        if file.values::<SegmentId>(SYNCED)? != Vec::from_iter(synced.as_ref().map(SyncedRows::id))
        {
            return Err(Miss::Outdated(SYNCED));
        }
        let unreadable_tips: Vec<usize> = file.values("unreadable tips")?;
        let commits = commits::open_segments(&self.folder, &file.values("segments")?)?;
        let commits = commits.with_synced(synced);
        let tables = Tables::read(&mut file, commits, refs.project, refs.completeness)?;
        let mut tips = unreadable_tips.iter().filter_map(|&at| refs.tips.get(at));
        if tips.any(|tip| objects.peel(tip.target) != Peeled::Unreadable)
            || tables.unread().any(|id| objects.commit(id).is_some())
        {
            return Err(Miss::Outdated("the set of missing objects"));
        }
        if !wanted.iter().all(|commit| tables.reaches(commit)) {
            return Err(Miss::Outdated("the commit asked for"));
        }
        Ok(tables)
    }

    /// What earlier runs found out from file contents. It is left unread when it may be damaged.
    pub fn memo(&self, usage: &CacheUse) -> Memo {
        match usage {
            CacheUse::On(_) => Memo::kept_in(self.folder.clone(), self.rewrites),
            CacheUse::Off | CacheUse::Rebuild(_) => {
                Memo::replacing(self.folder.clone(), self.rewrites)
            }
        }
    }

    /// Empty after a miss.
    pub fn commits(&self) -> Commits {
        match commits::open_latest(&self.folder, self.rewrites) {
            Ok(commits) => {
                let segments = commits.segments().count();
                log::info!(
                    "cache hit: {} commits in {segments} segments",
                    commits.len()
                );
                commits
            }
            Err(miss) => {
                log::info!("cache miss: the commits: {miss}");
                Commits::default()
            }
        }
    }

    /// `unreadable_tips` are places in `Refs::tips`.
    pub fn save(&self, tables: &Tables, unreadable_tips: &[usize], when: When) -> io::Result<()> {
        let folder = self.folder.lock()?;
        if is_mostly_dead(tables.commits().len(), tables.reachable_count()) {
            log::info!("cache: most of its commits are unreachable, so it is emptied");
            commits::save(&Commits::default(), &folder, self.rewrites)?;
            return folder.keep_only(EXTENSION, &[]);
        }
        commits::save(tables.commits(), &folder, self.rewrites)?;
        let refs_repeat = self.refs_repeat(&folder)?;
        if tables.has_strays() || (when == When::RefsRepeat && !refs_repeat) {
            log::info!("cache: the tables are left for a later start to save");
            return Ok(());
        }
        let mut file = FileWriter::default();
        for (what, digest) in self.digests {
            file.value(what, digest);
        }
        let synced = tables.commits().synced().map(Synced::id);
        file.values(SYNCED, synced.as_slice());
        file.values("unreadable tips", unreadable_tips);
        file.values("segments", &tables.commits().segment_ids());
        tables.write(&mut file);
        folder.write(&self.name, &file)?;
        folder.keep_newest(EXTENSION, MOST_VIEWS)
    }

    /// Whether a recent start had the same refs. Notes them for the next ones if not.
    fn refs_repeat(&self, folder: &LockedFolder<'_>) -> io::Result<bool> {
        let recent = (self.folder.open(LAST_REFS)).and_then(|mut file| file.values(LAST_REFS));
        let mut recent: Vec<u64> = recent.unwrap_or_default();
        if recent.contains(&self.refs) {
            return Ok(true);
        }
        recent.insert(0, self.refs);
        recent.truncate(MOST_VIEWS);
        let mut file = FileWriter::default();
        file.values(LAST_REFS, &recent);
        folder.write(LAST_REFS, &file)?;
        Ok(false)
    }
}

fn is_mostly_dead(commits: usize, reachable: usize) -> bool {
    let dead = commits.saturating_sub(reachable);
    dead >= FEWEST_DEAD_COMMITS && dead > reachable
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cache_is_emptied_when_many_and_most_of_its_commits_are_dead() {
        assert!(!is_mostly_dead(10_000, 1) && is_mostly_dead(10_001, 1));
        assert!(!is_mostly_dead(60_000, 30_000) && is_mostly_dead(60_001, 30_000));
    }
}
