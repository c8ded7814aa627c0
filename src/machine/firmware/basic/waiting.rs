//! Lets a statement's time pass without executing anything but interrupts.

use super::{Machine, cost, kernal};
use crate::chips::cpu::Next;

/// The host's run may be cut after so many cycles, as it may after any instruction.
const SLICE: u64 = 2048;
/// To fetch the opcode that calls the host.
const CALL: u64 = 1;
/// Reading here meets the video chip's stalls, and disturbs nothing.
const PLAIN_RAM: u16 = 0x0002;

/// What a statement does at the end of its time.
#[derive(Clone, Copy)]
pub(super) enum DelayedAccess {
    Poke { address: u16, value: u8 },
    Wait { address: u16, mask: u8, flip: u8 },
}

impl Machine {
    /// Holds the processor back from where it was about to go.
    pub(super) fn owe(&mut self, cycles: u64, effect: Option<DelayedAccess>) {
        if cycles > 0 {
            let basic = &mut self.firmware.basic;
            (basic.debt, basic.effect, basic.resume) = (cycles + CALL, effect, self.cpu.pc);
            self.pass_time();
        }
    }

    /// Comes back here, after any interrupt, until nothing is owed.
    pub(super) fn pass_time(&mut self) {
        self.cpu.pc = self.entry(kernal::PASS_TIME);
        let mut debt = self.firmware.basic.debt.saturating_sub(CALL);
        let end = self.backplane.now + SLICE;
        while self.backplane.now < end {
            let (lines, now) = (&self.backplane.interrupts, self.backplane.now);
            if lines.nmi(now, 0) || (!self.cpu.flags.interrupts_masked && lines.irq(now, 0)) {
                self.cpu.next = Next::Interrupt;
                break;
            }
            if debt > 0 {
                let room = self
                    .backplane
                    .next_event
                    .min(end)
                    .saturating_sub(self.backplane.now);
                let span = room.min(debt - 1);
                self.backplane.now += span;
                self.idle.skipped += span;
                self.read(PLAIN_RAM);
                debt -= span + 1;
            } else if self.take_effect() {
                self.cpu.pc = self.firmware.basic.resume;
                break;
            } else {
                debt = cost::WAIT_POLL;
            }
        }
        self.firmware.basic.debt = debt;
    }

    /// Says whether the statement is over.
    fn take_effect(&mut self) -> bool {
        let effect = self.firmware.basic.effect;
        match effect {
            Some(DelayedAccess::Poke { address, value }) => self.poke(address, value),
            Some(DelayedAccess::Wait {
                address,
                mask,
                flip,
            }) if (self.read(address) ^ flip) & mask == 0 => return false,
            _ => {}
        }
        self.firmware.basic.effect = None;
        true
    }
}
