//! What to say where git holds no answer, and a sync might.

use super::changelog;
use super::dates::Dates;
use crate::config::DateStyle;
use crate::forge;
use crate::history::{CitationTarget, EntryRef, History, Home, Kind, SyncState};
use crate::model::{Space, Time};
use crate::query::{self, Query};

const NO_RECORD: &str = "Git may hold no record of the fix: a forge's default merge message leaves out the description.";

/// How the user can start a sync, and the moment from which ages count.
#[derive(Clone, Copy)]
pub struct SyncOffer<'a> {
    /// The key that syncs, when browsing.
    pub key: Option<&'a str>,
    pub now: jiff::Timestamp,
}

impl SyncOffer<'_> {
    /// For a number or an advisory that has no match.
    pub fn for_query(self, history: &History, query: &Query) -> Option<String> {
        let sentences = [
            changelog::quote(history, query),
            self.for_number(history, query),
        ];
        sentences
            .into_iter()
            .flatten()
            .reduce(|first, next| format!("{first} {next}"))
    }

    fn for_number(self, history: &History, query: &Query) -> Option<String> {
        let number = query.number()?;
        if !history.home().is_own(&number.repo) {
            return Some(NO_RECORD.to_owned());
        }
        let (state, space) = (history.sync_state(), query::space_of(history, number));
        let is_finished = matches!(state, SyncState::Finished(_));
        let why = what_the_forge_knows(history, number.number, space)
            .or_else(|| (!is_finished).then(|| NO_RECORD.to_owned()));
        let sentences = why.into_iter().chain(self.sentence(history.home(), state));
        Some(sentences.collect::<Vec<_>>().join(" "))
    }

    /// For an entry that has no description of its own.
    pub fn for_entry(self, entry: EntryRef<'_>) -> Option<String> {
        let is_newer = |last: &jiff::Timestamp| entry.time().seconds >= last.as_second();
        let could_gain = match entry.sync_state() {
            _ if entry.synced_pull().is_some() || entry.is_foreign() => false,
            // A sync that came after it would have found its PR.
            SyncState::Finished(last) => is_newer(last),
            _ => true,
        };
        let offer = self.sentence(entry.home(), entry.sync_state());
        offer
            .filter(|_| could_gain)
            .map(|offer| match entry.kind() {
                Kind::Pull => offer,
                // A rebase leaves no sign of its PR.
                Kind::Merge | Kind::Direct => format!("A PR may have one. {offer}"),
            })
    }

    fn sentence(self, home: &Home, state: &SyncState) -> Option<String> {
        if !forge::can_be_synced(home.site_platform()) {
            return None;
        }
        let action = match self.key {
            // In the search box, the key would only be typed.
            Some(key) => format!("Press {key} in a pane, or run `mergelog sync`,"),
            None => "Run `mergelog sync`".to_owned(),
        };
        match state {
            SyncState::Impossible | SyncState::Unusable(_) => None,
            SyncState::Never => Some(format!("{action} to fetch it.")),
            SyncState::Partial => {
                Some(format!("No sync has finished. {action} to fetch the rest."))
            }
            SyncState::Finished(last) => Some(format!(
                "The last sync was {}. {action} to fetch what is new.",
                self.age(*last)
            )),
        }
    }

    fn age(self, moment: jiff::Timestamp) -> String {
        let (style, now) = (DateStyle::Relative, self.now);
        Dates { style, now }.show(Time {
            seconds: moment.as_second(),
            offset_minutes: 0,
        })
    }
}

/// What a number is, if it was synced and nothing in the repository has it.
fn what_the_forge_knows(history: &History, number: u32, space: Option<Space>) -> Option<String> {
    let (messages, only) = (history.messages(), number.into()..u64::from(number) + 1);
    let synced = messages.synced()?;
    if let Some(issue) = synced.issue(number).filter(|_| space != Some(Space::Pull)) {
        let mut citations = history.citations().of_numbers(only);
        let is_cited = citations.any(|it| matches!(it.target(), CitationTarget::Own { .. }));
        let title = synced.issue_title(issue);
        return (!is_cited).then(|| format!("Nothing here cites the issue “{title}”."));
    }
    let pull = synced
        .pull(number)
        .filter(|_| space != Some(Space::Issue))?;
    if pull.ending() == forge::Ending::Closed {
        let title = messages.row(messages.row_of(pull)).title();
        return Some(format!("The PR “{title}” was closed without a merge."));
    }
    let row = messages.row_of(pull);
    history.owner_of_row(row).is_none().then(|| {
        let title = messages.row(row).title();
        format!("The PR “{title}” was merged, but no entry here is it; git fetch may bring it.")
    })
}
