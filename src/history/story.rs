//! What happened to a change after it landed, and which releases really have it.

use std::cmp::Reverse;

use super::links::Link;
use super::{Completeness, EntryId, Index, TagId};
use crate::model::{RefKind, Status};

/// A later entry that took the change out, put it back or copied it.
#[derive(Clone, Copy, Debug)]
pub struct Event {
    /// From that entry to the one that it acted on.
    pub link: Link,
    /// Whether that entry carries the change, rather than removing it.
    pub carries: bool,
    /// Reached through a partial revert, so it concerns only some of the change.
    pub in_part: bool,
}

/// What a part of the verdict tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    Delivered,
    Fate(Status),
    Remark,
}

impl Index {
    /// Every revert, re-land and backport that follows from an entry, in time order.
    pub fn story(&self, id: EntryId) -> Vec<Event> {
        let mut events: Vec<Event> = Vec::new();
        let (mut from, mut carries, mut in_part) = (id, true, false);
        for next in 0.. {
            let backports = self
                .links
                .backports
                .to(from)
                .iter()
                .filter(|link| !self.is_covered(link));
            for &link in self.reverts_of(from).iter().chain(backports) {
                if link.from != id && events.iter().all(|event| event.link.from != link.from) {
                    events.push(Event {
                        link,
                        carries: carries != (link.kind == RefKind::Reverts),
                        in_part: in_part || link.partial,
                    });
                }
            }
            let Some(event) = events.get(next) else { break };
            (from, carries, in_part) = (event.link.from, event.carries, event.in_part);
        }
        events.sort_by_key(|event| {
            (
                self.entry(event.link.from).seconds,
                Reverse(event.link.from),
            )
        });
        events
    }

    /// A picked merge inside a backport PR that names the same original is that PR's backport, not a second one.
    fn is_covered(&self, backport: &Link) -> bool {
        self.entry(backport.from).nested_in.is_some_and(|outer| {
            self.originals(outer)
                .any(|original| original == backport.to)
        })
    }

    /// Each copy on another branch or tag, oldest first.
    pub fn backports(&self, id: EntryId) -> Vec<EntryId> {
        let mut copies: Vec<_> = self
            .links
            .backports
            .to(id)
            .iter()
            .filter(|link| !self.is_covered(link))
            .map(|link| link.from)
            .collect();
        copies.sort_by_key(|&copy| (self.entry(copy).seconds, Reverse(copy)));
        copies
    }

    /// The first release of an entry that carries the change, unless that release also has a later revert.
    fn release_carrying(&self, carrier: EntryId, story: &[Event]) -> Option<TagId> {
        let removes = |event: &&Event| !event.carries && !event.in_part;
        let mut removers = story.iter().filter(removes).map(|event| event.link.from);
        self.first_release(carrier).filter(|&tag| {
            !removers
                .any(|remover| self.precedes(carrier, remover) && self.tag_contains(tag, remover))
        })
    }

    /// In version order.
    pub fn shipped_in(&self, id: EntryId) -> Vec<TagId> {
        let story = self.story(id);
        let carriers = story
            .iter()
            .filter(|event| event.carries && !event.in_part)
            .map(|event| event.link.from);
        let mut tags: Vec<_> = [id]
            .into_iter()
            .chain(carriers)
            .filter_map(|carrier| self.release_carrying(carrier, &story))
            .collect();
        tags.sort_by_key(|&tag| (self.releases.version(tag), tag));
        tags.dedup();
        tags
    }

    /// The one-line answer, in parts.
    pub fn verdict(&self, id: EntryId) -> Vec<(Finding, String)> {
        let story = self.story(id);
        let name = |tag| self.releases.name(tag);
        let latest = |wanted: fn(&Event) -> bool| {
            story.iter().rfind(|event| {
                event.link.kind == RefKind::Reverts && self.bears_on(&event.link) && wanted(event)
            })
        };
        let removal =
            latest(|event| !event.carries && !event.in_part).or(latest(|event| !event.carries));
        let own_release = self.release_carrying(id, &story);
        let mut parts: Vec<_> = own_release
            .map(|tag| (Finding::Delivered, format!("shipped in {}", name(tag))))
            .into_iter()
            .collect();
        let mut is_released = own_release.is_some();
        if let Some(removal) = removal {
            let by = removal.link.from;
            let when = match (own_release, self.first_release(id), self.first_release(by)) {
                (None, Some(tag), _) => format!(" before {}", name(tag)),
                (Some(_), _, Some(tag)) => format!(" in {}", name(tag)),
                _ => String::new(),
            };
            let (status, verb) = if removal.in_part {
                (Status::PartlyReverted, "partly reverted")
            } else {
                (Status::Reverted, "reverted")
            };
            let when = if self.status(id) == Status::ReLanded && own_release.is_none() {
                ""
            } else {
                &when
            };
            parts.push((
                Finding::Fate(status),
                format!(
                    "{verb} by {}{when}{}",
                    self.name(by),
                    if removal.link.inferred {
                        " (inferred)"
                    } else {
                        ""
                    }
                ),
            ));
        }
        if let Some(reland) =
            latest(|event| event.carries).filter(|_| self.status(id) == Status::ReLanded)
        {
            parts.push((
                Finding::Fate(Status::ReLanded),
                format!("re-landed by {}", self.name(reland.link.from)),
            ));
            let release = self
                .release_carrying(reland.link.from, &story)
                .filter(|&tag| Some(tag) != own_release);
            parts.extend(
                release.map(|tag| (Finding::Delivered, format!("shipped in {}", name(tag)))),
            );
            is_released |= release.is_some();
        }
        if !is_released && self.status(id) != Status::Reverted {
            parts.push((Finding::Remark, self.why_unreleased(id)));
        }
        parts.extend(
            self.backport_summary(&story)
                .map(|summary| (Finding::Delivered, summary)),
        );
        let originals: Vec<_> = self
            .originals(id)
            .map(|original| self.name(original))
            .collect();
        if !originals.is_empty() {
            parts.push((
                Finding::Remark,
                format!("backport of {}", originals.join(", ")),
            ));
        }
        if removal.is_none() && self.completeness != Completeness::Loading {
            parts.push((Finding::Remark, "no revert found".to_owned()));
        }
        parts
    }

    fn why_unreleased(&self, id: EntryId) -> String {
        match self.first_tag(id) {
            _ if self.completeness == Completeness::Loading => "reading releases…".to_owned(),
            Some(tag) => format!("in no release yet (tagged {})", self.releases.name(tag)),
            None => "in no release yet".to_owned(),
        }
    }

    fn backport_summary(&self, story: &[Event]) -> Option<String> {
        let copies = story
            .iter()
            .filter(|event| event.carries && event.link.kind == RefKind::Backports)
            .map(|event| event.link.from);
        let mut copies: Vec<_> = copies
            .map(|copy| (self.release_carrying(copy, story), copy))
            .collect();
        copies.sort_by_key(|&(tag, _)| Reverse(tag.map(|tag| self.releases.version(tag))));
        let describe = |(tag, copy): (Option<TagId>, EntryId)| match (tag, self.first_release(copy))
        {
            (Some(tag), _) => self.releases.name(tag).to_owned(),
            (None, Some(_)) => format!("{} (reverted)", self.name(copy)),
            (None, None) => format!("{} (unreleased)", self.name(copy)),
        };
        let mut places: Vec<_> = copies.into_iter().map(describe).collect();
        places.dedup();
        (!places.is_empty()).then(|| format!("backported to {}", places.join(", ")))
    }
}
