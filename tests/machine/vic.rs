//! The VIC-II's timing, by Christian Bauer's description.

use sidetrack::chips::vic::Vic;
use sidetrack::time::{Clock, Cycle, Standard};

const PAL: Clock = Clock::c64(Standard::Pal);

fn vic_after(writes: &[(u8, u8)]) -> Vic {
    let mut vic = Vic::new(PAL);
    for &(register, value) in writes {
        vic.write(Cycle(5), register, value);
    }
    vic
}

fn stolen_in_a_frame(writes: &[(u8, u8)]) -> usize {
    let mut vic = vic_after(writes);
    let is_stolen = |&cycle: &u64| {
        vic.run_to(Cycle(cycle));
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
        assert_eq!(vic.read(Cycle(cycle - 1), 0x19), 0x70);
        assert_eq!(vic.read(Cycle(cycle), 0x19), 0xF1);
    }
}
