//! A disk whose first program loads a file with a fast loader of our own, and starts it.

use super::images::{D64, prg};

mod loader {
    include!(concat!(env!("OUT_DIR"), "/test_fast_loader.rs"));
}

const START: u16 = 0x0801;

/// The file has no entry in the directory, so only the loader can reach it.
pub fn disk(name: &[u8], file: &[u8]) -> D64 {
    let mut disk = D64::new(name);
    let boot = disk.add(b"BOOT", &prg(START, loader::BYTES));
    let (track, sector) = disk.add(b"HIDDEN", file);
    disk.sector(18, 1)[32 + 2] = 0;
    // The loader's file is longer than a sector, and the place to patch may lie in any.
    for (address, byte) in [(loader::TRACK, track), (loader::SECTOR, sector)] {
        let (offset, mut place) = (usize::from(address - START) + 2, boot);
        for _ in 0..offset / 254 {
            let link = disk.sector(place.0, place.1);
            place = (link[0], link[1]);
        }
        disk.sector(place.0, place.1)[2 + offset % 254] = byte;
    }
    disk
}
