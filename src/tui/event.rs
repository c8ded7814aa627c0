//! What happens to the screen, and what it asks for in return.

use std::path::PathBuf;
use std::sync::Arc;

use crossterm::event::{KeyEvent, MouseEvent};
use ratatui::layout::Size;

use super::{Finding, Quest, Report, Task, TuneKey};
use crate::album::Album;
use crate::analysis::Ending;
use crate::analysis::score::Beat;
use crate::encode::Format;
use crate::files::InputOptions;
use crate::files::saved::{self, RenameError};
use crate::machine::Fault;
use crate::player;
use crate::time::Standard;

pub enum Event {
    Key(KeyEvent),
    Pasted(String),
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
    Found(Finding),
    /// With where it was saved.
    Renamed(Renaming, Result<PathBuf, RenameError>),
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
    Search(Quest),
    Rename(Renaming),
    Quit,
}

pub struct Measurement {
    pub album: Arc<Album>,
    pub key: TuneKey,
    pub standard: Standard,
    /// The albums before this index were closed by now, and need no more measuring.
    pub closed: usize,
}

pub struct Renaming {
    pub album: Arc<Album>,
    /// An index into its tunes.
    pub tune: usize,
    pub name: String,
}

impl Renaming {
    pub fn perform(self, options: &InputOptions) -> Event {
        let tune = &self.album.tunes[self.tune];
        let outcome = saved::rename(&self.album, tune, &self.name, options);
        Event::Renamed(self, outcome)
    }
}

pub struct ExportOrder {
    pub album: Arc<Album>,
    /// Indices into the album's tunes.
    pub tunes: Vec<(usize, crate::hardware::HardwareChoice)>,
    /// In place of the formats of the settings.
    pub format: Option<Format>,
}

#[derive(Default)]
pub struct ExportReport {
    pub written: Vec<PathBuf>,
    pub errors: Vec<String>,
    pub notes: Vec<String>,
}
