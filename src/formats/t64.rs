//! T64: a directory of programs. Common tools wrote wrong counts and end addresses, so the
//! offsets are trusted first.

use super::fields::{padded_name, size, word};
use crate::media::{File, FileFault, FileKind, Volume};

const HEADER: usize = 64;
const ENTRY: usize = 32;
/// The end address that one converter gave every file.
const FALSE_END: u16 = 0xC3C6;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the T64 tape image is cut short: it ends within its directory")]
pub struct CutTape;

/// The wording varies from tool to tool. Unlike a text about tapes, the header holds a zero.
pub fn is_t64(image: &[u8]) -> bool {
    let header = image[..image.len().min(HEADER)].to_ascii_lowercase();
    (header.starts_with(b"c64 tape") || header.starts_with(b"c64s tape")) && header.contains(&0)
}

pub fn parse(image: &[u8]) -> Result<Volume, CutTape> {
    let header = image.get(..HEADER).ok_or(CutTape)?;
    let slots = word(header, 34)
        .max(word(header, 36))
        .ok_or(CutTape)?
        .max(1);
    let mut entries = Vec::new();
    let mut data_start = usize::MAX;
    for at in (HEADER..).step_by(ENTRY).take(slots.into()) {
        if at + ENTRY > data_start {
            break;
        }
        let entry = image.get(at..at + ENTRY).ok_or(CutTape)?;
        if entry[0] != 0 {
            let offset = size(entry, 8).ok_or(CutTape)?;
            if offset >= at + ENTRY {
                data_start = data_start.min(offset);
            }
            entries.push((offset, entry));
        }
    }
    // No two files get the same bytes, so memory grows no faster than the image.
    let mut order: Vec<_> = (0..entries.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(entries[index].0));
    let mut rooms = vec![&image[..0]; entries.len()];
    let mut rest = image;
    for index in order {
        (rest, rooms[index]) = rest.split_at(entries[index].0.min(rest.len()));
    }
    let files = entries
        .iter()
        .zip(rooms)
        .map(|((_, entry), room)| file(entry, room));
    Ok(Volume {
        name: padded_name(&header[40..]),
        files: files.collect(),
        disk: None,
        tape: None,
    })
}

/// `room` is all that lies between the file's offset and the next file.
fn file(entry: &[u8], room: &[u8]) -> File {
    let [start, end] = [2, 4].map(|at| word(entry, at).unwrap_or_default());
    let length = match end.wrapping_sub(start) {
        declared if declared > 0 && end != FALSE_END && (end > start || end == 0) => {
            room.len().min(declared.into())
        }
        _ => room.len(),
    };
    let kind = if entry[1] == 0x81 {
        FileKind::Sequential
    } else {
        FileKind::Program
    };
    let address = if kind == FileKind::Program {
        &entry[2..4]
    } else {
        &[]
    };
    let bytes = match (entry[0], length) {
        (3, _) => Err(FileFault::Freeze),
        (_, 0) => Err(FileFault::Missing),
        _ => Ok([address, &room[..length]].concat().into()),
    };
    File {
        name: padded_name(&entry[16..]),
        kind,
        bytes,
        first_sector: None,
    }
}
