//! Runs a program as its owner would, and records what it plays.

mod boot;
mod explore;
mod nudges;
mod screenshot;
mod title;

pub use boot::{Boot, Checkpoint, FirstSound, NoRecording, running};
pub use explore::{
    Effort, Exploration, FileLoad, KeptMoment, RunState, SoundTraits, Waypoint, explore, transfers,
};
pub use screenshot::{Screenshot, screenshot, title_picture};
