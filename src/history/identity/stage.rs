//! The result of the identity stage.

use super::foreign::{Judge, Origin};
use super::home::Home;
use super::trend::NumberTrend;
use super::{authors, survey};
use crate::commits::PersonId;
use crate::config::Project;
use crate::history::entries::{Entries, EntryId};
use crate::history::graph::Graph;
use crate::model::Platform;
use crate::storage::{Column, FileReader, FileWriter, Miss, Texts};
use crate::text;

pub struct Identity {
    home: Home,
    /// Both are indexed by `EntryId`.
    origins: Column<Origin>,
    authors: Column<PersonId>,
    /// What `authors` would be without the synced logins. It is empty when nothing is synced.
    git_authors: Column<PersonId>,
    /// Both are indexed by `PersonId`, and have the mailmap applied.
    names: Texts,
    folded_names: Texts,
}

impl Identity {
    /// `names` has the name to show for each person of the graph's commits.
    pub fn derive(
        graph: &Graph,
        entries: &Entries,
        project: &Project,
        host: Option<Platform>,
        names: &[String],
        roots_are_real: bool,
    ) -> Self {
        let trend = NumberTrend::new(entries);
        let home = Home::new(
            project.clone(),
            survey::learn(graph, entries, &trend, project, host),
        );
        let judge = Judge {
            graph,
            entries,
            home: &home,
            trend: &trend,
            roots_are_real,
        };
        let mut folded_names = Texts::default();
        for name in names {
            folded_names.push_with(|all| text::fold_into(name, all));
        }
        let (origins, mut authors): (_, Vec<_>) = rayon::join(
            || judge.origins(),
            || authors::of_entries(graph, entries, &home, names),
        );
        let mut git_authors = Vec::new();
        if graph.commits().synced().is_some() {
            git_authors.clone_from(&authors);
            for (id, entry) in entries.iter() {
                let synced = entries.synced_row(entry);
                if let Some(login) = synced.and_then(|row| graph.row(row).login()) {
                    authors[id.index()] = login;
                }
            }
        }
        Self {
            origins: origins.into(),
            authors: authors.into(),
            git_authors: git_authors.into(),
            names: names.iter().collect(),
            folded_names,
            home,
        }
    }

    pub fn write<'a>(&'a self, file: &mut FileWriter<'a>) {
        let learned = serde_json::to_vec(self.home.learned()).expect("it holds only strings");
        file.values("home", &learned);
        file.column("origins", &self.origins);
        file.column("authors", &self.authors);
        file.column("git authors", &self.git_authors);
        self.names.write(file, "names");
        self.folded_names.write(file, "folded names");
    }

    pub fn read(file: &mut FileReader, graph: &Graph, project: &Project) -> Result<Self, Miss> {
        let learned = serde_json::from_slice(&file.values("home")?);
        let people = graph.commits().people_count();
        Ok(Self {
            home: Home::new(
                project.clone(),
                learned.map_err(|_| Miss::Malformed("home"))?,
            ),
            origins: file.column("origins")?,
            authors: file
                .column("authors")?
                .requiring(move |author: &PersonId| author.index() < people),
            git_authors: file
                .column("git authors")?
                .requiring(move |author: &PersonId| author.index() < people),
            names: Texts::read(file, "names")?,
            folded_names: Texts::read(file, "folded names")?,
        })
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    #[inline]
    pub fn is_foreign(&self, id: EntryId) -> bool {
        self.origins.get(id.index()).is_foreign
    }

    /// Whether the commits that it merged cite another repository's numbers.
    pub fn imports(&self, id: EntryId) -> bool {
        self.origins.get(id.index()).imports
    }

    #[inline]
    pub fn author(&self, id: EntryId) -> PersonId {
        *self.authors.get(id.index())
    }

    #[inline]
    pub fn replaced_author(&self, id: EntryId) -> Option<PersonId> {
        (self.git_authors.len() > 0).then(|| *self.git_authors.get(id.index()))
    }

    pub fn name(&self, person: PersonId) -> &str {
        self.names.text(person.index())
    }

    pub fn folded_name(&self, person: PersonId) -> &[u8] {
        self.folded_names.get(person.index())
    }
}
