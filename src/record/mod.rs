//! Runs a program as its owner would, and records what it plays.

mod boot;
mod nudges;

pub use boot::{Boot, Checkpoint, FirstSound, LEAD, LeadIn, NoRecording, running};
