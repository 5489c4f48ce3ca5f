//! Recognises the same change in another commit, as `git patch-id` does, and its undoing.

use std::hash::Hasher;
use std::sync::Arc;

use twox_hash::XxHash3_64;

use super::changes::ChangedFile;
use super::lines::{BLANK, LineChanges, is_binary};
use super::reader::{ContentError, ContentReader};
use super::tree::TreeItem;

/// The lowest bit of each of `changed_lines`.
const ADDED: u64 = 1;

/// Two commits have the same ids whenever `git patch-id --stable` says so of their `-U0` diffs
/// without renames. Binary files, and files past the limits, must match in both blobs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PatchIds {
    pub forward: u64,
    /// The `forward` id of the exact revert. When lines only moved, it can equal `forward`.
    pub inverse: u64,
    /// Added and removed lines that are not blank. Small patches are often equal by chance.
    pub changed_lines: u32,
}

enum Edit {
    Lines {
        forward: LineChanges,
        inverse: LineChanges,
    },
    /// Only the ids of the two versions are compared.
    Opaque,
}

impl ContentReader<'_> {
    /// `None` when no file changed.
    pub fn patch_ids(&mut self, files: &[ChangedFile]) -> Result<Option<PatchIds>, ContentError> {
        if files.is_empty() {
            return Ok(None);
        }
        let mut ids = PatchIds {
            forward: 0,
            inverse: 0,
            changed_lines: 0,
        };
        let mut bytes_left = self.change_bytes;
        for file in files {
            let edit = self.edit(file, &mut bytes_left)?;
            let (forward, inverse) = match &edit {
                Edit::Lines { forward, inverse } => (Some(forward), Some(inverse)),
                Edit::Opaque => (None, None),
            };
            // A sum does not depend on the order of the files.
            ids.forward =
                ids.forward
                    .wrapping_add(file_id(&file.path, [file.old, file.new], forward));
            ids.inverse =
                ids.inverse
                    .wrapping_add(file_id(&file.path, [file.new, file.old], inverse));
            let count = forward.map_or(0, |lines| marked_lines(lines).count());
            ids.changed_lines = ids.changed_lines.saturating_add(count as u32);
        }
        Ok(Some(ids))
    }

    /// A sorted hash for each added or removed line that is not blank, whichever file it is in.
    /// The lowest bit is set for an added line, so flipping it gives the lines of the revert.
    pub fn changed_lines(&mut self, files: &[ChangedFile]) -> Result<Vec<u64>, ContentError> {
        let mut hashes = Vec::new();
        let mut bytes_left = self.change_bytes;
        for file in files {
            if let Edit::Lines { forward, .. } = self.edit(file, &mut bytes_left)? {
                hashes.extend(marked_lines(&forward));
            }
        }
        hashes.sort_unstable();
        Ok(hashes)
    }

    fn edit(&mut self, file: &ChangedFile, bytes_left: &mut usize) -> Result<Edit, ContentError> {
        let only_mode_changed = file
            .old
            .zip(file.new)
            .is_some_and(|(old, new)| old.id == new.id);
        if only_mode_changed {
            return Ok(Edit::Lines {
                forward: LineChanges::default(),
                inverse: LineChanges::default(),
            });
        }
        if *bytes_left == 0 {
            return Ok(Edit::Opaque);
        }
        // Both are read in any case, so that a change and its revert reach the limit at the same file.
        let (new, old) = (
            self.text(file.new, bytes_left)?,
            self.text(file.old, bytes_left)?,
        );
        let (Some(old), Some(new)) = (old, new) else {
            return Ok(Edit::Opaque);
        };
        let forward = LineChanges::counted(&old, &new);
        if !forward.is_empty() || old == new {
            return Ok(Edit::Lines {
                inverse: forward.reversed(),
                forward,
            });
        }
        // Of two lines that swap, a diff may mark either, so the revert needs a diff of its own.
        match (
            LineChanges::diffed(&old, &new),
            LineChanges::diffed(&new, &old),
        ) {
            (Ok(forward), Ok(inverse)) => Ok(Edit::Lines { forward, inverse }),
            (Err(error), _) | (_, Err(error)) => {
                log::warn!("comparing {:?} by its ids: {error}", file.path);
                Ok(Edit::Opaque)
            }
        }
    }

    /// `None` for what cannot be compared by line. An absent file is an empty one.
    fn text(
        &mut self,
        item: Option<TreeItem>,
        bytes_left: &mut usize,
    ) -> Result<Option<Arc<Vec<u8>>>, ContentError> {
        let data = match self.version(item) {
            Err(ContentError::TooLarge) => return Ok(None),
            read => read?,
        };
        *bytes_left = bytes_left.saturating_sub(data.len());
        Ok((!is_binary(&data)).then_some(data))
    }
}

fn marked_lines(lines: &LineChanges) -> impl Iterator<Item = u64> {
    let removed = lines.removed.iter().filter(|&&line| line != BLANK);
    let added = lines.added.iter().filter(|&&line| line != BLANK);
    removed
        .map(|line| line & !ADDED)
        .chain(added.map(|line| line | ADDED))
}

fn file_id(path: &str, versions: [Option<TreeItem>; 2], lines: Option<&LineChanges>) -> u64 {
    let mut hasher = XxHash3_64::new();
    let mut write = |part: &[u8]| {
        hasher.write(&(part.len() as u64).to_le_bytes());
        hasher.write(part);
    };
    write(path.as_bytes());
    // As in git, the mode counts only where it changes, which creating and deleting do too.
    let kinds = versions.map(|version| version.map_or(u8::MAX, |item| item.kind as u8));
    write(if kinds[0] == kinds[1] { &[] } else { &kinds });
    match lines {
        Some(lines) => {
            write(bytemuck::cast_slice(&lines.removed));
            write(bytemuck::cast_slice(&lines.added));
        }
        None => {
            for version in &versions {
                write(version.as_ref().map_or(&[], |item| item.id.as_bytes()));
            }
        }
    }
    hasher.finish()
}
