//! A tune's samples, for any audio format: known to be audible, cut to length and faded.

use super::ExportError;
use super::alternation::Alternating;
use super::batch::Task;
use crate::analysis::{self, Ending};
use crate::audio::{Fade, Mutes, Stream};
use crate::machine::Fault;
use crate::time::Frames;

/// Frames rendered between two looks at the cancel flag.
const BLOCK: u64 = 8192;

/// A render with no sample above this, -66 dBFS, is silent.
const FAINTEST: f32 = 0.0005;

/// Endless interleaved samples.
pub trait Source {
    fn channels(&self) -> usize;
    fn read(&mut self, samples: &mut [f32]) -> Result<(), Fault>;
}

impl Source for Stream {
    fn channels(&self) -> usize {
        self.channels()
    }

    fn read(&mut self, samples: &mut [f32]) -> Result<(), Fault> {
        self.read(samples)
    }
}

pub struct Sound {
    source: Box<dyn Source>,
    length: Frames,
    fade: Option<Fade>,
    position: Frames,
    block: Vec<f32>,
}

impl Sound {
    /// Refuses a silent tune before a byte is written, since a pipe cannot take bytes back.
    pub fn open(task: &mut Task) -> Result<Self, ExportError> {
        if let Some(Ending::Silent(cause)) = task.timing.ending {
            return Err(ExportError::Silent(cause.to_string()));
        }
        let output = task.settings.output;
        let stream = Stream::open(task.job.tune, task.job.rendition, output)?;
        let length = output.rate.frames(task.timing.span.length);
        let fading = output.rate.frames(task.timing.span.fade).min(length);
        let fade = (fading > Frames(0)).then(|| Fade {
            start: length - fading,
            length: fading,
        });

        // Silence that a mute causes was asked for.
        let mut unmuted = stream.clone();
        unmuted.set_mutes(Mutes::default());
        if !Self::new(Box::new(unmuted), length, None).is_audible(task)? {
            return Err(ExportError::Silent(cause_of_silence(task)));
        }
        let source: Box<dyn Source> = match task.settings.alternation {
            Some(turns) => Box::new(Alternating::open(
                turns,
                task.job,
                output,
                task.timing.span.length,
            )?),
            None => Box::new(stream),
        };
        Ok(Self::new(source, length, fade))
    }

    fn new(source: Box<dyn Source>, length: Frames, fade: Option<Fade>) -> Self {
        Self {
            source,
            length,
            fade,
            position: Frames(0),
            block: Vec::new(),
        }
    }

    pub fn channels(&self) -> usize {
        self.source.channels()
    }

    pub fn length(&self) -> Frames {
        self.length
    }

    /// The share that has been read, from 0 to 1.
    pub fn done(&self) -> f64 {
        self.position.0 as f64 / self.length.0.max(1) as f64
    }

    /// The next interleaved samples, or none at the end.
    pub fn next_block(&mut self) -> Result<Option<&[f32]>, ExportError> {
        let frames = (self.length - self.position).0.min(BLOCK);
        if frames == 0 {
            return Ok(None);
        }
        let channels = self.channels();
        self.block.resize(frames as usize * channels, 0.0);
        self.source.read(&mut self.block)?;
        if let Some(fade) = &self.fade {
            fade.apply(self.position, channels, &mut self.block);
        }
        self.position += Frames(frames);
        Ok(Some(&self.block))
    }

    /// Reads only as far as the first sound.
    fn is_audible(&mut self, task: &mut Task) -> Result<bool, ExportError> {
        while let Some(block) = self.next_block()? {
            if block.iter().any(|sample| sample.abs() > FAINTEST) {
                return Ok(true);
            }
            task.reach(0.0)?;
        }
        Ok(false)
    }
}

pub fn cause_of_silence(task: &Task) -> String {
    let measure = || analysis::measure(task.job.tune, task.job.rendition.standard).ok();
    match task.timing.ending.or_else(measure) {
        Some(Ending::Silent(cause)) => cause.to_string(),
        _ => format!("nothing sounds in its first {:.1}", task.timing.span.length),
    }
}
