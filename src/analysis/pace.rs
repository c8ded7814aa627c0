//! How fast a tune goes on each machine, from when its notes start.

use crate::album::Tune;
use crate::listen::NoteTimes;
use crate::time::{Seconds, Standard};

/// The tempo is taken from the notes of at most this much of the tune,
const SAMPLE: Seconds = Seconds(30.0);
/// if they span at least this long.
const SHORTEST_SAMPLE: Seconds = Seconds(0.25);

/// The tempo on PAL as a share of that on NTSC, if there are notes enough to tell.
/// A known `length` saves running the tune past its end.
pub fn tempo_ratio(tune: &Tune, length: Option<Seconds>) -> Option<f64> {
    let sample = length.map_or(SAMPLE, |length| length.min(SAMPLE));
    let [pal, ntsc] = [Standard::Pal, Standard::Ntsc].map(|standard| {
        let mut times = NoteTimes::start(&tune.recipe, &tune.hardware, standard).ok()?;
        while times.extend(sample) {}
        Some(times)
    });
    let (pal, ntsc) = (pal?, ntsc?);
    let notes = pal.count().min(ntsc.count());
    let time = |times: &NoteTimes| {
        times
            .time_for(notes)
            .filter(|&time| time >= SHORTEST_SAMPLE)
    };
    Some(time(&ntsc)?.0 / time(&pal)?.0)
}
