//! The VIC-20. Expected values are those of Commodore's Programmer's Reference Guide.

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use sidetrack::internals::basic::token;
use sidetrack::internals::chips::via::Via;
use sidetrack::internals::hardware::{Expansion, Hardware, Roms};
use sidetrack::internals::machine::Machine;
use sidetrack::internals::media::{Name, Program};
use sidetrack::internals::recipe::{Registers, Step};
use sidetrack::internals::time::{Cycle, Seconds, Standard};

/// The tape buffer.
const CODE: u16 = 0x033C;
const RTS: u8 = 0x60;
const LOOP: &[u8] = &[0x4C, 0x3C, 0x03];

/// After `SYS828` has been typed at READY, and the code has had a moment.
fn started(standard: Standard, expansion: Expansion, code: &[u8]) -> Machine {
    started_with(&Roms::default(), standard, expansion, code)
}

fn started_with(roms: &Roms, standard: Standard, expansion: Expansion, code: &[u8]) -> Machine {
    let mut machine = Machine::switch_on(standard, &Hardware::Vic20(expansion)).unwrap();
    machine.fit_roms(roms).unwrap();
    let program = Program {
        name: Name::default(),
        address: CODE,
        bytes: code.into(),
    };
    machine.start(&program).unwrap();
    run(&mut machine, 0.2);
    machine
}

fn ready() -> Machine {
    started(Standard::Pal, Expansion::None, &[RTS])
}

fn run(machine: &mut Machine, seconds: f64) {
    let until = machine.now() + machine.clock().cycles(Seconds(seconds));
    machine.run(until, None).unwrap();
}

fn call(machine: &mut Machine, address: u16, a: u8) {
    let registers = Registers { a, x: 0, y: 0 };
    machine.apply(&Step::Call { address, registers }).unwrap();
}

fn peek(machine: &Machine, address: u16) -> u8 {
    let (mut machine, [low, high]) = (machine.clone(), address.to_le_bytes());
    machine.load(0x03F0, &[0xAD, low, high, RTS]);
    call(&mut machine, 0x03F0, 0);
    machine.cpu.a
}

fn word(machine: &Machine, address: u16) -> u16 {
    u16::from_le_bytes([peek(machine, address), peek(machine, address + 1)])
}

fn print(machine: &mut Machine, text: &[u8]) {
    for &code in text {
        call(machine, 0xFFD2, code);
    }
}

fn holding(keys: &str) -> Machine {
    let mut machine = started(Standard::Pal, Expansion::None, LOOP);
    machine.type_keys(&keys.parse().unwrap());
    run(&mut machine, 0.05);
    machine
}

#[test]
fn basic_and_the_screen_move_with_the_expansion() {
    for (expansion, basic, screen, colours, vic, ram) in [
        (
            Expansion::None,
            (0x1001, 0x1E00),
            0x1E00,
            0x9600,
            [150, 240],
            [false, false],
        ),
        (
            Expansion::ThreeK,
            (0x0401, 0x1E00),
            0x1E00,
            0x9600,
            [150, 240],
            [true, false],
        ),
        (
            Expansion::Large,
            (0x1201, 0x8000),
            0x1000,
            0x9400,
            [22, 192],
            [false, true],
        ),
    ] {
        let mut machine = started(Standard::Pal, expansion, &[RTS]);
        assert_eq!((word(&machine, 43), word(&machine, 55)), basic);
        assert_eq!([0x9002, 0x9005].map(|at| peek(&machine, at)), vic);
        print(&mut machine, b"\x93\x1CA");
        assert_eq!([screen, colours].map(|at| peek(&machine, at) & 15), [1, 2]);
        let is_ram = [0x0800, 0x7000].map(|address| {
            machine.poke(address, 0x5A);
            machine.load(address, &[0x5A]);
            peek(&machine, address) == 0x5A
        });
        assert_eq!(is_ram, ram);
    }
}

