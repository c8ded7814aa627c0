//! Cues: what happens at each onset that may mark it as strong or weak.

use std::collections::BTreeMap;

use super::GridNote;
use super::harmony::Harmony;
use crate::analysis::notes::{Drum, NoteSound};
use crate::analysis::score::KeySignature;
use crate::time::Seconds;

macro_rules! cues {
    ($($cue:ident),* $(,)?) => {
        /// A kind of evidence about an onset. Its value is never negative.
        #[derive(Clone, Copy)]
        pub enum OnsetCue { $($cue),* }
        pub const CUE_NAMES: &[&str] = &[$(stringify!($cue)),*];
    };
}

cues![
    Onset,
    Voices,
    Longer,
    Chord,
    Kick,
    Snare,
    VoiceEnters,
    NewHarmony,
    Melody,
    MelodyLength,
    MelodyEndsPhrase,
    MelodyRisesAFourth,
    MelodyLonger,
    MelodyShorter,
    MelodyRepeats,
    MelodyIsRepeated,
    MelodyLeapsUp,
    MelodyLeapsDown,
    MelodyPeak,
    MelodyTrough,
    MelodyOnTonic,
    MelodyOnThirdOrFifth,
    MelodyConsonant,
    Bass,
    BassLength,
    BassDips,
    BassMoves,
    BassOnTonic,
    BassDepth,
];

/// The value of each [`OnsetCue`].
pub type Cues = [f32; CUE_NAMES.len()];

/// A voice that has rested for this long enters anew.
const ENTRY_REST: Seconds = Seconds(2.0);
/// A change of harmony at an onset is judged over this time on either side.
const HARMONY_REACH: Seconds = Seconds(0.6);
/// A note that is this many times as long as usual ends a phrase.
const PHRASE_END: f32 = 2.5;
/// In semitones.
const LEAP: i32 = 3;

/// A step at which notes start.
pub struct GridOnset {
    pub step: i64,
    pub cues: Cues,
    /// The note that starts here above all others that sound, chords aside.
    pub melody: Option<u8>,
    /// The note that starts here below all others that sound.
    pub bass: Option<u8>,
    /// How much starts here, with long and low notes counting most.
    pub accent: f32,
}

/// One note of the melody or the bass, with its neighbours.
struct LineNote {
    key: i32,
    keys_before: [i32; 2],
    key_after: i32,
    /// The steps from the note before and to the note after, as multiples of the usual.
    before: f32,
    after: f32,
}

/// The onsets of some notes in order of their steps.
pub fn onsets(notes: &[GridNote], harmony: &Harmony, step: Seconds) -> Vec<GridOnset> {
    let lengths = notes.iter().map(|note| {
        let length = Seconds(note.length as f64 * step.0);
        (note.sound.notes(), length)
    });
    let key = KeySignature::of(lengths, false);
    let mut onsets = outer_voices(notes, step);
    let all = line(&onsets, |_| Some(0));
    let melody = line(&onsets, |onset| onset.melody);
    let bass = line(&onsets, |onset| onset.bass);
    let mut basses = Vec::from_iter(onsets.iter().filter_map(|onset| onset.bass));
    basses.sort_unstable();
    let usual_bass = basses.get(basses.len() / 2).map_or(0, |&key| key.into());
    let reach = (HARMONY_REACH.0 / step.0).ceil() as i64;
    let mut sounding_bass = None;
    for (index, onset) in onsets.iter_mut().enumerate() {
        sounding_bass = onset.bass.map(i32::from).or(sounding_bass);
        let mut set = |cue: OnsetCue, value: f32| onset.cues[cue as usize] = value;
        set(OnsetCue::NewHarmony, harmony.change(onset.step, reach));
        if let Some(any) = &all[index] {
            set(OnsetCue::Longer, growth(any.before, any.after));
        }
        if let Some(note) = &melody[index] {
            let (rise, next_rise) = (note.key - note.keys_before[0], note.key_after - note.key);
            let degree = (note.key - i32::from(key.tonic())).rem_euclid(12);
            let third = if key.is_minor { 3 } else { 4 };
            let above_bass = sounding_bass.map(|bass| (note.key - bass).rem_euclid(12));
            set(OnsetCue::Melody, 1.0);
            set(OnsetCue::MelodyLength, note.after.min(6.0).ln_1p());
            set(OnsetCue::MelodyLonger, growth(note.before, note.after));
            set(OnsetCue::MelodyShorter, growth(note.after, note.before));
            let marks = [
                (OnsetCue::MelodyEndsPhrase, note.after >= PHRASE_END),
                (OnsetCue::MelodyRisesAFourth, rise == 5),
                (OnsetCue::MelodyRepeats, rise == 0),
                (OnsetCue::MelodyIsRepeated, next_rise == 0),
                (OnsetCue::MelodyLeapsUp, rise >= LEAP),
                (OnsetCue::MelodyLeapsDown, rise <= -LEAP),
                (OnsetCue::MelodyPeak, rise > 0 && next_rise < 0),
                (OnsetCue::MelodyTrough, rise < 0 && next_rise > 0),
                (OnsetCue::MelodyOnTonic, degree == 0),
                (
                    OnsetCue::MelodyOnThirdOrFifth,
                    degree == third || degree == 7,
                ),
                (
                    OnsetCue::MelodyConsonant,
                    matches!(above_bass, Some(0 | 3 | 4 | 7)),
                ),
            ];
            for (cue, holds) in marks {
                set(cue, holds.into());
            }
        }
        if let Some(note) = &bass[index] {
            let dip = note.keys_before[0].min(note.key_after) - note.key;
            let is_new = |before: i32| (before - note.key) % 12 != 0;
            let is_tonic = note.key % 12 == i32::from(key.tonic());
            set(OnsetCue::Bass, 1.0);
            set(OnsetCue::BassLength, note.after.min(6.0).ln_1p());
            set(OnsetCue::BassDips, dip.clamp(0, 7) as f32 / 7.0);
            set(
                OnsetCue::BassMoves,
                note.keys_before.into_iter().all(is_new).into(),
            );
            set(OnsetCue::BassOnTonic, is_tonic.into());
            set(
                OnsetCue::BassDepth,
                (usual_bass + 2 - note.key).clamp(0, 12) as f32 / 8.0,
            );
        }
        let accents = [
            OnsetCue::Voices,
            OnsetCue::MelodyLength,
            OnsetCue::BassLength,
            OnsetCue::BassDips,
        ];
        onset.accent = accents.map(|cue| onset.cues[cue as usize]).iter().sum();
    }
    onsets
}

