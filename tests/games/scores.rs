use sidetrack::internals::album::Album;
use sidetrack::internals::analysis::notes::{NoteEvent, NoteSound, NoteTime, Track, Transcript};
use sidetrack::internals::analysis::score::{
    Certainty, Counting, Given, KeySignature, Meter, Position, Score, ScoredTune,
};
use sidetrack::internals::analysis::{Span, SpanOptions, measure};
use sidetrack::internals::control::Control;
use sidetrack::internals::hardware::Rendition;
use sidetrack::internals::pitch::Note;
use sidetrack::internals::time::Seconds;

use crate::common::shared_tune;
use crate::{album_of, tune};

const SIXTEENTH: i64 = Position::QUARTER.0 / 4;

fn score_of(album: &Album, name: &str, given: Given) -> (Score, Transcript) {
    let named = album.tunes.iter().find(|tune| tune.name == name);
    let tune = named.unwrap_or_else(|| tune(album, name));
    let standard = tune.standard;
    let ending = measure(tune, standard, &Control::default()).unwrap();
    let rendition = Rendition {
        standard,
        pitch: standard,
        model: None,
    };
    let length = Span::of(tune.kind, ending, SpanOptions::default()).length;
    let heard = ScoredTune::hear(tune, rendition, length, given, &Control::default(), drop);
    let mut heard = heard.unwrap();
    heard.cut(length);
    (heard.score, heard.transcript)
}

fn games() -> Album {
    album_of(&["World", "Summer"].map(|name| shared_tune(&format!("GAMES/S-Z/{name}_Games.sid"))))
}

fn bars(score: &Score) -> (String, f64) {
    (score.meter().to_string(), score.pickup.quarters())
}

fn sixteenths(score: &Score, track: usize) -> Vec<i64> {
    let places = score.places[track].iter();
    places
        .map(|place| (place.end - place.start).0 / SIXTEENTH)
        .collect()
}

fn assert_keeps_time(score: &Score, transcript: &Transcript) {
    for (track, places) in transcript.tracks.iter().zip(&score.places) {
        for (event, place) in track.events.iter().zip(places) {
            let tempo = score
                .tempos
                .iter()
                .rfind(|tempo| tempo.from <= place.start)
                .unwrap();
            let time = tempo.time.0 + (place.start - tempo.from).quarters() * tempo.quarter.0;
            assert!((time - event.start.seconds.0).abs() < 0.15, "{event:?}");
        }
    }
}

/// One voice that plays an arpeggio, with these seconds from note to note.
fn played(waits: impl Iterator<Item = f64>) -> (Score, Transcript) {
    let moment = |time| NoteTime {
        seconds: Seconds(time),
        ..NoteTime::default()
    };
    let mut time = 0.0;
    let events = waits
        .zip([48, 60, 64, 67].into_iter().cycle())
        .map(|(wait, key)| {
            time += wait;
            NoteEvent {
                start: moment(time - wait),
                end: moment(time - 0.03),
                sound: NoteSound::Notes(vec![Note(key)]),
                velocity: 100,
                is_legato: false,
                timbre: Default::default(),
                bends: Vec::new(),
            }
        });
    let transcript = Transcript {
        tracks: vec![Track {
            events: events.collect(),
            ..Track::default()
        }],
        ..Transcript::default()
    };
    (Score::of(&transcript, Given::default()), transcript)
}

#[test]
fn the_demo_has_the_tempo_metre_upbeat_and_key_of_its_source() {
    let album = album_of(&[]);
    for (id, bpm, meter, upbeat, sharps, is_minor) in [
        ("title/1", 125.0, "4/4", 0.0, 0, true),
        ("mountain/1", 150.0, "3/4", 0.0, 1, false),
        ("freight/1", 111.0, "4/4", 0.0, 0, false),
        ("freight/2", 150.0, "4/4", 0.0, 0, false),
        ("anthem/0", 84.0, "3/4", 0.0, 1, false),
        ("anthem/1", 125.0, "4/4", 0.0, 2, false),
        ("anthem/2", 94.0, "4/4", 0.0, 1, false),
        ("anthem/3", 107.0, "3/4", 1.0, 0, false),
    ] {
        let (score, _) = score_of(&album, id, Given::default());
        let tempos = Vec::from_iter(score.tempos.iter().map(|tempo| tempo.bpm().round()));
        assert_eq!(tempos, [bpm], "{id}");
        assert_eq!(bars(&score), (meter.into(), upbeat), "{id}");
        assert_eq!(score.meters.len(), 1, "{id}");
        assert_eq!(score.key, KeySignature { sharps, is_minor }, "{id}");
    }
}

#[test]
fn notes_have_their_written_lengths() {
    let album = album_of(&[]);
    let (king, _) = score_of(&album, "anthem/0", Given::default());
    assert_eq!(
        sixteenths(&king, 0)[..16],
        [4, 4, 4, 6, 2, 4, 4, 4, 4, 6, 2, 4, 4, 4, 4, 12]
    );
    let (blues, _) = score_of(&album, "freight/1", Given::default());
    let triplets = blues.places[0]
        .iter()
        .map(|it| (it.end - it.start).quarters() * 3.0);
    assert_eq!(
        Vec::from_iter(triplets.take(10)),
        [3.0, 2.0, 1.0, 3.0, 2.0, 1.0, 3.0, 2.0, 1.0, 3.0]
    );
}

