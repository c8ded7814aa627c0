//! When a performance can be heard, judged from its registers and envelopes.

use std::ops::Range;

use super::Silence;
use crate::album::Tune;
use crate::analysis::follower::{Follower, Role};
use crate::log::Log;
use crate::time::Cycle;

/// Changes within one frame that make a sample of the volume register, or of a voice that is standing still.
const VOLUME_SAMPLE_CHANGES: u32 = 3;
const VOICE_SAMPLE_CHANGES: u32 = 24;

pub struct Audibility {
    chips: Vec<Follower>,
    heard_until: Cycle,
    origin: Cycle,
    sounds: Vec<Range<Cycle>>,
    wrote: bool,
    had_note: bool,
    had_volume: bool,
}

impl Audibility {
    pub fn new(tune: &Tune, origin: Cycle) -> Self {
        Self {
            chips: Follower::all_of(&tune.hardware),
            heard_until: origin,
            origin,
            sounds: Vec::new(),
            wrote: false,
            had_note: false,
            had_volume: false,
        }
    }

    /// The stretches of sound so far, each as exact as the pieces of log given to [`Self::hear`].
    pub fn sounds(&self) -> &[Range<Cycle>] {
        &self.sounds
    }

    /// Why there has been no sound.
    pub fn silence(&self) -> Silence {
        match (self.wrote, self.had_note, self.had_volume) {
            (false, ..) => Silence::NoWrites,
            (_, false, _) => Silence::NoNote,
            (.., false) => Silence::NoVolume,
            _ => Silence::NoTone,
        }
    }

    /// Takes the next frame of the log, which reaches to `now`.
    pub fn hear(&mut self, log: &Log, now: Cycle) {
        let mut audible = self.chips.iter().any(Follower::is_audible);
        let (mut volume_changes, mut voice_changes) = (0, 0);
        for write in &log.writes {
            let Some(chip) = self.chips.get_mut(usize::from(write.chip)) else {
                continue;
            };
            let heard = write.cycle > self.origin;
            self.wrote |= heard;
            if heard && !audible && matches!(chip.role(write), Role::Gate { .. }) {
                // A note can lose its waveform before the frame is over.
                chip.advance_to(write.cycle);
                audible = chip.is_audible();
            }
            let effect = chip.write(write);
            if heard && effect.role == Role::Volume {
                volume_changes += u32::from(effect.moves_volume);
            } else if heard && effect.changes {
                voice_changes += 1;
            }
        }
        for chip in &mut self.chips {
            chip.advance_to(now);
            let has_note = chip.has_note();
            self.had_note |= has_note;
            self.had_volume |= has_note && chip.volume() > 0;
            audible |= chip.is_audible()
                || (has_note && chip.volume() > 0 && voice_changes >= VOICE_SAMPLE_CHANGES);
            chip.forget_strikes();
        }
        if audible || volume_changes >= VOLUME_SAMPLE_CHANGES {
            match self.sounds.last_mut() {
                Some(sound) if sound.end == self.heard_until => sound.end = now,
                _ => self.sounds.push(self.heard_until..now),
            }
        }
        self.heard_until = now;
    }
}
