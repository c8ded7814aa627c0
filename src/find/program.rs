//! Searches the moments that the exploration of one program has kept, and then its other levels.

use std::collections::HashSet;
use std::sync::Arc;

use super::images::ImageSearches;
use super::part::FoundPart;
use super::role::{MemorySample, RoleEvidence, Scene};
use super::search::Hints;
use super::source::ImageSource;
use super::watch::{WatchedDriver, sid_settings, visible_port, watch};
use crate::album::{Kind, Role};
use crate::chips::sid::register::{CONTROL, MODE_VOLUME, of_voice};
use crate::hardware::map::CIA_2;
use crate::listen::Follower;
use crate::machine::Machine;
use crate::profile::{FileSwap, Route, RunImage, Way};
use crate::recipe::{Launch, Step};
use crate::record::{Exploration, KeptMoment, transfers};
use crate::time::Cycle;

/// Of one program, so many sounds may be recorded, and so many watched that no new driver makes.
const MOST_RECORDINGS: usize = 3;
const MOST_WATCHED: usize = 10;
/// So many of the loads before a driver's tunes appeared may have brought them.
const LIKELY_LOADS: usize = 3;
/// A series of files that stand in for one load is given up after so many in a row that bring nothing.
const FRUITLESS_SWAPS: usize = 4;
/// What all the runs with swapped files may cost.
const SWAPS_BUDGET: Cycle = Cycle(700_000_000);
/// CIA 2's timers, its interrupt mask and its controls, in the order in which they are set.
const NMI_REGISTERS: [u16; 7] = [4, 5, 6, 7, 13, 14, 15];

pub struct ProgramSearch<'a, 'b> {
    launch: &'a Launch,
    uses_roms: bool,
    exploration: Exploration<'a>,
    searches: &'a mut ImageSearches<'b>,
    parts: Vec<FoundPart>,
    /// The loads that may have brought music, by their numbers.
    music_loads: Vec<usize>,
    /// The play code that has been searched, with the count of transfers at the time.
    tried: HashSet<(u16, u64)>,
    opening: Option<Role>,
}

/// What the search of one program gave.
pub struct ProgramFinds {
    pub parts: Vec<FoundPart>,
    /// Whose music it first plays when it is left alone, if it plays any.
    pub opening: Option<Role>,
}

impl<'a, 'b> ProgramSearch<'a, 'b> {
    pub fn new(
        launch: &'a Launch,
        uses_roms: bool,
        exploration: Exploration<'a>,
        searches: &'a mut ImageSearches<'b>,
    ) -> Self {
        Self {
            launch,
            uses_roms,
            exploration,
            searches,
            parts: Vec::new(),
            music_loads: Vec::new(),
            tried: HashSet::new(),
            opening: None,
        }
    }

    pub fn run(mut self) -> ProgramFinds {
        let moments = std::mem::take(&mut self.exploration.moments);
        self.search_moments(&moments);
        // A level may have music though the one that was reached has none.
        let last = moments.iter().rfind(|moment| moment.onset.is_none());
        let last_loads = last.map(|moment| self.exploration.loads_before(moment));
        self.music_loads
            .extend(last_loads.into_iter().flatten().take(LIKELY_LOADS));
        self.search_levels();
        ProgramFinds {
            parts: self.parts,
            opening: self.opening,
        }
    }

    /// The moments with a sound come first, since they show their drivers at work.
    fn search_moments(&mut self, moments: &[KeptMoment]) {
        let sounds = || {
            moments
                .iter()
                .filter_map(|moment| Some((moment, moment.onset?)))
        };
        let familiar = sounds()
            .filter(|(moment, _)| !moment.sound.is_new_driver)
            .count();
        let (mut passed, mut recorded) = (0, 0);
        for (moment, onset) in sounds() {
            passed += usize::from(!moment.sound.is_new_driver);
            // The first and the last are the likeliest to be music.
            let is_between = passed > MOST_WATCHED / 2 && passed + MOST_WATCHED / 2 <= familiar;
            if !moment.sound.is_new_driver && is_between {
                continue;
            }
            let found = self.parts.len();
            let driver = watch(&moment.state.machine, moment.state.chip(), onset);
            match &driver {
                Ok(driver) => self.search_watched(moment, driver),
                Err(why) => {
                    let time = moment
                        .state
                        .machine
                        .clock()
                        .seconds(onset - self.exploration.origin);
                    self.explain(format!("The sound after {time:.1} has no play code: {why}"));
                }
            }
            // The effects of a known driver can seem a tune while the game is played.
            let is_effects = !moment.sound.is_new_driver
                && !self
                    .searches
                    .known_stores(moment.state.machine.ram())
                    .is_empty();
            let is_unexplained = driver.is_err() && !is_effects || moment.sound.has_samples;
            if is_unexplained
                && moment.sound.lasts
                && moment.swap.is_none()
                && recorded < MOST_RECORDINGS
            {
                recorded += 1;
                self.record(moment, onset);
            }
            if moment.sound.lasts && moment.is_unprompted() {
                let role = self.parts[found..].last().map(|part| part.role);
                self.opening = self.opening.or(role);
            }
        }
        for moment in moments.iter().rev().filter(|moment| moment.onset.is_none()) {
            let machine = &moment.state.machine;
            let source = self.source(moment, machine, RunImage::Visible);
            let mut hints = Hints::default();
            if transfers(machine) > 0 || machine.has_cartridge() {
                hints = self.searches.refilled(&source.image.ram);
            }
            hints.may_need_kernal = visible_port(machine) & 2 != 0;
            self.search(moment, &source, moment.state.chip(), hints);
        }
    }

