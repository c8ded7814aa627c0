//! The file system: all that reads or writes a path.

pub mod export;
pub mod hvsc;
pub mod index;
mod inputs;
pub mod m3u;
mod names;
mod opening;
pub mod queue;
mod rips;
pub mod roms;
pub mod saved;
mod search_cache;
mod target;
pub mod user;
mod walk;
mod write;

pub use inputs::{
    DEMO_NAME, InputOptions, files_with_programs, first_launch, is_game, read_limited, with_advice,
};
pub use opening::{default_subtune, open, open_in_turn};
pub use search_cache::CacheFolder;
pub use target::{OutputWriter, ProtectedFiles, Target, WriteError, shown};
pub use walk::{files_below, walk};
pub use write::{lock_folder, replace_durably};
