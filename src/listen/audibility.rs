//! When a performance can be heard, judged from its registers and envelopes.

use std::fmt;
use std::ops::Range;

use super::{Follower, RegisterUse};
use crate::hardware::Hardware;
use crate::log::Log;
use crate::time::Cycle;

/// Changes within one frame that make a sample of the volume register, or of a voice that is standing still.
const VOLUME_SAMPLE_CHANGES: u32 = 3;
const VOICE_SAMPLE_CHANGES: u32 = 24;
/// Changes of volume within one frame that no set-up or fade makes.
const LASTING_SAMPLE_CHANGES: u32 = 16;

/// Why a tune makes no sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Silence {
    /// It never writes to the sound chip.
    NoWrites,
    /// It starts no note.
    NoNote,
    /// Its volume stays at 0.
    NoVolume,
    /// Its notes have no waveform or pitch, or do not reach the output.
    NoTone,
}

impl fmt::Display for Silence {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::NoWrites => "it never writes to the sound chip",
            Self::NoNote => "it never starts a note",
            Self::NoVolume => "its volume stays at 0",
            Self::NoTone => "its notes have no waveform or pitch, or never reach the output",
        })
    }
}

/// What happened in one frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct FrameActivity {
    pub is_heard: bool,
    /// A bit for each voice of the first chip on which a note started.
    pub strikes: u8,
    volume_changes: u32,
}

impl FrameActivity {
    /// Whether the volume played a sample, as against a click.
    pub fn has_sample(self) -> bool {
        self.volume_changes >= LASTING_SAMPLE_CHANGES
    }
}

/// The stretches of a log in which something can be heard.
#[derive(Clone)]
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
    pub fn new(hardware: &Hardware, origin: Cycle) -> Self {
        Self {
            chips: Follower::all_of(hardware),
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

    pub fn first_chip(&self) -> &Follower {
        &self.chips[0]
    }

    pub(super) fn forget_sounds(&mut self) {
        self.sounds.clear();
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
    pub fn hear(&mut self, log: &Log, now: Cycle) -> FrameActivity {
        let mut audible = self.chips.iter().any(Follower::is_audible);
        let (mut volume_changes, mut voice_changes, mut strikes) = (0, 0, 0);
        for write in &log.writes {
            let Some(chip) = self.chips.get_mut(usize::from(write.chip)) else {
                continue;
            };
            let heard = write.cycle > self.origin;
            self.wrote |= heard;
            if heard && !audible && matches!(chip.role(write), RegisterUse::Gate { .. }) {
                // A note can lose its waveform before the frame is over.
                chip.advance_to(write.cycle);
                audible = chip.is_audible();
            }
            let effect = chip.write(write);
            if let Some(voice) = effect.strikes.filter(|_| heard && write.chip == 0) {
                strikes |= 1 << voice;
            }
            if heard && effect.role == RegisterUse::Volume {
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
        let is_heard = audible || volume_changes >= VOLUME_SAMPLE_CHANGES;
        if is_heard {
            match self.sounds.last_mut() {
                Some(sound) if sound.end == self.heard_until => sound.end = now,
                _ => self.sounds.push(self.heard_until..now),
            }
        }
        self.heard_until = now;
        FrameActivity {
            is_heard,
            strikes,
            volume_changes,
        }
    }
}
