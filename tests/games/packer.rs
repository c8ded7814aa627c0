//! Packs memory as the files of World Games are packed: chunks of 1 KB, with codes for pairs of bytes.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::common::images::prg;

mod unpacker {
    include!(concat!(env!("OUT_DIR"), "/test_unpacker.rs"));
}

const CHUNK: usize = 0x400;
const LOADED_AT: usize = 0x1000;
/// Few enough that their nesting fits the stack.
const MOST_CODES: usize = 24;

/// The game ignores a file's own load address, so these have a wrong one.
pub fn file(bytes: &[u8]) -> Vec<u8> {
    prg(0x6000, bytes)
}

pub fn unpacker() -> Vec<u8> {
    file(unpacker::BYTES)
}

/// The range starts on a page.
pub fn packed(ram: &[u8], range: Range<usize>) -> Vec<u8> {
    let mut bytes = vec![0; 0x100];
    for (index, start) in range.step_by(CHUNK).enumerate() {
        let mut entry = Vec::new();
        for run in table_and_data(&ram[start..][..CHUNK]) {
            entry.extend(((LOADED_AT + bytes.len()) as u16).to_le_bytes());
            bytes.extend(run);
        }
        entry.push((start >> 8) as u8);
        bytes[5 * index..][..5].copy_from_slice(&entry);
        bytes[0xFF] = 5 * index as u8;
    }
    file(&bytes)
}

fn table_and_data(chunk: &[u8]) -> [Vec<u8>; 2] {
    let mut unused = (0..=u8::MAX).filter(|value| !chunk.contains(value));
    let end = unused.next().unwrap();
    let (mut table, mut data) = (vec![end], chunk.to_vec());
    for code in unused.take(MOST_CODES) {
        let mut counts = BTreeMap::<_, usize>::new();
        for pair in data.windows(2) {
            *counts.entry([pair[0], pair[1]]).or_default() += 1;
        }
        let Some((pair, _)) = counts.into_iter().max_by_key(|&(_, count)| count) else {
            break;
        };
        table.push(code);
        table.extend(pair);
        for byte in std::mem::take(&mut data) {
            data.push(byte);
            if data.ends_with(&pair) {
                data.splice(data.len() - 2.., [code]);
            }
        }
    }
    table.push(end);
    data.push(end);
    [table, data]
}
