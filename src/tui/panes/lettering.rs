//! Capitals five pixels high, drawn with two pixels to a character cell.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;

pub const HEIGHT: usize = 5;

/// A character's rows from the top, with `#` for ink.
fn glyph(character: char) -> &'static str {
    match character.to_ascii_uppercase() {
        'A' => ".#. #.# ### #.# #.#",
        'B' => "##. #.# ##. #.# ##.",
        'C' => ".## #.. #.. #.. .##",
        'D' => "##. #.# #.# #.# ##.",
        'E' => "### #.. ##. #.. ###",
        'F' => "### #.. ##. #.. #..",
        'G' => ".### #... #.## #..# .##.",
        'H' => "#.# #.# ### #.# #.#",
        'I' => "### .#. .#. .#. ###",
        'J' => "..# ..# ..# #.# .#.",
        'K' => "#..# #.#. ##.. #.#. #..#",
        'L' => "#.. #.. #.. #.. ###",
        'M' => "#...# ##.## #.#.# #...# #...#",
        'N' => "#..# ##.# #.## #..# #..#",
        'O' => ".##. #..# #..# #..# .##.",
        'P' => "##. #.# ##. #.. #..",
        'Q' => ".##. #..# #..# #.#. .#.#",
        'R' => "##. #.# ##. #.# #.#",
        'S' => ".## #.. .#. ..# ##.",
        'T' => "### .#. .#. .#. .#.",
        'U' => "#..# #..# #..# #..# .##.",
        'V' => "#.# #.# #.# #.# .#.",
        'W' => "#...# #...# #.#.# ##.## #...#",
        'X' => "#.# #.# .#. #.# #.#",
        'Y' => "#.# #.# .#. .#. .#.",
        'Z' => "### ..# .#. #.. ###",
        '0' => "### #.# #.# #.# ###",
        '1' => ".#. ##. .#. .#. ###",
        '2' => "### ..# ### #.. ###",
        '3' => "### ..# .## ..# ###",
        '4' => "#.# #.# ### ..# ..#",
        '5' => "### #.. ### ..# ###",
        '6' => "### #.. ### #.# ###",
        '7' => "### ..# ..# .#. .#.",
        '8' => "### #.# ### #.# ###",
        '9' => "### #.# ### ..# ###",
        '.' => ". . . . #",
        ',' => ".. .. .. .# #.",
        ':' => ". # . # .",
        '!' => "# # # . #",
        '?' => "##. ..# .#. ... .#.",
        '\'' => "# # . . .",
        '"' => "#.# #.# ... ... ...",
        '-' => ".. .. ## .. ..",
        '+' => "... .#. ### .#. ...",
        '/' => "..# ..# .#. #.. #..",
        '(' => ".# #. #. #. .#",
        ')' => "#. .# .# .# #.",
        '#' => ".#.#. ##### .#.#. ##### .#.#.",
        '&' => ".#.. #.#. .#.. #.#. .#.#",
        '$' => ".#### #.#.. .###. ..#.# ####.",
        _ => ". . . . .",
    }
}

/// A text's columns of pixels from the left, each with a bit for each row from the top.
pub fn columns(text: &str) -> Vec<u8> {
    let mut columns = Vec::new();
    for glyph in deunicode::deunicode(text).chars().map(glyph) {
        let rows: Vec<_> = glyph.split(' ').map(str::as_bytes).collect();
        let column = |x: usize| {
            (0..HEIGHT)
                .map(|y| u8::from(rows[y][x] == b'#') << y)
                .sum::<u8>()
        };
        columns.extend((0..rows[0].len()).map(column).chain([0]));
    }
    columns
}

/// Fills an area with half blocks. `pixel` gives the colour at a column and a half row, if there is ink.
pub fn paint(buffer: &mut Buffer, area: Rect, pixel: impl Fn(usize, usize) -> Option<Color>) {
    for at in area.intersection(buffer.area).positions() {
        let (x, y) = (usize::from(at.x - area.x), usize::from(at.y - area.y) * 2);
        match (pixel(x, y), pixel(x, y + 1)) {
            (None, None) => continue,
            (Some(upper), None) => buffer[at].set_char('▀').set_fg(upper),
            (None, Some(lower)) => buffer[at].set_char('▄').set_fg(lower),
            (Some(upper), Some(lower)) if upper == lower => buffer[at].set_char('█').set_fg(upper),
            (Some(upper), Some(lower)) => buffer[at].set_char('▀').set_fg(upper).set_bg(lower),
        };
    }
}
