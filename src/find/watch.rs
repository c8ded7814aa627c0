//! Learns a running program's play code and init calls from the call stacks at its SID writes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::call_log::{CallLog, Callee, LoggedCall};
use super::search::{DRIVER_SIZE, Hints, LONGEST_SEQUENCE, Play, RoutineCall};
use crate::chips::cpu::Cpu;
use crate::chips::sid::register::{CONTROL, GATE, MODE_VOLUME, of_voice};
use crate::hardware::map::{KERNAL, SID};
use crate::listen::Follower;
use crate::machine::Machine;
use crate::recipe::{Rate, Registers, Step};
use crate::time::{Cycle, Seconds};

/// How long the music is watched.
const WATCH: Seconds = Seconds(2.0);
/// The calls in that time. Slower code is no driver's clock, and faster code plays samples.
const PLAY_CALLS: RangeInclusive<usize> = 14..=2000;
/// An init routine is called no more often.
const INIT_CALLS: usize = 4;
const MOST_INITS: usize = 8;
const JUMP_TABLE_SIZE: u16 = 0x20;
/// A rate so near to a whole number of calls a frame, or of frames a call, is taken for it.
const RATE_TOLERANCE: f64 = 0.015;
/// Play code is whole if, called alone, it gives this share of the values that the program wrote.
const WHOLE: f64 = 0.9;
/// With less than this share it is of no use.
const USEFUL: f64 = 0.4;
/// The calls of the play code by which an init is judged.
const INIT_TRIAL: usize = 40;
const LONGEST_CALL: Cycle = Cycle(600_000);

/// A driver that was seen at work.
pub struct WatchedDriver {
    pub play: Play,
    pub rate: Rate,
    /// The calls that started the sound.
    inits: Vec<RoutineCall>,
    /// The machine as the play code is entered, at about the first sound.
    pub machine: Machine,
    /// The SID at that moment.
    pub sid: Follower,
    /// The instructions that were seen to write to it.
    pub sid_stores: Vec<u16>,
}

impl WatchedDriver {
    pub fn hints(&self) -> Hints {
        Hints {
            plays: vec![(self.play.clone(), self.rate)],
            inits: self.inits.clone(),
            port: Some(visible_port(&self.machine)),
            ..Hints::default()
        }
    }
}

/// The value of the port at `$01` that shows the same ROMs and chips with no cartridge.
pub fn visible_port(machine: &Machine) -> u8 {
    let memory = machine.memory();
    match (
        memory.is_rom(0xA000),
        memory.is_rom(KERNAL),
        memory.is_io(SID),
    ) {
        (true, ..) => 0x37,
        (_, true, _) => 0x36,
        (.., true) => 0x35,
        _ => 0x34,
    }
}

/// The pokes that give a fresh SID the values that these of its registers have.
pub fn sid_settings(sid: &Follower, is_wanted: impl Fn(&u8) -> bool) -> Vec<Step> {
    let mut registers: Vec<_> = (0..=MODE_VOLUME)
        .filter(|at| is_wanted(at) && sid.register(*at) != 0)
        .collect();
    // A gate opens once its envelope has been set.
    registers.sort_by_key(|&register| matches!(of_voice(register), Some((_, CONTROL))));
    let poke = |register| Step::Poke {
        address: SID + u16::from(register),
        value: sid.register(register),
    };
    registers.into_iter().map(poke).collect()
}

/// Play code, and when each round of it began.
struct Schedule {
    play: Play,
    times: Vec<Cycle>,
}

/// Watches the sound that begins at `onset`. `sid` has followed the machine so far. The error says
/// why no play code makes it.
pub fn watch(machine: &Machine, sid: &Follower, onset: Cycle) -> Result<WatchedDriver, String> {
    let clock = machine.clock();
    let log = CallLog::of(machine.clone(), onset + clock.cycles(WATCH));
    let from = Cycle(onset.0.saturating_sub(clock.frame().0));
    let steady: BTreeMap<Callee, Vec<&LoggedCall>> = log
        .by_callee(from)
        .into_iter()
        .filter(|(_, calls)| PLAY_CALLS.contains(&calls.len()))
        .collect();
    let mut best: Option<(f64, WatchedDriver)> = None;
    let mut failures = Vec::new();
    for Schedule { play, times } in schedules(&log, &steady, clock.frame()) {
        let (mut machine, mut sid) = (machine.clone(), sid.clone());
        machine
            .run(times[0], None)
            .map_err(|fault| fault.to_string())?;
        for write in machine.take_writes().filter(|write| write.chip == 0) {
            sid.set_register(&write);
        }
        let seen = log.values_between(times[0], times[times.len() - 1]);
        let alone = writes_of(&mut machine.clone(), &play, times.len() - 1).unwrap_or_default();
        let alone: BTreeSet<_> = alone.into_iter().collect();
        let share = seen.intersection(&alone).count() as f64 / seen.len().max(1) as f64;
        failures.push(format!(
            "alone, {play} writes {:.0}% of its values",
            share * 100.0
        ));
        if share > best.as_ref().map_or(USEFUL, |(best, _)| *best) {
            let (rate, sid_stores) = (rate(&times, clock.frame()), log.stores_from(times[0]));
            best = Some((
                share,
                WatchedDriver {
                    play,
                    rate,
                    inits: Vec::new(),
                    machine,
                    sid,
                    sid_stores,
                },
            ));
        }
        if share >= WHOLE {
            break;
        }
    }
    let (_, mut driver) = best.ok_or_else(|| match failures.is_empty() {
        true => "no code that writes to the voices is called steadily".into(),
        false => failures.join("; "),
    })?;
    let calls = rare_calls(&log, driver.play.address(), onset + clock.frame());
    driver.inits = starts_among(&calls, &driver.machine, &driver.play);
    Ok(driver)
}

