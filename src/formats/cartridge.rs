//! Cartridges: CRT files, and raw dumps of their chips.

use std::sync::Arc;

use super::code;
use super::fields::{array, up_to, word};
use crate::hardware::map::IO_1;
use crate::media::{Bank, CBM80, Cartridge, CartridgeKind, CartridgeLines, ROM_SIZE};

const HEADER: usize = 64;
const CHIP_HEADER: usize = 16;
const MOST_BANKS: usize = 128;

/// What a VIC-20 looks for, four bytes into a cartridge.
const A0CBM: [u8; 5] = *b"A0\xC3\xC2\xCD";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CartridgeError {
    #[error("the cartridge image is cut short")]
    Cut,
    #[error(
        "the cartridge image is damaged: it has {size} bytes for ${address:04X} in bank {bank}"
    )]
    Misplaced {
        bank: u16,
        address: u16,
        size: usize,
    },
    #[error("the cartridge image is damaged: no chip starts at byte {0}")]
    NoChip(usize),
    #[error("this is a cartridge for the {0}, not for the C64")]
    OtherComputer(&'static str),
    #[error("Sidetrack cannot run a cartridge of type {0}{name}", name = type_name(*.0))]
    Unsupported(u16),
    #[error("this raw cartridge dump has banks, but not how to switch them: use a CRT file")]
    BankedDump,
    #[error("the raw cartridge dump is cut short: no chip has {0} bytes")]
    CutDump(usize),
}

fn type_name(number: u16) -> String {
    let name = match number {
        1 | 30 | 35 | 50 => "Action Replay",
        2 => "KCS Power Cartridge",
        3 => "Final Cartridge III",
        4 => "Simons' BASIC",
        6 => "Expert",
        9 => "Atomic Power",
        10 => "Epyx FastLoad",
        13 => "Final Cartridge",
        16 => "Warp Speed",
        20 | 40 => "Super Snapshot",
        21 => "COMAL 80",
        36 => "Retro Replay",
        37 => "MMC64",
        38 => "MMC Replay",
        39 => "IDE64",
        43 => "Prophet64",
        51 => "MACH 5",
        53 => "Pagefox",
        62 => "GMod3",
        _ => return String::new(),
    };
    format!(" ({name})")
}

/// By the number that CRT files and snapshots share.
pub(super) fn kind(number: u16) -> Result<CartridgeKind, CartridgeError> {
    use CartridgeKind::*;
    Ok(match number {
        0 => Plain,
        5 => Ocean,
        7 => FunPlay,
        8 => SuperGames,
        11 => Westermann,
        15 => GameSystem,
        17 => Dinamic,
        18 => Zaxxon,
        19 => MagicDesk,
        32 => EasyFlash,
        55 => Silverrock,
        57 => Rgcd,
        60 => GMod2,
        85 => MagicDesk16,
        86 => Megabyter,
        _ => return Err(CartridgeError::Unsupported(number)),
    })
}

/// Whether a board has chips of its own for ROMH.
fn has_romh(kind: CartridgeKind) -> bool {
    use CartridgeKind::*;
    matches!(
        kind,
        Plain | EasyFlash | MagicDesk16 | SuperGames | Westermann | Zaxxon
    )
}

fn most_banks(kind: CartridgeKind) -> usize {
    match kind {
        CartridgeKind::Plain => 1,
        CartridgeKind::EasyFlash => 64,
        _ => MOST_BANKS,
    }
}

/// A chip with fewer address lines shows again and again.
pub(super) fn rom(bytes: &[u8]) -> Option<Arc<[u8; ROM_SIZE]>> {
    let period = bytes.len().next_power_of_two();
    let byte = |at: usize| bytes.get(at % period).copied().unwrap_or(0xFF);
    (!bytes.is_empty()).then(|| Arc::new(std::array::from_fn(byte)))
}

/// ROML's bytes, and then any of ROMH's.
pub(super) fn bank(bytes: &[u8]) -> Bank {
    let (low, high) = bytes.split_at(bytes.len().min(ROM_SIZE));
    Bank {
        low: rom(low),
        high: rom(high),
    }
}

/// Headers often misstate the lines, so they are worked out from the type and the chips.
pub(super) fn assemble(
    name: String,
    kind: CartridgeKind,
    banks: Vec<Bank>,
    is_ultimax: bool,
) -> Cartridge {
    let has_high = banks.iter().any(|bank| bank.high.is_some());
    let lines = match kind {
        CartridgeKind::EasyFlash => CartridgeLines::ULTIMAX,
        // With no ROMH there would be no reset vector: the header has its two lines swapped.
        CartridgeKind::Plain if !has_high => CartridgeLines::ROM_8K,
        CartridgeKind::Plain if is_ultimax => CartridgeLines::ULTIMAX,
        _ if has_romh(kind) => CartridgeLines::ROM_16K,
        // Only Ocean's 512K board leaves GAME alone.
        CartridgeKind::Ocean if banks.len() <= 32 => CartridgeLines::ROM_16K,
        _ => CartridgeLines::ROM_8K,
    };
    Cartridge {
        name,
        kind,
        lines,
        banks: banks.into(),
    }
}

/// `None` if the file is of another type.
pub fn parse_crt(image: &[u8]) -> Option<Result<Cartridge, CartridgeError>> {
    let computer = match &array(image, 0)? {
        b"C64 CARTRIDGE   " => return Some(read_crt(image)),
        b"C128 CARTRIDGE  " => "C128",
        b"VIC20 CARTRIDGE " => "VIC-20",
        b"PLUS4 CARTRIDGE " => "Plus/4",
        b"CBM2 CARTRIDGE  " => "CBM-II",
        _ => return None,
    };
    Some(Err(CartridgeError::OtherComputer(computer)))
}

