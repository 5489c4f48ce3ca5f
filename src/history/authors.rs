//! The stage that tells who wrote each entry: the login in its message, unless that is an organisation's.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use super::entries::{Entries, Entry, EntryId, Kind};
use super::facts::Facts;
use super::graph::Graph;
use crate::commits::{Flag, PersonId, PersonRef};
use crate::storage::{Column, FileReader, FileWriter, Miss};

/// How far down a branch to look for a commit that isn't a merge. A line of more merges than this
/// is another project's or an integration branch, where no one person is the author.
const MERGES_TO_SKIP: usize = 8;

/// So many of a login's newest PRs tell whether several people use it. One member of an organisation
/// may have written most of the last few, or most of a longer run, so both are looked at.
const SAMPLED_PULLS: [usize; 2] = [8, 32];
/// A person now and then sends one other's commits, and signs their own in more than one way.
const FEWEST_MEMBERS: usize = 3;
/// A shorter part of a name is in many a login by chance.
const SHORTEST_NAME: usize = 3;

/// Both are indexed by `EntryId`.
pub struct Authors {
    authors: Column<PersonId>,
    /// What `authors` would be without the synced logins. It is empty when nothing is synced.
    in_git: Column<PersonId>,
}

impl Authors {
    /// `names` has the name to show for each person.
    pub fn derive(facts: &Facts, names: &[String]) -> Self {
        let Facts { graph, entries, .. } = facts;
        let logins = entries
            .iter()
            .map(|(_, entry)| graph.row(entry.row).login());
        let logins: Vec<_> = logins.collect();
        let people = Vec::from_iter(graph.commits().people());
        let mut is_no_author = shared_logins(graph, entries, &logins, &people, names);
        // `from acme/topic` names the repository's owner when the branch was in no fork.
        for (is_none, person) in is_no_author.iter_mut().zip(&people) {
            *is_none |= person.email.is_empty() && facts.identity.home().is_owner(person.name);
        }
        let author = |((id, entry), login): ((_, &Entry), Option<PersonId>)| {
            let is_author =
                |login: &PersonId| !is_no_author[login.index()] || !entry.format.names_fork_owner();
            login.filter(is_author).unwrap_or_else(|| match entry.kind {
                Kind::Pull if facts.has_nested(id) => author_of_rollup(graph, entry),
                _ => author_of_commits(graph, entry),
            })
        };
        let mut authors: Vec<_> = entries.iter().zip(logins).map(author).collect();
        let mut in_git = Vec::new();
        if graph.commits().synced().is_some() {
            in_git.clone_from(&authors);
            for (id, entry) in entries.iter() {
                let synced = entries.synced_row(entry);
                if let Some(login) = synced.and_then(|row| graph.row(row).login()) {
                    authors[id.index()] = login;
                }
            }
        }
        Self {
            authors: authors.into(),
            in_git: in_git.into(),
        }
    }

    pub fn write<'a>(&'a self, file: &mut FileWriter<'a>) {
        file.column("authors", &self.authors);
        file.column("git authors", &self.in_git);
    }

    pub fn read(file: &mut FileReader, graph: &Graph) -> Result<Self, Miss> {
        let people = graph.commits().people_count();
        let is_known = move |author: &PersonId| author.index() < people;
        Ok(Self {
            authors: file.column("authors")?.requiring(is_known),
            in_git: file.column("git authors")?.requiring(is_known),
        })
    }

    #[inline]
    pub fn of(&self, id: EntryId) -> PersonId {
        *self.authors.get(id.index())
    }

    #[inline]
    pub fn replaced(&self, id: EntryId) -> Option<PersonId> {
        (self.in_git.len() > 0).then(|| *self.in_git.get(id.index()))
    }
}

