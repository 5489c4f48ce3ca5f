//! The default branch and the release branches, and the commits that each of them has.

use std::cmp::Reverse;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::tagged::{self, TOPIC_WORDS};
use crate::config::Project;
use crate::history::graph::{Graph, Position, TRUNK_NAMES};
use crate::message::versioned_name;
use crate::model::{DefaultBranch, Tip, TipKind};
use crate::storage::{Column, FileReader, FileWriter, Lists, Miss, Texts};

/// A word that this many branches have before a version is a product's name, and not a topic's.
const FEWEST_NAMESAKES: usize = 3;
const BRANCHES_PER_WORD: usize = u64::BITS as usize;

/// The default branch comes first if it is known, and then the release branches, newest line first.
pub struct Branches {
    names: Texts,
    tips: Column<Position>,
    lines: Lists<u64>,
    has_default: bool,
    /// Those of every branch, topics too.
    all_tips: Column<Position>,
    /// For each 64 branches and each `Position`, a bit for each branch that has the commit.
    reach: Vec<OnceLock<Vec<u64>>>,
    /// Where each branch left the default one.
    forks: Vec<OnceLock<Option<Position>>>,
}

impl Branches {
    pub fn derive(graph: &Graph, tips: &[Tip], default: &DefaultBranch, project: &Project) -> Self {
        let mut newest = newest_by_name(graph, tips);
        let mut all_tips: Vec<_> = newest.values().map(|&(_, tip)| tip).collect();
        all_tips.sort_unstable();
        let usual = TRUNK_NAMES.iter().copied();
        let usual = usual.max_by_key(|name| newest.get(name).map(|&(seconds, _)| seconds));
        let liked = [
            default.of_remote.as_deref(),
            usual,
            default.checked_out.as_deref(),
        ];
        let default = (liked.into_iter().flatten()).find_map(|name| newest.remove_entry(name));
        // Under git-flow, the releases are on the branch that elsewhere is the default one.
        let released = ["main", "master"]
            .into_iter()
            .find_map(|name| newest.remove_entry(name));
        let released = released.filter(|_| default.is_some_and(|(name, _)| name == "develop"));
        let mut found = release_branches(newest.iter().map(|(&name, &it)| (name, it)), project);
        found.extend(released.map(|(name, (_, tip))| (name, tip, Vec::new())));
        let known = found.iter().map(|&(_, tip, _)| tip);
        let known: Vec<_> = known.chain(default.map(|(_, (_, tip))| tip)).collect();
        let others = newest.iter().map(|(&name, &(_, tip))| (name, tip));
        let by_tags =
            default.map(|_| tagged::lines(graph, tips, project, &known, others.collect()));
        found.extend(by_tags.into_iter().flatten());
        // A project that was merged into this one may have left its branches behind.
        found.retain(|&(_, tip, _)| {
            default.is_none_or(|(_, (_, trunk))| !are_strangers(graph, trunk, tip))
        });
        // `v5` carries on after `v5.3`, and `stable` after any.
        let newest_first = |line: &[u64]| Reverse([line, &[u64::MAX]].concat());
        found.sort_by_cached_key(|(name, _, line)| (newest_first(line), *name));
        found.splice(..0, default.map(|(name, (_, tip))| (name, tip, Vec::new())));
        let mut lines = Lists::default();
        found.iter().for_each(|(.., line)| lines.push(line));
        Self {
            names: found.iter().map(|&(name, ..)| name).collect(),
            tips: found.iter().map(|&(_, tip, _)| tip).collect(),
            has_default: default.is_some(),
            all_tips: all_tips.into(),
            reach: unknown_reach(found.len()),
            forks: vec![OnceLock::new(); found.len()],
            lines,
        }
    }

    pub fn write<'a>(&'a self, file: &mut FileWriter<'a>) {
        self.names.write(file, "branch names");
        file.column("branch tips", &self.tips);
        self.lines.write(file, "branch lines");
        file.value("default branch", self.has_default);
        file.column("all tips", &self.all_tips);
    }

    pub fn read(file: &mut FileReader, graph: &Graph) -> Result<Self, Miss> {
        let (names, commits) = (Texts::read(file, "branch names")?, graph.len());
        let is_commit = move |tip: &Position| tip.index() < commits;
        Ok(Self {
            tips: file.column("branch tips")?.requiring(is_commit),
            lines: Lists::read(file, "branch lines")?,
            has_default: file.value("default branch")?,
            all_tips: file.column("all tips")?.requiring(is_commit),
            reach: unknown_reach(names.len()),
            forks: vec![OnceLock::new(); names.len()],
            names,
        })
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Branch<'_>> + Clone {
        (0..self.names.len()).map(|at| Branch { branches: self, at })
    }

    /// For each `Position`, whether it is on a release branch's line of first parents and on no other.
    pub fn own_commits(&self, graph: &Graph) -> Vec<bool> {
        let mut is_marked = vec![false; graph.len()];
        let line_of = |tip| {
            let line = graph.line_from(Some(tip));
            line.take_while(|&commit| !graph.is_on_viewed_line(commit))
        };
        for branch in self.iter() {
            for commit in line_of(branch.tip()) {
                if std::mem::replace(&mut is_marked[commit.index()], true) {
                    break;
                }
            }
        }
        // Viewed from a topic that has merged the default branch, that branch's commits are no fixes.
        for commit in self.default().into_iter().flat_map(|it| line_of(it.tip())) {
            is_marked[commit.index()] = false;
        }
        is_marked
    }

    pub fn all_tips(&self) -> &[Position] {
        self.all_tips.all()
    }

    pub fn default(&self) -> Option<Branch<'_>> {
        self.iter().next().filter(|first| first.is_default())
    }
}

