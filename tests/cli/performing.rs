//! MIDI files in the `performance` style.

use midly::{Format, MetaMessage, MidiMessage, Smf, Timing, TrackEvent, TrackEventKind};

use crate::common::Psid;
use crate::harness::Scratch;

fn export(scratch: &Scratch, arguments: &str) -> Vec<u8> {
    let command = format!("export {arguments} --midi-style performance --force -o out.mid");
    scratch.run(&command, 0);
    scratch.read("out.mid")
}

/// Each event with its time in quarter notes.
fn placed<'a>(file: &Smf, track: &[TrackEvent<'a>]) -> Vec<(f64, TrackEventKind<'a>)> {
    let Timing::Metrical(quarter) = file.header.timing else {
        panic!("not metrical")
    };
    let mut now = 0;
    let place = |event: &TrackEvent<'a>| {
        now += event.delta.as_int();
        (f64::from(now) / f64::from(quarter.as_int()), event.kind)
    };
    track.iter().map(place).collect()
}

/// Each event with its time in seconds.
fn timed<'a>(file: &Smf, track: &[TrackEvent<'a>]) -> Vec<(f64, TrackEventKind<'a>)> {
    let conductor = placed(file, &file.tracks[0]);
    let seconds = |until: f64| {
        let (mut seconds, mut quarter) = (0.0, 0.0);
        for (from, kind) in conductor.iter().filter(|(from, _)| *from < until) {
            if let TrackEventKind::Meta(MetaMessage::Tempo(microseconds)) = kind {
                let new = f64::from(microseconds.as_int()) / 1e6;
                seconds += (new - std::mem::replace(&mut quarter, new)) * (until - from);
            }
        }
        seconds
    };
    placed(file, track)
        .into_iter()
        .map(|(at, kind)| (seconds(at), kind))
        .collect()
}

fn onsets(events: Vec<(f64, TrackEventKind)>) -> Vec<f64> {
    let is_onset = |kind| {
        matches!(
            kind,
            TrackEventKind::Midi {
                message: MidiMessage::NoteOn { .. },
                ..
            }
        )
    };
    events
        .into_iter()
        .filter(|&(_, kind)| is_onset(kind))
        .map(|(at, _)| at)
        .collect()
}

fn names(file: &Smf) -> Vec<String> {
    let name = |event: &TrackEvent| match event.kind {
        TrackEventKind::Meta(MetaMessage::TrackName(name)) => String::from_utf8(name.into()).ok(),
        _ => None,
    };
    file.tracks.iter().flatten().filter_map(name).collect()
}

#[test]
fn each_voice_has_a_track_and_the_file_lasts_as_long_as_the_wav() {
    let scratch = Scratch::new();
    let bytes = export(&scratch, "--tune title/1 --length 6");
    let file = Smf::parse(&bytes).unwrap();
    assert_eq!(file.header.format, Format::Parallel);
    assert_eq!(
        names(&file),
        ["Title theme", "Voice 1", "Voice 2", "Voice 3", "Drums"]
    );
    for (track, expected) in file.tracks[1..].iter().zip([0, 1, 2, 9]) {
        assert!((timed(&file, track).last().unwrap().0 - 6.0).abs() < 0.001);
        for event in track {
            if let TrackEventKind::Midi { channel, .. } = event.kind {
                assert_eq!(channel, expected);
            }
        }
    }
    assert_eq!(bytes, export(&scratch, "--tune title/1 --length 6"));
    let muted = export(&scratch, "--tune title/1 --length 6 --mute 1,3");
    assert_eq!(
        names(&Smf::parse(&muted).unwrap()),
        ["Title theme", "Voice 2"]
    );
}

