//! The state of inputs that are on their way into the list.

use std::collections::VecDeque;
use std::path::PathBuf;

use super::jobs::RunningJob;
use super::library::TuneId;
use super::session::ResumePoint;
use crate::album::{AlbumEdit, GameKey};

/// Inputs that are being opened and searched behind the list.
pub struct Opening {
    pub job: RunningJob,
    pub list_change: ListChange,
    /// A tune of the first album that was asked for later and has come sooner.
    pub overtaken_by: Option<TuneId>,
    /// What to do with the tunes, once there are any.
    pub on_arrival: Option<Arrival>,
    /// The file that is being searched, and those to come.
    pub waiting: VecDeque<PathBuf>,
    /// In the files that are done.
    pub finds: usize,
    /// Whether it searches a moment that the user played to, which would take playing again.
    pub is_of_moment: bool,
    /// The changes that were saved meanwhile, each with its game.
    pub missed_edits: Vec<(Option<GameKey>, AlbumEdit)>,
}

/// Where opened albums go in the list.
#[derive(Clone, Copy, PartialEq)]
pub enum ListChange {
    Replace,
    Append,
}

/// What happens when opened tunes arrive in the list.
pub enum Arrival {
    Select,
    Play,
    /// The footer says that they were added.
    Announce,
    Resume(ResumePoint),
}
