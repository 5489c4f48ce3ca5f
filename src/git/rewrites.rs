//! What changes the history that git shows: shallow boundaries, grafts and replace refs.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::path::Path;

use super::optional;
use crate::model::ObjectId;

/// git gives up on a longer chain of replacements.
const REPLACE_DEPTH: usize = 5;

#[derive(Default, Hash)]
pub struct Rewrites {
    pub parents: BTreeMap<ObjectId, Vec<ObjectId>>,
    replacements: BTreeMap<ObjectId, ObjectId>,
    pub shallow: bool,
}

impl Rewrites {
    pub fn read(common_dir: &Path, replace_refs: &[(String, ObjectId)]) -> Self {
        let grafts = read_parents(&common_dir.join("info/grafts"));
        let boundary = read_parents(&common_dir.join("shallow"));
        let mut replacements = BTreeMap::new();
        for (name, replacement) in replace_refs {
            let hex = name.rsplit('/').next().unwrap_or(name);
            match ObjectId::from_hex(hex.as_bytes()) {
                Some(replaced) => drop(replacements.insert(replaced, *replacement)),
                None => log::warn!("ignoring {name}, which is not named after an object"),
            }
        }
        Self {
            shallow: !boundary.is_empty(),
            parents: grafts.into_iter().chain(boundary).collect(),
            replacements,
        }
    }

    pub fn replacement(&self, id: ObjectId) -> ObjectId {
        std::iter::successors(Some(id), |id| self.replacements.get(id).copied())
            .take(REPLACE_DEPTH + 1)
            .last()
            .unwrap_or(id)
    }

    pub fn replaces_any(&self) -> bool {
        !self.replacements.is_empty()
    }

    pub fn digest(&self) -> u64 {
        let mut hasher = twox_hash::XxHash3_64::new();
        self.hash(&mut hasher);
        hasher.finish()
    }
}

/// Each line names a commit and then the parents that it is to have.
fn read_parents(path: &Path) -> Vec<(ObjectId, Vec<ObjectId>)> {
    let content = optional::file(path);
    let read_line = |line: &str| {
        let mut ids = line
            .split_whitespace()
            .filter_map(|hex| ObjectId::from_hex(hex.as_bytes()));
        Some((ids.next()?, ids.collect()))
    };
    String::from_utf8_lossy(&content)
        .lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(read_line)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replacements_are_followed_only_to_the_depth_limit() {
        let id = |nth: usize| ObjectId::from_bytes(&[nth as u8; 20]).unwrap();
        let rewrites = Rewrites {
            replacements: (0..=REPLACE_DEPTH)
                .map(|nth| (id(nth), id(nth + 1)))
                .collect(),
            ..Rewrites::default()
        };
        assert_eq!(rewrites.replacement(id(1)), id(REPLACE_DEPTH + 1));
        assert_eq!(rewrites.replacement(id(0)), id(REPLACE_DEPTH));
    }
}
