//! What an input can put in memory with no help from a profile.

use std::sync::Arc;

use rayon::prelude::*;

use crate::formats::psid::SidFile;
use crate::hardware::Computer;
use crate::hardware::keys::Script;
use crate::media::{Bank, Cartridge, CartridgeLines, Name, Program, Volume};
use crate::open::header;
use crate::open::input::Content;
use crate::profile::matching::trial;
use crate::recipe::Step;
use crate::record as played;
use crate::record::launch::{guessed, launches};
use crate::time::Cycle;

/// Enough for an init that copies all of memory.
const INIT_BUDGET: Cycle = Cycle(1_500_000);

/// All of RAM, and the steps that make it so.
#[derive(Clone)]
pub struct Image {
    pub steps: Vec<Step>,
    pub ram: Arc<[u8]>,
    /// The one file of a disk or tape that it came from, where no profile named it.
    pub file: Option<Name>,
}

impl Image {
    pub fn after(steps: Vec<Step>, budget: Cycle) -> Option<Self> {
        let ram = trial::memory_after(&steps, budget)?.into();
        Some(Self {
            steps,
            ram,
            file: None,
        })
    }

    /// Steps that only load need no budget.
    pub fn loaded(steps: Vec<Step>) -> Option<Self> {
        Self::after(steps, Cycle(0))
    }

    /// Spares each tune the work that it took to fill the RAM.
    pub fn of(ram: Arc<[u8]>) -> Self {
        Self {
            steps: vec![load(0, ram.clone())],
            ram,
            file: None,
        }
    }
}

fn load(address: u16, bytes: Arc<[u8]>) -> Step {
    Step::Load { address, bytes }
}

/// The images that take no running.
pub fn as_stored(content: &Content) -> Vec<Image> {
    let as_loaded =
        |program: &Program| Image::loaded(vec![load(program.address, program.bytes.clone())]);
    match content {
        Content::Sid(_) => Vec::new(),
        Content::Program(program) => as_loaded(program).into_iter().collect(),
        Content::Volume(volume) => programs(volume)
            .filter_map(|program| {
                Some(Image {
                    file: Some(program.name.clone()),
                    ..as_loaded(&program)?
                })
            })
            .collect(),
        Content::Cartridge(cartridge) => banks(cartridge).collect(),
        Content::Snapshot(snapshot) => {
            let plugged = snapshot
                .cartridge
                .iter()
                .flat_map(|state| banks(&state.cartridge));
            plugged.chain([Image::of(snapshot.ram.clone())]).collect()
        }
    }
}

/// A `.sid` file once the init of a subtune has run, or for subtune 0 only loaded.
pub fn as_ripped(file: &SidFile, subtune: u16) -> Option<Image> {
    match subtune {
        0 => Image::loaded(vec![header::load(file)]),
        _ => Image::after(header::init_steps(file, subtune)?, INIT_BUDGET),
    }
}

/// RAM once the program with this checksum, or else the first, has run for so long.
pub fn once_run(
    content: &Content,
    program: Option<u32>,
    keys: Option<&Script>,
    cycles: Cycle,
) -> Option<Image> {
    let launch = (launches(content)
        .into_iter()
        .flatten()
        .chain(guessed(content)))
    .find(|launch| program.is_none_or(|crc32| launch.checksum() == crc32))?;
    let (mut performance, mut log) = played::perform(&launch, keys)?;
    let end = performance.origin() + cycles;
    while performance.now() < end {
        let next = performance.now() + performance.clock().frame();
        performance.run_until(next.min(end), &mut log).ok()?;
        log.clear();
    }
    Some(Image::of(performance.machine().ram().into()))
}

/// The images that the input's programs leave when they are started.
pub fn unpacked(content: &Content) -> Vec<Image> {
    if let Content::Snapshot(_) = content {
        return Vec::new();
    }
    let launches: Vec<_> = launches(content)
        .into_iter()
        .flatten()
        .filter(|launch| launch.hardware.computer() == Computer::C64)
        .collect();
    (launches.into_par_iter())
        .flat_map_iter(|launch| {
            let images = trial::memories_once_unpacked(&launch.steps).into_iter();
            images.map(move |ram| Image {
                file: launch.name.clone(),
                ..Image::of(ram.into())
            })
        })
        .collect()
}

fn programs(volume: &Volume) -> impl Iterator<Item = Program> {
    volume.files.iter().filter_map(|file| file.program())
}

/// Each bank as if it were RAM.
fn banks(cartridge: &Cartridge) -> impl Iterator<Item = Image> {
    let high_address = if cartridge.lines == CartridgeLines::ULTIMAX {
        0xE000
    } else {
        0xA000
    };
    cartridge
        .banks
        .iter()
        .filter_map(move |Bank { low, high }| {
            let chips = [(0x8000, low), (high_address, high)].into_iter();
            Image::loaded(
                chips
                    .filter_map(|(address, chip)| Some(load(address, chip.clone()?)))
                    .collect(),
            )
        })
}
