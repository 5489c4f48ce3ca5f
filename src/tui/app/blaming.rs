//! Opening a blame, stepping back from one, and leaving it.

use std::sync::Arc;

use super::blame::{Blame, Purpose, Tracing};
use super::{App, Place};
use crate::git::{FileText, FileVersion};
use crate::model::Side;
use crate::tui::events::{BlameJob, BlameNews, Effect, Notice, OpenedFile, View, WantedFile};
use crate::tui::keys::{Action, Mode};
use crate::tui::layout::Pane;

impl App {
    pub fn start_in_blame(&mut self, file: FileText, line: u32) {
        (self.blame, self.focus) = (Some(Blame::new(file, line)), Pane::List);
        let area = self.areas().file_text();
        self.blame
            .iter_mut()
            .for_each(|blame| blame.scroll_into_view(area));
    }

    /// Whether a file is shown whose selected line has no label yet.
    pub fn awaits_blame(&self) -> bool {
        let blame = self.blame.as_ref();
        blame.is_some_and(|it| it.selected().is_none() && it.tracing != Tracing::Over)
    }

    /// The blame, when the keys are for it and not for the body.
    pub(super) fn focused_blame(&mut self) -> Option<&mut Blame> {
        self.blame.as_mut().filter(|_| self.focus == Pane::List)
    }

    fn open_file(&mut self, wanted: WantedFile, purpose: Purpose) {
        let serial = self.blame_jobs.next_serial();
        self.blame_jobs.opening = Some((serial, purpose));
        self.effects
            .push(Effect::Blame(BlameJob::Open { serial, wanted }));
    }

    pub(super) fn blame_from_diff(&mut self) {
        match self.line_in_diff() {
            Some(wanted) => self.open_file(wanted, Purpose::FromDiff),
            None if self.body.diff().is_some() => self.explain("No line to blame here"),
            None => self.explain("No line to blame here: open the diff first"),
        }
    }

    fn line_in_diff(&self) -> Option<WantedFile> {
        let (body, page) = (&self.body, self.body.page.as_ref()?);
        let is_sought = |line: &str| body.found.as_ref().is_some_and(|it| it.needle.is_in(line));
        let (side, path, number) = body.diff()?.line_at(body.here(), &is_sought)?;
        let entry = page.history.entry(page.entry);
        let [oldest, newest] = match page.key.view {
            View::Commit(id) => [page.history.commit(&id)?; 2],
            _ => [entry.first_commit(), entry.commit()],
        };
        let commit = match side {
            Side::Old => oldest.first_parent()?,
            Side::New => newest,
        };
        let version = FileVersion {
            path: String::from_utf8_lossy(path).into_owned(),
            commit: Some(commit.id()),
        };
        Some(WantedFile::AtLine(version, number))
    }

    pub(super) fn step_back(&mut self) {
        if self.blame.is_some() || self.blame_jobs.opening.is_some() {
            return self.blame_jobs.steps_wanted += 1;
        }
        let key = self.keymap.keys(Action::Blame, Mode::Browsing).next();
        let way = key
            .map(|key| format!(": press {key} in a diff"))
            .unwrap_or_default();
        self.explain(&format!("That steps back in a blame{way}"));
    }

    pub(super) fn refresh_blame(&mut self) {
        if let Some(blame) = self
            .blame
            .as_ref()
            .filter(|_| self.blame_jobs.opening.is_none())
        {
            let wanted = WantedFile::AtLine(blame.file.version.clone(), blame.cursor as u32 + 1);
            self.open_file(wanted, Purpose::Refresh);
        }
    }

    /// Returns to where the blame was opened from, or else to the selected line's entry.
    pub(super) fn leave_blame(&mut self) {
        let start = self
            .back
            .iter()
            .rfind(|place| place.blame.is_none())
            .cloned();
        let place = start.unwrap_or_else(|| Place {
            entry: self.selection().map(|it| it.history.entry(it.entry).key()),
            ..Place::default()
        });
        self.go_on_to(place);
    }