#[test]
fn the_vic_and_the_vectors_have_their_usual_values() {
    for (standard, origin) in [(Standard::Pal, [12, 38]), (Standard::Ntsc, [5, 25])] {
        let machine = started(standard, Expansion::None, &[RTS]);
        assert_eq!([36864, 36865].map(|at| peek(&machine, at)), origin);
        assert_eq!(
            [36872, 36878, 36879].map(|at| peek(&machine, at)),
            [255, 0, 27]
        );
        assert_eq!(
            [788, 790, 792, 806].map(|at| word(&machine, at)),
            [0xEABF, 0xFED2, 0xFEAD, 0xF27A]
        );
    }
}

#[test]
fn text_wraps_at_22_columns_and_scrolls_after_23_rows() {
    let mut machine = ready();
    print(&mut machine, b"\x93\r\r");
    print(&mut machine, &[b'A'; 22]);
    print(&mut machine, b"B");
    print(&mut machine, &[b'\r'; 19]);
    assert_eq!(machine.ram()[7680 + 65..][..3], [1, 2, 32]);
    print(&mut machine, b"\r");
    assert_eq!(machine.ram()[7680 + 43..][..3], [1, 2, 32]);
}

#[test]
fn a_comma_in_print_moves_to_the_middle_of_the_row() {
    let mut machine = Machine::switch_on(Standard::Pal, &Hardware::Vic20(Expansion::None)).unwrap();
    let text = token::tokenise(b"PRINTCHR$(147)\"A\",\"B\",\"C\"");
    let bytes = [&[1, 1, 10, 0][..], &text, &[0; 3]].concat().into();
    machine
        .start(&Program {
            name: Name::default(),
            address: 0x1001,
            bytes,
        })
        .unwrap();
    run(&mut machine, 0.3);
    assert_eq!(
        [0, 11, 22].map(|place| machine.ram()[7680 + place]),
        [1, 2, 3]
    );
}

#[test]
fn keys_have_their_own_codes() {
    for (keys, code) in [
        ("", 64),
        ("1", 0),
        (",", 29),
        (" ", 32),
        ("a", 17),
        ("{f7}", 63),
    ] {
        assert_eq!(peek(&holding(keys), 197), code, "{keys}");
    }
    assert_eq!(peek(&holding("?"), 631), b'?');
    assert_eq!(peek(&holding("{stop}"), 145), 254);
}

#[test]
fn the_joystick_is_on_both_vias() {
    for (keys, port) in [
        ("", 126),
        ("{up}", 122),
        ("{down}", 118),
        ("{left1}", 110),
        ("{fire}", 94),
    ] {
        assert_eq!(peek(&holding(keys), 37151), port, "{keys}");
    }
    let mut machine = holding("{right}");
    assert_eq!(peek(&machine, 37152), 247);
    machine.poke(37154, 127);
    assert_eq!(peek(&machine, 37152), 119);
}

/// Points the IRQ vector at code that writes to a mirror of the soprano, and goes on to `$EABF`.
const HOOK: &[u8] = &[
    0x78, 0xA9, 0x4B, 0x8D, 0x14, 0x03, 0xA9, 0x03, 0x8D, 0x15, 0x03, 0x58, 0x4C, 0x48, 0x03, 0x8D,
    0x4C, 0x90, 0x4C, 0xBF, 0xEA,
];

#[test]
fn a_hooked_interrupt_comes_sixty_times_a_second_with_or_without_skipping() {
    for (standard, period) in [(Standard::Pal, 18_472), (Standard::Ntsc, 17_035)] {
        let [skipped, executed] = [true, false].map(|skips| {
            let mut machine = started(standard, Expansion::None, HOOK);
            machine.set_idle_skipping(skips);
            machine.take_writes().for_each(drop);
            let (jiffies, busy) = (machine.ram()[162], machine.busy());
            machine
                .run(machine.now() + Cycle(60 * period), None)
                .unwrap();
            assert_eq!(machine.ram()[162] - jiffies, 60);
            assert_eq!((machine.busy() - busy).0 < period * 2, skips);
            machine.take_writes().collect::<Vec<_>>()
        });
        assert_eq!(skipped, executed);
        assert!(
            skipped
                .iter()
                .all(|write| (write.chip, write.register) == (0, 12))
        );
        assert!(
            (skipped[59].cycle - skipped[0].cycle)
                .0
                .abs_diff(59 * period)
                < 3
        );
    }
}

