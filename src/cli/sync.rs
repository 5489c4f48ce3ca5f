//! `mergelog sync`, the only command that uses the network.

use std::cell::Cell;
use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::args::SyncOptions;
use super::outcome::tell;
use super::session::Session;
use crate::forge::store::{Reader, StoreFile};
use crate::forge::{Mode, Number, Progress, Site, Stage, Summary, SyncError, Wait, Watcher};
use crate::model::Space;
use crate::sync::Target;
use crate::{config, load, text};

const REDRAW: Duration = Duration::from_millis(200);
/// More than these would push each other off the screen.
const WARNINGS: usize = 20;
const WITH_TOTAL: &str = "{prefix} {wide_bar} {human_pos}/{human_len}, {eta} left{msg}";
const WITHOUT_TOTAL: &str = "{prefix} {spinner} {human_pos}{msg}";

pub fn run(session: &Session, sync: &SyncOptions) -> Result<()> {
    if session.options.demo {
        bail!("the sample history has no forge to sync; leave out --demo");
    }
    let mode = mode_of(sync)?;
    let rev = session.options.rev.as_deref();
    let target = Target::of(&session.repo, rev, config::data_folder().as_deref())?;
    if sync.forget {
        return forget(&target.site, &target.store);
    }
    let bar = Bar::new();
    let outcome = target.sync(&session.repo, &mode, &bar);
    bar.bar.finish_and_clear();
    let error = match outcome {
        Ok(summary) => {
            let cache = |plan| load::cache_synced(&session.repo, &plan, &session.cache);
            if let Err(error) = session.plan().and_then(cache) {
                log::warn!("cache: the next start will parse the synced data: {error:#}");
            }
            return report(&target.site, &target.store, &summary);
        }
        Err(error) => error,
    };
    match error.downcast_ref() {
        Some(SyncError::Store(_) | SyncError::NoSuchNumbers { .. }) => Err(error),
        _ if bar.stage.get().is_some() => bail!("{error} (what was read is kept)"),
        _ => Err(error),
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

fn report(site: &Site, store: &StoreFile, summary: &Summary) -> Result<()> {
    for notice in summary.notices.iter().take(WARNINGS) {
        tell(&format!("warning: {notice}"));
    }
    if let Some(more @ 1..) = summary.notices.len().checked_sub(WARNINGS) {
        tell(&format!(
            "warning: and {more} more; MERGELOG_LOG=FILE lists them all"
        ));
    }
    let counts = Reader::open(store)?.map(|reader| reader.counts());
    let (pulls, issues) = counts.transpose()?.unwrap_or_default();
    let both = |pulls, issues| {
        let (pulls, issues) = (text::counted(pulls, "PR"), text::counted(issues, "issue"));
        format!("{pulls} and {issues}")
    };
    writeln!(
        io::stdout(),
        "Synced {}: {} new or changed, {} in all.",
        site.path,
        both(summary.changes.pulls, summary.changes.issues),
        both(pulls as usize, issues as usize),
    )?;
    if summary.has_losses() {
        bail!("not everything could be read; run `mergelog sync` again later to ask for the rest");
    }
    Ok(())
}

fn forget(site: &Site, store: &StoreFile) -> Result<()> {
    let existed = store.forget()?;
    if let Some(folder) = config::cache_folder() {
        load::forget_synced(&folder, store).with_context(|| {
            let folder = folder.display();
            format!("the cache in '{folder}' may still hold synced text; delete it by hand")
        })?;
    }
    let outcome = if existed {
        "Deleted what was synced"
    } else {
        "Nothing was synced"
    };
    Ok(writeln!(io::stdout(), "{outcome} from {}.", site.path)?)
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
        Stage::ClosedPulls => "Reading closed PRs",
        Stage::Commits => "Reading rebased PRs",
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are constants")
}
