//! A tune's notes together with their score.

use std::ops::Range;

use super::bars::{EVIDENCE, LONGEST_NOTE};
use super::{Given, Position, Score, Tempo};
use crate::album::Tune;
use crate::analysis::notes::{self, NoteEvent, Transcript};
use crate::control::Control;
use crate::hardware::Rendition;
use crate::machine::PlayError;
use crate::time::Seconds;

/// Notes are heard for this long after the end, so that the last bar can be whole.
const OVERRUN: Seconds = Seconds(8.0);
/// The evidence is heard in one run if the first note comes by this time.
const USUAL_WAIT: Seconds = Seconds(4.0);

#[derive(Clone, Debug)]
pub struct ScoredTune {
    /// The notes, which run on past `length`, until they are cut.
    pub transcript: Transcript,
    pub score: Score,
    /// The length that was asked for.
    pub length: Seconds,
}

impl ScoredTune {
    /// Plays a tune and scores it. The metre, upbeat and key do not depend on `length`. Only a fault within it is an error.
    pub fn hear(
        tune: &Tune,
        rendition: Rendition,
        length: Seconds,
        given: Given,
        control: &Control,
        progress: impl FnMut(f64),
    ) -> Result<Self, PlayError> {
        let transcript =
            notes::transcribe_beyond(tune, rendition, length, length + OVERRUN, control, progress)?;
        let first = transcript
            .events()
            .map(|event| event.start.seconds)
            .reduce(Seconds::min);
        let span = first.unwrap_or_default().max(USUAL_WAIT) + EVIDENCE + LONGEST_NOTE;
        // It is heard apart, since the tuning and the drums are judged on all that is heard.
        let opening = notes::transcribe_beyond(tune, rendition, length, span, control, drop)?;
        let score = Score::with_opening(&transcript, &opening, given);
        Ok(Self {
            transcript,
            score,
            length,
        })
    }

    /// Every event, with its place.
    pub fn notes(&self) -> impl Iterator<Item = (&Range<Position>, &NoteEvent)> {
        self.score
            .places
            .iter()
            .flatten()
            .zip(self.transcript.events())
    }

    pub fn heard_until(&self) -> Position {
        self.score.position_at(self.transcript.length)
    }

    /// Leaves out all that comes after a time.
    pub fn cut(&mut self, end: Seconds) {
        let last = self.score.position_at(end);
        for (track, places) in self
            .transcript
            .tracks
            .iter_mut()
            .zip(&mut self.score.places)
        {
            track.events.retain(|event| event.start.seconds < end);
            places.truncate(track.events.len());
            for (event, place) in track.events.iter_mut().zip(places) {
                event.end.seconds = event.end.seconds.min(end);
                event.bends.retain(|bend| bend.at < end);
                if place.start < last {
                    place.end = place.end.min(last);
                }
            }
        }
        self.transcript.length = end;
    }

    /// Leaves out all that comes before a time, and counts from there. The bars stay where they are in the music.
    pub fn skip(&mut self, start: Seconds) {
        let score = &mut self.score;
        let (first, usual) = (score.position_at(start), score.meter());
        let (from, meter) =
            score.meters[score.meters.partition_point(|&(from, _)| from <= first) - 1];
        let barline = from + Position(((first - from).0 / meter.bar().0 + 1) * meter.bar().0);
        let origin = barline - usual.bar();
        let moved = |place: Position| (place.max(first) - origin).max(Position(0));
        let earlier = |time: Seconds| time.max(start) - start;

        score.meters.retain(|&(from, _)| from >= barline);
        score
            .meters
            .iter_mut()
            .for_each(|(from, _)| *from = moved(*from));
        score.meters.insert(0, (Position(0), usual));
        let current = score.tempo_at(start);
        score
            .tempos
            .retain(|tempo| tempo.time > start && tempo.from > origin);
        for tempo in &mut score.tempos {
            (tempo.from, tempo.time) = (tempo.from - origin, tempo.time - start);
        }
        score.tempos.insert(
            0,
            Tempo {
                from: Position(0),
                time: current.time_at(origin) - start,
                ..current
            },
        );

        for (track, places) in self.transcript.tracks.iter_mut().zip(&mut score.places) {
            let is_over = |(event, place): &(&NoteEvent, &Range<Position>)| {
                let is_held = !event.sound.notes().is_empty()
                    && place.end > first
                    && event.end.seconds > start;
                event.start.seconds < start && !is_held
            };
            let over = track
                .events
                .iter()
                .zip(&*places)
                .take_while(is_over)
                .count();
            track.events.drain(..over);
            places.drain(..over);
            for (event, place) in track.events.iter_mut().zip(places) {
                event.start.seconds = earlier(event.start.seconds);
                event.end.seconds = earlier(event.end.seconds);
                event
                    .bends
                    .iter_mut()
                    .for_each(|bend| bend.at = earlier(bend.at));
                *place = moved(place.start)..moved(place.end);
            }
        }
        self.transcript.length = earlier(self.transcript.length);
        self.length = earlier(self.length);
    }

    /// Leaves out the notes of each channel that `is_muted`. They have helped to find the bars.
    pub fn mute(&mut self, is_muted: impl Fn(usize) -> bool) {
        for (track, places) in self
            .transcript
            .tracks
            .iter_mut()
            .zip(&mut self.score.places)
        {
            if is_muted(track.channel) {
                track.events.clear();
                places.clear();
            }
        }
    }
}
