//! Reads memory as code, to find where routines begin and which of them reach the SID.

use std::collections::BTreeSet;

use super::opcode::{
    self, BEQ, BNE, JMP, JMP_INDIRECT, JSR, LDA_IMMEDIATE, Mode, OPCODES, RTI, RTS,
};
use super::{Image, MEMORY_SIZE};

/// So many likely instructions in a row are taken for code.
const CONVINCING_RUN: usize = 7;
/// Routines that begin with so many equal bytes are copies.
const TWIN_LENGTH: usize = 24;
const SHORTEST_TABLE: usize = 5;
const MOST_HEADS: usize = 1000;
const MOST_PLAYS: usize = 200;

/// The first instruction of what may be a routine.
#[derive(Clone, Copy)]
pub struct Head {
    pub address: u16,
    /// Nothing calls it and other code leads here, so it may be the middle of a routine.
    pub is_inner: bool,
}

pub struct Survey {
    /// Nearest to the sound code first.
    pub heads: Vec<Head>,
    /// The heads that reach the SID, those that reach the most code first.
    pub plays: Vec<Head>,
}

#[derive(Clone, Copy)]
struct Instruction {
    byte: u8,
    length: u16,
    next: Option<u16>,
    /// Of a branch, jump or call.
    target: Option<u16>,
    /// If it has two bytes.
    operand: Option<u16>,
    touches_sid: bool,
}

impl Instruction {
    fn at(image: &Image, address: u16) -> Option<Self> {
        let byte_at = |offset| image.ram[usize::from(address.wrapping_add(offset))];
        let byte = byte_at(0);
        let opcode = OPCODES[usize::from(byte)].filter(|_| image.loaded[usize::from(address)])?;
        let after = address.checked_add(opcode.length())?;
        let word = u16::from_le_bytes([byte_at(1), byte_at(2)]);
        let target = match opcode.mode {
            Mode::Branch => Some(after.wrapping_add_signed((byte_at(1) as i8).into())),
            _ => matches!(byte, JSR | JMP).then_some(word),
        };
        let stores = opcode.stores && opcode.length() == 3 && (0xD3F0..0xD500).contains(&word);
        Some(Self {
            byte,
            length: opcode.length(),
            next: (!matches!(byte, JMP | JMP_INDIRECT | RTS | RTI)).then_some(after),
            target,
            operand: (opcode.length() == 3).then_some(word),

            // The second makes a pointer to it.
            touches_sid: stores || [byte, byte_at(1)] == [LDA_IMMEDIATE, 0xD4],
        })
    }

    fn successors(self) -> impl Iterator<Item = u16> {
        self.next.into_iter().chain(self.target)
    }
}

/// The instruction that would be run at each address.
struct Listing(Vec<Option<Instruction>>);

impl Listing {
    fn get(&self, address: u16) -> Option<Instruction> {
        self.0[usize::from(address)]
    }

    fn looks_like_code(&self, mut address: u16) -> bool {
        for count in 0..CONVINCING_RUN {
            let Some(instruction) = self.get(address).filter(|it| !opcode::is_rare(it.byte)) else {
                return false;
            };
            match instruction.successors().next() {
                Some(next) if count < 2 || self.get(next).is_some() || instruction.byte != JMP => {
                    address = next;
                }
                _ => return count > 0,
            }
        }
        true
    }

    /// Whether it soon indexes with a register that it has not loaded, as a piece of a routine does.
    fn needs_index(&self, head: u16) -> bool {
        let path = std::iter::successors(self.get(head), |it| {
            self.get(if it.byte == JSR {
                it.target?
            } else {
                it.successors().next()?
            })
        });
        let mut ready = 0;
        path.take(20).any(|instruction| {
            let (used, loaded) = opcode::indexes(instruction.byte);
            let is_needed = used & !ready != 0;
            ready |= loaded;
            is_needed
        })
    }

    /// The address after a branch that a constant loaded here decides: a routine may begin there.
    fn after_forced_branch(&self, image: &Image, address: u16) -> Option<u16> {
        let load = self.get(address).filter(|it| it.byte == LDA_IMMEDIATE)?;
        let mut rest = std::iter::successors(self.get(load.next?), |it| self.get(it.next?));
        let branch = rest.find(|it| !matches!(it.byte, 0x85 | 0x8D))?;
        let forced = if image.ram[usize::from(address) + 1] == 0 {
            BEQ
        } else {
            BNE
        };
        branch.next.filter(|_| branch.byte == forced)
    }

    /// Visits the code that `from` leads to, as far as `enter` allows.
    fn walk(&self, from: u16, mut enter: impl FnMut(u16, Instruction) -> bool) {
        let mut pending = vec![from];
        while let Some(address) = pending.pop() {
            if let Some(instruction) = self.get(address)
                && enter(address, instruction)
            {
                pending.extend(instruction.successors());
            }
        }
    }

    /// Where the same code is in two places, the one that runs is nearer to what it refers to.
    fn drop_stored_copies(&self, image: &Image, heads: &mut Vec<Head>, known: &[u16]) {
        let opening = |head: u16| {
            image
                .ram
                .get(usize::from(head)..usize::from(head) + TWIN_LENGTH)
        };
        let remoteness = |head: u16, place: u16| -> u32 {
            let next = |&at: &u16| at.checked_add(self.get(at)?.length);
            (std::iter::successors(Some(head), next).take(TWIN_LENGTH * 2))
                .filter_map(|at| self.get(at)?.operand)
                .filter(|operand| *operand >= 0x200 && operand >> 12 != 0xD)
                .map(|operand| u32::from(operand.abs_diff(place) > 0x1000))
                .sum()
        };
        let all: Vec<_> = heads.iter().map(|head| head.address).collect();
        heads.retain(|&Head { address, .. }| {
            let is_better = |&twin: &u16| {
                twin != address
                    && opening(twin) == opening(address)
                    && remoteness(address, twin) < remoteness(address, address)
            };
            known.contains(&address) || !all.iter().any(is_better)
        });
    }

