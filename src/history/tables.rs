//! Runs the stages in order, and stores and reads their results. A new stage goes in all three.

use std::sync::Arc;

use super::authors::Authors;
use super::contents::{self, Comparer, Comparisons};
use super::entries::Entries;
use super::facts::Facts;
use super::graph::Graph;
use super::host::host_of;
use super::identity::{Identity, Survey};
use super::relations::Relations;
use super::releases::{Branches, Tags};
use super::synced::{FixedIssues, SyncState};
use crate::commits::{Changes, Commits};
use crate::config::Project;
use crate::model::{DefaultBranch, ObjectId, Tip};
use crate::stopwatch::timed;
use crate::storage::{FileReader, FileWriter, Miss};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Completeness {
    Loading,
    Shallow,
    Whole,
}

/// What the tables depend on besides the commits.
pub struct Inputs<'a> {
    pub head: ObjectId,
    /// Each points at a commit. Their order changes nothing.
    pub tips: &'a [Tip],
    /// Commits to take in even if no tip has them.
    pub strays: &'a [ObjectId],
    pub default_branch: &'a DefaultBranch,
    pub project: &'a Project,
    /// Gives the name to show for each of the commits' people.
    pub names: &'a (dyn Fn(&Commits) -> Vec<String> + Sync),
    /// Only a series of tags that can't be told by its name is looked up in these.
    pub changes: Option<&'a Changes>,
    pub completeness: Completeness,
}

/// Everything that is derived for one state of the refs, whatever part of it is listed.
pub struct Tables {
    pub(super) facts: Facts,
    pub(super) relations: Relations,
    pub(super) authors: Authors,
    pub(super) fixed_issues: FixedIssues,
    pub(super) completeness: Completeness,
    /// It changes with each sync, even one without news, so it is not stored.
    pub(super) sync_state: SyncState,
    /// What file contents add. It is worked out for the entries that are asked about.
    pub(super) comparisons: Comparisons,
}

impl Tables {
    /// Most starts follow a commit or a fetch, so steps that don't need each other run side by side.
    /// Staying in the pool throughout spares waking its threads for each pair.
    pub fn derive(commits: Commits, inputs: &Inputs<'_>) -> Self {
        rayon::scope(|_| Self::run_stages(commits, inputs))
    }

    fn run_stages(commits: Commits, inputs: &Inputs<'_>) -> Self {
        let &Inputs {
            head,
            tips,
            strays,
            default_branch,
            project,
            names,
            changes,
            completeness,
        } = inputs;
        let (graph, names) = rayon::join(
            || {
                timed("graph", || {
                    Graph::derive(commits.clone(), head, tips, strays)
                })
            },
            || {
                commits.check_records();
                timed("names", || names(&commits))
            },
        );
        let is_loading = completeness == Completeness::Loading;
        let is_whole = completeness == Completeness::Whole && graph.unread().len() == 0;
        let host = timed("host", || host_of(&graph, project));
        let branches = timed("branches", || {
            Branches::derive(&graph, tips, default_branch, project)
        });
        let (entries, (tags, survey)) = rayon::join(
            || {
                timed("entries", || {
                    Entries::derive(&graph, &branches, host, is_loading)
                })
            },
            || {
                let has_package = |tree, name: &str| {
                    changes.is_some_and(|it| contents::has_package(it, tree, name))
                };
                let tags = timed("releases", || {
                    Tags::derive(&graph, tips, project, has_package)
                });
                (tags, timed("survey", || Survey::of(&graph, project, host)))
            },
        );
        let identity = timed("identity", || {
            Identity::derive(&graph, &entries, project, &survey, &names, is_whole)
        });
        drop(survey);
        let facts = Facts::new(graph, tags, branches, entries, identity);
        let (relations, (authors, fixed_issues)) = rayon::join(
            || timed("relations", || Relations::derive(&facts)),
            || {
                (
                    timed("authors", || Authors::derive(&facts, &names)),
                    timed("fixed issues", || FixedIssues::derive(&facts)),
                )
            },
        );
        Self {
            relations,
            authors,
            fixed_issues,
            facts,
            completeness,
            sync_state: SyncState::default(),
            comparisons: Comparisons::default(),
        }
    }

    pub fn write<'a>(&'a self, file: &mut FileWriter<'a>) {
        self.facts.graph.write(file);
        self.facts.tags.write(file);
        self.facts.branches.write(file);
        self.facts.entries.write(file);
        self.facts.identity.write(file);
        self.relations.write(file);
        self.authors.write(file);
        self.fixed_issues.write(file);
    }

    /// The caller has made sure that the file was derived from these commits and the same inputs.
    pub fn read(
        file: &mut FileReader,
        commits: Commits,
        project: &Project,
        completeness: Completeness,
    ) -> Result<Self, Miss> {
        let graph = Graph::read(file, commits)?;
        let tags = Tags::read(file, &graph)?;
        let branches = Branches::read(file, &graph)?;
        let entries = Entries::read(file, &graph)?;
        let identity = Identity::read(file, project)?;
        let facts = Facts::new(graph, tags, branches, entries, identity);
        Ok(Self {
            relations: Relations::read(file, &facts.entries)?,
            authors: Authors::read(file, &facts.graph)?,
            fixed_issues: FixedIssues::read(file, &facts)?,
            facts,
            completeness,
            sync_state: SyncState::default(),
            comparisons: Comparisons::default(),
        })
    }

    pub fn with_sync_state(self, sync_state: SyncState) -> Self {
        Self { sync_state, ..self }
    }

    /// Without this, every answer rests on messages and ancestry.
    pub fn with_changes(self, changes: Arc<Changes>) -> Self {
        let comparisons = Comparisons::new(changes);
        Self {
            comparisons,
            ..self
        }
    }

    pub(super) fn comparer(&self) -> Option<Comparer<'_>> {
        self.comparisons.comparer(&self.facts, &self.relations)
    }

    pub fn commits(&self) -> &Commits {
        self.facts.graph.commits()
    }

    /// How many of the commits some ref reaches.
    pub fn reachable_count(&self) -> usize {
        self.facts.graph.len()
    }

    /// Whether they hold commits that no tip reaches, which a later run must not see.
    pub fn has_strays(&self) -> bool {
        self.facts.graph.has_strays()
    }

    pub fn reaches(&self, commit: &ObjectId) -> bool {
        self.facts.graph.find(commit).is_some()
    }

    /// Reachable commits that could not be read.
    pub fn unread(&self) -> impl ExactSizeIterator<Item = ObjectId> {
        self.facts.graph.unread()
    }
}
