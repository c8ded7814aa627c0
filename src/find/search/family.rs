//! Recognises the driver of Epyx's World Games by the shape of its instructions, at any address.

use std::collections::HashSet;

use super::{Driver, Find, Image, Register, Start};
use crate::album::{Documented, Hardware, Kind, Part, SidChip, SidModel, Source, Tune};
use crate::log::Log;
use crate::recipe::{Playback, Rate, Recipe, Registers, Step};
use crate::time::Seconds;

/// Opcodes and constants, with `ANY` where an address stands.
type Shape = [u16];
const ANY: u16 = 0x100;

/// Four times the tune's number indexes the tune table, where a negative entry spares a voice.
const START: &Shape = &[
    0x0A, 0x0A, 0xAA, 0xCA, 0xCA, 0xA0, 4, 0x8A, 0x48, 0xBD, ANY, ANY, 0x30,
];
/// Twice that entry indexes the track table.
const TRACK: &Shape = &[0x0A, 0xAA, 0xBD, ANY, ANY, 0x99];
/// A return, then a count of eight octaves, and the first look at the top one.
const INIT: &Shape = &[0x60, 0xA9, 8, 0x85, ANY, 0xA2, 0, 0xBD, ANY, ANY];
/// An octave's offset is added.
const OCTAVE: &Shape = &[0x18, 0x79, ANY, ANY];
/// A return, then the last voice's two indexes; or, in the version with a tempo, a countdown.
const PLAYS: [&Shape; 2] = [&[0x60, 0xA2, 2, 0xA0, 4], &[0x60, 0xC6, ANY]];
/// A command's number, from `$C0` up, is doubled to index a table.
const DISPATCH: &Shape = &[0xE9, 0xC0, 0x0A, 0xA8, 0xB9, ANY, ANY];

/// The instructions that may save registers before start's first shift, longest first.
const SAVINGS: [&Shape; 6] = [
    &[
        0x48, 0x8A, 0x48, 0x98, 0x48, 0xBA, 0xBD, 0x03, 0x01, 0x08, 0x78,
    ],
    &[0x48, 0x8A, 0x48, 0x98, 0x48, 0xBA, 0xBD, 0x03, 0x01],
    &[0x08, 0x78, 0x85, ANY],
    &[0x08, 0x78],
    &[0x08],
    &[],
];

/// The frequency that the top octave starts with.
const TOP_C: usize = 0x861E;
/// No table of the driver is further than this from its code.
const HOME: usize = 0x1000;
/// Each routine is shorter than this.
const ROUTINE: usize = 0x80;
const TUNE_SIZE: usize = 4;
/// The tune's number is multiplied in one byte.
const MOST_TUNES: usize = 64;

/// A theme may open with drums alone.
const AUDITION: Seconds = Seconds(30.0);
/// Music strikes so many notes in that time, and so many pitches in one voice.
const FEWEST_NOTES: usize = 40;
const FEWEST_PITCHES: usize = 5;

/// Each copy that is at the address it was built for, with its audible tunes.
pub fn drivers(image: &Image) -> Vec<Driver> {
    let ram = &image.ram[..];
    (0..ram.len())
        .filter(|&at| fits(ram, at, START))
        .filter_map(|anchor| Copy::around(image, anchor))
        .map(|copy| copy.driver(image))
        .filter(|driver| !driver.tunes.is_empty())
        .collect()
}

fn fits(ram: &[u8], at: usize, shape: &Shape) -> bool {
    ram.get(at..at + shape.len()).is_some_and(|bytes| {
        (bytes.iter().zip(shape)).all(|(&byte, &wanted)| wanted == ANY || wanted == u16::from(byte))
    })
}

fn word(ram: &[u8], at: usize) -> Option<usize> {
    Some(u16::from_le_bytes([*ram.get(at)?, *ram.get(at + 1)?]).into())
}

struct Copy {
    start: u16,
    init: u16,
    play: u16,
    /// The lowest octave's offset, which must be 0, and which rips overwrite.
    last_offset: u16,
    count: u8,
}

