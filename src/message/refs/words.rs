//! The words that give a reference its kind, and the splitting of text into them.

use std::borrow::Cow;

pub type Word<'a> = Cow<'a, str>;

pub use lists::*;

#[rustfmt::skip]
mod lists {
    pub const FIX: &[&str] = &[
        "fix", "fixes", "fixed", "fixing", "close", "closes", "closed", "closing", "resolve", "resolves", "resolved",
        "resolving", "solve", "solves", "closes-bug", "bugfix", "hotfix", "re-fix", "re-fixes", "refix", "refixes",
    ];
    pub const IMPLEMENT: &[&str] = &["implement", "implements", "implemented", "implementing"];
    pub const REVERT: &[&str] = &["revert", "reverts", "reverting", "rollback", "undo", "undoes", "backout"];
    pub const BACKPORT: &[&str] = &[
        "cherry-pick", "cherry-picks", "cherry-picking", "cherrypick", "cherrypicks", "cherrypicking", "backport",
        "backports", "backporting", "back-port", "backport-of",
    ];
    pub const COPIED: &[&str] = &["cherry-picked", "cherrypicked", "backported"];
    pub const RELAND: &[&str] = &[
        "reland", "relands", "re-land", "re-lands", "reapply", "reapplies", "re-apply", "re-applies", "unrevert",
        "unreverts", "un-revert", "un-reverts", "resubmit", "resubmits", "re-submit", "redo", "rollforward", "roll-forward",
    ];
    /// These may stand between a verb and its target.
    pub const FILLERS: &[&str] = &[
        "the", "this", "that", "these", "a", "an", "issue", "issues", "bug", "bugs", "ticket", "flake", "pr", "prs", "pull",
        "merge", "request", "commit", "commits", "cl", "mr", "change", "for", "of", "both", "also", "github", "following",
        "upstream", "original", "changeset", "changesets",
    ];
    /// What people call the thing that a number stands for.
    pub const REPORTS: &[&str] = &["issue", "issues", "bug", "bugs", "ticket", "flake"];
    /// What people call something that is wrong.
    pub const FAULTS: &[&str] = &[
        "bug", "bugs", "regression", "regressions", "issue", "issues", "problem", "problems", "error", "errors", "mistake",
        "typo", "leak", "leaks", "crash", "crashes", "panic", "race", "deadlock", "hang", "overflow", "failure", "failures",
        "breakage", "flaw", "defect", "vulnerability", "warning", "warnings", "slowdown", "segfault",
    ];
    /// Before or after a claim, these make it partial.
    pub const DEGREES: &[&str] = &["partially", "partly", "partial", "mostly", "almost"];
    /// As a verb's object, these are less than the whole target.
    pub const PARTS: &[&str] = &[
        "part", "parts", "some", "most", "half", "portion", "one", "item", "items", "symptom", "symptoms", "cause", "aspect",
    ];
    /// These hedge a claim from either side.
    pub const DOUBTS: &[&str] =
        &["probably", "possibly", "maybe", "hopefully", "likely", "potentially", "perhaps", "presumably", "tentatively"];
    /// These hedge the verb that follows.
    pub const HEDGES: &[&str] = &[
        "should", "may", "might", "could", "would", "possible", "potential", "hope", "hoping", "attempt", "attempts",
        "attempting", "try", "tries", "trying", "help", "helps", "think", "believe", "suspect", "guess", "seem", "seems",
        "appears", "supposed", "tentative", "speculative", "temporary", "temporarily",
        "towards", "toward", "step", "steps",
    ];
    pub const NEGATIONS: &[&str] =
        &["not", "doesn't", "doesnt", "don't", "won't", "didn't", "isn't", "cannot", "can't", "never", "without"];
    /// These leave the fix to other work.
    pub const PRECONDITIONS: &[&str] = &["prerequisite", "required", "needed", "preparation", "before", "after", "until"];
    /// These put a revert or a pick in the future, or in another PR.
    pub const PLANS: &[&str] = &[
        "will", "can", "need", "needs", "if", "once", "until", "after", "before", "when", "instead", "than", "we'll", "let's",
    ];
    /// Right before a revert or a pick, these name it as the road not taken.
    pub const ALTERNATIVES: &[&str] =
        &["alternative", "alternatives", "alternatively", "avoid", "avoids", "avoiding", "consider", "considered"];
    /// With these, the target is where the fault came from, or a reason, rather than what the verb acts on.
    pub const CAUSES: &[&str] = &[
        "introduced", "caused", "broken", "broke", "added", "regression", "regressed", "missed", "made", "changed", "merged",
        "done", "fixed", "implemented", "removed", "comment", "comments", "nit", "nits", "review", "typo", "typos", "as",
        "like", "similar", "see", "ref", "related", "discussed", "suggested", "by", "after", "since", "because",
    ];
}

pub fn has(words: &[Word<'_>], list: &[&str]) -> bool {
    words.iter().any(|word| list.contains(&&**word))
}

/// The last `count` words.
pub fn tail<'a, 'b>(words: &'a [Word<'b>], count: usize) -> &'a [Word<'b>] {
    &words[words.len().saturating_sub(count)..]
}

/// Lower-case words, one at a time.
pub fn each(text: &str) -> impl DoubleEndedIterator<Item = Word<'_>> {
    let parts = text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '\'' | '’'));
    parts
        .map(|word| word.trim_matches(['-', '\'']))
        .filter(|word| !word.is_empty())
        .map(|word| {
            if !word.is_ascii() {
                Cow::Owned(word.replace('’', "'").to_ascii_lowercase())
            } else if word.bytes().any(|byte| byte.is_ascii_uppercase()) {
                Cow::Owned(word.to_ascii_lowercase())
            } else {
                Cow::Borrowed(word)
            }
        })
}

/// Lower-case words, with two-word verbs made one.
pub fn split(text: &str) -> Vec<Word<'_>> {
    let mut words: Vec<Word<'_>> = Vec::new();
    for word in each(text) {
        match (words.last_mut(), &*word) {
            (Some(first), _) if first == "cherry" => first.to_mut().extend(["-", &word]),
            (Some(first), "back") if matches!(&**first, "roll" | "rolls" | "rolling") => {
                *first = "rollback".into()
            }
            (Some(first), "port" | "ports") if first == "back" => *first = "backport".into(),
            (Some(first), "out") if matches!(&**first, "back" | "backs") => {
                *first = "backout".into()
            }
            (Some(first), "out") if first == "backed" => *first = "backed-out".into(),
            // The count in Mercurial's "Backed out 2 changesets".
            (Some(first), count) if first == "backed-out" && count.parse::<u8>().is_ok() => {}
            _ => words.push(word),
        }
    }
    words
}
