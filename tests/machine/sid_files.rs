//! The environment of the `.sid` format.

use std::ops::ControlFlow;

use proptest::prelude::*;
use sidetrack::Control;
use sidetrack::internals::album::Tune;
use sidetrack::internals::hardware::{Hardware, SidChip, SidModel};
use sidetrack::internals::log::{Log, PackedLog, Replay};
use sidetrack::internals::machine::{Fault, Performance};
use sidetrack::internals::recipe::{Playback, SidEnvironment, SidPlayback, Speed};
use sidetrack::internals::time::{Cycle, Seconds, Standard};

use crate::{Blocks, gaps, perform, tune, written};

const RTS: &[u8] = &[0x60];
const JAM: &[u8] = &[0x02];
/// `STA $D400`, `RTS`
const STORE: &[u8] = &[0x8D, 0x00, 0xD4, 0x60];

/// Init is the first block.
fn sid(blocks: Blocks, environment: SidEnvironment) -> Tune {
    let init = blocks[0].0;
    let playback = SidPlayback {
        init,
        subtune: 3,
        environment,
        data: (0x1000, 0xFFF0),
        free_pages: None,
        is_for_playsid: false,
    };
    tune(blocks, vec![], Playback::Sid(playback))
}

#[test]
fn an_rsid_finds_the_variables_of_a_machine_at_ready() {
    // LDA $D9, STA $D400, LDA $73, STA $D401, RTS.
    let init = [
        0xA5, 0xD9, 0x8D, 0x00, 0xD4, 0xA5, 0x73, 0x8D, 0x01, 0xD4, 0x60,
    ];
    let log = perform(&sid(&[(0x1000, &init)], SidEnvironment::Rsid), 0.1).unwrap();
    // The first line's link, and the INC with which CHRGET begins.
    assert_eq!(
        [written(&log, 0), written(&log, 1)],
        [[(1, 0x84)], [(1, 0xE6)]]
    );
}

fn psid(init: &[u8], play: &[u8], speed: Speed) -> Tune {
    sid(
        &[(0x1000, init), (0x1100, play)],
        SidEnvironment::Psid {
            play: Some(0x1100),
            speed,
        },
    )
}

/// `LDA #value`, `STA address` for each pair, then the rest.
fn stores(pairs: &[(u16, u8)], rest: &[u8]) -> Vec<u8> {
    let store =
        |&(address, value): &(u16, u8)| [0xA9, value, 0x8D, address as u8, (address >> 8) as u8];
    pairs
        .iter()
        .flat_map(store)
        .chain(rest.iter().copied())
        .collect()
}

fn mean_gap(tune: &Tune) -> u64 {
    // The first call may follow init at once.
    let gaps = &gaps(&perform(tune, 5.0).unwrap(), 0)[1..];
    (gaps.iter().sum::<u64>() as f64 / gaps.len() as f64).round() as u64
}

#[test]
fn init_is_tick_0_and_each_play_call_a_tick() {
    let log = perform(&psid(STORE, STORE, Speed::Frame), 0.05).unwrap();
    assert_eq!(written(&log, 0), [(0, 3), (1, 0), (2, 0), (3, 0)]);
    assert_eq!(written(&log, 24), [(0, 15)]);
}

/// The cycles are those of libsidplayfp 2.4.2 with no ROMs and no delay.
#[test]
fn init_and_the_first_play_call_come_when_they_do_in_sidplayfp() {
    let log = perform(&psid(STORE, STORE, Speed::Frame), 0.01).unwrap();
    assert_eq!(gaps(&log, 0), [4 + 6 + 19 + 3 + 7 + 44]);
}

