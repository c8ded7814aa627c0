//! The player as a listener meets it, with no terminal or sound card.

mod browser;
mod choosing;
#[path = "../common/mod.rs"]
mod common;
mod engine;
mod game;
mod harness;
mod keys;
mod looks;
mod naming;
mod remembering;
mod searching;
mod views;
