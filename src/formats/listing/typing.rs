//! From the text of one line to the keys that were pressed for it.

use super::codes::{self, Keystroke};
use super::{LONGEST_LINE, LineFault};
use crate::basic::token::{self, DATA, REM, SHIFT};

/// No line that fits has more keys, even if it is all `RESTORE`.
const MOST_KEYS: usize = 7 * LONGEST_LINE;

/// What a capital stands for in quotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    /// A plain letter, as in a magazine.
    Plain,
    /// A shifted one, which is a graphic. Plain letters are in lower case, as petcat writes them.
    Shifted,
}

impl Case {
    pub fn of<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let (mut code, mut quoted) = (Letters::default(), Letters::default());
        let mut asks_for_capitals = false;
        for line in lines {
            let pieces: Vec<_> = line.split('"').collect();
            for (place, piece) in pieces.iter().enumerate() {
                let outside_braces = piece.split(['{', '}']).step_by(2);
                let letters = if place % 2 == 0 {
                    &mut code
                } else {
                    &mut quoted
                };
                outside_braces.for_each(|text| letters.count(text));
            }
            // `IF A$="Y" THEN` means the Y key, not a graphic.
            asks_for_capitals |= pieces.windows(3).step_by(2).any(|three| {
                three[0].trim_end().ends_with(['=', '>'])
                    && matches!(three[1].as_bytes(), [b'A'..=b'Z'])
                    && three[2].trim_start().starts_with("THEN")
            });
        }
        let is_shifted = if code.small > code.capital {
            quoted.small > 0
        } else {
            quoted.small > quoted.capital / 4 && !asks_for_capitals
        };
        if is_shifted {
            Self::Shifted
        } else {
            Self::Plain
        }
    }
}

#[derive(Default)]
struct Letters {
    small: usize,
    capital: usize,
}

impl Letters {
    fn count(&mut self, text: &str) {
        self.small += text.bytes().filter(u8::is_ascii_lowercase).count();
        self.capital += text.bytes().filter(u8::is_ascii_uppercase).count();
    }
}

pub fn tokens(text: &str, case: Case) -> Result<Vec<u8>, LineFault> {
    let (keys, fault) = keys(text);
    let (petscii, remark) = petscii(&keys, case);
    let tokens = token::tokenise(&petscii);
    match fault {
        _ if tokens.len() > LONGEST_LINE || keys.len() > MOST_KEYS => Err(LineFault::TooLong),
        // A remark can say anything.
        Some((place, fault)) if place < remark => Err(fault),
        _ => Ok(tokens),
    }
}

/// The tokens of text that may not be BASIC at all.
pub fn sketch(text: &str) -> Vec<u8> {
    token::tokenise(&petscii(&keys(text).0, Case::Plain).0)
}

/// What cannot be typed becomes a full stop. The first such comes back with its place.
fn keys(mut text: &str) -> (Vec<Keystroke>, Option<(usize, LineFault)>) {
    let (mut keys, mut first_fault) = (Vec::new(), None);
    while let Some(first) = text.chars().next().filter(|_| keys.len() <= MOST_KEYS) {
        let (typed, length) = codes::leading(text)
            .unwrap_or_else(|| (Keystroke::of(first).map(|key| (key, 1)), first.len_utf8()));
        let (key, count) = typed.unwrap_or_else(|fault| {
            first_fault.get_or_insert((keys.len(), fault));
            (Keystroke::Code(b'.'), 1)
        });
        keys.extend(std::iter::repeat_n(key, count.into()));
        text = &text[length..];
    }
    (keys, first_fault)
}

/// Also gives the place where a remark begins, or the end.
///
/// Outside quotes a capital is shifted only where that abbreviates a keyword, as in `pO`.
fn petscii(keys: &[Keystroke], case: Case) -> (Vec<u8>, usize) {
    let [plain, shifted] =
        [0, SHIFT].map(|shift| keys.iter().map(|key| key.code(shift)).collect::<Vec<_>>());
    let in_quotes = if case == Case::Shifted {
        &shifted
    } else {
        &plain
    };
    let mut typed = plain.clone();
    let (mut at, mut quoted, mut in_data) = (0, false, false);
    while at < keys.len() {
        quoted ^= plain[at] == b'"';
        let mut length = 1;
        if quoted {
            typed[at] = in_quotes[at];
        } else if in_data {
            in_data = plain[at] != b':';
        } else if let Some((keyword, source)) = [&shifted, &plain]
            .into_iter()
            .find_map(|source| Some((token::leading_keyword(&source[at..])?, source)))
        {
            length = keyword.1;
            typed[at..at + length].copy_from_slice(&source[at..at + length]);
            in_data = keyword.0 == DATA;
            if keyword.0 == REM {
                let remark = at + length;
                // After a `REM` in capitals, capitals are the plain letters.
                if plain[at] == shifted[at] {
                    typed[remark..].copy_from_slice(&in_quotes[remark..]);
                }
                return (typed, remark);
            }
        }
        at += length;
    }
    (typed, keys.len())
}
