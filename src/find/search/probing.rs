//! Lists the calls and pokes that might start a tune.

use super::call_sites::CallSites;
use super::disassembly::Routine;
use super::sandbox::{LONGEST_START, Sandbox, SideEffects};
use super::tracer::Addressing;
use super::trial::Trial;
use super::{CpuRegister, Start, StartMethod};
use crate::hardware::map::{MEMORY_SIZE, PORT};
use crate::time::Cycle;

/// Once so much has gone on routines that never return, the rest get less time.
const LONG_PROBES: Cycle = Cycle(6_000_000);
const BRIEF_START: Cycle = Cycle(25_000);
/// Code that is far from a driver only passes a request on.
const FAR_START: Cycle = Cycle(3_000);
/// A play routine looks at its request bytes early.
const MOST_REQUESTS: usize = 12;
/// So many of the game's own arguments are tried first.
const OWN_ARGUMENTS: usize = 2;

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
            if tried.iter().all(is_alike) {
                continue;
            }
            let zero = plain.clone().map(|plain| SideEffects {
                start: method.with(0),
                ..plain
            });
            let own = sites
                .arguments(method)
                .into_iter()
                .filter(|&argument| argument > 2);
            let own = own.take(OWN_ARGUMENTS).map(probe);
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

/// Pokes to the single bytes that idle play code reads.
pub fn pokes(sandbox: &mut Sandbox, idle: &Trial, sites: &CallSites) -> Vec<StartCandidate> {
    let polled = idle.play.reads.iter();
    polled
        .filter(|read| read.addressing == Addressing::Direct && read.address > PORT)
        .take(MOST_REQUESTS)
        .map(|read| {
            let method = StartMethod::Poke {
                address: read.address,
            };
            let own = sites
                .arguments(method)
                .into_iter()
                .filter(|&argument| argument > 2);
            let arguments = (0..3).chain(own.take(OWN_ARGUMENTS));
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
