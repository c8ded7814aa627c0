//! The features of each way to draw bars on a grid of beats.

use std::array;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Count;
use super::cues::{CUE_NAMES, Cues, OnsetCue};
use super::feature_list::{BAR_CUE_NAMES, BeatCues, CueSum, Feature, FeatureList};
use super::passage::GridPassage;
use crate::analysis::score::Meter;
use crate::time::Seconds;

/// The metres that are tried unless the user gives one.
pub const METERS: [Meter; 7] = [
    Meter::new(2, 4),
    Meter::new(3, 4),
    Meter::new(4, 4),
    Meter::new(5, 4),
    Meter::new(6, 8),
    Meter::new(9, 8),
    Meter::new(12, 8),
];
const METER_NAMES: [&str; METERS.len()] = ["2/4", "3/4", "4/4", "5/4", "6/8", "9/8", "12/8"];

/// Evidence counts for less the later it comes, since a pause may have moved the barlines by then. It falls
/// to a third in these times: once for the whole passage, and once for its opening.
const MEMORIES: [Seconds; 2] = [Seconds(25.0), Seconds(5.0)];
/// The places within a beat, in twelfths of it.
const DIVISIONS: [(&str, &[i64]); 7] = [
    ("beat", &[0]),
    ("half", &[6]),
    ("first quarter", &[3]),
    ("last quarter", &[9]),
    ("first third", &[4]),
    ("last third", &[8]),
    ("sixths", &[2, 10]),
];

/// A passage with beats drawn on it.
pub struct BeatGrid<'a> {
    passage: &'a GridPassage,
    /// The steps in a beat.
    beat: i64,
    /// The step of the first beat that is not before the first note.
    origin: i64,
    /// The cues in each of [`DIVISIONS`], and last those elsewhere.
    divisions: [CueSum; DIVISIONS.len() + 1],
}

impl<'a> BeatGrid<'a> {
    /// Has a beat at the step `phase`.
    pub fn new(passage: &'a GridPassage, beat: i64, phase: i64) -> Self {
        let mut grid = Self {
            passage,
            beat,
            origin: passage.first + (phase - passage.first).rem_euclid(beat),
            divisions: [CueSum::EMPTY; DIVISIONS.len() + 1],
        };
        for onset in &passage.onsets {
            let twelfths = 12 * (onset.step - phase).rem_euclid(beat);
            let holds = |places: &[i64]| places.iter().any(|place| place * beat == twelfths);
            let division = DIVISIONS.iter().position(|(_, places)| holds(places));
            let weight = grid.memory(onset.step, MEMORIES[0]);
            grid.divisions[division.unwrap_or(DIVISIONS.len())].add(&onset.cues, weight);
        }
        grid
    }

    /// The share of the onsets that fall on thirds of the beat.
    pub fn share_in_thirds(&self) -> f32 {
        let [.., first_third, last_third, _, _] = &self.divisions;
        (first_third.places + last_third.places) / CueSum::of(&self.divisions).places
    }

    fn memory(&self, step: i64, memory: Seconds) -> f32 {
        (-((step - self.passage.first) as f64 * self.passage.step.0 / memory.0) as f32).exp()
    }

    fn beats(&self) -> impl Iterator<Item = i64> + use<> {
        (self.origin..=self.passage.last).step_by(self.beat as usize)
    }

    /// Shows `visit` the count that has its downbeat on each beat of the first bar in turn.
    pub fn describe(
        &self,
        meter: Meter,
        similarity: &[Feature],
        mut visit: impl FnMut(Count, &[Feature]),
    ) {
        let counts = meter.counts() as usize;
        let table = self.beat_cues(meter.counts());
        let [whole, opening] = MEMORIES.map(|memory| {
            let mut sums = vec![CueSum::EMPTY; counts];
            for (index, (step, cues)) in self.beats().zip(&table).enumerate() {
                sums[index % counts].add(cues, self.memory(step, memory));
            }
            sums
        });
        let mut list = FeatureList::default();
        self.pace(meter, &mut list);
        self.division(meter, CueSum::of(&whole).places, &mut list);
        list.0.extend(similarity);
        let shared = list.0.len();
        for downbeat in 0..counts {
            let barline = self.origin + downbeat as i64 * self.beat;
            let bar = self.beat * meter.counts();
            let count = Count {
                meter,
                beat: self.beat,
                start: if barline > self.passage.first {
                    barline - bar
                } else {
                    barline
                },
            };
            list.0.truncate(shared);
            stress(&whole, &opening, downbeat, &mut list);
            self.ends(count, barline, &mut list);
            visit(count, &list.0);
        }
    }

