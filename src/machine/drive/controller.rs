//! The disk controller: the job queue, the motor and the head, as DOS's variables show them.

use super::board::{DISK_VIA, SERIAL_VIA};
use super::floppy::half_track_of;
use super::head::{LED, MOTOR, STEPPER, ZONE};
use super::{Drive, rom};
use crate::chips::via;
use crate::formats::disk::gcr::{self, Located, Ring, SectorHeader};
use crate::formats::disk::sectors_on;
use crate::media::{DiskDrive, ReadError};

/// A code in the queue with this bit set is a job, and without it a result.
const PENDING: u8 = 0x80;
const JOBS: u8 = 6;
const READ: u8 = 0x80;
const WRITE: u8 = 0x90;
const VERIFY: u8 = 0xA0;
const SEEK: u8 = 0xB0;
const BUMP: u8 = 0xC0;
const JUMP: u8 = 0xD0;
const EXECUTE: u8 = 0xE0;

pub const DONE: u8 = 1;
/// An error's number on the command channel is its result in the queue, plus this.
pub const RESULT_TO_ERROR: u8 = 18;
const VERIFY_FAILED: ReadError = ReadError(25);

// The bits of the variable that holds the mechanism's state.
const STOPPING: u8 = 0x10;
const TURNING: u8 = 0x20;
const STEPPING: u8 = 0x40;

/// What a reset writes to the VIAs, in order.
const VIA_SETTINGS: [(u16, u8); 16] = [
    (SERIAL_VIA + via::ORB as u16, 0x00),
    (SERIAL_VIA + via::DDRB as u16, 0x1A),
    (SERIAL_VIA + via::DDRA as u16, 0xFF),
    (SERIAL_VIA + via::ACR as u16, 0x00),
    (SERIAL_VIA + via::PCR as u16, 0x01),
    (SERIAL_VIA + via::IER as u16, !via::ANY),
    (SERIAL_VIA + via::IER as u16, via::ANY | via::CA1),
    (DISK_VIA + via::PCR as u16, 0xEC),
    (DISK_VIA + via::ORB as u16, ZONE),
    (DISK_VIA + via::DDRB as u16, 0x6F),
    (DISK_VIA + via::DDRA as u16, 0x00),
    (DISK_VIA + via::ACR as u16, 0x41),
    (DISK_VIA + via::T1L_L as u16, 0x00),
    (DISK_VIA + via::T1C_H as u16, 0x3A),
    (DISK_VIA + via::IER as u16, !via::ANY),
    (DISK_VIA + via::IER as u16, via::ANY | via::T1),
];

/// The variables that a reset sets, and that loaders read.
const VARIABLE_SETTINGS: [(u16, &[u8]); 7] = [
    (rom::HEADER_MARK, &[gcr::HEADER_MARK]),
    (rom::DATA_MARK, &[gcr::DATA_MARK]),
    (rom::ACTIVE_DRIVE, &[0xFF]),
    (rom::INTERLEAVE, &[10, 5]),
    (rom::LISTEN_ADDRESS, &[0x28, 0x48]),
    (
        rom::BUFFER_POINTERS,
        &[0, 3, 0, 4, 0, 5, 0, 6, 0, 7, 0, 2, 0xD5, 2],
    ),
    (rom::USER_JUMPS, &[0xEA, 0xFF]),
];

/// The address of one of the five buffers.
pub fn buffer_address(number: u8) -> u16 {
    rom::BUFFERS + (u16::from(number) << 8)
}

impl Drive {
    pub(super) fn variable(&mut self, address: u16) -> u8 {
        self.board.peek(address)
    }

    pub(super) fn variables<const N: usize>(&mut self, address: u16) -> [u8; N] {
        std::array::from_fn(|offset| self.variable(address.wrapping_add(offset as u16)))
    }

    pub(super) fn pointer(&mut self, address: u16) -> u16 {
        u16::from_le_bytes(self.variables(address))
    }

