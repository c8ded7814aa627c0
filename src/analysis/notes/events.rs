//! Turns a voice's trace into events. Nothing here knows a chip.

use super::melody::{self, NoteSegment};
use super::phrase::{self, Phrase, PitchStep, THREE_FRAMES};
use super::trace::VoiceTrace;
use super::{NoteBend, NoteEvent, NoteSound, NoteTime, Timbre, Waveform, drums};
use crate::time::{Cents, Seconds, Tick};

/// The least time that an event lasts.
const SHORTEST: Seconds = Seconds(0.01);

/// Cuts a trace into notes, chords and drums.
pub struct NoteSegmenter<'a> {
    pub tuning: Cents,
    pub ticks: &'a [Seconds],
    pub length: Seconds,
}

impl NoteSegmenter<'_> {
    pub fn events(&self, trace: &VoiceTrace) -> Vec<NoteEvent> {
        let phrases = phrase::phrases(trace, self.length);
        drums::without_own_tones(phrases.iter().flat_map(|phrase| self.cut(phrase)).collect())
    }

    fn cut(&self, phrase: &Phrase) -> Vec<NoteEvent> {
        let steps = phrase.steps(self.tuning);
        let (released, rung_out) = (phrase.released(), phrase.rung_out());
        let (contour, patch) = (phrase.contour(), phrase.patch());
        let event = |start: Seconds, end: Seconds, sound, waveform| {
            let end = end.max(start + SHORTEST).min(phrase.end);
            NoteEvent {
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
        let mut events = Vec::from_iter(drum.map(|(drum, _)| {
            event(
                phrase.start,
                rung_out,
                NoteSound::Drum(drum),
                Waveform::Noise,
            )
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
            let longest = piece
                .steps
                .iter()
                .max_by(|a, b| a.length().0.total_cmp(&b.length().0));
            let waveform = longest.map(|step| step.waveform).unwrap_or_default();
            events.push(NoteEvent {
                bends: bends(&piece, &tones, start, end),
                ..event(start, end, NoteSound::Notes(piece.notes), waveform)
            });
        }
        events
    }

    fn moment(&self, seconds: Seconds) -> NoteTime {
        let begun = self.ticks.partition_point(|&start| start <= seconds);
        NoteTime {
            seconds,
            tick: Tick(begun.saturating_sub(1) as u32),
        }
    }
}

/// A note's pitch bends. A chord has none, and the attack before a note's own steps is left out.
fn bends(piece: &NoteSegment, tones: &[PitchStep], start: Seconds, end: Seconds) -> Vec<NoteBend> {
    let ([note], Some(own)) = (&piece.notes[..], piece.steps.first()) else {
        return Vec::new();
    };
    let first = tones.partition_point(|step| step.start < own.start);
    let steps = tones[first..].iter().enumerate();
    steps
        .take_while(|(index, step)| *index == 0 || step.start < end)
        .map(|(index, step)| NoteBend {
            at: if index == 0 { start } else { step.start },
            offset: step.pitch - note.height(),
        })
        .collect()
}
