//! Makes the tunes of a part that has been found.

use std::sync::Arc;

use super::images::Image;
use crate::album::{Hardware, Part, SidChip, Source, Tune};
use crate::chips::sid::Frequency;
use crate::open::header;
use crate::open::input::{Content, Input};
use crate::profile::matching::trial;
use crate::profile::{Motor, PartProfile, Profile, TuneProfile, are_loose, steps_for};
use crate::recipe::{Playback, Recipe, Step};
use crate::time::Seconds;

/// Those that this copy of the part holds: the audible ones, and the silent ones.
pub fn of_part(
    profile: &Profile,
    part: &PartProfile,
    image: &Image,
    input: &Input,
) -> [Vec<Tune>; 2] {
    let prepare: Arc<[Step]> = (image.steps.iter().cloned())
        .chain(steps_for(&part.prepare, 0))
        .collect();
    let make = |entry: &TuneProfile| {
        let is_vouched_for = !are_loose(&part.code) && !are_loose(&entry.needs);
        tune(profile, part, entry, prepare.clone(), input)
            .filter(|tune| is_vouched_for || trial::starts_to_play(tune))
    };
    [false, true].map(|silent| {
        (part.tunes.iter())
            .filter(|entry| entry.silent == silent)
            .filter(|entry| entry.needs.iter().all(|check| check.holds(&image.ram)))
            .filter_map(make)
            .collect()
    })
}

fn tune(
    profile: &Profile,
    part: &PartProfile,
    entry: &TuneProfile,
    prepare: Arc<[Step]>,
    input: &Input,
) -> Option<Tune> {
    let start = steps_for(
        entry.start.as_ref().unwrap_or(&part.start),
        entry.argument(),
    );
    let made = |start, playback| {
        (
            Recipe {
                prepare,
                start,
                playback,
                roms: Default::default(),
            },
            input.record.notes(entry.subtune),
        )
    };
    let (recipe, mut documented) = match part.motor(entry)? {
        Motor::Drive(playback) => made(start.collect(), playback),
        Motor::Interrupts => made(
            start.chain([Step::Rest { masked: false }]).collect(),
            Playback::Free,
        ),
        Motor::Rip => subtune(input, entry.argument()).map(|own| (own.recipe, own.documented))?,
    };
    documented.length = entry.length.map(Seconds);
    documented.top_c = profile.top_c.map(Frequency);
    let notes = [&entry.note, &part.note].into_iter().flatten();
    documented
        .comments
        .extend(notes.map(|note| note.as_str().into()));
    Some(Tune {
        number: 0,
        id: format!("{}/{}", part.id, entry.number),
        part: Part {
            id: part.id.clone(),
            name: part.name.clone(),
        },
        name: entry.name.clone(),
        author: part.author.as_ref().unwrap_or(&profile.author).clone(),
        released: profile.released.clone(),
        kind: entry.kind,
        source: Source::Profile,
        unused: entry.unused,
        standard: part.clock.unwrap_or(profile.clock),
        hardware: Hardware::C64(vec![SidChip::built_in(profile.chip)]),
        documented,
        recipe,
    })
}

fn subtune(input: &Input, number: u8) -> Option<Tune> {
    let Content::Sid(file) = &input.content else {
        return None;
    };
    let mut tunes = header::album(input, file).tunes.into_iter();
    tunes.find(|tune| tune.number == usize::from(number))
}
