//! A tune being performed and rendered.

use super::monitor::Monitor;
use super::renderer::Renderer;
use super::{BLOCK, CHANNELS, Mutes, Output, RATES};
use crate::album::{Rendition, SidModel, Tune};
use crate::listen::{NoteCount, NoteCounter};
use crate::log::{Log, Write};
use crate::machine::{Fault, Performance};
use crate::time::{Clock, Cycle, Frames, SampleRate, Seconds, Standard, Tick};

/// How far the machine runs ahead at a time: long enough for it to skip idle loops well.
const RUN_AHEAD: Cycle = Cycle(20_000);
/// Blocks that are skipped at a time while seeking.
const SKIP_BLOCKS: usize = 16;
/// Rendered and thrown away before a seek's target. The board's high-pass needs this long to
/// forget, and it also covers one skip.
const SETTLING: Seconds = Seconds(0.3);

/// Turns the machine's cycles into the chips', whose clock may differ.
#[derive(Clone, Copy)]
struct Gearing {
    /// One moment, by each clock.
    machine: Cycle,
    chip: Cycle,
    machine_rate: u64,
    chip_rate: u64,
}

impl Gearing {
    fn to_chip(self, cycle: Cycle) -> Cycle {
        let since = cycle.0.saturating_sub(self.machine.0);
        self.chip + Cycle(since * self.chip_rate / self.machine_rate)
    }

    /// The first of the machine's cycles that is not before one of the chips'.
    fn to_machine(self, cycle: Cycle) -> Cycle {
        self.machine + Cycle(((cycle - self.chip).0 * self.machine_rate).div_ceil(self.chip_rate))
    }
}

/// A performance and its renderer. A clone is a checkpoint.
#[derive(Clone)]
pub struct Stream {
    performance: Performance,
    /// Met while running ahead, and reported once the sound gets there.
    fault: Option<Fault>,
    log: Log,
    /// How many of the log's writes and ticks have been rendered.
    writes_done: usize,
    ticks_done: usize,
    tick: Tick,
    note_counter: NoteCounter,
    /// The chips' clock for PAL and for NTSC.
    clocks: [Clock; 2],
    gearing: Gearing,
    renderer: Renderer,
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
    pub fn open(tune: &Tune, rendition: Rendition, output: Output) -> Result<Self, Fault> {
        let mut log = Log::default();
        let performance = tune.perform_as(rendition)?;
        let (origin, clock) = (performance.origin(), tune.clock(rendition.pitch));
        let rate = SampleRate(output.rate.0.clamp(*RATES.start(), *RATES.end()));
        let mut renderer = Renderer::new(
            &tune.hardware,
            rendition.model,
            clock,
            Output { rate, ..output },
        );
        log.writes.drain(..).for_each(|write| renderer.queue(write));
        renderer.prepare(origin);
        Ok(Self {
            gearing: Gearing {
                machine: origin,
                chip: origin,
                machine_rate: performance.clock().cycles_per_second.into(),
                chip_rate: clock.cycles_per_second.into(),
            },
            performance,
            fault: None,
            log,
            writes_done: 0,
            ticks_done: 0,
            tick: Tick(0),
            note_counter: NoteCounter::new(&tune.hardware),
            clocks: [Standard::Pal, Standard::Ntsc].map(|standard| tune.clock(standard)),
            renderer,
            rate,
            horizon: Frames(0),
            ready: Vec::new(),
            taken: 0,
            position: Frames(0),
            is_monitoring: false,
            monitor: Monitor::default(),
        })
    }

    /// 1, or 2 for several chips unless they are mixed to mono.
    pub fn channels(&self) -> usize {
        self.renderer.channels()
    }

    /// The next frame to be read.
    pub fn position(&self) -> Frames {
        self.position
    }

    /// The tick at [`Self::position`], give or take a block of 2 ms.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// The notes up to [`Self::tick`].
    pub(super) fn note_count(&self) -> NoteCount {
        self.note_counter.count
    }

