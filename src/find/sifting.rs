//! Leaves one of each tune, among an input's own and those of all its drivers.

use rayon::prelude::*;

use super::notes::{Notes, OPENING};
use super::rip::{Entry, Rip};
use crate::album::{Kind, Source, Tune};
use crate::analysis::soundcheck;
use crate::profile::Way;
use crate::time::Seconds;

/// A recording may begin so far into a tune, as a snapshot's does.
const WHOLE_TUNE: Seconds = Seconds(180.0);
/// So many tunes are played that far.
const MOST_PLAYED_THROUGH: usize = 8;

/// Drops the finds that fault, or that repeat a header's tune or another driver's. Gives the ids
/// of the input's own tunes, less the recordings that a find repeats. One of `poised` joins the
/// finds where it alone repeats a recording.
pub fn sift(rips: &mut Vec<Rip>, mut poised: Vec<Rip>, own: &[Tune], model: &Tune) -> Vec<String> {
    let is_needed = !rips.is_empty() || !poised.is_empty();
    let heard = |source| -> Vec<Option<Notes>> {
        let notes =
            |tune: &Tune| (is_needed && tune.source == source).then(|| Notes::of(tune, OPENING))?;
        own.par_iter().map(notes).collect()
    };
    let recordings = heard(Source::Played);
    let mut known: Vec<_> = heard(Source::Header).into_iter().flatten().collect();
    for place in 0..rips.len() {
        let (earlier, rip) = (&rips[..place], &rips[place]);
        let notes: Vec<_> = (rip.entries.par_iter())
            .map(|entry| {
                (!is_seen_again(rip, entry, earlier)).then(|| rip.notes(entry, model, OPENING))?
            })
            .map(|notes| notes.filter(|new| !known.iter().any(|old| old.repeats(new))))
            .collect();
        let background = background(rip, model).filter(Notes::is_lasting);
        let entries = std::mem::take(&mut rips[place].entries);
        for (mut entry, notes) in entries.into_iter().zip(notes) {
            let Some(notes) = notes else { continue };
            // A call that leaves the program's music playing has only disturbed it.
            let is_first = rips[place].entries.is_empty();
            if (background.as_ref())
                .is_some_and(|it| notes.accompanies(it) && !(is_first && notes.repeats(it)))
            {
                continue;
            }
            // Music with a slow beginning can pass for an effect.
            if (recordings.iter().flatten()).any(|it| it.is_lasting() && notes.repeats(it)) {
                entry.kind = Kind::Music;
            }
            let tune = rips[place].tune(&entry, model);
            entry.is_silent = entry.kind == Kind::Effect
                && soundcheck(&tune, Some(Seconds(0.0))).first_sound.is_err();
            rips[place].entries.push(entry);
            known.push(notes);
        }
    }
    rips.retain(|rip| rip.entries.iter().any(|entry| !entry.is_silent));

    let mut is_repeated = |recording: &Notes| {
        let repeats = |rip: &Rip, entry: &Entry, span| {
            (rip.notes(entry, model, span)).is_some_and(|notes| notes.repeats(recording))
        };
        let mut music = (rips.iter())
            .filter(|rip| matches!(rip.site.way, Way::Run { .. }))
            .flat_map(|rip| rip.entries.iter().map(move |entry| (rip, entry)))
            .filter(|(_, entry)| entry.kind != Kind::Effect)
            .take(MOST_PLAYED_THROUGH);
        if known.iter().any(|notes| notes.repeats(recording))
            || music.any(|(rip, entry)| repeats(rip, entry, WHOLE_TUNE))
        {
            return true;
        }
        let place = (poised.iter()).position(|rip| repeats(rip, &rip.entries[0], OPENING));
        place
            .map(|place| rips.insert(0, poised.remove(place)))
            .is_some()
    };
    let kept = (own.iter().zip(&recordings))
        .filter(|(_, notes)| !notes.as_ref().is_some_and(&mut is_repeated));
    kept.map(|(tune, _)| tune.id.clone()).collect()
}

/// What a driver plays when no tune is started.
fn background(rip: &Rip, model: &Tune) -> Option<Notes> {
    let unasked = Entry {
        start: Vec::new(),
        ..*rip.entries.first()?
    };
    rip.notes(&unasked, model, OPENING)
}

/// Whether an effect was found earlier in the same program. Its notes may not tell, since they
/// depend on what the driver was doing before.
fn is_seen_again(rip: &Rip, entry: &Entry, earlier: &[Rip]) -> bool {
    let is_same_driver = |other: &&Rip| other.play == rip.play && other.site.name == rip.site.name;
    entry.kind == Kind::Effect
        && (earlier.iter().filter(is_same_driver))
            .any(|other| other.entries.iter().any(|it| it.start == entry.start))
}
