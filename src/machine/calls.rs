//! Runs a recipe's steps, and calls routines on the host's behalf.

use super::{Fault, Machine, Stop, kernal};
use crate::chips::cpu::Cpu;
use crate::recipe::{Registers, Step};
use crate::time::{Cycle, Seconds};

/// Several times what the slowest unpackers take.
const CALL_BUDGET: Seconds = Seconds(30.0);

/// A routine that has been entered and has not returned. No interrupt is taken meanwhile.
#[derive(Clone, Copy)]
pub(super) struct Call {
    address: u16,
    deadline: Cycle,
}

impl Call {
    pub fn begin(machine: &mut Machine, address: u16, registers: Registers) -> Self {
        machine.jump(address, registers);
        let top = Cpu::STACK + u16::from(machine.cpu.s);
        machine.load(top + 1, &(kernal::CALL_RETURN - 1).to_le_bytes());
        machine.board.interrupts_connected = false;
        Self {
            address,
            deadline: machine.now() + machine.clock.cycles(CALL_BUDGET),
        }
    }

    /// Does a step, or for a call only begins it.
    pub fn for_step(machine: &mut Machine, step: &Step) -> Option<Self> {
        match *step {
            Step::Load { address, ref bytes } => machine.load(address, bytes),
            Step::Poke { address, value } => machine.poke(address, value),
            Step::Call { address, registers } => {
                return Some(Self::begin(machine, address, registers));
            }
        }
        None
    }

    /// Runs on, and says whether the routine has returned.
    pub fn resume(self, machine: &mut Machine, until: Cycle) -> Result<bool, Fault> {
        if machine.run(until.min(self.deadline), Some(kernal::CALL_RETURN))? == Stop::Breakpoint {
            machine.board.interrupts_connected = true;
            Ok(true)
        } else if machine.now() >= self.deadline {
            Err(Fault::NeverReturned {
                address: self.address,
                after: machine.elapsed(),
            })
        } else {
            Ok(false)
        }
    }
}

impl Machine {
    /// Does a step to its end.
    pub fn apply(&mut self, step: &Step) -> Result<(), Fault> {
        match Call::for_step(self, step) {
            Some(call) => call.resume(self, call.deadline).map(drop),
            None => Ok(()),
        }
    }
}
