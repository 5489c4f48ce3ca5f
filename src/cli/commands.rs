//! The commands that read a repository.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use indicatif::ProgressBar;

use super::args::{Options, Search};
use super::stdout::{self, Stdout};
use super::{Outcome, tell};
use crate::config::{self, Settings};
use crate::detail::{self, Description};
use crate::git::{Fetch, Repo};
use crate::history::Index;
use crate::load::{self, Plan, Selection};
use crate::notes::{self, Include};
use crate::output::{self, json};
use crate::query::lookup::{self, Searcher, Subject};
use crate::query::{Highlighter, Hit, Query};
use crate::render::DiffParts;
use crate::text;
use crate::tui::{self, Keymap};

/// A load that ends sooner shows no progress.
const PATIENCE: Duration = Duration::from_millis(300);
const MAY_FETCH: &str = "this is a partial clone, so git may fetch what it lacks";

pub struct Session {
    pub repo: Repo,
    pub options: Options,
    pub settings: Settings,
}

impl Session {
    fn selection(&self) -> Selection {
        Selection {
            rev: self.options.rev.clone(),
            all: self.options.all,
        }
    }

    fn cache_folder(&self) -> Option<PathBuf> {
        config::cache_folder().filter(|_| !self.options.no_cache && !self.options.demo)
    }

    fn load(&self, plan: &Plan) -> Result<Arc<Index>> {
        let started = Instant::now();
        let mut spinner = None;
        let loaded = load::run(
            &self.repo,
            plan,
            self.cache_folder().as_deref(),
            &mut |progress| {
                if started.elapsed() > PATIENCE && std::io::stderr().is_terminal() {
                    let spinner = spinner.get_or_insert_with(ProgressBar::new_spinner);
                    spinner.set_message(format!(
                        "Reading history: {}",
                        text::counted(progress.commits_read, "commit")
                    ));
                    spinner.tick();
                }
            },
        );
        spinner.inspect(ProgressBar::finish_and_clear);
        let loaded = loaded?;
        loaded.save();
        loaded
            .index
            .warning()
            .inspect(|warning| tell(&format!("warning: {warning}")));
        // The process is about to end; freeing the index piece by piece would only delay that.
        std::mem::forget(Arc::clone(&loaded.index));
        Ok(loaded.index)
    }

    fn limited<T>(&self, mut items: Vec<T>) -> Vec<T> {
        items.truncate(self.options.limit.unwrap_or(usize::MAX));
        items
    }

    fn stdout(&self) -> Stdout {
        Stdout::open(&self.options, &self.settings, || {
            self.repo
                .config_value("pager.mergelog")
                .or_else(|| self.repo.config_value("core.pager"))
        })
    }

    fn print_json(&self, index: &Index, hits: &[Hit]) -> Result<()> {
        let (objects, mut out) = (self.repo.objects()?, self.stdout());
        hits.iter().try_for_each(|&hit| {
            json::write(
                &mut out,
                index,
                hit,
                &Description::read(&objects, index, hit.entry),
            )
        })?;
        Ok(out.flush()?)
    }

    pub fn browse(self, search: Search, keymap: Keymap) -> Result<Outcome> {
        let start = tui::Start {
            plan: Plan::new(&self.repo, &self.selection())?,
            selection: self.selection(),
            cache_folder: self.cache_folder(),
            depth: stdout::depth(self.options.color, true),
            query: search.query.join(" "),
            paths: search.paths,
            limit: self.options.limit,
            settings: self.settings,
            repo: self.repo,
            keymap,
        };
        Ok(tui::run(start)?.map_or(Outcome::Found, Outcome::Signalled))
    }

    pub fn list(&self, search: &Search) -> Result<Outcome> {
        let query = Query::parse(&search.query.join(" "), jiff::Timestamp::now())?;
        let index = self.load(&Plan::new(&self.repo, &self.selection())?)?;
        let found = Searcher::new(&self.repo, &search.paths).find(&index, &query, &|| false)?;
        found
            .warning
            .inspect(|warning| tell(&format!("warning: {warning}")));
        if found.hits.is_empty() {
            return Ok(no_match(&index, Some(&query)));
        }
        let hits = self.limited(found.hits);
        if self.options.json {
            self.print_json(&index, &hits)?;
        } else {
            self.stdout()
                .print(|printer| printer.list(&index, &hits, &Highlighter::new(&query)))?;
        }
        Ok(Outcome::Found)
    }

    pub fn show(&self, typed: &str, stat: bool, patch: bool) -> Result<Outcome> {
        let mut plan = Plan::new(&self.repo, &self.selection())?;
        let announce_fetch = || tell(MAY_FETCH);
        let subject = Subject::resolve(
            &self.repo,
            typed,
            plan.scope.chosen.then_some(plan.scope.head),
            announce_fetch,
        )?;
        plan.scope.extra = subject.commit();
        let index = self.load(&plan)?;
        let hits = subject.hits(&index)?;
        if hits.is_empty() {
            return Ok(no_match(&index, subject.query()));
        }
        let hits = self.limited(hits);
        if self.options.json {
            self.print_json(&index, &hits)?;
            return Ok(Outcome::Found);
        }
        let objects = self.repo.objects()?;
        // The entries of one commit share its diff.
        let diff = hits.first().filter(|_| stat || patch).map(|hit| {
            detail::diff(
                &self.repo,
                &index,
                hit.entry,
                Fetch::Allowed,
                announce_fetch,
            )
        });
        self.stdout().print(|printer| {
            for (at, hit) in hits.iter().enumerate() {
                if at > 0 {
                    writeln!(printer.out)?;
                }
                printer.show(
                    &index,
                    hit.entry,
                    &Description::read(&objects, &index, hit.entry),
                    &detail::related(&objects, &index, hit.entry),
                )?;
            }
            diff.map_or(Ok(()), |diff| {
                printer.diff(
                    diff,
                    if patch {
                        DiffParts::FilesAndPatch
                    } else {
                        DiffParts::Files
                    },
                )
            })
        })?;
        Ok(Outcome::Found)
    }

    pub fn notes(&self, range: &str, commits: bool) -> Result<Outcome> {
        if !range.contains("..") {
            bail!(
                "'{range}' is no range; write A..B, such as {}..HEAD",
                range.trim()
            );
        }
        let index = self.load(&Plan::new(
            &self.repo,
            &Selection {
                rev: Some(range.to_owned()),
                all: false,
            },
        )?)?;
        let items = notes::select(
            &self.repo.objects()?,
            &index,
            if commits {
                Include::CommitsToo
            } else {
                Include::Pulls
            },
        );
        if items.is_empty() {
            tell(&format!(
                "nothing to note in {range}; a range names the older revision first"
            ));
            return Ok(Outcome::NoMatch);
        }
        let (items, mut out) = (self.limited(items), self.stdout());
        if self.options.json {
            items.iter().try_for_each(|item| {
                json::write(
                    &mut out,
                    &index,
                    Hit {
                        entry: item.entry,
                        why: None,
                    },
                    &item.description,
                )
            })?;
        } else {
            output::notes::write(&mut out, &index, &items)?;
        }
        out.flush()?;
        Ok(Outcome::Found)
    }
}

fn no_match(index: &Index, query: Option<&Query>) -> Outcome {
    match query.and_then(|query| lookup::no_record_hint(index, query)) {
        Some((hint, url)) => tell(&format!(
            "No match. {hint}{}",
            url.map(|url| format!(" See {url}")).unwrap_or_default()
        )),
        None => tell("No match."),
    }
    Outcome::NoMatch
}
