//! The tune that is playing, and where it ends.

use std::collections::HashMap;

use super::{Cue, Frame, Glimpse, Moment, Take};
use crate::album::Rendition;
use crate::analysis::Span;
use crate::audio::{Fade, Mutes, Output, SeekableStream};
use crate::machine::Fault;
use crate::time::{Frames, SampleRate, Seconds, Standard};

pub(super) struct Deck {
    cue: Cue,
    rate: SampleRate,
    spans: HashMap<Standard, Span>,
    tandem: SeekableStream,
    samples: Vec<f32>,
}

impl Deck {
    pub fn open(cue: Cue, rate: SampleRate) -> Result<Self, Fault> {
        let standard = cue.rendition.standard;
        Ok(Self {
            tandem: open_tandem(&cue, rate)?,
            spans: cue.span.map(|span| (standard, span)).into_iter().collect(),
            cue,
            rate,
            samples: Vec::new(),
        })
    }

    pub fn take(&self) -> Take {
        self.cue.take
    }

    pub fn limit(&mut self, standard: Standard, span: Span) {
        self.spans.insert(standard, span);
    }

    pub fn is_over(&self) -> bool {
        self.end()
            .is_some_and(|end| self.tandem.stream().position() >= end)
    }

    pub fn moment(&self) -> Moment {
        Moment {
            time: self.tandem.time(),
            tick: self.tandem.stream().tick(),
            standard: self.tandem.standard(),
            glimpses: Vec::new(),
        }
    }

    pub fn set_mutes(&mut self, mutes: Mutes) {
        self.cue.mutes = mutes;
        self.tandem.set_mutes(mutes);
    }

    pub fn set_rendition(&mut self, rendition: Rendition) -> Result<(), Fault> {
        self.cue.rendition = rendition;
        self.tandem.set_rendition(rendition)
    }

    /// Goes on from the same time on a device with another rate.
    pub fn set_rate(&mut self, rate: SampleRate) -> Result<(), Fault> {
        if rate == self.rate {
            return Ok(());
        }
        let time = self.tandem.time();
        self.tandem = open_tandem(&self.cue, rate)?;
        self.rate = rate;
        self.seek_by(time)
    }

    pub fn seek_by(&mut self, offset: Seconds) -> Result<(), Fault> {
        let time = (self.tandem.time() + offset).max(Seconds(0.0));
        let goal = self.rate.frames(time);
        self.tandem
            .seek(self.end().map_or(goal, |end| goal.min(end)))
    }

    pub fn catch_up(&mut self) -> Result<bool, Fault> {
        self.tandem.catch_up()
    }

    /// Replaces `block` with the next frames: `wanted` of them, or those that are left.
    pub fn read(
        &mut self,
        wanted: Frames,
        monitoring: bool,
        block: &mut Vec<Frame>,
    ) -> Result<Option<Glimpse>, Fault> {
        let (position, fade) = (self.tandem.stream().position(), self.fade());
        let left = self.end().map(|end| end.max(position) - position);
        let frames = left.map_or(wanted, |left| left.min(wanted));
        let channels = self.tandem.stream().channels();
        self.samples.resize(frames.0 as usize * channels, 0.0);
        self.tandem.set_monitoring(monitoring);
        self.tandem.read(&mut self.samples)?;
        if let Some(fade) = fade {
            fade.apply(position, channels, &mut self.samples);
        }
        block.clear();
        let frames = self.samples.chunks_exact(channels);
        block.extend(frames.map(|frame| [frame[0], frame[channels - 1]]));
        Ok(monitoring.then(|| Glimpse {
            position,
            monitor: self.tandem.stream().monitor().clone(),
        }))
    }

    fn span(&self) -> Option<&Span> {
        self.spans.get(&self.tandem.standard())
    }

    fn end(&self) -> Option<Frames> {
        Some(self.rate.frames(self.span()?.length))
    }

    fn fade(&self) -> Option<Fade> {
        let end = self.end()?;
        let length = self.rate.frames(self.span()?.fade).min(end);
        (length > Frames(0)).then(|| Fade {
            start: end - length,
            length,
        })
    }
}

fn open_tandem(cue: &Cue, rate: SampleRate) -> Result<SeekableStream, Fault> {
    let output = Output {
        rate,
        mono: cue.mono,
        mutes: cue.mutes,
        ..Output::default()
    };
    SeekableStream::open(&cue.tune.recipe, &cue.tune.hardware, cue.rendition, output)
}
