//! The circuit boards: the processor's bus, and the devices that sleep on it between events.

mod c64;
mod datasette;
mod vic20;

use super::Observer;
use super::controls::Controls;
use super::drive::Drive;
use super::memory::Memory;
use super::sound::SoundChips;
use crate::chips::cpu::Bus;
use crate::hardware::{Computer, Hardware};
use crate::time::{Cycle, Standard};
pub use c64::C64Board;
pub use datasette::Datasette;
pub use vic20::Vic20Board;

const NEVER: u64 = Cycle::NEVER.0;

/// When the interrupt lines moved, since the processor acts on how they stood a little earlier.
#[derive(Clone)]
pub struct InterruptLines {
    /// IRQ was last low from the first of these cycles until just before the second.
    irq_fell: u64,
    irq_rose: u64,
    is_nmi_low: bool,
    /// The edge that the processor has yet to serve.
    nmi_fell: u64,
    /// Whether the lines reach the processor, which they do not while the host calls a routine.
    pub are_connected: bool,
}

// A count of cycles cannot overflow, and checking it would slow every access in a debug build.
impl InterruptLines {
    /// See [`Bus::irq`]. `now` is the cycle of the next access.
    #[inline(always)]
    pub fn irq(&self, now: u64, cycles_ago: u64) -> bool {
        let at = now.wrapping_sub(cycles_ago + 1);
        if at >= self.irq_rose {
            return false;
        }
        std::hint::cold_path();
        at >= self.irq_fell && self.are_connected
    }

    /// See [`Bus::nmi`].
    #[inline(always)]
    pub fn nmi(&self, now: u64, cycles_ago: u64) -> bool {
        if self.nmi_fell >= now.wrapping_sub(cycles_ago) {
            return false;
        }
        std::hint::cold_path();
        self.are_connected
    }

    fn set(&mut self, at: u64, irq: bool, nmi: bool) {
        if irq != (self.irq_rose == NEVER) {
            if irq && at > self.irq_rose {
                self.irq_fell = at;
            }
            self.irq_rose = if irq { NEVER } else { at };
        }
        if nmi && !self.is_nmi_low {
            self.nmi_fell = self.nmi_fell.min(at);
        }
        self.is_nmi_low = nmi;
    }
}

/// What both boards have beside memory: the time, the interrupt lines, the sound and the controls.
#[derive(Clone)]
pub struct Backplane {
    /// The cycle of the next access.
    pub now: u64,
    /// The first cycle in which a device needs attention.
    pub next_event: u64,
    /// Not 0 once anything has happened that a loop could tell from its last time round.
    pub changes: u8,
    /// Until when the registers that were read will read the same.
    pub steady_until: u64,
    /// The cycle after the latest read that was held up, and for how long it was.
    stall_ended: u64,
    stall_length: u64,
    pub interrupts: InterruptLines,
    pub sound: SoundChips,
    pub controls: Controls,
    pub colours: [u8; 0x400],
    pub drive: Drive,
    pub datasette: Option<Box<Datasette>>,
    /// The cycles in which a drive or a tape was being loaded from.
    pub loading_time: u64,
}

impl Backplane {
    pub fn new(hardware: &Hardware, standard: Standard) -> Self {
        let computer = hardware.computer();
        Self {
            now: 0,
            next_event: 0,
            changes: 0,
            steady_until: NEVER,
            stall_ended: 0,
            stall_length: 0,
            interrupts: InterruptLines {
                irq_fell: 0,
                irq_rose: 0,
                is_nmi_low: false,
                nmi_fell: NEVER,
                are_connected: true,
            },
            sound: SoundChips::new(hardware.sids()),
            controls: Controls::default(),
            colours: [0; 0x400],
            // Only a C64 has the lines of the serial bus.
            drive: Drive::new(hardware.clock(standard), computer == Computer::C64),
            datasette: None,
            loading_time: 0,
        }
    }
}

/// How a computer's devices are wired to its processor. Each method keeps `next_event` right.
trait Wiring {
    /// Serves, in order, every event up to and including the present cycle.
    fn serve_events(&mut self, backplane: &mut Backplane, memory: &mut Memory);

    /// Serves events before a read, and lets time pass for as long as another chip has the bus.
    fn wait_for_bus(&mut self, backplane: &mut Backplane, memory: &mut Memory);

    /// Reads an address that is not memory. Also says until when it will read the same.
    fn read(&mut self, backplane: &mut Backplane, memory: &mut Memory, address: u16)
    -> (u8, Cycle);

    /// Writes to an address that is not RAM.
    fn write(&mut self, backplane: &mut Backplane, memory: &mut Memory, address: u16, value: u8);
}

/// The devices of one computer or the other.
#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "there is one in a machine")]
pub enum Board {
    C64(C64Board),
    Vic20(Vic20Board),
}

