//! What "this repository" is: its forge, its names past and present, and its tracker's keys.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::entries::Entries;
use super::foreign::Pace;
use crate::commits::{PersonId, Row, Store};
use crate::config::Project;
use crate::message::{Claim, Form, Place};
use crate::model::Platform;

/// Standards and product names that look like a tracker's keys.
const NOT_TRACKERS: &[&str] = &[
    "UTF", "UCS", "SHA", "SHA2", "SHA3", "MD", "CRC", "AES", "RSA", "HMAC", "CVE", "CWE", "GHSA",
    "RUSTSEC", "ISO", "IEC", "IEEE", "RFC", "PEP", "KEP", "BIP", "FIPS", "ECMA", "ES", "UA", "GH",
    "PR", "X86", "ARM", "AVX", "HTTP", "TLS", "GPL", "LGPL", "AGPL", "BSD", "MPL", "CP", "GCC",
    "LLVM", "JDK", "RHEL", "SHAKE", "KEM", "DSA", "RC", "UTC", "GMT", "BASE", "WIN", "PKCS",
    "SP800",
];
/// A prefix is a tracker's once its keys in titles weigh this much.
const KEY_EVIDENCE: u32 = 3;

pub struct Home {
    pub project: Project,
    /// The forge of messages whose format names none.
    pub platform: Platform,
    /// The forge that the remote's addresses are built for.
    pub(super) site_platform: Platform,
    pub(super) learned: Learned,
}

/// What the history itself tells.
#[derive(Serialize, Deserialize)]
pub struct Learned {
    /// The forge that most recent messages come from.
    written_on: Option<Platform>,
    names: Vec<String>,
    owners: Vec<String>,
    trackers: Vec<String>,
}

/// How often a spelled-out repository's numbers kept pace with this one's.
#[derive(Default)]
struct Fit {
    near: u32,
    cited: u32,
    named_itself: bool,
}

#[derive(Default)]
struct Survey<'a> {
    fits: FxHashMap<&'a str, Fit>,
    /// GitHub's revert button makes its branch in the repository itself, whatever that was called then.
    revert_branch_owners: FxHashMap<PersonId, u32>,
    keys: FxHashMap<&'a str, u32>,
}

impl Home {
    pub(super) fn learn(store: &Store, entries: &Entries, pace: &Pace, project: Project) -> Self {
        let site = project.site.as_ref();
        let recent = entries
            .ids()
            .filter(|&id| entries.get(id).nested_in.is_none())
            .filter_map(|id| entries.get(id).platform);
        let written_on = most_common(recent.take(200));
        let mut names: Vec<_> = site
            .map(|site| site.path.clone())
            .into_iter()
            .chain(project.former_names.clone())
            .collect();
        let leaf = site.map(|site| last_segment(&site.path));

        let mut survey = Survey::default();
        for entry in entries
            .ids()
            .map(|id| entries.get(id))
            .filter(|entry| entry.nested_in.is_none() && entry.on_branch)
        {
            let could_be_ours =
                |name: &str| leaf.is_none_or(|leaf| last_segment(name).eq_ignore_ascii_case(leaf));
            survey.add(store.row(entry.row), pace, |name| {
                !names.iter().any(|known| known == name) && could_be_ours(name)
            });
        }
        let mut fitting: Vec<_> = survey
            .fits
            .into_iter()
            .filter(|(_, fit)| 2 * fit.near > fit.cited)
            .collect();
        fitting.sort_by_key(|(name, fit)| (std::cmp::Reverse((fit.named_itself, fit.near)), *name));
        let leaf = leaf.or(fitting
            .first()
            .filter(|(_, fit)| fit.named_itself || fit.near >= 3)
            .map(|(name, _)| last_segment(name)));
        // One citation of `someone/kite` is more likely a fork than a former name.
        let is_former = |name: &str, fit: &Fit| {
            fit.named_itself
                || (fit.near >= 3
                    && leaf.is_some_and(|leaf| last_segment(name).eq_ignore_ascii_case(leaf)))
        };
        names.extend(
            fitting
                .iter()
                .filter(|(name, fit)| is_former(name, fit))
                .map(|(name, _)| (*name).to_owned()),
        );

        let reverts: u32 = survey.revert_branch_owners.values().sum();
        let frequent = survey
            .revert_branch_owners
            .into_iter()
            .filter(|&(_, count)| count >= 10 && 5 * count >= reverts);
        let mut owners: Vec<_> = frequent
            .map(|(person, _)| store.people()[person.index()].name.clone())
            .collect();
        names.extend(
            owners
                .iter()
                .filter_map(|owner| Some(format!("{owner}/{}", leaf?))),
        );
        owners.extend(
            names
                .iter()
                .filter_map(|name| Some(name.split_once('/')?.0.to_owned())),
        );

        let mut weights: FxHashMap<&str, u32> = FxHashMap::default();
        survey
            .keys
            .iter()
            .for_each(|(key, weight)| *weights.entry(key_prefix(key)).or_default() += weight);
        let trackers = weights
            .into_iter()
            .filter(|&(prefix, weight)| weight >= KEY_EVIDENCE && !NOT_TRACKERS.contains(&prefix));
        let trackers = trackers.map(|(prefix, _)| prefix.to_owned()).collect();
        Self::new(
            project,
            Learned {
                written_on,
                names,
                owners,
                trackers,
            },
        )
    }