/// Indexed by `PersonId`. `logins` are those of the entries.
fn shared_logins(
    graph: &Graph,
    entries: &Entries,
    logins: &[Option<PersonId>],
    people: &[PersonRef<'_>],
    names: &[String],
) -> Vec<bool> {
    // Each segment has its own id for a login, so the first stands for all.
    let mut first_by_name = FxHashMap::default();
    let first_id = |(at, person): (usize, _)| match person {
        PersonRef { name, email: "" } => *first_by_name.entry(name).or_insert(at),
        _ => at,
    };
    let first_ids: Vec<_> = people.iter().copied().enumerate().map(first_id).collect();
    let mut writers: Vec<Vec<PersonId>> = vec![Vec::new(); first_ids.len()];
    for ((id, entry), login) in entries.iter().zip(logins) {
        let sampled = login.map(|login| &mut writers[first_ids[login.index()]]);
        // Whoever sends a rollup, a sync or a backport is its author, though others wrote the commits.
        let is_by_one = || {
            let rows = entries
                .merged(id)
                .iter()
                .filter_map(|&it| graph.first_row(it));
            let mut authors = rows.map(|row| &names[row.git_author().index()]);
            let first = authors.next();
            authors.all(|author| Some(author) == first)
        };
        let is_one_piece = || {
            entry.brought_in().len() == entries.merged(id).len()
                && !entry.flags.has(Flag::AnnouncesBackport)
                && is_by_one()
                && graph
                    .parent(entry.commit, 1)
                    .is_some_and(|head| !graph.is_merge(head))
        };
        if let Some(sampled) =
            sampled.filter(|sampled| sampled.len() < SAMPLED_PULLS[1] && is_one_piece())
        {
            sampled.push(author_of_commits(graph, entry));
        }
    }
    let person = |&id: &PersonId| PersonRef {
        name: &names[id.index()],
        ..people[id.index()]
    };
    let mailboxes = LazyCell::new(|| Vec::from_iter(people.iter().map(mailbox)));
    let judge = |(at, writers): (usize, &Vec<PersonId>)| {
        let are_several = writers.iter().any(|&writer| writer != writers[0]);
        let login = people[at].name;
        let shows_it = |&count| {
            let sample = writers.iter().take(count).map(person);
            is_shared(login, &Vec::from_iter(sample))
        };
        let is_a_mailbox = || mailboxes.iter().any(|it| it.eq_ignore_ascii_case(login));
        are_several && SAMPLED_PULLS.iter().any(shows_it) && !is_a_mailbox()
    };
    let verdicts: Vec<_> = writers.iter().enumerate().map(judge).collect();
    first_ids.iter().map(|&first| verdicts[first]).collect()
}

/// Someone who commits as `quill@…`, or as GitHub's `7+quill@…`, shows that `quill` is a person.
fn mailbox<'a>(person: &PersonRef<'a>) -> &'a str {
    let mailbox = person.email.split_once('@').map_or("", |it| it.0);
    mailbox.rsplit('+').next().unwrap_or(mailbox)
}

/// A rollup's author is whoever made the last merge on its branch, since that person gathered the
/// others' work.
fn author_of_rollup(graph: &Graph, entry: &Entry) -> PersonId {
    let is_batch = graph.rows(entry.commit).len() > 1;
    let head = graph.parent(entry.commit, 1).filter(|_| !is_batch);
    let row = head.and_then(|head| graph.first_row(head));
    row.map_or_else(|| author_of_commits(graph, entry), |row| row.git_author())
}

