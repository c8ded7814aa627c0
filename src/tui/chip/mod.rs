//! What a sound chip's registers mean. Nothing else on the screen knows one chip from another.

mod sid;
mod vic20;

use crate::album::Tune;
use crate::audio::ChipState;
use crate::hardware::Hardware;
use crate::pitch::Pitch;
use crate::time::{Hertz, Standard};

/// What a voice is doing at one moment.
#[derive(Clone, Copy)]
pub struct VoiceState {
    /// Counted from 0.
    pub chip: usize,
    /// Its mute key, from 0. Voices of different chips share one.
    pub channel: usize,
    pub waveform: &'static str,
    /// The envelope, from 0 to 1.
    pub level: f64,
    /// Whether the note is held, and not yet released.
    pub held: bool,
    /// Its frequency as a share of the chip's clock, if it is sounding and has a pitch.
    tone: Option<f64>,
}

impl VoiceState {
    pub fn hertz(&self, tune: &Tune, standard: Standard) -> Option<Hertz> {
        Some(Hertz(self.tone? * tune.clock(standard).hertz().0))
    }

    pub fn pitch(&self, tune: &Tune, heard_on: Standard) -> Option<Pitch> {
        Pitch::of(
            self.hertz(tune, tune.standard)?,
            self.hertz(tune, heard_on)?,
        )
    }
}

/// Chips that have no state yet are at rest.
fn each_state(tune: &Tune, states: &[ChipState]) -> impl Iterator<Item = ChipState> {
    (0..tune.hardware.chip_count()).map(|chip| states.get(chip).copied().unwrap_or_default())
}

/// Every voice of every chip.
pub fn voices(tune: &Tune, states: &[ChipState]) -> Vec<VoiceState> {
    let (states, clock) = (each_state(tune, states), tune.clock(tune.standard));
    let of_chip = match tune.hardware {
        Hardware::C64(_) | Hardware::RareC64(..) => sid::voices,
        Hardware::Vic20(_) => vic20::voices,
    };
    states
        .enumerate()
        .flat_map(|(chip, state)| of_chip(chip, &state, clock))
        .collect()
}

/// One chip's registers, in hexadecimal.
pub struct RegisterTable {
    pub heading: String,
    pub voices: Vec<String>,
    /// The registers that belong to no voice, each with its name.
    pub shared: Vec<(&'static str, String)>,
}

pub fn register_tables(tune: &Tune, states: &[ChipState]) -> Vec<RegisterTable> {
    let states = each_state(tune, states);
    match &tune.hardware {
        Hardware::C64(sids) | Hardware::RareC64(sids, _) => (sids.iter().zip(states))
            .map(|(chip, state)| sid::table(chip, &state))
            .collect(),
        Hardware::Vic20(_) => states.map(|state| vic20::table(&state)).collect(),
    }
}
