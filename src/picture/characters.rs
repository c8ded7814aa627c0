//! Sidetrack's character ROM, and the Unicode character for each screen code.
//!
//! Letters, digits and signs are drawn in `letters.txt`. Lines and blocks are made by rule, in the
//! places where the originals have them, since games build walls of them and collide with those.

use std::sync::LazyLock;

use super::CharacterSet;

/// Bands of ten characters: a line that names them, their eight rows, and an empty line.
const LETTERS: &str = include_str!("letters.txt");

/// Screen codes 0 to 127 of the upper-case set. A line off the middle has the nearest character
/// that terminals' fonts have.
const UPPER_CASE: &str = "@ABCDEFGHIJKLMNOPQRSTUVWXYZ[£]↑← !\"#$%&'()*+,-./0123456789:;<=>?\
                          ─♠│────││╮╰╯└╲╱┌┐●─♥│╭╳○♣│♦┼▒│π◥ ▌▄▔▁▎▒▕▒◤▕├▗└┐▂┌┴┬┤▎▍▐▔▀▃┘▖▝┘▘▚";

/// The rows of a character from the top, with the leftmost pixel in the highest bit.
type CharacterShape = [u8; 8];

/// The 4 KiB of both sets, each followed by its reverse.
pub fn character_rom() -> &'static [u8; 0x1000] {
    static ROM: LazyLock<[u8; 0x1000]> = LazyLock::new(|| {
        let mut rom = [0; 0x1000];
        let sets = [CharacterSet::UpperCase, CharacterSet::LowerCase];
        for (set, bytes) in sets.into_iter().zip(rom.chunks_mut(0x800)) {
            let (plain, reversed) = bytes.split_at_mut(0x400);
            for (code, rows) in (0..).zip(plain.chunks_mut(8)) {
                let shape = drawn(character(code, set)).unwrap_or_else(|| by_rule(code, set));
                rows.copy_from_slice(&shape);
            }
            std::iter::zip(reversed, plain).for_each(|(reversed, plain)| *reversed = !*plain);
        }
        rom
    });
    &ROM
}

/// The character for a screen code, whether reversed or not.
pub(super) fn character(code: u8, set: CharacterSet) -> char {
    static CHARACTERS: LazyLock<Vec<char>> = LazyLock::new(|| UPPER_CASE.chars().collect());
    match (set, code & 0x7F) {
        (CharacterSet::LowerCase, code @ 0x01..=0x1A) => char::from(code + 0x60),
        (CharacterSet::LowerCase | CharacterSet::Own, code @ 0x41..=0x5A) => char::from(code),
        (CharacterSet::Own, code @ 0x61..=0x7A) => char::from(code),
        (CharacterSet::LowerCase, 0x7A) => '✓',
        (CharacterSet::LowerCase, 0x5E | 0x5F | 0x69) | (CharacterSet::Own, 0x40..) => '▒',
        (_, code) => CHARACTERS[usize::from(code)],
    }
}

fn drawn(character: char) -> Option<CharacterShape> {
    const BAND_LINES: usize = 10;
    const CELL_WIDTH: usize = 9;
    static LINES: LazyLock<Vec<&str>> = LazyLock::new(|| LETTERS.lines().collect());
    LINES.chunks(BAND_LINES).find_map(|band| {
        let mut names = band[0].chars().step_by(CELL_WIDTH);
        let left = CELL_WIDTH * names.position(|name| name == character)?;
        Some(shape(|x, y| band[1 + y].as_bytes()[left + x] == b'#'))
    })
}

fn shape(is_set: impl Fn(usize, usize) -> bool) -> CharacterShape {
    std::array::from_fn(|y| (0..8).fold(0, |row, x| row << 1 | u8::from(is_set(x, y))))
}

