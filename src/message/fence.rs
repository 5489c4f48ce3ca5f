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
        let indent = line
            .bytes()
            .take_while(|byte| matches!(byte, b' ' | b'\t' | b'>'))
            .count();
        let line = &line[indent..];
        let Some(mark @ (b'`' | b'~')) = line.bytes().next() else {
            return if self.is_open() {
                Line::Code
            } else {
                Line::Prose
            };
        };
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
