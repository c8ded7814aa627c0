//! The built-in ROMs as the processor sees them.

use std::ops::Range;
use std::sync::LazyLock;

use super::basic::STATEMENTS;
use super::{entries, keyboard};
use crate::basic::number::Float;
use crate::basic::token;
use crate::chips::cpu::opcode::{JAM, RTS};
use crate::hardware::{Computer, Expansion, petscii};
use crate::machine::{kernal, vic20_kernal};
use crate::media::ROM_SIZE;

/// BASIC and then the KERNAL, twice over.
pub struct FirmwareImage {
    /// What is read there.
    pub data: [u8; 2 * ROM_SIZE],
    /// What is run there: a JAM wherever no instruction begins, so that entering one in its middle,
    /// or a table, is a fault that names the address.
    pub opcodes: [u8; 2 * ROM_SIZE],
}

/// Where the C64's routines end. Programs point vectors at these, to have them do nothing.
const RETURNS: &[u16] = &[
    0xA3B7, 0xA3FA, 0xA407, 0xA434, 0xA55F, 0xA612, 0xA641, 0xA68D, 0xA69B, 0xA82B, 0xA870, 0xA8D1,
    0xA905, 0xA96A, 0xA9D5, 0xAA7F, 0xAAE7, 0xAB4C, 0xAB7A, 0xABA4, 0xABBE, 0xACFB, 0xAD96, 0xAE82,
    0xAF27, 0xAF5C, 0xAF91, 0xB08A, 0xB11C, 0xB127, 0xB193, 0xB1A4, 0xB1B1, 0xB34B, 0xB37C, 0xB464,
    0xB486, 0xB4F3, 0xB515, 0xB605, 0xB6A2, 0xB6DA, 0xB6EB, 0xB77B, 0xB78A, 0xB7EA, 0xB80C, 0xB82C,
    0xB848, 0xB8FD, 0xB946, 0xB97D, 0xB9BB, 0xBA8B, 0xBAB6, 0xBAD3, 0xBAF8, 0xBBC6, 0xBBFB, 0xBC0B,
    0xBC1A, 0xBC38, 0xBC5A, 0xBCBA, 0xBCCB, 0xBCF2, 0xBD66, 0xBF10, 0xBFBE, 0xE042, 0xE08C, 0xE111,
    0xE117, 0xE11D, 0xE123, 0xE129, 0xE155, 0xE164, 0xE194, 0xE1C6, 0xE20D, 0xE33D, 0xE3B9, 0xE421,
    0xE45E, 0xE4B6, 0xE4D9, 0xE4DF, 0xE4EB, 0xE504, 0xE509, 0xE517, 0xE598, 0xE5B3, 0xE5C9, 0xE683,
    0xE690, 0xE6B5, 0xE700, 0xE715, 0xE8AF, 0xE8B2, 0xE8C1, 0xE8CA, 0xE8D5, 0xE8D9, 0xE964, 0xE9DF,
    0xE9EF, 0xE9FE, 0xEA11, 0xEA23, 0xEA30, 0xEB47, 0xEDAC, 0xEDC6, 0xEDDC, 0xEDEE, 0xEE84, 0xEE8D,
    0xEE96, 0xEE9F, 0xEEA8, 0xEEB2, 0xEEBA, 0xEED6, 0xEF2D, 0xEF49, 0xEF58, 0xEF6D, 0xF013, 0xF04C,
    0xF085, 0xF09B, 0xF0A3, 0xF0BC, 0xF13D, 0xF156, 0xF192, 0xF198, 0xF1AC, 0xF1B4, 0xF207, 0xF236,
    0xF278, 0xF297, 0xF2DF, 0xF30E, 0xF31E, 0xF32E, 0xF349, 0xF3D4, 0xF49D, 0xF5AE, 0xF5D1, 0xF639,
    0xF658, 0xF68E, 0xF6DC, 0xF6EC, 0xF6F2, 0xF6FA, 0xF72B, 0xF769, 0xF7CF, 0xF7D6, 0xF7E9, 0xF80C,
    0xF816, 0xF837, 0xF8E1, 0xF92B, 0xFB96, 0xFBA5, 0xFBC7, 0xFCB7, 0xFCC9, 0xFCD0, 0xFCDA, 0xFCE1,
    0xFD0F, 0xFD2F, 0xFD9A, 0xFDFF, 0xFE06, 0xFE17, 0xFE20, 0xFE24, 0xFE33, 0xFE42, 0xFF2D, 0xFF40,
];

