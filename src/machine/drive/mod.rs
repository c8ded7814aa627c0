//! Drive 8: a 1541 with a DOS of our own.
//!
//! The host does the work of DOS, in no time. The drive's processor sleeps until a program runs code
//! in it or works the serial lines by itself, and then is caught up whenever the computer looks.

mod board;
mod controller;
mod dos;
mod floppy;
mod head;
mod serial_bus;
mod services;
mod sides;

mod rom {
    include!(concat!(env!("OUT_DIR"), "/drive_rom.rs"));
}

use super::idle::IdleWatch;
use crate::chips::cpu::{Cpu, Flags, Next};
use crate::chips::vic2::Lull;
use crate::media::{FileFault, Name};
use crate::time::{Clock, Cycle};
use board::DriveBoard;
use dos::{BusRole, Dos};
pub use dos::{CLOSE, DATA, DEVICE, OPEN, SAVE_CHANNEL};
use serial_bus::ClockRatio;
pub use serial_bus::SerialLines;
use sides::Sides;

/// No instruction reaches a VIA sooner than so many cycles after its first.
const SOONEST_ACCESS: u64 = 3;
/// What DOS takes to understand a command that runs code.
const COMMAND_TIME: u64 = 400;
/// How often a drive that is awake is caught up though nobody looks.
const LOOK_INTERVAL: Cycle = Cycle(20_000);
/// So many edges on the bus between two looks are a transfer.
const EDGES_OF_TRANSFER: u32 = 16;
/// A loader may seek and read for so many looks between transfers.
const LONGEST_SEEK: u8 = 50;

/// What a program wanted of the drive and cannot have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// Code was to run in a drive that has no processor.
    DriveCode,
    /// The drive's processor has stopped at an address.
    Jammed(u16),
    /// Its code has entered the ROM where ours has no routine.
    MissingRom(u16),
    /// Its code does not give the bus back to DOS.
    Busy,
    Missing(Name),
    Damaged(Name, FileFault),
}

/// What the drive's processor is doing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ProcessorState {
    Asleep,
    /// It speaks the standard protocol for DOS, which the host can take over at any moment.
    Serving,
    Running,
    Stopped,
}

#[derive(Clone)]
pub struct Drive {
    cpu: Cpu,
    board: DriveBoard,
    idle: IdleWatch,
    state: ProcessorState,
    ratio: ClockRatio,
    /// Whether programs can run code in it. Its disk must also be a 1541's.
    pub has_processor: bool,
    /// Whether the built-in KERNAL is waiting for DOS to answer ATN.
    is_hailed: bool,
    /// For how many more looks it counts as loading.
    loading_looks: u8,
    dos: Dos,
    sides: Sides,
}

impl Drive {
    /// A drive on the bus of a computer with this clock.
    pub fn new(computer: Clock, has_processor: bool) -> Self {
        let mut drive = Self {
            cpu: Cpu::default(),
            board: DriveBoard::new(),
            idle: IdleWatch::default(),
            state: ProcessorState::Asleep,
            ratio: ClockRatio::new(computer),
            has_processor,
            is_hailed: false,
            loading_looks: 0,
            dos: Dos::default(),
            sides: Sides::default(),
        };
        drive.reset();
        drive.report(dos::OK);
        drive
    }

    fn can_run_code(&self) -> bool {
        self.has_processor
            && self
                .board
                .head
                .floppy()
                .is_none_or(|floppy| floppy.is_1541())
    }

    fn is_awake(&self) -> bool {
        matches!(
            self.state,
            ProcessorState::Serving | ProcessorState::Running
        )
    }

    /// Whether no program will ever get an answer on the lines.
    pub fn is_deaf(&self) -> bool {
        self.state == ProcessorState::Stopped || (self.is_loaded() && !self.can_run_code())
    }

    /// The lines as the computer reads them, and until when they will read the same.
    pub fn read_lines(&mut self, at: Cycle) -> (SerialLines, Cycle) {
        let visible = self.ratio.last_before(at);
        self.run_to(visible);
        let lines = self
            .board
            .computer
            .latest()
            .joined_with_drive(self.board.own.at(visible));
        let is_settled = !self.is_awake() && self.board.own.steady_until(visible) == u64::MAX;
        (lines, if is_settled { Cycle::NEVER } else { at })
    }

    /// Takes the lines that a program pulls. A drive that is asleep wakes if they speak to it.
    pub fn write_lines(&mut self, at: Cycle, lines: SerialLines) {
        let before = self.board.computer.latest();
        if !self.set_lines(at, lines)
            || self.state != ProcessorState::Asleep
            || !self.can_run_code()
        {
            return;
        }
        let entry = match self.dos.role() {
            _ if lines.atn => rom::ATTENTION,
            BusRole::Listener if before.clock && !lines.clock => rom::LISTEN,
            BusRole::Talker if before.data && !lines.data => rom::TALK,
            _ => return,
        };
        self.wake(entry, ProcessorState::Serving);
    }

