//! The keyboard and joysticks, which are switches on CIA 1's ports.

use std::sync::Arc;

use super::Machine;
use crate::chips::cia::{self, Cia};
use crate::keys::{Pressed, Script};
use crate::time::Cycle;

#[derive(Clone, Default)]
pub(super) struct Controls {
    /// What is pressed from each time on, in order.
    changes: Arc<[(Cycle, Pressed)]>,
}

impl Controls {
    /// Amends what was read from a register of CIA 1, and until when it will read the same.
    pub fn overlay(&self, at: Cycle, cia: &Cia, register: u8, read: (u8, Cycle)) -> (u8, Cycle) {
        let port = register & 0x0F;
        if port > cia::PORT_B {
            return read;
        }
        let (past, future) = (self.changes).split_at(self.changes.partition_point(|c| c.0 <= at));
        let pressed = past.last().map_or(Pressed::default(), |change| change.1);
        let pins = pulled_down(pressed, cia.port_a(), cia.port_b());
        let steady_until = future.first().map_or(read.1, |change| change.0.min(read.1));
        (pins[usize::from(port)], steady_until)
    }
}

/// A joystick grounds a pin, and a key joins a pin of each port, so that a low one wins.
fn pulled_down(pressed: Pressed, a: u8, b: u8) -> [u8; 2] {
    let (a, b) = (a & !pressed.joysticks[1], b & !pressed.joysticks[0]);
    let mut pins = [a, b];
    for (line, keys) in pressed.keys.to_le_bytes().into_iter().enumerate() {
        if keys & !b != 0 {
            pins[0] &= !(1 << line);
        }
        if a >> line & 1 == 0 {
            pins[1] &= !keys;
        }
    }
    pins
}

impl Machine {
    /// Begins a script now, or once the one before it has ended. It plays out as the machine runs.
    pub fn type_keys(&mut self, script: &Script) {
        let mut changes = self.board.controls.changes.to_vec();
        let mut at = (changes.last()).map_or(self.now(), |last| last.0.max(self.now()));
        for hold in script.holds() {
            changes.push((at, hold.pressed));
            at += self.clock.cycles(hold.time);
        }
        changes.push((at, Pressed::default()));
        self.board.controls.changes = changes.into();
    }
}
