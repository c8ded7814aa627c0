//! How to make a machine play a tune. A `.sid` header and a profile both come down to these steps.

mod launch;
pub mod sid;

use std::sync::Arc;

pub use crate::formats::psid::Speed;
use crate::hardware::Roms;
use crate::hardware::keys::Script;
use crate::media::{Cartridge, Program, Snapshot, Volume};
use crate::time::{Cycle, Seconds, Standard};
pub use launch::{Launch, Unreadable, guesses, is_runnable, launches};

/// All that it takes to play a tune on a machine that has just been switched on.
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    /// Run on a freshly booted machine before listening starts. The tunes of a part share them.
    pub prepare: Arc<[Step]>,
    /// Run once listening has started.
    pub start: Vec<Step>,
    pub playback: Playback,
    pub roms: Roms,
}

impl Recipe {
    /// A recipe with no start steps, for the built-in ROMs.
    pub fn new(prepare: impl Into<Arc<[Step]>>, playback: Playback) -> Self {
        Self {
            prepare: prepare.into(),
            start: Vec::new(),
            playback,
            roms: Roms::default(),
        }
    }
}

/// One thing that is done to the machine.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Puts bytes in RAM, whatever is banked in above it.
    Load { address: u16, bytes: Arc<[u8]> },
    /// Writes as the processor would, so it reaches the chips and the port at `$01`.
    Poke { address: u16, value: u8 },
    /// Calls a routine with interrupts masked, carry and decimal clear, and waits for its return.
    Call { address: u16, registers: Registers },
    /// Copies RAM to RAM, whatever is banked in, and takes no time. The two may overlap.
    Copy { from: u16, to: u16, length: u16 },
    /// Jumps as [`Step::Call`] does, and runs until the instruction at `until` is next.
    RunTo {
        address: u16,
        registers: Registers,
        until: u16,
    },
    /// Leaves the processor in an empty loop, where it takes interrupts: only NMIs if `masked`.
    Rest { masked: bool },
    /// Lets the machine run by itself, interrupts and all.
    Wait(Delay),
    /// Puts a disk or tape in its drive. Disks that were put in earlier stay at hand.
    Insert(Arc<Volume>),
    /// Leaves a C64 with no sprite collisions, and its drive with no processor.
    Simplify,
    /// Loads a program, and starts it as its user would.
    Start(Program),
    /// Plugs a cartridge in and resets the machine.
    Plug(Cartridge),
    /// Puts the machine in the state of a snapshot.
    Resume(Arc<Snapshot>),
    /// Begins to press keys. They go on being pressed during the steps and the playback that follow.
    Keys(Script),
    /// Runs some of the BASIC program that has been started. An error there only ends the step.
    Lines(Passage),
    /// Lets time pass with the processor halted.
    Pause(Seconds),
    /// Takes a write to `$D7FF` as the verdict of a hardware test, after which a crash is no fault.
    AwaitVerdict,
}

/// A stretch of a BASIC program's run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Passage {
    /// With none, the program goes on from where it is. Variables and open loops are kept.
    pub from: Option<Place>,
    pub end: PassageEnd,
    pub longest: Seconds,
}

/// A statement of a BASIC program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub line: u16,
    /// Of its first token.
    pub address: u16,
}

/// Where a passage ends. Statements are given by their addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PassageEnd {
    Before(u16),
    /// Before a statement that is not between these two, nor in a subroutine that they call.
    Outside(u16, u16),
}

/// A span that may depend on the machine's standard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Delay {
    pub pal: Seconds,
    pub ntsc: Seconds,
}

impl Delay {
    pub fn by_standard(span: impl Fn(Standard) -> Seconds) -> Self {
        Self {
            pal: span(Standard::Pal),
            ntsc: span(Standard::Ntsc),
        }
    }

    pub fn under(self, standard: Standard) -> Seconds {
        match standard {
            Standard::Pal => self.pal,
            Standard::Ntsc => self.ntsc,
        }
    }
}

impl From<Seconds> for Delay {
    fn from(span: Seconds) -> Self {
        Self {
            pal: span,
            ntsc: span,
        }
    }
}

/// What a routine finds in the processor's registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Registers {
    pub a: u8,
    pub x: u8,
    pub y: u8,
}

/// What keeps a tune going once its steps have run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Playback {
    /// Calls a driver's routine at even intervals, as [`Step::Call`] does, with registers of 0.
    /// Nothing else runs, but for NMIs where `takes_nmi`.
    Play {
        address: u16,
        rate: Rate,
        takes_nmi: bool,
    },
    /// The environment that the `.sid` format defines. Its init need not return.
    Sid(SidPlayback),
    /// The machine runs on by itself. Ticks are video frames, from the first start step on.
    Free,
    /// The start steps make the sound, and then the processor halts. Ticks are as for [`Playback::Free`].
    Halt,
}

/// How often a play routine is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rate {
    /// So many calls make a frame, and a tick.
    PerFrame(u8),
    /// As by a timer. Each call is a tick.
    Every(Cycle),
}

/// What a `.sid` file's header says of one subtune.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SidPlayback {
    pub init: u16,
    /// What init finds in A: the subtune, counted from 0.
    pub subtune: u8,
    pub environment: SidEnvironment,
    /// The first and last address of the tune's data.
    pub data: (u16, u16),
    /// The first page and the number of pages that the header declares unused.
    pub free_pages: Option<(u8, u8)>,
    /// Whether it is made for PlaySID, whose registers for samples no C64 has.
    pub is_for_playsid: bool,
}

/// The machine that a `.sid` file expects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SidEnvironment {
    /// With no play routine, init installs an interrupt handler of its own.
    Psid { play: Option<u16>, speed: Speed },
    /// A real machine, just switched on.
    Rsid,
}
