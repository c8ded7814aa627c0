//! A Commodore 64 or VIC-20, and the performance of a tune on it.

mod board;
mod calls;
mod cartridge;
mod controls;
mod drive;
mod fault;
mod firmware;
mod further_sids;
mod idle;
mod memory;
mod observer;
mod passage;
mod performance;
mod rewind;
mod screen;
mod sid_file;
mod snapshot;
mod sound;
mod usage;

mod kernal {
    include!(concat!(env!("OUT_DIR"), "/kernal.rs"));
}

#[allow(dead_code, reason = "the host knows most of its symbols by the C64's")]
mod vic20_kernal {
    include!(concat!(env!("OUT_DIR"), "/vic20_kernal.rs"));
}

pub use fault::Fault;
pub use firmware::{BasicError, Message};
pub use memory::{Memory, Overwritten};
pub use observer::Observer;
pub use performance::{Performance, PlayError};
pub use rewind::Mark;
pub use usage::{Usage, Use};

use crate::chips::cpu::{Bus, Cpu, Flags, Next};
use crate::chips::vic2::Lull;
use crate::chips::video_memory::VideoMemory;
use crate::hardware::{Computer, Hardware};
use crate::log::Write;
use crate::recipe::Registers;
use crate::time::{Clock, Cycle, Seconds, Standard};
use board::{Backplane, Board, C64Board, SystemBus, Vic20Board};
use idle::IdleWatch;

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Time,
    /// The instruction at the breakpoint is next.
    Breakpoint,
    /// The observer has seen enough.
    Observer,
}

/// An emulated computer. It is deterministic, so a clone is a checkpoint.
#[derive(Clone)]
pub struct Machine {
    pub cpu: Cpu,
    memory: Memory,
    backplane: Backplane,
    board: Board,
    firmware: firmware::Firmware,
    idle: IdleWatch,
    skips_idle: bool,
    computer: Computer,
    standard: Standard,
    clock: Clock,
    /// What a fault's time is counted from.
    origin: Cycle,
}

impl Machine {
    /// The stack pointer of a program that BASIC has started with SYS.
    pub const STACK_AT_SYS: u8 = 0xF6;

    /// Switches on a C64 with these SIDs.
    #[cfg(feature = "internals")]
    pub fn boot(standard: Standard, chips: &[crate::hardware::SidChip]) -> Result<Self, Fault> {
        Self::switch_on(standard, &Hardware::C64(chips.into()))
    }

    /// Switches a machine on and lets the KERNAL set it up. Interrupts are left masked.
    pub fn switch_on(standard: Standard, hardware: &Hardware) -> Result<Self, Fault> {
        let computer = hardware.computer();
        let (memory, board) = match computer {
            Computer::C64 => (
                Memory::c64(firmware::FirmwareImage::of(computer)),
                Board::C64(C64Board::new(standard, hardware.clock(standard))),
            ),
            Computer::Vic20(expansion) => (
                Memory::vic20(firmware::FirmwareImage::of(computer), expansion),
                Board::Vic20(Vic20Board::new(standard)),
            ),
        };
        let mut machine = Self {
            cpu: Cpu::default(),
            memory,
            backplane: Backplane::new(hardware, standard),
            board,
            firmware: firmware::Firmware::default(),
            idle: IdleWatch::default(),
            skips_idle: true,
            computer,
            standard,
            clock: hardware.clock(standard),
            origin: Cycle(0),
        };
        let is_pal = machine.entry(kernal::IS_PAL);
        machine
            .memory
            .patch(is_pal, u8::from(standard == Standard::Pal));
        machine.cpu.pc = machine.entry(kernal::POWER_ON);
        machine.run(machine.clock.frame(), Some(machine.entry(kernal::READY)))?;
        machine.backplane.sound.writes.clear();
        Ok(machine)
    }

    pub fn now(&self) -> Cycle {
        Cycle(self.backplane.now)
    }

    /// The cycles that were really executed.
    pub fn busy(&self) -> Cycle {
        Cycle(self.backplane.now - self.idle.skipped)
    }

    /// The cycles that have gone on loading from a drive or a tape. Waits should not count them.
    pub fn loading_time(&self) -> Cycle {
        Cycle(self.backplane.loading_time)
    }

    /// Whether the program has ever looked for a collision of sprites.
    pub fn watches_collisions(&self) -> bool {
        self.board.c64().is_some_and(C64Board::watches_collisions)
    }

    /// Whether a cartridge is plugged in.
    pub fn has_cartridge(&self) -> bool {
        self.board.c64().is_some_and(C64Board::has_cartridge)
    }

    pub fn computer(&self) -> Computer {
        self.computer
    }

    pub fn clock(&self) -> Clock {
        self.clock
    }

    /// Skipping is on from the start. It changes nothing but speed.
    #[cfg(feature = "internals")]
    pub fn set_idle_skipping(&mut self, skips: bool) {
        self.skips_idle = skips;
    }

    /// All 64 KiB, whatever is banked in. A C64's first two bytes are the port's registers.
    pub fn ram(&self) -> &[u8] {
        self.memory.ram()
    }

    /// The RAM and the ROMs, as they are banked now.
    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// What the processor would read, without disturbing a chip. The chips read as `$FF`.
    pub fn peek(&self, address: u16) -> u8 {
        self.memory.peek(address).unwrap_or(0xFF)
    }

