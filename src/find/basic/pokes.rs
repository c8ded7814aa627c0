//! Which POKEs reach the sound chip, to go by the addresses that a program gives its variables.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use super::outline::{Outline, names, numbers};
use crate::basic::token;
use crate::hardware::Computer;

/// Programs count from the chip's base, or from just below its first sound register.
const BASE_MARGIN: i64 = 16;

#[derive(Default)]
pub struct Pokes {
    /// By statement. A term that is not known, such as a voice's offset, counts as 0.
    pub addresses: BTreeMap<usize, u16>,
    /// The statements that put an address of the chip in a variable.
    pub definitions: Vec<usize>,
}

impl Pokes {
    pub fn of(outline: &Outline, computer: Computer) -> Self {
        let registers: RangeInclusive<i64> = match computer {
            Computer::C64 => 0xD400..=0xD418,
            Computer::Vic20(_) => 0x900A..=0x900E,
        };
        let bases = registers.start() - BASE_MARGIN..=*registers.end();
        let (mut pokes, mut variables) = (Self::default(), HashMap::new());
        // Set-up is often a subroutine at the end, so the first pass only learns the variables.
        for _ in 0..2 {
            pokes = Self::default();
            for (at, statement) in outline.statements.iter().enumerate() {
                let mut halves = statement.code.splitn(2, |&byte| byte == token::EQUAL);
                if let (Some(name), Some(value)) = (statement.sets().next(), halves.nth(1))
                    && statement.is_assignment()
                    && let value = sum(value, &variables)
                    && bases.contains(&value)
                {
                    variables.insert(name, value);
                    pokes.definitions.push(at);
                } else if let Some(arguments) = statement.code.strip_prefix(&[token::POKE])
                    && let Some(address) = arguments.split(|&byte| byte == b',').next()
                    && let address = sum(address, &variables)
                    && registers.contains(&address)
                {
                    pokes.addresses.insert(at, address as u16);
                }
            }
        }
        pokes
    }
}

/// Adds up the terms that are plain numbers or known variables.
fn sum(code: &[u8], variables: &HashMap<&[u8], i64>) -> i64 {
    if code.contains(&token::PEEK) {
        return 0;
    }
    let value = |term: &[u8]| match names(term).next() {
        _ if term.iter().any(|byte| !byte.is_ascii()) => 0,
        Some(name) => variables.get(name).copied().unwrap_or(0),
        None => numbers(term).next().unwrap_or(0).into(),
    };
    let difference = |terms: &[u8]| {
        let mut values = terms.split(|&byte| byte == token::MINUS).map(value);
        values.next().unwrap_or(0) - values.sum::<i64>()
    };
    code.split(|&byte| byte == token::PLUS)
        .map(difference)
        .sum()
}
