//! Reads and renders the selected entry.

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::detail::{self, Description, Later, LaterError};
use crate::git::{Fetch, GitNotes, Repo};
use crate::history::CommitRef;
use crate::model::{GitNote, ObjectId};
use crate::query::Highlighter;
use crate::render::{self, Code, Dates, DiffDocument, DiffParts, Line, Look, Related};
use crate::story::Family;
use crate::text;
use crate::tui::events::{ColourRequest, Event, Notice, Page, PageRequest, View};

/// A count that changes more often is hard to read, and work that ends sooner needs none.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

pub struct Pages {
    repo: Repo,
    dates: Dates,
    /// With the epoch that they were read in.
    notes: Option<(u64, GitNotes)>,
    /// Kept because typing changes only its hits.
    last: Option<Page>,
}

impl Pages {
    pub fn new(repo: Repo, dates: Dates) -> Self {
        Self {
            repo,
            dates,
            notes: None,
            last: None,
        }
    }

    pub fn serve(
        &mut self,
        request: PageRequest,
        abandoned: &dyn Fn() -> bool,
        send: &dyn Fn(Event),
    ) {
        let epoch = request.key.epoch;
        if self
            .notes
            .as_ref()
            .is_none_or(|(read_in, _)| *read_in != epoch)
        {
            self.notes = Some((epoch, self.repo.notes()));
        }
        let still_holds = |last: &Page| {
            last.key == request.key
                && (last.diff.is_none() || last.query.pathspecs == request.query.pathspecs)
        };
        let entry = request.history.entry(request.entry);
        // A history that is still loading can't tell what a change lacks.
        let family = || (!request.history.is_loading()).then(|| Family::of(entry));
        let page = match self.last.take().filter(still_holds) {
            Some(last) => Ok(Page {
                query: request.query,
                ..last
            }),
            None => self.render(&request, abandoned, family().as_ref(), &|page| {
                send(Event::Rendered(with_hits(page)))
            }),
        };
        if page.is_err() && abandoned() {
            return;
        }
        send(match page {
            Ok(page) => Event::Rendered(self.last.insert(with_hits(page)).clone()),
            Err(error) => Event::Notice(Notice::Problem(text::clean_line(&error.to_string()))),
        });
        self.try_picks(abandoned, send);
    }

    /// Each result is added to the page that is already on screen.
    fn try_picks(&mut self, abandoned: &dyn Fn() -> bool, send: &dyn Fn(Event)) {
        let Some(page) = &mut self.last else {
            return;
        };
        let entry = page.history.entry(page.entry);
        let mut rows = Vec::clone(&page.related);
        for at in (0..rows.len()).take_while(|_| !abandoned()) {
            if rows[at].try_pick(&self.repo, &page.history, entry, abandoned) {
                page.related = Arc::new(rows.clone());
                send(Event::Rendered(page.clone()));
            }
        }
    }

    /// What messages alone tell, for while files are being compared. Other views are slow themselves.
    pub fn serve_first_look(&self, request: &PageRequest, send: &dyn Fn(Event)) {
        let show = |page| send(Event::Rendered(with_hits(page)));
        // A failure comes again with the whole page, and is reported then.
        if request.key.view == View::Description
            && let Ok(page) = self.render(request, &|| false, None, &show)
        {
            show(page);
        }
    }

    fn notes_of(&self, commit: ObjectId) -> Vec<GitNote> {
        let notes = self.notes.as_ref();
        notes.map_or_else(Vec::new, |(_, notes)| notes.of(&self.repo, commit))
    }

