//! G64: each track is a ring of bits, in which the sectors are found as a 1541 finds them.

use super::{DiskError, SECTOR, directory, sectors_on};
use crate::formats::fields::{size, word};
use crate::media::{DiskDrive, ReadError, Sector, Volume};

pub const SIGNATURE: &[u8] = b"GCR-1541";

const NO_HEADER: ReadError = ReadError(20);
const NO_SYNC: ReadError = ReadError(21);
const NO_DATA: ReadError = ReadError(22);
const BAD_DATA: ReadError = ReadError(23);
const BAD_HEADER: ReadError = ReadError(27);

/// A run of this many ones is a sync mark.
const SYNC: usize = 10;
/// A standard track has 42 at most.
const MOST_SYNCS: usize = 512;
/// The five bits on the disk for each value of four.
const CODES: [u8; 16] = [
    0x0A, 0x0B, 0x12, 0x13, 0x0E, 0x0F, 0x16, 0x17, 0x09, 0x19, 0x1A, 0x1B, 0x0D, 0x1D, 0x1E, 0x15,
];

pub fn parse(image: &[u8]) -> Result<Volume, DiskError> {
    let slots = *image.get(9).ok_or(DiskError::CutG64)?;
    let mut rings = Vec::new();
    // Odd slots are half tracks, which DOS never reads.
    for slot in (0..usize::from(slots.min(84))).step_by(2) {
        rings.push(Ring::in_slot(image, slot).ok_or(DiskError::CutG64)?);
    }
    let present = rings
        .iter()
        .rposition(|ring| !ring.0.is_empty())
        .map_or(0, |last| last + 1);
    rings.resize(present.max(35), Ring(&[]));
    let tracks = rings
        .iter()
        .zip(1..)
        .map(|(ring, track)| ring.sectors(track));
    Ok(directory::read(DiskDrive::Cbm1541, tracks.collect()))
}

#[derive(Clone, Copy)]
struct Ring<'a>(&'a [u8]);

impl<'a> Ring<'a> {
    fn in_slot(image: &'a [u8], slot: usize) -> Option<Self> {
        match size(image, 12 + 4 * slot)? {
            0 => Some(Self(&[])),
            at => {
                let length = word(image, at)?.into();
                image[at + 2..].get(..length).map(Self)
            }
        }
    }

    fn bit(self, at: usize) -> u8 {
        self.0[at / 8 % self.0.len()] >> (7 - at % 8) & 1
    }

    /// Where each block starts: at the zero that ends a sync mark.
    fn blocks(self) -> Vec<usize> {
        let bits = self.0.len() * 8;
        let follows_sync = |at: usize| (1..=SYNC).all(|back| self.bit(at + 2 * bits - back) == 1);
        (0..bits)
            .filter(|&at| self.bit(at) == 0 && follows_sync(at))
            .take(MOST_SYNCS)
            .collect()
    }

    /// The bytes, and whether all their bits were codes.
    fn decode<const N: usize>(self, start: usize) -> ([u8; N], bool) {
        let mut is_sound = true;
        let mut nibble = |at: usize| {
            let code = (at..at + 5).fold(0, |code, at| code << 1 | self.bit(at));
            let value = CODES.iter().position(|&known| known == code);
            is_sound &= value.is_some();
            value.unwrap_or(0) as u8
        };
        let bytes = std::array::from_fn(|index| {
            nibble(start + 10 * index) << 4 | nibble(start + 10 * index + 5)
        });
        (bytes, is_sound)
    }

    fn sectors(self, track: u8) -> Vec<Sector> {
        let blocks = self.blocks();
        let error = Some(if blocks.is_empty() {
            NO_SYNC
        } else {
            NO_HEADER
        });
        let mut sectors = vec![
            Sector {
                bytes: [0; SECTOR],
                error
            };
            sectors_on(DiskDrive::Cbm1541, track)
        ];
        for (&start, &next) in blocks.iter().zip(blocks.iter().cycle().skip(1)) {
            let (header @ [mark, _, number, on_track, _, _], _) = self.decode(start);
            if (mark, on_track) == (8, track)
                && let Some(sector) = sectors.get_mut(usize::from(number))
                && sector.error.is_some()
            {
                let ([mark, data @ ..], is_sound) = self.decode::<{ SECTOR + 2 }>(next);
                let [bytes @ .., _] = data;
                let faults = [
                    (!sums_to_zero(&header[1..]), BAD_HEADER),
                    (mark != 7, NO_DATA),
                    (!is_sound || !sums_to_zero(&data), BAD_DATA),
                ];
                let error = faults
                    .into_iter()
                    .find_map(|(is_so, error)| is_so.then_some(error));
                *sector = Sector { bytes, error };
            }
        }
        sectors
    }
}

fn sums_to_zero(bytes: &[u8]) -> bool {
    bytes.iter().fold(0, |sum, byte| sum ^ byte) == 0
}
