//! The SID, from its digital half to the frames of a stream.

#[path = "../common/mod.rs"]
mod common;

mod digital;
mod listening;
mod output;
mod reference;
mod spectrum;
mod switching;
