//! Tapes: the KERNAL's encoding, LOAD, and loaders that read the pulses themselves.

use proptest::prelude::*;
use sidetrack::internals::formats::{t64, tap};
use sidetrack::internals::hardware::{SidChip, SidModel};
use sidetrack::internals::machine::{Fault, Machine};
use sidetrack::internals::media::{FileFault, Volume};
use sidetrack::internals::time::{Seconds, Standard};

use crate::common::images::{self, prg};
use crate::common::tape::{TURBO_PAGE, Tap};

/// Writes 42 to the SID, and stays where it is.
const SIGNAL: [u8; 8] = [0xA9, 42, 0x8D, 0x00, 0xD4, 0x78, 0xD0, 0xFE];

fn started(volume: &Volume) -> Machine {
    let mut machine =
        Machine::boot(Standard::Pal, &[SidChip::built_in(SidModel::Mos6581)]).unwrap();
    machine.insert(volume);
    machine.start(&volume.files[0].program().unwrap()).unwrap();
    machine.take_writes().for_each(drop);
    machine
}

fn written_within(machine: &mut Machine, seconds: f64) -> Vec<u8> {
    machine
        .run(
            machine.now() + machine.clock().cycles(Seconds(seconds)),
            None,
        )
        .unwrap();
    machine.take_writes().map(|write| write.value).collect()
}

fn parsed(tap: &Tap) -> Volume {
    tap::parse(&tap.bytes()).unwrap()
}

fn basic(listing: &str) -> Vec<u8> {
    let program = sidetrack::internals::formats::listing::parse(listing.as_bytes());
    program.unwrap().unwrap().bytes.to_vec()
}

#[test]
fn a_turbo_loader_starts_through_any_vector_and_its_time_is_counted() {
    // BASIC's main loop, CHROUT, STOP, CLALL, and the saved IRQ vector.
    for vector in [0x0302, 0x0326, 0x0328, 0x032C, 0x029F] {
        let mut machine = started(&parsed(&Tap::turbo(vector, 3, &SIGNAL)));
        assert_eq!(written_within(&mut machine, 8.0), [42], "{vector:04x}");
        assert_eq!(machine.ram()[usize::from(TURBO_PAGE) + 255], 0x55);
        // The pilot has 8000 pulses of 240 cycles, and the pages 6144 of 408.
        let seconds = machine.clock().seconds(machine.loading_time()).0;
        assert!((4.45..4.75).contains(&seconds), "{seconds}");
        assert_eq!(machine.loading_trouble(), None);
    }
}

#[test]
fn skipping_a_loaders_wait_changes_nothing() {
    let run = |skips| {
        let mut machine = started(&parsed(&Tap::turbo(0x0302, 1, &SIGNAL)));
        machine.set_idle_skipping(skips);
        machine
            .run(machine.clock().cycles(Seconds(5.0)), None)
            .unwrap();
        machine
            .take_writes()
            .map(|write| write.cycle)
            .collect::<Vec<_>>()
    };
    assert_eq!((run(true).len(), run(true)), (1, run(false)));
}

#[test]
fn a_tape_that_is_cut_short_says_so() {
    let image = Tap::turbo(0x0302, 3, &SIGNAL).bytes();
    let mut machine = started(&tap::parse(&image[..image.len() - 3000]).unwrap());
    assert!(written_within(&mut machine, 8.0).is_empty());
    let trouble = machine.loading_trouble();
    assert!(
        matches!(trouble, Some(Fault::TapeEnded { is_cut: true, .. })),
        "{trouble:?}"
    );
}

#[test]
fn a_second_file_loads_at_its_own_address_from_tap_and_t64() {
    let first = basic("1 if a=0 then a=1:load\"music\"\n2 sys 49152\n");
    let tap = Tap::default()
        .program(1, b"GAME", 0x0801, &first)
        .program(3, b"OTHER", 0xC000, &[0x60])
        .program(3, b"MUSIC", 0xC000, &SIGNAL);
    let files = [
        (&b"GAME"[..], &prg(0x0801, &first)[..]),
        (b"MUSIC", &prg(0xC000, &SIGNAL)),
    ];
    for volume in [parsed(&tap), t64::parse(&images::t64(b"", &files)).unwrap()] {
        let mut machine = started(&volume);
        assert_eq!(written_within(&mut machine, 2.0), [42]);
        assert_eq!(machine.ram()[0x033C..][..10], *b"\x03\x00\xC0\x08\xC0MUSIC");
    }
}

#[test]
fn a_t64s_file_goes_where_load_says_if_it_would_overwrite_a_moved_buffer() {
    // The buffer to $C000, and the next file of device 1 to $4000.
    let call = [
        0xA9, 0xC0, 0x85, 0xB3, 0xA9, 1, 0x85, 0xBA, 0xA9, 0, 0x85, 0xB7, 0x85, 0xB9,
    ];
    let load = [0xAA, 0xA0, 0x40, 0x20, 0xD5, 0xFF, 0x4C, 0x00, 0x40];
    let first = images::sys_prg(&[&call[..], &load].concat());
    let second = prg(0xC000, &[&SIGNAL[..], &[0; 0x100]].concat());
    let volume = t64::parse(&images::t64(b"", &[(b"ONE", &first), (b"TWO", &second)])).unwrap();
    assert_eq!(written_within(&mut started(&volume), 1.0), [42]);
}

