//! Someone who syncs, with a data folder and an environment of their own.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::forge::{Forge, TOKEN};
use crate::forge::records::Pull;
use crate::forge::store::{Reader, StoreFile};
use crate::forge::{Job, Mode, Number, Progress, Site, Summary, SyncError, Wait, Watcher};
use crate::model::{Platform, Space};

pub const PLATFORMS: [Platform; 3] = [Platform::GitHub, Platform::GitLab, Platform::Gitea];
pub const NEWS: &Mode = &Mode::News { first: None };

pub struct User {
    pub site: Site,
    pub token: Option<&'static str>,
    pub store: StoreFile,
    /// The PRs whose commits look rebased.
    pub rebased: Vec<u32>,
    pub progress: RefCell<Vec<Progress>>,
    pub slept: Cell<Duration>,
    /// How many reports of progress there are when the user stops the sync.
    pub stop_at: Cell<usize>,
    /// Stops it from another thread.
    pub is_stopped: Arc<AtomicBool>,
    pub waits: Cell<usize>,
    platform: Platform,
    _folder: tempfile::TempDir,
}

impl User {
    pub fn new(forge: &Forge, platform: Platform) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let address = format!("{}{}/acme/kite", forge.origin, forge.state().sub_path);
        let site = Site::from_remote(&address).unwrap();
        Self {
            store: StoreFile::of(&site, folder.path()),
            site,
            token: Some(TOKEN),
            rebased: Vec::new(),
            progress: RefCell::default(),
            slept: Cell::default(),
            stop_at: Cell::new(usize::MAX),
            is_stopped: Arc::default(),
            waits: Cell::default(),
            platform,
            _folder: folder,
        }
    }

    pub fn sync(&self, mode: &Mode) -> Result<Summary, SyncError> {
        let job = Job {
            site: &self.site,
            platform: self.platform,
            store: &self.store,
            watcher: self,
            may_be_rebased: &|pull| self.rebased.contains(&pull.number),
        };
        let variable = |name: &str| self.token.filter(|_| name == "MERGELOG_TOKEN");
        self.progress.take();
        job.run_with(mode, &|name| variable(name).map(str::to_owned))
    }

    /// Stops a sync after so many pages.
    pub fn sync_part(&self, mode: &Mode, pages: usize) {
        self.stop_at.set(pages);
        assert!(matches!(self.sync(mode), Err(SyncError::Stopped)));
        self.stop_at.set(usize::MAX);
    }

    /// What a sync that ends well has to tell.
    pub fn warnings(&self) -> Vec<String> {
        let notices = self.sync(NEWS).unwrap().notices;
        notices.iter().map(ToString::to_string).collect()
    }

    /// The requests of a sync without news.
    pub fn least_requests(&self) -> usize {
        match self.platform {
            Platform::GitHub => 3,
            _ => 2,
        }
    }

    pub fn failure(&self) -> String {
        self.sync(NEWS).unwrap_err().to_string()
    }

    pub fn reader(&self) -> Reader {
        Reader::open(&self.store).unwrap().unwrap()
    }

    pub fn counts(&self) -> (u32, u32) {
        self.reader().counts().unwrap()
    }

    pub fn pull(&self, number: u32) -> Pull {
        self.reader().pull(number).unwrap().unwrap()
    }
}

impl Watcher for User {
    fn progress(&self, progress: Progress) {
        self.progress.borrow_mut().push(progress);
    }

    fn waiting(&self, _: Wait, _: Duration) {
        self.waits.set(self.waits.get() + 1);
    }

    fn should_stop(&self) -> bool {
        self.progress.borrow().len() >= self.stop_at.get()
            || self.is_stopped.load(Ordering::Relaxed)
    }

    fn sleep(&self, length: Duration) {
        self.slept.set(self.slept.get() + length);
    }
}

pub fn numbers(values: &[u32]) -> Mode {
    let space = Space::Either;
    Mode::Numbers(
        values
            .iter()
            .map(|&value| Number { space, value })
            .collect(),
    )
}
