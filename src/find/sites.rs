//! The images of memory that an input is searched in.

use std::ops::RangeInclusive;

use super::search::{self as finder, Hints, SidState};
use crate::album::Tune;
use crate::formats::Content;
use crate::formats::psid::SidFile;
use crate::log::Log;
use crate::media::Program;
use crate::profile::{MemoryImage, Way, as_ripped, as_stored};
use crate::recipe::{Launch, Registers, Step};
use crate::record::{Boot, Checkpoint, LeadIn};
use crate::time::{Seconds, Standard};

/// Of one disk or tape, so many programs are watched.
pub const MOST_WATCHED: usize = 24;
/// With fewer bytes changed, the space bar has brought no new program.
const NEW_PROGRAM: usize = 0x1000;
/// RAM is taken for loaded in blocks, since any one byte may equal a fresh machine's.
const BLOCK: usize = 64;

pub struct Site {
    /// How a profile comes by the same memory.
    pub way: Way,
    pub image: MemoryImage,
    /// Where all that was loaded lies, if it is one file.
    pub extent: Option<RangeInclusive<u16>>,
    pub standard: Standard,
    /// The file of a disk or tape.
    pub name: Option<String>,
    pub hints: Hints,
    /// What the SID held, if the hinted driver is about to play its first note.
    pub poised: Option<SidState>,
    pub how: &'static str,
}

impl Site {
    fn new(way: Way, image: MemoryImage, standard: Standard, how: &'static str) -> Self {
        Self {
            extent: match image.steps.as_slice() {
                [Step::Load { address, bytes }, ..]
                    if matches!(way, Way::Memory | Way::Sid { .. }) =>
                {
                    let last = usize::from(*address) + bytes.len().saturating_sub(1);
                    Some(*address..=u16::try_from(last).unwrap_or(u16::MAX))
                }
                _ => None,
            },
            name: image.file.as_ref().map(ToString::to_string),
            way,
            image,
            standard,
            hints: Hints::default(),
            poised: None,
            how,
        }
    }

    pub fn for_finder(&self) -> finder::Image {
        let ram = &self.image.ram;
        let mut image = finder::Image::of(0, ram, self.standard);
        let is_as_stored = matches!(self.way, Way::Memory | Way::Sid { subtune: 0, .. });
        match MemoryImage::loaded(Vec::new()).filter(|_| !is_as_stored) {
            Some(fresh) => {
                let blocks = ram.chunks(BLOCK).zip(fresh.ram.chunks(BLOCK));
                for (loaded, (now, before)) in image.loaded.chunks_mut(BLOCK).zip(blocks) {
                    loaded.fill(now != before);
                }
            }
            None => image.loaded.fill(false),
        }
        for step in &self.image.steps {
            if let (Step::Load { address, bytes }, Some(_)) = (step, &self.extent) {
                let loaded = image.loaded[usize::from(*address)..].iter_mut();
                loaded.take(bytes.len()).for_each(|byte| *byte = true);
            }
        }
        if let Way::Run { .. } = self.way {
            image.port = ram[1];
        }
        image
    }
}

/// The program at its first sound, and again if the space bar leads on to another.
pub fn running(boot: &Boot) -> Vec<Site> {
    let (launch, sounds) = (&boot.launch, boot.first_sound().is_ok());
    let checkpoints = boot.checkpoints().iter();
    let mut sites = checkpoints.map_while(|checkpoint| site_at(launch, checkpoint));
    let Some(mut first) = sites.next() else {
        return Vec::new();
    };
    first.poised = first.poised.filter(|_| sounds && !launch.is_resumed());
    let is_new = |site: &Site| {
        changes(&first.image, &site.image) >= NEW_PROGRAM
            || (!site.hints.plays.is_empty() && site.hints.plays != first.hints.plays)
    };
    let second = sites.find(is_new).map(|site| Site {
        poised: None,
        ..site
    });
    let first = Some(first).filter(|site| sounds || !is_as_stored(launch, site));
    first.into_iter().chain(second).collect()
}

/// Whether running a program has done next to nothing, so that it is better searched as a file.
fn is_as_stored(launch: &Launch, site: &Site) -> bool {
    let Some(Step::Start(Program { address, bytes, .. })) = launch.steps.last() else {
        return false;
    };
    let stored = MemoryImage::loaded(vec![Step::Load {
        address: *address,
        bytes: bytes.clone(),
    }]);
    stored.is_some_and(|stored| changes(&stored, &site.image) < BLOCK)
}

fn site_at(launch: &Launch, checkpoint: &Checkpoint) -> Option<Site> {
    let LeadIn { performance, log } = checkpoint.lead_in.clone()?;
    let origin = performance.origin();
    let sighting = finder::observe(performance, log, origin + checkpoint.cycles);
    let (cycles, ram) = match &sighting {
        Some(sighting) => (sighting.moment - origin, sighting.machine.ram().into()),
        None => (checkpoint.cycles, checkpoint.ram.clone()),
    };
    let way = Way::Run {
        program: Some(launch.checksum()),
        keys: checkpoint.keys.clone(),
        cycles,
    };
    let how = "In the running program";
    let mut site = Site::new(way, MemoryImage::of(ram), launch.standard, how);
    site.name = launch.name.as_ref().map(ToString::to_string);
    if let Some(sighting) = sighting {
        (site.hints, site.poised) = (sighting.hints, Some(sighting.sid));
    }
    Some(site)
}

/// The bytes that differ, above the system's variables and the screen.
fn changes(before: &MemoryImage, after: &MemoryImage) -> usize {
    let bytes = before.ram.iter().zip(&*after.ram).skip(0x0800);
    bytes.filter(|(old, new)| old != new).count()
}

/// Each file or bank as it is stored.
pub fn bare(content: &Content, standard: Standard) -> Vec<Site> {
    let site = |image| Site::new(Way::Memory, image, standard, "In the code as it is stored");
    as_stored(content).into_iter().map(site).collect()
}

/// A `.sid` file as it is stored, and as the init of its first tune leaves it.
pub fn ripped(file: &SidFile, first: &Tune) -> Vec<Site> {
    let log = Log::default();
    let sighting = first.perform(first.standard).ok().and_then(|performance| {
        let onset = performance.now() + performance.clock().cycles(Seconds(0.5));
        finder::observe(performance, log, onset)
    });
    let mut hints = sighting.map(|it| it.hints).unwrap_or_default();
    let registers = Registers {
        a: (file.first_subtune - 1) as u8,
        ..Registers::default()
    };
    hints.inits.retain(|&(address, _)| address != file.init);
    hints.inits.insert(0, (file.init, registers));
    let site = |subtune| {
        let way = Way::Sid {
            subtune,
            own_subtunes: None,
        };
        Some(Site {
            hints: hints.clone(),
            ..Site::new(way, as_ripped(file, subtune)?, first.standard, "In the rip")
        })
    };
    [0, file.first_subtune]
        .into_iter()
        .filter_map(site)
        .collect()
}