#[test]
fn play_follows_the_frame_the_60_hz_timer_or_the_tunes_own() {
    let ntsc = |tune| Tune {
        standard: Standard::Ntsc,
        ..tune
    };
    assert_eq!(mean_gap(&psid(RTS, STORE, Speed::Frame)), 312 * 63);
    assert_eq!(mean_gap(&ntsc(psid(RTS, STORE, Speed::Frame))), 263 * 65);
    assert_eq!(mean_gap(&psid(RTS, STORE, Speed::Timer)), 0x4025 + 1);
    assert_eq!(mean_gap(&ntsc(psid(RTS, STORE, Speed::Timer))), 0x4295 + 1);
    let own = stores(&[(0xDC04, 0x00), (0xDC05, 0x10)], RTS);
    assert_eq!(mean_gap(&psid(&own, STORE, Speed::Timer)), 0x1001);
}

#[test]
fn each_routine_is_called_with_its_own_memory_banked_in() {
    // Notes the bank in X, then brings the SID in to report it.
    let report = &[0xA6, 0x01, 0xA9, 0x35, 0x85, 0x01, 0x8E, 0x00, 0xD4, 0x60][..];
    for (address, bank) in [
        (0x9F00, 0x37),
        (0xA000, 0x36),
        (0xC000, 0x36),
        (0xD000, 0x34),
        (0xE000, 0x35),
    ] {
        let environment = SidEnvironment::Psid {
            play: Some(address),
            speed: Speed::Frame,
        };
        let log = perform(
            &sid(
                &[(address, &[0x4C, 0x00, 0x10]), (0x1000, report)],
                environment,
            ),
            0.03,
        )
        .unwrap();
        assert_eq!(written(&log, 0), [(0, bank), (1, bank), (2, bank)]);
    }
}

#[test]
fn a_tune_can_tell_pal_from_ntsc() {
    for (standard, flag) in [(Standard::Pal, 1), (Standard::Ntsc, 0)] {
        let tune = Tune {
            standard,
            ..psid(&[&[0xAD, 0xA6, 0x02], STORE].concat(), RTS, Speed::Frame)
        };
        assert_eq!(written(&perform(&tune, 0.01).unwrap(), 0), [(0, flag)]);
    }
}

#[test]
fn play_may_leave_through_the_kernals_interrupt_exits() {
    for exit in [0x31, 0x7E, 0x81] {
        assert_eq!(
            mean_gap(&psid(
                RTS,
                &[0x8D, 0x00, 0xD4, 0x4C, exit, 0xEA],
                Speed::Frame
            )),
            312 * 63
        );
    }
}

#[test]
fn with_no_play_routine_ticks_are_video_frames() {
    let init = stores(&[(0x0314, 0x00), (0x0315, 0x11)], RTS);
    let blocks: Blocks = &[
        (0x1000, &init),
        (0x1100, &[0x8D, 0x00, 0xD4, 0x4C, 0x31, 0xEA]),
    ];
    for environment in [
        SidEnvironment::Rsid,
        SidEnvironment::Psid {
            play: None,
            speed: Speed::Timer,
        },
    ] {
        let log = perform(&sid(blocks, environment), 0.99).unwrap();
        assert_eq!((log.ticks.len(), written(&log, 0).len()), (50, 59));
    }
}

/// Plays from an NMI through the KERNAL, while init runs on into a loop of its own.
fn sampler(main_loop: &[u8]) -> Tune {
    let setup = [
        (0x0318, 0x00),
        (0x0319, 0x11),
        (0xDD04, 250),
        (0xDD05, 0),
        (0xDD0D, 0x81),
        (0xDD0E, 0x11),
    ];
    let init = stores(&setup, &[0x4C, 0x00, 0x12]);
    let handler = &[0x8D, 0x00, 0xD4, 0x2C, 0x0D, 0xDD, 0x40];
    sid(
        &[(0x1000, &init), (0x1100, handler), (0x1200, main_loop)],
        SidEnvironment::Rsid,
    )
}

#[test]
fn an_init_that_never_returns_still_plays() {
    assert_eq!(mean_gap(&sampler(&[0x4C, 0x00, 0x12])), 251);
}

