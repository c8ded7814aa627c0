//! The program as users run it.

#[path = "../common/mod.rs"]
mod common;

mod basic;
mod checking;
mod collections;
mod comparing;
mod containers;
mod exploring;
mod finds;
mod harness;
mod hvsc;
mod levels;
mod listing;
mod manual;
mod mismatches;
mod mistakes;
mod models;
mod options;
mod ordinary;
mod performing;
mod pictures;
mod pinned;
mod played;
mod playlists;
mod presets;
mod reading;
mod remembering;
mod reruns;
mod rips;
mod running;
mod scanning;
mod scripting;
mod searching;
mod sheets;
mod sounds;
mod soundtrack;
mod stored;
#[cfg(target_os = "linux")]
mod terminal;
#[cfg(unix)]
mod unix;
mod writing;
