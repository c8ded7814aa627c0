//! What is read from a VIC-20's log.

use sidetrack::Control;
use sidetrack::internals::analysis::notes::NoteSound;
use sidetrack::internals::analysis::{Ending, find_onset, measure, transcribe};
use sidetrack::internals::listen::Silence;
use sidetrack::internals::recipe::Playback;
use sidetrack::internals::time::Seconds;
use sidetrack::internals::time::Standard::Ntsc;

use crate::common::vic20::*;

fn ending(pokes: &[(u16, u8, f64)]) -> Ending {
    measure(&poked(Ntsc, pokes), Ntsc, &Control::default()).unwrap()
}

/// The notes of each voice, by name.
fn notes(pokes: &[(u16, u8, f64)]) -> Vec<String> {
    let tune = poked(Ntsc, pokes);
    let transcript = transcribe(&tune, tune.own_rendition(), Seconds(5.0)).unwrap();
    let name = |sound: &NoteSound| match sound {
        NoteSound::Notes(notes) => notes[0].to_string(),
        NoteSound::Drum(_) => "drum".into(),
    };
    (transcript.tracks.iter())
        .map(|track| Vec::from_iter(track.events.iter().map(|event| name(&event.sound))).join(" "))
        .collect()
}

#[test]
fn a_tune_starts_with_its_first_note_and_ends_with_its_voice_or_its_volume() {
    for last in [NOISE, VOLUME] {
        let pokes = [(VOLUME, 15, 1.0), (NOISE, 200, 1.5), (last, 0, 0.0)];
        let Ending::Ends { length } = ending(&pokes) else {
            panic!("it does not end");
        };
        assert!((length.0 - 2.5).abs() < 0.04, "{length:.2}");
        let onset = find_onset(
            &poked(Ntsc, &pokes),
            Ntsc,
            Seconds(10.0),
            &Default::default(),
        )
        .unwrap();
        assert!((onset.after.0 - 1.0).abs() < 0.02);
    }
}

#[test]
fn a_melody_whose_voice_never_stops_is_found_to_loop() {
    let bar = [(ALTO, 195, 1.0), (ALTO, 199, 0.5), (ALTO, 201, 1.5)];
    let pokes = [vec![(VOLUME, 15, 0.0)], bar.repeat(100)].concat();
    let Ending::Loops { intro, period } = ending(&pokes) else {
        panic!("it does not loop");
    };
    assert!(intro.0 < 0.1 && (period.0 - 3.0).abs() < 0.01);
}

#[test]
fn a_program_loops_though_its_waits_differ_by_a_tick_of_its_clock() {
    let bar = |pass: u32| {
        let late = f64::from(pass.count_ones() % 2) / 60.0;
        [(ALTO, 195, 0.2 + late), (ALTO, 201, 2.8 - late)]
    };
    let pokes = [(VOLUME, 15, 0.0)]
        .into_iter()
        .chain((0..100).flat_map(bar));
    let mut tune = poked(Ntsc, &Vec::from_iter(pokes));
    tune.recipe.playback = Playback::Free;
    let seconds = measure(&tune, Ntsc, &Control::default())
        .unwrap()
        .seconds()
        .unwrap();
    assert!((seconds.0 - 3.0).abs() < 0.1, "{seconds:.2}");
}

#[test]
fn a_basic_tunes_listed_length_counts_from_its_first_sound_however_late() {
    let mut tune = poked(Ntsc, &[(VOLUME, 15, 170.0), (ALTO, 195, 0.0)]);
    (tune.documented.is_in_basic, tune.recipe.playback) = (true, Playback::Free);
    tune.documented.length = Some(Seconds(20.0));
    let seconds = measure(&tune, Ntsc, &Control::default())
        .unwrap()
        .seconds()
        .unwrap();
    assert!((seconds.0 - 190.0).abs() < 0.1, "{seconds:.2}");
}

#[test]
fn silence_has_its_cause() {
    for (pokes, cause) in [
        (vec![], Silence::NoWrites),
        (
            vec![(BASS, 0, 0.1), (VOLUME, 15, 0.1), (BASS, 127, 0.1)],
            Silence::NoNote,
        ),
        (
            vec![(BASS, 0, 0.1), (VOLUME, 0xF0, 0.1), (BASS, 200, 0.1)],
            Silence::NoVolume,
        ),
    ] {
        assert_eq!(ending(&pokes), Ending::Silent(cause));
    }
}

#[test]
fn the_usual_values_of_a_scale_are_its_notes_though_out_of_tune() {
    let scale = [195, 201, 207, 209, 215, 219, 223, 225, 0].map(|value| (SOPRANO, value, 0.25));
    let others = [
        (BASS, 195, 0.5),
        (BASS, 0, 0.0),
        (NOISE, 240, 0.1),
        (NOISE, 0, 0.0),
    ];
    let pokes = [&[(VOLUME, 15, 0.0)], &scale[..], &others].concat();
    assert_eq!(notes(&pokes), ["C2", "", "C4 D4 E4 F4 G4 A4 B4 C5", "drum"]);
}

#[test]
fn a_note_is_repeated_by_its_voice_or_by_the_volume() {
    let held = [(VOLUME, 15, 0.0), (SOPRANO, 219, 0.3)];
    for again in [
        [(SOPRANO, 0, 0.005), (SOPRANO, 219, 0.3)],
        [(SOPRANO, 0, 0.0), (SOPRANO, 219, 0.3)],
        [(VOLUME, 0, 0.005), (VOLUME, 15, 0.3)],
        [(VOLUME, 4, 0.1), (VOLUME, 15, 0.3)],
    ] {
        assert_eq!(notes(&[held, again].concat())[2], "A4 A4", "{again:?}");
    }
}
