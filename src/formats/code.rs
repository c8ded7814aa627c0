//! Tells a C64's machine code from other bytes, for the formats that have no signature.
//!
//! It counts idioms that random bytes hold about once in 15,000.

use std::collections::HashSet;

use crate::chips::cpu::opcode::{JMP, JSR, LDA_IMMEDIATE};

/// Idioms count together if they lie within this many bytes.
const WINDOW: usize = 256;

/// Pictures, sounds and documents, whose smooth runs of values can pass for idioms.
const OTHER_FORMATS: [&[u8]; 10] = [
    b"BM", b"GIF8", b"\x89PNG", b"II*\0", b"MM\0*", b"P5\n", b"P6\n", b"RIFF", b"%PDF", b"\x7FELF",
];

pub fn is_text_or_picture(file: &[u8]) -> bool {
    let is_text = str::from_utf8(file).is_ok() && !file.contains(&0);
    is_text || OTHER_FORMATS.iter().any(|start| file.starts_with(start))
}

/// `origin` is where the bytes load, since a jump back to there is an idiom too.
fn is_idiom(bytes: &[u8], origin: u16) -> bool {
    let &[opcode, low, high] = bytes else {
        return false;
    };
    let address = u16::from_le_bytes([low, high]);
    match opcode {
        // Then STA.
        LDA_IMMEDIATE => matches!(high, 0x85 | 0x8D),
        // Stores, LDA and INC, on the VIC, the SID, a CIA or the interrupt vector.
        0x8C..=0x8E | 0x99 | 0x9D | 0xAD | 0xEE => {
            matches!(address, 0xD000..=0xD02E | 0xD400..=0xD41C | 0xDC00..=0xDC0F | 0xDD00..=0xDD0F | 0x0314 | 0x0315)
        }
        JSR | JMP => {
            address == origin
                || matches!(address, 0xEA31 | 0xEA81)
                || (0xFF81..=0xFFF3).contains(&address) && address % 3 == 0
        }
        _ => false,
    }
}

/// Whether this many different idioms lie close together, one of them particular to the C64.
fn has_idioms(bytes: &[u8], origin: u16, wanted: usize) -> bool {
    let found: Vec<_> = bytes
        .windows(3)
        .enumerate()
        .filter(|(_, bytes)| is_idiom(bytes, origin))
        .collect();
    found.iter().enumerate().any(|(index, (first, _))| {
        let near = found[index..]
            .iter()
            .take_while(|(at, _)| at - first < WINDOW);
        let idioms: HashSet<_> = near.map(|(_, bytes)| bytes).collect();
        idioms.len() >= wanted && idioms.iter().any(|bytes| bytes[0] != LDA_IMMEDIATE)
    })
}

/// Less proof is asked of the place where code would start than of a search through all of it.
pub fn is_code(bytes: &[u8], origin: u16, entry: usize) -> bool {
    let start = bytes.get(entry..).unwrap_or_default();
    has_idioms(&start[..start.len().min(WINDOW / 4)], origin, 2) || has_idioms(bytes, origin, 4)
}

/// Whether three stores to the SID lie within a driver's length, or one beside two other idioms.
pub fn writes_to_sid(bytes: &[u8]) -> bool {
    const DRIVER: usize = 0x1000;
    let is_store = |bytes: &[u8]| matches!(bytes, [0x8C..=0x8E | 0x99 | 0x9D, 0..=0x18, 0xD4]);
    let stores: Vec<_> = bytes
        .windows(3)
        .enumerate()
        .filter_map(|(at, bytes)| is_store(bytes).then_some(at))
        .collect();
    stores.windows(3).any(|three| three[2] - three[0] < DRIVER)
        || (!stores.is_empty() && bytes.len() < 2 * DRIVER && has_idioms(bytes, 0, 3))
}
