//! Tells a plan for rolling a change back from a revert that was made.

use super::words::{self, REVERT, Word, has};

const PLAN_NOUNS: &[&str] = &[
    "plan",
    "plans",
    "strategy",
    "procedure",
    "instructions",
    "steps",
];

/// Whether a heading or label is one like "Rollback plan" or "How to revert".
pub fn names_plan(label: &str) -> bool {
    let words = words::split(label);
    let is_verb = |word: &Word<'_>| REVERT.contains(&&**word);
    let followed_by_noun = words
        .windows(2)
        .any(|pair| is_verb(&pair[0]) && has(&pair[1..], PLAN_NOUNS));
    let asks_how = words
        .first()
        .is_some_and(|word| word == "how" || word == "to");
    followed_by_noun || (asks_how && words.iter().any(is_verb))
}

/// For the words before a target, as in "If it cracks, revert" and "To roll back, revert".
pub fn is_planned_in(sentence: &str) -> bool {
    let words = words::split(sentence);
    let words: Vec<&str> = words.iter().map(|word| &**word).collect();
    // "If it is wet it cracks, so this reverts" does tell of a revert.
    let is_order = words.contains(&"revert") && !words.contains(&"so");
    match words[..] {
        ["if" | "unless" | "should", ..] | ["in", "case", ..] => is_order,
        [
            "to",
            "rollback" | "undo" | "backout" | "revert",
            ref rest @ ..,
        ] => rest.contains(&"revert"),
        _ => false,
    }
}

/// For the start of a line, as in "Rollback plan: undo" and "Rollback: revert". A bare
/// "Rollback: #12" names what was rolled back.
pub fn is_labelled_plan(line: &str) -> bool {
    line.split_once(':').is_some_and(|(label, answer)| {
        names_plan(label)
            || (words::split(label) == ["rollback"] && has(&words::split(answer), &["revert"]))
    })
}
