//! What one voice of a followed chip sounds like at a moment.

use super::{Follower, SidState};
use crate::chips::sid::register::{self, ATTACK_DECAY, SUSTAIN_RELEASE};
use crate::chips::vic20;
use crate::time::{Clock, Hertz};

/// The release rate's bits of its register.
const RELEASE: u8 = 0x0F;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Waveform {
    Triangle,
    Sawtooth,
    #[default]
    Pulse,
    /// Ring-modulated.
    Metallic,
    Noise,
    Sample,
}

/// A voice's sound, before the chip's volume.
#[derive(Clone, Copy)]
pub struct VoiceSound {
    /// `None` while its oscillator stands still.
    pub hertz: Option<Hertz>,
    pub waveform: Waveform,
    /// The rates of its attack, decay and release, as the chip holds them.
    pub envelope: u16,
    /// From 0 to 1. It is 0 for a voice that does not reach the output.
    pub level: f32,
    /// Whether its gate is open. On a chip with no gates, whether it is on.
    pub is_held: bool,
}

impl Follower {
    pub fn sound(&self, voice: usize, clock: Clock) -> VoiceSound {
        match self {
            Self::Sid(sid) => sid_sound(sid, voice, clock),
            Self::Vic { registers, .. } => VoiceSound {
                hertz: registers
                    .is_on(voice)
                    .then(|| registers.hertz(voice, clock)),
                waveform: match voice {
                    vic20::NOISE => Waveform::Noise,
                    _ => Waveform::Pulse,
                },
                envelope: 0,
                level: registers.is_on(voice).into(),
                is_held: registers.is_on(voice),
            },
        }
    }
}

fn sid_sound(sid: &SidState, voice: usize, clock: Clock) -> VoiceSound {
    let has = |bits| sid.control(voice) & bits == bits;
    let is_heard = sid.reaches_output(voice) && !sid.is_flat(voice);
    let hertz = sid.frequency(voice).hertz(clock);
    VoiceSound {
        hertz: (sid.oscillates(voice) && hertz.0 > 0.0).then_some(hertz),
        waveform: if has(register::NOISE) {
            Waveform::Noise
        } else if has(register::TRIANGLE | register::RING) {
            Waveform::Metallic
        } else if has(register::PULSE) {
            Waveform::Pulse
        } else if has(register::SAWTOOTH) {
            Waveform::Sawtooth
        } else {
            Waveform::Triangle
        },
        envelope: u16::from_be_bytes([
            sid.of_voice(voice, ATTACK_DECAY),
            sid.of_voice(voice, SUSTAIN_RELEASE) & RELEASE,
        ]),
        level: f32::from(sid.level(voice) * u8::from(is_heard)) / f32::from(u8::MAX),
        is_held: has(register::GATE),
    }
}
