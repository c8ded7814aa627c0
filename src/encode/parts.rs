//! Names for the tracks and staves of files of notes.

use crate::analysis::notes::{Contour, Instrument, InstrumentRole, Track, Transcript, Waveform};

/// As in `Voice 2`, or `SID 2 voice 1` where there are several chips.
pub fn voice_name(track: &Track, transcript: &Transcript) -> String {
    let has_chips = transcript.tracks.iter().any(|track| track.chip > 0);
    let (chip, voice) = (track.chip + 1, track.channel + 1);
    match (has_chips, track.is_samples) {
        (false, false) => match track.name {
            Some(name) => format!("Voice {voice} ({name})"),
            None => format!("Voice {voice}"),
        },
        (false, true) => "Samples".into(),
        (true, false) => format!("SID {chip} voice {voice}"),
        (true, true) => format!("SID {chip} samples"),
    }
}

fn role_name(role: InstrumentRole) -> &'static str {
    match role {
        InstrumentRole::Lead => "lead",
        InstrumentRole::Chords => "chords",
        InstrumentRole::Bass => "bass",
    }
}

/// As in `plucked pulse bass`. No two instruments have the same.
pub fn instrument_name(instrument: Instrument) -> String {
    let contour = match instrument.contour {
        Contour::Sustained => "",
        Contour::Plucked => "plucked ",
        Contour::Swelling => "swelling ",
    };
    let waveform = match instrument.waveform {
        Waveform::Triangle => "triangle",
        Waveform::Sawtooth => "sawtooth",
        Waveform::Pulse => "pulse",
        Waveform::Metallic => "ring-modulated",
        Waveform::Noise => "noise",
        Waveform::Sample => "sampled",
    };
    format!("{contour}{waveform} {}", role_name(instrument.role))
}
