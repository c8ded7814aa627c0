//! The KERNAL's tape routines: headers, LOAD and data files.
//!
//! They take blocks that are decoded already, and wind the tape past them. A volume with no pulses,
//! such as a T64, is given blocks for its files.

use std::sync::Arc;

use super::files::{KernalError, VERIFY_FAILED};
use super::serial::{BYTE_TIME, END_OF_FILE};
use super::{BRIEF, Fault, Machine, kernal};
use crate::hardware::map::{CIA_1_ICR, PORT, VIC_CONTROL_1};
use crate::machine::board::Datasette;
use crate::machine::drive::Refusal;
use crate::media::{HeaderKind, Name, Program, Tape, TapeBlock, TapeHeader, Volume};
use crate::time::Cycle;

const USUAL_BUFFER: u16 = 0x033C;
/// In the status variable.
const BAD_CHECKSUM: u8 = 0x20;
/// In the port: 0 turns the motor on.
const MOTOR_OFF: u8 = 0x20;
/// In pulses: how much of a header's leader is played, which a user's own KERNAL needs.
const LEADER_HEARD: usize = 4000;
/// Where a user's KERNAL goes on with LOAD, after the instruction that our patch replaces.
const REST_OF_LOAD: u16 = kernal::LOAD + 2;

impl Machine {
    /// Puts a volume's tape in the datasette, with PLAY down and the motor off.
    pub(super) fn insert_tape(&mut self, volume: &Volume) {
        let tape = volume
            .tape
            .clone()
            .unwrap_or_else(|| Arc::new(Tape::of_files(&volume.files)));
        self.backplane.datasette = Some(Box::new(Datasette::new(tape)));
        self.wind_tape(0);
        if self.has_pulses() && self.firmware.patches.is_none() {
            for (address, byte) in (kernal::MOTOR_HOOK + 1..).zip(kernal::RUN_MOTOR.to_le_bytes()) {
                self.memory.patch(address, byte);
            }
        }
    }

    /// Serves an entry of `tape.asm`.
    pub(super) fn serve_tape(&mut self, entry: u16) -> Result<Option<Cycle>, Fault> {
        match entry {
            kernal::FIND_PROGRAM => _ = self.find_program()?,
            kernal::FIND_HEADER => _ = self.find_header(&[], |_| true)?,
            kernal::FIND_NAMED_HEADER => _ = self.find_header(&self.file_name(), |_| true)?,
            kernal::AIM_AT_OWN_ADDRESS => {
                self.set_pointer(kernal::LOAD_START, self.buffer_word(1));
                self.aim_at_load_start();
            }
            kernal::AIM_AT_LOAD_START => self.aim_at_load_start(),
            kernal::AIM_AT_BUFFER => {
                self.aim(self.pointer(kernal::TAPE_BUFFER), TapeHeader::SIZE as u16)
            }
            kernal::READ_FIRST_COPY => self.read_first_copy()?,
            kernal::READ_SECOND_COPY => self.read_second_copy(),
            _ => return Ok(None),
        }
        Ok(Some(BRIEF))
    }

    /// Winds to a program. Says whether it is to be loaded from there, as a turbo loader must be.
    /// Otherwise the tape and its buffer are left as they are after loading it.
    pub(super) fn cue_tape(&mut self, program: &Program, starts_by_load: bool) -> bool {
        let Some(tape) = self.tape() else {
            return false;
        };
        let is_it = |(number, header): &(usize, TapeHeader)| {
            let data = tape
                .blocks
                .get(number + 1)
                .and_then(|data| data.read(header.length).ok());
            header.is_program()
                && header.name.starts_with(&program.name.0)
                && data.is_some_and(|data| data.len() == program.bytes.len())
        };
        let Some((number, header)) = tape.headers(0).find(is_it) else {
            return false;
        };
        let address = match header.kind {
            HeaderKind::Absolute => header.address,
            _ => self.pointer(kernal::PROGRAM_START),
        };
        let loads = starts_by_load && self.has_pulses() && address == program.address;
        if loads {
            let previous_end = number
                .checked_sub(1)
                .map_or(0, |previous| tape.blocks[previous].end);
            self.wind_tape(
                previous_end.max(tape.blocks[number].start.saturating_sub(LEADER_HEARD)),
            );
        } else {
            if !tape.pulses.is_empty() {
                self.load(
                    self.pointer(kernal::TAPE_BUFFER),
                    tape.blocks[number].buffer(),
                );
            }
            self.wind_tape(
                tape.blocks
                    .get(number + 1)
                    .map_or(usize::MAX, |data| data.end),
            );
        }
        loads
    }

