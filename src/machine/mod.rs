//! A Commodore 64 or VIC-20 with no screen, and the performance of a tune on it.

mod board;
mod calls;
mod cartridge;
mod controls;
mod fault;
mod firmware;
mod idle;
mod memory;
mod passage;
mod performance;
mod sid_file;
mod snapshot;
mod sound;
mod trial;
mod usage;

mod kernal {
    include!(concat!(env!("OUT_DIR"), "/kernal.rs"));
}

#[allow(dead_code, reason = "the host knows most of its symbols by the C64's")]
mod vic20_kernal {
    include!(concat!(env!("OUT_DIR"), "/vic20_kernal.rs"));
}

pub use fault::Fault;
pub use firmware::{BasicError, Message, Statement};
pub use performance::Performance;
pub use sid_file::bank_for;
pub use trial::{memories_once_unpacked, memory_after, starts_to_play};
pub use usage::{Usage, Use};

use crate::album::{Hardware, SidChip};
use crate::chips::cpu::{Bus, Cpu, Flags, Next};
use crate::computer::Computer;
use crate::log::Write;
use crate::recipe::Registers;
use crate::time::{Clock, Cycle, Seconds, Standard};
use board::Board;
use idle::IdleWatch;

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Time,
    /// The instruction at the breakpoint is next.
    Breakpoint,
}

/// Deterministic, so a clone is a checkpoint.
#[derive(Clone)]
pub struct Machine {
    pub cpu: Cpu,
    board: Board,
    firmware: firmware::Firmware,
    idle: IdleWatch,
    skips_idle: bool,
    computer: Computer,
    standard: Standard,
    clock: Clock,
    /// What a fault's time is counted from.
    origin: Cycle,
    /// Kept only while a tune is being ripped.
    usage: Option<Box<Usage>>,
}

impl Machine {
    /// The stack pointer of a program that BASIC has started with SYS.
    const STACK_AT_SYS: u8 = 0xF6;

    /// Switches on a C64 with these SIDs.
    pub fn boot(standard: Standard, chips: &[SidChip]) -> Result<Self, Fault> {
        Self::switch_on(standard, &Hardware::C64(chips.into()))
    }

    /// Switches a machine on and lets the KERNAL set it up. Interrupts are left masked.
    pub fn switch_on(standard: Standard, hardware: &Hardware) -> Result<Self, Fault> {
        let computer = hardware.computer();
        let mut machine = Self {
            cpu: Cpu::default(),
            board: match computer {
                Computer::C64 => Board::new(standard, hardware.sids()),
                Computer::Vic20(expansion) => Board::vic20(standard, expansion),
            },
            firmware: firmware::Firmware::default(),
            idle: IdleWatch::default(),
            skips_idle: true,
            computer,
            standard,
            clock: computer.clock(standard),
            origin: Cycle(0),
            usage: None,
        };
        let is_pal = machine.entry(kernal::IS_PAL);
        machine
            .board
            .memory
            .burn(is_pal, u8::from(standard == Standard::Pal));
        machine.cpu.pc = machine.entry(kernal::POWER_ON);
        machine.run(machine.clock.frame(), Some(machine.entry(kernal::READY)))?;
        machine.board.sound.writes.clear();
        Ok(machine)
    }

    pub fn now(&self) -> Cycle {
        Cycle(self.board.now)
    }

    /// The cycles that were really executed.
    pub fn busy(&self) -> Cycle {
        Cycle(self.board.now - self.idle.skipped)
    }

    pub fn computer(&self) -> Computer {
        self.computer
    }

    pub fn clock(&self) -> Clock {
        self.clock
    }

    /// Skipping is on from the start. It changes nothing but speed.
    pub fn set_idle_skipping(&mut self, skips: bool) {
        self.skips_idle = skips;
    }

    /// All 64 KiB, whatever is banked in. A C64's first two bytes are the port's registers.
    pub fn ram(&self) -> &[u8] {
        self.board.memory.ram()
    }

