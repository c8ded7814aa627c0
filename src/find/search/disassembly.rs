//! Reads memory as code, to find where routines begin and which of them reach the SID.

use std::collections::BTreeSet;
use std::iter::successors;

use super::instruction::Instruction;
use super::weights::{
    CLAIM_REACH, CONVINCING_RUN, DRIVER_SIZE, FEW_ROUTINES, MOST_ROUTINES, SHORTEST_TABLE,
    TWIN_LENGTH,
};
use super::{SearchImage, Snippet};
use crate::chips::cpu::opcode::{Mnemonic, Mode};
use crate::hardware::map::MEMORY_SIZE;

/// What may be a routine.
#[derive(Clone, Copy)]
pub struct Routine {
    pub code: Snippet,
    /// Nothing calls it and other code leads here, so it may be the middle of a routine.
    pub is_inner: bool,
    /// It lies far from all stores to the SID.
    pub is_far: bool,
}

pub struct Disassembly {
    /// The instruction that would be run at each address.
    decoded: Vec<Option<Instruction>>,
    /// The addresses of those that seem to be real.
    pub instructions: Vec<u16>,
    /// Where branches and jumps lead.
    pub labels: BTreeSet<u16>,
    /// Nearest to the sound code first.
    pub routines: Vec<Routine>,
    /// The routines that tables of addresses list.
    pub commands: BTreeSet<u16>,
}

impl Disassembly {
    /// `known` addresses begin routines whatever they look like, and those come first.
    /// The `claimed` stores to the SID belong to drivers that need no search.
    pub fn of(image: &SearchImage, known: &[u16], claimed: &[u16]) -> Self {
        let mut this = Self {
            decoded: (0..=u16::MAX)
                .map(|at| Instruction::at(image, at))
                .collect(),
            instructions: Vec::new(),
            labels: BTreeSet::new(),
            routines: Vec::new(),
            commands: BTreeSet::new(),
        };
        if known.is_empty() && !this.decoded.iter().flatten().any(|one| one.touches_sid) {
            return this;
        }
        let mut routines = this.sweep(image, known);
        let stores = this
            .code()
            .filter(|one| one.touches_sid)
            .map(|one| one.address);
        let stores: Vec<_> = stores
            .filter(|&store| !is_claimed(claimed, store))
            .collect();
        let distance = |address: u16| {
            let places = stores.iter().chain(known);
            places
                .map(|place| place.abs_diff(address))
                .min()
                .unwrap_or(u16::MAX)
        };
        routines.sort_by_cached_key(|routine| distance(routine.code.address));
        for routine in routines.iter_mut().skip(FEW_ROUTINES) {
            routine.is_far = distance(routine.code.address) > DRIVER_SIZE / 2;
        }
        routines.truncate(MOST_ROUTINES);
        let commands = command_routines(image, &routines);
        for routine in &mut routines {
            routine.is_inner |= commands.contains(&routine.code.address);
        }
        this.drop_stored_copies(image, &mut routines, known);
        this.routines = routines;
        this.commands = commands;
        this
    }

    pub fn get(&self, address: u16) -> Option<Instruction> {
        self.decoded[usize::from(address)]
    }

    /// The instructions that seem to be real, in order.
    pub fn code(&self) -> impl Iterator<Item = Instruction> {
        self.instructions
            .iter()
            .filter_map(|&address| self.get(address))
    }

    /// The routine that an address leads to by way of any table of jumps.
    pub fn resolve(&self, address: u16) -> u16 {
        let jump = |&at: &u16| self.get(at).filter(|one| one.is(Mnemonic::Jmp))?.target();
        successors(Some(address), jump)
            .take(4)
            .last()
            .unwrap_or(address)
    }

    fn in_line_from(&self, address: u16) -> impl Iterator<Item = Instruction> {
        successors(self.get(address), |one| self.get(one.next()?))
    }

    fn looks_like_code(&self, mut address: u16) -> bool {
        for count in 0..CONVINCING_RUN {
            let Some(instruction) = self.get(address).filter(|one| !one.is_rare()) else {
                return false;
            };
            match instruction.successors().next() {
                Some(next)
                    if count < 2 || self.get(next).is_some() || !instruction.is(Mnemonic::Jmp) =>
                {
                    address = next;
                }
                _ => return count > 0,
            }
        }
        true
    }

    /// The address after a branch that a constant loaded here decides: a routine may begin there.
    fn after_forced_branch(&self, load: Instruction) -> Option<u16> {
        (load.is(Mnemonic::Lda) && load.opcode.mode == Mode::Immediate).then_some(())?;
        let branch = self
            .in_line_from(load.end())
            .find(|one| !one.is(Mnemonic::Sta))?;
        let forced = if load.operand == 0 {
            Mnemonic::Beq
        } else {
            Mnemonic::Bne
        };
        branch.next().filter(|_| branch.is(forced))
    }

    /// Visits the code that `from` leads to, as far as `enter` allows.
    pub fn walk(&self, from: u16, mut enter: impl FnMut(Instruction) -> bool) {
        let mut pending = vec![from];
        while let Some(address) = pending.pop() {
            if let Some(instruction) = self.get(address)
                && enter(instruction)
            {
                pending.extend(instruction.successors());
            }
        }
    }

