//! The prompt for finding text in the body pane, or in a blamed file.

use crossterm::event::KeyEvent;

use super::search_box::SearchBox;
use super::{App, Found, Prompt};
use crate::tui::keys::{Action, Mode};
use crate::tui::layout::Pane;

impl App {
    pub(super) fn start_find(&mut self) {
        let in_file = self.focused_blame().map(|blame| blame.cursor);
        if in_file.is_none() {
            self.focus = Pane::Body;
        }
        let mut typed = SearchBox::new("");
        typed.area.set_placeholder_text("");
        self.prompt = Some(Prompt::Find {
            typed: Box::new(typed),
            from: in_file.unwrap_or(self.body.scroll),
        });
    }

    pub(super) fn press_in_find(&mut self, key: KeyEvent, from: usize) {
        match self.keymap.action(key.into(), Mode::Typing) {
            None => self.edit_find(|typed| typed.press(key)),
            Some(Action::Accept) => self.prompt = None,
            Some(Action::Cancel) => {
                self.prompt = None;
                self.find("", from);
            }
            Some(Action::Down) => self.act(Action::NextHit),
            Some(Action::Up) => self.act(Action::PreviousHit),
            Some(action) => {
                self.prompt = None;
                self.act(action);
            }
        }
    }

    pub(super) fn edit_find(&mut self, edit: impl FnOnce(&mut SearchBox)) {
        if let Some(Prompt::Find { typed, from }) = &mut self.prompt {
            edit(typed);
            let (typed, from) = (typed.text().to_owned(), *from);
            self.find(&typed, from);
        }
    }

    fn find(&mut self, typed: &str, from: usize) {
        match self.focused_blame() {
            Some(blame) => blame.find(typed, from),
            None => self.body.find(typed, from),
        }
    }

    /// What is being found in the pane that has the keys.
    pub fn found(&self) -> Option<&Found> {
        match &self.blame {
            Some(blame) if self.focus == Pane::List => blame.found.as_ref(),
            _ => self.body.found.as_ref(),
        }
    }
}
