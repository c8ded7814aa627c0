//! PSID and RSID files, versions 1 to 4, as HVSC's `SID_file_format.txt` defines them.

pub mod write;

use std::sync::Arc;

use super::fields::up_to;
use super::hvsc::songlengths::SidDigest;
use crate::hardware::map::MEMORY_SIZE;
use crate::hardware::{SidChip, SidModel};
use crate::time::Standard;

const V1_HEADER: usize = 0x76;
const V2_HEADER: usize = 0x7C;
const LOWEST_RSID_ADDRESS: u16 = 0x07E8;

#[derive(Clone, Debug, PartialEq)]
pub struct SidFile {
    pub title: String,
    pub author: String,
    pub released: String,
    pub flavour: Flavour,
    pub load: u16,
    /// Never empty, and never past `$FFFF`.
    pub data: Arc<[u8]>,
    pub init: u16,
    /// 1 to 256.
    pub subtunes: u16,
    /// Counted from 1.
    pub first_subtune: u16,
    /// `None` where the header says both, or does not say.
    pub standard: Option<Standard>,
    pub chips: Vec<SidChip>,
    /// The first page and the number of pages that the tune leaves alone.
    pub free_pages: Option<(u8, u8)>,
    pub digest: SidDigest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavour {
    Psid { play: Option<u16>, speeds: Speeds },
    Rsid,
    Basic,
}

/// One bit a subtune: set for the timer, clear for the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Speeds {
    bits: u32,
    /// Past 32 subtunes, PlaySID starts again at bit 0; later players stay on bit 31.
    wraps: bool,
}

/// The interrupt that a PSID's play routine follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speed {
    Frame,
    /// CIA 1's timer A: 60 Hz, unless the tune sets another rate.
    Timer,
}

impl Speeds {
    /// Whether the file is made for PlaySID, whose registers for samples no C64 has.
    pub fn is_for_playsid(self) -> bool {
        self.wraps
    }

    /// `subtune` counts from 0.
    pub fn of(self, subtune: u8) -> Speed {
        let bit = if self.wraps {
            subtune % 32
        } else {
            subtune.min(31)
        };
        if self.bits >> bit & 1 == 1 {
            Speed::Timer
        } else {
            Speed::Frame
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SidError {
    #[error("not a PSID or RSID file")]
    Signature,
    #[error("the .sid file is cut short: it ends within its header")]
    CutHeader,
    #[error("the .sid file is cut short: it holds no program")]
    NoData,
    #[error(
        "the .sid file is cut short or damaged: its init routine at ${0:04X} is outside its data"
    )]
    InitOutside(u16),
    #[error("this is a .sid file for four or more SIDs, which Sidetrack cannot open")]
    ManyChips,
    #[error("{0} version {1} is not defined")]
    Version(&'static str, u16),
    #[error("the .sid header is damaged: its data offset is ${0:04X}")]
    DataOffset(u16),
    #[error("the .sid header is damaged: it counts {0} subtunes, where 1 to 256 are allowed")]
    Subtunes(u16),
    #[error("the .sid file's {1} bytes at ${0:04X} run past the end of memory")]
    PastMemory(u16, usize),
    #[error("not a valid RSID file: {0}")]
    Rsid(&'static str),
    #[error(
        "it holds Compute!'s Sidplayer (MUS) data, which needs a player that the file does not contain"
    )]
    Mus,
}

pub fn is_sid(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PSID") || bytes.starts_with(b"RSID")
}

impl SidFile {
    pub fn parse(bytes: &[u8]) -> Result<Self, SidError> {
        let (header, body) = SidHeader::split(bytes)?;
        let flavour = header.flavour()?;
        let (load, data) = match (header.word(0x08), body) {
            (0, [low, high, data @ ..]) => (u16::from_le_bytes([*low, *high]), data),
            (0, _) => return Err(SidError::NoData),
            (load, data) => (load, data),
        };
        let subtunes = header.word(0x0E);
        if !(1..=256).contains(&subtunes) {
            return Err(SidError::Subtunes(subtunes));
        }
        let file = Self {
            title: header.text(0x16),
            author: header.text(0x36),
            released: header.text(0x56),
            flavour,
            load,
            data: data.into(),
            init: Some(header.word(0x0A))
                .filter(|&init| init != 0)
                .unwrap_or(load),
            subtunes,
            first_subtune: Some(header.word(0x10))
                .filter(|first| (1..=subtunes).contains(first))
                .unwrap_or(1),
            standard: match header.flags() >> 2 & 3 {
                1 => Some(Standard::Pal),
                2 => Some(Standard::Ntsc),
                _ => None,
            },
            chips: header.chips(),
            digest: SidDigest::of(bytes),
            free_pages: match (header.bytes[0x78], header.bytes[0x79]) {
                (0, _) => None,
                (0xFF, _) => Some((0xFF, 0)),
                pages => Some(pages),
            },
        };
        file.check_addresses()?;
        Ok(file)
    }

    /// The address of the data's last byte.
    pub fn last_address(&self) -> u16 {
        self.load
            .wrapping_add(self.data.len() as u16)
            .wrapping_sub(1)
    }