    /// Takes the lines that the computer pulls, and says whether they have changed.
    pub fn set_lines(&mut self, at: Cycle, lines: SerialLines) -> bool {
        let (before, visible) = (self.board.computer.latest(), self.ratio.first_after(at));
        if lines == before {
            return false;
        }
        self.run_to(visible - 1);
        self.board.computer.set(visible, lines);
        self.board.changes = 1;
        if lines.atn != before.atn && self.is_awake() {
            self.board.move_atn(visible, lines.atn);
        }
        true
    }

    /// The next of the fixed times at which a drive can be looked at.
    pub fn look_after(at: Cycle) -> Cycle {
        Cycle((at.0 + 1).next_multiple_of(LOOK_INTERVAL.0))
    }

    /// When it next needs to be looked at.
    pub fn next_look(&self, at: Cycle) -> Cycle {
        match self.is_awake() || self.has_other_sides() {
            true => Self::look_after(at),
            false => Cycle::NEVER,
        }
    }

    /// Catches up, and gives the time since the last look if it went on loading.
    pub fn look(&mut self, at: Cycle) -> Cycle {
        self.run_to(self.ratio.last_before(at));
        self.count_bytes_read();
        self.loading_looks = match std::mem::take(&mut self.board.edges) {
            EDGES_OF_TRANSFER.. => LONGEST_SEEK,
            _ => self.loading_looks.saturating_sub(1),
        };
        if self.loading_looks > 0 {
            LOOK_INTERVAL
        } else {
            Cycle(0)
        }
    }

    /// Asks for DOS on behalf of the built-in KERNAL, which holds ATN low. Says whether it is there.
    pub fn hail(&mut self, at: Cycle) -> Result<bool, Refusal> {
        self.is_hailed = true;
        self.run_to(self.ratio.last_before(at));
        self.is_hailed = false;
        match self.state {
            ProcessorState::Asleep => {}
            ProcessorState::Serving => self.sleep(),
            ProcessorState::Running => return Ok(false),
            ProcessorState::Stopped => return Err(self.stoppage()),
        }
        Ok(true)
    }

    /// What the drive last could not do.
    pub fn last_refusal(&self) -> Option<Refusal> {
        match self.state {
            ProcessorState::Stopped => Some(self.stoppage()),
            _ => self.dos.last_refusal().cloned(),
        }
    }

    fn stoppage(&self) -> Refusal {
        match self.cpu.pc {
            address @ board::ROM_START.. => Refusal::MissingRom(address),
            address => Refusal::Jammed(address),
        }
    }

    /// Starts the processor at a routine that returns to DOS.
    fn wake(&mut self, entry: u16, state: ProcessorState) {
        self.cpu = Cpu {
            pc: entry,
            s: rom::EMPTY_STACK as u8,
            flags: Flags {
                interrupts_masked: state == ProcessorState::Serving,
                ..Flags::default()
            },
            ..Cpu::default()
        };
        self.state = state;
        self.push_return(rom::IDLE);
    }

    /// Runs a program's code, as `M-E` does.
    fn execute(&mut self, entry: u16) -> Result<(), Refusal> {
        if !self.can_run_code() {
            return Err(Refusal::DriveCode);
        }
        self.release_bus();
        self.board.now += COMMAND_TIME;
        self.restart_controller();
        self.wake(entry, ProcessorState::Running);
        self.dos.forget_refusal();
        Ok(())
    }

    fn sleep(&mut self) {
        self.state = ProcessorState::Asleep;
        self.release_bus();
        self.board.head.leave_ring();
    }

    /// Runs each instruction that could reach a VIA by one of the drive's cycles.
    fn run_to(&mut self, cycle: u64) {
        let end = (cycle + 1).saturating_sub(SOONEST_ACCESS);
        while self.board.now < end && self.is_awake() {
            self.run_processor(end);
            if self.cpu.next == Next::Jammed && !self.serve() {
                self.state = ProcessorState::Stopped;
            }
        }
        if !self.is_awake() {
            self.board.now = self.board.now.max(cycle);
            self.board.head.skip_to(self.board.now);
        }
    }

    /// The run loop. It also ends at a JAM, which is how the ROM calls the host.
    fn run_processor(&mut self, end: u64) {
        let (mut cpu, board) = (self.cpu, &mut self.board);
        while board.now < end && cpu.next != Next::Jammed {
            if board.now >= board.next_byte {
                cpu.flags.overflow |= board.take_byte_signal();
            }
            let from = cpu.pc;
            cpu.step(board);
            if cpu.pc <= from {
                let irq = if cpu.flags.interrupts_masked {
                    u64::MAX
                } else {
                    board.irq_from
                };
                let until = end.min(irq).min(board.next_byte);
                let DriveBoard {
                    now,
                    changes,
                    steady_until,
                    ..
                } = board;
                self.idle
                    .jumped_back(&cpu, now, changes, steady_until, |steady, _| {
                        Lull::until(steady.min(Cycle(until)))
                    });
            }
        }
        self.cpu = cpu;
    }
}
