//! Makes the tunes of a part that has been found.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::album::{Input, Part, Source, Tune};
use crate::chips::sid::Frequency;
use crate::control::Control;
use crate::formats::Content;
use crate::hardware::{Computer, Hardware};
use crate::log::Log;
use crate::machine::Performance;
use crate::profile::{
    MemoryImage, PartProfile, Profile, TunePlayback, TuneProfile, are_loose, steps_for,
};
use crate::recipe::{Playback, Recipe, Step, sid};
use crate::time::{Seconds, Tick};

/// How long a tune that no checksum vouches for must play.
const FIRST_MOMENTS: Seconds = Seconds(0.5);

/// The tunes that this copy of the part holds: the audible ones, and the silent ones.
pub fn of_part(
    profile: &Profile,
    part: &PartProfile,
    image: &MemoryImage,
    input: &Input,
) -> [Vec<Tune>; 2] {
    let loading = image.steps.iter().cloned();
    let prepare: Arc<[Step]> = loading.chain(steps_for(&part.prepare, 0)).collect();
    let make = |entry: &TuneProfile| {
        let is_vouched_for = !are_loose(&part.code) && !are_loose(&entry.needs);
        let recipe = recipe(part, entry, &prepare, input)?;
        Some(tune(profile, part, entry, recipe, input))
            .filter(|tune| is_vouched_for || starts_to_play(tune))
    };
    [false, true].map(|silent| {
        let entries = part
            .tunes
            .iter()
            .filter(|entry| (entry.silent || entry.doubtful) == silent);
        entries
            .filter(|entry| entry.needs.iter().all(|check| check.holds(&image.ram)))
            .filter_map(make)
            .collect()
    })
}

fn recipe(
    part: &PartProfile,
    entry: &TuneProfile,
    prepare: &Arc<[Step]>,
    input: &Input,
) -> Option<Recipe> {
    let mut start = part.start_of(entry);
    let playback = match (part.playback(entry)?, &input.content) {
        (TunePlayback::Given(playback), _) => playback,
        (TunePlayback::Interrupts, _) => {
            start.push(Step::Rest { masked: false });
            Playback::Free
        }
        (TunePlayback::Rip, Content::Sid(file)) => {
            return sid::recipes(file).nth(usize::from(entry.argument()).checked_sub(1)?);
        }
        (TunePlayback::Rip, _) => return None,
    };
    Some(Recipe {
        start,
        ..Recipe::new(prepare.clone(), playback)
    })
}

fn tune(
    profile: &Profile,
    part: &PartProfile,
    entry: &TuneProfile,
    recipe: Recipe,
    input: &Input,
) -> Tune {
    let is_subtune = part.playback(entry) == Some(TunePlayback::Rip);
    let subtune = entry
        .subtune
        .or(is_subtune.then(|| entry.argument().into()));
    let mut documented = input.hvsc.notes(subtune);
    documented.length = entry.length.map(Seconds);
    documented.is_length_stated = true;
    documented.top_c = profile.top_c.map(Frequency);
    let notes = [&entry.note, &part.note].into_iter().flatten();
    documented
        .comments
        .extend(notes.map(|note| note.as_str().into()));
    let rare_vic = match &input.content {
        Content::Snapshot(snapshot) => snapshot.rare_vic,
        _ => None,
    };
    let hardware = Hardware::stock(Computer::C64, profile.chip).with_vic(rare_vic);
    let standard = part.clock.unwrap_or(profile.clock);
    Tune {
        id: part.id_of(entry),
        part: Part {
            id: part.id.clone(),
            name: part.name.clone(),
        },
        name: entry.name.clone(),
        author: part.author.as_ref().unwrap_or(&profile.author).clone(),
        released: profile.released.clone(),
        kind: entry.kind,
        unused: entry.unused,
        role: part.role,
        doubtful: entry.doubtful,
        clock_assumed: part.clock_assumed,
        documented,
        ..Tune::new(Source::Profile, recipe, &hardware, standard)
    }
}

/// Whether a tune gets through its first moments, and writes to the sound chip in them.
fn starts_to_play(tune: &Tune) -> bool {
    let mut has_written = false;
    let listener = |_: &Performance, log: &Log| {
        has_written |= log.writes.iter().any(|write| write.tick > Tick(0));
        ControlFlow::<()>::Continue(())
    };
    let plays = |mut performance: Performance| {
        (performance.play(FIRST_MOMENTS, &Control::default(), listener)).is_ok()
    };
    tune.perform(tune.standard).is_ok_and(plays) && has_written
}
