//! Bitcoin Core's merge script.

use super::draft::{Draft, Message};
use super::git;
use crate::text;

pub fn merge<'a>(message: &Message<'a>) -> Option<Draft<'a>> {
    if let Some(number) = message
        .subject
        .strip_prefix("Merge pull request #")
        .and_then(text::whole_number)
    {
        if git::opens_merge_log(message.rest.trim_start()) {
            let (first_commit, body) = git::without_merge_log(message.rest);
            return Some(Draft::numbered(number, first_commit, body));
        }
        let lists_commits = message
            .rest
            .split_whitespace()
            .next()
            .is_some_and(text::is_commit_hash);
        return Some(Draft::titled_by_first_line(
            number,
            if lists_commits { "" } else { message.rest },
        ));
    }
    let (repo, rest) = message.subject.strip_prefix("Merge ")?.split_once('#')?;
    let (number, rest) = text::leading_number(rest).filter(|_| !repo.contains(' '))?;
    let title = rest.strip_prefix(": ")?;
    let (text, acks) = [
        "\nACKs for top commit:",
        "\nACKs for commit ",
        "\nTop commit has no ACKs",
        "\nTree-SHA512:",
    ]
    .iter()
    .find_map(|heading| message.rest.rsplit_once(heading))
    .unwrap_or((message.rest, ""));
    let body: Vec<_> = match text.split_once("Pull request description:\n") {
        Some((_, description)) => description
            .lines()
            .map(|line| line.strip_prefix("  ").unwrap_or(line))
            .collect(),
        None => text
            .lines()
            .filter(|line| !line.split(' ').next().is_some_and(text::is_commit_hash))
            .collect(),
    };
    let reviewers = acks
        .lines()
        .filter_map(|line| line.strip_prefix("  ")?.strip_suffix(':'));
    let reviewers = reviewers.filter(|login| !login.contains(' ')).collect();
    Some(Draft {
        repo,
        reviewers,
        ..Draft::numbered(number, title, body.join("\n"))
    })
}
