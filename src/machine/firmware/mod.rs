//! The work that the built-in KERNAL and BASIC leave to the host.
//!
//! Their code has a JAM opcode where a service begins. All that programs may look at is kept in
//! the machine's own memory, at the usual addresses.

mod basic;
mod editor;
mod entries;
mod files;
mod image;
mod keyboard;
mod launch;
mod resume;
mod serial;
mod tape;

use super::{Fault, Machine, kernal};
use crate::chips::cpu::{Cpu, Next};
use crate::hardware::Computer;
use crate::time::Cycle;
pub use basic::{BasicError, Message};
use editor::ScreenEditor;
pub(super) use image::FirmwareImage;

/// What a service takes that only looks at a few variables.
const BRIEF: Cycle = Cycle(0);

#[derive(Clone, Default)]
pub(super) struct Firmware {
    basic: basic::Basic,
    /// Where the user's KERNAL has been patched, and the service that belongs there.
    patches: Option<Vec<(u16, u16)>>,
    /// How many more times a snapshot may come back into the middle of Commodore's routines.
    rejoins: u8,
}

impl Machine {
    /// Serves the JAM that the processor has stopped at, and says whether it was a call to us.
    pub(super) fn serve_firmware(&mut self) -> Result<bool, Fault> {
        let stopped = self.cpu;
        let entry = match &self.firmware.patches {
            Some(patches) => patches
                .iter()
                .find(|patch| patch.0 == stopped.pc)
                .map(|patch| patch.1),
            None => self.service_at(stopped.pc),
        };
        self.cpu.next = Next::Instruction;
        self.cpu.pc = stopped.pc.wrapping_add(1);
        self.backplane.changes = 1;
        match entry.map_or(Ok(None), |entry| self.serve(entry)) {
            Ok(Some(_)) if self.firmware.patches.is_some() => self.return_from_subroutine(),
            Ok(Some(time)) => self.spend(time),
            unserved => {
                self.cpu = stopped;
                return unserved.map(|_| self.rejoin());
            }
        }
        Ok(true)
    }

    /// Gives about the time that the original routine takes, or nothing if there is no such service.
    fn serve(&mut self, entry: u16) -> Result<Option<Cycle>, Fault> {
        let Cpu { a, x, .. } = self.cpu;
        Ok(Some(match entry {
            kernal::SCAN_MATRIX => self.scan_matrix(),
            kernal::CHOOSE_KEY_TABLE => self.choose_key_table(),
            kernal::DECODE_KEY => self.decode_key(),
            kernal::TAKE_KEY => self.take_key(),

            kernal::PRINT => self.print(a),
            kernal::CLEAR_SCREEN => self.edit(|editor| editor.clear()),
            kernal::HOME => self.edit(|editor| editor.move_to(0, 0)),
            kernal::PLACE_CURSOR => self.edit(|editor| editor.place_cursor()),
            kernal::SCROLL => self.edit(|editor| editor.scroll()),
            kernal::POINT_AT_ROW => self.edit(|editor| editor.point_at(x)),
            kernal::CLEAR_ROW => self.edit(|editor| editor.clear_row(x)),
            kernal::POINT_AT_COLOURS => self.edit(|editor| editor.point_at_colours()),
            kernal::ADVANCE_CURSOR => self.edit(|editor| editor.advance()),
            kernal::PREVIOUS_ROW => self.edit(|editor| editor.previous_row()),
            kernal::NEXT_LINE => self.edit(|editor| editor.next_line()),
            kernal::OPEN_ROW => self.edit(|editor| editor.open_row(x.saturating_add(1))),
            kernal::CHOOSE_COLOUR => self.edit(|editor| editor.choose_colour(a)),
            kernal::BEGIN_LINE => self.edit(|editor| editor.begin_line()),
            kernal::READ_LINE => self.read_screen(),

            kernal::TALK | kernal::LISTEN => self.address_device(a, entry == kernal::TALK)?,
            kernal::SECOND | kernal::TKSA => self.address_channel(a),
            kernal::CIOUT => self.send(a),
            kernal::ACPTR => self.receive(),
            kernal::UNTALK | kernal::UNLISTEN => self.release_bus()?,

            kernal::OPEN => self.open()?,
            kernal::OPEN_ON_BUS => self.open_on_bus()?,
            kernal::CLOSE => self.close(a)?,
            kernal::CLOSE_ON_BUS => self.close_on_bus()?,
            kernal::SELECT_FILE => self.select_place(x),
            kernal::FORGET_FILE => self.forget_file(a),
            kernal::CHKIN => self.redirect(kernal::INPUT_DEVICE, x)?,
            kernal::CHKOUT => self.redirect(kernal::OUTPUT_DEVICE, x)?,
            kernal::CLRCHN => self.clear_channels()?,
            kernal::READ_DEVICE => self.read_device(),
            kernal::CHROUT => self.write_device(a),
            kernal::LOAD => self.load_file()?,
            kernal::DEFAULT_BRK if self.break_address().is_none() => self.begin_warm_start(),
            kernal::SAVE => self.save_file()?,

            _ => match self.serve_tape(entry)? {
                Some(time) => time,
                None => return self.serve_basic(entry),
            },
        }))
    }

