//! Follows code fences through a text, line by line.

/// The info string of the fence that holds a release note.
pub const RELEASE_NOTE_TAG: &str = "release-note";

/// CommonMark opens a fence with at least three backticks or tildes.
const SHORTEST_FENCE: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line<'a> {
    Prose,
    Opens { info: &'a str },
    Code,
    Closes,
}

#[derive(Default)]
pub struct Fences {
    open: Option<(u8, usize)>,
}

impl Fences {
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub fn step<'a>(&mut self, line: &'a str) -> Line<'a> {
        let line = line.trim_start_matches([' ', '\t', '>']);
        let mark = line
            .bytes()
            .next()
            .filter(|mark| matches!(mark, b'`' | b'~'))
            .unwrap_or(b'`');
        let run = line.bytes().take_while(|&byte| byte == mark).count();
        let info = || line[run..].trim();
        match self.open {
            Some((opener, length)) if mark == opener && run >= length && info().is_empty() => {
                self.open = None;
                Line::Closes
            }
            Some(_) => Line::Code,
            None if run >= SHORTEST_FENCE && !info().contains('`') => {
                self.open = Some((mark, run));
                Line::Opens { info: info() }
            }
            None => Line::Prose,
        }
    }
}
