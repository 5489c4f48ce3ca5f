//! Output that can be produced twice and is printed once.
//!
//! A command that meets a damaged cache starts over. All that it has printed by then came from
//! checked blocks, so the second attempt begins with the same bytes, and those are skipped.

use std::io::{self, Write};

pub struct Resumable<W> {
    inner: W,
    printed: usize,
    to_skip: usize,
}

impl<W> Resumable<W> {
    pub fn new(inner: W) -> Self {
        Self {
            inner,
            printed: 0,
            to_skip: 0,
        }
    }

    pub fn start_over(&mut self) {
        self.to_skip = self.printed;
    }
}

impl<W: Write> Write for Resumable<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.to_skip > 0 {
            let skipped = self.to_skip.min(bytes.len());
            self.to_skip -= skipped;
            return Ok(skipped);
        }
        let written = self.inner.write(bytes)?;
        self.printed += written;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_attempt_adds_only_what_the_first_did_not_reach() {
        let mut out = Resumable::new(Vec::new());
        write!(out, "one\ntw").unwrap();
        out.start_over();
        for line in ["one\n", "two\n", "three\n"] {
            out.write_all(line.as_bytes()).unwrap();
        }
        assert_eq!(out.inner, b"one\ntwo\nthree\n");
    }
}
