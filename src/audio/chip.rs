//! A sound chip of either kind: from writes to its output at an eighth of its clock.

use pulp::Simd;

use super::monitor::{ChipState, Scope};
use super::sid::Sid;
use super::vic20::Vic;
use super::{Mutes, Steps};
use crate::album::{Hardware, SidModel};
use crate::log::Write;
use crate::time::{Clock, Cycle};

/// A driver that sets itself up changes the volume a few times, and each change would pop.
/// More changes than this before the first note are a sample.
pub const SET_UP_CHANGES: u8 = 6;

#[derive(Clone)]
pub enum Chip {
    Sid(Box<Sid>),
    Vic(Box<Vic>),
}

macro_rules! either {
    ($chip:expr, $inner:ident => $call:expr) => {
        match $chip {
            Chip::Sid($inner) => $call,
            Chip::Vic($inner) => $call,
        }
    };
}

impl Chip {
    /// One of a computer's chips, to be [configured](Self::configure).
    pub fn new(hardware: &Hardware, index: usize, clock: Clock) -> Self {
        match hardware {
            Hardware::C64(sids) => {
                let model = sids.get(index).map(|sid| sid.model).unwrap_or_default();
                Self::Sid(Box::new(Sid::new(model, clock)))
            }
            Hardware::Vic20(_) => Self::Vic(Box::new(Vic::new(clock))),
        }
    }

    /// `model` takes the place of a SID's own.
    pub fn configure(&mut self, model: Option<SidModel>, mutes: Mutes) {
        match self {
            Self::Sid(sid) => sid.configure(model, mutes),
            Self::Vic(vic) => vic.mutes = mutes,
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
    pub fn render<S: Simd>(&mut self, simd: S, writes: &[Write], signals: &mut Signals) {
        either!(self, chip => chip.render(simd, writes, signals));
    }
}

/// Room for one chip's signals over the blocks that are rendered together.
#[derive(Default)]
pub struct Signals {
    /// What goes round the filter, and in the end the chip's output.
    pub output: Vec<Steps>,
    pub filter_input: Vec<Steps>,
    pub filter_output: Vec<Steps>,
}

/// Nothing in it lasts from one rendering to the next, so a checkpoint need not copy it.
impl Clone for Signals {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Takes the writes that come before `end` off the front of a list.
pub fn take_before<'a>(writes: &mut &'a [Write], end: Cycle) -> &'a [Write] {
    let count = writes.iter().take_while(|write| write.cycle < end).count();
    writes.split_off(..count).unwrap_or_default()
}
