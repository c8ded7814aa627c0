//! What a sound chip's registers mean. Nothing else on the screen knows one chip from another.

use crate::album::{SidChip, Tune};
use crate::audio::ChipState;
use crate::chips::sid::Frequency;
use crate::chips::sid::register::*;
use crate::pitch::Pitch;
use crate::time::{Hertz, Standard};

/// The scope and mute key of samples, which come after those of the voices.
pub const SAMPLE_CHANNEL: usize = VOICES;

#[derive(Clone, Copy)]
pub struct Voice {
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

impl Voice {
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

/// Every voice of every chip. Chips that have no state yet are at rest.
pub fn voices(tune: &Tune, states: &[ChipState]) -> Vec<Voice> {
    let clock = tune.clock(tune.standard);
    let voice = |state: &ChipState, channel| {
        let control = byte(state, channel, CONTROL);
        let level = state.levels[channel];
        let pitched = control & WAVEFORM != 0 && control & (NOISE | TEST) == 0;
        let hertz = Frequency(word(state, channel, FREQUENCY_LOW)).hertz(clock);
        Voice {
            channel,
            waveform: waveform(control),
            level: f64::from(level) / f64::from(u8::MAX),
            held: control & GATE != 0,
            tone: (pitched && level > 0).then(|| hertz.0 / clock.hertz().0),
        }
    };
    let states =
        (0..tune.hardware.sids().len()).map(|chip| states.get(chip).copied().unwrap_or_default());
    states
        .flat_map(|state| (0..VOICES).map(move |channel| voice(&state, channel)))
        .collect()
}

fn waveform(control: u8) -> &'static str {
    match (control & WAVEFORM) >> 4 {
        0 => "",
        1 if control & RING != 0 => "ring",
        1..8 if control & SYNC != 0 => "sync",
        1 => "triangle",
        2 => "sawtooth",
        3 => "saw+tri",
        4 => "pulse",
        5 => "pul+tri",
        6 => "pul+saw",
        7 => "p+s+t",
        _ => "noise",
    }
}

/// One chip's registers, in hexadecimal.
pub struct RegisterTable {
    pub heading: String,
    pub voices: Vec<String>,
    /// The registers that belong to no voice, each with its name.
    pub shared: Vec<(&'static str, String)>,
}

pub fn register_tables(tune: &Tune, states: &[ChipState]) -> Vec<RegisterTable> {
    let table = |(index, chip): (usize, &SidChip)| {
        let state = states.get(index).copied().unwrap_or_default();
        RegisterTable {
            heading: format!("${:04X}  Freq  Width  Ctrl  ADSR  Env", chip.address),
            voices: (0..VOICES)
                .map(|voice| voice_registers(&state, voice))
                .collect(),
            shared: shared_registers(&state),
        }
    };
    tune.hardware.sids().iter().enumerate().map(table).collect()
}

fn voice_registers(state: &ChipState, voice: usize) -> String {
    format!(
        "{:<7}{:04X}  {:03X}    {:02X}    {:04X}  {:02X}",
        voice + 1,
        word(state, voice, FREQUENCY_LOW),
        word(state, voice, PULSE_WIDTH_LOW) & 0xFFF,
        byte(state, voice, CONTROL),
        word(state, voice, ATTACK_DECAY).swap_bytes(),
        state.levels[voice],
    )
}

fn shared_registers(state: &ChipState) -> Vec<(&'static str, String)> {
    let [low, high, routing, mode] = [CUTOFF_LOW, CUTOFF_HIGH, RESONANCE_ROUTING, MODE_VOLUME]
        .map(|register| state.registers[usize::from(register)]);
    let flags = |value: u8, letters: [(u8, char); 3]| {
        String::from_iter(letters.map(|(bit, letter)| if value & bit != 0 { letter } else { '-' }))
    };
    let routed = flags(routing, [(1, '1'), (2, '2'), (4, '3')]);
    let passed = flags(mode, [(LOW_PASS, 'L'), (BAND_PASS, 'B'), (HIGH_PASS, 'H')]);
    vec![
        ("Filt", format!("{routed} {passed}")),
        (
            "Cut",
            format!("{:03X}", u16::from(high) << 3 | u16::from(low & 7)),
        ),
        ("Res", format!("{:X}", routing >> 4)),
        ("Vol", format!("{:X}", mode & VOLUME)),
    ]
}

fn byte(state: &ChipState, voice: usize, offset: u8) -> u8 {
    state.registers[voice * usize::from(PER_VOICE) + usize::from(offset)]
}

fn word(state: &ChipState, voice: usize, offset: u8) -> u16 {
    u16::from_le_bytes([byte(state, voice, offset), byte(state, voice, offset + 1)])
}
