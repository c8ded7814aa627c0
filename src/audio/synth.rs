//! A sound chip of either kind: from writes to its output at an eighth of its clock.

use pulp::Simd;

use super::monitor::{ChipState, Scope};
use super::sid::SidSynth;
use super::vic20::Vic20Synth;
use super::{Steps, Voicing};
use crate::hardware::{Hardware, SidChip};
use crate::log::Write;
use crate::time::{Clock, Cycle};

/// A driver that sets itself up changes the volume a few times, and each change would pop.
/// More changes than this before the first note are a sample.
pub const SET_UP_CHANGES: u8 = 6;

/// What renders one sound chip.
#[derive(Clone)]
pub enum Synth {
    Sid(Box<SidSynth>),
    Vic(Box<Vic20Synth>),
}

macro_rules! either {
    ($chip:expr, $inner:ident => $call:expr) => {
        match $chip {
            Synth::Sid($inner) => $call,
            Synth::Vic($inner) => $call,
        }
    };
}

impl Synth {
    /// One of a computer's chips, to be [configured](Self::configure).
    pub fn new(hardware: &Hardware, index: usize, clock: Clock) -> Self {
        match hardware {
            Hardware::C64(sids) | Hardware::RareC64(sids, _) => {
                let sid = sids
                    .get(index)
                    .copied()
                    .unwrap_or(SidChip::built_in(Default::default()));
                Self::Sid(Box::new(SidSynth::new(sid.model, sid.filter, clock)))
            }
            Hardware::Vic20(_) => Self::Vic(Box::new(Vic20Synth::new(clock))),
        }
    }

    pub fn configure(&mut self, voicing: Voicing) {
        match self {
            Self::Sid(sid) => sid.configure(voicing),
            Self::Vic(vic) => vic.mutes = voicing.mutes,
        }
    }

    pub fn set_clock(&mut self, clock: Clock) {
        either!(self, chip => chip.set_clock(clock));
    }

    pub fn set_monitoring(&mut self, on: bool) {
        either!(self, chip => chip.set_monitoring(on));
    }

    pub fn scope(&self) -> Option<&Scope> {
        either!(self, chip => chip.scope())
    }

    pub fn state(&self) -> ChipState {
        either!(self, chip => chip.state())
    }

    /// Takes the writes that come before listening starts. None of them is heard.
    pub fn prepare(&mut self, writes: &[Write], until: Cycle) {
        either!(self, chip => chip.prepare(writes, until));
    }

    /// Runs with no output.
    pub fn skip(&mut self, writes: &[Write], until: Cycle) {
        either!(self, chip => chip.skip(writes, until));
    }

    /// Runs for the blocks of `signals`, in which all the writes lie.
    pub fn render<S: Simd>(&mut self, simd: S, writes: &[Write], signals: &mut SignalBuffers) {
        either!(self, chip => chip.render(simd, writes, signals));
    }
}

/// Room for one chip's signals over the blocks that are rendered together.
#[derive(Default)]
pub struct SignalBuffers {
    /// What goes round the filter, and in the end the chip's output.
    pub output: Vec<Steps>,
    pub filter_input: Vec<Steps>,
    pub filter_output: Vec<Steps>,
}

/// Nothing in it lasts from one rendering to the next, so a checkpoint need not copy it.
impl Clone for SignalBuffers {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Takes the writes that come before `end` off the front of a list.
pub fn take_before<'a>(writes: &mut &'a [Write], end: Cycle) -> &'a [Write] {
    let count = writes.iter().take_while(|write| write.cycle < end).count();
    writes.split_off(..count).unwrap_or_default()
}
