//! What instructions do to a value, under their mnemonics.

use super::{Bus, Cpu};

/// The bits of A that LXA and a stalled ANE see as set. They vary between chips.
const LEAKING_BITS: u8 = 0xEE;
/// Mastertronic's tape loader and Turrican 3 need ANE to see bit 0 as well.
const LEAKING_INTO_ANE: u8 = 0xEF;

/// The undocumented instructions that change memory, then use the result on A.
macro_rules! combined {
    ($($name:ident = $first:ident + $second:ident),*) => {$(
        #[inline(always)]
        pub(super) fn $name(&mut self, value: u8) -> u8 {
            let result = self.$first(value);
            self.$second(result);
            result
        }
    )*};
}

impl Cpu {
    combined!(
        slo = asl + ora,
        rla = rol + and,
        sre = lsr + eor,
        rra = ror + adc,
        dcp = dec + cmp,
        isc = inc + sbc
    );

    /// Sets N and Z from a value, and passes it on.
    #[inline(always)]
    fn tested(&mut self, value: u8) -> u8 {
        self.flags.zero = value == 0;
        self.flags.negative = value & 0x80 != 0;
        value
    }

    #[inline(always)]
    pub(super) fn lda(&mut self, value: u8) {
        self.a = self.tested(value);
    }

    #[inline(always)]
    pub(super) fn ldx(&mut self, value: u8) {
        self.x = self.tested(value);
    }

    #[inline(always)]
    pub(super) fn ldy(&mut self, value: u8) {
        self.y = self.tested(value);
    }

    #[inline(always)]
    pub(super) fn lax(&mut self, value: u8) {
        self.lda(value);
        self.x = value;
    }

    #[inline(always)]
    pub(super) fn las(&mut self, value: u8) {
        self.s &= value;
        self.lax(self.s);
    }

    #[inline(always)]
    pub(super) fn nop(&mut self, _value: u8) {}

    #[inline(always)]
    pub(super) fn sta(&mut self) -> u8 {
        self.a
    }

    #[inline(always)]
    pub(super) fn stx(&mut self) -> u8 {
        self.x
    }

    #[inline(always)]
    pub(super) fn sty(&mut self) -> u8 {
        self.y
    }

    #[inline(always)]
    pub(super) fn sax(&mut self) -> u8 {
        self.a & self.x
    }

    #[inline(always)]
    pub(super) fn tas(&mut self) -> u8 {
        self.s = self.sax();
        self.s
    }

    #[inline(always)]
    pub(super) fn ora(&mut self, value: u8) {
        self.lda(self.a | value);
    }

    #[inline(always)]
    pub(super) fn and(&mut self, value: u8) {
        self.lda(self.a & value);
    }

    #[inline(always)]
    pub(super) fn eor(&mut self, value: u8) {
        self.lda(self.a ^ value);
    }

    #[inline(always)]
    pub(super) fn bit(&mut self, value: u8) {
        self.flags.zero = self.a & value == 0;
        self.flags.overflow = value & 0x40 != 0;
        self.flags.negative = value & 0x80 != 0;
    }

    #[inline(always)]
    fn compare(&mut self, register: u8, value: u8) -> u8 {
        self.flags.carry = register >= value;
        self.tested(register.wrapping_sub(value))
    }

    #[inline(always)]
    pub(super) fn cmp(&mut self, value: u8) {
        self.compare(self.a, value);
    }

    #[inline(always)]
    pub(super) fn cpx(&mut self, value: u8) {
        self.compare(self.x, value);
    }

    #[inline(always)]
    pub(super) fn cpy(&mut self, value: u8) {
        self.compare(self.y, value);
    }

    #[inline(always)]
    fn add_binary(&mut self, value: u8) {
        let (sum, carry) = self.a.carrying_add(value, self.flags.carry);
        self.flags.carry = carry;
        self.flags.overflow = (self.a ^ sum) & (value ^ sum) & 0x80 != 0;
        self.lda(sum);
    }

