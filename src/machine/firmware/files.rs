//! Logical files, the input and output channels, and LOAD.

use super::serial::{BYTE_TIME, END_OF_FILE, LISTENING, NOT_PRESENT, TIMED_OUT};
use super::{BRIEF, Fault, Machine, kernal};
use crate::hardware::{Computer, map};
use crate::machine::drive;
use crate::time::Cycle;

// The devices, by their numbers.
pub(super) const KEYBOARD: u8 = 0;
pub(super) const TAPE: u8 = 1;
const SCREEN: u8 = 3;
const FIRST_ON_BUS: u8 = 4;

const MOST_FILES: u8 = 10;
/// A file's number, device and secondary address, in the order of their tables.
const PARAMETERS: [u16; 3] = [kernal::FILE_NUMBER, kernal::DEVICE, kernal::SECONDARY];
pub(super) const VERIFY_FAILED: u8 = 0x10;

/// What a routine leaves in A when it sets carry.
#[derive(Clone, Copy)]
pub(super) enum KernalError {
    TooManyFiles = 1,
    FileOpen = 2,
    FileNotOpen = 3,
    FileNotFound = 4,
    DeviceNotPresent = 5,
    MissingName = 8,
}

fn table_entry(table: usize, index: u8) -> u16 {
    kernal::FILE_TABLES + table as u16 * u16::from(MOST_FILES) + u16::from(index)
}

impl Machine {
    pub(super) fn fail(&mut self, error: KernalError) -> Cycle {
        self.give(error as u8);
        self.cpu.flags.carry = true;
        BRIEF
    }

    pub(super) fn succeed(&mut self) -> Cycle {
        self.cpu.flags.carry = false;
        BRIEF
    }

    fn succeed_if_present(&mut self) -> Cycle {
        match self.variable(kernal::IO_STATUS) & NOT_PRESENT {
            0 => self.succeed(),
            _ => self.fail(KernalError::DeviceNotPresent),
        }
    }

    pub(super) fn file_name(&self) -> Vec<u8> {
        let start = self.pointer(kernal::NAME_POINTER);
        (0..self.variable(kernal::NAME_LENGTH))
            .map(|offset| self.peek(start.wrapping_add(offset.into())))
            .collect()
    }

    fn open_files(&self) -> u8 {
        self.variable(kernal::OPEN_FILES).min(MOST_FILES)
    }

    fn find_file(&self, number: u8) -> Option<u8> {
        (0..self.open_files()).find(|&index| self.variable(table_entry(0, index)) == number)
    }

    /// Makes an open file the current one, and gives its place in the tables.
    fn select_file(&mut self, number: u8) -> Option<u8> {
        let index = self.find_file(number)?;
        self.select_place(index);
        self.store(kernal::IO_STATUS, 0);
        Some(index)
    }

    /// Makes the file at a place in the tables the current one.
    pub(super) fn select_place(&mut self, index: u8) -> Cycle {
        for (table, parameter) in PARAMETERS.into_iter().enumerate() {
            self.store(parameter, self.variable(table_entry(table, index)));
        }
        BRIEF
    }

    /// Takes the file at a place out of the tables.
    pub(super) fn forget_file(&mut self, index: u8) -> Cycle {
        let last = self.open_files().saturating_sub(1);
        for table in 0..PARAMETERS.len() {
            self.store(
                table_entry(table, index),
                self.variable(table_entry(table, last)),
            );
        }
        self.store(kernal::OPEN_FILES, last);
        self.succeed()
    }

    /// Addresses the current file's channel, if it is on the bus.
    fn address_file(&mut self, purpose: u8, talks: bool) -> Result<bool, Fault> {
        let device = self.variable(kernal::DEVICE);
        if device >= FIRST_ON_BUS {
            self.address_device(device, talks)?;
            self.address_channel(purpose | self.variable(kernal::SECONDARY) & 0x0F);
        }
        Ok(device >= FIRST_ON_BUS)
    }

    pub(super) fn open(&mut self) -> Result<Cycle, Fault> {
        let count = self.open_files();
        if self.find_file(self.variable(kernal::FILE_NUMBER)).is_some() {
            return Ok(self.fail(KernalError::FileOpen));
        }
        if count == MOST_FILES {
            return Ok(self.fail(KernalError::TooManyFiles));
        }
        self.store(
            kernal::SECONDARY,
            self.variable(kernal::SECONDARY) | drive::DATA,
        );
        for (table, parameter) in PARAMETERS.into_iter().enumerate() {
            self.store(table_entry(table, count), self.variable(parameter));
        }
        self.store(kernal::OPEN_FILES, count + 1);
        match self.variable(kernal::DEVICE) {
            TAPE => self.open_on_tape(),
            _ => self.open_on_bus(),
        }
    }

    pub(super) fn open_on_bus(&mut self) -> Result<Cycle, Fault> {
        self.store(kernal::IO_STATUS, 0);
        let name = self.file_name();
        if !name.is_empty() && self.address_file(drive::OPEN, false)? {
            for byte in name {
                self.send(byte);
            }
            self.release_bus()?;
        }
        Ok(self.succeed_if_present())
    }

    pub(super) fn close(&mut self, number: u8) -> Result<Cycle, Fault> {
        if let Some(index) = self.select_file(number) {
            self.forget_file(index);
            self.close_on_bus()?;
        }
        Ok(self.succeed())
    }

    pub(super) fn close_on_bus(&mut self) -> Result<Cycle, Fault> {
        if self.variable(kernal::DEVICE) >= FIRST_ON_BUS {
            self.address_file(drive::CLOSE, false)?;
            self.release_bus()?;
        }
        Ok(self.succeed())
    }

