//! Finds the music drivers of an input that no profile knows, and makes a profile of their tunes.
//!
//! Each program is explored, and the moments that it comes to are searched; then its files are,
//! as they are stored. All finds are then played, and those that fault or repeat are dropped.

pub mod basic;
mod call_log;
pub mod family;
mod finds;
mod hearing;
mod images;
mod naming;
mod part;
mod program;
mod role;
pub mod search;
mod sift;
mod source;
mod watch;
mod writing;

use std::ops::ControlFlow;
use std::sync::Arc;

use rayon::prelude::*;

pub use finds::{Finds, Obstacle};
pub use hearing::Hearing;
pub use naming::{is_unnamed, name_after_rips};
pub use writing::{PART_ID, profile_of};

use crate::album::{Album, Input, Role, Source, Tune};
use crate::control::Control;
use crate::formats::Content;
use crate::formats::psid::{Flavour, SidFile};
use crate::hardware::keys::Script;
use crate::hardware::{Computer, Hardware, Roms};
use crate::listen::Follower;
use crate::log::Log;
use crate::machine::Performance;
use crate::profile::{FORMAT, MemoryImage, Profile, Route, Way, as_ripped, as_stored};
use crate::recipe::{Launch, Registers, is_runnable};
use crate::record::{self, Effort};
use crate::text::printable;
use crate::time::{Cycle, Seconds, Standard};
use hearing::Auditioner;
use images::ImageSearches;
use part::{FoundPart, PartBasis};
use program::ProgramSearch;
use search::{Hints, Nothing, Play, RoutineCall};
use sift::Sifter;
use source::ImageSource;

/// The emulated cycles for exploring the program that a user would start.
const FIRST_EFFORT: Effort = Effort {
    patience: Cycle(150_000_000),
    most: Cycle(1_200_000_000),
    waits: true,
};
/// For each other program of a disk or tape, and for all of them.
const OTHER_EFFORT: Effort = Effort {
    patience: Cycle(16_000_000),
    most: Cycle(250_000_000),
    waits: false,
};
const OTHERS_BUDGET: Cycle = Cycle(700_000_000);
/// For searching all the moments of an input, and all its files as they are stored.
const MOMENTS_BUDGET: Cycle = Cycle(1_400_000_000);
const STORED_BUDGET: Cycle = Cycle(600_000_000);
/// For how long a rip plays before its calls are watched.
const RIP_WATCH: Seconds = Seconds(0.5);

/// An input to search.
pub struct SearchInput<'a> {
    pub input: &'a Input,
    /// What it gives with no search.
    pub own: Option<&'a Album>,
    /// The ways to start its programs.
    pub launches: &'a [&'a Launch],
    /// Pressed before any others are tried.
    pub keys: Option<&'a Script>,
    pub roms: &'a Roms,
    /// Whether drivers are also known by the shapes of their families.
    pub uses_families: bool,
}

