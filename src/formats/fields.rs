//! Fields at fixed offsets. Each is `None` if the bytes end first.

use crate::media::Name;

pub fn array<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..)?.first_chunk().copied()
}

/// Little-endian.
pub fn word(bytes: &[u8], at: usize) -> Option<u16> {
    array(bytes, at).map(u16::from_le_bytes)
}

/// A little-endian offset or length of 32 bits.
pub fn size(bytes: &[u8], at: usize) -> Option<usize> {
    array(bytes, at).map(|bytes| u32::from_le_bytes(bytes) as usize)
}

pub fn up_to(end: u8, field: &[u8]) -> &[u8] {
    &field[..memchr::memchr(end, field).unwrap_or(field.len())]
}

/// A name that is padded with spaces, shifted spaces or zeros.
pub fn padded_name(field: &[u8]) -> Name {
    let last = field
        .iter()
        .rposition(|byte| !matches!(byte, 0 | b' ' | 0xA0));
    Name(field[..last.map_or(0, |last| last + 1)].to_vec())
}
