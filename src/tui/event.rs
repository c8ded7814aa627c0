//! What happens to the screen, and what it asks for in return.

use std::path::PathBuf;
use std::sync::Weak;

use crossterm::event::{KeyEvent, MouseEvent};
use ratatui::layout::Size;

use super::graphics::TerminalGraphics;
use super::jobs::{FileJob, JobId, JobReport};
use super::library::{TuneId, TuneRef};
use crate::album::Album;
use crate::analysis::Ending;
use crate::analysis::score::Beat;
use crate::control::Progress;
use crate::encode::Format;
use crate::hardware::{FilterCurve, HardwareChoice};
use crate::machine::Fault;
use crate::player::{PlayerCommand, PlayerEvent};
use crate::time::Standard;

/// Anything that can change the screen.
pub enum UiEvent {
    Key(KeyEvent),
    Pasted(String),
    Mouse(MouseEvent),
    Resized(Size),
    /// The terminal has said what it can show.
    Graphics(TerminalGraphics),
    Player(PlayerEvent),
    Measured(TuneId, Standard, Result<Ending, Fault>),
    /// `None` for a tune with no beat.
    BeatFound(TuneId, Standard, Option<Beat>),
    ExportProgress(Progress),
    Exported(ExportSummary),
    Job(JobId, JobReport),
    /// A signal came, or the terminal went away.
    Terminated,
}

/// Work that the screen asks the runtime to do.
pub enum UiEffect {
    Player(PlayerCommand),
    /// Measures these in order, ahead of any that were asked for earlier.
    Measure(Vec<Measurement>),
    /// Finds the beat of a tune that ends so, in place of any that still waits.
    FindBeat(Measurement, Ending),
    Export(ExportOrder),
    Job(JobId, FileJob),
    Suspend,
    Quit,
}

/// A tune to measure on one machine.
pub struct Measurement {
    pub id: TuneId,
    /// Once the album is closed, there is nothing left to measure.
    pub album: Weak<Album>,
    /// An index into the album's tunes.
    pub index: usize,
    pub standard: Standard,
}

/// Tunes to write to files.
pub struct ExportOrder {
    pub tunes: Vec<TuneRef>,
    pub hardware: HardwareChoice,
    pub filter: Option<FilterCurve>,
    pub format: Format,
}

/// How an [`ExportOrder`] went.
#[derive(Default)]
pub struct ExportSummary {
    pub written: Vec<PathBuf>,
    /// The files that were there already, as they are wanted.
    pub skipped: usize,
    pub errors: Vec<String>,
    pub notes: Vec<String>,
}
