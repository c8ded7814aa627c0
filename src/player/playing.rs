//! The tune that is playing, and where it ends.

use std::collections::HashMap;

use super::game::GameControls;
use super::{MonitorBlock, PlayRequest, PlaybackId, Playhead, StereoFrame, is_silent};
use crate::analysis::Span;
use crate::audio::{Fade, Mutes, Output, SeekableStream};
use crate::hardware::keys::{Pressed, Script};
use crate::hardware::{FilterCurve, Rendition};
use crate::machine::Fault;
use crate::time::{Cycle, Frames, SampleRate, Seconds, Standard};

/// Skipped after each block in which a game loads in silence, so that a disk or tape is no long wait.
const LOADING_LEAP: Seconds = Seconds(0.25);

/// A tune's sound, with its length on each machine and its fade.
pub(super) struct PlayingTune {
    request: PlayRequest,
    rate: SampleRate,
    spans: HashMap<Standard, Span>,
    sound: SeekableStream,
    samples: Vec<f32>,
    /// Only a game has them.
    controls: Option<GameControls>,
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
            controls: request.is_game.then(GameControls::default),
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
            game: self
                .controls
                .as_ref()
                .map(|controls| controls.frame(self.sound.stream().performance()).into()),
        }
    }

    pub fn press(&mut self, pressed: Pressed) {
        if let Some(controls) = &mut self.controls {
            controls.press(pressed, self.sound.stream().performance());
        }
    }

    pub fn set_mutes(&mut self, mutes: Mutes) {
        self.request.output.mutes = mutes;
        self.sound.set_mutes(mutes);
    }

    pub fn set_filter(&mut self, filter: Option<FilterCurve>) {
        self.request.output.filter = filter;
        self.sound.set_filter(filter);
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
        if let Some(controls) = &self.controls {
            // The new machine has to be given the same keys to come to the same place.
            let keys = Script::of_holds(&controls.frame(self.sound.stream().performance()).holds);
            self.sound = open_stream(&self.request, rate)?;
            self.sound.stream_mut().performance_mut().type_keys(&keys);
        } else {
            self.sound = open_stream(&self.request, rate)?;
        }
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
        let loaded = self.loading_time();
        if let Some(controls) = &mut self.controls {
            controls.update(self.sound.stream_mut().performance_mut());
        }
        self.sound.read(&mut self.samples)?;
        if self.controls.is_some() && self.loading_time() > loaded && is_silent(&self.samples) {
            self.seek_by(LOADING_LEAP)?;
        }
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

    fn loading_time(&self) -> Cycle {
        self.sound.stream().performance().machine().loading_time()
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
        ..request.output
    };
    SeekableStream::open(
        &request.tune.recipe,
        &request.tune.hardware,
        request.rendition,
        output,
    )
}
