//! What is kept of a forge's pull requests and issues. Times are seconds on the forge's clock.

use bytemuck::{CheckedBitPattern, NoUninit};
use serde::{Deserialize, Serialize};

use crate::limits;
use crate::model::{ObjectId, Space};
use crate::text;

/// The most labels, closing links and commit subjects of one PR. It is GitHub's largest page,
/// and also the most commits that GitHub will rebase.
pub const LIST_ITEMS: usize = 100;
const CUT_NOTICE: &str = "\n\n(The rest of this description was cut.)";

/// A pull request that is no longer open.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pull {
    pub number: u32,
    pub title: String,
    pub description: String,
    /// `None` when the account was deleted.
    pub author: Option<Account>,
    /// A login. Gitea tells it only for a PR that is asked for by its number.
    pub merged_by: Option<String>,
    pub labels: Vec<String>,
    pub milestone: Option<String>,
    /// What landed on the base branch: the merge, the squash, or a rebase's last commit.
    pub merge_commit: Option<ObjectId>,
    /// GitLab's squash, which is either `merge_commit` itself or its second parent.
    pub squash_commit: Option<ObjectId>,
    pub base_branch: String,
    pub head_branch: String,
    pub ending: Ending,
    /// When it was merged or closed.
    pub ended_at: Option<i64>,
    pub updated_at: i64,
    /// The forge's own links. Only GitHub has them, so the description must be read too.
    pub closes: Vec<ClosingLink>,
    /// The first line of each of its last commits, oldest first. `None` when they were not read.
    pub subjects: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Ending {
    #[default]
    Merged,
    /// GitLab merged it without a commit of its own, and names only the branch's tip. If it rebased
    /// the branch on the way, what landed is a copy of that.
    FastForwarded,
    /// It was given up, or pushed by hand.
    Closed,
}

/// What the forge says that a PR landed as.
#[derive(Clone, Copy)]
pub struct Landing {
    pub number: u32,
    pub commit: ObjectId,
    pub ending: Ending,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Account {
    pub login: String,
    /// Whether the forge marks it as a program's. Many bots use ordinary accounts.
    pub is_bot: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClosingLink {
    /// `owner/name`, or `None` for the PR's own repository.
    pub repo: Option<String>,
    pub number: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Issue {
    pub number: u32,
    pub title: String,
    pub state: IssueState,
    pub updated_at: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IssueState {
    Open,
    Closed,
}

#[derive(Clone, Debug)]
pub enum Record {
    Pull(Box<Pull>),
    Issue(Issue),
    /// An open PR. Nothing is kept of it.
    Open {
        number: u32,
        updated_at: i64,
    },
}

/// The lists that a sync reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    Pulls,
    Issues,
    /// Those without a merge, on a forge that keeps them out of `Pulls`.
    ClosedPulls,
}

/// Something that a token may lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Permission {
    Pulls,
    Issues,
    /// For the commits of PRs.
    Contents,
    /// Without a token, GitLab leaves out confidential issues.
    AnyToken,
}

/// A PR or issue that is asked for. The space matters only on GitLab, where the two count apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    pub space: Space,
    pub value: u32,
}

impl List {
    /// What a token needs to read it at all.
    pub fn permission(self) -> Permission {
        match self {
            Self::Pulls | Self::ClosedPulls => Permission::Pulls,
            Self::Issues => Permission::Issues,
        }
    }

    /// Whether it can be read without that permission, but only in part.
    pub fn is_thinned_without(self, permission: Permission) -> bool {
        match self {
            // A PR's closing links lead to issues.
            Self::Pulls | Self::ClosedPulls => {
                matches!(permission, Permission::Contents | Permission::Issues)
            }
            Self::Issues => permission == Permission::AnyToken,
        }
    }
}

impl Record {
    pub fn number(&self) -> u32 {
        match self {
            Self::Pull(pull) => pull.number,
            Self::Issue(issue) => issue.number,
            Self::Open { number, .. } => *number,
        }
    }

