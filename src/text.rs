//! Keeps text from files and file names from acting as anything but text.

/// HVSC's mark for what nobody knows, and after a name for a doubt.
pub const UNKNOWN: &str = "<?>";

/// Replaces control characters, line separators and direction overrides with `�`.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|character| {
            if acts(character) {
                char::REPLACEMENT_CHARACTER
            } else {
                character
            }
        })
        .collect()
}

/// `1 tune`, `2 tunes`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn acts(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// PETSCII as a directory shows it. Shifted letters beside plain ones are capitals of the
/// lower-case set. Colours and cursor moves are dropped, and other graphics become `▒`.
pub fn from_petscii(bytes: &[u8]) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_uppercase();
    let is_shifted = |byte: &u8| matches!(byte, 0x61..=0x7A | 0xC1..=0xDA);
    let is_mixed = bytes.iter().any(is_plain) && bytes.iter().any(is_shifted);
    // Tools on other computers write names in ASCII, whose lower case is not where PETSCII's is.
    let is_ascii = bytes.is_ascii() && bytes.iter().any(u8::is_ascii_lowercase);
    let character = |byte: u8| match byte {
        0x00..=0x1F | 0x80..=0x9F => None,
        0x41..=0x7A if is_ascii => Some(char::from(byte)),
        0x41..=0x5A if is_mixed => Some(char::from(byte.to_ascii_lowercase())),
        0x61..=0x7A | 0xC1..=0xDA => Some(char::from(0x40 | byte & 0x1F)),
        0x5C => Some('£'),
        0x5E => Some('↑'),
        0x5F => Some('←'),
        0x20..=0x5D => Some(char::from(byte)),
        0x60 | 0xC0 => Some('─'),
        0x7D | 0xDD => Some('│'),
        0x7E | 0xDE | 0xFF => Some('π'),
        0xA0 | 0xE0 => Some(' '),
        _ => Some('▒'),
    };
    bytes.iter().copied().filter_map(character).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_codes_and_line_ends_become_text() {
        assert_eq!(printable("Hülsbeck\x1b[2J\n\u{9b}"), "Hülsbeck�[2J��");
    }
}
