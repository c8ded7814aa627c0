//! The SID's registers.

use super::{RegisterTable, VoiceState};
use crate::audio::ChipState;
use crate::chips::sid::register::*;
use crate::hardware::SidChip;
use crate::listen::SidState;
use crate::time::Clock;

pub fn voices(chip: usize, state: &ChipState, clock: Clock) -> Vec<VoiceState> {
    let sid = SidState::holding(&state.registers);
    let voice = |channel| {
        let control = sid.control(channel);
        let level = state.levels[channel];
        let pitched = sid.oscillates(channel) && control & NOISE == 0;
        let hertz = sid.frequency(channel).hertz(clock);
        VoiceState {
            chip,
            channel,
            waveform: if state.plays_samples[channel] {
                "samples"
            } else {
                waveform(control)
            },
            level: f64::from(level) / f64::from(u8::MAX),
            held: control & GATE != 0,
            tone: (pitched && level > 0).then(|| hertz.0 / clock.hertz().0),
        }
    };
    (0..VOICES).map(voice).collect()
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

pub fn table(chip: &SidChip, state: &ChipState) -> RegisterTable {
    RegisterTable {
        heading: format!("${:04X}  Freq  Width  Ctrl  ADSR  Env", chip.address),
        voices: (0..VOICES)
            .map(|voice| voice_registers(state, voice))
            .collect(),
        shared: shared_registers(state),
    }
}

fn voice_registers(state: &ChipState, voice: usize) -> String {
    let sid = SidState::holding(&state.registers);
    format!(
        "{:<7}{:04X}  {:03X}    {:02X}    {:02X}{:02X}  {:02X}",
        voice + 1,
        sid.frequency(voice).0,
        sid.pulse_width(voice),
        sid.control(voice),
        sid.of_voice(voice, ATTACK_DECAY),
        sid.of_voice(voice, SUSTAIN_RELEASE),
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
