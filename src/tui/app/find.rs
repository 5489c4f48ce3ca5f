//! The prompt for finding text in the body pane.

use crossterm::event::KeyEvent;

use super::search_box::SearchBox;
use super::{App, Prompt};
use crate::tui::keys::{Action, Mode};
use crate::tui::layout::Pane;

impl App {
    pub(super) fn start_find(&mut self) {
        self.focus = Pane::Body;
        let mut typed = SearchBox::new("");
        typed.area.set_placeholder_text("");
        self.prompt = Some(Prompt::Find {
            typed: Box::new(typed),
            from: self.body.scroll,
        });
    }

    pub(super) fn press_in_find(&mut self, key: KeyEvent, from: usize) {
        match self.keymap.action(key.into(), Mode::Typing) {
            None => self.edit_find(|typed| typed.press(key)),
            Some(Action::Accept) => self.prompt = None,
            Some(Action::Cancel) => {
                self.prompt = None;
                self.body.find("", from);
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
            self.body.find(typed.text(), *from);
        }
    }
}
