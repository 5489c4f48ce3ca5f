//! The git identities and forge logins that records name.

use rustc_hash::FxHashMap;

use crate::storage::{Texts, numbering};

numbering! {
    /// One spelling of a person. Each segment numbers its own, so equal people may have several.
    PersonId
}

/// A git identity, or a forge login, which has no email.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PersonRef<'a> {
    pub name: &'a str,
    pub email: &'a str,
}

impl<'a> PersonRef<'a> {
    /// Each is stored as its name and its email, a line each.
    pub(super) fn stored_in(people: &'a Texts, at: usize) -> Self {
        let person = people.text(at);
        let (name, email) = person.split_once('\n').unwrap_or((person, ""));
        Self { name, email }
    }
}

/// Keeps each person once while records are being added.
#[derive(Clone, Default)]
pub struct PeopleSeen {
    places: FxHashMap<Box<[u8]>, u32>,
    spelling: Vec<u8>,
}

impl PeopleSeen {
    /// The person's place in `people`, to which they are added if need be.
    pub fn place(&mut self, person: PersonRef<'_>, people: &mut Texts) -> u32 {
        self.spelling.clear();
        for part in [person.name, "\n", person.email] {
            self.spelling.extend_from_slice(part.as_bytes());
        }
        if let Some(&known) = self.places.get(&*self.spelling) {
            return known;
        }
        let place = people.len() as u32;
        people.push(&self.spelling);
        self.places.insert(self.spelling.as_slice().into(), place);
        place
    }
}
