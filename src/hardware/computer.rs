//! The computers that a program can be for.

use std::fmt;

use crate::time::{Clock, Standard};

/// A computer that a program can be for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Computer {
    /// The Commodore 64.
    #[default]
    C64,
    /// The VIC-20, with the RAM that is plugged into it.
    Vic20(Expansion),
}

/// A VIC-II that few C64s have, with a clock and a frame of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RareVic {
    /// The 6572 of Argentina's Drean: a PAL frame of NTSC's lines, at nearly NTSC's pitch.
    PalN,
    /// The 6567R56A of the first American machines.
    OldNtsc,
}

impl RareVic {
    /// The standard that it stands in for.
    pub fn standard(self) -> Standard {
        match self {
            Self::PalN => Standard::Pal,
            Self::OldNtsc => Standard::Ntsc,
        }
    }

    /// Its clock and frame.
    pub fn clock(self) -> Clock {
        match self {
            Self::PalN => Clock {
                cycles_per_second: 1_023_440,
                cycles_per_line: 65,
                lines: 312,
            },
            Self::OldNtsc => Clock {
                cycles_per_line: 64,
                lines: 262,
                ..Clock::c64(Standard::Ntsc)
            },
        }
    }
}

impl Computer {
    /// The computer whose BASIC programs begin at an address.
    pub fn with_basic_at(address: u16) -> Option<Self> {
        let vic20s = [Expansion::None, Expansion::ThreeK, Expansion::Large].map(Self::Vic20);
        let mut computers = vic20s.into_iter().chain([Self::C64]);
        computers.find(|computer| computer.basic_start() == address)
    }

    /// The bytes free at power-on.
    pub const fn basic_room(self) -> usize {
        let end = match self {
            Self::C64 => 0xA000,
            Self::Vic20(Expansion::Large) => 0x8000,
            Self::Vic20(_) => 0x1E00,
        };
        end - self.basic_start() as usize
    }

    /// Where its BASIC programs begin.
    pub const fn basic_start(self) -> u16 {
        match self {
            Self::C64 => 0x0801,
            Self::Vic20(Expansion::None) => 0x1001,
            Self::Vic20(Expansion::ThreeK) => 0x0401,
            Self::Vic20(Expansion::Large) => 0x1201,
        }
    }

    /// Its processor's clock under a standard.
    pub const fn clock(self, standard: Standard) -> Clock {
        match self {
            Self::C64 => Clock::c64(standard),
            Self::Vic20(_) => Clock::vic20(standard),
        }
    }
}

impl fmt::Display for Computer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::C64 => "C64",
            Self::Vic20(_) => "VIC-20",
        })
    }
}

/// The RAM that is plugged into a VIC-20, which decides where BASIC and the screen lie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Expansion {
    /// BASIC at `$1001`, the screen at `$1E00`.
    #[default]
    None,
    /// RAM at `$0400-$0FFF`: BASIC at `$0401`, the screen at `$1E00`.
    ThreeK,
    /// RAM at `$2000-$7FFF`, which serves programs for 8, 16 and 24 KB: BASIC at `$1201`, the
    /// screen at `$1000`.
    Large,
}
