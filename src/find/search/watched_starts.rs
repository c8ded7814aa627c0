//! Tries the calls that a program made before its music, to see which of them start it.

use crate::machine::Machine;
use crate::recipe::{Registers, Step};

/// Calls of the play routine, before the trial and in it.
const PLAYS: usize = 40;
const VOLUME: u8 = 0x18;

/// The calls to the first routine that changes what is played, each with only the register that matters, if one does.
/// `machine` is at the start of the music.
pub fn among(calls: &[(u16, Registers)], machine: &Machine, play: u16) -> Vec<(u16, Registers)> {
    let mut machine = machine.clone();
    writes_of(&mut machine, play);
    let unasked = writes_of(&mut machine.clone(), play);
    let after = |address, registers| {
        let mut machine = machine.clone();
        machine.apply(&Step::Call { address, registers }).ok()?;
        machine.take_writes().for_each(drop);
        writes_of(&mut machine, play)
    };
    let (mut starts, mut heard) = (Vec::new(), vec![unasked, None]);
    for &(address, seen) in calls {
        if starts.first().is_some_and(|&(first, _)| first != address) {
            break;
        }
        let writes = after(address, seen);
        if heard.contains(&writes) {
            continue;
        }
        let (Registers { a, x, y }, none) = (seen, Registers::default());
        let simpler = [
            none,
            Registers { a, ..none },
            Registers { x, ..none },
            Registers { y, ..none },
        ];
        let simplest = simpler.into_iter().find(|&it| after(address, it) == writes);
        starts.push((address, simplest.unwrap_or(seen)));
        heard.push(writes);
    }
    starts
}

/// The registers and values that some calls of the play routine write, unless it faults.
fn writes_of(machine: &mut Machine, address: u16) -> Option<Vec<(u8, u8)>> {
    let registers = Registers::default();
    (0..PLAYS).try_for_each(|_| machine.apply(&Step::Call { address, registers }).ok())?;
    let writes = machine
        .take_writes()
        .filter(|write| write.register < VOLUME);
    Some(writes.map(|write| (write.register, write.value)).collect())
}