/// Calls a method of [`Wiring`] on whichever board it is.
macro_rules! on_either {
    ($board:expr, $method:ident($($argument:expr),*)) => {
        match $board {
            Board::C64(board) => board.$method($($argument),*),
            Board::Vic20(board) => board.$method($($argument),*),
        }
    };
}

// These are the bus's slow ways, kept out of the run loop.
impl Board {
    pub fn c64(&self) -> Option<&C64Board> {
        match self {
            Self::C64(board) => Some(board),
            Self::Vic20(_) => None,
        }
    }

    pub fn c64_mut(&mut self) -> Option<&mut C64Board> {
        match self {
            Self::C64(board) => Some(board),
            Self::Vic20(_) => None,
        }
    }

    /// A read cycle in which a device is due, or that is not of memory.
    #[cold]
    #[inline(never)]
    fn read_slowly(
        &mut self,
        backplane: &mut Backplane,
        memory: &mut Memory,
        address: u16,
        is_opcode: bool,
    ) -> u8 {
        if backplane.now >= backplane.next_event {
            let start = backplane.now;
            backplane.changes = 1;
            on_either!(self, wait_for_bus(backplane, memory));
            (backplane.stall_ended, backplane.stall_length) =
                (backplane.now + 1, backplane.now - start);
        }
        memory.fetch(address, is_opcode).unwrap_or_else(|| {
            let (value, steady_until) = on_either!(self, read(backplane, memory, address));
            backplane.steady_until = backplane.steady_until.min(steady_until.0);
            value
        })
    }

    /// A write cycle in which a device is due, or that does not go straight to RAM.
    #[cold]
    #[inline(never)]
    fn write_slowly(
        &mut self,
        backplane: &mut Backplane,
        memory: &mut Memory,
        address: u16,
        value: u8,
    ) {
        if backplane.now >= backplane.next_event {
            backplane.changes = 1;
            on_either!(self, serve_events(backplane, memory));
        }
        if memory.is_io(address) {
            backplane.changes = 1;
            on_either!(self, write(backplane, memory, address, value));
        } else {
            backplane.changes |= memory.store(address, value) ^ value;
        }
    }
}

/// All that the processor is wired to, with an observer of its accesses.
pub struct SystemBus<'a, O> {
    /// Stands in for the backplane's, so that it can live in one of the host's registers.
    pub now: u64,
    pub backplane: &'a mut Backplane,
    pub memory: &'a mut Memory,
    pub board: &'a mut Board,
    pub observer: &'a mut O,
}

impl<O: Observer> SystemBus<'_, O> {
    /// Does something that needs the backplane's time, and may move it on.
    #[inline(always)]
    fn on_board<T>(
        &mut self,
        action: impl FnOnce(&mut Board, &mut Backplane, &mut Memory) -> T,
    ) -> T {
        self.backplane.now = self.now;
        let result = action(self.board, self.backplane, self.memory);
        self.now = self.backplane.now;
        result
    }

    #[inline(always)]
    fn read_cycle(&mut self, address: u16, is_opcode: bool) -> u8 {
        let value = match self.memory.fetch(address, is_opcode) {
            Some(value) if self.now < self.backplane.next_event => value,
            _ => self.on_board(
                #[inline(always)]
                |board, backplane, memory| board.read_slowly(backplane, memory, address, is_opcode),
            ),
        };
        self.now = self.now.wrapping_add(1);
        self.observer.read(address, value, self.memory);
        value
    }
}

impl<O: Observer> Bus for SystemBus<'_, O> {
    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        self.read_cycle(address, false)
    }

    #[inline(always)]
    fn read_opcode(&mut self, address: u16) -> u8 {
        self.read_cycle(address, true)
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        self.observer.write(address, value, self.memory);
        match self.memory.plain_ram(address) {
            Some(byte) if self.now < self.backplane.next_event => {
                self.backplane.changes |= std::mem::replace(byte, value) ^ value;
            }
            _ => self.on_board(
                #[inline(always)]
                |board, backplane, memory| board.write_slowly(backplane, memory, address, value),
            ),
        }
        self.now = self.now.wrapping_add(1);
    }

    #[inline(always)]
    fn stall(&self) -> u64 {
        if self.backplane.stall_ended == self.now {
            self.backplane.stall_length
        } else {
            0
        }
    }

    #[inline(always)]
    fn irq(&self, cycles_ago: u64) -> bool {
        self.backplane.interrupts.irq(self.now, cycles_ago)
    }

    #[inline(always)]
    fn nmi(&self, cycles_ago: u64) -> bool {
        self.backplane.interrupts.nmi(self.now, cycles_ago)
    }

    #[inline(always)]
    fn acknowledge_nmi(&mut self) {
        self.backplane.interrupts.nmi_fell = NEVER;
    }
}
