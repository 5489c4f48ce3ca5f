//! Decides what the words around a target say about it.

use std::ops::Range;

use super::Claim;
use crate::message::boilerplate::split_heading;
use crate::message::title::Layers;
use crate::model::Platform;
use crate::text;

/// How far back a verb can stand from its target, in bytes.
const REACH: usize = 160;
/// A line at least this long was probably broken by wrapping, so its sentence goes on.
const WRAPPED_LINE: usize = 55;

const FIX: &[&str] = &[
    "fix",
    "fixes",
    "fixed",
    "fixing",
    "close",
    "closes",
    "closed",
    "closing",
    "resolve",
    "resolves",
    "resolved",
    "resolving",
    "solve",
    "solves",
    "closes-bug",
    "bugfix",
    "hotfix",
];
const IMPLEMENT: &[&str] = &["implement", "implements", "implemented", "implementing"];
const REVERT: &[&str] = &["revert", "reverts", "reverting", "rollback", "undo", "undoes", "backout"];
const BACKPORT: &[&str] = &[
    "cherry-pick",
    "cherry-picks",
    "cherry-picking",
    "cherrypick",
    "cherrypicks",
    "cherrypicking",
    "backport",
    "backports",
    "backporting",
    "back-port",
];
const COPIED: &[&str] = &["cherry-picked", "cherrypicked", "backported"];
const RELAND: &[&str] = &[
    "reland",
    "relands",
    "re-land",
    "re-lands",
    "reapply",
    "reapplies",
    "re-apply",
    "re-applies",
    "unrevert",
    "unreverts",
    "un-revert",
    "resubmit",
    "resubmits",
    "re-submit",
    "redo",
    "rollforward",
];
/// Words that may stand between a verb and its target.
const FILLERS: &[&str] = &[
    "the",
    "this",
    "that",
    "these",
    "a",
    "an",
    "issue",
    "issues",
    "bug",
    "bugs",
    "ticket",
    "flake",
    "pr",
    "prs",
    "pull",
    "merge",
    "request",
    "commit",
    "commits",
    "cl",
    "mr",
    "change",
    "for",
    "of",
    "both",
    "also",
    "github",
    "following",
    "upstream",
    "original",
];
const PARTS: &[&str] = &["part", "parts", "some", "most", "half", "portion", "one", "partially", "partly", "partial"];
const HEDGES: &[&str] = &[
    "should",
    "may",
    "might",
    "could",
    "probably",
    "possibly",
    "possible",
    "maybe",
    "hopefully",
    "hope",
    "likely",
    "potentially",
    "potential",
    "attempt",
    "attempts",
    "attempting",
    "try",
    "tries",
    "trying",
    "help",
    "helps",
    "think",
    "believe",
    "mostly",
    "tentative",
    "tentatively",
    "speculative",
    "temporary",
    "temporarily",
    "towards",
    "toward",
    "perhaps",
    "almost",
    "seems",
    "would",
];
const NEGATIONS: &[&str] =
    &["not", "doesn't", "doesnt", "don't", "won't", "didn't", "isn't", "cannot", "can't", "never", "without"];
/// These put a revert or a pick in the future, or in another PR.
const PLANS: &[&str] =
    &["will", "can", "need", "needs", "if", "once", "until", "after", "before", "when", "instead", "than", "we'll", "let's"];
/// With these, the target is where the fault came from rather than its report.
const CAUSES: &[&str] = &[
    "introduced",
    "caused",
    "broken",
    "broke",
    "added",
    "regression",
    "regressed",
    "missed",
    "made",
    "changed",
    "merged",
    "done",
    "fixed",
    "implemented",
    "removed",
    "comment",
    "comments",
    "nit",
    "nits",
    "review",
    "typo",
    "typos",
    "as",
    "like",
    "similar",
    "see",
    "ref",
    "related",
    "discussed",
    "suggested",
    "by",
    "after",
    "since",
];

