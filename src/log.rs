//! What a performance leaves behind: cycle-stamped writes to the sound chips, and ticks.

use crate::time::{Cycle, Tick};

/// One write to a sound chip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Write {
    pub cycle: Cycle,
    pub tick: Tick,
    /// Counted from 0.
    pub chip: u8,
    /// 0 to 31: mirrors are folded.
    pub register: u8,
    pub value: u8,
}

/// The moment at which a tick begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TickStart {
    pub tick: Tick,
    pub cycle: Cycle,
}

/// A stretch of a performance, in order of time.
///
/// Sample tunes write 16,000 times a second, so a reader that never looks back
/// clears the log each time it has read it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Log {
    pub writes: Vec<Write>,
    pub ticks: Vec<TickStart>,
}

impl Log {
    pub fn clear(&mut self) {
        self.writes.clear();
        self.ticks.clear();
    }
}