#[test]
fn notes_line_up_with_the_sound_and_with_the_bars() {
    let scratch = Scratch::new();
    let bytes = export(&scratch, "--tune anthem/3");
    let file = Smf::parse(&bytes).unwrap();
    let log = scratch.log("--tune anthem/3");
    let gates = log
        .iter()
        .filter(|&&[.., register, value]| register == 4 && value & 1 == 1);
    let gates = Vec::from_iter(gates.map(|&[_, cycle, ..]| cycle as f64 / 985_248.0));
    let seconds = onsets(timed(&file, &file.tracks[1]));
    assert!(seconds[0] < 0.05 && seconds.len() > 20);
    for time in &seconds {
        assert!(
            gates
                .iter()
                .any(|gate| (gate - gates[0] - (time - seconds[0])).abs() < 0.001)
        );
    }

    let meters = placed(&file, &file.tracks[0])
        .into_iter()
        .filter_map(|(at, kind)| match kind {
            TrackEventKind::Meta(MetaMessage::TimeSignature(beats, ..)) => Some((at, beats)),
            _ => None,
        });
    assert_eq!(Vec::from_iter(meters), [(0.0, 1), (1.0, 3)]);
    // "Say can you see", after the upbeat.
    let quarters = onsets(placed(&file, &file.tracks[1]));
    for (place, expected) in quarters[2..].iter().zip([1.0, 2.0, 3.0, 4.0]) {
        assert!((place - expected).abs() < 0.01, "{place}");
    }
}

#[test]
fn a_later_start_moves_every_note_by_as_much() {
    let scratch = Scratch::new();
    let melody = |arguments| {
        let bytes = export(&scratch, arguments);
        let file = Smf::parse(&bytes).unwrap();
        (
            onsets(timed(&file, &file.tracks[1])),
            onsets(placed(&file, &file.tracks[1])),
        )
    };
    let (whole, _) = melody("--tune anthem/0 --length 10");
    let (late, quarters) = melody("--tune anthem/0 --start 3.3 --length 6.7");
    // The first was already sounding.
    let expected = Vec::from_iter(
        whole
            .iter()
            .map(|time| time - 3.3)
            .filter(|time| *time > 0.0),
    );
    assert_eq!((late[0], late.len() - 1), (0.0, expected.len()));
    assert!(
        late[1..]
            .iter()
            .zip(expected)
            .all(|(time, expected)| (time - expected).abs() < 0.002)
    );
    assert!(
        quarters[3..]
            .iter()
            .all(|place| (4.0 * place - (4.0 * place).round()).abs() < 0.05)
    );
}

#[test]
fn the_other_pitch_keeps_the_note_and_bends_it_65_cents() {
    let bytes = export(&Scratch::new(), "--tune anthem/0 --length 1 --pitch ntsc");
    let file = Smf::parse(&bytes).unwrap();
    let (mut range, mut cents) = (0.0, 0.0);
    let first = file.tracks[1].iter().find_map(|event| {
        let TrackEventKind::Midi { message, .. } = event.kind else {
            return None;
        };
        match message {
            MidiMessage::Controller { controller, value } if controller == 6 => {
                range = f64::from(value.as_int());
            }
            MidiMessage::PitchBend { bend } => cents = bend.as_f64() * range * 100.0,
            MidiMessage::NoteOn { key, .. } => return Some(key.as_int()),
            _ => {}
        }
        None
    });
    assert_eq!((first, cents.round()), (Some(67), 65.0));
}

#[test]
fn markers_enclose_one_pass_of_a_loop() {
    let bytes = export(&Scratch::new(), "--tune mountain/1");
    let file = Smf::parse(&bytes).unwrap();
    let conductor = timed(&file, &file.tracks[0]);
    let at = |text: &[u8]| {
        let marker = TrackEventKind::Meta(MetaMessage::Marker(text));
        conductor.iter().find(|it| it.1 == marker).unwrap().0
    };
    // 16 bars of 60 frames.
    assert!((at(b"loopEnd") - at(b"loopStart") - 960.0 / 50.1245).abs() < 0.002);
}

#[test]
fn a_silent_tune_is_an_error_and_leaves_no_file() {
    let scratch = Scratch::new();
    scratch.add("quiet.sid", &Psid::new(&[], &[]));
    for length in ["", "--length 2"] {
        let command = format!("export quiet.sid -o out.mid {length}");
        scratch.run(command.trim(), 1).says(&["silent"]);
        assert!(!scratch.path("out.mid").exists());
    }
}
