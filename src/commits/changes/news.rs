//! Finds news fragments among changed files, and their folder in a tree.

use crate::git::{ChangedFile, ContentError, ContentReader, TreeItem};
use crate::message::fragment;
use crate::model::ObjectId;

/// A change that adds more has moved them, or has taken back a release that used them up.
const MOST_ADDED: usize = 20;
/// Besides the root, a folder of fragments is looked for in these and in their subfolders.
const PARENTS: &[&str] = &["doc", "docs", "misc", "src", "packages"];
/// Those subfolders are the deepest whose children are looked at, as `packages/reel/` is.
const DEEPEST_PARENT: usize = 2;
/// A folder may also hold the odd draft or finished changelog.
const FILES_PER_FRAGMENT: usize = 2;

pub fn added(files: &[ChangedFile]) -> Vec<&ChangedFile> {
    let fragments = files
        .iter()
        .filter(|it| fragment::may_be_fragment(&it.path));
    let fragments: Vec<_> = fragments.collect();
    let mut added: Vec<_> = fragments
        .iter()
        .copied()
        .filter(|it| it.old.is_none())
        .collect();
    if added.len() > MOST_ADDED {
        return Vec::new();
    }
    // A fragment that is renamed belongs to the change that wrote it.
    let is_renamed = |new| fragments.iter().any(|it| it.new.is_none() && it.old == new);
    added.retain(|file| !is_renamed(file.new));
    added
}

/// Whether a tree has a folder of fragments. After a release, only a template or a README may be in it.
pub fn has_folder(reader: &mut ContentReader<'_>, root: ObjectId) -> Result<bool, ContentError> {
    let mut pending = vec![(String::new(), root, 0)];
    while let Some((path, tree, depth)) = pending.pop() {
        for (name, item) in reader.list_tree(tree)? {
            let name = name.to_ascii_lowercase();
            let is_looked_into = depth < DEEPEST_PARENT && (depth > 0 || PARENTS.contains(&&*name));
            let path = format!("{path}{name}/");
            if item.is_folder() && fragment::FOLDERS.contains(&&*name) {
                if holds_fragments(&path, &reader.list_tree(item.id)?) {
                    return Ok(true);
                }
            } else if item.is_folder() && is_looked_into {
                pending.push((path, item.id, depth + 1));
            }
        }
    }
    Ok(false)
}

/// Other projects keep a whole changelog for each release in a folder of the same name.
fn holds_fragments(folder: &str, items: &[(String, TreeItem)]) -> bool {
    let files = items.iter().filter(|(_, item)| !item.is_folder());
    let fits = |name: &str| {
        fragment::is_scaffolding(name) || fragment::may_be_fragment(&format!("{folder}{name}"))
    };
    FILES_PER_FRAGMENT * files.clone().filter(|(name, _)| fits(name)).count() >= files.count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::git::ItemKind;

    #[test]
    fn a_change_adds_at_most_twenty_fragments() {
        let file = |issue| ChangedFile {
            path: format!("changelog/{issue}.bugfix.rst"),
            old: None,
            new: Some(TreeItem {
                id: ObjectId::default(),
                kind: ItemKind::File,
            }),
        };
        let files: Vec<_> = (1..=21).map(file).collect();
        assert_eq!((added(&files[..20]).len(), added(&files).len()), (20, 0));
    }
}
