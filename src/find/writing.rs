//! Makes a profile of what a search has found.

use super::Finds;
use super::rip::{Entry, Rip};
use super::sites::Site;
use crate::album::Kind;
use crate::profile::{Check, FORMAT, PartProfile, Profile, ProfileError, StepPattern, TuneProfile};
use crate::recipe::{Rate, Step};
use crate::text::printable;

/// One profile of the finds in several inputs. The first gives the title and the credits.
pub fn profile_of(inputs: &[&Finds]) -> Result<Profile, ProfileError> {
    let Finds { title, model, .. } = inputs.first().ok_or(ProfileError::Empty)?;
    let mut profile = Profile {
        format: FORMAT,
        title: printable(title),
        author: printable(&model.author),
        released: printable(&model.released),
        chip: model
            .hardware
            .sids()
            .first()
            .map(|sid| sid.model)
            .unwrap_or_default(),
        ..Profile::default()
    };
    let mut drivers = 0;
    for (place, finds) in (1..).zip(inputs) {
        let mut keep = Some(finds.kept.clone());
        for rip in &finds.rips {
            drivers += 1;
            profile.parts.push(PartProfile {
                id: format!("driver{drivers}"),
                keep: keep.take(),
                ..driver(rip)
            });
        }
        if let Some(site) = finds.identity.as_ref().filter(|_| keep.is_some()) {
            profile.parts.push(PartProfile {
                id: format!("input{place}"),
                name: printable(&finds.title),
                keep,
                ..part_at(site)
            });
        }
    }
    profile.checked()
}

fn part_at(site: &Site) -> PartProfile {
    let extent = site.extent.iter();
    PartProfile {
        code: extent
            .map(|range| Check::of(range, &site.image.ram))
            .collect(),
        from: vec![site.way.clone().into()],
        ..PartProfile::default()
    }
}

fn driver(rip: &Rip) -> PartProfile {
    let site = &rip.site;
    let mut part = PartProfile {
        name: match &site.name {
            Some(file) => format!("{}: driver at ${:04X}", file.trim(), rip.play),
            None => format!("Driver at ${:04X}", rip.play),
        },
        note: Some(format!("{}: {}", site.how, rip.how)),
        clock: Some(site.standard),
        prepare: patterns(&rip.prepare),
        play: Some(rip.play),
        tunes: rip.entries.iter().map(tune).collect(),
        ..part_at(site)
    };
    part.code.insert(0, Check::of(&rip.code, &site.image.ram));
    part
}

fn tune(entry: &Entry) -> TuneProfile {
    let noun = match entry.kind {
        Kind::Effect => "Effect",
        _ => "Tune",
    };
    let (calls_per_frame, cycles_per_call) = match entry.rate {
        Rate::PerFrame(1) => (None, None),
        Rate::PerFrame(calls) => (Some(calls), None),
        Rate::Every(period) => (None, period.0.try_into().ok()),
    };
    TuneProfile {
        number: entry.number,
        name: format!("{noun} {}", entry.number),
        kind: entry.kind,
        silent: entry.is_silent,
        start: Some(patterns(&entry.start)),
        calls_per_frame,
        cycles_per_call,
        ..TuneProfile::default()
    }
}

fn patterns(steps: &[Step]) -> Vec<StepPattern> {
    steps.iter().filter_map(StepPattern::of).collect()
}
