//! Judges a sound from the SID's registers, frame by frame.

use std::collections::BTreeSet;

use super::rig::Chips;
use crate::album::Kind;

/// Two sounds that agree for so many frames from their start are the same.
const TELLING_FRAMES: u32 = 200;
const SHORTEST_MUSIC: u32 = 110;
const NOISE: u8 = 0x80;
const TEST: u8 = 0x08;

#[derive(Clone, Default)]
pub struct Ear {
    frames: u32,
    first_sound: Option<u32>,
    last_change: u32,
    voices: [[u8; 7]; 3],
    /// In how many frames a voice's registers changed.
    pub changes: u32,
    /// Whether any gate has been open, heard or not.
    pub gated: bool,
    /// One bit for each voice that has been heard.
    heard: u8,
    notes: u32,
    pitches: BTreeSet<u16>,
    print: crc32fast::Hasher,
}

impl Ear {
    pub fn hear(&mut self, chips: &Chips) {
        self.frames += 1;
        let mut has_changed = false;
        for (index, &voice) in chips.sid.as_chunks::<7>().0.iter().enumerate() {
            let [low, high, _, _, control, attack_decay, sustain_release] = voice;
            let is_struck = chips.struck >> index & 1 == 1;
            let is_open = is_struck || control & 1 == 1;
            let pitch = u16::from_le_bytes([low, high]);
            let is_audible = is_open
                && control >> 4 != 0
                && control & TEST == 0
                && pitch != 0
                && attack_decay | sustain_release != 0
                && chips.sid[24] & 15 != 0;
            self.gated |= is_open;
            if is_audible {
                self.first_sound.get_or_insert(self.frames);
                self.heard |= 1 << index;
            }
            if is_struck && control & NOISE == 0 {
                self.notes += 1;
                self.pitches.insert(pitch);
            }
            if std::mem::replace(&mut self.voices[index], voice) == voice && !is_struck {
                continue;
            }
            has_changed = true;
            if let Some(age) = self.age().filter(|&age| age < TELLING_FRAMES)
                && self.heard >> index & 1 == 1
            {
                // The voice is left out, since effects take whichever is free.
                let filtered = chips.sid[23] >> index & 1;
                self.print
                    .update(&[age as u8, low, high, control, attack_decay, sustain_release]);
                self.print.update(&[filtered, filtered * chips.sid[22]]);
            }
        }
        if has_changed {
            self.changes += 1;
            self.last_change = self.frames;
        }
    }

    fn age(&self) -> Option<u32> {
        Some(self.frames - self.first_sound?)
    }

    pub fn is_audible(&self) -> bool {
        self.first_sound.is_some()
    }

    /// For how many frames nothing has changed.
    pub fn stillness(&self) -> u32 {
        self.frames - self.last_change
    }

    /// Equal for two takes of one sound.
    pub fn print(&self) -> u32 {
        self.print.clone().finalize()
    }

    /// Music lasts, and has notes of several pitches: fewer will do in several voices.
    pub fn kind(&self) -> Kind {
        let length = self
            .last_change
            .saturating_sub(self.first_sound.unwrap_or(0));
        let fewest = if self.heard.count_ones() > 1 { 3 } else { 5 };
        if length >= SHORTEST_MUSIC && self.pitches.len() >= fewest && self.notes > fewest as u32 {
            Kind::Music
        } else {
            Kind::Effect
        }
    }
}
