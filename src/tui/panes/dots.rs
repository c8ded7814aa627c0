//! Drawing in Braille, which has two dots across a cell and four down.

use std::ops::RangeInclusive;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

const BLANK: u32 = 0x2800;
/// Each dot's bit in a Braille character, by column and row.
const BITS: [[u32; 4]; 2] = [[0x01, 0x02, 0x04, 0x40], [0x08, 0x10, 0x20, 0x80]];

/// An area of the screen as a grid of dots.
pub struct DotCanvas<'a> {
    buffer: &'a mut Buffer,
    area: Rect,
    pub width: usize,
    pub height: usize,
}

impl<'a> DotCanvas<'a> {
    pub fn new(buffer: &'a mut Buffer, area: Rect) -> Self {
        let (width, height) = (usize::from(area.width) * 2, usize::from(area.height) * 4);
        Self {
            buffer,
            area,
            width,
            height,
        }
    }

    /// Sets a run of dots in one column, counted from the top left.
    pub fn stroke(&mut self, x: usize, rows: RangeInclusive<usize>, style: Style) {
        for y in rows.take_while(|&y| x < self.width && y < self.height) {
            let at = (self.area.x + (x / 2) as u16, self.area.y + (y / 4) as u16);
            let Some(cell) = self.buffer.cell_mut(at) else {
                continue;
            };
            let old = cell.symbol().chars().next().map(u32::from);
            let old = old.filter(|old| old & !0xFF == BLANK).unwrap_or(BLANK);
            cell.reset();
            cell.set_char(char::from_u32(old | BITS[x % 2][y % 4]).unwrap_or(' '));
            cell.set_style(style);
        }
    }
}
