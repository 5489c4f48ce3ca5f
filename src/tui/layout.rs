//! Where each pane goes, for any terminal size.

use ratatui::layout::{Margin, Position, Rect};

use crate::config::LayoutChoice;

const SIDE_BY_SIDE_FROM: u16 = 100;
/// Below this height only one pane fits.
const THREE_PANES_FROM: u16 = 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Search,
    List,
    Body,
    References,
}

impl Pane {
    const ORDER: [Self; 4] = [Self::Search, Self::List, Self::Body, Self::References];

    pub fn step(self, forward: bool) -> Self {
        Self::ORDER[(self as usize + if forward { 1 } else { 3 }) % 4]
    }
}

/// Areas with their borders. Panes that touch share the border row between them; a hidden pane is empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Areas {
    pub search: Rect,
    pub list: Rect,
    pub body: Rect,
    pub references: Rect,
    /// The table of release lines. It has a box of its own, but shares the focus of the references.
    pub lines: Rect,
    pub status: Rect,
}

/// What the layout depends on besides the size.
#[derive(Clone, Copy)]
pub struct Needs {
    pub choice: LayoutChoice,
    pub focus: Pane,
    pub zoomed: bool,
    /// The body holds a diff, which wants the whole width and most of the height.
    pub diff: bool,
    pub hits: usize,
    pub references: usize,
    pub lines: usize,
}

impl Areas {
    pub fn new(screen: Rect, needs: Needs) -> Self {
        let rows = |area: Rect, from: u16, count: u16| {
            Rect {
                y: area.y + from,
                height: count,
                ..area
            }
            .intersection(area)
        };
        let share = |count: usize, most: u16| {
            u16::try_from(count)
                .unwrap_or(u16::MAX)
                .clamp(1, most.max(1))
        };
        let main = rows(screen, 1, screen.height.saturating_sub(2));
        let status = rows(
            screen,
            screen.height.saturating_sub(1),
            u16::from(screen.height > 1),
        );
        let mut areas = Self {
            search: rows(screen, 0, 1),
            status,
            ..Self::default()
        };
        let side_by_side = needs.choice == LayoutChoice::SideBySide
            || (needs.choice == LayoutChoice::Auto
                && !needs.diff
                && screen.width >= SIDE_BY_SIDE_FROM);
        if needs.zoomed
            || screen.height
                < if side_by_side {
                    THREE_PANES_FROM / 2
                } else {
                    THREE_PANES_FROM
                }
        {
            *match needs.focus {
                Pane::Search | Pane::List => &mut areas.list,
                Pane::Body => &mut areas.body,
                Pane::References => &mut areas.references,
            } = main;
            areas.split_off_lines(share(needs.lines, main.height / 2), needs);
            return areas;
        }
        let reading = if side_by_side {
            let width = main.width / 2 + main.width / 24;
            areas.list = Rect { width, ..main };
            Rect {
                x: main.x + width,
                width: main.width - width,
                ..main
            }
        } else {
            let most = if needs.diff {
                main.height / 8
            } else if matches!(needs.focus, Pane::Search | Pane::List) {
                main.height / 3
            } else {
                main.height / 5
            };
            areas.list = rows(main, 0, share(needs.hits, most).max(most.min(3)) + 2);
            rows(main, areas.list.height - 1, main.height)
        };
        if needs.diff && needs.focus != Pane::References {
            areas.body = reading;
            return areas;
        }
        let most = reading.height
            / if needs.focus == Pane::References {
                2
            } else {
                4
            };
        // The table comes first, but leaves the references a row or two and the text most of its room.
        let lines = share(needs.lines, most + 1);
        let height = match needs.lines {
            0 => share(needs.references, most) + 2,
            _ => {
                share(
                    needs.references,
                    (most + most / 2).saturating_sub(lines).min(most),
                ) + lines
                    + 3
            }
        };
        areas.references = rows(reading, reading.height.saturating_sub(height), height);
        areas.body = rows(reading, 0, (reading.height + 1).saturating_sub(height));
        areas.split_off_lines(lines, needs);
        areas
    }

    fn split_off_lines(&mut self, rows: u16, needs: Needs) {
        // Both keep a row, between three borders.
        let rows = rows.min(self.references.height.saturating_sub(4));
        if needs.lines > 0 && rows > 0 {
            self.references.height -= rows + 1;
            self.lines = Rect {
                y: self.references.bottom() - 1,
                height: rows + 2,
                ..self.references
            };
        }
    }

    pub fn lines_inside(&self) -> Rect {
        self.lines.inner(Margin::new(1, 1))
    }

    pub fn of(&self, pane: Pane) -> Rect {
        match pane {
            Pane::Search => self.search,
            Pane::List => self.list,
            Pane::Body => self.body,
            Pane::References => self.references,
        }
    }

    /// A pane without its border.
    pub fn inside(&self, pane: Pane) -> Rect {
        self.of(pane).inner(Margin::new(1, 1))
    }

    /// The body's text keeps a cell of air on each side.
    pub fn body_text(&self) -> Rect {
        self.body.inner(Margin::new(2, 1))
    }

    pub fn pane_at(&self, position: Position) -> Option<Pane> {
        let mut panes = Pane::ORDER.into_iter().rev();
        let in_lines = self.lines.contains(position).then_some(Pane::References);
        in_lines.or_else(|| panes.find(|&pane| self.of(pane).contains(position)))
    }
}
