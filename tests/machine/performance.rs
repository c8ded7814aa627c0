//! Recipes whose play routine the host calls, and the board under them.

use sidetrack::internals::machine::{Fault, Machine};
use sidetrack::internals::recipe::{Playback, Registers, Step};
use sidetrack::internals::time::{Cycle, Standard};

use crate::{gaps, perform, tune, written};

/// `STA $D400`, `RTS`
const STORE: &[u8] = &[0x8D, 0x00, 0xD4, 0x60];

fn call(address: u16, a: u8) -> Step {
    Step::Call {
        address,
        registers: Registers {
            a,
            ..Registers::default()
        },
    }
}

fn play(address: u16, calls_per_frame: u8) -> Playback {
    Playback::Play {
        address,
        rate: sidetrack::internals::recipe::Rate::PerFrame(calls_per_frame),
        takes_nmi: false,
    }
}

#[test]
fn a_frame_is_one_tick_however_many_calls_it_takes() {
    let screen_off = Step::Poke {
        address: 0xD011,
        value: 0,
    };
    let log = perform(
        &tune(
            &[(0x1000, STORE)],
            vec![screen_off, call(0x1000, 7)],
            play(0x1000, 2),
        ),
        0.055,
    )
    .unwrap();
    assert_eq!(
        written(&log, 0),
        [(0, 7), (1, 0), (1, 0), (2, 0), (2, 0), (3, 0), (3, 0)]
    );
    assert!(gaps(&log, 0)[0] < 100);
    assert_eq!(gaps(&log, 0)[3..], [19656 / 2; 3]);
}

#[test]
fn a_call_that_unmasks_interrupts_takes_none() {
    // The IRQ vector leads to a JAM. Play is CLI, NOP, NOP, RTS.
    let blocks: crate::Blocks = &[
        (0x0314, &[0, 0x20]),
        (0x2000, &[0x02]),
        (0x1000, &[0x58, 0xEA, 0xEA, 0x60]),
    ];
    assert_eq!(
        perform(&tune(blocks, vec![], play(0x1000, 1)), 0.99)
            .unwrap()
            .ticks
            .len(),
        50
    );
}

#[test]
fn a_call_that_never_returns_runs_out_of_budget() {
    let stuck = tune(
        &[(0x1000, &[0x4C, 0x00, 0x10])],
        vec![call(0x1000, 0)],
        play(0x1000, 1),
    );
    let fault = perform(&stuck, 100.0).unwrap_err();
    assert_eq!(
        fault.to_string(),
        "the routine at $1000 had not returned after 0:30.0"
    );
}

#[test]
fn a_gap_in_the_rom_is_named() {
    let fault = |code| perform(&tune(&[(0x1000, code)], vec![], play(0x1000, 1)), 1.0).unwrap_err();
    assert!(matches!(
        fault(&[0x20, 0xF0, 0xA1]),
        Fault::MissingRom {
            address: 0xA1F0,
            ..
        }
    ));
    assert!(matches!(
        fault(&[0x20, 0x00, 0xE1]),
        Fault::MissingRom {
            address: 0xE100,
            ..
        }
    ));
}

/// What a load from an address gives after some writes.
fn read_after(writes: &[(u16, u8)], address: u16) -> u8 {
    let mut machine = Machine::boot(Standard::Pal, &[]).unwrap();
    let [low, high] = address.to_le_bytes();
    machine.load(0x1000, &[0xAD, low, high]);
    for &(address, value) in writes {
        machine.poke(address, value);
    }
    machine.jump(0x1000, Registers::default());
    crate::step(&mut machine).unwrap();
    machine.cpu.a
}

#[test]
fn writes_pass_through_rom_but_not_through_io() {
    assert_ne!(read_after(&[(0xE000, 0x5A)], 0xE000), 0x5A);
    assert_eq!(read_after(&[(0xE000, 0x5A), (1, 0x35)], 0xE000), 0x5A);
    assert_eq!(
        read_after(
            &[(1, 0x34), (0xD020, 0x5A), (1, 0x37), (0xD020, 1), (1, 0x34)],
            0xD020
        ),
        0x5A
    );
}

#[test]
fn the_port_and_colour_ram_read_as_their_wiring_makes_them() {
    assert_eq!(
        [read_after(&[], 0), read_after(&[], 1) & 0x3F],
        [0x2F, 0x37]
    );
    assert_eq!(read_after(&[(1, 0), (0, 0)], 1), 0x17);
    assert_eq!(read_after(&[(0x3FFF, 0xA0), (0xD800, 0x5C)], 0xD800), 0xAC);
}

#[test]
fn the_jiffy_clock_counts_sixty_a_second() {
    for standard in [Standard::Pal, Standard::Ntsc] {
        let mut machine = Machine::boot(standard, &[]).unwrap();
        machine.load(0x1000, &[0x58, 0x4C, 0x01, 0x10]);
        machine.jump(0x1000, Registers::default());
        let five_seconds = Cycle(5 * u64::from(machine.clock().cycles_per_second) + 5000);
        machine.run(machine.now() + five_seconds, None).unwrap();
        assert_eq!(machine.ram()[0xA0..0xA3], [0, 1, 44]);
        assert!(machine.busy().0 < machine.now().0 / 10);
    }
}

#[test]
fn a_halting_drive_counts_frames_while_its_steps_make_the_sound() {
    // STA $D400, wait for line $100 and then for line 0, STA $D400, JAM
    let code = [
        0x8D, 0x00, 0xD4, 0x2C, 0x11, 0xD0, 0x10, 0xFB, 0x2C, 0x11, 0xD0, 0x30, 0xFB, 0x8D, 0x00,
        0xD4, 0x02,
    ];
    let steps = vec![
        Step::Copy {
            from: 0x1000,
            to: 0x2000,
            length: 17,
        },
        Step::RunTo {
            address: 0x2000,
            registers: Registers {
                a: 9,
                ..Registers::default()
            },
            until: 0x2010,
        },
    ];
    let log = perform(&tune(&[(0x1000, &code)], steps, Playback::Halt), 0.1).unwrap();
    assert_eq!(written(&log, 0), [(1, 9), (2, 9)]);
    assert_eq!(log.ticks.len(), 6);
}

#[test]
fn after_a_call_a_free_machine_idles_and_takes_interrupts() {
    // Points $0314 at $1100, which stores A and goes on to the KERNAL's handler.
    let hook = [
        0xA9, 0x00, 0x8D, 0x14, 0x03, 0xA9, 0x11, 0x8D, 0x15, 0x03, 0x60,
    ];
    let handler = [0x8D, 0x00, 0xD4, 0x4C, 0x31, 0xEA];
    let blocks = [(0x1000, &hook[..]), (0x1100, &handler[..])];
    let log = perform(&tune(&blocks, vec![call(0x1000, 0)], Playback::Free), 1.0).unwrap();
    assert!(written(&log, 0).len().abs_diff(60) <= 1);
}
