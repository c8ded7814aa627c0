//! Notes as a musician would write them: on a grid, in bars, with a tempo and a key.

mod accents;
mod barring;
mod beat;
mod count;
mod key;
mod placing;
mod pulse;
mod tempo;
mod units;

use std::ops::Range;

use super::Ending;
use super::notes::Transcript;
use crate::pitch::Note;
use crate::time::Seconds;
use accents::Accents;
pub use beat::Beat;
use count::Count;
pub use key::Key;
use pulse::Pulse;
pub use tempo::Tempo;
pub use units::{Meter, Position};

/// For sounds with no beat.
const PLAIN_BPM: f64 = 120.0;
/// A metre is a guess with fewer bars than this to show it.
const FEWEST_BARS: usize = 4;

/// What is needed here of an event.
#[derive(Clone, Copy)]
struct Sound<'a> {
    voice: usize,
    start: Seconds,
    end: Seconds,
    /// The lowest first. A drum has none.
    notes: &'a [Note],
}

/// What the user knows better.
#[derive(Clone, Copy, Debug, Default)]
pub struct Given {
    /// Quarter notes a minute.
    pub bpm: Option<f64>,
    pub meter: Option<Meter>,
    /// From the first note to the first barline, in the metre's units.
    pub pickup: Option<f64>,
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
    pub key: Key,
    pub certainty: Certainty,
}

impl Score {
    pub fn of(transcript: &Transcript, ending: Ending, given: Given) -> Self {
        let tracks = transcript.tracks.iter().enumerate();
        let sounds = Vec::from_iter(tracks.flat_map(|(voice, track)| {
            track.events.iter().map(move |event| Sound {
                voice,
                start: event.start.seconds,
                end: event.end.seconds,
                notes: event.sound.notes(),
            })
        }));
        let mut sorted = sounds.clone();
        sorted.sort_by(|a, b| a.start.0.total_cmp(&b.start.0));
        let (mut score, starts) = Self::on_pulse(&sounds, &sorted, ending, given)
            .unwrap_or_else(|| Self::on_plain_grid(&sounds, &sorted, given));
        score.key = Key::of(&sorted, matches!(ending, Ending::Ends { .. }));
        let mut places = placing::place(&sounds, starts, &score).into_iter();
        score.places = (transcript.tracks.iter())
            .map(|track| places.by_ref().take(track.events.len()).collect())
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
        let later = self.tempos.partition_point(|tempo| tempo.time <= time);
        self.tempos[later.saturating_sub(1)]
    }

    /// The sixteenth note that is nearest to a time.
    pub fn position_at(&self, time: Seconds) -> Position {
        Position::nearest(self.quarters_at(time), Position::QUARTER.0 / 4)
    }

    fn quarters_at(&self, time: Seconds) -> f64 {
        self.tempo_at(time).quarters_at(time)
    }

    /// The score without its notes, and where each of them starts.
    fn on_pulse(
        sounds: &[Sound],
        sorted: &[Sound],
        ending: Ending,
        given: Given,
    ) -> Option<(Self, Vec<Position>)> {
        let pulse = Pulse::find(sorted)?;
        let accents = Accents::of(sorted, &pulse);
        let (count, is_clear) = Count::find(&pulse, &accents, loop_steps(&pulse, ending), given)?;
        let (meter, bar) = (count.meter, count.meter.bar());
        let quarters = |steps: f64| steps / count.beat as f64 * meter.count().quarters();
        let found = Position::written(quarters((accents.first - count.start) as f64));
        let rest = given
            .pickup
            .map_or(found, |pickup| meter.rest_before(pickup));
        let silence = quarters(accents.first as f64 - pulse.step_at(0.0));
        let first = rest + whole_bars(silence - rest.quarters(), meter);
        let place =
            |step: f64| Position::written(first.quarters() + quarters(step - accents.first as f64));

        let mut points = Vec::from_iter(
            (pulse.onsets.iter()).map(|onset| (place(onset.step as f64), Seconds(onset.time))),
        );
        points.dedup_by_key(|point| point.0);
        // Between the beats, swing would pass for changes of tempo.
        let mut beats = points.clone();
        beats.retain(|(place, _)| (*place + found - first).0 % meter.count().0 == 0);
        let tempos = tempo::marks(if beats.len() > 2 { &beats } else { &points });

        let mut meters = vec![(Position(0), meter)];
        if given.meter.is_none() && given.pickup.is_none() {
            let mut at = first - rest;
            for meter in count.barring(&accents).meters {
                meters.push((at, meter));
                at = at + meter.bar();
            }
            meters.dedup_by_key(|change| change.1);
        }
        let is_long = points.last()?.0 - first >= Position(bar.0 * FEWEST_BARS as i64);
        let is_plain = |place: &Position| {
            place.0 % (Position::QUARTER.0 / 4) == 0 || place.0 % (Position::QUARTER.0 / 3) == 0
        };
        let starts = Vec::from_iter(
            sounds
                .iter()
                .map(|sound| place(pulse.step_at(sound.start.0))),
        );
        let is_tidy = 4 * starts.iter().filter(|place| !is_plain(place)).count() < starts.len();
        let is_told = given.meter.is_some() && given.pickup.is_some();
        let is_sure = is_told || is_clear && is_long && is_tidy && meters.len() == 1;
        let score = Self {
            places: Vec::new(),
            meters,
            pickup: Position((-rest.0).rem_euclid(bar.0)),
            key: Key::default(),
            certainty: if is_sure {
                Certainty::Clear
            } else {
                Certainty::Guess
            },
            tempos,
        };
        (!score.tempos.is_empty()).then_some((score, starts))
    }

    fn on_plain_grid(sounds: &[Sound], sorted: &[Sound], given: Given) -> (Self, Vec<Position>) {
        let meter = given.meter.unwrap_or(Meter { beats: 4, unit: 4 });
        let quarter = Seconds(60.0 / given.bpm.unwrap_or(PLAIN_BPM));
        let opening = sorted.first().map_or(0.0, |sound| sound.start.0);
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
            pickup: Position((-rest.0).rem_euclid(meter.bar().0)),
            key: Key::default(),
            certainty: Certainty::NoBeat,
        };
        let starts = sounds
            .iter()
            .map(|sound| score.position_at(sound.start))
            .collect();
        (score, starts)
    }
}

/// The empty bars that stand for an opening silence of so many quarter notes.
fn whole_bars(quarters: f64, meter: Meter) -> Position {
    let bars = (quarters / meter.bar().quarters() + 0.25).max(0.0);
    Position(bars as i64 * meter.bar().0)
}

fn loop_steps(pulse: &Pulse, ending: Ending) -> Option<f64> {
    let (Ending::Loops { intro, period }
    | Ending::Listed {
        repeat: Some((intro, period)),
        ..
    }) = ending
    else {
        return None;
    };
    Some(pulse.step_at((intro + period).0) - pulse.step_at(intro.0))
}
