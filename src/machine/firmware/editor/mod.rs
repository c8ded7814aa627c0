//! The screen editor: printing to screen and colour memory, and reading a line back.
//!
//! A logical line is one or more rows. Printing past the end of a row joins the next one to it.

mod input;
mod layout;

use super::{Machine, kernal};
use crate::hardware::petscii::COLOUR_CODES;
use crate::hardware::{Computer, map};
use crate::time::Cycle;

#[derive(Clone, Copy)]
struct Geometry {
    columns: u8,
    rows: u8,
    rows_in_a_line: u8,
    colour_memory: u16,
    colour_codes: &'static [u8],
    /// The colour of a cleared row, if it is not the text's.
    blank_colour: Option<u8>,
    /// The register that chooses the characters.
    character_set: u16,
    /// To clear one character and its colour, and to move them.
    draw_time: Cycle,
    copy_time: Cycle,
}

const C64: Geometry = Geometry {
    columns: 40,
    rows: 25,
    rows_in_a_line: 2,
    colour_memory: map::COLOUR_RAM,
    colour_codes: &COLOUR_CODES,
    blank_colour: None,
    character_set: map::VIC_MEMORY_POINTERS,
    draw_time: Cycle(30),
    copy_time: Cycle(30),
};

const VIC20: Geometry = Geometry {
    columns: 22,
    rows: 23,
    rows_in_a_line: 4,
    colour_memory: 0x9400,
    colour_codes: C64.colour_codes.split_at(8).0,
    blank_colour: Some(1),
    character_set: 0x9005,
    draw_time: Cycle(25),
    copy_time: Cycle(34),
};

const CALL_TIME: Cycle = Cycle(150);

const RETURN: u8 = 0x0D;
const LOWER_CASE: u8 = 0x0E;
const DOWN: u8 = 0x11;
const REVERSE_ON: u8 = 0x12;
const HOME: u8 = 0x13;
const DELETE: u8 = 0x14;
const RIGHT: u8 = 0x1D;
const SHIFT_RETURN: u8 = 0x8D;
const UPPER_CASE: u8 = 0x8E;
const UP: u8 = 0x91;
const REVERSE_OFF: u8 = 0x92;
const CLEAR: u8 = 0x93;
const INSERT: u8 = 0x94;
const LEFT: u8 = 0x9D;

/// In the register that chooses the characters.
const LOWER_CASE_BIT: u8 = 0x02;

pub struct ScreenEditor<'a> {
    machine: &'a mut Machine,
    geometry: Geometry,
    time: Cycle,
}

