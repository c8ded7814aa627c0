//! The parts of the 6581's filter that are not linear.

use std::f32::consts::FRAC_1_SQRT_2;

use pulp::Simd;

use super::vector::Floats;

/// How far an amplifier falls short of a straight line as its output nears the supply's limits.
#[derive(Clone, Copy)]
pub struct Saturation {
    pub square: f32,
    pub cube: f32,
}

impl Saturation {
    /// The curve is known this far to each side, and level beyond.
    const REACH: f32 = 2.0;

    #[inline(always)]
    pub fn at<S: Simd>(self, voltage: Floats<S>) -> Floats<S> {
        let voltage = voltage.at_least(-Self::REACH).at_most(Self::REACH);
        voltage * voltage * voltage.mul_add(self.cube, self.square)
    }
}

/// What feeds an integrator: a transistor that the cutoff opens, beside a long one that is always open.
///
/// Two more transistors hold the gate between the cutoff's voltage and the signal's: its distance
/// from the supply is the root mean square of theirs. So the signal moves its own cutoff.
#[derive(Clone, Copy)]
pub struct Transistor {
    /// From the amplifiers' resting point up to the supply, less a threshold.
    pub headroom: f32,
    /// The cutoff converter's lowest and highest voltage.
    pub control: [f32; 2],
    /// The converter's output, from 0 to 1, at which the gate reaches its threshold.
    pub knee: f32,
    /// What this chip's converter gives more than the usual one.
    pub shift: f32,
    /// How far below the threshold some current still flows.
    pub tail: f32,
    /// The cutoff that the gate adds for each voice above its threshold.
    pub hertz_per_voice: f32,
    /// The cutoff from the long transistor alone.
    pub floor_hertz: f32,
}

impl Transistor {
    /// The gate's voltage above its threshold, as a series in the signal, at a converter output from 0 to 1.
    pub fn gate(&self, level: f32) -> [f32; 3] {
        let [low, high] = self.control;
        let gate_drop = |level: f32| {
            let control = low + (high - low) * level;
            ((self.headroom - control).powi(2) + self.headroom.powi(2)).sqrt() * FRAC_1_SQRT_2
        };
        let drop = gate_drop(level + self.shift);
        let slope = self.headroom / (2.0 * drop);
        [
            gate_drop(self.knee) - drop,
            slope,
            (slope * slope - 0.5) / (2.0 * drop),
        ]
    }

    /// Its channel, for an integrator that gains `per_hertz` in half a step.
    pub fn resistor(&self, per_hertz: f32) -> Resistor {
        Resistor {
            tail: self.tail,
            tail_curve: 0.25 / self.tail,
            strength: per_hertz * self.hertz_per_voice,
            floor: 2.0 * per_hertz * self.floor_hertz,
        }
    }
}

/// The channel of a [`Transistor`], at one clock.
#[derive(Clone, Copy)]
pub struct Resistor {
    tail: f32,
    tail_curve: f32,
    strength: f32,
    floor: f32,
}

/// The current through a [`Resistor`].
pub struct Conduction<S: Simd> {
    /// What passes in a step.
    pub charge: Floats<S>,
    /// What one voice more of signal would add to that.
    pub conductance: Floats<S>,
}

impl Resistor {
    /// The square law: the current is the difference of the squares of the gate's lead over each end.
    #[inline(always)]
    pub fn current<S: Simd>(
        &self,
        gate: &[Floats<S>; 3],
        signal: Floats<S>,
        node: Floats<S>,
    ) -> Conduction<S> {
        let gate = signal.mul_add(signal.mul_add(gate[2], gate[1]), gate[0] + self.tail);
        let (at_node, at_signal) = (self.opening(gate - node), self.opening(gate - signal));
        let conductance = (at_node + at_signal) * self.strength;
        Conduction {
            charge: conductance.mul_add(at_node - at_signal, (signal - node) * self.floor),
            conductance: conductance + self.floor,
        }
    }

    /// The lead where it is positive and zero elsewhere, with the corner rounded off.
    /// `lead` counts from the start of that corner.
    #[inline(always)]
    fn opening<S: Simd>(&self, lead: Floats<S>) -> Floats<S> {
        let lead = lead.at_least(0.0);
        let within = lead.at_most(2.0 * self.tail);
        // This is `lead - within + within² * tail_curve`.
        within.mul_add(within.mul_add(self.tail_curve, -1.0), lead)
    }
}