    pub(super) fn store(&mut self, address: u16, bytes: &[u8]) {
        for (offset, &byte) in bytes.iter().enumerate() {
            self.board.poke(address.wrapping_add(offset as u16), byte);
        }
    }

    /// Sets some bits of a variable or a port.
    pub(super) fn set_bits(&mut self, address: u16, mask: u8, bits: u8) {
        let old = self.variable(address);
        self.board.poke(address, old & !mask | bits & mask);
    }

    /// Leaves the variables and the VIAs as DOS starts with them. The head stays where it is.
    pub(super) fn reset(&mut self) {
        self.board.ram[..0x100].fill(0);
        self.warm_reset();
    }

    /// The same with the zero page not cleared, so that the disk's ID is still known.
    pub(super) fn warm_reset(&mut self) {
        self.board.ram[..JOBS.into()].fill(0);
        for (address, bytes) in VARIABLE_SETTINGS {
            self.store(address, bytes);
        }
        let half_track = self.board.head.half_track();
        for (register, value) in VIA_SETTINGS {
            self.board.poke(register, value);
        }
        self.move_head(half_track);
        self.restart_dos();
    }

    /// Drops the interrupts that came while the processor slept.
    pub(super) fn restart_controller(&mut self) {
        self.board.poke(SERIAL_VIA + u16::from(via::IFR), via::CA1);
        let period = self.variable(DISK_VIA + u16::from(via::T1L_H));
        self.board.poke(DISK_VIA + u16::from(via::T1C_H), period);
        self.store(rom::ATN_PENDING, &[0]);
    }

    pub(super) fn start_motor(&mut self) {
        self.set_bits(DISK_VIA, MOTOR, MOTOR);
        self.store(rom::MECHANISM, &[TURNING]);
        self.store(rom::ACTIVE_DRIVE, &[0]);
    }

    /// The motor runs on for some seconds of the processor's time, and loaders count on that.
    pub(super) fn stop_motor_soon(&mut self) {
        self.set_bits(rom::MECHANISM, STOPPING, STOPPING);
        self.store(rom::MOTOR_TICKS, &[0xFF]);
    }

    fn move_head(&mut self, half_track: u8) {
        self.board.head.run_to(self.board.now);
        let phase = self.board.head.seek(half_track);
        self.set_bits(DISK_VIA, STEPPER, phase);
    }

    /// Starts the motor, and sets the head, its speed zone and the variables for a track.
    fn go_to_track(&mut self, track: u8, half_track: u8) {
        self.move_head(half_track);
        self.start_motor();
        self.set_bits(DISK_VIA, ZONE, gcr::zone_of(track) << 5);
        self.store(rom::CURRENT_TRACK, &[track]);
        self.store(
            rom::SECTORS_ON_TRACK,
            &[sectors_on(DiskDrive::Cbm1541, track) as u8],
        );
    }

    /// Leaves the mechanism and the variables as they are once DOS has read a sector.
    pub(super) fn visit(&mut self, [track, sector]: [u8; 2]) {
        let id = self.board.head.floppy().map_or([0; 2], |floppy| floppy.id);
        self.go_to_track(track, half_track_of(track));
        self.store(rom::DISK_ID, &id);
        self.note_header(SectorHeader::new(track, sector, id));
        self.set_bits(DISK_VIA, LED, 0);
        self.stop_motor_soon();
    }

    pub(super) fn note_header(&mut self, header: SectorHeader) {
        let SectorHeader {
            id,
            track,
            sector,
            checksum,
            ..
        } = header;
        self.store(rom::HEADER, &[id[0], id[1], track, sector, checksum]);
    }

    /// The last of the controller's work at each interrupt: steps that were asked for, and the motor.
    pub(super) fn tend_mechanism(&mut self) {
        let (state, ticks) = (
            self.variable(rom::MECHANISM),
            self.variable(rom::MOTOR_TICKS),
        );
        if state & STEPPING != 0 {
            let steps = self.variable(rom::STEPS) as i8;
            self.move_head(self.board.head.half_track().saturating_add_signed(steps));
            self.store(rom::STEPS, &[0]);
            self.set_bits(rom::MECHANISM, STEPPING, 0);
        } else if state & STOPPING != 0 && ticks > 1 {
            self.store(rom::MOTOR_TICKS, &[ticks - 1]);
        } else if state & STOPPING != 0 {
            self.set_bits(DISK_VIA, MOTOR, 0);
            self.store(rom::MECHANISM, &[0]);
            self.store(rom::ACTIVE_DRIVE, &[0xFF]);
        }
    }