impl ScreenEditor<'_> {
    /// Gives the time that the action takes. A PSID has no screen, and nothing is done for it.
    pub fn run(machine: &mut Machine, action: impl FnOnce(&mut ScreenEditor)) -> Cycle {
        let geometry = match machine.computer {
            Computer::C64 => C64,
            Computer::Vic20(_) => VIC20,
        };
        let mut editor = ScreenEditor {
            machine,
            geometry,
            time: CALL_TIME,
        };
        if editor.get(kernal::SCREEN_PAGE) != 0 {
            action(&mut editor);
        }
        editor.time
    }

    fn get(&self, address: u16) -> u8 {
        self.machine.variable(address)
    }

    fn set(&mut self, address: u16, value: u8) {
        self.machine.store(address, value);
    }

    pub fn print(&mut self, code: u8) {
        let inserting = self.get(kernal::INSERTS) != 0;
        let quoted = self.get(kernal::QUOTED) != 0;
        match code {
            RETURN | SHIFT_RETURN => self.new_line(),
            0x20..0x80 | 0xA0.. => {
                self.set(kernal::QUOTED, u8::from(quoted ^ (code == b'"')));
                let reversed = self.get(kernal::REVERSED) != 0;
                self.put(screen_code(code) | u8::from(reversed) << 7);
            }
            DELETE if !inserting => self.delete(),
            INSERT if !quoted => self.insert(),
            // Between quotes a control code is shown, not obeyed.
            _ if quoted || inserting => self.put(code | 0x80 | (code & 0x80) >> 1),
            _ => self.obey(code),
        }
    }

    fn obey(&mut self, code: u8) {
        let (row, column) = self.cursor();
        match code {
            HOME => self.move_to(0, 0),
            CLEAR => self.clear(),
            REVERSE_ON => self.set(kernal::REVERSED, code),
            REVERSE_OFF => self.set(kernal::REVERSED, 0),
            UP => self.move_to(row.saturating_sub(1), column),
            DOWN => self.move_down(column),
            LEFT => self.move_left(),
            RIGHT if column + 1 < self.geometry.columns => self.move_to(row, column + 1),
            RIGHT => self.move_down(0),
            LOWER_CASE => self.choose_characters(LOWER_CASE_BIT),
            UPPER_CASE => self.choose_characters(0),
            _ => self.choose_colour(code),
        }
    }

    /// Takes the text's colour from a control code, if it is one for a colour.
    pub fn choose_colour(&mut self, code: u8) {
        let mut codes = self.geometry.colour_codes.iter();
        if let Some(colour) = codes.position(|&known| known == code) {
            self.set(kernal::TEXT_COLOUR, colour as u8);
        }
    }

    fn choose_characters(&mut self, case: u8) {
        let register = self.geometry.character_set;
        let rest = self.machine.read(register) & !LOWER_CASE_BIT;
        self.set(register, rest | case);
    }

    fn put(&mut self, screen_code: u8) {
        let (place, inserts) = (self.get(kernal::COLUMN), self.get(kernal::INSERTS));
        self.draw(self.cell(place), screen_code);
        self.set(kernal::INSERTS, inserts.saturating_sub(1));
        self.advance();
    }

    /// Moves the cursor on, as after a character.
    pub fn advance(&mut self) {
        let (columns, next) = (
            self.geometry.columns,
            self.get(kernal::COLUMN).wrapping_add(1),
        );
        if next % columns != 0 {
            return self.set(kernal::COLUMN, next);
        }
        self.move_down(0);
        let (row, _) = self.cursor();
        let continues = next / columns < self.geometry.rows_in_a_line;
        if continues && self.begins_line(row) {
            self.link(row + 1, true);
        }
        self.link(row, !continues);
        self.move_to(row, 0);
    }

    fn new_line(&mut self) {
        for mode in [kernal::REVERSED, kernal::QUOTED, kernal::INSERTS] {
            self.set(mode, 0);
        }
        self.next_line();
    }

    /// Moves the cursor to the start of the next logical line.
    pub fn next_line(&mut self) {
        self.move_down(0);
        while !self.begins_line(self.cursor().0) {
            self.move_down(0);
        }
    }

    fn delete(&mut self) {
        if self.cursor() == (0, 0) {
            return;
        }
        self.move_left();
        let last = self.get(kernal::LAST_COLUMN);
        for place in self.get(kernal::COLUMN)..last {
            self.copy(self.cell(place + 1), self.cell(place));
        }
        self.draw(self.cell(last), b' ');
    }

    /// A line that is full is left as it is.
    fn insert(&mut self) {
        let (here, last) = (self.get(kernal::COLUMN), self.get(kernal::LAST_COLUMN));
        if self.get(self.cell(last)) != b' ' {
            return;
        }
        for place in (here..last).rev() {
            self.copy(self.cell(place), self.cell(place + 1));
        }
        self.draw(self.cell(here), b' ');
        self.set(kernal::INSERTS, self.get(kernal::INSERTS).wrapping_add(1));
    }
}

fn screen_code(petscii: u8) -> u8 {
    match petscii {
        0xFF => 0x5E,
        0x80.. => petscii & 0x3F | 0x40,
        0x60.. => petscii - 0x20,
        _ => petscii & 0x3F,
    }
}

impl Machine {
    pub(super) fn print(&mut self, code: u8) -> Cycle {
        self.give(code);
        self.cpu.flags.interrupts_masked = false;
        self.edit(|editor| editor.print(code))
    }

    pub(super) fn read_screen(&mut self) -> Cycle {
        let mut code = RETURN;
        let time = self.edit(|editor| code = editor.read());
        self.give(code);
        time
    }
}
