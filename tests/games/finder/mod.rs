//! The search of bare memory for drivers and tunes.

mod bare;
mod judge;
mod rips;

pub use bare::opening;
use sidetrack::internals::find::search as finder;

/// The drivers in an image, or why it has none.
fn search(
    image: &finder::SearchImage,
    hints: &finder::Hints,
    control: &sidetrack::internals::control::Control,
) -> Result<Vec<finder::FoundDriver>, finder::Nothing> {
    let hints = finder::Hints {
        is_last_resort: true,
        ..hints.clone()
    };
    let report = finder::search(image, &hints, finder::IMAGE_BUDGET, control);
    Some(report.drivers)
        .filter(|drivers| !drivers.is_empty())
        .ok_or(report.cause)
}
