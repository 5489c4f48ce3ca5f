//! Why nothing matches, in words.

use super::words;
use crate::history::History;
use crate::query::{Match, Miss};
use crate::text;

pub fn miss(history: &History, miss: &Miss) -> String {
    let named = |id| {
        let entry = history.entry(id);
        format!("{} “{}”", words::name(entry), words::title(entry))
    };
    let sentence = match miss {
        Miss::Unlisted {
            entry,
            why,
            found_on,
        } => {
            let subject = match why {
                Match::Number | Match::Commit => named(*entry),
                Match::Changelog => format!("{}, which the changelog gives it to,", named(*entry)),
                Match::MayFix => format!("{}, which may fix it,", named(*entry)),
                why => format!("{}, which {} it,", named(*entry), words::match_word(*why)),
            };
            match found_on {
                Some(name) => {
                    format!("{subject} is on {name}. Pass --rev {name} or --all to list it.")
                }
                None => format!("{subject} landed before {}.", history.scope().name),
            }
        }
        Miss::Removed { by, top, count } => {
            let hits = match count - 1 {
                0 => named(*top),
                others => format!("{} and {}", named(*top), text::counted(others, "other")),
            };
            let verb = if by.len() == 1 { "leaves" } else { "leave" };
            format!("{} {verb} out {hits}.", by.join(" and "))
        }
        Miss::Unmatched(term) => format!("Even by itself, {term} has no match."),
        Miss::File(path) => {
            let quote = if path.contains(' ') { "\"" } else { "" };
            format!(
                "Words are sought in messages. For that file's changes, try path:{quote}{path}{quote}"
            )
        }
        Miss::NoFile { path, meant } => match meant {
            Some(meant) => format!("There is no file {path} in this folder. Try {meant}"),
            None => format!("There is no file {path}; paths are relative to the current folder."),
        },
        Miss::Code(name) => {
            format!("Words are sought in messages. For changes to the code, try diff:{name}")
        }
    };
    text::clean_line(&sentence)
}
