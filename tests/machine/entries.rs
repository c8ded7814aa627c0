//! The C64's entries inside the KERNAL and BASIC, by what the published memory maps say that they do.

use sidetrack::internals::formats::cartridge::parse_crt;
use sidetrack::internals::hardware::{SidChip, SidModel};
use sidetrack::internals::machine::{Fault, Machine};
use sidetrack::internals::time::Standard;

use crate::common::images::{LINES_8K, cbm80_rom, crt};
use crate::firmware::{call, name_file, run, running, started, with_disk};

const SCREEN: usize = 0x0400;
const STAY: &[u8] = b"\x18\x90\xFE";

fn jsr(addresses: &[u16]) -> Vec<u8> {
    let call = |address: &u16| [0x20, *address as u8, (address >> 8) as u8];
    addresses.iter().flat_map(call).collect()
}

fn at_ready() -> Machine {
    running(&[0x60])
}

fn rom(machine: &Machine, address: u16, length: u16) -> Vec<u8> {
    (address..address + length)
        .map(|at| machine.peek(at))
        .collect()
}

#[test]
fn a_cartridges_quick_reset_finds_the_standard_and_the_top_of_memory() {
    // Clears pages 0, 2 and 3, and then LDX #0, LDY #$A0.
    let clear = b"\xA9\0\xA8\x99\x02\0\x99\0\x02\x99\0\x03\xC8\xD0\xF4\xA2\0\xA0\xA0";
    let quick = |rest: &[u16]| [&jsr(&[0xFDA3]), &clear[..], &jsr(rest)].concat();
    for (code, top) in [
        (jsr(&[0xFDA3, 0xFD50, 0xFD15, 0xFF5B]), 0x80),
        (quick(&[0xFD8C, 0xFD15, 0xFF81]), 0xA0),
        (quick(&[0xFD8D, 0xFD15, 0xE5A0, 0xE51B, 0xFF5E]), 0xA0),
    ] {
        for (standard, is_pal) in [(Standard::Pal, 1), (Standard::Ntsc, 0)] {
            let rom = cbm80_rom(&[&code, &b"\x58"[..], STAY].concat());
            let cartridge = parse_crt(&crt("", 0, LINES_8K, &[(0, 0x8000, &rom)]));
            let mut machine =
                Machine::boot(standard, &[SidChip::built_in(SidModel::Mos6581)]).unwrap();
            machine.plug(&cartridge.unwrap().unwrap());
            run(&mut machine, 0.2).unwrap();
            let before = machine.ram()[0xA2];
            run(&mut machine, 3.0).unwrap();
            let ram = machine.ram();
            assert_eq!([ram[0x02A6], ram[0x0284], ram[0x0288]], [is_pal, top, 4]);
            assert!(
                (ram[0xA2] - before).abs_diff(180) <= 1,
                "60 jiffies a second"
            );
        }
    }
}

#[test]
fn every_routine_of_the_memory_maps_returns() {
    const ROUTINES: &[u16] = &[
        0xA3FB, 0xA408, 0xA533, 0xA613, 0xA68E, 0xA81D, 0xA82C, 0xA8F8, 0xA906, 0xA909, 0xA96B,
        0xAAD7, 0xAB3B, 0xAB3F, 0xAB45, 0xAB47, 0xABB5, 0xAD8D, 0xB391, 0xB526, 0xB849, 0xB8F7,
        0xBAE2, 0xBAFE, 0xBBC7, 0xBBCA, 0xBC0C, 0xBC0F, 0xBC2B, 0xBC39, 0xBC3C, 0xBC44, 0xBC49,
        0xBC58, 0xBC5B, 0xBCCC, 0xBDC2, 0xBDCD, 0xBDD7, 0xBDDD, 0xBF71, 0xBFB4, 0xBFED, 0xE097,
        0xE0BE, 0xE10C, 0xE124, 0xE264, 0xE26B, 0xE2B4, 0xE30E, 0xE3BF, 0xE453, 0xE4DA, 0xE4E0,
        0xE500, 0xE505, 0xE50A, 0xE50C, 0xE510, 0xE513, 0xE518, 0xE51B, 0xE534, 0xE536, 0xE544,
        0xE566, 0xE56C, 0xE59A, 0xE5A0, 0xE5A8, 0xE5AA, 0xE5AB, 0xE5B4, 0xE684, 0xE68E, 0xE6B6,
        0xE701, 0xE716, 0xE87C, 0xE8CB, 0xE8EA, 0xE965, 0xE9C8, 0xE9E0, 0xE9F0, 0xE9FF, 0xEA13,
        0xEA1C, 0xEA24, 0xEA87, 0xEAE0, 0xEB42, 0xEB48, 0xED09, 0xED0C, 0xED11, 0xED36, 0xED40,
        0xEDB9, 0xEDBE, 0xEDC7, 0xEDCC, 0xEDDD, 0xEDEF, 0xEDFE, 0xEE03, 0xEE13, 0xEE85, 0xEE8E,
        0xEE97, 0xEEA0, 0xEEA9, 0xEEB3, 0xF0A4, 0xF12B, 0xF12F, 0xF13E, 0xF142, 0xF155, 0xF156,
        0xF1CA, 0xF20E, 0xF250, 0xF291, 0xF2F2, 0xF30F, 0xF314, 0xF31F, 0xF32F, 0xF333, 0xF5AF,
        0xF5C1, 0xF5D2, 0xF642, 0xF68F, 0xF69B, 0xF6BC, 0xF6DD, 0xF6E1, 0xF6E4, 0xF6EA, 0xF6ED,
        0xF6EF, 0xF6F2, 0xF6FA, 0xFD02, 0xFD15, 0xFD50, 0xFD88, 0xFD8C, 0xFD90, 0xFD9A, 0xFDA3,
        0xFDDD, 0xFDF9, 0xFE00, 0xFE07, 0xFE18, 0xFE1C, 0xFE21, 0xFE25, 0xFE27, 0xFE2D, 0xFE34,
        0xFF40, 0xFF5B, 0xFF5E, 0xFF6E,
    ];
    let mut ready = at_ready();
    // The accumulator holds 0, and $E4E0's wait is over.
    ready.load(0x61, &[0; 6]);
    ready.load(0x91, &[0x7E]);
    for &routine in ROUTINES {
        let outcome = call(&mut ready.clone(), routine, [8, 8, 8]);
        assert!(outcome.is_ok(), "${routine:04X}: {outcome:?}");
    }
}

