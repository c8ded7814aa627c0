//! Finds where stored copies of drivers were built to run, from the addresses that they jump to.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::instruction::Instruction;
use super::weights::{
    CODE_MARGIN, DATA_AFTER, DATA_BEFORE, FEWEST_LANDINGS, FEWEST_STORES, LANDINGS_MARGIN,
    LOWEST_HOME, STORE_GAP,
};
use super::{SearchImage, sid_stores};
use crate::chips::cpu::opcode::{Mnemonic, Mode};
use crate::hardware::map::MEMORY_SIZE;
use crate::recipe::Step;

/// A stored driver, and the step that puts it in its place.
pub struct Relocation {
    pub stores: Vec<u16>,
    pub copy: Step,
    pub home: Range<usize>,
}

pub fn relocations(image: &SearchImage) -> Vec<Relocation> {
    let stores: Vec<_> = sid_stores(image).collect();
    let drivers = stores.chunk_by(|low, high| high - low < STORE_GAP);
    drivers
        .filter(|stores| stores.len() >= FEWEST_STORES)
        .filter_map(|stores| relocation(image, stores))
        .collect()
}

fn relocation(image: &SearchImage, stores: &[u16]) -> Option<Relocation> {
    let (first, last) = (usize::from(*stores.first()?), usize::from(*stores.last()?));
    let shift = shift(
        image,
        first.saturating_sub(CODE_MARGIN)..(last + CODE_MARGIN).min(MEMORY_SIZE),
    )?;
    let moved = |address: usize| address.checked_add_signed(shift);
    let can_move = |&address: &usize| {
        image.loaded[address]
            && moved(address).is_some_and(|home| (LOWEST_HOME..MEMORY_SIZE).contains(&home))
    };
    let from = (first.saturating_sub(DATA_BEFORE)..=first).find(can_move)?;
    let end = (last..(last + DATA_AFTER).min(MEMORY_SIZE)).rfind(can_move)? + 1;
    let home = moved(from)?..moved(end)?;
    Some(Relocation {
        stores: stores.to_vec(),
        copy: Step::Copy {
            from: from as u16,
            to: home.start as u16,
            length: (end - from) as u16,
        },
        home,
    })
}

/// How far code must be moved for its jumps to land just after returns and other jumps.
fn shift(image: &SearchImage, code: Range<usize>) -> Option<isize> {
    let (mut targets, mut starts) = (BTreeSet::new(), Vec::new());
    let mut address = code.start;
    while address < code.end {
        let Some(instruction) = Instruction::at(image, address as u16) else {
            address += 1;
            continue;
        };
        let is_jump = instruction.is(Mnemonic::Jmp) || instruction.is(Mnemonic::Jsr);
        targets.extend(
            (is_jump && instruction.opcode.mode == Mode::Absolute).then_some(instruction.operand),
        );
        starts.extend(instruction.next().is_none().then_some(instruction.end()));
        address = instruction.end().into();
    }
    let mut landings = BTreeMap::<isize, usize>::new();
    for target in targets {
        for &start in &starts {
            *landings
                .entry((i32::from(target) - i32::from(start)) as isize)
                .or_default() += 1;
        }
    }
    let at_home = landings.get(&0).copied().unwrap_or(0);
    let (shift, most) = landings.into_iter().max_by_key(|&(_, count)| count)?;
    (most >= FEWEST_LANDINGS && most > at_home * LANDINGS_MARGIN).then_some(shift)
}
