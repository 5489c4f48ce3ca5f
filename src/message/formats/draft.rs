//! What a format's reader is given, and what it returns.

use std::borrow::Cow;

use crate::message::pattern::PullPattern;
use crate::model::Commit;
use crate::{limits, text};

pub struct Message<'a> {
    /// The first line.
    pub subject: &'a str,
    /// Everything after it.
    pub rest: &'a str,
    pub commit: &'a Commit,
    pub patterns: &'a [PullPattern],
}

impl<'a> Message<'a> {
    pub fn new(commit: &'a Commit, patterns: &'a [PullPattern]) -> Self {
        let (subject, rest) = first_line(&commit.message);
        Self {
            subject,
            rest,
            commit,
            patterns,
        }
    }

    /// What follows `start` on the last line that begins so, and the text around that line.
    pub fn take_line(&self, start: &str) -> Option<(&'a str, Cow<'a, str>)> {
        let rest = self.rest;
        if rest.len() < start.len() || !rest.contains(start) {
            return None;
        }
        let (at, _) = rest
            .rmatch_indices(start)
            .find(|&(at, _)| at == 0 || rest[..at].ends_with('\n'))?;
        let (value, after) = rest[at + start.len()..]
            .split_once('\n')
            .unwrap_or((&rest[at + start.len()..], ""));
        Some((value.trim(), Cow::Owned(format!("{}{after}", &rest[..at]))))
    }
}

/// What a reader found, before the cleaning that all formats share.
#[derive(Default)]
pub struct Draft<'a> {
    pub number: Option<u32>,
    pub repo: &'a str,
    pub url: &'a str,
    pub title: Cow<'a, str>,
    pub author: &'a str,
    pub branch: &'a str,
    /// The kind of change, such as `bug`, where the format has a place for it.
    pub category: &'a str,
    pub reviewers: Vec<&'a str>,
    pub batch: Vec<u32>,
    pub batch_cut: bool,
    pub body: Cow<'a, str>,
}

impl<'a> Draft<'a> {
    pub fn numbered(number: u32, title: &'a str, body: impl Into<Cow<'a, str>>) -> Self {
        Self {
            number: Some(number),
            title: title.into(),
            body: body.into(),
            ..Self::default()
        }
    }

    pub fn set_batch(&mut self, numbers: &[u32]) {
        self.batch = numbers[..numbers.len().min(limits::BATCH)].to_vec();
        self.batch_cut = numbers.len() > limits::BATCH;
    }

    /// For text whose first line is the title.
    pub fn titled_by_first_line(number: u32, text: &'a str) -> Self {
        let (title, body) = first_line(text);
        Self::numbered(number, title, body)
    }
}

/// The first line that is not blank, and what follows it.
pub fn first_line(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let (line, rest) = text::split_line(text);
    (line.trim_end(), rest)
}

/// Splits a comma-separated list of logins.
pub fn logins(list: &str) -> Vec<&str> {
    list.split(',')
        .map(str::trim)
        .filter(|login| !login.is_empty())
        .collect()
}
