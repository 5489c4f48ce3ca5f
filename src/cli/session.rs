//! What the commands that read a repository share: loading, printing, and recovery from a damaged cache.

use std::cell::{OnceCell, RefCell, RefMut};
use std::io::{self, Write};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::args::{Options, Search};
use super::outcome::{Outcome, is_closed_pipe, tell};
use super::progress::{Spinner, with_progress};
use super::stdout::Stdout;
use crate::commits::{Changes, Flag};
use crate::config::{self, Settings};
use crate::detail::Description;
use crate::git::Repo;
use crate::history::{EntryId, EntryRef, History, SyncState};
use crate::load::{self, CacheUse, Plan, Selection};
use crate::output::json::{self, Record};
use crate::query::{Answer, Control, Query, Searcher, Within};
use crate::render::words;
use crate::stopwatch::timed;
use crate::storage::catch_damage;
use crate::{limits, text};

pub struct Session {
    pub repo: Repo,
    pub options: Options,
    pub settings: Settings,
    pub cache: CacheUse,
    /// Opened at the first output, since that may start a pager.
    stdout: OnceCell<RefCell<Stdout>>,
    told: RefCell<Vec<String>>,
    /// That of the last load. What it has read is saved at the end.
    changes: RefCell<Option<Arc<Changes>>>,
}

impl Session {
    pub fn new(repo: Repo, options: Options, settings: Settings) -> Self {
        let folder = config::cache_folder().filter(|_| !options.no_cache && !options.demo);
        Self {
            repo,
            options,
            settings,
            cache: folder.map_or(CacheUse::Off, CacheUse::On),
            stdout: OnceCell::new(),
            told: RefCell::default(),
            changes: RefCell::default(),
        }
    }

    /// Runs a command, and runs it again without the cache's contents if they turn out to be damaged.
    pub fn run(mut self, command: impl Fn(&Self) -> Result<Outcome>) -> Result<Outcome> {
        let command = |session: &Self| {
            let outcome = command(session);
            match &outcome {
                Err(error) if is_closed_pipe(error) => session.save_comparisons(),
                _ => session.wrap_up_comparing(),
            }
            outcome
        };
        catch_damage(|| command(&self)).unwrap_or_else(|damage| {
            log::warn!("cache miss: it is damaged, so the command starts over: {damage}");
            self.cache = self.cache.rebuilding();
            if let Some(stdout) = self.stdout.get_mut() {
                stdout.get_mut().start_over();
            }
            let outcome = command(&self)?;
            if let Some(stdout) = self.stdout.get() {
                stdout.borrow().require_caught_up()?;
            }
            Ok(outcome)
        })
    }

    pub fn selection(&self) -> Selection {
        Selection {
            rev: self.options.rev.clone(),
            all: self.options.all,
            data_folder: config::data_folder().filter(|_| !self.options.demo),
        }
    }

    pub fn plan(&self) -> Result<Plan> {
        Plan::new(&self.repo, &self.selection())
    }

    pub fn load(&self, plan: &Plan) -> Result<Arc<History>> {
        let spinner = Spinner::start();
        let loaded = load::run(&self.repo, plan, &self.cache, &mut |progress| {
            let count = progress.commits_read;
            spinner.show(|| format!("Reading history: {}", text::counted(count, "commit")));
        })?;
        drop(spinner);
        loaded.save(load::When::RefsRepeat);
        if let Some(gap) = loaded.history.gap() {
            self.warn(&words::gap_warning(gap));
        }
        if let SyncState::Unusable(problem) = loaded.history.sync_state() {
            self.warn(problem);
        }
        self.changes.replace(loaded.history.changes().cloned());
        // The process is about to end, and freeing the history piece by piece would only delay that.
        std::mem::forget(Arc::clone(&loaded.history));
        Ok(loaded.history)
    }

