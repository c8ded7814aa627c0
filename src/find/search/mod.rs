//! Finds unknown music drivers in an image of memory, and every tune that they hold.

mod call_sites;
mod disassembly;
mod driver;
mod driver_search;
mod image;
mod instruction;
mod likely_plays;
mod main_start;
mod numbers;
mod order;
mod plays;
mod probing;
mod relocation;
mod sandbox;
mod self_playing;
mod set_up;
mod start;
mod start_vetting;
mod timbre;
mod tracer;
mod trial;
mod tune_table;
mod weights;

pub use driver::{FoundDriver, FoundTune, Nothing};
pub use image::{Hints, SearchImage};
pub use instruction::sid_stores;
pub use order::search;
pub use sandbox::FULL_VOLUME;
pub use start::{
    CpuRegister, LONGEST_SEQUENCE, NO_ROM, Play, RoutineCall, Snippet, Start, StartMethod,
};
pub use weights::{DRIVER_SIZE, IMAGE_BUDGET};
