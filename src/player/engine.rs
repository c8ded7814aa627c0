//! The thread that keeps the speaker fed and obeys commands between blocks.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::thread;
use std::time::Duration;

use super::playing::PlayingTune;
use super::speaker::{Connect, Speaker};
use super::{MonitorBlock, PlayRequest, PlayerCommand, PlayerEvent, PlayerVolume, StereoFrame};
use crate::control::Control;
use crate::machine::Fault;
use crate::time::{Frames, Seconds};

/// The sound rendered at a time, and so the length of a change of gain.
const BLOCK: Seconds = Seconds(0.005);
const BLOCKS_PER_REPORT: usize = 7;
/// Of more layers than this, the oldest is dropped.
const MOST_LAYERS: usize = 4;
const POLL: Duration = Duration::from_millis(5);

/// The state of the engine's thread.
pub(super) struct Engine {
    speaker: Speaker,
    report: Box<dyn Fn(PlayerEvent)>,
    has_device: Option<bool>,
    tune: Option<PlayingTune>,
    /// Sounds that are mixed over the tune.
    layers: Vec<PlayingTune>,
    paused: bool,
    monitoring: bool,
    volume: PlayerVolume,
    /// The gain at the end of the last block.
    gain: f32,
    block: Vec<StereoFrame>,
    blocks_since_report: usize,
    blocks: Vec<MonitorBlock>,
    /// Events held back until the speaker has played so many frames.
    scheduled: VecDeque<(Frames, PlayerEvent)>,
}

impl Engine {
    pub fn new(connect: Connect, report: Box<dyn Fn(PlayerEvent)>) -> Self {
        Self {
            speaker: Speaker::new(connect),
            report,
            has_device: None,
            tune: None,
            layers: Vec::new(),
            paused: false,
            monitoring: false,
            volume: PlayerVolume::default(),
            gain: 0.0,
            block: Vec::new(),
            blocks_since_report: 0,
            blocks: Vec::new(),
            scheduled: VecDeque::new(),
        }
    }

    /// Runs until the sender is dropped. Whoever sends must also unpark this thread.
    pub fn run(mut self, inbox: &Receiver<PlayerCommand>, stop: &Control) {
        while !stop.is_cancelled() {
            self.tend_device();
            self.report_what_is_heard();
            match inbox.try_recv() {
                Ok(PlayerCommand::SeekBy(offset)) => self.seek_through(offset, inbox),
                Ok(command) => self.obey(command),
                Err(TryRecvError::Empty) => self.work(),
                Err(TryRecvError::Disconnected) => return,
            }
        }
    }

    /// A held key queues seeks faster than they are done. Those in one direction become one.
    fn seek_through(&mut self, mut offset: Seconds, inbox: &Receiver<PlayerCommand>) {
        let next = loop {
            match inbox.try_recv() {
                Ok(PlayerCommand::SeekBy(more)) if more.0 * offset.0 > 0.0 => offset += more,
                other => break other.ok(),
            }
        };
        self.obey(PlayerCommand::SeekBy(offset));
        if let Some(command) = next {
            self.obey(command);
        }
    }

    fn work(&mut self) {
        if !self.is_playing() {
            self.speaker.rest();
            let poll = (!self.scheduled.is_empty()).then_some(POLL);
            match poll.or(self.speaker.lingers_for()) {
                Some(time) => thread::park_timeout(time),
                None => thread::park(),
            }
            return;
        }
        let catching_up = self.with_tune(PlayingTune::catch_up) == Some(true);
        if self.speaker.needs_frames() {
            self.play_block(self.volume.gain());
        } else if !catching_up {
            thread::park_timeout(POLL);
        }
    }

    fn obey(&mut self, command: PlayerCommand) {
        match command {
            PlayerCommand::Play(request) => self.start(*request),
            PlayerCommand::Layer(request) => {
                let excess = self.layers.len().saturating_sub(MOST_LAYERS - 1);
                self.layers.drain(..excess);
                self.layers
                    .extend(PlayingTune::open(*request, self.speaker.rate()));
            }
            PlayerCommand::Limit(standard, span) => {
                if let Some(tune) = &mut self.tune {
                    tune.limit(standard, span);
                }
            }
            PlayerCommand::Pause(paused) => {
                if paused {
                    self.ramp_down();
                    self.schedule_playhead();
                }
                self.paused = paused;
            }
            PlayerCommand::SeekBy(offset) => {
                self.ramp_down();
                self.with_tune(|tune| tune.seek_by(offset));
                self.schedule_playhead();
            }
            PlayerCommand::Render(rendition) => {
                self.with_tune(|tune| tune.set_rendition(rendition));
            }
            PlayerCommand::Mute(mutes) => {
                if let Some(tune) = &mut self.tune {
                    tune.set_mutes(mutes);
                }
            }
            PlayerCommand::Filter(filter) => self
                .tune
                .iter_mut()
                .for_each(|tune| tune.set_filter(filter)),
            PlayerCommand::Press(pressed) => {
                self.tune.iter_mut().for_each(|tune| tune.press(pressed))
            }
            PlayerCommand::Stop => {
                self.ramp_down();
                self.tune = None;
            }
            PlayerCommand::Volume(volume) => self.volume = volume,
            PlayerCommand::Monitor(monitoring) => self.monitoring = monitoring,
        }
    }

