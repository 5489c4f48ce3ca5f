//! Learns this repository's forge, former names and tracker from the entries of the viewed line.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::home::{Learned, key_prefix, last_segment};
use super::trend::NumberTrend;
use crate::commits::{Flag, Row};
use crate::config::Project;
use crate::history::entries::Entries;
use crate::history::graph::Graph;
use crate::message::{Claim, Form, Place, advisory_named};
use crate::model::Platform;

/// Standards and product names that look like a tracker's keys.
#[rustfmt::skip]
const NOT_TRACKERS: &[&str] = &[
    "UTF", "UCS", "SHA", "SHA2", "SHA3", "MD", "CRC", "AES", "RSA", "HMAC", "CVE", "CWE", "GHSA",
    "RUSTSEC", "ISO", "IEC", "IEEE", "RFC", "PEP", "KEP", "BIP", "FIPS", "ECMA", "ES", "UA", "GH",
    "PR", "X86", "ARM", "AVX", "HTTP", "TLS", "GPL", "LGPL", "AGPL", "BSD", "MPL", "CP", "GCC",
    "LLVM", "JDK", "RHEL", "SHAKE", "KEM", "DSA", "RC", "UTC", "GMT", "BASE", "WIN", "PKCS", "SP800",
];

/// A prefix is a tracker's once its different keys in titles weigh this much. One `ABC-12: Title`
/// is enough, since little else is written so. A key that opens a title weighs more than one within it.
const TRACKER_WEIGHT: u32 = 3;
const OPENING_KEY_WEIGHT: u32 = 2;
const INNER_KEY_WEIGHT: u32 = 1;
/// Projects move between forges, so only this many recent PRs vote on which one is in use.
const RECENT_PULLS: usize = 200;
/// One or two citations of `someone/kite` are more likely a fork than a former name.
const FORMER_NAME_CITATIONS: u32 = 3;
/// People also name branches in their forks `revert-12-…`. An owner has this many of them, and at
/// least one in so many of all.
const OWNER_REVERT_BRANCHES: u32 = 10;
const OWNER_REVERT_SHARE: u32 = 5;
/// In a young project, a handful of new issues already outruns the typical number by a large share.
const YOUNG_PROJECT_SLACK: u64 = 10;

/// Whether a cited number could be this repository's at the time: people cite issues of up to half
/// the project's age, and numbers a little ahead of what is being merged.
fn keeps_pace(number: u32, typical: u64) -> bool {
    (typical / 2..=typical + typical / 4 + YOUNG_PROJECT_SLACK).contains(&number.into())
}

/// How the numbers cited under one spelled-out repository compare with this one's.
#[derive(Default)]
struct Fit {
    cited: u32,
    in_pace: u32,
    /// A merge on the viewed line gave this name for its own number.
    named_itself: bool,
}

/// A number that a message gives under a spelled-out repository.
struct Spelled<'a> {
    repo: &'a str,
    number: u32,
    seconds: i64,
    is_own_number: bool,
}

/// What the messages of the viewed line say. It needs no entries, and so is gathered beside that stage.
pub struct Survey<'a> {
    graph: &'a Graph,
    host: Option<Platform>,
    known_names: Vec<String>,
    /// The repository's name without its owner, if there is a remote.
    leaf: Option<&'a str>,
    spelled: Vec<Spelled<'a>>,
    /// GitHub's revert button makes its branch in the repository itself, whatever that was called then.
    revert_branch_owners: FxHashMap<&'a str, u32>,
    key_weights: FxHashMap<&'a str, u32>,
}

pub fn learn(survey: &Survey<'_>, entries: &Entries, trend: &NumberTrend) -> Learned {
    let (host, mut names) = (survey.host, survey.known_names.clone());
    let on_line = || {
        entries
            .iter()
            .filter(|(_, entry)| entry.nested_in().is_none())
    };
    let (leaf, former_names) = survey.former_names(trend);
    let name_on_server = survey.name_on_server();
    names.extend(name_on_server.clone());
    names.extend(former_names);
    let mut owners = survey.former_owners();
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
    let platforms = || on_line().filter_map(|(_, entry)| entry.format.platform());
    let mut forges = Vec::new();
    for platform in platforms() {
        if !forges.contains(&platform) {
            forges.push(platform);
        }
    }
    Learned {
        host,
        forges,
        name_on_server,
        written_on: most_common(platforms().take(RECENT_PULLS).collect()),
        trackers: survey.trackers(),
        names,
        owners,
    }
}

