//! Tells whether two tunes are the same, by their notes.

use std::collections::HashSet;

use crate::album::Tune;
use crate::log::Log;
use crate::machine::Performance;
use crate::time::Seconds;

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
        for write in log.writes.iter().filter(|write| write.chip == 0) {
            let register = usize::from(write.register % 32);
            let old = std::mem::replace(&mut registers[register], write.value);
            if write.cycle < performance.origin() || old == write.value {
                continue;
            }
            let voice = register / VOICE_REGISTERS;
            match (notes.voices.get_mut(voice), register % VOICE_REGISTERS) {
                (Some(struck), CONTROL) if write.value & !old & 1 != 0 => {
                    let frequency = [0, 1].map(|byte| registers[register - CONTROL + byte]);
                    struck.push((u16::from_le_bytes(frequency), write.value));
                }
                (Some(struck), 1) if !struck.is_empty() => notes.sweeps[voice].push(write.value),
                _ => volumes += usize::from(register == VOLUME),
            }
        }
        notes.has_samples = volumes > SAMPLES;
        Some(notes)
    }

    fn phrases(&self) -> HashSet<&[Note]> {
        (self.voices.iter().flat_map(|notes| notes.windows(PHRASE))).collect()
    }

    /// Whether there are enough notes to know it by.
    pub fn is_melody(&self) -> bool {
        self.phrases().len() >= PHRASE
    }

    /// Whether this has all that there is to hear in `other`.
    pub fn repeats(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.phrases(), other.phrases());
        let shared = theirs.intersection(&ours).count();
        if other.has_samples && !self.has_samples {
            false
        } else if !other.is_melody() {
            self == other && self.voices.iter().any(|notes| !notes.is_empty())
        } else {
            shared as f64 >= SHARE * theirs.len() as f64
        }
    }
}