/// Reads the targets of one text in order, because a list carries its claim along.
pub struct Reader<'a> {
    text: &'a str,
    platform: Option<Platform>,
    previous: Option<(usize, Claim)>,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, platform: Option<Platform>) -> Self {
        Self { text, platform, previous: None }
    }

    pub fn claim(&mut self, span: &Range<usize>) -> Claim {
        let claim = self.carried(span.start).unwrap_or_else(|| self.stated(span.start));
        self.previous = Some((span.end, claim));
        let after = words(text::prefix(&self.text[span.end..], 40).split(['\n', '.']).next().unwrap_or(""));
        let in_part =
            after.first().is_some_and(|word| matches!(&**word, "partially" | "partly" | "partial" | "hopefully" | "maybe"))
                || after.starts_with(&["in".to_owned(), "part".to_owned()]);
        match claim {
            Claim::Fixes if in_part => Claim::MayFix,
            Claim::Reverts if in_part => Claim::PartlyReverts,
            claim => claim,
        }
    }

    /// The claim of the target before, when only a list's separators stand between them.
    fn carried(&self, start: usize) -> Option<Claim> {
        let (end, claim) = self.previous?;
        let gap = self.text.get(end..start).filter(|gap| gap.len() <= 40 && !gap.contains("\n\n"))?;
        let joined = words(gap).iter().all(|word| matches!(&**word, "and" | "issue" | "also" | "pr" | "commit"));
        let new_line = gap.contains('\n') && !gap.contains([',', '&']) && !gap.contains("and");
        let wrapped = || line_before(self.text, end).len() >= WRAPPED_LINE && gap.trim().is_empty();
        (joined && !gap.contains(['.', '(', ':']) && (!new_line || wrapped())).then_some(claim)
    }

    fn stated(&self, start: usize) -> Claim {
        let line = line_before(self.text, start);
        let opens_line =
            words(after_bullet(line.trim_start()).unwrap_or(line)).iter().all(|word| matches!(&**word, "issue" | "issues"));
        if opens_line {
            return self.of_list(start - line.len());
        }
        if let Some((heading, answer)) = split_heading(line)
            && asks_for_issue(heading)
            && words(answer).iter().all(|word| word == "issue")
        {
            return Claim::Fixes;
        }
        // A rollup's list quotes its members' titles, and a pick's list those of the originals.
        let quotes_title = self.previous.is_some_and(|(end, claim)| claim == Claim::Includes && end > start - line.len());
        if quotes_title { Claim::Mentions } else { self.of_sentence(&words(sentence_before(self.text, start))) }
    }

    /// For a target that opens its line: the claim of the line that introduces the list.
    fn of_list(&self, line_start: usize) -> Claim {
        let above = self.text[..line_start].trim_end();
        let header = line_before(self.text, above.len());
        let blank_between = self.text[above.len()..line_start].matches('\n').count() > 1;
        if let Some((end, claim)) = self.previous.filter(|&(end, _)| end > above.len() - header.len()) {
            let item = after_bullet(header.trim_start());
            let bulleted = item.is_some() && after_bullet(self.text[line_start..].trim_start()).is_some();
            let bare = header.starts_with('#') || header.starts_with("http");
            if bulleted || (bare && !blank_between && end == above.len()) {
                return if bulleted && self.claims_for_itself(item) { Claim::Mentions } else { claim };
            }
        }
        match split_heading(header) {
            Some((heading, "")) if asks_for_issue(heading) => Claim::Fixes,
            Some((heading, "")) if heading.contains(' ') => Claim::Mentions,
            _ if header == "Successful merges:" => Claim::Includes,
            _ if header.ends_with(':') || header.starts_with("##") => {
                self.of_list_header(&words(sentence_before(self.text, above.len())))
            }
            _ if blank_between => Claim::Mentions,
            _ if header.len() >= WRAPPED_LINE || words(header).len() <= 2 => {
                self.of_sentence(&words(sentence_before(self.text, above.len())))
            }
            _ => Claim::Mentions,
        }
    }

    /// `- Fixes #1` speaks for its own item, not for the next.
    fn claims_for_itself(&self, item: Option<&str>) -> bool {
        item.and_then(|item| words(item).into_iter().next()).is_some_and(|word| self.verb(&word).is_some())
    }

    fn of_list_header(&self, words: &[String]) -> Claim {
        match self.of_sentence(words) {
            Claim::Mentions if words.len() <= 6 && words.iter().any(|word| BACKPORT.contains(&&**word)) => Claim::Backports,
            claim => claim,
        }
    }

    fn verb(&self, word: &str) -> Option<Claim> {
        let closes = FIX.contains(&word) || (self.platform == Some(Platform::GitLab) && IMPLEMENT.contains(&word));
        let table = [(closes, Claim::Fixes), (word == "partial-bug", Claim::MayFix), (REVERT.contains(&word), Claim::Reverts)];
        let more = [(BACKPORT.contains(&word), Claim::Backports), (RELAND.contains(&word), Claim::Relands)];
        table.into_iter().chain(more).find_map(|(is, claim)| is.then_some(claim))
    }

    fn of_sentence(&self, words: &[String]) -> Claim {
        let any_of = |words: &[String], list: &[&str]| words.iter().any(|word| list.contains(&&**word));
        let fillers = words.iter().rev().take_while(|word| FILLERS.contains(&&***word) || PARTS.contains(&&***word)).count();
        let (lead, between) = words.split_at(words.len() - fillers);
        let Some((last, before)) = lead.split_last() else { return Claim::Mentions };
        let near = &before[before.len().saturating_sub(4)..];
        let in_part = any_of(between, PARTS) || any_of(&near[near.len().saturating_sub(2)..], PARTS);
        let unsure = any_of(near, HEDGES);
        let undoes_revert =
            before.iter().rfind(|word| !FILLERS.contains(&&***word)).is_some_and(|word| REVERT.contains(&&**word));
        if any_of(&near[near.len().saturating_sub(3)..], NEGATIONS) && !near.ends_with(&["not".to_owned(), "only".to_owned()]) {
            return Claim::Mentions;
        }
        let verb = match &**last {
            "from" if before.last().is_some_and(|word| COPIED.contains(&&**word) || BACKPORT.contains(&&**word)) => {
                Some(Claim::Backports)
            }
            "reverted" if before.is_empty() => Some(Claim::Reverts),
            word => self.verb(word),
        };
        match verb {
            Some(Claim::Fixes) if in_part || unsure => Claim::MayFix,
            Some(Claim::Reverts | Claim::Backports | Claim::Relands) if unsure || any_of(near, PLANS) => Claim::Mentions,
            Some(Claim::Reverts) if undoes_revert => Claim::Relands,
            Some(Claim::Reverts) if in_part => Claim::PartlyReverts,
            Some(claim) => claim,
            None => self.of_distant_verb(lead),
        }
    }

    /// "Fixes the crash in #1", "Reverts the retry from #1": a verb, its object, then the target.
    fn of_distant_verb(&self, words: &[String]) -> Claim {
        let near = &words[words.len().saturating_sub(9)..];
        let Some((at, verb)) = near.iter().enumerate().rev().find_map(|(at, word)| Some((at, self.verb(word)?))) else {
            return Claim::Mentions;
        };
        let (before, object) = (&near[at.saturating_sub(3)..at], &near[at + 1..]);
        let has = |words: &[String], list: &[&str]| words.iter().any(|word| list.contains(&&**word));
        let is_noun = before.last().is_some_and(|word| matches!(&**word, "a" | "the" | "is" | "was" | "be" | "been" | "my"));
        if object.len() < 2 || is_noun || has(before, NEGATIONS) {
            return Claim::Mentions;
        }
        match (verb, object.last().map_or("", |word| word)) {
            (Claim::Fixes, "in" | "at") if !has(object, CAUSES) => Claim::MayFix,
            (Claim::Reverts, "in" | "from") if object.len() <= 4 && !has(before, PLANS) && !has(before, HEDGES) => {
                Claim::PartlyReverts
            }
            _ => Claim::Mentions,
        }
    }
}