    fn start(&mut self, request: PlayRequest) {
        self.ramp_down();
        let (id, start) = (request.id, request.start);
        self.paused = false;
        self.blocks.clear();
        self.layers.clear();
        // A stream starts without a pop, and a ramp would blunt its first attack.
        self.gain = self.volume.gain();
        self.tune = PlayingTune::open(request, self.speaker.rate())
            .map_err(|fault| self.schedule(PlayerEvent::Failed(id, fault)))
            .ok();
        if start > Seconds(0.0) {
            self.gain = 0.0;
            self.with_tune(|tune| tune.seek_by(start));
        }
    }

    fn is_playing(&self) -> bool {
        self.tune.is_some() && !self.paused
    }

    /// Ramps down to silence, so that a break in the sound does not click.
    fn ramp_down(&mut self) {
        if self.is_playing() && self.gain > 0.0 {
            self.play_block(0.0);
        }
        self.speaker.rest();
    }

    fn play_block(&mut self, gain: f32) {
        let (wanted, monitoring) = (self.speaker.rate().frames(BLOCK), self.monitoring);
        let mut block = std::mem::take(&mut self.block);
        let Some(monitored) = self.with_tune(|tune| tune.read(wanted, monitoring, &mut block))
        else {
            return;
        };
        self.mix_layers(&mut block);
        ramp(&mut block, self.gain, gain);
        self.gain = gain;
        self.speaker.write(&block);
        self.block = block;
        self.blocks.extend(monitored);
        self.blocks_since_report += 1;
        let is_over = self.tune.as_ref().is_some_and(PlayingTune::is_over);
        if is_over || self.blocks_since_report >= BLOCKS_PER_REPORT {
            self.schedule_playhead();
        }
        if let Some(tune) = self.tune.take_if(|_| is_over) {
            self.schedule(PlayerEvent::Finished(tune.id()));
        }
    }

    /// Adds the layers to a block, and drops those that have ended or failed.
    fn mix_layers(&mut self, block: &mut [StereoFrame]) {
        let mut frames = Vec::new();
        self.layers.retain_mut(|layer| {
            let read = layer.read(Frames(block.len() as u64), false, &mut frames);
            let samples = block.as_flattened_mut().iter_mut();
            for (sample, added) in samples.zip(frames.drain(..).flatten()) {
                *sample = (*sample + added).clamp(-1.0, 1.0);
            }
            read.is_ok() && !layer.is_over()
        });
    }

    /// Acts on the tune, if there is one. A fault ends it.
    fn with_tune<T>(
        &mut self,
        act: impl FnOnce(&mut PlayingTune) -> Result<T, Fault>,
    ) -> Option<T> {
        let tune = self.tune.as_mut()?;
        let id = tune.id();
        act(tune)
            .map_err(|fault| {
                self.tune = None;
                self.schedule(PlayerEvent::Failed(id, fault));
            })
            .ok()
    }

    fn schedule_playhead(&mut self) {
        self.blocks_since_report = 0;
        if let Some(tune) = &self.tune {
            let mut playhead = tune.playhead();
            playhead.blocks = std::mem::take(&mut self.blocks);
            self.schedule(PlayerEvent::Heard(tune.id(), playhead));
        }
    }

    fn schedule(&mut self, event: PlayerEvent) {
        self.scheduled.push_back((self.speaker.written(), event));
    }

    fn report_what_is_heard(&mut self) {
        let speaker = &self.speaker;
        while let Some((_, event)) = self
            .scheduled
            .pop_front_if(|(at, _)| speaker.has_played(*at))
        {
            (self.report)(event);
        }
    }

    fn tend_device(&mut self) {
        let Some(news) = self.speaker.maintain(self.is_playing()) else {
            return;
        };
        if self.has_device.replace(news.is_ok()) != Some(news.is_ok()) {
            (self.report)(news.map_or_else(PlayerEvent::DeviceLost, |()| PlayerEvent::DeviceFound));
        }
        let rate = self.speaker.rate();
        self.with_tune(|tune| tune.set_rate(rate));
    }
}

fn ramp(block: &mut [StereoFrame], from: f32, to: f32) {
    let step = (to - from) / block.len() as f32;
    for (index, frame) in block.iter_mut().enumerate() {
        let gain = from + step * (index + 1) as f32;
        *frame = frame.map(|sample| sample * gain);
    }
}
