//! The layout of a snapshot: a magic word, length-prefixed sections aligned to 8 bytes, a checksum.

use std::borrow::Cow;
use std::hash::Hasher;
use std::io::{self, Read, Write};

use bytes::Bytes;
use twox_hash::XxHash3_64;

use crate::storage::column::Sections;

/// This word and the first section, the repository's path, stay the same in every version, for pruning.
const MAGIC: &[u8; 8] = b"mergelog";
const VERSION: &str = env!("MERGELOG_CACHE_VERSION");

#[derive(Clone, Copy)]
pub struct Checksum(pub(super) u64);

pub struct Header<'a> {
    pub repository: &'a str,
    pub key: [u64; 2],
}

impl Header<'_> {
    fn sections(&self) -> [&[u8]; 3] {
        [
            self.repository.as_bytes(),
            VERSION.as_bytes(),
            bytemuck::bytes_of(&self.key),
        ]
    }
}

pub fn encode(
    sections: &[Cow<'_, [u8]>],
    header: &Header<'_>,
    out: &mut impl Write,
) -> io::Result<Checksum> {
    let mut checksum = XxHash3_64::new();
    let mut put = |bytes: &[u8]| {
        checksum.write(bytes);
        out.write_all(bytes)
    };
    put(MAGIC)?;
    for section in header
        .sections()
        .into_iter()
        .chain(sections.iter().map(|section| &**section))
    {
        put(&(section.len() as u64).to_le_bytes())?;
        put(section)?;
        put(&[0; 8][..section.len().next_multiple_of(8) - section.len()])?;
    }
    out.write_all(&checksum.finish().to_le_bytes())?;
    out.flush()?;
    Ok(Checksum(checksum.finish()))
}

pub fn decode(file: &Bytes, header: &Header<'_>) -> Option<(Sections, Checksum)> {
    let (content, checksum) = file.split_last_chunk::<8>()?;
    let checksum = u64::from_le_bytes(*checksum);
    let mut sections = split(&file.slice(..content.len()))?.into_iter();
    let is_wanted = sections.by_ref().take(3).eq(header.sections());
    (is_wanted && XxHash3_64::oneshot(content) == checksum)
        .then_some((Sections(sections), Checksum(checksum)))
}

/// Skips the header and the checksum, so that tests and fuzzers reach the code behind them.
#[cfg(any(test, fuzzing))]
pub fn decode_unchecked(file: &[u8]) -> Option<Sections> {
    let sections = split(&Bytes::copy_from_slice(file.split_last_chunk::<8>()?.0))?;
    Some(Sections(Vec::from(sections.get(3..)?).into_iter()))
}

fn split(content: &Bytes) -> Option<Vec<Bytes>> {
    let mut rest = content.strip_prefix(MAGIC)?;
    let mut sections = Vec::new();
    while let Some((length, after)) = rest.split_first_chunk::<8>() {
        let length = usize::try_from(u64::from_le_bytes(*length)).ok()?;
        sections.push(content.slice_ref(after.get(..length)?));
        rest = after.get(length.next_multiple_of(8)..)?;
    }
    Some(sections)
}

/// The repository that a snapshot of any version belongs to.
pub fn repository_of(file: impl Read) -> Option<String> {
    let mut start = Vec::new();
    file.take(8192).read_to_end(&mut start).ok()?;
    let (length, rest) = start.strip_prefix(MAGIC)?.split_first_chunk::<8>()?;
    String::from_utf8(
        rest.get(..usize::try_from(u64::from_le_bytes(*length)).ok()?)?
            .to_vec(),
    )
    .ok()
}
