//! Numbers of varying length: seven bits in each byte, whose top bit says that another follows.

pub const MORE: u8 = 0x80;
const BITS_PER_BYTE: u32 = 7;

/// Takes a size off the front of `bytes`. Its lowest bits come first.
pub fn take_size(bytes: &mut &[u8]) -> Option<usize> {
    let mut size = 0_usize;
    for shift in (0..usize::BITS).step_by(BITS_PER_BYTE as usize) {
        let byte = *bytes.split_off_first()?;
        size |= usize::from(byte & !MORE).checked_mul(1 << shift)?;
        if byte & MORE == 0 {
            return Some(size);
        }
    }
    None
}

/// Takes the distance to a delta's base. Its highest bits come first, and each further byte adds
/// one, so that no distance has two spellings.
pub fn take_distance(bytes: &mut &[u8]) -> Option<usize> {
    let mut byte = *bytes.split_off_first()?;
    let mut distance = usize::from(byte & !MORE);
    while byte & MORE != 0 {
        byte = *bytes.split_off_first()?;
        let high = distance.checked_add(1)?.checked_mul(1 << BITS_PER_BYTE)?;
        distance = high | usize::from(byte & !MORE);
    }
    Some(distance)
}
