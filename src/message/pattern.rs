//! A line in which, as the user says, a project writes its PRs' numbers.

use std::str::FromStr;

use anyhow::{Error, bail};

use crate::limits;
use crate::text::{self, Glob};

const PLACEHOLDER: &str = "{number}";

/// What stands before the number and after it. `*` is any text, and letter case is ignored.
#[derive(Clone, Debug, Hash)]
pub struct PullPattern([Glob; 2]);

impl FromStr for PullPattern {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        let parts: Vec<_> = typed.trim_end_matches('.').split(PLACEHOLDER).collect();
        let [before, after] = parts[..] else {
            bail!("'{typed}' must hold {PLACEHOLDER} once, as in 'Closes #{PLACEHOLDER}'");
        };
        if typed.contains("**") {
            bail!("'{typed}' has a '**'; one '*' stands for any text");
        }
        Ok(Self([before, after].map(Glob::with_only_stars)))
    }
}

impl PullPattern {
    /// The whole line must fit, but for a closing full stop.
    pub fn number_in(&self, line: &str) -> Option<u32> {
        let line = line.trim_end().trim_end_matches('.');
        let [before, after] = &self.0;
        let starts = line.match_indices(|c: char| c.is_ascii_digit());
        let starts = starts.take_while(|_| line.len() <= limits::TITLE_BYTES);
        starts
            .map(|(at, _)| line.split_at(at))
            .find_map(|(head, tail)| {
                let (number, rest) = text::leading_number(tail)?;
                let fits = !head.ends_with(|c: char| c.is_ascii_digit())
                    && after.matches_in_any_case(rest)
                    && before.matches_in_any_case(head);
                fits.then_some(number)
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(pattern: &str, line: &str) -> Option<u32> {
        pattern.parse::<PullPattern>().unwrap().number_in(line)
    }

    #[test]
    fn a_whole_line_fits_in_any_letter_case() {
        assert_eq!(number("Closes #{number}", "closes #12. "), Some(12));
        assert_eq!(number("[{number}] *", "[12] Dry 3 pots"), Some(12));
        assert_eq!(number("*change {number}", "In v2, change 112"), Some(112));
        for line in [
            "Closes #12 too",
            "It closes #12",
            "  Closes #12",
            "Closes #0",
        ] {
            assert_eq!(number("Closes #{number}", line), None, "{line}");
        }
    }

    #[test]
    fn a_pattern_needs_one_number() {
        for typed in ["Closes #12", "{number} {number}", "** {number}"] {
            assert!(typed.parse::<PullPattern>().is_err(), "{typed}");
        }
    }
}
