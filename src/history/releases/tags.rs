//! The first tag and the first release that contain each commit, by ancestry.

use std::cmp::Reverse;

use super::version::Version;
use crate::config::Project;
use crate::history::graph::{Graph, Position};
use crate::model::{Tip, TipKind};
use crate::storage::{Column, FileReader, FileWriter, Lists, Maybe, Miss, Texts, numbering};

numbering! {
    /// Tags are numbered oldest first.
    TagId
}

/// With fewer plain versions than this, a project may simply have changed how it names its tags.
const FEWEST_PLAIN_VERSIONS: usize = 10;
/// Named versions are a component's only where plain ones outnumber them this many times.
const PLAIN_PER_COMPONENT: usize = 4;

struct Candidate<'a> {
    name: &'a str,
    commit: Position,
    seconds: i64,
    /// `None` unless the tag is a release.
    version: Option<Version>,
}

pub struct Tags {
    names: Texts,
    commits: Column<Position>,
    /// Empty for a tag that is no release.
    versions: Lists<u64>,
    /// Both are indexed by `Position`.
    first_tag: Column<Maybe<TagId>>,
    first_release: Column<Maybe<TagId>>,
}

impl Tags {
    pub fn derive(graph: &Graph, tips: &[Tip], project: &Project) -> Self {
        let tips = tips.iter().filter(|tip| tip.kind == TipKind::Tag);
        let mut tags: Vec<_> = tips
            .filter_map(|tip| candidate(graph, tip, project))
            .collect();
        if project.release_tags.is_empty() {
            demote_components(&mut tags);
        }
        // Of tags on one commit, a release comes first, and `v1.2.0` before a moving `v1`.
        tags.sort_by_cached_key(|tag| {
            let numbers = tag.version.as_ref().map(|version| version.numbers.clone());
            let precision = numbers.map(|numbers| (numbers.len(), Reverse(numbers)));
            (tag.seconds, tag.commit, Reverse(precision), tag.name)
        });
        let first_among = |counts: fn(&Candidate<'_>) -> bool| {
            let counted = tags.iter().enumerate().filter(|(_, tag)| counts(tag));
            graph.first_to_reach(counted.map(|(at, tag)| (TagId::at(at), tag.commit)))
        };
        let mut versions = Lists::default();
        for tag in &tags {
            versions.push(tag.version.as_ref().map_or(&[], |version| &version.numbers));
        }
        Self {
            names: tags.iter().map(|tag| tag.name).collect(),
            commits: tags.iter().map(|tag| tag.commit).collect(),
            versions,
            first_tag: first_among(|_| true).into(),
            first_release: first_among(|tag| tag.version.is_some()).into(),
        }
    }

    pub fn write<'a>(&'a self, file: &mut FileWriter<'a>) {
        self.names.write(file, "tag names");
        file.column("tag commits", &self.commits);
        self.versions.write(file, "tag versions");
        file.column("first tags", &self.first_tag);
        file.column("first releases", &self.first_release);
    }

    pub fn read(file: &mut FileReader, graph: &Graph) -> Result<Self, Miss> {
        let names = Texts::read(file, "tag names")?;
        let (count, commits) = (names.len(), graph.len());
        let names_tag = move |tag: &Maybe<TagId>| tag.fits(count);
        Ok(Self {
            names,
            commits: file
                .column("tag commits")?
                .requiring(move |commit: &Position| commit.index() < commits),
            versions: Lists::read(file, "tag versions")?,
            first_tag: file.column("first tags")?.requiring(names_tag),
            first_release: file.column("first releases")?.requiring(names_tag),
        })
    }

    pub fn get(&self, id: TagId) -> Tag<'_> {
        Tag { tags: self, id }
    }

    pub fn iter(&self) -> impl Iterator<Item = Tag<'_>> {
        (0..self.names.len()).map(|at| self.get(TagId::at(at)))
    }

    pub fn first_tag(&self, commit: Position) -> Option<Tag<'_>> {
        Some(self.get(self.first_tag.get(commit.index()).get()?))
    }

    pub fn first_release(&self, commit: Position) -> Option<Tag<'_>> {
        Some(self.get(self.first_release.get(commit.index()).get()?))
    }
}

#[derive(Clone, Copy)]
pub struct Tag<'a> {
    tags: &'a Tags,
    id: TagId,
}

impl PartialEq for Tag<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<'a> Tag<'a> {
    pub fn id(self) -> TagId {
        self.id
    }

    pub fn name(self) -> &'a str {
        self.tags.names.text(self.id.index())
    }

    pub fn version(self) -> &'a [u64] {
        self.tags.versions.get(self.id.index())
    }

    pub(in crate::history) fn commit(self) -> Position {
        *self.tags.commits.get(self.id.index())
    }
}

fn candidate<'a>(graph: &Graph, tip: &'a Tip, project: &Project) -> Option<Candidate<'a>> {
    let commit = graph.find(&tip.target)?;
    let version = match project.is_release(&tip.name) {
        Some(true) => Some(Version::of_final(&tip.name).unwrap_or_default()),
        Some(false) => None,
        None => Version::of_final(&tip.name),
    };
    Some(Candidate {
        name: &tip.name,
        commit,
        seconds: graph.first_row(commit)?.time().seconds,
        version,
    })
}

/// Among many plain versions, a few such as `helper-0.3.1` that were made meanwhile are a
/// component's, and not the project's.
fn demote_components(tags: &mut [Candidate<'_>]) {
    let is_plain = |tag: &Candidate<'_>| {
        let version = tag.version.as_ref()?;
        Some(matches!(&*version.family, "" | "release"))
    };
    let plain = tags.iter().filter(|tag| is_plain(tag) == Some(true));
    let plain: Vec<_> = plain.map(|tag| tag.seconds).collect();
    let named = tags
        .iter()
        .filter(|tag| is_plain(tag) == Some(false))
        .count();
    let Some((first, last)) = plain.iter().min().zip(plain.iter().max()) else {
        return;
    };
    if plain.len() >= (PLAIN_PER_COMPONENT * named).max(FEWEST_PLAIN_VERSIONS) {
        for tag in tags {
            if is_plain(tag) == Some(false) && (first..=last).contains(&&tag.seconds) {
                tag.version = None;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::history::sample::Sample;

    /// Whether named tags that follow the first plain version count as releases.
    fn named_tags_are_releases(plain: usize, named: usize) -> bool {
        let mut sample = Sample::default();
        sample.land("Start");
        sample.tag("v1.0.0");
        for nth in 0..named {
            sample.land(&format!("Mend the helper (#{})", nth + 1));
            sample.tag(&format!("helper-0.{nth}.0"));
        }
        for nth in 1..plain {
            sample.land("Release");
            sample.tag(&format!("v1.{nth}.0"));
        }
        let history = sample.history();
        let first = history.pull(1).unwrap().first_release().unwrap();
        first.name() == "helper-0.0.0"
    }

    #[test]
    fn a_components_tags_need_ten_plain_versions_and_four_to_one() {
        assert!(named_tags_are_releases(9, 1) && !named_tags_are_releases(10, 1));
        assert!(named_tags_are_releases(11, 3) && !named_tags_are_releases(12, 3));
    }
}
