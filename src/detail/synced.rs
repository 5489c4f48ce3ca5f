//! An entry's text as its forge has it, read from the store.

use rustc_hash::FxHashSet;

use crate::commits;
use crate::forge::store::StoreError;
use crate::history::EntryRef;
use crate::message::Pull;

/// `None` when the entry is no synced PR, or the store no longer has it.
pub fn read(entry: EntryRef<'_>) -> Result<Option<Pull>, StoreError> {
    let Some((synced, pull)) = entry.synced().zip(entry.synced_pull()) else {
        return Ok(None);
    };
    let stored = synced.store().pull(pull.number());
    let stored = stored.inspect_err(|error| log::warn!("PR {}: {error}", pull.number()))?;
    Ok(stored.map(|stored| commits::parse_pull(synced.platform(), &stored)))
}

/// The forge's text, with the people and trailers that only git's message names.
pub fn joined(mut forge: Pull, git: Pull) -> Pull {
    let add = |known: &mut Vec<String>, more: Vec<String>| {
        let seen: FxHashSet<_> = known.iter().cloned().collect();
        known.extend(more.into_iter().filter(|item| !seen.contains(item)));
    };
    add(&mut forge.reviewers, git.reviewers);
    add(&mut forge.trailers, git.trailers);
    forge.refs_cut |= git.refs_cut;
    forge.batch_cut = git.batch_cut;
    forge
}