    pub(super) fn pending_job(&self) -> Option<u8> {
        (0..JOBS)
            .rev()
            .find(|&job| self.board.ram[usize::from(job)] & PENDING != 0)
    }

    /// Begins the job in a place of the queue. Gives its result, or nothing if it is a program's code.
    pub(super) fn begin_job(&mut self, job: u8) -> Option<u8> {
        let code = self.variable(job.into()) & 0xF0;
        let place = rom::JOB_SECTORS + 2 * u16::from(job);
        let track = self.variable(place);
        self.store(rom::JOB, &[job]);
        self.store(rom::JOB_CODE, &[code & !PENDING]);
        self.store(rom::BUFFER_POINTER, &buffer_address(job).to_le_bytes());
        self.store(rom::SECTOR_POINTER, &place.to_le_bytes());
        match (code, self.variable(rom::CURRENT_TRACK)) {
            (JUMP, _) => return None,
            (BUMP, _) => self.go_to_track(1, 0),
            // No header is read to correct the steps, so a program can reach a half track.
            (EXECUTE, current @ 1..) => {
                let steps = 2 * (i16::from(track) - i16::from(current));
                let target = i16::from(self.board.head.half_track()) + steps;
                self.go_to_track(track, target.clamp(0, 0xFF) as u8);
            }
            _ => self.go_to_track(track, half_track_of(track)),
        }
        match code {
            EXECUTE => None,
            READ | WRITE | VERIFY | SEEK => Some(self.transfer(code)),
            _ => Some(DONE),
        }
    }

    /// Does the present job on the track under the head, and gives its result.
    pub(super) fn transfer(&mut self, code: u8) -> u8 {
        self.try_transfer(code | PENDING)
            .map_or_else(|error| error.0 - RESULT_TO_ERROR, |()| DONE)
    }

    fn try_transfer(&mut self, code: u8) -> Result<(), ReadError> {
        let (place, buffer) = (
            self.pointer(rom::SECTOR_POINTER),
            self.pointer(rom::BUFFER_POINTER),
        );
        let [track, sector] = self.variables(place);
        let ring = self.board.head.ring().clone();
        let headers = Ring(&ring).headers()?;
        let is_wanted =
            |located: &&Located| [located.header.track, located.header.sector] == [track, sector];
        let mut sound = headers.iter().filter(|located| located.header.is_sound());
        let found = match code {
            SEEK => sound.next().or(headers.first()),
            _ => sound.find(is_wanted).or(headers.iter().find(is_wanted)),
        };
        let located = *found.ok_or(gcr::NO_HEADER)?;
        self.note_header(located.header);
        self.count_sectors_read(track, 1);
        if !located.header.is_sound() {
            return Err(gcr::BAD_HEADER);
        } else if code == SEEK {
            self.store(rom::DISK_ID, &located.header.id);
            return Ok(());
        } else if self.variables(rom::DISK_ID) != located.header.id {
            return Err(gcr::WRONG_ID);
        }
        let (held, read) = (self.variables(buffer), Ring(&ring).sector(located));
        match code {
            WRITE => {
                let floppy = self.board.head.floppy_mut();
                let is_written =
                    floppy.is_some_and(|floppy| floppy.write_sector(track, sector, &held));
                is_written.then_some(()).ok_or(gcr::NO_HEADER)
            }
            VERIFY => (read.bytes == held).then_some(()).ok_or(VERIFY_FAILED),
            _ => {
                self.store(buffer, &read.bytes);
                self.note_sector_read([track, sector]);
                read.error.map_or(Ok(()), Err)
            }
        }
    }
}
