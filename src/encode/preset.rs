//! Presets: what makes an export fit to publish as an album, or to load into a game engine.

use std::collections::HashMap;

use serde::Serialize;

use super::{Format, Job};
use crate::album::{Album, Kind, Role, Tune};
use crate::hardware::HardwareChoice;

/// A purpose that an export is shaped for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    /// An album: music at a listening level, with pauses between the tracks and a cover.
    Soundtrack,
    /// For a game engine: effects trimmed and levelled, and music as seamless loops.
    Pack,
}

impl Preset {
    /// The format where the user names none.
    pub fn format(self) -> Format {
        match self {
            Self::Soundtrack => Format::Flac,
            Self::Pack => Format::Wav,
        }
    }

    /// Whether a tune is taken where the user selects none.
    pub fn takes(self, tune: &Tune) -> bool {
        self == Self::Pack || tune.kind != Kind::Effect && tune.role != Role::Intro
    }
}

/// An album as it is exported, and the tunes that are wanted of it.
pub struct TrackList {
    /// Under a preset, its tunes have other numbers and names than in a list.
    pub album: Album,
    selected: Vec<usize>,
}

impl TrackList {
    /// `selected` has indices into the album's tunes. A soundtrack holds only those, in that order.
    pub fn new(mut album: Album, mut selected: Vec<usize>, preset: Option<Preset>) -> Self {
        if preset == Some(Preset::Soundtrack) {
            let track = |(&index, number): (&usize, usize)| Tune {
                number,
                ..album.tunes[index].clone()
            };
            album.tunes = selected.iter().zip(1..).map(track).collect();
            album.first = selected
                .iter()
                .position(|&index| index == album.first)
                .unwrap_or(0);
            selected = (0..album.tunes.len()).collect();
        }
        if preset.is_some() {
            tell_apart(&mut album.tunes, |tune| &tune.part.name);
            tell_apart(&mut album.tunes, |tune| &tune.id);
        }
        Self { album, selected }
    }

    /// A job for each tune that is wanted.
    pub fn jobs(&self, hardware: HardwareChoice) -> impl Iterator<Item = Job<'_>> {
        self.selected.iter().map(move |&index| Job {
            album: &self.album,
            tune: &self.album.tunes[index],
            hardware,
        })
    }
}

/// Adds a mark in brackets to tunes of one name, where their marks are not all the same.
fn tell_apart(tunes: &mut [Tune], mark: fn(&Tune) -> &String) {
    let mut namesakes = HashMap::<_, Vec<_>>::new();
    for tune in tunes {
        namesakes
            .entry(tune.name.to_lowercase())
            .or_default()
            .push(tune);
    }
    for group in namesakes.into_values() {
        if group.iter().any(|tune| mark(tune) != mark(group[0])) {
            for tune in group.into_iter().filter(|tune| !mark(tune).is_empty()) {
                tune.name = format!("{} ({})", tune.name, mark(tune));
            }
        }
    }
}
