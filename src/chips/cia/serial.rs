//! A CIA's shift register. Nothing is plugged in, so all that shows is when a byte has gone.

/// Timer A makes both edges of each bit's clock.
const EDGES_PER_BYTE: u8 = 16;
/// In a delay line, which moves right by a bit each cycle: due two cycles from now.
const IN_TWO_CYCLES: u8 = 0b100;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Serial {
    pub data: u8,
    /// A byte has been written, and an underflow in the very next cycle does not see it yet.
    arriving: bool,
    /// The byte being sent and the one behind it: 0 to 2.
    bytes: u8,
    edges_left: u8,
    /// Delay lines: from an underflow to the clock pin, and from the last bit to the flag.
    underflows: u8,
    edge: u8,
    finish: u8,
    /// Bit *n* says that the clock pin was low *n* cycles ago.
    clock_low: u8,
    /// Sending was cut off in the middle of a bit, which counts as a byte once it is on again.
    cut_off: bool,
}

impl Serial {
    pub fn write(&mut self, value: u8) {
        self.data = value;
        self.arriving = true;
    }

    pub fn turn_round(&mut self, sending: bool) {
        let is_falling = self.edge & 0b10 != 0 && self.edges_left != 2;
        *self = Self {
            data: self.data,
            finish: if sending && self.cut_off {
                IN_TWO_CYCLES << 1
            } else {
                self.finish
            },
            cut_off: !sending && (self.clock_low & 0b110 != 0 || is_falling),
            ..Self::default()
        };
    }

    /// Runs one cycle, and says whether a byte has just gone.
    pub fn step(&mut self, underflow: bool) -> bool {
        self.underflows >>= 1;
        self.edge >>= 1;
        self.finish >>= 1;
        self.clock_low = (self.clock_low << 1 | self.clock_low & 1) & 0b111;
        if self.edge & 1 != 0 && self.edges_left > 0 {
            self.clock_low ^= 1;
            self.edges_left -= 1;
            if self.edges_left == 1 {
                self.finish = IN_TWO_CYCLES;
                self.bytes = self.bytes.saturating_sub(1);
            }
        }
        if underflow && self.is_shifting() {
            if self.edges_left == 0 {
                self.edges_left = EDGES_PER_BYTE;
            }
            // Underflows in consecutive cycles run together into one.
            if self.underflows <= 1 {
                self.edge |= IN_TWO_CYCLES;
            }
            self.underflows |= IN_TWO_CYCLES;
        }
        if std::mem::take(&mut self.arriving) {
            self.bytes = (self.bytes + 1).min(2);
        }
        self.finish & 1 != 0
    }

    pub fn is_shifting(&self) -> bool {
        self.bytes > 0 || self.edges_left > 0
    }

    /// Whether a cycle with no underflow would change nothing.
    pub fn is_settled(&self) -> bool {
        !self.arriving
            && self.underflows | self.edge | self.finish == 0
            && matches!(self.clock_low, 0 | 0b111)
    }
}
