//! A square title card in the C64's colours, for music that comes with no screen.

use std::iter;

use super::{Palette, Picture, character_rom};

/// In pixels.
const SIDE: usize = 720;
const BORDER: usize = 40;
const MARGIN: usize = 80;
const STRIPE: usize = 10;
/// The rows that the title and the credits may take, and the largest size of their letters.
const TITLE: TextBox = TextBox {
    top: 80,
    height: 340,
    largest_scale: 10,
};
const CREDITS: TextBox = TextBox {
    top: 510,
    height: 140,
    largest_scale: 4,
};
const STRIPES_TOP: usize = 440;
/// A character's pixels across, and down with the gap between lines.
const CELL: usize = 8;
const LINE: usize = 10;

const WHITE: u8 = 1;
const BLUE: u8 = 6;
const LIGHT_BLUE: u8 = 14;
const LIGHT_GREY: u8 = 15;
const RAINBOW: [u8; 5] = [2, 8, 7, 5, 3];

struct TextBox {
    top: usize,
    height: usize,
    largest_scale: usize,
}

impl Picture {
    /// Letters are shown as capitals, and a character that the machine lacks as a space.
    pub fn title_card(title: &str, credits: &[String]) -> Self {
        let mut card = Self {
            width: SIDE,
            pixels: vec![LIGHT_BLUE; SIDE * SIDE],
            palette: Palette::C64,
        };
        card.fill([BORDER; 2], [SIDE - 2 * BORDER; 2], BLUE);
        for (index, colour) in RAINBOW.into_iter().enumerate() {
            card.fill(
                [MARGIN, STRIPES_TOP + index * STRIPE],
                [SIDE - 2 * MARGIN, STRIPE],
                colour,
            );
        }
        card.print(&[title.into()], &TITLE, WHITE);
        card.print(credits, &CREDITS, LIGHT_GREY);
        card
    }

    fn fill(&mut self, [left, top]: [usize; 2], [width, height]: [usize; 2], colour: u8) {
        for row in self.pixels.chunks_mut(self.width).skip(top).take(height) {
            row[left..left + width].fill(colour);
        }
    }

    /// Prints paragraphs in the middle of a box, as large as they fit with no word broken.
    fn print(&mut self, paragraphs: &[String], text_box: &TextBox, colour: u8) {
        let columns = |scale: usize| (SIDE - 2 * MARGIN) / (CELL * scale);
        let rows = |scale: usize| text_box.height / (LINE * scale);
        let lines = |scale| {
            Vec::from_iter(
                paragraphs
                    .iter()
                    .flat_map(|text| wrapped(text, columns(scale))),
            )
        };
        let fits = |&scale: &usize| {
            let lines = lines(scale);
            lines.len() <= rows(scale) && lines.iter().all(|line| line.len() <= columns(scale))
        };
        let scale = (2..=text_box.largest_scale).rev().find(fits).unwrap_or(2);
        let mut lines = lines(scale);
        lines.truncate(rows(scale));
        let top = text_box.top + (text_box.height - lines.len() * LINE * scale) / 2;
        for (row, mut line) in lines.into_iter().enumerate() {
            line.truncate(columns(scale));
            let left = (SIDE - line.len() * CELL * scale) / 2;
            for (column, code) in line.into_iter().enumerate() {
                let shape = &character_rom()[CELL * usize::from(code)..][..CELL];
                let pixels = (0..CELL).flat_map(|y| iter::zip(0..CELL, iter::repeat(y)));
                for (x, y) in pixels.filter(|&(x, y)| shape[y] << x & 0x80 != 0) {
                    let corner = [
                        left + (column * CELL + x) * scale,
                        top + (row * LINE + y) * scale,
                    ];
                    self.fill(corner, [scale; 2], colour);
                }
            }
        }
    }
}

/// The screen codes of each line. A word that is longer than a line has one to itself.
fn wrapped(text: &str, columns: usize) -> Vec<Vec<u8>> {
    let code = |byte: u8| match byte.to_ascii_uppercase() {
        known @ b' '..=b']' => known & 0x3F,
        _ => b' ',
    };
    let mut lines: Vec<Vec<u8>> = Vec::new();
    for word in text.split_whitespace() {
        let codes = word.bytes().map(code);
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < columns => {
                line.extend(iter::once(b' ').chain(codes))
            }
            _ => lines.push(codes.collect()),
        }
    }
    lines
}
