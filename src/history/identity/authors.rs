//! Who wrote each entry: the login in its message, unless that is an organisation's.

use rustc_hash::FxHashMap;

use super::home::Home;
use crate::commits::{PersonId, PersonRef};
use crate::history::entries::{Entries, Entry};
use crate::history::graph::Graph;

/// How far down a branch to look for a commit that isn't a merge. A line of more merges than this
/// is another project's or an integration branch, where no one person is the author.
const MERGES_TO_SKIP: usize = 8;

/// So many of a login's newest PRs are enough to tell whether several people use it.
const SAMPLED_PULLS: usize = 8;
/// A person now and then sends another's commits, but in under one in this many of their PRs.
const PULLS_PER_BORROWED: usize = 4;

/// Indexed by `EntryId`. `names` has the name to show for each person.
pub fn of_entries(
    graph: &Graph,
    entries: &Entries,
    home: &Home,
    names: &[String],
) -> Vec<PersonId> {
    let commits = graph.commits();
    // Each segment has its own id for a login, so the first stands for all.
    let mut first_ids = FxHashMap::default();
    let people = commits.people().enumerate();
    let first_ids: Vec<_> = people
        .map(|(at, person)| match person.email {
            "" => *first_ids.entry(person.name).or_insert(at),
            _ => at,
        })
        .collect();
    let mut writers: Vec<Vec<PersonId>> = vec![Vec::new(); first_ids.len()];
    let logins = entries
        .iter()
        .map(|(_, entry)| graph.row(entry.row).login());
    let logins: Vec<_> = logins.collect();
    for ((_, entry), login) in entries.iter().zip(&logins) {
        let sampled = login.map(|login| &mut writers[first_ids[login.index()]]);
        if let Some(sampled) = sampled.filter(|sampled| sampled.len() < SAMPLED_PULLS) {
            sampled.push(author_of_commits(graph, entry));
        }
    }
    let person = |id: PersonId| PersonRef {
        name: &names[id.index()],
        ..commits.person(id)
    };
    let is_no_author = |(at, writers): (usize, &Vec<PersonId>)| {
        let login = || commits.person(PersonId::at(at)).name;
        // `from acme/topic` names the repository's owner when the branch was in no fork.
        !writers.is_empty()
            && (home.is_owner(login()) || is_shared(login(), writers.iter().map(|&id| person(id))))
    };
    let is_no_author: Vec<_> = writers.iter().enumerate().map(is_no_author).collect();
    let author = |((_, entry), login): ((_, &Entry), Option<PersonId>)| {
        let login = login.filter(|login| !is_no_author[first_ids[login.index()]]);
        login.unwrap_or_else(|| author_of_commits(graph, entry))
    };
    entries.iter().zip(logins).map(author).collect()
}

/// Whether the PRs from a login's fork are by several people, none of whom goes by that name.
fn is_shared<'a>(
    login: &str,
    writers: impl ExactSizeIterator<Item = PersonRef<'a>> + Clone,
) -> bool {
    let is_same = |one: PersonRef<'_>, other: PersonRef<'_>| {
        one.name == other.name || one.email == other.email
    };
    let count = writers.len();
    let is_main = |one| {
        PULLS_PER_BORROWED
            * writers
                .clone()
                .filter(|&other| !is_same(one, other))
                .count()
            < count
    };
    if writers.clone().any(is_main) {
        return false;
    }
    let letters = |text: &str| {
        text.chars()
            .filter(|c| c.is_alphabetic())
            .collect::<String>()
            .to_lowercase()
    };
    let login = letters(login);
    let goes_by_it = |writer: PersonRef<'_>| {
        let mailbox = writer.email.split('@').next().unwrap_or("");
        let mut parts = writer.name.split(' ').chain([mailbox]).map(letters);
        parts.any(|part| {
            part.contains(&login) || (part.len() >= SHORTEST_NAME && login.contains(&part))
        })
    };
    !writers.clone().any(goes_by_it)
}

/// A shorter part of a name is in many a login by chance.
const SHORTEST_NAME: usize = 3;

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
    fn a_fork_that_several_people_send_from_is_an_organisations() {
        let author = |login: &str, writers: &[&'static str]| {
            let mut sample = Sample::default();
            let start = sample.land("Start");
            for (number, &writer) in (1..).zip(writers) {
                sample.author = writer;
                let work = sample.commit(&[start], "The work");
                sample.merge(
                    work,
                    &format!("Merge pull request #{number} from {login}/topic"),
                );
            }
            sample.history().pull(1).unwrap().author().to_owned()
        };
        let (bo, cy) = ("Bo Lark", "Cy Wren");
        assert_eq!(author("Ropeworks", &[bo, cy, bo, bo]), bo);
        assert_eq!(author("Ropeworks", &[bo, cy, bo, bo, bo]), "Ropeworks");
        assert_eq!(author("blark-7", &[bo, cy]), "blark-7");
        assert_eq!(author("bobbin", &[bo, cy]), bo);
        assert_eq!(
            author("Ropeworks", &[[cy; 8], [bo; 8]].concat()),
            "Ropeworks"
        );
    }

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
