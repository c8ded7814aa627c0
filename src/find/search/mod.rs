//! Finds unknown music drivers in an image of memory, and every tune that they hold.

mod catalogue;
mod cues;
mod driver;
mod ear;
pub mod family;
mod image;
mod image_search;
mod leads;
mod numbers;
mod opcode;
mod repertoire;
mod rig;
mod survey;
mod take;
mod watch;
mod watched_starts;

pub use driver::{Driver, Find, Nothing, Register, Start};
pub use image::{Hints, Image, MEMORY_SIZE};
pub use image_search::search;
pub use watch::{SidState, observe};
