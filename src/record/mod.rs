//! Runs a program as its owner would, and records what it plays.

mod boot;
mod nudges;
mod screenshot;
mod title;

pub use boot::{Boot, Checkpoint, FirstSound, LEAD, LeadIn, NoRecording, running};
pub use screenshot::{Screenshot, screenshot, title_picture};
