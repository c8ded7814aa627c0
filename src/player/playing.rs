//! The tune that is playing, and where it ends.

use std::collections::HashMap;

use super::{MonitorBlock, PlayRequest, PlaybackId, Playhead, StereoFrame};
use crate::analysis::Span;
use crate::audio::{Fade, Mutes, Output, SeekableStream};
use crate::hardware::Rendition;
use crate::machine::Fault;
use crate::time::{Frames, SampleRate, Seconds, Standard};

pub(super) struct PlayingTune {
    request: PlayRequest,
    rate: SampleRate,
    spans: HashMap<Standard, Span>,
    sound: SeekableStream,
    samples: Vec<f32>,
}

impl PlayingTune {
    pub fn open(request: PlayRequest, rate: SampleRate) -> Result<Self, Fault> {
        let standard = request.rendition.standard;
        Ok(Self {
            sound: open_stream(&request, rate)?,
            spans: request
                .span
                .map(|span| (standard, span))
                .into_iter()
                .collect(),
            request,
            rate,
            samples: Vec::new(),
        })
    }

    pub fn id(&self) -> PlaybackId {
        self.request.id
    }

    pub fn limit(&mut self, standard: Standard, span: Span) {
        self.spans.insert(standard, span);
    }

    pub fn is_over(&self) -> bool {
        self.end()
            .is_some_and(|end| self.sound.stream().position() >= end)
    }

    pub fn playhead(&self) -> Playhead {
        Playhead {
            time: self.sound.time(),
            tick: self.sound.stream().tick(),
            standard: self.sound.standard(),
            rate: self.rate,
            blocks: Vec::new(),
        }
    }

    pub fn set_mutes(&mut self, mutes: Mutes) {
        self.request.mutes = mutes;
        self.sound.set_mutes(mutes);
    }

    pub fn set_rendition(&mut self, rendition: Rendition) -> Result<(), Fault> {
        self.request.rendition = rendition;
        self.sound.set_rendition(rendition)
    }

    /// Goes on from the same time on a device with another rate.
    pub fn set_rate(&mut self, rate: SampleRate) -> Result<(), Fault> {
        if rate == self.rate {
            return Ok(());
        }
        let time = self.sound.time();
        self.sound = open_stream(&self.request, rate)?;
        self.rate = rate;
        self.seek_by(time)
    }

    pub fn seek_by(&mut self, offset: Seconds) -> Result<(), Fault> {
        let time = (self.sound.time() + offset).max(Seconds(0.0));
        let goal = self.rate.frames(time);
        self.sound
            .seek(self.end().map_or(goal, |end| goal.min(end)))
    }

    pub fn catch_up(&mut self) -> Result<bool, Fault> {
        self.sound.catch_up()
    }

    /// Replaces `block` with the next frames: `wanted` of them, or those that are left.
    pub fn read(
        &mut self,
        wanted: Frames,
        monitoring: bool,
        block: &mut Vec<StereoFrame>,
    ) -> Result<Option<MonitorBlock>, Fault> {
        let (position, fade) = (self.sound.stream().position(), self.fade());
        let left = self.end().map(|end| end.max(position) - position);
        let frames = left.map_or(wanted, |left| left.min(wanted));
        let channels = self.sound.stream().channels();
        self.samples.resize(frames.0 as usize * channels, 0.0);
        self.sound.set_monitoring(monitoring);
        self.sound.read(&mut self.samples)?;
        if let Some(fade) = fade {
            fade.apply(position, channels, &mut self.samples);
        }
        block.clear();
        let frames = self.samples.chunks_exact(channels);
        block.extend(frames.map(|frame| [frame[0], frame[channels - 1]]));
        Ok(monitoring.then(|| MonitorBlock {
            mix: block
                .iter()
                .map(|&[left, right]| left.midpoint(right))
                .collect(),
            monitor: self.sound.stream().monitor().clone(),
        }))
    }

    fn span(&self) -> Option<&Span> {
        self.spans.get(&self.sound.standard())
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

fn open_stream(request: &PlayRequest, rate: SampleRate) -> Result<SeekableStream, Fault> {
    let output = Output {
        rate,
        mono: request.mono,
        mutes: request.mutes,
        ..Output::default()
    };
    SeekableStream::open(
        &request.tune.recipe,
        &request.tune.hardware,
        request.rendition,
        output,
    )
}