/// From the last byte of SAVE's entry in the jump table up to RDTIM's. The bytes there are the
/// documented addresses, and a call that strays among them does no harm on a real machine.
const INTO_RDTIM: Range<u16> = 0xFFDA..0xFFDE;

// Where the C64's BASIC has its tables.
const STATEMENT_TABLE: u16 = 0xA00C;
const KEYWORD_TABLE: u16 = 0xA09E;
const CONSTANTS: [(u16, f64); 7] = [
    (0xAEA8, std::f64::consts::PI),
    (0xB1A5, -32768.0),
    (0xB9BC, 1.0),
    (0xBAF9, 10.0),
    (0xE2E0, std::f64::consts::FRAC_PI_2),
    (0xE2E5, std::f64::consts::TAU),
    (0xE2EA, 0.25),
];

impl FirmwareImage {
    pub fn of(computer: Computer) -> &'static Self {
        static C64: LazyLock<FirmwareImage> = LazyLock::new(FirmwareImage::c64);
        static VIC20: LazyLock<FirmwareImage> = LazyLock::new(|| {
            let computer = Computer::Vic20(Expansion::None);
            FirmwareImage::new(computer, vic20_kernal::BYTES, vic20_kernal::OPCODES)
        });
        match computer {
            Computer::C64 => &C64,
            Computer::Vic20(_) => &VIC20,
        }
    }

    fn new(computer: Computer, data: &[u8; 2 * ROM_SIZE], opcodes: &[u8; 2 * ROM_SIZE]) -> Self {
        let mut image = Self {
            data: *data,
            opcodes: *opcodes,
        };
        for (table, codes) in keyboard::tables(computer) {
            image.put(entries::on(computer, table), &codes);
        }
        image
    }

    fn c64() -> Self {
        let mut image = Self::new(Computer::C64, kernal::BYTES, kernal::OPCODES);
        image.put(kernal::COLOUR_CODES, &petscii::COLOUR_CODES);
        // Each is the address before the routine's, since it is reached by an RTS.
        image.put(
            STATEMENT_TABLE,
            STATEMENTS
                .map(|entry| (entry - 1).to_le_bytes())
                .as_flattened(),
        );
        let mut keywords = Vec::new();
        for keyword in token::KEYWORDS {
            let ending = keyword
                .bytes()
                .rev()
                .take(1)
                .map(|last| last | token::SHIFT);
            keywords.extend(keyword.bytes().take(keyword.len() - 1).chain(ending));
        }
        keywords.push(0);
        image.put(KEYWORD_TABLE, &keywords);
        for (address, value) in CONSTANTS {
            let bytes = Float::from_f64(value).and_then(Float::to_bytes);
            image.put(address, &bytes.unwrap_or_default());
        }
        for at in RETURNS.iter().map(|&address| place(address)) {
            let is_host_call = image.data[at] == JAM
                && kernal::SYMBOLS
                    .iter()
                    .any(|&(_, label)| label >= 0xA000 && place(label) == at);
            if image.opcodes[at] == JAM && !is_host_call {
                image.opcodes[at] = RTS;
            }
        }
        for at in INTO_RDTIM.map(place) {
            image.opcodes[at] = image.data[at];
        }
        image
    }

    fn put(&mut self, address: u16, bytes: &[u8]) {
        self.data[place(address)..][..bytes.len()].copy_from_slice(bytes);
    }
}

/// Where an address of either computer's BASIC or KERNAL is in an image.
fn place(address: u16) -> usize {
    usize::from(address) % ROM_SIZE + if address >= 0xE000 { ROM_SIZE } else { 0 }
}
