//! The shapes of `A..B` and `FILE:LINE`.

/// What a word may also be. Only the repository can tell.
#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Range(String),
    Line { path: String, line: u32 },
}

impl Place {
    /// Quotes may stand around a file's name. Around the whole, they make it a phrase.
    pub fn of(token: &str) -> Option<Self> {
        if token.matches('"').count() % 2 == 1 || token.ends_with('"') {
            return None;
        }
        if let Some((path, line)) = file_and_line(token) {
            let path = path.replace('"', "");
            return Some(Self::Line { path, line });
        }
        (token.contains("..") && !token.contains("...") && token != "..")
            .then(|| Self::Range(token.to_owned()))
    }
}

/// `FILE:LINE`, to which compilers and grep add a column or a closing colon.
pub fn file_and_line(typed: &str) -> Option<(&str, u32)> {
    fn split(text: &str) -> Option<(&str, u32)> {
        let (before, number) = text.rsplit_once(':')?;
        Some((before, number.parse().ok()?))
    }
    let typed = Some(typed.trim_end_matches(':')).filter(|typed| !typed.contains("://"))?;
    let (before, last) = typed.rsplit_once(':')?;
    split(before).or_else(|| Some((before, last.parse().ok()?)))
}
