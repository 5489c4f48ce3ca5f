//! Finds and reads the changelogs of a tree.

use crate::git::{ContentError, ContentReader, ItemKind, TreeItem};
use crate::limits;
use crate::message::changelog::is_usual_name;
use crate::model::ObjectId;
use crate::text::Glob;

/// Besides the root, a changelog is looked for in these.
const FOLDERS: &[&str] = &["doc", "docs"];

#[derive(Default)]
pub struct Changelogs {
    /// Each path, not yet safe to show, with its text.
    pub files: Vec<(String, String)>,
    /// The first file that was passed over, since the others had used up the limit.
    pub too_large: Option<String>,
}

type Found = Result<Vec<(String, TreeItem)>, ContentError>;

pub(super) fn read(
    reader: &mut ContentReader<'_>,
    tree: ObjectId,
    patterns: Option<&[Vec<Glob>]>,
) -> Result<Changelogs, ContentError> {
    let mut found = Vec::new();
    match patterns {
        None => found = with_usual_names(reader, tree)?,
        Some(patterns) => {
            for parts in patterns {
                found.extend(matching(reader, tree, parts)?);
            }
        }
    }
    let (mut changelogs, mut room) = (Changelogs::default(), limits::CHANGELOG_BYTES);
    for (path, item) in found
        .into_iter()
        .filter(|(_, item)| item.kind == ItemKind::File)
    {
        match reader.blob(item.id) {
            Ok(bytes) if bytes.len() <= room => {
                room -= bytes.len();
                changelogs
                    .files
                    .push((path, String::from_utf8_lossy(&bytes).into_owned()));
            }
            Ok(_) | Err(ContentError::TooLarge) => {
                changelogs.too_large = Some(path);
                break;
            }
            Err(ContentError::Missing(_)) => {}
        }
    }
    Ok(changelogs)
}

/// Those at the root come first. A folder's come last to first, which is mostly newest first.
fn with_usual_names(reader: &mut ContentReader<'_>, tree: ObjectId) -> Found {
    let mut found = reader.list_tree(tree)?;
    found.retain(|(name, _)| is_usual_name(name) || FOLDERS.contains(&&**name));
    for (folder, item) in found
        .clone()
        .into_iter()
        .filter(|(_, item)| item.is_folder())
    {
        let inside = reader.list_tree(item.id)?.into_iter().rev();
        let usual = inside.filter(|(name, _)| is_usual_name(name));
        found.extend(usual.map(|(name, item)| (format!("{folder}/{name}"), item)));
    }
    Ok(found)
}

/// `parts` has a pattern for each folder of the path, and one for the file.
fn matching(reader: &mut ContentReader<'_>, tree: ObjectId, parts: &[Glob]) -> Found {
    let Some((first, deeper)) = parts.split_first() else {
        return Ok(Vec::new());
    };
    let mut found = Vec::new();
    for (name, item) in reader
        .list_tree(tree)?
        .into_iter()
        .rev()
        .filter(|(name, _)| first.matches(name))
    {
        if deeper.is_empty() {
            found.push((name, item));
        } else if item.is_folder() {
            let inside = matching(reader, item.id, deeper)?.into_iter();
            found.extend(inside.map(|(path, item)| (format!("{name}/{path}"), item)));
        }
    }
    Ok(found)
}
