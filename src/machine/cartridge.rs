//! The expansion port: a cartridge's registers, and the reset that starts it.

use super::Machine;
use crate::chips::cpu::Cpu;
use crate::media::{Bank, Cartridge, CartridgeKind, CartridgeLines, CartridgeState};
use crate::recipe::Registers;

/// `CBM80`, which asks the KERNAL to hand over at once through the vector at `$8000`.
const AUTOSTART: [u8; 5] = [0xC3, 0xC2, 0xCD, 0x38, 0x30];
const BANK_BITS: u8 = 0x3F;
const MAGIC_DESK_OFF: u8 = 0x80;
const EASYFLASH_GAME: u8 = 0x01;
const EASYFLASH_EXROM: u8 = 0x02;
/// Without this bit, GAME follows the boot jumper, which pulls it low.
const EASYFLASH_SETS_GAME: u8 = 0x04;

/// A cartridge that is plugged in. Its ROM is shared between clones.
#[derive(Clone)]
pub struct Slot {
    cartridge: Cartridge,
    bank: u8,
    pub lines: CartridgeLines,
    ram: [u8; 0x100],
}

impl Slot {
    fn new(cartridge: &Cartridge) -> Self {
        Self {
            cartridge: cartridge.clone(),
            bank: 0,
            lines: cartridge.lines,
            ram: [0; 0x100],
        }
    }

    pub fn restored(state: &CartridgeState) -> Self {
        Self {
            bank: state.bank,
            lines: state.lines,
            ram: std::array::from_fn(|at| state.ram.get(at).copied().unwrap_or(0)),
            ..Self::new(&state.cartridge)
        }
    }

    /// The chips that ROML and ROMH select.
    pub fn selected(&self) -> Bank {
        let Cartridge { kind, banks, .. } = &self.cartridge;
        // A small ROM lacks the upper address lines. An EasyFlash is always whole, if partly blank.
        let wired = match kind {
            CartridgeKind::EasyFlash => BANK_BITS.into(),
            _ => banks.len().next_power_of_two() - 1,
        };
        let mut bank = banks
            .get(usize::from(self.bank) & wired)
            .cloned()
            .unwrap_or_default();
        if *kind == CartridgeKind::Ocean {
            bank.high = bank.low.clone();
        }
        bank
    }

    pub fn read(&self, address: u16) -> Option<u8> {
        (self.cartridge.kind == CartridgeKind::EasyFlash && address >= 0xDF00)
            .then(|| self.ram[usize::from(address as u8)])
    }

    /// Takes a write to `$DE00`-`$DFFF`, and says whether the memory map has changed.
    pub fn write(&mut self, address: u16, value: u8) -> bool {
        let before = (self.bank, self.lines);
        match (self.cartridge.kind, address) {
            (CartridgeKind::EasyFlash, 0xDF00..) => self.ram[usize::from(address as u8)] = value,
            (CartridgeKind::Plain, _) | (_, 0xDF00..) => {}
            (CartridgeKind::MagicDesk, _) => {
                self.bank = value & !MAGIC_DESK_OFF;
                self.lines.exrom = value & MAGIC_DESK_OFF == 0;
            }
            (CartridgeKind::EasyFlash, _) if address & 2 != 0 => {
                self.lines = CartridgeLines {
                    exrom: value & EASYFLASH_EXROM != 0,
                    game: value & EASYFLASH_SETS_GAME == 0 || value & EASYFLASH_GAME != 0,
                };
            }
            (CartridgeKind::Ocean | CartridgeKind::EasyFlash, _) => self.bank = value & BANK_BITS,
        }
        before != (self.bank, self.lines)
    }
}

impl Machine {
    /// Plugs a cartridge in and resets the machine. Its first instruction is next.
    pub fn plug(&mut self, cartridge: &Cartridge) {
        let Some(board) = self.board.c64_mut() else {
            return;
        };
        board.connect(&mut self.memory, Some(Slot::new(cartridge)));
        let autostarts = (0x8004..)
            .zip(AUTOSTART)
            .all(|(at, byte)| self.memory.peek(at) == Some(byte));
        let vector = match cartridge.lines {
            CartridgeLines::ULTIMAX => Cpu::RESET_VECTOR,
            _ if autostarts => 0x8000,
            // It stands in for BASIC, which is entered once the KERNAL has set the machine up.
            CartridgeLines::ROM_16K => 0xA000,
            _ => Cpu::RESET_VECTOR,
        };
        if vector != 0xA000 {
            board.reset_chips(&mut self.backplane, &mut self.memory);
        }
        let entry = u16::from_le_bytes([self.peek(vector), self.peek(vector + 1)]);
        self.jump(entry, Registers::default());
        self.cpu.s = 0xFF;
        self.cpu.flags.interrupts_masked = vector != 0xA000;
    }
}
