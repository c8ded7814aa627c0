//! The one table of keys. Dispatch, the help, the hints at the foot and the manual page all read it.

use crossterm::event::KeyCode::{self, Char};
use crossterm::event::{KeyEvent, KeyModifiers};

use super::editor::TextEdit;
use crate::time::Seconds;

/// What the keys are talking to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeyMode {
    List,
    Notes,
    Filter,
    Browser,
    Search,
    Prompt,
    /// A popup of text.
    Reader,
    Menu,
    Confirm,
    Game,
}

impl KeyMode {
    /// Whether a key that is not in the table is typed.
    pub fn takes_text(self) -> bool {
        TYPING.contains(&self)
    }
}

/// What a key does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeyAction {
    Move(isize),
    Page(isize),
    /// Enter.
    Accept,
    /// Esc.
    Close,
    Edit(TextEdit),
    PlayGame,
    /// A key of the emulated machine, by its name in a script.
    GameKey(&'static str),
    GameLetter(char),
    ChangeArrows,
    SwapGameView,
    SearchMoment,
    Pause,
    Previous,
    Next,
    Part {
        is_later: bool,
    },
    ShowPlaying,
    Layer,
    Seek(Seconds),
    Volume(i8),
    Repeat,
    Shuffle,
    FollowCursor,
    PlaySubtunes,
    SwitchStandard,
    SwitchTempo,
    SwitchChip,
    StepFilter(i8),
    Mute(usize),
    UnmuteAll,
    Filter,
    KeepFilter,
    NextKind,
    NextPane,
    NextView,
    NextTheme,
    Browse,
    SearchCollection,
    Descend,
    Climb,
    Mark,
    OpenAll,
    Enqueue,
    EnqueueAll,
    RemoveAlbum,
    ClearQueue,
    SavePlaylist,
    Favourite,
    OpenFavourites,
    SearchFile,
    Rename,
    Retitle,
    Credit,
    Hide,
    ShowAll,
    MoveTune(isize),
    ChangeKind,
    ChangeClock,
    ExportWav,
    ExportMidi,
    ExportListed,
    ChooseFormat,
    Problems,
    Help,
    Suspend,
    Quit,
    /// Quits with no question.
    Interrupt,
}

/// A key, alone or with Ctrl.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Chord {
    Key(KeyCode),
    Ctrl(char),
}