    /// Gives the game the files of its other levels, in place of those that brought music.
    fn search_levels(&mut self) {
        let deadline = self.exploration.spent + SWAPS_BUDGET;
        let (mut loads, mut given) = (HashSet::new(), HashSet::new());
        for load in std::mem::take(&mut self.music_loads) {
            if !loads.insert(self.exploration.loads[load].name.clone()) {
                continue;
            }
            for series in self.exploration.swaps_for(load, &self.launch.files()) {
                let mut fruitless = 0;
                for swap in series {
                    let is_spent = self.exploration.spent > deadline;
                    if fruitless == FRUITLESS_SWAPS || is_spent || self.searches.is_cancelled() {
                        break;
                    }
                    if given.insert(swap.files[0][1]) {
                        given.extend(swap.files.iter().map(|[_, other]| *other));
                        let is_fruitful = self.search_swap(load, &swap);
                        fruitless = if is_fruitful { 0 } else { fruitless + 1 };
                    }
                }
            }
        }
    }

    /// Says whether anything came of it.
    fn search_swap(&mut self, load: usize, swap: &FileSwap) -> bool {
        let files = self.launch.files();
        let [asked, other] = swap.files[0].map(|place| &files[place].name);
        self.explain(format!("\"{other}\" was given for \"{asked}\""));
        let moments = self.exploration.follow_swap(load, swap, self.launch);
        let before = self.parts.len();
        self.tried.clear();
        self.search_moments(&moments);
        self.parts.len() > before
    }

    fn explain(&mut self, line: String) {
        self.searches.explanation.push(line);
    }

