//! Styled lines as plain text, or with escape sequences.

use std::io::{self, Write};

use anstyle::{Ansi256Color, AnsiColor, Effects, RgbColor};
use ratatui::style::{Color, Modifier, Style};

use crate::forge::is_web_address;
use crate::render::Line;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Plain,
    Styled,
    /// With OSC 8 hyperlinks too.
    Linked,
}

impl Ink {
    pub fn write(self, out: &mut dyn Write, line: &Line) -> io::Result<()> {
        if self == Self::Plain {
            return writeln!(out, "{}", line.text());
        }
        for span in &line.spans {
            let style = convert(span.style);
            match span
                .link
                .as_deref()
                .filter(|link| self == Self::Linked && is_web_address(link))
            {
                Some(link) => write!(
                    out,
                    "\x1b]8;;{link}\x1b\\{style}{}{style:#}\x1b]8;;\x1b\\",
                    span.text
                )?,
                None => write!(out, "{style}{}{style:#}", span.text)?,
            }
        }
        writeln!(out)
    }
}

fn convert(style: Style) -> anstyle::Style {
    let effects = [
        (Modifier::BOLD, Effects::BOLD),
        (Modifier::DIM, Effects::DIMMED),
        (Modifier::ITALIC, Effects::ITALIC),
        (Modifier::UNDERLINED, Effects::UNDERLINE),
        (Modifier::REVERSED, Effects::INVERT),
        (Modifier::CROSSED_OUT, Effects::STRIKETHROUGH),
    ];
    let effects = effects
        .into_iter()
        .filter(|&(ours, _)| style.add_modifier.contains(ours))
        .fold(Effects::new(), |all, (_, effect)| all | effect);
    anstyle::Style::new()
        .fg_color(style.fg.and_then(colour))
        .bg_color(style.bg.and_then(colour))
        .effects(effects)
}

fn colour(colour: Color) -> Option<anstyle::Color> {
    Some(match colour {
        Color::Red => AnsiColor::Red.into(),
        Color::Green => AnsiColor::Green.into(),
        Color::Yellow => AnsiColor::Yellow.into(),
        Color::Blue => AnsiColor::Blue.into(),
        Color::Magenta => AnsiColor::Magenta.into(),
        Color::Cyan => AnsiColor::Cyan.into(),
        Color::Indexed(index) => Ansi256Color(index)
            .into_ansi()
            .map_or(Ansi256Color(index).into(), Into::into),
        Color::Rgb(r, g, b) => RgbColor(r, g, b).into(),
        _ => return None,
    })
}
