//! Tries one way to start a tune with one play routine.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::Start;
use super::ear::Ear;
use super::opcode::Mode;
use super::rig::{Origin, Read, Rig, Trace};
use crate::control::Control;
use crate::recipe::{Registers, Step};
use crate::time::Cycle;

/// Enough to move a few tens of kilobytes.
pub const LONGEST_START: Cycle = Cycle(600_000);
const LONGEST_PLAY: Cycle = Cycle(40_000);
/// Frames without a change after which a sound is over.
const PATIENCE: u32 = 100;
/// Frames for which a tune is heard, and for a first look.
pub const HEARING: u32 = 400;
pub const GLANCE: u32 = 40;
/// A routine that mostly waits is heard for longer, while that costs less than this.
const THRIFT: Cycle = Cycle(14_000);

/// A rig, and the limits of the work to be done on it.
pub struct Studio<'a> {
    pub rig: Rig,
    pub budget: Cycle,
    pub watch: &'a Control,
}

/// A start with its argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cue {
    pub start: Start,
    pub argument: u8,
}

impl Cue {
    pub fn step(self) -> Step {
        self.start.step(self.argument)
    }
}

/// What a cue does by itself.
#[derive(Clone)]
pub struct Effect {
    pub cue: Cue,
    /// Equal for cues that leave the machine in the same state.
    pub print: u64,
    /// In order of address.
    pub written: Vec<u16>,
    pub sid_registers: u32,
    pub code: Vec<u16>,
}

#[derive(Clone, Default)]
pub struct Take {
    pub start: Trace,
    pub play: Trace,
    pub ear: Ear,
    pub crashed: bool,
    /// The start moved code or data into place.
    pub moved: bool,
    pub timer: u16,
}

impl Take {
    pub fn reads(&self) -> impl Iterator<Item = &Read> {
        self.start.reads.iter().chain(&self.play.reads)
    }

    /// The reads that fetch tables and tracks.
    pub fn data(&self) -> impl Iterator<Item = &Read> {
        let start = if self.moved {
            &[]
        } else {
            &self.start.reads[..]
        };
        start.iter().chain(&self.play.reads).filter(|read| {
            matches!(read.origin, Origin::Loaded | Origin::Moved)
                && matches!(read.mode, Mode::Indexed | Mode::Indirect)
        })
    }

    /// Whether the start is mostly the play routine's own code, entered in the middle.
    pub fn starts_with_piece(&self) -> bool {
        let shared = self
            .start
            .code
            .iter()
            .filter(|pc| self.play.code.contains(pc));
        let calls_play = self
            .play
            .code
            .iter()
            .take(3)
            .any(|pc| self.start.code.contains(pc));
        !calls_play && shared.count() * 3 > self.start.code.len() * 2 && self.start.code.len() > 12
    }

    /// How many bytes were fetched through pointers from where no data can be.
    pub fn wild_reads(&self) -> usize {
        let is_wild = |read: &&Read| {
            let is_void = read.origin == Origin::Nowhere
                || read.address < 0x200 && read.origin == Origin::Loaded;
            read.mode == Mode::Indirect && is_void
        };
        self.reads().filter(is_wild).count()
    }
}

impl Studio<'_> {
    pub fn is_over(&self) -> bool {
        self.rig.spent() >= self.budget || self.watch.is_cancelled()
    }

    /// `None` if it crashes, or takes longer than `limit`.
    pub fn effect(&mut self, cue: Cue, limit: Cycle) -> Option<Effect> {
        let mark = self.rig.mark();
        self.rig.chips.written = 0;
        let effect = self.rig.apply(&cue.step(), limit).then(|| {
            let written = self.rig.written_since(mark);
            let mut print = DefaultHasher::new();
            self.rig.chips.hash(&mut print);
            for &(address, old) in &written {
                if self.rig.peek(address) != old {
                    (address, self.rig.peek(address)).hash(&mut print);
                }
            }
            Effect {
                cue,
                print: print.finish(),
                written: written.into_iter().map(|it| it.0).collect(),
                sid_registers: self.rig.chips.written.count_ones(),
                code: self.rig.take_trace().code,
            }
        });
        self.rig.rewind(mark);
        effect
    }

    /// With no cue it is the control: what the play routine does unasked.
    pub fn take(&mut self, cue: Option<Cue>, play: u16, frames: u32) -> Take {
        self.take_with(cue, play, frames, Registers::default())
    }

    /// The play routine finds these registers at each call.
    pub fn take_with(
        &mut self,
        cue: Option<Cue>,
        play: u16,
        frames: u32,
        registers: Registers,
    ) -> Take {
        let mark = self.rig.mark();
        let mut take = Take {
            crashed: cue.is_some_and(|cue| !self.rig.apply(&cue.step(), LONGEST_START)),
            start: self.rig.take_trace(),
            moved: self.rig.settle_move(mark),
            ..Take::default()
        };
        let thrifty_until = self.rig.spent() + THRIFT;
        for frame in 0..HEARING {
            let is_enough = frame >= frames || take.ear.stillness() > PATIENCE;
            if take.crashed || is_enough && self.rig.spent() > thrifty_until {
                break;
            }
            let changes = self.rig.changes;
            take.crashed = !self.rig.call(play, registers, LONGEST_PLAY);
            take.ear.hear(&self.rig.chips);
            self.rig.chips.struck = 0;
            if self.rig.changes == changes {
                break;
            }
        }
        take.play = self.rig.take_trace();
        take.timer = self.rig.chips.timer;
        self.rig.rewind(mark);
        take
    }
}
