//! The drive's mechanism and read logic: the motor, the stepper, and the bits under the head.
//!
//! The disk turns at exactly 300 rpm, so a track's bits come at the rate that its length gives.

use std::sync::Arc;

use super::floppy::{DIRECTORY_TRACK, Floppy, half_track_of};
use crate::formats::disk::gcr::{self, TURN};
use crate::media::HALF_TRACKS;

/// Times of bits are kept to this many binary places of a cycle.
const FRACTION: u32 = 16;
/// The rates that the read logic can lock on to, as cycles for each bit.
const SHORTEST_BIT: u64 = (11 << FRACTION) / 4;
const LONGEST_BIT: u64 = (9 << FRACTION) / 2;
/// Ten ones are a sync mark.
const SYNC: u16 = 0x3FF;
/// A phase of the stepper that is held for fewer cycles does not move the head.
const INERTIA: u64 = 600;
/// The cycles for which a disk that is being changed covers the write-protect sensor.
const CHANGING_TIME: u64 = 400_000;

// The bits of VIA 2's port B.
pub const STEPPER: u8 = 0x03;
pub const MOTOR: u8 = 0x04;
pub const LED: u8 = 0x08;
const WRITABLE: u8 = 0x10;
pub const ZONE: u8 = 0x60;
const NO_SYNC: u8 = 0x80;

/// A phase of the stepper that the head has yet to follow.
#[derive(Clone, Copy)]
struct Pull {
    phase: u8,
    due: u64,
}

#[derive(Clone, Default)]
pub struct Head {
    floppy: Option<Floppy>,
    /// Until when the disk is being changed.
    changing_until: u64,
    half_track: u8,
    pull: Option<Pull>,
    /// Whether the last pull on the head was towards the hub.
    is_moving_in: bool,
    /// VIA 2's port B.
    controls: u8,
    /// The byte to write, while it is writing.
    output: Option<u8>,
    /// The half track's bits, once they are needed, and whether they have been written on.
    ring: Option<Arc<[u8]>>,
    is_written: bool,
    /// The bit that comes next, of how many; when it does; and the time of each.
    position: u64,
    length: u64,
    next_bit: u64,
    bit_time: u64,
    /// The latest bits, and how many of them belong to the next byte.
    shifter: u16,
    count: u8,
    noise: u32,
    /// The latest whole byte.
    pub byte: u8,
    /// Whether a byte has been finished since this was last cleared.
    pub is_byte_ready: bool,
}

impl Head {
    pub fn new() -> Self {
        Self {
            half_track: half_track_of(DIRECTORY_TRACK),
            ..Self::default()
        }
    }

    pub fn floppy(&self) -> Option<&Floppy> {
        self.floppy.as_ref()
    }

    pub fn floppy_mut(&mut self) -> Option<&mut Floppy> {
        self.leave_ring();
        self.floppy.as_mut()
    }

    pub fn load(&mut self, floppy: Floppy) {
        self.leave_ring();
        self.floppy = Some(floppy);
    }

    /// Lets the write-protect sensor see a disk go out and another come in.
    pub fn show_change(&mut self, now: u64) {
        self.changing_until = now + CHANGING_TIME;
    }

    pub fn half_track(&self) -> u8 {
        self.half_track
    }

    /// Moves at once, as DOS does here. Gives the stepper's phase there.
    pub fn seek(&mut self, half_track: u8) -> u8 {
        let half_track = half_track.min(HALF_TRACKS as u8 - 1);
        if half_track != self.half_track {
            self.leave_ring();
        }
        (self.half_track, self.pull) = (half_track, None);
        half_track & STEPPER
    }

    /// Gives the disk what has been written on this half track.
    pub fn leave_ring(&mut self) {
        if let (Some(ring), Some(floppy)) = (self.ring.take(), &mut self.floppy)
            && self.is_written
        {
            floppy.set_ring(self.half_track, ring);
        }
        self.is_written = false;
    }

    /// The bits under the head. Where there are none, it is a track's worth of zeros.
    pub fn ring(&mut self) -> &mut Arc<[u8]> {
        self.ring.get_or_insert_with(|| {
            let ring = self
                .floppy
                .as_ref()
                .map(|floppy| floppy.ring(self.half_track));
            let blank = || vec![0; gcr::capacity((self.controls & ZONE) >> 5)].into();
            let ring = ring.filter(|ring| !ring.is_empty()).unwrap_or_else(blank);
            // The disk keeps its angle from track to track.
            let length = 8 * ring.len() as u64;
            self.position = self.position * length / self.length.max(1);
            self.length = length;
            self.bit_time = ((TURN << FRACTION) / length).clamp(SHORTEST_BIT, LONGEST_BIT);
            ring
        })
    }

