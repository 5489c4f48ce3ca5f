//! Runs the stages in order, and stores and reads their results. A new stage goes in all three.

use std::any::Any;
use std::sync::OnceLock;

use super::authors::Authors;
use super::entries::Entries;
use super::facts::Facts;
use super::graph::Graph;
use super::host::host_of;
use super::identity::{Identity, Survey};
use super::relations::Relations;
use super::releases::{Branches, Tags};
use super::synced::{FixedIssues, SyncState};
use crate::commits::Commits;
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
    /// Whether a tree has a package with a name. It is asked only for tags that their names don't settle.
    pub has_package: &'a (dyn Fn(ObjectId, &str) -> bool + Sync),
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
    /// See `companion`.
    companion: OnceLock<Box<dyn Any + Send + Sync>>,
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
            has_package,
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
                    Entries::derive(&graph, &branches, tips, host, is_loading)
                })
            },
            || {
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
            companion: OnceLock::new(),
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
            relations: Relations::read(file, &facts)?,
            authors: Authors::read(file, &facts.graph)?,
            fixed_issues: FixedIssues::read(file, &facts)?,
            facts,
            completeness,
            sync_state: SyncState::default(),
            companion: OnceLock::new(),
        })
    }

    pub fn with_sync_state(self, sync_state: SyncState) -> Self {
        Self { sync_state, ..self }
    }

    /// The one value that a higher layer keeps with these tables, so that what it works out lasts as
    /// long as they do and is within reach of every entry. This layer never looks inside.
    pub fn companion<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> &T {
        let kept = self.companion.get_or_init(|| Box::new(make()));
        kept.downcast_ref().expect("only one type is kept")
    }

    pub fn is_loading(&self) -> bool {
        self.completeness == Completeness::Loading
    }

    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    pub fn relations(&self) -> &Relations {
        &self.relations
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
