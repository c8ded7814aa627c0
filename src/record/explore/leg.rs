//! One leg of an exploration: an action, and the run that follows until the program waits again.

use std::collections::{HashSet, VecDeque};

use super::coverage::{Coverage, Sightings};
use crate::control::Control;
use crate::hardware::map::MEMORY_SIZE;
use crate::listen::{Audition, Follower};
use crate::log::Log;
use crate::machine::{Fault, Machine};
use crate::media::Name;
use crate::time::{Cycle, Seconds};

/// The frames between two looks at what the program is doing.
const SLICE: u32 = 12;
/// So many slices before a sound are kept, to show the calls that started it.
const LEAD_SLICES: usize = 6;
/// So many new instructions in a slice are progress.
const PROGRESS: usize = 12;
/// For how long a program is followed after its last progress.
const FOLLOW: Seconds = Seconds(1.0);
/// The same while it heeds no key, or is loading.
const FOLLOW_DEAF: Seconds = Seconds(25.0);
/// No leg goes on for longer after its keys, but for loading.
const LONGEST_LEG: Seconds = Seconds(90.0);
/// A sound begins after so many frames of silence, and is then heard for so many.
const SILENT_FRAMES: u32 = 15;
const ONSET_FRAMES: u32 = 100;
/// It may be music if it changes in so many of those frames, and lasts to their end.
const FEWEST_CHANGES: u32 = 5;
/// Music that goes on through so many slices of loading is a loader's.
const LOADER_SLICES: u32 = 20;
/// How long before a fault a leg ends: more than any instruction takes.
const FAULT_MARGIN: Cycle = Cycle(12);
const PAGE: usize = 0x100;
/// A page that changes after so many slices of rest is being filled.
const RESTED: u8 = 8;
/// BASIC's variable for the number of the line that is running.
const CURRENT_LINE: usize = 0x39;

/// A machine, with what has been followed of its past.
#[derive(Clone)]
pub struct RunState {
    pub machine: Machine,
    pub audition: Audition,
    /// The last value written to each register of CIA 2.
    pub cia_2: [Option<u8>; 16],
    silent_frames: u32,
    /// For how many slices each page has not changed.
    rests: [u8; MEMORY_SIZE / PAGE],
}

impl RunState {
    pub fn new(machine: Machine, audition: Audition) -> Self {
        Self {
            machine,
            audition,
            cia_2: [None; 16],
            silent_frames: SILENT_FRAMES,
            rests: [RESTED; MEMORY_SIZE / PAGE],
        }
    }

    /// The SID, as the program has left it.
    pub fn chip(&self) -> &Follower {
        self.audition.audibility().first_chip()
    }

    /// How many pages have begun to change since `before`.
    fn count_filled_pages(&mut self, before: &Machine) -> usize {
        let pages = self
            .machine
            .ram()
            .chunks(PAGE)
            .zip(before.ram().chunks(PAGE));
        let mut filled = 0;
        for (rest, (new, old)) in self.rests.iter_mut().zip(pages) {
            filled += usize::from(new != old && *rest >= RESTED);
            *rest = if new == old {
                rest.saturating_add(1)
            } else {
                0
            };
        }
        filled
    }
}

/// A count that grows whenever a drive or a tape delivers something.
pub fn transfers(machine: &Machine) -> u64 {
    machine.loading_time().0 + machine.files_read().len() as u64
}

/// The beginning of a sound.
pub struct SoundStart {
    /// A little earlier.
    pub before: RunState,
    pub at: Cycle,
    frames: u32,
    /// The machine's time of loading when it began.
    loaded: Cycle,
    pub traits: SoundTraits,
}

/// What the first seconds of a sound have shown.
#[derive(Clone, Default)]
pub struct SoundTraits {
    /// Whether it comes from code that had not written to the SID before.
    pub is_new_driver: bool,
    /// Whether it keeps on, as music does.
    pub lasts: bool,
    pub has_samples: bool,
    /// Whether it plays while something loads.
    pub is_loading: bool,
    /// The instructions that have lately begun to write to the SID.
    pub sid_stores: Vec<u16>,
    /// The last value written to each register of CIA 2.
    pub cia_2: [Option<u8>; 16],
}

