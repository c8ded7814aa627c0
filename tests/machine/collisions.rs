//! Sprite collisions, by Christian Bauer's description of the VIC-II.

use proptest::prelude::*;
use sidetrack::internals::machine::Machine;
use sidetrack::internals::recipe::{Registers, Step};
use sidetrack::internals::time::Cycle;

use crate::screen::still;

const MM: u16 = 0xD01E;
const MD: u16 = 0xD01F;
const FRAME: u64 = 63 * 312;

fn read(machine: &mut Machine, address: u16) -> u8 {
    let [low, high] = address.to_le_bytes();
    machine.load(0xC100, &[0xAD, low, high, 0x4C, 0x00, 0xC0]);
    machine.jump(0xC100, Registers::default());
    crate::step(machine).unwrap();
    machine.cpu.a
}

fn run_frames(machine: &mut Machine, frames: u64) {
    machine
        .run(machine.now() + Cycle(frames * FRAME), None)
        .unwrap();
}

fn after_two_frames(pokes: &[(u16, u8)], register: u16) -> u8 {
    let mut machine = still(pokes);
    read(&mut machine, register);
    run_frames(&mut machine, 2);
    read(&mut machine, register)
}

/// Sprites 0 and 2 as single pixels, at one place in the top border.
const MEETING: [(u16, u8); 6] = [
    (0x0C00, 0x80),
    (0xD000, 100),
    (0xD001, 20),
    (0xD004, 100),
    (0xD005, 20),
    (0xD015, 5),
];

#[test]
fn the_first_look_finds_a_collision_and_a_read_clears_it() {
    let mut machine = still(&MEETING);
    run_frames(&mut machine, 2);
    assert_eq!([MM, MM, MD].map(|at| read(&mut machine, at)), [5, 0, 0]);
}

#[test]
fn the_first_look_finds_only_what_the_beam_has_passed() {
    for (top, expected) in [(120, 5), (200, 0)] {
        let mut machine = still(&MEETING[..5]);
        let run_to_line = |machine: &mut Machine, line| {
            while read(machine, 0xD012) != line {}
        };
        run_to_line(&mut machine, 100);
        for (address, value) in [(0xD001, top), (0xD005, top), (0xD015, 5)] {
            machine.apply(&Step::Poke { address, value }).unwrap();
        }
        run_to_line(&mut machine, 160);
        assert_eq!(read(&mut machine, MM), expected, "at line {top}");
    }
}

#[test]
fn the_machine_that_the_first_profiles_were_written_on_has_none() {
    let mut machine = still(&MEETING);
    machine.apply(&Step::Simplify).unwrap();
    read(&mut machine, MM);
    run_frames(&mut machine, 2);
    assert_eq!(read(&mut machine, MM), 0);
}

#[test]
fn in_multicolour_graphics_the_pair_01_is_background() {
    let scene = [
        (0x0C00, 0x80),
        (0x2000, 0b0001_1011),
        (0xD800, 9),
        (0xD016, 0x18),
    ];
    let hits = [0, 1, 2, 3, 4, 5, 6, 7].map(|x| {
        let sprite = [(0xD000, 24 + x), (0xD001, 50), (0xD015, 1)];
        after_two_frames(&[&scene[..], &sprite].concat(), MD)
    });
    assert_eq!(hits, [0, 0, 0, 0, 1, 1, 1, 1]);
}

#[test]
fn the_interrupt_comes_on_the_line_of_the_collision_and_not_again_until_a_read() {
    let mut machine = still(&[&[(0xD01A, 4), (0xDC0D, 0x7F)], &MEETING[..]].concat());
    // Note the raster in the SID, acknowledge, and leave.
    let handler = [
        0xAD, 0x12, 0xD0, 0x8D, 0x00, 0xD4, 0xA9, 4, 0x8D, 0x19, 0xD0, 0x4C, 0x81, 0xEA,
    ];
    machine.load(0xC200, &handler);
    machine.load(0x0314, &[0x00, 0xC2]);
    machine.cpu.flags.interrupts_masked = false;
    run_frames(&mut machine, 3);
    let lines: Vec<u8> = machine.take_writes().map(|write| write.value).collect();
    // The pixels meet in cycle 26 of line 21, and the handler reads some 40 cycles later.
    assert_eq!(lines, [22]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn sprites_collide_where_they_share_a_pixel(
        rows in any::<[[u8; 3]; 2]>(),
        x in any::<[u8; 2]>().prop_map(|[first, gap]| [first / 2, first / 2 + gap % 50]),
        wide in 0..4_u8,
    ) {
        let mut pokes = vec![(0x07F9, 0x31), (0xD01D, wide), (0xD015, 3)];
        let mut pixels = [0_u128; 2];
        for sprite in 0..2 {
            let place = 0xD000 + 2 * sprite as u16;
            pokes.extend([(place, x[sprite]), (place + 1, 80)]);
            pokes.extend((0x0C00 + 0x40 * sprite as u16..).zip(rows[sprite]));
            let scale = 1 + usize::from(wide >> sprite & 1);
            for pixel in 0..24 * scale {
                let is_set = rows[sprite][pixel / scale / 8] << (pixel / scale % 8) >> 7;
                pixels[sprite] |= u128::from(is_set) << (pixel + usize::from(x[sprite] - x[0]));
            }
        }
        let expected = if pixels[0] & pixels[1] == 0 { 0 } else { 3 };
        prop_assert_eq!(after_two_frames(&pokes, MM), expected);
    }
}
