//! Syntax highlighting.

use std::sync::OnceLock;

use ratatui::style::{Color, Style};
use syntect::easy::HighlightLines;
use syntect::parsing::{SyntaxReference, SyntaxSet};
use two_face::theme::{EmbeddedLazyThemeSet, EmbeddedThemeName};

use super::{Code, Depth, Line, Look};
use crate::limits;

/// Fence tags that people use and syntect does not know.
const ALIASES: &[(&str, &str)] = &[
    ("shell", "bash"),
    ("console", "bash"),
    ("shell-session", "bash"),
    ("terminal", "bash"),
    ("golang", "go"),
    ("jsonc", "json"),
    ("csharp", "cs"),
    ("jsx", "js"),
    ("docker", "dockerfile"),
    ("python3", "py"),
    ("objc", "m"),
];

fn syntaxes() -> &'static SyntaxSet {
    static SYNTAXES: OnceLock<SyntaxSet> = OnceLock::new();
    SYNTAXES.get_or_init(two_face::syntax::extra_newlines)
}

fn colours(name: &str) -> Option<&'static syntect::highlighting::Theme> {
    static THEMES: OnceLock<EmbeddedLazyThemeSet> = OnceLock::new();
    let name: &EmbeddedThemeName = EmbeddedLazyThemeSet::theme_names()
        .iter()
        .find(|known| known.as_name() == name)?;
    Some(THEMES.get_or_init(two_face::theme::extra).get(*name))
}

/// Colours one block of code, line after line.
pub struct Painter {
    state: HighlightLines<'static>,
    depth: Depth,
}

impl Painter {
    fn new(
        look: Look<'_>,
        find: impl FnOnce(&'static SyntaxSet) -> Option<&'static SyntaxReference>,
    ) -> Option<Self> {
        if look.code == Code::Plain || look.theme.depth == Depth::None {
            return None;
        }
        Some(Self {
            state: HighlightLines::new(find(syntaxes())?, colours(&look.theme.code_theme)?),
            depth: look.theme.depth,
        })
    }

    pub fn for_fence(look: Look<'_>, info: &str) -> Option<Self> {
        let tag = info
            .split([' ', ','])
            .next()
            .filter(|tag| !tag.is_empty())?
            .to_lowercase();
        let tag = ALIASES
            .iter()
            .find(|(alias, _)| *alias == tag)
            .map_or(&*tag, |(_, name)| name);
        Self::new(look, |set| set.find_syntax_by_token(tag))
    }

    pub fn for_file(look: Look<'_>, path: &str) -> Option<Self> {
        let name = path.rsplit('/').next()?;
        Self::new(look, |set| {
            set.find_syntax_by_extension(name)
                .or_else(|| set.find_syntax_by_extension(name.rsplit('.').next()?))
        })
    }

    /// `None` for a line that is too long, or that the grammar fails on.
    pub fn paint(&mut self, code: &str, base: Style) -> Option<Line> {
        let source = (code.len() <= limits::HIGHLIGHT_LINE_BYTES).then(|| format!("{code}\n"))?;
        let mut line = Line::default();
        let parts = self
            .state
            .highlight_line(&source, syntaxes())
            .inspect_err(|error| log::debug!("leaving a line uncoloured: {error}"))
            .ok()?;
        for (style, part) in parts {
            // The "ansi" theme keeps a palette index in red, and marks that in alpha.
            let colour = match style.foreground {
                syntect::highlighting::Color { r, a: 0, .. } => Some(Color::Indexed(r)),
                syntect::highlighting::Color { a: 1, .. } => None,
                syntect::highlighting::Color { r, g, b, .. } => {
                    self.depth.reduce(Color::Rgb(r, g, b))
                }
            };
            line.push(
                part.trim_end_matches('\n'),
                colour.map_or(base, |colour| base.fg(colour)),
            );
        }
        Some(line)
    }
}
