//! The parts of the 6581's filter that are not linear.

use std::f32::consts::FRAC_1_SQRT_2;

/// Comparisons, since `f32::max` spends time on NaN in the filter's longest chain.
#[inline(always)]
fn limit(value: f32, low: f32, high: f32) -> f32 {
    let value = if value > low { value } else { low };
    if value < high { value } else { high }
}

/// How far an amplifier falls short of a straight line as its output nears the supply's limits.
#[derive(Clone, Copy)]
pub struct Bend {
    pub square: f32,
    pub cube: f32,
}

impl Bend {
    /// The curve is known this far to each side, and level beyond.
    const REACH: f32 = 2.0;

    #[inline(always)]
    pub fn at(self, voltage: f32) -> f32 {
        let voltage = limit(voltage, -Self::REACH, Self::REACH);
        voltage * voltage * (self.square + self.cube * voltage)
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
    /// How far below the threshold some current still flows.
    pub tail: f32,
    /// The cutoff that the gate adds for each voice above its threshold.
    pub hertz_per_voice: f32,
    /// The cutoff from the long transistor alone.
    pub floor_hertz: f32,
}

impl Transistor {
    /// At a converter output from 0 to 1, for an integrator that gains `per_hertz` in half a step.
    pub fn at(&self, level: f32, per_hertz: f32) -> Resistor {
        let [low, high] = self.control;
        let gate_drop = |level: f32| {
            let control = low + (high - low) * level;
            (self.headroom - control).hypot(self.headroom) * FRAC_1_SQRT_2
        };
        let drop = gate_drop(level);
        let slope = self.headroom / (2.0 * drop);
        Resistor {
            gate: [
                gate_drop(self.knee) - drop,
                slope,
                (slope * slope - 0.5) / (2.0 * drop),
            ],
            tail: self.tail,
            tail_curve: 0.25 / self.tail,
            strength: per_hertz * self.hertz_per_voice,
            floor: 2.0 * per_hertz * self.floor_hertz,
        }
    }
}

/// A [`Transistor`] at one cutoff.
#[derive(Clone, Copy)]
pub struct Resistor {
    /// The gate's voltage above its threshold, as a series in the signal.
    gate: [f32; 3],
    tail: f32,
    tail_curve: f32,
    strength: f32,
    floor: f32,
}

pub struct Flow {
    /// What passes in a step.
    pub charge: f32,
    /// What one voice more of signal would add to that.
    pub conductance: f32,
}

impl Resistor {
    /// The square law: the current is the difference of the squares of the gate's lead over each end.
    #[inline(always)]
    pub fn flow(&self, signal: f32, node: f32) -> Flow {
        let gate = (self.gate[0] + self.gate[1] * signal) + self.gate[2] * (signal * signal);
        let (at_node, at_signal) = (self.opening(gate - node), self.opening(gate - signal));
        let conductance = (at_node + at_signal) * self.strength;
        Flow {
            charge: conductance * (at_node - at_signal) + self.floor * (signal - node),
            conductance: conductance + self.floor,
        }
    }

    /// The lead where it is positive and zero elsewhere, with the corner rounded off.
    #[inline(always)]
    fn opening(&self, lead: f32) -> f32 {
        let within = limit(lead + self.tail, 0.0, 2.0 * self.tail);
        let beyond = lead - self.tail;
        within * within * self.tail_curve + if beyond > 0.0 { beyond } else { 0.0 }
    }
}
