//! Cartridges, by the memory maps in the Programmer's Reference Guide and each maker's notes.

use std::sync::Arc;

use sidetrack::internals::formats::{self, Content, cartridge::parse_crt};
use sidetrack::internals::hardware::{SidChip, SidModel};
use sidetrack::internals::machine::Machine;
use sidetrack::internals::media::{Bank, Cartridge, CartridgeKind, CartridgeLines};
use sidetrack::internals::recipe::Registers;
use sidetrack::internals::time::{Seconds, Standard};

use crate::common::images::{LINES_8K, cbm80_rom, crt, prg, ultimax_rom};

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

/// What `$8000` and `$A000` show after each access to a CRT, by VICE's manual.
/// An access is a write of a value, or with none a read.
fn shown_after(crt: &[u8], accesses: &[(u16, Option<u8>)]) -> Vec<[u8; 2]> {
    let cartridge = parse_crt(crt).unwrap().unwrap();
    let mut machine = plugged(cartridge.kind, cartridge.lines, cartridge.banks.to_vec());
    machine.poke(0, 0x2F);
    machine.poke(1, 0x37);
    let shown = |&(address, value): &(u16, Option<u8>)| {
        match value {
            Some(value) => machine.poke(address, value),
            None => _ = read(&mut machine, address),
        }
        [0xA000, 0x8000].map(|at| read(&mut machine, at))
    };
    accesses
        .iter()
        .map(shown)
        .map(|[high, low]| [low, high])
        .collect()
}

/// A CRT whose nth chip is full of n, and has the nth of these bank numbers.
fn banked(kind: u16, size: usize, numbers: impl Iterator<Item = u16>) -> Vec<u8> {
    let roms: Vec<_> = numbers
        .zip(0..)
        .map(|(bank, n)| (bank, vec![n; size]))
        .collect();
    let chips: Vec<_> = roms
        .iter()
        .map(|(bank, rom)| (*bank, 0x8000, &rom[..]))
        .collect();
    crt("", kind, LINES_8K, &chips)
}

#[test]
fn each_8k_board_switches_banks_in_its_own_way() {
    let check = |crt: Vec<u8>, accesses: &[(u16, Option<u8>)], expected: &[u8]| {
        let low: Vec<_> = shown_after(&crt, accesses)
            .iter()
            .map(|shown| shown[0])
            .collect();
        assert_eq!(low, expected, "type {}", crt[23]);
    };
    let of = |kind, banks| banked(kind, 0x2000, 0..banks);
    let write = |value| (0xDE00, Some(value));
    check(
        of(60, 64),
        &[write(0x25), write(0x41), write(1)],
        &[0x25, RAM, 1],
    );
    check(of(17, 16), &[(0xDE0B, None), write(2)], &[11, 11]);
    check(of(15, 64), &[(0xDE21, Some(0)), (0xDE02, None)], &[0x21, 2]);
    check(of(55, 16), &[0x80, 0x10, 0x90].map(write), &[1, 2, 3]);
    check(of(57, 8), &[5, 8, 1].map(write), &[5, RAM, RAM]);
    check(of(86, 128), &[write(0x7E), (0xDE02, Some(2))], &[0x7E, RAM]);
    let mut hucky = of(57, 8);
    hucky[26] = 1;
    check(hucky, &[(0xDE00, None), write(2)], &[7, 5]);
    let fun_play = banked(7, 0x2000, (0..16).map(|bank| bank % 8 * 8 + bank / 8));
    check(
        fun_play,
        &[0x08, 0x39, 0x86, 0].map(write),
        &[1, 15, RAM, 0],
    );
}

#[test]
fn the_16k_boards_switch_both_halves() {
    let super_games = [2, 4, 9, 3].map(|value| (0xDF00, Some(value)));
    let shown = shown_after(&banked(8, 0x4000, 0..4), &super_games);
    assert_eq!([shown[0], shown[2], shown[3]], [[2, 2], [1, 1], [1, 1]]);
    assert_eq!(shown[1][0], RAM);
    let desk = shown_after(&banked(85, 0x4000, 0..128), &[(0xDE00, Some(100))]);
    assert_eq!(desk, [[100, 100]]);
}

#[test]
fn zaxxon_switches_romh_by_which_half_of_roml_is_read() {
    let chips = [
        (0, 0x8000, &[7; 0x1000][..]),
        (0, 0xA000, &[0; 0x2000]),
        (1, 0xA000, &[1; 0x2000]),
    ];
    let reads = [0x9123, 0x8123].map(|address| (address, None));
    assert_eq!(
        shown_after(&crt("", 18, LINES_8K, &chips), &reads),
        [[7, 1], [7, 0]]
    );
}

/// By the M93C86's data sheet.
#[test]
fn gmod2s_eeprom_keeps_a_word_once_writing_is_enabled() {
    let mut machine = numbered(CartridgeKind::GMod2, CartridgeLines::ROM_8K, 1);
    let mut exchange = |bits: u32, count: u32| {
        machine.poke(0xDE00, 0);
        (0..count).rev().fold(0_u32, |heard, bit| {
            let pins = 0x40 | ((bits >> bit & 1) as u8) << 4;
            machine.poke(0xDE00, pins);
            machine.poke(0xDE00, pins | 0x20);
            heard << 1 | u32::from(read(&mut machine, 0xDE00) >> 7)
        }) & 0x1_FFFF
    };
    let (write, read) = (0b101 << 26 | 77 << 16 | 0x1234, 0b110 << 26 | 77 << 16);
    exchange(write, 29);
    assert_eq!(exchange(read, 29), 0xFFFF);
    exchange(0b10011 << 8, 13);
    exchange(write, 29);
    assert_eq!(exchange(read, 29), 0x1234);
}

#[test]
fn a_program_with_cbm80_that_is_no_chips_size_runs_in_ram() {
    // INC $8020, and a loop.
    let file = prg(
        0x8000,
        &cbm80_rom(&[0xEE, 0x20, 0x80, 0x4C, 0x0C, 0x80])[..0x30],
    );
    let Ok(Some(Content::Program(program))) = formats::parse(&file, "game".as_ref()) else {
        panic!("not a program");
    };
    let mut machine = Machine::boot(Standard::Pal, &[]).unwrap();
    machine.start(&program).unwrap();
    machine
        .run(machine.clock().cycles(Seconds(1.0)), None)
        .unwrap();
    assert_eq!(machine.ram()[0x8020], file[0x22].wrapping_add(1));
}
