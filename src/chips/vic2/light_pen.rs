//! The VIC-II's light pen latch. Its pin is wired to CIA 1's PB4, so programs can pull it.

use crate::time::{Clock, Cycle};

/// The cycle of an NTSC line after which the horizontal position stands still once.
const REPEATED_CYCLE: u64 = 61;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct LightPen {
    line_length: u64,
    lines: u64,
    pub is_low: bool,
    /// It latches once in a frame, and then not before this cycle.
    rearmed: u64,
    /// Half the horizontal position, and the low byte of the line.
    pub position: [u8; 2],
}

impl LightPen {
    pub fn new(clock: Clock) -> Self {
        Self {
            line_length: clock.cycles_per_line.into(),
            lines: clock.lines.into(),
            is_low: false,
            rearmed: 0,
            position: [0; 2],
        }
    }

    /// Says whether it has latched again, as it does when a frame begins with the pin still low.
    pub fn run_to(&mut self, Cycle(at): Cycle) -> bool {
        let latches = self.is_low && at >= self.rearmed;
        if latches {
            self.position = [self.horizontal(1) + 3, 0];
            self.rearmed = self.next_frame(at);
        }
        latches
    }

    /// Moves the pin to its other level from a cycle on, and says whether anything was latched.
    pub fn toggle(&mut self, Cycle(at): Cycle) -> bool {
        let latched = self.run_to(Cycle(at.saturating_sub(1)));
        self.is_low = !self.is_low;
        if !self.is_low || at < self.rearmed {
            return latched;
        }
        let next_frame = self.next_frame(at);
        let frame_is_new = next_frame - at == self.lines * self.line_length;
        if frame_is_new {
            return self.run_to(Cycle(at));
        }
        self.rearmed = next_frame;
        // The last line is deaf after its first cycle.
        let latches = next_frame - at > self.line_length;
        if latches {
            let line = at / self.line_length % self.lines;
            self.position = [self.horizontal(at % self.line_length), line as u8];
        }
        latches
    }

    /// The raster counter goes back to 0 one cycle into the first line.
    fn next_frame(&self, at: u64) -> u64 {
        at.next_multiple_of(self.lines * self.line_length) + 1
    }

    fn horizontal(&self, cycle: u64) -> u8 {
        if self.line_length == 63 {
            ((0xCA + 4 * cycle) % 252) as u8
        } else {
            (0xCE + 4 * (cycle - u64::from(cycle > REPEATED_CYCLE))) as u8
        }
    }
}
