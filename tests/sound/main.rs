//! The sound chips, from their digital halves to the frames of a stream.

#[path = "../common/mod.rs"]
mod common;

mod digital;
mod listening;
mod output;
mod reference;
mod samples;
mod spectrum;
mod switching;
mod vic20;
mod vic20_analysis;
mod vic20_digital;
mod voicing;
