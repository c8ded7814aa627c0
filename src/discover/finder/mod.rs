//! Finds unknown music drivers in an image of memory, and every tune that they hold.

mod driver;
pub mod family;
mod image;
mod progress;
mod search;

pub use driver::{Driver, Find, Nothing, Register, Start};
pub use image::{Hints, Image, MEMORY_SIZE};
pub use progress::Watch;
pub use search::search;
