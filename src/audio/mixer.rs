//! The filter and the volume stage, which follow their registers once in eight cycles.

use pulp::Simd;

use super::analogue::{Analogue, Design};
use super::filter::{Circuit, FilterRegisters, Voltages, select_outputs};
use super::lanes::{FilterJob, Retuning};
use super::synth::SignalBuffers;
use super::vector::vectorised;
use super::{DECIMATION, STEPS, decimator};
use crate::chips::sid::register::VOICES;
use crate::time::Clock;

/// The volume stage from a cycle on: the output is the voices times `gain`, plus `offset`.
#[derive(Clone, Copy, Default)]
struct Amplification {
    cycle: usize,
    gain: f32,
    offset: f32,
}

/// What the filter and the mixer are told by the registers.
#[derive(Clone, Copy, Default)]
pub struct MixerSetting {
    pub filter: FilterRegisters,
    /// From 0 to 15.
    pub volume: f32,
}

/// A SID's filter and volume stage, with the changes that they have yet to reach.
#[derive(Clone)]
pub struct Mixer {
    analogue: Analogue,
    clock: Clock,
    circuit: Circuit,
    voltages: Voltages,
    /// What is in force at the start of the next rendering, and then the changes that are to come.
    /// They are delayed as the voices are by their decimator.
    retunings: Vec<Retuning>,
    amplifications: Vec<Amplification>,
    /// After all the changes: the setting, and its gain for a steady level of each voice.
    setting: MixerSetting,
    steady_gains: [f32; VOICES],
    /// The sum of the steps in the chip's own offset that were to be heard. It starts at zero
    /// whatever the volume is, so there is no pop, and leaving a step out makes no click.
    offset: f64,
}

impl Mixer {
    pub fn new(analogue: Analogue, clock: Clock) -> Self {
        let mut mixer = Self {
            analogue,
            clock,
            circuit: Circuit::new(&analogue, steps_per_second(clock)),
            voltages: Voltages::default(),
            retunings: vec![Retuning::default()],
            amplifications: vec![Amplification::default()],
            setting: MixerSetting::default(),
            steady_gains: [0.0; VOICES],
            offset: 0.0,
        };
        mixer.set_analogue(analogue);
        mixer
    }

    pub fn set_clock(&mut self, clock: Clock) {
        self.clock = clock;
        self.set_analogue(self.analogue);
    }

    pub fn set_analogue(&mut self, analogue: Analogue) {
        self.analogue = analogue;
        if matches!(analogue.filter, Design::Switched { .. }) {
            // It would keep a 6581's saturation for ever, and never come to rest.
            self.voltages[2..].fill(0.0);
        }
        self.circuit = Circuit::new(&analogue, steps_per_second(self.clock));
        self.skip();
        let coefficients = &mut self.retunings[0].coefficients;
        self.circuit
            .tune(self.setting.filter, &analogue, coefficients);
        select_outputs(self.setting.filter, &analogue, coefficients);
        (self.amplifications[0].gain, self.steady_gains) = self.gains();
    }

    /// The volume stage's gain, and the whole gain for a steady level of each voice.
    fn gains(&self) -> (f32, [f32; VOICES]) {
        let (analogue, MixerSetting { filter, volume }) = (&self.analogue, self.setting);
        let gain = analogue.volume(volume) * analogue.mixer_gain(filter.mixer_inputs());
        let filtered: f32 = filter.outputs(analogue.steady_gains).iter().sum();
        let steady = |voice| match filter.is_filtered(voice) {
            true => gain * filtered,
            false => gain * f32::from(filter.is_connected(voice)),
        };
        (gain, std::array::from_fn(steady))
    }