    pub fn updated_at(&self) -> i64 {
        match self {
            Self::Pull(pull) => pull.updated_at,
            Self::Issue(issue) => issue.updated_at,
            Self::Open { updated_at, .. } => *updated_at,
        }
    }
}

impl IssueState {
    /// The forges agree on the word for closed, but not on its case or on the word for open.
    pub fn from_word(word: &str) -> Self {
        if word.eq_ignore_ascii_case("closed") {
            Self::Closed
        } else {
            Self::Open
        }
    }
}

impl Pull {
    /// The same PR with text that is safe for a terminal and within the limits.
    pub(super) fn cleaned(self) -> Self {
        let labels = self.labels.iter().take(LIST_ITEMS);
        let closes = self.closes.into_iter().take(LIST_ITEMS);
        Self {
            title: line(&self.title, limits::TITLE_BYTES),
            description: description(&self.description),
            author: self.author.map(|author| Account {
                login: name(&author.login),
                ..author
            }),
            merged_by: self.merged_by.as_deref().map(name),
            labels: labels.map(|label| name(label)).collect(),
            milestone: self.milestone.as_deref().map(name),
            base_branch: name(&self.base_branch),
            head_branch: name(&self.head_branch),
            closes: closes
                .map(|link| ClosingLink {
                    repo: link.repo.as_deref().map(name),
                    ..link
                })
                .collect(),
            subjects: self.subjects.as_deref().map(subjects),
            ..self
        }
    }
}

impl Issue {
    /// The same issue with a title that is safe for a terminal and within the limit.
    pub(super) fn cleaned(self) -> Self {
        Self {
            title: line(&self.title, limits::TITLE_BYTES),
            ..self
        }
    }
}

/// Takes whole messages too. The last commits are the ones kept, since a rebase is found from its end.
fn subjects(messages: &[String]) -> Vec<String> {
    let kept = &messages[messages.len().saturating_sub(LIST_ITEMS)..];
    let first_lines = kept
        .iter()
        .map(|message| message.trim_start().lines().next().unwrap_or(""));
    first_lines
        .map(|subject| line(subject, limits::TITLE_BYTES))
        .collect()
}

fn name(raw: &str) -> String {
    line(raw, limits::NAME_BYTES)
}

fn line(raw: &str, bytes: usize) -> String {
    let clean = text::clean_line(&text::normalize(raw));
    text::prefix(clean.trim(), bytes).trim_end().to_owned()
}

fn description(raw: &str) -> String {
    let clean = text::normalize(raw);
    if clean.len() <= limits::MESSAGE_BYTES {
        return clean;
    }
    let kept = text::prefix(&clean, limits::MESSAGE_BYTES - CUT_NOTICE.len());
    format!("{kept}{CUT_NOTICE}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_is_cut_only_past_the_limit_and_says_so() {
        let full = "a".repeat(limits::MESSAGE_BYTES);
        assert_eq!(description(&full), full);
        let cut = description(&format!("{full}a"));
        assert!(cut.len() == limits::MESSAGE_BYTES && cut.ends_with(CUT_NOTICE));
    }

    #[test]
    fn the_last_subjects_are_kept() {
        let messages: Vec<_> = (0..=LIST_ITEMS)
            .map(|step| format!("Step {step}\r\n\r\nBecause."))
            .collect();
        assert_eq!(subjects(&messages[..LIST_ITEMS])[0], "Step 0");
        assert_eq!(subjects(&messages)[0], "Step 1");
    }

    #[test]
    fn every_text_is_cleaned_and_bounded() {
        let raw = format!("a\x1b[2J\u{202e}\n{}", "é".repeat(limits::TITLE_BYTES));
        let pull = Pull {
            title: raw.clone(),
            description: "a\x1b[2J\r\nb".to_owned(),
            author: Some(Account {
                login: raw.clone(),
                is_bot: false,
            }),
            merged_by: Some(raw.clone()),
            labels: vec![raw.clone(); LIST_ITEMS + 1],
            milestone: Some(raw.clone()),
            base_branch: raw.clone(),
            head_branch: raw.clone(),
            closes: vec![ClosingLink {
                repo: Some(raw.clone()),
                number: 1,
            }],
            subjects: Some(vec![raw]),
            ..Pull::default()
        }
        .cleaned();
        let shown = format!("{pull:?}");
        assert!(!shown.contains("u{1b}") && !shown.contains("u{202e}"));
        assert_eq!(pull.description, "a␛[2J\nb");
        assert_eq!(pull.labels.len(), LIST_ITEMS);
        assert!(pull.title.len() <= limits::TITLE_BYTES);
        assert!(pull.base_branch.len() <= limits::NAME_BYTES);
        assert_eq!(pull.clone().cleaned(), pull);
    }
}
