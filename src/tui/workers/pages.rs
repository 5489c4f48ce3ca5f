//! Reads and renders the selected entry.

use std::sync::Arc;

use anyhow::Result;

use crate::detail::{self, Description, Later, LaterError};
use crate::git::{Fetch, Repo};
use crate::query::{Highlighter, Query};
use crate::render::{self, Code, Dates, DiffDocument, DiffParts, Line, Look, Related};
use crate::text;
use crate::tui::events::{ColourRequest, Event, Notice, Page, PageRequest, View};

pub struct Pages {
    repo: Repo,
    dates: Dates,
    /// Kept because typing changes only its hits.
    last: Option<Page>,
}

impl Pages {
    pub fn new(repo: Repo, dates: Dates) -> Self {
        Self {
            repo,
            dates,
            last: None,
        }
    }

    pub fn serve(
        &mut self,
        request: PageRequest,
        abandoned: &dyn Fn() -> bool,
        send: &dyn Fn(Event),
    ) {
        let page = match self.last.take().filter(|last| last.key == request.key) {
            Some(last) => Ok(Page {
                hit_rows: hit_rows(&last.lines, &request.query),
                query: request.query,
                ..last
            }),
            None => self.render(&request, abandoned, &|page| send(Event::Rendered(page))),
        };
        if page.is_err() && abandoned() {
            return;
        }
        send(match page {
            Ok(page) => Event::Rendered(self.last.insert(page).clone()),
            Err(error) => Event::Notice(Notice::Problem(text::clean_line(&error.to_string()))),
        });
    }

    /// Calls `meanwhile` with what can be shown before a slow step.
    fn render(
        &self,
        request: &PageRequest,
        abandoned: &dyn Fn() -> bool,
        meanwhile: &dyn Fn(Page),
    ) -> Result<Page> {
        let PageRequest {
            key,
            history,
            theme,
            query,
            ..
        } = request;
        let (objects, entry) = (self.repo.objects()?, history.entry(request.entry));
        let look = Look {
            theme,
            dates: self.dates,
            width: key.width.into(),
            code: Code::Plain,
            sync_key: request.sync_key.as_deref(),
        };
        let related = Arc::new(render::related(&objects, history, entry));
        let page_of = |lines: Vec<Line>| Page {
            key: *key,
            history: Arc::clone(history),
            entry: entry.id(),
            related: Arc::clone(&related),
            diff: None,
            can_fetch: false,
            hit_rows: hit_rows(&lines, query),
            lines: Arc::new(lines),
            query: Arc::clone(query),
        };
        Ok(match key.view {
            View::Description => {
                let description = Description::read(&objects, entry);
                // The text goes ahead, since syntect may need a moment to load a grammar.
                if description.pull.body.contains("```") {
                    meanwhile(page_of(render::description(entry, &description, look)));
                }
                let code = Code::Highlighted;
                page_of(render::description(
                    entry,
                    &description,
                    Look { code, ..look },
                ))
            }
            View::Raw => page_of(render::raw(
                entry,
                &Description::read(&objects, entry),
                look,
            )),
            View::Commits => page_of(render::commits(entry, look)),
            View::Later => match Later::read(&self.repo, history, entry, abandoned) {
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
            View::Diff(fetch) => {
                let waiting = "This is a partial clone: git is fetching what the diff needs…";
                let waiting = || page_of(Line::styled(waiting, theme.warning).wrap(look.width));
                let changes = detail::diff(&self.repo, entry, fetch, || meanwhile(waiting()));
                let can_fetch = fetch == Fetch::Never
                    && changes.lacks_objects()
                    && self.repo.is_partial_clone();
                let (document, lines) = DiffDocument::new(changes, DiffParts::FilesAndPatch, look);
                Page {
                    diff: Some(Arc::new(document)),
                    can_fetch,
                    ..page_of(lines)
                }
            }
        })
    }
}

pub fn colour(request: &ColourRequest, dates: Dates) -> Event {
    let look = Look {
        theme: &request.theme,
        dates,
        width: request.key.width.into(),
        code: Code::Highlighted,
        sync_key: None,
    };
    Event::Coloured {
        key: request.key,
        lines: request.diff.coloured(request.rows.clone(), look),
    }
}

fn hit_rows(lines: &[Line], query: &Query) -> Vec<usize> {
    if query.terms.is_empty() {
        return Vec::new();
    }
    let highlighter = Highlighter::new(query);
    (0..lines.len())
        .filter(|&row| highlighter.is_in(&lines[row].text()))
        .collect()
}
