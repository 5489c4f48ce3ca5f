//! Finds an object's place in a pack.

use std::cmp::Ordering;

const SIGNATURE: &[u8] = b"\xfftOc\0\0\0\x02";
const WORD_BYTES: usize = 4;
const LARGE_OFFSET_BYTES: usize = 8;
const FAN_OUT_START: usize = SIGNATURE.len();
const IDS_START: usize = FAN_OUT_START + 256 * WORD_BYTES;
const LARGE_OFFSET_FLAG: usize = 1 << 31;
/// The bits that follow the first byte, in the number that an id starts with.
const AFTER_FIRST_BYTE: u64 = u64::MAX >> 8;

/// An `.idx` file of version 2. Its numbers are big-endian.
///
/// | Bytes | Content |
/// |---|---|
/// | 8 | the signature and version |
/// | 256 × 4 | for each byte, how many ids start with it or with a lower one |
/// | n × id | the ids, sorted |
/// | n × 4 | checksums, which are not read |
/// | n × 4 | offsets; with the top bit set, a place in the next table |
/// | m × 8 | offsets past 2 GiB |
pub struct Index<Bytes>(Bytes);

impl<Bytes: AsRef<[u8]>> Index<Bytes> {
    pub fn new(bytes: Bytes) -> Option<Self> {
        bytes.as_ref().starts_with(SIGNATURE).then_some(Self(bytes))
    }

    pub fn bytes(&self) -> &Bytes {
        &self.0
    }

    pub fn object_count(&self) -> usize {
        self.count_up_to(u8::MAX).unwrap_or(0)
    }

    pub fn offset_of(&self, id: &[u8]) -> Option<usize> {
        let place = self.place_of(id)?;
        let offsets_start = self.offsets_start(id);
        let offset = self.word(offsets_start + place * WORD_BYTES)?;
        let Some(large_place) = offset.checked_sub(LARGE_OFFSET_FLAG) else {
            return Some(offset);
        };
        let large_start = offsets_start + self.object_count() * WORD_BYTES;
        let large = self.bytes_from(large_start + large_place * LARGE_OFFSET_BYTES)?;
        usize::try_from(leading_number(large)?).ok()
    }

    /// Touches the memory that `offset_of` will need. Nothing here waits for what is read, so the
    /// processor fetches it for several ids at once.
    pub fn prefetch(&self, id: &[u8]) -> Option<()> {
        let (low, high) = self.places_starting_with(*id.first()?)?;
        let share = (leading_number(id)? & AFTER_FIRST_BYTE) as f64 / AFTER_FIRST_BYTE as f64;
        let guess = low + (share * high.saturating_sub(low) as f64) as usize;
        let offset = self.offsets_start(id) + guess * WORD_BYTES;
        for at in [IDS_START + guess * id.len(), offset] {
            std::hint::black_box(*self.0.as_ref().get(at)?);
        }
        Some(())
    }

    /// The tables before it depend on the length of an id.
    fn offsets_start(&self, id: &[u8]) -> usize {
        IDS_START + self.object_count() * (id.len() + WORD_BYTES)
    }

    fn places_starting_with(&self, first_byte: u8) -> Option<(usize, usize)> {
        let low = match first_byte.checked_sub(1) {
            Some(previous) => self.count_up_to(previous)?,
            None => 0,
        };
        Some((low, self.count_up_to(first_byte)?))
    }

    /// Ids are spread evenly, so a guess from the id's value lands within a few places of it.
    /// That touches far fewer pages than halving the range would.
    fn place_of(&self, id: &[u8]) -> Option<usize> {
        let wanted = leading_number(id)?;
        let (mut low, mut high) = self.places_starting_with(id[0])?;
        let mut low_value = wanted & !AFTER_FIRST_BYTE;
        let mut high_value = wanted | AFTER_FIRST_BYTE;
        while low < high {
            let share = (wanted - low_value) as f64 / ((high_value - low_value) as f64 + 1.0);
            let guess = (low + (share * (high - low) as f64) as usize).min(high - 1);
            let there = self
                .bytes_from(IDS_START + guess * id.len())?
                .get(..id.len())?;
            let value = leading_number(there)?;
            match value.cmp(&wanted).then_with(|| there.cmp(id)) {
                Ordering::Less => (low, low_value) = (guess + 1, value),
                Ordering::Greater => (high, high_value) = (guess, value),
                Ordering::Equal => return Some(guess),
            }
        }
        None
    }

    fn count_up_to(&self, first_byte: u8) -> Option<usize> {
        self.word(FAN_OUT_START + usize::from(first_byte) * WORD_BYTES)
    }

    fn word(&self, at: usize) -> Option<usize> {
        Some(u32::from_be_bytes(*self.bytes_from(at)?.first_chunk()?) as usize)
    }

    fn bytes_from(&self, at: usize) -> Option<&[u8]> {
        self.0.as_ref().get(at..)
    }
}

fn leading_number(bytes: &[u8]) -> Option<u64> {
    Some(u64::from_be_bytes(*bytes.first_chunk()?))
}
