//! The VIC-20's voices against a model that goes one cycle at a time.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sidetrack::internals::chips::vic20::DigitalVic;
use sidetrack::internals::time::Cycle;

/// A register, its value, and the cycles until the next write.
type Writes = [(u8, u8, u64)];

/// Each cycle's outputs, with a bit for each voice.
fn by_events(writes: &Writes) -> Vec<u8> {
    let (mut chip, mut outputs) = (DigitalVic::default(), Vec::new());
    for &(register, value, wait) in writes {
        chip.write(register, value);
        outputs.resize(outputs.len() + wait as usize, 0);
        chip.run_to(chip.now() + Cycle(wait), |voice, span| {
            (span.start.0..span.end.0).for_each(|cycle| outputs[cycle as usize] |= 1 << voice);
        });
    }
    outputs
}

fn by_cycles(writes: &Writes) -> Vec<u8> {
    let (mut registers, mut counters, mut shifters) = ([0u8; 16], [126u8; 4], [0u8; 4]);
    let (mut noise, mut outputs) = (0xFFFFu16, Vec::new());
    for &(register, value, wait) in writes {
        registers[usize::from(register)] = value;
        for _ in 0..wait {
            let mut output = 0;
            for voice in 0..4 {
                let (on, start) = (registers[10 + voice] >> 7, registers[10 + voice] & 127);
                let ticks = outputs.len() % (16 >> voice) == 0;
                counters[voice] = (counters[voice] + u8::from(ticks)) % 128;
                if ticks && counters[voice] == 127 {
                    counters[voice] = start;
                    let was_low = noise & 1 == 0;
                    if voice == 3 {
                        let fed = (noise >> 3 ^ noise >> 12 ^ noise >> 14 ^ noise >> 15) & 1;
                        noise = noise << 1 | if on == 1 { fed } else { 1 };
                    }
                    if voice < 3 || (was_low && noise & 1 == 1) {
                        shifters[voice] = shifters[voice] << 1 | (!shifters[voice] >> 7 & on);
                    }
                }
                output |= (shifters[voice] & if voice == 3 { on } else { 1 }) << voice;
            }
            outputs.push(output);
        }
    }
    outputs
}

/// The lengths of the stretches in which one voice's output stands, but for the first and last.
fn holds(outputs: &[u8], voice: usize) -> Vec<usize> {
    let runs = outputs.chunk_by(|a, b| (a ^ b) >> voice & 1 == 0);
    let lengths: Vec<_> = runs.map(<[u8]>::len).collect();
    lengths[1..lengths.len() - 1].to_vec()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(20),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn events_and_cycles_agree(writes in prop::collection::vec(
        (8..16u8, prop_oneof![any::<u8>(), 240..=255u8], prop_oneof![0..20u64, 0..3000u64]),
        1..80,
    )) {
        prop_assert!(by_events(&writes) == by_cycles(&writes));
    }
}

#[test]
fn noise_holds_for_19_to_64_steps_and_32_on_average() {
    let holds = holds(&by_events(&[(13, 254, 2 * 8 * 65_535)]), 3);
    let extremes = [holds.iter().min(), holds.iter().max()].map(|cycles| cycles.unwrap() / 2);
    assert_eq!(extremes, [19, 64]);
    let mean = holds.iter().sum::<usize>() as f64 / holds.len() as f64 / 2.0;
    assert!((mean - 32.0).abs() < 0.05, "{mean}");
}

#[test]
fn switching_a_voice_within_eight_shifts_leaves_another_waveform() {
    // The soprano shifts every 4 cycles: two ones, one zero, then five ones.
    let outputs = by_events(&[(12, 254, 8), (12, 126, 4), (12, 254, 200)]);
    assert_eq!(holds(&outputs, 2)[..7], [4, 20, 8, 4, 20, 8, 4]);
}
