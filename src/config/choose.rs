//! Matches what the user typed against a table of names.

use anyhow::{Result, anyhow};

use crate::text;

/// More choices than this would bury the suggestion.
const LISTED_CHOICES: usize = 8;
/// Enough to recognise what was typed, while the error still fits on a line or two.
const QUOTED_CELLS: usize = 60;

/// Picks from a table of names, whatever the case and spacing. The error names the nearest.
pub fn choose<T: Copy>(what: &str, typed: &str, choices: &[(&str, T)]) -> Result<T> {
    let plain = |name: &str| text::fold(name).replace(['-', '_', ' '], "");
    choices
        .iter()
        .find(|(name, _)| plain(name) == plain(typed))
        .map(|&(_, choice)| choice)
        .ok_or_else(|| {
            let names = choices.iter().map(|&(name, _)| name);
            if typed.trim().is_empty() {
                let names: Vec<_> = names.take(LISTED_CHOICES).collect();
                return anyhow!(
                    "the {what} is empty; write one such as {}",
                    names.join(", ")
                );
            }
            let nearest = text::nearest(typed.trim(), names.clone()).unwrap_or("");
            let all = if choices.len() <= LISTED_CHOICES {
                format!(" (choices: {})", names.collect::<Vec<_>>().join(", "))
            } else {
                String::new()
            };
            anyhow!(
                "unknown {what} '{}'; did you mean '{nearest}'?{all}",
                text::cut(typed, QUOTED_CELLS)
            )
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn complaint(typed: &str, choices: usize) -> String {
        choose("tone", typed, &vec![("warm", ()); choices])
            .unwrap_err()
            .to_string()
    }

    #[test]
    fn nothing_is_near_an_empty_word() {
        assert_eq!(
            complaint(" ", 1),
            "the tone is empty; write one such as warm"
        );
    }

    #[test]
    fn only_a_short_table_is_listed_and_only_a_short_word_quoted_whole() {
        assert!(complaint("x", LISTED_CHOICES).contains("choices:"));
        assert!(!complaint("x", LISTED_CHOICES + 1).contains("choices:"));
        assert!(!complaint(&"x".repeat(QUOTED_CELLS), 1).contains('…'));
        assert!(complaint(&"x".repeat(QUOTED_CELLS + 1), 1).contains('…'));
    }
}