    /// Compares files for some entries before any output, while progress can still be shown.
    pub fn read_ahead(&self, history: &History, entries: impl Iterator<Item = EntryId>) {
        with_progress(history, || {
            entries.for_each(|id| history.entry(id).read_ahead())
        });
        self.wrap_up_comparing();
    }

    /// It comes early too, since a pager may keep the command waiting until it is killed.
    pub fn wrap_up_comparing(&self) {
        self.save_comparisons();
        if (self.changes.borrow().as_deref()).is_some_and(Changes::has_lacked) {
            self.tell_once(words::LACKS_CONTENTS);
        }
    }

    fn save_comparisons(&self) {
        if let Some(changes) = &*self.changes.borrow() {
            changes.save();
        }
    }

    pub fn within(&self, search: &Search) -> Result<Within> {
        match &search.paths[..] {
            paths if !self.options.follow => Ok(Within::Paths(paths.to_vec())),
            [path] => Ok(Within::Followed(path.clone())),
            _ => bail!("--follow takes exactly one file; write --follow -- FILE"),
        }
    }

    /// Returns the query as the repository completed it, and its answer.
    pub fn search(
        &self,
        history: &Arc<History>,
        query: Query,
        within: Within,
        limit: Option<usize>,
    ) -> Result<(Query, Answer)> {
        let spinner = Spinner::start();
        let control = Control {
            // With no hits at all, the command would report that nothing matches.
            limit: limit.map(|limit| limit.max(1)),
            abandoned: &|| false,
            report: &|_, progress| spinner.show(|| words::scanning(progress)),
        };
        // A scan shows its own progress, and two spinners would draw over each other.
        let scans = query.slow_terms().next().is_some() || self.options.onto.is_some();
        let search = || {
            let mut searcher = Searcher::new(within).onto(self.options.onto.clone());
            let query = searcher.prepare(&self.repo, history, query, control.abandoned)?;
            let answer = searcher.answer(&self.repo, history, &query, control)?;
            Ok((
                query,
                searcher.planned(&self.repo, history, answer, control)?,
            ))
        };
        timed("search", || match scans {
            true => search(),
            false => with_progress(history, search),
        })
    }

    /// Says something on stderr, but not again when the command starts over.
    pub fn tell_once(&self, message: &str) {
        let mut told = self.told.borrow_mut();
        if !told.iter().any(|earlier| earlier == message) {
            told.push(message.to_owned());
            tell(message);
        }
    }

    pub fn warn(&self, warning: &str) {
        self.tell_once(&format!("warning: {warning}"));
    }

    pub fn warn_of_gaps_in(&self, description: &Description) {
        if description.raw.is_none() || description.lacks_borrowed {
            self.warn("some commits can no longer be read, so their descriptions are missing; run git fsck");
        }
        if let Some(error) = &description.store_error {
            self.warn(&error.to_string());
        }
    }

    pub fn warn_of_cut_batches<'a>(&self, mut entries: impl Iterator<Item = EntryRef<'a>>) {
        if entries.any(|entry| entry.has(Flag::CutsBatch)) {
            self.warn(&format!(
                "only the first {} of a batch are listed",
                text::counted(limits::BATCH, "PR")
            ));
        }
    }

    pub fn limited<T>(&self, mut items: Vec<T>) -> Vec<T> {
        items.truncate(self.options.limit.unwrap_or(usize::MAX));
        items
    }

    /// Writes an entry as `--format` says, or else as JSON.
    pub fn write_record(&self, out: &mut dyn Write, record: &Record<'_>) -> io::Result<()> {
        match &self.options.format {
            Some(template) => writeln!(out, "{}", template.fill(record)?),
            None => json::write(out, record),
        }
    }

    pub fn stdout(&self) -> RefMut<'_, Stdout> {
        let open = || RefCell::new(Stdout::open(&self.options, &self.settings, &self.repo));
        self.stdout.get_or_init(open).borrow_mut()
    }
}
