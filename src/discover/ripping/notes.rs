//! Tells whether two tunes are the same, by their notes.

use std::collections::HashSet;

use crate::album::Tune;
use crate::log::Log;
use crate::machine::Performance;
use crate::time::{Seconds, Tick};

/// How much of a tune is compared.
pub const OPENING: Seconds = Seconds(10.0);
const PHRASE: usize = 4;
/// One tune repeats another if it has this share of the other's phrases.
const SHARE: f64 = 0.8;
/// So many changes of volume are samples.
const SAMPLES: usize = 2000;
const VOICE_REGISTERS: usize = 7;
const CONTROL: usize = 4;
const VOLUME: usize = 0x18;

/// The frequency at which a gate opens, and the control register.
type Note = (u16, u8);

#[derive(Clone, Default, PartialEq)]
pub struct Notes {
    voices: [Vec<Note>; 3],
    /// The frequencies that were set, for sounds with too few notes to tell them by.
    sweeps: [Vec<u8>; 3],
    has_samples: bool,
}

impl Notes {
    /// `None` if the tune faults.
    pub fn of(tune: &Tune, span: Seconds) -> Option<Self> {
        let mut log = Log::default();
        let mut performance = Performance::start(tune, tune.standard, &mut log).ok()?;
        let end = performance.now() + performance.clock().cycles(span);
        performance.run_until(end, &mut log).ok()?;

        let (mut notes, mut registers, mut volumes) = (Self::default(), [0; 32], 0);
        let writes: Vec<_> = log.writes.iter().filter(|it| it.chip == 0).collect();
        for tick in writes.chunk_by(|first, second| first.tick == second.tick) {
            let mut struck = [false; 3];
            for write in tick {
                let register = usize::from(write.register % 32);
                let old = std::mem::replace(&mut registers[register], write.value);
                volumes += usize::from(register == VOLUME && old != write.value);
                if register % VOICE_REGISTERS == CONTROL
                    && write.value & !old & 1 != 0
                    && let Some(voice) = struck.get_mut(register / VOICE_REGISTERS)
                {
                    *voice = write.tick > Tick(0);
                }
            }
            for (voice, set) in registers.chunks(VOICE_REGISTERS).take(3).enumerate() {
                if struck[voice] {
                    notes.voices[voice].push((u16::from_le_bytes([set[0], set[1]]), set[CONTROL]));
                }
                let is_begun = !notes.voices[voice].is_empty();
                if is_begun && notes.sweeps[voice].last() != Some(&set[1]) {
                    notes.sweeps[voice].push(set[1]);
                }
            }
        }
        notes.has_samples = volumes > SAMPLES;
        Some(notes)
    }

    fn phrases(&self) -> HashSet<&[Note]> {
        (self.voices.iter().flat_map(|notes| notes.windows(PHRASE))).collect()
    }

    /// Whether this has all that there is to hear in `other`.
    pub fn repeats(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.phrases(), other.phrases());
        let shared = theirs.intersection(&ours).count();
        if other.has_samples && !self.has_samples {
            false
        } else if theirs.len() < PHRASE {
            self == other && self.voices.iter().any(|notes| !notes.is_empty())
        } else {
            shared as f64 >= SHARE * theirs.len() as f64
        }
    }
}
