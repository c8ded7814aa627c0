//! Tells a drum from a note's attack, and says which drum it is.

use std::collections::BTreeMap;

use super::phrase::{ONE_FRAME, PitchStep, THREE_FRAMES, TWO_FRAMES};
use super::{Drum, NoteEvent, NoteSound};
use crate::pitch::Note;
use crate::time::{Cents, Seconds};

/// A drum shows what it is within this time.
const HIT: Seconds = Seconds(0.11);
/// A tone is a drum if it falls this far within the hit,
const STEEP_FALL: Cents = Cents(900.0);
/// or this far in all after a burst of noise.
const FALL_AFTER_NOISE: Cents = Cents(250.0);
/// Among the lowest notes, this much is a kick.
const KICK_FALL: Cents = Cents(700.0);
/// A fall takes at least this many steps. Fewer are an attack.
const FALLING_STEPS: usize = 4;

/// Tones that reach below these are kicks and low toms.
const KICK: Note = Note(45);
const LOW_TOM: Note = Note(55);
/// Noise from an oscillator below the first rumbles, and above the second hisses.
const RUMBLE: Note = Note(48);
const HISS: Note = Note(84);
const SHORT_RING: Seconds = Seconds(0.13);
const LONG_RING: Seconds = Seconds(0.5);

/// The tone that a drum ends on is its own if it ends so at least this often, and four times in five,
const FEWEST_LANDINGS: usize = 4;
const USUAL_LANDING: f64 = 0.8;
/// and the voice plays that note without the drum at most this often for each of them.
const RARELY_ALONE: f64 = 0.1;

/// The drum that opens a phrase, and how many steps it takes. `ring` is how long the phrase is loud.
pub fn opening(steps: &[PitchStep], ring: Seconds) -> Option<(Drum, usize)> {
    let start = steps.first()?.start;
    let is_early = |step: &PitchStep| step.start - start < HIT;
    let noisy = steps
        .iter()
        .take_while(|step| is_early(step))
        .enumerate()
        .filter(|(_, step)| step.is_noise())
        .last()
        .map_or(0, |(index, _)| index + 1);
    // Noise that follows a whole note is the driver preparing the next.
    let has_note = |steps: &[PitchStep]| {
        steps
            .iter()
            .any(|step| !step.is_noise() && step.length() > THREE_FRAMES)
    };
    let noisy = if has_note(&steps[..noisy]) { 0 } else { noisy };
    let count = extent(steps, noisy);
    let (head, rest) = steps.split_at(count);

    let noise = time(head.iter().filter(|step| step.is_noise()));
    let tones: Vec<_> = head.iter().filter(|step| !step.is_noise()).collect();
    // The first frame may still have the pitch of the last sound.
    let stale = usize::from(
        noisy > 0 && matches!(tones[..], [first, second, ..] if first.pitch < second.pitch),
    );
    let tones = &tones[stale..];
    let fall = |tones: &[&PitchStep]| match tones {
        [first, .., last] if tones.len() >= FALLING_STEPS => first.pitch - last.pitch,
        _ => Cents(0.0),
    };
    let early = &tones[..tones.partition_point(|step| is_early(step))];
    // An arpeggio or a vibrato comes back up.
    let returns = tones.get(1).is_some_and(|high| {
        rest.iter()
            .take(8)
            .any(|step| !step.is_noise() && step.pitch >= high.pitch)
    });
    // A kick may fall onto a tone that it holds, or onto the bass note that it doubles.
    let landing = rest.first().filter(|step| {
        !step.is_noise()
            && is_early(step)
            && early.last().is_some_and(|last| step.pitch < last.pitch)
    });
    let descent = Vec::from_iter(early.iter().copied().chain(landing));
    // Noise in the midst of the fall is a snare's.
    let kicks = matches!(descent[..], [first, _, .., last]
        if first.pitch - last.pitch >= KICK_FALL
            && last.pitch < KICK.height()
            && !head.iter().any(|step| step.is_noise() && (first.start..last.start).contains(&step.start))
            && (noisy > 0 || descent.len() >= FALLING_STEPS));
    let falls =
        kicks || fall(early) >= STEEP_FALL || (noisy > 0 && fall(tones) >= FALL_AFTER_NOISE);
    let mostly_noise = noise.0 > 0.0 && noise >= time(steps.iter()) - noise - Seconds(0.005);
    if !(noise > TWO_FRAMES || mostly_noise || (falls && !returns)) {
        return None;
    }
    let lowest = early.iter().map(|step| step.pitch).reduce(Cents::min);
    let drum = match lowest {
        None => noise_drum(head, if rest.is_empty() { ring } else { noise }),
        Some(_) if kicks => Drum::Kick,
        Some(_) if noise > TWO_FRAMES => Drum::Snare,
        Some(pitch) if pitch < KICK.height() => Drum::Kick,
        Some(_) if noise > ONE_FRAME => Drum::Snare,
        Some(pitch) if pitch < LOW_TOM.height() => Drum::LowTom,
        Some(_) => Drum::HighTom,
    };
    Some((drum, count))
}

