//! One whole SID: from writes to its output at an eighth of its clock.

use pulp::Simd;

use super::analogue::Analogue;
use super::filter::FilterRegisters;
use super::mixer::{Mixer, MixerSetting};
use super::monitor::{ChipState, SCOPE_STRIDE, Scope};
use super::steady::SteadyVolume;
use super::synth::{SET_UP_CHANGES, SignalBuffers, take_before};
use super::vector::vectorised;
use super::voices::{Painter, Voices};
use super::{BLOCK, CHANNELS, SAMPLE_CHANNEL, STEPS, Voicing};
use crate::chips::sid::DigitalSid;
use crate::chips::sid::register::{
    CUTOFF_LOW, MODE_VOLUME, RESONANCE_ROUTING, VOICE_3_OFF, VOICES, VOLUME,
};
use crate::hardware::{FilterCurve, SidModel};
use crate::listen::SampleDetector;
use crate::log::Write;
use crate::time::{Clock, Cycle};

/// The share of the volume's distance from its mean that the mean follows in a block.
const SCOPE_CENTRING: f32 = 0.2;

/// A SID's digital half, its voices' converters, and its filter and mixer.
#[derive(Clone)]
pub struct SidSynth {
    own_model: SidModel,
    own_curve: FilterCurve,
    digital: DigitalSid,
    voices: Voices,
    mixer: Mixer,
    samples: SampleDetector,
    steady: SteadyVolume,
    /// How many more changes of volume may count as setting up.
    set_up_changes: u8,
    mean_volume: f32,
}

impl SidSynth {
    pub fn new(model: SidModel, curve: FilterCurve, clock: Clock) -> Self {
        let analogue = Analogue::of(model, curve);
        Self {
            own_model: model,
            own_curve: curve,
            samples: SampleDetector::default(),
            steady: SteadyVolume::default(),
            digital: DigitalSid::new(model),
            voices: Voices::new(&analogue),
            mixer: Mixer::new(analogue, clock),
            set_up_changes: SET_UP_CHANGES,
            mean_volume: 0.0,
        }
    }

    pub fn configure(&mut self, voicing: Voicing) {
        let model = voicing.model.unwrap_or(self.own_model);
        let analogue = Analogue::of(model, voicing.filter.unwrap_or(self.own_curve));
        self.digital.set_model(model);
        self.voices.set_analogue(&analogue);
        self.voices.mutes = voicing.mutes;
        self.mixer.set_analogue(analogue);
        self.steady.update(self.digital.now(), &self.samples);
        self.set_mixer(0, None);
        self.mixer.skip();
    }

    pub fn set_clock(&mut self, clock: Clock) {
        self.mixer.set_clock(clock);
    }

    pub fn set_monitoring(&mut self, on: bool) {
        self.voices.scope = on.then(|| Box::new([[0.0; CHANNELS]; _]));
    }

    pub fn scope(&self) -> Option<&Scope> {
        self.voices.scope.as_deref()
    }

    pub fn state(&self) -> ChipState {
        ChipState {
            registers: *self.digital.registers(),
            levels: self.digital.levels(),
            plays_samples: std::array::from_fn(|voice| {
                self.samples.is_voice_sampling(voice, self.digital.now())
            }),
        }
    }

    pub fn prepare(&mut self, writes: &[Write], until: Cycle) {
        for write in writes {
            self.digital.write(write.cycle, write.register, write.value);
            self.samples.write(write);
        }
        self.digital.skip_to(until);
        self.steady.update(until, &self.samples);
        self.set_mixer(0, None);
        self.mixer.skip();
        self.mean_volume = self.volume().into();
    }

    pub fn skip(&mut self, writes: &[Write], until: Cycle) {
        for write in writes {
            if self.needs_voices_at(write) {
                self.digital.skip_to(write.cycle);
            }
            self.write(write, 0);
        }
        self.digital.skip_to(until);
        self.follow_steady_volume(0);
        self.mixer.skip();
    }

    pub fn render<S: Simd>(&mut self, simd: S, mut writes: &[Write], signals: &mut SignalBuffers) {
        let (origin, mut is_filtering) = (self.digital.now(), false);
        signals
            .filter_input
            .resize(signals.output.len(), [0.0; STEPS]);
        for (direct, filtered) in signals.output.iter_mut().zip(&mut signals.filter_input) {
            let start = self.digital.now();
            let end = start + Cycle(BLOCK as u64);
            self.clear_scope();
            self.follow_steady_volume((start - origin).0 as usize);
            for write in take_before(&mut writes, end) {
                if self.needs_voices_at(write) {
                    self.paint(simd, start, write.cycle);
                }
                self.write(write, (write.cycle - origin).0 as usize);
            }
            self.paint(simd, start, end);
            is_filtering |= !self.voices.filtered.is_silent();
            self.voices.filtered.decimate(simd, filtered);
            self.voices.direct.decimate(simd, direct);
        }
        self.mixer.run(simd, signals, is_filtering);
    }

