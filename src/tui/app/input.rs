//! Keys, pastes and the mouse, turned into actions and edits.

use crossterm::event::{Event, KeyEventKind, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Position, Rect};

use super::{App, ListRow, Overlay, Picking, Prompt};
use crate::tui::events::Notice;
use crate::tui::key::Key;
use crate::tui::keys::{Action, Mode, TABLE};
use crate::tui::layout::Pane;

const WHEEL_ROWS: isize = 3;

impl App {
    pub(super) fn on_input(&mut self, event: Event) {
        let (typed, was_typing) = (self.search.text().to_owned(), self.focus == Pane::Search);
        self.obey(event);
        // A query counts as used when it is left, or is erased at one stroke.
        let is_erased = self.search.text().is_empty() && typed.chars().count() > 1;
        if is_erased || (was_typing && self.focus != Pane::Search) {
            self.earlier.remember(&typed);
        }
    }

    fn obey(&mut self, event: Event) {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => {
                self.notice = None;
                if self.picking == Picking::Chosen {
                    self.picking = Picking::Open;
                }
                if let Some(Prompt::Confirm { launch, .. }) = self
                    .prompt
                    .take_if(|it| matches!(it, Prompt::Confirm { .. }))
                {
                    return self.answer(key, launch);
                }
                if let Some(Prompt::Find { from, .. }) = self.prompt {
                    return self.press_in_find(key, from);
                }
                let had_moved = std::mem::take(&mut self.has_just_moved);
                if self.take_in_search(key) {
                    return;
                }
                match self.keymap.action(key.into(), self.mode()) {
                    Some(action) => {
                        self.has_just_moved = matches!(
                            action,
                            Action::Down | Action::Up | Action::PageDown | Action::PageUp
                        );
                        self.act(action)
                    }
                    None if self.mode() == Mode::Typing => {
                        if had_moved {
                            self.point_to_the_panes(key.into());
                        }
                        self.search.press(key);
                        self.on_edit();
                    }
                    None => self.overlay = Overlay::None,
                }
            }
            Event::Paste(pasted) if self.prompt.is_some() => {
                self.edit_find(|typed| typed.paste(&pasted))
            }
            Event::Mouse(_) if self.prompt.is_some() => {}
            Event::Paste(pasted) => {
                if self.focus != Pane::Search {
                    self.search = super::SearchBox::new("");
                }
                (self.focus, self.overlay) = (Pane::Search, Overlay::None);
                self.search.paste(&pasted);
                self.on_edit();
            }
            Event::Mouse(mouse) => self.on_mouse(mouse),
            Event::Resize(width, height) => self.screen = Rect::new(0, 0, width, height),
            Event::Key(_) | Event::FocusGained | Event::FocusLost => {}
        }
    }

    /// Whoever moves in the list and then presses a pane's key most likely meant it for the entry.
    fn point_to_the_panes(&mut self, key: Key) {
        let action = self.keymap.action(key, Mode::Browsing);
        let row = TABLE.iter().find(|row| Some(row.action) == action);
        let way_out = self.keymap.keys(Action::NextPane, Mode::Typing).next();
        if let Some((row, way_out)) = row.zip(way_out).filter(|_| key.to_string().len() == 1) {
            let words = format!(
                "{key} went into the query. For “{}”, press Backspace, {way_out}, {key}",
                row.help
            );
            self.notice = Some(Notice::Done(words));
        }
    }

    pub(super) fn on_edit(&mut self) {
        if self.searched.as_deref() != Some(self.search.text()) {
            self.list.end_visit();
            self.body.found = None;
        }
    }

    fn on_mouse(&mut self, mouse: MouseEvent) {
        let (areas, at) = (self.areas(), Position::new(mouse.column, mouse.row));
        let Some(pane) = areas.pane_at(at) else {
            return;
        };
        let is_text = pane == Pane::Body || (pane == Pane::List && self.blame.is_some());
        let rows = if is_text { WHEEL_ROWS } else { 1 };
        match mouse.kind {
            MouseEventKind::ScrollDown => self.move_in(pane, rows),
            MouseEventKind::ScrollUp => self.move_in(pane, -rows),
            MouseEventKind::Down(MouseButton::Left) if self.overlay != Overlay::None => {
                self.overlay = Overlay::None
            }
            MouseEventKind::Down(MouseButton::Left) => {
                let inside = areas.inside(pane);
                if inside.contains(at) {
                    self.click_row(pane, usize::from(at.y - inside.y), inside.height.into());
                }
                let lines = areas.lines_inside();
                if lines.contains(at) {
                    let first = self.body.first_line_shown(lines.height.into());
                    self.body.reference = first + usize::from(at.y - lines.y);
                }
                self.focus = pane;
            }
            _ => {}
        }
    }

    fn click_row(&mut self, pane: Pane, row: usize, height: usize) {
        let area = self.areas().file_text();
        if let Some(blame) = self.blame.as_mut().filter(|_| pane == Pane::List) {
            let clicked = blame.rows(area, &self.theme).nth(row);
            return blame.cursor = clicked.map_or(blame.cursor, |row| row.line);
        }
        match pane {
            Pane::List => {
                let clicked = self.list.rows(height).nth(row);
                if let Some(ListRow::Hit(place)) = clicked {
                    self.list.select(place);
                }
            }
            Pane::References => self.body.reference = self.body.reference_offset + row,
            Pane::Body => self.body.click(row),
            Pane::Search => {}
        }
    }
}
