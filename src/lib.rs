//! Plays and exports all the music and sound effects of a Commodore game.
//!
//! `docs/architecture.md` says how the modules fit together.

pub mod album;
pub mod analysis;
pub mod audio;
pub mod basic;
pub mod chips;
pub mod cli;
pub mod control;
pub mod encode;
pub mod files;
pub mod find;
pub mod formats;
pub mod hardware;
pub mod listen;
pub mod log;
pub mod machine;
pub mod media;
pub mod open;
pub mod picture;
pub mod pitch;
pub mod player;
pub mod profile;
pub mod recipe;
pub mod record;
pub mod text;
pub mod time;
pub mod tui;
