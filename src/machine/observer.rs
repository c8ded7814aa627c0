//! Watching a program as it runs.

use super::Memory;
use crate::chips::cpu::Cpu;
use crate::time::Cycle;

/// Sees each step of the processor and each of its bus cycles. `()` sees nothing, at no cost.
///
/// A step is an instruction, or the entry to an interrupt handler. The turns of an idle loop that
/// are skipped are not seen, and nor is the work that the firmware leaves to the host. The run
/// loop is compiled anew for each type of observer.
#[allow(unused_variables, reason = "the defaults name what an observer gets")]
pub trait Observer {
    /// The processor is about to take a step.
    #[inline(always)]
    fn before_step(&mut self, cpu: &Cpu, memory: &Memory, now: Cycle) {}

    /// A read has been made: of an opcode, an operand, data, or a byte that is dropped.
    #[inline(always)]
    fn read(&mut self, address: u16, value: u8, memory: &Memory) {}

    /// A write is about to be made, by the processor or by a recipe's poke.
    #[inline(always)]
    fn write(&mut self, address: u16, value: u8, memory: &Memory) {}

    /// The processor has taken a step.
    #[inline(always)]
    fn after_step(&mut self, cpu: &Cpu, memory: &Memory) {}

    /// Whether the run should end. A step that [`Self::before_step`] has just seen is not taken.
    #[inline(always)]
    fn is_done(&self) -> bool {
        false
    }
}

impl Observer for () {}
