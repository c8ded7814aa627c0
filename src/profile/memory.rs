//! Images of memory, and those that an input gives with no profile and no program run.

use std::sync::Arc;

use crate::formats::Content;
use crate::formats::psid::SidFile;
use crate::hardware::{Computer, Hardware, SidModel};
use crate::machine::Machine;
use crate::media::{Bank, Cartridge, CartridgeLines, Name, Program};
use crate::recipe::{Step, sid};
use crate::time::{Cycle, Standard};

/// Enough for an init that copies all of memory.
const INIT_BUDGET: Cycle = Cycle(1_500_000);

/// All of RAM, and the steps that make it so.
#[derive(Clone)]
pub struct MemoryImage {
    pub steps: Vec<Step>,
    pub ram: Arc<[u8]>,
    /// The one file of a disk or tape that it came from, where no profile named it.
    pub file: Option<Name>,
}

impl MemoryImage {
    /// What the steps leave in a fresh C64, unless they fail or take longer than `budget`.
    pub fn after(steps: Vec<Step>, budget: Cycle) -> Option<Self> {
        let hardware = Hardware::stock(Computer::C64, SidModel::default());
        let mut machine = Machine::switch_on(Standard::Pal, &hardware).ok()?;
        let deadline = machine.now() + budget;
        for step in &steps {
            machine.apply_until(step, deadline).ok()?.then_some(())?;
        }
        Some(Self {
            steps,
            ram: machine.ram().into(),
            file: None,
        })
    }

    /// What steps that only load leave.
    pub fn loaded(steps: Vec<Step>) -> Option<Self> {
        Self::after(steps, Cycle(0))
    }

    /// An image that is loaded whole, which spares each tune the work that it took to fill it.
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

/// Each program, bank and snapshot of an input, at its own addresses.
pub fn as_stored(content: &Content) -> Vec<MemoryImage> {
    let as_loaded =
        |program: &Program| MemoryImage::loaded(vec![load(program.address, program.bytes.clone())]);
    match content {
        Content::Sid(_) => Vec::new(),
        Content::Program(program) => as_loaded(program).into_iter().collect(),
        Content::Volume(volume) => {
            let programs = volume.files.iter().filter_map(|file| file.program());
            let named = |program: Program| {
                Some(MemoryImage {
                    file: Some(program.name.clone()),
                    ..as_loaded(&program)?
                })
            };
            programs.filter_map(named).collect()
        }
        Content::Cartridge(cartridge) => banks(cartridge).collect(),
        Content::Snapshot(snapshot) => {
            let plugged = snapshot.cartridge.iter();
            let banks = plugged.flat_map(|state| banks(&state.cartridge));
            banks
                .chain([MemoryImage::of(snapshot.ram.clone())])
                .collect()
        }
    }
}

/// A `.sid` file once the init of a subtune has run, or for subtune 0 only loaded.
pub fn as_ripped(file: &SidFile, subtune: u16) -> Option<MemoryImage> {
    match subtune {
        0 => MemoryImage::loaded(vec![sid::load(file)]),
        _ => MemoryImage::after(sid::init_steps(file, subtune)?, INIT_BUDGET),
    }
}

/// Each bank as if it were RAM.
fn banks(cartridge: &Cartridge) -> impl Iterator<Item = MemoryImage> {
    let is_ultimax = cartridge.lines == CartridgeLines::ULTIMAX;
    let high_address = if is_ultimax { 0xE000 } else { 0xA000 };
    cartridge
        .banks
        .iter()
        .filter_map(move |Bank { low, high }| {
            let chips = [(0x8000, low), (high_address, high)].into_iter();
            let loads = chips.filter_map(|(address, chip)| Some(load(address, chip.clone()?)));
            MemoryImage::loaded(loads.collect())
        })
}