/// The log of 300,000 cycles, run so many at a time.
fn cut_up(tune: &Tune, skips_idle: bool, stride: usize) -> Log {
    let mut log = Log::default();
    let mut performance = tune.perform(Standard::Pal).unwrap();
    performance.set_idle_skipping(skips_idle);
    for until in (0..=300_000).step_by(stride) {
        performance.run_until(Cycle(until), &mut log).unwrap();
    }
    log
}

#[test]
fn the_log_is_the_same_without_idle_skipping_and_however_it_is_cut() {
    let again = [0x8D, 0x01, 0xD4, 0x4C, 0x00, 0x12];
    let waits: [&[u8]; 6] = [
        &[0x4C, 0x00, 0x12],                   // for ever
        &[0xA5, 0xA2, 0xC5, 0xA2, 0xF0, 0xFC], // for the jiffy clock
        &[0xAD, 0x12, 0xD0, 0xD0, 0xFB],       // for raster line 0
        &[0xAD, 0x11, 0xD0, 0x10, 0xFB],       // for raster line 256
        &[0xAD, 0x0D, 0xDC, 0xF0, 0xFB],       // for CIA 1's flag
        &[0xAD, 0x05, 0xDC, 0xD0, 0xFB],       // for its timer to run low
    ];
    for wait in waits {
        let tune = sampler(&[wait, &again].concat());
        let plain = cut_up(&tune, false, 300_000);
        assert!(plain.writes.len() > 1000);
        assert!(
            cut_up(&tune, true, 300_000) == plain && cut_up(&tune, true, 75) == plain,
            "{wait:02X?}"
        );
    }
}

#[test]
fn skipping_past_bad_lines_leaves_the_log_the_same() {
    // Each call moves the bad lines, at times blanks the screen, and sets another time for the next.
    let play = [
        0xA5, 0xFB, 0x69, 0x35, 0x85, 0xFB, // LDA $FB, ADC #$35, STA $FB
        0x8D, 0x04, 0xDC, 0x29, 0x17, 0x8D, 0x11, 0xD0, // STA $DC04, AND #$17, STA $D011
        0x8D, 0x00, 0xD4, 0x60, // STA $D400, RTS
    ];
    for (speed, timer) in [
        (Speed::Frame, 0x40),
        (Speed::Timer, 0x09),
        (Speed::Timer, 0x70),
    ] {
        let tune = psid(&stores(&[(0xDC05, timer)], RTS), &play, speed);
        let plain = cut_up(&tune, false, 300_000);
        assert!(plain.writes.len() > 8);
        for stride in [300_000, 7500] {
            assert!(cut_up(&tune, true, stride) == plain, "{timer}, {stride}");
        }
    }
}

#[test]
fn a_packed_log_reads_back_as_it_was_until_its_room_is_full() {
    let slow = psid(
        &stores(&[(0xDC04, 0xFF), (0xDC05, 0xFF)], RTS),
        STORE,
        Speed::Timer,
    );
    for (tune, is_whole) in [(slow, true), (sampler(&[0x4C, 0x00, 0x12]), false)] {
        let (mut packed, mut read) = (PackedLog::with_room(2000), Log::default());
        let mut performance = tune.perform(Standard::Pal).unwrap();
        let keep = |performance: &Performance, log: &Log| {
            packed.append(log, performance.now());
            ControlFlow::<()>::Continue(())
        };
        performance
            .play(Seconds(1.0), &Control::default(), keep)
            .unwrap();
        assert_eq!(packed.end() == performance.now(), is_whole);

        let mut expected = Log::default();
        let mut again = tune.perform(Standard::Pal).unwrap();
        again.run_until(packed.end(), &mut expected).unwrap();
        let mut replay = Replay::new(packed.into());
        while replay.read_until(replay.now() + Cycle(777), &mut read) {}
        assert!(read == expected && read.writes.len() > 10);
    }
}

