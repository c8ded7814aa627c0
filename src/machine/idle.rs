//! Skips loops that change nothing.
//!
//! If the processor comes back to the same state with no memory changed and no event served,
//! each further time round is the same until the next event. Only whole iterations are skipped,
//! so an interrupt still lands on the cycle of the loop that it would have.

use crate::chips::cpu::Cpu;
use crate::chips::vic2::Lull;
use crate::time::Cycle;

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
    /// To be called after each backward jump. Moves `now` on, no further than the next event.
    ///
    /// `changes` is not 0 once anything has happened that a loop could tell from its last time
    /// round, and the registers that were read stay as they are until `steady_until`.
    /// `lull` is given that time, and whether the loop has only one backward jump.
    #[inline(always)]
    pub fn jumped_back(
        &mut self,
        cpu: &Cpu,
        now: &mut u64,
        changes: &mut u8,
        steady_until: &mut u64,
        lull: impl FnOnce(Cycle, bool) -> Lull,
    ) {
        if *changes == 0 {
            if cpu.pc != self.anchor.pc && self.jumps < MOST_JUMPS_IN_A_LOOP {
                self.jumps += 1;
                return;
            }
            if *cpu == self.anchor {
                *now += self.skip(*now, lull(Cycle(*steady_until), self.jumps == 0));
            }
        }
        (self.anchor, self.anchored_at, self.jumps) = (*cpu, *now, 0);
        (*changes, *steady_until) = (0, u64::MAX);
    }

    /// The time of the whole iterations that there is room for.
    fn skip(&mut self, now: u64, Lull { end, stolen }: Lull) -> u64 {
        let room = end.0.saturating_sub(now);
        let spare = (room - stolen.0).checked_rem(now - self.anchored_at);
        let span = room - spare.unwrap_or(room);
        self.skipped += span;
        span
    }
}
