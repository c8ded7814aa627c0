//! The processor, the chips around it, and tunes running on them.

mod basic;
mod basic_tunes;
mod cartridges;
mod cia;
mod collisions;
#[path = "../common/mod.rs"]
mod common;
mod cpu;
mod drive;
mod drive_suite;
mod entries;
mod firmware;
mod interrupts;
mod observing;
mod opcodes;
mod performance;
mod screen;
mod sid_files;
mod snapshots;
mod tape;
mod vic2;
mod vic20;

use proptest::test_runner::{Config, RngSeed};
use sidetrack::internals::album::{Source, Tune};
use sidetrack::internals::hardware::{Computer, Hardware, SidModel};
use sidetrack::internals::log::Log;
use sidetrack::internals::machine::{Fault, Machine, Stop};
use sidetrack::internals::recipe::{Playback, Recipe, Step};
use sidetrack::internals::time::{Cycle, Seconds, Standard};

/// Code, by its address.
type Blocks<'a> = &'a [(u16, &'a [u8])];

fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(6510),
        failure_persistence: None,
        ..Config::default()
    }
}

fn tune(blocks: Blocks, start: Vec<Step>, playback: Playback) -> Tune {
    let load = |&(address, bytes): &(u16, &[u8])| Step::Load {
        address,
        bytes: bytes.into(),
    };
    let recipe = Recipe {
        start,
        ..Recipe::new(Vec::from_iter(blocks.iter().map(load)), playback)
    };
    let hardware = Hardware::stock(Computer::C64, SidModel::Mos6581);
    Tune {
        id: "1".into(),
        ..Tune::new(Source::Header, recipe, &hardware, Standard::Pal)
    }
}

fn perform(tune: &Tune, seconds: f64) -> Result<Log, Fault> {
    let mut log = Log::default();
    let mut performance = tune.perform(tune.standard)?;
    let end = performance.origin() + performance.clock().cycles(Seconds(seconds));
    performance.run_until(end, &mut log)?;
    Ok(log)
}

/// Runs one instruction, or the entry to an interrupt handler.
fn step(machine: &mut Machine) -> Result<Stop, Fault> {
    machine.run(machine.now() + Cycle(1), None)
}

/// The tick and value of each write to a register.
fn written(log: &Log, register: u8) -> Vec<(u32, u8)> {
    let writes = log.writes.iter().filter(|write| write.register == register);
    writes.map(|write| (write.tick.0, write.value)).collect()
}

/// The cycles between the writes to a register.
fn gaps(log: &Log, register: u8) -> Vec<u64> {
    let writes: Vec<_> = log
        .writes
        .iter()
        .filter(|write| write.register == register)
        .collect();
    writes
        .windows(2)
        .map(|pair| pair[1].cycle.0 - pair[0].cycle.0)
        .collect()
}
