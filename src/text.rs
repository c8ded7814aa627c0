//! Keeps text from files and file names from acting as anything but text.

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

fn acts(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_codes_and_line_ends_become_text() {
        assert_eq!(printable("Hülsbeck\x1b[2J\n\u{9b}"), "Hülsbeck�[2J��");
    }
}