fn by_rule(code: u8, set: CharacterSet) -> CharacterShape {
    shape(|x, y| {
        // A line is two pixels thick.
        let row = |top: usize| y == top || y == top + 1;
        let column = |left: usize| x == left || x == left + 1;
        let [left, right] = [x <= 4, x >= 3].map(|is_on_side| is_on_side && row(3));
        let [up, down] = [y <= 4, y >= 3].map(|is_on_side| is_on_side && column(3));
        let is_chequer = (x / 2 + y / 2) % 2 == 0;
        let distance = |from_x: f64, from_y: f64| (x as f64 - from_x).hypot(y as f64 - from_y);
        let arc = |from_x, from_y| (2.6..4.7).contains(&distance(from_x, from_y));
        let (falling, rising) = (x.abs_diff(y) <= 1, (x + y).abs_diff(7) <= 1);
        match (set, code) {
            (CharacterSet::LowerCase, 0x5E) => !is_chequer,
            (CharacterSet::LowerCase, 0x5F) => (x + 8 - y) % 4 >= 2,
            (CharacterSet::LowerCase, 0x69) => (x + y) % 4 < 2,
            (_, 0x40 | 0x43) => row(3),
            (_, 0x42 | 0x5D) => column(3),
            (_, 0x44) => row(2),
            (_, 0x45) => row(1),
            (_, 0x46) => row(4),
            (_, 0x47) => column(2),
            (_, 0x48) => column(4),
            (_, 0x49) => arc(0.0, 7.0),
            (_, 0x4A) => arc(7.0, 0.0),
            (_, 0x4B) => arc(0.0, 0.0),
            (_, 0x4C) => column(0) || row(6),
            (_, 0x4D) => falling,
            (_, 0x4E) => rising,
            (_, 0x4F) => column(0) || row(0),
            (_, 0x50) => column(6) || row(0),
            (_, 0x51) => distance(3.5, 3.5) < 3.0,
            (_, 0x52) => row(5),
            (_, 0x54) => column(1),
            (_, 0x55) => arc(7.0, 7.0),
            (_, 0x56) => falling || rising,
            (_, 0x57) => (1.0..3.0).contains(&distance(3.5, 3.5)),
            (_, 0x59) => column(5),
            (_, 0x5B) => row(3) || column(3),
            (_, 0x5C) => is_chequer && x < 4,
            (_, 0x5F) => x >= y,
            (_, 0x61) => x < 4,
            (_, 0x62) => y >= 4,
            (_, 0x63) => y == 0,
            (_, 0x64) => y == 7,
            (_, 0x65 | 0x74) => column(0),
            (_, 0x66) => is_chequer,
            (_, 0x67 | 0x6A) => column(6),
            (_, 0x68) => is_chequer && y >= 4,
            (_, 0x69) => x + y < 8,
            (_, 0x6B) => up || down || right,
            (_, 0x6C) => x >= 4 && y >= 4,
            (_, 0x6D) => up || right,
            (_, 0x6E) => down || left,
            (_, 0x6F) => row(6),
            (_, 0x70) => down || right,
            (_, 0x71) => left || right || up,
            (_, 0x72) => left || right || down,
            (_, 0x73) => up || down || left,
            (_, 0x75) => x < 3,
            (_, 0x76) => x >= 5,
            (_, 0x77) => row(0),
            (_, 0x78) => y < 3,
            (_, 0x79) => y >= 5,
            (_, 0x7A) => column(6) || row(6),
            (_, 0x7B) => x < 4 && y >= 4,
            (_, 0x7C) => x >= 4 && y < 4,
            (_, 0x7D) => up || left,
            (_, 0x7E) => x < 4 && y < 4,
            (_, 0x7F) => (x < 4) == (y < 4),
            _ => false,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_two_spaces_are_blank_and_no_two_letters_are_alike() {
        assert_eq!(UPPER_CASE.chars().count(), 128);
        for set in character_rom().chunks(0x800) {
            let shapes: Vec<_> = set.chunks(8).take(128).collect();
            let blank: Vec<_> = (0..128).filter(|&code| shapes[code] == [0; 8]).collect();
            assert_eq!(blank, [0x20, 0x60]);
            let letters: std::collections::HashSet<_> = shapes[..64].iter().collect();
            assert_eq!(letters.len(), 64);
        }
    }

    #[test]
    fn the_cursor_is_a_full_block_and_corners_meet_the_lines() {
        let shape = |code: usize| &character_rom()[8 * code..][..8];
        assert_eq!(shape(0xA0), [0xFF; 8]);
        assert_eq!(shape(0x70), [0, 0, 0, 0x1F, 0x1F, 0x18, 0x18, 0x18]);
        assert_eq!(shape(0x55)[7], shape(0x5D)[0]);
    }
}