    fn scene<'c>(&'c self, moment: &'c KeptMoment, ram: &'c [u8]) -> Scene<'c> {
        let mut loads = self.exploration.loads_before(moment).into_iter();
        let onset = moment.onset.unwrap_or(moment.state.machine.now());
        let earlier = loads.find_map(|load| {
            let machine = &self.exploration.loads[load].before.machine;
            (machine.now() < onset).then(|| machine.ram())
        });
        Scene {
            earlier_ram: earlier,
            program: self.launch.name.as_ref(),
            ram,
            moment,
            stops: self.exploration.aftermath(moment),
        }
    }

    /// Gives a part its role, and says why.
    fn cast(&mut self, part: &mut FoundPart, evidence: RoleEvidence) {
        part.role = evidence.role();
        let (place, code) = (&part.source.place, part.code.start());
        let owner = match part.role {
            Role::Game => "the game's",
            Role::Loader => "a loader's",
            Role::Intro => "an intro's",
        };
        let reason = evidence.reason();
        self.explain(format!(
            "{place}, the code at ${code:04X} is {owner}, since {reason}"
        ));
    }

    fn source(&self, moment: &KeptMoment, machine: &Machine, kept: RunImage) -> Arc<ImageSource> {
        let route = Route {
            keys: Some(moment.keys.clone()).filter(|keys| !keys.is_empty()),
            swap: moment.swap.clone(),
            uses_roms: self.uses_roms,
            runs_drive_code: true,
            cycles: machine.now() - self.exploration.origin,
            kept: if kept == RunImage::Visible && !machine.has_cartridge() {
                RunImage::Ram
            } else {
                kept
            },
        };
        let given = moment
            .swap
            .as_ref()
            .map(|swap| &self.launch.files()[swap.files[0][1]].name);
        let file = given
            .or(machine.files_read().last())
            .or(self.launch.name.as_ref());
        let time = machine.clock().seconds(route.cycles);
        Arc::new(ImageSource {
            image: route.image(self.launch, route.memory_of(machine)),
            way: Way::Run {
                program: Some(self.launch.checksum()),
                route,
            },
            standard: self.launch.standard,
            name: file.map(ToString::to_string),
            place: match &self.launch.name {
                Some(name) => format!("In \"{name}\" after {time:.1}"),
                None => format!("In the running program after {time:.1}"),
            },
        })
    }

    fn search(
        &mut self,
        moment: &KeptMoment,
        source: &Arc<ImageSource>,
        sid: &Follower,
        hints: Hints,
    ) {
        let is_setting = |&register: &u8| {
            register != MODE_VOLUME && !matches!(of_voice(register), Some((_, CONTROL)))
        };
        let sid_settings = sid_settings(sid, is_setting);
        let ram = &source.image.ram;
        for (mut part, driver) in self.searches.search(
            source,
            Hints {
                has_game: true,
                sid_settings,
                ..hints
            },
        ) {
            let evidence = self.scene(moment, ram).of_driver(&driver);
            self.cast(&mut part, evidence);
            part.nmi_set_up = nmi_set_up(moment);
            // Code that is loaded later may make other calls.
            let is_whole = !self.exploration.has_loaded() && !moment.state.machine.has_cartridge();
            part.entries
                .iter_mut()
                .for_each(|entry| entry.unused &= is_whole);
            let has_music =
                part.role == Role::Game && driver.tunes.iter().any(|tune| tune.kind == Kind::Music);
            self.searches.has_music |= has_music;
            if has_music && moment.swap.is_none() {
                let data = MemorySample::of(driver.data.iter().copied(), ram);
                let mut loads = self.exploration.loads_before(moment);
                loads.retain(|&load| {
                    data.is_gone(self.exploration.loads[load].before.machine.ram())
                });
                self.music_loads
                    .extend(loads.into_iter().take(LIKELY_LOADS));
            }
            self.parts.push(part);
        }
    }

    fn search_watched(&mut self, moment: &KeptMoment, watched: &WatchedDriver) {
        let source = self.source(moment, &watched.machine, RunImage::Visible);
        let (ram, known) = (
            &source.image.ram,
            self.searches.known_stores(&source.image.ram),
        );
        let is_refilled = self
            .searches
            .refilled(ram)
            .plays
            .iter()
            .any(|(play, _)| *play == watched.play);
        let is_known = watched.sid_stores.iter().any(|store| known.contains(store));
        let is_untried = self
            .tried
            .insert((watched.play.address(), transfers(&watched.machine)));
        let is_new = !is_known
            && (is_untried
                || is_refilled
                || moment.sound.is_new_driver
                || watched.machine.has_cartridge());
        let found = self.parts.len();
        self.search(
            moment,
            &source,
            &watched.sid,
            if is_new {
                watched.hints()
            } else {
                Hints::default()
            },
        );
        // A driver that was found at rest has now shown its rate.
        let mut resting = self
            .parts
            .iter_mut()
            .filter(|part| is_known && part.is_rate_assumed);
        if let Some(part) = resting.rfind(|part| part.play == Some(watched.play.address())) {
            part.set_rate(watched.rate);
        }
        if moment.sound.lasts {
            let mut part = FoundPart::continuation(&source, watched);
            let driver = self.parts[found..]
                .iter()
                .find(|driver| driver.play == part.play);
            match driver {
                Some(driver) => part.role = driver.role,
                None => {
                    let scene = self.scene(moment, ram);
                    let evidence = scene.of_code(&watched.sid_stores, &[], Some(&watched.play));
                    self.cast(&mut part, evidence);
                }
            }
            part.nmi_set_up = nmi_set_up(moment);
            if part.role == Role::Game && moment.swap.is_none() {
                // Whatever starts it, the file that came last may have brought this tune.
                self.music_loads
                    .extend(self.exploration.loads_before(moment).first());
            }
            self.parts.push(part);
        }
    }

    fn record(&mut self, moment: &KeptMoment, onset: Cycle) {
        let mut machine = moment.state.machine.clone();
        if machine.run(onset, None).is_err() {
            return;
        }
        let source = self.source(moment, &machine, RunImage::Machine);
        let mut part = FoundPart::recording(&source, machine.cpu.pc);
        let scene = self.scene(moment, &source.image.ram);
        let evidence = scene.of_code(&moment.sound.sid_stores, &[], None);
        self.cast(&mut part, evidence);
        self.parts.push(part);
    }
}

/// The pokes that start CIA 2's timers as the program had them.
fn nmi_set_up(moment: &KeptMoment) -> Vec<Step> {
    let poke = |register: u16| {
        let value = moment.sound.cia_2[usize::from(register)]?;
        Some(Step::Poke {
            address: CIA_2 + register,
            value,
        })
    };
    NMI_REGISTERS
        .into_iter()
        .filter(|_| moment.sound.has_samples)
        .filter_map(poke)
        .collect()
}
