//! PRG: a load address and bytes, known only by holding BASIC or machine code. P00 wraps one.

use super::code;
use super::fields::{padded_name, word};
use crate::basic::token::is_basic;
use crate::chips::cpu::opcode::{JMP, JSR, RTS};
use crate::hardware::Computer;
use crate::hardware::map::{MEMORY_SIZE, PORT};
use crate::media::{Name, Program};

pub const P00_SIGNATURE: &[u8] = b"C64File\0";
const P00_HEADER: usize = 26;

const BASIC_START: u16 = Computer::C64.basic_start();

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PrgError {
    #[error("the program is cut short: it ends within its first line")]
    Cut,
    #[error("the program is too long for a C64's memory: {length} bytes from ${address:04X}")]
    TooLong { address: u16, length: usize },
    #[error("the P00 file is cut short")]
    CutP00,
    #[error("not a program: it holds neither BASIC nor a C64's machine code")]
    Data,
}

/// `None` if the file is of another type.
pub fn parse(file: &[u8]) -> Option<Result<Program, PrgError>> {
    let (address, bytes) = (word(file, 0)?, &file[2..]);
    let fits = usize::from(address) + bytes.len() <= MEMORY_SIZE;
    let at_basic_start = BASIC_START
        .checked_sub(address)
        .and_then(|skip| bytes.get(skip.into()..));
    let has_basic = at_basic_start.is_some_and(|bytes| is_basic(bytes, BASIC_START));
    // BASIC can be moved to any page, and a CBM-II has it at 3.
    let has_moved_basic = (address & 0xFF == 1 || address == 3) && is_basic(bytes, address);
    let program = fits.then(|| Program {
        name: Name::default(),
        address,
        bytes: bytes.into(),
    });
    let is_program = |program: &Program| {
        has_basic || has_moved_basic || program.starts_by_reset() || is_machine_code(file, address)
    };
    if let Some(program) = program.filter(is_program) {
        Some(Ok(program))
    } else if address != BASIC_START {
        None
    } else if has_basic {
        Some(Err(refusal(file)))
    } else {
        let is_cut =
            matches!(bytes, [] | [_] | [_, 8, ..]) && bytes.iter().skip(4).all(|&byte| byte != 0);
        is_cut.then_some(Err(PrgError::Cut))
    }
}

/// A file that is named as a program and has little to show for it but code that writes to the
/// SID: a bare driver, or all of memory, with or without a load address.
pub fn parse_bare(file: &[u8]) -> Option<Program> {
    let (address, bytes) = match file.len() {
        MEMORY_SIZE => (0, file),
        _ => (word(file, 0)?, &file[2..]),
    };
    let fits = usize::from(address) + bytes.len() <= MEMORY_SIZE;
    (fits && !code::is_text_or_picture(file) && code::writes_to_sid(bytes)).then(|| Program {
        name: Name::default(),
        address,
        bytes: bytes.into(),
    })
}

/// Why a file that was meant as a program is none.
pub fn refusal(file: &[u8]) -> PrgError {
    match word(file, 0) {
        Some(address)
            if file.len() > MEMORY_SIZE + 2
                || address == BASIC_START
                    && file.len() - 2 > MEMORY_SIZE - usize::from(address) =>
        {
            PrgError::TooLong {
                address,
                length: file.len() - 2,
            }
        }
        _ => PrgError::Data,
    }
}

pub fn parse_p00(file: &[u8]) -> Result<Program, PrgError> {
    let inner = file
        .get(P00_HEADER..)
        .filter(|inner| inner.len() > 2)
        .ok_or(PrgError::CutP00)?;
    Ok(Program {
        name: padded_name(&file[8..24]),
        ..parse(inner).ok_or(PrgError::Data)??
    })
}

fn is_machine_code(file: &[u8], address: u16) -> bool {
    let bytes = &file[2..];
    // Code saved with no load address seems to load anywhere, and its calls then go astray.
    let follows_a_return = |call: &&[u8]| {
        let before = word(call, 1).and_then(|target| target.checked_sub(address)?.checked_sub(1));
        call[0] == JSR && before.is_some_and(|before| bytes.get(usize::from(before)) == Some(&RTS))
    };
    let is_at_home = || {
        address.is_multiple_of(16)
            || address <= BASIC_START
            || bytes.len() < 256
            || bytes.windows(3).filter(follows_a_return).count() > 2
    };
    // A driver starts with a table of jumps into itself.
    let jumps_inside = |at: usize| {
        let target = word(bytes, at + 1).and_then(|target| target.checked_sub(address));
        bytes.get(at) == Some(&JMP)
            && target.is_some_and(|target| usize::from(target) < bytes.len())
    };
    let is_code =
        || jumps_inside(0) && jumps_inside(3) || code::is_code(bytes, address, 0) && is_at_home();
    // No program loads over the processor's port.
    address > PORT && !code::is_text_or_picture(file) && is_code()
}
