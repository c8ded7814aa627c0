//! The SID's filter: a summer and two integrators in a loop, stepped once in eight cycles.
//!
//! Each of the three is an inverting amplifier of low gain. Voltages are in voices, and count
//! from the point at which such an amplifier rests. `lanes` runs these steps.

use std::f32::consts::PI;

use pulp::Simd;

use super::analogue::{Analogue, Design, Stages, ladder};
use super::transistor::Resistor;
use super::vector::Floats;
use crate::chips::sid::register::{
    BAND_PASS, CUTOFF_HIGH, CUTOFF_LOW, HIGH_PASS, LOW_PASS, MODE_VOLUME, RESONANCE_ROUTING,
    VOICE_3_OFF, VOLUME, WRITABLE,
};

/// The registers that set the filter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FilterRegisters {
    pub cutoff: u16,
    pub resonance: u8,
    /// A bit for each input that goes through the filter.
    pub routing: u8,
    /// The mode bits of the volume register.
    pub mode: u8,
}

impl FilterRegisters {
    pub fn new(registers: &[u8; WRITABLE]) -> Self {
        let register = |number: u8| registers[usize::from(number)];
        Self {
            cutoff: u16::from(register(CUTOFF_HIGH)) << 3 | u16::from(register(CUTOFF_LOW) & 7),
            resonance: register(RESONANCE_ROUTING) >> 4,
            routing: register(RESONANCE_ROUTING) & 0x0F,
            mode: register(MODE_VOLUME) & !VOLUME,
        }
    }

    pub fn is_filtered(self, voice: usize) -> bool {
        self.routing >> voice & 1 != 0
    }

    /// Whether a voice reaches the filter or the mixer.
    pub fn is_connected(self, voice: usize) -> bool {
        voice != 2 || self.mode & VOICE_3_OFF == 0 || self.is_filtered(voice)
    }

    /// The weights of the low-, band- and high-pass outputs, or 0 for one that is off.
    pub fn outputs(self, weights: [f32; 3]) -> [f32; 3] {
        let is_on = [LOW_PASS, BAND_PASS, HIGH_PASS].map(|bit| self.mode & bit != 0);
        std::array::from_fn(|output| f32::from(is_on[output]) * weights[output])
    }

    /// How many signals the mixer takes: the inputs that go round the filter, and its outputs.
    pub fn mixer_inputs(self) -> u32 {
        let cut_off = u8::from(self.mode & VOICE_3_OFF != 0) << 2;
        let direct = !(self.routing | cut_off) & 0x0F;
        (direct | self.mode & (LOW_PASS | BAND_PASS | HIGH_PASS)).count_ones()
    }
}

/// What the registers make of a circuit: five numbers of its own kind, and then the weights of
/// the low-, band- and high-pass outputs.
pub type Coefficients<T = f32> = [T; 8];

/// The voltages across the two integrators' capacitors, and then those integrators' saturation.
/// That lags by a step, which takes it out of the loop's longest chain.
pub type Voltages<T = f32> = [T; 4];

/// One chip's filter at one clock.
#[derive(Clone, Copy)]
pub enum Circuit {
    Linear(LinearCircuit),
    Bent(BentCircuit),
}

impl Circuit {
    pub fn new(analogue: &Analogue, steps_per_second: f32) -> Self {
        let per_hertz = PI / steps_per_second;
        match analogue.filter {
            Design::Switched { hertz } => Self::Linear(LinearCircuit {
                angles: hertz.map(|hertz| hertz * per_hertz),
            }),
            Design::Transistor(stages) => Self::Bent(BentCircuit {
                resistor: stages.transistor.resistor(per_hertz),
                stages,
            }),
        }
    }

    /// Sets the coefficients that the cutoff, the resonance and the routing decide.
    pub fn tune(&self, registers: FilterRegisters, analogue: &Analogue, out: &mut Coefficients) {
        let level = |bit_ratio| ladder(registers.cutoff.into(), 11, bit_ratio);
        let damping = analogue.damping(registers.resonance);
        out[..5].copy_from_slice(&match self {
            Self::Linear(LinearCircuit {
                angles: [low, high],
            }) => {
                // An integrator's gain over half a step.
                let gain = (low + (high - low) * level(2.0)).tan();
                let scale = 1.0 / (1.0 + gain * (gain + damping));
                let feedback = scale * (gain + damping);
                [gain, 2.0 * gain, scale, feedback, scale * gain]
            }
            Self::Bent(BentCircuit { stages, .. }) => {
                let further_inputs = registers.routing.count_ones() as f32 - 1.0;
                let gain = stages.summer_gain / (1.0 + stages.summer_load * further_inputs);
                let gate = stages.transistor.gate(level(stages.cutoff_bit_ratio));
                [gate[0], gate[1], gate[2], gain, damping]
            }
        });
    }
}

