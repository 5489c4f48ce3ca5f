//! The numbers in a title.

use crate::text::{self, strip_prefix_ci};

/// `Title (#12)` or `Title (GH-12)` as its title and number.
pub fn split_number(title: &str) -> Option<(&str, u32)> {
    let (title, id) = title.strip_suffix(')')?.rsplit_once('(')?;
    let number = id.strip_prefix('#').or_else(|| id.strip_prefix("GH-"))?;
    Some((title.trim_end(), text::whole_number(number)?))
}

/// The verb of a line such as `Closes gh-12, gh-14`, which says nothing about the change.
pub fn bare_closing_verb(line: &str) -> Option<&'static str> {
    let (verb, list) = ["closes", "fixes", "resolves", "see"]
        .into_iter()
        .find_map(|verb| Some((verb, strip_prefix_ci(line, verb)?)))?;
    let is_reference = |word: &str| {
        let name = word.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_prefix = name.ends_with('#')
            || name.ends_with("/issues/")
            || ["gh-", "gl-"]
                .iter()
                .any(|known| name.eq_ignore_ascii_case(known));
        is_prefix && name.len() < word.len()
    };
    let mut words = list
        .trim_end_matches('.')
        .split([' ', ',', ':'])
        .filter(|word| !matches!(*word, "" | "and"));
    (words.next().is_some_and(is_reference) && words.all(is_reference)).then_some(verb)
}
