//! The images of memory that an input is searched in.

use std::ops::RangeInclusive;

use crate::album::{Album, Source, Tune};
use crate::find::search::{self as finder, Hints, LEAD, SidState};
use crate::formats::psid::SidFile;
use crate::hardware::Computer;
use crate::hardware::keys::Script;
use crate::log::Log;
use crate::media::Program;
use crate::open::input::Content;
use crate::profile::Way;
use crate::profile::matching::{Image, as_ripped, as_stored};
use crate::recipe::{Registers, Step};
use crate::record as played;
use crate::record::launch::{self, Launch};
use crate::time::{Cycle, Seconds, Standard};

/// Of one disk or tape, so many programs are watched.
pub const MOST_WATCHED: usize = 24;
/// How long a program is given to unpack, where no sound says that it has.
const UNPACKING: Seconds = Seconds(20.0);
/// From the first sound to the space bar, which ends most crackers' intros.
const INTRO: Seconds = Seconds(5.0);
/// With fewer bytes changed, the space bar has brought no new program.
const NEW_PROGRAM: usize = 0x1000;
/// RAM is taken for loaded in blocks, since any one byte may equal a fresh machine's.
const BLOCK: usize = 64;

pub struct Site {
    /// How a profile comes by the same memory.
    pub way: Way,
    pub image: Image,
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
    fn new(way: Way, image: Image, standard: Standard, how: &'static str) -> Self {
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
        match Image::loaded(Vec::new()).filter(|_| !is_as_stored) {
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

/// A program to run, with its recording if it has one.
pub struct Run<'a> {
    launch: Launch,
    recording: Option<&'a Tune>,
}

pub fn runs<'a>(content: &Content, own: Option<&'a Album>) -> Vec<Run<'a>> {
    let recording_of = |launch: &Launch| {
        (own.iter().flat_map(|album| &album.tunes)).find(|tune| {
            tune.source == Source::Played && tune.recipe.prepare.starts_with(&launch.steps)
        })
    };
    let launches = match launch::guessed(content).find(|launch| recording_of(launch).is_some()) {
        Some(guess) => vec![guess],
        None => launch::launches(content).into_iter().flatten().collect(),
    };
    (launches.into_iter())
        .filter(|launch| launch.hardware.computer() == Computer::C64)
        .map(|launch| Run {
            recording: recording_of(&launch),
            launch,
        })
        .collect()
}

impl Run<'_> {
    /// The program at its first sound, and again if the space bar leads on to another.
    pub fn sites(&self, users_keys: Option<&Script>) -> Vec<Site> {
        let steps = || {
            self.recording
                .iter()
                .flat_map(|tune| tune.recipe.prepare.iter())
        };
        let keys = steps().find_map(|step| match step {
            Step::Keys(keys) => Some(keys),
            _ => None,
        });
        let keys = keys.or(users_keys);
        let onset = steps().find_map(|step| match step {
            Step::Wait(delay) => Some(delay.under(self.launch.standard)),
            _ => None,
        });
        let is_resumed = matches!(self.launch.steps.last(), Some(Step::Resume(_)));
        let typing = keys.map_or(Seconds(0.0), Script::length);
        let time = onset.unwrap_or(if is_resumed {
            typing
        } else {
            typing + UNPACKING
        });
        let Some(mut first) = self.site(keys, time) else {
            return Vec::new();
        };
        first.poised = first.poised.filter(|_| onset.is_some() && !is_resumed);
        let second = (users_keys.is_none() && !is_resumed).then(|| {
            let pause = (time + INTRO - typing).0.max(0.0).ceil();
            let before = keys.map_or("", Script::text);
            let keys: Script = format!("{before}{{wait {pause}}}{{space 0.5}}")
                .parse()
                .ok()?;
            let site = self.site(Some(&keys), keys.length() + UNPACKING)?;
            let is_new = changes(&first.image, &site.image) >= NEW_PROGRAM
                || (!site.hints.plays.is_empty() && site.hints.plays != first.hints.plays);
            is_new.then_some(Site {
                poised: None,
                ..site
            })
        });
        let first = Some(first).filter(|site| onset.is_some() || !self.is_as_stored(site));
        first.into_iter().chain(second.flatten()).collect()
    }

    /// Whether running it has done next to nothing, so that it is better searched as a file.
    fn is_as_stored(&self, site: &Site) -> bool {
        let Some(Step::Start(Program { address, bytes, .. })) = self.launch.steps.last() else {
            return false;
        };
        let stored = Image::loaded(vec![Step::Load {
            address: *address,
            bytes: bytes.clone(),
        }]);
        stored.is_some_and(|stored| changes(&stored, &site.image) < BLOCK)
    }

    fn site(&self, keys: Option<&Script>, time: Seconds) -> Option<Site> {
        let launch = &self.launch;
        let (mut performance, mut log) = played::perform(launch, keys)?;
        let (origin, clock) = (performance.origin(), performance.clock());
        let onset = origin + clock.cycles(time);
        let start = Cycle(onset.0.saturating_sub(clock.cycles(LEAD).0));
        performance.run_until(start, &mut log).ok()?;
        let sighting = finder::observe(performance.clone(), log.clone(), onset);
        let (moment, ram) = match &sighting {
            Some(sighting) => (sighting.moment, sighting.machine.ram()),
            None => {
                performance.run_until(onset, &mut log).ok()?;
                (onset, performance.machine().ram())
            }
        };
        let way = Way::Run {
            program: Some(launch.checksum()),
            keys: keys.cloned(),
            cycles: moment - origin,
        };
        let how = "In the running program";
        let mut site = Site::new(way, Image::of(ram.into()), launch.standard, how);
        site.name = launch.name.as_ref().map(ToString::to_string);
        if let Some(sighting) = sighting {
            (site.hints, site.poised) = (sighting.hints, Some(sighting.sid));
        }
        Some(site)
    }
}

/// The bytes that differ, above the system's variables and the screen.
fn changes(before: &Image, after: &Image) -> usize {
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
