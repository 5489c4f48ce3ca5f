//! Whether an entry is a fix, a security fix or a breaking change, for the filters and the notes alike.

use std::sync::OnceLock;

use super::fragments::Fragments;
use super::groups::Group;
use super::habits::{Habits, closing_words, rows_of};
use crate::commits::{Change, Flag};
use crate::history::{EntryRef, History, Kind};
use crate::message::title::{
    Wording, conventional_type, marks_a_break, split_tags, without_backport_marks,
};
use crate::message::{Bearing, Claim, ClosingWords};

/// The first part of a branch's name, as in `fix/leak`, `quill/bugfix-leak` and `hotfix_12`.
const FIX_BRANCHES: &[&str] = &["fix", "fixes", "bug", "bugfix", "hotfix"];

/// What an entry says about the issues and earlier changes that it cites.
#[derive(PartialEq)]
enum Cites {
    /// It "fixes" an issue, or names the cause of a bug.
    Fault,
    /// It closes an issue, which may as well be a wish.
    Issue,
    Nothing,
}

pub struct Classifier<'a> {
    history: &'a History,
    habits: OnceLock<Habits>,
    pub fragments: Fragments<'a>,
}

impl<'a> Classifier<'a> {
    pub fn new(history: &'a History) -> Self {
        Self {
            history,
            habits: OnceLock::new(),
            fragments: Fragments::new(history),
        }
    }

    /// For `Fixes`, `Security` and `ActionRequired`. A change can be all three, and a copy is
    /// whatever its original is.
    pub fn is(&self, group: Group, entry: EntryRef<'_>) -> bool {
        let is_so = |entry: EntryRef<'_>| match group {
            Group::Fixes => self.is_fix(entry),
            Group::Security => is_security(entry, &stated(entry)),
            _ => self.is_breaking(entry),
        };
        let is_copy = || {
            let mut claims = entry.citations().iter().map(|it| it.claim());
            entry.has(Flag::AnnouncesBackport) || claims.any(|it| it == Claim::Backports)
        };
        is_so(entry) || (is_copy() && entry.originals().into_iter().any(is_so))
    }

    /// What the project states comes first, then what the message cites, and last the wording.
    fn is_fix(&self, entry: EntryRef<'_>) -> bool {
        let (stated, typed) = (stated(entry), type_of(entry.title()));
        if is_security(entry, &stated)
            || stated.contains(&Group::Fixes)
            || typed == Some(Group::Fixes)
        {
            return true;
        }
        if stated.iter().any(|&it| it != Group::ActionRequired) || typed == Some(Group::Features) {
            return false;
        }
        let (cites, wording) = (self.cites(entry), Wording::of(entry.title()));
        // A forge's template has every PR "fix" its issue, even one that asks for a feature.
        let is_wish = wording == Wording::Feature && entry.kind() == Kind::Pull;
        if cites == Cites::Fault && !is_wish {
            return true;
        }
        let seems_so = match wording {
            _ if typed.is_some() => false,
            Wording::Fix => true,
            Wording::Feature | Wording::Upkeep => false,
            Wording::Unclear => {
                cites == Cites::Issue || is_on_fix_branch(entry) || merges_fixes(entry)
            }
        };
        seems_so && !self.is_only_upkeep(entry)
    }

    fn is_breaking(&self, entry: EntryRef<'_>) -> bool {
        let is_marked = |title| marks_a_break(without_backport_marks(title));
        let is_urgent = |group| group == Some(Group::ActionRequired);
        rows_of(entry).any(|row| {
            row.has(Flag::Breaks)
                || is_marked(row.title())
                || is_urgent(Group::named(row.category()))
        }) || entry
            .labels()
            .any(|label| is_urgent(Group::of_label(label)))
            || (self.fragments.of(entry).iter()).any(|it| it.fragment.is_breaking())
    }

    fn cites(&self, entry: EntryRef<'_>) -> Cites {
        let citations = entry.citations();
        if citations
            .iter()
            .any(|it| it.bearing() == Bearing::Cause && it.claim() != Claim::Fixes)
        {
            return Cites::Fault;
        }
        if !citations.iter().any(|it| it.claim().is_fix()) {
            return Cites::Nothing;
        }
        let (words, none) = (closing_words(entry), ClosingWords::default());
        let habits = self.habits.get_or_init(|| Habits::of(self.history));
        match habits.telling(entry.id(), words) {
            telling if telling.has(ClosingWords::FIX) => Cites::Fault,
            telling if telling == none && words != none => Cites::Nothing,
            _ => Cites::Issue,
        }
    }

    /// Whether it changes only tests and documents. Without its trees, that can't be said.
    fn is_only_upkeep(&self, entry: EntryRef<'_>) -> bool {
        let change = Change {
            old: entry.first_commit().first_parent().map(|it| it.tree()),
            new: entry.commit().tree(),
        };
        let files = self.history.changes().and_then(|it| it.files(change));
        files.is_some_and(|all| !all.is_empty() && all.iter().all(|it| is_upkeep(&it.path)))
    }
}

fn is_upkeep(path: &str) -> bool {
    let words = path.split(['/', '.', '_', '-']);
    let known = ["test", "tests", "testdata", "doc", "docs"];
    words.into_iter().any(|word| known.contains(&word))
        || path.starts_with(".github/")
        || [".md", ".rst"].iter().any(|it| path.ends_with(it))
}

/// The groups that its category, its news fragments and its labels name.
fn stated(entry: EntryRef<'_>) -> Vec<Group> {
    let categories = rows_of(entry).map(|row| row.category());
    let mut groups: Vec<_> = categories
        .filter(|it| !it.is_empty())
        .filter_map(Group::of_type)
        .collect();
    groups.extend(entry.labels().filter_map(Group::of_label));
    for news in entry.news() {
        groups.extend(Group::named(&news.fragment.category));
    }
    groups
}