    /// LOAD from device 1. Where there are pulses the processor does it, since a loader takes over.
    pub(super) fn load_from_tape(&mut self) -> Result<Cycle, Fault> {
        if self.has_pulses() {
            match self.firmware.patches {
                Some(_) => self.push_word(REST_OF_LOAD - 1),
                None => self.cpu.pc = kernal::TAPE_LOAD,
            }
            return Ok(BRIEF);
        }
        let Some(header) = self.find_program()? else {
            return Ok(BRIEF);
        };
        self.aim_at_load_start();
        let end = self.pointer(kernal::LOAD_END);
        self.read_block()?;
        self.read_second_copy();
        [self.cpu.x, self.cpu.y] = end.to_le_bytes();
        Ok(Cycle(BYTE_TIME.0 * header.length as u64))
    }

    /// OPEN on device 1. What is written there is not kept.
    pub(super) fn open_on_tape(&mut self) -> Result<Cycle, Fault> {
        if self.variable(kernal::SECONDARY) & 0x0F != 0 {
            return Ok(self.succeed());
        }
        self.find_header(&self.file_name(), |_| true)?;
        self.store(kernal::TAPE_INDEX, TapeHeader::SIZE as u8 - 1);
        Ok(BRIEF)
    }

    /// CHRIN from a data file, which ends before a zero.
    pub(super) fn read_tape_byte(&mut self) -> Cycle {
        let byte = self.next_tape_byte();
        let index = self.variable(kernal::TAPE_INDEX);
        self.store(kernal::TAPE_INDEX, index.wrapping_add(1));
        if byte.is_none() || self.next_tape_byte().is_none() {
            self.report(END_OF_FILE);
        }
        self.give(byte.unwrap_or(b'\r'));
        BYTE_TIME
    }

    /// Why a loader waits in vain, if the tape has ended under it.
    pub(super) fn tape_trouble(&self) -> Option<Fault> {
        let datasette = self.backplane.datasette.as_ref()?;
        datasette.has_run_out().then(|| self.tape_ended())
    }

    fn tape_ended(&self) -> Fault {
        Fault::TapeEnded {
            is_cut: self.tape().is_some_and(|tape| tape.is_cut),
            after: self.elapsed(),
        }
    }

    fn tape(&self) -> Option<Arc<Tape>> {
        Some(self.backplane.datasette.as_ref()?.tape.clone())
    }

    /// Whether pulses reach the computer. A VIC-20 is given only the KERNAL's blocks.
    fn has_pulses(&self) -> bool {
        self.board.c64().is_some() && self.tape().is_some_and(|tape| !tape.pulses.is_empty())
    }

    fn next_block(&self) -> usize {
        let datasette = self.backplane.datasette.as_ref();
        datasette.map_or(0, |datasette| datasette.next_block())
    }

    fn wind_tape(&mut self, position: usize) {
        let now = self.now();
        if let Some(datasette) = &mut self.backplane.datasette {
            datasette.wind_to(now, position);
        }
        if self.has_pulses() {
            self.store(kernal::MOTOR_INTERLOCK, 1);
            self.on_c64(|board, backplane, memory| board.follow_datasette(backplane, memory));
        }
    }

    /// Reads the next header whose name begins so into the buffer, and leaves its kind in X.
    /// The tape is rewound once if need be.
    fn find_header(
        &mut self,
        name: &[u8],
        is_wanted: fn(&TapeHeader) -> bool,
    ) -> Result<Option<TapeHeader>, Fault> {
        let (tape, name) = (self.tape().unwrap_or_default(), name.trim_ascii_end());
        let mut headers = tape.headers(self.next_block()).chain(tape.headers(0));
        let found = headers.find(|(_, header)| {
            let is_named = header
                .name
                .starts_with(&name[..name.len().min(header.name.len())]);
            header.kind != HeaderKind::EndOfTape && is_wanted(header) && is_named
        });
        self.store(kernal::IO_STATUS, 0);
        let noted = self.backplane.drive.note_search(name, found.is_some());
        noted.map_err(|refusal| self.fault_for(refusal))?;
        let Some((number, header)) = found else {
            self.fail(KernalError::FileNotFound);
            return Ok(None);
        };
        self.fill_buffer(&tape.blocks[number]);
        self.give(header.kind as u8);
        self.cpu.x = self.cpu.a;
        Ok(Some(header))
    }

    /// Finds the program that LOAD names, and settles where it goes.
    fn find_program(&mut self) -> Result<Option<TapeHeader>, Fault> {
        let header = self.find_header(&self.file_name(), TapeHeader::is_program)?;
        if let Some(header) = &header
            && (self.is_absolute(header) || self.variable(kernal::SECONDARY) != 0)
        {
            self.set_pointer(kernal::LOAD_START, header.address);
        }
        Ok(header)
    }

