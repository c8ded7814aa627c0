//! The SID's register numbers and control bits.

use std::ops::RangeInclusive;

pub const VOICES: usize = 3;
/// Each voice has this many registers, starting at its number times this.
pub const PER_VOICE: u8 = 7;
/// The registers below this number can be written.
pub const WRITABLE: usize = 25;

// Offsets within a voice.
pub const FREQUENCY_LOW: u8 = 0;
pub const FREQUENCY_HIGH: u8 = 1;
pub const PULSE_WIDTH_LOW: u8 = 2;
pub const PULSE_WIDTH_HIGH: u8 = 3;
pub const CONTROL: u8 = 4;
pub const ATTACK_DECAY: u8 = 5;
pub const SUSTAIN_RELEASE: u8 = 6;

pub const CUTOFF_LOW: u8 = 0x15;
pub const CUTOFF_HIGH: u8 = 0x16;
/// Resonance in the high four bits. Bits 0 to 2 send a voice through the filter.
pub const RESONANCE_ROUTING: u8 = 0x17;
pub const MODE_VOLUME: u8 = 0x18;
pub const PADDLE_X: u8 = 0x19;
pub const OSC3: u8 = 0x1B;
pub const ENV3: u8 = 0x1C;
pub const READABLE: RangeInclusive<u8> = PADDLE_X..=ENV3;

// Bits of CONTROL.
pub const GATE: u8 = 0x01;
pub const SYNC: u8 = 0x02;
pub const RING: u8 = 0x04;
pub const TEST: u8 = 0x08;
pub const TRIANGLE: u8 = 0x10;
pub const SAWTOOTH: u8 = 0x20;
pub const PULSE: u8 = 0x40;
pub const NOISE: u8 = 0x80;
pub const WAVEFORM: u8 = 0xF0;

// Bits of MODE_VOLUME.
pub const VOLUME: u8 = 0x0F;
pub const LOW_PASS: u8 = 0x10;
pub const BAND_PASS: u8 = 0x20;
pub const HIGH_PASS: u8 = 0x40;
/// Silences voice 3, unless it goes through the filter.
pub const VOICE_3_OFF: u8 = 0x80;

/// The voice that a register belongs to, counted from 0, and its offset within that voice.
pub fn of_voice(register: u8) -> Option<(usize, u8)> {
    (register < CUTOFF_LOW).then_some((usize::from(register / PER_VOICE), register % PER_VOICE))
}
