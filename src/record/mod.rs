//! Runs a program as its owner would, and records what it plays.

mod boot;
mod explore;
mod nudges;
mod screenshot;
mod title;

pub use boot::{Boot, FirstSound, NoRecording, running};
pub use explore::{Effort, Exploration, KeptMoment, Waypoint, explore, is_refilled, transfers};
pub use screenshot::Screenshot;
pub use title::{screenshot, title_picture};