#[test]
fn a_first_file_may_be_saved_from_anywhere_and_be_shorter_than_its_header_says() {
    let program = &images::sys_prg(&SIGNAL)[2..];
    let tap = Tap::default()
        .buffer(b"\x01\x49\xCC\xF9\xCCGAME")
        .block(program);
    assert_eq!(written_within(&mut started(&parsed(&tap)), 1.0), [42]);
}

#[test]
fn a_data_file_is_read_across_its_blocks_to_its_end() {
    let program = basic("1 open 1,1,0,\"notes\"\n2 input#1,n:poke 54272,n:if st=0 goto 2\n");
    let notes: Vec<u8> = (100..160).collect();
    let text: String = notes.iter().map(|note| format!("{note}\r")).collect();
    let (first, second) = text.as_bytes().split_at(191);
    let tap = Tap::default()
        .program(1, b"GAME", 0x0801, &program)
        .buffer(b"\x04\x3C\x03\xFC\x03NOTES")
        .buffer(&[&[2], first].concat())
        .buffer(&[&[2], second, &[0]].concat());
    let mut volume = parsed(&tap);
    assert_eq!(volume.files[1].bytes.as_deref(), Ok(text.as_bytes()));
    assert_eq!(written_within(&mut started(&volume), 3.0), notes);
    volume.tape = None;
    assert_eq!(written_within(&mut started(&volume), 3.0), notes);
}

#[test]
fn damage_to_both_copies_costs_only_that_file() {
    let mut tap = Tap::default().program(3, b"FIRST", 0xC000, &[7; 100]);
    let copy = (9 + 101) * 20 + 2 + 79;
    for end in [tap.pulses.len() - 500, tap.pulses.len() - 500 - copy] {
        tap.pulses[end - 60..end].fill(0x10);
    }
    let volume = parsed(&tap.program(3, b"SECOND", 0xC000, &SIGNAL));
    assert_eq!(volume.files[0].bytes, Err(FileFault::Dropout));
    assert_eq!(volume.files[1].program().unwrap().bytes[..], SIGNAL);
}

#[test]
fn a_tape_of_over_two_hours_is_refused() {
    let pauses = |count| {
        Tap {
            pulses: [0, 0xFF, 0xFF, 0xFF].repeat(count),
        }
        .bytes()
    };
    assert!(tap::parse(&pauses(400)).is_ok());
    assert_eq!(tap::parse(&pauses(440)), Err(tap::TapError::TooLong));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..crate::seeded() })]

    /// The tape runs up to a tenth fast or slow, its pulses waver, and one stretch of it is noise.
    #[test]
    fn a_worn_tape_gives_its_file(
        bytes in prop::collection::vec(any::<u8>(), 1..300),
        speed in 0.9..1.1_f64,
        jitter in prop::collection::vec(-2.0..2.0_f64, 97),
        dropout in (any::<prop::sample::Index>(), 0..60_usize),
    ) {
        let mut tap = Tap::default().program(3, b"WORN", 0x4000, &bytes);
        for (pulse, jitter) in tap.pulses.iter_mut().zip(jitter.iter().cycle()) {
            *pulse = (f64::from(*pulse) * speed + jitter).round() as u8;
        }
        let start = dropout.0.index(tap.pulses.len() - 60);
        tap.pulses[start..start + dropout.1].fill(0x3C);
        let volume = parsed(&tap);
        prop_assert_eq!(volume.files.len(), 1);
        prop_assert_eq!(volume.files[0].bytes.as_deref(), Ok(&prg(0x4000, &bytes)[..]));
    }

    #[test]
    fn any_damage_leaves_blocks_in_order_and_a_machine_that_runs(
        edits in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 0..200),
        kept in any::<prop::sample::Index>(),
    ) {
        let mut image = Tap::turbo(0x0302, 1, &SIGNAL).bytes();
        for (place, byte) in edits {
            let place = 20 + place.index(image.len() - 20);
            image[place] = byte;
        }
        image.truncate(24 + kept.index(image.len()));
        let volume = tap::parse(&image).unwrap();
        let tape = volume.tape.as_ref().unwrap();
        let marks = tape.blocks.iter().flat_map(|block| [block.start, block.middle, block.end]);
        prop_assert!(marks.chain([tape.pulses.len()]).is_sorted());
        if volume.files.first().is_some_and(|file| file.program().is_some()) {
            let mut machine = started(&volume);
            let end = machine.clock().cycles(Seconds(1.0));
            prop_assert!(machine.run(end, None).is_err() || machine.now() >= end);
        }
    }
}