    /// Sweeps memory for code, following each piece to all that it calls.
    fn heads(&self, image: &Image, known: &[u16]) -> (Vec<Head>, Vec<u16>) {
        let (mut starts, mut covered) = (vec![false; MEMORY_SIZE], vec![false; MEMORY_SIZE]);
        let mut outer: BTreeSet<u16> = known.iter().copied().collect();
        let [mut jumped, mut branched, mut following] = [const { BTreeSet::new() }; 3];
        let mut stores = Vec::new();
        for root in known.iter().copied().chain(0x200..=u16::MAX) {
            let place = usize::from(root);
            let is_likely = || {
                let is_first = !image.loaded[place.saturating_sub(1)];
                (is_first || opcode::is_opener(image.ram[place])) && self.looks_like_code(root)
            };
            if covered[place] || !(known.contains(&root) || is_likely()) {
                continue;
            }
            outer.insert(root);
            // Data just before a routine can pass for its first instructions.
            if place > 0 && !covered[place - 1] && image.loaded[place - 1] {
                let later = std::iter::successors(Some(root), |&at| self.get(at)?.next)
                    .skip(1)
                    .take(3);
                jumped.extend(later.filter(|&at| opcode::is_opener(image.ram[usize::from(at)])));
            }
            self.walk(root, |address, instruction| {
                let place = usize::from(address);
                if std::mem::replace(&mut starts[place], true) {
                    return false;
                }
                covered[place..place + usize::from(instruction.length)].fill(true);
                match instruction.byte {
                    JSR => outer.extend(instruction.target),
                    JMP => jumped.extend(instruction.target),
                    _ => branched.extend(instruction.target),
                }
                following.extend(
                    instruction
                        .next
                        .is_none()
                        .then_some(address + instruction.length),
                );
                following.extend(self.after_forced_branch(image, address));
                stores.extend(instruction.touches_sid.then_some(address));
                true
            });
        }
        let unreached = (following.iter().copied()).filter(|it| {
            !branched.contains(it) && !jumped.contains(it) && self.looks_like_code(*it)
        });
        outer.extend(unreached);
        let heads = (outer.union(&jumped))
            .filter(|&&address| self.get(address).is_some() || known.contains(&address))
            .map(|&address| Head {
                address,
                is_inner: !outer.contains(&address),
            });
        (heads.collect(), stores)
    }
}

/// The heads that a table of addresses lists, as a driver lists the handlers of its commands.
fn handlers(image: &Image, heads: &[Head]) -> BTreeSet<u16> {
    let heads: BTreeSet<_> = heads.iter().map(|head| head.address).collect();
    let mut handlers = BTreeSet::new();
    for bytes in [&image.ram[..], &image.ram[1..]] {
        let words: Vec<_> = bytes
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(u16::from_le_bytes)
            .collect();
        for run in words.split(|word| !heads.contains(word)) {
            let run: BTreeSet<_> = run.iter().copied().collect();
            if run.len() >= SHORTEST_TABLE {
                handlers.extend(run);
            }
        }
    }
    handlers
}

impl Survey {
    /// `known` routines are heads whatever they look like, and come first.
    pub fn of(image: &Image, known: &[u16]) -> Self {
        let listing = Listing(
            (0..=u16::MAX)
                .map(|it| Instruction::at(image, it))
                .collect(),
        );
        let (mut heads, stores) = listing.heads(image, known);
        heads.sort_by_cached_key(|head| {
            let distance = stores
                .iter()
                .map(|store| store.abs_diff(head.address))
                .min();
            (!known.contains(&head.address), distance)
        });
        heads.truncate(MOST_HEADS);
        let handlers = handlers(image, &heads);
        for head in &mut heads {
            head.is_inner |= handlers.contains(&head.address);
        }
        listing.drop_stored_copies(image, &mut heads, known);
        let has_sound_code = !stores.is_empty();

        let mut visitor = vec![usize::MAX; MEMORY_SIZE];
        let mut plays = Vec::new();
        for (index, &head) in heads.iter().enumerate() {
            let (mut size, mut stores, mut leaves) = (0, 0, false);
            listing.walk(head.address, |address, instruction| {
                let is_new = std::mem::replace(&mut visitor[usize::from(address)], index) != index;
                size += usize::from(is_new);
                let is_missing = |target: u16| !image.loaded[usize::from(target)];
                leaves |=
                    instruction.byte == JMP_INDIRECT || instruction.target.is_some_and(is_missing);
                stores += usize::from(is_new && instruction.touches_sid);
                is_new
            });
            // Code may yet be moved to where it leaves for.
            if (stores > 0 || leaves && has_sound_code && !head.is_inner)
                && !listing.needs_index(head.address)
                && !handlers.contains(&head.address)
            {
                plays.push((size, head));
            }
        }
        plays.sort_by_key(|&(size, head)| (head.is_inner, std::cmp::Reverse(size)));
        let plays = plays
            .into_iter()
            .take(MOST_PLAYS)
            .map(|(_, head)| head)
            .collect();
        Self { heads, plays }
    }
}
