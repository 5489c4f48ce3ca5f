//! The headings of release notes, and the sentence about what they leave out.

use crate::notes::{Group, LeftOut, Reason};
use crate::text::{counted, grouped};

pub fn heading(group: Group) -> &'static str {
    match group {
        Group::ActionRequired => "Action required",
        Group::Security => "Security",
        Group::Removals => "Removals",
        Group::Deprecations => "Deprecations",
        Group::Features => "Features",
        Group::Improvements => "Improvements",
        Group::Fixes => "Fixes",
        Group::Performance => "Performance",
        Group::Documentation => "Documentation",
        Group::Refactoring => "Refactoring",
        Group::Maintenance => "Maintenance",
        Group::Other => "Other changes",
        Group::Dependencies => "Dependencies",
    }
}

/// `None` when nothing was left out. `cut` counts the items past `-n`.
pub fn left_out(left_out: &LeftOut, cut: usize, range: &str) -> Option<String> {
    let mut parts: Vec<_> = left_out
        .counts()
        .map(|(why, count)| part(why, count))
        .collect();
    if cut > 0 {
        parts.push(format!("{} past -n", grouped(cut)));
    }
    let is_commit = |(why, _)| matches!(why, Reason::Direct | Reason::ReleaseCommit);
    let flag = match left_out.counts().any(is_commit) {
        true => "--commits adds the commits, and ",
        false => "",
    };
    let range = shell_words::quote(range);
    (!parts.is_empty()).then(|| {
        let parts = parts.join(", ");
        format!("left out {parts}; {flag}`mergelog list --rev {range}` shows everything")
    })
}

fn part(why: Reason, count: usize) -> String {
    let number = grouped(count);
    match why {
        Reason::Direct => counted(count, "direct commit"),
        Reason::ReleaseCommit => counted(count, "release commit"),
        Reason::Declined => format!("{number} whose note says \"none\""),
        Reason::Cancelled => format!("{number} reverted or reverting within the range"),
        Reason::Dropped => format!("{number} from an older line whose merge changed no file"),
        Reason::AlreadyShipped => format!("{number} that the range's start already has"),
        Reason::OtherSeries => format!("{number} in other parts of the repository"),
        Reason::Repeat => format!("{} of a listed change", counted(count, "repeat")),
        Reason::EmptyMerge => format!("{} of other entries", counted(count, "merge")),
        Reason::Foreign => format!("{number} from another repository"),
    }
}
