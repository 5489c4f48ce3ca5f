//! Pathspecs, as gitglossary(7) describes them and as `git log` applies them.
//!
//! gix parses the magic and matches the wildcards. Its own search is not used, because it takes the
//! name of the current folder, such as `[id]`, for a wildcard too.

use anyhow::{Result, anyhow, bail};
use gix_glob::wildmatch;
use gix_pathspec::{Defaults, MagicSignature, SearchMode};

use super::contents::{ItemKind, TreeItem};
use super::paths::{Place, Start};
use super::repo::Repo;

const WILDCARDS: [char; 4] = ['*', '?', '[', '\\'];

/// The files that any pathspec includes and none excludes.
pub struct Pathspecs {
    /// Never empty: exclusions alone are taken from the whole repository.
    pub(super) included: Vec<Pathspec>,
    pub(super) excluded: Vec<Pathspec>,
}

#[derive(Default)]
pub struct Pathspec {
    place: Place,
    /// `None` when the path is meant literally.
    wildcards: Option<wildmatch::Mode>,
    ignores_case: bool,
    /// It was typed with a slash at its end.
    only_folders: bool,
}

impl Repo {
    /// Reads pathspecs as typed in the current folder.
    pub fn pathspecs(&self, typed: &[impl AsRef<str>]) -> Result<Pathspecs> {
        let defaults = Defaults::from_environment(&mut |name| std::env::var_os(name))
            .map_err(|error| anyhow!("{error}; check the GIT_*_PATHSPECS variables"))?;
        Pathspecs::parse(typed, defaults, |path, start| self.place_of(path, start))
    }
}

impl Pathspecs {
    /// For each included one, the path from the root under which all that it names lies.
    pub fn anchors(&self) -> impl Iterator<Item = &str> {
        self.included.iter().map(Pathspec::anchor)
    }

    pub fn included_count(&self) -> usize {
        self.included.len()
    }

    /// Whether a file is one of these.
    pub(super) fn name(&self, file: &str, item: TreeItem) -> bool {
        let matches = |pathspec: &Pathspec| pathspec.matches(file, item);
        self.included.iter().any(matches) && !self.excluded.iter().any(matches)
    }

    /// Whether the folder could hold one of these files.
    pub(super) fn reach_into(&self, folder: &str) -> bool {
        self.included.iter().any(|it| it.reaches_into(folder))
            && !self.excluded.iter().any(|it| it.covers(folder))
    }

    pub(super) fn parse(
        typed: &[impl AsRef<str>],
        defaults: Defaults,
        place_of: impl Fn(&str, Start) -> Result<Place>,
    ) -> Result<Self> {
        let (mut included, mut excluded) = (Vec::new(), Vec::new());
        for typed in typed.iter().map(AsRef::as_ref) {
            let typed = if typed.is_empty() { "." } else { typed };
            let pattern = gix_pathspec::parse(typed.as_bytes(), defaults).map_err(|error| {
                anyhow!("cannot read the path '{typed}': {error}; write ./{typed} for a file of that name")
            })?;
            if !pattern.attributes.is_empty() {
                bail!("cannot filter by attributes, as in '{typed}'; name the files instead");
            }
            let has = |magic| pattern.signature.contains(magic);
            let start = if has(MagicSignature::TOP) {
                Start::Root
            } else {
                Start::CurrentFolder
            };
            let place = place_of(&pattern.path().to_string(), start)?;
            let mut mode = match pattern.search_mode {
                SearchMode::ShellGlob => Some(wildmatch::Mode::empty()),
                SearchMode::PathAwareGlob => Some(wildmatch::Mode::NO_MATCH_SLASH_LITERAL),
                SearchMode::Literal => None,
            };
            if let Some(mode) = &mut mode {
                mode.set(wildmatch::Mode::IGNORE_CASE, has(MagicSignature::ICASE));
            }
            let list = if pattern.is_excluded() {
                &mut excluded
            } else {
                &mut included
            };
            list.push(Pathspec {
                wildcards: mode.filter(|_| place.typed_part().contains(WILDCARDS)),
                ignores_case: has(MagicSignature::ICASE),
                only_folders: has(MagicSignature::MUST_BE_DIR),
                place,
            });
        }
        if included.is_empty() {
            included.push(Pathspec::default());
        }
        Ok(Self { included, excluded })
    }
}

impl Pathspec {
    /// From the root.
    pub fn path(&self) -> &str {
        &self.place.path
    }

    pub fn has_wildcards(&self) -> bool {
        self.wildcards.is_some()
    }

    /// Whether this is the exact name of one file or folder.
    pub fn is_plain(&self) -> bool {
        !self.has_wildcards() && !self.ignores_case
    }

    /// The deepest file or folder that holds every match.
    pub fn anchor(&self) -> &str {
        if self.is_plain() {
            return self.path();
        }
        let certain = if self.ignores_case {
            self.place.inherited_bytes
        } else {
            self.literal_bytes()
        };
        self.path()[..certain]
            .rsplit_once('/')
            .map_or("", |(folder, _)| folder)
    }

    /// Whether all that is in the folder matches.
    pub fn covers(&self, folder: &str) -> bool {
        self.path().is_empty()
            || self
                .after_start(folder, self.path().len())
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    /// Whether anything in the folder could match.
    pub fn reaches_into(&self, folder: &str) -> bool {
        let (ours, theirs) = (
            &self.path().as_bytes()[..self.literal_bytes()],
            folder.as_bytes(),
        );
        let shared = ours.len().min(theirs.len());
        ours[..shared].eq_ignore_ascii_case(&theirs[..shared])
    }

    pub fn matches(&self, file: &str, item: TreeItem) -> bool {
        if self.covers(file) {
            let is_named_itself = file.len() == self.path().len();
            return !(is_named_itself && self.only_folders) || item.kind == ItemKind::Submodule;
        }
        let Some(mode) = self.wildcards.filter(|_| !self.only_folders) else {
            return false;
        };
        // git first tries the file's folder as plain text, so `app/[id]/*.ts` finds that very folder.
        let folder_bytes = file.rfind('/').map_or(0, |slash| slash + 1);
        let plain_bytes = match self.after_start(file, folder_bytes) {
            Some(_) => folder_bytes.max(self.place.inherited_bytes),
            None => self.literal_bytes(),
        };
        self.after_start(file, plain_bytes)
            .is_some_and(|rest| wildmatch(self.path()[plain_bytes..].into(), rest.into(), mode))
    }

    /// How much of the path comes before its first wildcard.
    fn literal_bytes(&self) -> usize {
        let wildcard = self
            .place
            .typed_part()
            .find(WILDCARDS)
            .filter(|_| self.has_wildcards());
        wildcard.map_or(self.path().len(), |at| self.place.inherited_bytes + at)
    }

    /// The rest of `path`, if it starts with the same `bytes` as this pathspec.
    fn after_start<'a>(&self, path: &'a str, bytes: usize) -> Option<&'a str> {
        let (ours, (theirs, rest)) = (self.path().get(..bytes)?, path.split_at_checked(bytes)?);
        // The name of the current folder is exact in any case.
        let inherited = &ours[..self.place.inherited_bytes.min(bytes)];
        let is_same = if self.ignores_case {
            theirs.starts_with(inherited) && theirs.eq_ignore_ascii_case(ours)
        } else {
            theirs == ours
        };
        is_same.then_some(rest)
    }
}
