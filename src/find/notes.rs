//! Tells whether two tunes are the same, by their notes.

use std::collections::HashSet;
use std::hash::Hash;

use crate::album::Tune;
use crate::log::Log;
use crate::time::{Seconds, Tick};

/// How much of a tune is compared.
pub const OPENING: Seconds = Seconds(10.0);
const PHRASE: usize = 4;
/// One tune repeats another if it has this share of the other's phrases.
const SHARE: f64 = 0.8;
/// A tune goes on beneath another that has this share of its pitches: nearly a voice of three.
const BENEATH: f64 = 0.3;
/// So many changes of volume are samples.
const SAMPLES: usize = 2000;
/// So many changes to registers take seconds.
const LASTING: usize = 1000;
const VOICE_REGISTERS: usize = 7;
const FREQUENCIES: [u8; 6] = [0, 1, 7, 8, 14, 15];
const PULSE_WIDTHS: [u8; 6] = [2, 3, 9, 10, 16, 17];
const CONTROL: usize = 4;
const VOLUME: usize = 0x18;

/// The frequency at which a gate opens, and the control register.
type Note = (u16, u8);

#[derive(Default)]
pub struct Notes {
    voices: [Vec<Note>; 3],
    /// Each register that changed and its new value, for sounds with too few notes to go by.
    changes: Vec<(u8, u8)>,
    /// The tick of each change.
    ticks: Vec<Tick>,
    has_samples: bool,
}

impl Notes {
    /// `None` if the tune faults.
    pub fn of(tune: &Tune, span: Seconds) -> Option<Self> {
        let mut log = Log::default();
        let mut performance = tune.perform(tune.standard).ok()?;
        let end = performance.now() + performance.clock().cycles(span);
        performance.run_until(end, &mut log).ok()?;

        let (mut notes, mut registers, mut volumes) = (Self::default(), [0; 32], 0);
        for write in log.writes.iter().filter(|write| write.chip == 0) {
            let register = usize::from(write.register % 32);
            let old = std::mem::replace(&mut registers[register], write.value);
            if write.cycle < performance.origin() || old == write.value {
                continue;
            }
            notes.changes.push((write.register, write.value));
            notes.ticks.push(write.tick);
            let voice = register / VOICE_REGISTERS;
            match (notes.voices.get_mut(voice), register % VOICE_REGISTERS) {
                (Some(struck), CONTROL) if write.value & !old & 1 != 0 => {
                    let frequency = [0, 1].map(|byte| registers[register - CONTROL + byte]);
                    struck.push((u16::from_le_bytes(frequency), write.value));
                }
                _ => volumes += usize::from(register == VOLUME),
            }
        }
        notes.has_samples = volumes > SAMPLES;
        Some(notes)
    }

    fn phrases(&self) -> HashSet<&[Note]> {
        (self.voices.iter().flat_map(|notes| notes.windows(PHRASE))).collect()
    }

    /// Whether it is more than a beep.
    pub fn is_lasting(&self) -> bool {
        self.is_melody() || self.changes.len() >= LASTING
    }

    /// Whether there are enough notes to know it by.
    fn is_melody(&self) -> bool {
        self.phrases().len() >= PHRASE
    }

    /// Whether the pitches of `other` go on in this, tick for tick. Other tunes may share its rhythm.
    pub fn accompanies(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|it| {
            let changes = it.ticks.iter().zip(&it.changes);
            changes
                .filter(|(_, (register, _))| FREQUENCIES.contains(register))
                .collect()
        });
        covers(&ours, &theirs, BENEATH)
    }

    /// Whether this has all that there is to hear in `other`.
    pub fn repeats(&self, other: &Self) -> bool {
        if other.has_samples && !self.has_samples {
            false
        } else if other.is_melody() {
            covers(&self.phrases(), &other.phrases(), SHARE)
        } else {
            // A pulse sweep may be left running by whatever played before.
            let [ours, theirs] = [self, other].map(|it| -> Vec<_> {
                let is_telling = |(register, _): &&(u8, u8)| !PULSE_WIDTHS.contains(register);
                it.changes.iter().filter(is_telling).collect()
            });
            let [ours, theirs] = [&ours, &theirs].map(|it| it.windows(PHRASE).collect());
            covers(&ours, &theirs, SHARE) && covers(&theirs, &ours, SHARE)
        }
    }
}

fn covers<T: Eq + Hash>(ours: &HashSet<T>, theirs: &HashSet<T>, share: f64) -> bool {
    let shared = theirs.intersection(ours).count();
    shared > 0 && shared as f64 >= share * theirs.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each voice climbs a step a tick from its own pitch.
    fn scales(first_tick: u32, pitches: [u8; 3]) -> Notes {
        let mut notes = Notes::default();
        for step in 0..50 {
            for (register, pitch) in [1, 8, 15].into_iter().zip(pitches) {
                notes.changes.push((register, pitch + step));
                notes.ticks.push(Tick(first_tick + u32::from(step)));
            }
        }
        notes
    }

    #[test]
    fn music_goes_on_if_one_voice_keeps_its_time_and_not_if_it_is_restarted() {
        let playing = scales(1, [10, 20, 30]);
        assert!(scales(1, [10, 120, 130]).accompanies(&playing));
        assert!(!scales(1, [110, 120, 130]).accompanies(&playing));
        assert!(!scales(4, [10, 20, 30]).accompanies(&playing));
    }
}
