//! A text screen as Unicode characters.

use std::fmt;

use super::Palette;
use super::characters::{character, character_rom};

/// A quotation keeps so many characters from either end of the screen.
const QUOTED_ENDS: usize = 100;

/// The shapes that a screen is shown in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CharacterSet {
    /// The ROM's capitals and graphics, or a copy of them.
    UpperCase,
    /// The ROM's small letters and capitals, or a copy of them.
    LowerCase,
    /// The program's own. Its letters are mostly where the ROM's or ASCII's are, but any code may be a tile
    /// of a picture.
    Own,
}

impl CharacterSet {
    /// Goes by some blocks and a line, which every ROM has alike.
    fn recognise(shape: impl Fn(u8) -> [u8; 8]) -> Self {
        const BLOCKS: [u8; 5] = [0x20, 0x61, 0x62, 0x7F, 0xA0];
        const UPRIGHT_LINE: u8 = 0x42;
        let is_as_in_rom = |code: u8| shape(code) == character_rom()[8 * usize::from(code)..][..8];
        if !BLOCKS.into_iter().all(is_as_in_rom) {
            Self::Own
        } else if shape(UPRIGHT_LINE) == [shape(UPRIGHT_LINE)[0]; 8] {
            Self::UpperCase
        } else {
            Self::LowerCase
        }
    }
}

/// One place on a text screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextCell {
    /// It is one column wide, and never a control character.
    pub character: char,
    /// The number of its colour in the screen's palette.
    pub colour: u8,
    /// Whether the character is in the background's colour, on its own.
    pub is_reversed: bool,
}

/// The characters on a screen, without its sprites. `Display` gives its lines.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TextScreen {
    /// At least 1.
    pub columns: usize,
    /// Row by row from the top.
    pub cells: Vec<TextCell>,
    pub background: u8,
    pub border: u8,
    pub palette: Palette,
    pub set: CharacterSet,
}

impl TextScreen {
    /// A black screen of codes and their colours. `shapes` gives each byte of its character set.
    pub(crate) fn read(
        palette: Palette,
        columns: usize,
        cells: impl Iterator<Item = (u8, u8)>,
        shapes: impl Fn(u16) -> u8,
    ) -> Self {
        let shape = |code: u8| std::array::from_fn(|row| shapes(8 * u16::from(code) + row as u16));
        let set = CharacterSet::recognise(shape);
        let cell = |(code, colour): (u8, u8)| TextCell {
            character: if shape(code) == [0; 8] {
                ' '
            } else {
                character(code, set)
            },
            colour: colour & 0x0F,
            is_reversed: code >= 0x80,
        };
        Self {
            columns,
            cells: cells.map(cell).collect(),
            background: 0,
            border: 0,
            palette,
            set,
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = &[TextCell]> {
        self.cells.chunks(self.columns)
    }

    /// The rows that have words in them, as one short line. `None` if there are none.
    pub fn quote(&self) -> Option<String> {
        let rows: Vec<_> = self.rows().filter_map(|row| self.words(row)).collect();
        let text: Vec<char> = rows.join(" / ").chars().collect();
        match text.len() {
            0 => None,
            length if length <= 2 * QUOTED_ENDS => Some(text.iter().collect()),
            length => {
                let ends = [&text[..QUOTED_ENDS], &text[length - QUOTED_ENDS..]];
                Some(ends.map(String::from_iter).join("…"))
            }
        }
    }

    /// A row without its graphics, if it reads as text. Tiles of a picture seldom do.
    fn words(&self, row: &[TextCell]) -> Option<String> {
        let is_text = |character: char| character.is_ascii_graphic() || character == '£';
        let text: String = row.iter().map(|cell| cell.character).collect();
        let pieces = text.split(|character| !is_text(character));
        let pieces: Vec<_> = pieces.filter(|piece| !piece.is_empty()).collect();
        let in_words: usize = pieces.iter().map(|piece| letters_of_word(piece)).sum();
        let needed = match self.set {
            CharacterSet::Own => (text.chars().filter(|&mark| mark != ' ').count() / 2).max(4),
            _ => 2,
        };
        (in_words >= needed).then(|| pieces.join(" "))
    }
}

/// How many letters a piece of text has, or 0 if it cannot be a word: it has no vowel, or three
/// letters running are the same or in the alphabet's order.
fn letters_of_word(piece: &str) -> usize {
    let letters = piece.bytes().filter(u8::is_ascii_alphabetic);
    let letters: Vec<u8> = letters.map(|letter| letter.to_ascii_uppercase()).collect();
    let is_run = |three: &[u8]| {
        let steps = [0, 1].map(|at| three[at + 1].wrapping_sub(three[at]));
        steps == [0, 0] || (steps == [1, 1] && !matches!(three, b"RST" | b"STU" | b"DEF"))
    };
    let has_vowel = letters.iter().any(|letter| b"AEIOUY".contains(letter));
    if has_vowel && !letters.windows(3).any(is_run) {
        letters.len()
    } else {
        0
    }
}

impl fmt::Display for TextScreen {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.rows().try_for_each(|row| {
            let line: String = row.iter().map(|cell| cell.character).collect();
            writeln!(formatter, "{}", line.trim_end())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn screen(rows: &[&[u8; 12]], shapes: impl Fn(u16) -> u8) -> TextScreen {
        let codes = rows.iter().flat_map(|row| row.iter());
        TextScreen::read(Palette::C64, 12, codes.map(|&code| (code, 1)), shapes)
    }

    const PROMPT: &[u8; 12] = b"\x5D\x10\x12\x05\x13\x13  \x86\x31 \x5D";

    #[test]
    fn codes_are_read_in_the_set_that_shows_them() {
        let upper = screen(&[PROMPT], |row| character_rom()[usize::from(row)]);
        assert_eq!(upper.to_string(), "│PRESS  F1 │\n");
        assert_eq!(upper.quote().as_deref(), Some("PRESS F1"));
        assert!(upper.cells[8].is_reversed);
        let lower = screen(&[PROMPT], |row| character_rom()[0x800 + usize::from(row)]);
        assert_eq!(lower.quote().as_deref(), Some("press f1"));
    }

    #[test]
    fn tiles_of_a_picture_are_not_quoted() {
        let tiles = &std::array::from_fn(|code| code as u8);
        let shapes = |row| u8::from(row / 8 != 0x20);
        assert_eq!(screen(&[tiles], shapes).quote(), None);
        let both = screen(&[tiles, PROMPT], shapes);
        assert_eq!(both.set, CharacterSet::Own);
        assert_eq!(both.quote().as_deref(), Some("PRESS F1"));
    }
}
