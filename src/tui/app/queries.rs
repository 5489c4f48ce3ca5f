//! Getting an earlier query back, and completing the one that is being typed.

use std::sync::Arc;

use crossterm::event::{KeyCode, KeyEvent};

use super::App;
use super::search_box::SearchBox;
use crate::tui::events::{Effect, Notice};
use crate::tui::keys::{Action, Mode};
use crate::tui::layout::Pane;

impl App {
    pub(super) fn erase_query(&mut self) {
        self.back.push(self.here());
        self.forward.clear();
        self.earlier.remember(self.search.text());
        (self.search, self.earlier.just_erased) = (SearchBox::new(""), true);
        let key = self.keymap.keys(Action::Back, Mode::Browsing).next();
        self.notice = key.map(|key| Notice::Done(format!("{key} brings the query back")));
    }

    pub(super) fn recall_query(&mut self) {
        let Some(query) = self.earlier.before(self.search.text()) else {
            return self.explain("No earlier query");
        };
        (self.search, self.focus) = (SearchBox::new(query), Pane::Search);
        self.list.visit(None);
    }

    /// Takes a key that means something else in the search box just now, and says whether it did.
    pub(super) fn take_in_search(&mut self, key: KeyEvent) -> bool {
        let just_erased = std::mem::take(&mut self.earlier.just_erased);
        if self.mode() != Mode::Typing {
            return false;
        }
        let is_plain = |code| key.code == code && key.modifiers.is_empty();
        if just_erased && self.keymap.action(key.into(), Mode::Browsing) == Some(Action::Back) {
            self.act(Action::Back);
        } else if is_plain(KeyCode::Right) && !self.offers.shown.is_empty() {
            self.offers.select_next();
        } else if let Some(query) = self.offers.completed().filter(|_| is_plain(KeyCode::Tab)) {
            self.search = SearchBox::new(&query);
            self.on_edit();
        } else {
            return false;
        }
        true
    }

    pub(super) fn refresh_offers(&mut self) {
        let typed = self.search.text();
        let is_at_end =
            self.mode() == Mode::Typing && self.search.area.cursor().1 == typed.chars().count();
        if let Some(history) = &self.history {
            self.offers
                .refresh(if is_at_end { typed } else { "" }, history);
            if self.offers.asks_for_files(history) {
                self.effects.push(Effect::ListFiles(Arc::clone(history)));
            }
        }
    }
}
