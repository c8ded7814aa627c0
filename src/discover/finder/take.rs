//! Tries one way to start a tune with one play routine.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::ear::Ear;
use super::opcode::Mode;
use super::rig::{Origin, Read, Rig, Trace};
use super::{Start, Watch};
use crate::recipe::{Registers, Step};
use crate::time::Cycle;

/// Enough to move a few tens of kilobytes.
pub const LONGEST_START: Cycle = Cycle(600_000);
const LONGEST_PLAY: Cycle = Cycle(40_000);
/// Frames without a change after which a sound is over.
const PATIENCE: u32 = 100;

/// A rig, and the limits of the work to be done on it.
pub struct Studio<'a> {
    pub rig: Rig,
    pub budget: Cycle,
    pub watch: &'a Watch,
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
    pub timer: u16,
}

impl Take {
    pub fn reads(&self) -> impl Iterator<Item = &Read> {
        self.start.reads.iter().chain(&self.play.reads)
    }

    /// The reads that fetch tables and tracks.
    pub fn data(&self) -> impl Iterator<Item = &Read> {
        self.reads().filter(|read| {
            read.origin == Origin::Loaded && matches!(read.mode, Mode::Indexed | Mode::Indirect)
        })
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
        let mark = self.rig.mark();
        let mut take = Take {
            crashed: cue.is_some_and(|cue| !self.rig.apply(&cue.step(), LONGEST_START)),
            start: self.rig.take_trace(),
            ..Take::default()
        };
        for _ in 0..frames {
            if take.crashed || take.ear.stillness() > PATIENCE {
                break;
            }
            let changes = self.rig.changes;
            take.crashed = !self.rig.call(play, Registers::default(), LONGEST_PLAY);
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
