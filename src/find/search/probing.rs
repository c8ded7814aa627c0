//! Lists the calls and pokes that might start a tune.

use super::call_sites::CallSites;
use super::disassembly::Routine;
use super::sandbox::{Sandbox, SideEffects};
use super::tracer::Addressing;
use super::trial::Trial;
use super::weights::{BRIEF_START, FAR_START, LONG_PROBES, LONGEST_START, MOST_POLLED};
use super::{CpuRegister, Start, StartMethod};
use crate::hardware::map::{MEMORY_SIZE, PORT};

/// A way to start tunes, and what it does with the first few arguments.
#[derive(Clone)]
pub struct StartCandidate {
    pub method: StartMethod,
    pub is_inner: bool,
    pub effects: Vec<SideEffects>,
}

impl StartCandidate {
    pub fn writes_to(&self, inputs: &PlayInputs) -> bool {
        self.effects
            .iter()
            .any(|effects| inputs.count_written(effects) > 0)
    }
}

/// Runs each routine, and sees which registers make a difference to it.
pub fn calls(
    sandbox: &mut Sandbox,
    routines: &[Routine],
    sites: &CallSites,
) -> Vec<StartCandidate> {
    let long_until = sandbox.spent() + LONG_PROBES;
    let mut candidates = Vec::new();
    for &Routine {
        code,
        is_inner,
        is_far,
    } in routines
    {
        if sandbox.is_over() {
            break;
        }
        let before = sandbox.spent();
        let limit = match is_far {
            _ if !is_inner && before < long_until => LONGEST_START,
            false => BRIEF_START,
            true => FAR_START,
        };
        let plain = sandbox.probe(Start::plain(code), limit);
        if plain.is_none() && sandbox.spent() - before >= limit {
            continue;
        }
        // Only what is near to a driver is worth six more long runs.
        let limit = if is_far { FAR_START } else { limit };
        let count = candidates.len();
        for register in CpuRegister::ALL {
            let method = StartMethod::Numbered { code, register };
            if sandbox.spent() - before > limit + limit
                && sandbox.spent() > long_until + LONG_PROBES
                && register != CpuRegister::A
            {
                break;
            }
            let mut probe = |argument| sandbox.probe(method.with(argument), limit);
            let tried = [probe(1), probe(2)];
            let digest = |effects: &Option<SideEffects>| effects.as_ref().map(|one| one.digest);
            let is_alike = |effects: &Option<SideEffects>| {
                digest(effects) == digest(&plain) || is_far && effects.is_none()
            };
            let own: Vec<_> = own_arguments(sites, method).map(probe).collect();
            if tried.iter().chain(&own).all(is_alike) {
                continue;
            }
            let zero = plain.clone().map(|plain| SideEffects {
                start: method.with(0),
                ..plain
            });
            let effects = [zero]
                .into_iter()
                .chain(tried)
                .chain(own)
                .flatten()
                .collect();
            candidates.push(StartCandidate {
                method,
                is_inner,
                effects,
            });
        }
        if let Some(plain) = plain.filter(|_| candidates.len() == count) {
            let method = plain.start.method;
            candidates.push(StartCandidate {
                method,
                is_inner,
                effects: vec![plain],
            });
        }
    }
    candidates
}

/// The lowest of the game's own arguments above 2, and the highest, since a sound that is playing
/// may give way only to a higher number.
fn own_arguments(sites: &CallSites, method: StartMethod) -> impl Iterator<Item = u8> {
    let mut own = sites.arguments(method).split_off(&3).into_iter();
    [own.next(), own.next_back()].into_iter().flatten()
}

/// The pokes to the first single bytes that idle play code reads.
pub fn polled_bytes(idle: &Trial) -> impl Iterator<Item = StartMethod> {
    let reads = idle.play.reads.iter();
    reads
        .filter(|read| read.addressing == Addressing::Direct && read.address > PORT)
        .take(MOST_POLLED)
        .map(|read| StartMethod::Poke {
            address: read.address,
        })
}

/// What each of those does with the first few arguments.
pub fn pokes(sandbox: &mut Sandbox, idle: &Trial, sites: &CallSites) -> Vec<StartCandidate> {
    polled_bytes(idle)
        .map(|method| {
            let arguments = (0..3).chain(own_arguments(sites, method));
            let probe = |argument| sandbox.probe(method.with(argument), BRIEF_START);
            StartCandidate {
                method,
                is_inner: false,
                effects: arguments.filter_map(probe).collect(),
            }
        })
        .collect()
}

/// The bytes through which play code can be reached: those that it reads, and its own operands.
pub struct PlayInputs(Vec<bool>);

impl PlayInputs {
    pub fn of(trial: &Trial) -> Self {
        let mut inputs = Self(vec![false; MEMORY_SIZE]);
        inputs.add(trial);
        inputs
    }

    pub fn add(&mut self, trial: &Trial) {
        let code = trial
            .play
            .code
            .iter()
            .flat_map(|at| [0, 1, 2].map(|byte| at.wrapping_add(byte)));
        for address in trial.play.reads.iter().map(|read| read.address).chain(code) {
            self.0[usize::from(address)] = address > PORT;
        }
    }

    pub fn contains(&self, address: u16) -> bool {
        self.0[usize::from(address)]
    }

    pub fn count_written(&self, effects: &SideEffects) -> usize {
        effects
            .written
            .iter()
            .filter(|&&address| self.contains(address))
            .count()
    }
}
