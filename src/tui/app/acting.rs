//! Handing an entry over: to `--pick`, to the editor, or to one of the user's commands.

use std::sync::Arc;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::blame::Tracing;
use super::{App, Picking, Prompt};
use crate::render::{Spot, words};
use crate::tui::events::{Choice, Effect, Failure, Launch, Notice, View};
use crate::tui::keys::{Action, Mode};
use crate::tui::layout::Pane;

impl App {
    fn choice(&self) -> Option<Choice> {
        let (history, entry) = (self.selection()?.history, self.subject()?);
        let hit = self
            .list
            .hits()
            .get(self.list.selected)
            .filter(|_| self.blame.is_none());
        Some(Choice {
            history: Arc::clone(history),
            entry: history.find(entry.key())?,
            why: hit
                .filter(|hit| hit.entry == entry.id())
                .and_then(|hit| hit.why),
        })
    }

    /// Whether the selection belongs to what is typed, and its story is whole.
    fn is_selection_sure(&self) -> bool {
        if let Some(blame) = &self.blame {
            return blame.selected().is_some() || blame.tracing == Tracing::Over;
        }
        let results = self.list.results.as_ref();
        let is_current =
            results.is_some_and(|it| it.serial >= self.query_serial && !it.history.is_loading());
        // A slow search only adds hits below those that it has shown.
        self.is_settled() || (is_current && !self.list.hits().is_empty())
    }

    /// An `Enter` that was typed ahead waits for its results.
    pub(super) fn pick_when_sure(&mut self) {
        if self.picking != Picking::Chosen {
            return;
        }
        if !self.is_selection_sure() {
            return self.notice = Some(Notice::Done(
                "Picking as soon as the list is ready…".to_owned(),
            ));
        }
        self.picking = Picking::Open;
        match self.choice() {
            Some(choice) => self.effects.push(Effect::Pick(choice)),
            None => self.explain("Nothing to pick"),
        }
    }

    pub(super) fn edit(&mut self) {
        let is_for_diff = self.body.diff().is_some() && self.focus != Pane::List;
        if let Some(blame) = self.blame.as_ref().filter(|_| !is_for_diff) {
            let spot = Spot {
                path: blame.newest.path.clone().into(),
                number: blame.cursor as u32 + 1,
                text: blame.selected_text().to_owned(),
                removed: None,
            };
            let launch = Launch::Editor(spot, blame.newest.commit);
            return self.effects.push(Effect::Launch(launch));
        }
        let (found, row) = (self.body.found.as_ref(), self.body.here());
        let is_sought = |line: &str| found.is_some_and(|found| found.needle.is_in(line));
        let commit = self.body.page.as_ref().map(|page| match page.key.view {
            View::Commit(id) => id,
            _ => page.history.entry(page.entry).commit().id(),
        });
        match self.body.diff().map(|diff| diff.spot_at(row, &is_sought)) {
            Some(Some(spot)) => self
                .effects
                .push(Effect::Launch(Launch::Editor(spot, commit))),
            Some(None) => self.explain("No line to edit here"),
            None => self.explain("No file to edit here: open the diff first"),
        }
    }

    pub(super) fn run_command(&mut self, nth: usize) {
        let command = Arc::clone(&self.keymap.commands[nth]);
        match self.choice() {
            _ if !self.is_selection_sure() => self.explain("Still loading"),
            None => self.explain("No entry is selected"),
            Some(choice) if command.confirm => {
                let entry = choice.history.entry(choice.entry);
                let question = format!(
                    "Run {} on {}? (y/N)  {}",
                    command.name,
                    words::name(entry),
                    words::title(entry)
                );
                let launch = Launch::Command(command, choice);
                self.prompt = Some(Prompt::Confirm { question, launch });
            }
            Some(choice) => self
                .effects
                .push(Effect::Launch(Launch::Command(command, choice))),
        }
    }

    pub(super) fn answer(&mut self, key: KeyEvent, launch: Launch) {
        let is_plain = (key.modifiers - KeyModifiers::SHIFT).is_empty();
        match key.code {
            KeyCode::Char('y' | 'Y') if is_plain => self.effects.push(Effect::Launch(launch)),
            _ => self.notice = Some(Notice::Done(format!("{} was not run", launch.name()))),
        }
    }

    pub(super) fn on_program_end(&mut self, launch: &Launch, failure: Option<Failure>) {
        let key = self.keymap.keys(Action::Output, Mode::Browsing).next();
        let (name, hint) = (
            launch.name(),
            key.map(|key| format!("; {key} shows its output"))
                .unwrap_or_default(),
        );
        let is_own = matches!(launch, Launch::Command(..));
        // It may have made a commit or a tag, even if it failed.
        if is_own && !matches!(failure, Some(Failure::NotStarted(_))) {
            self.list.pin();
            self.effects.push(Effect::Reload);
        }
        self.refresh_blame();
        self.notice = match failure {
            None => is_own.then(|| Notice::Done(format!("{name} is done{hint}"))),
            Some(Failure::NotStarted(why)) => {
                Some(Notice::Problem(format!("{name} was not run: {why}")))
            }
            Some(Failure::Ended(status)) => {
                Some(Notice::Problem(format!("{name} failed ({status}){hint}")))
            }
        };
    }
}
