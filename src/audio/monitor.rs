//! What a display shows of the sound.

use super::{BLOCK, CHANNELS};
use crate::chips::sid::register::{VOICES, WRITABLE};

/// The state of a stream over its last read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Monitor {
    /// Each channel of the first chip by itself, muted or not, before the filter:
    /// one sample a frame, within -1..1.
    pub channels: [Vec<f32>; CHANNELS],
    /// Each chip at the end of the read.
    pub chips: Vec<ChipState>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChipState {
    /// Each at its number in the log.
    pub registers: [u8; WRITABLE],
    /// A SID's envelopes.
    pub levels: [u8; VOICES],
}

/// Cycles between the points of a [`Scope`].
pub(super) const SCOPE_STRIDE: usize = 16;

/// The channels over one block.
pub(super) type Scope = [[f32; CHANNELS]; BLOCK / SCOPE_STRIDE];
