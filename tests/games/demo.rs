use sidetrack::Control;
use sidetrack::internals::album::Kind;
use sidetrack::internals::analysis::{Ending, measure};
use sidetrack::internals::time::Standard;

use crate::{album_of, tune, writes};

const PAL_FRAME: f64 = 1.0 / 50.124_54;

#[test]
fn with_no_input_the_demo_opens_through_its_profile() {
    let album = album_of(&[]);
    let count = |kind| album.tunes.iter().filter(|tune| tune.kind == kind).count();
    assert_eq!(album.title, "Branch Line");
    assert_eq!(
        [Kind::Music, Kind::Effect, Kind::Anthem].map(count),
        [4, 10, 4]
    );
}

#[test]
fn the_demo_loops_after_the_bars_that_its_source_has() {
    let album = album_of(&[]);
    for tune in &album.tunes {
        let ending = measure(tune, Standard::Pal, &Control::default()).unwrap();
        // Bars, steps in a bar, frames in a step.
        let frames = match tune.id.as_str() {
            "mountain/1" => 16 * 12 * 5,
            "freight/1" => 12 * 12 * 9,
            _ => {
                assert!(
                    matches!(ending, Ending::Ends { .. }),
                    "{}: {ending:?}",
                    tune.id
                );
                continue;
            }
        };
        let Ending::Loops { period, .. } = ending else {
            panic!("{}: {ending:?}", tune.id)
        };
        assert!((period.0 - f64::from(frames) * PAL_FRAME).abs() < 0.001);
    }
}

#[test]
fn the_first_anthem_opens_on_g_g_a_in_concert_pitch() {
    let writes = writes(tune(&album_of(&[]), "anthem/0"), 100);
    let bytes: Vec<_> = writes
        .iter()
        .filter(|write| write.register < 2)
        .map(|write| write.value)
        .collect();
    let hertz: Vec<_> = bytes
        .chunks(2)
        .map(|pair| {
            (f64::from(u16::from_le_bytes([pair[0], pair[1]])) * 985_248.0 / 16_777_216.0).round()
        })
        .collect();
    assert_eq!(hertz, [392.0, 392.0, 440.0]);
}