/// One line of the help.
pub struct Binding {
    pub label: &'static str,
    pub meaning: &'static str,
    /// A word for the foot of the screen, and its rank: where room is short, the lowest ranks stay.
    pub hint: Option<(&'static str, u8)>,
    modes: &'static [KeyMode],
    keys: &'static [(Chord, KeyAction)],
}

/// The bindings under one heading of the help.
pub struct KeyGroup {
    pub title: &'static str,
    bindings: &'static [Binding],
}

const fn bind(
    modes: &'static [KeyMode],
    label: &'static str,
    meaning: &'static str,
    keys: &'static [(Chord, KeyAction)],
) -> Binding {
    Binding {
        label,
        meaning,
        hint: None,
        modes,
        keys,
    }
}

impl Binding {
    const fn hinted(mut self, hint: &'static str, rank: u8) -> Self {
        self.hint = Some((hint, rank));
        self
    }
}

const fn key(letter: char) -> Chord {
    Chord::Key(Char(letter))
}

use KeyMode as M;
const LIST: &[M] = &[M::List];
const PANES: &[M] = &[M::List, M::Notes];
const LISTENING: &[M] = &[M::List, M::Notes, M::Browser];
const COMMANDS: &[M] = &[M::List, M::Notes, M::Browser, M::Reader, M::Menu];
const PICKING: &[M] = &[M::Filter, M::Search];
const TYPING: &[M] = &[M::Filter, M::Search, M::Prompt];
const ALL: &[M] = &[
    M::List,
    M::Notes,
    M::Filter,
    M::Browser,
    M::Search,
    M::Prompt,
    M::Reader,
    M::Menu,
    M::Confirm,
    M::Game,
];
const GAME: &[M] = &[M::Game];

#[rustfmt::skip]
const GROUPS: &[KeyGroup] = {
    use Chord::{Ctrl, Key};
    use KeyAction::*;
    use KeyCode::{Backspace, Delete, Down, End, Enter, Esc, F, Home, Left, PageDown, PageUp, Right, Tab, Up};
    &[
        KeyGroup { title: "Files", bindings: &[
            bind(&[M::Browser, M::Search], "Enter", "open it, or all that is marked", &[(Key(Enter), Accept)]).hinted("open", 1),
            bind(&[M::Browser], "e", "add it to the queue", &[(key('e'), Enqueue)]).hinted("queue", 1),
            bind(&[M::Search], "Ctrl-E", "add it to the queue", &[(Ctrl('e'), Enqueue)]).hinted("queue", 2),
            bind(&[M::Browser], "/", "search HVSC, or this folder", &[(key('/'), SearchCollection), (key('S'), SearchCollection)]).hinted("search", 1),
            bind(&[M::Browser], "←", "up a folder", &[(Key(Left), Climb), (Key(Backspace), Climb), (key('h'), Climb)]).hinted("up", 1),
            bind(&[M::Browser], "→", "into a folder", &[(Key(Right), Descend), (key('l'), Descend)]),
            bind(&[M::Browser], "Space", "mark", &[(key(' '), Mark), (Key(Tab), Mark)]).hinted("mark", 1),
            bind(&[M::Search], "Tab", "mark", &[(Key(Tab), Mark)]).hinted("mark", 4),
            bind(&[M::Browser], "a", "open all the files", &[(key('a'), OpenAll), (Ctrl('a'), OpenAll)]).hinted("open all", 5),
            bind(&[M::Search], "Ctrl-A", "open all the results", &[(Ctrl('a'), OpenAll)]).hinted("open all", 5),
            bind(&[M::Browser], "E", "add all the files", &[(key('E'), EnqueueAll)]),
            bind(&[M::Search], "Ctrl-Q", "add all the results", &[(Ctrl('q'), EnqueueAll)]),
            bind(&[M::Browser], "Esc", "back to the tunes", &[(Key(Esc), Close), (key('o'), Close)]).hinted("close", 1),
            bind(&[M::Search], "Esc", "end the search", &[(Key(Esc), Close)]).hinted("back", 2),
        ]},
        KeyGroup { title: "Typing", bindings: &[
            bind(&[M::Filter], "Enter", "play the selected tune", &[(Key(Enter), Accept)]).hinted("play", 1),
            bind(&[M::Filter], "Tab", "keep the filter", &[(Key(Tab), KeepFilter)]).hinted("keep", 1),
            bind(&[M::Filter], "Esc", "clear the filter", &[(Key(Esc), Close)]).hinted("clear", 1),
            bind(&[M::Prompt], "Enter", "save", &[(Key(Enter), Accept)]).hinted("save", 1),
            bind(&[M::Prompt], "Esc", "cancel", &[(Key(Esc), Close)]).hinted("cancel", 1),
            bind(PICKING, "↑ ↓", "move; PgUp and PgDn by pages",
                &[(Key(Up), Move(-1)), (Key(Down), Move(1)), (Key(PageUp), Page(-1)), (Key(PageDown), Page(1))]),
            bind(TYPING, "← →", "move the caret; Home, End too", &[
                (Key(Left), Edit(TextEdit::Left)), (Key(Right), Edit(TextEdit::Right)),
                (Key(Home), Edit(TextEdit::Home)), (Key(End), Edit(TextEdit::End))]),
            bind(TYPING, "Del", "erase a letter; Backspace too", &[
                (Key(Backspace), Edit(TextEdit::Backspace)), (Ctrl('h'), Edit(TextEdit::Backspace)), (Key(Delete), Edit(TextEdit::Delete))]),
            bind(TYPING, "Ctrl-W", "erase a word", &[(Ctrl('w'), Edit(TextEdit::EraseWord))]),
            bind(TYPING, "Ctrl-U", "erase to the start", &[(Ctrl('u'), Edit(TextEdit::EraseToStart))]),
            bind(TYPING, "F1", "help", &[(Key(F(1)), Help)]).hinted("help", 0),
        ]},
        KeyGroup { title: "The game", bindings: &[
            bind(GAME, "Esc", "leave the game", &[(Key(Esc), Close)]).hinted("leave", 0),
            bind(GAME, "Ctrl-F", "find its music now", &[(Ctrl('f'), SearchMoment)]).hinted("find music", 1),
            bind(GAME, "Arrows", "joystick", &[
                (Key(Up), GameKey("up")), (Key(Down), GameKey("down")), (Key(Left), GameKey("left")), (Key(Right), GameKey("right"))]),
            bind(GAME, "Tab", "fire", &[(Key(Tab), GameKey("fire"))]).hinted("fire", 2),
            bind(GAME, "Ctrl-P", "other port, or cursor", &[(Ctrl('p'), ChangeArrows)]).hinted("port", 3),
            bind(GAME, "F1-F8", "as they are; letters too", &[
                (Key(F(1)), GameKey("f1")), (Key(F(2)), GameKey("f2")), (Key(F(3)), GameKey("f3")), (Key(F(4)), GameKey("f4")),
                (Key(F(5)), GameKey("f5")), (Key(F(6)), GameKey("f6")), (Key(F(7)), GameKey("f7")), (Key(F(8)), GameKey("f8")),
                (Key(Enter), GameKey("return")), (Key(Backspace), GameKey("del")), (Key(Home), GameKey("home"))]),
            bind(GAME, "Ctrl-R", "RUN/STOP", &[(Ctrl('r'), GameKey("stop"))]),
            bind(GAME, "Ctrl-K", "the Commodore key", &[(Ctrl('k'), GameKey("commodore"))]),
            bind(GAME, "Ctrl-T", "text or picture", &[(Ctrl('t'), SwapGameView)]),
            bind(GAME, "PgDn", "skip 10 s", &[(Key(PageDown), Seek(Seconds(10.0)))]),
        ]},
        KeyGroup { title: "Playing", bindings: &[
            bind(PANES, "Enter", "play, or restart", &[(Key(Enter), Accept)]).hinted("play", 1),
            bind(PANES, "Space", "pause", &[(key(' '), Pause)]).hinted("pause", 3),
            bind(LISTENING, "< >", "previous, next tune", &[(key('<'), Previous), (key('>'), Next)]),
            bind(PANES, "[ ]", "previous, next part or album",
                &[(key('['), Part { is_later: false }), (key(']'), Part { is_later: true })]),
            bind(PANES, "← →", "seek 5 s", &[(Key(Left), Seek(Seconds(-5.0))), (Key(Right), Seek(Seconds(5.0)))]),
            bind(LISTENING, "+ -", "volume", &[(key('+'), Volume(10)), (key('='), Volume(10)), (key('-'), Volume(-10))]),
            bind(LISTENING, "z", "shuffle", &[(key('z'), Shuffle)]).hinted("shuffle", 6),
            bind(LISTENING, "r", "repeat the tune", &[(key('r'), Repeat)]),
            bind(PANES, "a", "play as the cursor moves", &[(key('a'), FollowCursor)]),
            bind(PANES, "A", "all subtunes, or main tunes", &[(key('A'), PlaySubtunes)]),
            bind(PANES, "t", "play the game itself", &[(key('t'), PlayGame)]).hinted("game", 7),
            bind(PANES, "l", "sound it over the music", &[(key('l'), Layer)]),
        ]},
        KeyGroup { title: "Hardware", bindings: &[
            bind(LISTENING, "p", "PAL or NTSC", &[(key('p'), SwitchStandard)]).hinted("PAL/NTSC", 2),
            bind(LISTENING, "P", "switch the tempo with it", &[(key('P'), SwitchTempo)]),
            bind(LISTENING, "c", "6581 or 8580", &[(key('c'), SwitchChip)]),
            bind(LISTENING, "{ }", "a darker, brighter filter", &[(key('{'), StepFilter(-1)), (key('}'), StepFilter(1))]),
            bind(LISTENING, "1-4 0", "mute a voice or samples; none", &[
                (key('1'), Mute(0)), (key('2'), Mute(1)), (key('3'), Mute(2)), (key('4'), Mute(3)), (key('0'), UnmuteAll)]),
        ]},
        KeyGroup { title: "Moving", bindings: &[
            bind(COMMANDS, "↑ ↓", "move; k j too, PgUp PgDn", &[
                (Key(Up), Move(-1)), (Key(Down), Move(1)), (key('k'), Move(-1)), (key('j'), Move(1)),
                (Key(PageUp), Page(-1)), (Key(PageDown), Page(1))]),
            bind(COMMANDS, "g G", "first, last", &[
                (key('g'), Move(isize::MIN)), (Key(Home), Move(isize::MIN)), (key('G'), Move(isize::MAX)), (Key(End), Move(isize::MAX))]),
            bind(PANES, ".", "go to the playing tune", &[(key('.'), ShowPlaying)]),
            bind(PANES, "/", "filter by typing", &[(key('/'), Filter)]).hinted("filter", 2),
            bind(PANES, "f", "music, anthems, effects, all", &[(key('f'), NextKind)]),
            bind(&[M::Menu], "Enter", "choose", &[(Key(Enter), Accept)]).hinted("choose", 1),
            bind(&[M::Menu, M::Reader], "Esc", "close", &[(Key(Esc), Close)]).hinted("close", 1),
        ]},
        KeyGroup { title: "Exporting", bindings: &[
            bind(PANES, "w", "this tune as WAV", &[(key('w'), ExportWav)]).hinted("WAV", 4),
            bind(PANES, "m", "this tune as MIDI", &[(key('m'), ExportMidi)]),
            bind(PANES, "e", "the album, as it is filtered", &[(key('e'), ExportListed)]).hinted("export", 5),
            bind(PANES, "E", "the same, in another format", &[(key('E'), ChooseFormat)]),
        ]},
        KeyGroup { title: "The queue", bindings: &[
            bind(PANES, "o", "open or add files", &[(key('o'), Browse)]).hinted("open", 3),
            bind(PANES, "S", "search HVSC", &[(key('S'), SearchCollection)]).hinted("HVSC", 8),
            bind(PANES, "*", "favourite", &[(key('*'), Favourite)]).hinted("favourite", 7),
            bind(LISTENING, "F", "open the favourites", &[(key('F'), OpenFavourites)]),
            bind(LIST, "d D", "drop this album; all others", &[(key('d'), RemoveAlbum), (Key(Delete), RemoveAlbum), (key('D'), ClearQueue)]),
            bind(PANES, "W", "save the list as M3U", &[(key('W'), SavePlaylist)]),
        ]},
        KeyGroup { title: "Curating", bindings: &[
            bind(PANES, "s", "search a .sid for more tunes", &[(key('s'), SearchFile)]),
            bind(PANES, "n", "rename the tune", &[(key('n'), Rename)]),
            bind(LIST, "x", "hide it, or show it again", &[(key('x'), Hide)]),
            bind(LIST, "X", "list the hidden and silent too", &[(key('X'), ShowAll)]),
            bind(LIST, "K J", "move it up, down", &[(key('K'), MoveTune(-1)), (key('J'), MoveTune(1))]),
            bind(LIST, "y", "make it music, effect, anthem", &[(key('y'), ChangeKind)]),
            bind(LIST, "N B", "the album's title; its author", &[(key('N'), Retitle), (key('B'), Credit)]),
            bind(LIST, "C", "the album is for PAL, or NTSC", &[(key('C'), ChangeClock)]),
        ]},
        KeyGroup { title: "The screen", bindings: &[
            bind(PANES, "v", "next view", &[(key('v'), NextView)]),
            bind(PANES, "Tab", "enlarge the view, the notes", &[(Key(Tab), NextPane)]),
            bind(LISTENING, "T", "C64 colours, or your own", &[(key('T'), NextTheme)]),
            bind(COMMANDS, "!", "warnings and errors", &[(key('!'), Problems)]),
            bind(PANES, "Esc", "back, clear or cancel", &[(Key(Esc), Close)]),
            bind(ALL, "Ctrl-Z", "suspend", &[(Ctrl('z'), Suspend)]),
            bind(ALL, "Ctrl-C", "quit at once", &[(Ctrl('c'), Interrupt)]),
            bind(COMMANDS, "?", "help", &[(key('?'), Help), (Key(F(1)), Help)]).hinted("help", 0),
            bind(COMMANDS, "q", "quit", &[(key('q'), Quit)]).hinted("quit", 0),
            bind(&[M::Confirm], "y q", "quit", &[(key('y'), Interrupt), (key('Y'), Interrupt), (key('q'), Interrupt)]).hinted("quit", 0),
            bind(&[M::Confirm], "n", "stay", &[(key('n'), Close), (key('N'), Close), (Key(Esc), Close), (Key(Enter), Close)]).hinted("stay", 0),
        ]},
    ]
};

impl KeyGroup {
    pub fn bindings(&self, mode: KeyMode) -> impl Iterator<Item = &'static Binding> + use<> {
        self.bindings
            .iter()
            .filter(move |binding| binding.modes.contains(&mode))
    }
}

