//! The web addresses of entries and of what they cite.

use crate::forge::is_web_address;
use crate::history::{Citation, CitationTarget, EntryRef, History, Home, Reference, Target};
use crate::limits;
use crate::message::{Cited, advisory_page};
use crate::model::{Platform, Space};
use crate::query::{self, Query};

/// The PR's page.
pub fn pull_page(entry: EntryRef<'_>) -> Option<String> {
    let (row, home) = (entry.number_row(), entry.home());
    // An address in a message may hold a former name, and then the remote's is better.
    let remote_knows_better = !row.repo().is_empty()
        && !entry.is_foreign()
        && home
            .project()
            .site
            .as_ref()
            .is_some_and(|site| site.platform == entry.format().platform());
    if is_web_address(row.url()) && !row.url().contains('@') && !remote_knows_better {
        return Some(row.url().to_owned());
    }
    let repo = entry.is_foreign().then(|| row.repo());
    number_page(home, entry.platform(), repo, Space::Pull, entry.number()?)
}

/// The PR's page, or else the commit's.
pub fn entry_page(entry: EntryRef<'_>) -> Option<String> {
    pull_page(entry).or_else(|| commit_page(entry.home(), None, &entry.commit().id().to_string()))
}

pub fn commit_page(home: &Home, repo: Option<&str>, hash: &str) -> Option<String> {
    home.project()
        .site
        .as_ref()?
        .commit_address(home.site_platform(), repo, hash)
}

/// The page of a number that a message from `written_on` cites in `repo`, or in this repository.
fn number_page(
    home: &Home,
    written_on: Platform,
    repo: Option<&str>,
    space: Space,
    number: u32,
) -> Option<String> {
    let (project, hosted_on) = (home.project(), home.site_platform());
    let has_no_tracker = matches!(written_on, Platform::Gerrit | Platform::BitbucketServer);
    if repo.is_none()
        && space != Space::Pull
        && has_no_tracker
        && let Some(tracked) = project.tracker_address(&number.to_string())
    {
        return Some(tracked);
    }
    // A mirror has the commits, but not the numbers of the forge that they were merged on.
    let has_same_numbers = written_on == hosted_on
        || (written_on == Platform::GitHub && hosted_on == Platform::Gitea)
        || (matches!(written_on, Platform::GitHub | Platform::BitbucketServer)
            && space != Space::Pull)
        || repo.is_some();
    let site = project.site.as_ref().filter(|_| has_same_numbers)?;
    site.address(hosted_on, repo, space, number)
        .filter(|url| is_web_address(url))
}

/// The page of one of an entry's references.
pub fn reference_page(from: EntryRef<'_>, reference: &Reference<'_>) -> Option<String> {
    let Some(citation) = reference.citation else {
        return match (reference.entry, &reference.target) {
            (Some(entry), _) => entry_page(entry),
            (None, &Target::Own { number, .. }) => {
                number_page(from.home(), from.platform(), None, Space::Issue, number)
            }
            (None, _) => None,
        };
    };
    let (home, cited) = (from.home(), from.spelling(citation));
    let written = is_web_address(cited.url).then(|| cited.url.to_owned());
    // The citation still tells a PR from an issue where the target no longer does.
    let built = |repo| match citation.target() {
        CitationTarget::Own { number, space } | CitationTarget::OtherRepo { number, space } => {
            number_page(home, from.platform(), repo, space, number)
        }
        _ => None,
    };
    match &reference.target {
        Target::Own { .. } => {
            let current = reference.entry.and_then(pull_page).or_else(|| built(None));
            // A spelled-out name may be a former one.
            if cited.name.is_empty() {
                written.or(current)
            } else {
                current.or(written)
            }
        }
        Target::OtherRepo { repo, .. } => written.or_else(|| built(Some(repo))),
        Target::UnknownRepo { .. } => written,
        Target::Key(key) => advisory_page(key).or_else(|| home.project().tracker_address(key)),
        Target::Commit(hash) => commit_page(home, None, hash),
        Target::OtherCommit { repo, hash } => {
            written.or_else(|| commit_page(home, Some(repo), hash))
        }
    }
}

/// The page for something in an entry's rendered text. The outer `None` means that it is no reference there.
pub fn cited_page(from: EntryRef<'_>, cited: Cited<'_>) -> Option<Option<String>> {
    let citations = || from.citations().iter().take(limits::REFERENCES);
    let is_spelled_so = |citation: &&Citation| {
        let spelled = from.spelling(citation);
        (spelled.form, spelled.number, spelled.name)
            == (cited.form, cited.number, &cited.plain_name())
    };
    // The `#12` of `[#12](address)` is cited only through that address, which must then be ours.
    let is_ours = |citation: &&Citation| {
        cited.name.is_empty()
            && matches!(citation.target(), CitationTarget::Own { number, .. } if number == cited.number)
    };
    let citation = (citations().find(is_spelled_so)).or_else(|| citations().find(is_ours))?;
    Some(reference_page(from, &Reference::cited(from, citation)))
}

/// The page of the number in a query.
pub fn queried_page(history: &History, query: &Query) -> Option<String> {
    let (number, home) = (query.number()?, history.home());
    let repo = Some(&*number.repo).filter(|repo| !home.is_own(repo));
    let space = query::space_of(history, number).unwrap_or(Space::Either);
    number_page(home, home.platform(), repo, space, number.number)
}