/// Sets the coefficients that the mode decides.
pub fn select_outputs(registers: FilterRegisters, analogue: &Analogue, out: &mut Coefficients) {
    out[5..].copy_from_slice(&registers.outputs(analogue.filter_gains));
}

/// A circuit's equations.
pub trait Integrator: Copy {
    /// Moves each lane on by a step, and returns what the mixer takes from it.
    fn step<S: Simd>(
        &self,
        coefficients: &Coefficients<Floats<S>>,
        voltages: &mut Voltages<Floats<S>>,
        input: Floats<S>,
    ) -> Floats<S>;
}

/// The 8580's filter.
#[derive(Clone, Copy)]
pub struct LinearCircuit {
    /// The lowest and the highest cutoff, in radians for half a step.
    angles: [f32; 2],
}

impl Integrator for LinearCircuit {
    /// The trapezoidal rule, solved for this step's outputs.
    #[inline(always)]
    fn step<S: Simd>(
        &self,
        coefficients: &Coefficients<Floats<S>>,
        [first, second, ..]: &mut Voltages<Floats<S>>,
        input: Floats<S>,
    ) -> Floats<S> {
        let [gain, twice_gain, scale, feedback, band_gain, mix @ ..] = *coefficients;
        let error = *second + input;
        let inverted_high = error.mul_add(scale, *first * feedback);
        let band = error.negated_mul_add(band_gain, *first * scale);
        let low = gain.mul_add(band, *second);
        *first = twice_gain.negated_mul_add(inverted_high, *first);
        *second = twice_gain.mul_add(band, *second);
        mix[2].negated_mul_add(inverted_high, mix[1].negated_mul_add(band, mix[0] * low))
    }
}

/// The 6581's filter.
#[derive(Clone, Copy)]
pub struct BentCircuit {
    resistor: Resistor,
    stages: Stages,
}

impl Integrator for BentCircuit {
    /// The same rule, with the loop taken as straight around its present voltages.
    #[inline(always)]
    fn step<S: Simd>(
        &self,
        coefficients: &Coefficients<Floats<S>>,
        voltages: &mut Voltages<Floats<S>>,
        input: Floats<S>,
    ) -> Floats<S> {
        let Self { resistor, stages } = self;
        let [gate @ .., gain, damping, low_mix, band_mix, high_mix] = coefficients;
        let (gain, damping, swing) = (*gain, *damping, 1.0 - stages.leak);
        let [first, second, first_bend, second_bend] = *voltages;
        let band = first.negated_mul_add(swing, first_bend);
        let low = second.negated_mul_add(swing, second_bend);
        // This is `gain * (damping * band - low - input)`, with the charges taken in last.
        let known = gain * (damping * first_bend - second_bend - input);
        let sum = first
            .negated_mul_add(damping, second)
            .mul_add(gain * swing, known);
        let high = sum - stages.summer.at(sum);
        // What an amplifier's output cannot follow appears at its input.
        let into_first = resistor.current(gate, high, band + first);
        let into_second = resistor.current(gate, band, low + second);
        let first_gain = into_first.conductance * (gain * (0.5 * swing));
        let second_gain = into_second.conductance * (0.5 * swing);
        let first_rise = first_gain.mul_add(into_second.charge, into_first.charge)
            / first_gain.mul_add(damping + second_gain, 1.0);
        let second_rise = second_gain.negated_mul_add(first_rise, into_second.charge);
        *voltages = [
            first + first_rise,
            second + second_rise,
            stages.integrator.at(first),
            stages.integrator.at(second),
        ];
        // The outputs are those of the middle of the step.
        let high = first_rise
            .negated_mul_add(damping, second_rise)
            .mul_add(gain * (0.5 * swing), high);
        let band = first_rise.negated_mul_add(0.5 * swing, band);
        let low = second_rise.negated_mul_add(0.5 * swing, low);
        let mixed = high.mul_add(*high_mix, band.mul_add(*band_mix, low * *low_mix));
        mixed - stages.output.at(mixed)
    }
}
