//! The disks at hand, and when to change them, as a player would.

use std::sync::Arc;

use super::floppy::{DIRECTORY_TRACK, Floppy, half_track_of};
use super::{Drive, LOOK_INTERVAL, ProcessorState};
use crate::media::Volume;
use crate::time::Cycle;

/// A loader that has read so many sectors of the directory's track and no other is waiting for
/// another disk. The track has 19.
const FRUITLESS_SECTORS: u32 = 64;
/// The bytes that the head gives for one sector: its header and its data.
const BYTES_OF_SECTOR: u32 = 335;
/// The screen is read about ten times a second.
const LOOKS_FOR_EACH_SCREEN: u64 = 5;

/// A disk that a game asks its player for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Request {
    /// Counted from 0.
    Side(usize),
    Another,
}

impl Request {
    /// Reads such as "insert side 2" and "turn the disk over".
    fn on_screen(text: &str) -> Option<Self> {
        const VERBS: [&str; 5] = ["INSERT", "TURN", "FLIP", "SWAP", "PLACE"];
        const NOUNS: [&str; 4] = ["SIDE", "DISK", "DISC", "DISKETTE"];
        const NUMBERS: [[&str; 3]; 4] = [
            ["1", "A", "ONE"],
            ["2", "B", "TWO"],
            ["3", "C", "THREE"],
            ["4", "D", "FOUR"],
        ];
        /// The words from a verb to the end of its request.
        const REACH: usize = 7;
        let text = text.to_ascii_uppercase();
        let words = text.split(|mark: char| !mark.is_ascii_alphanumeric());
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let verbs = (0..words.len()).filter(|&at| VERBS.contains(&words[at]));
        let phrase = verbs
            .map(|at| &words[at..words.len().min(at + REACH)])
            .find(|phrase| phrase.iter().any(|word| NOUNS.contains(word)))?;
        let number = |pair: &[&str]| {
            let number = NUMBERS.iter().position(|names| names.contains(&pair[1]));
            number.filter(|_| NOUNS.contains(&pair[0]))
        };
        let numbers: Vec<_> = phrase.windows(2).filter_map(number).collect();
        Some(match numbers[..] {
            [side] => Self::Side(side),
            [disk, side] => Self::Side(2 * disk + side),
            _ => Self::Another,
        })
    }
}

/// Every disk that has been inserted, in the order in which they first were.
#[derive(Clone, Default)]
pub struct Sides {
    /// The entry of the one in the drive is out of date.
    floppies: Vec<Floppy>,
    current: usize,
    /// The sectors that have been read on the directory's track since any was on another.
    fruitless: u32,
    /// What the screen asked for when it was last read.
    request: Option<Request>,
}

impl Drive {
    /// Puts a disk in. The one that was there stays at hand, with all that was written on it.
    pub fn insert(&mut self, volume: &Volume) {
        let floppies = &mut self.sides.floppies;
        let known = floppies
            .iter()
            .position(|floppy| *floppy.original == *volume);
        let index = known.unwrap_or_else(|| {
            floppies.push(Floppy::new(&Arc::new(volume.clone())));
            floppies.len() - 1
        });
        self.change_to(index);
        if self.state != ProcessorState::Running {
            self.restart_dos();
            self.sleep();
            self.initialise();
        }
    }

    pub fn is_loaded(&self) -> bool {
        self.board.head.floppy().is_some()
    }

    pub(super) fn has_other_sides(&self) -> bool {
        self.sides.floppies.len() > 1
    }

    /// Whether it wants to be shown the screen at the look in this cycle.
    pub fn wants_screen(&self, at: Cycle) -> bool {
        self.has_other_sides() && (at.0 / LOOK_INTERVAL.0).is_multiple_of(LOOKS_FOR_EACH_SCREEN)
    }

    /// Changes the disk when the screen begins to ask for one.
    pub fn see_screen(&mut self, text: &str) {
        let request = Request::on_screen(text);
        match request.filter(|_| std::mem::replace(&mut self.sides.request, request) != request) {
            Some(Request::Side(side)) if side < self.sides.floppies.len() => self.change_to(side),
            Some(_) => drop(self.change_to_next(|_| true)),
            None => self.sides.request = request,
        }
    }

    fn change_to(&mut self, index: usize) {
        if let Some(removed) = self.board.head.floppy_mut() {
            self.sides.floppies[self.sides.current] = removed.clone();
        }
        self.board.head.load(self.sides.floppies[index].clone());
        (self.sides.current, self.sides.fruitless) = (index, 0);
        if self.state == ProcessorState::Running {
            self.board.head.show_change(self.board.now);
            self.board.changes = 1;
        }
    }

    /// Puts in the next of the other disks that passes a test, and says whether one did.
    pub(super) fn change_to_next(&mut self, is_wanted: impl Fn(&Volume) -> bool) -> bool {
        let Sides {
            floppies, current, ..
        } = &self.sides;
        let mut others = (current + 1..floppies.len()).chain(0..*current);
        let found = others.find(|&index| is_wanted(&floppies[index].volume));
        found.map(|index| self.change_to(index)).is_some()
    }

    /// Notes what has been read, to see a loader that looks at the directory again and again.
    pub(super) fn count_sectors_read(&mut self, track: u8, count: u32) {
        self.sides.fruitless = if track == DIRECTORY_TRACK {
            self.sides.fruitless + count
        } else {
            0
        };
        if self.sides.fruitless >= FRUITLESS_SECTORS {
            self.sides.fruitless = 0;
            self.change_to_next(|_| true);
        }
    }

    /// The same, for code that takes its bytes from the head.
    pub(super) fn count_bytes_read(&mut self) {
        let sectors = self.board.bytes_read / BYTES_OF_SECTOR;
        self.board.bytes_read %= BYTES_OF_SECTOR;
        if sectors > 0 {
            let is_directory = self.board.head.half_track() == half_track_of(DIRECTORY_TRACK);
            self.count_sectors_read(if is_directory { DIRECTORY_TRACK } else { 0 }, sectors);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_needs_a_verb_and_a_disk() {
        for (text, request) in [
            (
                "Please insert side B and press fire",
                Some(Request::Side(1)),
            ),
            ("INSERT DISK #2, SIDE 1", Some(Request::Side(2))),
            ("* TURN THE DISK OVER *", Some(Request::Another)),
            ("PLAYER ONE'S TURN", None),
            ("DISK VERSION BY SIDE 2", None),
        ] {
            assert_eq!(Request::on_screen(text), request, "{text}");
        }
    }
}
