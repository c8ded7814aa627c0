//! Runs a recipe's steps, and calls routines on the host's behalf.

use super::sound::VerdictWatch;
use super::{Fault, Machine, Observer, Stop, kernal};
use crate::chips::cpu::opcode::JMP;
use crate::chips::cpu::{Cpu, Next};
use crate::recipe::{PassageEnd, Registers, Step};
use crate::time::{Cycle, Seconds};

/// Several times what the slowest unpackers take.
const CALL_BUDGET: Seconds = Seconds(30.0);
/// Above all that a call stacks, and in RAM however memory is banked.
const RESTING_PLACE: u16 = 0x01FA;

/// What ends a step that takes time.
#[derive(Clone, Copy)]
enum Goal {
    /// The return of the routine at an address.
    Return(u16),
    Reach(u16),
    Deadline,
    /// The deadline, with the processor halted.
    Pause,
    /// The end of a passage of BASIC that began inside so many subroutines.
    Passage(PassageEnd, usize),
}

/// A step that takes time, and has been begun.
#[derive(Clone, Copy)]
pub(super) struct Call {
    goal: Goal,
    deadline: Cycle,
}

impl Call {
    /// Enters a routine. No interrupt is taken until it has returned.
    pub fn begin(machine: &mut Machine, address: u16, registers: Registers) -> Self {
        machine.jump(address, registers);
        let top = Cpu::STACK + u16::from(machine.cpu.s);
        machine.load(top + 1, &(kernal::CALL_RETURN - 1).to_le_bytes());
        machine.backplane.interrupts.are_connected = false;
        Self {
            goal: Goal::Return(address),
            deadline: machine.now() + machine.clock.cycles(CALL_BUDGET),
        }
    }

    fn lasting(machine: &Machine, goal: Goal, span: Seconds) -> Self {
        let deadline = Cycle(machine.now().0.saturating_add(machine.clock.cycles(span).0));
        Self { goal, deadline }
    }

    /// Does a step, or if it takes time only begins it.
    pub fn for_step(
        machine: &mut Machine,
        step: &Step,
        observer: &mut impl Observer,
    ) -> Result<Option<Self>, Fault> {
        match *step {
            Step::Load { address, ref bytes } => machine.load(address, bytes),
            Step::Poke { address, value } => {
                observer.write(address, value, &machine.memory);
                machine.poke(address, value);
            }
            Step::Copy { from, to, length } => {
                let source = machine.ram()[usize::from(from)..].iter();
                let bytes: Vec<u8> = source.take(length.into()).copied().collect();
                machine.load(to, &bytes);
            }
            Step::Call { address, registers } => {
                return Ok(Some(Self::begin(machine, address, registers)));
            }
            Step::RunTo {
                address,
                registers,
                until,
            } => {
                return Ok(Some(Self {
                    goal: Goal::Reach(until),
                    ..Self::begin(machine, address, registers)
                }));
            }
            Step::Rest { masked } => machine.rest(masked),
            Step::Wait(delay) => {
                let span = delay.under(machine.standard);
                return Ok(Some(Self::lasting(machine, Goal::Deadline, span)));
            }
            Step::Insert(ref volume) => machine.insert(volume),
            Step::Simplify => machine.on_c64(|board, backplane, _| {
                backplane.drive.has_processor = false;
                board.ignore_collisions();
            }),
            Step::Start(ref program) => machine.start(program)?,
            Step::Plug(ref cartridge) => machine.plug(cartridge),
            Step::Resume(ref snapshot) => machine.resume(snapshot),
            Step::Keys(ref script) => machine.type_keys(script),
            Step::Lines(passage) => {
                if let Some(place) = passage.from {
                    machine.go_to_statement(place);
                }
                let goal = Goal::Passage(passage.end, machine.subroutine_depth());
                return Ok(Some(Self::lasting(machine, goal, passage.longest)));
            }
            Step::AwaitVerdict => machine.backplane.sound.verdict = Some(VerdictWatch::default()),
            Step::Pause(span) => return Ok(Some(Self::lasting(machine, Goal::Pause, span))),
        }
        Ok(None)
    }

    /// Runs on, and says whether the step is done.
    pub fn resume(
        self,
        machine: &mut Machine,
        until: Cycle,
        observer: &mut impl Observer,
    ) -> Result<bool, Fault> {
        let breakpoint = match self.goal {
            Goal::Return(_) => Some(kernal::CALL_RETURN),
            Goal::Reach(address) => Some(address),
            Goal::Deadline => None,
            Goal::Pause => {
                machine.wait_until(until.min(self.deadline));
                return Ok(machine.now() >= self.deadline);
            }
            Goal::Passage(end, depth) => {
                let has_ended = machine.run_passage(end, depth, until.min(self.deadline), observer);
                return Ok(has_ended || machine.now() >= self.deadline);
            }
        };
        if machine.run_observed(until.min(self.deadline), breakpoint, observer)? == Stop::Breakpoint
        {
            machine.backplane.interrupts.are_connected = true;
            return Ok(true);
        }
        if machine.now() < self.deadline {
            return Ok(false);
        }
        let after = machine.elapsed();
        match self.goal {
            Goal::Return(address) => Err(Fault::NeverReturned { address, after }),
            Goal::Reach(address) => Err(Fault::NeverReached { address, after }),
            _ => Ok(true),
        }
    }
}

impl Machine {
    /// Leaves the processor in an empty loop.
    pub(super) fn rest(&mut self, masked: bool) {
        let [low, high] = RESTING_PLACE.to_le_bytes();
        self.load(RESTING_PLACE, &[JMP, low, high]);
        self.jump(RESTING_PLACE, Registers::default());
        self.cpu.flags.interrupts_masked = masked;
        self.backplane.interrupts.are_connected = true;
    }

    /// Rests until `due` and any NMI has been served, or else to `until`.
    pub(super) fn serve_nmis(
        &mut self,
        due: Cycle,
        until: Cycle,
        observer: &mut impl Observer,
    ) -> Result<(), Fault> {
        self.run_observed(due.min(until), None, observer)?;
        if self.cpu.pc != RESTING_PLACE || self.cpu.next != Next::Instruction {
            self.run_observed(until, Some(RESTING_PLACE), observer)?;
        }
        Ok(())
    }

    /// Does a step to its end.
    pub fn apply(&mut self, step: &Step) -> Result<(), Fault> {
        self.apply_until(step, Cycle::NEVER).map(drop)
    }

    /// Does a step, and says whether it was over by the deadline.
    pub fn apply_until(&mut self, step: &Step, deadline: Cycle) -> Result<bool, Fault> {
        self.apply_observed(step, deadline, &mut ())
    }

    /// As [`Self::apply_until`], with an observer, which may also cut the step short.
    pub fn apply_observed(
        &mut self,
        step: &Step,
        deadline: Cycle,
        observer: &mut impl Observer,
    ) -> Result<bool, Fault> {
        match Call::for_step(self, step, observer)? {
            Some(call) => call.resume(self, deadline, observer),
            None => Ok(true),
        }
    }
}
