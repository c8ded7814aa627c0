//! The serial bus, a byte at a time, with one drive on it.

use super::{Fault, Machine, kernal};
use crate::machine::drive::{DATA, DEVICE, Refusal, SerialLines};
use crate::media::{Name, Volume};
use crate::time::{Cycle, Seconds};

/// The bits of the status variable.
pub const TIMED_OUT: u8 = 0x02;
pub const END_OF_FILE: u8 = 0x40;
pub const NOT_PRESENT: u8 = 0x80;

/// Far quicker than a real drive, since nobody wants to hear the wait.
pub const BYTE_TIME: Cycle = Cycle(10);

/// A device that has not pulled DATA low so long after ATN is not there.
const ANSWER_TIME: Cycle = Cycle(1000);
/// How long the KERNAL waits for code in the drive to give the bus back. The real one never gives up.
const PATIENCE: Seconds = Seconds(60.0);
const UNLISTEN: u8 = 0x3F;

// What the KERNAL pulls low.
const IDLE: SerialLines = SerialLines {
    atn: false,
    clock: false,
    data: false,
};
const TALKING: SerialLines = SerialLines {
    clock: true,
    ..IDLE
};
pub const LISTENING: SerialLines = SerialLines { data: true, ..IDLE };
const CALLING: SerialLines = SerialLines {
    atn: true,
    ..TALKING
};

impl Machine {
    /// Puts a disk in drive 8, or a tape in the recorder. Either answers for both.
    /// Disks that were put in earlier stay at hand, and are changed to when the program asks.
    pub fn insert(&mut self, volume: &Volume) {
        self.backplane.drive.insert(volume);
        self.on_c64(|board, backplane, _| board.watch_drive(backplane));
        self.insert_tape(volume);
    }

    /// The files that programs have read from the drive, in order.
    pub fn files_read(&self) -> &[Name] {
        self.backplane.drive.files_read()
    }

    /// What the drive last could not do. That is not a fault by itself, since a game may do
    /// without its high scores, but it explains one, or a silence.
    pub fn loading_trouble(&self) -> Option<Fault> {
        let refusal = self.backplane.drive.last_refusal();
        refusal
            .map(|refusal| self.fault_for(refusal))
            .or_else(|| self.tape_trouble())
    }

    /// Fails if the program is waiting on the lines for a drive that will never answer.
    pub(in crate::machine) fn check_serial_lines(&self) -> Result<(), Fault> {
        match self.board.c64() {
            Some(board) if board.serial_lines.is_waiting_in_vain() => {
                let refusal = self.backplane.drive.last_refusal();
                Err(self.fault_for(refusal.unwrap_or(Refusal::DriveCode)))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn fault_for(&self, refusal: Refusal) -> Fault {
        let after = self.elapsed();
        match refusal {
            Refusal::DriveCode => Fault::NeedsDriveCode { after },
            Refusal::Jammed(address) => Fault::DriveJammed { address, after },
            Refusal::MissingRom(address) => Fault::MissingDriveRom { address, after },
            Refusal::Busy => Fault::DriveBusy { after },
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

    /// Leaves the lines as the real routine would, for the program's own code to go on from.
    pub(super) fn pull_lines(&mut self, lines: SerialLines) {
        self.on_c64(|board, backplane, _| board.pull_serial_lines(backplane, lines));
    }

    /// Leaves the lines as they are after a LOAD.
    pub(super) fn release_lines(&mut self) {
        self.pull_lines(IDLE);
    }

    /// Holds ATN low until DOS answers, which is at once unless code runs in the drive. Says
    /// whether it did. The real routine also waits with interrupts masked.
    pub(super) fn hail_drive(&mut self) -> Result<bool, Fault> {
        self.release_bus()?;
        self.pull_lines(CALLING);
        let start = self.now();
        let outcome = loop {
            let (now, drive) = (self.now(), &mut self.backplane.drive);
            match drive.hail(now) {
                Ok(false) if now == start + ANSWER_TIME && !drive.read_lines(now).0.data => {
                    break Ok(false);
                }
                Ok(false) if self.clock.seconds(now - start) < PATIENCE => {
                    self.wait_until(now + ANSWER_TIME)
                }
                Ok(false) => break Err(Refusal::Busy),
                outcome => break outcome,
            }
        };
        self.backplane.loading_time += (self.now() - start).0;
        self.release_lines();
        outcome.map_err(|refusal| self.fault_for(refusal))
    }

    /// LISTEN, or TALK.
    pub(super) fn address_device(&mut self, device: u8, talks: bool) -> Result<Cycle, Fault> {
        if self.hail_drive()? && device & 0x1F == DEVICE {
            self.backplane.drive.address(talks);
            self.pull_lines(if talks { LISTENING } else { TALKING });
        } else {
            self.backplane.drive.take_bus_command(UNLISTEN);
            self.report(NOT_PRESENT);
        }
        Ok(self.finish_transfer())
    }

    pub(super) fn address_channel(&mut self, byte: u8) -> Cycle {
        // Only the low five bits of a plain secondary address count.
        self.backplane.drive.take_bus_command(byte | DATA);
        self.finish_transfer()
    }

    pub(super) fn send(&mut self, byte: u8) -> Cycle {
        if self.backplane.drive.is_addressed() {
            self.backplane.drive.listen(byte);
        } else {
            self.report(NOT_PRESENT);
        }
        self.finish_transfer()
    }

    pub(super) fn receive(&mut self) -> Cycle {
        let drive = &mut self.backplane.drive;
        let (byte, status) = match drive.is_addressed().then(|| drive.talk()).flatten() {
            Some((byte, is_last)) => (byte, if is_last { END_OF_FILE } else { 0 }),
            None => (b'\r', END_OF_FILE | TIMED_OUT),
        };
        self.report(status);
        self.give(byte);
        self.finish_transfer()
    }

    /// UNLISTEN, or UNTALK. The drive acts on what it was sent once it is let go.
    pub(super) fn release_bus(&mut self) -> Result<Cycle, Fault> {
        self.release_lines();
        let now = self.now();
        let outcome = self.backplane.drive.unaddress(now);
        outcome.map_err(|refusal| self.fault_for(refusal))?;
        Ok(self.finish_transfer())
    }
}
