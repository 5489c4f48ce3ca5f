//! One line of words, in the pieces that Markdown must write differently.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    Code(String),
    /// The stars that open or close an emphasis.
    Stars(&'static str),
}

/// Neighbours of one kind are joined, since two code spans can't touch and a mention may span texts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Prose(Vec<Piece>);

impl Prose {
    pub fn plain(words: &str) -> Self {
        let mut prose = Self::default();
        prose.text(words);
        prose
    }

    /// A forge shows a title as it was typed, except for its code spans.
    pub fn title(title: &str) -> Self {
        let mut prose = Self::default();
        let mut rest = title;
        while let Some((before, ticks, after)) = split_at_backticks(rest) {
            prose.text(before);
            rest = match split_at_closer(after, ticks) {
                Some((code, after)) => {
                    prose.code(code);
                    after
                }
                None => {
                    prose.text(ticks);
                    after
                }
            };
        }
        prose.text(rest);
        prose
    }

    pub fn is_blank(&self) -> bool {
        let is_blank = |piece: &Piece| matches!(piece, Piece::Text(text) if text.trim().is_empty());
        self.0.iter().all(is_blank)
    }

    pub(super) fn pieces(&self) -> &[Piece] {
        &self.0
    }

    pub(super) fn text(&mut self, words: &str) {
        let words = on_one_line(words);
        match self.0.last_mut() {
            _ if words.is_empty() => {}
            Some(Piece::Text(text)) => text.push_str(&words),
            _ => self.0.push(Piece::Text(words)),
        }
    }

    pub(super) fn code(&mut self, words: &str) {
        let words = on_one_line(words);
        match self.0.last_mut() {
            _ if words.trim().is_empty() => self.text(&words),
            Some(Piece::Code(code)) => code.push_str(&words),
            _ => self.0.push(Piece::Code(words)),
        }
    }

    pub(super) fn stars(&mut self, stars: &'static str) {
        self.0.push(Piece::Stars(stars));
    }
}

/// An entity such as `&#27;` can spell a control character, so parsed text is cleaned again.
fn on_one_line(words: &str) -> String {
    crate::text::clean_line(words)
}

/// The text before the first run of backticks, that run, and the text after it.
fn split_at_backticks(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_at(text.find('`')?);
    let (ticks, after) = rest.split_at(rest.len() - rest.trim_start_matches('`').len());
    Some((before, ticks, after))
}

/// A code span ends at the next run of as many backticks as opened it.
fn split_at_closer<'a>(text: &'a str, opener: &str) -> Option<(&'a str, &'a str)> {
    let mut rest = text;
    loop {
        let (_, ticks, after) = split_at_backticks(rest)?;
        if ticks == opener {
            return Some((&text[..text.len() - after.len() - ticks.len()], after));
        }
        rest = after;
    }
}
