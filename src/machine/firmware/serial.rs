//! The serial bus, a byte at a time, with one drive on it.

use super::drive::Refusal;
use super::{Fault, Machine, kernal};
use crate::media::Volume;
use crate::time::Cycle;

pub const DRIVE: u8 = 8;

/// The bits of the status variable.
pub const TIMED_OUT: u8 = 0x02;
pub const END_OF_FILE: u8 = 0x40;
pub const NOT_PRESENT: u8 = 0x80;

/// The high half of a secondary address.
pub const DATA: u8 = 0x60;
pub const CLOSE: u8 = 0xE0;
pub const OPEN: u8 = 0xF0;

/// Far quicker than a real drive, since nobody wants to hear the wait.
pub const BYTE_TIME: Cycle = Cycle(10);

/// Who the computer is speaking to.
#[derive(Clone, Default)]
pub enum Addressed {
    #[default]
    Nobody,
    Drive {
        secondary: u8,
        message: Vec<u8>,
    },
}

/// The drive cuts a name or command short long before this.
const LONGEST_MESSAGE: usize = 256;

impl Machine {
    /// Puts a disk in drive 8, or a tape in the recorder. Either answers for both.
    pub fn insert(&mut self, volume: &Volume) {
        self.firmware.drive.insert(volume);
        self.insert_tape(volume);
    }

    /// What the drive last could not do. That is not a fault by itself, since a game may do
    /// without its high scores, but it explains one, or a silence.
    pub fn loading_trouble(&self) -> Option<Fault> {
        let refusal = self.firmware.drive.last_refusal();
        refusal
            .map(|refusal| self.fault_for(refusal.clone()))
            .or_else(|| self.tape_trouble())
    }

    /// A program that came on no disk has nothing to load, and reads the port for another reason.
    pub(in crate::machine) fn check_serial_lines(&self) -> Result<(), Fault> {
        match self.board.c64() {
            Some(board)
                if board.serial_lines.is_waiting_in_vain() && self.firmware.drive.is_loaded() =>
            {
                Err(self.fault_for(Refusal::DriveCode))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn fault_for(&self, refusal: Refusal) -> Fault {
        let after = self.elapsed();
        match refusal {
            Refusal::DriveCode => Fault::NeedsDriveCode { after },
            Refusal::Missing(name) => Fault::MissingFile { name, after },
            Refusal::Damaged(name, cause) => Fault::DamagedFile { name, cause, after },
        }
    }

    pub(super) fn report(&mut self, status: u8) {
        self.store(kernal::IO_STATUS, self.variable(kernal::IO_STATUS) | status);
    }

    /// The bus routines all leave interrupts on.
    fn finish_transfer(&mut self) -> Cycle {
        self.cpu.flags.interrupts_masked = false;
        self.cpu.flags.carry = false;
        BYTE_TIME
    }

    pub(super) fn address_device(&mut self, device: u8) -> Cycle {
        self.firmware.addressed = if device & 0x1F == DRIVE {
            Addressed::Drive {
                secondary: DATA,
                message: Vec::new(),
            }
        } else {
            self.report(NOT_PRESENT);
            Addressed::Nobody
        };
        self.finish_transfer()
    }

    pub(super) fn address_channel(&mut self, byte: u8) -> Cycle {
        if let Addressed::Drive { secondary, .. } = &mut self.firmware.addressed {
            *secondary = byte;
        }
        self.finish_transfer()
    }

    pub(super) fn send(&mut self, byte: u8) -> Cycle {
        match &mut self.firmware.addressed {
            Addressed::Drive { message, .. } if message.len() < LONGEST_MESSAGE => {
                message.push(byte)
            }
            Addressed::Drive { .. } => {}
            Addressed::Nobody => self.report(NOT_PRESENT),
        }
        self.finish_transfer()
    }

    pub(super) fn receive(&mut self) -> Cycle {
        let received = match self.firmware.addressed {
            Addressed::Drive { secondary, .. } => self.firmware.drive.read(secondary & 0x0F),
            Addressed::Nobody => None,
        };
        let (byte, status) = match received {
            Some((byte, is_last)) => (byte, if is_last { END_OF_FILE } else { 0 }),
            None => (b'\r', END_OF_FILE | TIMED_OUT),
        };
        self.report(status);
        self.give(byte);
        self.finish_transfer()
    }

    /// The drive acts on what it was sent once it is let go.
    pub(super) fn release_bus(&mut self) -> Result<Cycle, Fault> {
        if let Addressed::Drive { secondary, message } =
            std::mem::take(&mut self.firmware.addressed)
        {
            let (drive, channel) = (&mut self.firmware.drive, secondary & 0x0F);
            match secondary & 0xF0 {
                OPEN => drive.open(channel, &message),
                CLOSE => {
                    drive.close(channel);
                    Ok(())
                }
                _ => drive.write(channel, &message),
            }
            .map_err(|refusal| self.fault_for(refusal))?;
        }
        Ok(self.finish_transfer())
    }
}