#[test]
fn a_jam_is_reported_with_its_address_and_time() {
    let message = |init, play| {
        perform(&psid(init, play, Speed::Frame), 3.0)
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        message(JAM, RTS),
        "the processor jammed at $1000 after 0:00.0"
    );
    assert_eq!(
        message(RTS, JAM),
        "the processor jammed at $1100 after 0:00.0"
    );
    // INC $FB, LDA $FB, CMP #50, BNE past the JAM
    let fiftieth = [0xE6, 0xFB, 0xA5, 0xFB, 0xC9, 50, 0xD0, 0x01, 0x02, 0x60];
    assert_eq!(
        message(RTS, &fiftieth),
        "the processor jammed at $1108 after 0:01.0"
    );
}

#[test]
fn a_stray_brk_is_reported_with_its_address() {
    let fault = perform(&psid(&[0xEA, 0x00], RTS, Speed::Frame), 1.0).unwrap_err();
    assert!(matches!(
        fault,
        Fault::Break {
            address: 0x1001,
            ..
        }
    ));
}

#[test]
fn extra_chips_take_their_own_addresses_and_mirrors_fold() {
    let init = stores(&[(0xD421, 1), (0xDE02, 2), (0xD443, 3), (0xDF04, 4)], RTS);
    let mut tune = psid(&init, RTS, Speed::Frame);
    let mut sids = tune.hardware.sids().to_vec();
    sids.extend([0xD420, 0xDE00].map(|address| SidChip {
        address,
        ..SidChip::built_in(SidModel::Mos8580)
    }));
    tune.hardware = Hardware::C64(sids);
    let log = perform(&tune, 0.01).unwrap();
    let places: Vec<_> = log.writes[1..]
        .iter()
        .map(|write| (write.chip, write.register))
        .collect();
    assert_eq!(places, [(1, 1), (2, 2), (0, 3)]);
}

#[test]
fn a_tune_reads_back_the_envelope_of_voice_3() {
    let init = stores(&[(0xD414, 0xA0), (0xD412, 0x21)], RTS);
    let log = perform(
        &psid(&init, &[&[0xAD, 0x1C, 0xD4], STORE].concat(), Speed::Frame),
        0.5,
    )
    .unwrap();
    assert_eq!(written(&log, 0).last().unwrap().1, 0xAA);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..crate::seeded() })]

    /// The chips are set up at random, and the main loop polls one of their registers.
    #[test]
    fn idle_skipping_changes_nothing_whatever_the_chips_are_doing(
        setup in prop::collection::vec((chip_register(), any::<u8>()), 40),
        polled in chip_register(),
        bits in any::<u8>(),
    ) {
        let [low, high] = polled.to_le_bytes();
        let init = stores(&[&[(0x0314, 0), (0x0315, 0x11), (0x0318, 3), (0x0319, 0x11)], &setup[..]].concat(), &[0x4C, 0x00, 0x12]);
        // Pulls what the KERNAL pushed, if it did; then reports and acknowledges everything.
        let handler = [0x68, 0x68, 0x68, 0x8D, 0x00, 0xD4, 0x2C, 0x0D, 0xDC, 0x2C, 0x0D, 0xDD, 0x0E, 0x19, 0xD0, 0x40];
        let main_loop = [0xAD, low, high, 0x29, bits, 0xF0, 0xF9, 0x8D, 0x01, 0xD4, 0x4C, 0x00, 0x12];
        let tune = sid(&[(0x1000, &init), (0x1100, &handler), (0x1200, &main_loop)], SidEnvironment::Rsid);
        prop_assert!(cut_up(&tune, true, 300_000) == cut_up(&tune, false, 300_000));
    }
}

fn chip_register() -> impl Strategy<Value = u16> {
    prop_oneof![
        0xD000..0xD020u16,
        0xD011..0xD01Bu16,
        0xDC00..0xDC10u16,
        0xDD00..0xDD10u16
    ]
}
