//! The queries that were used before this one.

#[derive(Default)]
pub struct Earlier {
    /// Oldest first.
    queries: Vec<String>,
    /// The last key was the one that erased the query.
    pub just_erased: bool,
}

impl Earlier {
    pub fn remember(&mut self, typed: &str) {
        if !typed.trim().is_empty() {
            self.queries.retain(|known| known.trim() != typed.trim());
            self.queries.push(typed.to_owned());
        }
    }

    /// The query before this one, round the end.
    pub fn before(&mut self, typed: &str) -> Option<&str> {
        if !self.queries.iter().any(|known| known == typed) {
            self.remember(typed);
        }
        let place = self.queries.iter().position(|known| known == typed);
        let before = self.queries[..place.unwrap_or(0)]
            .last()
            .or(self.queries.last())?;
        Some(before.as_str()).filter(|&before| before != typed)
    }
}
