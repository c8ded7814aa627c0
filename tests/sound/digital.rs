//! The digital SID against the per-cycle reference, and against what is known of the chip.

use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sidetrack::internals::chips::sid::register::*;
use sidetrack::internals::chips::sid::{DataBus, DigitalSid, Envelope, VoiceListener, Wave};
use sidetrack::internals::hardware::SidModel::{self, Mos6581, Mos8580};
use sidetrack::internals::time::Cycle;

use crate::reference::Reference;

/// Each voice's waveform and level in each cycle. At level 0 the waveform counts as 0.
struct Recording([Vec<(u32, u8)>; 3]);

impl VoiceListener for Recording {
    fn hears(&self, _: usize) -> bool {
        true
    }

    fn hear(&mut self, voice: usize, cycles: Range<usize>, wave: &Wave, level: u8) {
        if level > 0 {
            for (cycle, slot) in (0..).zip(&mut self.0[voice][cycles]) {
                *slot = (wave.at(cycle), level);
            }
        }
    }
}

/// A wait, then a write. Values lean towards fast envelopes and single waveforms, which do most.
fn writes() -> impl Strategy<Value = Vec<(usize, u8, u8)>> {
    let wait = prop_oneof![30 => 0..4usize, 30 => 0..60usize, 30 => 0..3000usize, 1 => 60_000..80_000usize];
    let offset = prop_oneof![2 => 0..7u8, 1 => Just(CONTROL)];
    let mask = prop::sample::select(&[0xFF, 0xFF, 0xF7, 0x87, 0x47, 0x27, 0x17, 0x11, 0x01][..]);
    let write = (wait, 0..3u8, offset, any::<u8>(), mask)
        .prop_map(|(wait, voice, offset, value, mask)| (wait, voice * 7 + offset, value & mask));
    prop::collection::vec(write, 200)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: RngSeed::Fixed(6581),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn blocks_equal_the_per_cycle_reference(writes in writes(), old in any::<bool>()) {
        let model = if old { Mos6581 } else { Mos8580 };
        let (mut reference, mut heard) = (Reference::new(model), DigitalSid::new(model));
        let mut unheard = heard.clone();
        for (wait, register, value) in writes {
            let (start, end) = (heard.now(), heard.now() + Cycle(wait as u64));
            let mut recording = Recording([(); 3].map(|()| vec![(0, 0); wait]));
            heard.run_to(start, end, &mut recording);
            for cycle in 0..wait {
                reference.clock();
                for (voice, recorded) in reference.voices.iter().zip(&recording.0) {
                    let output = if voice.level > 0 { voice.output } else { 0 };
                    assert_eq!(recorded[cycle], (output, voice.level), "{cycle} after {start:?}");
                }
            }
            assert_eq!(unheard.read(end, OSC3), heard.read(end, OSC3));
            assert_eq!(unheard.levels(), reference.voices.map(|voice| voice.level));
            if model == Mos6581 {
                assert_eq!(u32::from(unheard.read(end, OSC3)), reference.voices[2].output >> 4);
            }
            reference.write(register, value);
            heard.write(end, register, value);
            unheard.write(end, register, value);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(8580),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_envelope_leaps_to_where_single_cycles_take_it(
        changes in prop::collection::vec((0..9000u64, any::<[u8; 2]>(), any::<bool>()), 8),
    ) {
        let (mut leaping, mut stepping) = (Envelope::default(), Envelope::default());
        for (wait, [attack_decay, sustain_release], gate) in changes {
            for envelope in [&mut leaping, &mut stepping] {
                envelope.set_attack_decay(attack_decay & 0x13);
                envelope.set_sustain_release(sustain_release & 0xF1);
                envelope.set_gate(gate);
            }
            leaping.advance(Cycle(wait));
            (0..wait).for_each(|_| stepping.advance(Cycle(1)));
            assert_eq!(leaping, stepping);
        }
    }
}

fn cycles_to_reach(envelope: &mut Envelope, level: u8) -> u64 {
    let reaches = |_: &u64| {
        envelope.advance(Cycle(1));
        envelope.level() == level
    };
    (1..).find(reaches).unwrap()
}

#[test]
fn attacks_take_the_data_sheets_times() {
    for (rate, milliseconds) in [(1, 8.0), (4, 38.0), (8, 100.0), (10, 500.0)] {
        let mut envelope = Envelope::default();
        envelope.set_attack_decay(rate << 4);
        envelope.set_gate(true);
        let taken = cycles_to_reach(&mut envelope, 255) as f64 / 1000.0;
        assert!(
            (taken / milliseconds - 1.0).abs() < 0.03,
            "rate {rate}: {taken} ms"
        );
    }
}

#[test]
fn a_faster_rate_waits_for_the_counter_to_go_round() {
    let mut envelope = Envelope::default();
    envelope.set_sustain_release(0x0F);
    envelope.advance(Cycle(1000));
    envelope.set_gate(true);
    assert!((31_700..31_800).contains(&cycles_to_reach(&mut envelope, 1)));
}

fn third_voice(model: SidModel, control: u8) -> DigitalSid {
    let mut sid = DigitalSid::new(model);
    sid.write(Cycle(0), 14 + FREQUENCY_HIGH, 0xFF);
    sid.write(Cycle(0), 14 + CONTROL, control);
    sid
}

#[test]
fn a_floating_output_and_the_bus_hold_their_values_and_then_fade() {
    let mut sid = third_voice(Mos6581, PULSE);
    sid.write(Cycle(10), 14 + CONTROL, 0);
    assert_eq!(sid.read(Cycle(1000), OSC3), 0xFF);
    assert_eq!(sid.read(Cycle(3_000_000), OSC3), 0);
    let mut bus = DataBus::new(Mos6581);
    bus.drive(Cycle(1000), 0xFF);
    assert_eq!([2000, 20_000].map(|at| bus.read(Cycle(at))), [0xFF, 0]);
}

#[test]
fn combined_noise_locks_up_until_the_test_bit_frees_it() {
    let mut sid = third_voice(Mos6581, NOISE | TRIANGLE);
    sid.write(Cycle(10_000), 14 + CONTROL, NOISE);
    assert!((0..50).all(|step| sid.read(Cycle(10_001 + step * 99), OSC3) == 0));
    sid.write(Cycle(20_000), 14 + CONTROL, NOISE | TEST);
    sid.write(Cycle(20_010), 14 + CONTROL, NOISE);
    assert!((0..50).any(|step| sid.read(Cycle(20_011 + step * 99), OSC3) != 0));
}

/// When the level first moves, and by how much, if the gate changes `wait` cycles from now.
fn first_step(mut envelope: Envelope, wait: u64, gate: bool) -> Option<(u64, i8)> {
    envelope.advance(Cycle(wait));
    envelope.set_gate(gate);
    let before = envelope.level();
    (1..100).find_map(|cycle| {
        envelope.advance(Cycle(1));
        let step = envelope.level().wrapping_sub(before) as i8;
        (step != 0).then_some((cycle, step))
    })
}

/// The first step for each of the nine moments in the fastest rate's period, soonest first.
fn first_steps(envelope: &Envelope, gate: bool) -> Vec<(u64, i8)> {
    let steps = (9..18).filter_map(|wait| first_step(envelope.clone(), wait, gate));
    let mut steps: Vec<_> = steps.collect();
    steps.sort_unstable();
    steps
}

#[test]
fn the_level_changes_direction_four_cycles_after_the_gate() {
    let mut envelope = Envelope::default();
    let from_silence: Vec<_> = (4..=12).map(|cycle| (cycle, 1)).collect();
    assert_eq!(first_steps(&envelope, true), from_silence);
    envelope.set_gate(true);
    cycles_to_reach(&mut envelope, 200);
    let turning = [(1, 1), (2, 1), (3, 1), (4, -1)];
    assert_eq!(first_steps(&envelope, false)[..4], turning);
}

#[test]
fn the_decay_rate_counts_for_one_cycle_as_a_note_starts() {
    let mut envelope = Envelope::default();
    envelope.set_attack_decay(0x01);
    let cycles = first_steps(&envelope, true).into_iter().map(|step| step.0);
    assert!(cycles.eq([4, 6, 7, 8, 9, 10, 11, 12]));
}

/// The noise that follows when the test bit falls between two waveforms, and once more.
fn noise_after_release(model: SidModel, from: u8, to: u8) -> u8 {
    let mut sid = DigitalSid::new(model);
    sid.write(Cycle(0), 14 + CONTROL, TEST);
    for (step, control) in (0..).zip([from | TEST, to, NOISE | TEST, NOISE]) {
        sid.write(Cycle(12_000_000 + 8 * step), 14 + CONTROL, control);
    }
    sid.read(Cycle(12_000_030), OSC3)
}

#[test]
fn the_waveforms_on_both_sides_of_the_test_bit_decide_the_write_back() {
    for (from, to, old, new) in [
        (0x90, 0x80, 0xFE, 0xFE),
        (0x80, 0x90, 0xFE, 0xFE),
        (0x90, 0x90, 0x6C, 0x6C),
        (0xA0, 0x90, 0xFE, 0x6C),
        (0xC0, 0xE0, 0xFE, 0xFC),
        (0xC0, 0xA0, 0xFE, 0xFE),
        (0xC0, 0xF0, 0xFE, 0x6C),
    ] {
        let read = [Mos6581, Mos8580].map(|model| noise_after_release(model, from, to));
        assert_eq!(read, [old, new], "{from:#x} to {to:#x}");
    }
    assert_eq!(noise_after_release(Mos6581, 0xD0, 0xC0), 0xFC);
}

#[test]
fn two_frames_of_the_test_bit_do_not_refill_the_noise() {
    let mut sid = third_voice(Mos6581, NOISE | SAWTOOTH);
    sid.write(Cycle(10_000), 14 + CONTROL, NOISE | TEST);
    assert_eq!(sid.read(Cycle(50_000), OSC3), 0);
    assert_eq!(sid.read(Cycle(1_000_000), OSC3), 0xFF);
}

/// The first readings of VICE's `wf12nsr` on real chips: noise with the pulse, then with the test bit, then alone.
#[test]
fn noise_and_a_pulse_drag_each_others_lines_down() {
    for (model, expected) in [
        (Mos6581, [0x00, 0x00, 0x48, 0x00, 0x90, 0x00, 0x00, 0x21]),
        (Mos8580, [0xF8, 0xF8, 0xF8, 0xF8, 0xF8, 0xF8, 0xF0, 0xF0]),
    ] {
        let mut sid = third_voice(model, NOISE | TEST);
        sid.write(Cycle(0), 14 + FREQUENCY_LOW, 0xFF);
        let at = |cycle: u64| Cycle(12_000_000 + cycle);
        sid.write(at(0), 14 + CONTROL, NOISE | PULSE);
        let mut read = vec![sid.read(at(6), OSC3)];
        sid.write(at(33), 14 + CONTROL, NOISE | PULSE | TEST);
        read.push(sid.read(at(37), OSC3));
        sid.write(at(62), 14 + CONTROL, NOISE);
        read.extend((0..6).map(|turn| sid.read(at(66 + 16 * turn), OSC3)));
        assert_eq!(read, expected, "{model:?}");
    }
}
