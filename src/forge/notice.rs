//! What a sync could not read, though it went on.

use std::fmt;

use super::clients::Item;
use super::records::{List, Permission};
use super::site::Site;
use crate::model::Platform;
use crate::text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    Lacks(Permission, Platform),
    Unread {
        subject: Subject,
        cause: String,
    },
    Partial {
        subject: Subject,
        cause: String,
    },
    /// The list's pages stopped leading anywhere.
    Stuck(List),
    StillOpen(u32),
    /// The repository has no merged PRs, and is a fork of the one at this address.
    Fork {
        origin: String,
        path: String,
    },
}

/// The items that a notice is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Listed(List, u32),
    /// By a number that may be a PR's or an issue's.
    Asked(u32),
    /// Neighbours in a list, whose numbers the server didn't give.
    Nameless {
        list: List,
        count: usize,
        after: Option<u32>,
    },
}

impl Notice {
    /// `None` for an item that is whole.
    pub(super) fn of_item(item: &Item, subject: Subject) -> Option<Self> {
        match item {
            Item::Whole(_) => None,
            Item::Partial { cause, .. } => Some(Self::Partial {
                subject,
                cause: cause.clone(),
            }),
            Item::Unread { cause, .. } => Some(Self::Unread {
                subject,
                cause: cause.clone(),
            }),
        }
    }

    /// `last_number` is that of the item before these, and is moved on past them.
    pub(super) fn of_items(list: List, items: &[Item], last_number: &mut Option<u32>) -> Vec<Self> {
        let runs = items.chunk_by(|one, next| one.number().or(next.number()).is_none());
        let notices = runs.filter_map(|run| {
            let subject = match run[0].number() {
                Some(number) => Subject::Listed(list, *last_number.insert(number)),
                None => Subject::Nameless {
                    list,
                    count: run.len(),
                    after: *last_number,
                },
            };
            Self::of_item(&run[0], subject)
        });
        notices.collect()
    }

    /// The user is invited to paste the result into a shell and to send a token there. So only
    /// the path is taken from the server's address, and only if it is a plain one.
    pub(super) fn of_fork(site: &Site, parent: &str) -> Option<Self> {
        let path = Site::from_remote(parent)?.full_path()[1..].to_owned();
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._/".contains(c);
        let origin = site.origin().to_owned();
        (path.chars().all(is_plain)).then_some(Self::Fork { origin, path })
    }

    /// Whether PRs or issues are missing that the token may read.
    pub(super) fn is_loss(&self) -> bool {
        matches!(self, Self::Unread { .. } | Self::Stuck(_))
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lacks(permission, platform) => {
                let loss = match permission {
                    Permission::Pulls => "the repository's PRs are turned off or hidden",
                    Permission::Issues => "the repository's issues are turned off or hidden",
                    Permission::Contents => {
                        "the commits of PRs are hidden, so a rebased PR lacks some"
                    }
                    Permission::AnyToken => "confidential issues are left out without a token",
                };
                let name = name_of(*permission, *platform);
                write!(
                    f,
                    "{loss}; a sync with a token that has {name} fetches them"
                )
            }
            Self::Unread { subject, cause } => write!(f, "{subject} could not be read ({cause})"),
            Self::Partial { subject, cause } => {
                write!(f, "{subject} could be read only in part ({cause})")
            }
            Self::Stuck(list) => write!(
                f,
                "the server's pages of {}s stop leading anywhere, so older ones are missing",
                noun(*list)
            ),
            Self::StillOpen(number) => write!(f, "PR {number} is still open, so it is not kept"),
            Self::Fork { origin, path } => write!(
                f,
                "this is a fork, without the PRs of its parent {path}; to sync those, run `git config mergelog.url {origin}/{path}`"
            ),
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Listed(list, number) => write!(f, "{} {number}", noun(list)),
            Self::Asked(number) => write!(f, "number {number}"),
            Self::Nameless { list, count, after } => {
                write!(f, "{}", text::counted(count, noun(list)))?;
                match after {
                    Some(number) => write!(f, " listed after {} {number}", noun(list)),
                    None => Ok(()),
                }
            }
        }
    }
}

fn noun(list: List) -> &'static str {
    match list {
        List::Pulls => "PR",
        List::Issues => "issue",
        List::ClosedPulls => "closed PR",
    }
}

/// As the forge's page for making a token calls it.
fn name_of(permission: Permission, platform: Platform) -> &'static str {
    match (platform, permission) {
        (Platform::GitLab, _) => "the scope read_api and the role Reporter",
        (Platform::Gitea, Permission::Issues) => "the scope read:issue",
        (Platform::Gitea, _) => "the scope read:repository",
        (_, Permission::Pulls) => "the permission “Pull requests: read”",
        (_, Permission::Issues) => "the permission “Issues: read”",
        _ => "the permission “Contents: read”",
    }
}