    /// Whether an address lies within the data.
    pub fn holds(&self, address: u16) -> bool {
        (self.load..=self.last_address()).contains(&address)
    }

    fn check_addresses(&self) -> Result<(), SidError> {
        if self.data.is_empty() {
            return Err(SidError::NoData);
        }
        if usize::from(self.load) + self.data.len() > MEMORY_SIZE {
            return Err(SidError::PastMemory(self.load, self.data.len()));
        }
        if !matches!(self.flavour, Flavour::Psid { .. }) && self.load < LOWEST_RSID_ADDRESS {
            return Err(SidError::Rsid("it loads below $07E8"));
        }
        if self.flavour == Flavour::Rsid && matches!(self.init, 0xA000..=0xBFFF | 0xD000..) {
            return Err(SidError::Rsid("its init routine is under ROM"));
        }
        // A PSID with nothing to set up may name any address that returns.
        let has_play =
            matches!(self.flavour, Flavour::Psid { play: Some(play), .. } if self.holds(play));
        if !self.holds(self.init) && !has_play {
            return Err(SidError::InitOutside(self.init));
        }
        Ok(())
    }
}

/// A header, with the fields that its version lacks set to 0.
struct SidHeader {
    bytes: [u8; V2_HEADER],
}

impl SidHeader {
    fn split(file: &[u8]) -> Result<(Self, &[u8]), SidError> {
        if !is_sid(file) {
            return Err(SidError::Signature);
        }
        let mut header = Self {
            bytes: [0; V2_HEADER],
        };
        header.bytes[..V1_HEADER]
            .copy_from_slice(file.get(..V1_HEADER).ok_or(SidError::CutHeader)?);
        let size = match (header.is_rsid(), header.version()) {
            (false, 1) => V1_HEADER,
            (_, 2..=4) => V2_HEADER,
            // WebSid's extension of the format.
            (_, 0x4E) => return Err(SidError::ManyChips),
            (rsid, version) => {
                return Err(SidError::Version(
                    if rsid { "RSID" } else { "PSID" },
                    version,
                ));
            }
        };
        if usize::from(header.word(0x06)) != size {
            return Err(SidError::DataOffset(header.word(0x06)));
        }
        let (fields, body) = file.split_at_checked(size).ok_or(SidError::CutHeader)?;
        header.bytes[..size].copy_from_slice(fields);
        Ok((header, body))
    }

    fn word(&self, at: usize) -> u16 {
        u16::from_be_bytes([self.bytes[at], self.bytes[at + 1]])
    }

    fn text(&self, at: usize) -> String {
        let field = up_to(0, &self.bytes[at..][..write::LONGEST_TEXT]);
        encoding_rs::WINDOWS_1252
            .decode_without_bom_handling(field)
            .0
            .trim()
            .to_owned()
    }

    fn is_rsid(&self) -> bool {
        self.bytes[0] == b'R'
    }

    fn version(&self) -> u16 {
        self.word(0x04)
    }

    fn flags(&self) -> u16 {
        self.word(0x76)
    }

    fn flavour(&self) -> Result<Flavour, SidError> {
        if self.flags() & 1 != 0 {
            return Err(SidError::Mus);
        }
        // In a PSID this flag marks a tune made for PlaySID; in an RSID, a BASIC program.
        let flagged = self.flags() & 2 != 0;
        let (load, init, play) = (self.word(0x08), self.word(0x0A), self.word(0x0C));
        let bits = u32::from(self.word(0x12)) << 16 | u32::from(self.word(0x14));
        if !self.is_rsid() {
            let speeds = Speeds {
                bits,
                wraps: flagged || self.version() == 1,
            };
            return Ok(Flavour::Psid {
                play: (play != 0).then_some(play),
                speeds,
            });
        }
        match (load, play, bits, flagged, init) {
            (0, 0, 0, false, _) => Ok(Flavour::Rsid),
            (0, 0, 0, true, 0) => Ok(Flavour::Basic),
            (0, 0, 0, true, _) => Err(SidError::Rsid("a BASIC tune's init address must be 0")),
            _ => Err(SidError::Rsid(
                "its load address, play address and speed must be 0",
            )),
        }
    }

