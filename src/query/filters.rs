//! Turns each filter into a test of one entry.

use anyhow::{Result, bail};

use super::parse::{Filter, Property};
use crate::commits::Flag;
use crate::history::{EntryId, Index, Kind, TagId};
use crate::message::Claim;
use crate::message::title::Layers;
use crate::model::{RefKind, Status};
use crate::text;

type Passes<'a> = Box<dyn Fn(EntryId) -> bool + 'a>;

pub fn compile<'a>(
    index: &'a Index,
    filter: &'a Filter,
    touched: &'a dyn Fn(&str, EntryId) -> bool,
) -> Result<Passes<'a>> {
    Ok(match filter {
        Filter::Author(name) => {
            let named: Vec<_> = index
                .folded_names()
                .iter()
                .map(|known| known.contains(name))
                .collect();
            // People know a colleague by name as often as by login.
            let wrote = move |id| {
                let tip = index
                    .merged(id)
                    .last()
                    .and_then(|&node| index.store.first_row(node));
                named[index.entry(id).author.index()]
                    || tip.is_some_and(|row| named[row.git_author().index()] && name.contains(' '))
            };
            Box::new(wrote)
        }
        Filter::Since(bound) => Box::new(move |id| bound.is_reached_at(index.row(id).time())),
        Filter::Until(bound) => Box::new(move |id| !bound.is_reached_at(index.row(id).time())),
        Filter::Path(path) => Box::new(move |id| touched(path, id)),
        Filter::Release(name) => {
            let tags = tags_named(index, name)?;
            Box::new(move |id| {
                let firsts = [index.first_release(id), index.first_tag(id)]
                    .into_iter()
                    .flatten();
                firsts
                    .chain(index.shipped_in(id))
                    .any(|tag| tags.binary_search(&tag).is_ok())
            })
        }
        Filter::Is(property) => property_test(index, *property),
    })
}

fn property_test(index: &Index, property: Property) -> Passes<'_> {
    let claims = move |id, kind: RefKind| {
        index
            .citations_of(id)
            .any(|citation| citation.claim.kind() == kind)
    };
    match property {
        Property::Pull => Box::new(|id| index.entry(id).kind == Kind::Pull),
        Property::Direct => Box::new(|id| index.entry(id).kind == Kind::Direct),
        Property::Fix => Box::new(|id| {
            index
                .citations_of(id)
                .any(|citation| matches!(citation.claim, Claim::Fixes | Claim::MayFix))
        }),
        Property::Revert => Box::new(move |id| {
            let titled_so = || {
                index.title_row(id).undoes_key != 0 && Layers::of(index.title(id)).depth % 2 == 1
            };
            !index.reverted_by(id).is_empty() || claims(id, RefKind::Reverts) || titled_so()
        }),
        Property::Reverted => {
            Box::new(|id| matches!(index.status(id), Status::Reverted | Status::PartlyReverted))
        }
        Property::Backport => Box::new(move |id| {
            index.originals(id).next().is_some() || claims(id, RefKind::Backports)
        }),
        Property::Unreleased => Box::new(|id| index.first_release(id).is_none()),
        Property::HasNote => Box::new(|id| index.row(id).has(Flag::HasNote)),
    }
}

/// The tag with that name, with or without its `v`; failing that, the series, so that `1.5` is every `v1.5.x`.
fn tags_named(index: &Index, typed: &str) -> Result<Vec<TagId>> {
    let plain = |name: &str| name.to_lowercase().trim_start_matches('v').to_owned();
    let (releases, wanted) = (&index.releases, plain(typed));
    let series = format!("{wanted}.");
    let tests: [&dyn Fn(&str) -> bool; 2] =
        [&|name| name == wanted, &|name| name.starts_with(&series)];
    for test in tests {
        let tags: Vec<_> = releases
            .all()
            .filter(|&tag| test(&plain(releases.name(tag))))
            .collect();
        if !tags.is_empty() {
            return Ok(tags);
        }
    }
    match text::nearest(typed, releases.all().map(|tag| releases.name(tag))) {
        Some(nearest) => {
            bail!("no tag is named '{typed}' in 'release:{typed}'; the nearest is {nearest}")
        }
        None => bail!("no tag is named '{typed}': this repository has none; run git fetch --tags"),
    }
}