/// What a leg came to.
#[derive(Default)]
pub struct LegReport {
    pub new_code: usize,
    pub has_loaded: bool,
    /// Whether the program heeds the keys at its end.
    pub listens: bool,
    /// Whether code outside the ROMs is still running then.
    pub runs_own_code: bool,
    pub sounds: Vec<SoundStart>,
    /// The files that began to load, each with the state a little before.
    pub loads: Vec<(Name, RunState)>,
    pub fault: Option<Fault>,
    /// The emulated cycles that it took.
    pub cost: Cycle,
}

/// Runs legs, and remembers what any of them has run and heard.
pub struct LegRunner<'a> {
    pub coverage: Coverage,
    heard: HashSet<u64>,
    log: Log,
    control: &'a Control,
}

impl<'a> LegRunner<'a> {
    pub fn new(control: &'a Control) -> Self {
        Self {
            coverage: Coverage::new(),
            heard: HashSet::new(),
            log: Log::default(),
            control,
        }
    }

    /// Runs to `keys_end`, and on for as long as something comes of it and `budget` lasts.
    pub fn run(&mut self, state: &mut RunState, keys_end: Cycle, budget: Cycle) -> LegReport {
        let clock = state.machine.clock();
        let (busy, loading) = (state.machine.busy(), state.machine.loading_time());
        // A drive that runs code costs as much as the computer does.
        let spent = |machine: &Machine| {
            machine.busy() - busy + Cycle((machine.loading_time() - loading).0 / 2)
        };
        let mut report = LegReport::default();
        let mut earlier = VecDeque::new();
        let mut sound = None;
        let (mut until, mut progress_at) = (keys_end + clock.frame(), state.machine.now());
        let (mut listened_at, mut musical_loading) = (None, 0);
        self.coverage.cia_2 = state.cia_2;
        loop {
            if earlier.len() == LEAD_SLICES {
                earlier.pop_front();
            }
            earlier.push_back(state.clone());
            let (before, oldest) = (&earlier[earlier.len() - 1].machine, &earlier[0]);
            let seen = match self.run_slice(state, oldest, &mut sound, &mut report) {
                Ok(seen) => seen,
                Err(fault) => {
                    // The leg ends just before the fault, where a route can lead.
                    let end = state.machine.now();
                    report.cost = state.machine.busy() - before.busy();
                    state.machine = before.clone();
                    let last = Cycle(end.0.saturating_sub(FAULT_MARGIN.0));
                    if state.machine.run(last, None).is_err() {
                        state.machine = before.clone();
                    }
                    state.machine.take_writes().for_each(drop);
                    report.new_code += self.coverage.sightings.new_code;
                    report.fault = Some(fault);
                    break;
                }
            };
            let now = state.machine.now();
            let files = state
                .machine
                .files_read()
                .iter()
                .skip(before.files_read().len());
            let asking = &earlier[earlier.len().saturating_sub(2)];
            report
                .loads
                .extend(files.map(|name| (name.clone(), asking.clone())));
            let filled = state.count_filled_pages(before);
            let is_loading = transfers(&state.machine) > transfers(before);
            let is_first_news = report.new_code == 0 && seen.new_code > 0;
            report.new_code += seen.new_code;
            report.has_loaded |= is_loading;
            report.runs_own_code = seen.runs_own_code;
            musical_loading = if is_loading && state.silent_frames < SILENT_FRAMES {
                musical_loading + 1
            } else {
                0
            };
            if let Some(sound) = report
                .sounds
                .last_mut()
                .filter(|_| musical_loading >= LOADER_SLICES)
            {
                sound.traits.is_loading = true;
            }
            let is_moving = report.new_code > 0 || report.has_loaded;
            if is_first_news
                || seen.new_code >= PROGRESS
                || is_moving && filled > 1
                || is_loading && filled > 0
            {
                (progress_at, until) = (now, until.max(now + clock.cycles(FOLLOW)));
            }
            if (is_loading || !seen.listens) && filled > 1 && state.silent_frames >= SILENT_FRAMES {
                self.coverage.forget_drivers();
            }
            listened_at = if seen.listens { Some(now) } else { listened_at };
            report.listens = listened_at.is_some_and(|at| now < at + clock.cycles(FOLLOW));
            let is_busy = (is_loading || !seen.listens) && is_moving;
            let goes_on = now < until
                || sound.is_some()
                || is_busy && now < progress_at + clock.cycles(FOLLOW_DEAF);
            let deadline =
                keys_end + clock.cycles(LONGEST_LEG) + (state.machine.loading_time() - loading);
            if !goes_on
                || now > deadline
                || spent(&state.machine) > budget
                || self.control.is_cancelled()
            {
                break;
            }
        }
        report.cost += spent(&state.machine) + clock.frame();
        report
    }

