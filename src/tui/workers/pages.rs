//! Reads and renders the selected entry.

use std::sync::Arc;

use crate::detail::{self, Description};
use crate::git::{Fetch, Repo};
use crate::history::{EntryId, Index};
use crate::query::{Highlighter, Query};
use crate::render::{self, Code, Dates, DiffDocument, DiffParts, Line, Look, Theme};
use crate::text;
use crate::tui::events::{DetailRequest, Event, Notice, Page, PageKey, View};

struct Last {
    page: Page,
    theme: Arc<Theme>,
    diff: Option<DiffDocument>,
}

pub struct Pages {
    repo: Repo,
    dates: Dates,
    last: Option<Last>,
}

impl Pages {
    pub fn new(repo: Repo, dates: Dates) -> Self {
        Self {
            repo,
            dates,
            last: None,
        }
    }

    pub fn serve(&mut self, request: DetailRequest, send: &mut dyn FnMut(Event)) {
        match (request, &mut self.last) {
            (
                DetailRequest::Colour { key, rows },
                Some(Last {
                    page,
                    theme,
                    diff: Some(diff),
                }),
            ) if page.key == key => {
                let look = Look {
                    theme,
                    dates: self.dates,
                    width: key.width.into(),
                    code: Code::Highlighted,
                };
                send(Event::Coloured {
                    key,
                    lines: diff.coloured(rows, look),
                });
            }
            (DetailRequest::Colour { .. }, _) => {}
            (DetailRequest::Page { key, query, .. }, Some(last)) if last.page.key == key => {
                last.page = Page {
                    hit_rows: hit_rows(&last.page.lines, &query),
                    query,
                    ..last.page.clone()
                };
                send(Event::Rendered(last.page.clone()));
            }
            (
                DetailRequest::Page {
                    key,
                    index,
                    entry,
                    theme,
                    query,
                },
                _,
            ) => match self.render(key, &index, entry, theme, &query, send) {
                Ok(last) => self.last = Some(last),
                Err(error) => send(Event::Notice(Notice::Problem(text::clean_line(
                    &error.to_string(),
                )))),
            },
        }
    }

    fn render(
        &self,
        key: PageKey,
        index: &Arc<Index>,
        entry: EntryId,
        theme: Arc<Theme>,
        query: &Arc<Query>,
        send: &mut dyn FnMut(Event),
    ) -> anyhow::Result<Last> {
        let objects = self.repo.objects()?;
        let look = Look {
            theme: &theme,
            dates: self.dates,
            width: key.width.into(),
            code: Code::Plain,
        };
        let related = Arc::new(detail::related(&objects, index, entry));
        let page_of = |lines: Vec<Line>| Page {
            key,
            index: Arc::clone(index),
            entry,
            related: Arc::clone(&related),
            file_rows: Vec::new(),
            hunk_rows: Vec::new(),
            can_fetch: false,
            hit_rows: hit_rows(&lines, query),
            lines: Arc::new(lines),
            query: Arc::clone(query),
        };
        let mut diff = None;
        let page = match key.view {
            View::Description => {
                let description = Description::read(&objects, index, entry);
                // The text goes ahead, since syntect may need a moment to load a grammar.
                if description.pull.body.contains("```") {
                    send(Event::Rendered(page_of(render::description(
                        index,
                        entry,
                        &description,
                        look,
                    ))));
                }
                page_of(render::description(
                    index,
                    entry,
                    &description,
                    Look {
                        code: Code::Highlighted,
                        ..look
                    },
                ))
            }
            View::Raw => page_of(render::raw(
                index,
                entry,
                &Description::read(&objects, index, entry),
                look,
            )),
            View::Commits => page_of(render::commits(index, entry, look)),
            View::Diff(fetch) => {
                let waiting = Line::styled(
                    "This is a partial clone: git is fetching what the diff needs…",
                    theme.warning,
                );
                let changes = detail::diff(&self.repo, index, entry, fetch, || {
                    send(Event::Rendered(page_of(waiting.wrap(look.width))))
                });
                let can_fetch = fetch == Fetch::Never
                    && changes.lacks_objects()
                    && self.repo.is_partial_clone();
                let (document, lines) = DiffDocument::new(changes, DiffParts::FilesAndPatch, look);
                let document = diff.insert(document);
                Page {
                    file_rows: document.file_rows.clone(),
                    hunk_rows: document.hunk_rows.clone(),
                    can_fetch,
                    ..page_of(lines)
                }
            }
        };
        send(Event::Rendered(page.clone()));
        Ok(Last { page, theme, diff })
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