    /// The BRK that has led to the default handler, if one has.
    pub(super) fn break_address(&self) -> Option<u16> {
        const BREAK_FLAG: u8 = 0x10;
        // Under Y, X, A and the status lies the address two bytes past it.
        let status = self.variable(Cpu::STACK + u16::from(self.cpu.s.wrapping_add(4)));
        let address = self
            .return_address(self.cpu.s.wrapping_add(4))
            .wrapping_sub(3);
        let is_break = status & BREAK_FLAG != 0 && self.peek(address) == 0;
        (is_break || self.computer != Computer::C64).then_some(address)
    }

    /// Calls RESTOR, which is the warm start's first step.
    fn begin_warm_start(&mut self) -> Cycle {
        const RESTOR: u16 = 0xFF8A;
        self.push_word(self.cpu.pc.wrapping_sub(1));
        self.cpu.pc = RESTOR;
        BRIEF
    }

    /// Has the processor count the time away, so that interrupts keep theirs.
    fn spend(&mut self, time: Cycle) {
        let Some(count) = (time.0 / 5).min(0xFEFF).checked_sub(1) else {
            return;
        };
        let Cpu {
            pc, a, x, y, flags, ..
        } = self.cpu;
        self.push_word(pc);
        for byte in [flags.to_byte(), a, x, y] {
            self.push(byte);
        }
        [self.cpu.x, self.cpu.y] = (count as u16)
            .to_le_bytes()
            .map(|byte| byte.wrapping_add(1));
        self.cpu.pc = self.entry(kernal::SPEND);
    }

    fn edit(&mut self, action: impl FnOnce(&mut ScreenEditor)) -> Cycle {
        ScreenEditor::run(self, action)
    }

    /// Ends a service as most do: with a byte in A, its flags, and carry clear.
    fn give(&mut self, byte: u8) {
        self.cpu.a = byte;
        let flags = &mut self.cpu.flags;
        (flags.zero, flags.negative, flags.carry) = (byte == 0, byte >= 0x80, false);
    }

    fn variable(&self, address: u16) -> u8 {
        self.ram()[usize::from(address)]
    }

    fn pointer(&self, address: u16) -> u16 {
        u16::from_le_bytes([
            self.variable(address),
            self.variable(address.wrapping_add(1)),
        ])
    }

    fn set_pointer(&mut self, address: u16, value: u16) {
        self.load(address, &value.to_le_bytes());
    }

    /// Writes as the processor would. Only a write to a chip takes time.
    fn store(&mut self, address: u16, value: u8) {
        if self.memory.is_io(address) {
            self.poke(address, value);
        } else {
            self.memory.store(address, value);
        }
    }

    pub(super) fn push(&mut self, byte: u8) {
        self.store(Cpu::STACK + u16::from(self.cpu.s), byte);
        self.cpu.s = self.cpu.s.wrapping_sub(1);
    }

    pub(super) fn push_word(&mut self, word: u16) {
        for byte in word.to_be_bytes() {
            self.push(byte);
        }
    }

    /// The address that would be returned to if the stack pointer were `s`.
    fn return_address(&self, s: u8) -> u16 {
        let stacked = |depth| self.variable(Cpu::STACK + u16::from(s.wrapping_add(depth)));
        u16::from_le_bytes([stacked(1), stacked(2)]).wrapping_add(1)
    }

    fn return_from_subroutine(&mut self) {
        self.cpu.pc = self.return_address(self.cpu.s);
        self.cpu.s = self.cpu.s.wrapping_add(2);
    }
}
