//! Skips loops that change nothing.
//!
//! If the processor comes back to the same state with no memory changed and no event served,
//! each further time round is the same until the next event. Only whole iterations are skipped,
//! so an interrupt still lands on the cycle of the loop that it would have.

use super::board::Backplane;
use crate::chips::cpu::Cpu;

/// A loop with subroutines in it jumps backwards more than once.
const MOST_JUMPS_IN_A_LOOP: u8 = 8;

/// Notices a loop that is going nowhere.
#[derive(Clone, Default)]
pub(super) struct IdleWatch {
    /// A state that the processor may come back to, and when it was in it.
    anchor: Cpu,
    anchored_at: u64,
    jumps: u8,
    pub skipped: u64,
}

impl IdleWatch {
    /// To be called after each backward jump. Skips no further than `until`.
    #[inline(always)]
    pub fn jumped_back(&mut self, cpu: &Cpu, backplane: &mut Backplane, until: u64) {
        if backplane.changes == 0 {
            if cpu.pc != self.anchor.pc && self.jumps < MOST_JUMPS_IN_A_LOOP {
                self.jumps += 1;
                return;
            }
            if *cpu == self.anchor {
                self.skip(backplane, until);
            }
        }
        (self.anchor, self.anchored_at, self.jumps) = (*cpu, backplane.now, 0);
        backplane.changes = 0;
        backplane.steady_until = u64::MAX;
    }

    fn skip(&mut self, backplane: &mut Backplane, until: u64) {
        let period = backplane.now - self.anchored_at;
        let room = until
            .min(backplane.next_event)
            .min(backplane.steady_until)
            .saturating_sub(backplane.now);
        let span = room - room.checked_rem(period).unwrap_or(room);
        backplane.now += span;
        self.skipped += span;
    }
}