impl Copy {
    fn around(image: &Image, anchor: usize) -> Option<Self> {
        let ram = &image.ram[..];
        let next = |from: usize, reach: usize, shape| {
            (from..from + reach).find(|&at| fits(ram, at, shape))
        };
        let start = SAVINGS.iter().find_map(|saving| {
            (anchor.checked_sub(saving.len())).filter(|&at| fits(ram, at, saving))
        })?;
        let tunes = word(ram, anchor + 10)?;
        let tracks = word(ram, next(anchor, ROUTINE, TRACK)? + 3)?;
        let init = next(anchor, ROUTINE, INIT)? + 1;
        let top_octave = word(ram, init + 7)?;
        let offsets = word(ram, next(init, ROUTINE, OCTAVE)? + 2)?;
        let play =
            (init..init + ROUTINE).find(|&at| PLAYS.iter().any(|shape| fits(ram, at, shape)))? + 1;
        let commands = word(ram, next(play, HOME, DISPATCH)? + 5)?;

        let is_at_home = top_octave.abs_diff(anchor) < HOME
            && word(ram, top_octave)? == TOP_C
            && (play..top_octave).contains(&commands);
        let count = tracks.checked_sub(tunes)? / TUNE_SIZE;
        (is_at_home && image.loaded[tunes] && count <= MOST_TUNES).then_some(Self {
            start: start as u16,
            init: init as u16,
            play: play as u16,
            last_offset: (offsets + 8) as u16,
            count: count as u8,
        })
    }

    fn driver(&self, image: &Image) -> Driver {
        let poke = |address, value| Step::Poke { address, value };
        let init = Step::Call {
            address: self.init,
            registers: Registers::default(),
        };
        // Init leaves the volume at 0, and some effects never set it.
        let prepare = vec![
            poke(0x01, 0x35),
            poke(self.last_offset, 0),
            init,
            poke(0xD418, 15),
        ];
        let start = Start::Call {
            address: self.start,
            register: Register::A,
        };
        let rate = Rate::PerFrame(1);
        let memory = Step::Load {
            address: 0,
            bytes: image.ram[..].into(),
        };
        let mut recipe = Recipe {
            prepare: [memory].into_iter().chain(prepare.clone()).collect(),
            start: Vec::new(),
            playback: Playback::Play {
                address: self.play,
                rate,
                takes_nmi: false,
            },
            roms: Default::default(),
        };
        let find = |number| {
            recipe.start = vec![start.step(number)];
            let kind = kind_of(&audition(recipe.clone(), image)?)?;
            Some(Find {
                number,
                kind,
                start,
                argument: number,
                rate,
            })
        };
        Driver {
            tunes: (1..=self.count).filter_map(find).collect(),
            prepare,
            play: self.play,
            code: self.start..=self.play,
            how: format!(
                "World Games' driver, known by its shape; its table has {} entries",
                self.count
            ),
        }
    }
}

/// The opening of a tune, unless it crashes.
fn audition(recipe: Recipe, image: &Image) -> Option<Log> {
    let tune = Tune {
        number: 0,
        id: String::new(),
        part: Part::default(),
        name: String::new(),
        author: String::new(),
        released: String::new(),
        kind: Kind::Music,
        source: Source::Finder,
        standard: image.standard,
        hardware: Hardware::C64(vec![SidChip::built_in(SidModel::default())]),
        recipe,
        unused: false,
        documented: Documented::default(),
    };
    let mut log = Log::default();
    let mut performance = tune.perform(image.standard).ok()?;
    let end = performance.origin() + performance.clock().cycles(AUDITION);
    performance.run_until(end, &mut log).ok()?;
    Some(log)
}

/// Nothing, where no gate opens on a waveform.
fn kind_of(log: &Log) -> Option<Kind> {
    let mut registers = [0; 32];
    let mut pitches: [HashSet<[u8; 2]>; 3] = Default::default();
    let (mut is_audible, mut notes) = (false, 0);
    for write in &log.writes {
        let register = usize::from(write.register);
        registers[register] = write.value;
        if matches!(register, 4 | 11 | 18) && write.value & 1 != 0 && write.value >= 0x10 {
            is_audible = true;
            if write.value < 0x80 {
                notes += 1;
                pitches[register / 7].insert([registers[register - 4], registers[register - 3]]);
            }
        }
    }
    let has_melody =
        notes >= FEWEST_NOTES && pitches.iter().any(|voice| voice.len() >= FEWEST_PITCHES);
    is_audible.then_some(if has_melody {
        Kind::Music
    } else {
        Kind::Effect
    })
}
