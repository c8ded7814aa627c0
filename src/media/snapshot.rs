//! The state of a whole C64 at one moment.

use std::sync::Arc;

use super::{Cartridge, CartridgeLines};
use crate::hardware::map::MEMORY_SIZE;
use crate::hardware::{RareVic, SidModel};
use crate::time::Standard;

/// A machine stopped between two instructions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    pub cpu: CpuState,
    /// As written to `$00`.
    pub port_direction: u8,
    /// As written to `$01`.
    pub port_data: u8,
    pub ram: Arc<[u8; MEMORY_SIZE]>,
    pub colour_ram: Arc<[u8; 0x400]>,
    pub standard: Standard,
    /// Its video chip, if that is not the usual one for the standard.
    pub rare_vic: Option<RareVic>,
    /// As last written, from `$D400`.
    pub sid_registers: [u8; 0x20],
    /// Old snapshots do not say.
    pub sid_model: Option<SidModel>,
    pub cias: [CiaState; 2],
    pub vic: VicState,
    pub cartridge: Option<CartridgeState>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CpuState {
    pub a: u8,
    pub x: u8,
    pub y: u8,
    pub sp: u8,
    pub pc: u16,
    pub status: u8,
}

/// The registers of a CIA. In each pair, A comes before B.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CiaState {
    pub ports: [u8; 2],
    pub directions: [u8; 2],
    pub counters: [u16; 2],
    pub latches: [u16; 2],
    pub controls: [u8; 2],
    /// Tenths, seconds, minutes and hours, as the registers hold them.
    pub time_of_day: [u8; 4],
    pub serial: u8,
    pub interrupt_mask: u8,
    /// The sources that have fired and not been read.
    pub interrupt_flags: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VicState {
    /// As last written, from `$D000`. `$D01A` is the interrupt mask.
    pub registers: [u8; 0x40],
    pub raster_line: u16,
    /// Within the line, from 0.
    pub raster_cycle: u8,
    pub raster_compare: u16,
    /// The low four bits of `$D019`.
    pub interrupt_flags: u8,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CartridgeState {
    pub cartridge: Cartridge,
    pub bank: u8,
    /// The lines as they are now.
    pub lines: CartridgeLines,
    /// An EasyFlash's 256 bytes at `$DF00`; otherwise empty.
    pub ram: Vec<u8>,
}
