//! Group code recording: how a 1541 lays sectors out as a ring of bits, and finds them again.

use super::{SECTOR, sectors_on};
use crate::media::{DiskDrive, ReadError, Sector, checksum};

/// The five bits on the disk for each value of four.
pub const CODES: [u8; 16] = [
    0x0A, 0x0B, 0x12, 0x13, 0x0E, 0x0F, 0x16, 0x17, 0x09, 0x19, 0x1A, 0x1B, 0x0D, 0x1D, 0x1E, 0x15,
];
/// The value of each five bits, or `$FF` where they are no code.
pub const VALUES: [u8; 32] = {
    let (mut values, mut value) = ([0xFF; 32], 0);
    while value < CODES.len() {
        values[CODES[value] as usize] = value as u8;
        value += 1;
    }
    values
};

/// The first byte of each kind of block.
pub const HEADER_MARK: u8 = 8;
pub const DATA_MARK: u8 = 7;

pub const NO_HEADER: ReadError = ReadError(20);
pub const NO_SYNC: ReadError = ReadError(21);
pub const NO_DATA: ReadError = ReadError(22);
pub const BAD_DATA: ReadError = ReadError(23);
pub const BAD_HEADER: ReadError = ReadError(27);
pub const WRONG_ID: ReadError = ReadError(29);

/// A drive's cycles in one turn of the disk.
pub const TURN: u64 = 200_000;
/// A standard track has 42 sync marks at most. Those past this many are not looked at.
const MOST_SYNCS: usize = 512;
const SYNC: [u8; 5] = [0xFF; 5];
const GAP: u8 = 0x55;
const HEADER_GAP: usize = 9;

/// The speed zone of a track: 3 is the outermost, and the densest.
pub fn zone_of(track: u8) -> u8 {
    (sectors_on(DiskDrive::Cbm1541, track) - 17).min(3) as u8
}

/// The bytes that fit on a track which is written in a zone.
pub fn capacity(zone: u8) -> usize {
    TURN as usize / (32 - 2 * usize::from(zone))
}

/// Five bytes for each four.
pub fn encode(bytes: &[u8]) -> Vec<u8> {
    let group = |four: &[u8; 4]| {
        let nibbles = four.iter().flat_map(|byte| [byte >> 4, byte & 0x0F]);
        let codes = nibbles.map(|nibble| u64::from(CODES[usize::from(nibble)]));
        codes
            .fold(0, |bits, code| bits << 5 | code)
            .to_be_bytes()
            .into_iter()
            .skip(3)
    };
    bytes.as_chunks().0.iter().flat_map(group).collect()
}

/// A sector's header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SectorHeader {
    pub mark: u8,
    pub checksum: u8,
    pub sector: u8,
    pub track: u8,
    pub id: [u8; 2],
}

impl SectorHeader {
    pub fn new(track: u8, sector: u8, id: [u8; 2]) -> Self {
        Self {
            mark: HEADER_MARK,
            checksum: checksum(&[sector, track, id[0], id[1]]),
            sector,
            track,
            id,
        }
    }

    pub fn is_sound(self) -> bool {
        self == Self::new(self.track, self.sector, self.id)
    }

    /// As it is recorded, with two bytes of padding.
    pub fn encode(self, padding: u8) -> Vec<u8> {
        let Self {
            mark,
            checksum,
            sector,
            track,
            id,
        } = self;
        encode(&[
            mark, checksum, sector, track, id[1], id[0], padding, padding,
        ])
    }
}

/// A sector's data as it is recorded.
pub fn encode_data(mark: u8, bytes: &[u8], checksum: u8) -> Vec<u8> {
    encode(&[&[mark], bytes, &[checksum, 0, 0]].concat())
}

/// Lays a track out as a drive formats it. A sector with an error is damaged so as to give it.
pub fn record(track: u8, sectors: &[Sector], id: [u8; 2]) -> Vec<u8> {
    let length = capacity(zone_of(track));
    let mut bytes = Vec::with_capacity(length);
    for (number, sector) in sectors.iter().enumerate() {
        let spoil = |error| if sector.error == Some(error) { 0xFF } else { 0 };
        let sync = if sector.error == Some(NO_SYNC) {
            [GAP; 5]
        } else {
            SYNC
        };
        let mut header = SectorHeader::new(track, number as u8, [id[0] ^ spoil(WRONG_ID), id[1]]);
        header.mark ^= spoil(NO_HEADER);
        header.checksum ^= spoil(BAD_HEADER);
        bytes.extend(sync);
        bytes.extend(header.encode(0x0F));
        bytes.extend([GAP; HEADER_GAP]);
        bytes.extend(sync);
        let sum = checksum(&sector.bytes) ^ spoil(BAD_DATA);
        bytes.extend(encode_data(DATA_MARK & !spoil(NO_DATA), &sector.bytes, sum));
        bytes.resize(length / sectors.len() * (number + 1), GAP);
    }
    bytes.resize(length, GAP);
    bytes
}

