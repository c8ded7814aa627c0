//! A sound chip of either kind, followed through a log. Endings, onsets and pace know chips only by this.

use super::sid_state::SidState;
use crate::album::Hardware;
use crate::chips::sid::register::{self, CONTROL, GATE};
use crate::chips::vic20;
use crate::log::Write;
use crate::time::Cycle;

/// What a write is to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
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
pub struct Effect {
    pub role: Role,
    pub changes: bool,
    pub moves_volume: bool,
    /// The voice on which it starts a note.
    pub strikes: Option<usize>,
}

#[derive(Clone)]
pub enum Follower {
    Sid(SidState),
    /// It has no gates, so each new value of a voice that is on counts as a note.
    Vic {
        registers: vic20::Registers,
        /// Whether it has sounded lately. A blip can come and go between two looks.
        has_sounded: bool,
    },
}

impl Follower {
    /// Any one of a computer's chips, at rest.
    pub fn new(hardware: &Hardware) -> Self {
        match hardware {
            Hardware::C64(_) => Self::Sid(SidState::default()),
            Hardware::Vic20(_) => Self::Vic {
                registers: vic20::Registers::default(),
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
    pub fn role(&self, write: &Write) -> Role {
        let shape = write.value;
        match self {
            Self::Sid(_) => match register::of_voice(write.register) {
                Some((voice, ..=register::FREQUENCY_HIGH)) => Role::Pitch { voice },
                Some((voice, CONTROL)) => Role::Gate { voice, shape },
                Some((voice, register::ATTACK_DECAY..)) => Role::Envelope { voice },
                None if write.register == register::MODE_VOLUME => Role::Volume,
                _ => Role::Colour,
            },
            Self::Vic { .. } => match vic20::voice_of(write.register) {
                // The pitch of noise is often random.
                Some(voice @ vic20::NOISE) => Role::Gate {
                    voice,
                    shape: shape & vic20::ENABLE,
                },
                Some(voice) => Role::Gate { voice, shape },
                None if write.register == vic20::VOLUME_REGISTER => Role::Volume,
                None => Role::Colour,
            },
        }
    }

    #[inline]
    pub fn write(&mut self, write: &Write) -> Effect {
        self.store(write, SidState::write)
    }

    /// Does not run the envelopes, for a reader that never asks what can be heard.
    #[inline]
    pub fn set_register(&mut self, write: &Write) -> Effect {
        self.store(write, SidState::set_register)
    }

    #[inline]
    fn store(&mut self, write: &Write, to_sid: impl Fn(&mut SidState, &Write) -> u8) -> Effect {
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
        Effect {
            role,
            changes: changed != 0,
            moves_volume: self.volume() != volume,
            strikes: match role {
                Role::Gate { voice, .. } if opens => Some(voice),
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

    /// Whether any voice has one, be it heard or not.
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

    /// The number that sets a voice's pitch.
    pub fn pitch_value(&self, voice: usize) -> u16 {
        match self {
            Self::Sid(sid) => sid.frequency(voice).0,
            Self::Vic { registers, .. } => registers.0[voice].into(),
        }
    }

    /// The pitch of a held tone in cents above the lowest, where it can move with no new strike.
    pub fn gliding_pitch(&self, voice: usize) -> Option<u16> {
        let Self::Sid(sid) = self else { return None };
        // The pitch of noise is often random.
        (sid.control(voice) & (GATE | register::NOISE) == GATE)
            .then(|| (1200.0 * f32::from(sid.frequency(voice).0.max(1)).log2()) as u16)
    }
}
