//! TAP: the pulses of a cassette. The files in the KERNAL's encoding are decoded here, and turbo
//! loaders decode the rest themselves.

mod kernal;

use std::sync::Arc;

use super::fields::{padded_name, size, up_to};
use crate::basic::token::is_basic;
use crate::hardware::Computer;
use crate::media::{
    File, FileFault, FileKind, HeaderKind, Name, Tape, TapeBlock, TapeHeader, Volume,
};
use crate::time::{Clock, Standard};

pub const SIGNATURE: &[u8] = b"C64-TAPE-RAW";
const HEADER: usize = 20;

/// A side of a C90 that is full of turbo files has about 10 million.
const MOST_PULSES: usize = 16 << 20;
const MOST_MINUTES: u64 = 120;
/// In cycles: a pause of version 0, which does not say how long it is.
const UNTIMED_PAUSE: u32 = 20_000;
/// In cycles: the least that a byte can stand for.
const UNIT: u32 = 8;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TapError {
    #[error("the TAP tape image is cut short: it has no pulses")]
    Empty,
    #[error("this is a TAP tape image of version {0}, and Sidetrack reads versions 0 and 1")]
    Version(u8),
    #[error("this is a TAP recording of a {0}'s tape, not of a C64's or a VIC-20's")]
    OtherComputer(&'static str),
    #[error("the tape is longer than the limit of {MOST_MINUTES} minutes or {} million pulses", MOST_PULSES >> 20)]
    TooLong,
}

pub fn parse(image: &[u8]) -> Result<Volume, TapError> {
    let (header, data) = image.split_at_checked(HEADER).ok_or(TapError::Empty)?;
    let [version, computer, standard] = [12, 13, 14].map(|at| header[at]);
    match computer {
        2 => return Err(TapError::OtherComputer("Plus/4")),
        3 => return Err(TapError::OtherComputer("PET")),
        4 | 5 => return Err(TapError::OtherComputer("CBM-II")),
        _ if version > 1 => return Err(TapError::Version(version)),
        _ => {}
    }
    // The stated length is often too small, since tools append to a tape.
    let pulses = pulses(data, version)?;
    let tape = Tape {
        blocks: kernal::blocks(&pulses),
        pulses,
        standard: if matches!(standard, 1 | 2) {
            Standard::Ntsc
        } else {
            Standard::Pal
        },
        is_cut: size(header, 16).is_some_and(|stated| stated > data.len() + HEADER),
    };
    Ok(Volume {
        name: Name::default(),
        files: files(&tape),
        disk: None,
        tape: Some(Arc::new(tape)),
    })
}

fn pulses(mut data: &[u8], version: u8) -> Result<Vec<u32>, TapError> {
    let mut pulses = Vec::new();
    while pulses.len() <= MOST_PULSES {
        let cycles;
        (cycles, data) = match data {
            [0, rest @ ..] if version == 0 => (UNTIMED_PAUSE, rest),
            &[0, low, middle, high, ref rest @ ..] => {
                (u32::from_le_bytes([low, middle, high, 0]), rest)
            }
            [units @ 1..=255, rest @ ..] => (u32::from(*units) * UNIT, rest),
            _ => break,
        };
        pulses.push(cycles.max(UNIT));
    }
    let cycles: u64 = pulses.iter().copied().map(u64::from).sum();
    let longest = 60 * MOST_MINUTES * u64::from(Clock::c64(Standard::Pal).cycles_per_second);
    match pulses.len() {
        0 => Err(TapError::Empty),
        count if count > MOST_PULSES || cycles > longest => Err(TapError::TooLong),
        _ => Ok(pulses),
    }
}

fn files(tape: &Tape) -> Vec<File> {
    let headers = tape
        .headers(0)
        .filter(|(_, header)| header.kind != HeaderKind::EndOfTape);
    let files = headers.map(|(number, header)| {
        let after = &tape.blocks[number + 1..];
        let (kind, bytes) = if header.is_program() {
            let data = after.first().ok_or(FileFault::Missing);
            let bytes = data.and_then(|data| data.read(header.length));
            let file = |bytes| [&load_address(&header, bytes).to_le_bytes(), bytes].concat();
            (FileKind::Program, bytes.map(file))
        } else {
            (FileKind::Sequential, Ok(data_file(after)))
        };
        File {
            name: padded_name(&header.name),
            kind,
            bytes: bytes.map(Arc::from),
            first_sector: None,
        }
    });
    files.collect()
}

/// LOAD moves a relocatable program to the start of BASIC, so it may have been saved from anywhere.
fn load_address(header: &TapeHeader, bytes: &[u8]) -> u16 {
    let start = Computer::C64.basic_start();
    let is_moved = header.kind == HeaderKind::Relocatable
        && Computer::with_basic_at(header.address).is_none()
        && is_basic(bytes, start);
    if is_moved { start } else { header.address }
}

fn data_file(blocks: &[TapeBlock]) -> Vec<u8> {
    let parts = blocks
        .iter()
        .map_while(|block| block.buffer().strip_prefix(&[HeaderKind::Data as u8]));
    up_to(0, &parts.collect::<Vec<_>>().concat()).to_vec()
}
