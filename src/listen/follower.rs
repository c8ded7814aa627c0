//! A sound chip of either kind, followed through a log. All that listens knows chips only by this.

use super::sid_state::SidState;
use crate::chips::sid::register::{self, CONTROL, GATE};
use crate::chips::vic20;
use crate::hardware::Hardware;
use crate::log::Write;
use crate::time::Cycle;

/// What a register is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RegisterUse {
    Volume,
    /// What starts and stops a voice. `shape` is as much of the value as comes again when the music does.
    Gate {
        voice: usize,
        shape: u8,
    },
    Envelope {
        voice: usize,
    },
    Pitch {
        voice: usize,
    },
    Colour,
}

/// What a write did.
#[derive(Clone, Copy)]
pub struct WriteOutcome {
    pub role: RegisterUse,
    pub changes: bool,
    pub moves_volume: bool,
    /// The voice on which it starts a note.
    pub strikes: Option<usize>,
}

/// What a voice's registers hold.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct VoiceSetting {
    /// The number that sets its pitch.
    pub pitch: u16,
    pub is_held: bool,
    pub has_waveform: bool,
    pub is_noise: bool,
    /// Its control, envelope and filter registers.
    timbre: u32,
    pulse_width: u16,
}

impl VoiceSetting {
    /// All but the pulse width, whose sweep may be left running by whatever played before.
    pub fn sound(self) -> u64 {
        u64::from(self.timbre) << 16 | u64::from(self.pitch)
    }
}

/// The registers and envelopes of one sound chip.
#[derive(Clone)]
pub enum Follower {
    Sid(SidState),
    /// It has no gates, so each new value of a voice that is on counts as a note.
    Vic {
        registers: vic20::SoundRegisters,
        /// Whether it has sounded lately. A blip can come and go between two looks.
        has_sounded: bool,
    },
}

impl Follower {
    /// Any one of a computer's chips, at rest.
    pub fn new(hardware: &Hardware) -> Self {
        match hardware {
            Hardware::C64(_) | Hardware::RareC64(..) => Self::Sid(SidState::default()),
            Hardware::Vic20(_) => Self::Vic {
                registers: vic20::SoundRegisters::default(),
                has_sounded: false,
            },
        }
    }

    pub fn all_of(hardware: &Hardware) -> Vec<Self> {
        vec![Self::new(hardware); hardware.chip_count()]
    }

    pub fn voices(&self) -> usize {
        match self {
            Self::Sid(_) => register::VOICES,
            Self::Vic { .. } => vic20::VOICES,
        }
    }

    #[inline]
    pub fn role(&self, write: &Write) -> RegisterUse {
        let shape = write.value;
        match self {
            Self::Sid(_) => match register::of_voice(write.register) {
                Some((voice, ..=register::FREQUENCY_HIGH)) => RegisterUse::Pitch { voice },
                Some((voice, CONTROL)) => RegisterUse::Gate { voice, shape },
                Some((voice, register::ATTACK_DECAY..)) => RegisterUse::Envelope { voice },
                None if write.register == register::MODE_VOLUME => RegisterUse::Volume,
                _ => RegisterUse::Colour,
            },
            Self::Vic { .. } => match vic20::voice_of(write.register) {
                // The pitch of noise is often random.
                Some(voice @ vic20::NOISE) => RegisterUse::Gate {
                    voice,
                    shape: shape & vic20::ENABLE,
                },
                Some(voice) => RegisterUse::Gate { voice, shape },
                None if write.register == vic20::VOLUME_REGISTER => RegisterUse::Volume,
                None => RegisterUse::Colour,
            },
        }
    }

    #[inline]
    pub fn write(&mut self, write: &Write) -> WriteOutcome {
        self.store(write, SidState::write)
    }

    /// Does not run the envelopes, for a reader that never asks what can be heard.
    #[inline]
    pub fn set_register(&mut self, write: &Write) -> WriteOutcome {
        self.store(write, SidState::set_register)
    }

