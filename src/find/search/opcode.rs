//! What the finder needs to know of an instruction without running it.

pub const JSR: u8 = 0x20;
pub const JMP: u8 = 0x4C;
pub const JMP_INDIRECT: u8 = 0x6C;
pub const RTS: u8 = 0x60;
pub const RTI: u8 = 0x40;
pub const BNE: u8 = 0xD0;
pub const BEQ: u8 = 0xF0;
pub const LDA_IMMEDIATE: u8 = 0xA9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Implied,
    Immediate,
    Branch,
    ZeroPage,
    ZeroPageIndexed,
    Absolute,
    Indexed,
    Indirect,
}

#[derive(Clone, Copy)]
pub struct Opcode {
    pub mode: Mode,
    /// It takes a value from memory.
    pub reads: bool,
    /// It is `STA`, `STX` or `STY`.
    pub stores: bool,
}

/// `None` for `BRK` and most undocumented opcodes, which mean that data is being run.
pub static OPCODES: [Option<Opcode>; 256] = {
    let mut table = [None; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = Opcode::decode(byte as u8);
        byte += 1;
    }
    table
};

impl Opcode {
    /// Bits 2 to 4 give the mode, and bits 5 to 7 the operation.
    const fn decode(byte: u8) -> Option<Self> {
        let mode = match (byte, byte & 0x1F) {
            (0x00 | 0x04 | 0x44 | 0x64 | 0x0C | 0x80 | 0x89 | 0x9E, _) => return None,
            // The undocumented ones that drivers use: loads of A and X, and masks.
            (0xCB | 0x4B | 0x0B, _) => Mode::Immediate,
            (0xA7 | 0x87 | 0xC7, _) => Mode::ZeroPage,
            (0xB7 | 0xD7, _) => Mode::ZeroPageIndexed,
            (0xAF | 0x8F | 0xCF, _) => Mode::Absolute,
            (0xBF | 0xDF, _) => Mode::Indexed,
            (0xB3, _) => Mode::Indirect,
            (RTS | RTI | 0x9A | 0xBA, _) | (_, 0x08 | 0x0A | 0x18) => Mode::Implied,
            (JSR, _) | (_, 0x0C..=0x0E) => Mode::Absolute,
            (0xA2, _) | (_, 0x00 | 0x09) => Mode::Immediate,
            (_, 0x10) => Mode::Branch,
            (_, 0x04..=0x06) => Mode::ZeroPage,
            (0x94 | 0xB4, _) | (_, 0x15 | 0x16) => Mode::ZeroPageIndexed,
            (0xBC, _) | (_, 0x19 | 0x1D | 0x1E) => Mode::Indexed,
            (_, 0x01 | 0x11) => Mode::Indirect,
            _ => return None,
        };
        let has_address = !matches!(mode, Mode::Implied | Mode::Immediate | Mode::Branch);
        let stores = has_address && byte >> 5 == 4;
        let reads = has_address && !stores && !matches!(byte, JSR | JMP);
        Some(Self {
            mode,
            reads,
            stores,
        })
    }

    pub fn length(self) -> u16 {
        match self.mode {
            Mode::Implied => 1,
            Mode::Absolute | Mode::Indexed => 3,
            _ => 2,
        }
    }
}

/// One bit each for X and Y: the indexes that it uses, and those that it loads.
pub fn indexes(byte: u8) -> (u8, u8) {
    const X: u8 = 1;
    const Y: u8 = 2;
    let used = match (byte, byte & 0x1F) {
        (0x96 | 0xB6 | 0xBE | 0xB7 | 0xBF | 0xB3, _) | (_, 0x11 | 0x19) => Y,
        (0xB4 | 0x94 | 0xBC, _) | (_, 0x01 | 0x15 | 0x16 | 0x1D | 0x1E) => X,
        _ => 0,
    };
    let loaded = match byte {
        0xA2 | 0xA6 | 0xAA | 0xAE | 0xB6 | 0xBA | 0xBE | 0xA7 | 0xAF | 0xB3 | 0xB7 | 0xBF => X,
        0xA0 | 0xA4 | 0xA8 | 0xAC | 0xB4 | 0xBC => Y,
        _ => 0,
    };
    (used, loaded)
}

/// Whether routines are apt to begin with it: loads, stores, counts, tests, saves and jumps.
pub fn is_opener(byte: u8) -> bool {
    matches!(
        byte,
        JSR | JMP | 0x08 | 0x0A | 0x18 | 0x24 | 0x29 | 0x2C | 0x38 | 0x48 | 0x78 | 0x84..=0x86
            | 0x8A | 0x8C..=0x8E | 0x98 | 0xA0 | 0xA2 | 0xA4..=0xA6 | 0xA8..=0xAA | 0xAC..=0xAE
            | 0xB9 | 0xBD | 0xC0 | 0xC6 | 0xC9 | 0xCE | 0xD8 | 0xE0 | 0xE6 | 0xEE
    )
}

/// Whether it is far more common in music data than in code.
pub fn is_rare(byte: u8) -> bool {
    byte & 0x1F == 0x01
        || byte & 3 == 3
        || matches!(byte, 0x0E | 0x11 | 0x15 | 0x16 | 0x19 | 0x1E | RTI)
}
