//! A CIA's shift register. Nothing is plugged in, so all that shows is when a byte has gone.

/// Timer A makes both edges of each bit's clock.
const EDGES_PER_BYTE: u8 = 16;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Serial {
    pub data: u8,
    waiting: bool,
    edges_left: u8,
    /// The end of a byte on its way to the interrupt flag, a bit a cycle.
    finishing: u8,
}

impl Serial {
    pub fn write(&mut self, value: u8, sending: bool) {
        self.data = value;
        self.waiting = sending;
    }

    pub fn abandon(&mut self) {
        self.waiting = false;
        self.edges_left = 0;
    }

    /// Runs one cycle, and says whether a byte has just gone.
    pub fn step(&mut self, underflow: bool) -> bool {
        self.finishing >>= 1;
        if underflow {
            if self.edges_left == 0 && self.waiting {
                self.waiting = false;
                self.edges_left = EDGES_PER_BYTE;
            }
            self.edges_left = self.edges_left.saturating_sub(1);
            if self.edges_left == 1 {
                self.finishing |= 1 << 4;
            }
        }
        self.finishing & 1 != 0
    }

    pub fn is_shifting(&self) -> bool {
        self.waiting || self.edges_left > 0
    }

    pub fn is_finishing(&self) -> bool {
        self.finishing != 0
    }
}
