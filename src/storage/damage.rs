//! What happens when a cache file turns out to be damaged in the middle of a question.
//!
//! Blocks are checked when they are first read, so nearly any accessor can find damage. Returning a
//! `Result` from all of them would bury the code in error handling that has only one remedy. So
//! damage unwinds, without a panic message, to the caller that can rebuild the cache and ask again.

use std::panic::{self, AssertUnwindSafe};

#[cfg(not(panic = "unwind"))]
compile_error!(
    "mergelog unwinds to recover from a damaged cache and to restore the terminal; build it with panic = \"unwind\""
);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Damage {
    #[error("block {block} of '{column}' fails its checksum")]
    Checksum { column: &'static str, block: usize },
    #[error("'{column}' holds an impossible value")]
    Value { column: &'static str },
}

impl Damage {
    /// Leaves the question for the nearest `catch_damage`.
    #[cold]
    pub(super) fn refuse(self) -> ! {
        panic::resume_unwind(Box::new(self))
    }
}

/// Runs work that reads cached columns. After an error, the caller must drop whatever the work was changing.
pub fn catch_damage<T>(work: impl FnOnce() -> T) -> Result<T, Damage> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| match payload.downcast() {
        Ok(damage) => *damage,
        Err(other) => panic::resume_unwind(other),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damage_is_caught_and_a_panic_is_not() {
        let damage = Damage::Value { column: "knots" };
        assert_eq!(catch_damage(|| damage.clone().refuse()), Err(damage));
        assert!(panic::catch_unwind(|| catch_damage(|| panic!("a bug"))).is_err());
    }
}
