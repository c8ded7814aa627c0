//! The order in which one image is searched.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::call_sites::CallSites;
use super::disassembly::Disassembly;
use super::driver_search::DriverSearch;
use super::likely_plays::{command_reach, play_reach};
use super::numbers::Counter;
use super::plays::PlayCandidate;
use super::probing::{PlayInputs, StartCandidate};
use super::relocation::Relocation;
use super::sandbox::Sandbox;
use super::start::KERNAL_ONLY;
use super::tune_table::{TableEntry, Trust, TuneTable};
use super::weights::{
    DRIVER_BUDGET, EFFECT_EVIDENCE, FEWEST_HIDDEN_STORES, FIRST_EVIDENCE, LATER_EVIDENCE,
    LIVELY_CHANGES, LONGEST_START, MOST_CANDIDATES, MOST_FAILURES, MOST_MOVES, MOST_RELOCATIONS,
    MOST_WATCHED, MUSIC_EVIDENCE, POKE_EVIDENCE, SMALLEST_MOVE,
};
use super::{
    FULL_VOLUME, FoundDriver, Hints, NO_ROM, Nothing, Play, SearchImage, Start, driver, plays,
    probing, relocation, self_playing, sid_stores, timbre,
};
use crate::control::Control;
use crate::hardware::map::{KERNAL, PORT};
use crate::listen::Kind;
use crate::recipe::{Rate, Step};
use crate::time::Cycle;

/// What came of searching one image.
pub struct ImageReport {
    pub drivers: Vec<FoundDriver>,
    /// What to say if there are none.
    pub cause: Nothing,
    pub spent: Cycle,
    /// Why each candidate was kept or rejected, a line each.
    pub explanation: Vec<String>,
}

/// Searches an image for drivers, within a budget of emulated cycles.
pub fn search(image: &SearchImage, hints: &Hints, budget: Cycle, control: &Control) -> ImageReport {
    let mut search = ImageSearch {
        hints,
        claimed: hints.known_stores.iter().copied().collect(),
        heard: TuneTable::default(),
        report: ImageReport {
            drivers: Vec::new(),
            cause: Nothing::NoSoundCode,
            spent: Cycle(0),
            explanation: Vec::new(),
        },
    };
    let Some(mut sandbox) = Sandbox::new(image, budget, control) else {
        return search.report;
    };
    // The KERNAL is banked in, unless it would hide something.
    let hides = image.loaded[usize::from(KERNAL)..].contains(&true);
    let port = hints
        .port
        .unwrap_or(if hides { NO_ROM } else { KERNAL_ONLY });
    let movers = search.look_at(&mut sandbox, image, port, None);
    let is_open = !hints.is_complete;
    if port == NO_ROM
        && !search.has_music()
        && (sandbox.missed_rom() || hints.may_need_kernal && hints.is_last_resort)
    {
        search.look_at(&mut sandbox, image, KERNAL_ONLY, None);
    } else if hints.port.is_some_and(|port| port != NO_ROM) && is_open {
        search.look_under_roms(&mut sandbox, image);
    }
    // Code that holds a driver in its place and no game has the others' tunes only in part.
    let wants_copies = hints.has_game || search.report.drivers.is_empty();
    for relocation in relocation::relocations(image)
        .into_iter()
        .take(MOST_RELOCATIONS)
    {
        if is_open
            && wants_copies
            && !relocation
                .stores
                .iter()
                .any(|store| search.claimed.contains(store))
        {
            search.look_at_home(&mut sandbox, image, relocation);
        }
    }
    for mover in movers.into_iter().take(MOST_MOVES) {
        if is_open && hints.is_last_resort && !search.has_music() {
            search.look_at(&mut sandbox, image, port, Some(mover.step()));
        }
    }
    search.report.spent = sandbox.spent();
    if control.is_cancelled() {
        search.report.drivers.clear();
        search.report.cause = Nothing::Cancelled;
    } else if sandbox.is_over() {
        search.report.cause = Nothing::OutOfBudget;
        search.report.explanation.push("the budget ran out".into());
    }
    search.report
}

