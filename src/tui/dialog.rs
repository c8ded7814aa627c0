//! What stands in front of the panes until it is answered: a prompt or a popup.

use super::editor::LineEditor;
use super::library::TuneRef;

/// A line that is being typed at the foot of the screen.
pub struct Prompt {
    pub question: Question,
    pub editor: LineEditor,
}

/// What a [`Prompt`] asks for.
pub enum Question {
    TuneName(TuneRef),
    AlbumTitle(TuneRef),
    AlbumAuthor(TuneRef),
    /// With the name of a file that the user has been told exists.
    PlaylistFile(Option<String>),
}

/// A box over the panes.
#[derive(Clone, Copy, PartialEq)]
pub enum Popup {
    Help,
    Problems,
    Formats,
    /// Asks whether to quit while there is work that would be lost.
    Quit,
}