/// What might be the play code, the least first: single routines, several, and then handlers.
fn schedules(
    log: &CallLog,
    steady: &BTreeMap<Callee, Vec<&LoggedCall>>,
    frame: Cycle,
) -> Vec<Schedule> {
    let writes = |calls: &[&LoggedCall]| calls.iter().map(|call| call.sid_writes).sum::<usize>();
    let most = steady
        .values()
        .map(|calls| writes(calls))
        .max()
        .unwrap_or(0);
    let mut covering: Vec<_> = steady
        .iter()
        .filter(|(_, calls)| most > 0 && 10 * writes(calls) >= 9 * most)
        .collect();
    covering.sort_by_key(|(_, calls)| Reverse(log.callers(calls[0]).count()));
    let schedule = |(callee, calls): (&Callee, &Vec<&LoggedCall>)| Schedule {
        play: match *callee {
            Callee::Routine(address) => Play::Routine(address),
            Callee::Handler {
                address,
                needs_kernal,
            } => Play::Handler {
                address,
                needs_kernal,
            },
        },
        times: calls.iter().map(|call| call.at).collect(),
    };
    let (handlers, routines): (Vec<_>, Vec<_>) = covering
        .into_iter()
        .map(schedule)
        .partition(|one| one.play.is_handler());
    let sequences = sequences(log, steady, frame);
    routines
        .into_iter()
        .take(4)
        .chain(sequences)
        .chain(handlers)
        .collect()
}

/// The outermost steady routines that write to the SID or lie near to its stores, as they were
/// called in one round.
fn sequences(
    log: &CallLog,
    steady: &BTreeMap<Callee, Vec<&LoggedCall>>,
    frame: Cycle,
) -> Vec<Schedule> {
    let is_member = |callee: &Callee| match (callee, steady.get(callee)) {
        (Callee::Routine(address), Some(calls)) => {
            calls.iter().any(|call| call.sid_writes > 0)
                || log
                    .sid_stores
                    .keys()
                    .any(|store| store.abs_diff(*address) < DRIVER_SIZE)
        }
        _ => false,
    };
    let members: BTreeSet<_> = steady.keys().copied().filter(is_member).collect();
    let is_outermost = |call: &&LoggedCall| {
        !log.callers(call)
            .any(|caller| members.contains(&caller.callee))
    };
    let outer = |callee| {
        steady[callee]
            .iter()
            .copied()
            .filter(is_outermost)
            .collect::<Vec<_>>()
    };
    let outer: Vec<_> = members
        .iter()
        .map(outer)
        .filter(|calls| PLAY_CALLS.contains(&calls.len()))
        .collect();
    let Some(slowest) = outer
        .iter()
        .min_by_key(|calls| (calls.len() / 4, calls[0].at))
    else {
        return Vec::new();
    };
    // A routine may be called for each voice in turn.
    let mut frames: Vec<_> = slowest.iter().map(|call| call.at).collect();
    frames.dedup_by(|later, first| (*later - *first).0 < frame.0 * 3 / 4);
    let rounds = [slowest.iter().map(|call| call.at).collect(), frames];
    let schedule = |times: Vec<Cycle>| {
        let round = *times.get(2)?..*times.get(3)?;
        let mut calls: Vec<_> = outer
            .iter()
            .flatten()
            .filter(|call| round.contains(&call.at))
            .collect();
        calls.sort_by_key(|call| call.at);
        let calls: Vec<_> = calls.iter().map(|call| call.as_routine_call()).collect();
        (1..=LONGEST_SEQUENCE)
            .contains(&calls.len())
            .then(|| Schedule {
                play: Play::Sequence(calls.into()),
                times,
            })
    };
    rounds.into_iter().filter_map(schedule).collect()
}

