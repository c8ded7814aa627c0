//! A tune's samples, for any audio format: audible, cut to length, faded and unclipped.

use super::EncodeError;
use super::alternation::Alternating;
use super::limiter::Limiter;
use super::loudness::Gain;
use super::task::EncodeTask;
use crate::analysis::{self, Ending};
use crate::audio::{Fade, Mutes, Output, Stream};
use crate::machine::Fault;
use crate::time::{Frames, Seconds};

/// What is rendered between two looks at the cancel flag, and how far the limiter sees ahead.
const BLOCK: Seconds = Seconds(0.125);

/// A render with no sample above this, -66 dBFS, is silent.
const FAINTEST: f32 = 0.0005;

/// Endless interleaved samples.
pub trait SampleSource {
    fn channels(&self) -> usize;
    fn read(&mut self, samples: &mut [f32]) -> Result<(), Fault>;
}

impl SampleSource for Stream {
    fn channels(&self) -> usize {
        self.channels()
    }

    fn read(&mut self, samples: &mut [f32]) -> Result<(), Fault> {
        self.read(samples)
    }
}

/// A source cut to length, at its final level.
pub struct Blocks {
    source: Box<dyn SampleSource>,
    length: Frames,
    block_length: Frames,
    fade: Option<Fade>,
    gain: Gain,
    position: Frames,
}

impl Blocks {
    /// Refuses a silent tune before a byte is written, since a pipe cannot take bytes back.
    pub fn open(task: &mut EncodeTask) -> Result<Self, EncodeError> {
        if let Some(Ending::Silent(cause)) = task.timing.ending {
            return Err(EncodeError::Silent(cause.to_string()));
        }
        let (mix, span) = (task.settings.output, task.timing.span);
        let output = Output {
            mutes: task.stem.map_or(mix.mutes, |stem| stem.isolate(mix.mutes)),
            clips: false,
            ..mix
        };
        let stream = task.job.tune.stream(task.job.rendition(), output)?;
        let length = output.rate.frames(span.length);
        let plain = |source| Self {
            source,
            length,
            block_length: output.rate.frames(BLOCK),
            fade: None,
            gain: Gain::UNITY,
            position: Frames(0),
        };

        // Silence that a mute causes was asked for.
        let mut unmuted = stream.clone();
        unmuted.set_mutes(Mutes::default());
        if !plain(Box::new(unmuted)).is_audible(task)? {
            return Err(EncodeError::Silent(cause_of_silence(task)));
        }
        let source: Box<dyn SampleSource> = match task.settings.alternation {
            Some(turns) => Box::new(Alternating::open(turns, task.job, output, span.length)?),
            None => Box::new(stream),
        };
        let fading = output.rate.frames(span.fade).min(length);
        Ok(Self {
            fade: Some(Fade {
                start: length - fading,
                length: fading,
            }),
            gain: task.gain,
            ..plain(source)
        })
    }

    pub fn channels(&self) -> usize {
        self.source.channels()
    }

    /// The share that has been read, from 0 to 1.
    pub fn done(&self) -> f64 {
        self.position.0 as f64 / self.length.0.max(1) as f64
    }

    /// Replaces `block` with the next interleaved samples, and says whether there were any.
    pub fn read(&mut self, block: &mut Vec<f32>) -> Result<bool, Fault> {
        let frames = (self.length - self.position).min(self.block_length);
        block.resize(frames.0 as usize * self.channels(), 0.0);
        self.source.read(block)?;
        if let Some(fade) = &self.fade {
            fade.apply(self.position, self.channels(), block);
        }
        block.iter_mut().for_each(|sample| *sample *= self.gain.0);
        self.position += frames;
        Ok(!block.is_empty())
    }

    /// Reads only as far as the first sound.
    fn is_audible(&mut self, task: &mut EncodeTask) -> Result<bool, EncodeError> {
        let mut block = Vec::new();
        while self.read(&mut block)? {
            if block.iter().any(|sample| sample.abs() > FAINTEST) {
                return Ok(true);
            }
            task.reach(0.0)?;
        }
        Ok(false)
    }
}

/// Blocks that stay within full scale.
pub struct Mixdown {
    blocks: Blocks,
    limiter: Limiter,
    block: Vec<f32>,
    ahead: Vec<f32>,
}

impl Mixdown {
    pub fn open(task: &mut EncodeTask) -> Result<Self, EncodeError> {
        let (mut blocks, mut ahead) = (Blocks::open(task)?, Vec::new());
        blocks.read(&mut ahead)?;
        Ok(Self {
            blocks,
            limiter: Limiter::before(&ahead),
            block: Vec::new(),
            ahead,
        })
    }

    pub fn channels(&self) -> usize {
        self.blocks.channels()
    }

    pub fn length(&self) -> Frames {
        self.blocks.length
    }

    pub fn done(&self) -> f64 {
        self.blocks.done()
    }

    /// The next interleaved samples, or none at the end.
    pub fn next_block(&mut self) -> Result<Option<&[f32]>, EncodeError> {
        if self.ahead.is_empty() {
            return Ok(None);
        }
        std::mem::swap(&mut self.block, &mut self.ahead);
        self.blocks.read(&mut self.ahead)?;
        self.limiter
            .apply(&mut self.block, &self.ahead, self.blocks.channels());
        Ok(Some(&self.block))
    }

    /// Tells the user if it had to be turned down.
    pub fn close(self, task: &mut EncodeTask) {
        if let Some(note) = self.limiter.note() {
            task.note(note);
        }
    }
}

fn cause_of_silence(task: &EncodeTask) -> String {
    if let Some(fault) = task.timing.basic_error(task.job) {
        return fault.to_string();
    }
    let measure = || analysis::measure(task.job.tune, task.job.rendition().standard).ok();
    match task.timing.ending.or_else(measure) {
        Some(Ending::Silent(cause)) => cause.to_string(),
        _ => format!("nothing sounds in its first {:.1}", task.timing.span.length),
    }
}
