//! Rows, logical lines and the cursor's place in them.

use super::{ScreenEditor, kernal};

const BEGINS_LINE: u8 = 0x80;
const COLOUR_MASK: u16 = 0x3FF;

impl ScreenEditor<'_> {
    /// The row, and the column in that row.
    pub(super) fn cursor(&self) -> (u8, u8) {
        let row = self.get(kernal::ROW).min(self.geometry.rows - 1);
        (row, self.get(kernal::COLUMN) % self.geometry.columns)
    }

    /// The address of a place in the cursor's logical line.
    pub(super) fn cell(&self, place: u8) -> u16 {
        self.machine
            .pointer(kernal::LINE_POINTER)
            .wrapping_add(place.into())
    }

    fn row_address(&self, row: u8) -> u16 {
        let screen = u16::from(self.get(kernal::SCREEN_PAGE)) << 8;
        screen.wrapping_add(u16::from(row) * u16::from(self.geometry.columns))
    }

    /// An entry that was never set counts as a beginning.
    pub(super) fn begins_line(&self, row: u8) -> bool {
        let link = self.get(kernal::ROW_LINKS + u16::from(row));
        row == 0 || row >= self.geometry.rows || link == 0 || link & BEGINS_LINE != 0
    }

    pub(super) fn link(&mut self, row: u8, begins_line: bool) {
        let page = (self.row_address(row) >> 8) as u8 & !BEGINS_LINE;
        let flag = if begins_line { BEGINS_LINE } else { 0 };
        self.set(kernal::ROW_LINKS + u16::from(row), page | flag);
    }

    pub fn move_to(&mut self, row: u8, column: u8) {
        let (columns, most) = (self.geometry.columns, self.geometry.rows_in_a_line);
        let row = row.min(self.geometry.rows - 1);
        let above = (0..most.min(row + 1)).find(|up| self.begins_line(row - up));
        let first = row - above.unwrap_or(0);
        let rows = (1..most).find(|down| self.begins_line(first + down));
        self.set(kernal::ROW, row);
        self.set(kernal::COLUMN, column.wrapping_add((row - first) * columns));
        self.set(kernal::LAST_COLUMN, rows.unwrap_or(most) * columns - 1);
        self.point_at(first);
    }

    /// Follows a row and column that were put straight into the variables.
    pub fn place_cursor(&mut self) {
        self.move_to(self.get(kernal::ROW), self.get(kernal::COLUMN));
    }

    pub fn point_at(&mut self, row: u8) {
        self.machine
            .set_pointer(kernal::LINE_POINTER, self.row_address(row));
        self.point_at_colours();
    }

    pub fn point_at_colours(&mut self) {
        let colours = self.geometry.colour_memory + (self.cell(0) & COLOUR_MASK);
        self.machine.set_pointer(kernal::COLOUR_POINTER, colours);
    }

    pub(super) fn move_left(&mut self) {
        match self.cursor() {
            (0, 0) => {}
            (row, 0) => self.move_to(row - 1, self.geometry.columns - 1),
            (row, column) => self.move_to(row, column - 1),
        }
    }

    /// Moves the cursor to the end of the row above.
    pub fn previous_row(&mut self) {
        self.move_to(self.cursor().0, 0);
        self.move_left();
    }

    /// Makes a row blank, and moves it and those below it down.
    pub fn open_row(&mut self, row: u8) {
        for lower in (row.saturating_add(1)..self.geometry.rows).rev() {
            self.copy_row(lower - 1, lower);
        }
        if row < self.geometry.rows {
            self.clear_row(row);
        }
        self.place_cursor();
    }

    fn copy_row(&mut self, from: u8, to: u8) {
        let [source, target] = [from, to].map(|row| self.row_address(row));
        for column in 0..u16::from(self.geometry.columns) {
            self.copy(source.wrapping_add(column), target.wrapping_add(column));
        }
        self.link(to, self.begins_line(from));
    }

    pub(super) fn move_down(&mut self, column: u8) {
        if self.cursor().0 + 1 == self.geometry.rows {
            self.scroll();
        }
        self.move_to(self.cursor().0 + 1, column);
    }

    /// The top logical line goes, and the cursor moves up with the text.
    pub fn scroll(&mut self) {
        let rows = self.geometry.rows;
        loop {
            let was_whole_line = self.begins_line(1);
            for row in 1..rows {
                self.copy_row(row, row - 1);
            }
            self.clear_row(rows - 1);
            self.link(rows - 1, true);
            self.set(
                kernal::INPUT_ROW,
                self.get(kernal::INPUT_ROW).wrapping_sub(1),
            );
            let (row, column) = self.cursor();
            self.move_to(row.saturating_sub(1), column);
            if was_whole_line || row == 0 {
                break;
            }
        }
    }

    pub fn clear(&mut self) {
        for row in 0..self.geometry.rows {
            self.link(row, true);
            self.clear_row(row);
        }
        self.move_to(0, 0);
    }

    pub fn clear_row(&mut self, row: u8) {
        self.point_at(row);
        for column in 0..self.geometry.columns {
            let cell = self.cell(column);
            self.draw(cell, b' ');
            if let Some(colour) = self.geometry.blank_colour {
                *self.colour(cell) = colour;
            }
        }
    }

    fn colour(&mut self, cell: u16) -> &mut u8 {
        &mut self.machine.backplane.colours[usize::from(cell & COLOUR_MASK)]
    }

    pub(super) fn draw(&mut self, cell: u16, screen_code: u8) {
        *self.colour(cell) = self.get(kernal::TEXT_COLOUR) & 0x0F;
        self.set(cell, screen_code);
        self.time += self.geometry.draw_time;
    }

    pub(super) fn copy(&mut self, from: u16, to: u16) {
        self.machine.load(to, &[self.get(from)]);
        self.time += self.geometry.copy_time;
        *self.colour(to) = *self.colour(from);
    }
}