    pub(super) fn new(project: Project, learned: Learned) -> Self {
        let hosted_on = project
            .platform
            .or(project.site.as_ref().and_then(|site| site.platform));
        let site_platform = hosted_on.or(learned.written_on).unwrap_or(Platform::GitHub);
        Self {
            platform: learned.written_on.unwrap_or(site_platform),
            site_platform,
            learned,
            project,
        }
    }

    /// Whether a spelled-out repository is this one. No spelling at all means this one too.
    pub fn is_own(&self, repo: &str) -> bool {
        // Forges read a lone word as the owner or as the project, and fill in the other.
        let is_named = |name: &String| {
            [
                name,
                last_segment(name),
                name.split('/').next().unwrap_or(name),
            ]
            .iter()
            .any(|part| part.eq_ignore_ascii_case(repo))
        };
        repo.is_empty() || self.learned.names.iter().any(is_named)
    }

    pub(super) fn is_owner(&self, login: &str) -> bool {
        self.learned
            .owners
            .iter()
            .any(|owner| owner.eq_ignore_ascii_case(login))
    }

    /// For a key in upper case.
    pub fn is_tracker_key(&self, key: &str) -> bool {
        self.learned
            .trackers
            .iter()
            .any(|prefix| prefix == key_prefix(key))
    }
}

impl<'a> Survey<'a> {
    fn add(&mut self, row: Row<'a>, pace: &Pace, is_candidate: impl Fn(&str) -> bool) {
        let mut note = |name: &'a str, number: u32, named_itself: bool| {
            let typical = pace.typical(row.time().seconds, None).unwrap_or(0);
            let fit = self.fits.entry(name).or_default();
            fit.cited += 1;
            fit.near +=
                u32::from((typical / 2..=typical + typical / 4 + 10).contains(&number.into()));
            fit.named_itself |= named_itself;
        };
        if let Some(number) = row.number().filter(|_| !row.repo().is_empty()) {
            note(row.repo(), number, true);
        }
        for (cited, claim, place) in (0..row.ref_count()).filter_map(|at| row.reference(at)) {
            match (cited.form, place) {
                (Form::Key, Place::Title) => {
                    let after = row.title().trim_start_matches('[').strip_prefix(cited.name);
                    let weight = after.map_or(1, |after| {
                        if after.starts_with([':', ']']) {
                            KEY_EVIDENCE
                        } else {
                            2
                        }
                    });
                    let known = self.keys.entry(cited.name).or_default();
                    *known = weight.max(*known);
                }
                (Form::Key | Form::Commit, _) => {}
                (_, Place::Branch) if claim == Claim::Reverts => {
                    row.login().into_iter().for_each(|owner| {
                        *self.revert_branch_owners.entry(owner).or_default() += 1
                    });
                }
                _ if cited.name.contains('/') && is_candidate(cited.name) => {
                    note(cited.name, cited.number, false)
                }
                _ => {}
            }
        }
    }
}

fn last_segment(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

fn key_prefix(key: &str) -> &str {
    key.split('-').next().unwrap_or(key)
}

fn most_common(platforms: impl Iterator<Item = Platform>) -> Option<Platform> {
    let seen: Vec<_> = platforms.collect();
    seen.iter()
        .rev()
        .copied()
        .max_by_key(|platform| seen.iter().filter(|&other| other == platform).count())
}
