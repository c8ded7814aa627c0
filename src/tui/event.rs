//! What happens to the screen, and what it asks for in return.

use std::path::PathBuf;
use std::sync::Arc;

use crossterm::event::{KeyEvent, MouseEvent};
use ratatui::layout::Size;

use super::{Report, Task, TuneKey};
use crate::album::{Album, Rendition};
use crate::analysis::Ending;
use crate::analysis::score::Beat;
use crate::export::Format;
use crate::machine::Fault;
use crate::player;
use crate::time::Standard;

pub enum Event {
    Key(KeyEvent),
    Mouse(MouseEvent),
    Resized(Size),
    Player(player::Event),
    Measured(TuneKey, Standard, Result<Ending, Fault>),
    /// `None` for a tune with no beat.
    Counted(TuneKey, Standard, Option<Beat>),
    /// From 0 to 1.
    ExportProgress(f64),
    Exported(ExportReport),
    Browsed(Report),
    /// A signal came, or the terminal went away.
    Terminated,
}

pub enum Effect {
    Player(player::Command),
    /// Measures these in order, ahead of any that were asked for earlier.
    Measure(Vec<Measurement>),
    /// Finds the beat of a tune that ends so, in place of any that still waits.
    Count((Measurement, Ending)),
    Export(ExportOrder),
    Browse(Task),
    Quit,
}

pub struct Measurement {
    pub album: Arc<Album>,
    pub key: TuneKey,
    pub standard: Standard,
    /// The albums before this index were closed by now, and need no more measuring.
    pub closed: usize,
}

pub struct ExportOrder {
    pub album: Arc<Album>,
    /// Indices into the album's tunes.
    pub tunes: Vec<(usize, Rendition)>,
    /// In place of the formats of the settings.
    pub format: Option<Format>,
}

#[derive(Default)]
pub struct ExportReport {
    pub written: Vec<PathBuf>,
    pub errors: Vec<String>,
    pub notes: Vec<String>,
}
