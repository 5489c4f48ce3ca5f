//! The result of the identity stage.

use super::foreign::{Judge, Origin};
use super::home::Home;
use super::survey::{self, Survey};
use super::trend::NumberTrend;
use crate::commits::PersonId;
use crate::config::Project;
use crate::history::entries::{Entries, EntryId};
use crate::history::graph::Graph;
use crate::storage::{Column, FileReader, FileWriter, Miss, Texts};
use crate::text;

pub struct Identity {
    home: Home,
    /// Indexed by `EntryId`.
    origins: Column<Origin>,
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
        survey: &Survey<'_>,
        names: &[String],
        roots_are_real: bool,
    ) -> Self {
        let trend = NumberTrend::new(entries);
        let home = Home::new(project.clone(), survey::learn(survey, entries, &trend));
        let judge = Judge {
            graph,
            entries,
            home: &home,
            trend: &trend,
            roots_are_real,
        };
        let mut folded_names = Texts::default();
        let fold_names = || {
            for name in names {
                folded_names.push_with(|all| text::fold_into(name, all));
            }
            names.iter().collect()
        };
        let (origins, names) = rayon::join(|| judge.origins(), fold_names);
        Self {
            origins: origins.into(),
            names,
            folded_names,
            home,
        }
    }

    pub fn write<'a>(&'a self, file: &mut FileWriter<'a>) {
        let learned = serde_json::to_vec(self.home.learned()).expect("it holds only strings");
        file.values("home", &learned);
        file.column("origins", &self.origins);
        self.names.write(file, "names");
        self.folded_names.write(file, "folded names");
    }

    pub fn read(file: &mut FileReader, project: &Project) -> Result<Self, Miss> {
        let learned = serde_json::from_slice(&file.values("home")?);
        Ok(Self {
            home: Home::new(
                project.clone(),
                learned.map_err(|_| Miss::Malformed("home"))?,
            ),
            origins: file.column("origins")?,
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

    pub fn name(&self, person: PersonId) -> &str {
        self.names.text(person.index())
    }

    pub fn folded_name(&self, person: PersonId) -> &[u8] {
        self.folded_names.get(person.index())
    }
}
