//! Learns a running program's play and init routines from the call stacks at its SID writes.

use std::collections::BTreeMap;

use super::Hints;
use super::watched_starts;
use crate::chips::cpu::{Cpu, Next};
use crate::log::Log;
use crate::machine::{Machine, Performance};
use crate::recipe::{Rate, Registers, Step};
use crate::record::LEAD;
use crate::time::{Cycle, Seconds};

/// How long the music is watched.
const SPELL: Seconds = Seconds(2.0);
/// In `SPELL`. A slower routine is no driver's clock, and a faster one plays samples.
const PLAY_CALLS: std::ops::RangeInclusive<usize> = 30..=2000;
/// An init routine is called no more often.
const INIT_CALLS: usize = 4;
const MOST_INITS: usize = 8;
/// A routine that writes nothing to the chip is taken for the driver's if it is so near to play.
const DRIVER_SIZE: u16 = 0x1000;
const JUMP_TABLE_SIZE: u16 = 0x20;
/// A rate so near to a whole number of calls a frame is taken for it.
const RATE_TOLERANCE: f64 = 0.015;
const VOLUME: u8 = 0x18;

/// The SID's registers, where they have been written.
pub type SidState = [Option<u8>; VOLUME as usize + 1];

/// A driver that was seen at work.
pub struct Sighting {
    pub hints: Hints,
    /// When play was entered, at about the first sound.
    pub moment: Cycle,
    /// The machine then, and what its SID held.
    pub machine: Machine,
    pub sid: SidState,
}

/// A subroutine that has not returned, or with no address an interrupt.
struct Frame {
    address: Option<u16>,
    stack_pointer: u8,
}

#[derive(Default)]
struct Routine {
    calls: Vec<Cycle>,
    /// Of its first few calls.
    registers: Vec<Registers>,
    /// The routines that its first call was made within.
    callers: Vec<u16>,
    /// The times, registers and values of the SID writes made within it.
    writes: Vec<(Cycle, u8, u8)>,
}

impl Routine {
    fn calls_from(&self, start: Cycle) -> &[Cycle] {
        &self.calls[self.calls.partition_point(|&call| call < start)..]
    }

    fn writes_from(&self, start: Cycle) -> &[(Cycle, u8, u8)] {
        &self.writes[self.writes.partition_point(|write| write.0 < start)..]
    }
}

/// Watches the music that sounds at `onset`, a time that the performance has not passed.
/// `log` holds the performance's writes so far.
pub fn observe(mut performance: Performance, mut log: Log, onset: Cycle) -> Option<Sighting> {
    let clock = performance.clock();
    let start = Cycle(onset.0.saturating_sub(clock.cycles(LEAD).0));
    performance.run_until(start, &mut log).ok()?;
    let routines = trace(performance.clone(), onset + clock.cycles(SPELL));

    let from = Cycle(onset.0.saturating_sub(clock.frame().0));
    let mut sightings = plays(&routines, from).into_iter().filter_map(|play| {
        let routine = &routines[&play];
        let calls = routine.calls_from(from);
        let (mut performance, mut log) = (performance.clone(), log.clone());
        performance.run_until(calls[0], &mut log).ok()?;
        let mut sid = SidState::default();
        for write in log.writes.iter().filter(|write| write.chip == 0) {
            if let Some(register) = sid.get_mut(usize::from(write.register)) {
                *register = Some(write.value);
            }
        }
        let sighting = Sighting {
            hints: Hints {
                plays: vec![(play, rate(calls, clock.frame()))],
                ..Hints::default()
            },
            moment: calls[0],
            machine: performance.machine().clone(),
            sid,
        };
        let is_whole = plays_alone(&sighting.machine, play, routine, calls);
        Some((sighting, is_whole))
    });
    let mut best = sightings.next()?;
    while !best.1
        && let Some(wider) = sightings.next()
    {
        best = wider;
    }
    let (mut sighting, _) = best;
    let play = sighting.hints.plays[0].0;
    let calls = inits(&routines, play, onset + clock.frame());
    sighting.hints.inits = watched_starts::among(&calls, &sighting.machine, play);
    Some(sighting)
}