    fn run_slice(
        &mut self,
        state: &mut RunState,
        oldest: &RunState,
        sound: &mut Option<SoundStart>,
        report: &mut LegReport,
    ) -> Result<Sightings, Fault> {
        self.coverage.sightings = Sightings::default();
        for _ in 0..SLICE {
            let machine = &mut state.machine;
            let start = machine.now();
            machine.run_observed(start + machine.clock().frame(), None, &mut self.coverage)?;
            if machine.memory().is_rom(machine.cpu.pc) {
                let line = [0, 1].map(|byte| machine.ram()[CURRENT_LINE + byte]);
                self.coverage.note_line(u16::from_le_bytes(line));
            }
            self.log.clear();
            self.log.writes.extend(machine.take_writes());
            let activity = state.audition.hear(&self.log, machine.now());
            state.cia_2 = self.coverage.cia_2;

            let has_begun = activity.is_heard && (activity.strikes != 0 || activity.has_sample());
            let is_new_driver = has_begun && std::mem::take(&mut self.coverage.has_new_driver);
            let follows_silence = state.silent_frames >= SILENT_FRAMES && sound.is_none();
            if is_new_driver && !sound.as_ref().is_some_and(|old| old.traits.is_new_driver)
                || has_begun && follows_silence
            {
                state.audition.restart();
                let traits = SoundTraits {
                    is_new_driver,
                    ..SoundTraits::default()
                };
                *sound = Some(SoundStart {
                    before: oldest.clone(),
                    at: start,
                    frames: 0,
                    loaded: machine.loading_time(),
                    traits,
                });
            }
            state.silent_frames = match (has_begun, activity.is_heard) {
                (true, _) => 0,
                (_, true) if state.silent_frames < SILENT_FRAMES => 0,
                _ => state.silent_frames + 1,
            };
            sound.iter_mut().for_each(|sound| sound.frames += 1);
            if let Some(mut sound) = sound.take_if(|sound| sound.frames >= ONSET_FRAMES) {
                let lasts = state.silent_frames < SILENT_FRAMES
                    && state.audition.changing_frames() >= FEWEST_CHANGES;
                let loading = machine.loading_time() - sound.loaded;
                sound.traits = SoundTraits {
                    lasts,
                    is_loading: 2 * loading.0 > (machine.now() - sound.at).0,
                    has_samples: state.audition.fingerprint().has_samples(),
                    sid_stores: self.coverage.drivers.clone(),
                    cia_2: state.cia_2,
                    ..sound.traits
                };
                if (sound.traits.is_new_driver || lasts)
                    && self.heard.insert(state.audition.digest())
                {
                    report.sounds.push(sound);
                }
            }
        }
        if sound.is_none() {
            state.audition.restart();
        }
        Ok(self.coverage.sightings)
    }
}
