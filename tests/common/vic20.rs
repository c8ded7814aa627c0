//! Tunes for a VIC-20 that are only pokes and waits.

use sidetrack::internals::album::{Kind, Source, Tune};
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
    Tune {
        number: 1,
        id: "1".into(),
        part: Default::default(),
        name: "Pokes".into(),
        author: String::new(),
        released: String::new(),
        kind: Kind::Music,
        source: Source::Played,
        standard,
        hardware: Hardware::Vic20(Expansion::None),
        unused: false,
        role: Default::default(),
        doubtful: false,
        clock_assumed: false,
        measuring_budget: None,
        hidden: false,
        documented: Default::default(),
        recipe: Recipe {
            prepare: [Step::Rest { masked: true }].into(),
            start: steps.collect(),
            playback: Playback::Halt,
            roms: Default::default(),
        },
    }
}
