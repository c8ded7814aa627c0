//! A tune's samples, for any audio format: audible, cut to length, faded and unclipped.

use super::alternation::Alternating;
use super::excerpt::{BLOCK, Excerpt};
use super::limiter::Limiter;
use super::seam::Blender;
use super::{EncodeError, EncodeTask};
use crate::analysis::{Ending, Endings};
use crate::audio::{Fade, Mutes, Output, Sounding, Stream, ThreadedStream};
use crate::machine::Fault;
use crate::time::{Frames, Seconds};

/// A shorter sound is over before its threads would overlap.
const WORTH_THREADS: Seconds = Seconds(5.0);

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

impl SampleSource for ThreadedStream {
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
    excerpt: Excerpt,
    blender: Option<Blender>,
    block_length: Frames,
    gain: f32,
    /// Counted from the start of the tune.
    position: Frames,
}

impl Blocks {
    /// Starts the sound. A silent tune is refused before a byte is written, since a pipe cannot take bytes back.
    pub fn open(task: &mut EncodeTask) -> Result<Self, EncodeError> {
        if let Some(Ending::Silent(cause)) = task.timing.ending {
            return Err(EncodeError::Silent(cause.to_string()));
        }
        let (job, timed) = (task.job, Excerpt::as_timed(task));
        let open = |output: Output| {
            let mut stream = job.tune.stream(job.rendition(), output)?;
            if let Some(log) = &task.timing.log {
                stream.replay(log.clone());
            }
            stream.skip_to(timed.start).map(|()| stream)
        };
        let mut output = Output {
            clips: false,
            ..task.settings.output
        };
        let mix = open(output)?;

        // Silence that a mute causes was asked for.
        let mut unmuted = mix.clone();
        unmuted.set_mutes(Mutes::default());
        if unmuted
            .first_sound(Sounding::Barely, timed.end, task.control)?
            .is_none()
        {
            return Err(EncodeError::Silent(cause_of_silence(task)));
        }

        let excerpt = Excerpt::fitted(task, &mix)?;
        output.mutes = task
            .stem
            .map_or(output.mutes, |stem| stem.isolate(output.mutes));
        let source: Box<dyn SampleSource> = match task.settings.alternation {
            Some(turns) => Box::new(Alternating::open(turns, job, output, excerpt)?),
            None => {
                let mut stream = task.stem.map_or(Ok(mix), |_| open(output))?;
                stream.skip_to(excerpt.start)?;
                if task.has_spare_cores && excerpt.length() > output.rate.frames(WORTH_THREADS) {
                    Box::new(stream.into_threaded(excerpt.end)?)
                } else {
                    stream.render_ahead(excerpt.end);
                    Box::new(stream)
                }
            }
        };
        Ok(Self {
            source,
            excerpt,
            blender: excerpt.seam.map(|seam| Blender::new(seam, output.rate)),
            block_length: output.rate.frames(BLOCK),
            gain: task.level.map_or(1.0, |level| level.gain as f32),
            position: excerpt.start,
        })
    }

    pub fn channels(&self) -> usize {
        self.source.channels()
    }

    /// The share that has been read, from 0 to 1.
    pub fn done(&self) -> f64 {
        (self.position - self.excerpt.start).0 as f64 / self.excerpt.length().0.max(1) as f64
    }

    /// Replaces `block` with the next interleaved samples, and says whether there were any.
    pub fn read(&mut self, block: &mut Vec<f32>) -> Result<bool, Fault> {
        let (excerpt, position, channels) = (self.excerpt, self.position, self.channels());
        let frames = (excerpt.end + excerpt.pause - position).min(self.block_length);
        let sounding = excerpt.end.0.saturating_sub(position.0).min(frames.0);
        block.resize(sounding as usize * channels, 0.0);
        self.source.read(block)?;
        if let Some(blender) = &mut self.blender {
            blender.listen(position, channels, block);
            blender.apply(position, channels, block);
        }
        let fading_in = (position - excerpt.start).0..excerpt.fade_in.0;
        for (done, frame) in fading_in.zip(block.chunks_mut(channels)) {
            let gain = done as f32 / excerpt.fade_in.0 as f32;
            frame.iter_mut().for_each(|sample| *sample *= gain);
        }
        let fade = Fade {
            start: excerpt.end - excerpt.fade_out,
            length: excerpt.fade_out,
        };
        fade.apply(position, channels, block);
        block.iter_mut().for_each(|sample| *sample *= self.gain);
        block.resize(frames.0 as usize * channels, 0.0);
        self.position += frames;
        Ok(!block.is_empty())
    }
}

/// Blocks that stay within full scale.
pub struct Mixdown {
    blocks: Blocks,
    limiter: Limiter,
    /// The limiter's gain may differ between a loop's two ends, which are then joined again.
    blender: Option<Blender>,
    block: Vec<f32>,
    ahead: Vec<f32>,
    /// Where `ahead` begins in the tune.
    position: Frames,
}

impl Mixdown {
    pub fn open(task: &mut EncodeTask) -> Result<Self, EncodeError> {
        let (mut blocks, mut ahead) = (Blocks::open(task)?, Vec::new());
        blocks.read(&mut ahead)?;
        task.excerpt = Some(blocks.excerpt);
        let (Excerpt { seam, start, .. }, rate) = (blocks.excerpt, task.settings.output.rate);
        Ok(Self {
            blocks,
            limiter: Limiter::before(&ahead),
            blender: seam.map(|seam| Blender::of_like_ends(seam, rate)),
            position: start,
            block: Vec::new(),
            ahead,
        })
    }

    pub fn channels(&self) -> usize {
        self.blocks.channels()
    }

    pub fn length(&self) -> Frames {
        self.blocks.excerpt.length()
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
        let position = std::mem::replace(&mut self.position, self.blocks.position);
        let channels = self.channels();
        self.blocks.read(&mut self.ahead)?;
        self.limiter.apply(&mut self.block, &self.ahead, channels);
        if let Some(blender) = &mut self.blender {
            blender.listen(position, channels, &self.block);
            if self.limiter.note().is_some() {
                blender.apply(position, channels, &mut self.block);
            }
        }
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
    let measure = || Endings::measure(task.job.tune, task.job.rendition().standard, task.control);
    match task.timing.ending.or_else(|| Some(measure().ok()?.played)) {
        Some(Ending::Silent(cause)) => cause.to_string(),
        _ if task.timing.start.0 > 0.0 => {
            let (start, end) = (task.timing.start, task.timing.span.length);
            format!("nothing sounds from {start:.1} to {end:.1}")
        }
        _ => format!("nothing sounds in its first {:.1}", task.timing.span.length),
    }
}