    fn chips(&self) -> Vec<SidChip> {
        let model = |shift: u16, unknown| match self.flags() >> shift & 3 {
            1 => SidModel::Mos6581,
            2 => SidModel::Mos8580,
            _ => unknown,
        };
        let first = model(4, SidModel::default());
        let mut chips = vec![SidChip::built_in(first)];
        for (version, field, shift) in [(3, 0x7A, 6), (4, 0x7B, 8)] {
            let middle = self.bytes[field];
            let address = 0xD000 | u16::from(middle) << 4;
            if self.version() >= version
                && SidChip::fits_at(address)
                && chips.iter().all(|chip| chip.address != address)
            {
                chips.push(SidChip {
                    address,
                    ..SidChip::built_in(model(shift, first))
                });
            }
        }
        chips
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// A one-byte program at $1000, with `fields` written over its header.
    fn file(magic: &[u8; 4], version: u8, fields: &[(usize, &[u8])]) -> Vec<u8> {
        let size = if version == 1 { 0x76 } else { 0x7C };
        let mut bytes = vec![0; size];
        bytes[..8].copy_from_slice(&[
            magic[0], magic[1], magic[2], magic[3], 0, version, 0, size as u8,
        ]);
        bytes[0x0F] = 1;
        bytes.extend([0x00, 0x10, 0x60]);
        for (at, value) in fields {
            bytes[*at..at + value.len()].copy_from_slice(value);
        }
        bytes
    }

    fn speed(bytes: &[u8], subtune: u8) -> Speed {
        let Flavour::Psid { speeds, .. } = SidFile::parse(bytes).unwrap().flavour else {
            panic!("not a PSID")
        };
        speeds.of(subtune)
    }

    #[test]
    fn zero_addresses_default_to_the_data() {
        let sid = SidFile::parse(&file(b"PSID", 1, &[])).unwrap();
        assert_eq!(
            (sid.load, sid.init, &*sid.data, sid.first_subtune),
            (0x1000, 0x1000, &[0x60][..], 1)
        );
    }

    #[test]
    fn a_load_address_in_the_header_leaves_the_data_whole() {
        let sid = SidFile::parse(&file(b"PSID", 2, &[(0x08, &[0xC0, 0x00])])).unwrap();
        assert_eq!((sid.load, sid.last_address()), (0xC000, 0xC002));
    }

    #[test]
    fn speed_bits_past_32_subtunes_wrap_only_for_playsid() {
        let last_bit: (usize, &[u8]) = (0x12, &[0x80, 0, 0, 0]);
        assert_eq!(speed(&file(b"PSID", 2, &[last_bit]), 0), Speed::Frame);
        assert_eq!(speed(&file(b"PSID", 2, &[last_bit]), 40), Speed::Timer);
        assert_eq!(speed(&file(b"PSID", 1, &[last_bit]), 40), Speed::Frame);
        assert_eq!(
            speed(&file(b"PSID", 2, &[last_bit, (0x77, &[2])]), 63),
            Speed::Timer
        );
    }

    #[test]
    fn text_is_windows_1252_and_may_fill_its_field() {
        let sid = SidFile::parse(&file(
            b"PSID",
            2,
            &[(0x16, &[b'x'; 32]), (0x36, b"H\xFClsbeck \x80")],
        ))
        .unwrap();
        assert_eq!(
            (sid.title, sid.author),
            ("x".repeat(32), "Hülsbeck €".to_owned())
        );
    }

    #[test]
    fn further_chips_need_their_version_and_a_valid_address() {
        let chips = |version, addresses: &[u8]| {
            let sid = SidFile::parse(&file(
                b"PSID",
                version,
                &[(0x76, &[0x01, 0x20]), (0x7A, addresses)],
            ))
            .unwrap();
            sid.chips[1..]
                .iter()
                .map(|chip| (chip.address, chip.model))
                .collect::<Vec<_>>()
        };
        assert_eq!(
            chips(4, &[0x42, 0xE0]),
            [(0xD420, SidModel::Mos8580), (0xDE00, SidModel::Mos6581)]
        );
        assert_eq!(chips(3, &[0x50, 0xE0]), [(0xD500, SidModel::Mos8580)]);
        assert_eq!(chips(4, &[0x43, 0x80]), []);
        assert_eq!(chips(2, &[0x42, 0x44]), []);
    }

    #[test]
    fn what_the_format_forbids_is_refused() {
        let error = |bytes: Vec<u8>| SidFile::parse(&bytes).unwrap_err();
        assert!(matches!(
            error(file(b"RSID", 2, &[(0x0C, &[0x10, 0x03])])),
            SidError::Rsid(_)
        ));
        assert!(matches!(
            error(file(b"RSID", 2, &[(0x7C, &[0x00, 0x04])])),
            SidError::Rsid(_)
        ));
        assert_eq!(error(file(b"RSID", 1, &[])), SidError::Version("RSID", 1));
        assert_eq!(error(file(b"PSID", 2, &[(0x77, &[1])])), SidError::Mus);
        assert_eq!(
            error(file(b"PSID", 2, &[(0x08, &[0xFF, 0xFE])])),
            SidError::PastMemory(0xFFFE, 3)
        );
    }

    #[test]
    fn a_file_cut_at_any_length_is_refused() {
        let whole = file(b"PSID", 2, &[]);
        assert!((0..whole.len()).all(|length| SidFile::parse(&whole[..length]).is_err()));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
        #[test]
        fn a_damaged_header_is_refused_or_fits_the_machine(damage in prop::collection::vec((4..0x7Fusize, any::<u8>()), 1..6)) {
            let mut bytes = file(b"PSID", 4, &[]);
            damage.into_iter().for_each(|(at, value)| bytes[at] = value);
            if let Ok(sid) = SidFile::parse(&bytes) {
                prop_assert!((sid.load..=sid.last_address()).contains(&sid.init));
                prop_assert!((1..=sid.subtunes).contains(&sid.first_subtune) && sid.chips.len() <= 3);
            }
        }
    }
}
