//! What a text can cite, and how that is spelled.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use bytemuck::{CheckedBitPattern, NoUninit};

use super::advisory::advisory_named;
use crate::model::Platform;
use crate::text;

/// Jira wants two characters in a project's key, and ten is its default limit, which sites raise.
const PROJECT_KEY_BYTES: RangeInclusive<usize> = 2..=20;

/// How a target is spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Form {
    /// `#12`, `GH-12` or an issue's address.
    Hash,
    /// `!12`, which only some forges read.
    Bang,
    /// Certainly a PR: its address, `D12`, `PR #12`.
    Pull,
    /// Certainly no PR: `T12`, a work item.
    Issue,
    /// A tracker's key, or an advisory's name.
    Key,
    Commit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cited<'a> {
    pub form: Form,
    /// Zero for keys and commits.
    pub number: u32,
    /// The repository as spelled (empty for none), or else the key or hash.
    pub name: &'a str,
    /// The address that the text gave, if any. For a commit it can also be `owner/repo@hash`.
    pub url: &'a str,
}

impl<'a> Cited<'a> {
    pub fn numbered(form: Form, number: u32) -> Self {
        Self {
            form,
            number,
            name: "",
            url: "",
        }
    }

    /// What it means on a forge. `GL-40` and `AB#40` are issues on their own forge, and elsewhere
    /// keys of some other tracker.
    pub fn on(self, platform: Platform) -> Self {
        let prefix = match (self.form, platform) {
            (Form::Key, Platform::GitLab) => "GL-",
            (Form::Key, Platform::Azure) => "AB#",
            // In lower case it was read as a repository's name, which Azure has no use for.
            (Form::Hash, Platform::Azure) if self.name.eq_ignore_ascii_case("ab") => {
                return Self::numbered(Form::Issue, self.number);
            }
            _ => return self,
        };
        text::strip_prefix_ci(self.name, prefix)
            .and_then(text::whole_number)
            .map_or(self, |number| Self::numbered(Form::Issue, number))
    }

    /// The name, with Bitbucket Server's `projects/KEY/repos/name` shortened to `KEY/name`, and an
    /// advisory's in its usual letter case.
    pub fn plain_name(self) -> Cow<'a, str> {
        match self.form {
            Form::Key => advisory_named(self.name).map_or(self.name.into(), Cow::Owned),
            _ if self.url.contains("/pull-requests/") => without_bitbucket_words(self.name),
            _ => Cow::Borrowed(self.name),
        }
    }

    /// The repository that the text names for a commit. It is empty for a bare hash.
    pub fn commit_repo(self) -> Cow<'a, str> {
        let Some((_, place)) = self.url.split_once("://") else {
            return self.url.split_once('@').map_or("", |(repo, _)| repo).into();
        };
        // The address ends in `/commit/HASH`, or in `/pull/12` for one commit of a PR.
        let before_page = place.rsplitn(3, '/').nth(2).unwrap_or("");
        let path = before_page.split_once('/').map_or("", |(_, path)| path);
        without_bitbucket_words(path.trim_end_matches("/-"))
    }

    pub fn named(form: Form, name: &'a str) -> Self {
        Self {
            form,
            number: 0,
            name,
            url: "",
        }
    }
}

fn without_bitbucket_words(path: &str) -> Cow<'_, str> {
    match path.rsplit('/').collect::<Vec<_>>()[..] {
        [repo, "repos", key, "projects", ..] => format!("{key}/{repo}").into(),
        [repo, "repos", user, "users", ..] => format!("~{user}/{repo}").into(),
        _ => Cow::Borrowed(path),
    }
}

/// The `ABC-123` that `name` starts with. Whether it is one of this project's keys is decided later.
pub fn tracker_key(name: &str) -> Option<&str> {
    let (project, rest) = name.split_once('-')?;
    let (_, after) = text::leading_number(rest)?;
    let shaped = PROJECT_KEY_BYTES.contains(&project.len())
        && project.starts_with(|c: char| c.is_ascii_uppercase())
        && project
            .bytes()
            .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    let ends = after.is_empty()
        || after
            .strip_prefix(['-', '_'])
            .is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()));
    (shaped && ends).then(|| &name[..name.len() - after.len()])
}

pub fn phabricator_id(name: &str) -> Option<Cited<'static>> {
    let form = if name.starts_with('D') {
        Form::Pull
    } else {
        Form::Issue
    };
    Some(Cited::numbered(
        form,
        text::whole_number(name.strip_prefix(['D', 'T'])?)?,
    ))
}
