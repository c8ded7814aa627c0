//! The fade at the end of a tune that loops.

use std::f32::consts::PI;

use crate::time::Frames;

/// A fade to silence, by its place in a stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fade {
    pub start: Frames,
    /// A fade of no length changes nothing.
    pub length: Frames,
}

impl Fade {
    /// Fades interleaved samples that begin at `position`, along half a cosine. The fade's last
    /// frame, and all after it, are silent.
    pub fn apply(&self, position: Frames, channels: usize, samples: &mut [f32]) {
        if self.length == Frames(0) {
            return;
        }
        let frames = (position.0..).zip(samples.chunks_mut(channels.max(1)));
        for (at, frame) in frames.skip(self.start.0.saturating_sub(position.0) as usize) {
            let progress = (at - self.start.0 + 1) as f32 / self.length.0 as f32;
            let gain = 0.5 + 0.5 * (PI * progress.min(1.0)).cos();
            frame.iter_mut().for_each(|sample| *sample *= gain);
        }
    }
}
