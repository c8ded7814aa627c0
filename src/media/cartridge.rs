//! A cartridge: its banks of ROM, and how it switches them.

use std::sync::Arc;

/// At `$8004`, this asks the KERNAL to hand over at a reset, through the vector at `$8000`.
pub const CBM80: [u8; 5] = *b"\xC3\xC2\xCD80";

/// The size of ROML and of ROMH.
pub const ROM_SIZE: usize = 0x2000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cartridge {
    /// Empty for a raw dump.
    pub name: String,
    pub kind: CartridgeKind,
    /// The lines at power-on.
    pub lines: CartridgeLines,
    /// By bank number. There is at least one.
    pub banks: Arc<[Bank]>,
}

/// How a cartridge switches its banks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CartridgeKind {
    /// One bank: 8K, 16K or Ultimax, as the lines say.
    Plain,
    /// Every bank is in `low`. With GAME pulled low, ROMH shows the same bank.
    Ocean,
    MagicDesk,
    MagicDesk16,
    EasyFlash,
    GMod2,
    Dinamic,
    /// The C64 Game System's, which System 3 also used.
    GameSystem,
    FunPlay,
    /// Only the first bank has a `low`, which is always shown.
    Zaxxon,
    SuperGames,
    Rgcd,
    /// RGCD's board with its banks in reverse.
    Hucky,
    Silverrock,
    Megabyter,
    Westermann,
}

impl CartridgeKind {
    /// The bank that a value selects on a Fun Play board. A CRT file numbers them by that value.
    pub fn fun_play_bank(value: u8) -> u8 {
        (value >> 3 & 7) | (value & 1) << 3
    }
}

/// The two lines that choose the memory map: `true` where the cartridge pulls one low.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CartridgeLines {
    pub exrom: bool,
    pub game: bool,
}

impl CartridgeLines {
    pub const NONE: Self = Self {
        exrom: false,
        game: false,
    };
    pub const ROM_8K: Self = Self {
        exrom: true,
        game: false,
    };
    pub const ROM_16K: Self = Self {
        exrom: true,
        game: true,
    };
    pub const ULTIMAX: Self = Self {
        exrom: false,
        game: true,
    };
}

/// The chips that are shown together. A smaller chip is already repeated to fill its 8K.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bank {
    /// ROML, at `$8000`.
    pub low: Option<Arc<[u8; ROM_SIZE]>>,
    /// ROMH, at `$A000`, or at `$E000` in Ultimax mode.
    pub high: Option<Arc<[u8; ROM_SIZE]>>,
}
