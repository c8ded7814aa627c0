//! How far a tune's scale lies from concert pitch.

use std::f64::consts::TAU;

use super::Waveform;
use super::trace::VoiceTrace;
use crate::time::{Cents, Seconds};

/// No one note counts for longer than this, so that a drone cannot outvote the melody.
const LONGEST_VOTE: Seconds = Seconds(0.25);
/// Pitches that agree less than this, from 0 to 1, are on no scale.
const LEAST_AGREEMENT: f64 = 0.2;
/// The estimate is refined from the pitches this near to it, which leaves vibrato and slides out.
const NEAR: Cents = Cents(15.0);
/// A tuning this near to that of the other standard's table is taken for it.
const BORROWED: Cents = Cents(10.0);

/// How far the traces lie above the scale.
///
/// `other_table` is the tuning of frequencies that were worked out for the other standard. It is more
/// than half a semitone, so the nearest notes would put the tune in the wrong key.
pub fn estimate(traces: &[&VoiceTrace], end: Seconds, other_table: Cents) -> Cents {
    let votes = || {
        let spans = traces.iter().flat_map(|trace| trace.spans(end));
        spans.filter_map(|(point, until)| {
            let counts = point.waveform != Waveform::Noise && point.is_held;
            let weight = (until - point.at).min(LONGEST_VOTE).0 * f64::from(point.level);
            Some((point.pitch.filter(|_| counts)?, weight))
        })
    };
    let Some(rough) = mean_offset(votes()) else {
        return Cents(0.0);
    };
    let near = votes().filter(|&(pitch, _)| (pitch - rough).off_scale().abs() <= NEAR);
    let offset = mean_offset(near).unwrap_or(rough);
    let from_other = (offset - other_table).off_scale();
    if from_other.abs() <= BORROWED {
        other_table + from_other
    } else {
        offset
    }
}

/// The mean offset from the scale. Offsets lie on a circle, on which 50 cents sharp is 50 cents flat.
fn mean_offset(votes: impl Iterator<Item = (Cents, f64)>) -> Option<Cents> {
    let (mut x, mut y, mut total) = (0.0, 0.0, 0.0);
    for (pitch, weight) in votes {
        let (sine, cosine) = (pitch.0 / 100.0 * TAU).sin_cos();
        (x, y, total) = (x + weight * cosine, y + weight * sine, total + weight);
    }
    (x.hypot(y) > LEAST_AGREEMENT * total).then(|| Cents(y.atan2(x) / TAU * 100.0))
}
