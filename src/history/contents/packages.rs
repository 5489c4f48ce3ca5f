//! Which series a change ships in, by the files that it touched.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::comparer::Comparer;
use super::patches::DAY;
use super::pieces;
use crate::commits::Change;
use crate::history::entries::EntryId;
use crate::history::releases::{Series, SeriesId, leaf};
use crate::message::fragment;

/// Folders whose subfolders are packages even without a manifest that says so.
#[rustfmt::skip]
const CONTAINERS: &[&str] = &[
    "packages", "crates", "libs", "lib", "modules", "plugins", "apps", "charts", "services", "components",
    "tools", "sdk", "pkgs", "gems", "extensions", "providers",
];
/// A package without a tag for this long before a change has been folded into the project.
const LONGEST_SLEEP: i64 = 2 * 365 * DAY;

fn is_same_name(one: &str, other: &str) -> bool {
    let plain = |byte: u8| {
        if byte == b'_' {
            b'-'
        } else {
            byte.to_ascii_lowercase()
        }
    };
    one.bytes().map(plain).eq(other.bytes().map(plain))
}

/// Whether a folder is a package's, going by the settings or by the name of its tags.
pub fn names_folder(series: Series<'_>, folder: &str) -> bool {
    if let Some(configured) = series.configured_folder() {
        return configured == folder;
    }
    let (parent, own) = folder.rsplit_once('/').unwrap_or(("", folder));
    let is_in_usual_place = parent.is_empty() || CONTAINERS.contains(&leaf(parent));
    // The tag of a Go module holds its whole path.
    let is_path = series.name().contains('/') && !series.name().starts_with('@');
    is_same_name(series.name(), folder)
        || (is_in_usual_place && !is_path && is_same_name(leaf(series.name()), own))
}

impl Comparer<'_> {
    /// The main series comes first. It stands in when the files can't be read.
    pub fn series(self, id: EntryId) -> Arc<[SeriesId]> {
        let main = || Arc::from([SeriesId::main()]);
        if self.facts.tags.packages().len() == 0 {
            return main();
        }
        self.known
            .series
            .get_or(id, || self.covering(id).map_or_else(main, Arc::from))
    }

    fn covering(self, id: EntryId) -> Option<Vec<SeriesId>> {
        let change = pieces::whole_change(self.facts, id)?;
        let mut files = self.changes.files(change)?;
        // A fragment at the root is about the package that the change is to.
        files.retain(|file| !fragment::may_be_fragment(&file.path));
        let mut owners = FxHashMap::default();
        let mut found = Vec::new();
        for file in &files {
            let folders = file
                .path
                .rmatch_indices('/')
                .map(|(end, _)| &file.path[..end]);
            let root = self.facts.tags.main_is_guessed().then_some("");
            let mut owner = |folder| {
                *owners
                    .entry(folder)
                    .or_insert_with(|| self.owner(id, change, folder))
            };
            found.push(
                folders
                    .chain(root)
                    .find_map(&mut owner)
                    .unwrap_or(SeriesId::main()),
            );
        }
        found.sort_unstable();
        found.dedup();
        (!found.is_empty()).then_some(found)
    }

    /// The package that a folder was at the time of a change.
    fn owner(self, id: EntryId, change: Change, folder: &str) -> Option<SeriesId> {
        let tags = &self.facts.tags;
        // A main series that is only guessed is a package too, which may lie inside another.
        let guessed = tags.main_is_guessed().then(|| tags.main());
        let mut all = tags.packages().chain(guessed);
        let by_manifest = || {
            let names = self.changes.packages_in(change.new, folder);
            let is_named = |series: Series<'_>, name: &str| {
                is_same_name(series.name(), name)
                    || (name.starts_with('@') && is_same_name(series.name(), leaf(name)))
            };
            let mut guessable = all.clone().filter(|it| it.configured_folder().is_none());
            guessable.find(|&series| names.iter().flatten().any(|name| is_named(series, name)))
        };
        let owner = by_manifest().or_else(|| all.find(|&series| names_folder(series, folder)))?;
        let last = self
            .facts
            .graph
            .first_row(owner.tags().next_back()?.commit())?;
        (self.seconds(id).saturating_sub(last.time().seconds) <= LONGEST_SLEEP)
            .then_some(owner.id())
    }
}
