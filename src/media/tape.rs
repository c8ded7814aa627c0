//! A cassette: its pulses, and the blocks on it that the KERNAL can read.

use super::{File, FileFault, FileKind, Name, checksum};
use crate::time::Standard;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tape {
    /// The cycles from each falling edge to the next. None is 0.
    pub pulses: Vec<u32>,
    /// In the order in which they were recorded.
    pub blocks: Vec<TapeBlock>,
    /// Of the machine that it was recorded for.
    pub standard: Standard,
    /// Whether the image holds less than its header says.
    pub is_cut: bool,
}

/// A header or a file's data, put together from the two copies that the KERNAL records.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TapeBlock {
    /// With the checksum at the end, and only as far as they can be read.
    pub bytes: Vec<u8>,
    /// Why there are no more.
    pub fault: FileFault,
    /// The pulses at which it begins, at which its first copy is over, and at which both are.
    pub start: usize,
    pub middle: usize,
    pub end: usize,
}

/// What a block that fills the tape buffer is for, by its first byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeaderKind {
    /// A program that LOAD moves to the start of BASIC, unless it is told otherwise.
    Relocatable = 1,
    /// Not a header, but 191 bytes of a data file.
    Data = 2,
    Absolute = 3,
    DataFile = 4,
    EndOfTape = 5,
}

/// The start of a block that fills the tape buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TapeHeader {
    pub kind: HeaderKind,
    pub address: u16,
    pub length: usize,
    /// Sixteen bytes, padded with spaces.
    pub name: [u8; 16],
}

impl TapeHeader {
    /// The size of the tape buffer.
    pub const SIZE: usize = 192;

    pub fn is_program(&self) -> bool {
        matches!(self.kind, HeaderKind::Relocatable | HeaderKind::Absolute)
    }

    /// Without the rest of the buffer, in which a program from a T64 may have put its loader.
    fn to_bytes(&self) -> Vec<u8> {
        let end = self.address.wrapping_add(self.length as u16);
        let [start, end] = [self.address, end].map(u16::to_le_bytes);
        [&[self.kind as u8][..], &start, &end, &self.name].concat()
    }
}

impl TapeBlock {
    /// `None` if the block cannot be a header.
    pub fn header(&self) -> Option<TapeHeader> {
        use HeaderKind::*;
        let (&[kind, start_low, start_high, end_low, end_high], name) =
            self.bytes.split_first_chunk()?;
        let address = u16::from_le_bytes([start_low, start_high]);
        let kinds = [Relocatable, Data, Absolute, DataFile, EndOfTape];
        Some(TapeHeader {
            kind: kinds.into_iter().find(|&known| known as u8 == kind)?,
            address,
            length: u16::from_le_bytes([end_low, end_high])
                .wrapping_sub(address)
                .into(),
            name: *name.first_chunk()?,
        })
    }

    /// What a reader who expects so many bytes takes. Some loaders are recorded shorter than
    /// their headers say, and are told from a broken block by their checksum.
    pub fn read(&self, length: usize) -> Result<&[u8], FileFault> {
        let is_whole = || self.fault == FileFault::BreaksOff && checksum(&self.bytes) == 0;
        let is_header = || self.bytes.len() == TapeHeader::SIZE + 1 && self.header().is_some();
        match self.bytes.get(..length) {
            Some(bytes) => Ok(bytes),
            None if self.bytes.len() > 1 && is_whole() && !is_header() => Ok(&self.bytes),
            None => Err(self.fault),
        }
    }

    /// What of it goes into the tape buffer, which the checksum does not.
    pub fn buffer(&self) -> &[u8] {
        &self.bytes[..self.bytes.len().saturating_sub(1).min(TapeHeader::SIZE)]
    }

    /// Whether the byte after so many is their checksum.
    pub fn checks(&self, length: usize) -> bool {
        let bytes = self.bytes.get(..=length);
        bytes.is_some_and(|bytes| checksum(bytes) == 0)
    }
}

impl Tape {
    /// Splices another tape to its end.
    pub fn append(&mut self, other: &Self) {
        let offset = self.pulses.len();
        self.pulses.extend(&other.pulses);
        self.blocks
            .extend(other.blocks.iter().map(|block| TapeBlock {
                start: block.start + offset,
                middle: block.middle + offset,
                end: block.end + offset,
                ..block.clone()
            }));
        self.is_cut = other.is_cut;
    }

    /// The blocks that would hold these files, a step apart and with no pulses. As in VICE, only
    /// BASIC is relocatable, since a T64 does not say.
    pub fn of_files(files: &[File]) -> Self {
        let mut tape = Self::default();
        for file in files.iter().filter(|file| file.kind != FileKind::Deleted) {
            let mut header = TapeHeader {
                kind: HeaderKind::Absolute,
                address: 0,
                length: 1,
                name: padded(&file.name),
            };
            match (file.program(), &file.bytes) {
                (Some(program), _) => {
                    if program.is_basic() {
                        header.kind = HeaderKind::Relocatable;
                    }
                    (header.address, header.length) = (program.address, program.bytes.len());
                    tape.record(Ok(&header.to_bytes()));
                    tape.record(Ok(&program.bytes));
                }
                (None, &Err(fault)) => {
                    tape.record(Ok(&header.to_bytes()));
                    tape.record(Err(fault));
                }
                (None, Ok(bytes)) => {
                    header.kind = HeaderKind::DataFile;
                    tape.record(Ok(&header.to_bytes()));
                    // A zero ends a data file.
                    for part in [bytes, &[0][..]].concat().chunks(TapeHeader::SIZE - 1) {
                        let mut block = [&[HeaderKind::Data as u8], part].concat();
                        block.resize(TapeHeader::SIZE, b' ');
                        tape.record(Ok(&block));
                    }
                }
            }
        }
        tape
    }

    fn record(&mut self, bytes: Result<&[u8], FileFault>) {
        let start = self.blocks.len();
        self.blocks.push(TapeBlock {
            bytes: bytes.map_or(Vec::new(), |bytes| [bytes, &[checksum(bytes)]].concat()),
            fault: bytes.err().unwrap_or(FileFault::BreaksOff),
            start,
            middle: start + 1,
            end: start + 1,
        });
    }

    /// Each file's header from a block on, with its block's number.
    pub fn headers(&self, mut number: usize) -> impl Iterator<Item = (usize, TapeHeader)> {
        std::iter::from_fn(move || {
            loop {
                let (found, header) = (number, self.blocks.get(number)?.header());
                number += 1;
                let Some(header) = header.filter(|header| header.kind != HeaderKind::Data) else {
                    continue;
                };
                // A program's own bytes may look like a header.
                let data = self.blocks.get(number).filter(|_| header.is_program());
                number += usize::from(data.is_some_and(|data| data.read(header.length).is_ok()));
                return Some((found, header));
            }
        })
    }
}

fn padded(name: &Name) -> [u8; 16] {
    std::array::from_fn(|at| name.0.get(at).copied().unwrap_or(b' '))
}
