//! The three lines of the serial bus, and the two clocks at its ends.

use crate::time::{Clock, Cycle};

/// The lines that are pulled low.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SerialLines {
    pub atn: bool,
    pub clock: bool,
    pub data: bool,
}

impl SerialLines {
    /// The bus as it stands, given what the computer and the drive pull. A gate in the drive
    /// also pulls DATA for as long as ATN differs from the level that it acknowledges.
    pub fn joined_with_drive(self, drive: Self) -> Self {
        Self {
            atn: self.atn,
            clock: self.clock || drive.clock,
            data: self.data || drive.data || self.atn != drive.atn,
        }
    }
}

/// One end's lines with their latest change, since the other end may be a few cycles behind.
#[derive(Clone, Copy, Default)]
pub struct TimedLines {
    before: SerialLines,
    after: SerialLines,
    since: u64,
}

impl TimedLines {
    /// Says whether that is a change.
    pub fn set(&mut self, at: u64, lines: SerialLines) -> bool {
        let is_change = lines != self.after;
        if is_change {
            (self.before, self.after, self.since) = (self.after, lines, at);
        }
        is_change
    }

    pub fn at(&self, cycle: u64) -> SerialLines {
        if cycle < self.since {
            self.before
        } else {
            self.after
        }
    }

    pub fn latest(&self) -> SerialLines {
        self.after
    }

    pub fn steady_until(&self, cycle: u64) -> u64 {
        if cycle < self.since {
            self.since
        } else {
            u64::MAX
        }
    }
}

/// The drive's cycles in a second, on PAL and NTSC alike.
const DRIVE_HERTZ: u64 = 1_000_000;
/// Binary places in the ratio of the clocks.
const FRACTION: u32 = 32;
/// The time that the cable and its buffers add to a round trip, in the drive's cycles: 0.92, by the
/// measurements of real drives that come with VICE's `iecdelay`. No program can tell which way has it.
const ROUND_TRIP: u128 = (92 << FRACTION) / 100;

/// Turns the computer's cycles into the drive's.
#[derive(Clone, Copy)]
pub struct ClockRatio(u64);

impl ClockRatio {
    pub fn new(computer: Clock) -> Self {
        Self((DRIVE_HERTZ << FRACTION) / u64::from(computer.cycles_per_second))
    }

    fn exact(self, at: Cycle) -> u128 {
        u128::from(at.0) * u128::from(self.0)
    }

    /// The first of the drive's cycles that sees a write by the computer.
    pub fn first_after(self, at: Cycle) -> u64 {
        (self.exact(at) >> FRACTION) as u64 + 1
    }

    /// The last of the drive's cycles whose write a read by the computer sees.
    pub fn last_before(self, at: Cycle) -> u64 {
        (self.exact(at).saturating_sub(ROUND_TRIP) >> FRACTION) as u64
    }
}
