//! The derived tables as byte sections, and back. They hold only for the store and the refs they came from.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use super::entries::Entries;
use super::home::Home;
use super::links::{Edges, Link, Links};
use super::releases::Releases;
use super::{Index, Surroundings};
use crate::commits::{Sections, Store, Table};
use crate::history::graph::{Graph, Reached};

impl Surroundings<'_> {
    /// Changes with anything but the store that the tables depend on. The range's start, `--all` and names are applied later.
    pub fn digest(&self) -> u64 {
        let mut hasher = twox_hash::XxHash3_64::new();
        (
            self.scope.head,
            self.tips,
            format!("{:?}{:?}", self.project, self.completeness),
        )
            .hash(&mut hasher);
        hasher.finish()
    }
}

impl Index {
    /// `None` when a commit on no branch or tag is indexed too, which a later run must not see.
    pub fn sections(&self) -> Option<Vec<Cow<'_, [u8]>>> {
        let edges = |edges: &Edges| {
            Cow::Owned(
                edges
                    .all()
                    .iter()
                    .copied()
                    .collect::<Table<Link>>()
                    .0
                    .bytes()
                    .to_vec(),
            )
        };
        let mut sections = (!self.has_strays).then(|| self.graph.sections())?;
        sections.extend(
            self.releases
                .reached()
                .map(|reached| reached.0.bytes().into()),
        );
        sections.extend(self.entries.sections().map(Cow::Borrowed));
        sections.push(serde_json::to_vec(&self.home.learned).ok()?.into());
        sections.extend([self.citations.0.bytes(), self.statuses.0.bytes()].map(Cow::Borrowed));
        sections.extend([edges(&self.links.backports), edges(&self.links.reverts)]);
        Some(sections)
    }

    pub fn from_sections(
        store: &Store,
        surroundings: &Surroundings<'_>,
        from: &mut Sections,
    ) -> Option<Self> {
        let Surroundings {
            scope,
            tips,
            project,
            names,
            completeness,
        } = surroundings;
        let graph = Graph::from_sections(from, store)?;
        for wanted in [scope.excluded, scope.extra].into_iter().flatten() {
            graph.position(store.ids.find(&wanted)?)?;
        }
        let releases = Releases::new(
            store,
            &graph,
            tips,
            project,
            Some([Reached(from.column()?), Reached(from.column()?)]),
        );
        let entries = Entries::from_sections(from)?;
        let home = Home::new(
            project.clone(),
            serde_json::from_slice(&from.column::<u8>()?).ok()?,
        );
        let (citations, statuses) = (Table(from.column()?), Table(from.column()?));
        let mut edges = || Some(Edges::new(Table::<Link>(from.column()?).iter().collect()));
        Some(Self {
            links: Links::of(edges()?, edges()?),
            listed: entries.listed(store, &graph, scope),
            store: store.clone(),
            scope: scope.clone(),
            completeness: *completeness,
            names: names.clone(),
            folded_names: OnceLock::new(),
            has_strays: false,
            home,
            graph,
            entries,
            citations,
            statuses,
            releases,
        })
    }
}
