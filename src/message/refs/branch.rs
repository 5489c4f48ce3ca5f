//! What a branch's name says: `revert-12-…`, `cherry-pick-of-#12`, `issue-12`, `12-title`, `ABC-12`.

use std::ops::RangeInclusive;

use super::advisory::advisory_in;
use super::cited::{Cited, Form, tracker_key};
use super::reference::Claim;
use crate::model::Platform;
use crate::text;

/// `fix-2` is more often a second attempt than issue 2.
const SMALLEST_NUMBER: u32 = 10;
/// Below this, a number before `-05` may be the year, month or day of a date.
const FIRST_NON_YEAR: u32 = 2100;
/// Dates written without separators, as in `20240105-tidy`.
const COMPACT_DATES: RangeInclusive<u32> = 19_700_101..=21_000_101;

pub fn find(branch: &str, platform: Option<Platform>) -> Vec<(Cited<'_>, Claim)> {
    if text::position(branch.as_bytes(), |byte| byte.is_ascii_digit()).is_none() {
        return Vec::new();
    }
    let lower = branch.to_ascii_lowercase();
    let leaf = lower.rsplit('/').next().unwrap_or("");
    if let Some(of_commit) = of_commit(&branch[branch.len() - leaf.len()..]) {
        return vec![of_commit];
    }
    // The rest of such a name is the reverted branch, whose claims are not this one's.
    if let Some(number) = [&*lower, leaf]
        .into_iter()
        .find_map(|name| reverted(name, platform))
    {
        return vec![(Cited::numbered(Form::Pull, number), Claim::Reverts)];
    }
    if let Some(picked) = picked(&lower).filter(|picked| !picked.is_empty()) {
        return picked
            .into_iter()
            .map(|number| (Cited::numbered(Form::Pull, number), Claim::Backports))
            .collect();
    }
    if let Some(span) = advisory_in(branch) {
        let is_private_fork = span.len() == branch.len();
        let claim = if is_private_fork {
            Claim::Fixes
        } else {
            Claim::MayFix
        };
        return vec![(Cited::named(Form::Key, &branch[span]), claim)];
    }
    let keys = branch
        .split('/')
        .filter_map(tracker_key)
        .filter(|key| !key.starts_with("GH-"));
    let mut found: Vec<_> = keys
        .map(|key| (Cited::named(Form::Key, key), Claim::Mentions))
        .collect();
    found.extend(
        issue(&lower, leaf).map(|(number, claim)| (Cited::numbered(Form::Hash, number), claim)),
    );
    found
}

/// GitLab's `revert-1f0c9ab2` and `cherry-pick-1f0c9ab2`, whose hash may be all digits.
fn of_commit(name: &str) -> Option<(Cited<'_>, Claim)> {
    let verbs = [
        ("revert-", Claim::Reverts),
        ("cherry-pick-", Claim::Backports),
        ("backport-", Claim::Backports),
    ];
    let (rest, claim) = verbs
        .into_iter()
        .find_map(|(verb, claim)| Some((name.strip_prefix(verb)?, claim)))?;
    let hash = rest
        .split('-')
        .next()
        .filter(|hash| text::is_commit_hash(hash))?;
    (!text::whole_number(hash).is_some_and(is_compact_date))
        .then_some((Cited::named(Form::Commit, hash), claim))
}

fn is_compact_date(number: u32) -> bool {
    COMPACT_DATES.contains(&number)
}

/// GitHub's `revert-12-old-branch` or Bitbucket's `revert-pr-12`.
fn reverted(name: &str, platform: Option<Platform>) -> Option<u32> {
    let target = name.strip_prefix("revert-")?.trim_start_matches("pr-");
    // Only GitHub's button puts the old name, which may start with a number, after the PR's.
    // Elsewhere `revert-16-11-merge` was typed, and names a version.
    if platform != Some(Platform::GitHub) {
        return number_at(target).filter(|&number| !is_compact_date(number));
    }
    let (number, rest) = text::leading_number(target)?;
    if rest.strip_suffix("-stable").is_some_and(|minor| {
        minor
            .strip_prefix('-')
            .is_some_and(|minor| minor.parse::<u32>().is_ok())
    }) {
        return None;
    }
    let is_month_or_day =
        |part: &str| part.len() == 2 && part.bytes().all(|byte| byte.is_ascii_digit());
    let has_month_and_day = rest
        .split('-')
        .skip(1)
        .take(2)
        .filter(|part| is_month_or_day(part))
        .count()
        == 2;
    let is_date = is_compact_date(number) || (number < FIRST_NON_YEAR && has_month_and_day);
    (!is_date && !rest.starts_with(|c: char| c.is_alphanumeric() || c == '.')).then_some(number)
}

/// A number that is not the start of a version, a date or a hash.
fn number_at(text: &str) -> Option<u32> {
    let (number, rest) = text::leading_number(text)?;
    let dated = rest
        .strip_prefix(['-', '_'])
        .is_some_and(|rest| rest.starts_with(['0', '1', '2', '3']) && number < FIRST_NON_YEAR);
    (!dated && !rest.starts_with(|c: char| c.is_alphanumeric() || c == '.')).then_some(number)
}

fn picked(branch: &str) -> Option<Vec<u32>> {
    let bots = ["mergify/bp/", "mergify/copy/", "patchback/backports/"];
    if bots.iter().any(|start| branch.starts_with(start)) {
        return Some(vec![number_at(branch.rsplit_once("/pr-")?.1)?]);
    }
    let (_, list) = ["cherry-pick", "cherrypick", "cherry_pick", "backport"]
        .iter()
        .filter(|word| branch.contains(**word))
        .find_map(|word| branch.split_once(word))?;
    let parts = list
        .split(['-', '_', '/'])
        .skip_while(|part| matches!(*part, "" | "of" | "pr"));
    Some(
        parts
            .map_while(|part| {
                text::whole_number(part.trim_start_matches('#'))
                    .filter(|&number| number >= SMALLEST_NUMBER && !is_compact_date(number))
            })
            .collect(),
    )
}

fn issue(branch: &str, leaf: &str) -> Option<(u32, Claim)> {
    for (word, claim) in [
        ("issue", Claim::Mentions),
        ("fix", Claim::MayFix),
        ("bug", Claim::Mentions),
        ("gh", Claim::Mentions),
    ] {
        for (at, _) in branch.match_indices(word) {
            let starts_word =
                !branch[..at].ends_with(char::is_alphabetic) || branch[..at].ends_with("bug");
            let rest = branch[at + word.len()..]
                .trim_start_matches(['e', 's'])
                .trim_start_matches(['-', '_', '/', '#']);
            if let Some(number) = number_at(rest)
                .filter(|&number| starts_word && (number >= SMALLEST_NUMBER || word == "issue"))
            {
                return Some((number, claim));
            }
        }
    }
    number_at(leaf.trim_start_matches('#'))
        .filter(|&number| number >= SMALLEST_NUMBER && !is_compact_date(number))
        .map(|number| (number, Claim::Mentions))
}
