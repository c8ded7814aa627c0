//! Going on from a snapshot that stopped inside Commodore's KERNAL, whose code ours does not share.

use std::ops::Range;

use super::Machine;
use crate::chips::cpu::opcode::{JMP, JSR};
use crate::chips::cpu::{Cpu, Next};
use crate::recipe::Registers;

/// The default interrupt handler before its exit, with nothing on the stack but the registers.
const HANDLER: Range<u16> = 0xEA32..0xEA7E;
const HANDLER_EXIT: u16 = 0xEA7E;
/// The test for BRK, which can be begun again.
const BREAK_TEST: Range<u16> = 0xFF4E..0xFF53;
/// The wait for a key at READY, which ours can be entered anywhere in.
const KEY_WAIT: Range<u16> = 0xE5CD..0xE5D7;
/// The rest of that loop.
const KEY_ECHO: Range<u16> = 0xE5D7..0xE632;
/// The editor, the scan, the serial bus, the channels, the clock and the STOP key.
const SUBROUTINES: [Range<u16>; 7] = [
    0xE4DA..0xE4E0,
    0xE544..0xEA31,
    0xEA87..0xEB79,
    0xED09..0xEEBB,
    0xF13E..0xF20E,
    0xF69B..0xF6DD,
    0xF6ED..0xF6FB,
];

/// Old VICEs can save the registers as their last disk or tape trap left them, long before.
const STALE: [u16; 2] = [0xEEA9, 0xFC93];
/// Just above the stack pointer that a jump sets.
const IDLE_LOOP: u16 = Cpu::STACK + Machine::STACK_AT_SYS as u16 + 1;

/// The main program, an IRQ and an NMI may each have been in the KERNAL.
const MOST_REJOINS: u8 = 3;

impl Machine {
    /// To be called once a snapshot is restored.
    pub fn resume_in_firmware(&mut self) {
        if STALE.contains(&self.cpu.pc) {
            self.leave_to_interrupts();
        } else if self.firmware.patches.is_none() {
            self.firmware.rejoins = MOST_REJOINS;
            self.rejoin();
        }
    }

    /// The main program is lost, but music mostly lives in an interrupt. The loop goes on the
    /// stack, which is RAM whatever is banked in.
    fn leave_to_interrupts(&mut self) {
        self.store(IDLE_LOOP, JMP);
        self.set_pointer(IDLE_LOOP + 1, IDLE_LOOP);
        self.jump(IDLE_LOOP, Registers::default());
        self.cpu.flags.interrupts_masked = false;
    }

    /// Abandons the routine that the processor is in the middle of, and says whether it could.
    pub(super) fn rejoin(&mut self) -> bool {
        let Some((pc, s)) = self.way_out().filter(|_| self.firmware.rejoins > 0) else {
            return false;
        };
        self.firmware.rejoins -= 1;
        (self.cpu.pc, self.cpu.s, self.cpu.next) = (pc, s, Next::Instruction);
        true
    }

    /// Where to go on, and with what stack pointer.
    fn way_out(&mut self) -> Option<(u16, u8)> {
        let (pc, s) = (self.cpu.pc, self.cpu.s);
        if !self.memory.is_rom(pc) || KEY_WAIT.contains(&pc) {
            None
        } else if HANDLER.contains(&pc) {
            Some((HANDLER_EXIT, s))
        } else if BREAK_TEST.contains(&pc) {
            Some((BREAK_TEST.start, s))
        } else if KEY_ECHO.contains(&pc) {
            Some((KEY_WAIT.start, s))
        } else if SUBROUTINES.iter().any(|routine| routine.contains(&pc)) {
            // As GETIN answers when no key is waiting.
            self.give(0);
            (s..0xFE).find_map(|s| Some((self.caller(self.return_address(s))?, s + 2)))
        } else {
            None
        }
    }

    /// Where to go on, if this is an address that a call to the KERNAL returns to.
    fn caller(&self, address: u16) -> Option<u16> {
        let before = |distance| self.peek(address.wrapping_sub(distance));
        let is_rom = self.memory.is_rom(address);
        if is_rom && (HANDLER.start..=HANDLER_EXIT).contains(&address) {
            return Some(HANDLER_EXIT);
        }
        (before(3) == JSR && before(1) >= 0xE0).then_some(address)
    }
}
