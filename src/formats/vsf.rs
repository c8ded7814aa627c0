//! VICE's snapshots: a list of named modules, each with a version of its own.

use std::sync::Arc;

use super::cartridge::{self, CartridgeError};
use super::fields::{array, size, up_to, word};
use crate::hardware::map::MEMORY_SIZE;
use crate::hardware::{RareVic, SidModel};
use crate::media::{
    Bank, CartridgeKind, CartridgeLines, CartridgeState, CiaState, CpuState, ROM_SIZE, Snapshot,
    VicState,
};
use crate::time::Standard;

pub const SIGNATURE: &[u8] = b"VICE Snapshot File\x1A";
const HEADER: usize = 37;
/// Old files lack the block that starts so.
const VERSION_MARK: &[u8] = b"VICE Version\x1A";
const VERSION_BLOCK: usize = 21;
const MODULE_HEADER: usize = 22;
/// A real snapshot has about 30.
const MOST_MODULES: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SnapshotError {
    #[error("the snapshot is cut short")]
    Cut,
    #[error("this is a snapshot of a {0}, not of a C64")]
    OtherComputer(String),
    #[error("the snapshot is cut short or damaged: it has no whole {0} module")]
    Module(&'static str),
    #[error("the snapshot's {0} module has version {1}.{2}, which Sidetrack does not know")]
    Version(&'static str, u8, u8),
    #[error("the snapshot needs its cartridge: {0}")]
    Cartridge(#[from] CartridgeError),
    #[error("Sidetrack cannot take a cartridge of type {0} from a snapshot: open its CRT file")]
    CartridgeType(i32),
}

struct Module<'a> {
    name: &'a [u8],
    version: [u8; 2],
    body: &'a [u8],
}

struct Modules<'a>(Vec<Module<'a>>);

impl<'a> Modules<'a> {
    fn split(mut rest: &'a [u8]) -> Result<Self, SnapshotError> {
        let mut modules = Vec::new();
        while !rest.is_empty() && modules.len() < MOST_MODULES {
            let length = size(rest, 18).ok_or(SnapshotError::Cut)?.max(MODULE_HEADER);
            let module = rest.split_off(..length).ok_or(SnapshotError::Cut)?;
            modules.push(Module {
                name: up_to(0, &module[..16]),
                version: [module[16], module[17]],
                body: &module[MODULE_HEADER..],
            });
        }
        Ok(Self(modules))
    }

    /// Minor versions add fields at the end, or are told apart by `read`.
    fn read<T>(
        &self,
        name: &'static str,
        newest_major: u8,
        read: impl FnOnce(&Module) -> Option<T>,
    ) -> Result<T, SnapshotError> {
        match self.0.iter().find(|module| module.name == name.as_bytes()) {
            Some(&Module {
                version: [major, minor],
                ..
            }) if major > newest_major => Err(SnapshotError::Version(name, major, minor)),
            module => module.and_then(read).ok_or(SnapshotError::Module(name)),
        }
    }
}

pub fn parse(file: &[u8]) -> Result<Snapshot, SnapshotError> {
    let (header, mut rest) = file.split_at_checked(HEADER).ok_or(SnapshotError::Cut)?;
    let is_x64sc = match up_to(0, &header[21..]) {
        b"C64" => false,
        b"C64SC" => true,
        other => {
            return Err(SnapshotError::OtherComputer(
                String::from_utf8_lossy(other).into_owned(),
            ));
        }
    };
    if rest.starts_with(VERSION_MARK) {
        rest = rest.get(VERSION_BLOCK..).ok_or(SnapshotError::Cut)?;
    }
    let modules = Modules::split(rest)?;
    let (clock, cpu) = modules.read("MAINCPU", 1, cpu)?;
    let ([port_data, port_direction], ram) = modules.read("C64MEM", 0, |module| {
        let ram: Arc<[u8]> = module.body.get(4..4 + MEMORY_SIZE)?.into();
        Some((array(module.body, 0)?, ram.try_into().ok()?))
    })?;
    let video = modules.read("VIC-II", 1, |module| {
        if is_x64sc {
            x64sc_video(module.body, clock)
        } else {
            x64_video(module.body, clock)
        }
    })?;
    let (sid_registers, sid_model) = modules.read("SID", 1, |module| Some(sid(module)))?;
    Ok(Snapshot {
        cpu,
        port_direction,
        port_data,
        ram,
        colour_ram: Arc::new(video.colour_ram),
        standard: video.standard,
        rare_vic: video.rare_vic,
        sid_registers,
        sid_model,
        cias: [modules.read("CIA1", 2, cia)?, modules.read("CIA2", 2, cia)?],
        vic: video.vic,
        cartridge: plugged_in(&modules)?,
    })
}

/// The cycles since power-on. Every clock in a file has the same width.
#[derive(Clone, Copy)]
struct SavedClock {
    cycles: u64,
    width: usize,
}

fn cpu(module: &Module) -> Option<(SavedClock, CpuState)> {
    let width = if module.version < [1, 2] { 4 } else { 8 };
    let cycles = module
        .body
        .get(..width)?
        .iter()
        .rfold(0, |cycles, &byte| cycles << 8 | u64::from(byte));
    let [a, x, y, sp, low, high, status] = array(module.body, width)?;
    let pc = u16::from_le_bytes([low, high]);
    Some((
        SavedClock { cycles, width },
        CpuState {
            a,
            x,
            y,
            sp,
            pc,
            status,
        },
    ))
}

fn cia(&Module { body, .. }: &Module) -> Option<CiaState> {
    let [serial, mask] = array(body, 12)?;
    Some(CiaState {
        ports: array(body, 0)?,
        directions: array(body, 2)?,
        counters: [word(body, 4)?, word(body, 6)?],
        time_of_day: array(body, 8)?,
        serial,
        interrupt_mask: mask & 0x1F,
        controls: array(body, 14)?,
        latches: [word(body, 16)?, word(body, 18)?],
        interrupt_flags: body.get(20)? & 0x1F,
    })
}

fn sid(module: &Module) -> ([u8; 0x20], Option<SidModel>) {
    let (registers, model) = match module.version {
        // With sound off, the oldest version saves no registers.
        [0, _] | [1, ..=1] => (module.body.last_chunk().copied(), None),
        [1, 2 | 3] => (array(module.body, 3), None),
        _ => (array(module.body, 4), module.body.get(3)),
    };
    let model = model.map(|model| {
        if matches!(model, 1 | 2) {
            SidModel::Mos8580
        } else {
            SidModel::Mos6581
        }
    });
    (registers.unwrap_or_default(), model)
}

struct Video {
    vic: VicState,
    colour_ram: [u8; 0x400],
    standard: Standard,
    rare_vic: Option<RareVic>,
}

fn x64sc_video(body: &[u8], clock: SavedClock) -> Option<Video> {
    Some(Video {
        vic: VicState {
            registers: array(body, 1)?,
            raster_cycle: *body.get(65)?,
            raster_line: word(body, 73)?,
            interrupt_flags: body.get(78)? & 0x0F,
            raster_compare: word(body, 79)? & 0x1FF,
        },
        // The light pen's clock comes before it.
        colour_ram: array(body, 753 + clock.width)?,
        rare_vic: match body[0] {
            5 => Some(RareVic::OldNtsc),
            6 => Some(RareVic::PalN),
            _ => None,
        },
        // Models 3 to 5 are the 6567, the 8562 and the 6567R56A.
        standard: if matches!(body[0], 3..=5) {
            Standard::Ntsc
        } else {
            Standard::Pal
        },
    })
}

fn x64_video(body: &[u8], clock: SavedClock) -> Option<Video> {
    let registers: [u8; 0x40] = array(body, 1119)?;
    let vic = VicState {
        registers,
        raster_cycle: *body.get(1116)?,
        raster_line: word(body, 1117)?,
        interrupt_flags: body.get(1193)? & 0x0F,
        raster_compare: u16::from_le_bytes([registers[0x12], registers[0x11] >> 7]),
    };
    // x64 names no model, but its beam follows from the clock, and so gives the frame's size.
    let fits = |cycles: u64, lines: u64| {
        clock.cycles % (cycles * lines)
            == u64::from(vic.raster_line) * cycles + u64::from(vic.raster_cycle)
    };
    let is_rare = !fits(63, 312) && !fits(65, 263);
    let is_its = |vic: &RareVic| fits(vic.clock().cycles_per_line.into(), vic.clock().lines.into());
    let rare_vic = [RareVic::OldNtsc, RareVic::PalN]
        .into_iter()
        .find(|vic| is_rare && is_its(vic));
    let is_ntsc = !fits(63, 312) && fits(65, 263) || rare_vic == Some(RareVic::OldNtsc);
    Some(Video {
        vic,
        colour_ram: array(body, 43)?,
        rare_vic,
        standard: if is_ntsc {
            Standard::Ntsc
        } else {
            Standard::Pal
        },
    })
}

fn plugged_in(modules: &Modules) -> Result<Option<CartridgeState>, SnapshotError> {
    const NONE: i32 = -1;
    const ULTIMAX: i32 = -6;
    /// Freezers and fast loaders, which a game can do without once they are switched out.
    const TOOLS: [i32; 7] = [1, 3, 9, 10, 13, 20, 36];

    let slot = modules.read("C64CART", u8::MAX, |&Module { body, .. }| {
        let [game, exrom] = array(body, 5)?.map(|line| line != 0);
        Some((
            i32::from_le_bytes(array(body, 1)?),
            CartridgeLines { exrom, game },
            *body.get(11)?,
        ))
    });
    // With the port empty, the module is one byte long or absent.
    let Ok((number, lines, bank)) = slot else {
        return Ok(None);
    };
    if number == NONE || TOOLS.contains(&number) && !lines.game && !lines.exrom {
        return Ok(None);
    }
    // The plain types have negative numbers.
    let kind = cartridge::kind(number.clamp(0, 0xFFFF) as u16)?;
    // A few registers come first, more of them in later versions.
    let low_banks = |module: &Module, most| {
        let roms = module.body[module.body.len() % ROM_SIZE..].chunks(ROM_SIZE);
        Some((
            roms.take(most).map(cartridge::bank).collect::<Vec<_>>(),
            Vec::new(),
        ))
        .filter(|(banks, _)| !banks.is_empty())
    };
    let (banks, ram) = match kind {
        CartridgeKind::Plain => modules.read("CARTGENERIC", 0, |module| {
            (module.body.len() >= ROM_SIZE)
                .then(|| (vec![cartridge::bank(module.body)], Vec::new()))
        }),
        CartridgeKind::Ocean => modules.read("CARTOCEAN", 1, |module| low_banks(module, 64)),
        CartridgeKind::MagicDesk => modules.read("CARTMAGICD", 0, |module| low_banks(module, 128)),
        CartridgeKind::EasyFlash => modules.read("CARTEF", 0, easyflash),
        _ => Err(SnapshotError::CartridgeType(number)),
    }?;
    let cartridge = cartridge::assemble(String::new(), kind, banks, number == ULTIMAX);
    Ok(Some(CartridgeState {
        cartridge,
        bank,
        lines,
        ram,
    }))
}

/// The jumper and two registers, the RAM, all of ROML and all of ROMH.
fn easyflash(module: &Module) -> Option<(Vec<Bank>, Vec<u8>)> {
    const FLASH: usize = 64 * ROM_SIZE;
    let (ram, roms) = module.body.get(3..3 + 0x100 + 2 * FLASH)?.split_at(0x100);
    let pairs = roms[..FLASH]
        .chunks(ROM_SIZE)
        .zip(roms[FLASH..].chunks(ROM_SIZE));
    let banks = pairs.map(|(low, high)| Bank {
        low: cartridge::rom(low),
        high: cartridge::rom(high),
    });
    Some((banks.collect(), ram.to_vec()))
}
