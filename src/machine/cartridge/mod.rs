//! The expansion port: a cartridge's registers, and the reset that starts it.

mod eeprom;

use super::Machine;
use crate::chips::cpu::Cpu;
use crate::hardware::map::IO_1;
use crate::media::{Bank, CBM80, Cartridge, CartridgeKind, CartridgeLines, CartridgeState};
use crate::recipe::Registers;
use eeprom::Eeprom;

const IO_2: u16 = IO_1 + 0x100;
const EASYFLASH_BANKS: usize = 64;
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
    /// Whether its register takes no more writes.
    is_locked: bool,
    ram: [u8; 0x100],
    eeprom: Option<Eeprom>,
}

impl Slot {
    fn new(cartridge: &Cartridge) -> Self {
        Self {
            cartridge: cartridge.clone(),
            bank: if cartridge.kind == CartridgeKind::Hucky {
                7
            } else {
                0
            },
            lines: cartridge.lines,
            is_locked: false,
            ram: [0; 0x100],
            eeprom: (cartridge.kind == CartridgeKind::GMod2).then(Eeprom::new),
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
            CartridgeKind::EasyFlash => EASYFLASH_BANKS - 1,
            _ => banks.len().next_power_of_two() - 1,
        };
        let mut bank = banks
            .get(usize::from(self.bank) & wired)
            .cloned()
            .unwrap_or_default();
        match kind {
            CartridgeKind::Ocean => bank.high = bank.low.clone(),
            CartridgeKind::Zaxxon => bank.low = banks.first().and_then(|first| first.low.clone()),
            _ => {}
        }
        bank
    }

    /// What the memory map depends on.
    pub fn mapping(&self) -> (u8, CartridgeLines) {
        (self.bank, self.lines)
    }

    /// The 4 KiB block of ROML in which a read would switch banks, and so must come to [`Self::read`].
    pub fn switching_block(&self) -> Option<usize> {
        (self.cartridge.kind == CartridgeKind::Zaxxon).then(|| 9 - usize::from(self.bank))
    }

    /// Takes a read of `$DE00`-`$DFFF` or of that block. `floating` is what the bus holds otherwise.
    pub fn read(&mut self, address: u16, floating: u8) -> u8 {
        use CartridgeKind::*;
        let low = address as u8;
        match (self.cartridge.kind, address) {
            (Zaxxon, 0x8000..0xA000) => {
                self.bank = u8::from(address >= 0x9000);
                let rom = self.selected().low;
                return rom.map_or(floating, |rom| rom[usize::from(address & 0x1FFF)]);
            }
            (EasyFlash, IO_2..) => return self.ram[usize::from(low)],
            (GMod2, IO_1..IO_2) => {
                if let Some(output) = self.eeprom.as_ref().and_then(|eeprom| eeprom.output) {
                    return floating & 0x7F | u8::from(output) << 7;
                }
            }
            (Dinamic, IO_1..IO_2) if low < 16 => self.bank = low,
            (GameSystem, IO_1..IO_2) => self.bank = low & 0x3F,
            (Westermann, IO_2..) => self.lines = CartridgeLines::ROM_8K,
            _ => {}
        }
        floating
    }

    /// Takes a write to `$DE00`-`$DFFF`.
    pub fn write(&mut self, address: u16, value: u8) {
        use CartridgeKind::*;
        let is_set = |bit: u8| value >> bit & 1 != 0;
        match (self.cartridge.kind, address) {
            _ if self.is_locked => {}
            (EasyFlash, IO_2..) => self.ram[usize::from(address as u8)] = value,
            (SuperGames, IO_2..) => {
                self.select(value & 3, !is_set(2));
                self.is_locked = is_set(3);
            }
            (Plain | Dinamic | Zaxxon | SuperGames | Westermann, _) | (_, IO_2..) => {}
            (EasyFlash, _) if address & 2 != 0 => {
                self.lines = CartridgeLines {
                    exrom: value & EASYFLASH_EXROM != 0,
                    game: value & EASYFLASH_SETS_GAME == 0 || value & EASYFLASH_GAME != 0,
                };
            }
            (Megabyter, _) if address & 2 != 0 => {
                self.lines = CartridgeLines {
                    exrom: !is_set(1),
                    game: is_set(0),
                };
            }
            (Ocean | EasyFlash, _) => self.bank = value & 0x3F,
            (Megabyter, _) => self.bank = value & 0x7F,
            (MagicDesk | MagicDesk16, _) => self.select(value & 0x7F, !is_set(7)),
            (GameSystem, _) => self.bank = address as u8 & 0x3F,
            (FunPlay, _) => self.select(CartridgeKind::fun_play_bank(value), value & 0xC6 != 0x86),
            (Silverrock, _) => self.bank = (value >> 3 & 0x0E) | value >> 7,
            (kind @ (Rgcd | Hucky), _) => {
                self.select(if kind == Hucky { !value } else { value } & 7, !is_set(3));
                self.is_locked = is_set(3);
            }
            (GMod2, _) => {
                self.select(value & 0x3F, !is_set(6));
                if let Some(eeprom) = &mut self.eeprom {
                    eeprom.set_pins(is_set(6), is_set(5), is_set(4));
                }
            }
        }
    }

    /// Chooses a bank, and shows it as at power-on or hides it.
    fn select(&mut self, bank: u8, is_shown: bool) {
        self.bank = bank;
        self.lines = if is_shown {
            self.cartridge.lines
        } else {
            CartridgeLines::NONE
        };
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
            .zip(CBM80)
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