    /// Calls `meanwhile` with what can be shown before a slow step.
    fn render(
        &self,
        request: &PageRequest,
        abandoned: &dyn Fn() -> bool,
        family: Option<&Family<'_>>,
        meanwhile: &dyn Fn(Page),
    ) -> Result<Page> {
        let PageRequest {
            key,
            history,
            theme,
            query,
            ..
        } = request;
        let (entry, objects) = (history.entry(request.entry), self.repo.objects()?);
        let look = Look {
            theme,
            dates: self.dates,
            width: key.width.into(),
            code: Code::Plain,
            sync_key: request.sync_key.as_deref(),
        };
        let related = Arc::new(render::related(&objects, history, entry, family));
        let page_of = |lines: Vec<Line>| Page {
            key: *key,
            history: Arc::clone(history),
            entry: entry.id(),
            related: Arc::clone(&related),
            diff: None,
            can_fetch: false,
            commits: Vec::new(),
            hit_rows: Vec::new(),
            lines: Arc::new(lines),
            query: Arc::clone(query),
        };
        let notes_under = |commit| render::commits::notes(entry, &self.notes_of(commit), look);
        let with_diff = |mut lines: Vec<Line>, commits: [CommitRef<'_>; 2], fetch| {
            let lists = query.pathspecs.iter().filter(|_| !key.choices.all_files);
            let paths = lists.map(|list| self.repo.pathspecs(list));
            let paths = paths.collect::<Result<Vec<_>>>()?;
            let waiting = "This is a partial clone: git is fetching what the diff needs…";
            let waiting = || page_of(Line::styled(waiting, theme.warning).wrap(look.width));
            let announce = || meanwhile(waiting());
            let changes = detail::diff_of(&self.repo, commits, &paths, fetch, announce, abandoned);
            ensure!(!abandoned(), "nobody waits for the diff any more");
            let can_fetch =
                fetch == Fetch::Never && changes.lacks_objects() && self.repo.is_partial_clone();
            let parts = DiffParts::FilesAndPatch(key.choices.layout);
            let document = DiffDocument::new(changes, parts, look, &mut lines);
            anyhow::Ok(Page {
                diff: Some(Arc::new(document)),
                can_fetch,
                ..page_of(lines)
            })
        };
        let progress_shown = Cell::new(Instant::now());
        let show_progress = |done, all| {
            if progress_shown.get().elapsed() >= PROGRESS_INTERVAL {
                progress_shown.set(Instant::now());
                let words = render::later_progress(done, all);
                meanwhile(page_of(Line::styled(words, theme.quiet).wrap(look.width)));
            }
        };
        Ok(match key.view {
            View::Description => {
                let description = Description::read(&objects, entry);
                let preface = request.preface.as_ref();
                let preface = preface.map(|it| Line::styled(it, theme.accent).wrap(look.width));
                let page_of =
                    |lines| page_of([preface.clone().unwrap_or_default(), lines].concat());
                // The text goes ahead, since syntect may need a moment to load a grammar.
                if description.pull.body.contains("```") {
                    meanwhile(page_of(render::description(
                        entry,
                        family,
                        &description,
                        look,
                    )));
                }
                let code = Code::Highlighted;
                let mut lines =
                    render::description(entry, family, &description, Look { code, ..look });
                lines.extend(notes_under(entry.commit().id()));
                page_of(lines)
            }
            View::Raw => page_of(render::raw(
                entry,
                &Description::read(&objects, entry),
                look,
            )),
            View::Later => match Later::read(&self.repo, history, entry, abandoned, &show_progress)
            {
                Ok(later) => {
                    let changers = later.changed_by.iter().map(|it| history.entry(it.entry));
                    Page {
                        related: Arc::new(changers.map(Related::changer).collect()),
                        ..page_of(render::later(history, entry, &later, look))
                    }
                }
                Err(error @ LaterError::Abandoned) => return Err(error.into()),
                Err(error) => {
                    let problem = render::later_problem(entry, &error);
                    page_of(Line::styled(problem, theme.warning).wrap(look.width))
                }
            },
            View::Why => {
                let mut lines = family.map_or_else(Vec::new, |it| render::why(it, look));
                if let Some(family) = family {
                    meanwhile(page_of(lines.clone()));
                    let leads = detail::leads(&self.repo, history, family, abandoned);
                    // Pages are cached, so one whose search for leads was cut short must not be
                    // returned.
                    ensure!(!abandoned(), "nobody waits for the leads any more");
                    lines.extend(render::leads(entry, &leads, look));
                }
                page_of(lines)
            }
            View::Commits => {
                let (lines, commits) = render::commits::list(entry, &|id| self.notes_of(id), look);
                Page {
                    commits,
                    ..page_of(lines)
                }
            }
            View::Commit(id) => {
                let (commit, stored) = (history.commit(&id).zip(objects.commit(id)))
                    .context("this commit can no longer be read; run git fsck")?;
                let mut lines = render::commits::message(entry, commit, &stored.message, look);
                lines.extend(notes_under(id));
                lines.push(Line::default());
                with_diff(lines, [commit; 2], Fetch::Allowed)?
            }
            View::Diff(fetch) => {
                with_diff(Vec::new(), [entry.first_commit(), entry.commit()], fetch)?
            }
        })
    }
}

pub fn colour(request: &ColourRequest, dates: Dates) -> Event {
    let look = Look {
        theme: &request.theme,
        dates,
        width: request.width.into(),
        code: Code::Highlighted,
        sync_key: None,
    };
    Event::Coloured {
        diff: Arc::clone(&request.diff),
        lines: request.diff.coloured(request.rows.clone(), look),
    }
}

fn with_hits(page: Page) -> Page {
    let (lines, highlighter) = (&page.lines, Highlighter::new(&page.query));
    let needles: Vec<_> = page.diff_needles().collect();
    let hit_rows = match &page.diff {
        _ if page.query.terms.is_empty() => Vec::new(),
        Some(diff) if needles.is_empty() => diff.rows_with(lines, &|line| highlighter.is_in(line)),
        Some(diff) => {
            diff.changed_rows_with(lines, &|line| needles.iter().any(|it| it.is_in(line)))
        }
        None => (0..lines.len())
            .filter(|&row| highlighter.is_in(&lines[row].text()))
            .collect(),
    };
    Page { hit_rows, ..page }
}
