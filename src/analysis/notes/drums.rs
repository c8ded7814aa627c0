//! Tells a drum from a note's attack, and says which drum it is.

use super::Drum;
use super::phrase::{ONE_FRAME, Step, THREE_FRAMES, TWO_FRAMES};
use crate::pitch::Note;
use crate::time::{Cents, Seconds};

/// A drum shows what it is within this time.
const HIT: Seconds = Seconds(0.11);
/// A tone is a drum if it falls this far within the hit,
const STEEP_FALL: Cents = Cents(900.0);
/// or this far in all after a burst of noise.
const FALL_AFTER_NOISE: Cents = Cents(250.0);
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

/// The drum that opens a phrase, and how many steps it takes. `ring` is how long the phrase is loud.
pub fn opening(steps: &[Step], ring: Seconds) -> Option<(Drum, usize)> {
    let start = steps.first()?.start;
    let is_early = |step: &Step| step.start - start < HIT;
    let noisy = (steps.iter().take_while(|step| is_early(step)))
        .enumerate()
        .filter(|(_, step)| step.is_noise())
        .last()
        .map_or(0, |(index, _)| index + 1);
    // Noise that follows a whole note is the driver preparing the next.
    let has_note =
        |steps: &[Step]| (steps.iter()).any(|it| !it.is_noise() && it.length() > THREE_FRAMES);
    let noisy = if has_note(&steps[..noisy]) { 0 } else { noisy };
    let count = extent(steps, noisy);
    let (head, rest) = steps.split_at(count);

    let noise = time(head.iter().filter(|step| step.is_noise()));
    let tones: Vec<_> = head.iter().filter(|step| !step.is_noise()).collect();
    let fall = |tones: &[&Step]| match tones {
        [first, .., last] if tones.len() >= FALLING_STEPS => first.pitch - last.pitch,
        _ => Cents(0.0),
    };
    let early = &tones[..tones.partition_point(|step| is_early(step))];
    // An arpeggio or a vibrato comes back up.
    let returns = tones.get(1).is_some_and(|high| {
        (rest.iter().take(8)).any(|step| !step.is_noise() && step.pitch >= high.pitch)
    });
    let falls = fall(early) >= STEEP_FALL || (noisy > 0 && fall(&tones) >= FALL_AFTER_NOISE);
    // A bass note that doubles as a kick has one step fewer, since it falls onto the note.
    let kicks = noisy > 0
        && matches!(early, [first, _, last]
            if first.pitch - last.pitch >= STEEP_FALL && last.pitch < KICK.height());
    let falls = falls || kicks;
    let mostly_noise = noise.0 > 0.0 && noise >= time(steps.iter()) - noise - Seconds(0.005);
    if !(noise > TWO_FRAMES || mostly_noise || (falls && !returns)) {
        return None;
    }
    let lowest = early.iter().map(|step| step.pitch).reduce(Cents::min);
    let drum = match lowest {
        None => noise_drum(head, if rest.is_empty() { ring } else { noise }),
        Some(_) if noise > TWO_FRAMES && !kicks => Drum::Snare,
        Some(pitch) if pitch < KICK.height() => Drum::Kick,
        Some(_) if noise > ONE_FRAME => Drum::Snare,
        Some(pitch) if pitch < LOW_TOM.height() => Drum::LowTom,
        Some(_) => Drum::HighTom,
    };
    Some((drum, count))
}

/// Goes on from the first steps through noise and falling tones.
fn extent(steps: &[Step], mut count: usize) -> usize {
    let mut last_tone: Option<&Step> = None;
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

fn time<'a>(steps: impl Iterator<Item = &'a Step>) -> Seconds {
    Seconds(steps.map(|step| step.length().0).sum())
}

fn noise_drum(steps: &[Step], ring: Seconds) -> Drum {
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
