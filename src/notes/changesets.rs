//! Tells the changesets of one package from those of the others.

use rustc_hash::FxHashSet;

use crate::history::{EntryRef, History, Series};
use crate::message::fragment::Fragment;

/// The names of the packages that have tags, and so notes, of their own.
#[derive(Default)]
pub struct OtherPackages {
    own: String,
    others: FxHashSet<String>,
}

fn plain(name: &str) -> String {
    name.to_lowercase().replace('_', "-")
}

impl OtherPackages {
    pub fn beside(own: Series<'_>, history: &History) -> Self {
        let is_other = |it: &Series<'_>| *it != own && !(own.is_main() && it.follows_main());
        let others = history.tags().map(|tag| tag.series()).filter(is_other);
        Self {
            own: plain(own.name()),
            others: others.map(|it| plain(it.name())).collect(),
        }
    }

    /// Whether the fragment names packages, and all of them are others.
    pub(super) fn hold(&self, fragment: &Fragment) -> bool {
        let is_other = |name: &String| {
            let name = plain(name);
            // Tags often leave out an npm package's scope.
            let unscoped = name.strip_prefix('@').and_then(|it| it.split_once('/'));
            let has_unscoped = unscoped.is_some_and(|(_, it)| self.others.contains(it));
            name != self.own && (self.others.contains(&name) || has_unscoped)
        };
        !fragment.packages.is_empty() && fragment.packages.iter().all(is_other)
    }

    /// A main series without a name has no changesets, so their absence says nothing of it.
    pub(super) fn hold_all_of(&self, entry: EntryRef<'_>) -> bool {
        if self.own.is_empty() || self.others.is_empty() {
            return false;
        }
        let news = entry.news();
        !news.is_empty() && news.iter().all(|it| self.hold(&it.fragment))
    }
}
