//! The embedded themes, reduced to the colours that the terminal has.

use std::collections::HashMap;

use ratatui::style::{Color, Modifier, Style};

use crate::config::ThemeChoice;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    None,
    Ansi16,
    Ansi256,
    True,
}

impl Depth {
    /// What the terminal says it can show. The caller decides about `NO_COLOR`.
    pub fn of_terminal() -> Self {
        let variable = |name| std::env::var(name).unwrap_or_default().to_lowercase();
        let term = variable("TERM");
        if matches!(&*variable("COLORTERM"), "truecolor" | "24bit")
            || term.ends_with("direct")
            || cfg!(windows)
        {
            Self::True
        } else if ["256", "kitty", "alacritty", "ghostty", "foot"]
            .iter()
            .any(|known| term.contains(known))
        {
            Self::Ansi256
        } else {
            Self::Ansi16
        }
    }

    pub fn reduce(self, colour: Color) -> Option<Color> {
        match (self, colour) {
            (Self::None, _) => None,
            (Self::Ansi256, Color::Rgb(r, g, b)) => Some(Color::Indexed(
                anstyle_lossy::rgb_to_xterm(anstyle::RgbColor(r, g, b)).0,
            )),
            _ => Some(colour),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Background {
    Dark,
    Light,
}

impl Background {
    /// The user's choice, or else the hint that some terminals leave in `COLORFGBG`.
    pub fn without_asking(choice: ThemeChoice) -> Option<Self> {
        match choice {
            ThemeChoice::Dark => Some(Self::Dark),
            ThemeChoice::Light => Some(Self::Light),
            ThemeChoice::Auto => {
                let colour: u8 = std::env::var("COLORFGBG")
                    .ok()?
                    .rsplit(';')
                    .next()?
                    .parse()
                    .ok()?;
                Some(if matches!(colour, 7 | 9..=15) {
                    Self::Light
                } else {
                    Self::Dark
                })
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Theme {
    pub depth: Depth,
    pub(super) code_theme: String,
    pub quiet: Style,
    pub border: Style,
    pub accent: Style,
    pub selection: Style,
    pub hit: Style,
    pub number: Style,
    pub author: Style,
    pub heading: Style,
    pub code: Style,
    pub link: Style,
    pub good: Style,
    pub warning: Style,
    pub bad: Style,
    pub added: Style,
    pub removed: Style,
    pub added_word: Style,
    pub removed_word: Style,
}

#[derive(Default, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
struct ThemeFile {
    code_theme: String,
    styles: HashMap<String, String>,
}

impl Theme {
    /// While the background is unknown, the terminal's own palette is the only safe one.
    pub fn new(background: Option<Background>, depth: Depth) -> Self {
        let source = match (background, depth) {
            (None, _) | (_, Depth::None | Depth::Ansi16) => {
                include_str!("../../assets/themes/ansi.toml")
            }
            (Some(Background::Dark), _) => include_str!("../../assets/themes/dark.toml"),
            (Some(Background::Light), _) => include_str!("../../assets/themes/light.toml"),
        };
        let file: ThemeFile = toml::from_str(source).expect("the embedded themes are valid");
        let style = |name: &str| parse_style(&file.styles[name], depth);
        // The 256-colour cube has no tints faint enough to put behind code.
        let tint = |name: &str| {
            if depth == Depth::True {
                style(name)
            } else {
                Style::new()
            }
        };
        // Rounded to that cube, a dark green or red would be grey.
        let word = |name: &str| match depth {
            Depth::Ansi256 => style(&format!("{name}-256")),
            _ => style(name),
        };
        Self {
            quiet: style("quiet"),
            border: style("border"),
            accent: style("accent"),
            selection: style("selection"),
            hit: style("hit"),
            number: style("number"),
            author: style("author"),
            heading: style("heading"),
            code: style("code"),
            link: style("link"),
            good: style("good"),
            warning: style("warning"),
            bad: style("bad"),
            added: tint("added"),
            removed: tint("removed"),
            added_word: word("added-word"),
            removed_word: word("removed-word"),
            depth,
            code_theme: file.code_theme,
        }
    }
}

fn parse_style(words: &str, depth: Depth) -> Style {
    let mut style = Style::new();
    let mut behind = false;
    for word in words.split_whitespace() {
        match (
            Modifier::from_name(&word.to_uppercase()),
            word.parse().ok().and_then(|colour| depth.reduce(colour)),
        ) {
            (Some(modifier), _) => style = style.add_modifier(modifier),
            (None, Some(colour)) => {
                style = if behind {
                    style.bg(colour)
                } else {
                    style.fg(colour)
                }
            }
            (None, None) => behind = word == "on",
        }
    }
    style
}