    /// Runs the voices on within the block that begins at `start`.
    fn paint<S: Simd>(&mut self, simd: S, start: Cycle, until: Cycle) {
        vectorised(
            simd,
            #[inline(always)]
            || {
                self.digital
                    .run_to(start, until, &mut Painter(simd, &mut self.voices))
            },
        );
    }

    /// The bits that a write changes.
    fn changes(&self, write: &Write) -> u8 {
        let stored = self.digital.registers().get(usize::from(write.register));
        stored.map_or(0, |stored| stored ^ write.value)
    }

    /// Whether the voices must catch up first. Most writes repeat a value or play a sample,
    /// and need not cut a stretch short.
    fn needs_voices_at(&self, write: &Write) -> bool {
        let felt = match write.register {
            _ if self.set_up_changes > 0 => 0xFF,
            ..CUTOFF_LOW => 0xFF,
            RESONANCE_ROUTING => 0x07,
            MODE_VOLUME => VOICE_3_OFF,
            _ => 0,
        };
        self.changes(write) & felt != 0
    }

    /// Writes at the time that the voices have reached, and for the mixer at `cycle` of this rendering.
    fn write(&mut self, write: &Write, cycle: usize) {
        let changes = self.changes(write);
        if changes == 0 {
            return;
        }
        if self.set_up_changes > 0 && self.volume() > 0 && self.digital.levels() != [0; _] {
            self.set_up_changes = 0;
        }
        self.digital
            .write(self.digital.now(), write.register, write.value);
        if write.register == MODE_VOLUME {
            self.steady.average(write.cycle, &self.samples);
        }
        self.samples.write(write);
        if write.register < CUTOFF_LOW {
            return;
        }
        let is_sampling = self.samples.volume().is_sampling(write.cycle);
        let is_sample = write.register == MODE_VOLUME && is_sampling;
        let moves_volume = write.register == MODE_VOLUME && changes & VOLUME != 0;
        if !self.voices.mutes.is_muted(SAMPLE_CHANNEL) {
            // A muted voice still carries its share of a sample, though not its own sound.
            let carriers = match is_sample && self.voices.mutes.any() {
                true => self.voices.muted_levels(&self.digital),
                false => [0.0; _],
            };
            // Outside samples, the click of a new routing or mode would only be a pop.
            let is_heard =
                moves_volume || is_sampling || self.samples.mode().is_sampling(write.cycle);
            let clicks = self.set_up_changes == 0 && is_heard;
            self.set_mixer(cycle, clicks.then_some(carriers));
        } else if !is_sample || !self.samples.mode().has_sampled() && changes & !VOLUME != 0 {
            self.steady.update(write.cycle, &self.samples);
            self.set_mixer(cycle, None);
        }
        if moves_volume {
            if self.set_up_changes > 0 {
                self.set_up_changes -= 1;
                self.mean_volume = self.volume().into();
            }
            self.trace_volume(cycle % BLOCK);
        }
    }

    fn volume(&self) -> u8 {
        self.samples.volume().value()
    }

    /// Brings the steady volume up to the voices' time, which is `cycle` of this rendering.
    fn follow_steady_volume(&mut self, cycle: usize) {
        let now = self.digital.now();
        self.steady.average(now, &self.samples);
        if self.steady.update(now, &self.samples) && self.voices.mutes.is_muted(SAMPLE_CHANNEL) {
            self.set_mixer(cycle, None);
        }
    }

    /// Hands the registers to the mixer, with no sample in them if samples are muted.
    fn set_mixer(&mut self, cycle: usize, carriers: Option<[f32; VOICES]>) {
        let mut setting = MixerSetting {
            filter: FilterRegisters::new(self.digital.registers()),
            volume: self.volume().into(),
        };
        if self.voices.mutes.is_muted(SAMPLE_CHANNEL) {
            (setting.volume, setting.filter.mode) = (self.steady.volume, self.steady.mode);
        }
        self.voices.routing = setting.filter;
        self.mixer.change(cycle, setting, carriers);
    }

    fn clear_scope(&mut self) {
        if let Some(scope) = &mut self.voices.scope {
            scope.fill([0.0; CHANNELS]);
        }
        let distance = f32::from(self.volume()) - self.mean_volume;
        self.mean_volume += distance
            * if distance.abs() < 0.01 {
                1.0
            } else {
                SCOPE_CENTRING
            };
        self.trace_volume(0);
    }

    fn trace_volume(&mut self, from: usize) {
        let distance = f32::from(self.volume()) - self.mean_volume;
        if let Some(scope) = &mut self.voices.scope {
            let swing = (distance / 8.0).clamp(-1.0, 1.0);
            scope[from / SCOPE_STRIDE..]
                .iter_mut()
                .for_each(|point| point[SAMPLE_CHANNEL] = swing);
        }
    }
}
