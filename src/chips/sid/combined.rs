//! What comes out when several of triangle, sawtooth and pulse are selected at once.
//!
//! The waveforms share twelve lines, so a line is high only if all of them drive it high.
//! The selectors also join each line to its neighbours, and the low ones drag it down. Here
//! that drag falls off geometrically with distance, and a line stays high while the sum is
//! under its strength.

use std::sync::OnceLock;

use super::register::{PULSE, SAWTOOTH, TRIANGLE};
use super::wave::triangle;
use crate::album::SidModel;

const LINES: usize = 12;

/// The output for each value of the phase's top twelve bits, while any pulse is high.
pub type Table = [u16; 1 << LINES];

struct Coupling {
    /// The share of a drag that reaches the next line up, and the next line down.
    upwards: f32,
    downwards: f32,
    /// The drag that a high line withstands.
    strength: f32,
}

const fn coupling(upwards: f32, downwards: f32, strength: f32) -> Coupling {
    Coupling {
        upwards,
        downwards,
        strength,
    }
}

/// For each model: sawtooth and triangle, pulse and triangle, pulse and sawtooth, all three.
/// Fitted to readings of OSC3 on real chips.
const COUPLINGS: [[Coupling; 4]; 2] = [
    [
        coupling(0.3, 0.1, 0.041),
        coupling(0.9, 1.0, 2.463),
        coupling(1.0, 1.0, 3.27),
        coupling(0.8, 0.8, 1.053),
    ],
    [
        coupling(0.5, 0.5, 0.519),
        coupling(0.6, 0.7, 1.053),
        coupling(0.7, 0.8, 1.398),
        coupling(0.7, 1.0, 1.398),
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
        let held = |line: usize| u16::from(drag[line] < self.strength) << line;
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
            (true, false, _) => (1, triangle),
            (true, true, false) => (2, |top| top),
            (true, true, true) => (3, |top| top & top << 1),
        };
    let coupling = &COUPLINGS[model as usize][mix];
    TABLES[model as usize][mix]
        .get_or_init(|| std::array::from_fn(|top| coupling.settle(driven(top as u32))))
}
