//! Each rule for finding notes, on a small stream of writes to voice 1 of a PAL machine.

use sidetrack::internals::analysis::Transcript;
use sidetrack::internals::analysis::notes::{InstrumentRole, NoteEvent, Transcriber};
use sidetrack::internals::log::{Log, Write};
use sidetrack::internals::time::{Cycle, Seconds, Tick};

use crate::album_of;
use crate::notes::names;

const PAL: f64 = 985_248.0;
const FRAME: u64 = 19_656;
const SAW: u8 = 0x21;
const NOISE: u8 = 0x81;
const LET_GO: u8 = 0x20;

#[derive(Default)]
struct Stream {
    log: Log,
    now: u64,
}

fn frequency(note: f64) -> [u8; 2] {
    let hertz = 440.0 * ((note - 69.0) / 12.0).exp2();
    ((hertz * 16_777_216.0 / PAL).round() as u16).to_le_bytes()
}

impl Stream {
    fn new() -> Self {
        Self::default().poke(24, 15, 0).poke(6, 0xF0, 0)
    }

    fn poke(mut self, register: u8, value: u8, wait: u64) -> Self {
        self.log.writes.push(Write {
            cycle: Cycle(self.now),
            tick: Tick(0),
            chip: 0,
            register,
            value,
        });
        self.now += wait;
        self
    }

    /// Plays each note for so many frames.
    fn play(self, control: u8, notes: &[f64], frames: u64) -> Self {
        notes.iter().fold(self, |stream, &note| {
            let [low, high] = frequency(note);
            stream
                .poke(0, low, 0)
                .poke(1, high, 0)
                .poke(4, control, frames * FRAME)
        })
    }

    fn transcript(self) -> Transcript {
        let tune = &album_of(&[]).tunes[0];
        let length = Seconds(self.now as f64 / PAL);
        let mut scribe = Transcriber::new(tune, tune.own_rendition(), Cycle(0), length);
        scribe.hear(&self.log);
        scribe.finish()
    }

    fn events(self) -> Vec<NoteEvent> {
        self.transcript().events().cloned().collect()
    }

    fn heard(self) -> String {
        names(&self.events()).join(" ")
    }
}

#[test]
fn a_step_under_a_held_gate_is_a_note() {
    let events = Stream::new().play(SAW, &[60.0, 61.0, 64.0], 6).events();
    assert_eq!(names(&events), ["C4", "C#4", "E4"]);
    assert_eq!(
        Vec::from_iter(events.iter().map(|it| it.is_legato)),
        [false, true, true]
    );
}

#[test]
fn a_wide_vibrato_is_one_note_with_bends() {
    let wave = [60.0, 60.7, 61.4, 60.7, 60.0, 59.3, 58.6, 59.3].repeat(4);
    let events = Stream::new()
        .play(SAW, &[60.0], 10)
        .play(SAW, &wave, 1)
        .events();
    assert_eq!(names(&events), ["C4"]);
    let widest = events[0]
        .bends
        .iter()
        .map(|it| it.offset.0)
        .fold(0.0, f64::max);
    assert!((widest - 140.0).abs() < 3.0, "{widest}");
}

#[test]
fn a_slide_is_one_note_and_a_scoop_is_named_for_where_it_lands() {
    let slide = Vec::from_iter((1..20).map(|step| 60.0 + f64::from(step) * 0.7));
    assert_eq!(
        Stream::new()
            .play(SAW, &[60.0], 10)
            .play(SAW, &slide, 1)
            .heard(),
        "C4"
    );
    let scoop = Stream::new().play(SAW, &[58.0, 58.5, 59.0, 59.5], 1);
    assert_eq!(scoop.play(SAW, &[60.0], 20).heard(), "C4");
}

#[test]
fn a_note_reached_by_portamento_starts_where_the_slide_does() {
    let slide = |from: f64| Vec::from_iter((1..10).map(|step| from + f64::from(step) * 0.3));
    let vibrato = [66.0, 66.3, 66.6, 66.3, 66.0, 65.7, 65.4, 65.7].repeat(3);
    let stream = Stream::new()
        .play(SAW, &[60.0], 10)
        .play(SAW, &slide(60.0), 1);
    let stream = stream.play(SAW, &[63.0], 11).play(SAW, &slide(63.0), 1);
    let events = stream.play(SAW, &vibrato, 1).events();
    assert_eq!(names(&events), ["C4", "D#4", "F#4"]);
    assert!((events[1].start.seconds.0 - 0.2).abs() < 0.002);
    // It is bent up from the last note.
    assert!((events[1].bends[0].offset.0 + 270.0).abs() < 5.0);
}

#[test]
fn a_kick_s_own_tone_is_no_note_but_a_bass_line_under_it_is() {
    let kick = |stream: Stream, landing: f64| {
        // The first frame has whatever pitch was left in the register.
        let struck = stream.play(SAW, &[20.0], 1).play(NOISE, &[82.0], 1);
        struck
            .play(SAW, &[49.0, 42.0], 1)
            .play(SAW, &[landing], 10)
            .poke(4, 0, 5 * FRAME)
    };
    let heard = |landings: [f64; 4]| landings.into_iter().fold(Stream::new(), kick).heard();
    assert_eq!(heard([30.0; 4]), "Kick Kick Kick Kick");
    assert_eq!(
        heard([36.0, 38.0, 36.0, 31.0]),
        "Kick C2 Kick D2 Kick C2 Kick G1"
    );
}