    /// In decimal mode Z comes from the binary sum, and N and V from the half-corrected one.
    #[inline(always)]
    pub(super) fn adc(&mut self, value: u8) {
        let (a, carry) = (self.a, self.flags.carry);
        self.add_binary(value);
        if self.flags.decimal {
            let mut low = (a & 0x0F) + (value & 0x0F) + u8::from(carry);
            if low > 9 {
                low = ((low + 6) & 0x0F) | 0x10;
            }
            let sum = u16::from(a & 0xF0) + u16::from(value & 0xF0) + u16::from(low);
            let half = sum as u8;
            self.flags.negative = half & 0x80 != 0;
            self.flags.overflow = (a ^ half) & (value ^ half) & 0x80 != 0;
            self.flags.carry = sum >= 0xA0;
            self.a = half.wrapping_add(if self.flags.carry { 0x60 } else { 0 });
        }
    }

    /// In decimal mode every flag comes from the binary difference.
    #[inline(always)]
    pub(super) fn sbc(&mut self, value: u8) {
        let low_borrows = (self.a & 0x0F) < (value & 0x0F) + u8::from(!self.flags.carry);
        self.add_binary(!value);
        if self.flags.decimal {
            if low_borrows {
                self.a = (self.a & 0xF0) | (self.a.wrapping_sub(6) & 0x0F);
            }
            if !self.flags.carry {
                self.a = self.a.wrapping_sub(0x60);
            }
        }
    }

    #[inline(always)]
    pub(super) fn asl(&mut self, value: u8) -> u8 {
        self.flags.carry = value & 0x80 != 0;
        self.tested(value << 1)
    }

    #[inline(always)]
    pub(super) fn lsr(&mut self, value: u8) -> u8 {
        self.flags.carry = value & 1 != 0;
        self.tested(value >> 1)
    }

    #[inline(always)]
    pub(super) fn rol(&mut self, value: u8) -> u8 {
        let carry = u8::from(self.flags.carry);
        let shifted = self.asl(value);
        self.tested(shifted | carry)
    }

    #[inline(always)]
    pub(super) fn ror(&mut self, value: u8) -> u8 {
        let carry = u8::from(self.flags.carry);
        let shifted = self.lsr(value);
        self.tested(shifted | carry << 7)
    }

    #[inline(always)]
    pub(super) fn inc(&mut self, value: u8) -> u8 {
        self.tested(value.wrapping_add(1))
    }

    #[inline(always)]
    pub(super) fn dec(&mut self, value: u8) -> u8 {
        self.tested(value.wrapping_sub(1))
    }

    #[inline(always)]
    pub(super) fn anc(&mut self, value: u8) {
        self.and(value);
        self.flags.carry = self.flags.negative;
    }

    #[inline(always)]
    pub(super) fn alr(&mut self, value: u8) {
        self.a = self.lsr(self.a & value);
    }

    /// AND and ROR, with the adder's flags and decimal correction on top.
    #[inline(always)]
    pub(super) fn arr(&mut self, value: u8) {
        let masked = self.a & value;
        self.a = self.ror(masked);
        self.flags.overflow = (masked ^ self.a) & 0x40 != 0;
        self.flags.carry = masked & 0x80 != 0;
        if self.flags.decimal {
            if masked & 0x0F >= 5 {
                self.a = (self.a & 0xF0) | (self.a.wrapping_add(6) & 0x0F);
            }
            self.flags.carry = masked >= 0x50;
            if self.flags.carry {
                self.a = self.a.wrapping_add(0x60);
            }
        }
    }

    #[inline(always)]
    pub(super) fn sbx(&mut self, value: u8) {
        self.x = self.compare(self.a & self.x, value);
    }

    #[inline(always)]
    pub(super) fn ane(&mut self, bus: &mut impl Bus) {
        let value = self.fetch(bus);
        let leaking = if bus.stall() > 0 {
            LEAKING_BITS
        } else {
            LEAKING_INTO_ANE
        };
        self.lda((self.a | leaking) & self.x & value);
    }

    #[inline(always)]
    pub(super) fn lxa(&mut self, value: u8) {
        self.lax((self.a | LEAKING_BITS) & value);
    }
}
