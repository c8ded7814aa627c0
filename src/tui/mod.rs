//! The full-screen player.
//!
//! [`update`] turns a [`UiEvent`] into changes to the [`App`] and a list of [`UiEffect`]s, and
//! [`draw`] shows the `App`. Neither touches a terminal, a clock or a thread: [`run`] does.

mod app;
mod browser;
mod chip;
mod dialog;
mod editor;
mod event;
mod filter;
mod game;
#[cfg_attr(not(feature = "graphics"), path = "no_graphics.rs")]
mod graphics;
mod history;
mod input;
mod jobs;
mod keys;
mod layout;
mod library;
mod list;
mod notice;
mod opening;
mod order;
mod panes;
mod runtime;
mod session;
mod spectrum;
mod subject;
mod terminal;
mod theme;
mod update;
mod workers;

pub use app::App;
pub use event::{ExportOrder, ExportSummary, Measurement, UiEffect, UiEvent};
pub use jobs::{JobContext, opens_slowly};
pub use keys::key_help;
pub use library::TuneId;
pub use panes::draw;
pub use runtime::run;
pub use theme::{ColourDepth, Theme, ThemeName};
pub use update::{Startup, start, update};