    #[inline]
    fn store(
        &mut self,
        write: &Write,
        to_sid: impl Fn(&mut SidState, &Write) -> u8,
    ) -> WriteOutcome {
        let (role, volume) = (self.role(write), self.volume());
        let (changed, opens) = match self {
            Self::Sid(sid) => {
                let changed = to_sid(sid, write);
                (changed, changed & write.value & GATE != 0)
            }
            Self::Vic {
                registers,
                has_sounded,
            } => {
                let changed = registers.set(write.register, write.value);
                *has_sounded |= registers.is_audible();
                (changed, changed != 0 && write.value & vic20::ENABLE != 0)
            }
        };
        WriteOutcome {
            role,
            changes: changed != 0,
            moves_volume: self.volume() != volume,
            strikes: match role {
                RegisterUse::Gate { voice, .. } if opens => Some(voice),
                _ => None,
            },
        }
    }

    pub fn advance_to(&mut self, now: Cycle) {
        if let Self::Sid(sid) = self {
            sid.advance_to(now);
        }
    }

    pub fn forget_strikes(&mut self) {
        match self {
            Self::Sid(sid) => sid.forget_strikes(),
            Self::Vic { has_sounded, .. } => *has_sounded = false,
        }
    }

    pub fn volume(&self) -> u8 {
        match self {
            Self::Sid(sid) => sid.volume(),
            Self::Vic { registers, .. } => registers.volume(),
        }
    }

    /// Whether any voice has a note, be it heard or not.
    pub fn has_note(&self) -> bool {
        match self {
            Self::Sid(sid) => (0..register::VOICES).any(|voice| sid.has_note(voice)),
            Self::Vic { registers, .. } => registers.any_on(),
        }
    }

    pub fn is_audible(&self) -> bool {
        match self {
            Self::Sid(sid) => sid.is_audible(),
            Self::Vic {
                registers,
                has_sounded,
            } => *has_sounded || registers.is_audible(),
        }
    }

    /// The last value that was written to a register.
    pub fn register(&self, register: u8) -> u8 {
        match self {
            Self::Sid(sid) => sid.register(register),
            Self::Vic { registers, .. } => {
                let index = usize::from(register.wrapping_sub(vic20::FIRST_REGISTER));
                registers.0.get(index).copied().unwrap_or(0)
            }
        }
    }

    pub fn setting(&self, voice: usize) -> VoiceSetting {
        match self {
            Self::Sid(sid) => {
                let [control, attack_decay, sustain_release] =
                    [CONTROL, register::ATTACK_DECAY, register::SUSTAIN_RELEASE]
                        .map(|offset| sid.of_voice(voice, offset));
                let is_filtered = sid.register(register::RESONANCE_ROUTING) >> voice & 1;
                let cutoff = is_filtered * (sid.register(register::CUTOFF_HIGH) | 1);
                VoiceSetting {
                    pitch: sid.frequency(voice).0,
                    is_held: control & GATE != 0,
                    has_waveform: control & register::WAVEFORM != 0,
                    is_noise: control & register::NOISE != 0,
                    timbre: u32::from_le_bytes([control, attack_decay, sustain_release, cutoff]),
                    pulse_width: sid.pulse_width(voice),
                }
            }
            Self::Vic { registers, .. } => VoiceSetting {
                pitch: registers.0[voice].into(),
                is_held: registers.is_on(voice),
                has_waveform: registers.is_on(voice),
                is_noise: voice == vic20::NOISE,
                timbre: u32::from_le_bytes([voice as u8, registers.volume(), 0, 0]),
                pulse_width: 0,
            },
        }
    }

    /// A voice's pitch, in semitones above the lowest that the chip has.
    pub fn semitones(&self, voice: usize) -> Option<f32> {
        let ratio = match self {
            Self::Sid(sid) => f32::from(sid.frequency(voice).0),
            Self::Vic { registers, .. } => {
                vic20::LONGEST_INTERVAL.0 as f32 / registers.interval(voice).0 as f32
            }
        };
        (ratio > 0.0).then(|| 12.0 * ratio.log2())
    }

    /// The pitch of a held tone in cents above the lowest, where it can move with no new strike.
    pub fn gliding_pitch(&self, voice: usize) -> Option<u16> {
        let Self::Sid(sid) = self else { return None };
        // The pitch of noise is often random.
        (sid.control(voice) & (GATE | register::NOISE) == GATE)
            .then(|| (1200.0 * f32::from(sid.frequency(voice).0.max(1)).log2()) as u16)
    }
}