/// Searches an input, unless it is not for a C64, or is a listing that a profile knows.
pub fn search_input(subject: &SearchInput, control: &Control) -> Option<Finds> {
    let own = subject.own.map_or(&[][..], |album| &album.tunes);
    let is_ours =
        |tune: &Tune| tune.source != Source::Profile && tune.hardware.computer() == Computer::C64;
    own.iter().all(is_ours).then_some(())?;
    let mut launches = subject.launches.to_vec();
    launches.retain(|launch| launch.hardware.computer() == Computer::C64);
    let unplayed = launches
        .first()
        .map(|launch| record::running(launch, None, subject.roms));
    let first = subject
        .own
        .and_then(|album| album.tunes.get(album.first))
        .or(unplayed.as_ref())?;
    let chip = first.hardware.sids().first()?.model;

    let mut search = InputSearch {
        subject,
        control,
        searches: ImageSearches::new(MOMENTS_BUDGET, subject.uses_families, control),
        parts: Vec::new(),
        openings: Vec::new(),
        obstacle: Obstacle::default(),
        unexplored: 0,
    };
    control.add_work(launches.len() as u64 + 2);
    search.search_programs(&launches);
    let identity = match &subject.input.content {
        Content::Sid(file) => search.search_rip(file, first),
        _ => search.search_stored(first.standard),
    };
    control.advance(1);

    let InputSearch {
        searches,
        mut parts,
        openings,
        mut obstacle,
        unexplored,
        ..
    } = search;
    let hardware = Hardware::stock(Computer::C64, chip);
    let mut sifter = Sifter::new(
        Auditioner {
            hardware: &hardware,
            control,
        },
        subject.roms,
    );
    let mut kept = sifter.sift(&mut parts, own);
    // A recording that is like no find has the role of the sound that it begins with.
    for kept in kept.iter_mut().filter(|kept| kept.role == Role::Game) {
        let is_its = |tune: &&Tune| tune.id == kept.id && tune.source == Source::Played;
        let steps = own.iter().find(is_its).map(|tune| &tune.recipe.prepare);
        let opening = (openings.iter())
            .find(|(launch, _)| steps.is_some_and(|steps| steps.starts_with(&launch.steps)));
        kept.role = opening.map_or(Role::Game, |&(_, role)| role);
    }
    control.advance(1);

    let profile = Profile {
        format: FORMAT,
        title: printable(
            &subject
                .own
                .map_or_else(|| subject.input.stem(), |album| album.title.clone()),
        ),
        author: printable(&first.author),
        released: printable(&first.released),
        chip,
        parts: writing::parts(&parts, &kept, identity.as_ref(), first.clock_assumed),
        ..Profile::default()
    };
    let image_of = |way: &Way| {
        let source = parts
            .iter()
            .map(|part| &*part.source)
            .find(|source| source.way == *way);
        source.map_or_else(|| MemoryImage::of([].into()), |source| source.image.clone())
    };
    let mut telling = searches
        .causes
        .iter()
        .filter(|&&cause| cause != Nothing::NoSoundCode);
    let cause = telling.next().or(searches.causes.first()).copied();
    obstacle.lacks_game =
        !profile.parts.is_empty() && profile.parts.iter().all(|part| part.role != Role::Game);
    let is_news = obstacle.lacks_game || obstacle.fault.is_some() && !profile.parts.is_empty();
    Some(Finds {
        images: profile
            .parts
            .iter()
            .flat_map(|part| &part.from)
            .map(|origin| image_of(&origin.way))
            .collect(),
        profile,
        nothing: parts.is_empty().then(|| cause.unwrap_or(Nothing::NoTune)),
        obstacle: is_news.then_some(obstacle),
        unexplored,
        explanation: [searches.explanation, sifter.explanation].concat(),
    })
}

/// The search of one input, so far.
struct InputSearch<'a> {
    subject: &'a SearchInput<'a>,
    control: &'a Control,
    searches: ImageSearches<'a>,
    parts: Vec<FoundPart>,
    /// Whose music each program plays first.
    openings: Vec<(&'a Launch, Role)>,
    obstacle: Obstacle,
    unexplored: usize,
}

