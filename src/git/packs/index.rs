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
/// Each guess misses by about the square root of the error before it. Among a million ids, the third
/// is off by a place or two.
const GUESSES: usize = 3;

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

    /// Touches the memory that `offset_of` will need. Nothing here branches on what is read, so the
    /// processor fetches it for several ids at once.
    pub fn prefetch(&self, id: &[u8]) -> Option<()> {
        let place = self.place_near(id)?;
        let offset = self.offsets_start(id) + place * WORD_BYTES;
        for at in [IDS_START + place * id.len(), offset] {
            std::hint::black_box(*self.0.as_ref().get(at)?);
        }
        Some(())
    }

    /// The tables before it depend on the length of an id.
    fn offsets_start(&self, id: &[u8]) -> usize {
        IDS_START + self.object_count() * (id.len() + WORD_BYTES)
    }

    /// Ids are spread evenly, so the difference between two tells how many places lie between them.
    /// A few such guesses end next to an id, and touch far fewer pages than halving the range would.
    fn place_near(&self, id: &[u8]) -> Option<usize> {
        let (wanted, count) = (leading_number(id)?, self.object_count());
        let mut place = match id[0].checked_sub(1) {
            Some(previous) => self.count_up_to(previous)?,
            None => 0,
        };
        // The first guess starts from the lowest id that could have the same first byte.
        let (mut there, last) = (wanted & !AFTER_FIRST_BYTE, count.checked_sub(1)?);
        for _ in 0..GUESSES {
            let distance = ((i128::from(wanted) - i128::from(there)) * count as i128) >> u64::BITS;
            place = place.saturating_add_signed(distance as isize).min(last);
            there = leading_number(self.id_at(place, id.len())?)?;
        }
        Some(place)
    }

    /// Goes on from the guess in steps that double, but never past the middle of what is left. So ids
    /// that were made to start alike cost no more than two binary searches.
    fn place_of(&self, id: &[u8]) -> Option<usize> {
        let (mut low, mut high) = (0, self.object_count());
        let (mut place, mut step) = (self.place_near(id)?, 1);
        while low < high {
            let there = self.id_at(place, id.len())?;
            let order = leading_number(id)?.cmp(&leading_number(there)?);
            match order.then_with(|| id.cmp(there)) {
                Ordering::Equal => return Some(place),
                Ordering::Less => {
                    high = place;
                    place = place.saturating_sub(step).max(low.midpoint(high));
                }
                Ordering::Greater => {
                    low = place + 1;
                    place = place.saturating_add(step).min(low.midpoint(high));
                }
            }
            step = step.saturating_mul(2);
        }
        None
    }

    fn id_at(&self, place: usize, id_bytes: usize) -> Option<&[u8]> {
        self.bytes_from(IDS_START + place * id_bytes)?
            .get(..id_bytes)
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
