//! The VIC-20's sound registers.

use super::{RegisterTable, VoiceState};
use crate::audio::ChipState;
use crate::chips::vic20::*;
use crate::time::Clock;

fn registers(state: &ChipState) -> SoundRegisters {
    SoundRegisters(std::array::from_fn(|index| {
        state.registers[usize::from(FIRST_REGISTER) + index]
    }))
}

pub fn voices(chip: usize, state: &ChipState, clock: Clock) -> Vec<VoiceState> {
    let registers = registers(state);
    let voice = |channel| {
        let held = registers.is_on(channel) && registers.volume() > 0;
        let volume = if held { registers.volume() } else { 0 };
        VoiceState {
            chip,
            channel,
            waveform: VOICE_NAMES[channel],
            level: f64::from(volume) / f64::from(VOLUME),
            held,
            tone: (held && channel != NOISE)
                .then(|| registers.hertz(channel, clock).0 / clock.hertz().0),
        }
    };
    (0..VOICES).map(voice).collect()
}

/// Also in decimal, as listings give them.
pub fn table(state: &ChipState) -> RegisterTable {
    let registers = registers(state);
    let row = |voice: usize| {
        let address = 0x9000 + usize::from(FIRST_REGISTER) + voice;
        let (number, name, value) = (voice + 1, VOICE_NAMES[voice], registers.0[voice]);
        format!("{number} {name:<9}{value:02X}   {address},{value}")
    };
    RegisterTable {
        heading: "$900A      Hex  POKE".into(),
        voices: (0..VOICES).map(row).collect(),
        shared: vec![("Vol", format!("{:X}", registers.volume()))],
    }
}
