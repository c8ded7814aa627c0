//! Tells which registers of a SID are playing samples, from how fast and how they change.

use crate::chips::sid::register::{
    self, CONTROL, FREQUENCY_HIGH, MODE_VOLUME, NOISE, PULSE_WIDTH_HIGH, PULSE_WIDTH_LOW, VOICES,
    VOLUME, WRITABLE,
};
use crate::log::Write;
use crate::time::Cycle;

/// Changes that are further apart than this are a driver's calls, not a sample.
const LONGEST_GAP: Cycle = Cycle(2000);
/// A sample counts as playing for this long after it was last sure, which covers its quiet parts.
const HOLD: Cycle = Cycle(1_000_000);
/// The score at which changes are a sample.
const SURE: u8 = 240;
/// What a change scores in the volume register, where nothing else moves that fast.
const VOLUME_CHANGE: u8 = SURE / 6;
/// What a change of direction scores in a voice. Other changes lose a point, so sweeps never count.
const VOICE_TURN: u8 = 8;

/// The recent changes of a register, or of some of its bits.
#[derive(Clone, Copy, Default)]
pub struct Movement {
    value: u8,
    changed: Cycle,
    is_rising: bool,
    score: u8,
    /// When its last sample ceases to count.
    sampled_until: Option<Cycle>,
}

impl Movement {
    pub fn value(&self) -> u8 {
        self.value
    }

    pub fn is_sampling(&self, now: Cycle) -> bool {
        self.sampled_until.is_some_and(|until| now < until)
    }

    pub fn has_sampled(&self) -> bool {
        self.sampled_until.is_some()
    }

    /// Whether the value has stood too long to be the start of a sample.
    pub fn has_settled(&self, now: Cycle) -> bool {
        now > self.changed + LONGEST_GAP
    }

    /// Takes a write. `rescore` is given the score, and whether the value has turned round.
    #[inline]
    fn follow(&mut self, now: Cycle, value: u8, rescore: impl Fn(u8, bool) -> u8) {
        if value == self.value {
            return;
        }
        let is_rising = value > self.value;
        self.score = if self.has_settled(now) {
            0
        } else {
            rescore(self.score, is_rising != self.is_rising)
        };
        if self.score >= SURE {
            self.sampled_until = Some(now + HOLD);
        }
        (self.value, self.changed, self.is_rising) = (value, now, is_rising);
    }
}

/// Follows one SID's writes.
#[derive(Clone, Default)]
pub struct SampleDetector {
    /// Of the volume register, only the volume.
    registers: [Movement; WRITABLE],
    mode: Movement,
    voices_sampled_until: [Cycle; VOICES],
}

impl SampleDetector {
    #[inline]
    pub fn write(&mut self, write: &Write) {
        let (now, value, index) = (write.cycle, write.value, usize::from(write.register));
        if write.register == MODE_VOLUME {
            let rescore = |score: u8, _| score.saturating_add(VOLUME_CHANGE);
            self.registers[index].follow(now, value & VOLUME, rescore);
            self.mode.follow(now, value & !VOLUME, rescore);
        } else if let Some((voice, offset)) = register::of_voice(write.register) {
            let control = self.registers[index - usize::from(offset) + usize::from(CONTROL)].value;
            // The pitch of noise is often random.
            let can_carry = matches!(offset, PULSE_WIDTH_LOW | PULSE_WIDTH_HIGH | CONTROL)
                || offset == FREQUENCY_HIGH && control & NOISE == 0;
            if can_carry {
                self.registers[index].follow(now, value, |score, turns| match turns {
                    true => score.saturating_add(VOICE_TURN),
                    false => score.saturating_sub(1),
                });
                let until = &mut self.voices_sampled_until[voice];
                *until = self.registers[index]
                    .sampled_until
                    .unwrap_or_default()
                    .max(*until);
            }
        }
    }

    pub fn volume(&self) -> &Movement {
        &self.registers[usize::from(MODE_VOLUME)]
    }

    /// The volume register's other bits, which 8-bit samples move too.
    pub fn mode(&self) -> &Movement {
        &self.mode
    }

    /// Which voices have ever played a sample themselves.
    pub fn sampled_voices(&self) -> [bool; VOICES] {
        self.voices_sampled_until.map(|until| until > Cycle(0))
    }

    /// Whether a voice is playing a sample itself, by its pulse width, pitch or test bit.
    pub fn is_voice_sampling(&self, voice: usize, now: Cycle) -> bool {
        now < self.voices_sampled_until[voice]
    }
}