/// The group that one of a title's tags names, as `BUG:`, `[feature]` and `reel: docs:` do.
fn type_of(title: &str) -> Option<Group> {
    let (tags, _) = split_tags(title);
    let mut groups = tags.into_iter().filter_map(Group::of_type);
    // `[Security]` is a part of many a project.
    groups.find(|&it| it != Group::Security)
}

/// For a commit that has a line of its own in the notes.
pub fn is_titled_as_fix(title: &str) -> bool {
    type_of(title).map_or_else(
        || Wording::of(title) == Wording::Fix,
        |it| it == Group::Fixes,
    )
}

fn is_security(entry: EntryRef<'_>, stated: &[Group]) -> bool {
    let typed = conventional_type(without_backport_marks(entry.title()));
    stated.contains(&Group::Security)
        || typed.is_some_and(|(word, _)| word == "security")
        || rows_of(entry).any(|row| row.has(Flag::FixesAdvisory))
}

fn is_on_fix_branch(entry: EntryRef<'_>) -> bool {
    [entry.row(), entry.title_row()].into_iter().any(|row| {
        let name = String::from_utf8_lossy(row.folded_branch());
        let mut first_words = name
            .split('/')
            .filter_map(|part| part.split(['-', '_']).next());
        first_words.any(|word| FIX_BRANCHES.contains(&word))
    })
}

/// Whether most of its commits call themselves fixes, not counting those for tests and documents.
fn merges_fixes(entry: EntryRef<'_>) -> bool {
    let commits = entry.merged().filter(|commit| !commit.is_merge());
    let titles = commits.filter_map(|commit| Some(commit.row()?.title()));
    let titles = titles.filter(|title| Wording::of(title) != Wording::Upkeep);
    let (fixes, others): (Vec<_>, Vec<_>) = titles.partition(|title| is_titled_as_fix(title));
    fixes.len() > others.len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::history::sample::Sample;

    fn of_last(group: Group, messages: &[&str]) -> bool {
        let mut sample = Sample::default();
        messages.iter().for_each(|message| _ = sample.land(message));
        let history = sample.history();
        let last = history.entry(history.listed().next().unwrap());
        Classifier::new(&history).is(group, last)
    }

    #[test]
    fn a_fix_is_told_by_its_tags_trailers_branch_or_words() {
        for message in [
            "[1.5] bugfix(net): wind (#4)",
            "BUG: the reel winds twice",
            "KITE-3 | fix: wind",
            "[BUGFIX] Wind once",
            "Wind once\n\nChangelog: fixed",
            "Wind once\n\nCc: stable@example.org",
            "Wind once\n\nType: fix",
            "Wind once\n\nCloses #4",
            "Wind once\n\nRegression from #1",
            "Explain winding\n\nFixes #4",
            "Merge pull request #5 from quill/fix/wind\n\nWind once",
            "bug #5 Wind once (quill)\n\nThis PR was merged.",
            "Don't wind twice",
            "Bound the reel (CVE-2099-1234)",
        ] {
            assert!(of_last(Group::Fixes, &[message]), "{message}");
        }
        for message in [
            "Wind once",
            "docs: fix: a crash",
            "Fix a typo\n\nCloses #4",
            "feat: wind\n\nFixes #4",
            "Add a crank (#5)\n\nFixes #4",
            "minor #5 Fix winding (quill)\n\nThis PR was merged.",
            "Revert \"fix: leak\"",
        ] {
            assert!(!of_last(Group::Fixes, &[message]), "{message}");
        }
    }

    #[test]
    fn a_closing_word_that_most_commits_have_says_nothing() {
        let after = |closing: usize, plain: usize, last: &str| {
            let earlier = [
                ["Wind\n\nCloses #7"].repeat(closing),
                ["Wind"].repeat(plain),
            ];
            of_last(Group::Fixes, &[&earlier.concat()[..], &[last]].concat())
        };
        let closes = "Wax\n\nCloses #9";
        assert!(!after(9, 0, closes) && after(8, 0, closes));
        assert!(!after(5, 4, closes) && after(4, 5, closes));
        assert!(after(9, 0, "Wax\n\nFixes #8\nCloses #9"));
    }

    #[test]
    fn code_that_is_named_after_a_forge_or_a_format_is_no_upkeep() {
        let upkeep = [".github/ci.yml", "README.md", "reel/wind_test.go"];
        assert!(upkeep.into_iter().all(is_upkeep));
        let code = ["src/github.rs", "drivers/md/raid.c", "parsers/rst.py"];
        assert!(!code.into_iter().any(is_upkeep));
    }

    #[test]
    fn security_and_breaks_are_stated() {
        for (group, message, is_so) in [
            (Group::Security, "Bound it\n\nFixes CVE-2099-1234", true),
            (Group::Security, "Merge commit from fork\n\nBound it", true),
            (Group::Security, "security: bound it", true),
            (Group::Security, "[Security] Add a login form", false),
            (Group::Security, "docs: explain CVE-2099-1234", false),
            (Group::Security, "Wax it\n\nAs in CVE-2099-1234.", false),
            (Group::ActionRequired, "KITE-3 | feat!: drop it", true),
            (
                Group::ActionRequired,
                "Drop it\n\nBREAKING CHANGE: it is gone",
                true,
            ),
            (Group::ActionRequired, "Tidy (#4)\n\n* fix!: drop it", true),
            (Group::ActionRequired, "feat: add it", false),
        ] {
            assert_eq!(of_last(group, &[message]), is_so, "{message}");
        }
    }
}
