//! Cuts a phrase's tones into notes and chords.

use super::phrase::{ONE_FRAME, PitchStep, TWO_FRAMES};
use super::{arpeggio, portamento};
use crate::pitch::Note;
use crate::time::{Cents, Seconds};

/// A smaller move is never a new note. A semitone can come out this small in a coarse table.
const LEAST_JUMP: Cents = Cents(60.0);
/// So many like moves in a row, each soon after the last, are a slide or a vibrato.
const GLIDING_MOVES: usize = 3;
/// Like moves differ by less than this factor,
const LIKENESS: f64 = 2.6;
/// and turn round only if they are smaller than this.
const WIDEST_TURN: Cents = Cents(250.0);
/// A pitch this near to the scale was meant.
const IN_TUNE: Cents = Cents(20.0);

/// The steps of one note or chord.
pub struct NoteSegment<'a> {
    pub start: Seconds,
    pub end: Seconds,
    pub notes: Vec<Note>,
    pub steps: &'a [PitchStep],
}

impl NoteSegment<'_> {
    pub fn is_in_tune(&self) -> bool {
        let mut opening = self.steps.iter().take(self.notes.len());
        opening.all(|step| step.pitch.off_scale().abs() <= IN_TUNE)
    }

    /// Whether it is the chord before it, bent by a vibrato or a slide.
    fn drifts_from(&self, last: &Self) -> bool {
        let mut pairs = self.notes.iter().zip(&last.notes);
        self.notes.len() > 1
            && self.notes.len() == last.notes.len()
            && pairs.all(|(new, old)| new.0.abs_diff(old.0) <= 1)
            && !self.is_in_tune()
    }
}

/// The tones alone, each lasting until the next that differs in pitch.
pub fn tones(steps: &[PitchStep]) -> Vec<PitchStep> {
    let mut tones: Vec<PitchStep> = Vec::new();
    for step in steps {
        match tones.last_mut() {
            Some(last) if step.is_noise() || step.pitch == last.pitch => {
                if !step.is_noise() && step.length() > last.length() {
                    last.waveform = step.waveform;
                }
                last.end = step.end;
            }
            None if step.is_noise() => {}
            _ => tones.push(*step),
        }
    }
    tones
}

/// The notes and chords that some tones make.
pub fn pieces(tones: &[PitchStep]) -> Vec<NoteSegment<'_>> {
    let mut pieces = Vec::new();
    let (mut plain, mut index) = (0, 0);
    while index < tones.len() {
        let Some(found) = arpeggio::opening(&tones[index..]) else {
            index += 1;
            continue;
        };
        pieces.extend(single_notes(&tones[plain..index]));
        let steps = &tones[index..index + found.count];
        let round = steps[..found.round].iter().map(|step| step.pitch);
        pieces.extend(piece(steps, round));
        index += found.count;
        plain = index;
    }
    pieces.extend(single_notes(&tones[plain..]));
    without_transients(pieces)
}

fn piece(steps: &[PitchStep], pitches: impl IntoIterator<Item = Cents>) -> Option<NoteSegment<'_>> {
    let mut notes: Vec<_> = pitches.into_iter().filter_map(Note::at).collect();
    notes.sort_unstable();
    notes.dedup();
    let (start, end) = (steps.first()?.start, steps.last()?.end);
    (!notes.is_empty()).then_some(NoteSegment {
        start,
        end,
        notes,
        steps,
    })
}

fn single_notes(steps: &[PitchStep]) -> Vec<NoteSegment<'_>> {
    let mut pieces = Vec::new();
    let mut first = 0;
    for index in 1..=steps.len() {
        if index == steps.len() || is_jump(steps, index) {
            let mut left = &steps[first..index];
            let later = pieces.len();
            for slide in portamento::find(left).into_iter().rev() {
                let own;
                (left, own) = left.split_at(slide.start);
                pieces.extend(piece(own, [slide.target.height()]));
            }
            pieces.extend(piece(left, written_pitch(left)));
            pieces[later..].reverse();
            first = index;
        }
    }
    pieces
}

