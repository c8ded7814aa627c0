//! The one table of keys. Dispatch, the help and the hints at the foot all read it.

use crossterm::event::KeyCode::{self, Char};
use crossterm::event::{KeyEvent, KeyEventKind, KeyModifiers};

use crate::time::Seconds;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Move(isize),
    Page(isize),
    Play,
    Pause,
    Previous,
    Next,
    Seek(Seconds),
    Volume(i8),
    SwitchStandard,
    ChooseSwitch,
    SwitchChip,
    Mute(usize),
    UnmuteAll,
    ExportTune,
    ExportMidi,
    ExportAlbum,
    Repeat,
    Audition,
    Filter,
    NextKind,
    NextPane,
    NextView,
    Browse,
    Deepen,
    Rename,
    Problems,
    Help,
    Close,
    Quit,
    /// Quits with no question.
    Interrupt,
}

/// One line of the help.
pub struct Binding {
    pub label: &'static str,
    pub meaning: &'static str,
    /// A word for the foot of the screen, if it belongs there.
    pub hint: Option<&'static str>,
    keys: &'static [(KeyCode, Action)],
}

const fn bind(
    label: &'static str,
    meaning: &'static str,
    keys: &'static [(KeyCode, Action)],
) -> Binding {
    Binding {
        label,
        meaning,
        hint: None,
        keys,
    }
}

impl Binding {
    const fn hinted(mut self, hint: &'static str) -> Self {
        self.hint = Some(hint);
        self
    }
}

#[rustfmt::skip]
pub const BINDINGS: &[Binding] = {
    use Action::*;
    use KeyCode::{Down, End, Enter, Esc, Home, Left, PageDown, PageUp, Right, Tab, Up};
    &[
        bind("↑ ↓ k j", "move",
            &[(Up, Move(-1)), (Down, Move(1)), (Char('k'), Move(-1)), (Char('j'), Move(1))]),
        bind("PgUp PgDn", "move a page", &[(PageUp, Page(-1)), (PageDown, Page(1))]),
        bind("g G", "first, last", &[
            (Char('g'), Move(isize::MIN)), (Home, Move(isize::MIN)),
            (Char('G'), Move(isize::MAX)), (End, Move(isize::MAX))]),
        bind("Enter", "play, or restart", &[(Enter, Play)]).hinted("play"),
        bind("Space", "pause", &[(Char(' '), Pause)]).hinted("pause"),
        bind("< >", "previous, next", &[(Char('<'), Previous), (Char('>'), Next)]),
        bind("← →", "seek 5 s", &[(Left, Seek(Seconds(-5.0))), (Right, Seek(Seconds(5.0)))]),
        bind("+ -", "volume",
            &[(Char('+'), Volume(10)), (Char('='), Volume(10)), (Char('-'), Volume(-10))]),
        bind("r", "repeat the tune", &[(Char('r'), Repeat)]),
        bind("a", "play as the cursor moves", &[(Char('a'), Audition)]),
        bind("/", "filter by typing", &[(Char('/'), Filter)]).hinted("filter"),
        bind("f", "music, anthems, effects", &[(Char('f'), NextKind)]),
        bind("Tab", "next pane, enlarged", &[(Tab, NextPane)]),
        bind("v", "scopes, roll, registers", &[(Char('v'), NextView)]),
        bind("p", "PAL or NTSC", &[(Char('p'), SwitchStandard)]).hinted("PAL/NTSC"),
        bind("P", "p changes tempo too, or not", &[(Char('P'), ChooseSwitch)]),
        bind("c", "6581 or 8580", &[(Char('c'), SwitchChip)]),
        bind("1 2 3 4", "mute a voice; 4 is samples", &[
            (Char('1'), Mute(0)), (Char('2'), Mute(1)),
            (Char('3'), Mute(2)), (Char('4'), Mute(3))]),
        bind("0", "all voices on", &[(Char('0'), UnmuteAll)]),
        bind("w", "export the selected tune", &[(Char('w'), ExportTune)]).hinted("WAV"),
        bind("m", "export it as MIDI", &[(Char('m'), ExportMidi)]),
        bind("e", "export its whole album", &[(Char('e'), ExportAlbum)]),
        bind("o", "open a file", &[(Char('o'), Browse)]).hinted("open"),
        bind("s", "search a .sid for more", &[(Char('s'), Deepen)]),
        bind("n", "rename the selected tune", &[(Char('n'), Rename)]),
        bind("!", "warnings and errors", &[(Char('!'), Problems)]),
        bind("?", "help", &[(Char('?'), Help)]).hinted("help"),
        bind("Esc", "close, clear or cancel", &[(Esc, Close)]),
        bind("q", "quit", &[(Char('q'), Quit)]).hinted("quit"),
    ]
};

/// Each line of the help: the keys, and what they do.
pub fn key_help() -> impl Iterator<Item = (&'static str, &'static str)> {
    BINDINGS
        .iter()
        .map(|binding| (binding.label, binding.meaning))
}

pub fn action(key: KeyEvent) -> Option<Action> {
    // Windows reports releases as well as presses.
    if key.kind == KeyEventKind::Release {
        return None;
    }
    if key.modifiers == KeyModifiers::CONTROL {
        return (key.code == Char('c')).then_some(Action::Interrupt);
    }
    let mut keys = BINDINGS.iter().flat_map(|binding| binding.keys);
    keys.find(|(code, _)| *code == key.code)
        .map(|&(_, action)| action)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_key_has_two_meanings() {
        let mut seen = HashSet::new();
        for (code, _) in BINDINGS.iter().flat_map(|binding| binding.keys) {
            assert!(seen.insert(code), "{code} is bound twice");
        }
    }
}
