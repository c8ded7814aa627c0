//! What can be known of an instruction without running it.

pub use super::instruction_set::OPCODES;

// The opcodes that are written or looked for by name. With no suffix, an address is absolute.
pub const LDA_IMMEDIATE: u8 = 0xA9;
pub const LDX_IMMEDIATE: u8 = 0xA2;
pub const LDY_IMMEDIATE: u8 = 0xA0;
pub const LDA: u8 = 0xAD;
pub const LDA_Y: u8 = 0xB9;
pub const LDX: u8 = 0xAE;
pub const STA: u8 = 0x8D;
pub const STX: u8 = 0x8E;
pub const TAY: u8 = 0xA8;
pub const TSX: u8 = 0xBA;
pub const TXS: u8 = 0x9A;
pub const PHA: u8 = 0x48;
pub const PHP: u8 = 0x08;
pub const DEY: u8 = 0x88;
pub const TYA: u8 = 0x98;
pub const PLA: u8 = 0x68;
pub const SEI: u8 = 0x78;
pub const CLI: u8 = 0x58;
pub const RTS: u8 = 0x60;
pub const JMP: u8 = 0x4C;
pub const JSR: u8 = 0x20;
pub const BNE: u8 = 0xD0;
/// One of the twelve that halt the processor.
pub const JAM: u8 = 0x02;

/// An instruction's name. Those from `Alr` on are undocumented.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Mnemonic {
    Adc, And, Asl, Bcc, Bcs, Beq, Bit, Bmi, Bne, Bpl, Brk, Bvc, Bvs, Clc, Cld, Cli, Clv, Cmp, Cpx,
    Cpy, Dec, Dex, Dey, Eor, Inc, Inx, Iny, Jmp, Jsr, Lda, Ldx, Ldy, Lsr, Nop, Ora, Pha, Php, Pla,
    Plp, Rol, Ror, Rti, Rts, Sbc, Sec, Sed, Sei, Sta, Stx, Sty, Tax, Tay, Tsx, Txa, Txs, Tya,
    Alr, Anc, Ane, Arr, Dcp, Isc, Jam, Las, Lax, Lxa, Rla, Rra, Sax, Sbx, Sha, Shx, Shy, Slo, Sre,
    Tas,
}

/// An addressing mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// No operand, or the accumulator.
    Implied,
    Immediate,
    Relative,
    ZeroPage,
    ZeroPageX,
    ZeroPageY,
    Absolute,
    AbsoluteX,
    AbsoluteY,
    /// `JMP (address)`.
    Indirect,
    IndirectX,
    IndirectY,
}

impl Mode {
    /// In an indexed instruction of so many cycles, the one that reads an unfinished address.
    pub fn dummy_read(self, cycles: usize) -> Option<usize> {
        match self {
            Self::ZeroPageX | Self::ZeroPageY | Self::IndirectX => Some(2),
            Self::AbsoluteX | Self::AbsoluteY if cycles > 4 => Some(3),
            Self::IndirectY if cycles > 5 => Some(4),
            _ => None,
        }
    }
}

/// What an instruction does with the memory that its operand names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// It has no address, or only jumps there.
    None,
    Read,
    Write,
    Modify,
}

/// A row of the opcode table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opcode {
    pub mnemonic: Mnemonic,
    pub mode: Mode,
    pub access: Access,
    /// Whether MOS's manual has it.
    pub is_documented: bool,
}

impl Opcode {
    pub(super) const fn new(byte: u8, mnemonic: Mnemonic, mode: Mode, access: Access) -> Self {
        Self {
            mnemonic,
            mode,
            access: match mode {
                Mode::Immediate => Access::None,
                _ => access,
            },
            is_documented: match mnemonic {
                Mnemonic::Nop => byte == 0xEA,
                Mnemonic::Sbc => byte != 0xEB,
                _ => (mnemonic as u8) < Mnemonic::Alr as u8,
            },
        }
    }

    /// The instruction's bytes, with its operand.
    pub const fn length(self) -> u16 {
        match self.mode {
            Mode::Implied => 1,
            Mode::Absolute | Mode::AbsoluteX | Mode::AbsoluteY | Mode::Indirect => 3,
            _ => 2,
        }
    }
}