    /// Takes on a setting from a cycle of the next rendering on.
    ///
    /// The change moves the voices' offsets, and that click is how samples are played. It is heard
    /// only with `carriers`: the steady level of each voice that is missing from the buses.
    pub fn change(&mut self, cycle: usize, setting: MixerSetting, carriers: Option<[f32; VOICES]>) {
        let cycle = cycle + decimator::DELAY + DECIMATION / 2;
        let before = std::mem::replace(&mut self.setting, setting).filter;
        if before != setting.filter {
            self.retune(cycle / DECIMATION, before);
        }
        let (gain, steady_gains) = self.gains();
        for (voice, carrier) in carriers.into_iter().flatten().enumerate() {
            let step = f64::from(steady_gains[voice]) - f64::from(self.steady_gains[voice]);
            self.offset += step * f64::from(self.analogue.voice_offset + carrier);
        }
        self.steady_gains = steady_gains;
        self.amplifications.push(Amplification {
            cycle,
            gain,
            offset: self.offset as f32,
        });
    }

    fn retune(&mut self, step: usize, before: FilterRegisters) {
        let mut coefficients = self.retunings[self.retunings.len() - 1].coefficients;
        let filter @ FilterRegisters { mode, .. } = self.setting.filter;
        if filter != (FilterRegisters { mode, ..before }) {
            self.circuit.tune(filter, &self.analogue, &mut coefficients);
        }
        select_outputs(filter, &self.analogue, &mut coefficients);
        self.retunings.push(Retuning { step, coefficients });
    }

    /// Takes on the changes at once, with no output.
    pub fn skip(&mut self) {
        self.pass(usize::MAX / DECIMATION);
    }

    /// Turns the two buses into the chip's output. `is_filtering` is false if the filter's is silent.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, signals: &mut SignalBuffers, is_filtering: bool) {
        let is_filtering = is_filtering || self.voltages != Voltages::<f32>::default();
        if is_filtering {
            signals
                .filter_output
                .resize(signals.output.len(), [0.0; STEPS]);
            let job = FilterJob {
                input: &signals.filter_input,
                output: &mut signals.filter_output,
                retunings: &self.retunings,
            };
            self.voltages = job.run(simd, &self.circuit, self.voltages);
        }
        let steps = signals.output.as_flattened_mut();
        vectorised(
            simd,
            #[inline(always)]
            || {
                if is_filtering {
                    for (step, filtered) in
                        steps.iter_mut().zip(signals.filter_output.as_flattened())
                    {
                        *step += filtered;
                    }
                }
                self.amplify(steps);
            },
        );
        self.pass(steps.len());
    }

    #[inline(always)]
    fn amplify(&self, steps: &mut [f32]) {
        // What a step's offset gains from changes that come part of the way through it.
        let (mut done, mut partial) = (0, 0.0);
        for (index, &Amplification { gain, offset, .. }) in self.amplifications.iter().enumerate() {
            let next = self.amplifications.get(index + 1);
            let end = next.map_or(steps.len(), |next| steps.len().min(next.cycle / DECIMATION));
            if end > done {
                for step in &mut steps[done..end] {
                    *step = *step * gain + offset;
                }
                steps[done] += partial;
                (done, partial) = (end, 0.0);
            }
            if let Some(next) = next {
                let late = (next.cycle % DECIMATION) as f32 / DECIMATION as f32;
                partial += (offset - next.offset) * late;
            }
        }
    }

    /// Drops the changes that some steps have left behind, and counts the rest from their end.
    fn pass(&mut self, steps: usize) {
        let cycles = steps * DECIMATION;
        let begun = self.retunings.partition_point(|next| next.step < steps);
        self.retunings.drain(..begun - 1);
        for retuning in &mut self.retunings {
            retuning.step = retuning.step.saturating_sub(steps);
        }
        let begun = self
            .amplifications
            .partition_point(|next| next.cycle < cycles);
        self.amplifications.drain(..begun - 1);
        for amplification in &mut self.amplifications {
            amplification.cycle = amplification.cycle.saturating_sub(cycles);
        }
    }
}

fn steps_per_second(clock: Clock) -> f32 {
    clock.hertz().0 as f32 / DECIMATION as f32
}
