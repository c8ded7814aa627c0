//! Tunes for a VIC-20 that are only pokes and waits.

use sidetrack::internals::album::{Source, Tune};
use sidetrack::internals::hardware::{Expansion, Hardware};
use sidetrack::internals::recipe::{Playback, Recipe, Step};
use sidetrack::internals::time::{Seconds, Standard};

pub const BASS: u16 = 36874;
pub const ALTO: u16 = 36875;
pub const SOPRANO: u16 = 36876;
pub const NOISE: u16 = 36877;
pub const VOLUME: u16 = 36878;

/// Each poke is an address, a value, and the seconds until the next.
pub fn poked(standard: Standard, pokes: &[(u16, u8, f64)]) -> Tune {
    let steps = pokes.iter().flat_map(|&(address, value, wait)| {
        [
            Step::Poke { address, value },
            Step::Wait(Seconds(wait).into()),
        ]
    });
    let recipe = Recipe {
        start: steps.collect(),
        ..Recipe::new([Step::Rest { masked: true }], Playback::Halt)
    };
    let hardware = Hardware::Vic20(Expansion::None);
    Tune {
        id: "1".into(),
        name: "Pokes".into(),
        ..Tune::new(Source::Played, recipe, &hardware, standard)
    }
}