/// Runs an instruction at a time, and keeps a stack of the calls that are open.
fn trace(mut performance: Performance, until: Cycle) -> BTreeMap<u16, Routine> {
    let mut routines = BTreeMap::<u16, Routine>::new();
    let (mut stack, mut log) = (Vec::<Frame>::new(), Log::default());
    let open = |stack: &[Frame]| -> Vec<u16> {
        let addresses = stack.iter().rev().map_while(|frame| frame.address);
        addresses.collect()
    };
    while performance.now() < until {
        let before = performance.machine().cpu;
        if (performance.run_until(performance.now() + Cycle(1), &mut log)).is_err() {
            break;
        }
        for write in log.writes.drain(..).filter(|write| write.register < VOLUME) {
            for address in open(&stack) {
                let writes = &mut routines.entry(address).or_default().writes;
                writes.push((write.cycle, write.register, write.value));
            }
        }
        let machine = performance.machine();
        let Cpu { pc, a, x, y, s, .. } = machine.cpu;
        while stack.pop_if(|frame| frame.stack_pointer < s).is_some() {}
        let address = if before.next == Next::Interrupt {
            None
        } else if has_called(&before, machine) {
            let routine = routines.entry(pc).or_insert_with(|| Routine {
                callers: open(&stack),
                ..Routine::default()
            });
            routine.calls.push(performance.now());
            if routine.registers.len() < INIT_CALLS {
                routine.registers.push(Registers { a, x, y });
            }
            Some(pc)
        } else {
            continue;
        };
        stack.retain(|frame| frame.stack_pointer > s);
        stack.push(Frame {
            address,
            stack_pointer: s,
        });
    }
    // What is still running is the program itself.
    for address in stack.iter().filter_map(|frame| frame.address) {
        routines.entry(address).or_default().registers.clear();
    }
    routines
}

/// Tells a `JSR` by what it stacks, since its opcode may be in ROM.
fn has_called(before: &Cpu, machine: &Machine) -> bool {
    let s = machine.cpu.s;
    let stacked =
        |depth| machine.ram()[usize::from(Cpu::STACK) + usize::from(s.wrapping_add(depth))];
    s == before.s.wrapping_sub(2)
        && u16::from_le_bytes([stacked(1), stacked(2)]) == before.pc.wrapping_add(2)
}

/// The routines that are called steadily and cover most of the writes, the innermost first.
fn plays(routines: &BTreeMap<u16, Routine>, from: Cycle) -> Vec<u16> {
    let steady =
        || (routines.iter()).filter(|(_, it)| PLAY_CALLS.contains(&it.calls_from(from).len()));
    let writes = |routine: &Routine| routine.writes_from(from).len();
    let most = steady().map(|(_, it)| writes(it)).max().unwrap_or(0);
    let mut plays: Vec<_> = steady()
        .filter(|(_, it)| most > 0 && 10 * writes(it) >= 9 * most)
        .collect();
    plays.sort_by_key(|(_, it)| std::cmp::Reverse(it.callers.len()));
    plays.into_iter().map(|(&address, _)| address).collect()
}

/// Whether calls to the routine, with nothing else running, write what it was seen to write.
fn plays_alone(machine: &Machine, address: u16, routine: &Routine, calls: &[Cycle]) -> bool {
    let mut machine = machine.clone();
    let seen = routine.writes_from(calls[0]).iter();
    let mut seen = seen.map(|&(_, register, value)| (register, value));
    let call = Step::Call {
        address,
        registers: Registers::default(),
    };
    // The last call may have been cut short.
    calls[1..].iter().all(|_| {
        machine.apply(&call).is_ok()
            && (machine
                .take_writes()
                .filter(|write| write.register < VOLUME))
            .all(|write| seen.next() == Some((write.register, write.value)))
    })
}

fn rate(calls: &[Cycle], frame: Cycle) -> Rate {
    // The first call often comes out of step.
    let span = calls[calls.len() - 1] - calls[1];
    let period = span.0 as f64 / (calls.len() - 2) as f64;
    let per_frame = frame.0 as f64 / period;
    if (per_frame.round() / per_frame - 1.0).abs() < RATE_TOLERANCE {
        Rate::PerFrame(per_frame.round() as u8)
    } else {
        Rate::Every(Cycle(period.round() as u64))
    }
}

/// The rare calls, made before the sound, that look like the driver's. The likeliest come first.
fn inits(routines: &BTreeMap<u16, Routine>, play: u16, by: Cycle) -> Vec<(u16, Registers)> {
    let mut inits: Vec<_> = (routines.iter())
        .filter(|(_, it)| it.calls.len() <= INIT_CALLS && !it.callers.contains(&play))
        .filter(|(_, it)| it.calls.first().is_some_and(|&call| call <= by))
        .filter(|(address, it)| !it.writes.is_empty() || address.abs_diff(play) < DRIVER_SIZE)
        .filter(|&(&address, _)| address > Cpu::STACK)
        .collect();
    inits.sort_by_key(|(address, it)| {
        let distance = address.abs_diff(play);
        (distance > JUMP_TABLE_SIZE, it.writes.is_empty(), distance)
    });
    let mut calls: Vec<_> = (inits.into_iter())
        .flat_map(|(&address, it)| it.registers.iter().map(move |&it| (address, it)))
        .collect();
    calls.dedup();
    calls.truncate(MOST_INITS);
    calls
}