/// The groups that have keys in a mode.
pub fn groups(mode: KeyMode) -> impl Iterator<Item = &'static KeyGroup> {
    GROUPS
        .iter()
        .filter(move |group| group.bindings(mode).next().is_some())
}

pub fn bindings(mode: KeyMode) -> impl Iterator<Item = &'static Binding> {
    GROUPS.iter().flat_map(move |group| group.bindings(mode))
}

/// Each line of the tune list's help: the keys, and what they do.
pub fn key_help() -> impl Iterator<Item = (&'static str, &'static str)> {
    bindings(KeyMode::List).map(|binding| (binding.label, binding.meaning))
}

pub fn action(mode: KeyMode, event: KeyEvent) -> Option<KeyAction> {
    let chord = match event.code {
        // Windows reports releases as well as presses.
        _ if event.is_release() => return None,
        Char(letter) if event.modifiers == KeyModifiers::CONTROL => Chord::Ctrl(letter),
        Char(letter) if mode.takes_text() => {
            return Some(KeyAction::Edit(TextEdit::Insert(letter)));
        }
        Char(letter) if mode == KeyMode::Game => return Some(KeyAction::GameLetter(letter)),
        code => Chord::Key(code),
    };
    let mut keys = bindings(mode).flat_map(|binding| binding.keys);
    keys.find(|(bound, _)| *bound == chord)
        .map(|&(_, action)| action)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings_in_one_mode() {
        for &mode in ALL {
            let mut seen = Vec::new();
            for (chord, _) in bindings(mode).flat_map(|binding| binding.keys) {
                assert!(
                    !seen.contains(chord),
                    "{chord:?} is bound twice in {mode:?}"
                );
                seen.push(*chord);
            }
        }
    }
}
