//! The first tag and the first release that contain each commit, by ancestry.

use super::version::Version;
use super::{EntryId, Index};
use crate::commits::{NodeId, Store};
use crate::config::Project;
use crate::history::graph::{Graph, Reached};
use crate::model::{Tip, TipKind};

/// Tags are numbered oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TagId(usize);

struct Tag {
    name: String,
    node: NodeId,
    seconds: i64,
    /// `None` unless the tag is a release.
    version: Option<Version>,
}

pub struct Releases {
    tags: Vec<Tag>,
    first_tag: Reached,
    first_release: Reached,
}

impl Releases {
    pub(super) fn new(
        store: &Store,
        graph: &Graph,
        tips: &[Tip],
        project: &Project,
        saved: Option<[Reached; 2]>,
    ) -> Self {
        let tag = |tip: &Tip| {
            let node = store.ids.find(&tip.target)?;
            let version = match project.is_release(&tip.name) {
                Some(true) => Version::of_final(&tip.name).or(Some(Version {
                    family: String::new(),
                    numbers: Vec::new(),
                })),
                Some(false) => None,
                None => Version::of_final(&tip.name),
            };
            Some(Tag {
                name: tip.name.clone(),
                node,
                seconds: store.first_row(node)?.time().seconds,
                version,
            })
        };
        let mut tags: Vec<_> = tips
            .iter()
            .filter(|tip| tip.kind == TipKind::Tag)
            .filter_map(tag)
            .collect();
        if project.release_tags.is_empty() {
            demote_components(&mut tags);
        }
        // Of tags on one commit, a release comes first, and `v1.2.0` before a moving `v1`.
        tags.sort_by_cached_key(|tag| {
            let precision = tag.version.as_ref().map(|version| {
                (
                    version.numbers.len(),
                    std::cmp::Reverse(version.numbers.clone()),
                )
            });
            (
                tag.seconds,
                graph.position(tag.node),
                std::cmp::Reverse(precision),
                tag.name.clone(),
            )
        });
        let first_among = |counts: fn(&Tag) -> bool| {
            graph.first_to_reach(
                store,
                (0..)
                    .zip(&tags)
                    .filter(|(_, tag)| counts(tag))
                    .map(|(at, tag)| (at, tag.node)),
            )
        };
        let [first_tag, first_release] = saved.unwrap_or_else(|| {
            [
                first_among(|_| true),
                first_among(|tag| tag.version.is_some()),
            ]
        });
        Self {
            tags,
            first_tag,
            first_release,
        }
    }

    pub(super) fn reached(&self) -> [&Reached; 2] {
        [&self.first_tag, &self.first_release]
    }

    pub fn name(&self, tag: TagId) -> &str {
        &self.tags[tag.0].name
    }

    pub fn all(&self) -> impl Iterator<Item = TagId> + use<> {
        (0..self.tags.len()).map(TagId)
    }

    pub(super) fn node(&self, tag: TagId) -> NodeId {
        self.tags[tag.0].node
    }

    pub(super) fn version(&self, tag: TagId) -> &[u64] {
        self.tags[tag.0]
            .version
            .as_ref()
            .map_or(&[], |version| &version.numbers)
    }
}

/// Among many plain versions, a few `helper-0.3.1` made meanwhile are a component's, not the project's.
fn demote_components(tags: &mut [Tag]) {
    let is_plain = |tag: &Tag| {
        tag.version
            .as_ref()
            .map(|version| matches!(&*version.family, "" | "release"))
    };
    let plain: Vec<_> = tags
        .iter()
        .filter(|tag| is_plain(tag) == Some(true))
        .map(|tag| tag.seconds)
        .collect();
    let named = tags
        .iter()
        .filter(|tag| is_plain(tag) == Some(false))
        .count();
    if let Some((first, last)) = plain
        .iter()
        .min()
        .zip(plain.iter().max())
        .filter(|_| plain.len() >= (4 * named).max(10))
    {
        let components = tags
            .iter_mut()
            .filter(|tag| is_plain(tag) == Some(false) && (first..=last).contains(&&tag.seconds));
        components.for_each(|tag| tag.version = None);
    }
}

impl Index {
    pub fn first_tag(&self, id: EntryId) -> Option<TagId> {
        self.releases.first_tag.by(self.entry(id).node).map(TagId)
    }

    pub fn first_release(&self, id: EntryId) -> Option<TagId> {
        self.releases
            .first_release
            .by(self.entry(id).node)
            .map(TagId)
    }

    pub fn tag_contains(&self, tag: TagId, id: EntryId) -> bool {
        self.graph
            .contains(&self.store, self.releases.node(tag), self.entry(id).node)
    }
}
