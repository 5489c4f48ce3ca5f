//! Sorts tags into the main series, packages and aliases, by their names, commits and dates alone.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bytemuck::{CheckedBitPattern, NoUninit};
use rustc_hash::{FxHashMap, FxHashSet};

use super::version::{Maturity, Version};
use crate::config::Project;
use crate::history::graph::Position;
use crate::storage::numbering;

numbering! {
    /// The main series is the first, and the packages follow.
    SeriesId
}

impl SeriesId {
    pub fn main() -> Self {
        Self::at(0)
    }
}

const YEAR: i64 = 365 * 86_400;
/// A series with this many `1.2.0-3` and no `1.2.0` at all counts its releases that way.
const FEWEST_REBUILDS: usize = 10;
/// A new series with this many releases, over a year in which the plain one had none, has replaced it.
const FEWEST_TO_TAKE_OVER: usize = 10;
/// A project that renames its tags may still make a few under the old name, for its older lines.
const NEW_PER_STRAGGLER: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Role {
    Release,
    PreRelease,
    /// Another name for a tag of the main series.
    Alias,
    /// It is no version.
    Other,
}

pub struct Candidate<'a> {
    pub tag: &'a str,
    pub commit: Position,
    pub seconds: i64,
    pub version: Version,
    pub role: Role,
    pub series: SeriesId,
}

impl<'a> Candidate<'a> {
    pub fn new(tag: &'a str, commit: Position, seconds: i64) -> Self {
        let version = Version::of(tag);
        Self {
            role: match &version {
                Some(version) if version.maturity == Maturity::Final => Role::Release,
                Some(_) => Role::PreRelease,
                None => Role::Other,
            },
            version: version.unwrap_or_default(),
            series: SeriesId::main(),
            tag,
            commit,
            seconds,
        }
    }
}

#[derive(Default)]
pub struct Catalogue {
    /// Both are indexed by `SeriesId`. A folder is empty unless the user has named it.
    pub names: Vec<String>,
    pub folders: Vec<String>,
    /// No tag is plainly the project's own, so the busiest package stands in.
    pub main_is_guessed: bool,
}

/// The tags with one name before their versions, as places in a list that is sorted oldest first.
type Families = BTreeMap<String, Vec<usize>>;

/// Sets the role and series of each tag. They come oldest first.
pub fn classify(tags: &mut [Candidate<'_>], project: &Project) -> Catalogue {
    let mut catalogue = Catalogue {
        names: vec![String::new()],
        folders: vec![String::new()],
        main_is_guessed: false,
    };
    let families = apply_settings(tags, project, &mut catalogue);
    for family in families.values() {
        promote_rebuilds(tags, family);
        demote_variants(tags, family);
    }
    let plain = families.get("").map_or(&[][..], Vec::as_slice);
    mark_second_names(tags, plain);
    let own_name = project.site.as_ref().map(|site| site.path.to_lowercase());
    let is_own = |name: &str| own_name.as_deref().map(leaf) == Some(leaf(name));
    let mut named: Vec<_> = families
        .iter()
        .filter(|(name, _)| !name.is_empty())
        .collect();
    named.retain(|(_, family)| !mark_if_aliases(tags, family, plain));

    let releases = |family: &[usize]| -> Vec<&Candidate<'_>> {
        let all = family.iter().map(|&at| &tags[at]);
        all.filter(|tag| tag.role == Role::Release).collect()
    };
    let plain_releases = releases(plain);
    let successor = (named.iter())
        .filter(|(name, family)| takes_over(&releases(family), &plain_releases, is_own(name)))
        .max_by_key(|(name, family)| (is_own(name), releases(family).len(), Reverse(*name)))
        .map(|&(name, _)| name);
    named.retain(|&(name, family)| {
        let (named, plain) = (releases(family), &plain_releases);
        let is_main =
            is_former_name(&named, plain) || (is_own(name) && fits_between(&named, plain));
        successor == Some(name) || !is_main
    });
    for (name, family) in named {
        if successor == Some(name) {
            catalogue.names[0].clone_from(name);
            catalogue.main_is_guessed = !is_own(name);
            continue;
        }
        let series = catalogue.add(name, "");
        family.iter().for_each(|&at| tags[at].series = series);
    }
    catalogue
}

impl Catalogue {
    fn add(&mut self, name: &str, folder: &str) -> SeriesId {
        self.names.push(name.to_owned());
        self.folders.push(folder.to_owned());
        SeriesId::at(self.names.len() - 1)
    }
}

