//! The ordered table of message formats. To add one, write its reader and give it a row.

mod apache;
mod azure;
mod bitbucket;
mod bitcoin;
mod bors_ng;
mod gerrit;
mod git;
mod gitea;
mod github;
mod gitlab;
mod homu;
mod phabricator;

use std::borrow::Cow;

use crate::model::{Commit, Platform};

/// What a commit in this format is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A PR, wherever in the graph it stands.
    Pull,
    /// `Title (#n)`: a PR on a branch's own line, but people also type it on commits inside a PR.
    Squash,
    /// A reviewed commit, which may sit under a merge that stands for it.
    Change,
    /// A merge that stands for the change in its second parent.
    ChangeMerge,
    Commit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup {
    Markdown,
    Plain,
}

enum Reader {
    One(for<'a> fn(&Message<'a>) -> Option<Draft<'a>>),
    Batch(for<'a> fn(&Message<'a>) -> Option<Vec<Draft<'a>>>),
}

struct Format {
    name: &'static str,
    platform: Option<Platform>,
    role: Role,
    markup: Markup,
    reader: Reader,
}

const fn row(
    name: &'static str,
    platform: Option<Platform>,
    role: Role,
    markup: Markup,
    reader: Reader,
) -> Format {
    Format {
        name,
        platform,
        role,
        markup,
        reader,
    }
}

/// The first row that reads a message wins, so a specific format stands above one that resembles it.
#[rustfmt::skip]
static FORMATS: &[Format] = {
    use {Markup::*, Platform::*, Reader::*};
    &[
        row("bitbucket-server", Some(BitbucketServer), Role::Pull,        Markdown, One(bitbucket::server)),
        row("gitea",            Some(Gitea),           Role::Pull,        Markdown, One(gitea::merge)),
        row("submit-queue",     Some(GitHub),          Role::Pull,        Markdown, One(github::submit_queue)),
        row("queue-bot",        Some(GitHub),          Role::Pull,        Markdown, One(github::queue_bot)),
        row("github-merge",     Some(GitHub),          Role::Pull,        Markdown, One(github::merge)),
        row("bitcoin",          Some(GitHub),          Role::Pull,        Markdown, One(bitcoin::merge)),
        row("homu",             Some(GitHub),          Role::Pull,        Markdown, One(homu::merge)),
        row("rollup-member",    Some(GitHub),          Role::Pull,        Markdown, One(homu::rollup_member)),
        row("bors-ng",          Some(GitHub),          Role::Pull,        Markdown, Batch(bors_ng::merge)),
        row("bitbucket-cloud",  Some(BitbucketCloud),  Role::Pull,        Markdown, One(bitbucket::cloud)),
        row("azure",            Some(Azure),           Role::Pull,        Markdown, One(azure::merge)),
        row("gitlab",           Some(GitLab),          Role::Pull,        Markdown, One(gitlab::merge)),
        row("gitea-squash",     Some(Gitea),           Role::Pull,        Markdown, One(gitea::squash)),
        row("apache",           Some(GitHub),          Role::Pull,        Markdown, One(apache::squash)),
        row("meta-export",      Some(GitHub),          Role::Squash,      Markdown, One(phabricator::export)),
        row("github-title",     Some(GitHub),          Role::Pull,        Markdown, One(github::title_merge)),
        row("github-squash",    Some(GitHub),          Role::Squash,      Markdown, One(github::squash)),
        row("phabricator",      Some(Phabricator),     Role::Change,      Markdown, One(phabricator::revision)),
        row("gerrit-merge",     Some(Gerrit),          Role::ChangeMerge, Plain,    One(gerrit::merge)),
        row("gerrit",           Some(Gerrit),          Role::Change,      Plain,    One(gerrit::change)),
        row("git-merge",        None,                  Role::Commit,      Plain,    One(git::merge)),
        row("commit",           None,                  Role::Commit,      Plain,    One(git::commit)),
    ]
};

/// A row of the table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct FormatId(u8);

impl FormatId {
    fn format(self) -> &'static Format {
        &FORMATS[usize::from(self.0).min(FORMATS.len() - 1)]
    }

    #[cfg(test)]
    pub fn all() -> impl Iterator<Item = Self> {
        (0..FORMATS.len() as u8).map(Self)
    }

    pub fn name(self) -> &'static str {
        self.format().name
    }

    pub fn platform(self) -> Option<Platform> {
        self.format().platform
    }

    pub fn role(self) -> Role {
        self.format().role
    }

    /// People write Markdown in plain commits too; a code fence gives that away.
    pub fn markup_of(self, body: &str) -> Markup {
        match self.format().markup {
            Markup::Plain if !body.contains("```") => Markup::Plain,
            _ => Markup::Markdown,
        }
    }
}

pub struct Message<'a> {
    /// The first line.
    subject: &'a str,
    /// Everything after it.
    rest: &'a str,
    commit: &'a Commit,
}

impl<'a> Message<'a> {
    pub fn new(commit: &'a Commit) -> Self {
        let (subject, rest) = first_line(&commit.message);
        Self {
            subject,
            rest,
            commit,
        }
    }

    /// What follows `start` on the last line that begins so, and the text around that line.
    fn take_line(&self, start: &str) -> Option<(&'a str, Cow<'a, str>)> {
        let rest = self.rest;
        if !rest.contains(start) {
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
    pub reviewers: Vec<&'a str>,
    pub batch: Vec<u32>,
    pub body: Cow<'a, str>,
}

impl<'a> Draft<'a> {
    fn numbered(number: u32, title: &'a str, body: impl Into<Cow<'a, str>>) -> Self {
        Self {
            number: Some(number),
            title: title.into(),
            body: body.into(),
            ..Self::default()
        }
    }

    /// For text whose first line is the title.
    fn titled_by_first_line(number: u32, text: &'a str) -> Self {
        let (title, body) = first_line(text);
        Self::numbered(number, title, body)
    }
}

pub fn detect<'a>(message: &Message<'a>) -> (FormatId, Vec<Draft<'a>>) {
    for (id, format) in FORMATS.iter().enumerate() {
        let drafts = match format.reader {
            Reader::One(read) => read(message).map(|draft| vec![draft]),
            Reader::Batch(read) => read(message),
        };
        if let Some(drafts) = drafts {
            return (FormatId(id as u8), drafts);
        }
    }
    (FormatId(u8::MAX), vec![Draft::default()])
}

/// The first line that is not blank, and what follows it.
fn first_line(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let (line, rest) = text.split_once('\n').unwrap_or((text, ""));
    (line.trim_end(), rest)
}

/// Splits a comma-separated list of logins.
fn logins(list: &str) -> Vec<&str> {
    list.split(',')
        .map(str::trim)
        .filter(|login| !login.is_empty())
        .collect()
}
