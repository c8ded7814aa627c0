//! The host knows the firmware's labels by their addresses on a C64. A VIC-20 has them elsewhere.

use std::sync::LazyLock;

use crate::hardware::Computer;
use crate::machine::{Machine, kernal, vic20_kernal};

/// Each symbol on a C64, and on a VIC-20.
static PAIRS: LazyLock<Vec<(u16, u16)>> = LazyLock::new(|| {
    let pair = |&(name, c64): &(&str, u16)| {
        let mut symbols = vic20_kernal::SYMBOLS.iter();
        Some((c64, symbols.find(|symbol| symbol.0 == name)?.1))
    };
    kernal::SYMBOLS.iter().filter_map(pair).collect()
});

/// Where one of `kernal`'s symbols lies on a computer. Variables are the same on both.
pub fn on(computer: Computer, symbol: u16) -> u16 {
    let pair = || PAIRS.iter().find(|(c64, _)| *c64 == symbol);
    match computer {
        Computer::C64 => symbol,
        Computer::Vic20(_) => pair().map_or(symbol, |&(_, vic20)| vic20),
    }
}

impl Machine {
    /// Where one of `kernal`'s symbols lies on this computer.
    pub(in crate::machine) fn entry(&self, symbol: u16) -> u16 {
        on(self.computer, symbol)
    }

    /// Which of `kernal`'s symbols an address of this computer stands for.
    pub(in crate::machine) fn service_at(&self, address: u16) -> Option<u16> {
        match self.computer {
            Computer::C64 => Some(address),
            Computer::Vic20(_) => Some(PAIRS.iter().find(|pair| pair.1 == address)?.0),
        }
    }
}
