use proptest::prelude::*;
use sidetrack::internals::formats::Content;
use sidetrack::internals::hardware::SidModel;
use sidetrack::internals::media::{CartridgeLines, CpuState, Snapshot};
use sidetrack::internals::time::Standard;

use super::{CODE, open, refusal, seeded};
use crate::common::images::{Vsf, cbm80_rom};

#[track_caller]
fn snapshot(file: &Vsf) -> Box<Snapshot> {
    let Content::Snapshot(snapshot) = open(&file.bytes()) else {
        panic!("not a snapshot")
    };
    snapshot
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn every_layout_gives_the_same_machine(
        [x64sc, old, ntsc]: [bool; 3],
        [a, x, y, sp, status, port]: [u8; 6],
        pc in 0..0xFF00_u16,
        raster_line in 0..263_u16,
        sid: [u8; 32],
    ) {
        let machine = if x64sc { "C64SC" } else { "C64" };
        let mut file = Vsf { machine, old, ntsc, a, x, y, sp, status, port, raster_line, sid, sid_8580: true, ..Vsf::running(pc, CODE) };
        file.vic[0x11..0x13].copy_from_slice(&[0x9B, 0x05]);
        file.colour_ram[0x3FF] = 7;
        file.cias[1][13..].copy_from_slice(&[1, 0x11, 8, 0x25, 0x40, 0xFF, 0x04, 0x81]);
        let read = snapshot(&file);
        prop_assert_eq!(read.cpu, CpuState { a, x, y, sp, pc, status });
        prop_assert!(read.ram[..] == file.ram && read.colour_ram[..] == file.colour_ram);
        prop_assert_eq!((read.port_data, read.port_direction), (port, 0x2F));
        prop_assert_eq!(read.standard, if ntsc { Standard::Ntsc } else { Standard::Pal });
        prop_assert_eq!((read.sid_registers, read.sid_model), (sid, (!old).then_some(SidModel::Mos8580)));
        prop_assert_eq!((read.vic.raster_line, read.vic.raster_compare), (raster_line, 0x105));
        let cia = read.cias[1];
        prop_assert_eq!((cia.interrupt_mask, cia.controls, cia.latches, cia.interrupt_flags), (1, [0x11, 8], [0x4025, 0x04FF], 1));
    }
}

#[test]
fn a_snapshot_keeps_its_cartridge() {
    let rom = cbm80_rom(CODE);
    let state = snapshot(&Vsf {
        cartridge: Some(rom.clone()),
        ..Vsf::default()
    })
    .cartridge
    .unwrap();
    assert_eq!(state.lines, CartridgeLines::ROM_8K);
    assert_eq!(state.cartridge.banks[0].low.as_ref().unwrap()[..], rom);
}

#[test]
fn a_snapshot_that_is_cut_or_of_another_machine_says_so() {
    assert!(
        refusal(
            &Vsf {
                machine: "C128",
                ..Vsf::default()
            }
            .bytes()
        )
        .contains("C128")
    );
    let whole = Vsf::default().bytes();
    for length in (19..200).chain((200..whole.len()).step_by(499)) {
        assert!(refusal(&whole[..length]).contains("cut short"), "{length}");
    }
}
