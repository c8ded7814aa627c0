//! Records a running program's calls and interrupts, and which of them write to the SID.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

use super::search::RoutineCall;
use crate::chips::cpu::opcode::JSR;
use crate::chips::cpu::{Cpu, Next};
use crate::chips::sid::register::MODE_VOLUME;
use crate::hardware::map::{KERNAL, SID};
use crate::log::Write;
use crate::machine::{Machine, Memory, Observer};
use crate::recipe::Registers;
use crate::time::Cycle;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Callee {
    Routine(u16),
    /// The first instruction of the program's own that an interrupt leads to.
    Handler {
        address: u16,
        needs_kernal: bool,
    },
}

impl Callee {
    pub fn address(self) -> u16 {
        let (Self::Routine(address) | Self::Handler { address, .. }) = self;
        address
    }
}

pub struct LoggedCall {
    pub callee: Callee,
    /// When its first instruction was next.
    pub at: Cycle,
    registers: Registers,
    /// Its writes to the SID but the volume, with those of all that it calls.
    pub sid_writes: usize,
    pub has_returned: bool,
    caller: Option<usize>,
    stack_pointer: u8,
}

impl LoggedCall {
    pub fn as_routine_call(&self) -> RoutineCall {
        RoutineCall {
            address: self.callee.address(),
            registers: self.registers,
        }
    }
}

/// What the next instruction outside the ROMs begins.
#[derive(Clone, Copy, Default, PartialEq)]
enum Pending {
    #[default]
    Nothing,
    Routine,
    /// With the stack pointer from before the interrupt.
    Handler(u8),
}

#[derive(Default)]
pub struct CallLog {
    calls: Vec<LoggedCall>,
    /// The instructions that wrote to the SID's voices and filter, and when each last did.
    pub sid_stores: BTreeMap<u16, Cycle>,
    now: Cycle,
    writes: Vec<Write>,
    /// The calls that have not returned, the innermost last.
    open: Vec<usize>,
    pending: Pending,
    instruction: u16,
}

impl CallLog {
    /// Runs a machine up to a time, or to a fault.
    pub fn of(mut machine: Machine, until: Cycle) -> Self {
        let mut log = Self::default();
        machine.run_observed(until, None, &mut log).ok();
        log.writes.extend(machine.take_writes());
        log
    }

    /// The calls from a time on.
    pub fn by_callee(&self, from: Cycle) -> BTreeMap<Callee, Vec<&LoggedCall>> {
        let mut calls = BTreeMap::<_, Vec<_>>::new();
        for call in self.calls.iter().filter(|call| call.at >= from) {
            calls.entry(call.callee).or_default().push(call);
        }
        calls
    }

    /// The calls within which one was made, as far out as an interrupt.
    pub fn callers<'a>(&'a self, call: &'a LoggedCall) -> impl Iterator<Item = &'a LoggedCall> {
        successors(Some(call), |call| Some(&self.calls[call.caller?])).skip(1)
    }

    /// Each register of the SID but the volume, with each value that it was given.
    pub fn values_between(&self, from: Cycle, to: Cycle) -> BTreeSet<(u8, u8)> {
        let is_wanted =
            |write: &&Write| (from..to).contains(&write.cycle) && write.register < MODE_VOLUME;
        self.writes
            .iter()
            .filter(is_wanted)
            .map(|write| (write.register, write.value))
            .collect()
    }

    /// The instructions that have written to the SID since a time.
    pub fn stores_from(&self, from: Cycle) -> Vec<u16> {
        self.sid_stores
            .iter()
            .filter(|(_, at)| **at >= from)
            .map(|(store, _)| *store)
            .collect()
    }

    #[cold]
    fn enter(&mut self, cpu: &Cpu, memory: &Memory, at: Cycle) {
        let is_rom = memory.is_rom(cpu.pc);
        let (callee, caller, stack_pointer) = match self.pending {
            // The KERNAL passes the interrupt on, unless it returns first.
            Pending::Handler(before) if is_rom && cpu.s < before => return,
            Pending::Handler(before) if cpu.s < before => {
                let needs_kernal = memory.is_rom(KERNAL);
                (
                    Callee::Handler {
                        address: cpu.pc,
                        needs_kernal,
                    },
                    None,
                    before.wrapping_sub(1),
                )
            }
            Pending::Routine if !is_rom => {
                (Callee::Routine(cpu.pc), self.open.last().copied(), cpu.s)
            }
            _ => return self.pending = Pending::Nothing,
        };
        self.pending = Pending::Nothing;
        self.open.push(self.calls.len());
        self.calls.push(LoggedCall {
            callee,
            at,
            registers: Registers {
                a: cpu.a,
                x: cpu.x,
                y: cpu.y,
            },
            sid_writes: 0,
            has_returned: false,
            caller,
            stack_pointer,
        });
    }
}

impl Observer for CallLog {
    #[inline(always)]
    fn before_step(&mut self, cpu: &Cpu, memory: &Memory, now: Cycle) {
        (self.instruction, self.now) = (cpu.pc, now);
        while let Some(call) = self
            .open
            .pop_if(|call| self.calls[*call].stack_pointer < cpu.s)
        {
            self.calls[call].has_returned = true;
        }
        if self.pending != Pending::Nothing {
            self.enter(cpu, memory, now);
        }
        if cpu.next == Next::Interrupt {
            self.pending = Pending::Handler(cpu.s);
        } else if memory.peek(cpu.pc) == Some(JSR) && self.pending == Pending::Nothing {
            self.pending = Pending::Routine;
        }
    }

    #[inline(always)]
    fn write(&mut self, address: u16, _: u8, memory: &Memory) {
        if address & 0xFC00 == SID && address % 32 < u16::from(MODE_VOLUME) && memory.is_io(address)
        {
            self.sid_stores.insert(self.instruction, self.now);
            let mut next = self.open.last().copied();
            while let Some(call) = next {
                self.calls[call].sid_writes += 1;
                next = self.calls[call].caller;
            }
        }
    }
}
