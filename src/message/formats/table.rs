//! The ordered table of message formats. To add one, write its reader and give it a row.

use bytemuck::{CheckedBitPattern, NoUninit};

use super::draft::{Draft, Message};
use super::{
    advisory, apache, azure, bitbucket, bitcoin, bors_ng, gerrit, git, gitea, github, gitlab, homu,
    node, phabricator, script, trailer,
};
use crate::message::markup::Markup;
use crate::model::Platform;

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
        row("github-advisory",  Some(GitHub),          Role::Pull,        Markdown, One(advisory::merge)),
        row("bitcoin",          Some(GitHub),          Role::Pull,        Markdown, One(bitcoin::merge)),
        row("homu",             Some(GitHub),          Role::Pull,        Markdown, One(homu::merge)),
        row("rollup-member",    Some(GitHub),          Role::Pull,        Markdown, One(homu::rollup_member)),
        row("bors-ng",          Some(GitHub),          Role::Pull,        Markdown, Batch(bors_ng::merge)),
        row("bitbucket-cloud",  Some(BitbucketCloud),  Role::Pull,        Markdown, One(bitbucket::cloud)),
        row("azure",            Some(Azure),           Role::Pull,        Markdown, One(azure::merge)),
        row("gitlab",           Some(GitLab),          Role::Pull,        Markdown, One(gitlab::merge)),
        row("gitea-squash",     Some(Gitea),           Role::Pull,        Markdown, One(gitea::squash)),
        row("bang-title",       None,                  Role::Pull,        Markdown, One(gitlab::bang_title)),
        row("apache",           Some(GitHub),          Role::Pull,        Markdown, One(apache::squash)),
        row("meta-export",      Some(GitHub),          Role::Squash,      Markdown, One(phabricator::export)),
        row("kind-first",       Some(GitHub),          Role::Pull,        Markdown, One(script::kind_first)),
        row("github-title",     Some(GitHub),          Role::Pull,        Markdown, One(github::title_merge)),
        row("github-squash",    Some(GitHub),          Role::Squash,      Markdown, One(github::squash)),
        row("phabricator",      Some(Phabricator),     Role::Change,      Markdown, One(phabricator::revision)),
        row("pr-url",           Some(GitHub),          Role::Squash,      Plain,    One(node::landed)),
        row("merge-script",     None,                  Role::Pull,        Plain,    One(script::numbered)),
        row("pull-pattern",     None,                  Role::Squash,      Plain,    One(trailer::configured)),
        row("pull-trailer",     None,                  Role::Squash,      Plain,    One(trailer::named)),
        row("gerrit-merge",     Some(Gerrit),          Role::ChangeMerge, Plain,    One(gerrit::merge)),
        row("gerrit",           Some(Gerrit),          Role::Change,      Plain,    One(gerrit::change)),
        row("git-merge",        None,                  Role::Commit,      Plain,    One(git::merge)),
        row("commit",           None,                  Role::Commit,      Plain,    One(git::commit)),
    ]
};

/// A row of the table. Reading one from bytes refuses a row that does not exist.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, NoUninit)]
#[repr(transparent)]
pub struct FormatId(u8);

// SAFETY: `FormatId` is a transparent `u8`, so it has the layout of `Bits`.
unsafe impl CheckedBitPattern for FormatId {
    type Bits = u8;

    fn is_valid_bit_pattern(bits: &u8) -> bool {
        usize::from(*bits) < FORMATS.len()
    }
}

impl FormatId {
    fn format(self) -> &'static Format {
        &FORMATS[usize::from(self.0)]
    }

    #[cfg(test)]
    pub fn all() -> impl Iterator<Item = Self> {
        (0..FORMATS.len() as u8).map(Self)
    }

    /// The format whose rules suit what people write in a forge's own forms.
    pub fn of_forge(platform: Platform) -> Self {
        let suits = |format: &Format| format.platform == Some(platform);
        let place = FORMATS.iter().position(suits);
        Self(place.expect("every forge has a format") as u8)
    }

    /// That of a message which names no PR.
    pub fn plain() -> Self {
        Self(FORMATS.len() as u8 - 1)
    }

    pub fn name(self) -> &'static str {
        self.format().name
    }

    pub fn platform(self) -> Option<Platform> {
        self.format().platform
    }

    /// Whether the number came from a bare `(#12)`, on a host where that can only be an issue.
    #[inline]
    pub fn number_is_issue_on(self, host: Platform) -> bool {
        matches!(
            host,
            Platform::GitLab | Platform::Azure | Platform::BitbucketCloud
        ) && self.may_be_typed()
    }

    /// Whether it is `Title (#12)`, which people write by hand too.
    pub(in crate::message) fn may_be_typed(self) -> bool {
        matches!(self.name(), "github-squash" | "github-title")
    }

    /// Whether it is a security fix from a private fork.
    pub(in crate::message) fn is_advisory(self) -> bool {
        self.name() == "github-advisory"
    }

    /// Whether its author is whoever owns the fork, which may be an organisation.
    pub fn names_fork_owner(self) -> bool {
        self.name() != "kind-first" && !self.may_repeat()
    }

    /// Whether each commit of a rebased PR may have the line that gives the number.
    pub fn may_repeat(self) -> bool {
        matches!(self.name(), "pull-pattern" | "pull-trailer")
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
    unreachable!("the last format reads every message")
}