impl<'a> InputSearch<'a> {
    fn search_programs(&mut self, launches: &[&'a Launch]) {
        let (mut left, mut loaded) = (OTHERS_BUDGET, Vec::new());
        let SearchInput { keys, roms, .. } = *self.subject;
        let route = Route {
            uses_roms: *roms != Roms::default(),
            runs_drive_code: true,
            ..Route::default()
        };
        for (index, launch) in launches.iter().enumerate() {
            self.control.advance(1);
            // A program that another has loaded has been seen at its best.
            let is_seen = launch
                .name
                .as_ref()
                .is_some_and(|name| loaded.contains(name));
            self.unexplored += usize::from(left == Cycle(0) && !is_seen);
            let Some(machine) = route
                .start(launch, roms)
                .filter(|_| left > Cycle(0) && !is_seen)
            else {
                continue;
            };
            let has_game = self
                .parts
                .iter()
                .any(|part| part.role == Role::Game && part.basis == PartBasis::Driver);
            let effort = match index {
                0 => FIRST_EFFORT,
                1 | 2 if !has_game => Effort {
                    most: left.min(FIRST_EFFORT.most),
                    ..FIRST_EFFORT
                },
                _ => OTHER_EFFORT,
            };
            let exploration = record::explore(
                machine,
                &launch.hardware,
                &keys.cloned().unwrap_or_default(),
                effort,
                self.control,
            );
            let name = launch
                .name
                .as_ref()
                .map_or("The program".into(), |name| format!("\"{name}\""));
            self.searches
                .explanation
                .push(format!("{name} {exploration}"));
            loaded.extend(exploration.loads.iter().map(|load| load.name.clone()));
            if index == 0 {
                self.obstacle.fault = exploration.obstacle().map(|fault| fault.to_string());
                self.obstacle.screen = exploration.screen();
            } else {
                left = Cycle(left.0.saturating_sub(exploration.spent.0));
            }
            if self.is_bare_code(&exploration) {
                continue;
            }
            let finds =
                ProgramSearch::new(launch, route.uses_roms, exploration, &mut self.searches).run();
            self.parts.extend(finds.parts);
            self.openings
                .extend(finds.opening.map(|role| (*launch, role)));
        }
    }

    /// Whether the input is one file of sound code, which faulted or came back to the prompt when it
    /// was entered at its load address. No game is there, so it is better searched as it is stored.
    fn is_bare_code(&self, exploration: &record::Exploration) -> bool {
        let Content::Program(program) = &self.subject.input.content else {
            return false;
        };
        let image = search::SearchImage::of(program.address, &program.bytes, Standard::Pal);
        let has_returned = exploration
            .screen()
            .is_some_and(|screen| screen.ends_with("READY."));
        !is_runnable(program)
            && !program.starts_by_reset()
            && (has_returned || exploration.obstacle().is_some())
            && search::sid_stores(&image).next().is_some()
    }

    /// Searches each file or bank in which running has shown no driver. Gives the first.
    fn search_stored(&mut self, standard: Standard) -> Option<ImageSource> {
        let content = &self.subject.input.content;
        let mut images = as_stored(content);
        let identity = images
            .first()
            .map(|image| ImageSource::stored(image.clone(), standard));
        images.retain(|image| match content {
            Content::Cartridge(_) => true,
            // Its RAM has been searched as it ran, and its cartridge's banks have not.
            Content::Snapshot(snapshot) => image.ram[..] != snapshot.ram[..],
            _ => {
                let name = image.file.as_ref().map(ToString::to_string);
                let is_program = self
                    .subject
                    .launches
                    .iter()
                    .any(|launch| launch.name == image.file);
                let is_its =
                    |part: &FoundPart| part.basis == PartBasis::Driver && part.source.name == name;
                !(is_program && self.parts.iter().any(is_its))
            }
        });
        let sources = images
            .into_iter()
            .map(|image| Arc::new(ImageSource::stored(image, standard)));
        let sources: Vec<_> = sources
            .filter(|source| images::may_sound(source) || self.parts.is_empty())
            .collect();
        let sounding = sources
            .iter()
            .filter(|source| images::may_sound(source))
            .count();
        let budget = Cycle(STORED_BUDGET.0 / sounding.clamp(1, 16) as u64);
        let search = |source: &Arc<ImageSource>| {
            let mut searches = self.searches.fork(budget);
            (searches.search(source, Hints::default()), searches)
        };
        let outcomes: Vec<_> = sources.par_iter().map(search).collect();
        for (found, searches) in outcomes {
            self.searches.causes.extend(searches.causes);
            self.searches.explanation.extend(searches.explanation);
            self.add_stored(found.into_iter().map(|(part, _)| part));
        }
        identity
    }

    /// The code that calls a stored driver may be elsewhere.
    fn add_stored(&mut self, parts: impl Iterator<Item = FoundPart>) {
        for mut part in parts {
            part.entries
                .iter_mut()
                .for_each(|entry| entry.unused = false);
            self.parts.push(part);
        }
    }

    /// Searches a `.sid` file as it is stored, and as the init of its first tune leaves it.
    fn search_rip(&mut self, file: &SidFile, first: &Tune) -> Option<ImageSource> {
        let mut hints = watch_rip(file, first, self.control).unwrap_or_default();
        let registers = Registers {
            a: (file.first_subtune - 1) as u8,
            ..Registers::default()
        };
        hints.inits.retain(|init| init.address != file.init);
        hints.inits.insert(
            0,
            RoutineCall {
                address: file.init,
                registers,
            },
        );
        hints.port = None;
        let source = |subtune| {
            Some(ImageSource {
                way: Way::Sid {
                    subtune,
                    own_subtunes: None,
                },
                image: as_ripped(file, subtune)?,
                standard: first.standard,
                name: None,
                place: "In the rip".into(),
            })
        };
        for source in [0, file.first_subtune].into_iter().filter_map(source) {
            let found = self.searches.search(&Arc::new(source), hints.clone());
            self.add_stored(found.into_iter().map(|(part, _)| part));
        }
        source(0)
    }
}

/// The play code of a rip, and the rate at which its first tune has that called.
fn watch_rip(file: &SidFile, tune: &Tune, control: &Control) -> Option<Hints> {
    let mut performance = tune.perform(tune.standard).ok()?;
    let mut times = Vec::new();
    let note_ticks = |_: &Performance, log: &Log| {
        times.extend(log.ticks.iter().map(|tick| tick.cycle));
        ControlFlow::<()>::Continue(())
    };
    performance.play(RIP_WATCH, control, note_ticks).ok()?;
    let (clock, onset) = (performance.clock(), performance.now());
    let Flavour::Psid {
        play: Some(play), ..
    } = file.flavour
    else {
        let watched = watch::watch(performance.machine(), &Follower::new(&tune.hardware), onset);
        return Some(watched.ok()?.hints());
    };
    (times.len() > 2).then(|| Hints {
        plays: vec![(Play::Routine(play), watch::rate(&times, clock.frame()))],
        ..Hints::default()
    })
}
