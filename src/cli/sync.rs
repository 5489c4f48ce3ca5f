//! `mergelog sync`, the only command that uses the network.

use std::cell::Cell;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::args::{Options, SyncOptions};
use super::outcome::tell;
use crate::config::{self, Project};
use crate::forge::store::{Reader, StoreFile};
use crate::forge::{Job, Mode, Number, Progress, Site, Stage, Summary, SyncError, Wait, Watcher};
use crate::git::{Objects, Repo};
use crate::model::{ObjectId, Platform, Space};
use crate::{message, text};

/// Enough recent commits to show which forge writes a project's merges.
const SURVEYED_COMMITS: usize = 200;
const REDRAW: Duration = Duration::from_millis(200);
const WITH_TOTAL: &str = "{prefix} {wide_bar} {human_pos}/{human_len}, {eta} left{msg}";
const WITHOUT_TOTAL: &str = "{prefix} {spinner} {human_pos}{msg}";

pub fn run(repo: &Repo, sync: &SyncOptions, options: &Options) -> Result<()> {
    if options.demo {
        bail!("the sample history has no forge to sync; leave out --demo");
    }
    let mode = mode_of(sync)?;
    let project = Project::from_git_config(&repo.config_entries("mergelog"), &repo.remotes())?;
    let site = project.site.as_ref().context(
        "no remote leads to a forge; give the repository's web address with `git config mergelog.url URL`",
    )?;
    let folder = config::data_folder()
        .context("there is no home folder to keep the synced data in; set XDG_DATA_HOME")?;
    let store = StoreFile::of(site, &folder);
    if sync.forget {
        return forget(site, &store);
    }

    if site.is_alias() {
        bail!(
            "the remote's host, {}, looks like an SSH alias; give the repository's web address with `git config mergelog.url URL`",
            site.host()
        );
    }
    if !site.has_pull_pages() {
        bail!(
            "{} has no pull requests to sync; if they are on another site, give its address with `git config mergelog.url URL`",
            site.host()
        );
    }
    let objects = repo.objects()?;
    let platform = project.platform.or(site.platform);
    let platform = platform.or_else(|| platform_in_messages(repo, &objects));
    let platform = platform.with_context(|| {
        format!(
            "cannot tell which forge {} is; say so with `git config mergelog.forge github`, or gitlab, gitea or forgejo",
            site.host()
        )
    })?;
    let bar = Bar::new();
    let job = Job {
        site,
        platform,
        store: &store,
        watcher: &bar,
        may_be_rebased: &|number, commit| may_be_rebased(&objects, number, commit),
    };
    let outcome = job.run(&mode);
    bar.bar.finish_and_clear();
    match outcome {
        Ok(summary) => report(site, &store, &summary),
        Err(error @ (SyncError::Store(_) | SyncError::NoSuchNumbers { .. })) => Err(error.into()),
        Err(error) if bar.stage.get().is_some() => bail!("{error} (what was read is kept)"),
        Err(error) => Err(error.into()),
    }
}

fn mode_of(sync: &SyncOptions) -> Result<Mode> {
    if sync.full {
        return Ok(Mode::Full);
    }
    if sync.numbers.is_empty() {
        return Ok(Mode::News { first: None });
    }
    let numbers = sync.numbers.iter().map(|typed| number_from(typed));
    Ok(Mode::Numbers(numbers.collect::<Result<_>>()?))
}

fn number_from(typed: &str) -> Result<Number> {
    let (space, digits) = match typed.trim().split_at_checked(1) {
        Some(("!", digits)) => (Space::Pull, digits),
        Some(("#", digits)) => (Space::Issue, digits),
        _ => (Space::Either, typed.trim()),
    };
    let value = text::whole_number(digits).with_context(|| {
        let typed = text::cut(typed, 60);
        format!("'{typed}' is not the number of a PR or issue; to search, use `mergelog list`")
    })?;
    Ok(Number { space, value })
}

/// The forge that wrote most of the recent merges.
fn platform_in_messages(repo: &Repo, objects: &Objects) -> Option<Platform> {
    let head = repo.resolve("HEAD");
    let head = head.inspect_err(|error| log::warn!("cannot read HEAD: {error:#}"));
    let first_parents = std::iter::successors(objects.commit(head.ok()??), |commit| {
        objects.commit(*commit.parents.first()?)
    });
    let seen: Vec<_> = first_parents
        .take(SURVEYED_COMMITS)
        .filter_map(|commit| message::parse(&commit).first()?.format.platform())
        .collect();
    let times_seen = |platform: &Platform| seen.iter().filter(|&other| other == platform).count();
    seen.iter().copied().max_by_key(times_seen)
}

