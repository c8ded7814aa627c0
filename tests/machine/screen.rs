//! The picture, by the Programmer's Reference Guide and Christian Bauer's description of the VIC-II.

use sidetrack::internals::hardware::{Computer, Expansion, Hardware, SidModel};
use sidetrack::internals::machine::Machine;
use sidetrack::internals::picture::{CharacterSet, Picture};
use sidetrack::internals::recipe::Registers;
use sidetrack::internals::time::Standard;

/// Where the graphics begin in a PAL picture. A sprite is there at X = 24 and Y = 50.
const LEFT: usize = 32;
const TOP: usize = 35;

fn switched_on(computer: Computer, standard: Standard) -> Machine {
    Machine::switch_on(standard, &Hardware::stock(computer, SidModel::default())).unwrap()
}

/// A C64 in an empty loop, with characters at `$2000` and its first 16 KiB clear from `$0400` on.
/// Sprites point at `$0C00`.
pub fn still(pokes: &[(u16, u8)]) -> Machine {
    let mut machine = switched_on(Computer::C64, Standard::Pal);
    machine.load(0x0400, &[0; 0x3C00]);
    machine.load(0x07F8, &[0x30; 8]);
    machine.load(0xC000, &[0x4C, 0x00, 0xC0]);
    machine.jump(0xC000, Registers::default());
    for &(address, value) in [(0xD018, 0x18)].iter().chain(pokes) {
        machine.poke(address, value);
    }
    machine
}

fn eight(picture: &Picture, x: usize, y: usize) -> &[u8] {
    &picture.pixels()[y * picture.width() + x..][..8]
}

#[test]
fn the_border_frames_320_by_200_pixels_or_fewer() {
    let inside = |pokes| {
        let picture = still(pokes).picture();
        assert_eq!((picture.width(), picture.height()), (384, 272));
        let first = picture.pixels().iter().position(|&pixel| pixel == 6);
        let count = picture.pixels().iter().filter(|&&pixel| pixel == 6).count();
        (first, count)
    };
    assert_eq!(inside(&[]), (Some(TOP * 384 + LEFT), 320 * 200));
    assert_eq!(
        inside(&[(0xD011, 0x13), (0xD016, 0)]),
        (Some((TOP + 4) * 384 + LEFT + 7), 304 * 192)
    );
    assert_eq!(inside(&[(0xD011, 0x0B)]), (None, 0));
    let ntsc = switched_on(Computer::C64, Standard::Ntsc).picture();
    assert_eq!((ntsc.width(), ntsc.height()), (384, 247));
}

#[test]
fn each_mode_takes_its_colours_from_its_own_places() {
    // The bits 00 01 10 11, as characters $45 and 5 and as the bitmap's first byte.
    let shapes = [0x2228, 0x2028, 0x2000].map(|address| (address, 0b0001_1011));
    let colours = [(0x0400, 0x45), (0xD800, 10), (0xD022, 7), (0xD023, 8)];
    for (control_1, control_2, expected) in [
        (0x1B, 0x08, [6, 6, 6, 10, 10, 6, 10, 10]),
        (0x1B, 0x18, [6, 6, 7, 7, 8, 8, 2, 2]),
        (0x3B, 0x08, [5, 5, 5, 4, 4, 5, 4, 4]),
        (0x3B, 0x18, [6, 6, 4, 4, 5, 5, 10, 10]),
        (0x5B, 0x08, [7, 7, 7, 10, 10, 7, 10, 10]),
        (0x5B, 0x18, [0; 8]),
        (0x1B, 0x0A, [6, 6, 6, 6, 6, 10, 10, 6]),
    ] {
        let mode = [(0xD011, control_1), (0xD016, control_2)];
        let picture = still(&[&shapes[..], &colours, &mode].concat()).picture();
        assert_eq!(eight(&picture, LEFT, TOP), expected, "{mode:x?}");
    }
}

#[test]
fn a_sprite_has_colours_a_size_and_a_priority() {
    let sprite = [
        (0x0C00, 0b0110_1100),
        (0xD000, 24),
        (0xD001, 50),
        (0xD015, 1),
    ];
    let scene = [
        (0xD025, 3),
        (0xD026, 4),
        (0xD027, 5),
        (0x2000, 0x0C),
        (0xD800, 1),
    ];
    let drawn = |poke| still(&[&sprite[..], &scene, &[poke]].concat()).picture();
    for (poke, expected) in [
        ((0xD01C, 0), [6, 5, 5, 6, 5, 5, 6, 6]),
        ((0xD01C, 1), [3, 3, 5, 5, 4, 4, 6, 6]),
        ((0xD01D, 1), [6, 6, 5, 5, 5, 5, 6, 6]),
        ((0xD01B, 1), [6, 5, 5, 6, 1, 1, 6, 6]),
    ] {
        assert_eq!(eight(&drawn(poke), LEFT, TOP), expected, "{poke:x?}");
    }
    let tall = drawn((0xD017, 1));
    let column = [0, 1, 2].map(|down| eight(&tall, LEFT, TOP + down)[1]);
    assert_eq!(column, [5, 5, 6]);
}

#[test]
fn a_raster_split_shows_on_its_line_and_the_machine_is_left_as_it_was() {
    let mut machine = still(&[]);
    // Wait for line 100 and make the border white; wait for line 200 and make it red.
    let split = |line, colour| {
        [
            0xA9, line, 0xCD, 0x12, 0xD0, 0xD0, 0xFB, 0xA9, colour, 0x8D, 0x20, 0xD0,
        ]
    };
    machine.load(
        0xC000,
        &[&split(100, 1)[..], &split(200, 2), &[0x4C, 0, 0xC0]].concat(),
    );
    let frame = machine.clock().frame();
    machine.run(frame + frame, None).unwrap();
    let before = machine.now();
    let picture = machine.picture();
    let right_edge = [99, 100, 199, 200].map(|line| eight(&picture, 376, line - 16)[7]);
    assert_eq!(right_edge, [2, 1, 1, 2]);
    assert_eq!(machine.now(), before);
}

#[test]
fn the_text_screen_follows_the_character_set_and_a_bitmap_has_none() {
    let mut machine = still(&[(0xD018, 0x16)]);
    machine.load(0x0400, &[0x20; 1000]);
    machine.load(0x0428, b"H\x05\x0C\x0C\x0F!");
    let screen = machine.text_screen().unwrap();
    assert_eq!(screen.set, CharacterSet::LowerCase);
    assert_eq!(screen.to_string().lines().nth(1), Some("Hello!"));
    machine.poke(0xD011, 0x3B);
    assert_eq!(machine.text_screen(), None);
}

#[test]
fn a_vic20_shows_22_columns_of_wide_pixels() {
    let mut machine = switched_on(Computer::Vic20(Expansion::None), Standard::Pal);
    machine.load(0x1000, &[0x4C, 0x00, 0x10]);
    machine.jump(0x1000, Registers::default());
    machine.load(0x1E00, &[0x20; 506]);
    machine.load(0x1E00, &[0x61, 0x08, 0x09]);
    machine.poke(0x9600, 2);
    let picture = machine.picture();
    assert_eq!((picture.width(), picture.height()), (384, 272));
    let border = picture.pixels().iter().filter(|&&pixel| pixel == 3).count();
    assert_eq!(border, 384 * 272 - 352 * 184);
    assert_eq!(eight(&picture, 16 + 4, 44), [2, 2, 2, 2, 1, 1, 1, 1]);
    let screen = machine.text_screen().unwrap();
    assert_eq!(
        (screen.columns, screen.quote().as_deref()),
        (22, Some("HI"))
    );
}
