//! The query, edited as one line with readline's keys.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::style::Style;
use ratatui_textarea::TextArea;

use crate::{limits, text};

pub struct SearchBox {
    pub area: TextArea<'static>,
}

impl SearchBox {
    pub fn new(typed: &str) -> Self {
        let mut area = TextArea::default();
        area.set_cursor_line_style(Style::new());
        area.set_placeholder_style(Style::new().dim());
        area.set_placeholder_text("issue number, words, author:, is:reverted …");
        let mut search = Self { area };
        search.paste(typed);
        search
    }

    pub fn text(&self) -> &str {
        self.area.lines().first().map_or("", String::as_str)
    }

    /// One past the limit is let in, so that the query's own error tells the user.
    fn room(&self) -> usize {
        (limits::QUERY_CHARS + 1).saturating_sub(self.text().chars().count())
    }

    /// However many lines were pasted, they become one query.
    pub fn paste(&mut self, pasted: &str) {
        let pasted = text::prefix(pasted, 8 * limits::QUERY_CHARS).trim_matches(['\r', '\n']);
        let line = text::clean_line(&text::normalize(pasted));
        self.area
            .insert_str(line.chars().take(self.room()).collect::<String>());
    }

    pub fn press(&mut self, key: KeyEvent) {
        // Windows reports AltGr, which types characters, as Ctrl and Alt together.
        let chord = key.modifiers.contains(KeyModifiers::CONTROL)
            != key.modifiers.contains(KeyModifiers::ALT);
        let control = chord && key.modifiers.contains(KeyModifiers::CONTROL);
        match key.code {
            KeyCode::Char(c) if !chord => self.paste(c.encode_utf8(&mut [0; 4])),
            // The text area would undo.
            KeyCode::Char('u') if control => *self = Self::new(""),
            KeyCode::Char('y') if control => self.paste(&self.area.yank_text()),
            // It would stop at punctuation, and leave `#` or `author:` behind.
            KeyCode::Char('w') if control => self.delete_term(),
            // It would add a line, or delete to the start of this one.
            KeyCode::Char('m' | 'j') if control => {}
            KeyCode::Enter | KeyCode::Tab | KeyCode::BackTab => {}
            _ => _ = self.area.input(key),
        }
    }

    fn delete_term(&mut self) {
        let before: String = self.text().chars().take(self.area.cursor().1).collect();
        let kept = before
            .trim_end()
            .trim_end_matches(|c: char| !c.is_whitespace());
        before[kept.len()..]
            .chars()
            .for_each(|_| _ = self.area.delete_char());
    }
}
