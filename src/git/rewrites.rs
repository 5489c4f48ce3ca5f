//! What changes the history that git shows: shallow boundaries, grafts and replace refs.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use anyhow::Result;

use super::Repo;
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
    pub fn read(repo: &Repo) -> Result<Self> {
        let mut rewrites = Self::default();
        for file in ["info/grafts", "shallow"] {
            let content =
                std::fs::read_to_string(repo.git.commondir().join(file)).unwrap_or_default();
            for line in content.lines().filter(|line| !line.starts_with('#')) {
                let mut ids = line
                    .split_whitespace()
                    .filter_map(|hex| ObjectId::from_hex(hex.as_bytes()));
                if let Some(commit) = ids.next() {
                    rewrites.parents.insert(commit, ids.collect());
                    rewrites.shallow |= file == "shallow";
                }
            }
        }
        let switched_off = std::env::var_os("GIT_NO_REPLACE_OBJECTS").is_some()
            || repo
                .git
                .config()
                .and_then(|config| config.get_bool("core.useReplaceRefs"))
                == Ok(false);
        if !switched_off {
            let replacements = repo.refs_under(&["refs/replace/"])?.into_iter();
            let replaced = |name: &str| ObjectId::from_hex(name.rsplit('/').next()?.as_bytes());
            rewrites.replacements = replacements
                .filter_map(|(name, by)| Some((replaced(&name)?, by)))
                .collect();
        }
        Ok(rewrites)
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
