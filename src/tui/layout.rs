//! Where each pane goes, for any terminal size.

use ratatui::layout::{Margin, Position, Rect};

use crate::config::LayoutChoice;

/// From this width, two panes fit beside each other.
const TWO_COLUMNS_FROM: u16 = 100;
/// From these, whole titles or a blamed file still leave room for a description beside them.
const LIST_BESIDE_FROM: u16 = 160;
const FILE_BESIDE_FROM: u16 = 190;
/// In a lower terminal, a list on top would show too few rows.
const LIST_ON_TOP_FROM: u16 = 24;
/// Below this height only one pane fits.
const THREE_PANES_FROM: u16 = 14;
/// That leaves a title 50 cells, beside its number and date.
const NARROWEST_LIST: u16 = 74;
const NARROWEST_BODY: u16 = 44;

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
    /// Columns at the right of the body that its text leaves free.
    spare: u16,
}

/// What the layout depends on besides the size.
#[derive(Clone, Copy)]
pub struct Needs {
    pub choice: LayoutChoice,
    pub focus: Pane,
    pub zoomed: bool,
    /// The body holds a diff, which wants the whole width and most of the height.
    pub diff: bool,
    /// The list's pane holds a blamed file.
    pub blame: bool,
    /// The search is over, and found nothing to show in the other panes.
    pub no_match: bool,
    pub hits: usize,
    pub references: usize,
    pub lines: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Arrangement {
    Stacked,
    /// Under the list, the references stand beside the body.
    ListOnTop,
    ListBeside,
}

impl Arrangement {
    fn of(screen: Rect, needs: Needs) -> Self {
        let beside_from = if needs.blame {
            FILE_BESIDE_FROM
        } else {
            LIST_BESIDE_FROM
        };
        match needs.choice {
            LayoutChoice::SideBySide => Self::ListBeside,
            LayoutChoice::Stacked => Self::Stacked,
            _ if needs.diff || screen.width < TWO_COLUMNS_FROM => Self::Stacked,
            _ if screen.width >= beside_from || screen.height < LIST_ON_TOP_FROM => {
                Self::ListBeside
            }
            _ => Self::ListOnTop,
        }
    }
}

fn rows(area: Rect, from: u16, count: u16) -> Rect {
    Rect {
        y: area.y + from,
        height: count,
        ..area
    }
    .intersection(area)
}

fn columns(area: Rect, from: u16, count: u16) -> Rect {
    Rect {
        x: area.x + from,
        width: count,
        ..area
    }
    .intersection(area)
}

/// The rows for so many items. Unless there are none, that is at least one.
fn share(count: usize, most: u16) -> u16 {
    u16::try_from(count).unwrap_or(u16::MAX).min(most.max(1))
}

impl Areas {
    pub fn new(screen: Rect, needs: Needs) -> Self {
        let main = rows(screen, 1, screen.height.saturating_sub(2));
        let bottom = screen.height.saturating_sub(1);
        let mut areas = Self {
            search: rows(screen, 0, 1),
            status: rows(screen, bottom, u16::from(screen.height > 1)),
            ..Self::default()
        };
        let arrangement = Arrangement::of(screen, needs);
        let lowest = match arrangement {
            Arrangement::ListBeside => THREE_PANES_FROM / 2,
            _ => THREE_PANES_FROM,
        };
        if needs.zoomed || screen.height < lowest {
            *match needs.focus {
                Pane::Search | Pane::List => &mut areas.list,
                Pane::Body => &mut areas.body,
                Pane::References => &mut areas.references,
            } = main;
            areas.split_off_lines(share(needs.lines, main.height / 2), needs);
            return areas;
        }
        if needs.no_match {
            let list = main.height - 2;
            (areas.list, areas.body) = (rows(main, 0, list), rows(main, list - 1, 2));
            areas.references = rows(main, list, 2);
            return areas;
        }
        let reading = areas.place_list(main, arrangement, needs);
        if needs.diff && needs.focus != Pane::References {
            areas.body = reading;
        } else if arrangement == Arrangement::ListOnTop {
            areas.put_beside_body(reading, needs);
        } else {
            areas.stack_under_body(reading, needs);
        }
        areas
    }

    /// Returns the room that is left.
    fn place_list(&mut self, main: Rect, arrangement: Arrangement, needs: Needs) -> Rect {
        if arrangement == Arrangement::ListBeside {
            let wanted = main.width / 16 * if needs.blame { 11 } else { 9 };
            let least = NARROWEST_LIST.min(main.width.saturating_sub(NARROWEST_BODY));
            self.list = columns(main, 0, wanted.max(least));
            return columns(main, self.list.width, main.width);
        }
        let is_read = matches!(needs.focus, Pane::Search | Pane::List);
        let most = match arrangement {
            _ if needs.diff => main.height / 8,
            Arrangement::ListOnTop if needs.blame => main.height / 2 + 1,
            Arrangement::ListOnTop => main.height / 2 - 2,
            _ if is_read && needs.blame => main.height / 2 - 1,
            _ if is_read => main.height / 3,
            _ => main.height / 5,
        };
        self.list = rows(main, 0, share(needs.hits, most).max(most.min(3)) + 2);
        rows(main, self.list.height - 1, main.height)
    }

    fn put_beside_body(&mut self, reading: Rect, needs: Needs) {
        let width = reading.width / 20 * 9;
        if needs.references + needs.lines == 0 {
            // References arrive after the text is laid out. Their columns stay free, so that the text
            // isn't wrapped anew if some come.
            self.spare = width - 1;
            return self.stack_under_body(reading, needs);
        }
        self.body = columns(reading, 0, reading.width - width + 1);
        self.references = columns(reading, reading.width - width, width);
        self.split_off_lines(share(needs.lines, reading.height / 2), needs);
    }

    fn stack_under_body(&mut self, reading: Rect, needs: Needs) {
        let most = match needs.focus {
            Pane::References => reading.height / 2,
            _ if needs.blame => reading.height / 6,
            _ => reading.height / 4,
        };
        // The table comes first, but leaves the references a row or two and the text most of its room.
        let lines = share(needs.lines, most + 1);
        let height = match lines {
            0 => share(needs.references, most) + 2,
            _ => {
                share(
                    needs.references,
                    (most + most / 2).saturating_sub(lines).min(most),
                ) + lines
                    + 3
            }
        };
        self.references = rows(reading, reading.height.saturating_sub(height), height);
        self.body = rows(reading, 0, (reading.height + 1).saturating_sub(height));
        self.split_off_lines(lines, needs);
    }

    /// Takes the rows for the table of release lines from the bottom of the references' pane. Without
    /// any references, only that pane's caption is left.
    fn split_off_lines(&mut self, wanted: u16, needs: Needs) {
        let inside_borders = self.references.height.saturating_sub(3);
        let rows = match needs.references {
            0 => inside_borders,
            _ => wanted.min(inside_borders.saturating_sub(1)),
        };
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
        columns(self.body, 0, self.body.width - self.spare).inner(Margin::new(2, 1))
    }

    /// A blamed file leaves a cell for the mark of its selected line.
    pub fn file_text(&self) -> Rect {
        let inside = self.inside(Pane::List);
        columns(inside, 1, inside.width)
    }

    pub fn pane_at(&self, position: Position) -> Option<Pane> {
        let mut panes = Pane::ORDER.into_iter().rev();
        let in_lines = self.lines.contains(position).then_some(Pane::References);
        in_lines.or_else(|| panes.find(|&pane| self.of(pane).contains(position)))
    }
}
