//! Following a reference, and going back and forth between the places that were visited.

use super::blame::Tracing;
use super::{App, Place, SearchBox};
use crate::render::Destination;
use crate::tui::keys::Action;
use crate::tui::layout::Pane;

impl App {
    pub(super) fn here(&self) -> Place {
        Place {
            typed: self.search.text().to_owned(),
            entry: self.list.selected_key(),
            reference: self.body.reference,
            blame: self.blame.clone(),
            view: self.body.view,
            position: Some(self.body.position()),
        }
    }

    fn go(&mut self, place: Place) {
        self.search = SearchBox::new(&place.typed);
        self.list.visit(place.entry);
        self.body.restore_reference = Some(place.reference);
        (self.searched, self.query_serial) = (None, self.search_serial + 1);
        self.blame_jobs.give_up();
        // From one list to another, the body keeps the view that is being read.
        if self.blame.is_some() || place.blame.is_some() {
            self.body.return_to(place.view, place.position);
            self.focus = if place.view.has_diff() {
                Pane::Body
            } else {
                Pane::List
            };
            (self.blame, self.requested) = (place.blame, None);
        }
        if let Some(blame) = &mut self.blame {
            blame.ask_for_colours_again();
            // Its job was given up when another file was blamed.
            if blame.tracing != Tracing::Over {
                blame.tracing = Tracing::Due;
            }
        }
    }

    /// Goes somewhere new, from where `[` returns.
    pub(super) fn go_on_to(&mut self, place: Place) {
        self.back.push(self.here());
        self.forward.clear();
        self.go(place);
    }

    pub(super) fn follow(&mut self) {
        let Some((page, reference)) = self.body.page.as_ref().zip(self.selected_reference()) else {
            return;
        };
        let mut place = Place::default();
        match &reference.destination {
            Destination::Entry(entry) => place.entry = Some(page.history.entry(*entry).key()),
            Destination::Query(typed) => place.typed.clone_from(typed),
        }
        if place.entry.is_none() {
            self.focus = Pane::List;
        }
        self.go_on_to(place);
    }

    pub(super) fn travel(&mut self, direction: Action) {
        let here = self.here();
        let (from, to) = if direction == Action::Back {
            (&mut self.back, &mut self.forward)
        } else {
            (&mut self.forward, &mut self.back)
        };
        let Some(place) = from.pop() else {
            return self.explain(
                "Nowhere to go: follow a reference, step back in a blame or clear a query first",
            );
        };
        to.push(here);
        self.go(place);
    }
}