/// Takes a voice's events, and leaves out each note that is only the end of its drum. A bass line moves.
pub fn without_own_tones(events: Vec<NoteEvent>) -> Vec<NoteEvent> {
    let drum_before = |index: usize| match events[..=index] {
        [
            ..,
            NoteEvent {
                sound: NoteSound::Drum(drum),
                start,
                ..
            },
            ref note,
        ] if note.start == start => Some(drum),
        _ => None,
    };
    let key = |index: usize| (drum_before(index), events[index].sound.notes());
    let mut counts = BTreeMap::<_, usize>::new();
    for index in 0..events.len() {
        *counts.entry(key(index)).or_default() += 1;
    }
    let is_own = |&(&(drum, notes), &count): &(&(Option<Drum>, &[Note]), &usize)| {
        let landings: usize = counts
            .iter()
            .filter(|(key, _)| key.0 == drum)
            .map(|(_, count)| count)
            .sum();
        let alone = counts.get(&(None, notes)).copied().unwrap_or(0);
        drum.is_some()
            && count >= FEWEST_LANDINGS
            && count as f64 >= USUAL_LANDING * landings as f64
            && alone as f64 <= RARELY_ALONE * count as f64
    };
    let own = Vec::from_iter(counts.iter().filter(is_own).map(|(key, _)| *key));
    let mut kept =
        Vec::from_iter((0..events.len()).map(|index| !own.contains(&key(index)))).into_iter();
    events
        .into_iter()
        .filter(|_| kept.next() == Some(true))
        .collect()
}

/// The number of steps in a drum. It goes on from the first `count` through noise and falling tones.
fn extent(steps: &[PitchStep], mut count: usize) -> usize {
    let mut last_tone: Option<&PitchStep> = None;
    while let Some(step) = steps.get(count) {
        if !step.is_noise() {
            let next = steps.get(count + 1);
            let falls_on = next.is_some_and(|next| next.is_noise() || next.pitch < step.pitch);
            let has_fallen = last_tone.is_some_and(|last| step.pitch < last.pitch);
            let rose = last_tone.is_some_and(|last| step.pitch > last.pitch);
            if rose || !(has_fallen || falls_on && step.is_brief()) {
                break;
            }
            if step.length() > THREE_FRAMES {
                break;
            }
            last_tone = Some(step);
        }
        count += 1;
    }
    count
}

fn time<'a>(steps: impl Iterator<Item = &'a PitchStep>) -> Seconds {
    Seconds(steps.map(|step| step.length().0).sum())
}

fn noise_drum(steps: &[PitchStep], ring: Seconds) -> Drum {
    let pitch = steps.first().map_or(Cents(0.0), |step| step.pitch);
    if ring > LONG_RING {
        Drum::Crash
    } else if pitch < RUMBLE.height() {
        Drum::Kick
    } else if pitch < HISS.height() {
        Drum::Snare
    } else if ring > SHORT_RING {
        Drum::OpenHat
    } else {
        Drum::ClosedHat
    }
}