    /// Fills `out` with interleaved samples. Part of a frame at its end is zeroed.
    pub fn read(&mut self, out: &mut [f32]) -> Result<(), Fault> {
        let channels = self.channels();
        let (mut out, rest) = out.split_at_mut(out.len() - out.len() % channels);
        rest.fill(0.0);
        self.monitor.channels.iter_mut().for_each(Vec::clear);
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
            self.monitor
                .chips
                .extend(self.renderer.chips().map(|chip| chip.state()));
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
                let blocks = self.queue_writes(SKIP_BLOCKS)?;
                self.position += Frames(self.renderer.skip(blocks) as u64);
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

    pub fn set_mutes(&mut self, mutes: Mutes) {
        self.renderer.wanted.mutes = mutes;
    }

    /// `None` gives each chip its own model back.
    pub fn set_model(&mut self, model: Option<SidModel>) {
        self.renderer.wanted.model = model;
    }

    /// Changes the chips' clock, and keeps the times of the writes.
    pub fn set_pitch(&mut self, pitch: Standard) {
        let (clock, now) = (self.clocks[pitch as usize], self.renderer.now());
        if self.gearing.chip_rate == u64::from(clock.cycles_per_second) {
            return;
        }
        self.gearing = Gearing {
            machine: self.gearing.to_machine(now),
            chip: now,
            chip_rate: clock.cycles_per_second.into(),
            ..self.gearing
        };
        self.renderer.set_clock(clock);
    }

    pub fn set_monitoring(&mut self, on: bool) {
        if on != self.is_monitoring {
            self.is_monitoring = on;
            self.renderer.set_monitoring(on);
        }
    }

    /// Empty unless monitoring is on.
    pub fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    /// Does without vector instructions, as on a processor that has none. For comparison.
    pub fn use_scalar_instructions(&mut self) {
        self.renderer.set_arch(pulp::Arch::Scalar);
    }

    fn take(&mut self, frames: usize) {
        self.taken += frames * self.channels();
        self.position += Frames(frames as u64);
    }

    /// Spreads the block's scope over its frames, and keeps the part that is about to be taken.
    fn trace(&mut self, frames: usize) {
        let (first, all) = (
            self.taken / self.channels(),
            self.ready.len() / self.channels(),
        );
        let Some(scope) = self.renderer.chips().find_map(|chip| chip.scope()) else {
            return;
        };
        for (channel, samples) in (0..CHANNELS).zip(&mut self.monitor.channels) {
            let point = |frame: usize| scope[frame * scope.len() / all][channel];
            samples.extend((first..first + frames).map(point));
        }
    }

    /// Renders the whole blocks that fit in `wanted` or before the horizon, and at least one.
    fn render(&mut self, wanted: Frames) -> Result<(), Fault> {
        let frames = wanted.0.max(self.horizon.0.saturating_sub(self.position.0));
        let cycles = frames.saturating_mul(self.gearing.chip_rate) / u64::from(self.rate.0);
        let blocks = (cycles / BLOCK as u64).clamp(1, self.renderer.most_blocks() as u64);
        let blocks = self.queue_writes(blocks as usize)?;
        self.ready.clear();
        self.taken = 0;
        self.renderer.render(blocks, &mut self.ready);
        Ok(())
    }

    /// The machine's cycle at the end of the renderer's next blocks.
    fn end_of(&self, blocks: usize) -> Cycle {
        (self.gearing).to_machine(self.renderer.now() + Cycle((blocks * BLOCK) as u64))
    }

    /// Hands the renderer the writes of its next blocks, or of those before a fault. Returns how many.
    fn queue_writes(&mut self, mut blocks: usize) -> Result<usize, Fault> {
        let mut end = self.end_of(blocks);
        if self.performance.now() < end && self.fault.is_none() {
            self.log
                .writes
                .drain(..std::mem::take(&mut self.writes_done));
            self.log.ticks.drain(..std::mem::take(&mut self.ticks_done));
            self.fault = self
                .performance
                .run_until(end + RUN_AHEAD, &mut self.log)
                .err();
        }
        while let Some(fault) = self.fault.as_ref().filter(|_| self.performance.now() < end) {
            if blocks == 1 {
                return Err(fault.clone());
            }
            blocks -= 1;
            end = self.end_of(blocks);
        }
        for write in self.log.writes[self.writes_done..]
            .iter()
            .take_while(|it| it.cycle < end)
        {
            let cycle = self.gearing.to_chip(write.cycle).max(self.renderer.now());
            self.renderer.queue(Write { cycle, ..*write });
            self.note_counter.hear(write);
            self.writes_done += 1;
        }
        for start in self.log.ticks[self.ticks_done..]
            .iter()
            .take_while(|it| it.cycle < end)
        {
            self.tick = start.tick;
            self.ticks_done += 1;
        }
        Ok(blocks)
    }
}
