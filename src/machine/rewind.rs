//! Winding a machine back, at far less cost than a clone.

use super::board::{Backplane, Board};
use super::firmware::Firmware;
use super::idle::IdleWatch;
use super::memory::MemoryMark;
use super::{Machine, Overwritten};
use crate::chips::cpu::Cpu;

/// A moment to wind back to: a copy of the chips, and a place in the journal of writes to RAM.
#[derive(Clone)]
pub struct Mark {
    cpu: Cpu,
    memory: MemoryMark,
    backplane: Backplane,
    board: Board,
    firmware: Firmware,
    idle: IdleWatch,
}

impl Machine {
    /// Notes the present moment. From the first mark on, each write to RAM is kept in a journal.
    pub fn mark(&mut self) -> Mark {
        self.backplane.sound.catch_up();
        Mark {
            cpu: self.cpu,
            memory: self.memory.mark(),
            backplane: self.backplane.clone(),
            board: self.board.clone(),
            firmware: self.firmware.clone(),
            idle: self.idle.clone(),
        }
    }

    /// Goes back to a mark. It can be used again, as can earlier ones, but later ones cannot.
    pub fn rewind(&mut self, mark: &Mark) {
        self.cpu = mark.cpu;
        self.memory.rewind(&mark.memory);
        self.backplane.clone_from(&mark.backplane);
        self.board.clone_from(&mark.board);
        self.firmware.clone_from(&mark.firmware);
        self.idle.clone_from(&mark.idle);
    }

    /// The writes to RAM since a mark, in order.
    pub fn written_since(&self, mark: &Mark) -> &[Overwritten] {
        self.memory.written_since(&mark.memory)
    }

    /// Ends the journal, which otherwise grows with each write. No mark can be used after this.
    pub fn forget_marks(&mut self) {
        self.memory.drop_journal();
    }
}
