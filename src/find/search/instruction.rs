//! Reads one instruction out of an image, and judges whether it is likely to be one.

use super::SearchImage;
use crate::chips::cpu::opcode::{Access, LDA_IMMEDIATE, Mnemonic, Mode, OPCODES, Opcode};
use crate::chips::sid::register::CUTOFF_LOW;
use crate::hardware::map::SID;

/// False for `BRK` and most undocumented opcodes, which mean that data is being run.
#[inline(always)]
pub fn may_be_code(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0);
        while byte < table.len() {
            let Opcode {
                mnemonic,
                mode,
                is_documented,
                ..
            } = OPCODES[byte];
            table[byte] = match mnemonic {
                Mnemonic::Brk => false,
                // The undocumented ones that drivers use: loads of A and X, counts and masks.
                Mnemonic::Sbx | Mnemonic::Alr | Mnemonic::Anc => true,
                Mnemonic::Lax | Mnemonic::Sax | Mnemonic::Dcp => !matches!(mode, Mode::IndirectX),
                _ => is_documented,
            };
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

#[derive(Clone, Copy)]
pub struct Instruction {
    pub opcode: Opcode,
    pub address: u16,
    /// Its one or two bytes after the opcode.
    pub operand: u16,
    /// Whether it stores to the SID, or makes a pointer to it.
    pub touches_sid: bool,
}

impl Instruction {
    pub fn at(image: &SearchImage, address: u16) -> Option<Self> {
        let [byte, low, high] = [0, 1, 2].map(|offset| image.byte(address.wrapping_add(offset)));
        let opcode = OPCODES[usize::from(byte)];
        address.checked_add(opcode.length())?;
        let operand = u16::from_le_bytes([low, if opcode.length() == 3 { high } else { 0 }]);
        // An index may make up for an operand just below the chip.
        let stores = opcode.access == Access::Write && (SID - 0x10..SID + 0x100).contains(&operand);
        (may_be_code(byte) && image.is_loaded(address)).then_some(Self {
            opcode,
            address,
            operand,
            touches_sid: stores || [byte, low] == [LDA_IMMEDIATE, (SID >> 8) as u8],
        })
    }

    pub fn is(self, mnemonic: Mnemonic) -> bool {
        self.opcode.mnemonic == mnemonic
    }

    /// The address after its last byte.
    pub fn end(self) -> u16 {
        self.address + self.opcode.length()
    }

    /// The instruction that may follow it in line.
    pub fn next(self) -> Option<u16> {
        let leaves = matches!(
            self.opcode.mnemonic,
            Mnemonic::Jmp | Mnemonic::Rts | Mnemonic::Rti
        );
        (!leaves).then_some(self.end())
    }

    /// Where it branches, jumps or calls to.
    pub fn target(self) -> Option<u16> {
        match (self.opcode.mnemonic, self.opcode.mode) {
            (_, Mode::Relative) => {
                Some(self.end().wrapping_add_signed((self.operand as i8).into()))
            }
            (Mnemonic::Jsr | Mnemonic::Jmp, Mode::Absolute) => Some(self.operand),
            _ => None,
        }
    }

    pub fn successors(self) -> impl Iterator<Item = u16> {
        self.next().into_iter().chain(self.target())
    }

    /// Whether routines are apt to begin with it: loads, stores, counts, tests, saves and jumps.
    pub fn is_opener(self) -> bool {
        use Mnemonic::*;
        match (self.opcode.mnemonic, self.opcode.mode) {
            (Php | Asl | Clc | Sec | Pha | Sei | Txa | Tya | Tay | Tax | Cld, Mode::Implied) => {
                true
            }
            (Lda | Ldx | Ldy | And | Cmp | Cpx | Cpy, Mode::Immediate) => true,
            (Lda, Mode::AbsoluteX | Mode::AbsoluteY) => true,
            (mnemonic, Mode::ZeroPage | Mode::Absolute) => {
                matches!(
                    mnemonic,
                    Jsr | Jmp | Bit | Sta | Stx | Sty | Lda | Ldx | Ldy | Dec | Inc
                )
            }
            _ => false,
        }
    }

    /// Whether it is far more common in music data than in code.
    pub fn is_rare(self) -> bool {
        use Mnemonic::*;
        match (self.opcode.mnemonic, self.opcode.mode) {
            (_, Mode::IndirectX) | (Rti, _) => true,
            (Asl, Mode::Absolute | Mode::ZeroPageX | Mode::AbsoluteX) => true,
            (Ora, Mode::IndirectY | Mode::ZeroPageX | Mode::AbsoluteY) => true,
            _ => !self.opcode.is_documented,
        }
    }

    /// Whether it indexes with X, and with Y.
    pub fn uses_indexes(self) -> [bool; 2] {
        let mode = self.opcode.mode;
        [
            matches!(mode, Mode::ZeroPageX | Mode::AbsoluteX | Mode::IndirectX),
            matches!(mode, Mode::ZeroPageY | Mode::AbsoluteY | Mode::IndirectY),
        ]
    }

    /// Whether it loads X, and Y.
    pub fn loads_indexes(self) -> [bool; 2] {
        use Mnemonic::*;
        let mnemonic = self.opcode.mnemonic;
        [
            matches!(mnemonic, Ldx | Tax | Tsx | Lax),
            matches!(mnemonic, Ldy | Tay),
        ]
    }
}

/// The addresses of all that looks like a store to one of the SID's voices.
pub fn sid_stores(image: &SearchImage) -> impl Iterator<Item = u16> {
    (0x0200..=u16::MAX - 2).filter(|&address| {
        image.byte(address + 2) == 0xD4
            && image.byte(address + 1) < CUTOFF_LOW
            && Instruction::at(image, address).is_some_and(|one| one.touches_sid)
    })
}