    /// Whether a program goes to its own address whatever LOAD is told. A T64 does not say, but a
    /// loader does not move the tape buffer to where its next file would overwrite it.
    fn is_absolute(&self, header: &TapeHeader) -> bool {
        let buffer = self.pointer(kernal::TAPE_BUFFER);
        let is_covered = usize::from(buffer.wrapping_sub(header.address)) < header.length;
        let is_disproved = is_covered && buffer != USUAL_BUFFER && !self.has_pulses();
        header.kind == HeaderKind::Absolute && !is_disproved
    }

    fn fill_buffer(&mut self, block: &TapeBlock) {
        let buffer = self.pointer(kernal::TAPE_BUFFER);
        self.load(buffer, block.buffer());
        self.aim(buffer, TapeHeader::SIZE as u16);
        self.wind_tape(block.end);
    }

    fn buffer_word(&self, offset: u16) -> u16 {
        self.pointer(self.pointer(kernal::TAPE_BUFFER).wrapping_add(offset))
    }

    /// Has the next block go where LOAD wants it, with the length of the header in the buffer.
    fn aim_at_load_start(&mut self) {
        let length = self.buffer_word(3).wrapping_sub(self.buffer_word(1));
        self.aim(self.pointer(kernal::LOAD_START), length);
    }

    fn aim(&mut self, start: u16, length: u16) {
        self.set_pointer(kernal::TAPE_START, start);
        self.set_pointer(kernal::LOAD_END, start.wrapping_add(length));
    }

    /// Hands the interrupt to the tape, as the original does, before the block can overwrite its
    /// vector. Leaves Z clear.
    fn read_first_copy(&mut self) -> Result<(), Fault> {
        const TAPE_INTERRUPT_ONLY: [u8; 2] = [0x7F, 0x90];
        const SCREEN_ON: u8 = 0x10;
        for mask in TAPE_INTERRUPT_ONLY {
            self.poke(CIA_1_ICR, mask);
        }
        let control = self.read(VIC_CONTROL_1);
        self.poke(VIC_CONTROL_1, control & !SCREEN_ON);
        self.set_pointer(kernal::SAVED_IRQ, self.pointer(kernal::IRQ_VECTOR));
        self.set_pointer(kernal::IRQ_VECTOR, kernal::TAPE_IRQ);
        self.poke(PORT, self.variable(PORT) & !MOTOR_OFF);
        self.read(CIA_1_ICR);
        self.read_block()?;
        self.give(1);
        Ok(())
    }

    /// Loads or verifies the next block, and winds past its first copy.
    fn read_block(&mut self) -> Result<(), Fault> {
        let (tape, number) = (self.tape().unwrap_or_default(), self.next_block());
        let block = tape.blocks.get(number).ok_or_else(|| self.tape_ended())?;
        let [start, end] = [kernal::TAPE_START, kernal::LOAD_END].map(|at| self.pointer(at));
        let length = usize::from(end.wrapping_sub(start));
        let bytes = block.read(length).map_err(|cause| {
            let header = number
                .checked_sub(1)
                .and_then(|before| tape.blocks[before].header());
            let name = header.map_or(Vec::new(), |header| header.name.trim_ascii_end().to_vec());
            self.fault_for(Refusal::Damaged(Name(name), cause))
        })?;
        if !block.checks(length) {
            self.report(BAD_CHECKSUM);
        }
        self.set_pointer(kernal::TAPE_POINTER, end);
        self.wind_tape(block.middle);
        let is_verifying = self.variable(kernal::VERIFYING) != 0;
        for (offset, &byte) in (0..=u16::MAX).zip(bytes) {
            let address = start.wrapping_add(offset);
            if !is_verifying {
                self.store(address, byte);
            } else if self.peek(address) != byte {
                self.report(VERIFY_FAILED);
            }
        }
        Ok(())
    }

    /// Winds past the block that the tape is in the middle of.
    fn read_second_copy(&mut self) {
        let tape = self.tape().unwrap_or_default();
        if let Some(number) = self.next_block().checked_sub(1) {
            self.wind_tape(tape.blocks[number].end);
        }
    }

    /// The byte after that which the index names, for which the buffer is filled again if need be.
    fn next_tape_byte(&mut self) -> Option<u8> {
        if usize::from(self.variable(kernal::TAPE_INDEX)) >= TapeHeader::SIZE - 1 {
            let tape = self.tape()?;
            let block = tape.blocks.get(self.next_block())?;
            self.fill_buffer(block);
            self.store(kernal::TAPE_INDEX, 0);
        }
        let index = u16::from(self.variable(kernal::TAPE_INDEX)) + 1;
        Some(self.buffer_word(index) as u8).filter(|&byte| byte != 0)
    }
}
