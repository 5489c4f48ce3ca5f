//! Finds the tag that a bare version such as `8.11.1` means, however the project spells its tags.

use rustc_hash::FxHashMap;

use super::candidate::{Candidate, Role, SeriesId};
use super::series;
use super::tags::{Tag, Tags};
use super::version::Version;
use crate::config::Project;
use crate::history::graph::Position;
use crate::model::ObjectId;

/// A tag before any history is loaded.
pub struct DatedTag<'a> {
    pub name: &'a str,
    pub commit: ObjectId,
    pub seconds: i64,
}

fn bare(typed: &str) -> Option<Version> {
    let is_bare = typed
        .trim_start_matches(['v', 'V'])
        .starts_with(|c: char| c.is_ascii_digit());
    Version::of(typed).filter(|version| is_bare && version.numbers.len() > 1)
}

/// Whether it is a version without any name before it. A lone number is a PR's.
pub fn is_bare_version(typed: &str) -> bool {
    bare(typed).is_some()
}

/// The main series' tag for a version. A revision is settled before the history is loaded, so
/// this sorts the tags by their names and dates alone.
pub fn main_tag_for<'a>(typed: &str, tags: &[DatedTag<'a>], project: &Project) -> Option<&'a str> {
    let wanted = bare(typed)?;
    let mut places = FxHashMap::default();
    let candidate = |tag: &DatedTag<'a>| {
        let next = Position::at(places.len());
        Candidate::new(
            tag.name,
            *places.entry(tag.commit).or_insert(next),
            tag.seconds,
        )
    };
    let mut tags: Vec<_> = tags.iter().map(candidate).collect();
    tags.sort_by_key(|tag| (tag.seconds, tag.tag));
    series::classify(&mut tags, project, &|_| false);
    tags.retain(|tag| tag.series == SeriesId::main() && tag.version.is_same(&wanted));
    let best = tags.iter().min_by_key(|tag| tag.role == Role::Alias)?;
    Some(best.tag)
}

impl Tags {
    /// The tags of any series for a version, those of the main series first.
    pub fn for_version(&self, typed: &str) -> Vec<Tag<'_>> {
        let Some(wanted) = bare(typed) else {
            return Vec::new();
        };
        let is_it = |tag: &Tag<'_>| {
            tag.version() == wanted.numbers
                && Version::of(tag.name()).is_some_and(|it| it.is_same(&wanted))
        };
        let mut tags: Vec<_> = self.iter().filter(is_it).collect();
        tags.sort_by_key(|tag| (!tag.series().is_main(), tag.is_alias()));
        tags
    }
}
