//! The line being written: text under a stack of emphases and links.

use std::sync::{Arc, LazyLock};

use ratatui::style::Style;
use rustc_hash::FxHashMap;

use super::{Line, Theme};
use crate::forge::is_web_address;
use crate::message::{Form, cited_in_url};
use crate::{limits, text};

/// Terminals drop a link whose address is much longer than this.
const ADDRESS_BYTES: usize = 2000;
/// How far the closing colon of a shortcode is looked for, so that many colons stay cheap.
const SHORTCODE_BYTES: usize = 40;

/// By shortcode. `build.rs` writes the table.
static EMOJI: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let lines = include_str!(concat!(env!("OUT_DIR"), "/emoji.txt")).lines();
    lines.filter_map(|line| line.split_once(' ')).collect()
});
/// Anyone can put a page such as `/a/b/issues/12` on a host of their own, but not on these.
const PUBLIC_FORGES: [&str; 5] = [
    "https://github.com/",
    "https://redirect.github.com/",
    "https://gitlab.com/",
    "https://codeberg.org/",
    "https://bitbucket.org/",
];

#[derive(Default)]
pub struct Inline {
    line: Line,
    styles: Vec<Style>,
    /// The open link's address, and its text so far.
    link: Option<(String, String)>,
}

impl Inline {
    pub fn open(&mut self, style: Style) {
        self.styles.push(self.style().patch(style));
    }

    pub fn close(&mut self) {
        self.styles.pop();
    }

    fn style(&self) -> Style {
        self.styles.last().copied().unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.line.is_empty()
    }

    /// Entities are decoded by now, and may have spelled control characters.
    pub fn write(&mut self, words: &str, style: Style) {
        let words = text::clean_line(words).replace('\u{200b}', "");
        let address = self.link.as_mut().map(|(address, label)| {
            label.push_str(&words);
            &**address
        });
        let link = address
            .filter(|address| address.len() <= ADDRESS_BYTES && is_web_address(address))
            .map(Arc::from);
        self.line.push_link(words, self.style().patch(style), link);
    }

    pub fn write_prose(&mut self, words: &str) {
        self.write(&with_emoji(words), Style::new());
    }

    pub fn open_link(&mut self, address: &str, theme: &Theme) {
        // As in a browser, a link ends where the next begins.
        self.close_link(theme);
        self.link = Some((address.to_owned(), String::new()));
        self.open(theme.link);
    }

    /// The address follows its text, so that a link cannot pose as another.
    pub fn close_link(&mut self, theme: &Theme) {
        let Some((address, label)) = self.link.take() else {
            return;
        };
        self.close();
        if !address.is_empty() && !address.starts_with('#') && !tells_where(&label, &address) {
            // A long user name or subdomain must not push the real host out of sight.
            let host_end = address
                .match_indices('/')
                .nth(2)
                .map_or(address.len(), |(at, _)| at);
            let shown = text::cut(&address, host_end.min(ADDRESS_BYTES) + limits::NAME_BYTES);
            self.write(&format!(" ({shown})"), theme.quiet);
        }
    }

    pub fn take(&mut self) -> Line {
        std::mem::take(&mut self.line)
    }
}

/// Whether a link's text is its address, or the short form that a public forge shows for it.
fn tells_where(label: &str, address: &str) -> bool {
    let schemes = ["", "https://", "http://", "mailto:"];
    let rest_after = |scheme| address.strip_prefix(scheme)?.strip_prefix(label);
    if !label.is_empty()
        && schemes
            .into_iter()
            .any(|it| matches!(rest_after(it), Some("" | "/")))
    {
        return true;
    }
    let is_on_a_forge = PUBLIC_FORGES.iter().any(|forge| address.starts_with(forge));
    let Some(cited) = cited_in_url(address).filter(|_| is_on_a_forge) else {
        return false;
    };
    let repo = match cited.form {
        Form::Commit => cited.commit_repo(),
        _ => cited.name.into(),
    };
    // A file in somebody's repository can lie at `raw/main/issues/12`. Only GitLab nests groups.
    let is_a_repo = match address.starts_with("https://gitlab.com/") {
        true => !repo.contains("/-/") && address.contains("/-/"),
        false => repo.matches('/').count() == 1,
    };
    let names_it = |named: &str| {
        named.is_empty() || named == repo || repo.split('/').any(|part| part == named)
    };
    is_a_repo
        && match label.rsplit_once(['#', '!']) {
            Some((named, number)) => {
                names_it(named) && text::whole_number(number) == Some(cited.number)
            }
            None => text::is_commit_hash(label) && cited.name.starts_with(label),
        }
}

/// Replaces shortcodes such as `:tada:`, but not the middle of `a::b::c` or `10:100:1`.
fn with_emoji(words: &str) -> String {
    let mut out = String::with_capacity(words.len());
    let mut rest = words;
    while let Some((before, after)) = rest.split_once(':') {
        out.push_str(before);
        let stands_free = !out.ends_with(|c: char| c.is_ascii_alphanumeric() || c == ':');
        let code = text::prefix(after, SHORTCODE_BYTES)
            .split_once(':')
            .map(|(code, _)| code)
            .filter(|_| stands_free);
        let emoji = code.and_then(|code| Some((*EMOJI.get(code)?, code.len() + 1)));
        out.push_str(emoji.map_or(":", |(emoji, _)| emoji));
        rest = &after[emoji.map_or(0, |(_, length)| length)..];
    }
    out + rest
}
