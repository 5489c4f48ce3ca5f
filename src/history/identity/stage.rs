//! The result of the identity stage, and the rule for an entry's author.

use super::foreign::{Judge, Origin};
use super::home::Home;
use super::survey;
use super::trend::NumberTrend;
use crate::commits::PersonId;
use crate::config::Project;
use crate::history::entries::{Entries, Entry, EntryId};
use crate::history::graph::Graph;
use crate::model::Platform;
use crate::storage::{Column, FileReader, FileWriter, Miss, Texts};
use crate::text;

/// How far down a branch to look for a commit that isn't a merge. A line of more merges than this
/// is another project's or an integration branch, where no one person is the author.
const MERGES_TO_SKIP: usize = 8;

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
        let people = graph.commits().people();
        let is_owner = people.map(|person| person.email.is_empty() && home.is_owner(person.name));
        let is_owner: Vec<_> = is_owner.collect();
        // `from acme/topic` names the repository's owner, not the author, when the branch was in no fork.
        let author = |entry: &Entry| {
            let login = graph.row(entry.row).login();
            let login = login.filter(|login| !is_owner[login.index()]);
            login.unwrap_or_else(|| author_of_commits(graph, entry))
        };
        let mut folded_names = Texts::default();
        for name in names {
            folded_names.push_with(|all| text::fold_into(name, all));
        }
        let (origins, mut authors): (_, Vec<_>) = rayon::join(
            || judge.origins(),
            || entries.iter().map(|(_, entry)| author(entry)).collect(),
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

/// Who wrote the merged commits. Whoever last merged the main line into the branch did not.
fn author_of_commits(graph: &Graph, entry: &Entry) -> PersonId {
    let is_batch = graph.parent_count(entry.commit) == graph.rows(entry.commit).len() + 1;
    let head = graph.parent(
        entry.commit,
        if is_batch {
            usize::from(entry.place) + 1
        } else {
            1
        },
    );
    let line = std::iter::successors(head, |&commit| graph.parent(commit, 0));
    let written = line
        .take(MERGES_TO_SKIP)
        .find(|&commit| !graph.is_merge(commit));
    let row = written.or(head).and_then(|commit| graph.first_row(commit));
    row.unwrap_or_else(|| graph.row(entry.row)).git_author()
}

#[cfg(test)]
mod tests {
    use crate::history::sample::Sample;

    #[test]
    fn the_author_is_found_under_seven_merges_but_not_under_eight() {
        let author = |merges| {
            let mut sample = Sample::default();
            let start = sample.land("Start");
            sample.author = "Bo Lark";
            let mut head = sample.commit(&[start], "The work");
            sample.author = "Cy Wren";
            for _ in 0..merges {
                head = sample.commit(&[head, start], "Catch up");
            }
            sample.merge(head, "Mend the sail (#1)");
            sample.history().pull(1).unwrap().author().to_owned()
        };
        assert_eq!([author(7), author(8)], ["Bo Lark", "Cy Wren"]);
    }
}
