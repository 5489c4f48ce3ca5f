//! Gets the synced data as columns: from the cache while the store is unchanged, else by parsing it.
//!
//! The columns depend on no commit. They have a cache folder of their own, which clones share.

use std::io;
use std::path::Path;

use twox_hash::XxHash3_64;

use super::cache::{CacheUse, tables_ending};
use super::plan::Plan;
use crate::commits::{SyncedBuilder, SyncedRows};
use crate::forge::store::{Reader, Revision, Status, StoreError, StoreFile};
use crate::git::{Objects, Repo};
use crate::history::SyncState;
use crate::model::Platform;
use crate::stopwatch::timed;
use crate::storage::{FileWriter, Folder, Miss};
use crate::{forge, limits, sync};

const FILE: &str = "synced";
const SOURCE: &str = "the store, or the kind of forge,";

pub struct SyncedData {
    pub state: SyncState,
    pub rows: Option<SyncedRows>,
}

impl SyncedData {
    fn without_rows(state: SyncState) -> Self {
        Self { state, rows: None }
    }

    fn unusable(problem: &impl ToString) -> Self {
        let problem = problem.to_string();
        log::warn!("only git's answers are given: {problem}");
        Self::without_rows(SyncState::Unusable(problem))
    }
}

/// What can be had at once. `None` when the store has to be parsed.
pub fn at_hand(plan: &Plan, usage: &CacheUse) -> Option<SyncedData> {
    let Some(store) = &plan.store else {
        return Some(SyncedData::without_rows(SyncState::Impossible));
    };
    let status = match Reader::peek(store) {
        Ok(Some(status)) => status,
        Ok(None) => return Some(SyncedData::without_rows(SyncState::Never)),
        Err(error) => return Some(SyncedData::unusable(&error)),
    };
    let CacheUse::On(root) = usage else {
        return None;
    };
    let folder = Folder::new(root, store.path());
    let open = || -> Result<SyncedRows, Miss> {
        let mut file = folder.open(FILE)?;
        file.expect(SOURCE, source_digest(plan, status.revision))?;
        SyncedRows::read(&mut file, store.clone())
    };
    let rows = open().inspect_err(|miss| log::info!("cache miss: the synced data: {miss}"));
    let rows = rows.ok()?;
    log::info!("cache hit: the synced data");
    folder.note_use(FILE);
    Some(SyncedData {
        state: state_of(status),
        rows: Some(rows),
    })
}

/// Reads the whole store, and caches the result.
pub fn parse(repo: &Repo, objects: &Objects, plan: &Plan, usage: &CacheUse) -> SyncedData {
    let Some(store) = &plan.store else {
        return SyncedData::without_rows(SyncState::Impossible);
    };
    let platform = sync::platform(repo, objects, &plan.project);
    // Another clone made the store, and knew more. Most forges read references as GitHub does.
    let platform = platform.filter(|&platform| forge::can_be_synced(platform));
    let read = || read_store(store, platform.unwrap_or(Platform::GitHub));
    let (status, rows) = match timed("parsing the synced data", read) {
        Ok(Some((status, Some(rows)))) => (status, rows),
        Ok(Some((_, None))) => {
            let (path, most) = (store.path().display(), limits::HISTORY_TEXT_BYTES >> 30);
            return SyncedData::unusable(&format!(
                "the synced data in '{path}' has over {most} GiB of text; run `mergelog sync --forget`, then sync single PRs"
            ));
        }
        Ok(None) => return SyncedData::without_rows(SyncState::Never),
        Err(error) => return SyncedData::unusable(&error),
    };
    if let CacheUse::On(root) | CacheUse::Rebuild(root) = usage {
        let mut file = FileWriter::default();
        file.value(SOURCE, source_digest(plan, status.revision));
        rows.write(&mut file);
        let folder = Folder::new(root, store.path());
        if let Err(error) = folder.lock().and_then(|folder| folder.write(FILE, &file)) {
            log::warn!("cache: cannot save the synced data: {error}");
        }
    }
    SyncedData {
        state: state_of(status),
        rows: Some(rows),
    }
}

/// Parses the store now if it has changed, so that the next start need not.
pub fn cache_synced(repo: &Repo, plan: &Plan, usage: &CacheUse) -> anyhow::Result<()> {
    if matches!(usage, CacheUse::On(_)) && at_hand(plan, usage).is_none() {
        parse(repo, &repo.objects()?, plan, usage);
    }
    Ok(())
}

/// Deletes all that was cached from a store, for every clone.
pub fn forget_synced(cache_root: &Path, store: &StoreFile) -> io::Result<()> {
    Folder::new(cache_root, store.path()).remove_with(&tables_ending(Some(store)))
}

/// The status is that of exactly what was read. There are no rows when they would be too large.
fn read_store(
    store: &StoreFile,
    platform: Platform,
) -> Result<Option<(Status, Option<SyncedRows>)>, StoreError> {
    let Some(reader) = Reader::open(store)? else {
        return Ok(None);
    };
    let mut builder = SyncedBuilder::new(platform);
    reader.each_pull(|pull| builder.add_pull(pull))?;
    reader.each_issue(|issue| builder.add_issue(&issue))?;
    Ok(Some((reader.status(), builder.finish(store.clone()))))
}

fn source_digest(plan: &Plan, revision: Revision) -> u64 {
    let source = format!("{revision:?} {:?}", plan.project.stated_platform());
    XxHash3_64::oneshot(source.as_bytes())
}

fn state_of(status: Status) -> SyncState {
    (status.last_sync()).map_or(SyncState::Partial, SyncState::Finished)
}
