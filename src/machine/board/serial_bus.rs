//! The lines of the serial bus.

use crate::time::Cycle;

/// Notices a program that waits on the bus's lines, where no drive will ever answer.
#[derive(Clone, Default)]
pub struct LineWatch {
    reads: u32,
    latest: Cycle,
}

impl LineWatch {
    /// A few seconds of a tight loop.
    const PATIENCE: u32 = 300_000;
    /// Longer than an interrupt handler, and shorter than a frame.
    const LONGEST_PAUSE: Cycle = Cycle(12_000);

    pub fn read(&mut self, at: Cycle) {
        let is_polling = at - self.latest < Self::LONGEST_PAUSE;
        self.reads = if is_polling {
            self.reads.saturating_add(1)
        } else {
            0
        };
        self.latest = at;
    }

    pub fn written(&mut self) {
        self.reads = 0;
    }

    pub fn is_waiting_in_vain(&self) -> bool {
        self.reads >= Self::PATIENCE
    }
}