/// Whether the PRs from a login's fork are by several people, none of whom goes by that name.
fn is_shared(login: &str, writers: &[PersonRef<'_>]) -> bool {
    let is_same = |one: &PersonRef<'_>, other: &PersonRef<'_>| {
        one.name == other.name || one.email == other.email
    };
    let mut members: Vec<&PersonRef<'_>> = Vec::new();
    for writer in writers
        .iter()
        .filter(|writer| !writer.name.ends_with("[bot]"))
    {
        if !members.iter().any(|member| is_same(member, writer)) {
            members.push(writer);
        }
    }
    let wrote_most = |member: &&PersonRef<'_>| {
        2 * writers.iter().filter(|it| is_same(member, it)).count() > writers.len()
    };
    let domain = format!("@{}.", login.to_lowercase());
    let at_its_domain = members
        .iter()
        .filter(|member| member.email.to_lowercase().contains(&domain));
    let are_colleagues = at_its_domain.count() > 1;
    if !are_colleagues && (members.len() < FEWEST_MEMBERS || members.iter().any(wrote_most)) {
        return false;
    }
    let letters = |text: &str| {
        text.chars()
            .filter(|c| c.is_alphabetic())
            .collect::<String>()
            .to_lowercase()
    };
    let login = letters(login);
    let goes_by_it = |writer: &PersonRef<'_>| {
        let mailbox = writer.email.split('@').next().unwrap_or("");
        let mut parts = writer.name.split(' ').chain([mailbox]).map(letters);
        parts.any(|part| {
            part.contains(&login) || (part.len() >= SHORTEST_NAME && login.contains(&part))
        })
    };
    !writers.iter().any(goes_by_it)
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
    let line = graph.line_from(head);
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
        let (bo, cy, di) = ("Bo Lark", "Cy Wren", "Di Swift");
        assert_eq!(author("Ropeworks", &[bo, cy, di, bo]), bo);
        assert_eq!(author("Ropeworks", &[bo, cy, di, bo, bo]), "Ropeworks");
        assert_eq!(author("Ropeworks", &[bo, cy]), "Ropeworks");
        assert_eq!(
            author("Example", &[bo, cy, bo]),
            bo,
            "their addresses are at its domain"
        );
        assert_eq!(author("blark-7", &[bo, cy, di]), "blark-7");
        assert_eq!(author("bobbin", &[bo, cy, di]), bo);
        assert_eq!(author("bolt", &["Bol Ash", cy, di]), "bolt");
        let with_later = |count| [&[bo][..], &[cy, di].repeat(16)[..count]].concat();
        assert_eq!(author("Ropeworks", &with_later(31)), bo);
        assert_eq!(author("Ropeworks", &with_later(32)), "Ropeworks");
        let after_many_by_one = [&[bo][..], &[cy; 12], &[bo, cy, di, bo, cy, di]].concat();
        assert_eq!(author("Ropeworks", &after_many_by_one), bo);
    }

    #[test]
    fn a_person_who_sends_the_commits_of_others_stays_the_author() {
        let author = |login: &str, title: &str, second: Option<&'static str>| {
            let mut sample = Sample::default();
            sample.author = "Moss";
            let start = sample.land("Start");
            for (number, writer) in (1..).zip(["Bo Lark", "Cy Wren", "Di Swift"]) {
                sample.author = second.unwrap_or(writer);
                let first = sample.commit(&[start], "The groundwork");
                sample.author = writer;
                let work = sample.commit(&[first], "The work");
                let subject = format!("Merge pull request #{number} from {login}/topic");
                sample.merge(work, &format!("{subject}\n\n{title}"));
            }
            sample.history().pull(1).unwrap().author().to_owned()
        };
        assert_eq!(author("gatherer", "Tie", None), "Bo Lark");
        assert_eq!(author("gatherer", "Tie", Some("Ed Rook")), "gatherer");
        assert_eq!(author("gatherer", "Backport ties", None), "gatherer");
        assert_eq!(author("moss", "Tie", None), "moss");
    }

    #[test]
    fn a_rollup_from_the_projects_own_branch_is_by_whoever_gathered_it() {
        let mut sample = Sample::default();
        let start = sample.land("Start");
        sample.author = "Bo Lark";
        let work = sample.commit(&[start], "The work");
        sample.author = "Cy Wren";
        let head = sample.commit(&[start, work], "Merge pull request #1 from bo/tie\n\nTie");
        sample.merge(head, "Rollup of one (#2)");
        assert_eq!(sample.history().pull(2).unwrap().author(), "Cy Wren");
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
