//! Notes as a musician would write them: on a grid, in bars, with a tempo and a key.

pub mod bars;
mod beat;
mod key;
mod placing;
mod pulse;
mod scored;
mod tempo;
mod units;

use std::ops::Range;

use super::notes::{NoteEvent, Transcript};
use crate::time::Seconds;
use bars::{Count, EVIDENCE, GridNote, GridPassage, RankedCount};
pub use beat::Beat;
pub use key::KeySignature;
use pulse::{Pulse, STEPS};
pub use scored::ScoredTune;
pub use tempo::Tempo;
pub use units::{Meter, Position};

/// For sounds with no beat.
const PLAIN_BPM: f64 = 120.0;
/// Bars with a lower chance of being right are called a guess.
const SURE: f64 = 0.85;
/// They are a guess too with fewer bars than this to show them, or more than this share of notes off the grid.
const FEWEST_BARS: i64 = 3;
const MOST_OFF_GRID: f64 = 0.25;
const RUNNERS_UP: usize = 2;
/// A tune has ended if its last note is this long before the end of the evidence.
const FINAL_REST: Seconds = Seconds(4.0);

/// An event, and the index of its track.
#[derive(Clone, Copy)]
struct VoiceEvent<'a> {
    voice: usize,
    event: &'a NoteEvent,
}

/// How to count a tune, as far as the user says.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Given {
    /// Quarter notes a minute.
    pub bpm: Option<f64>,
    pub meter: Option<Meter>,
    /// From the first note to the first barline, in the metre's units.
    pub pickup: Option<f64>,
}

/// A whole way to count a tune, which gives that score if it is passed back as [`Given`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Counting {
    pub bpm: f64,
    pub meter: Meter,
    pub pickup: f64,
}

