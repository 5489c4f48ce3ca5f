//! A reader for each way in which forges and bots word a merge. `table` puts them in order.

mod advisory;
mod apache;
mod azure;
mod bitbucket;
mod bitcoin;
mod bors_ng;
mod draft;
mod gerrit;
mod git;
mod gitea;
mod github;
mod gitlab;
mod homu;
mod node;
mod phabricator;
mod script;
mod table;
mod trailer;

pub use draft::{Draft, Message};
pub(super) use git::without_merge_log;
pub use table::{FormatId, Role, detect};
