//! The notes of whole tunes.

use sidetrack::internals::album::{Album, Tune};
use sidetrack::internals::analysis::notes::{NoteEvent, NoteSound};
use sidetrack::internals::analysis::{Transcript, transcribe};
use sidetrack::internals::hardware::Rendition;
use sidetrack::internals::time::{Seconds, Standard};

use crate::common::shared_tune;
use crate::{album_of, tune};

fn transcript(tune: &Tune, seconds: f64) -> Transcript {
    transcribe(tune, tune.own_rendition(), Seconds(seconds)).unwrap()
}

pub fn names(events: &[NoteEvent]) -> Vec<String> {
    let name = |event: &NoteEvent| match &event.sound {
        NoteSound::Notes(notes) => Vec::from_iter(notes.iter().map(ToString::to_string)).join("+"),
        NoteSound::Drum(drum) => format!("{drum:?}"),
    };
    events.iter().map(name).collect()
}

/// The frame on which something starts, and its notes. A drum has none.
type Written = (u32, Vec<u8>);

fn source(part: &str) -> Vec<String> {
    let path = format!("{}/tunes/demo/{part}.asm", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    let lines = text
        .lines()
        .map(|line| line.split(';').next().unwrap().trim());
    lines
        .filter(|line| !line.is_empty())
        .map(str::to_owned)
        .collect()
}

fn after<'a>(lines: &'a [String], label: &str) -> &'a [String] {
    let is_label = |line: &String| line.split([':', ' ']).next() == Some(label);
    &lines[lines.iter().position(is_label).unwrap() + 1..]
}

fn operands(line: &str) -> Vec<&str> {
    line.split([',', ' '])
        .filter(|word| !word.is_empty())
        .skip(1)
        .collect()
}

fn midi_number(word: &str) -> Option<u8> {
    let (name, octave) = word.strip_suffix(')')?.split_once('(')?;
    let mut scale = "C Cs D Ds E F Fs G Gs A Bb B".split(' ');
    Some(scale.position(|it| it == name)? as u8 + 12 * (octave.parse::<u8>().ok()? + 1))
}

/// Reads one pass of a track as the driver would.
#[derive(Default)]
struct Reader {
    speed: u32,
    frame: u32,
    intervals: Vec<u8>,
    written: Vec<Written>,
}

impl Reader {
    fn read(&mut self, lines: &[String], label: &str, transpose: i8) {
        for line in after(lines, label) {
            let words = operands(line);
            match line.split(' ').next().unwrap() {
                "use" => {
                    self.intervals = match operands(&after(lines, words[0])[0])[..] {
                        ["noise", ..] => vec![],
                        [_, _, _, _, "0x37", ..] => vec![0, 3, 7],
                        [_, _, _, _, "0x47", ..] => vec![0, 4, 7],
                        _ => vec![0],
                    }
                }
                "phrase" => self.read(
                    lines,
                    words[0],
                    words.get(1).map_or(0, |it| it.parse().unwrap()),
                ),
                "#d8" => {
                    for pair in words.chunks(2) {
                        if let Some(root) = midi_number(pair[0]) {
                            let root = root.wrapping_add_signed(transpose);
                            let notes = self.intervals.iter().map(|interval| root + interval);
                            self.written.push((self.frame, notes.collect()));
                        }
                        self.frame += self.speed * pair[1].parse::<u32>().unwrap();
                    }
                }
                _ => return,
            }
        }
    }
}

/// Compares each voice with its source, over one pass of so many frames.
fn assert_plays(tune: &Tune, first_tick: u32, frames: u32, voices: &[Vec<Written>]) {
    let transcript = transcript(tune, f64::from(frames) / 50.0 + 1.0);
    for (voice, track) in transcript.tracks.iter().enumerate() {
        let heard: Vec<Written> = (track.events.iter())
            .map(|event| {
                let notes = event.sound.notes().iter().map(|note| note.0);
                (event.start.tick.0 - first_tick, notes.collect())
            })
            .filter(|&(frame, _)| frame < frames)
            .collect();
        let written = voices.get(voice).cloned().unwrap_or_default();
        assert_eq!(heard, written, "{} voice {}", tune.id, voice + 1);
    }
}

