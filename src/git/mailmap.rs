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
        let rules = self.parse();
        let mapped = |name: &str, email: &str| {
            let rules = rules.as_ref()?;
            // libgit2 refuses an empty name or email, which no rule could match anyway.
            let person = git2::Signature::new(name, email, &git2::Time::new(0, 0)).ok()?;
            Some(lossy_line(
                rules.resolve_signature(&person).ok()?.name_bytes(),
            ))
        };
        people
            .map(|(name, email)| mapped(name, email).unwrap_or_else(|| name.to_owned()))
            .collect()
    }

    fn parse(&self) -> Option<git2::Mailmap> {
        if self.text.is_empty() {
            return None;
        }
        git2::Mailmap::from_buffer(&String::from_utf8_lossy(&self.text))
            .inspect_err(|error| log::warn!("ignoring the mailmap: {error}"))
            .ok()
    }

    fn add(&mut self, text: &[u8]) {
        if !text.is_empty() {
            self.text.extend(text);
            self.text.push(b'\n');
        }
    }
}

impl Repo {
    /// Reads the work tree's `.mailmap`, then `mailmap.blob`, then `mailmap.file`.
    pub fn mailmap(&self) -> Mailmap {
        let mut mailmap = Mailmap::default();
        let root = self.git.workdir();
        if let Some(root) = root {
            mailmap.add(&optional::file(&root.join(".mailmap")));
        }
        let default_blob = root.is_none().then(|| "HEAD:.mailmap".to_owned());
        if let Some(revision) = self.config_value("mailmap.blob").or(default_blob) {
            let object = self.git.revparse_single(&revision);
            match object.and_then(|object| object.peel_to_blob()) {
                Ok(blob) => mailmap.add(blob.content()),
                Err(error) => log::debug!("no mailmap at {revision}: {error}"),
            }
        }
        if let Some(file) = self.config_value("mailmap.file") {
            mailmap.add(&optional::file(&root.unwrap_or(Path::new("")).join(file)));
        }
        mailmap
    }
}
