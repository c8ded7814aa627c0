//! The 6526, by its data sheet and Wolfgang Lorenz's measurements.

use proptest::prelude::*;
use sidetrack::internals::chips::cia::*;
use sidetrack::internals::time::{Cycle, Standard};

/// The writes are made on consecutive cycles that end at cycle 100.
fn cia_after(writes: &[(u8, u8)]) -> Cia {
    let mut cia = Cia::new(Standard::Pal);
    for (cycle, &(register, value)) in (101 - writes.len() as u64..).zip(writes) {
        cia.write(Cycle(cycle), register, value);
    }
    cia
}

fn timer_a(latch: u8, control: u8) -> Cia {
    cia_after(&[(TA_LO, latch), (TA_HI, 0), (ICR, 0x81), (CRA, control)])
}

fn watch(cia: &mut Cia, register: u8, cycles: u64) -> Vec<u8> {
    (101..101 + cycles)
        .map(|cycle| cia.read(Cycle(cycle), register))
        .collect()
}

#[test]
fn a_timer_starts_late_and_shows_its_latch_twice_in_place_of_zero() {
    assert_eq!(
        watch(&mut timer_a(3, 0x01), TA_LO, 9),
        [3, 3, 2, 1, 3, 3, 2, 1, 3]
    );
}

#[test]
fn a_one_shot_timer_reloads_and_stops() {
    let mut cia = timer_a(3, 0x09);
    assert_eq!(watch(&mut cia, TA_LO, 8), [3, 3, 2, 1, 3, 3, 3, 3]);
    assert_eq!(cia.read(Cycle(200), CRA), 0x08);
}

#[test]
fn the_interrupt_follows_its_flag_by_a_cycle_and_a_read_between_loses_it() {
    let read_at = |cycle| timer_a(3, 0x09).read(Cycle(cycle), ICR);
    assert_eq!([104, 105, 106].map(read_at), [0x00, 0x01, 0x81]);
    let mut cia = timer_a(3, 0x09);
    cia.read(Cycle(105), ICR);
    cia.run_to(Cycle(110));
    assert!(!cia.is_interrupting());
}

#[test]
fn an_underflow_pulses_pb6_for_one_cycle() {
    let pins = watch(&mut timer_a(3, 0x03), PRB, 6);
    assert_eq!(pins, [0xBF, 0xBF, 0xBF, 0xBF, 0xFF, 0xBF]);
}

#[test]
fn timer_b_counts_the_underflows_of_timer_a() {
    let mut cia = cia_after(&[(TA_LO, 99), (TA_HI, 0), (CRB, 0x41), (CRA, 0x01)]);
    assert_eq!(cia.read(Cycle(100 + 1050), TB_LO), 0xFF - 10);
}

#[test]
fn the_clock_passes_noon_a_tenth_of_a_second_after_eleven_fifty_nine() {
    let mut cia = cia_after(&[
        (CRA, 0x80),
        (TOD_HR, 0x11),
        (0xA, 0x59),
        (0x9, 0x59),
        (TOD_10THS, 9),
    ]);
    assert_eq!(cia.read(Cycle(90_000), TOD_10THS), 9);
    assert_eq!(
        [TOD_HR, 0xA, 0x9, TOD_10THS].map(|register| cia.read(Cycle(99_000), register)),
        [0x92, 0, 0, 0]
    );
}

#[test]
fn a_serial_byte_takes_sixteen_underflows_at_most() {
    let mut cia = timer_a(99, 0x41);
    cia.write(Cycle(110), SDR, 0x55);
    assert_eq!(cia.read(Cycle(100 + 1450), ICR) & 8, 0);
    assert_eq!(cia.read(Cycle(100 + 1650), ICR) & 8, 8);
}

/// As measured on real chips by VICE's `cia-sdr-icr`.
#[test]
fn an_underflow_in_the_cycle_after_a_serial_write_does_not_start_the_byte() {
    let sent_at = |written| {
        let mut cia = timer_a(9, 0x41);
        cia.write(Cycle(written), SDR, 0x55);
        (written + 1..400).find(|&cycle| cia.read(Cycle(cycle), ICR) & 8 != 0)
    };
    // The timer underflows in cycle 111 and every tenth after. The flag follows the 15th by 4.
    assert_eq!([109, 110].map(sent_at), [Some(255), Some(265)]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn sleeping_equals_running_every_cycle(accesses in prop::collection::vec((1..90u64, 4..16u8, any::<u8>(), any::<bool>()), 60)) {
        let (mut sleeper, mut stepper) = (Cia::new(Standard::Pal), Cia::new(Standard::Pal));
        let mut now = 0;
        for (gap, register, value, reads) in accesses {
            for cycle in now + 1..=now + gap {
                let before = stepper.is_interrupting();
                let due = stepper.next_event();
                stepper.run_to(Cycle(cycle));
                prop_assert!(stepper.is_interrupting() == before || due == Cycle(cycle));
            }
            now += gap;
            let value = match register {
                TA_LO | TB_LO => value % 16,
                TA_HI | TB_HI => 0,
                _ => value,
            };
            for cia in [&mut sleeper, &mut stepper] {
                if reads {
                    cia.read(Cycle(now), register);
                } else {
                    cia.write(Cycle(now), register, value);
                }
            }
            let view = |cia: &Cia| (0..16).map(|register| cia.clone().read(Cycle(now), register)).collect::<Vec<_>>();
            prop_assert_eq!(view(&sleeper), view(&stepper));
        }
    }
}
