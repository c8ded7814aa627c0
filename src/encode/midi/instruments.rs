//! The nearest sounds of General MIDI.

use std::collections::BTreeMap;

use super::arrangement::Placed;
use crate::analysis::notes::{Contour, Drum, Timbre, Waveform};
use crate::pitch::Note;

/// A part whose middle note is below this is a bass.
const BASS: Note = Note(48);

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

pub fn is_bass(notes: &[&Placed]) -> bool {
    let pitches = || notes.iter().flat_map(|placed| placed.event.sound.notes());
    pitches().filter(|&&note| note < BASS).count() * 2 > pitches().count()
}

pub fn program(timbre: Timbre, is_bass: bool) -> u8 {
    match (timbre.waveform, timbre.contour) {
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

pub fn commonest_timbre(notes: &[&Placed]) -> Timbre {
    let mut counts = BTreeMap::<Timbre, usize>::new();
    for placed in notes {
        *counts.entry(placed.event.timbre).or_default() += 1;
    }
    let commonest = counts.into_iter().max_by_key(|&(_, count)| count);
    commonest.map(|(timbre, _)| timbre).unwrap_or_default()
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