#[test]
fn the_demo_s_music_and_effects_have_exactly_the_notes_of_their_source() {
    let album = album_of(&[]);
    for part in ["title", "mountain", "freight"] {
        let lines = source(part);
        let headers = lines.iter().filter(|line| line.starts_with("tune "));
        for (number, header) in (1..).zip(headers.map(|line| operands(line))) {
            let read = |label: &str, frames: u32| {
                let mut reader = Reader {
                    speed: header[0].parse().unwrap(),
                    ..Reader::default()
                };
                while label != "0"
                    && (reader.frame == 0 || label == ".drums" && reader.frame < frames)
                {
                    reader.read(&lines, label, 0);
                }
                reader
            };
            let frames = header[1..]
                .iter()
                .map(|label| read(label, 0).frame)
                .max()
                .unwrap();
            let voices =
                Vec::from_iter(header[1..].iter().map(|label| read(label, frames).written));
            // The driver reads two frames ahead.
            assert_plays(
                tune(&album, &format!("{part}/{number}")),
                3,
                frames,
                &voices,
            );
        }
    }
}

#[test]
fn the_demo_s_anthems_have_exactly_the_notes_of_their_source() {
    let (album, lines) = (album_of(&[]), source("anthems"));
    let speeds = operands(&after(&lines, ".speeds")[0]);
    for (number, label) in [".king", ".joy", ".emperor", ".banner"].iter().enumerate() {
        let rows = after(&lines, label)
            .iter()
            .take_while(|line| line.starts_with("#d8"));
        let words: Vec<_> = rows.flat_map(|line| operands(line)).collect();
        let (mut frame, mut voices) = (0, vec![Vec::new(); 3]);
        for row in words.chunks(4) {
            for (voice, word) in voices.iter_mut().zip(row) {
                voice.extend(midi_number(word).map(|note| (frame, vec![note])));
            }
            frame += speeds[number].parse::<u32>().unwrap() * row[3].parse::<u32>().unwrap();
        }
        assert_plays(tune(&album, &format!("anthem/{number}")), 1, frame, &voices);
    }
}

fn world_games() -> Album {
    album_of(&["World", "Summer"].map(|name| shared_tune(&format!("GAMES/S-Z/{name}_Games.sid"))))
}

fn hubbard(name: &str, seconds: f64) -> Transcript {
    let album = album_of(&[shared_tune(&format!("MUSICIANS/H/Hubbard_Rob/{name}.sid"))]);
    transcript(&album.tunes[0], seconds)
}

#[test]
#[ignore = "needs ../shared"]
fn shared_world_games_title_has_its_notes_on_either_machine() {
    let album = world_games();
    let title = tune(&album, "title/1");
    let (pal, ntsc) = (Standard::Pal, Standard::Ntsc);
    for (standard, pitch, cents) in [(ntsc, ntsc, 0.0), (ntsc, pal, -65.0), (pal, pal, -65.0)] {
        let rendition = Rendition {
            standard,
            pitch,
            model: None,
        };
        let transcript = transcribe(title, rendition, Seconds(42.0)).unwrap();
        assert!((418..=423).contains(&transcript.events().count()));
        assert_eq!(
            names(&transcript.tracks[0].events)[..4],
            ["G4", "G4", "G4", "C5"]
        );
        assert!((transcript.tuning.0 - cents).abs() < 2.0);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn shared_united_states_anthem_drops_its_gated_rests() {
    let transcript = transcript(tune(&world_games(), "anthem/0"), 30.0);
    assert_eq!(transcript.events().count(), 62);
    let opens = |events| names(events).starts_with(&["C#4", "A#3", "F#3"].map(String::from));
    assert!(transcript.tracks.iter().any(|track| opens(&track.events)));
}

#[test]
#[ignore = "needs ../shared"]
fn shared_caber_toss_has_a_melody_under_one_gate() {
    let transcript = transcript(tune(&world_games(), "caber-toss/1"), 30.0);
    assert!((235..=251).contains(&transcript.events().count()));
    assert_eq!(transcript.events().filter(|it| !it.is_legato).count(), 3);
}

#[test]
#[ignore = "needs ../shared"]
fn shared_commando_has_an_event_for_each_gate() {
    let transcript = hubbard("Commando", 20.0);
    let with = |notes| {
        transcript
            .events()
            .filter(|it| it.sound.notes().len() == notes)
            .count()
    };
    assert!((240..=252).contains(&transcript.events().count()));
    assert!(with(0) >= 20 && with(2) >= 50);
}

#[test]
#[ignore = "needs ../shared"]
fn shared_skate_or_die_guitar_follows_its_timer() {
    let transcript = hubbard("Skate_or_Die_intro", 17.0);
    // The timer runs near 2410, 2150 twice, 2870, 3220 twice and 4300 Hz, and the first root is 78 Hz.
    assert_eq!(
        names(&transcript.tracks[3].events),
        ["D#2", "C#2", "C#2", "F#2", "G#2", "G#2", "C#3"]
    );
}