    /// CHKIN or CHKOUT, by the variable that holds the channel's device.
    pub(super) fn redirect(&mut self, channel: u16, number: u8) -> Result<Cycle, Fault> {
        if self.select_file(number).is_none() {
            return Ok(self.fail(KernalError::FileNotOpen));
        }
        let device = self.variable(kernal::DEVICE);
        if device >= FIRST_ON_BUS {
            self.address_file(drive::DATA, channel == kernal::INPUT_DEVICE)?;
        }
        if self.variable(kernal::IO_STATUS) & NOT_PRESENT == 0 {
            self.store(channel, device);
        }
        self.give(device);
        Ok(self.succeed_if_present())
    }

    pub(super) fn clear_channels(&mut self) -> Result<Cycle, Fault> {
        for (channel, device) in [
            (kernal::OUTPUT_DEVICE, SCREEN),
            (kernal::INPUT_DEVICE, KEYBOARD),
        ] {
            if self.variable(channel) >= FIRST_ON_BUS {
                self.release_bus()?;
            }
            self.store(channel, device);
        }
        self.cpu.x = SCREEN;
        self.give(KEYBOARD);
        Ok(BRIEF)
    }

    pub(super) fn read_device(&mut self) -> Cycle {
        match self.variable(kernal::INPUT_DEVICE) {
            SCREEN => self.read_screen(),
            TAPE => self.read_tape_byte(),
            // Past the end of a file, or an error, the drive is not asked.
            _ if self.variable(kernal::IO_STATUS) != 0 => {
                self.give(b'\r');
                BRIEF
            }
            _ => self.receive(),
        }
    }

    pub(super) fn write_device(&mut self, byte: u8) -> Cycle {
        match self.variable(kernal::OUTPUT_DEVICE) {
            SCREEN => self.print(byte),
            FIRST_ON_BUS.. => self.send(byte),
            _ => self.succeed(),
        }
    }

    /// SAVE. What goes to the drive lasts for this run, and what goes elsewhere is dropped.
    pub(super) fn save_file(&mut self) -> Result<Cycle, Fault> {
        self.store(kernal::IO_STATUS, 0);
        if self.variable(kernal::DEVICE) == drive::DEVICE {
            self.store(kernal::SECONDARY, drive::DATA | drive::SAVE_CHANNEL);
            self.open_on_bus()?;
            self.address_file(drive::DATA, false)?;
            let (start, end) = (
                self.pointer(kernal::SAVE_START),
                self.pointer(kernal::LOAD_END),
            );
            let bytes: Vec<_> = (start..end).map(|address| self.peek(address)).collect();
            for byte in start.to_le_bytes().into_iter().chain(bytes) {
                self.send(byte);
            }
            self.close_on_bus()?;
        }
        Ok(self.succeed())
    }

    /// LOAD tests the STOP key before each byte, so a disk's file that replaces that vector takes over
    /// with the rest of it still to come. Loads such a file only so far, and says how far that is.
    pub(super) fn pause_load(&mut self, address: u16, bytes: &[u8]) -> Option<usize> {
        let vector = usize::from(map::STOP_VECTOR.checked_sub(address)?);
        let head = bytes.get(..vector + 2)?;
        let is_hooked = head[vector..] != self.pointer(map::STOP_VECTOR).to_le_bytes();
        let drive = &mut self.backplane.drive;
        (is_hooked
            && drive.has_processor
            && self.computer == Computer::C64
            && drive.resume_load(head))
        .then_some(())?;
        self.load(address, head);
        self.set_pointer(kernal::LOAD_END, map::STOP_VECTOR + 2);
        self.store(kernal::IO_STATUS, 0);
        self.pull_lines(LISTENING);
        Some(head.len())
    }

    /// LOAD, or with A not 0, VERIFY.
    pub(super) fn load_file(&mut self) -> Result<Cycle, Fault> {
        let (name, verifying) = (self.file_name(), self.cpu.a);
        self.store(kernal::VERIFYING, verifying);
        self.store(kernal::IO_STATUS, 0);
        self.cpu.flags.interrupts_masked = false;
        let found = match self.variable(kernal::DEVICE) {
            TAPE => return self.load_from_tape(),
            drive::DEVICE if name.is_empty() => return Ok(self.fail(KernalError::MissingName)),
            drive::DEVICE if self.hail_drive()? => self.backplane.drive.load(&name),
            _ => {
                self.report(NOT_PRESENT);
                return Ok(self.fail(KernalError::DeviceNotPresent));
            }
        };
        let file = found.map_err(|refusal| self.fault_for(refusal))?;
        let Some((&stored, bytes)) = file.as_deref().and_then(<[u8]>::split_first_chunk) else {
            self.report(END_OF_FILE | TIMED_OUT);
            return Ok(self.fail(KernalError::FileNotFound));
        };
        let mut address = match self.variable(kernal::SECONDARY) {
            0 => self.pointer(kernal::LOAD_START),
            _ => u16::from_le_bytes(stored),
        };
        self.store(kernal::SECONDARY, drive::DATA);
        if verifying == 0
            && let Some(head) = self.pause_load(address, bytes)
        {
            self.push_word(kernal::LOAD_REST - 1);
            if self.firmware.patches.is_none() {
                self.return_from_subroutine();
            }
            return Ok(Cycle(BYTE_TIME.0 * head as u64));
        }
        for &byte in bytes {
            if verifying == 0 {
                self.store(address, byte);
            } else if self.peek(address) != byte {
                self.report(VERIFY_FAILED);
            }
            address = address.wrapping_add(1);
        }
        self.report(END_OF_FILE);
        self.set_pointer(kernal::LOAD_END, address);
        [self.cpu.x, self.cpu.y] = address.to_le_bytes();
        self.succeed();
        Ok(Cycle(BYTE_TIME.0 * bytes.len() as u64))
    }
}