struct ImageSearch<'a> {
    hints: &'a Hints,
    /// The SID stores of the drivers that have been found.
    claimed: BTreeSet<u16>,
    /// Their tunes.
    heard: TuneTable,
    report: ImageReport,
}

/// What is known of an image before any play code has been tried.
struct Groundwork<'a> {
    prepare: Vec<Step>,
    /// The pokes in force that give the voices their envelopes and pulse widths.
    timbres: Vec<Step>,
    sites: CallSites<'a>,
    calls: Vec<StartCandidate>,
}

impl ImageSearch<'_> {
    fn has_music(&self) -> bool {
        let mut tunes = self.report.drivers.iter().flat_map(|driver| &driver.tunes);
        tunes.any(|tune| tune.kind == Kind::Music)
    }

    /// The rate at which a running program called this play code, if one did.
    fn watched_rate(&self, play: &Play) -> Option<Rate> {
        let mut plays = self.hints.plays.iter();
        plays
            .find(|(other, _)| other == play)
            .map(|(_, rate)| *rate)
    }

    fn claimed_stores(&self) -> Vec<u16> {
        self.claimed.iter().copied().collect()
    }

    /// Searches again with the ROMs banked out, if they hid any sound code.
    fn look_under_roms(&mut self, sandbox: &mut Sandbox, image: &SearchImage) {
        let is_hidden = |&address: &u16| !self.claimed.contains(&address) && address >= 0xA000;
        if sid_stores(image).filter(is_hidden).count() >= FEWEST_HIDDEN_STORES {
            self.look_at(sandbox, image, NO_ROM, None);
        }
    }

    /// Searches a stored driver where it was built to run, and nothing else.
    fn look_at_home(&mut self, sandbox: &mut Sandbox, image: &SearchImage, relocation: Relocation) {
        let Relocation { stores, copy, home } = relocation;
        let others = sid_stores(image).filter(|&store| !home.contains(&store.into()));
        let claimed = std::mem::replace(&mut self.claimed, others.collect());
        let found = self.report.drivers.len();
        self.look_at(sandbox, image, NO_ROM, Some(copy));
        for driver in &mut self.report.drivers[found..] {
            driver.stored_at(&stores);
        }
        self.claimed = claimed;
    }

    /// Searches the image as `mover` leaves it. Gives the calls that rearrange it further.
    fn look_at(
        &mut self,
        sandbox: &mut Sandbox,
        image: &SearchImage,
        port: u8,
        mover: Option<Step>,
    ) -> Vec<Start> {
        let before = sandbox.savepoint();
        let bank = Step::Poke {
            address: PORT,
            value: port,
        };
        let moves = mover.iter().flat_map(|mover| [mover.clone(), bank.clone()]);
        let prepare = sandbox.set_up(
            [bank.clone(), FULL_VOLUME]
                .into_iter()
                .chain(moves)
                .collect(),
        );
        let image = sandbox.written_over(image, &before);

        // A copy replaces what the hints are about.
        let is_copy = matches!(mover, Some(Step::Copy { .. }));
        let Hints { plays, inits, .. } = if is_copy {
            &Hints::default()
        } else {
            self.hints
        };
        let plays: Vec<_> = plays.iter().map(|(play, _)| play.clone()).collect();
        let known: Vec<_> = plays
            .iter()
            .map(Play::address)
            .chain(inits.iter().map(|init| init.address))
            .collect();
        let disassembly = Disassembly::of(&image, &known, &self.claimed_stores());
        let likely = disassembly.plays(&image, &self.claimed_stores());
        if likely.routines.is_empty() && likely.handlers.is_empty() && known.is_empty() {
            sandbox.restore(&before);
            return Vec::new();
        }
        let timbres = sandbox.set_up(timbre::among(&self.hints.sid_settings));
        let watched: Vec<_> = inits.iter().copied().map(Start::of).collect();
        let sites = CallSites::of(&disassembly);
        let mut calls = probing::calls(sandbox, &disassembly.routines, &sites);
        let effects = watched
            .iter()
            .filter_map(|&start| sandbox.probe(start, LONGEST_START));
        calls.extend(effects.take(MOST_WATCHED).map(|effects| StartCandidate {
            method: effects.start.method,
            is_inner: false,
            effects: vec![effects],
        }));
        let groundwork = Groundwork {
            prepare,
            timbres,
            sites,
            calls,
        };

        // A handler does much else, so it is taken only where no routine will do.
        let mut has_survivor = self.try_plays(sandbox, &groundwork, &plays, &watched);
        if !self.hints.is_complete {
            let routines = disassembly.plays(&image, &self.claimed_stores()).routines;
            has_survivor |= self.try_plays(sandbox, &groundwork, &routines, &[]);
            let handlers = disassembly.plays(&image, &self.claimed_stores()).handlers;
            has_survivor |= self.try_plays(sandbox, &groundwork, &handlers, &[]);
            if self.hints.has_game && mover.is_none() {
                self.try_self_playing(sandbox, &groundwork);
            }
        }
        if mover.is_none() {
            self.report.cause = if has_survivor {
                Nothing::NoTune
            } else {
                Nothing::Crashes
            };
        }
        sandbox.restore(&before);
        movers(&groundwork.calls)
    }

    /// Looks for routines that make a whole sound with no play code.
    fn try_self_playing(
        &mut self,
        sandbox: &mut Sandbox,
        Groundwork { prepare, sites, .. }: &Groundwork,
    ) {
        let before = sandbox.savepoint();
        let settings = sandbox.set_up(self.hints.sid_settings.clone());
        let table = self_playing::find(sandbox, sites.disassembly, sites, &self.claimed_stores());
        sandbox.restore(&before);
        if let Some(driver) =
            FoundDriver::self_playing(&table, [prepare.clone(), settings].concat())
        {
            self.report
                .explanation
                .push(format!("{} sounds need no play code", driver.tunes.len()));
            self.claimed.extend(&driver.sid_stores);
            self.report.drivers.push(driver);
        }
    }

    /// Says whether any of the play code can be run without a crash.
    fn try_plays(
        &mut self,
        sandbox: &mut Sandbox,
        groundwork: &Groundwork,
        plays: &[Play],
        watched: &[Start],
    ) -> bool {
        let Groundwork {
            prepare,
            timbres,
            sites,
            calls,
        } = groundwork;
        let candidates = plays::rank(sandbox, plays, calls, sites);
        let mut tried = 0;
        // The stores of each candidate that proved to be no driver.
        let mut failed: Vec<&[u16]> = Vec::new();
        for candidate in candidates.iter().filter(|candidate| candidate.score > 0) {
            let stores = &candidate.trial.play.sid_stores;
            let claimed = stores
                .iter()
                .filter(|store| self.claimed.contains(store))
                .count();
            let failures = failed
                .iter()
                .filter(|other| stores.iter().all(|store| other.contains(store)));
            if failures.count() >= MOST_FAILURES
                || claimed > 0
                || tried == MOST_CANDIDATES
                || sandbox.is_over()
            {
                continue;
            }
            tried += 1;
            let play = &candidate.play;
            let budget = sandbox.budget;
            sandbox.budget = budget.min(sandbox.spent() + DRIVER_BUDGET);
            let mut search = DriverSearch {
                counter: Counter {
                    sandbox,
                    play,
                    sites,
                    most: usize::MAX,
                },
                candidate,
                calls,
                watched,
                has_callers: self.hints.has_game,
                play_reach: play_reach(play, sites.disassembly),
                command_reach: command_reach(stores, sites.disassembly),
                inputs: PlayInputs::of(&candidate.trial),
            };
            let sets = search.run();
            sandbox.budget = budget;
            // A search that was cut short may have missed the driver's set-up.
            let is_whole = self.report.drivers.is_empty() || !sandbox.is_over();
            for mut found in sets {
                let verdict = match is_whole {
                    true => self.accept(candidate, &mut found.table),
                    false => Err("the budget ran out"),
                };
                if let Err(why) = verdict {
                    self.report
                        .explanation
                        .push(format!("{play} is no driver: {why}"));
                    failed.push(stores);
                    break;
                }
                self.report.explanation.push(format!("{play} is a driver"));
                self.report
                    .explanation
                    .extend(driver::explain(&found.table));
                let steps = prepare
                    .iter()
                    .cloned()
                    .chain(timbre::needed(timbres, &found.table))
                    .chain(found.set_up)
                    .chain(play.adapter());
                let rate = self.watched_rate(play);
                self.report.drivers.push(FoundDriver::of(
                    candidate,
                    &found.table,
                    steps.collect(),
                    rate,
                    sites,
                ));
            }
        }
        candidates.iter().any(|candidate| candidate.has_survived)
    }

    /// Leaves only the new tunes in a table, and claims the driver's stores.
    fn accept(
        &mut self,
        candidate: &PlayCandidate,
        table: &mut TuneTable,
    ) -> Result<(), &'static str> {
        if table.entries.is_empty() {
            return Err("nothing starts a tune");
        }
        if !self.is_convincing(&candidate.play, table) {
            return Err("its few short sounds could come from any code that writes to the SID");
        }
        // The drivers behind a dispatcher may hold more than it asks of them.
        let is_dispatcher = !self.hints.has_game && is_dispatcher(table);
        if !is_dispatcher {
            let trials = table
                .entries
                .iter()
                .map(|entry| &*entry.trial)
                .chain([&candidate.trial]);
            self.claimed
                .extend(trials.flat_map(|trial| &trial.play.sid_stores));
        }
        let is_first = self.report.drivers.is_empty();
        // What is moved into place has been heard already, through the driver that it is meant for.
        table.entries.retain(|entry| {
            !self.heard.repeats(entry) && (!entry.trial.has_moved || is_first || is_dispatcher)
        });
        if !(is_dispatcher && !table.entries.is_empty()
            || self.is_convincing(&candidate.play, table))
        {
            return Err("an earlier driver has its tunes");
        }
        table
            .entries
            .iter()
            .for_each(|entry| self.heard.add(entry.clone()));
        Ok(())
    }

    /// One short sound could come from any code that writes to the SID.
    fn is_convincing(&self, play: &Play, table: &TuneTable) -> bool {
        let is_watched = self.watched_rate(play).is_some();
        let is_first = self.report.drivers.is_empty() && self.hints.known_stores.is_empty();
        let evidence = |TableEntry {
                            start,
                            trial,
                            trust,
                        }: &TableEntry| match trial.kind {
            _ if trial.changes < LIVELY_CHANGES
                || trial.has_moved && !is_first
                || *trust == Trust::Unused =>
            {
                0
            }
            _ if start.method.is_poke() && *trust != Trust::Game => POKE_EVIDENCE,
            Kind::Effect => EFFECT_EVIDENCE,
            _ => MUSIC_EVIDENCE,
        };
        let needed = if is_first || is_watched {
            FIRST_EVIDENCE
        } else {
            LATER_EVIDENCE
        };
        table.entries.iter().map(evidence).sum::<usize>() >= needed
    }
}

/// Whether the play code passes its calls on to different drivers for different tunes.
fn is_dispatcher(table: &TuneTable) -> bool {
    let trials = table.entries.iter().map(|entry| &entry.trial);
    let mut stores = trials
        .filter(|trial| trial.has_moved || trial.is_music())
        .map(|trial| &trial.play.sid_stores)
        .filter(|stores| !stores.is_empty());
    let is_apart =
        |first: &Vec<u16>, other: &Vec<u16>| !other.iter().any(|store| first.contains(store));
    stores
        .next()
        .is_some_and(|first| stores.any(|other| is_apart(first, other)))
}

/// The calls that write much of memory, the most elaborate first.
fn movers(calls: &[StartCandidate]) -> Vec<Start> {
    let firsts = calls.iter().filter_map(|call| call.effects.first());
    let mut movers: Vec<_> = firsts
        .filter(|effects| effects.written.len() >= SMALLEST_MOVE)
        .collect();
    movers.sort_by_key(|effects| Reverse(effects.trace.code.len()));
    movers.dedup_by_key(|effects| effects.digest);
    movers.iter().map(|effects| effects.start).collect()
}
