//! One tune on one machine, with checkpoints for moving about in it.

use super::{Output, Stream};
use crate::hardware::Rendition;
use crate::machine::Fault;
use crate::time::{Frames, SampleRate, Seconds, Tick};

const FIRST_SPACING: Seconds = Seconds(10.0);
/// Past this many, every other checkpoint goes and the spacing doubles.
const MOST_CHECKPOINTS: usize = 64;
/// A checkpoint costs some rendering, so a long seek leaves them this many spacings apart
/// until it nears its goal.
const FAR: u64 = 4;
/// The most music that one step of [`Timeline::approach`] skips, so that it returns soon.
const STRIDE: Seconds = Seconds(2.0);
/// Nearer to its goal than this, an approach renders instead of skipping.
const NEAR: Tick = Tick(3);
/// The most that such a step renders.
const LAST_STRIDE: Seconds = Seconds(0.1);
/// A little less than the shortest tick: a video frame on NTSC.
const SHORT_TICK: Seconds = Seconds(0.016);

/// A stream, and copies of it from earlier moments.
pub(super) struct Timeline {
    pub stream: Stream,
    rate: SampleRate,
    /// In order of position, the first at the start.
    checkpoints: Vec<Stream>,
    spacing: Frames,
}

impl Timeline {
    /// `stream` is at its start.
    pub fn new(stream: Stream) -> Self {
        let rate = stream.rate();
        Self {
            checkpoints: vec![stream.clone()],
            stream,
            rate,
            spacing: rate.frames(FIRST_SPACING),
        }
    }

    /// Takes on all that a stream can change as it plays.
    pub fn adjust(&mut self, rendition: Rendition, output: Output) {
        self.stream.set_pitch(rendition.pitch);
        self.stream.set_model(rendition.model);
        self.stream.set_mutes(output.mutes);
        self.stream.set_filter(output.filter);
    }

    pub fn read(&mut self, samples: &mut [f32]) -> Result<(), Fault> {
        self.keep_checkpoint();
        self.stream.read(samples)
    }

    /// Moves to the latest known state that is not `too_late`. It may need adjusting after.
    pub fn restore(&mut self, too_late: impl Fn(&Stream) -> bool) {
        let usable = self.checkpoints.partition_point(|stream| !too_late(stream));
        if let Some(checkpoint) = self.checkpoints.get(usable.saturating_sub(1))
            && (too_late(&self.stream) || checkpoint.position() > self.stream.position())
        {
            self.stream = checkpoint.clone();
        }
    }

    pub fn skip_to(&mut self, position: Frames) -> Result<(), Fault> {
        while self.stream.position() < position {
            self.keep_checkpoint();
            let far = Frames(self.spacing.0 * FAR);
            let is_far = position - self.stream.position() > far + far;
            let step = if is_far { far } else { self.spacing };
            let stop = position.min(self.stream.position() + step);
            self.stream.skip_to(stop)?;
        }
        Ok(())
    }

    /// Takes a short step towards the start of a later tick.
    pub fn approach(&mut self, goal: Tick) -> Result<(), Fault> {
        let ticks = goal.0.saturating_sub(self.stream.tick().0 + NEAR.0);
        if ticks == 0 {
            let millisecond = self.rate.0 as usize / 1000 * self.stream.channels();
            let mut unheard = vec![0.0; millisecond];
            let limit = self.stream.position() + self.rate.frames(LAST_STRIDE);
            while self.stream.tick() < goal && self.stream.position() < limit {
                self.read(&mut unheard)?;
            }
            return Ok(());
        }
        // A timer can tick faster than the screen, which the pace so far shows.
        let pace = match self.stream.tick().0 {
            0..=1 => Seconds(0.001),
            tick => Seconds(self.rate.seconds(self.stream.position()).0 / f64::from(tick)),
        };
        let step = Seconds(f64::from(ticks) * pace.min(SHORT_TICK).0).min(STRIDE);
        self.skip_to(self.stream.position() + self.rate.frames(step).max(Frames(1)))
    }

    fn keep_checkpoint(&mut self) {
        let last = self.checkpoints.last().map(Stream::position);
        if self.stream.position() < last.unwrap_or_default() + self.spacing {
            return;
        }
        self.checkpoints.push(self.stream.clone());
        if self.checkpoints.len() > MOST_CHECKPOINTS {
            self.checkpoints = self.checkpoints.drain(..).step_by(2).collect();
            self.spacing += self.spacing;
        }
    }
}
