//! The state of a game that is being played by hand, and the title pictures of the others.

use std::path::PathBuf;
use std::sync::Arc;

use crate::hardware::keys::{Hold, Pressed, Script};
use crate::picture::{CharacterSet, Picture, TextScreen};
use crate::player::{GameFrame, PlaybackId, Playhead, is_silent};
use crate::recipe::Launch;
use crate::time::Seconds;

/// Sound that follows a silence this long is new, and it is taken for music once it has lasted that long.
const BREAK: Seconds = Seconds(0.5);
const SHORTEST_MUSIC: Seconds = Seconds(3.0);

/// A program, and the file that it is in.
#[derive(Clone, PartialEq)]
pub struct GameProgram {
    pub file: PathBuf,
    pub launch: Launch,
}

/// What the arrow keys are to a game.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrows {
    Port2,
    Port1,
    CursorKeys,
}

/// The game on the screen.
pub struct GameSession {
    pub program: GameProgram,
    pub playback: PlaybackId,
    pub frame: Option<Arc<GameFrame>>,
    pub time: Seconds,
    pub arrows: Arrows,
    /// Whether the user has turned round the choice between characters and a picture.
    pub is_view_swapped: bool,
    /// Whether the machine has stopped on a fault.
    pub has_failed: bool,
    /// When the sound began that has not been searched yet.
    sound_began: Option<Seconds>,
    last_sound: Seconds,
}

/// The title picture of one program.
pub struct TitlePicture {
    pub file: PathBuf,
    /// `None` while it is looked for, and for a game that shows none.
    pub picture: Option<Arc<Picture>>,
}

impl GameSession {
    pub fn new(program: GameProgram, playback: PlaybackId) -> Self {
        Self {
            program,
            playback,
            frame: None,
            time: Seconds(0.0),
            arrows: Arrows::Port2,
            is_view_swapped: false,
            has_failed: false,
            sound_began: None,
            last_sound: Seconds(-1.0),
        }
    }

    /// Takes in a moment of the game, and says whether the user's keys have led to new music.
    pub fn follow(&mut self, playhead: Playhead) -> bool {
        (self.frame, self.time) = (playhead.game, playhead.time);
        if playhead.blocks.iter().all(|block| is_silent(&block.mix)) {
            return false;
        }
        if self.time - std::mem::replace(&mut self.last_sound, self.time) >= BREAK {
            self.sound_began = Some(self.time);
        }
        let has_lasted = self
            .sound_began
            .take_if(|began| playhead.time - *began >= SHORTEST_MUSIC);
        has_lasted.is_some()
            && self
                .holds()
                .iter()
                .any(|hold| hold.pressed != Pressed::default())
    }

    fn holds(&self) -> &[Hold] {
        self.frame.as_ref().map_or(&[], |frame| &frame.holds)
    }

    /// The keys that lead from the game's start to this moment.
    pub fn keys(&self) -> Script {
        Script::of_holds(self.holds())
    }

    /// The screen as characters, if that is how it is to be shown. A program's own characters
    /// are often the tiles of a picture, so they count as text only where they spell words.
    pub fn text(&self, has_graphics: bool) -> Option<&TextScreen> {
        let text = self.frame.as_ref()?.text.as_ref()?;
        // With no character on it, a screen may still have sprites or bars of colour.
        let has_characters = text.cells.iter().any(|cell| cell.character != ' ');
        let reads_as_text = match text.set {
            CharacterSet::Own => !has_graphics && text.quote().is_some(),
            _ => has_characters,
        };
        (reads_as_text != self.is_view_swapped).then_some(text)
    }

    /// What a key means to the game. Its name is as in a script, and the arrows' as for a joystick.
    pub fn pressed(&self, name: &str) -> Option<Pressed> {
        let script = match (name, self.arrows) {
            ("up" | "down" | "left" | "right", Arrows::CursorKeys) => format!("{{cursor-{name}}}"),
            ("up" | "down" | "left" | "right" | "fire", Arrows::Port1) => format!("{{{name}1}}"),
            _ if name.chars().count() == 1 => name.into(),
            _ => format!("{{{name}}}"),
        };
        Some(script.parse::<Script>().ok()?.holds().first()?.pressed)
    }
}
