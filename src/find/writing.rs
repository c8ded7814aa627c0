//! Makes a profile of what a search has found.

use super::Finds;
use super::part::{FoundPart, PartBasis, PartEntry};
use super::sift::KeptTune;
use super::source::ImageSource;
use crate::album::{Kind, Role};
use crate::profile::{
    Check, DriveName, PartProfile, Profile, ProfileError, StepPattern, TuneProfile,
};
use crate::recipe::{Rate, Step};
use crate::text::printable;

/// The first half of the id of each part with finds. A number follows it.
pub const PART_ID: &str = "driver";

/// One profile of the finds in several inputs. The first gives the title and the credits.
pub fn profile_of(inputs: &[&Finds]) -> Result<Profile, ProfileError> {
    let mut profile = inputs.first().ok_or(ProfileError::Empty)?.profile.clone();
    profile.parts = inputs
        .iter()
        .flat_map(|finds| finds.profile.parts.clone())
        .collect();
    profile.parts.sort_by_key(|part| part.role);
    let (mut drivers, mut others) = (1.., 1..);
    let mut names = Vec::new();
    for part in &mut profile.parts {
        let (stem, count) = if part.tunes.is_empty() {
            ("input", &mut others)
        } else {
            (PART_ID, &mut drivers)
        };
        part.id = format!("{stem}{}", count.next().unwrap_or(0));
        if !part.tunes.is_empty() {
            names.push(part.name.clone());
            let namesakes = names.iter().filter(|&name| *name == part.name).count();
            if namesakes > 1 {
                part.name = format!("{} ({namesakes})", part.name);
            }
        }
    }
    profile.checked()
}

/// The parts of one input, with no ids yet. `identity` is what it is known by with no driver.
pub(super) fn parts(
    found: &[FoundPart],
    kept: &[KeptTune],
    identity: Option<&ImageSource>,
    is_clock_assumed: bool,
) -> Vec<PartProfile> {
    let mut parts: Vec<_> = found
        .iter()
        .map(|part| PartProfile {
            clock_assumed: is_clock_assumed,
            ..driver(part)
        })
        .collect();
    for role in [Role::Game, Role::Loader, Role::Intro] {
        let ids: Vec<_> = kept
            .iter()
            .filter(|tune| tune.role == role)
            .map(|tune| tune.id.clone())
            .collect();
        match parts.iter_mut().find(|part| part.role == role) {
            Some(part) => part.keep = Some(ids).filter(|ids| !ids.is_empty()),
            None if ids.is_empty() => {}
            None => {
                let host = parts.first().cloned().or_else(|| identity.map(part_at));
                parts.extend(host.map(|host| PartProfile {
                    name: "As played".into(),
                    role,
                    keep: Some(ids),
                    code: host.code,
                    from: host.from,
                    ..PartProfile::default()
                }));
            }
        }
    }
    // A profile with no `keep` at all would leave the input's other programs to be recorded.
    if let Some(first) = parts.first_mut() {
        first.keep.get_or_insert_default();
    }
    parts
}

fn part_at(source: &ImageSource) -> PartProfile {
    PartProfile {
        code: source
            .extent()
            .iter()
            .map(|range| Check::of(range, &source.image.ram))
            .collect(),
        from: vec![source.way.clone().into()],
        ..PartProfile::default()
    }
}

fn driver(found: &FoundPart) -> PartProfile {
    let source = &found.source;
    let has_music = found.entries.iter().any(|entry| entry.kind != Kind::Effect);
    let mut part = PartProfile {
        name: match (found.role, source.name.as_deref().map(str::trim)) {
            (Role::Intro, _) => "Intro".into(),
            (Role::Loader, _) => "Loader".into(),
            (_, Some(file)) if !file.is_empty() => printable(file),
            _ if has_music => "Music".into(),
            _ => "Effects".into(),
        },
        role: found.role,
        note: Some(printable(&format!("{}: {}", source.place, found.how))),
        clock: Some(source.standard),
        prepare: found.preparation().filter_map(StepPattern::of).collect(),
        play: found.play,
        drive: found.play.is_none().then_some(match found.basis {
            PartBasis::Recording => DriveName::Program,
            _ => DriveName::Steps,
        }),
        nmi: found.takes_nmi,
        tunes: found.entries.iter().map(tune).collect(),
        ..part_at(source)
    };
    part.code
        .insert(0, Check::of(&found.code, &source.image.ram));
    part
}

/// The name that a find has until someone gives it a better.
pub fn plain_name(kind: Kind, number: u8) -> String {
    match kind {
        Kind::Effect => format!("Effect {number}"),
        _ => format!("Tune {number}"),
    }
}

fn tune(entry: &PartEntry) -> TuneProfile {
    let (calls_per_frame, cycles_per_call) = match entry.rate {
        Rate::PerFrame(1) => (None, None),
        Rate::PerFrame(calls) => (Some(calls), None),
        Rate::Every(period) => (None, period.0.try_into().ok()),
    };
    let patterns = |steps: &[Step]| steps.iter().filter_map(StepPattern::of).collect();
    TuneProfile {
        number: entry.number,
        name: plain_name(entry.kind, entry.number),
        kind: entry.kind,
        doubtful: entry.doubt.is_some(),
        unused: entry.unused,
        length: entry.length.map(|length| length.0),
        note: entry.doubt.map(|doubt| format!("Doubtful: {doubt}")),
        start: Some(patterns(&entry.start)),
        calls_per_frame,
        cycles_per_call,
        ..TuneProfile::default()
    }
}
