//! Writes prose so that a forge shows its text, links its addresses and notifies nobody.

use super::prose::{Piece, Prose};
use crate::forge::is_web_address;

/// CommonMark opens a fence with at least three backticks.
const SHORTEST_FENCE: usize = 3;

#[derive(Default)]
struct Writer {
    out: String,
    /// Code that is not written yet, because more may follow and two code spans can't touch.
    code: String,
}

pub fn inline(prose: &Prose) -> String {
    let mut writer = Writer::default();
    for piece in prose.pieces() {
        match piece {
            Piece::Text(words) => writer.text(words),
            Piece::Code(code) => writer.code.push_str(code),
            Piece::Stars(stars) => writer.markup(stars),
        }
    }
    writer.markup("");
    writer.out.trim().to_owned()
}

/// Also disarms what would start a heading, a list or a rule.
pub fn line_start(prose: &Prose) -> String {
    let mut line = inline(prose);
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let after_number = line[digits..].strip_prefix(['.', ')']);
    let starts_block = match digits {
        0 => line.starts_with(['#', '-', '+', '=']),
        _ => after_number.is_some_and(|rest| rest.is_empty() || rest.starts_with(' ')),
    };
    if starts_block {
        line.insert(digits, '\\');
    }
    line
}

pub fn link(label: &str, address: Option<String>) -> String {
    let label = inline(&Prose::plain(label));
    match address.filter(|address| is_web_address(address)) {
        Some(address) => format!("[{label}]({address})"),
        None => label,
    }
}

/// The lines of a fenced block. Whatever else than a language's name stood on the fence is shown as code.
pub fn code_block(info: &str, code: &str) -> Vec<String> {
    let (language, code) = match info.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        true => (info, code.to_owned()),
        false => ("", format!("{info}\n{code}")),
    };
    let fence = "`".repeat(SHORTEST_FENCE.max(longest_run_of_backticks(&code) + 1));
    let mut lines = vec![format!("{fence}{language}")];
    lines.extend(code.lines().map(str::to_owned));
    lines.push(fence);
    lines
}

fn longest_run_of_backticks(code: &str) -> usize {
    code.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

impl Writer {
    fn markup(&mut self, markup: &str) {
        let code = std::mem::take(&mut self.code);
        if !code.is_empty() {
            let ticks = "`".repeat(longest_run_of_backticks(&code) + 1);
            let is_padded = code.starts_with(['`', ' ']) || code.ends_with(['`', ' ']);
            let pad = if is_padded { " " } else { "" };
            self.out.extend([&*ticks, pad, &code, pad, &ticks]);
        }
        self.out.push_str(markup);
    }

    fn text(&mut self, words: &str) {
        // `plain` is where the text that needs only escapes began.
        let (mut plain, mut at) = (0, 0);
        while let Some(c) = words[at..].chars().next() {
            let (before, rest) = (&words[plain..at], &words[at..]);
            let starts_word = !before.ends_with(|c: char| c.is_ascii_alphanumeric());
            let special = starts_word.then(|| address(rest).or_else(|| mention(rest)));
            let Some(special) = special.flatten() else {
                at += c.len_utf8();
                continue;
            };
            self.escaped(before);
            // Inside `<…>` no character needs a backslash, but some readers decode entities there.
            let is_on_web = special.starts_with("https://") || special.starts_with("http://");
            if is_on_web && !(special.contains('&') && special.contains(';')) {
                self.markup(&format!("<{special}>"));
            } else {
                self.code.push_str(special);
            }
            at += special.len();
            plain = at;
        }
        self.escaped(&words[plain..]);
    }

    fn escaped(&mut self, words: &str) {
        if words.is_empty() {
            return;
        }
        self.markup("");
        for (at, c) in words.char_indices() {
            let (before, after) = (&words[..at], &words[at + c.len_utf8()..]);
            let is_inside_word = || {
                before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
            };
            match c {
                '<' => self.out.push_str("&lt;"),
                '>' => self.out.push_str("&gt;"),
                '&' if !after.starts_with(' ') => self.out.push_str("&amp;"),
                '_' if is_inside_word() => self.out.push(c),
                // A forge would take whatever follows as an address, even an opening backtick.
                ':' if after.starts_with("//") => self.out.push_str("\\:"),
                '.' if before.ends_with("www") => self.out.push_str("\\."),
                '\\' | '`' | '*' | '_' | '[' | ']' | '~' | '|' | '$' => self.out.extend(['\\', c]),
                _ => self.out.push(c),
            }
        }
    }
}

/// The address that the text starts with, without the punctuation of the sentence around it.
fn address(text: &str) -> Option<&str> {
    let scheme = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    let start = match text[scheme..].starts_with("://") {
        true if scheme > 0 => scheme + "://".len(),
        _ => text.starts_with("www.").then_some("www.".len())?,
    };
    if !text[start..].starts_with(|c: char| c.is_alphanumeric() || "/[".contains(c)) {
        return None;
    }
    let mut depth = 0_usize;
    let end = text.find(|c: char| match c {
        '(' | '[' => {
            depth += 1;
            false
        }
        ')' | ']' if depth > 0 => {
            depth -= 1;
            false
        }
        _ => c.is_whitespace() || ")]<>`\"".contains(c),
    });
    let address = &text[..end.unwrap_or(text.len())];
    Some(address.trim_end_matches(['.', ',', ':', ';', '!', '?', '\'', '*']))
}

/// The `@name` or `@team/name` that the text starts with. Forges find these after they have removed
/// backslashes and entities, so only a code span keeps them quiet.
fn mention(text: &str) -> Option<&str> {
    let name = text.strip_prefix('@')?;
    let end = name.find(|c: char| !c.is_alphanumeric() && !"-_./".contains(c));
    let name = name[..end.unwrap_or(name.len())].trim_end_matches(['.', '/']);
    (!name.is_empty()).then(|| &text[.."@".len() + name.len()])
}
