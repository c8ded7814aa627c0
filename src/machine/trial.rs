//! Tries steps on a machine of their own, to see what they leave in memory.

use super::Machine;
use super::calls::Call;
use crate::album::{SidChip, SidModel};
use crate::recipe::Step;
use crate::time::{Cycle, Standard};

/// All of RAM after the steps, unless they fail or take longer than `budget`.
pub fn memory_after(steps: &[Step], budget: Cycle) -> Option<Vec<u8>> {
    let mut machine =
        Machine::boot(Standard::Pal, &[SidChip::built_in(SidModel::default())]).ok()?;
    let deadline = machine.now() + budget;
    for step in steps {
        if let Some(call) = Call::for_step(&mut machine, step).ok()? {
            call.resume(&mut machine, deadline)
                .ok()
                .filter(|&returned| returned)?;
        }
    }
    Some(machine.ram().to_vec())
}