    fn is_turning(&self) -> bool {
        self.controls & MOTOR != 0
    }

    /// Takes VIA 2's port B, and the byte to write if the head is writing.
    pub fn control(&mut self, now: u64, controls: u8, output: Option<u8>) {
        self.run_to(now);
        let changed = std::mem::replace(&mut self.controls, controls) ^ controls;
        if changed & MOTOR != 0 {
            self.next_bit = now << FRACTION;
        }
        if changed & (STEPPER | MOTOR) != 0 && self.is_turning() {
            let (phase, due) = (controls & STEPPER, now + INERTIA);
            self.pull = Some(Pull { phase, due });
            match phase.wrapping_sub(self.half_track) & STEPPER {
                1 => self.is_moving_in = true,
                3 => self.is_moving_in = false,
                _ => {}
            }
        }
        self.output = output;
    }

    /// The levels that it puts on VIA 2's port B.
    pub fn sensors(&self, now: u64) -> u8 {
        let is_sync = self.is_turning() && self.output.is_none() && self.shifter & SYNC == SYNC;
        let sync = if is_sync { NO_SYNC } else { 0 };
        !(sync
            | if now < self.changing_until {
                WRITABLE
            } else {
                0
            })
    }

    /// The first cycle in which [`Self::sensors`] may differ.
    pub fn steady_until(&self, now: u64) -> u64 {
        match self.is_turning() || now < self.changing_until {
            true => now,
            false => u64::MAX,
        }
    }

    /// The first cycle in which a byte may be finished.
    pub fn next_byte(&self) -> u64 {
        match self.is_turning() {
            true => (self.next_bit + u64::from(7 - self.count) * self.bit_time) >> FRACTION,
            false => u64::MAX,
        }
    }

    /// Lets time pass in which nothing could look at the bits.
    pub fn skip_to(&mut self, now: u64) {
        self.next_bit = self.next_bit.max(now << FRACTION);
    }

    /// Runs up to and including a cycle.
    pub fn run_to(&mut self, now: u64) {
        if let Some(Pull { phase, due }) = self.pull.filter(|pull| pull.due <= now) {
            self.turn_to(due);
            let inwards = phase.wrapping_sub(self.half_track) & STEPPER;
            self.seek(match inwards {
                0 => self.half_track,
                _ if self.is_moving_in => self.half_track + inwards,
                _ => self.half_track.saturating_sub(4 - inwards),
            });
        }
        self.turn_to(now);
    }

    fn turn_to(&mut self, now: u64) {
        let end = (now + 1) << FRACTION;
        if !self.is_turning() || self.next_bit >= end {
            return;
        }
        self.ring();
        // Whole turns that nobody has looked at leave nothing behind but what the last one does.
        let turn = self.length * self.bit_time;
        if end - self.next_bit >= 2 * turn {
            self.next_bit += ((end - self.next_bit) / turn - 1) * turn;
        }
        let Some(mut ring) = self.ring.take() else {
            return;
        };
        while self.next_bit < end {
            match self.output {
                Some(byte) => self.write_bit(Arc::make_mut(&mut ring), byte),
                None => self.read_bit(&ring),
            }
            self.next_bit += self.bit_time;
            self.position = if self.position + 1 == self.length {
                0
            } else {
                self.position + 1
            };
        }
        self.ring = Some(ring);
    }

    fn read_bit(&mut self, ring: &[u8]) {
        let mut bit = ring[(self.position / 8) as usize] >> (7 - self.position % 8) & 1;
        // With no flux for three bits, the amplifier begins to find some in the noise.
        if self.shifter & 7 == 0 {
            self.noise = self
                .noise
                .wrapping_mul(1_664_525)
                .wrapping_add(1_013_904_223);
            bit |= (self.noise >> 31) as u8;
        }
        self.shifter = self.shifter << 1 | u16::from(bit);
        self.count = if self.shifter & SYNC == SYNC {
            0
        } else {
            self.count + 1
        };
        if self.count == 8 {
            (self.count, self.byte, self.is_byte_ready) = (0, self.shifter as u8, true);
        }
    }

    fn write_bit(&mut self, ring: &mut [u8], next: u8) {
        gcr::set_bit(
            ring,
            self.position as usize,
            self.byte << self.count >= 0x80,
        );
        (self.is_written, self.shifter, self.count) = (true, 1, self.count + 1);
        if self.count == 8 {
            (self.count, self.byte, self.is_byte_ready) = (0, next, true);
        }
    }
}
