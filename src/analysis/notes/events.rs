//! Turns a voice's trace into events. Nothing here knows a chip.

use super::melody::{self, Piece};
use super::phrase::{self, Phrase, Step, THREE_FRAMES};
use super::trace::Trace;
use super::{Bend, Event, Moment, Sound, Timbre, Waveform, drums};
use crate::time::{Cents, Seconds, Tick};

/// The least time that an event lasts.
const SHORTEST: Seconds = Seconds(0.01);

pub struct Cutter<'a> {
    pub tuning: Cents,
    pub ticks: &'a [Seconds],
    pub length: Seconds,
}

impl Cutter<'_> {
    pub fn events(&self, trace: &Trace) -> Vec<Event> {
        let phrases = phrase::phrases(trace, self.length);
        drums::without_own_tones(phrases.iter().flat_map(|phrase| self.cut(phrase)).collect())
    }

    fn cut(&self, phrase: &Phrase) -> Vec<Event> {
        let steps = phrase.steps(self.tuning);
        let (released, rung_out) = (phrase.released(), phrase.rung_out());
        let (contour, patch) = (phrase.contour(), phrase.patch());
        let event = |start: Seconds, end: Seconds, sound, waveform| {
            let end = end.max(start + SHORTEST).min(phrase.end);
            Event {
                start: self.moment(start),
                end: self.moment(end),
                sound,
                velocity: phrase.velocity(start, end),
                is_legato: start > phrase.start,
                timbre: Timbre {
                    waveform,
                    contour,
                    patch,
                },
                bends: Vec::new(),
            }
        };

        let drum = drums::opening(&steps, rung_out - phrase.start);
        let tones = melody::tones(&steps[drum.map_or(0, |(_, count)| count)..]);
        let mut events =
            Vec::from_iter(drum.map(|(drum, _)| {
                event(phrase.start, rung_out, Sound::Drum(drum), Waveform::Noise)
            }));
        let written_end = phrase.written_end();
        for (index, piece) in melody::pieces(&tones).into_iter().enumerate() {
            let is_tail = piece.start >= released;
            let end = piece.end.min(if is_tail { rung_out } else { written_end });
            let is_brief = end - piece.start < THREE_FRAMES;
            let start = match (index, drum) {
                (0, None) => phrase.start,
                (0, Some(_)) if is_tail || is_brief || !piece.is_in_tune() => continue,
                (0, Some(_)) if piece.start - phrase.start < THREE_FRAMES + THREE_FRAMES => {
                    phrase.start
                }
                _ if is_tail && is_brief => continue,
                _ => piece.start,
            };
            let longest = (piece.steps.iter()).max_by(|a, b| a.length().0.total_cmp(&b.length().0));
            let waveform = longest.map(|step| step.waveform).unwrap_or_default();
            events.push(Event {
                bends: bends(&piece, &tones, start, end),
                ..event(start, end, Sound::Notes(piece.notes), waveform)
            });
        }
        events
    }

    fn moment(&self, seconds: Seconds) -> Moment {
        let begun = self.ticks.partition_point(|&start| start <= seconds);
        Moment {
            seconds,
            tick: Tick(begun.saturating_sub(1) as u32),
        }
    }
}

/// A chord has none, and the attack before a note's own steps is left out.
fn bends(piece: &Piece, tones: &[Step], start: Seconds, end: Seconds) -> Vec<Bend> {
    let ([note], Some(own)) = (&piece.notes[..], piece.steps.first()) else {
        return Vec::new();
    };
    let first = tones.partition_point(|step| step.start < own.start);
    let steps = tones[first..].iter().enumerate();
    steps
        .take_while(|(index, step)| *index == 0 || step.start < end)
        .map(|(index, step)| Bend {
            at: if index == 0 { start } else { step.start },
            offset: step.pitch - note.height(),
        })
        .collect()
}
