//! The terms that are about releases and packages.

use anyhow::{Result, bail};

use super::terms::{Filter, Query, Slow};
use crate::git::Repo;
use crate::history::{EntryRef, History, Series, Tag};
use crate::story::{Revision, State};
use crate::text;

/// The tags that a `release:` term names.
pub struct Releases<'a>(Vec<Tag<'a>>);

impl<'a> Releases<'a> {
    pub fn named(history: &'a History, typed: &str) -> Result<Self> {
        let named = tags_named(history, typed)?.into_iter();
        let mut tags: Vec<_> = named.flat_map(Tag::synonyms).collect();
        tags.sort_by_key(|tag| (tag.series().id(), tag.id()));
        tags.dedup();
        Ok(Self(tags))
    }

    /// Whether an entry is new in one of them, by ancestry or by any other route.
    pub fn first_had(&self, entry: EntryRef<'a>) -> bool {
        let mut by_series = self.0.chunk_by(|a, b| a.series() == b.series());
        by_series.any(|tags| {
            let series = tags[0].series();
            let firsts = [entry.first_release_in(series), entry.first_tag_in(series)];
            let came = |tag: &Tag<'_>| entry.state_at(&Revision::tag(*tag)) != State::Missing;
            let mut firsts = firsts.iter().flatten().filter(|it| tags.contains(it));
            (firsts.any(came) || entry.first_shipped_in(tags)) && entry.series().contains(&series)
        })
    }
}

/// The tag with that name, with or without its `v`. Failing that, `1.5` is every `v1.5.x`, and a
/// package's name is all its tags.
fn tags_named<'a>(history: &'a History, typed: &str) -> Result<Vec<Tag<'a>>> {
    let plain = |name: &str| name.to_lowercase().trim_start_matches('v').to_owned();
    let (wanted, package) = (plain(typed), typed.to_lowercase());
    let of_version = history
        .tag_for_version(typed)
        .filter(|tag| tag.series().is_main());
    let line = format!("{wanted}.");
    let tests: [&dyn Fn(&Tag<'_>) -> bool; 4] = [
        &|tag| plain(tag.name()) == wanted,
        &|tag| plain(tag.name()).starts_with(&line),
        &|tag| Some(*tag) == of_version,
        &|tag| tag.series().name() == package,
    ];
    for test in tests {
        let tags: Vec<_> = history.tags().filter(test).collect();
        if !tags.is_empty() {
            return Ok(tags);
        }
    }
    match text::nearest(typed, history.tags().map(Tag::name)) {
        Some(nearest) => {
            bail!("no tag is named '{typed}' in 'release:{typed}'; the nearest is {nearest}")
        }
        None => bail!("no tag is named '{typed}': this repository has none; run git fetch --tags"),
    }
}

impl Query {
    /// The series of the tag in its `release:` term.
    pub fn tagged_series<'a>(&self, history: &'a History) -> Option<Series<'a>> {
        self.filters().find_map(|filter| match filter {
            (Filter::Slow(Slow::Release(name)), false) => {
                Some(tags_named(history, name).ok()?.first()?.series())
            }
            _ => None,
        })
    }

    /// The package that it names by a tag or a folder, or else the main series.
    pub fn series<'a>(&self, repo: &Repo, history: &'a History) -> Series<'a> {
        let by_tag = self.tagged_series(history);
        let by_folder = || {
            // The search itself reports a path that is refused.
            let lists = self
                .pathspecs
                .iter()
                .filter_map(|list| repo.pathspecs(list).ok());
            let lists: Vec<_> = lists.collect();
            let mut packages = lists
                .iter()
                .flat_map(|it| it.anchors())
                .map(|path| history.package_at(path));
            let first = packages.next()??;
            packages.all(|other| other == Some(first)).then_some(first)
        };
        by_tag.or_else(by_folder).unwrap_or(history.main_series())
    }
}
