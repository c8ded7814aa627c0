//! Jumps, the stack and interrupts.

use super::addressing::uncorrected;
use super::{Bus, Cpu, Flags, Next};

impl Cpu {
    /// A taken branch that stays in its page does not look at the interrupt lines again.
    #[inline(always)]
    pub(super) fn branch(&mut self, bus: &mut impl Bus, taken: bool) {
        let offset = self.fetch(bus) as i8;
        self.poll(bus);
        if taken {
            self.idle(bus);
            let target = self.pc.wrapping_add_signed(offset.into());
            if uncorrected(self.pc, target) != target {
                bus.read(uncorrected(self.pc, target));
                self.poll(bus);
            }
            self.pc = target;
        }
    }

    /// The pointer's second byte comes from the same page as its first.
    #[inline(always)]
    pub(super) fn jump_indirect(&mut self, bus: &mut impl Bus) {
        let pointer = self.fetch_word(bus);
        let second = uncorrected(pointer, pointer.wrapping_add(1));
        self.pc = u16::from_le_bytes([bus.read(pointer), bus.read(second)]);
    }

    #[inline(always)]
    pub(super) fn jsr(&mut self, bus: &mut impl Bus) {
        let low = self.fetch(bus);
        self.peek_stack(bus);
        self.push_pc(bus);
        self.pc = u16::from_le_bytes([low, bus.read(self.pc)]);
    }

    #[inline(always)]
    pub(super) fn rts(&mut self, bus: &mut impl Bus) {
        self.pc = u16::from_le_bytes([self.first_pull(bus), self.pull(bus)]);
        self.fetch(bus);
    }

    #[inline(always)]
    pub(super) fn rti(&mut self, bus: &mut impl Bus) {
        self.flags = Flags::from_byte(self.first_pull(bus));
        self.pc = u16::from_le_bytes([self.pull(bus), self.pull(bus)]);
    }

    #[inline(always)]
    pub(super) fn push_register(&mut self, bus: &mut impl Bus, value: u8) {
        self.idle(bus);
        self.push(bus, value);
    }

    #[inline(always)]
    pub(super) fn first_pull(&mut self, bus: &mut impl Bus) -> u8 {
        self.idle(bus);
        self.peek_stack(bus);
        self.pull(bus)
    }

    /// The new mask arrives too late for this instruction's poll.
    #[inline(always)]
    pub(super) fn plp(&mut self, bus: &mut impl Bus) {
        let flags = Flags::from_byte(self.first_pull(bus));
        self.poll(bus);
        self.flags = flags;
    }

    /// The mask is cleared too late for this instruction's poll, unless a stall gives it time.
    #[inline(always)]
    pub(super) fn cli(&mut self, bus: &mut impl Bus) {
        self.idle(bus);
        self.flags.interrupts_masked &= bus.stall() == 0;
        self.poll(bus);
        self.flags.interrupts_masked = false;
    }

    /// An IRQ that came by the first cycle is still taken; one that came during a stall is not.
    #[inline(always)]
    pub(super) fn sei(&mut self, bus: &mut impl Bus) {
        self.idle(bus);
        if bus.nmi(1) || (!self.flags.interrupts_masked && bus.irq(1 + bus.stall())) {
            self.next = Next::Interrupt;
        }
        self.flags.interrupts_masked = true;
    }

    #[inline(always)]
    pub(super) fn brk(&mut self, bus: &mut impl Bus) {
        self.fetch(bus);
        self.enter_handler(bus, Flags::BREAK);
    }

    /// The vector is chosen late, so an NMI can take over a BRK or an IRQ that has begun.
    /// There is no poll: a handler's first instruction always runs.
    #[inline(always)]
    pub(super) fn enter_handler(&mut self, bus: &mut impl Bus, break_flag: u8) {
        self.push_pc(bus);
        self.push(bus, self.flags.to_byte() | break_flag);
        let vector = if bus.nmi(1) {
            bus.acknowledge_nmi();
            Self::NMI_VECTOR
        } else {
            Self::IRQ_VECTOR
        };
        self.flags.interrupts_masked = true;
        self.pc = u16::from_le_bytes([bus.read(vector), bus.read(vector + 1)]);
        self.next = Next::Instruction;
    }

    #[inline(always)]
    pub(super) fn jam(&mut self) {
        self.pc = self.pc.wrapping_sub(1);
        self.next = Next::Jammed;
    }

    #[inline(always)]
    fn push_pc(&mut self, bus: &mut impl Bus) {
        let [low, high] = self.pc.to_le_bytes();
        self.push(bus, high);
        self.push(bus, low);
    }
}
