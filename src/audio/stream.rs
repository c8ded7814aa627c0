//! A tune being performed and rendered.

use std::io;
use std::sync::Arc;

use super::feed::{WriteBatch, WriteFeed};
use super::monitor::Monitor;
use super::renderer::Renderer;
use super::resampler::Resampler;
use super::threaded::ThreadedStream;
use super::{BLOCK, Mutes, Output, RATES, STEPS};
use crate::hardware::{FilterCurve, Hardware, Rendition, SidModel};
use crate::listen::NoteCount;
use crate::log::{PackedLog, Replay};
use crate::machine::{Fault, Performance};
use crate::recipe::Recipe;
use crate::time::{Frames, SampleRate, Seconds, Standard, Tick};

/// Blocks that are skipped at a time while seeking.
const SKIP_BLOCKS: usize = 16;
/// Rendered and thrown away before a seek's target. The board's high-pass needs this long to
/// forget, and it also covers one skip.
const SETTLING: Seconds = Seconds(0.3);

/// A tune's sound, as interleaved samples that are made as they are read. A clone is a checkpoint.
#[derive(Clone)]
pub struct Stream {
    feed: WriteFeed,
    batch: WriteBatch,
    renderer: Renderer,
    resampler: Resampler,
    hardware: Hardware,
    pitch: Standard,
    rate: SampleRate,
    /// Up to here the sound may be rendered before it is asked for.
    horizon: Frames,
    /// The last blocks' frames, of which `taken` samples have been read.
    ready: Vec<f32>,
    taken: usize,
    position: Frames,
    is_monitoring: bool,
    monitor: Monitor,
}

impl Stream {
    /// Switches a machine on and prepares the tune.
    #[doc(hidden)]
    pub fn open(
        recipe: &Recipe,
        hardware: &Hardware,
        rendition: Rendition,
        output: Output,
    ) -> Result<Self, Fault> {
        let chosen = hardware.with_model(rendition.model);
        let mut performance = Performance::start(recipe, &chosen, rendition.standard)?;
        let (computer, pitch) = (hardware.computer(), rendition.pitch);
        let clock = hardware.clock(pitch);
        let rate = SampleRate(output.rate.0.clamp(*RATES.start(), *RATES.end()));
        let output = Output { rate, ..output };
        let mut renderer = Renderer::new(hardware, rendition.model, clock, output);
        renderer.prepare(&performance.take_set_up().writes, performance.origin());
        Ok(Self {
            feed: WriteFeed::new(performance, hardware, clock),
            batch: WriteBatch::default(),
            resampler: Resampler::new(output, renderer.channels(), computer, clock),
            renderer,
            hardware: hardware.clone(),
            pitch,
            rate,
            horizon: Frames(0),
            ready: Vec::new(),
            taken: 0,
            position: Frames(0),
            is_monitoring: false,
            monitor: Monitor::default(),
        })
    }

    /// Takes the writes from the log of an earlier run on the same hardware, for as long as that
    /// lasts. To be called before anything is read.
    #[doc(hidden)]
    pub fn replay(&mut self, log: Arc<PackedLog>) {
        self.feed.replay(Replay::new(log));
    }

    /// 1, or 2 for several chips or spread voices unless they are mixed to mono.
    pub fn channels(&self) -> usize {
        self.renderer.channels()
    }

    /// Frames a second.
    pub fn rate(&self) -> SampleRate {
        self.rate
    }

    /// The next frame to be read.
    pub fn position(&self) -> Frames {
        self.position
    }

    /// The tick at [`Self::position`], give or take a block of 2 ms.
    #[doc(hidden)]
    pub fn tick(&self) -> Tick {
        self.feed.tick()
    }

    /// The notes up to [`Self::tick`].
    pub(super) fn note_count(&self) -> NoteCount {
        self.feed.note_count()
    }

    /// The running tune, which is up to a video frame ahead of the sound.
    #[doc(hidden)]
    pub fn performance(&self) -> &Performance {
        &self.feed.performance
    }

    /// The same, to press its keys.
    #[doc(hidden)]
    pub fn performance_mut(&mut self) -> &mut Performance {
        &mut self.feed.performance
    }

    /// Fills `out` with interleaved samples. Part of a frame at its end is zeroed.
    pub fn read(&mut self, out: &mut [f32]) -> Result<(), Fault> {
        let channels = self.channels();
        let (mut out, rest) = out.split_at_mut(out.len() - out.len() % channels);
        rest.fill(0.0);
        self.monitor
            .channels
            .iter_mut()
            .flatten()
            .for_each(Vec::clear);
        while !out.is_empty() {
            if self.taken == self.ready.len() {
                self.render(Frames((out.len() / channels) as u64))?;
            }
            let count = out.len().min(self.ready.len() - self.taken);
            let (now, later) = out.split_at_mut(count);
            now.copy_from_slice(&self.ready[self.taken..][..count]);
            if self.is_monitoring {
                self.trace(count / channels);
            }
            self.take(count / channels);
            out = later;
        }
        self.monitor.chips.clear();
        if self.is_monitoring {
            let states = self.renderer.chips().map(|chip| chip.state());
            self.monitor.chips.extend(states);
        }
        Ok(())
    }