/// A merge has two parents and a squash names its PR. A commit that isn't fetched yet can wait.
fn may_be_rebased(objects: &Objects, number: u32, landed: ObjectId) -> bool {
    objects.commit(landed).is_some_and(|commit| {
        let names_it = |pull: &message::Pull| pull.number == Some(number);
        commit.parents.len() == 1 && !message::parse(&commit).iter().any(names_it)
    })
}

fn report(site: &Site, store: &StoreFile, summary: &Summary) -> Result<()> {
    for notice in &summary.notices {
        tell(&format!("warning: {notice}"));
    }
    let counts = Reader::open(store)?.map(|reader| reader.counts());
    let (pulls, issues) = counts.transpose()?.unwrap_or_default();
    let both = |pulls, issues| {
        let (pulls, issues) = (text::counted(pulls, "PR"), text::counted(issues, "issue"));
        format!("{pulls} and {issues}")
    };
    Ok(writeln!(
        io::stdout(),
        "Synced {}: {} new or changed, {} in all.",
        site.path,
        both(summary.changes.pulls, summary.changes.issues),
        both(pulls as usize, issues as usize),
    )?)
}

fn forget(site: &Site, store: &StoreFile) -> Result<()> {
    let existed = store.forget()?;
    forget_cached()?;
    let outcome = if existed {
        "Deleted what was synced"
    } else {
        "Nothing was synced"
    };
    Ok(writeln!(io::stdout(), "{outcome} from {}.", site.path)?)
}

/// Deletes all that may have been cached from a store, which is the whole cache.
fn forget_cached() -> Result<()> {
    let Some(folder) = config::cache_folder() else {
        return Ok(());
    };
    let empty = || -> io::Result<()> {
        for child in fs::read_dir(&folder)? {
            let child = child?;
            if child.file_type()?.is_dir() {
                fs::remove_dir_all(child.path())?;
            } else if !StoreFile::is_part_of_one(&child.path()) {
                // The two XDG variables may name one folder, and other stores must then survive.
                fs::remove_file(child.path())?;
            }
        }
        Ok(())
    };
    match empty() {
        Err(error) if error.kind() == ErrorKind::NotFound && !folder.exists() => Ok(()),
        outcome => outcome.with_context(|| {
            let folder = folder.display();
            format!("the cache in '{folder}' may still hold synced text; delete it by hand")
        }),
    }
}

/// The progress bar, which draws nothing unless stderr is a terminal.
struct Bar {
    bar: ProgressBar,
    /// `None` until something has been stored.
    stage: Cell<Option<Stage>>,
}

impl Bar {
    fn new() -> Self {
        let bar = ProgressBar::no_length().with_style(style(WITHOUT_TOTAL));
        bar.set_prefix(title_of(Stage::Items));
        bar.enable_steady_tick(REDRAW);
        let stage = Cell::new(None);
        Self { bar, stage }
    }
}

impl Watcher for Bar {
    fn progress(&self, progress: Progress) {
        let earlier = self.stage.replace(Some(progress.stage));
        if earlier.is_some_and(|stage| stage != progress.stage) {
            self.bar.reset();
            self.bar.set_prefix(title_of(progress.stage));
        }
        match progress.total {
            Some(total) => {
                self.bar.set_length(total);
                self.bar.set_style(style(WITH_TOTAL));
            }
            None => self.bar.set_style(style(WITHOUT_TOTAL)),
        }
        self.bar.set_message("");
        self.bar.set_position(progress.count);
    }

    fn waiting(&self, reason: Wait, length: Duration) {
        let length = HumanDuration(length);
        match reason {
            // A script's log should explain minutes of silence too.
            Wait::RateLimit if self.bar.is_hidden() => {
                tell(&format!("waiting {length} for the rate limit"));
            }
            Wait::RateLimit => self
                .bar
                .set_message(format!("; waiting {length} for the rate limit")),
            Wait::Retry => self.bar.set_message("; a request failed, trying again"),
        }
    }
}

fn title_of(stage: Stage) -> &'static str {
    match stage {
        Stage::Items => "Reading PRs and issues",
        Stage::Commits => "Reading rebased PRs",
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are constants")
}
