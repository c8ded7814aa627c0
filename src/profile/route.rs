//! The way to one moment of a program's run, which can be taken again.

use serde::{Deserialize, Serialize};

use super::MemoryImage;
use crate::hardware::Roms;
use crate::hardware::keys::Script;
use crate::hardware::map::MEMORY_SIZE;
use crate::machine::{Machine, Performance};
use crate::recipe::{Launch, Step};
use crate::time::Cycle;

/// What is done to a program from its start, and for how long it runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    pub keys: Option<Script>,
    pub swap: Option<FileSwap>,
    /// Whether it runs under the user's own ROMs, and not the built-in ones.
    pub uses_roms: bool,
    /// Whether the drive runs the code that it is sent, and sprites collide. The first profiles were
    /// written on a machine with neither, and a game may take another course with them.
    pub runs_drive_code: bool,
    pub cycles: Cycle,
    pub kept: RunImage,
}

/// Files of the disk or tape that change places while the program runs.
#[derive(Clone, Debug, PartialEq)]
pub struct FileSwap {
    /// From the program's start.
    pub at: Cycle,
    /// The place of each file that is asked for, and of the one that is given, among [`Launch::files`].
    pub files: Vec<[usize; 2]>,
}

impl FileSwap {
    /// Puts in the side that has the first file that is asked for, with the others' contents.
    pub fn apply(&self, launch: &Launch, machine: &mut Machine) -> Option<()> {
        let (asked, all) = (self.files.first()?[0], launch.files());
        let mut first = 0;
        let side = launch.volumes().find(|side| {
            first += side.files.len();
            asked < first
        })?;
        let on_side = |place: usize| {
            place
                .checked_sub(first - side.files.len())
                .filter(|_| place < first)
        };
        let (mut volume, mut brought) = (side.clone(), Vec::new());
        for &[asked, given] in &self.files {
            match (on_side(asked), on_side(given)) {
                (Some(asked), Some(given)) => volume.swap_files([asked, given]),
                (Some(asked), None) => brought.push((asked, all.get(given)?.bytes.clone().ok()?)),
                (None, _) => {}
            }
        }
        let spared: Vec<_> = self
            .files
            .iter()
            .flatten()
            .filter_map(|&place| on_side(place))
            .collect();
        volume.overwrite_files(&brought, &spared);
        machine.apply(&Step::Insert(volume.into())).ok()
    }
}

/// What is kept of the machine at the end of a route.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RunImage {
    #[default]
    Ram,
    /// RAM with what a cartridge shows laid over it.
    Visible,
    /// All of it, so that the program can run on.
    Machine,
}

impl Route {
    /// The machine as the program is about to run.
    pub fn start(&self, launch: &Launch, roms: &Roms) -> Option<Machine> {
        let mut launch = launch.clone();
        if !self.runs_drive_code {
            launch.steps.insert(0, Step::Simplify);
        }
        let built_in = Roms::default();
        let roms = if self.uses_roms { roms } else { &built_in };
        let performance = Performance::launch(&launch, self.keys.as_ref(), roms).ok()?;
        Some(performance.into_machine())
    }

    /// Runs the program to the end of the route, unless it faults.
    pub fn follow(&self, launch: &Launch, roms: &Roms) -> Option<MemoryImage> {
        let mut machine = self.start(launch, roms)?;
        let origin = machine.now();
        if let Some(swap) = &self.swap {
            run_to(&mut machine, origin + self.cycles.min(swap.at))?;
            swap.apply(launch, &mut machine)?;
        }
        run_to(&mut machine, origin + self.cycles)?;
        Some(self.image(launch, self.memory_of(&machine)))
    }

    /// The memory that is kept of a machine at the end of the route.
    pub fn memory_of(&self, machine: &Machine) -> Vec<u8> {
        match self.kept {
            RunImage::Visible => visible_memory(machine),
            _ => machine.ram().to_vec(),
        }
    }

    /// The image of that memory.
    pub fn image(&self, launch: &Launch, memory: Vec<u8>) -> MemoryImage {
        let mut image = MemoryImage::of(memory.into());
        if self.kept == RunImage::Machine {
            let wait = launch.hardware.clock(launch.standard).seconds(self.cycles);
            image.steps = launch.recipe(self.keys.as_ref()).prepare.to_vec();
            image.steps.push(Step::Wait(wait.into()));
        }
        image
    }
}

/// Runs a frame at a time, so that the writes to the sound chip do not pile up.
fn run_to(machine: &mut Machine, end: Cycle) -> Option<()> {
    while machine.now() < end {
        machine
            .run(end.min(machine.now() + machine.clock().frame()), None)
            .ok()?;
        machine.take_writes().for_each(drop);
    }
    Some(())
}

/// RAM with whatever a cartridge shows laid over it, so that its code runs with no cartridge.
pub fn visible_memory(machine: &Machine) -> Vec<u8> {
    let memory = machine.memory();
    let byte = |address: usize| {
        let shown = memory
            .peek(address as u16)
            .filter(|_| !memory.is_rom(address as u16));
        shown.unwrap_or(memory.ram()[address])
    };
    (0..MEMORY_SIZE).map(byte).collect()
}
