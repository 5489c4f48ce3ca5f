//! The names that a project's mailmap gives its authors.

use std::path::Path;

use super::convert::lossy_line;
use super::optional;
use super::repo::Repo;

/// The text of every mailmap that git would read, in git's order, so that later lines win.
///
/// Each start hashes this to see whether the saved names still hold. It is parsed only when they do not.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mailmap {
    text: Vec<u8>,
}

impl Mailmap {
    /// The name to show for each name and email. Logins, which have no email, stay as they are.
    pub fn names<'a>(&self, people: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<String> {
        let lines = gix_mailmap::parse(&self.text).filter_map(|line| {
            line.inspect_err(|error| log::warn!("skipping a line of the mailmap: {error}"))
                .ok()
        });
        let rules = gix_mailmap::Snapshot::new(lines);
        let mapped = |name: &str, email: &str| {
            if email.is_empty() {
                return None;
            }
            let person = gix_actor::SignatureRef {
                name: name.into(),
                email: email.into(),
                time: "",
            };
            Some(lossy_line(rules.try_resolve_ref(person)?.name?))
        };
        people
            .map(|(name, email)| mapped(name, email).unwrap_or_else(|| name.to_owned()))
            .collect()
    }

    fn add(&mut self, text: &[u8]) {
        if !text.is_empty() {
            self.text
                .extend(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text));
            self.text.push(b'\n');
        }
    }
}

impl Repo {
    /// Reads the work tree's `.mailmap`, then `mailmap.blob`, then `mailmap.file`. In a bare
    /// repository, the blob is HEAD's `.mailmap` unless another is set.
    pub fn mailmap(&self) -> Mailmap {
        let mut mailmap = Mailmap::default();
        let root = self.git.workdir();
        if let Some(root) = root {
            // As in git, a link that came with the repository must not lead to a file outside it.
            let file = root.join(".mailmap");
            if file.is_symlink() {
                log::warn!("ignoring .mailmap, which is a symbolic link");
            } else {
                mailmap.add(&optional::file(&file));
            }
        }
        if let Some(revision) = self.config_value("mailmap.blob") {
            let object = self.git.revparse_single(&revision);
            match object.and_then(|object| object.peel_to_blob()) {
                Ok(blob) => mailmap.add(blob.content()),
                Err(error) => log::debug!("no mailmap at {revision}: {error}"),
            }
        } else if root.is_none() {
            match self.file_at_head(".mailmap") {
                Ok(text) => mailmap.add(&text),
                Err(error) => log::debug!("no mailmap at HEAD: {error:#}"),
            }
        }
        if let Some(file) = self.config.path("mailmap.file") {
            mailmap.add(&optional::file(&root.unwrap_or(Path::new("")).join(file)));
        }
        mailmap
    }
}

#[cfg(test)]
mod tests {
    use crate::git::fixture::{Dice, Fixture};

    const NAMES: &[&str] = &["Ada Quill", "ADA QUILL", "Bo Finch", "Zoë Reed"];
    const EMAILS: &[&str] = &[
        "ada@example.invalid",
        "Ada@Example.invalid",
        "bo@example.invalid",
    ];

    fn random_lines(dice: &mut Dice) -> String {
        let mut lines = String::new();
        for _ in 0..dice.below(4) {
            let (proper, name, email) = (dice.below(1000), dice.pick(NAMES), dice.pick(EMAILS));
            lines += &match dice.below(7) {
                0 => format!("Proper {proper} <{email}>"),
                1 => format!("<new@example.invalid> <{email}>"),
                2 => format!("Proper {proper} <new@example.invalid> <{email}> # a remark"),
                3 => format!("  Proper {proper}<new@example.invalid>  {name}  <{email}>"),
                4 => format!("<new@example.invalid> {name} <{email}>"),
                5 => format!("# Proper {proper} <{email}>"),
                _ => format!("Proper {proper} <{email}"),
            };
            lines += dice.pick(&["\n", "\r\n"]);
        }
        lines
    }

    #[test]
    fn names_are_those_of_git_check_mailmap() {
        let (fixture, mut dice) = (Fixture::new(), Dice(3));
        fixture.git(&["config", "mailmap.blob", "HEAD:committed"]);
        fixture.git(&["config", "mailmap.file", "private"]);
        let people = || {
            NAMES
                .iter()
                .flat_map(|&name| EMAILS.iter().map(move |&email| (name, email)))
        };
        let question: String = people()
            .map(|(name, email)| format!("{name} <{email}>\n"))
            .collect();
        for _ in 0..40 {
            for file in [".mailmap", "committed", "private"] {
                fixture.write(file, random_lines(&mut dice));
            }
            fixture.commit("Map names");
            let answer = fixture.git_reading(&["check-mailmap", "--stdin"], question.as_bytes());
            let theirs: Vec<_> = answer
                .lines()
                .map(|line| line.split_once(" <").unwrap().0)
                .collect();
            let mailmap = fixture.open().mailmap();
            assert_eq!(
                mailmap.names(people()),
                theirs,
                "{}",
                mailmap.text.escape_ascii()
            );
        }
    }

    #[test]
    fn a_login_stays_as_it_is() {
        let fixture = Fixture::new();
        fixture.write(
            ".mailmap",
            "\u{feff}Ada Quill <ada@example.invalid>\nNobody <no@example.invalid> <>",
        );
        let people = [("ada", "ada@example.invalid"), ("finch", "")];
        assert_eq!(
            fixture.open().mailmap().names(people.into_iter()),
            ["Ada Quill", "finch"]
        );
    }
}
