//! The VIC-II's timing, by Christian Bauer's description.

use sidetrack::internals::chips::vic2::Vic2;
use sidetrack::internals::chips::video_memory::VideoMemory;
use sidetrack::internals::time::{Clock, Cycle, Standard};

const PAL: Clock = Clock::c64(Standard::Pal);
const EMPTY: &VideoMemory = &VideoMemory {
    blocks: [&[0; 0x1000]; 4],
    colours: &[0; 0x400],
};

fn vic_after(writes: &[(u8, u8)]) -> Vic2 {
    let mut vic = Vic2::new(PAL);
    for &(register, value) in writes {
        vic.write(Cycle(5), register, value, EMPTY);
    }
    vic
}

fn stolen_in_a_frame(writes: &[(u8, u8)]) -> usize {
    let mut vic = vic_after(writes);
    let is_stolen = |&cycle: &u64| {
        vic.run_to(Cycle(cycle), EMPTY);
        vic.stall() > Cycle(0)
    };
    (5..PAL.frame().0).filter(is_stolen).count()
}

#[test]
fn a_frame_has_25_bad_lines_unless_the_screen_is_off() {
    assert_eq!(stolen_in_a_frame(&[(0x11, 0x1B)]), 25 * 43);
    assert_eq!(stolen_in_a_frame(&[(0x11, 0x0B)]), 0);
}

#[test]
fn sprites_steal_on_each_of_their_lines() {
    assert_eq!(stolen_in_a_frame(&[(0x01, 100), (0x15, 1)]), 21 * 5);
    assert_eq!(
        stolen_in_a_frame(&[(0x01, 100), (0x15, 1), (0x17, 1)]),
        42 * 5
    );
    assert_eq!(
        stolen_in_a_frame(&[(0x01, 100), (0x03, 100), (0x15, 3)]),
        21 * 7
    );
}

#[test]
fn the_raster_interrupt_comes_as_its_line_begins_but_a_cycle_late_in_line_0() {
    for (line, cycle) in [(100, 100 * 63), (0, 312 * 63 + 1)] {
        let mut vic = vic_after(&[(0x12, line), (0x19, 0xFF), (0x1A, 1)]);
        assert_eq!(vic.next_event(), Cycle(cycle));
        assert_eq!(vic.read(Cycle(cycle - 1), 0x19, EMPTY), 0x70);
        assert_eq!(vic.read(Cycle(cycle), 0x19, EMPTY), 0xF1);
    }
}

/// The figures are a real 6569's, from Daniel Kahlin's `lightpen`.
#[test]
fn the_light_pen_latches_once_a_frame_and_again_if_it_stays_low() {
    let latch = |vic: &mut Vic2, cycle| {
        [0x13, 0x14, 0x19].map(|register| vic.read(Cycle(cycle), register, EMPTY))
    };
    let mut vic = vic_after(&[(0x11, 0x80), (0x12, 0xFF), (0x19, 0xFF)]);
    for (cycle, is_low) in [(63 + 13, true), (100, false), (200, true)] {
        vic.pull_light_pen(Cycle(cycle), is_low);
    }
    assert_eq!(latch(&mut vic, 300), [0x02, 1, 0x78]);
    vic.write(Cycle(301), 0x19, 0xFF, EMPTY);
    assert_eq!(latch(&mut vic, 312 * 63), [0x02, 1, 0x70]);
    assert_eq!(latch(&mut vic, 312 * 63 + 1), [0xD1, 0, 0x78]);
}

#[test]
fn sprite_pointers_are_fetched_around_the_end_of_a_line() {
    let vic = vic_after(&[(0x18, 0x14)]);
    let fetched = [57, 58, 63, 71, 73].map(|cycle| vic.fetched_address(Cycle(cycle)));
    assert_eq!(fetched, [0x07F8, 0x3FFF, 0x07FB, 0x07FF, 0x3FFF]);
}
