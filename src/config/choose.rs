//! Matches what the user typed against a table of names.

use anyhow::{Result, anyhow};

use crate::text;

/// Picks from a table of names, whatever the case and spacing. The error names the nearest.
pub fn choose<T: Copy>(what: &str, typed: &str, choices: &[(&str, T)]) -> Result<T> {
    let plain = |name: &str| text::fold(name).replace(['-', '_', ' '], "");
    choices
        .iter()
        .find(|(name, _)| plain(name) == plain(typed))
        .map(|&(_, choice)| choice)
        .ok_or_else(|| {
            let names = choices.iter().map(|&(name, _)| name);
            let nearest = text::nearest(typed.trim(), names.clone()).unwrap_or("");
            let all = if choices.len() <= 8 {
                format!(" (choices: {})", names.collect::<Vec<_>>().join(", "))
            } else {
                String::new()
            };
            anyhow!(
                "unknown {what} '{}'; did you mean '{nearest}'?{all}",
                text::cut(typed, 60)
            )
        })
}
