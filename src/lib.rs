//! Plays all the music and sound effects of a Commodore game, through a cycle-accurate SID.
//!
//! [`open()`] takes the bytes of `.sid` files, disks, tapes, cartridges, snapshots or programs, and
//! gives their [`Album`]s. Each [`Tune`] gives a [`Stream`] of samples. Nothing here needs a ROM,
//! or touches a file, a terminal or a sound device.
//!
//! ```
//! use sidetrack::{Control, NamedBytes, OpenOptions, Output};
//!
//! let file = NamedBytes { name: "demo.sid".as_ref(), bytes: sidetrack::DEMO };
//! let found = sidetrack::open(&[file], &OpenOptions::default(), &Control::default());
//! let tunes = &found.albums[0].tunes;
//! for tune in tunes {
//!     println!("{}. {} ({})", tune.number, tune.name, tune.kind);
//! }
//! let mut stream = tunes[0].stream(tunes[0].own_rendition(), Output::default())?;
//! let mut second = vec![0.0; 48_000 * stream.channels()];
//! stream.read(&mut second)?;
//! assert!(second.iter().any(|sample| sample.abs() > 0.01));
//! # Ok::<(), sidetrack::Fault>(())
//! ```
//!
//! A stream never ends by itself: [`Endings::measure`] says how long a tune lasts. Opening a game
//! that has to be searched takes seconds, and a [`Control`] follows or cancels that.
//!
//! To use the library alone, turn the default features off. They build the `sidetrack` program.

#![cfg_attr(not(feature = "internals"), warn(missing_docs))]
#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "only the program uses some of it")
)]

mod album;
mod analysis;
mod audio;
mod basic;
mod chips;
#[cfg(feature = "cli")]
mod cli;
mod control;
mod encode;
#[cfg(feature = "cli")]
mod files;
mod find;
mod formats;
mod hardware;
mod listen;
mod log;
mod machine;
mod media;
mod open;
mod picture;
mod pitch;
#[cfg(feature = "cli")]
mod player;
mod profile;
mod recipe;
mod record;
mod text;
mod time;
#[cfg(feature = "cli")]
mod tui;

pub use album::{Album, Cover, Documented, Part, Role, Source, Tune};
pub use analysis::{Ending, Endings};
pub use audio::{Mutes, Output, StereoWidth, Stream};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use control::{Cancelled, Control, Progress};
pub use hardware::{FilterCurve, Rendition, SidModel};
pub use listen::{Kind, Silence};
pub use machine::{Fault, PlayError};
pub use open::{Cause, DEMO, Diagnostic, Found, NamedBytes, OpenOptions, SearchDepth, open};
pub use time::{Frames, SampleRate, Seconds, Standard};

/// The private modules, for this project's own tests.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    macro_rules! expose {
        ($($module:ident)*) => { $(pub mod $module { pub use crate::$module::*; })* };
    }
    expose!(album analysis audio basic chips control encode files find formats hardware listen log);
    expose!(machine media open picture pitch player profile recipe record text time tui);
}
