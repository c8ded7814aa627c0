//! Plays finds and rips on the whole machine, and compares their notes.

use std::collections::HashSet;
use std::path::Path;

use sidetrack::internals::album::Tune;
use sidetrack::internals::files::InputOptions;
use sidetrack::internals::log::Log;

use sidetrack::internals::recipe::{Playback, Step};
use sidetrack::internals::time::Seconds;

use super::finder::{FoundDriver, FoundTune};

/// For each voice, the pitches that it is given while its gate is open, in semitones.
pub struct Notes([Vec<i32>; 3]);

/// A rip's own subtunes, and which is the main one.
pub fn subtunes(path: &Path) -> (Vec<Tune>, usize) {
    let options = InputOptions {
        open: sidetrack::internals::open::OpenOptions {
            raw: true,
            ..Default::default()
        },
        ..InputOptions::default()
    };
    let album =
        sidetrack::internals::files::open(&[path.to_owned()], &options, &Default::default())
            .albums
            .remove(0);
    (album.tunes, album.first)
}

/// `like`, with the recipe of a find in bytes that were loaded at `address`.
pub fn tune_of(
    like: &Tune,
    address: u16,
    bytes: &[u8],
    driver: &FoundDriver,
    find: &FoundTune,
) -> Tune {
    let mut tune = like.clone();
    let load = Step::Load {
        address,
        bytes: bytes.into(),
    };
    tune.recipe.prepare = [load].into_iter().chain(driver.prepare.clone()).collect();
    tune.recipe.start = vec![find.start.step()];
    tune.recipe.playback = Playback::Play {
        address: driver.play.as_ref().unwrap().entry(),
        rate: find.rate,
        takes_nmi: false,
    };
    tune
}

impl Notes {
    /// Of the first ten seconds, or up to a crash.
    pub fn of(tune: &Tune) -> Self {
        let mut log = Log::default();
        if let Ok(mut performance) = tune.perform(tune.standard) {
            let end = performance.now() + performance.clock().cycles(Seconds(10.0));
            let _ = performance.run_until(end, &mut log);
        }
        let mut registers = [0; 32];
        let mut notes: [Vec<i32>; 3] = Default::default();
        for tick in log.writes.chunk_by(|a, b| a.tick == b.tick) {
            let mut is_open = [false; 3];
            for write in tick {
                registers[usize::from(write.register)] = write.value;
                if write.register % 7 == 4 && write.register < 21 {
                    is_open[usize::from(write.register / 7)] |= write.value & 1 == 1;
                }
            }
            for (voice, notes) in notes.iter_mut().enumerate() {
                let pitch = u16::from_le_bytes([registers[voice * 7], registers[voice * 7 + 1]]);
                let note = (12.0 * f64::from(pitch).log2()).round() as i32;
                let is_open = is_open[voice] || registers[voice * 7 + 4] & 1 == 1;
                if is_open && pitch > 0 && notes.last() != Some(&note) {
                    notes.push(note);
                }
            }
        }
        Self(notes)
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Vec::is_empty)
    }

    /// Runs of three pitches, or all that a voice has.
    fn phrases(&self, lengths: [usize; 3]) -> HashSet<&[i32]> {
        (self.0.iter().zip(lengths))
            .flat_map(|(notes, length)| notes[..length].windows(length.clamp(1, 3)))
            .collect()
    }

    /// Whether four in five of each one's phrases are in the other, over the stretch that both
    /// have played. That must be half of the longer, so the tempo may differ only so much.
    pub fn agree_with(&self, other: &Self) -> bool {
        let lengths = |notes: &Self| [0, 1, 2].map(|voice| notes.0[voice].len());
        let (ours, theirs) = (lengths(self), lengths(other));
        let common = [0, 1, 2].map(|voice| ours[voice].min(theirs[voice]));
        let is_comparable = (0..3).all(|it| common[it] * 2 + 2 >= ours[it].max(theirs[it]));
        let (ours, theirs) = (self.phrases(common), other.phrases(common));
        let shared = ours.intersection(&theirs).count();
        is_comparable && shared > 0 && shared * 5 >= ours.len().max(theirs.len()) * 4
    }
}