    /// Goes forwards to a position, much faster than reading would. One in the past is ignored.
    pub fn skip_to(&mut self, position: Frames) -> Result<(), Fault> {
        let settling = self.rate.frames(SETTLING);
        while self.position < position {
            let ready = (self.ready.len() - self.taken) / self.channels();
            let left = position - self.position;
            if ready > 0 {
                self.take(left.0.min(ready as u64) as usize);
            } else if left > settling {
                self.feed.next(SKIP_BLOCKS, &mut self.batch)?;
                self.renderer.skip(&self.batch);
                self.position += Frames(self.resampler.skip(self.batch.blocks * STEPS) as u64);
            } else {
                self.render(left)?;
            }
        }
        Ok(())
    }

    /// Lets the sound up to a position be rendered in long stretches, whatever the size of the
    /// reads. That is much faster, and gives the same samples. But [`Self::tick`] runs up to a
    /// second ahead, and a change of mutes, model or pitch is heard that much later.
    pub fn render_ahead(&mut self, horizon: Frames) {
        self.horizon = horizon;
    }

    /// Moves the machine and the chips to a thread each, which render ahead as far as `horizon`.
    /// The samples stay the same.
    #[doc(hidden)]
    pub fn into_threaded(mut self, horizon: Frames) -> io::Result<ThreadedStream> {
        self.ready.drain(..self.taken);
        let blocks = self.blocks_in(Frames(horizon.0.saturating_sub(self.position.0)));
        let (feed, renderer) = (self.feed, self.renderer);
        ThreadedStream::start(feed, renderer, self.resampler, self.ready, blocks)
    }

    /// Silences some channels, and lets the others sound.
    pub fn set_mutes(&mut self, mutes: Mutes) {
        self.renderer.wanted.mutes = mutes;
    }

    /// `None` gives each chip its own model back.
    pub fn set_model(&mut self, model: Option<SidModel>) {
        self.renderer.wanted.model = model;
    }

    /// `None` gives each chip its own filter curve back.
    pub fn set_filter(&mut self, filter: Option<FilterCurve>) {
        self.renderer.wanted.filter = filter;
    }

    /// Changes the chips' clock, and keeps the times of the writes.
    pub fn set_pitch(&mut self, pitch: Standard) {
        if std::mem::replace(&mut self.pitch, pitch) != pitch {
            let clock = self.hardware.clock(pitch);
            self.feed.set_clock(clock);
            self.renderer.set_clock(clock);
            self.resampler.set_clock(clock);
        }
    }

    /// Whether each read fills the [monitor](Self::monitor). That makes it slower.
    #[doc(hidden)]
    pub fn set_monitoring(&mut self, on: bool) {
        if on != self.is_monitoring {
            self.is_monitoring = on;
            self.renderer.set_monitoring(on);
            let chips = if on { self.renderer.chips().count() } else { 0 };
            self.monitor.channels.resize_with(chips, Default::default);
        }
    }

    /// Empty unless monitoring is on.
    #[doc(hidden)]
    pub fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    /// Does without vector instructions, as on a processor that has none. For comparison.
    #[cfg(feature = "internals")]
    pub fn use_scalar_instructions(&mut self) {
        self.renderer.arch = pulp::Arch::Scalar;
        self.resampler.arch = pulp::Arch::Scalar;
    }

    fn take(&mut self, frames: usize) {
        self.taken += frames * self.channels();
        self.position += Frames(frames as u64);
    }

    /// Spreads the block's scopes over its frames, and keeps the part that is about to be taken.
    fn trace(&mut self, frames: usize) {
        let first = self.taken / self.channels();
        let all = self.ready.len() / self.channels();
        let scopes = self.renderer.chips().filter_map(|chip| chip.scope());
        for (scope, channels) in scopes.zip(&mut self.monitor.channels) {
            for (channel, samples) in channels.iter_mut().enumerate() {
                let point = |frame: usize| scope[frame * scope.len() / all][channel];
                samples.extend((first..first + frames).map(point));
            }
        }
    }

    /// How many whole blocks fit in some frames.
    fn blocks_in(&self, frames: Frames) -> usize {
        let cycles = self
            .hardware
            .clock(self.pitch)
            .cycles(self.rate.seconds(frames));
        usize::try_from(cycles.0 / BLOCK as u64).unwrap_or(usize::MAX)
    }

    /// Renders the whole blocks that fit in `wanted` or before the horizon, and at least one.
    fn render(&mut self, wanted: Frames) -> Result<(), Fault> {
        let frames = wanted.max(Frames(self.horizon.0.saturating_sub(self.position.0)));
        let blocks = self.blocks_in(frames).clamp(1, self.renderer.most_blocks());
        self.feed.next(blocks, &mut self.batch)?;
        self.renderer.render(&self.batch, &mut self.resampler.steps);
        self.taken = 0;
        self.resampler.drain(&mut self.ready);
        Ok(())
    }
}
