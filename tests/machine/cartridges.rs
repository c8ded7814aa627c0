//! Cartridges, by the memory maps in the Programmer's Reference Guide and each maker's notes.

use std::sync::Arc;

use sidetrack::album::{SidChip, SidModel};
use sidetrack::machine::Machine;
use sidetrack::media::{Bank, Cartridge, CartridgeKind, CartridgeLines};
use sidetrack::recipe::Registers;
use sidetrack::time::Standard;

use crate::common::images::{cbm80_rom, ultimax_rom};

const RAM: u8 = 0xEE;

fn plugged(kind: CartridgeKind, lines: CartridgeLines, banks: Vec<Bank>) -> Machine {
    let mut machine =
        Machine::boot(Standard::Pal, &[SidChip::built_in(SidModel::Mos6581)]).unwrap();
    machine.load(0x1000, &[RAM; 0xF000]);
    machine.plug(&Cartridge {
        name: String::new(),
        kind,
        lines,
        banks: banks.into(),
    });
    machine
}

/// Bank n's ROML is all n, and its ROMH all $80 + n.
fn numbered(kind: CartridgeKind, lines: CartridgeLines, banks: u8) -> Machine {
    let bank = |number| Bank {
        low: Some(Arc::new([number; 0x2000])),
        high: Some(Arc::new([0x80 + number; 0x2000])),
    };
    plugged(kind, lines, (0..banks).map(bank).collect())
}

fn read(machine: &mut Machine, address: u16) -> u8 {
    let [low, high] = address.to_le_bytes();
    machine.load(0x0200, &[0xAD, low, high]);
    machine.jump(0x0200, Registers::default());
    crate::step(machine).unwrap();
    machine.cpu.a
}

#[test]
fn the_port_banks_a_16k_cartridge_in_and_out() {
    let mut machine = numbered(CartridgeKind::Plain, CartridgeLines::ROM_16K, 1);
    machine.poke(0, 0x2F);
    for (port, expected) in [(0x37, [0, 0x80]), (0x36, [RAM, 0x80]), (0x35, [RAM, RAM])] {
        machine.poke(1, port);
        assert_eq!([0x8000, 0xBFFF].map(|at| read(&mut machine, at)), expected);
    }
}

#[test]
fn a_write_reaches_the_ram_under_a_cartridge_except_in_ultimax_mode() {
    for (lines, expected) in [(CartridgeLines::ROM_8K, 7), (CartridgeLines::ULTIMAX, RAM)] {
        let mut machine = numbered(CartridgeKind::Plain, lines, 1);
        machine.poke(0x8000, 7);
        assert_eq!(
            (read(&mut machine, 0x8000), machine.ram()[0x8000]),
            (0, expected)
        );
    }
}

#[test]
fn a_cartridge_starts_through_cbm80_or_its_own_reset_vector() {
    let chip = |bytes: Vec<u8>| Some(Arc::new(bytes.try_into().unwrap()));
    let low = Bank {
        low: chip(cbm80_rom(&[])),
        high: None,
    };
    let high = Bank {
        low: None,
        high: chip(ultimax_rom(&[])),
    };
    for (lines, bank, entry) in [
        (CartridgeLines::ROM_8K, low, 0x8009),
        (CartridgeLines::ULTIMAX, high, 0xE000),
    ] {
        assert_eq!(
            plugged(CartridgeKind::Plain, lines, vec![bank]).cpu.pc,
            entry
        );
    }
}

#[test]
fn ocean_and_magic_desk_switch_banks_at_de00_and_a_clone_keeps_its_own() {
    let mut ocean = numbered(CartridgeKind::Ocean, CartridgeLines::ROM_16K, 16);
    let mut clone = ocean.clone();
    ocean.poke(0xDE00, 0x85);
    assert_eq!([0x8000, 0xA000].map(|at| read(&mut ocean, at)), [5, 5]);
    assert_eq!(read(&mut clone, 0x8000), 0);

    let mut desk = numbered(CartridgeKind::MagicDesk, CartridgeLines::ROM_8K, 4);
    for (value, expected) in [(3, 3), (0x80, RAM), (5, 1)] {
        desk.poke(0xDE00, value);
        assert_eq!(read(&mut desk, 0x8000), expected);
    }
}

#[test]
fn easyflash_boots_as_ultimax_and_has_banks_modes_and_ram() {
    let mut machine = numbered(CartridgeKind::EasyFlash, CartridgeLines::ULTIMAX, 3);
    assert_eq!(machine.cpu.pc, 0x8080);
    machine.poke(0xDE00, 2);
    machine.poke(0xDE02, 7);
    machine.poke(0xDF10, 42);
    assert_eq!(
        [0x8000, 0xA000, 0xDF10].map(|at| read(&mut machine, at)),
        [2, 0x82, 42]
    );
    machine.poke(0xDE00, 9);
    assert_eq!(read(&mut machine, 0x8000), 0xFF);
    machine.poke(0xDE02, 4);
    assert_eq!(read(&mut machine, 0x8000), RAM);
}
