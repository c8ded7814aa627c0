//! A tune's notes together with their score.

use std::ops::Range;

use super::bars::{EVIDENCE, LONGEST_NOTE};
use super::{Given, Position, Score};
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
