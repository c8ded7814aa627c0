//! Reads a game's own calls to its driver, which hold the true arguments.

use std::collections::{BTreeMap, BTreeSet};

use super::disassembly::Disassembly;
use super::instruction::Instruction;
use super::weights::LONGEST_PRELUDE;
use super::{Snippet, StartMethod};
use crate::chips::cpu::opcode::{Access, Mnemonic, Mode};
use crate::recipe::Registers;

/// The values that A, X and Y are known to have.
type Constants = [Option<u8>; 3];

/// What the code gives to one routine, or stores in one byte.
#[derive(Default)]
struct Uses {
    /// One entry for each place that does so. A store's value is in the place of A.
    constants: Vec<Constants>,
    places: Vec<u16>,
}

pub struct CallSites<'a> {
    pub disassembly: &'a Disassembly,
    /// Runs of instructions that only load, store and call.
    blocks: Vec<Vec<Instruction>>,
    calls: BTreeMap<u16, Uses>,
    stores: BTreeMap<u16, Uses>,
}

impl<'a> CallSites<'a> {
    pub fn of(disassembly: &'a Disassembly) -> Self {
        let code: Vec<_> = disassembly.code().filter(|one| is_plain(*one)).collect();
        let blocks = code.chunk_by(|first, second| first.next() == Some(second.address));
        let mut this = Self {
            disassembly,
            blocks: blocks.map(<[_]>::to_vec).collect(),
            calls: BTreeMap::new(),
            stores: BTreeMap::new(),
        };
        for index in 0..this.blocks.len() {
            this.evaluate(index);
        }
        this
    }

    fn evaluate(&mut self, block: usize) {
        use Mnemonic::*;
        let mut known: Constants = [None; 3];
        // Other code joins in the middle, with values of its own.
        let mut is_joined = false;
        for &instruction in &self.blocks[block] {
            let (mnemonic, mode) = (instruction.opcode.mnemonic, instruction.opcode.mode);
            is_joined |=
                self.disassembly.labels.contains(&instruction.address) && known != [None; 3];
            let constant = (mode == Mode::Immediate).then_some(instruction.operand as u8);
            let note = |uses: &mut BTreeMap<u16, Uses>, address, constants| {
                let uses = uses.entry(address).or_default();
                uses.constants.push(constants);
                uses.places.push(instruction.address);
                uses.constants.extend(is_joined.then_some([None; 3]));
            };
            let [a, x, y] = known;
            match mnemonic {
                Lda => known[0] = constant,
                Ldx => known[1] = constant,
                Ldy => known[2] = constant,
                Tax => known[1] = a,
                Tay => known[2] = a,
                Txa => known[0] = x,
                Tya => known[0] = y,
                Asl | And | Ora | Adc => known[0] = None,
                Inx | Dex => known[1] = None,
                Iny | Dey => known[2] = None,
                Sta | Stx | Sty if is_direct(instruction) => {
                    let value =
                        known[usize::from(mnemonic == Stx) + 2 * usize::from(mnemonic == Sty)];
                    note(&mut self.stores, instruction.operand, [value, None, None]);
                }
                Jsr | Jmp => {
                    // An entry in a table of jumps only passes a call on.
                    if mnemonic == Jsr || self.blocks[block].len() > 1 {
                        note(
                            &mut self.calls,
                            self.disassembly.resolve(instruction.operand),
                            known,
                        );
                    }
                    (known, is_joined) = ([None; 3], false);
                }
                _ => {}
            }
        }
    }

    fn calls_to(&self, address: u16) -> &[Constants] {
        let uses = self.calls.get(&self.disassembly.resolve(address));
        uses.map_or(&[], |uses| &uses.constants)
    }

    /// The argument at each place that uses a start, where it is a constant.
    fn arguments_at_sites(&self, method: StartMethod) -> Vec<Option<u8>> {
        let (sites, index) = match method {
            StartMethod::Numbered {
                code:
                    Snippet {
                        address,
                        until: None,
                    },
                register,
            } => (self.calls_to(address), register as usize),
            StartMethod::Poke { address } => (
                self.stores
                    .get(&address)
                    .map_or(&[][..], |uses| &uses.constants),
                0,
            ),
            _ => (&[][..], 0),
        };
        sites.iter().map(|constants| constants[index]).collect()
    }

    /// The constants that the game gives to a start.
    pub fn arguments(&self, method: StartMethod) -> BTreeSet<u8> {
        self.arguments_at_sites(method)
            .into_iter()
            .flatten()
            .collect()
    }

