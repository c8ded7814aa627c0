//! Picks the code that may be play code out of a disassembly.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::iter::successors;

use super::disassembly::{Disassembly, Routine, is_claimed};
use super::instruction::Instruction;
use super::start::LONGEST_SEQUENCE;
use super::weights::{
    DRIVER_SIZE, FEW_ROUTINES, LARGEST_PLAY, LARGEST_SOUND, MOST_HANDLERS, MOST_PLAYS,
    MOST_SEQUENCES, OPENING_INSTRUCTIONS,
};
use super::{Play, RoutineCall, SearchImage};
use crate::chips::cpu::opcode::{Mnemonic, Mode};
use crate::hardware::map::MEMORY_SIZE;

/// The ends of the KERNAL's own handlers, by which a program's leave.
const KERNAL_EXITS: [u16; 6] = [0xEA31, 0xEA34, 0xEA7B, 0xEA7E, 0xEA81, 0xFEBC];

/// What may be play code, that which reaches the most code first.
#[derive(Default)]
pub struct LikelyPlays {
    pub routines: Vec<Play>,
    pub handlers: Vec<Play>,
}

/// What can be reached from an address.
#[derive(Default)]
struct Reach {
    instructions: usize,
    has_sid_store: bool,
    has_claimed_store: bool,
    /// It leads to where nothing is loaded, or through a vector.
    leaves: bool,
}

impl Disassembly {
    /// The code that may be the play code of a driver whose stores are not `claimed`.
    pub fn plays(&self, image: &SearchImage, claimed: &[u16]) -> LikelyPlays {
        let is_open = |one: Instruction| one.touches_sid && !is_claimed(claimed, one.address);
        if !self.code().any(is_open) {
            return LikelyPlays::default();
        }
        let mut visitor = vec![usize::MAX; MEMORY_SIZE];
        let (mut plays, mut handlers, mut sounding) = (Vec::new(), Vec::new(), BTreeSet::new());
        for (
            index,
            &Routine {
                code,
                is_inner,
                is_far,
            },
        ) in self.routines.iter().enumerate()
        {
            let mut reach = Reach::default();
            self.walk(code.address, |instruction| {
                let visitor = &mut visitor[usize::from(instruction.address)];
                let is_new = std::mem::replace(visitor, index) != index;
                reach.instructions += usize::from(is_new);
                reach.has_sid_store |= is_open(instruction);
                reach.has_claimed_store |=
                    instruction.touches_sid && claimed.binary_search(&instruction.address).is_ok();
                reach.leaves |= instruction.opcode.mode == Mode::Indirect
                    || instruction
                        .target()
                        .is_some_and(|target| !image.is_loaded(target));
                is_new
            });
            sounding
                .extend((reach.has_sid_store && !reach.has_claimed_store).then_some(code.address));
            // Code may yet be moved to where it leaves for.
            let may_sound = (reach.has_sid_store
                || reach.leaves && !is_inner && index < FEW_ROUTINES * 2)
                && !reach.has_claimed_store;
            if !may_sound || self.needs_index(code.address) || self.commands.contains(&code.address)
            {
                continue;
            }
            let rank = (
                (is_far || reach.instructions > LARGEST_PLAY, is_inner),
                Reverse(reach.instructions),
            );
            match self.as_handler(code.address) {
                Some(handler) => handlers.extend(reach.has_sid_store.then_some((rank, handler))),
                None => plays.push((rank, Play::Routine(code.address))),
            }
        }
        let best = |mut ranked: Vec<(_, Play)>, most| {
            ranked.sort_by_key(|(rank, _)| *rank);
            ranked.into_iter().take(most).map(|(_, play)| play)
        };
        LikelyPlays {
            routines: self
                .sequences(&sounding)
                .into_iter()
                .chain(best(plays, MOST_PLAYS))
                .collect(),
            handlers: best(handlers, MOST_HANDLERS).collect(),
        }
    }

