//! Mixes a tune's chips into frames, some blocks at a time.

use pulp::{Arch, Simd, WithSimd};

use super::chip::{Chip, Signals};
use super::resampler::Resampler;
use super::{BLOCK, DECIMATION, Mutes, Output, STEPS};
use crate::album::{Hardware, SidModel};
use crate::log::Write;
use crate::time::{Clock, Cycle};

/// A live change of model or mutes blends from the old sound to the new over this many blocks.
const BLEND_BLOCKS: usize = 10;
/// About a second. Each of the filter's lanes then runs for much longer than it takes to settle.
const MOST_BLOCKS: usize = 512;

/// What can be changed while a tune plays, and would click if it were done at once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Voicing {
    /// In place of each chip's own.
    pub model: Option<SidModel>,
    pub mutes: Mutes,
}

#[derive(Clone)]
struct Socket {
    chip: Chip,
    /// The chip as it was before a change, while it fades.
    outgoing: Option<Chip>,
    /// Its gain in each output channel.
    pan: &'static [f32],
    /// Its writes that are still to be run, in its own cycles.
    writes: Vec<Write>,
}

#[derive(Clone)]
pub struct Renderer {
    /// Takes effect with the next block, or once the blend that is under way has ended.
    pub wanted: Voicing,
    voicing: Voicing,
    blend_left: usize,
    /// Whether the last block was heard, so that a change needs a blend.
    is_sounding: bool,
    sockets: Vec<Socket>,
    signals: Signals,
    resampler: Resampler,
    now: Cycle,
    arch: Arch,
}

fn pan(chip: usize, chips: usize, mono: bool) -> &'static [f32] {
    match (chips, mono, chip) {
        (1, ..) => &[1.0],
        (2, true, _) => &[0.7],
        (_, true, _) => &[0.55],
        (2, _, 0) => &[1.0, 0.0],
        (2, ..) => &[0.0, 1.0],
        (.., 0) => &[0.8, 0.0],
        (.., 1) => &[0.0, 0.8],
        _ => &[0.55, 0.55],
    }
}

impl Renderer {
    pub fn new(hardware: &Hardware, model: Option<SidModel>, clock: Clock, output: Output) -> Self {
        let count = hardware.chip_count();
        let socket = |index| {
            let mut chip = Chip::new(hardware, index, clock);
            chip.configure(model, output.mutes.on_chip(index));
            Socket {
                chip,
                outgoing: None,
                pan: pan(index, count, output.mono),
                writes: Vec::new(),
            }
        };
        let sockets: Vec<Socket> = (0..count).map(socket).collect();
        let voicing = Voicing {
            model,
            mutes: output.mutes,
        };
        Self {
            wanted: voicing,
            voicing,
            blend_left: 0,
            is_sounding: false,
            resampler: Resampler::new(output, sockets[0].pan.len(), hardware.computer(), clock),
            sockets,
            signals: Signals::default(),
            now: Cycle(0),
            arch: Arch::new(),
        }
    }

    pub fn channels(&self) -> usize {
        self.sockets[0].pan.len()
    }

    /// The start of the next block, in the chips' cycles.
    pub fn now(&self) -> Cycle {
        self.now
    }

    pub fn chips(&self) -> impl Iterator<Item = &Chip> {
        self.sockets.iter().map(|socket| &socket.chip)
    }

    /// Only the first chip has a scope.
    pub fn set_monitoring(&mut self, on: bool) {
        self.sockets[0].chip.set_monitoring(on);
    }

    pub fn set_arch(&mut self, arch: Arch) {
        self.arch = arch;
    }

    pub fn set_clock(&mut self, clock: Clock) {
        self.resampler.set_clock(clock);
        self.sockets
            .iter_mut()
            .for_each(|socket| socket.chip.set_clock(clock));
    }

    /// Queues a write for the next call of `prepare`, `skip` or `render`, within whose span it lies.
    pub fn queue(&mut self, write: Write) {
        if let Some(socket) = self.sockets.get_mut(usize::from(write.chip)) {
            socket.writes.push(write);
        }
    }

    /// Runs up to the first frame.
    pub fn prepare(&mut self, origin: Cycle) {
        self.now = origin;
        for socket in &mut self.sockets {
            socket.chip.prepare(&socket.writes, origin);
            socket.writes = Vec::new();
        }
    }

    /// Runs some blocks with no output, and returns how many frames they would have made.
    pub fn skip(&mut self, blocks: usize) -> usize {
        (self.is_sounding, self.blend_left) = (false, 0);
        self.revoice();
        self.now += Cycle((blocks * BLOCK) as u64);
        for socket in &mut self.sockets {
            socket.chip.skip(&socket.writes, self.now);
            socket.writes.clear();
        }
        self.resampler.skip(blocks * BLOCK / DECIMATION)
    }

    /// The most blocks that the next call of `render` may take. A change is blended a block at a
    /// time, and a scope holds one block.
    pub fn most_blocks(&self) -> usize {
        let is_changing = self.blend_left > 0 || self.is_sounding && self.wanted != self.voicing;
        let is_monitored = self.sockets[0].chip.scope().is_some();
        if is_changing || is_monitored {
            1
        } else {
            MOST_BLOCKS
        }
    }

    /// Runs some blocks and appends their frames. The more at once, the faster the filter is.
    pub fn render(&mut self, blocks: usize, out: &mut Vec<f32>) {
        self.revoice();
        self.signals.output.resize(blocks, [0.0; STEPS]);
        self.arch.dispatch(Rendering {
            renderer: self,
            out,
        });
        self.now += Cycle((blocks * BLOCK) as u64);
        self.blend_left = self.blend_left.saturating_sub(1);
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
        for (index, socket) in self.sockets.iter_mut().enumerate() {
            socket.outgoing = blends.then(|| socket.chip.clone());
            if is_changing {
                let Voicing { model, mutes } = self.voicing;
                socket.chip.configure(model, mutes.on_chip(index));
            }
        }
    }
}

/// A call of [`Renderer::render`], which is compiled for each instruction set.
struct Rendering<'a> {
    renderer: &'a mut Renderer,
    out: &'a mut Vec<f32>,
}

impl WithSimd for Rendering<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { renderer, out } = self;
        let (signals, blend) = (&mut renderer.signals, renderer.blend_left * STEPS);
        let count = signals.output.len() * STEPS;
        let mut mix: Vec<_> = renderer.resampler.extend(count).collect();
        for socket in &mut renderer.sockets {
            let chips = [Some(&mut socket.chip), socket.outgoing.as_mut()];
            for (chip, is_outgoing) in chips.into_iter().flatten().zip([false, true]) {
                chip.render(simd, &socket.writes, signals);
                let steps = signals.output.as_flattened_mut();
                for (step, left) in steps.iter_mut().zip((1..=blend).rev()) {
                    let left = left as f32 / (BLEND_BLOCKS * STEPS) as f32;
                    let old = left * left * (3.0 - 2.0 * left);
                    *step *= if is_outgoing { old } else { 1.0 - old };
                }
                for (channel, gain) in mix.iter_mut().zip(socket.pan) {
                    for (sum, step) in channel.iter_mut().zip(&*steps) {
                        *sum += step * gain;
                    }
                }
            }
            socket.writes.clear();
        }
        renderer.resampler.drain(simd, out);
    }
}