impl<'a> Survey<'a> {
    pub fn of(graph: &'a Graph, project: &'a Project, host: Option<Platform>) -> Self {
        let mut survey = Self {
            graph,
            host,
            known_names: project.names(host),
            leaf: project.site.as_ref().map(|site| last_segment(&site.path)),
            spelled: Vec::new(),
            revert_branch_owners: FxHashMap::default(),
            key_weights: FxHashMap::default(),
        };
        for row in graph
            .line_from(graph.head())
            .flat_map(|commit| graph.rows(commit))
            .map(|id| graph.row(id))
        {
            if row.has(Flag::NamesRepo) || row.has(Flag::CitesByName) {
                survey.add(row);
            }
        }
        survey
    }

    fn add(&mut self, row: Row<'a>) {
        let seconds = row.time().seconds;
        if let Some(number) = row.number().filter(|_| !row.repo().is_empty()) {
            self.spelled.push(Spelled {
                repo: row.repo(),
                number,
                seconds,
                is_own_number: true,
            });
        }
        for (cited, claim, place) in row.references() {
            match (cited.form, place) {
                (Form::Key, _) if advisory_named(cited.name).is_some() => {}
                (Form::Key, Place::Title) => self.weigh_key(cited.name, row.title()),
                (Form::Key | Form::Commit, _) => {}
                (_, Place::Branch) if claim == Claim::Reverts => {
                    if let Some(login) = row.login() {
                        let owner = self.graph.commits().person(login).name;
                        *self.revert_branch_owners.entry(owner).or_default() += 1;
                    }
                }
                _ if self.could_be_former_name(cited.name) => {
                    self.spelled.push(Spelled {
                        repo: cited.name,
                        number: cited.number,
                        seconds,
                        is_own_number: false,
                    });
                }
                _ => {}
            }
        }
    }

    /// GitLab's groups nest, so only a merge request tells a sub-path from a group.
    fn name_on_server(&self) -> Option<String> {
        let newest = self.spelled.iter().find(|it| it.is_own_number)?.repo;
        let before = self.known_names.first()?.strip_suffix(newest)?;
        (before.ends_with('/') && newest.contains('/')).then(|| newest.to_owned())
    }

    fn could_be_former_name(&self, name: &str) -> bool {
        let has_leaf = |leaf: &str| last_segment(name).eq_ignore_ascii_case(leaf);
        name.contains('/')
            && self.leaf.is_none_or(has_leaf)
            && !self.known_names.iter().any(|known| known == name)
    }

    fn fits(&self, trend: &NumberTrend) -> FxHashMap<&'a str, Fit> {
        let mut fits: FxHashMap<_, Fit> = FxHashMap::default();
        for spelled in &self.spelled {
            let typical = trend.typical(spelled.seconds, None).unwrap_or(0);
            let fit = fits.entry(spelled.repo).or_default();
            fit.cited += 1;
            fit.in_pace += u32::from(keeps_pace(spelled.number, typical));
            fit.named_itself |= spelled.is_own_number;
        }
        fits
    }

    fn weigh_key(&mut self, key: &'a str, title: &str) {
        let weight = match title.trim_start_matches('[').strip_prefix(key) {
            Some(after) if after.starts_with([':', ']']) => TRACKER_WEIGHT,
            Some(_) => OPENING_KEY_WEIGHT,
            None => INNER_KEY_WEIGHT,
        };
        let known = self.key_weights.entry(key).or_default();
        *known = weight.max(*known);
    }

    /// Also returns the repository's name without its owner, which is learned if there is no remote.
    fn former_names(&self, trend: &NumberTrend) -> (Option<&'a str>, Vec<String>) {
        let fits = self.fits(trend);
        let fits = fits.iter().map(|(&name, fit)| (name, fit));
        let mut fitting: Vec<_> = fits
            .filter(|(_, fit)| 2 * fit.in_pace > fit.cited)
            .collect();
        fitting.sort_by_key(|&(name, fit)| (Reverse((fit.named_itself, fit.in_pace)), name));
        let is_often_cited = |fit: &Fit| fit.in_pace >= FORMER_NAME_CITATIONS;
        let best = fitting.first();
        let best = best.filter(|(_, fit)| fit.named_itself || is_often_cited(fit));
        let leaf = self.leaf.or(best.map(|(name, _)| last_segment(name)));
        fitting.retain(|(name, fit)| {
            let has_leaf = leaf.is_some_and(|leaf| last_segment(name).eq_ignore_ascii_case(leaf));
            fit.named_itself || (is_often_cited(fit) && has_leaf)
        });
        (
            leaf,
            fitting.iter().map(|&(name, _)| name.to_owned()).collect(),
        )
    }

    fn former_owners(&self) -> Vec<String> {
        let all: u32 = self.revert_branch_owners.values().sum();
        let is_owner =
            |count: u32| count >= OWNER_REVERT_BRANCHES && OWNER_REVERT_SHARE * count >= all;
        let owners = self.revert_branch_owners.iter();
        let owners = owners.filter(|&(_, &count)| is_owner(count));
        owners.map(|(&owner, _)| owner.to_owned()).collect()
    }

    fn trackers(&self) -> Vec<String> {
        let mut weights: FxHashMap<&str, u32> = FxHashMap::default();
        for (key, weight) in &self.key_weights {
            *weights.entry(key_prefix(key)).or_default() += weight;
        }
        weights
            .retain(|prefix, weight| *weight >= TRACKER_WEIGHT && !NOT_TRACKERS.contains(prefix));
        weights.into_keys().map(str::to_owned).collect()
    }
}