    /// The routines of few instructions that reach stores to the SID, of which none is `claimed`.
    pub fn small_sounding_routines(&self, claimed: &[u16]) -> Vec<u16> {
        let is_sounding = |&address: &u16| {
            let reach = self.reach(address, LARGEST_SOUND);
            let mut stores = reach
                .iter()
                .filter(|&&at| self.get(at).is_some_and(|one| one.touches_sid))
                .peekable();
            reach.len() < LARGEST_SOUND
                && stores.peek().is_some()
                && stores.all(|&store| !is_claimed(claimed, store))
        };
        let outer = self
            .routines
            .iter()
            .filter(|routine| !routine.is_inner && !routine.is_far);
        outer
            .map(|routine| routine.code.address)
            .filter(is_sounding)
            .collect()
    }

    /// The code at an address as an interrupt handler, if it ends only as one does.
    fn as_handler(&self, address: u16) -> Option<Play> {
        let (mut pending, mut seen) = (vec![address], BTreeSet::new());
        let (mut has_rti, mut needs_kernal) = (false, false);
        while let Some(at) = pending.pop() {
            if KERNAL_EXITS.contains(&at) {
                needs_kernal = true;
            } else if let Some(instruction) = self.get(at).filter(|_| seen.insert(at)) {
                match instruction.opcode.mnemonic {
                    Mnemonic::Rts => return None,
                    Mnemonic::Rti => has_rti = true,
                    Mnemonic::Jsr => pending.push(instruction.end()),
                    _ => pending.extend(instruction.successors()),
                }
            }
        }
        (has_rti || needs_kernal).then_some(Play::Handler {
            address,
            needs_kernal,
        })
    }

    /// Runs of calls into one driver that are made from the middle of other code, the longest first.
    fn sequences(&self, sounding: &BTreeSet<u16>) -> Vec<Play> {
        let calls: Vec<_> = self.code().filter(|one| one.is(Mnemonic::Jsr)).collect();
        let mut sequences = Vec::new();
        for run in calls.chunk_by(|first, second| first.end() == second.address) {
            let is_near = |call: &&Instruction| {
                let mut anchors = run.iter().filter(|other| sounding.contains(&other.operand));
                anchors.any(|anchor| anchor.operand.abs_diff(call.operand) < DRIVER_SIZE)
            };
            let calls: Vec<_> = run
                .iter()
                .filter(is_near)
                .take(LONGEST_SEQUENCE)
                .map(|call| RoutineCall {
                    address: call.operand,
                    registers: Default::default(),
                })
                .collect();
            let voices = calls.iter().filter(|call| sounding.contains(&call.address));
            if voices.count() > 1 && !sequences.contains(&calls) {
                sequences.push(calls);
            }
        }
        sequences.sort_by_key(|calls| Reverse(calls.len()));
        sequences.truncate(MOST_SEQUENCES);
        sequences
            .into_iter()
            .map(|calls| Play::Sequence(calls.into()))
            .collect()
    }

    /// Whether it soon indexes with a register that it has not loaded, as a piece of a routine does.
    fn needs_index(&self, address: u16) -> bool {
        let path = successors(self.get(address), |one| match one.opcode.mnemonic {
            Mnemonic::Jsr => self.get(one.target()?),
            _ => self.get(one.successors().next()?),
        });
        let mut is_loaded = [false; 2];
        path.take(OPENING_INSTRUCTIONS).any(|instruction| {
            let (uses, loads) = (instruction.uses_indexes(), instruction.loads_indexes());
            let is_needed = (0..2).any(|index| uses[index] && !is_loaded[index]);
            is_loaded = [0, 1].map(|index| is_loaded[index] || loads[index]);
            is_needed
        })
    }
}

/// The instructions that play code may come to. A handler's may be the game's own.
pub fn play_reach(play: &Play, disassembly: &Disassembly) -> BTreeSet<u16> {
    let reach = |address| disassembly.reach(address, usize::MAX);
    match play {
        Play::Routine(address) => reach(*address),
        Play::Sequence(calls) => calls.iter().flat_map(|call| reach(call.address)).collect(),
        Play::Handler { .. } => BTreeSet::new(),
    }
}

/// The instructions of the listed routines that lie near a driver's stores to the SID.
pub fn command_reach(stores: &[u16], disassembly: &Disassembly) -> BTreeSet<u16> {
    let is_near = |&&command: &&u16| {
        stores
            .iter()
            .any(|store| store.abs_diff(command) < DRIVER_SIZE)
    };
    let commands = disassembly.commands.iter().filter(is_near);
    commands
        .flat_map(|&command| disassembly.reach(command, LARGEST_PLAY))
        .collect()
}
