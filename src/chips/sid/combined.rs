//! What comes out when several of triangle, sawtooth and pulse are selected at once.
//!
//! The waveforms share twelve lines, so a line is high only if all of them drive it high.
//! The selectors also join each line to its neighbours, and the low ones drag it down. Here
//! that drag falls off geometrically with distance, and a line stays high while the sum is
//! under its own strength.

use std::sync::OnceLock;

use pulp::Scalar;

use super::register::{PULSE, SAWTOOTH, TRIANGLE};
use super::wave::triangle;
use super::words::Words;
use crate::hardware::SidModel;

const LINES: usize = 12;
/// OSC3 does not show the lowest lines, so they are given the strength of the next.
const HIDDEN: usize = 4;

/// The output for each value of the phase's top twelve bits, while any pulse is high.
pub type Table = [u16; 1 << LINES];

struct Coupling {
    /// The share of a drag that reaches the next line up, and the next line down.
    upwards: f32,
    downwards: f32,
    /// The drag that each line withstands, from the lowest that OSC3 shows.
    strengths: [f32; LINES - HIDDEN],
}

const fn coupling(upwards: f32, downwards: f32, strengths: [f32; LINES - HIDDEN]) -> Coupling {
    Coupling {
        upwards,
        downwards,
        strengths,
    }
}

/// For each model: sawtooth and triangle, pulse and triangle, pulse and sawtooth, all three.
/// Fitted to readings of OSC3 on real chips.
#[rustfmt::skip]
const COUPLINGS: [[Coupling; 4]; 2] = [
    [
        coupling(0.6, 0.4, [0.366, 0.585, 0.593, 0.601, 0.527, 0.492, 0.0, 0.0]),
        coupling(0.9, 1.0, [2.876, 4.736, 2.56, 2.557, 2.493, 2.445, 2.463, 2.416]),
        coupling(0.9, 0.8, [1.438, 1.806, 1.887, 2.124, 2.145, 2.183, 2.233, 0.0]),
        coupling(0.9, 0.9, [1.4, 1.417, 2.438, 1.765, 2.225, 1.863, 1.851, 0.0]),
    ],
    [
        coupling(0.5, 0.7, [1.529, 1.106, 0.885, 0.709, 1.01, 0.568, 0.705, 0.427]),
        coupling(0.7, 1.0, [2.262, 3.555, 2.297, 2.222, 1.514, 1.544, 1.473, 1.398]),
        coupling(0.7, 0.9, [2.291, 2.484, 1.646, 1.677, 1.314, 1.396, 1.346, 1.305]),
        coupling(0.6, 1.0, [5.898, 5.403, 2.411, 2.377, 1.115, 1.106, 1.064, 0.768]),
    ],
];

impl Coupling {
    fn settle(&self, driven: u32) -> u16 {
        let low = |line: usize| (!driven >> line & 1) as f32;
        let mut drag = [0.0; LINES];
        let (mut from_below, mut from_above) = (0.0, 0.0);
        for (rising, falling) in (0..LINES).zip((0..LINES).rev()) {
            drag[rising] += from_below;
            drag[falling] += from_above;
            from_below = (from_below + low(rising)) * self.upwards;
            from_above = (from_above + low(falling)) * self.downwards;
        }
        let strength = |line: usize| self.strengths[line.saturating_sub(HIDDEN)];
        let held = |line: usize| u16::from(drag[line] < strength(line)) << line;
        (0..LINES).map(held).sum::<u16>() & driven as u16
    }
}

/// The table for a control value that selects at least two of the three. Built on first use.
pub fn table(model: SidModel, control: u8) -> &'static Table {
    static TABLES: [[OnceLock<Table>; 4]; 2] = [const { [const { OnceLock::new() }; 4] }; 2];
    let selected = |bit: u8| control & bit != 0;
    let (mix, driven): (usize, fn(u32) -> u32) =
        match (selected(PULSE), selected(SAWTOOTH), selected(TRIANGLE)) {
            // The sawtooth stops the triangle from folding, which leaves it a doubled ramp.
            (false, ..) => (0, |top| top & top << 1),
            (true, false, _) => (1, |top| triangle(Words::splat(Scalar, top)).lanes),
            (true, true, false) => (2, |top| top),
            (true, true, true) => (3, |top| top & top << 1),
        };
    let coupling = &COUPLINGS[model as usize][mix];
    TABLES[model as usize][mix]
        .get_or_init(|| std::array::from_fn(|top| coupling.settle(driven(top as u32))))
}
