//! Tells from recent messages which forge a project is on.

use super::formats::{FormatId, Role};
use crate::model::Platform;

/// Enough recent commits of a branch to show which forge writes its merges.
const SURVEYED_COMMITS: usize = 200;
/// People type `Title (#12)` on every forge, so a message that a forge wrote outweighs this many.
const FORGES_OWN_WEIGHT: usize = 10;

/// Each message is given by its format, and whether GitHub committed it. The newest comes first,
/// and wins a tie.
pub fn likeliest_platform(messages: impl Iterator<Item = (FormatId, bool)>) -> Option<Platform> {
    let mut weights: Vec<(Platform, usize)> = Vec::new();
    for (format, by_github) in messages.take(SURVEYED_COMMITS) {
        let Some(platform) = format.platform() else {
            continue;
        };
        let is_forges_own = by_github || (format.role() == Role::Pull && !format.may_be_typed());
        let weight = if is_forges_own { FORGES_OWN_WEIGHT } else { 1 };
        match weights.iter_mut().find(|(known, _)| *known == platform) {
            Some((_, sum)) => *sum += weight,
            None => weights.push((platform, weight)),
        }
    }
    let heaviest = weights.into_iter().rev().max_by_key(|&(_, sum)| sum);
    heaviest.map(|(platform, _)| platform)
}

#[cfg(test)]
mod tests {
    use std::iter::repeat_n;

    use super::*;
    use crate::model::Commit;

    fn before_a_gitlab_merge(count: usize, message: &str, by_github: bool) -> Option<Platform> {
        let commit = Commit {
            message: message.to_owned(),
            ..Commit::default()
        };
        let newer = repeat_n(
            (crate::message::parse(&commit, &[])[0].format, by_github),
            count,
        );
        likeliest_platform(newer.chain([(FormatId::of_forge(Platform::GitLab), false)]))
    }

    #[test]
    fn a_forges_own_message_outweighs_nine_typed_numbers_but_not_ten() {
        let typed = [9, 10].map(|count| before_a_gitlab_merge(count, "Sew (#1)", false));
        assert_eq!(typed, [Platform::GitLab, Platform::GitHub].map(Some));
        assert_eq!(
            before_a_gitlab_merge(1, "Sew (#1)", true),
            Some(Platform::GitHub)
        );
    }

    #[test]
    fn only_the_last_200_commits_count() {
        let found = [199, 200].map(|count| before_a_gitlab_merge(count, "Sew", false));
        assert_eq!(found, [Some(Platform::GitLab), None]);
    }
}
