//! The part of a tune's sound that a file holds, to the frame.

use super::seam::Seam;
use super::{EncodeError, EncodeTask, LoopPoints, Preset};
use crate::album::Kind;
use crate::audio::Stream;
use crate::time::{Frames, SampleRate, Seconds};

/// What is rendered between two looks at the control.
pub const BLOCK: Seconds = Seconds(0.125);

/// The silence that ends a soundtrack's track.
const PAUSE: Seconds = Seconds(2.0);

/// A trimmed effect starts where it first reaches -26 dB of its peak, and ends where it falls for
/// good under -42 dB.
const ONSET: f32 = 0.05;
const DECAYED: f32 = 0.008;
/// It is faded in before that and out after, so that neither cut clicks.
const FADE_IN: Seconds = Seconds(0.001);
const FADE_OUT: Seconds = Seconds(0.005);

/// The frames that a file holds, and how its ends are shaped. Positions count from the start of the tune.
#[derive(Clone, Copy, Debug)]
pub struct Excerpt {
    pub start: Frames,
    pub end: Frames,
    pub fade_in: Frames,
    pub fade_out: Frames,
    /// The silence that follows the end.
    pub pause: Frames,
    /// A loop that closes at the end.
    pub seam: Option<Seam>,
}

impl Excerpt {
    /// Just what the task's timing says.
    pub fn as_timed(task: &EncodeTask) -> Self {
        let frames = |time| task.settings.output.rate.frames(time);
        let (start, length) = (frames(task.timing.start), frames(task.timing.length()));
        Self {
            start,
            end: start + length,
            fade_in: Frames(0),
            fade_out: frames(task.timing.span.fade).min(length),
            pause: Frames(0),
            seam: None,
        }
    }

    /// Listens to `mix`, which stands at the timing's start, for where to trim and to loop.
    /// So all of a tune's stems are cut alike.
    pub fn fitted(task: &EncodeTask, mix: &Stream) -> Result<Self, EncodeError> {
        let (settings, rate) = (task.settings, task.settings.output.rate);
        let (mut excerpt, is_measured) = (Self::as_timed(task), task.timing.ending.is_some());
        let pass = task.timing.closing_pass.map(|pass| rate.frames(pass));
        if settings.preset == Some(Preset::Pack) && task.job.tune.kind == Kind::Effect {
            let (onset, decayed) = excerpt.audible_part(task, mix)?;
            let start = Frames(onset.0.saturating_sub(rate.frames(FADE_IN).0)).max(excerpt.start);
            if !is_measured {
                excerpt.end += start - excerpt.start;
            } else if pass.is_none() {
                excerpt.end_at(decayed, rate);
            }
            (excerpt.start, excerpt.fade_in) = (start, onset - start);
        }
        if let Some(pass) = pass {
            let after = Frames(excerpt.end.0.saturating_sub(pass.0)).max(excerpt.start);
            let seam = Seam::find(mix.clone(), rate, after, pass)?;
            (excerpt.end, excerpt.seam) = (seam.start + seam.length, Some(seam));
        } else if settings.preset == Some(Preset::Soundtrack) && is_measured {
            excerpt.pause = rate.frames(PAUSE);
        }
        Ok(excerpt)
    }

    /// The frames in the file.
    pub fn length(self) -> Frames {
        self.end - self.start + self.pause
    }

    /// The loop, counted from the start of the file.
    pub fn loop_points(self) -> Option<LoopPoints> {
        self.seam.map(|seam| LoopPoints {
            start: (seam.start - self.start).0,
            length: seam.length.0,
        })
    }

    /// Leaves out what follows a frame, unless a fade has begun by then.
    fn end_at(&mut self, frame: Frames, rate: SampleRate) {
        let fade_out = rate.frames(FADE_OUT);
        if frame + fade_out + self.fade_out <= self.end {
            (self.end, self.fade_out) = (frame + fade_out, fade_out);
        } else {
            self.fade_out = self.fade_out.max(fade_out).min(self.end - self.start);
        }
    }

    /// The first frame that reaches [`ONSET`], and the last that reaches [`DECAYED`].
    fn audible_part(
        self,
        task: &EncodeTask,
        mix: &Stream,
    ) -> Result<(Frames, Frames), EncodeError> {
        let mut peak = 0.0;
        self.scan(task, mix.clone(), |_, size| peak = size.max(peak))?;
        let (mut onset, mut decayed) = (None, self.start);
        self.scan(task, mix.clone(), |frame, size| {
            onset = onset.or((size >= ONSET * peak).then_some(frame));
            if size >= DECAYED * peak {
                decayed = frame;
            }
        })?;
        Ok((onset.unwrap_or(self.start), decayed))
    }

    /// Shows `visit` each sample's frame and size, up to the end.
    fn scan(
        self,
        task: &EncodeTask,
        mut stream: Stream,
        mut visit: impl FnMut(Frames, f32),
    ) -> Result<(), EncodeError> {
        let (mut block, channels) = (Vec::new(), stream.channels());
        while stream.position() < self.end {
            task.control.check()?;
            let first = stream.position();
            let frames = task
                .settings
                .output
                .rate
                .frames(BLOCK)
                .min(self.end - first);
            block.resize(frames.0 as usize * channels, 0.0);
            stream.read(&mut block)?;
            for (index, sample) in block.iter().enumerate() {
                visit(first + Frames((index / channels) as u64), sample.abs());
            }
        }
        Ok(())
    }
}
