//! A CIA in the state that a snapshot holds.

use super::{CRA, CRB, Cia, ICR, TA_LO, TOD_10THS};
use crate::media::CiaState;
use crate::time::{Cycle, Standard};

/// Longer than any of the chip's pipelines.
const SETTLING: u64 = 4;

impl Cia {
    pub fn restored(state: &CiaState, standard: Standard, now: Cycle) -> Self {
        let mut cia = Self::new(standard);
        let before = Cycle(now.0.saturating_sub(SETTLING));
        cia.run_to(before);
        cia.ports = [
            state.ports[0],
            state.ports[1],
            state.directions[0],
            state.directions[1],
        ];
        cia.serial.data = state.serial;
        // A clock that still reads as it did at power-on was never started.
        if state.time_of_day[..3] != [0; 3] {
            for (digit, &value) in state.time_of_day.iter().enumerate().rev() {
                cia.write(before, TOD_10THS + digit as u8, value);
            }
        }
        cia.write(before, CRA, state.controls[0]);
        cia.write(before, CRB, state.controls[1]);
        cia.write(before, ICR, 0x80 | state.interrupt_mask);
        cia.interrupts.step(state.interrupt_flags & 0x1F);
        let latches = state.latches.iter().flat_map(|latch| latch.to_le_bytes());
        // Until the pipelines have filled, the counters are far from 0.
        cia.run_to(Cycle(now.0.saturating_sub(1)));
        for (register, byte) in (TA_LO..).zip(latches) {
            cia.write(Cycle(cia.now), register, byte);
        }
        cia.run_to(now);
        [cia.a.counter, cia.b.counter] = state.counters.map(|counter| counter.max(1));
        cia
    }
}
