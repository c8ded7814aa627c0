//! The nearest sounds of General MIDI.

use crate::analysis::notes::{Contour, Drum, Instrument, InstrumentRole, Waveform};
use crate::pitch::Note;

/// Channel 10, counted from 0.
pub const DRUM_CHANNEL: u8 = 9;

// Programs, counted from 0 as in the file.
const VIBRAPHONE: u8 = 11;
const TUBULAR_BELLS: u8 = 14;
const CLAVINET: u8 = 7;
const HARPSICHORD: u8 = 6;
const OVERDRIVEN_GUITAR: u8 = 29;
const FINGERED_BASS: u8 = 33;
const SYNTH_BASS_1: u8 = 38;
const SYNTH_BASS_2: u8 = 39;
const SYNTH_STRINGS: u8 = 50;
const FLUTE: u8 = 73;
const SQUARE_LEAD: u8 = 80;
const SAWTOOTH_LEAD: u8 = 81;
const WARM_PAD: u8 = 89;

pub fn melodic_channels() -> impl Iterator<Item = u8> + Clone {
    (0..16).filter(|&channel| channel != DRUM_CHANNEL)
}

pub fn program(instrument: Instrument) -> u8 {
    let is_bass = instrument.role == InstrumentRole::Bass;
    match (instrument.waveform, instrument.contour) {
        (Waveform::Sample, _) => OVERDRIVEN_GUITAR,
        (Waveform::Triangle, _) if is_bass => FINGERED_BASS,
        (Waveform::Sawtooth, _) if is_bass => SYNTH_BASS_1,
        _ if is_bass => SYNTH_BASS_2,
        (Waveform::Metallic, _) => TUBULAR_BELLS,
        (Waveform::Triangle, Contour::Plucked) => VIBRAPHONE,
        (Waveform::Triangle, _) => FLUTE,
        (Waveform::Sawtooth, Contour::Plucked) => HARPSICHORD,
        (Waveform::Sawtooth, Contour::Swelling) => SYNTH_STRINGS,
        (Waveform::Sawtooth, Contour::Sustained) => SAWTOOTH_LEAD,
        (_, Contour::Plucked) => CLAVINET,
        (_, Contour::Swelling) => WARM_PAD,
        (_, Contour::Sustained) => SQUARE_LEAD,
    }
}

pub fn key(drum: Drum) -> Note {
    Note(match drum {
        Drum::Kick => 36,
        Drum::Snare => 38,
        Drum::ClosedHat => 42,
        Drum::LowTom => 45,
        Drum::OpenHat => 46,
        Drum::Crash => 49,
        Drum::HighTom => 50,
    })
}
