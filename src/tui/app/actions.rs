//! What each action does.

use super::{App, Body, Load, Overlay, Picking, sync};
use crate::git::Fetch;
use crate::history::EntryRef;
use crate::model::ObjectId;
use crate::render::{Destination, DiffLayout, Related, addresses};
use crate::tui::events::{Effect, Notice, View};
use crate::tui::help::{Help, Topic};
use crate::tui::keys::Action;
use crate::tui::layout::Pane;

impl App {
    pub(super) fn act(&mut self, action: Action) {
        let moving = if self.focus == Pane::Search {
            Pane::List
        } else {
            self.focus
        };
        let area = self
            .help()
            .map_or(self.areas().inside(moving), |help| help.inside());
        let page = isize::try_from(area.height).unwrap_or(1).max(2);
        if action != Action::Before {
            self.blame_jobs.steps_wanted = 0;
        }
        match action {
            Action::Down => self.move_in(moving, 1),
            Action::Up => self.move_in(moving, -1),
            Action::PageDown => self.move_in(moving, page - 1),
            Action::PageUp => self.move_in(moving, 1 - page),
            Action::HalfPageDown => self.move_in(moving, page / 2),
            Action::HalfPageUp => self.move_in(moving, -page / 2),
            Action::Top => self.move_in(moving, isize::MIN),
            Action::Bottom => self.move_in(moving, isize::MAX),
            Action::Suspend => self.effects.push(Effect::Suspend),
            Action::Quit => self.effects.push(Effect::Quit),
            _ if self.overlay != Overlay::None => self.overlay = Overlay::None,
            Action::Help => {
                let first = if self.focus == Pane::Search {
                    Topic::Terms
                } else {
                    Topic::Keys
                };
                self.overlay = Overlay::Help { first, scroll: 0 }
            }
            Action::NextPane | Action::PreviousPane => {
                self.focus = self.focus.step(action == Action::NextPane);
                // The search box would end a blame.
                if self.focus == Pane::Search && self.blame.is_some() {
                    self.act(action);
                }
            }
            Action::Blame => self.blame_from_diff(),
            Action::Before => self.step_back(),
            Action::Search => self.focus = Pane::Search,
            Action::Accept if self.focus == Pane::References => self.follow(),
            Action::Accept if self.picking != Picking::Off && self.focus != Pane::Body => {
                self.picking = Picking::Chosen
            }
            Action::Edit => self.edit(),
            Action::Output => self.effects.push(Effect::ShowOutput),
            Action::Command(nth) => self.run_command(nth),
            Action::Accept => {
                let commit = self
                    .selected_commit()
                    .filter(|_| self.focus != Pane::Search);
                self.body.view = commit.map_or(self.body.view, View::Commit);
                self.focus = Pane::Body;
            }
            Action::EarlierQuery => self.recall_query(),
            Action::Find => self.start_find(),
            Action::SideBySide => self.toggle_sides(),
            Action::AllFiles => self.toggle_files(),
            Action::Cancel => self.back_out(),
            Action::Back | Action::Forward => self.travel(action),
            Action::Zoom => self.zoomed = !self.zoomed,
            Action::Raw => self.toggle(View::Raw),
            Action::Commits => self.toggle(View::Commits),
            Action::Diff => self.toggle(View::Diff(Fetch::Allowed)),
            Action::Later => self.toggle(View::Later),
            Action::Why => self.toggle(View::Why),
            Action::NextHit | Action::PreviousHit => {
                let forward = action == Action::NextHit;
                match self.focused_blame().map(|blame| blame.jump(forward)) {
                    Some(jumped) => self.tell_of_jump("hit", jumped),
                    None => self.jump("hit", Body::hit_rows, forward),
                }
            }
            Action::NextFile | Action::PreviousFile => {
                self.jump("file", Body::file_rows, action == Action::NextFile)
            }
            Action::NextHunk | Action::PreviousHunk => {
                self.jump("hunk", Body::hunk_rows, action == Action::NextHunk)
            }
            Action::Open => self.with_link(Effect::Open),
            Action::CopyLink => self.with_link(Effect::Copy),
            Action::CopyHash => {
                let inner = self.selected_commit().filter(|_| self.focus == Pane::Body);
                let writer = self.selection().and_then(|it| it.writer);
                let inner =
                    inner.or(writer.filter(|_| self.blame.is_some() && self.focus == Pane::List));
                match inner.or(self.subject().map(|entry| entry.commit().id())) {
                    Some(commit) => self.effects.push(Effect::Copy(commit.to_string())),
                    None => self.explain("No commit to copy here"),
                }
            }
            Action::Reload if self.load == Load::Done => {
                self.list.pin();
                self.load = Load::Again;
                self.effects.push(Effect::Reload);
            }
            Action::Sync => {
                let results = self.list.results.as_ref();
                let first = match &self.blame {
                    Some(_) => self.subject().and_then(|entry| entry.number()),
                    None => results.and_then(|it| sync::most_wanted(it, self.list.selected)),
                };
                // With a query, a better answer may arrive, and the selection should move to it.
                if self.search.text().is_empty() {
                    self.list.pin();
                }
                self.effects.push(self.sync.toggle(first));
            }
            Action::Reload => self.explain("Still loading"),
        }
    }

    pub(super) fn explain(&mut self, problem: &str) {
        self.notice = Some(Notice::Problem(problem.to_owned()));
    }