#[test]
fn what_is_given_is_used_at_the_real_speed() {
    let meter = Some(Meter { beats: 2, unit: 4 });
    for (bpm, expected) in [(63.0, 62.7), (100.0, 100.0)] {
        let given = Given {
            bpm: Some(bpm),
            meter,
            pickup: Some(0.5),
        };
        let (score, transcript) = score_of(&album_of(&[]), "anthem/1", given);
        assert!((score.tempos[0].bpm() - expected).abs() < 0.1);
        assert_eq!(bars(&score), ("2/4".into(), 0.5));
        assert_eq!(score.places[0][0].start.quarters(), 1.5);
        assert_keeps_time(&score, &transcript);
    }
}

#[test]
fn a_blip_has_no_beat_but_still_a_length() {
    let (score, _) = score_of(&album_of(&[]), "title/3", Given::default());
    assert_eq!(score.certainty, Certainty::NoBeat);
    assert!(score.places[0][0].end > score.places[0][0].start);
}

#[test]
fn a_change_of_speed_gets_one_tempo_mark() {
    let (score, transcript) = played([0.5; 32].into_iter().chain([0.42; 32]));
    let marks = score
        .tempos
        .iter()
        .map(|it| (it.from.quarters(), it.bpm().round()));
    assert_eq!(Vec::from_iter(marks), [(0.0, 120.0), (32.0, 143.0)]);
    assert_keeps_time(&score, &transcript);
}

#[test]
fn loose_timing_gets_none() {
    let waits = [0.52, 0.47, 0.51, 0.5, 0.48, 0.53, 0.49];
    let (score, _) = played(waits.into_iter().cycle().take(64));
    assert_eq!(score.tempos.len(), 1);
    assert_eq!(sixteenths(&score, 0), [4; 64]);
}

/// Its opening comes again after 22 beats, which bars of four could hold only with a short one among them.
/// The bass of its second section has its low tonic on beat 44 and every fourth after, so there is no upbeat.
#[test]
#[ignore = "needs ../shared"]
fn shared_the_title_theme_is_at_112_with_no_odd_bar() {
    let (score, _) = score_of(&games(), "title/1", Given::default());
    assert_eq!(score.meters, [(Position(0), Meter::new(2, 4))]);
    assert_eq!(score.pickup, Position(0));
    assert_eq!(score.tempos.len(), 1);
    assert!((score.tempos[0].bpm() - 112.2).abs() < 0.1);
}

#[test]
#[ignore = "needs ../shared"]
fn shared_the_weightlifting_theme_is_followed_as_it_speeds_up() {
    let (score, transcript) = score_of(&games(), "weightlifting/13", Given::default());
    assert!(score.tempos.len() > 1);
    assert_keeps_time(&score, &transcript);
}

/// Metres and upbeats are model-labelled from the well-known melodies. None of them is in the fit. The model gets
/// three wrong, each of which must be called a guess, with the label as its first runner-up.
#[test]
#[ignore = "needs ../shared"]
fn shared_anthems_have_the_barlines_of_their_melodies() {
    let (album, mut missed) = (games(), Vec::new());
    for (name, meter, upbeat) in [
        ("United States", "3/4", 1.0),
        ("France", "4/4", 1.25),
        ("Great Britain", "3/4", 0.0),
        ("Soviet Union", "4/4", 0.0),
        ("Canada", "4/4", 0.0),
        ("Mexico", "4/4", 1.0),
        ("Japan", "4/4", 0.0),
        ("West Germany", "4/4", 0.0),
        ("Australia", "4/4", 1.0),
        ("Netherlands", "4/4", 1.0),
        ("Austria", "3/4", 0.0),
        ("Italy", "4/4", 1.0),
        ("Spain", "4/4", 0.0),
        ("Brazil", "4/4", 0.0),
        ("Epyx", "4/4", 0.0),
        ("Norway", "4/4", 0.0),
        ("Ireland", "4/4", 1.0),
        ("Denmark", "4/4", 1.0),
        ("Closing scoreboard fanfare", "6/8", 0.0),
        ("Records screen", "4/4", 1.0),
    ] {
        let (score, transcript) = score_of(&album, name, Given::default());
        // A bar of 4/4 may be written as two of 2/4.
        let is_halved = meter == "4/4" && bars(&score) == ("2/4".into(), upbeat);
        if bars(&score) != (meter.into(), upbeat) && !is_halved {
            assert_eq!(score.certainty, Certainty::Guess, "{name}");
            let is_label = |other: &Counting| {
                (other.meter.to_string(), other.pickup) == (meter.into(), upbeat)
            };
            assert!(score.runners_up.first().is_some_and(is_label), "{name}");
            missed.push(name);
        }
        assert_eq!(score.tempos.len(), 1, "{name}");
        assert_keeps_time(&score, &transcript);
        let is_on_grid = |at: Position| at.0 % (SIXTEENTH / 2) == 0 || at.0 % (SIXTEENTH / 3) == 0;
        let mut places = score.places.iter().flatten();
        assert!(
            places.all(|it| is_on_grid(it.start) && is_on_grid(it.end)),
            "{name}"
        );
    }
    assert_eq!(
        missed,
        ["Netherlands", "Italy", "Closing scoreboard fanfare"]
    );
}