fn read_crt(image: &[u8]) -> Result<Cartridge, CartridgeError> {
    use CartridgeError::{Cut, Misplaced, NoChip};
    let word = |at| array(image, at).map(u16::from_be_bytes).ok_or(Cut);
    let size = |at| {
        array(image, at)
            .map(|bytes| u32::from_be_bytes(bytes) as usize)
            .ok_or(Cut)
    };
    let header = image.get(..HEADER).ok_or(Cut)?;
    let kind = match kind(word(22)?)? {
        CartridgeKind::Rgcd if header[26] == 1 => CartridgeKind::Hucky,
        kind => kind,
    };
    let mut is_ultimax = header[24] != 0 && header[25] == 0;
    let mut chips = std::collections::BTreeMap::new();
    // Some headers give their length as $20.
    let mut at = size(16)?.max(HEADER);
    while chips.is_empty() || at < image.len() {
        let rest = image.get(at..).ok_or(Cut)?;
        if !b"CHIP".starts_with(&rest[..rest.len().min(4)]) {
            // Tools and transfers pad a file's end.
            if !chips.is_empty()
                && (rest.len() < CHIP_HEADER || rest.iter().all(|&byte| byte == rest[0]))
            {
                break;
            }
            return Err(NoChip(at));
        }
        let (bank, address, length) = (word(at + 10)?, word(at + 12)?, word(at + 14)?.into());
        let bytes = rest[CHIP_HEADER..].get(..length).ok_or(Cut)?;
        let (banks, has_romh) = (most_banks(kind), has_romh(kind));
        let bank = match kind {
            CartridgeKind::FunPlay => CartridgeKind::fun_play_bank(bank as u8).into(),
            _ => bank,
        };
        // What a GMod2 has saved may follow its ROM. Games are run as they were sold.
        if kind == CartridgeKind::GMod2 && address == IO_1 {
            at += CHIP_HEADER + length;
            continue;
        }
        let room = if has_romh && address == 0x8000 {
            2 * ROM_SIZE
        } else {
            ROM_SIZE
        };
        if usize::from(bank) >= banks
            || !(1..=room).contains(&length)
            || !matches!(address, 0x8000 | 0xA000 | 0xE000..)
        {
            return Err(Misplaced {
                bank,
                address,
                size: length,
            });
        }
        is_ultimax |= address >= 0xE000;
        chips.insert((usize::from(bank), has_romh && address != 0x8000), bytes);
        // A packet can be padded, and its stated length can be wrong.
        let stated = size(at + 4)?.max(CHIP_HEADER + length);
        let is_borne_out = rest
            .get(stated..)
            .is_some_and(|next| next.is_empty() || next.starts_with(b"CHIP"));
        at += if is_borne_out {
            stated
        } else {
            CHIP_HEADER + length
        };
    }
    let mut banks = Vec::new();
    for ((number, is_romh), bytes) in chips {
        banks.resize(number + 1, Bank::default());
        if is_romh {
            banks[number].high = rom(bytes);
        } else {
            banks[number] = bank(bytes);
        }
    }
    let name = encoding_rs::WINDOWS_1252.decode(up_to(0, &header[32..])).0;
    Ok(assemble(
        crate::text::printable(name.trim()),
        kind,
        banks,
        is_ultimax,
    ))
}

/// A chip's bytes, with or without a load address. `None` if the file is of another type.
pub fn parse_dump(file: &[u8]) -> Option<Result<Cartridge, CartridgeError>> {
    let plain = |bank, is_ultimax| {
        Some(Ok(assemble(
            String::new(),
            CartridgeKind::Plain,
            vec![bank],
            is_ultimax,
        )))
    };
    let is_chip = |bytes: &[u8]| matches!(bytes.len(), 0x800 | 0x1000 | 0x2000 | 0x4000);
    let (address, loaded) = (word(file, 0)?, &file[2..]);
    if [file, loaded]
        .iter()
        .any(|bytes| array(bytes, 4) == Some(A0CBM))
    {
        return Some(Err(CartridgeError::OtherComputer("VIC-20")));
    }
    if array(file, 4) == Some(CBM80) {
        return match file.len() {
            length if length > 2 * ROM_SIZE => Some(Err(CartridgeError::BankedDump)),
            length if !length.is_multiple_of(0x800) => Some(Err(CartridgeError::CutDump(length))),
            _ => plain(bank(file), false),
        };
    }
    if address == 0x8000 && array(loaded, 4) == Some(CBM80) {
        // Of another size, it is a program in RAM with the same hook for a reset.
        return plain(bank(loaded), false).filter(|_| is_chip(loaded));
    }
    let bytes = if matches!(address, 0x8000 | 0xE000 | 0xF000 | 0xF800) && is_chip(loaded) {
        loaded
    } else {
        file
    };
    if !is_chip(bytes) || code::is_text_or_picture(file) {
        return None;
    }
    let (low, high) = bytes.split_at(bytes.len().saturating_sub(ROM_SIZE));
    let high = rom(high).filter(|high| starts_by_itself(high))?;
    plain(
        Bank {
            low: rom(low),
            high: Some(high),
        },
        true,
    )
}

/// Whether these are an Ultimax cartridge's bytes for `$E000`.
fn starts_by_itself(rom: &[u8; ROM_SIZE]) -> bool {
    // A KERNAL has vectors too, but also its table of jumps.
    let is_kernal = (0x1FC0..=0x1FD8)
        .step_by(3)
        .all(|at| matches!(rom[at], 0x4C | 0x6C));
    let entry = word(rom, 0x1FFC)
        .and_then(|reset| reset.checked_sub(0xE000))
        .filter(|&entry| entry < 0x1FFA);
    !is_kernal && entry.is_some_and(|entry| code::is_code(rom, 0xE000, entry.into()))
}