#[test]
fn a_fall_that_noise_breaks_into_is_no_kick() {
    let stream = Stream::new()
        .play(NOISE, &[96.0], 1)
        .play(SAW, &[54.0, 50.0], 1);
    let heard = stream
        .play(NOISE, &[100.0], 1)
        .play(SAW, &[37.0], 10)
        .heard();
    assert!(heard.ends_with("C#2") && !heard.contains("Kick"), "{heard}");
}

#[test]
fn a_voice_that_takes_turns_at_bass_and_chords_has_a_part_for_each() {
    let bar = |stream: Stream, root: f64| {
        let bass = stream.play(SAW, &[root], 9).poke(4, 0, 3 * FRAME);
        bass.play(0x11, &[60.0, 64.0, 67.0].repeat(3), 1)
            .poke(4, 0, 3 * FRAME)
    };
    // The bass line strays above the line between basses and leads.
    let stream = [36.0, 43.0, 50.0]
        .repeat(3)
        .into_iter()
        .fold(Stream::new(), bar);
    let parts = stream.transcript().tracks[0].parts(4);
    let roles = Vec::from_iter(
        parts
            .iter()
            .map(|part| (part.instrument.role, part.events.len())),
    );
    assert_eq!(
        roles,
        [(InstrumentRole::Chords, 9), (InstrumentRole::Bass, 9)]
    );
}

#[test]
fn a_fast_arpeggio_is_a_chord_and_a_slow_one_is_notes() {
    let rounds = [[67.0, 64.0, 60.0].repeat(5), [69.0, 65.0, 60.0].repeat(5)].concat();
    for frames in 1..=3 {
        assert_eq!(
            Stream::new().play(SAW, &rounds, frames).heard(),
            "C4+E4+G4 C4+F4+A4"
        );
    }
    assert_eq!(Stream::new().play(SAW, &rounds, 5).events().len(), 30);
}

#[test]
fn frequency_0_is_a_rest() {
    let stream = Stream::new()
        .play(SAW, &[60.0], 10)
        .poke(0, 0, 0)
        .poke(1, 0, 10 * FRAME);
    let events = stream.play(SAW, &[60.0], 10).events();
    assert_eq!(names(&events), ["C4", "C4"]);
    assert!((events[0].end.seconds.0 - 0.2).abs() < 0.002);
}

#[test]
fn a_hard_restart_and_an_attack_are_not_notes() {
    let note = |stream: Stream, note: f64| {
        let restarted = stream.poke(4, 0, 2 * FRAME).poke(4, 0x09, FRAME);
        let struck = restarted
            .play(NOISE, &[100.0], 1)
            .play(SAW, &[note + 12.0], 1);
        struck.play(SAW, &[note], 8)
    };
    assert_eq!(
        [48.0, 50.0].into_iter().fold(Stream::new(), note).heard(),
        "C3 D3"
    );
}

#[test]
fn noise_and_falling_tones_are_drums() {
    let hit = |stream: Stream| stream.poke(4, 0, 5 * FRAME);
    let kick = hit(Stream::new()
        .play(NOISE, &[100.0], 1)
        .play(SAW, &[55.0, 48.0, 41.0, 34.0], 1));
    let snare = hit(kick.play(NOISE, &[72.0], 6));
    let hat = hit(snare.play(NOISE, &[100.0], 2));
    let tom = hit(hat.play(SAW, &[72.0, 69.0, 66.0, 63.0, 60.0], 1));
    assert_eq!(tom.heard(), "Kick Snare ClosedHat HighTom");
}

#[test]
fn a_table_for_the_other_standard_keeps_its_key() {
    for cents in [-64.7, -26.0, 0.0, 15.0] {
        let notes = [60.0, 64.0, 67.0].map(|note| note + cents / 100.0);
        let transcript = Stream::new().play(SAW, &notes, 10).transcript();
        assert_eq!(names(&transcript.tracks[0].events), ["C4", "E4", "G4"]);
        assert!((transcript.tuning.0 - cents).abs() < 1.0);
    }
}

#[test]
fn a_frequency_that_is_poked_a_byte_at_a_time_makes_one_note() {
    let poke = |stream: Stream, note| {
        let [low, high] = frequency(note);
        stream.poke(1, high, 50_000).poke(0, low, 300_000)
    };
    let stream = Stream::new().poke(4, SAW, 0);
    assert_eq!(
        [36.0, 38.0, 40.0, 41.0]
            .into_iter()
            .fold(stream, poke)
            .heard(),
        "C2 D2 E2 F2"
    );
}

#[test]
fn velocity_follows_the_envelope() {
    let velocity = |sustain| {
        Stream::new()
            .poke(6, sustain, 0)
            .play(SAW, &[60.0], 50)
            .events()[0]
            .velocity
    };
    // A third of the amplitude is 127 over the root of 3.
    assert!(velocity(0xF0) >= 120 && (68..=80).contains(&velocity(0x50)));
}

#[test]
fn a_tapped_note_lasts_while_it_rings() {
    let tapped = Stream::new().poke(6, 0xFA, 0).play(SAW, &[60.0], 2);
    let events = tapped.play(LET_GO, &[60.0], 100).events();
    assert!((0.3..0.8).contains(&events[0].end.seconds.0));
}

#[test]
fn a_sample_takes_its_pitch_from_the_rate_of_its_writes() {
    let mut stream = Stream::default();
    // Sixteen writes a period: 220 Hz, then 293 Hz.
    for interval in [280, 210] {
        for step in 0..1600 {
            stream = stream.poke(24, (step % 16) as u8, interval);
        }
    }
    assert_eq!(names(&stream.transcript().tracks[3].events), ["A3", "D4"]);
}
