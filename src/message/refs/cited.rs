//! What a text can cite, and how that is spelled.

use std::ops::RangeInclusive;

use bytemuck::{CheckedBitPattern, NoUninit};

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
    /// The address that the text gave, if any.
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

    pub fn named(form: Form, name: &'a str) -> Self {
        Self {
            form,
            number: 0,
            name,
            url: "",
        }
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