/// The rate of three or more calls.
pub fn rate(times: &[Cycle], frame: Cycle) -> Rate {
    let mut gaps: Vec<_> = times.windows(2).map(|pair| (pair[1] - pair[0]).0).collect();
    // The first call often comes out of step, and a pause is no part of the rate.
    gaps.remove(0);
    let mut sorted = gaps.clone();
    sorted.sort_unstable();
    let longest = 3 * sorted[sorted.len() * 3 / 4].max(frame.0 / 2);
    gaps.retain(|&gap| gap < longest);
    let period = gaps.iter().sum::<u64>() as f64 / gaps.len() as f64;
    let is_whole = |ratio: f64| (ratio.round() / ratio - 1.0).abs() < RATE_TOLERANCE;
    let per_frame = frame.0 as f64 / period;
    if is_whole(per_frame) {
        Rate::PerFrame(per_frame.round() as u8)
    } else if is_whole(per_frame.recip()) {
        Rate::Every(Cycle(frame.0 * per_frame.recip().round() as u64))
    } else {
        Rate::Every(Cycle(period.round() as u64))
    }
}

/// The rare calls, made before the sound, that look like the driver's. The likeliest come first.
fn rare_calls(log: &CallLog, play: u16, by: Cycle) -> Vec<RoutineCall> {
    let mut rare: Vec<_> = log.by_callee(Cycle(0)).into_values().collect();
    let writes = |calls: &[&LoggedCall]| calls.iter().any(|call| call.sid_writes > 0);
    rare.retain(|calls| {
        let Callee::Routine(address) = calls[0].callee else {
            return false;
        };
        calls.len() <= INIT_CALLS
            && calls[0].at <= by
            && calls[0].has_returned
            && address > Cpu::STACK
            && !log
                .callers(calls[0])
                .any(|caller| caller.callee.address() == play)
            && (writes(calls) || address.abs_diff(play) < DRIVER_SIZE)
    });
    rare.sort_by_key(|calls| {
        let distance = calls[0].callee.address().abs_diff(play);
        (distance > JUMP_TABLE_SIZE, (!writes(calls), distance))
    });
    let mut calls: Vec<_> = rare
        .iter()
        .flatten()
        .map(|call| call.as_routine_call())
        .collect();
    calls.dedup();
    calls.truncate(MOST_INITS);
    calls
}

/// The calls to the first routine that starts a sound, each with only the register that matters, if
/// one does. `machine` is at the start of the music.
fn starts_among(calls: &[RoutineCall], machine: &Machine, play: &Play) -> Vec<RoutineCall> {
    let mut machine = machine.clone();
    writes_of(&mut machine, play, INIT_TRIAL);
    let unasked = writes_of(&mut machine.clone(), play, INIT_TRIAL);
    let after = |address, registers| {
        let mut machine = machine.clone();
        call(&mut machine, address, registers)?;
        machine.take_writes().for_each(drop);
        writes_of(&mut machine, play, INIT_TRIAL)
    };
    // A call that only stops the music opens no gate.
    let is_lively = |writes: &Vec<(u8, u8)>| {
        writes.iter().any(|&(register, value)| {
            matches!(of_voice(register), Some((_, CONTROL))) && value & GATE != 0
        })
    };
    let (mut starts, mut heard) = (Vec::<RoutineCall>::new(), vec![unasked]);
    for &RoutineCall { address, registers } in calls {
        if starts.first().is_some_and(|first| first.address != address) {
            break;
        }
        let writes = after(address, registers);
        if heard.contains(&writes) || !writes.as_ref().is_some_and(is_lively) {
            continue;
        }
        let (Registers { a, x, y }, none) = (registers, Registers::default());
        let simpler = [
            none,
            Registers { a, ..none },
            Registers { x, ..none },
            Registers { y, ..none },
        ];
        let simplest = simpler
            .into_iter()
            .find(|&simpler| after(address, simpler) == writes);
        starts.push(RoutineCall {
            address,
            registers: simplest.unwrap_or(registers),
        });
        heard.push(writes);
    }
    starts
}

fn call(machine: &mut Machine, address: u16, registers: Registers) -> Option<()> {
    let deadline = machine.now() + LONGEST_CALL;
    machine
        .apply_until(&Step::Call { address, registers }, deadline)
        .ok()?
        .then_some(())
}

/// The registers and values that some rounds of the play code write, unless it faults.
fn writes_of(machine: &mut Machine, play: &Play, rounds: usize) -> Option<Vec<(u8, u8)>> {
    play.adapter()
        .iter()
        .try_for_each(|adapter| machine.apply(adapter))
        .ok()?;
    let deadline = machine.busy() + machine.clock().cycles(WATCH + WATCH);
    for _ in 0..rounds {
        call(machine, play.entry(), Registers::default()).filter(|()| machine.busy() < deadline)?;
    }
    let writes = machine
        .take_writes()
        .filter(|write| write.register < MODE_VOLUME);
    Some(writes.map(|write| (write.register, write.value)).collect())
}
