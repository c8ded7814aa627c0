//! The order of a search.

use super::{Driver, Find, Hints, Image, Nothing, Start, Watch};
use crate::album::Kind;
use crate::recipe::Step;

/// The drivers in an image: at least one. So far, only those that the hints spell out.
pub fn search(image: &Image, hints: &Hints, watch: &Watch) -> Result<Vec<Driver>, Nothing> {
    watch.report(1.0);
    let (&(play, rate), _) = hints
        .plays
        .first()
        .zip(hints.inits.first())
        .ok_or(Nothing::NoTune)?;
    let tunes = (hints.inits.iter().zip(0..=u8::MAX)).map(|(&(address, registers), number)| Find {
        number,
        kind: Kind::Music,
        start: Start::Fixed { address, registers },
        argument: number,
        rate,
    });
    Ok(vec![Driver {
        prepare: vec![Step::Poke {
            address: 1,
            value: image.port,
        }],
        play,
        code: play..=play.saturating_add(2),
        tunes: tunes.collect(),
        how: "as hinted".to_owned(),
    }])
}
