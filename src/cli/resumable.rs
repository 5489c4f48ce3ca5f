//! Output that can be produced twice and is printed once.
//!
//! A command that meets a damaged cache starts over. All that it has printed by then came from
//! checked blocks, so the second attempt begins with the same bytes, and those are skipped. If the
//! refs moved in between, it may not. A digest shows that, and the two answers are then not joined.

use std::hash::Hasher;
use std::io::{self, Write};

use twox_hash::XxHash3_64;

/// Some output, without the bytes themselves.
#[derive(Default)]
struct Tally {
    bytes: usize,
    digest: XxHash3_64,
}

impl Tally {
    fn add(&mut self, bytes: &[u8]) {
        self.bytes += bytes.len();
        self.digest.write(bytes);
    }
}

pub struct Resumable<W> {
    inner: W,
    printed: Tally,
    /// What the second attempt has written, until that is known to be all that was printed.
    repeated: Option<Tally>,
}

impl<W> Resumable<W> {
    pub fn new(inner: W) -> Self {
        Self {
            inner,
            printed: Tally::default(),
            repeated: None,
        }
    }

    pub fn start_over(&mut self) {
        self.repeated = (self.printed.bytes > 0).then(Tally::default);
    }

    /// Fails unless the second attempt has repeated all that the first one printed.
    pub fn require_caught_up(&self) -> io::Result<()> {
        match self.repeated {
            None => Ok(()),
            Some(_) => Err(io::Error::other(
                "the output is incomplete: the cache was damaged, and the repository changed while it was rebuilt; run it again",
            )),
        }
    }
}

impl<W: Write> Write for Resumable<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(repeated) = &mut self.repeated else {
            let written = self.inner.write(bytes)?;
            self.printed.add(&bytes[..written]);
            return Ok(written);
        };
        let skipped = bytes.len().min(self.printed.bytes - repeated.bytes);
        repeated.add(&bytes[..skipped]);
        if repeated.bytes == self.printed.bytes {
            if repeated.digest.finish() == self.printed.digest.finish() {
                self.repeated = None;
            }
            self.require_caught_up()?;
        }
        Ok(skipped)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is printed in all, and whether it passes for whole.
    fn resumed(first: &str, second: &str) -> (String, bool) {
        let mut out = Resumable::new(Vec::new());
        write!(out, "{first}").unwrap();
        out.start_over();
        let mut lines = second.split_inclusive('\n');
        let written = lines.try_for_each(|line| out.write_all(line.as_bytes()));
        let is_whole = written.and(out.require_caught_up()).is_ok();
        (String::from_utf8(out.inner).unwrap(), is_whole)
    }

    #[test]
    fn a_second_attempt_adds_only_what_the_first_did_not_reach() {
        let whole = "one\ntwo\nthree\n";
        for first in ["", "one\ntw", whole] {
            assert_eq!(resumed(first, whole), (whole.to_owned(), true));
        }
    }

    #[test]
    fn a_second_attempt_with_another_answer_is_not_joined_to_the_first() {
        for second in ["new\none\ntwo\n", "one\n", ""] {
            assert_eq!(resumed("one\ntw", second), ("one\ntw".to_owned(), false));
        }
    }
}
