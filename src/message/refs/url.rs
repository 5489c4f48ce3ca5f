//! Reads the issue, PR, tracker key, advisory or commit that a web address points at.

use super::advisory::advisory_in;
use super::cited::{Cited, Form, phabricator_id, tracker_key};
use crate::{limits, text};

/// GitLab nests groups 20 deep, which leaves room for a sub-path and the page's own segments.
const PATH_SEGMENTS: usize = 32;
/// Gerrit puts a change's number after `/+/`, and Gitiles a hash, which is longer than any number.
const GITILES_HASH_DIGITS: usize = 12;

/// CI servers also file their logs under `/pull/12/`, followed by a job's name.
fn is_pull_page(after_number: &str) -> bool {
    let tab = after_number.split('/').nth(1).unwrap_or("");
    tab.is_empty()
        || ["files", "commits", "checks", "changes"]
            .iter()
            .any(|known| tab.starts_with(known))
}

pub fn cited_in_url(url: &str) -> Option<Cited<'_>> {
    let address = &url[..memchr::memchr2(b'#', b'?', url.as_bytes()).unwrap_or(url.len())];
    let (host, path) = address
        .split_once("://")
        .map_or(address, |(_, rest)| rest)
        .split_once('/')?;
    // A browser takes `..` back, and so ends up on another page than the one that is named.
    let climbs = path.contains("/..") || path.contains("%2e") || path.contains("%2E");
    if climbs || (!host.contains('.') && !address.contains("://")) {
        return None;
    }
    let mut offset: usize = 0;
    let mut previous = "";
    for segment in path.split('/').take(PATH_SEGMENTS) {
        let path_start = address.len() - path.len();
        let owner_end = offset.saturating_sub(previous.len() + 2);
        let repo = path[..owner_end].trim_end_matches("/-");
        let number = text::leading_number(segment)
            .filter(|(_, rest)| !rest.starts_with(char::is_alphanumeric));
        // Credentials and overlong addresses are not worth keeping as links.
        let kept = |end: usize| {
            let is_link =
                address.contains("://") && !host.contains('@') && end <= limits::NAME_BYTES;
            if is_link { &address[..end] } else { "" }
        };
        let numbered = |form, name| {
            let (number, rest) = number?;
            let url = kept(path_start + offset + segment.len() - rest.len());
            Some(Cited {
                form,
                number,
                name,
                url,
            })
        };
        let in_repo = repo.contains('/') && repo.len() <= limits::NAME_BYTES;
        let cited = match previous {
            "issues" | "issue" | "work_items" if in_repo => numbered(Form::Hash, repo),
            // GitLab's incidents are issues, at `/-/issues/incident/4`.
            "incident" => (repo.strip_suffix("/-/issues")).and_then(|it| numbered(Form::Hash, it)),
            "pull" if in_repo && is_pull_page(&path[offset + segment.len()..]) => {
                numbered(Form::Pull, repo)
            }
            "pulls" | "merge_requests" | "pull-requests" | "pullrequest" if in_repo => {
                numbered(Form::Pull, repo)
            }
            "edit" if repo.ends_with("_workitems") => numbered(Form::Issue, ""),
            "+bug" => numbered(Form::Issue, ""),
            "+" if segment.len() >= GITILES_HASH_DIGITS && text::is_commit_hash(segment) => {
                Some(Cited::named(Form::Commit, segment))
            }
            "+" | "cl" => numbered(Form::Pull, ""),
            "commit" | "commits" => {
                let hash = segment.trim_end_matches(".patch");
                text::is_commit_hash(hash).then(|| Cited {
                    url: kept(path_start + offset + hash.len()),
                    ..Cited::named(Form::Commit, hash)
                })
            }
            "browse" => tracker_key(segment).map(|key| Cited::named(Form::Key, key)),
            "" if host.contains("phab") || host.starts_with("reviews.") => phabricator_id(segment),
            _ => None,
        };
        if cited.is_some() {
            return cited;
        }
        offset += segment.len() + 1;
        previous = segment;
    }
    let advisory = || Some(Cited::named(Form::Key, &url[advisory_in(url)?]));
    let commit = commit_in_query(url).map(|hash| Cited::named(Form::Commit, hash));
    commit.or_else(advisory)
}

/// The hash in cgit's `/commit/?id=1f0c9ab` or gitweb's `?p=kite.git;a=commit;h=1f0c9ab`.
fn commit_in_query(url: &str) -> Option<&str> {
    let (page, query) = text::split_at_byte(url, b'?')?;
    let is_commit = page.trim_end_matches('/').ends_with("/commit") || query.contains("a=commit");
    let fields = query.split(['&', ';', '#']).filter(|_| is_commit);
    fields
        .filter_map(|field| field.strip_prefix("id=").or(field.strip_prefix("h=")))
        .find(|hash| text::is_commit_hash(hash))
}

/// The hash in a link to one commit of a PR, as GitHub or GitLab writes it.
pub fn commit_in_pull(link: &str) -> Option<&str> {
    let (_, rest) = ["/commits/", "/changes/", "commit_id="]
        .iter()
        .filter(|marker| link.contains(**marker))
        .find_map(|marker| link.split_once(marker))?;
    rest.split(['#', '?', '&', '/'])
        .next()
        .filter(|hash| text::is_commit_hash(hash))
}