    pub(super) fn on_blame_news(&mut self, news: BlameNews) {
        let is_running = |blame: &Blame, serial| blame.tracing == Tracing::Running(serial);
        match (news, &mut self.blame) {
            (BlameNews::Opened { serial, file }, _) => {
                let asked = self
                    .blame_jobs
                    .opening
                    .take_if(|(asked, _)| *asked == serial);
                match (asked, file) {
                    (Some((_, purpose)), Ok(opened)) => self.show_file(opened, purpose),
                    (Some(_), Err(problem)) => {
                        self.blame_jobs.give_up();
                        self.explain(&problem);
                    }
                    (None, _) => {}
                }
            }
            (BlameNews::Traced { serial, lines }, Some(blame)) if is_running(blame, serial) => {
                blame.take_traced(lines)
            }
            (BlameNews::Ended { serial, problem }, Some(blame)) if is_running(blame, serial) => {
                blame.tracing = Tracing::Over;
                self.notice = problem.map(Notice::Problem).or(self.notice.take());
            }
            (BlameNews::Coloured { file, lines }, Some(blame))
                if Arc::ptr_eq(&file, &blame.file) =>
            {
                blame.take_colours(lines)
            }
            _ => {}
        }
    }

    fn show_file(&mut self, opened: OpenedFile, purpose: Purpose) {
        let mut blame = Blame::new(opened.file, opened.line);
        if let Some(shown) = self.blame.as_mut().filter(|_| purpose != Purpose::FromDiff) {
            blame.newest.clone_from(&shown.newest);
            if purpose == Purpose::Refresh {
                match shown.file.lines == blame.file.lines {
                    true => shown.tracing = Tracing::Due,
                    false => *shown = blame,
                }
                return;
            }
        }
        let mut steps_wanted = self.blame_jobs.steps_wanted;
        if opened.lacks_line {
            let words = "That change added the line. This is where it went in.";
            (self.notice, steps_wanted) = (Some(Notice::Done(words.to_owned())), 0);
        }
        self.go_on_to(Place {
            blame: Some(blame),
            view: View::Description,
            position: None,
            reference: 0,
            ..self.here()
        });
        self.blame_jobs.steps_wanted = steps_wanted;
    }

    /// Asks for whatever the blame still lacks.
    pub(super) fn tend_blame(&mut self) {
        if self.focus == Pane::Search && self.blame.is_some() {
            self.go_on_to(Place {
                blame: None,
                view: View::Description,
                entry: None,
                ..self.here()
            });
            self.focus = Pane::Search;
        }
        let history = self.history.clone().filter(|it| !it.is_loading());
        let (Some(blame), Some(history)) = (&mut self.blame, history) else {
            return;
        };
        if blame.tracing == Tracing::Due {
            let (serial, file) = (self.blame_jobs.next_serial(), Arc::clone(&blame.file));
            blame.tracing = Tracing::Running(serial);
            let history = Arc::clone(&history);
            self.effects.push(Effect::Blame(BlameJob::Trace {
                serial,
                history,
                file,
            }));
        }
        if self.blame_jobs.steps_wanted > 0 && self.blame_jobs.opening.is_none() {
            if let Some(line) = blame.selected().cloned() {
                self.blame_jobs.steps_wanted -= 1;
                self.open_file(WantedFile::Before(history, line), Purpose::StepBack);
            } else if blame.tracing == Tracing::Over {
                self.blame_jobs.give_up();
                self.explain("No change is known for this line");
            }
        }
    }

    pub(super) fn settle_blame(&mut self) {
        let area = self.areas().file_text();
        let Some(blame) = &mut self.blame else { return };
        blame.scroll_into_view(area);
        if let Some(lines) = blame.lines_to_colour(area) {
            let (file, theme) = (Arc::clone(&blame.file), Arc::clone(&self.theme));
            self.effects
                .push(Effect::Blame(BlameJob::Colour { file, lines, theme }));
        }
    }
}