    /// Whether the game calls a start in several places, and with a constant in each.
    pub fn has_only_constants(&self, method: StartMethod) -> bool {
        let arguments = self.arguments_at_sites(method);
        let entry = self.disassembly.resolve(method.address());
        // Code that falls or branches into it brings numbers that are not known.
        let leads_in = |one: Instruction| {
            one.next() == Some(entry)
                || one.opcode.mode == Mode::Relative && one.target() == Some(entry)
        };
        !method.is_poke()
            && arguments.len() > 1
            && arguments.iter().all(Option::is_some)
            && !self.disassembly.code().any(leads_in)
    }

    /// The instructions that call the routine, or store to the byte.
    pub fn users(&self, method: StartMethod) -> &[u16] {
        let uses = match method {
            StartMethod::Poke { address } => self.stores.get(&address),
            _ => self.calls.get(&self.disassembly.resolve(method.address())),
        };
        uses.map_or(&[], |uses| &uses.places)
    }

    /// The registers at the calls of a routine that set at least two of them to constants.
    pub fn register_sets(&self, address: u16) -> impl Iterator<Item = Registers> {
        let sites = self.calls_to(address).iter();
        sites
            .filter(|constants| constants.iter().flatten().count() > 1)
            .map(|constants| {
                let [a, x, y] = constants.map(|constant| constant.unwrap_or(0));
                Registers { a, x, y }
            })
    }

    /// The stretches of the game that set up and make calls to a driver, or store to its variables.
    pub fn snippets(
        &self,
        is_entry: impl Fn(u16) -> bool,
        is_variable: impl Fn(u16) -> bool,
    ) -> Vec<Snippet> {
        let is_call = |one: &Instruction| one.is(Mnemonic::Jsr) || one.is(Mnemonic::Jmp);
        let matters = |one: &Instruction| {
            is_call(one) || one.opcode.access == Access::Write && is_variable(one.operand)
        };
        let is_elsewhere = |one: &Instruction| is_call(one) && !is_entry(one.operand);
        let mut snippets = Vec::new();
        for stretch in self
            .blocks
            .iter()
            .flat_map(|block| block.split(is_elsewhere))
        {
            let (Some(first), Some(last)) = (
                stretch.iter().position(matters),
                stretch.iter().rposition(matters),
            ) else {
                continue;
            };
            let stretch = &stretch[first.saturating_sub(LONGEST_PRELUDE)..=last];
            let until = stretch[stretch.len() - 1].next();
            let starts = beginnings(stretch).into_iter().flatten();
            snippets.extend(starts.map(|address| Snippet { address, until }));
        }
        snippets.dedup();
        snippets
    }
}

/// Where a stretch can be entered: at its first constant or call, and at its first look-up in a table.
fn beginnings(stretch: &[Instruction]) -> [Option<u16>; 2] {
    let is_load = |one: &Instruction| {
        matches!(
            one.opcode.mnemonic,
            Mnemonic::Lda | Mnemonic::Ldx | Mnemonic::Ldy
        )
    };
    let is_constant = |one: &Instruction| is_load(one) && one.opcode.mode == Mode::Immediate;
    let look_up = stretch
        .iter()
        .position(|one| is_load(one) && one.uses_indexes() != [false; 2]);
    let constant = stretch.iter().position(is_constant).map(|constant| {
        let call = stretch[..constant]
            .iter()
            .position(|one| one.is(Mnemonic::Jsr));
        call.unwrap_or(constant)
    });
    // The number is taken where the game has just fetched it from a variable.
    let number = look_up.map(|look_up| {
        let fetch = stretch[..look_up]
            .iter()
            .rposition(|one| is_load(one) && is_direct(*one));
        fetch.map_or(look_up, |fetch| fetch + 1)
    });
    [constant, number].map(|index| Some(stretch[index?].address))
}

fn is_direct(instruction: Instruction) -> bool {
    matches!(instruction.opcode.mode, Mode::ZeroPage | Mode::Absolute)
}

/// Whether it can be part of setting a call up.
fn is_plain(instruction: Instruction) -> bool {
    use Mnemonic::*;
    match instruction.opcode.mnemonic {
        Lda | Ldx | Ldy | Sta | Stx | Sty => {
            !matches!(instruction.opcode.mode, Mode::IndirectX | Mode::IndirectY)
        }
        Jsr | Jmp => instruction.opcode.mode == Mode::Absolute,
        Asl => instruction.opcode.mode == Mode::Implied,
        And | Ora | Adc => instruction.opcode.mode == Mode::Immediate,
        Tax | Tay | Txa | Tya | Inx | Iny | Dex | Dey | Clc | Sec | Sei | Cli | Nop => true,
        _ => false,
    }
}
