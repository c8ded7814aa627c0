//! The interrupt control register of the original 6526, whose output lags its flags by a cycle.

pub(super) const TIMER_A: u8 = 0x01;
pub(super) const TIMER_B: u8 = 0x02;
pub(super) const ALARM: u8 = 0x04;
pub(super) const SERIAL: u8 = 0x08;
pub(super) const FLAG: u8 = 0x10;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Interrupts {
    flags: u8,
    mask: u8,
    /// An enabled flag is up, and reaches the output in the next cycle.
    rising: bool,
    /// Bit 7 of the register.
    requested: bool,
    pub asserted: bool,
    /// Bit *n* says that the register was read *n* cycles ago.
    reads: u8,
    /// Likewise for writes.
    writes: u8,
}

impl Interrupts {
    /// Runs one cycle, in which these sources fire.
    pub fn step(&mut self, sources: u8) {
        let just_read = self.reads & 1 != 0;
        self.requested = self.rising || (self.requested && self.reads & 2 == 0);
        self.asserted = !just_read && (self.asserted || self.rising);
        self.reads = (self.reads << 1) & 2;
        self.writes = (self.writes << 1) & 2;

        self.flags |= sources;
        self.rising = self.flags & self.mask != 0;
        // A fault of the chip: timer B's flag is lost just after a read, though it interrupts.
        if just_read {
            self.flags &= !TIMER_B;
        }
    }

    /// Whether a cycle with no source firing would change nothing.
    pub fn is_settled(&self) -> bool {
        self.reads | self.writes == 0
            && self.rising == (self.flags & self.mask != 0)
            && (!self.rising || (self.asserted && self.requested))
    }

    /// Whether there is nothing for a read to clear.
    pub fn is_idle(&self) -> bool {
        self.peek() == 0 && !self.asserted
    }

    /// Whether a source firing again would change nothing.
    pub fn has_noted(&self, source: u8) -> bool {
        self.flags & source != 0
    }

    pub fn peek(&self) -> u8 {
        self.flags | u8::from(self.requested) << 7
    }

    pub fn read(&mut self) -> u8 {
        let value = self.peek();
        self.flags = 0;
        self.reads |= 1;
        value
    }

    pub fn write(&mut self, value: u8) {
        if value & 0x80 != 0 {
            self.mask |= value & 0x1F;
        } else {
            self.mask &= !value;
        }
        // The second write of a read-modify-write is in time to take back the first.
        if self.writes & 2 != 0 {
            self.rising &= self.flags & self.mask != 0;
        }
        self.writes |= 1;
    }
}
