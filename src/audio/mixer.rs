//! The filter and the volume stage, which follow their registers once in eight cycles.

use pulp::Simd;

use super::analogue::Analogue;
use super::chip::Signals;
use super::filter::{Circuit, FilterRegisters, Voltages, select_outputs};
use super::lanes::{FilterJob, Retuning};
use super::vector::vectorised;
use super::{DECIMATION, STEPS, decimator};
use crate::chips::sid::register::{
    CUTOFF_HIGH, CUTOFF_LOW, MODE_VOLUME, RESONANCE_ROUTING, VOLUME, WRITABLE,
};
use crate::time::Clock;

/// The volume stage from a cycle on: the output is the voices times `gain`, plus `offset`.
#[derive(Clone, Copy, Default)]
struct Amplification {
    cycle: usize,
    gain: f32,
    offset: f32,
}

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
    /// The registers after all the changes.
    registers: FilterRegisters,
    volume: u8,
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
            registers: FilterRegisters::default(),
            volume: 0,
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
        self.circuit = Circuit::new(&analogue, steps_per_second(self.clock));
        self.skip();
        let coefficients = &mut self.retunings[0].coefficients;
        self.circuit.tune(self.registers, &analogue, coefficients);
        select_outputs(self.registers.mode, &analogue, coefficients);
        self.amplifications[0].gain = self.gain();
        self.voltages[2..].fill(0.0);
    }

    pub fn volume(&self) -> u8 {
        self.volume
    }

    fn gain(&self) -> f32 {
        let inputs = self.registers.mixer_inputs();
        self.analogue.volume(self.volume) * self.analogue.mixer_gain(inputs)
    }

    /// Follows the registers from a cycle of the next rendering on. `clicks` says whether a change
    /// of volume is heard by itself, as a sample is.
    pub fn change(&mut self, cycle: usize, registers: &[u8; WRITABLE], clicks: bool) {
        let cycle = cycle + decimator::DELAY + DECIMATION / 2;
        let register = |number: u8| registers[usize::from(number)];
        self.retune(
            cycle / DECIMATION,
            FilterRegisters {
                cutoff: u16::from(register(CUTOFF_HIGH)) << 3 | u16::from(register(CUTOFF_LOW) & 7),
                resonance: register(RESONANCE_ROUTING) >> 4,
                routing: register(RESONANCE_ROUTING) & 0x0F,
                mode: register(MODE_VOLUME) & !VOLUME,
            },
        );
        let before = self.analogue.volume(self.volume);
        self.volume = register(MODE_VOLUME) & VOLUME;
        if clicks {
            let step = f64::from(self.analogue.volume(self.volume)) - f64::from(before);
            self.offset += step * f64::from(self.analogue.mixer_offset);
        }
        self.amplifications.push(Amplification {
            cycle,
            gain: self.gain(),
            offset: self.offset as f32,
        });
    }

    fn retune(&mut self, step: usize, registers: FilterRegisters) {
        let before = std::mem::replace(&mut self.registers, registers);
        if before == registers {
            return;
        }
        let mut coefficients = self.retunings[self.retunings.len() - 1].coefficients;
        let mode = registers.mode;
        if registers != (FilterRegisters { mode, ..before }) {
            (self.circuit).tune(registers, &self.analogue, &mut coefficients);
        }
        select_outputs(mode, &self.analogue, &mut coefficients);
        self.retunings.push(Retuning { step, coefficients });
    }

    /// Takes on the changes at once, with no output.
    pub fn skip(&mut self) {
        self.pass(usize::MAX / DECIMATION);
    }

    /// Turns the two buses into the chip's output. `is_filtering` is false if the filter's is silent.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, signals: &mut Signals, is_filtering: bool) {
        let is_filtering = is_filtering || self.voltages != Voltages::<f32>::default();
        if is_filtering {
            (signals.filter_output).resize(signals.output.len(), [0.0; STEPS]);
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
        let begun = (self.amplifications).partition_point(|next| next.cycle < cycles);
        self.amplifications.drain(..begun - 1);
        for amplification in &mut self.amplifications {
            amplification.cycle = amplification.cycle.saturating_sub(cycles);
        }
    }
}

fn steps_per_second(clock: Clock) -> f32 {
    clock.hertz().0 as f32 / DECIMATION as f32
}