#[test]
fn a_handler_may_leave_through_the_nop_inside_the_keyboard_scans_call() {
    // LDA #$7D, STA $0314: the interrupt now goes to $EA7D.
    let mut machine = running(b"\xA9\x7D\x8D\x14\x03\x60");
    assert_eq!(run(&mut machine, 0.1), Ok(()));
}

#[test]
fn the_middle_of_an_instruction_or_a_table_is_a_fault_that_names_it() {
    for entry in [
        0xFFD3, 0xFFD4, 0xFF85, 0xEA32, 0xFD31, 0xECF1, 0xEB81, 0xA000,
    ] {
        let outcome = call(&mut at_ready(), entry, [0; 3]);
        let is_named =
            matches!(outcome, Err(Fault::MissingRom { address, .. }) if address == entry);
        assert!(is_named, "${entry:04X}: {outcome:?}");
    }
}

/// From the Programmer's Reference Guide: the keyboard's matrix, PETSCII, and the VIC-II's registers.
#[test]
fn the_tables_that_programs_read_are_there() {
    let machine = at_ready();
    assert_eq!(rom(&machine, 0xEB89, 8), b"3WA4ZSE\x01");
    assert_eq!(rom(&machine, 0xEBCA, 8), b"#\xD7\xC1$\xDA\xD3\xC5\x01");
    assert_eq!(
        rom(&machine, 0xEC0B, 8),
        b"\x96\xB3\xB0\x97\xAD\xAE\xB1\x01"
    );
    assert_eq!(
        rom(&machine, 0xEC80, 8),
        b"\x1C\x17\x01\x9F\x1A\x13\x05\xFF"
    );
    assert_eq!(rom(&machine, 0xE8DA, 4), [144, 5, 28, 159]);
    assert_eq!(rom(&machine, 0xECB9 + 0x20, 4), [14, 6, 1, 2]);
    assert_eq!(rom(&machine, 0xA09E, 6), b"EN\xC4FO\xD2");
    assert_eq!(rom(&machine, 0xFD10, 5), b"\xC3\xC2\xCD80");
    assert_eq!(rom(&machine, 0xE3A2, 6), machine.ram()[0x73..0x79]);
}

#[test]
fn the_errors_entries_give_their_numbers() {
    for (number, entry) in (1..=9).zip((0xF6FB..).step_by(3)) {
        let mut machine = at_ready();
        assert_eq!(call(&mut machine, entry, [0; 3]), Ok(number));
        assert!(machine.cpu.flags.carry);
    }
}

#[test]
fn a_routine_on_loads_vector_may_hand_back_past_its_first_steps() {
    for entry in [0xF4A7, 0xF4AB, 0xF4B8] {
        let mut machine = with_disk();
        name_file(&mut machine, b"LEVEL1", 1);
        call(&mut machine, entry, [0xFF, 0, 0]).unwrap();
        assert_eq!(machine.ram()[0xC000..0xC003], [7, 8, 9]);
    }
}