#[test]
fn an_interrupt_takes_222_cycles() {
    let mut machine = holding("");
    while machine.cpu.pc != CODE {
        crate::step(&mut machine).unwrap();
    }
    let mut before = machine.now();
    while machine.cpu.pc == CODE {
        before = machine.now();
        crate::step(&mut machine).unwrap();
    }
    machine.run(before + Cycle(1000), Some(CODE)).unwrap();
    assert_eq!(machine.now() - before, Cycle(222));
}

#[test]
fn a_loop_that_waits_for_the_raster_passes_once_a_frame() {
    // Waits for $9004 to be 100, writes the volume, and waits for it to move on.
    let code = [
        0x78, 0xA9, 100, 0xCD, 0x04, 0x90, 0xD0, 0xFB, 0x8D, 0x0E, 0x90, 0xCD, 0x04, 0x90, 0xF0,
        0xFB, 0xD0, 0xF1,
    ];
    for (standard, line, lines) in [(Standard::Pal, 71, 312), (Standard::Ntsc, 65, 261)] {
        let mut machine = started(standard, Expansion::None, &code);
        machine.take_writes().for_each(drop);
        machine
            .run(machine.now() + Cycle(10 * line * lines), None)
            .unwrap();
        let seen: Vec<_> = (machine.take_writes())
            .map(|write| write.cycle.0 / line % lines)
            .collect();
        assert_eq!(seen, [200; 10]);
    }
}

/// As the 6522's data sheet draws them: N, down to 0, `$FFFF` with the flag, and then timer 1 reloads.
#[test]
fn via_timers_count_through_zero() {
    for (low, flag, expected) in [
        (4, 0x40, [2, 1, 0, 255, 2, 1]),
        (8, 0x20, [2, 1, 0, 255, 254, 253]),
    ] {
        let mut via = Via::default();
        via.write(Cycle(1), 14, 0x80 | flag);
        via.write(Cycle(9), low, 2);
        via.write(Cycle(10), low + 1, 0);
        assert_eq!(via.next_event(), Cycle(14));
        let read = |at, register| via.clone().read(Cycle(at), register, [0xFF; 2]).0;
        assert_eq!([11, 12, 13, 14, 15, 16].map(|at| read(at, low)), expected);
        assert_eq!([13, 14].map(|at| read(at, 13)), [0, 0x80 | flag]);
        via.read(Cycle(15), low, [0xFF; 2]);
        via.run_to(Cycle(100_000));
        assert!(!via.is_interrupting(), "one shot");
    }
}

#[test]
fn the_users_kernal_serves_the_standard_that_it_was_made_for() {
    // From reset: it starts the timer as for PAL, stores that byte, and asks for input.
    let mut kernal = [0; 0x2000];
    kernal[..10].copy_from_slice(&[0xA9, 0x48, 0x8D, 0x25, 0x91, 0x85, 0xFB, 0x20, 0xCF, 0xFF]);
    kernal[0x1FD2..][..3].copy_from_slice(&[0x6C, 0x26, 0x03]);
    kernal[0x1FFC..][..2].copy_from_slice(&[0x00, 0xE0]);
    let mut basic = [0; 0x2000];
    basic[..2].copy_from_slice(&[0x78, 0xE3]);
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a"), kernal).unwrap();
    let error = sidetrack::internals::files::roms::read(folder.path())
        .unwrap_err()
        .to_string();
    assert!(error.contains("VIC-20 KERNAL ROM but no BASIC"), "{error}");
    std::fs::write(folder.path().join("b"), basic).unwrap();
    let roms = sidetrack::internals::files::roms::read(folder.path()).unwrap();
    for (standard, stored) in [(Standard::Pal, 0x48), (Standard::Ntsc, 0)] {
        let mut machine = Machine::switch_on(standard, &Hardware::Vic20(Expansion::None)).unwrap();
        machine.fit_roms(&roms).unwrap();
        assert_eq!(machine.ram()[0xFB], stored);
    }
}