/// Bits that go round: a track, or a block that has been read from one. Places count in bits.
#[derive(Clone, Copy)]
pub struct Ring<'a>(pub &'a [u8]);

/// A header that has been found on a track.
#[derive(Clone, Copy)]
pub struct Located {
    pub header: SectorHeader,
    /// Where the block after it begins.
    pub data: usize,
}

impl Ring<'_> {
    /// Where each block starts: at the zero that ends a run of ten ones or more.
    fn blocks(self) -> Vec<usize> {
        let mut starts = Vec::new();
        let last_two = self.0.iter().rev().cycle().take(2).zip([0, 8]);
        let mut window = last_two.fold(0, |window, (&byte, shift)| {
            window | u32::from(byte) << shift
        });
        for (index, &byte) in self.0.iter().enumerate() {
            window = window << 8 | u32::from(byte);
            let twos = window & window >> 1;
            let fours = twos & twos >> 2;
            let ends = ((fours & fours >> 4 & twos >> 8) >> 1) as u8 & !byte;
            if ends != 0 && starts.len() < MOST_SYNCS {
                starts.push(8 * index + ends.leading_zeros() as usize);
            }
        }
        starts
    }

    /// The bytes from a place on, and whether all their bits were codes.
    pub fn decode<const N: usize>(self, start: usize) -> ([u8; N], bool) {
        let mut is_sound = true;
        let byte = |index: usize| self.0[index % self.0.len()];
        let mut nibble = |at: usize| {
            let window = u16::from_be_bytes([byte(at / 8), byte(at / 8 + 1)]);
            let value = VALUES[usize::from(window >> (11 - at % 8) & 0x1F)];
            is_sound &= value < 0x10;
            value & 0x0F
        };
        let bytes = std::array::from_fn(|index| {
            nibble(start + 10 * index) << 4 | nibble(start + 10 * index + 5)
        });
        (bytes, is_sound)
    }

    /// The block at a place, taken as a header.
    pub fn header(self, start: usize) -> SectorHeader {
        let ([mark, checksum, sector, track, second, first], _) = self.decode(start);
        SectorHeader {
            mark,
            checksum,
            sector,
            track,
            id: [first, second],
        }
    }

    /// The track's headers in order, unless it has no sync mark.
    pub fn headers(self) -> Result<Vec<Located>, ReadError> {
        let blocks = self.blocks();
        if blocks.is_empty() {
            return Err(NO_SYNC);
        }
        let pairs = blocks.iter().zip(blocks.iter().cycle().skip(1));
        let located = pairs.map(|(&start, &data)| Located {
            header: self.header(start),
            data,
        });
        Ok(located
            .filter(|located| located.header.mark == HEADER_MARK)
            .collect())
    }

    /// The sector that follows a header.
    pub fn sector(self, Located { header, data }: Located) -> Sector {
        let ([mark, summed @ ..], is_sound) = self.decode::<{ SECTOR + 2 }>(data);
        let [bytes @ .., _] = summed;
        let faults = [
            (!header.is_sound(), BAD_HEADER),
            (mark != DATA_MARK, NO_DATA),
            (!is_sound || checksum(&summed) != 0, BAD_DATA),
        ];
        let error = faults
            .into_iter()
            .find_map(|(is_so, error)| is_so.then_some(error));
        Sector { bytes, error }
    }

    /// The sectors that DOS expects on a track, each from its first copy that can be read.
    pub fn sectors(self, track: u8) -> Vec<Sector> {
        let headers = self.headers();
        let missing = Sector {
            bytes: [0; SECTOR],
            error: Some(headers.as_ref().err().copied().unwrap_or(NO_HEADER)),
        };
        let mut sectors = vec![missing; sectors_on(DiskDrive::Cbm1541, track)];
        for located in headers.unwrap_or_default() {
            if located.header.track == track
                && let Some(sector) = sectors.get_mut(usize::from(located.header.sector))
                && sector.error.is_some()
            {
                *sector = self.sector(located);
            }
        }
        sectors
    }
}

/// Sets one bit of a ring.
pub fn set_bit(ring: &mut [u8], at: usize, is_set: bool) {
    let (byte, mask) = (&mut ring[at / 8 % ring.len()], 0x80 >> (at % 8));
    *byte = if is_set { *byte | mask } else { *byte & !mask };
}

/// Records a sector's data over the block at a place.
pub fn overwrite(ring: &mut [u8], start: usize, bytes: &[u8; SECTOR]) {
    let block = encode_data(DATA_MARK, bytes, checksum(bytes));
    for at in 0..8 * block.len() {
        set_bit(ring, start + at, block[at / 8] << (at % 8) >= 0x80);
    }
}