#[test]
fn a_loader_may_begin_an_open_itself_and_have_the_name_sent() {
    let mut machine = with_disk();
    name_file(&mut machine, b"LEVEL1", 2);
    // LISTEN, SECOND, the name, TALK and TKSA.
    for (entry, a) in [
        (0xFFB1, 8),
        (0xFF93, 0xF2),
        (0xF3F6, 0),
        (0xFFB4, 8),
        (0xFF96, 0x62),
    ] {
        call(&mut machine, entry, [a, 0, 0]).unwrap();
    }
    let bytes = [(); 3].map(|()| call(&mut machine, 0xFFA5, [0; 3]).unwrap());
    assert_eq!(bytes, [0x00, 0xC0, 7]);
}

#[test]
fn a_call_that_strays_between_save_and_rdtim_reads_the_clock() {
    let mut machine = at_ready();
    machine.load(0xA0, &[0, 0, 42]);
    assert_eq!(call(&mut machine, 0xFFDA, [0; 3]), Ok(42));
}

#[test]
fn the_known_pokes_turn_the_stop_key_off() {
    for (low, is_stopped) in [(237, true), (225, false), (234, false), (239, false)] {
        let line = format!("\u{97}808,{low}:\u{89}10");
        let mut machine = started(&Vec::from_iter(line.chars().map(|code| code as u8)), &[]);
        run(&mut machine, 0.2).unwrap();
        machine
            .apply(&sidetrack::internals::recipe::Step::Keys(
                "{stop 0.2}".parse().unwrap(),
            ))
            .unwrap();
        run(&mut machine, 0.5).unwrap();
        assert_eq!(machine.is_at_prompt(), is_stopped, "{low}");
    }
}

#[test]
fn a_jump_to_the_warm_start_is_no_brk() {
    let machine = running(b"\x4C\x66\xFE");
    assert!(machine.is_at_prompt());
    let outcome = run(&mut started(b"\x9E2304", &[0]), 0.1);
    assert!(matches!(
        outcome,
        Err(Fault::Break {
            address: 0x0900,
            ..
        })
    ));
}

#[test]
fn machine_code_reads_strings_and_variables_from_its_sys_line() {
    // Prints a string, and then stores the length of a string variable at $C000.
    let code = [
        &jsr(&[0xE544, 0xAEFD, 0xAD9E, 0xAB21, 0xAEFD, 0xB08B])[..],
        b"\xA0\0\xB1\x47\x8D\0\xC0",
        STAY,
    ];
    let mut machine = started(b"A$\xB2\"XYZ\":\x9E2304,\"AB\"\xAAA$,A$", &code.concat());
    run(&mut machine, 0.3).unwrap();
    assert_eq!(machine.ram()[SCREEN..SCREEN + 6], [1, 2, 24, 25, 26, 32]);
    assert_eq!(machine.ram()[0xC000], 3);
}

#[test]
fn machine_code_makes_a_string_of_its_own_text() {
    let code = [
        &jsr(&[0xE544])[..],
        b"\xA9\0\xA0\xC0",
        &jsr(&[0xB487, 0xAB21]),
        STAY,
    ];
    let mut machine = started(b"\x9E2304", &code.concat());
    machine.load(0xC000, b"AB\0");
    run(&mut machine, 0.3).unwrap();
    assert_eq!(machine.ram()[SCREEN..SCREEN + 3], [1, 2, 32]);
}

#[test]
fn machine_code_prints_a_counted_text() {
    // Points $22 at $C000, and prints two characters by X and then one by A.
    let code = [
        &jsr(&[0xE544])[..],
        b"\xA9\0\x85\x22\xA9\xC0\x85\x23\xA2\x02",
        &jsr(&[0xAB25]),
        b"\xA9\x01",
        &jsr(&[0xAB24]),
        STAY,
    ];
    let mut machine = started(b"\x9E2304", &code.concat());
    machine.load(0xC000, b"ABC");
    run(&mut machine, 0.3).unwrap();
    assert_eq!(machine.ram()[SCREEN..SCREEN + 4], [1, 2, 1, 32]);
}

#[test]
fn machine_code_calculates_and_carries_out_statements() {
    // The root of 144 is printed, and then PRINT takes the rest of the line.
    let code = [
        &jsr(&[0xE544])[..],
        b"\xA9\0\xA0\x90",
        &jsr(&[0xB391, 0xBF71, 0xBDD7, 0xAEFD, 0xAAA0]),
        STAY,
    ];
    let mut machine = started(b"\x9E2304,\"A\"", &code.concat());
    run(&mut machine, 0.3).unwrap();
    assert_eq!(machine.ram()[SCREEN..SCREEN + 3], [b'1', b'2', 1]);
}

#[test]
fn a_jump_through_the_word_that_spells_a_cartridges_start_arrives() {
    let mut machine = started(b"\x9E2304", b"\x6C\x2A\xFC");
    machine.load(0x8009, &[b"\xEE\0\xC0", STAY].concat());
    let before = machine.ram()[0xC000];
    run(&mut machine, 0.1).unwrap();
    assert_eq!(machine.ram()[0xC000], before.wrapping_add(1));
}
