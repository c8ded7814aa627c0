//! The SID's filter: a summer and two integrators in a loop, stepped once in eight cycles.
//!
//! Each of the three is an inverting amplifier of low gain. Voltages are in voices, and count
//! from the point at which such an amplifier rests.

use std::f32::consts::PI;

use super::analogue::{Analogue, Design, Stages, ladder};
use super::transistor::Resistor;
use crate::chips::sid::register::{BAND_PASS, HIGH_PASS, LOW_PASS, VOICE_3_OFF};

/// The registers that set the filter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Setting {
    pub cutoff: u16,
    pub resonance: u8,
    /// A bit for each input that goes through the filter.
    pub routing: u8,
    /// The mode bits of the volume register.
    pub mode: u8,
}

impl Setting {
    /// How many signals the mixer takes: the inputs that go round the filter, and its outputs.
    pub fn mixer_inputs(self) -> u32 {
        let cut_off = u8::from(self.mode & VOICE_3_OFF != 0) << 2;
        let direct = !(self.routing | cut_off) & 0x0F;
        (direct | self.mode & (LOW_PASS | BAND_PASS | HIGH_PASS)).count_ones()
    }
}

#[derive(Clone, Copy)]
enum Circuit {
    Linear {
        /// An integrator's gain over half a step.
        gain: f32,
    },
    Bent {
        resistor: Resistor,
        stages: Stages,
    },
}

impl Default for Circuit {
    fn default() -> Self {
        Self::Linear { gain: 0.0 }
    }
}

#[derive(Clone, Default)]
pub struct Filter {
    circuit: Circuit,
    damping: f32,
    /// The weights of the low-, band- and high-pass outputs.
    mix: [f32; 3],
    /// The voltages across the first and the second integrator's capacitor.
    charges: [f32; 2],
    /// The integrators' saturation. It lags by a step, which takes it out of the loop's longest chain.
    bends: [f32; 2],
}

impl Filter {
    pub fn set(&mut self, setting: Setting, analogue: &Analogue, steps_per_second: f32) {
        let per_hertz = PI / steps_per_second;
        let level = |bit_ratio| ladder(setting.cutoff.into(), 11, bit_ratio);
        self.circuit = match analogue.filter {
            Design::Switched { hertz: [low, high] } => Circuit::Linear {
                gain: ((low + (high - low) * level(2.0)) * per_hertz).tan(),
            },
            Design::Transistor(mut stages) => {
                let further_inputs = setting.routing.count_ones() as f32 - 1.0;
                stages.summer_gain /= 1.0 + stages.summer_load * further_inputs;
                let level = level(stages.cutoff_bit_ratio);
                let resistor = stages.transistor.at(level, per_hertz);
                Circuit::Bent { resistor, stages }
            }
        };
        self.damping = analogue.damping(setting.resonance);
        let is_on = [LOW_PASS, BAND_PASS, HIGH_PASS].map(|bit| setting.mode & bit != 0);
        self.mix = std::array::from_fn(|at| f32::from(is_on[at]) * analogue.filter_gains[at]);
    }

    /// Ends a decay before it reaches the subnormal numbers, which are slow.
    /// Returns whether the filter is at rest.
    pub fn settle(&mut self) -> bool {
        if self.charges.iter().all(|charge| charge.abs() < 1e-7) {
            (self.charges, self.bends) = ([0.0; 2], [0.0; 2]);
        }
        self.charges == [0.0; 2]
    }

    /// Adds the filtered `input` to `out`.
    #[inline(always)]
    pub fn run(&mut self, input: &[f32], out: &mut [f32]) {
        match self.circuit {
            Circuit::Linear { gain } => self.run_linear(input, out, gain),
            Circuit::Bent { resistor, stages } => self.run_bent(input, out, resistor, stages),
        }
    }

    /// The trapezoidal rule, solved for this step's outputs.
    #[inline(always)]
    fn run_linear(&mut self, input: &[f32], out: &mut [f32], gain: f32) {
        let (damping, mix, [mut first, mut second]) = (self.damping, self.mix, self.charges);
        let scale = 1.0 / (1.0 + gain * (gain + damping));
        let (feedback, band_gain) = (scale * (gain + damping), scale * gain);
        for (input, out) in input.iter().zip(out) {
            let error = -second - input;
            let high = error * scale - first * feedback;
            let band = error * band_gain + first * scale;
            let low = second + gain * band;
            *out += mix[0] * low - mix[1] * band + mix[2] * high;
            first += 2.0 * gain * high;
            second += 2.0 * gain * band;
        }
        self.charges = [first, second];
    }

    /// The same rule, with the loop taken as straight around its present voltages.
    #[inline(always)]
    fn run_bent(&mut self, input: &[f32], out: &mut [f32], resistor: Resistor, stages: Stages) {
        let (gain, damping, leak, mix) = (stages.summer_gain, self.damping, stages.leak, self.mix);
        let (swing, mut charges, mut bends) = (1.0 - leak, self.charges, self.bends);
        let loop_gain = gain * swing;
        for (input, out) in input.iter().zip(out) {
            // What an amplifier's output cannot follow appears at its input.
            let nodes = [0, 1].map(|stage| bends[stage] + leak * charges[stage]);
            let [band, low] = [0, 1].map(|stage| bends[stage] - swing * charges[stage]);
            // This is `gain * (damping * band - low - input)`, with the charges taken in last.
            let sum = gain * (damping * bends[0] - bends[1] - input)
                - loop_gain * damping * charges[0]
                + loop_gain * charges[1];
            bends = charges.map(|charge| stages.integrator.at(charge));
            let high = sum - stages.summer.at(sum);
            let flows = [resistor.flow(high, nodes[0]), resistor.flow(band, nodes[1])];
            let (first_gain, second_gain) = (
                flows[0].conductance * (0.5 * loop_gain),
                flows[1].conductance * (0.5 * swing),
            );
            let first = (flows[0].charge + first_gain * flows[1].charge)
                / (1.0 + first_gain * (damping + second_gain));
            let second = flows[1].charge - second_gain * first;
            charges = [charges[0] + first, charges[1] + second];
            // The outputs are those of the middle of the step.
            let (band_fall, low_fall) = (0.5 * swing * first, 0.5 * swing * second);
            let mixed = mix[0] * (low - low_fall)
                + mix[1] * (band - band_fall)
                + mix[2] * (high + gain * (low_fall - damping * band_fall));
            *out += mixed - stages.output.at(mixed);
        }
        (self.charges, self.bends) = (charges, bends);
    }
}
