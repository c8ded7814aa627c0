//! Gives finds the names and credits of the tunes of a rip that play the same notes.

use rayon::prelude::*;

use super::hearing::Hearing;
use super::writing::{PART_ID, plain_name};
use crate::album::{Album, Kind, Role, Source, Tune};
use crate::control::Control;
use crate::recipe::Playback;

/// So many subtunes of a rip are compared.
const MOST_SUBTUNES: usize = 64;

/// Whether a tune is a find or a recording that nobody has named.
pub fn is_unnamed(tune: &Tune) -> bool {
    let number = tune
        .id
        .rsplit('/')
        .next()
        .and_then(|number| number.parse().ok());
    let is_plain = number.is_some_and(|number| tune.name == plain_name(tune.kind, number));
    tune.source == Source::Played || tune.part.id.starts_with(PART_ID) && is_plain
}

/// Names the album's unnamed tunes after those of the rips, of which the likeliest come first.
pub fn name_after_rips(album: &mut Album, rips: &[Album], control: &Control) {
    let hear = |tune: &Tune| Hearing::of_opening(tune, control);
    let unnamed = album
        .tunes
        .par_iter()
        .map(|tune| is_unnamed(tune).then(|| hear(tune))?);
    let mut finds: Vec<Option<Hearing>> = unnamed.collect();
    let mut is_titled = false;
    for rip in rips {
        let subtunes = &rip.tunes[..rip.tunes.len().min(MOST_SUBTUNES)];
        let hearings: Vec<_> = subtunes.par_iter().map(hear).collect();
        let original = |find: &Option<Hearing>| {
            let is_it = |hearing: &Option<Hearing>| {
                Some(hearing.as_ref()?.opening.resembles(&find.as_ref()?.opening))
            };
            hearings
                .iter()
                .position(|hearing| is_it(hearing) == Some(true))
        };
        let originals: Vec<_> = finds.iter().map(original).collect();
        let has_music = album
            .tunes
            .iter()
            .zip(&originals)
            .any(|(tune, original)| original.is_some() && tune.kind != Kind::Effect);
        // One beep is much like another.
        if !has_music && originals.iter().flatten().count() < 2 {
            continue;
        }
        let mut parts = Vec::new();
        for ((tune, original), find) in album.tunes.iter_mut().zip(originals).zip(&mut finds) {
            let Some(original) = original.map(|index| &subtunes[index]) else {
                continue;
            };
            tune.name.clone_from(&original.name);
            tune.documented
                .covers
                .clone_from(&original.documented.covers);
            if !std::mem::replace(&mut is_titled, true) && tune.role == Role::Game {
                album.title.clone_from(&rip.title);
            }
            credit(tune, original);
            parts.push((tune.part.id.clone(), original));
            *find = None;
        }
        // The other tunes of a driver were written for the same machine.
        for (tune, _) in album
            .tunes
            .iter_mut()
            .zip(&finds)
            .filter(|(_, find)| find.is_some())
        {
            if let Some((_, original)) = parts
                .iter()
                .find(|(part, _)| !part.is_empty() && *part == tune.part.id)
            {
                credit(tune, original);
            }
        }
    }
}

fn credit(tune: &mut Tune, original: &Tune) {
    tune.author.clone_from(&original.author);
    tune.released.clone_from(&original.released);
    let model = original.hardware.sids().first().map(|sid| sid.model);
    tune.hardware = tune.hardware.with_model(model);
    // A program that runs on comes to its music only on the machine that it was recorded on.
    let can_move = tune.source == Source::Played || tune.recipe.playback != Playback::Free;
    if tune.clock_assumed
        && !original.clock_assumed
        && (can_move || tune.standard == original.standard)
    {
        (tune.standard, tune.clock_assumed) = (original.standard, false);
    }
}
