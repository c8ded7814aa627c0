//! The full-screen player.
//!
//! [`update`] turns an [`Event`] into changes to the [`App`] and a list of [`Effect`]s, and
//! [`draw`] shows the `App`. Neither touches a terminal, a clock or a thread: [`run`] does.

mod app;
mod browser;
mod chip;
mod editor;
mod event;
mod filter;
mod finding;
mod keys;
mod layout;
mod library;
mod list;
mod panes;
mod runtime;
mod terminal;
mod theme;
mod trace;
mod update;
mod workers;

pub use app::App;
pub use browser::{Browsing, Report, Task};
pub use event::{Effect, Event, ExportOrder, ExportReport, Measurement, Renaming};
pub use finding::{Finding, Quest};
pub use keys::key_help;
pub use library::TuneKey;
pub use panes::draw;
pub use runtime::run;
pub use theme::Theme;
pub use update::{search, start, update};