    /// Where the same code is in two places, the one that runs is nearer to what it refers to.
    fn drop_stored_copies(&self, image: &SearchImage, routines: &mut Vec<Routine>, known: &[u16]) {
        let opening = |at: u16| {
            image
                .ram
                .get(usize::from(at)..usize::from(at) + TWIN_LENGTH)
        };
        let remoteness = |address: u16, home: u16| {
            let code = successors(self.get(address), |one| self.get(one.end()));
            code.take(TWIN_LENGTH * 2)
                .filter(|one| one.operand >= 0x200 && one.operand >> 12 != 0xD)
                .filter(|one| one.operand.abs_diff(home) > DRIVER_SIZE)
                .count()
        };
        let all: Vec<_> = routines
            .iter()
            .map(|routine| routine.code.address)
            .collect();
        routines.retain(|routine| {
            let address = routine.code.address;
            let is_better = |&twin: &u16| {
                twin != address
                    && image.byte(twin) == image.byte(address)
                    && opening(twin) == opening(address)
                    && remoteness(address, twin) < remoteness(address, address)
            };
            known.contains(&address) || !all.iter().any(is_better)
        });
    }

    /// Sweeps memory for code, following each piece to all that it calls.
    fn sweep(&mut self, image: &SearchImage, known: &[u16]) -> Vec<Routine> {
        let (mut is_start, mut is_covered) = (vec![false; MEMORY_SIZE], vec![false; MEMORY_SIZE]);
        let mut outer: BTreeSet<u16> = known.iter().copied().collect();
        let [mut jumped, mut branched, mut following, mut opening] = [const { BTreeSet::new() }; 4];
        for root in known.iter().copied().chain(0x200..=u16::MAX) {
            let follows_data = image.is_loaded(root.saturating_sub(1));
            let is_likely = || {
                let may_open = !follows_data || self.get(root).is_some_and(Instruction::is_opener);
                may_open && self.looks_like_code(root)
            };
            if is_covered[usize::from(root)] || !(known.contains(&root) || is_likely()) {
                continue;
            }
            outer.insert(root);
            // Data just before a routine can pass for its first instructions.
            if follows_data && !is_covered[usize::from(root.saturating_sub(1))] {
                let later = self.in_line_from(root).skip(1).take(3);
                opening.extend(later.filter(|one| one.is_opener()).map(|one| one.address));
            }
            self.walk(root, |instruction| {
                let address = usize::from(instruction.address);
                if std::mem::replace(&mut is_start[address], true) {
                    return false;
                }
                is_covered[address..usize::from(instruction.end())].fill(true);
                match instruction.opcode.mnemonic {
                    Mnemonic::Jsr => outer.extend(instruction.target()),
                    Mnemonic::Jmp => jumped.extend(instruction.target()),
                    _ => branched.extend(instruction.target()),
                }
                following.extend(instruction.next().is_none().then_some(instruction.end()));
                following.extend(self.after_forced_branch(instruction));
                true
            });
        }
        self.instructions = (0..=u16::MAX)
            .filter(|&at| is_start[usize::from(at)])
            .collect();
        self.labels = &branched | &jumped;
        let unreached = following.difference(&self.labels).copied();
        outer.extend(unreached.filter(|&address| self.looks_like_code(address)));
        jumped.append(&mut opening);
        let starts = outer.union(&jumped).copied();
        starts
            .filter(|address| self.get(*address).is_some() || known.contains(address))
            .map(|address| Routine {
                code: Snippet::routine(address),
                is_inner: !outer.contains(&address),
                is_far: false,
            })
            .collect()
    }

    /// The instructions that an address leads to, up to so many.
    pub fn reach(&self, address: u16, most: usize) -> BTreeSet<u16> {
        let mut reach = BTreeSet::new();
        self.walk(address, |instruction| {
            reach.len() < most && reach.insert(instruction.address)
        });
        reach
    }
}

/// Whether a store lies among those of a known driver, which are in order.
pub fn is_claimed(claimed: &[u16], store: u16) -> bool {
    let next = claimed.partition_point(|&other| other < store.saturating_sub(CLAIM_REACH));
    claimed
        .get(next)
        .is_some_and(|other| other.abs_diff(store) <= CLAIM_REACH)
}

/// The routines that a table of addresses lists, as a driver lists those of its commands.
fn command_routines(image: &SearchImage, routines: &[Routine]) -> BTreeSet<u16> {
    let starts: BTreeSet<_> = routines
        .iter()
        .map(|routine| routine.code.address)
        .collect();
    let mut listed = BTreeSet::new();
    for bytes in [&image.ram[..], &image.ram[1..]] {
        let pairs = bytes.as_chunks().0.iter().copied();
        let words: Vec<_> = pairs.map(u16::from_le_bytes).collect();
        for run in words.split(|word| !starts.contains(word)) {
            let run: BTreeSet<_> = run.iter().copied().collect();
            if run.len() >= SHORTEST_TABLE {
                listed.extend(run);
            }
        }
    }
    listed
}
