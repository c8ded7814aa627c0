//! Setting the C64's chips behind the bus's back: for a reset, and for a snapshot.

use super::{Backplane, C64Board, Memory, NEVER, Wiring};
use crate::chips::cia::Cia;
use crate::media::{Snapshot, VicState};
use crate::time::Cycle;

impl C64Board {
    /// Leaves the port, the CIAs and the VIC as they are at power-on.
    pub fn reset_chips(&mut self, backplane: &mut Backplane, memory: &mut Memory) {
        let now = Cycle(backplane.now);
        self.serve_events(backplane, memory);
        memory.write_port(now, 0, 0);
        self.cias = super::cias_at_power_on(self.standard, self.clock);
        self.vic
            .set_registers(now, &[0; 0x40], 0, &self.video_memory(backplane, memory));
        self.adopt_chips(backplane);
    }

    /// Takes on a snapshot's VIC.
    pub fn set_up_vic(&mut self, backplane: &mut Backplane, memory: &mut Memory, state: &VicState) {
        self.serve_events(backplane, memory);
        self.vic.set_registers(
            Cycle(backplane.now),
            &state.registers,
            state.raster_compare,
            &self.video_memory(backplane, memory),
        );
        self.adopt_chips(backplane);
    }

    /// Takes on a snapshot's CIAs, and the interrupts that were pending.
    pub fn restore_interrupts(
        &mut self,
        backplane: &mut Backplane,
        memory: &mut Memory,
        snapshot: &Snapshot,
    ) {
        let now = Cycle(backplane.now);
        self.serve_events(backplane, memory);
        self.vic.set_interrupt_flags(
            now,
            snapshot.vic.interrupt_flags,
            &self.video_memory(backplane, memory),
        );
        self.cias = snapshot
            .cias
            .map(|state| Cia::restored(&state, self.standard, now).clocked_by(self.clock));
        self.adopt_chips(backplane);
    }

    /// Follows chips that were changed behind the bus's back. An NMI that is low was served long ago.
    fn adopt_chips(&mut self, backplane: &mut Backplane) {
        self.write_serial_lines(backplane);
        self.due.fill(backplane.now);
        backplane.next_event = backplane.now;
        self.sample_interrupts(backplane, backplane.now);
        backplane.interrupts.nmi_fell = NEVER;
    }
}
