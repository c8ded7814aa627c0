//! The calls and pokes that might start a tune.

use std::collections::HashSet;

use super::opcode::Mode;
use super::survey::Head;
use super::take::{Cue, Effect, LONGEST_START, Studio, Take};
use super::{Register, Start};
use crate::recipe::Registers;
use crate::time::Cycle;

/// Once so much has gone on routines that never return, the rest get less time.
const GENEROUS_SPELL: Cycle = Cycle(6_000_000);
const BRIEF_START: Cycle = Cycle(25_000);
/// A play routine looks at its request bytes early.
const MOST_REQUESTS: usize = 12;

/// A start, and what it does with the first few arguments.
#[derive(Clone)]
pub struct Starter {
    pub start: Start,
    pub is_inner: bool,
    pub effects: Vec<Effect>,
}

pub fn plain_call(address: u16) -> Cue {
    let start = Start::Fixed {
        address,
        registers: Registers::default(),
    };
    Cue { start, argument: 0 }
}

/// Calls each head, and sees which registers make a difference to it.
pub fn calls(studio: &mut Studio, heads: &[Head]) -> Vec<Starter> {
    let generous_until = studio.rig.spent() + GENEROUS_SPELL;
    let mut starters = Vec::new();
    for &Head { address, is_inner } in heads {
        if studio.is_over() {
            break;
        }
        let is_generous = !is_inner && studio.rig.spent() < generous_until;
        let limit = if is_generous {
            LONGEST_START
        } else {
            BRIEF_START
        };
        let before = studio.rig.spent();
        let plain = studio.effect(plain_call(address), limit);
        if plain.is_none() && studio.rig.spent() - before >= limit {
            continue;
        }
        let count = starters.len();
        for register in [Register::A, Register::X, Register::Y] {
            let start = Start::Call { address, register };
            let mut effect = |argument| studio.effect(Cue { start, argument }, limit);
            let tried = [effect(1), effect(2)];
            let print = |effect: &Option<Effect>| effect.as_ref().map(|it| it.print);
            if tried.iter().any(|effect| print(effect) != print(&plain)) {
                let mut effects: Vec<_> = tried.into_iter().flatten().collect();
                let cue = Cue { start, argument: 0 };
                effects.splice(..0, plain.clone().map(|plain| Effect { cue, ..plain }));
                starters.push(Starter {
                    start,
                    is_inner,
                    effects,
                });
            }
        }
        if let Some(plain) = plain.filter(|_| starters.len() == count) {
            starters.push(Starter {
                start: plain.cue.start,
                is_inner,
                effects: vec![plain],
            });
        }
    }
    starters
}

/// Pokes to the single bytes that an idle play routine reads.
pub fn requests(studio: &mut Studio, control: &Take) -> Vec<Starter> {
    let polled = (control.play.reads.iter())
        .filter(|read| matches!(read.mode, Mode::ZeroPage | Mode::Absolute) && read.address > 1);
    (polled.take(MOST_REQUESTS))
        .map(|read| {
            let start = Start::Request {
                address: read.address,
            };
            let effect = |argument| studio.effect(Cue { start, argument }, BRIEF_START);
            Starter {
                start,
                is_inner: false,
                effects: (0..3).filter_map(effect).collect(),
            }
        })
        .collect()
}

/// The bytes through which a play routine can be reached: those it reads, and its own operands.
pub struct Inputs(HashSet<u16>);

impl Inputs {
    pub fn of(take: &Take) -> Self {
        let code = (take.play.code.iter()).flat_map(|pc| [0, 1, 2].map(|it| pc.wrapping_add(it)));
        Self(
            take.play
                .reads
                .iter()
                .map(|read| read.address)
                .chain(code)
                .collect(),
        )
    }

    pub fn count_written(&self, effect: &Effect) -> usize {
        effect
            .written
            .iter()
            .filter(|&&it| it > 1 && self.0.contains(&it))
            .count()
    }
}
