use proptest::collection::vec;
use proptest::prelude::*;
use sidetrack::internals::formats::Content;
use sidetrack::internals::media::{Cartridge, CartridgeKind, CartridgeLines};

use super::{CODE, is_other_type, open, refusal, seeded};
use crate::common::images::{LINES_8K, LINES_16K, LINES_ULTIMAX, cbm80_rom, crt, prg, ultimax_rom};

#[track_caller]
fn cartridge(bytes: &[u8]) -> Cartridge {
    let Content::Cartridge(cartridge) = open(bytes) else {
        panic!("not a cartridge")
    };
    cartridge
}

/// The last byte of each bank's ROML and ROMH.
fn ends(cartridge: &Cartridge) -> Vec<[Option<u8>; 2]> {
    let banks = cartridge.banks.iter();
    banks
        .map(|bank| [&bank.low, &bank.high].map(|rom| Some(rom.as_ref()?[0x1FFF])))
        .collect()
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn banks_come_back_in_order(fills in vec(any::<u8>(), 1..=64), kind in prop::sample::select(&[5, 19, 32][..])) {
        let roms: Vec<_> = fills.iter().map(|&fill| [fill; 0x2000]).collect();
        let address = |bank| if kind == 5 && bank >= 16 { 0xA000 } else { 0x8000 };
        let mut chips: Vec<_> = (0..).zip(&roms).map(|(bank, rom)| (bank, address(bank), &rom[..])).collect();
        chips.reverse();
        let expected: Vec<_> = fills.iter().map(|&fill| [Some(fill), None]).collect();
        prop_assert_eq!(ends(&cartridge(&crt("", kind, LINES_8K, &chips))), expected);
    }
}

#[test]
fn a_crt_gives_its_lines_and_chips() {
    let both = [[1; 0x2000], [2; 0x2000]].concat();
    for (lines, address, rom, asserted, expected) in [
        (
            LINES_8K,
            0x8000,
            &both[..0x2000],
            CartridgeLines::ROM_8K,
            [Some(1), None],
        ),
        (
            LINES_16K,
            0x8000,
            &both,
            CartridgeLines::ROM_16K,
            [Some(1), Some(2)],
        ),
        (
            LINES_ULTIMAX,
            0xF000,
            &both[..0x1000],
            CartridgeLines::ULTIMAX,
            [None, Some(1)],
        ),
    ] {
        let mut image = crt("Game", 0, lines, &[(0, address, rom)]);
        for header_length in [0x40, 0x20] {
            image[19] = header_length;
            let cartridge = cartridge(&image);
            assert_eq!(
                (cartridge.lines, ends(&cartridge)),
                (asserted, vec![expected])
            );
            assert_eq!(cartridge.name, "Game");
        }
    }
    let flash = cartridge(&crt("", 32, LINES_ULTIMAX, &[(1, 0xA000, &[3; 0x2000])]));
    assert_eq!(
        (flash.kind, flash.lines),
        (CartridgeKind::EasyFlash, CartridgeLines::ULTIMAX)
    );
    assert_eq!(ends(&flash), [[None, None], [None, Some(3)]]);
}

#[test]
fn an_8k_crt_with_its_lines_swapped_is_no_ultimax() {
    let image = crt("", 0, LINES_ULTIMAX, &[(0, 0x8000, &cbm80_rom(CODE))]);
    assert_eq!(cartridge(&image).lines, CartridgeLines::ROM_8K);
}

#[test]
fn a_crt_that_cannot_run_says_why() {
    let with = |kind, bank| crt("", kind, LINES_8K, &[(bank, 0x8000, &[0; 0x2000])]);
    assert!(refusal(&with(62, 0)).contains("GMod3"));
    assert!(refusal(&with(999, 0)).contains("type 999"));
    assert!(refusal(&with(19, 0xFFFF)).contains("bank 65535"));
    assert!(refusal(&[b"VIC20 CARTRIDGE ", &with(0, 0)[16..]].concat()).contains("VIC-20"));
    for length in [16, 64, 66, 79, 8000] {
        assert!(
            refusal(&with(0, 0)[..length]).contains("cut short"),
            "{length}"
        );
    }
}

#[test]
fn a_raw_dump_equals_its_crt_with_or_without_a_load_address() {
    let rom_16k = [cbm80_rom(CODE), vec![2; 0x2000]].concat();
    for (lines, address, rom) in [
        (LINES_8K, 0x8000, cbm80_rom(CODE)),
        (LINES_16K, 0x8000, rom_16k),
        (LINES_ULTIMAX, 0xE000, ultimax_rom(CODE)),
    ] {
        let expected = cartridge(&crt("", 0, lines, &[(0, address, &rom)]));
        assert!(cartridge(&rom) == expected && cartridge(&prg(address, &rom)) == expected);
    }
    assert!(is_other_type(&[0xFF; 0x2000]));
}
