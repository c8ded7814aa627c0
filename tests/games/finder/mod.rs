//! The search of bare memory for drivers and tunes.

mod bare;
mod judge;
mod rips;

use sidetrack::find::search as finder;
