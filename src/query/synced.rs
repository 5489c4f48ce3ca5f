//! The filters on what a forge knows: `label:`, `milestone:` and `merged-by:`. Names come folded.

use anyhow::{Result, bail};
use memchr::memmem;

use crate::commits::{PersonId, Synced};
use crate::history::{EntryRef, History, Merger, SyncState};
use crate::text;

pub fn labelled(history: &History, name: &str) -> Result<impl Fn(EntryRef<'_>) -> bool + use<>> {
    require_sync(history, "label")?;
    let is_meant = synced_names(history, |known| known == name);
    Ok(move |entry: EntryRef<'_>| {
        let labels = entry.synced_pull().map_or(&[][..], |pull| pull.labels());
        labels.iter().any(|label| is_meant[label.index()])
    })
}

pub fn in_milestone(
    history: &History,
    name: &str,
) -> Result<impl Fn(EntryRef<'_>) -> bool + use<>> {
    require_sync(history, "milestone")?;
    let is_meant = synced_names(history, |known| known == name);
    Ok(move |entry: EntryRef<'_>| {
        let milestone = entry.synced_pull().and_then(|pull| pull.milestone());
        milestone.is_some_and(|milestone| is_meant[milestone.index()])
    })
}

/// As with `author:`, a part of the name is enough.
pub fn merged_by(history: &History, name: &str) -> impl Fn(EntryRef<'_>) -> bool + use<> {
    let is_login = synced_names(history, |known| known.contains(name));
    let people = (0..history.messages().people_count()).map(PersonId::at);
    let is_named = |person| memmem::find(history.folded_name(person), name.as_bytes()).is_some();
    let is_person: Vec<_> = people.map(is_named).collect();
    move |entry| match entry.merger() {
        Some(Merger::Login(login)) => is_login[login.index()],
        Some(Merger::Person(person)) => is_person[person.index()],
        None => false,
    }
}

/// Indexed by `NameId`.
fn synced_names(history: &History, is_meant: impl Fn(&str) -> bool) -> Vec<bool> {
    let names = history.messages().synced().into_iter();
    let names = names.flat_map(Synced::names);
    names.map(|name| is_meant(&text::fold(name))).collect()
}

/// Without a sync, "No match" would read as if no PR had the label.
fn require_sync(history: &History, filter: &str) -> Result<()> {
    match history.sync_state() {
        _ if history.is_loading() => Ok(()),
        SyncState::Partial | SyncState::Finished(_) => Ok(()),
        SyncState::Unusable(problem) => bail!("'{filter}:' needs the synced data, but {problem}"),
        SyncState::Never | SyncState::Impossible => bail!(
            "git holds no {filter}s, so '{filter}:' needs `mergelog sync`; to search for the text, quote it"
        ),
    }
}