/// A machine with our ROMs, and one with Commodore's.
fn beside_commodores(standard: Standard, expansion: Expansion) -> [Machine; 2] {
    let folder = std::env::var("SIDETRACK_VIC20_ROMS").expect("SIDETRACK_VIC20_ROMS");
    let roms = sidetrack::internals::files::roms::read(folder.as_ref()).unwrap();
    let pair = [Roms::default(), roms].map(|roms| started_with(&roms, standard, expansion, LOOP));
    assert_ne!(word(&pair[0], 0xC004), word(&pair[1], 0xC004));
    pair
}

#[test]
#[ignore = "needs Commodore's ROMs in SIDETRACK_VIC20_ROMS"]
fn set_up_and_keys_agree_with_commodores_roms() {
    let chips = (0x9000..0x9010).filter(|at| ![0x9003, 0x9004].contains(at));
    let vias = [
        0x9111, 0x9113, 0x911B, 0x911C, 0x911E, 0x9120, 0x9122, 0x9126, 0x9127, 0x912E,
    ];
    let variables = [43, 44, 55, 56, 642, 644, 646, 648]
        .into_iter()
        .chain(0x314..0x334);
    let addresses: Vec<u16> = chips.chain(vias).chain(variables).collect();
    for standard in [Standard::Pal, Standard::Ntsc] {
        for expansion in [Expansion::None, Expansion::ThreeK, Expansion::Large] {
            let [ours, theirs] = beside_commodores(standard, expansion);
            let differing: Vec<_> = (addresses.iter())
                .map(|&at| (at, peek(&ours, at), peek(&theirs, at)))
                .filter(|(_, ours, theirs)| ours != theirs)
                .collect();
            assert_eq!(differing, []);
        }
    }
    let pair = beside_commodores(Standard::Pal, Expansion::None);
    let named = [
        "{f1}",
        "{f4}",
        "{f5}",
        "{f7}",
        "{home}",
        "{del}",
        "{cursor-up}",
        "{cursor-right}",
        "\n",
        "£",
    ];
    let plain = (' '..='_').filter(|&key| key != '\\').map(String::from);
    for keys in plain.chain(named.map(String::from)) {
        let [ours, theirs] = pair.clone().map(|mut machine| {
            machine.type_keys(&keys.parse().unwrap());
            run(&mut machine, 0.05);
            [197, 198, 631, 653].map(|at| machine.ram()[at])
        });
        assert_eq!(ours, theirs, "{keys}");
    }
}

#[test]
#[ignore = "needs Commodore's ROMs in SIDETRACK_VIC20_ROMS"]
fn printing_agrees_with_commodores_roms() {
    let pair = beside_commodores(Standard::Pal, Expansion::None);
    let codes = b"\r\r\r\x11\x11\x11\x91\x1D\x9D\x12\x92\x13\x1CAAB\xD1\xA6 ";
    let runs = prop::collection::vec((prop::sample::select(&codes[..]), 1..24_usize), 1..40);
    let outcome = TestRunner::new(super::seeded()).run(&runs, |runs| {
        let [ours, theirs] = pair.clone().map(|mut machine| {
            print(&mut machine, b"\x93");
            for &(code, count) in &runs {
                print(&mut machine, &vec![code; count]);
            }
            machine.ram()[7680..8186].to_vec()
        });
        prop_assert!(ours == theirs);
        Ok(())
    });
    outcome.unwrap();
}