    fn beat_cues(&self, counts: i64) -> Vec<BeatCues> {
        let (passage, beat, bar) = (self.passage, self.beat, self.beat * counts);
        let mut known = HashSet::new();
        let cues = |step: i64| {
            let onset = passage.at(step);
            let triad = passage.harmony.triad(step..step + bar);
            let [mut rhythm, mut notes] = [0, 1].map(|kind| {
                let mut hasher = DefaultHasher::new();
                (kind, (step - self.origin) % bar).hash(&mut hasher);
                hasher
            });
            for onset in passage.within(step..step + bar) {
                let place = ((onset.step - step) as u32) << 16;
                (place | u32::from(onset.melody.is_some())).hash(&mut rhythm);
                let keys = [onset.melody, onset.bass].map(Option::unwrap_or_default);
                (place | u32::from(u16::from_le_bytes(keys))).hash(&mut notes);
            }
            let bass = onset.and_then(|onset| onset.bass);
            let two_beats = passage.harmony.triad(step..step + 2 * beat);
            let last_root = passage.harmony.triad(step - beat..step).root;
            let melody = |steps| {
                passage
                    .within(steps)
                    .iter()
                    .find(|onset| onset.melody.is_some())
            };
            let division = melody(step + 1..step + beat);
            let around: [f32; BAR_CUE_NAMES.len()] = [
                passage.harmony.change(step, beat),
                passage.harmony.change(step, 2 * beat),
                passage.harmony.change(step, bar),
                1.0 - triad.share,
                1.0 - two_beats.share,
                bass.is_some_and(|key| key % 12 == triad.root).into(),
                ((two_beats.root + 7) % 12 == last_root).into(),
                division.is_some().into(),
                division
                    .is_some_and(|onset| 2 * (onset.step - step) > beat)
                    .into(),
                (melody(step - beat / 2..step).is_some() && melody(step..step + 1).is_none())
                    .into(),
                known.insert(rhythm.finish()).into(),
                known.insert(notes.finish()).into(),
            ];
            let own = onset.map_or(Cues::default(), |onset| onset.cues);
            array::from_fn(|cue| {
                own.get(cue)
                    .copied()
                    .unwrap_or_else(|| around[cue - own.len()])
            })
        };
        self.beats().map(cues).collect()
    }

    /// The metre, the tempo and the texture.
    fn pace(&self, meter: Meter, list: &mut FeatureList) {
        for (known, name) in METERS.iter().zip(METER_NAMES) {
            let is_alike =
                known.counts() == meter.counts() && known.is_compound() == meter.is_compound();
            list.add("metre", name, is_alike);
        }
        let beat = (self.beat as f64 * self.passage.step.0) as f32;
        let (beat, bar) = ((beat / 0.5).ln(), (beat * meter.counts() as f32 / 2.0).ln());
        list.add("metre", "compound", meter.is_compound());
        list.add("pace", "beat", beat);
        list.add("pace", "beat squared", beat * beat);
        list.add("pace", "bar", bar);
        list.add("pace", "bar squared", bar * bar);
        let all = CueSum::of(&self.divisions);
        list.add("texture", "voices", all.mean(OnsetCue::Voices));
        list.add(
            "texture",
            "drums",
            all.mean(OnsetCue::Kick) + all.mean(OnsetCue::Snare),
        );
        list.add("texture", "chords", all.mean(OnsetCue::Chord));
        list.add("texture", "onsets", all.places.ln());
    }

    /// How the beat is divided. `beats` is their number, as they are remembered.
    fn division(&self, meter: Meter, beats: f32, list: &mut FeatureList) {
        let sums = self.divisions.map(|sum| CueSum {
            places: beats,
            ..sum
        });
        let names = DIVISIONS.iter().map(|(name, _)| *name).chain(["elsewhere"]);
        for (name, sum) in names.zip(&sums) {
            list.add("onsets on", name, sum.mean(OnsetCue::Onset).min(1.0).sqrt());
            list.add(
                "melody on",
                name,
                sum.mean(OnsetCue::Melody).min(1.0).sqrt(),
            );
        }
        let all = CueSum {
            places: beats,
            ..CueSum::of(&sums)
        };
        for cue in [
            OnsetCue::Onset,
            OnsetCue::Melody,
            OnsetCue::Bass,
            OnsetCue::BassMoves,
        ] {
            let rate = (all.mean(cue) + 0.05).ln();
            list.add("in a beat", CUE_NAMES[cue as usize], rate);
            list.add("in a beat, squared", CUE_NAMES[cue as usize], rate * rate);
        }
        let [
            beat,
            half,
            first_quarter,
            last_quarter,
            first_third,
            last_third,
            ..,
        ] = &sums;
        let (between, early, late) = match meter.is_compound() {
            true => (
                CueSum::of([first_third, last_third]),
                first_third,
                last_third,
            ),
            false => (*half, first_quarter, last_quarter),
        };
        let of_onsets = |contrast: BeatCues| contrast.into_iter().take(CUE_NAMES.len());
        list.add_cues("beat against between", of_onsets(beat.contrast(&between)));
        list.add_cues("late against early", of_onsets(late.contrast(early)));
    }