    /// What a C64's video chip sees.
    pub fn video_memory(&self) -> Option<VideoMemory<'_>> {
        Some(
            self.board
                .c64()?
                .video_memory(&self.backplane, &self.memory),
        )
    }

    /// Puts bytes in RAM, whatever is banked in, and takes no time.
    pub fn load(&mut self, address: u16, bytes: &[u8]) {
        self.memory.load(address, bytes);
    }

    /// Writes as the processor would, in one cycle.
    pub fn poke(&mut self, address: u16, value: u8) {
        self.on_bus(|bus| bus.write(address, value));
    }

    /// Reads as the processor would, in one cycle.
    fn read(&mut self, address: u16) -> u8 {
        self.on_bus(|bus| bus.read(address))
    }

    /// Makes one of the processor's accesses.
    fn on_bus<T>(&mut self, access: impl FnOnce(&mut SystemBus<()>) -> T) -> T {
        let mut bus = SystemBus {
            now: self.backplane.now,
            backplane: &mut self.backplane,
            memory: &mut self.memory,
            board: &mut self.board,
            observer: &mut (),
        };
        let result = access(&mut bus);
        bus.backplane.now = bus.now;
        result
    }

    /// Does something to the board, if it is a C64's.
    fn on_c64(&mut self, action: impl FnOnce(&mut C64Board, &mut Backplane, &mut Memory)) {
        if let Some(board) = self.board.c64_mut() {
            action(board, &mut self.backplane, &mut self.memory);
        }
    }

    /// Where the program has been writing as if to further SIDs, on a machine with only one.
    pub fn further_sids(&self) -> Vec<u16> {
        self.backplane.sound.further_sids.addresses(self.now())
    }

    /// Whether a hardware test has reported its result, once a step has asked for that.
    pub fn has_verdict(&self) -> bool {
        let watch = self.backplane.sound.verdict;
        watch.is_some_and(|watch| watch.is_given)
    }

    /// Lets time pass with the processor halted.
    pub fn wait_until(&mut self, until: Cycle) {
        let span = until.0.saturating_sub(self.backplane.now);
        self.backplane.now += span;
        self.idle.skipped += span;
    }

    /// Takes the writes to the sound chips since the last call. Their ticks are 0.
    pub fn take_writes(&mut self) -> impl Iterator<Item = Write> {
        self.backplane.sound.writes.drain(..)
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

    /// Runs to the first instruction boundary at or after `until`, or until a breakpoint is reached.
    pub fn run(&mut self, until: Cycle, breakpoint: Option<u16>) -> Result<Stop, Fault> {
        self.run_observed(until, breakpoint, &mut ())
    }

    /// As [`Self::run`], with an observer.
    pub fn run_observed(
        &mut self,
        until: Cycle,
        breakpoint: Option<u16>,
        observer: &mut impl Observer,
    ) -> Result<Stop, Fault> {
        loop {
            let stop = self.execute(until, breakpoint, observer);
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

    /// The run loop. It also ends at a JAM, which is how the firmware calls the host.
    #[inline(never)]
    fn execute(
        &mut self,
        until: Cycle,
        breakpoint: Option<u16>,
        observer: &mut impl Observer,
    ) -> Stop {
        let breakpoint = breakpoint.map_or(u32::MAX, u32::from);
        // The caller may have changed anything since the last run.
        self.backplane.changes = 1;
        // The processor stays in memory: a local copy is too much for the host's registers.
        let cpu = &mut self.cpu;
        let mut bus = SystemBus {
            now: self.backplane.now,
            backplane: &mut self.backplane,
            memory: &mut self.memory,
            board: &mut self.board,
            observer,
        };
        let stop = loop {
            if bus.now >= until.0 || cpu.next == Next::Jammed {
                break Stop::Time;
            }
            bus.observer.before_step(cpu, bus.memory, Cycle(bus.now));
            if bus.observer.is_done() {
                break Stop::Observer;
            }
            let from = cpu.pc;
            cpu.step(&mut bus);
            bus.observer.after_step(cpu, bus.memory);
            if u32::from(cpu.pc) == breakpoint {
                std::hint::cold_path();
                if cpu.next == Next::Instruction {
                    break Stop::Breakpoint;
                }
            }
            if cpu.pc <= from && self.skips_idle && !bus.observer.is_done() {
                let Backplane {
                    next_event,
                    changes,
                    steady_until,
                    ..
                } = bus.backplane;
                let (now, is_one_jump) = (Cycle(bus.now), cpu.pc == from);
                let lull = |steady: Cycle, jumps_once| {
                    let limit = until.min(steady);
                    // A jump to itself only reads, so it is delayed by just the cycles that are stolen.
                    let board = bus.board.c64().filter(|_| is_one_jump && jumps_once);
                    let passing = board.and_then(|board| board.only_bad_lines(now, limit));
                    passing.unwrap_or(Lull::until(limit.min(Cycle(*next_event))))
                };
                self.idle
                    .jumped_back(cpu, &mut bus.now, changes, steady_until, lull);
            }
        };
        bus.backplane.now = bus.now;
        stop
    }

    fn elapsed(&self) -> Seconds {
        self.clock.seconds(self.now() - self.origin)
    }

    /// The gaps in the ROMs are JAM opcodes, and so is the KERNAL's BRK handler.
    fn explain_jam(&self) -> Fault {
        let (address, after) = (self.cpu.pc, self.elapsed());
        if !self.memory.is_rom(address) {
            return Fault::Jammed { address, after };
        }
        match self
            .break_address()
            .filter(|_| address == self.entry(kernal::DEFAULT_BRK))
        {
            Some(address) => Fault::Break { address, after },
            None => Fault::MissingRom { address, after },
        }
    }
}