    /// Puts bytes in RAM, whatever is banked in, and takes no time.
    pub fn load(&mut self, address: u16, bytes: &[u8]) {
        self.board.memory.load(address, bytes);
    }

    /// Writes as the processor would, in one cycle.
    pub fn poke(&mut self, address: u16, value: u8) {
        if let Some(usage) = &mut self.usage {
            usage.note_write(&self.board, address, value);
        }
        self.board.write(address, value);
    }

    /// Lets time pass with the processor halted.
    pub fn wait_until(&mut self, until: Cycle) {
        let span = until.0.saturating_sub(self.board.now);
        self.board.now += span;
        self.idle.skipped += span;
    }

    /// Takes the writes to the sound chips since the last call. Their ticks are 0.
    pub fn take_writes(&mut self) -> impl Iterator<Item = Write> {
        self.board.sound.writes.drain(..)
    }

    /// Sends the processor somewhere with an empty stack, and every flag clear but the mask.
    pub fn jump(&mut self, address: u16, Registers { a, x, y }: Registers) {
        let flags = Flags {
            interrupts_masked: true,
            ..Flags::default()
        };
        self.cpu = Cpu {
            pc: address,
            a,
            x,
            y,
            s: Self::STACK_AT_SYS,
            flags,
            next: Next::Instruction,
        };
    }

    /// Runs one instruction, or the entry to an interrupt handler.
    pub fn step(&mut self) -> Result<(), Fault> {
        self.run(self.now() + Cycle(1), None).map(drop)
    }

    /// Runs to the first instruction boundary at or after `until`, or until a breakpoint is reached.
    pub fn run(&mut self, until: Cycle, breakpoint: Option<u16>) -> Result<Stop, Fault> {
        loop {
            let stop = self.execute(until, breakpoint);
            if self.cpu.next != Next::Jammed {
                return self.check_serial_lines().map(|()| stop);
            }
            if !self.serve_firmware()? {
                return Err(self.loading_trouble().unwrap_or_else(|| self.explain_jam()));
            }
            if Some(self.cpu.pc) == breakpoint {
                return Ok(Stop::Breakpoint);
            }
        }
    }

    /// Also ends at a JAM, which is how the firmware calls the host.
    fn execute(&mut self, until: Cycle, breakpoint: Option<u16>) -> Stop {
        if self.usage.is_some() {
            return self.execute_watched(until.0, breakpoint);
        }
        let breakpoint = breakpoint.map_or(u32::MAX, u32::from);
        let board = &mut self.board;
        // The caller may have changed anything since the last run.
        board.changes = 1;
        // A local copy can live in the host's registers.
        let mut cpu = self.cpu;
        let mut stop = Stop::Time;
        while board.now < until.0 && cpu.next != Next::Jammed {
            let from = cpu.pc;
            cpu.step(board);
            if u32::from(cpu.pc) == breakpoint && cpu.next == Next::Instruction {
                stop = Stop::Breakpoint;
                break;
            }
            if cpu.pc <= from && self.skips_idle {
                self.idle.jumped_back(&cpu, board, until.0);
            }
        }
        self.cpu = cpu;
        stop
    }

    fn elapsed(&self) -> Seconds {
        self.clock.seconds(self.now() - self.origin)
    }

    /// The gaps in the ROMs are JAM opcodes, and so is the KERNAL's BRK handler.
    fn explain_jam(&self) -> Fault {
        let (address, after) = (self.cpu.pc, self.elapsed());
        if !self.board.memory.is_rom(address) {
            return Fault::Jammed { address, after };
        }
        if address != self.entry(kernal::DEFAULT_BRK) {
            return Fault::MissingRom { address, after };
        }
        // Under Y, X, A and the status lies the address two bytes past the BRK.
        let stacked = |depth| {
            self.ram()[usize::from(Cpu::STACK) + usize::from(self.cpu.s.wrapping_add(depth))]
        };
        let address = u16::from_le_bytes([stacked(5), stacked(6)]).wrapping_sub(2);
        Fault::Break { address, after }
    }
}