/// A revert's title quotes another title, whose claims are not the revert's own.
pub fn in_quoted_title(title: &str, quote: usize, span: &Range<usize>) -> Claim {
    let (before, after) = (&title[quote + 1..span.start], &title[span.end..]);
    let own_number = before.ends_with('(') && after.starts_with(")\"") && !after[2..].contains('"');
    let quoted_merge = ["Merge pull request ", "Auto merge of ", "Rollup merge of ", "Merge "].contains(&before);
    let is_revert = Layers::of(title).depth > 0 && text::strip_prefix_ci(title, "revert").is_some();
    match title.rfind('"').filter(|&end| end > quote && end < span.start) {
        Some(end) if !before[..end - quote - 1].contains('"') || after.trim().len() <= 1 => {
            Reader::new(&title[end..], None).stated(span.start - end)
        }
        _ if own_number || quoted_merge => {
            if is_revert {
                Claim::Reverts
            } else {
                Claim::Relands
            }
        }
        _ => Claim::Mentions,
    }
}

fn asks_for_issue(heading: &str) -> bool {
    text::strip_prefix_ci(heading, "which issue").is_some()
}

/// What follows a list item's marker.
pub fn after_bullet(line: &str) -> Option<&str> {
    let ordered = text::leading_number(line).and_then(|(_, rest)| rest.strip_prefix(['.', ')']));
    let item = line.strip_prefix(['-', '*', '+']).or(ordered)?.strip_prefix(' ')?;
    Some(item.strip_prefix("[x]").unwrap_or(item))
}

fn line_before(text: &str, at: usize) -> &str {
    text::suffix(&text[..at], 2 * REACH).rsplit('\n').next().unwrap_or("")
}

fn sentence_before(text: &str, at: usize) -> &str {
    let near = text::suffix(&text[..at], REACH);
    let mut start = 0;
    for (mark, found) in near.match_indices(['\n', '.', '!', '?', ';']) {
        let rest = &near[mark + 1..];
        let ends = match found {
            "\n" => line_before(text, at - near.len() + mark).len() < WRAPPED_LINE || !rest.starts_with(char::is_lowercase),
            _ => rest.is_empty() || rest.starts_with(char::is_whitespace),
        };
        if ends {
            start = mark + 1;
        }
    }
    let sentence = &near[start..];
    sentence.rsplit_once("**:").filter(|(_, answer)| answer.contains(char::is_alphabetic)).map_or(sentence, |(_, answer)| answer)
}

/// Lower-case words, with two-word verbs made one.
fn words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let parts = text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '\'' | '’'));
    for word in parts.map(|word| word.trim_matches(['-', '\''])).filter(|word| !word.is_empty()) {
        let word = if word.is_ascii() { word.to_ascii_lowercase() } else { word.replace('’', "'") };
        match (words.last_mut(), &*word) {
            (Some(first), _) if first == "cherry" => first.extend(["-", &word]),
            (Some(first), "back") if matches!(&**first, "roll" | "rolls" | "rolling") => *first = "rollback".to_owned(),
            (Some(first), "out") if matches!(&**first, "back" | "backs") => *first = "backout".to_owned(),
            _ => words.push(word),
        }
    }
    words
}
