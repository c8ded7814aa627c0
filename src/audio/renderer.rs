//! Mixes a tune's chips into channels at an eighth of their clock, some blocks at a time.

use pulp::{Arch, Simd, WithSimd};

use super::feed::WriteBatch;
use super::panning::{Panning, pannings};
use super::synth::{SignalBuffers, Synth};
use super::{BLOCK, Output, STEPS, Voicing};
use crate::hardware::{Hardware, SidModel};
use crate::log::Write;
use crate::time::{Clock, Cycle};

/// A live change of model or mutes blends from the old sound to the new over this many blocks.
const BLEND_BLOCKS: usize = 10;
/// About a second. Each of the filter's lanes then runs for much longer than it takes to settle.
pub const MOST_BLOCKS: usize = 512;

/// A chip in its place in the mix.
#[derive(Clone)]
struct PlacedChip {
    chip: Synth,
    /// The chip as it was before a change, while it fades.
    outgoing: Option<Synth>,
    panning: Panning,
    /// Its share of the last batch.
    writes: Vec<Write>,
}

impl PlacedChip {
    fn select(&mut self, writes: &[Write]) {
        let is_own = |write: &&Write| usize::from(write.chip) == self.panning.chip;
        self.writes.clear();
        self.writes.extend(writes.iter().filter(is_own));
    }

    fn configure(&mut self, voicing: Voicing) {
        let Panning { chip, solo, .. } = self.panning;
        let mutes = voicing.mutes.on_chip(chip);
        let mutes = solo.map_or(mutes, |voice| mutes.with_only_channel(voice));
        self.chip.configure(Voicing { mutes, ..voicing });
    }
}

/// All of a tune's chips, from their writes to the steps of each channel.
#[derive(Clone)]
pub struct Renderer {
    /// Takes effect with the next block, or once the blend that is under way has ended.
    pub wanted: Voicing,
    voicing: Voicing,
    blend_left: usize,
    /// Whether the last block was heard, so that a change needs a blend.
    is_sounding: bool,
    placed: Vec<PlacedChip>,
    signals: SignalBuffers,
    now: Cycle,
    pub arch: Arch,
}

impl Renderer {
    pub fn new(hardware: &Hardware, model: Option<SidModel>, clock: Clock, output: Output) -> Self {
        let voicing = Voicing {
            model,
            filter: output.filter,
            mutes: output.mutes,
        };
        let place = |panning: Panning| {
            let mut placed = PlacedChip {
                chip: Synth::new(hardware, panning.chip, clock),
                outgoing: None,
                panning,
                writes: Vec::new(),
            };
            placed.configure(voicing);
            placed
        };
        let pannings = pannings(hardware.chip_count(), output);
        let placed = pannings.into_iter().map(place).collect();
        Self {
            wanted: voicing,
            voicing,
            blend_left: 0,
            is_sounding: false,
            placed,
            signals: SignalBuffers::default(),
            now: Cycle(0),
            arch: Arch::new(),
        }
    }

    pub fn channels(&self) -> usize {
        self.placed[0].panning.gains.len()
    }

    pub fn chips(&self) -> impl Iterator<Item = &Synth> {
        let whole = self
            .placed
            .iter()
            .filter(|placed| placed.panning.solo.is_none());
        whole.map(|placed| &placed.chip)
    }

    pub fn set_monitoring(&mut self, on: bool) {
        for placed in &mut self.placed {
            placed
                .chip
                .set_monitoring(on && placed.panning.solo.is_none());
        }
    }

    pub fn set_clock(&mut self, clock: Clock) {
        self.placed
            .iter_mut()
            .for_each(|placed| placed.chip.set_clock(clock));
    }

    /// Runs up to the first frame.
    pub fn prepare(&mut self, writes: &[Write], origin: Cycle) {
        self.now = origin;
        for placed in &mut self.placed {
            placed.select(writes);
            placed.chip.prepare(&placed.writes, origin);
            placed.writes = Vec::new();
        }
    }

    /// Runs some blocks with no output.
    pub fn skip(&mut self, batch: &WriteBatch) {
        (self.is_sounding, self.blend_left) = (false, 0);
        self.revoice();
        self.now += Cycle((batch.blocks * BLOCK) as u64);
        for placed in &mut self.placed {
            placed.select(&batch.writes);
            placed.chip.skip(&placed.writes, self.now);
        }
    }

    /// The most blocks that the next call of `render` may take. A change is blended a block at a
    /// time, and a scope holds one block.
    pub fn most_blocks(&self) -> usize {
        let is_changing = self.blend_left > 0 || self.is_sounding && self.wanted != self.voicing;
        let is_monitored = self.placed[0].chip.scope().is_some();
        if is_changing || is_monitored {
            1
        } else {
            MOST_BLOCKS
        }
    }

    /// Runs some blocks and appends their steps to each channel. The more at once, the faster the filter is.
    pub fn render(&mut self, batch: &WriteBatch, channels: &mut [Vec<f32>]) {
        self.revoice();
        self.signals.output.resize(batch.blocks, [0.0; STEPS]);
        for placed in &mut self.placed {
            placed.select(&batch.writes);
        }
        self.arch.dispatch(Rendering {
            renderer: self,
            channels,
        });
        self.now += Cycle((batch.blocks * BLOCK) as u64);
        self.blend_left = self.blend_left.saturating_sub(batch.blocks);
        self.is_sounding = true;
    }

    fn revoice(&mut self) {
        if self.blend_left > 0 {
            return;
        }
        let is_changing = self.wanted != self.voicing;
        let blends = is_changing && self.is_sounding;
        self.voicing = self.wanted;
        self.blend_left = if blends { BLEND_BLOCKS } else { 0 };
        for placed in &mut self.placed {
            placed.outgoing = blends.then(|| placed.chip.clone());
            if is_changing {
                placed.configure(self.voicing);
            }
        }
    }
}

/// A call of [`Renderer::render`], which is compiled for each instruction set.
struct Rendering<'a> {
    renderer: &'a mut Renderer,
    channels: &'a mut [Vec<f32>],
}

impl WithSimd for Rendering<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { renderer, channels } = self;
        let (signals, blend) = (&mut renderer.signals, renderer.blend_left * STEPS);
        let start = channels[0].len();
        for channel in channels.iter_mut() {
            channel.resize(start + signals.output.len() * STEPS, 0.0);
        }
        for placed in &mut renderer.placed {
            let chips = [Some(&mut placed.chip), placed.outgoing.as_mut()];
            for (chip, is_outgoing) in chips.into_iter().flatten().zip([false, true]) {
                chip.render(simd, &placed.writes, signals);
                let steps = signals.output.as_flattened_mut();
                for (step, left) in steps.iter_mut().zip((1..=blend).rev()) {
                    let left = left as f32 / (BLEND_BLOCKS * STEPS) as f32;
                    let old = left * left * (3.0 - 2.0 * left);
                    *step *= if is_outgoing { old } else { 1.0 - old };
                }
                for (channel, gain) in channels.iter_mut().zip(&placed.panning.gains) {
                    for (sum, step) in channel[start..].iter_mut().zip(&*steps) {
                        *sum += step * gain;
                    }
                }
            }
        }
    }
}
