//! Gives each note a place and a length that can be written down.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Position, Score, VoiceEvent};

const QUARTER: i64 = Position::QUARTER.0;
const SIXTEENTH: i64 = QUARTER / 4;
const TRIPLET: i64 = QUARTER / 3;
/// Ever finer grids, for runs that are too fast for the pulse.
const GRIDS: [i64; 7] = [
    SIXTEENTH,
    QUARTER / 6,
    QUARTER / 8,
    QUARTER / 12,
    QUARTER / 16,
    QUARTER / 32,
    1,
];
/// A gap before the next note is only articulation if it is under this many seconds,
const BREATH: f64 = 0.09;
/// or this share of the time between the two, and under an eighth note.
const DETACHED: f64 = 0.3;

/// Where each sound stands. `starts` are their places on the pulse.
pub fn place(
    sounds: &[VoiceEvent],
    mut starts: Vec<Position>,
    score: &Score,
) -> Vec<Range<Position>> {
    let mut voices: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (index, sound) in sounds.iter().enumerate() {
        voices
            .entry((sound.voice, sound.is_drum()))
            .or_default()
            .push(index);
    }
    let mut places = vec![Position(0)..Position(0); sounds.len()];
    for voice in voices.values() {
        separate(voice, sounds, &mut starts, score);
        for (index, &sound) in voice.iter().enumerate() {
            let next = voice
                .get(index + 1)
                .map(|&next| (starts[next], &sounds[next]));
            places[sound] = starts[sound]..end(&sounds[sound], starts[sound], next, score);
        }
    }
    places
}

/// Spreads out the notes of a voice that follow one another but fell on one place.
fn separate(voice: &[usize], sounds: &[VoiceEvent], starts: &mut [Position], score: &Score) {
    let heaps: Vec<_> = voice.chunk_by(|&a, &b| starts[a] == starts[b]).collect();
    let mut floor = -1;
    for (index, heap) in heaps.iter().enumerate() {
        let ceiling = heaps
            .get(index + 1)
            .map_or(i64::MAX, |next| starts[next[0]].0);
        let on_grid = |grid| {
            let exact = heap
                .iter()
                .map(|&sound| score.quarters_at(sounds[sound].start()));
            Vec::from_iter(exact.map(|quarters| Position::nearest(quarters, grid).0))
        };
        let fits = |places: &Vec<i64>| {
            let bounded = [floor]
                .into_iter()
                .chain(places.iter().copied())
                .chain([ceiling]);
            bounded.is_sorted_by(|a, b| a < b)
        };
        let (place, graces) = (starts[heap[0]].0, heap.len() as i64 - 1);
        let main = sounds[heap[heap.len() - 1]];
        if graces > 0
            && (main.end() - main.start()).0 > 2.0 * (main.start() - sounds[heap[0]].start()).0
        {
            // Grace notes come before the beat, and leave it to the note that they lead to.
            let before =
                |grid| Vec::from_iter((0..=graces).map(|nth| place - (graces - nth) * grid));
            if let Some(places) = [QUARTER / 8, QUARTER / 16]
                .map(before)
                .into_iter()
                .find(fits)
            {
                heap.iter()
                    .zip(places)
                    .for_each(|(&sound, place)| starts[sound] = Position(place));
                floor = place;
                continue;
            }
        }
        let spread = (heap.len() > 1).then(|| GRIDS.into_iter().map(on_grid).find(fits));
        let first = starts[heap[0]].0.max(floor + 1);
        let places = spread.flatten().unwrap_or_else(|| {
            let count = heap.len() as i64;
            let apart = ((ceiling - first) / count).clamp(1, QUARTER / 16);
            (0..count).map(|index| first + index * apart).collect()
        });
        for (&sound, place) in heap.iter().zip(places) {
            starts[sound] = Position(place);
            floor = place;
        }
    }
}

fn end(
    sound: &VoiceEvent,
    start: Position,
    next: Option<(Position, &VoiceEvent)>,
    score: &Score,
) -> Position {
    let held = score.quarters_at(sound.end()) - score.quarters_at(sound.start());
    if let Some((place, next)) = next {
        let (gap, room) = ((next.start() - sound.end()).0, (place - start).quarters());
        let is_detached = room - held <= (DETACHED * room).min(0.45);
        // A drum has no length of its own, and reads best without rests.
        if gap < BREATH || is_detached || sound.is_drum() && room <= 1.0 {
            return place;
        }
    }
    let is_triplet = |place: Position| place.0 % (SIXTEENTH / 2) != 0;
    let in_triplets = is_triplet(start)
        || next.is_some_and(|(next, _)| is_triplet(next) && (next - start).0 < QUARTER + TRIPLET);
    let grid = match held {
        _ if in_triplets => TRIPLET,
        ..0.8 => SIXTEENTH,
        _ => 2 * SIXTEENTH,
    };
    // Gates close early far more often than late.
    let end = Position::nearest(
        start.quarters() + held + 0.3 * Position(grid).quarters(),
        grid,
    );
    let end = end.max(Position((start.0 / grid + 1) * grid));
    next.map_or(end, |(next, _)| end.min(next))
}