/// Whether the move onto a step starts a new note.
fn is_jump(steps: &[PitchStep], index: usize) -> bool {
    let moved = |onto: usize| steps[onto].pitch - steps[onto - 1].pitch;
    let glides_through = |&step: &usize| {
        let (before, after) = (moved(step), moved(step + 1));
        let (small, large) = (before.abs().min(after.abs()), before.abs().max(after.abs()));
        steps[step].is_brief()
            && large.0 < small.0 * LIKENESS
            && (before.0 * after.0 > 0.0 || large < WIDEST_TURN)
    };
    let earlier = (1..index)
        .rev()
        .take(GLIDING_MOVES)
        .take_while(glides_through);
    let later = (index..steps.len() - 1)
        .take(GLIDING_MOVES)
        .take_while(glides_through);
    moved(index).abs() >= LEAST_JUMP && 1 + earlier.count() + later.count() < GLIDING_MOVES
}

/// A note is named for where it starts, unless it only passes there on its way to where it stays.
fn written_pitch(steps: &[PitchStep]) -> Option<Cents> {
    let (first, rest) = steps.split_first()?;
    let in_tune = first.pitch.off_scale().abs() <= IN_TUNE;
    let comes_back = rest.iter().any(|step| step.pitch == first.pitch);
    let heads = |sign: f64| {
        steps
            .windows(2)
            .all(|pair| (pair[1].pitch - pair[0].pitch).0 * sign > 0.0)
    };
    let passing = &steps[..steps.len() - 1];
    let length = steps.last()?.end - first.start;
    let never_settles = (heads(1.0) || heads(-1.0))
        && (steps.last()?.length().0 < length.0 / 2.0 || !passing.iter().all(PitchStep::is_brief));
    if never_settles || (in_tune && (!first.is_brief() || comes_back && !is_centred(steps))) {
        return Some(first.pitch);
    }
    median(steps)
}

/// Whether the middle of a vibrato is itself on the scale.
fn is_centred(steps: &[PitchStep]) -> bool {
    median(steps).is_some_and(|pitch| pitch.off_scale().abs() <= IN_TUNE)
}

fn median(steps: &[PitchStep]) -> Option<Cents> {
    let mut left = (steps.last()?.end - steps.first()?.start).0 / 2.0;
    let mut sorted = steps.to_vec();
    sorted.sort_by(|a, b| a.pitch.0.total_cmp(&b.pitch.0));
    let middle = sorted.iter().find(|step| {
        left -= step.length().0;
        left <= 0.0
    });
    middle.map(|step| step.pitch)
}

/// Gives the time of each piece that is too short to be a note to its neighbour, and joins equal neighbours.
fn without_transients(pieces: Vec<NoteSegment<'_>>) -> Vec<NoteSegment<'_>> {
    let length = |piece: &NoteSegment| piece.end - piece.start;
    let Some(start) = pieces.first().map(|piece| piece.start) else {
        return pieces;
    };
    let (count, end) = (pieces.len(), pieces[pieces.len() - 1].end);
    let is_note = |index: usize, piece: &NoteSegment| {
        let is_outer = piece.start - start < ONE_FRAME || index + 1 == count;
        length(piece) > if is_outer { TWO_FRAMES } else { ONE_FRAME }
    };
    if !pieces
        .iter()
        .enumerate()
        .any(|(index, piece)| is_note(index, piece))
    {
        // An attack is higher than the note that it opens.
        let lowest = pieces.into_iter().min_by_key(|piece| piece.notes[0]);
        return Vec::from_iter(lowest.map(|piece| NoteSegment {
            start,
            end,
            ..piece
        }));
    }
    let mut kept: Vec<NoteSegment> = Vec::new();
    for (index, piece) in pieces.into_iter().enumerate() {
        let stands = is_note(index, &piece);
        match kept.last_mut() {
            Some(last) if !stands || last.notes == piece.notes || piece.drifts_from(last) => {
                last.end = piece.end
            }
            Some(_) => kept.push(piece),
            None if stands => kept.push(NoteSegment { start, ..piece }),
            None => {}
        }
    }
    kept
}