impl Counting {
    /// Rounds the numbers as a user would type them.
    pub fn new(bpm: f64, meter: Meter, pickup: Position) -> Self {
        Self {
            bpm: bpm.round(),
            meter,
            pickup: (100.0 * meter.units(pickup)).round() / 100.0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    Clear,
    /// There is a beat, but the bars could be drawn another way.
    Guess,
    /// The notes keep to no beat, or not to the one given, and stand on a plain grid.
    NoBeat,
}

#[derive(Clone, Debug)]
pub struct Score {
    /// Where each event of each track stands.
    pub places: Vec<Vec<Range<Position>>>,
    /// The first is at the start, as is the first of `meters`.
    pub tempos: Vec<Tempo>,
    pub meters: Vec<(Position, Meter)>,
    /// From the first note to the first barline. Rests fill the bar before it.
    pub pickup: Position,
    pub key: KeySignature,
    pub certainty: Certainty,
    /// The next likeliest bars, best first.
    pub runners_up: Vec<Counting>,
}

impl Score {
    /// The score of a transcript by itself.
    #[cfg(feature = "internals")]
    pub fn of(transcript: &Transcript, given: Given) -> Self {
        Self::with_opening(transcript, transcript, given)
    }

    /// The first [`EVIDENCE`] of the notes of `opening` decides the metre, the upbeat and the key.
    fn with_opening(transcript: &Transcript, opening: &Transcript, given: Given) -> Self {
        let events = VoiceEvent::all(transcript);
        let mut sorted = VoiceEvent::all(opening);
        sorted.sort_by(|a, b| a.start().0.total_cmp(&b.start().0));
        let horizon = sorted
            .first()
            .map_or(Seconds(0.0), |first| first.start() + EVIDENCE);
        sorted.retain(|each| each.start() < horizon);
        let count = sorted.len();
        sorted.extend(events.iter().filter(|each| each.start() >= horizon));
        sorted[count..].sort_by(|a, b| a.start().0.total_cmp(&b.start().0));
        let opening = &sorted[..count];
        let (mut score, starts) = Self::on_pulse(&events, &sorted, opening, given)
            .unwrap_or_else(|| Self::on_plain_grid(&events, opening, given));
        let ends = opening
            .last()
            .is_some_and(|last| last.start() + FINAL_REST < horizon);
        let lengths = opening
            .iter()
            .map(|each| (each.event.sound.notes(), each.end() - each.start()));
        score.key = KeySignature::of(lengths, ends);
        let mut places = placing::place(&events, starts, &score).into_iter();
        let of_track = |count| places.by_ref().take(count).collect();
        score.places = transcript
            .tracks
            .iter()
            .map(|track| track.events.len())
            .map(of_track)
            .collect();
        score
    }

    /// The tempo that holds for longest in a tune that lasts until `end`.
    pub fn main_tempo(&self, end: Seconds) -> Tempo {
        let ends = self.tempos[1..].iter().map(|next| next.time).chain([end]);
        let spans = self
            .tempos
            .iter()
            .zip(ends)
            .map(|(tempo, end)| (*tempo, (end - tempo.time).0));
        spans
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(self.tempos[0], |(tempo, _)| tempo)
    }

    pub fn meter(&self) -> Meter {
        self.meters[0].1
    }

    pub fn tempo_at(&self, time: Seconds) -> Tempo {
        Tempo::at(&self.tempos, time)
    }

    /// The sixteenth note that is nearest to a time.
    pub fn position_at(&self, time: Seconds) -> Position {
        Position::nearest(self.quarters_at(time), Position::SIXTEENTH.0)
    }

    /// When a place is played.
    pub fn time_at(&self, place: Position) -> Seconds {
        let later = self.tempos.partition_point(|tempo| tempo.from <= place);
        self.tempos[later.saturating_sub(1)].time_at(place)
    }

    /// The mean tempo of a stretch, in quarter notes a minute.
    pub fn bpm_over(&self, places: Range<Position>) -> f64 {
        60.0 * (places.end - places.start).quarters()
            / (self.time_at(places.end) - self.time_at(places.start)).0
    }

    /// The exact place of a time, in quarter notes.
    fn quarters_at(&self, time: Seconds) -> f64 {
        self.tempo_at(time).quarters_at(time)
    }

    /// The score without its notes, and where each of them starts.
    fn on_pulse(
        events: &[VoiceEvent],
        sorted: &[VoiceEvent],
        opening: &[VoiceEvent],
        given: Given,
    ) -> Option<(Self, Vec<Position>)> {
        let mut pulse = Pulse::find(opening.iter().map(|each| each.start()))?;
        let step = Seconds(pulse.period / STEPS as f64);
        let notes = on_grid(opening, &pulse);
        let (first_step, last_step) = (notes.first()?.step, notes.last()?.step);
        let ranked = GridPassage::new(&notes, step)?.rank(given, 1 + RUNNERS_UP);
        let (&RankedCount { count, chance }, runners_up) = ranked.split_first()?;
        pulse.extend(sorted[opening.len()..].iter().map(|each| each.start()));

        let meter = count.meter;
        let quarters =
            |count: Count, steps: f64| steps / count.beat as f64 * count.meter.count().quarters();
        let rest_in =
            |count: Count| Position::written(quarters(count, (first_step - count.start) as f64));
        let rest = given
            .pickup
            .map_or(rest_in(count), |pickup| meter.rest_before(pickup));
        let silence = quarters(count, first_step as f64 - pulse.step_at(0.0));
        let first = rest + whole_bars(silence - rest.quarters(), meter);
        let place = |step: f64| {
            Position::written(first.quarters() + quarters(count, step - first_step as f64))
        };

        let mut meters = vec![(Position(0), meter)];
        if given.meter.is_none() {
            for odd in GridPassage::new(&on_grid(sorted, &pulse), step)?.odd_bars(count) {
                let start = place(odd.start as f64);
                meters.pop_if(|&mut (at, _)| at == start);
                meters.extend([(start, odd.meter), (start + odd.meter.bar(), meter)]);
            }
        }
        let onsets = pulse.onsets.iter();
        let mut points =
            Vec::from_iter(onsets.map(|onset| (place(onset.step as f64), Seconds(onset.time))));
        points.dedup_by_key(|point| point.0);
        // Between the beats, swing would pass for changes of tempo.
        let mut beats = points.clone();
        beats.retain(|&(place, _)| {
            let (barline, _) = meters[meters.partition_point(|&(at, _)| at <= place) - 1];
            (place - barline).0 % meter.count().0 == 0
        });
        let tempos = tempo::marks(if beats.len() > 2 { &beats } else { &points });

        let off_grid = notes
            .iter()
            .filter(|note| !place(note.step as f64).is_plain())
            .count();
        let is_sure = given.meter.is_some() && given.pickup.is_some()
            || chance >= SURE
                && last_step - first_step >= FEWEST_BARS * count.bar()
                && off_grid as f64 <= MOST_OFF_GRID * notes.len() as f64;
        let counting = |&RankedCount { count, .. }| {
            Counting::new(
                count.bpm(step),
                count.meter,
                count.meter.left_after(rest_in(count)),
            )
        };
        let score = Self {
            places: Vec::new(),
            tempos,
            meters,
            pickup: meter.left_after(rest),
            key: KeySignature::default(),
            certainty: if is_sure {
                Certainty::Clear
            } else {
                Certainty::Guess
            },
            runners_up: runners_up.iter().map(counting).collect(),
        };
        let starts = events
            .iter()
            .map(|each| place(pulse.step_at(each.start().0)))
            .collect();
        (!score.tempos.is_empty()).then_some((score, starts))
    }

    fn on_plain_grid(
        events: &[VoiceEvent],
        opening: &[VoiceEvent],
        given: Given,
    ) -> (Self, Vec<Position>) {
        let meter = given.meter.unwrap_or(Meter::new(4, 4));
        let quarter = Seconds(60.0 / given.bpm.unwrap_or(PLAIN_BPM));
        let opening = opening.first().map_or(0.0, |first| first.start().0);
        let rest = meter.rest_before(given.pickup.unwrap_or(0.0));
        let first = rest + whole_bars(opening / quarter.0 - rest.quarters(), meter);
        let time = Seconds(opening - first.quarters() * quarter.0);
        let score = Self {
            places: Vec::new(),
            tempos: vec![Tempo {
                from: Position(0),
                time,
                quarter,
            }],
            meters: vec![(Position(0), meter)],
            pickup: meter.left_after(rest),
            key: KeySignature::default(),
            certainty: Certainty::NoBeat,
            runners_up: Vec::new(),
        };
        let starts = events
            .iter()
            .map(|each| score.position_at(each.start()))
            .collect();
        (score, starts)
    }
}

impl<'a> VoiceEvent<'a> {
    /// Track by track.
    fn all(transcript: &'a Transcript) -> Vec<Self> {
        let tracks = transcript.tracks.iter().enumerate();
        tracks
            .flat_map(|(voice, track)| track.events.iter().map(move |event| Self { voice, event }))
            .collect()
    }

    fn start(self) -> Seconds {
        self.event.start.seconds
    }

    fn end(self) -> Seconds {
        self.event.end.seconds
    }

    fn is_drum(self) -> bool {
        self.event.sound.notes().is_empty()
    }
}

fn on_grid<'a>(sorted: &[VoiceEvent<'a>], pulse: &Pulse) -> Vec<GridNote<'a>> {
    let step_at = |time: Seconds| pulse.step_at(time.0).round() as i64;
    let note = |each: &VoiceEvent<'a>| GridNote {
        voice: each.voice,
        step: step_at(each.start()),
        length: (step_at(each.end().min(each.start() + bars::LONGEST_NOTE))
            - step_at(each.start()))
        .max(1),
        sound: &each.event.sound,
    };
    sorted.iter().map(note).collect()
}

/// The empty bars that stand for an opening silence of so many quarter notes.
fn whole_bars(quarters: f64, meter: Meter) -> Position {
    let bars = (quarters / meter.bar().quarters() + 0.25).max(0.0);
    Position(bars as i64 * meter.bar().0)
}
