//! Sorts tags into the main series, packages and aliases, by their names, commits and dates.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::aliases::{mark_aliases, mark_second_names};
use super::candidate::{Candidate, Role, SeriesId};
use super::renames::{HasFolder, fits_between, holds_older_lines, is_former_name, takes_over};
use super::version::Maturity;
use crate::config::Project;

/// A series with this many `1.2.0-3` and no `1.2.0` at all counts its releases that way.
const FEWEST_REBUILDS: usize = 10;

#[derive(Default)]
pub struct Catalogue {
    /// Both are indexed by `SeriesId`. A folder is empty unless the user has named it.
    pub names: Vec<String>,
    pub folders: Vec<String>,
    /// Packages that are released with the main series, and only now and then by themselves.
    pub followers: Vec<SeriesId>,
    /// No tag is plainly the project's own, so the busiest package stands in.
    pub main_is_guessed: bool,
}

/// The tags with one name before their versions, as places in a list that is sorted oldest first.
type Families = BTreeMap<String, Vec<usize>>;

/// Sets the role and series of each tag. They come oldest first.
pub fn classify(
    tags: &mut [Candidate<'_>],
    project: &Project,
    has_folder: HasFolder<'_>,
) -> Catalogue {
    let mut catalogue = Catalogue {
        names: vec![String::new()],
        folders: vec![String::new()],
        ..Catalogue::default()
    };
    let own_name = project.site.as_ref().map(|site| site.path.to_lowercase());
    // The tags may put an owner before it, as in `acme-kite-1.0`.
    let is_own = |name: &str| {
        let before = own_name
            .as_deref()
            .and_then(|own| leaf(name).strip_suffix(leaf(own)));
        before.is_some_and(|before| before.is_empty() || before.ends_with(['-', '_']))
    };
    drop_repeated_majors(tags, is_own);
    let families = apply_settings(tags, project, &mut catalogue);
    for family in families.values() {
        promote_rebuilds(tags, family);
        demote_variants(tags, family);
    }
    let plain = families.get("").map_or(&[][..], Vec::as_slice);
    mark_second_names(tags, plain);
    let mut named: Vec<_> = families
        .iter()
        .filter(|(name, _)| !name.is_empty())
        .collect();
    named.retain(|(name, family)| {
        if !mark_aliases(tags, family, plain) {
            return true;
        }
        let own: Vec<_> = family
            .iter()
            .filter(|&&at| tags[at].role != Role::Alias)
            .collect();
        if !own.is_empty() {
            let series = catalogue.add(name, "");
            catalogue.followers.push(series);
            own.into_iter().for_each(|&at| tags[at].series = series);
        }
        false
    });

    let releases = |family: &[usize]| -> Vec<&Candidate<'_>> {
        let all = family.iter().map(|&at| &tags[at]);
        all.filter(|tag| tag.role == Role::Release).collect()
    };
    let plain_releases = releases(plain);
    let successor = (named.iter())
        .filter(|(name, family)| {
            takes_over(&releases(family), &plain_releases, is_own(name), has_folder)
        })
        .max_by_key(|(name, family)| (is_own(name), releases(family).len(), Reverse(*name)))
        .map(|&(name, _)| name);
    let mut main = plain_releases;
    main.extend(
        successor
            .into_iter()
            .flat_map(|name| releases(&families[name])),
    );
    main.sort_by_key(|tag| tag.seconds);
    named.retain(|&(name, family)| {
        let named = releases(family);
        let is_akin = successor.is_some_and(|main| last_word(main) == last_word(name));
        let is_main = is_former_name(&named, &main)
            || (is_own(name) && (named.is_empty() || fits_between(&named, &main)))
            || (is_akin && holds_older_lines(&named, &main));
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

fn last_word(name: &str) -> &str {
    name.rsplit(['-', '_', '/']).next().unwrap_or(name)
}

/// Makes one series of `kite1_1.4` and `kite2_2.0`. Where neither the repository's name nor a second
/// major version bears that out, the digit is a part of the name, as in `oauth2-2.0.0`.
fn drop_repeated_majors(tags: &mut [Candidate<'_>], is_own: impl Fn(&str) -> bool) {
    let mut spellings: FxHashMap<String, FxHashSet<String>> = FxHashMap::default();
    for version in tags.iter().map(|tag| &tag.version) {
        if let Some(bare) = version.name_without_major() {
            let names = spellings.entry(bare.to_owned()).or_default();
            names.insert(version.name.clone());
        }
    }
    for version in tags.iter_mut().map(|tag| &mut tag.version) {
        let bare = version.name_without_major();
        if let Some(bare) = bare.filter(|&it| is_own(it) || spellings[it].len() > 1) {
            version.name = bare.to_owned();
        }
    }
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

/// `1.2.0-1` is a release where it follows `1.2.0`, or where all releases are written so. `1.2.0a`
/// is one where it follows `1.2.0`, and `1.2.0-p1` unless `1.2.0` follows it.
fn promote_rebuilds(tags: &mut [Candidate<'_>], family: &[usize]) {
    let count = |maturity| {
        let all = family.iter();
        all.filter(|&&at| tags[at].version.maturity == maturity)
            .count()
    };
    let is_the_rule = count(Maturity::Final) == 0 && count(Maturity::Numbered) >= FEWEST_REBUILDS;
    let finals = family.iter().map(|&at| &tags[at].version);
    let finals = finals.filter(|it| it.maturity == Maturity::Final);
    let finals: FxHashSet<_> = finals.map(|it| it.numbers.clone()).collect();
    let mut released = FxHashMap::default();
    for &at in family {
        let tag = &mut tags[at];
        let earlier = released.get(&tag.version.numbers);
        let follows_final = earlier.is_some_and(|&commit| commit != tag.commit);
        let is_release = match tag.version.maturity {
            Maturity::Final => {
                released.insert(tag.version.numbers.clone(), tag.commit);
                continue;
            }
            Maturity::Numbered => follows_final || is_the_rule,
            Maturity::Lettered => follows_final,
            Maturity::Patched => follows_final || !finals.contains(&tag.version.numbers),
            Maturity::Early => false,
        };
        if is_release {
            tag.role = Role::Release;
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
