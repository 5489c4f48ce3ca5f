//! The kinds of change, which are the sections of the notes, and the words that name each.

/// In the order of the notes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    ActionRequired,
    Security,
    Removals,
    Deprecations,
    Features,
    Improvements,
    Fixes,
    Performance,
    Documentation,
    Refactoring,
    Maintenance,
    Other,
    Dependencies,
}

/// Conventional types, the categories of GitLab and of news fragments, and common labels.
#[rustfmt::skip]
const NAMES: &[(Group, &[&str])] = &[
    (Group::ActionRequired, &["breaking", "breaking change", "breaking changes", "action required"]),
    (Group::Security, &["security"]),
    (Group::Removals, &["removed", "removal"]),
    (Group::Deprecations, &["deprecated", "deprecation", "deprecations"]),
    (Group::Features, &["feat", "feature", "features", "new feature", "feature request", "added", "enhancement", "enh"]),
    (Group::Improvements, &["improvement", "changed"]),
    (Group::Fixes, &["fix", "fixes", "fixed", "bug", "bugfix", "bugfixes", "bug fix", "regression"]),
    (Group::Performance, &["perf", "performance"]),
    (Group::Documentation, &["doc", "docs", "documentation"]),
    (Group::Refactoring, &["refactor", "refactoring", "cleanup"]),
    (Group::Maintenance, &[
        "chore", "build", "ci", "test", "tests", "testing", "style", "internal", "deps", "dependencies",
        "maintenance", "trivial", "misc", "contrib", "packaging", "vendor", "maint", "mnt", "tst", "bld", "sty",
    ]),
];

impl Group {
    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim().to_lowercase().replace(['-', '_'], " ");
        let found = NAMES.iter().find(|(_, names)| names.contains(&&*name));
        found.map(|&(group, _)| group)
    }

    /// `minor: text` is a trifle in a title, where a changeset's `minor` is not.
    pub fn of_type(word: &str) -> Option<Self> {
        Self::named(word).or(word
            .eq_ignore_ascii_case("minor")
            .then_some(Self::Maintenance))
    }

    /// Takes `bug`, `kind/bug`, `type: bug`, `C-bug` and `🐛 bug`, but not `area/build` or `not a bug`.
    pub fn of_label(label: &str) -> Option<Self> {
        let label = label.to_lowercase();
        let label = label.trim_matches(|c: char| !c.is_alphanumeric());
        let (scope, name) = label.split_once(['/', ':', '-']).unwrap_or_default();
        let names_a_kind = matches!(
            scope.trim(),
            "kind" | "type" | "category" | "changelog" | "release" | "pr" | "c" | "t"
        );
        let name = name.trim_start_matches(':').trim_start_matches("note-");
        Self::named(label).or_else(|| Self::named(name).filter(|_| names_a_kind))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_names_a_kind_of_change_in_many_spellings() {
        for label in [
            "Bug",
            "kind/bug",
            "type: bug",
            "type::bug",
            "C-bug",
            "🐛 bug",
        ] {
            assert_eq!(Group::of_label(label), Some(Group::Fixes), "{label}");
        }
        for label in ["breaking-change", "release-note-action-required"] {
            assert_eq!(Group::of_label(label), Some(Group::ActionRequired));
        }
        for label in ["area/build", "not a bug", "needs-docs", "non-breaking"] {
            assert_eq!(Group::of_label(label), None, "{label}");
        }
    }
}
