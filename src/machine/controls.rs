//! The keyboard and joysticks, which are switches on the ports of CIA 1 or of the VIAs.

use std::sync::Arc;

use super::Machine;
use crate::chips::cia::{self, Cia};
use crate::hardware::keys::{Pressed, Script};
use crate::time::Cycle;

#[derive(Clone, Default)]
pub struct Controls {
    /// What is pressed from each time on, in order.
    changes: Arc<[(Cycle, Pressed)]>,
}

impl Controls {
    /// Amends what was read from a register of CIA 1, and until when it will read the same.
    pub fn overlay(&self, at: Cycle, cia: &Cia, register: u8, read: (u8, Cycle)) -> (u8, Cycle) {
        let port = register & 0x0F;
        if port > cia::PRB {
            return read;
        }
        let (pressed, until) = self.pressed(at);
        let [first, second] = pressed.joysticks;
        let pins = pulled_down(pressed.keys, cia.port_a() & !second, cia.port_b() & !first);
        (pins[usize::from(port)], until.min(read.1))
    }

    /// What is pressed, and until when.
    pub fn pressed(&self, at: Cycle) -> (Pressed, Cycle) {
        let begun = self.changes.partition_point(|&(from, _)| from <= at);
        let (past, future) = self.changes.split_at(begun);
        let pressed = past.last().map_or(Pressed::default(), |change| change.1);
        (
            pressed,
            future.first().map_or(Cycle::NEVER, |change| change.0),
        )
    }
}

/// A key joins a pin of each port, so that a low one wins.
pub(super) fn pulled_down(matrix: u64, lines: u8, sense: u8) -> [u8; 2] {
    let mut pins = [lines, sense];
    for (line, keys) in matrix.to_le_bytes().into_iter().enumerate() {
        if keys & !sense != 0 {
            pins[0] &= !(1 << line);
        }
        if lines >> line & 1 == 0 {
            pins[1] &= !keys;
        }
    }
    pins
}

impl Machine {
    /// Holds keys and joysticks from now until the next call, in place of any script.
    pub fn press(&mut self, pressed: Pressed) {
        self.backplane.controls.changes = [(self.now(), pressed.wired_for(self.computer))].into();
    }

    /// Begins a script now, or once the one before it has ended. It plays out as the machine runs.
    pub fn type_keys(&mut self, script: &Script) {
        let changes = self.backplane.controls.changes.to_vec();
        let at = changes
            .last()
            .map_or(self.now(), |last| last.0.max(self.now()));
        self.schedule_keys(changes, at, script);
    }

    /// Goes on with a script that began at `origin`, in place of any other.
    pub fn replace_keys(&mut self, origin: Cycle, script: &Script) {
        self.schedule_keys(Vec::new(), origin, script);
    }

    fn schedule_keys(
        &mut self,
        mut changes: Vec<(Cycle, Pressed)>,
        mut at: Cycle,
        script: &Script,
    ) {
        for hold in script.holds() {
            changes.push((at, hold.pressed.wired_for(self.computer)));
            at += self.clock.cycles(hold.time);
        }
        changes.push((at, Pressed::default()));
        self.backplane.controls.changes = changes.into();
    }
}