/// `reel` for `@acme/reel` and for `crates/reel`.
pub fn leaf(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

/// Settles the tags that the user's settings speak of, and returns the rest.
fn apply_settings(
    tags: &mut [Candidate<'_>],
    project: &Project,
    catalogue: &mut Catalogue,
) -> Families {
    let mut families = Families::new();
    let mut by_folder = FxHashMap::default();
    for (at, tag) in tags.iter_mut().enumerate() {
        let is_release = project.is_release(tag.tag);
        match is_release {
            Some(true) => tag.role = Role::Release,
            Some(false) if tag.role == Role::Release => tag.role = Role::PreRelease,
            _ => {}
        }
        if let Some(folder) = project.folder_of_tag(tag.tag) {
            let add = || catalogue.add(&tag.version.name, folder);
            tag.series = *by_folder.entry(folder).or_insert_with(add);
        } else if is_release.is_none() && tag.role != Role::Other {
            families
                .entry(tag.version.name.clone())
                .or_default()
                .push(at);
        }
    }
    families
}

/// `1.2.0-1` is a release where it follows `1.2.0`, or where all releases are written so.
fn promote_rebuilds(tags: &mut [Candidate<'_>], family: &[usize]) {
    let count = |maturity| {
        let all = family.iter();
        all.filter(|&&at| tags[at].version.maturity == maturity)
            .count()
    };
    let is_the_rule = count(Maturity::Final) == 0 && count(Maturity::Numbered) >= FEWEST_REBUILDS;
    let mut released = FxHashMap::default();
    for &at in family {
        let tag = &mut tags[at];
        match tag.version.maturity {
            Maturity::Final => _ = released.insert(tag.version.numbers.clone(), tag.commit),
            Maturity::Numbered => {
                let earlier = released.get(&tag.version.numbers);
                if is_the_rule || earlier.is_some_and(|&commit| commit != tag.commit) {
                    tag.role = Role::Release;
                }
            }
            Maturity::Early => {}
        }
    }
}

/// `1.2.0+slim` is a release only where there is no `1.2.0`.
fn demote_variants(tags: &mut [Candidate<'_>], family: &[usize]) {
    let is_release = |&&at: &&usize| tags[at].role == Role::Release;
    let (variants, plain): (Vec<usize>, Vec<usize>) = family
        .iter()
        .filter(is_release)
        .partition(|&&at| tags[at].version.is_build);
    for at in variants {
        if plain
            .iter()
            .any(|&other| tags[other].version.numbers == tags[at].version.numbers)
        {
            tags[at].role = Role::PreRelease;
        }
    }
}

/// Beside `v3.5.0`, a moving `v3` and a Go library's `v0.305.0` are other names for it.
fn mark_second_names(tags: &mut [Candidate<'_>], plain: &[usize]) {
    let major = |tag: &Candidate<'_>| tag.version.numbers.first().copied();
    let rank = |tag: &Candidate<'_>| (major(tag), tag.version.numbers.len());
    let mut best = FxHashMap::default();
    for tag in plain.iter().map(|&at| &tags[at]) {
        let known = best
            .entry((tag.commit, tag.role as u8))
            .or_insert(rank(tag));
        *known = rank(tag).max(*known);
    }
    // For each major version, its tags since the first that stood beside a higher one.
    let mut since_first: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for &at in plain {
        let tag = &mut tags[at];
        let best = best[&(tag.commit, tag.role as u8)];
        if major(tag) < best.0 || since_first.contains_key(&major(tag)) {
            since_first.entry(major(tag)).or_default().push(at);
        }
        if rank(tag) < best {
            tag.role = Role::Alias;
        }
    }
    // Now and then such a name lands on a neighbouring commit.
    for run in since_first.values() {
        let aliases = run.iter().filter(|&&at| tags[at].role == Role::Alias);
        if 2 * aliases.count() > run.len() {
            run.iter().for_each(|&at| tags[at].role = Role::Alias);
        }
    }
}

/// A series is an alias when most of its tags stand beside a plain one: any for a Go module, and
/// otherwise one with the same numbers.
fn mark_if_aliases(tags: &mut [Candidate<'_>], family: &[usize], plain: &[usize]) -> bool {
    let plain = plain.iter().map(|&at| &tags[at]);
    let commits: FxHashSet<_> = plain.clone().map(|tag| tag.commit).collect();
    let versions: FxHashSet<_> = plain
        .map(|tag| (tag.commit, &tag.version.numbers))
        .collect();
    let is_beside = |tag: &&Candidate<'_>| match tag.version.is_module {
        true => commits.contains(&tag.commit),
        false => versions.contains(&(tag.commit, &tag.version.numbers)),
    };
    let beside = family.iter().map(|&at| &tags[at]).filter(is_beside).count();
    let are_aliases = 2 * beside > family.len();
    if are_aliases {
        family.iter().for_each(|&at| tags[at].role = Role::Alias);
    }
    are_aliases
}

/// Whether a named series is what the project's own releases are called today.
fn takes_over(named: &[&Candidate<'_>], plain: &[&Candidate<'_>], has_own_name: bool) -> bool {
    let (Some(first), Some(last), Some(last_plain)) = (named.first(), named.last(), plain.last())
    else {
        return plain.is_empty();
    };
    let stragglers = plain.iter().filter(|tag| tag.seconds >= first.seconds);
    let has_replaced =
        NEW_PER_STRAGGLER * stragglers.count() <= named.len() && last.seconds > last_plain.seconds;
    let counts_on = first.version.numbers > last_plain.version.numbers;
    let has_outlasted =
        named.len() >= FEWEST_TO_TAKE_OVER && last.seconds - last_plain.seconds > YEAR;
    has_replaced && (has_own_name || counts_on || has_outlasted)
}

/// Whether the plain versions count on from where a named series ended.
fn is_former_name(named: &[&Candidate<'_>], plain: &[&Candidate<'_>]) -> bool {
    named.last().zip(plain.first()).is_some_and(|(old, new)| {
        old.seconds < new.seconds && old.version.numbers < new.version.numbers
    })
}

/// Whether most named versions lie between the plain ones before and after them. A project may put
/// its name on only some of its tags, but a chart of the same name has numbers of its own.
fn fits_between(named: &[&Candidate<'_>], plain: &[&Candidate<'_>]) -> bool {
    let fits = |tag: &&&Candidate<'_>| {
        let (before, after) = plain.split_at(plain.partition_point(|it| it.seconds < tag.seconds));
        let numbers = &tag.version.numbers;
        before.last().is_none_or(|it| it.version.numbers < *numbers)
            && after.first().is_none_or(|it| *numbers < it.version.numbers)
    };
    2 * named.iter().filter(fits).count() > named.len()
}