    fn help(&self) -> Option<Help> {
        let Overlay::Help { first, .. } = self.overlay else {
            return None;
        };
        Some(Help::new(first, &self.keymap, &self.theme, self.screen))
    }

    pub(super) fn move_in(&mut self, pane: Pane, rows: isize) {
        let last_scroll = self.help().map_or(0, |help| help.last_scroll());
        match (&mut self.overlay, pane) {
            (Overlay::Help { scroll, .. }, _) => {
                *scroll = scroll.saturating_add_signed(rows).min(last_scroll)
            }
            (_, Pane::Search | Pane::List) => match &mut self.blame {
                Some(blame) => blame.move_by(rows),
                None => self
                    .list
                    .select(self.list.selected.saturating_add_signed(rows)),
            },
            (_, Pane::Body) => self.body.move_by(rows),
            (_, Pane::References) => {
                self.body.reference = self.body.reference.saturating_add_signed(rows)
            }
        }
    }

    fn back_out(&mut self) {
        self.blame_jobs.give_up();
        if self
            .focused_blame()
            .is_some_and(|blame| blame.found.take().is_some())
        {
            return;
        }
        match self.focus {
            Pane::Search if !self.search.text().is_empty() => self.erase_query(),
            Pane::Search => self.focus = Pane::List,
            _ if self.body.found.is_some() => self.body.found = None,
            _ if matches!(self.body.view, View::Commit(_)) => self.body.view = View::Commits,
            _ if self.zoomed => self.zoomed = false,
            _ if self.body.view != View::Description => self.show_view(View::Description),
            Pane::Body | Pane::References => self.focus = Pane::List,
            Pane::List if self.blame.is_some() => self.leave_blame(),
            Pane::List => self.focus = Pane::Search,
        }
    }

    fn toggle(&mut self, view: View) {
        let lacks_objects = self.body.page.as_ref().is_some_and(|page| page.can_fetch);
        self.show_view(match (self.body.view, view) {
            (View::Diff(Fetch::Never), View::Diff(_)) if !lacks_objects => View::Description,
            (shown, _) if shown == view => View::Description,
            _ => view,
        });
    }

    fn show_view(&mut self, view: View) {
        let had_diff = std::mem::replace(&mut self.body.view, view).has_diff();
        // A blame and a diff take the same keys, so these go to whichever has most of the screen.
        if self.blame.is_some() && had_diff != view.has_diff() {
            self.focus = if had_diff { Pane::List } else { Pane::Body };
        }
        if self.body.view != View::Description
            && (self.focus == Pane::References || self.areas().body.is_empty())
        {
            self.focus = Pane::Body;
        }
    }

    fn toggle_sides(&mut self) {
        let (layout, has_diff) = (self.body.choices.layout, self.body.view.has_diff());
        self.body.choices.layout = match layout {
            DiffLayout::SideBySide if has_diff => DiffLayout::Unified,
            _ => DiffLayout::SideBySide,
        };
        if !has_diff {
            self.toggle(View::Diff(Fetch::Allowed));
        }
    }

    fn toggle_files(&mut self) {
        if self.body.choices.all_files || self.body.hides_files() {
            self.body.choices.all_files ^= true;
        } else {
            self.explain("No file is hidden here");
        }
    }

    /// The commit that is open, or is selected in the list of commits.
    fn selected_commit(&self) -> Option<ObjectId> {
        match self.body.view {
            _ if self.focus == Pane::References => None,
            View::Commit(commit) => Some(commit),
            _ => Some(self.body.selected_commit()?.id),
        }
    }

    fn jump(&mut self, noun: &str, rows: fn(&Body) -> &[usize], forward: bool) {
        let jumped = self.body.jump(rows, forward);
        self.tell_of_jump(noun, jumped);
    }

    fn tell_of_jump(&mut self, noun: &str, jumped: Option<(usize, usize)>) {
        self.notice = Some(match jumped {
            Some((nth, count)) => Notice::Done(format!("{noun} {nth} of {count}")),
            None => Notice::Problem(format!("No {noun} to jump to here")),
        });
    }

    pub(super) fn selected_reference(&self) -> Option<&Related> {
        self.body
            .related()
            .get(self.body.reference)
            .filter(|_| self.focus == Pane::References)
    }

    /// The entry that the selected reference leads to, or else the selected entry.
    pub(super) fn subject(&self) -> Option<EntryRef<'_>> {
        match self
            .selected_reference()
            .map(|reference| &reference.destination)
        {
            Some(&Destination::Entry(entry)) => Some(self.body.page.as_ref()?.history.entry(entry)),
            Some(Destination::Query(_)) => None,
            None => self.selection().map(|it| it.history.entry(it.entry)),
        }
    }

    fn with_link(&mut self, effect: fn(String) -> Effect) {
        let unrecorded = || {
            self.list
                .results
                .as_ref()
                .and_then(|results| addresses::queried_page(&results.history, &results.query))
        };
        let link = match (self.selected_reference(), self.subject()) {
            (Some(reference), _) => reference.url.clone(),
            (None, Some(entry)) => addresses::entry_page(entry),
            (None, None) => unrecorded(),
        };
        match link {
            Some(link) => self.effects.push(effect(link)),
            None => self.explain("No link is known: it takes a remote on the forge, or git config mergelog.trackerUrl"),
        }
    }
}