fn are_strangers(graph: &Graph, trunk: Position, tip: Position) -> bool {
    graph.descends_from_viewed_line(trunk) && !graph.descends_from_viewed_line(tip)
}

fn unknown_reach(branches: usize) -> Vec<OnceLock<Vec<u64>>> {
    vec![OnceLock::new(); branches.div_ceil(BRANCHES_PER_WORD)]
}

/// A local branch and a fork's copy are often stale, so of each name the newest tip counts.
fn newest_by_name<'a>(graph: &Graph, tips: &'a [Tip]) -> FxHashMap<&'a str, (i64, Position)> {
    let mut newest = FxHashMap::default();
    for tip in tips {
        let name = match tip.kind {
            TipKind::Branch => &tip.name,
            TipKind::RemoteBranch => tip.name.split_once('/').map_or("", |(_, name)| name),
            TipKind::Tag => continue,
        };
        if let Some(commit) = graph.find(&tip.target)
            && let Some(row) = graph.first_row(commit)
        {
            let found = (row.time().seconds, commit);
            let known = newest.entry(name).or_insert(found);
            *known = found.max(*known);
        }
    }
    newest
}

fn release_branches<'a>(
    branches: impl Iterator<Item = (&'a str, (i64, Position))>,
    project: &Project,
) -> Vec<(&'a str, Position, Vec<u64>)> {
    let versioned =
        branches.filter_map(|(name, (_, tip))| Some((name, tip, versioned_name(name)?)));
    let versioned: Vec<_> = versioned.collect();
    let mut namesakes: FxHashMap<&str, usize> = FxHashMap::default();
    for (.., read) in &versioned {
        *namesakes.entry(&read.doubtful_word).or_default() += 1;
    }
    let own_name = project
        .site
        .as_ref()
        .and_then(|site| site.path.rsplit('/').next());
    let is_products = |word: &str| {
        word.is_empty()
            || own_name.is_some_and(|name| name.eq_ignore_ascii_case(word))
            || (namesakes[word] >= FEWEST_NAMESAKES && !TOPIC_WORDS.contains(&word))
    };
    let found = versioned.iter();
    let found = found.filter(|(.., read)| is_products(&read.doubtful_word));
    (found.map(|(name, tip, read)| (*name, *tip, read.numbers.clone()))).collect()
}

#[derive(Clone, Copy)]
pub struct Branch<'a> {
    branches: &'a Branches,
    at: usize,
}

impl<'a> Branch<'a> {
    /// Without the name of its remote.
    pub fn name(self) -> &'a str {
        self.branches.names.text(self.at)
    }

    /// Its place in `Branches::iter`.
    pub fn index(self) -> usize {
        self.at
    }

    pub fn is_default(self) -> bool {
        self.at == 0 && self.branches.has_default
    }

    /// The numbers that its releases start with. They are none where the name doesn't tell.
    pub fn line(self) -> &'a [u64] {
        self.branches.lines.get(self.at)
    }

    pub fn tip(self) -> Position {
        *self.branches.tips.get(self.at)
    }

    /// Whether a release branch was cut from the default branch when that already had a commit.
    pub fn inherits(self, graph: &Graph, commit: Position) -> bool {
        let fork = self.branches.forks[self.at].get_or_init(|| {
            let trunk = self.branches.default().filter(|_| !self.is_default())?;
            graph.fork_point(trunk.tip(), self.tip())
        });
        fork.is_some_and(|fork| graph.contains(fork, commit))
    }

    pub fn has(self, graph: &Graph, commit: Position) -> bool {
        let (word, bit) = (self.at / BRANCHES_PER_WORD, self.at % BRANCHES_PER_WORD);
        let reach = self.branches.reach[word].get_or_init(|| {
            let group = self.branches.iter().skip(word * BRANCHES_PER_WORD);
            graph.reach_of(group.take(BRANCHES_PER_WORD).map(Branch::tip))
        });
        reach[commit.index()] >> bit & 1 == 1
    }
}
