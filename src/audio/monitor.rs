//! What a display shows of the sound.

use super::{BLOCK, CHANNELS};
use crate::chips::sid::register::{VOICES, WRITABLE};

/// The state of a stream over its last read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Monitor {
    /// Each channel of each chip by itself, muted or not, before the filter:
    /// one sample a frame, within -1..1.
    pub channels: Vec<[Vec<f32>; CHANNELS]>,
    /// Each chip at the end of the read.
    pub chips: Vec<ChipState>,
}

impl Monitor {
    /// How long the read was.
    pub fn frames(&self) -> usize {
        self.channels.first().map_or(0, |chip| chip[0].len())
    }
}

/// What a chip holds at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChipState {
    /// Each at its number in the log.
    pub registers: [u8; WRITABLE],
    /// A SID's envelopes.
    pub levels: [u8; VOICES],
    /// Which of a SID's voices are playing samples themselves.
    pub plays_samples: [bool; VOICES],
}

/// Cycles between the points of a [`Scope`].
pub(super) const SCOPE_STRIDE: usize = 16;

/// The channels over one block.
pub(super) type Scope = [[f32; CHANNELS]; BLOCK / SCOPE_STRIDE];