/// Of equally common ones, the most recent wins.
fn most_common(newest_first: Vec<Platform>) -> Option<Platform> {
    let count = |one: &Platform| newest_first.iter().filter(|&other| other == one).count();
    newest_first.iter().rev().copied().max_by_key(count)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::history::History;
    use crate::history::sample::Sample;

    fn history_of(messages: impl IntoIterator<Item = String>) -> History {
        let mut sample = Sample::default();
        messages
            .into_iter()
            .for_each(|message| _ = sample.land(&message));
        sample.history()
    }

    #[test]
    fn a_number_keeps_pace_from_half_the_typical_one_to_a_little_past_it() {
        let verdicts = [499, 500, 1260, 1261].map(|number| keeps_pace(number, 1000));
        assert_eq!(verdicts, [false, true, true, false]);
    }

    #[test]
    fn a_former_name_takes_three_citations() {
        let is_learned = |count| {
            let cite = |nth| format!("Mend (#{})\n\nFixes oldco/kite#{}", 100 + nth, 90 + nth);
            history_of((0..count).map(cite)).home().is_own("oldco/kite")
        };
        assert!(!is_learned(2) && is_learned(3));
    }

    #[test]
    fn a_former_owner_takes_ten_revert_branches_and_a_fifth_of_all() {
        let is_learned = |own: u32, others: u32| {
            let revert = |nth: u32| {
                let owner = if nth < own {
                    "oldco".to_owned()
                } else {
                    format!("fork{nth}")
                };
                format!(
                    "Merge pull request #{} from {owner}/revert-5000-x\n\nUndo",
                    nth + 1
                )
            };
            history_of((0..own + others).map(revert))
                .home()
                .is_own("oldco/kite")
        };
        assert!(!is_learned(9, 0) && is_learned(10, 0));
        assert!(is_learned(10, 40) && !is_learned(10, 41));
    }

    #[test]
    fn a_tracker_is_known_by_where_its_keys_stand_in_titles() {
        let is_tracker = |titles: &[&str]| {
            let history = history_of(titles.iter().map(|&title| title.to_owned()));
            history.home().is_tracker_key("KITE-9")
        };
        assert!(is_tracker(&["KITE-1: Mend"]) && !is_tracker(&["KITE-1 is mended"]));
        assert!(is_tracker(&["KITE-1 is mended", "Mend KITE-2"]));
        assert!(!is_tracker(&["Mend KITE-1", "Mend KITE-2"]));
        assert!(is_tracker(&["Mend KITE-1", "Mend KITE-2", "Mend KITE-3"]));
    }

    #[test]
    fn the_forge_in_use_is_that_of_most_of_the_last_200_pulls() {
        let platform = |moved: u32| {
            let old = (1..=500).map(|number| format!("Mend (#{number})"));
            let new = (1..=moved).map(|number| format!("Merged PR {number}: Mend"));
            history_of(old.chain(new)).home().platform()
        };
        assert_eq!(
            (platform(99), platform(100)),
            (Platform::GitHub, Platform::Azure)
        );
    }
}
