//! The addressing modes, with the dummy accesses that I/O chips notice.

use super::opcode::Mode;
use super::{Bus, Cpu};

/// The high byte of an indexed address is corrected a cycle late.
#[inline(always)]
pub(super) fn uncorrected(base: u16, address: u16) -> u16 {
    (base & 0xFF00) | (address & 0x00FF)
}

#[inline(always)]
fn read_pointer(bus: &mut impl Bus, pointer: u8) -> u16 {
    u16::from_le_bytes([
        bus.read(pointer.into()),
        bus.read(pointer.wrapping_add(1).into()),
    ])
}

impl Cpu {
    /// The operand's address. A load may use the uncorrected one if it proves right.
    #[inline(always)]
    fn address(&mut self, bus: &mut impl Bus, mode: Mode, writing: bool) -> u16 {
        match mode {
            // The instructions with the other three modes find no operand here.
            Mode::Immediate | Mode::Implied | Mode::Relative | Mode::Indirect => {
                let address = self.pc;
                self.pc = address.wrapping_add(1);
                address
            }
            Mode::ZeroPage => self.fetch(bus).into(),
            Mode::ZeroPageX => self.zero_page_indexed(bus, self.x).into(),
            Mode::ZeroPageY => self.zero_page_indexed(bus, self.y).into(),
            Mode::Absolute => self.fetch_word(bus),
            Mode::IndirectX => {
                let pointer = self.zero_page_indexed(bus, self.x);
                read_pointer(bus, pointer)
            }
            Mode::AbsoluteX | Mode::AbsoluteY | Mode::IndirectY => {
                let (base, address) = self.indexed(bus, mode);
                if writing || uncorrected(base, address) != address {
                    bus.read(uncorrected(base, address));
                }
                address
            }
        }
    }

    #[inline(always)]
    fn zero_page_indexed(&mut self, bus: &mut impl Bus, index: u8) -> u8 {
        let base = self.fetch(bus);
        bus.read(base.into());
        base.wrapping_add(index)
    }

    /// The address before and after its index is added.
    #[inline(always)]
    fn indexed(&mut self, bus: &mut impl Bus, mode: Mode) -> (u16, u16) {
        let base = if mode == Mode::IndirectY {
            let pointer = self.fetch(bus);
            read_pointer(bus, pointer)
        } else {
            self.fetch_word(bus)
        };
        let index = if mode == Mode::AbsoluteX {
            self.x
        } else {
            self.y
        };
        (base, base.wrapping_add(index.into()))
    }

    #[inline(always)]
    pub(super) fn load(
        &mut self,
        bus: &mut impl Bus,
        mode: Mode,
        operation: impl Fn(&mut Self, u8),
    ) {
        let address = self.address(bus, mode, false);
        let value = bus.read(address);
        operation(self, value);
    }

    #[inline(always)]
    pub(super) fn store(
        &mut self,
        bus: &mut impl Bus,
        mode: Mode,
        source: impl Fn(&mut Self) -> u8,
    ) {
        let address = self.address(bus, mode, true);
        bus.write(address, source(self));
    }

    /// The old value is written back while the new one is worked out.
    #[inline(always)]
    pub(super) fn modify(
        &mut self,
        bus: &mut impl Bus,
        mode: Mode,
        operation: impl Fn(&mut Self, u8) -> u8,
    ) {
        let address = self.address(bus, mode, true);
        let value = bus.read(address);
        bus.write(address, value);
        bus.write(address, operation(self, value));
    }

    /// SHA, SHX, SHY and TAS: the value collides with the address's high byte plus one, unless
    /// a stall parts them. Across a page, the collision also becomes the high byte.
    #[inline(always)]
    pub(super) fn store_unstable(
        &mut self,
        bus: &mut impl Bus,
        mode: Mode,
        source: impl Fn(&mut Self) -> u8,
    ) {
        let (base, address) = self.indexed(bus, mode);
        bus.read(uncorrected(base, address));
        let value = source(self);
        let collided = value & ((base >> 8) as u8).wrapping_add(1);
        let target = if uncorrected(base, address) == address {
            address
        } else {
            u16::from_le_bytes([address as u8, collided])
        };
        bus.write(target, if bus.stall() > 0 { value } else { collided });
    }
}
