//! The PETSCII codes that the keys type.

/// The PETSCII code that chooses each colour.
pub const COLOUR_CODES: [u8; 16] = [
    144, 5, 28, 159, 156, 30, 31, 158, 129, 149, 150, 151, 152, 153, 154, 155,
];
/// The keys whose left graphics are PETSCII `$A1` to `$BF`. A space is one that no key has there.
const COMMODORE_GRAPHICS: &[u8; 31] = b"KIT@G+M\\ NQDZSPAERWHJLYUO FCXVB";

/// The PETSCII that a key types by itself, by its name.
pub fn plain(name: &str) -> u8 {
    match name {
        "stop" => 0x03,
        "return" => 0x0D,
        "cursor-down" => 0x11,
        "home" => 0x13,
        "del" => 0x14,
        "cursor-right" => 0x1D,
        "space" => b' ',
        "£" => 0x5C,
        "f1" => 0x85,
        "f3" => 0x86,
        "f5" => 0x87,
        "f7" => 0x88,
        _ => name.bytes().next().unwrap_or(0).to_ascii_uppercase(),
    }
}

/// What a key types with Shift, by the code that it types alone.
pub fn with_shift(plain: u8) -> u8 {
    match plain {
        b'1'..=b'9' => plain - 0x10,
        b',' | b'.' | b'/' => plain + 0x10,
        b':' => b'[',
        b';' => b']',
        0x85..=0x88 => plain + 4,
        ..=b' ' | b'A'..=b'Z' | b'^' => plain | 0x80,
        // The graphics on the right of the keys' fronts.
        b'+' => 0xDB,
        b'-' => 0xDD,
        b'*' => 0xC0,
        b'@' => 0xBA,
        b'\\' => 0xA9,
        _ => plain,
    }
}

/// The same with the Commodore key.
pub fn with_commodore(plain: u8) -> u8 {
    let graphic = COMMODORE_GRAPHICS
        .iter()
        .position(|&key| key == plain && key != b' ');
    match (plain, graphic) {
        (_, Some(place)) => 0xA1 + place as u8,
        (b'1'..=b'8', _) => COLOUR_CODES[8 + usize::from(plain - b'1')],
        (b'-', _) => 0xDC,
        (b'*', _) => 0xDF,
        _ => with_shift(plain),
    }
}

/// The same with Control, where that types anything.
pub fn with_control(plain: u8) -> Option<u8> {
    Some(match plain {
        b'1'..=b'8' => COLOUR_CODES[usize::from(plain - b'1')],
        // Reverse on and off.
        b'9' => 0x12,
        b'0' => 0x92,
        b'@'..=b'^' => plain & 0x1F,
        b':' | b';' => with_shift(plain) & 0x1F,
        b'=' => 0x1F,
        b'_' => 0x06,
        _ => return None,
    })
}