/// How much longer the second wait is than the first, or 0.
fn growth(from: f32, to: f32) -> f32 {
    (to / from).ln().clamp(0.0, 1.5)
}

/// The onsets with their melody and bass, and the cues that need no neighbours.
fn outer_voices(notes: &[GridNote], step: Seconds) -> Vec<GridOnset> {
    let mut latest: BTreeMap<usize, &GridNote> = BTreeMap::new();
    let entry_rest = (ENTRY_REST.0 / step.0) as i64;
    let onset = |struck: &'_ [GridNote], latest: &BTreeMap<usize, &GridNote>, entries: usize| {
        let now = struck[0].step;
        let pitched = || {
            struck
                .iter()
                .map(|note| note.sound.notes())
                .filter(|keys| !keys.is_empty())
        };
        // A detached note stays in the ear for as long again.
        let held = || {
            latest
                .values()
                .filter(|note| note.step + 2 * note.length > now)
        };
        let single = |keys: &[crate::pitch::Note]| (keys.len() == 1).then(|| keys[0].0);
        let highest = held().filter_map(|note| single(note.sound.notes())).max();
        let lowest = held()
            .filter_map(|note| Some(note.sound.notes().first()?.0))
            .min();
        let has = |drum| {
            struck
                .iter()
                .any(|note| *note.sound == NoteSound::Drum(drum))
        };
        let mut cues = Cues::default();
        let values = [
            (OnsetCue::Onset, 1.0),
            (OnsetCue::Voices, pitched().count().min(3) as f32 / 2.0),
            (OnsetCue::Chord, pitched().any(|keys| keys.len() > 1).into()),
            (OnsetCue::Kick, has(Drum::Kick).into()),
            (OnsetCue::Snare, has(Drum::Snare).into()),
            (OnsetCue::VoiceEnters, entries as f32),
        ];
        for (cue, value) in values {
            cues[cue as usize] = value;
        }
        GridOnset {
            step: now,
            cues,
            melody: pitched()
                .filter_map(single)
                .max()
                .filter(|&key| Some(key) >= highest),
            bass: pitched()
                .map(|keys| keys[0].0)
                .min()
                .filter(|&key| Some(key) <= lowest),
            accent: 0.0,
        }
    };
    let mut onsets = Vec::new();
    for struck in notes.chunk_by(|a, b| a.step == b.step) {
        let mut entries = 0;
        for note in struck.iter().filter(|note| !note.sound.notes().is_empty()) {
            let last = latest.insert(note.voice, note);
            let has_rested =
                last.is_none_or(|last| last.step + last.length + entry_rest < note.step);
            entries += usize::from(has_rested && !onsets.is_empty());
        }
        onsets.push(onset(struck, &latest, entries));
    }
    onsets
}

/// For each onset, its note of the line that `key_of` picks out.
fn line(onsets: &[GridOnset], key_of: impl Fn(&GridOnset) -> Option<u8>) -> Vec<Option<LineNote>> {
    let members =
        Vec::from_iter((0..onsets.len()).filter(|&index| key_of(&onsets[index]).is_some()));
    let waits = members
        .windows(2)
        .map(|pair| onsets[pair[1]].step - onsets[pair[0]].step);
    let waits = Vec::from_iter(waits.map(|wait| wait as f32));
    let usual = geometric_mean(&waits);
    let key =
        |nth: usize| key_of(&onsets[members[nth.min(members.len() - 1)]]).map_or(0, i32::from);
    let mut line = Vec::from_iter(onsets.iter().map(|_| None));
    for (nth, &index) in members.iter().enumerate() {
        let after = waits.get(nth).map_or(2.0, |wait| wait / usual);
        line[index] = Some(LineNote {
            key: key(nth),
            keys_before: [1, 2].map(|back| key(nth.saturating_sub(back))),
            key_after: key(nth + 1),
            before: nth.checked_sub(1).map_or(after, |last| waits[last] / usual),
            after,
        });
    }
    line
}

fn geometric_mean(values: &[f32]) -> f32 {
    (values.iter().map(|value| value.ln()).sum::<f32>() / values.len().max(1) as f32).exp()
}
