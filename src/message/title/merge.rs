//! What the title of a plain merge says about the two sides.

/// The names in `Merge branch 'source' into target`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MergedBranches<'a> {
    /// Without the name of its remote.
    pub source: &'a str,
    /// Git leaves the target out when it is `master`, or what `merge.suppressDest` lists.
    pub target: Option<&'a str>,
}

/// `None` for any other title, and for a merge of several branches.
pub fn merged_branches(title: &str) -> Option<MergedBranches<'_>> {
    let (kind, quoted) = title.strip_prefix("Merge ")?.split_once("branch '")?;
    // A name can hold a quote but no space.
    let (source, rest) = quoted.split_once(' ').unwrap_or((quoted, ""));
    let source = source.strip_suffix('\'')?;
    let source = match kind {
        "" => source,
        "remote-tracking " | "remote " => {
            let name = source
                .trim_start_matches("refs/")
                .trim_start_matches("remotes/");
            name.split_once('/').map_or(name, |(_, branch)| branch)
        }
        _ => return None,
    };
    let target = rest.split(' ').skip_while(|&word| word != "into").nth(1);
    Some(MergedBranches {
        source,
        target: target.map(|name| name.trim_matches('\'')),
    })
}

/// Whether a merge's title says that it brings in another repository, as git-subtree and josh word it.
pub fn announces_sync(title: &str) -> bool {
    let names_repo = |source: &str| {
        source.contains('/') && !source.starts_with("origin/") && !source.starts_with("upstream/")
    };
    title
        .strip_prefix("Merge from ")
        .is_some_and(|source| source == "rustc" || (names_repo(source) && !source.contains(' ')))
        || [
            ("Merge ref '", "' from "),
            ("Add '", "' from commit '"),
            ("Merge commit '", "' as '"),
            ("Squashed '", "' changes from "),
        ]
        .iter()
        .any(|(start, middle)| title.starts_with(start) && title.contains(middle))
}

/// Whether a PR's title says that all it does is to merge a branch.
pub fn announces_merge(title: &str) -> bool {
    let first_word = title.split(' ').next().unwrap_or(title);
    first_word.eq_ignore_ascii_case("merge")
}