    /// How the passage begins and ends. `barline` is the first that is not before the first note.
    fn ends(&self, count: Count, barline: i64, list: &mut FeatureList) {
        let (passage, beat, bar) = (self.passage, self.beat, count.bar());
        let upbeat = barline - passage.first;
        let in_upbeat = passage.within(passage.first..barline).len();
        let second = passage
            .onsets
            .get(1)
            .map_or(0, |onset| onset.step - passage.first);
        let is_on = |step: i64, span: i64| (step - barline) % span == 0;
        let is_on_half = |step: i64| is_on(2 * step - barline, bar);
        let facts = [
            ("none", upbeat == 0),
            ("under a beat", upbeat > 0 && upbeat < beat),
            ("one beat", upbeat == beat),
            ("whole beats", upbeat > 0 && upbeat % beat == 0),
            ("half a bar", 2 * upbeat == bar),
            ("over half a bar", 2 * upbeat > bar),
            ("nearly a bar", upbeat > bar - beat),
            ("one onset", in_upbeat == 1),
            ("over four onsets", in_upbeat > 4),
            (
                "held over a beat",
                upbeat % beat != 0 && second > upbeat % beat,
            ),
        ];
        for (name, holds) in facts {
            list.add("upbeat", name, holds);
        }
        let cues_at = |step| passage.at(step).map_or(Cues::default(), |onset| onset.cues);
        let (first, downbeat) = (cues_at(passage.first), cues_at(barline));
        let with_upbeat = f32::from(upbeat > 0);
        list.add_cues(
            "first note as an upbeat",
            first.map(|cue| with_upbeat * cue),
        );
        list.add_cues(
            "downbeat after the upbeat",
            downbeat.map(|cue| with_upbeat * cue),
        );
        let entry = passage
            .onsets
            .iter()
            .find(|onset| onset.cues[OnsetCue::VoiceEnters as usize] > 0.0);
        list.add(
            "second entry",
            "on a downbeat",
            entry.is_some_and(|entry| is_on(entry.step, bar)),
        );
        list.add(
            "second entry",
            "on a beat",
            entry.is_some_and(|entry| is_on(entry.step, beat)),
        );
        let ends =
            ((passage.last - passage.first) as f64) * passage.step.0 < 0.9 * super::EVIDENCE.0;
        list.add(
            "last note",
            "on a downbeat",
            ends && is_on(passage.last, bar),
        );
        list.add(
            "last note",
            "on half a bar",
            ends && is_on_half(passage.last),
        );
    }
}

/// How the beats of a bar differ. The sums are of each beat of the bar, of which `downbeat` is the first.
fn stress(whole: &[CueSum], opening: &[CueSum], downbeat: usize, list: &mut FeatureList) {
    let counts = whole.len();
    let nth = |beat: usize| (downbeat + beat) % counts;
    let against_rest = |sums: &[CueSum]| {
        sums[downbeat].contrast(&CueSum::of((1..counts).map(|beat| &sums[nth(beat)])))
    };
    let (second, last) = (&whole[nth(1)], &whole[nth(counts - 1)]);
    let middle = match counts {
        ..4 => CueSum::EMPTY.cues,
        _ => whole[nth(counts.div_ceil(2))].contrast(&CueSum::of([second, last])),
    };
    let struck = whole[downbeat].mean(OnsetCue::Onset);
    list.add("downbeat", "struck", struck);
    list.add("downbeat", "always struck", struck.powi(8));
    list.add_cues("downbeat against the rest", against_rest(whole));
    list.add_cues("opening's downbeat against the rest", against_rest(opening));
    list.add_cues("middle against weak beats", middle);
    list.add_cues("last against second beat", last.contrast(second));
}
