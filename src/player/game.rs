//! A game that is played by hand: its keys, which are recorded, and its screen.
//!
//! A terminal reports presses and never releases. So a key is down for a fixed time, and a
//! joystick's move for as long as its key repeats.

use std::collections::VecDeque;

use crate::hardware::keys::{Hold, Pressed};
use crate::machine::Performance;
use crate::picture::{Picture, TextScreen};
use crate::time::{Cycle, Seconds};

/// How long a key is down and then up: several frames, for programs that debounce.
const KEY_DOWN: Seconds = Seconds(0.1);
const KEY_UP: Seconds = Seconds(0.05);
/// A little longer than the gap between a key's repeats.
const MOVE: Seconds = Seconds(0.15);
/// Keys that are typed further ahead than this are lost.
const MOST_WAITING: usize = 256;

/// What a game shows at one moment, and how it came there.
pub struct GameFrame {
    pub picture: Picture,
    /// `None` unless the screen is in a text mode.
    pub text: Option<TextScreen>,
    /// All that has been pressed, from the game's start up to this moment.
    pub holds: Vec<Hold>,
}

/// The keys and joysticks of a running game, and the record of them.
#[derive(Default)]
pub(super) struct GameControls {
    waiting: VecDeque<Pressed>,
    /// The latest key, and when it went down.
    key: Option<(Pressed, Cycle)>,
    /// The joysticks' moves, each with its end.
    moves: Vec<(Pressed, Cycle)>,
    /// What is pressed now, and since when, counted from the game's start.
    pressed: Pressed,
    since: Cycle,
    past: Vec<Hold>,
}

impl GameControls {
    pub fn press(&mut self, pressed: Pressed, game: &Performance) {
        if pressed.keys == 0 {
            self.moves
                .retain(|(held, _)| *held != pressed && !are_opposite(*held, pressed));
            self.moves
                .push((pressed, game.now() + game.clock().cycles(MOVE)));
            return;
        }
        // A key that is held repeats faster than it can be typed.
        let repeats = self
            .waiting
            .iter()
            .rev()
            .take_while(|&&waiting| waiting == pressed)
            .count();
        if repeats < 4 && self.waiting.len() < MOST_WAITING {
            self.waiting.push_back(pressed);
        }
    }

    /// Presses and lets go of what is due.
    pub fn update(&mut self, game: &mut Performance) {
        let (now, clock) = (game.now(), game.clock());
        if self
            .key
            .is_none_or(|(_, since)| now >= since + clock.cycles(KEY_DOWN + KEY_UP))
        {
            self.key = self.waiting.pop_front().map(|key| (key, now));
        }
        self.moves.retain(|&(_, end)| now < end);
        let key = self
            .key
            .filter(|&(_, since)| now < since + clock.cycles(KEY_DOWN));
        let pressed = self
            .moves
            .iter()
            .chain(&key)
            .fold(Pressed::default(), |all, (one, _)| all | *one);
        if pressed != self.pressed {
            self.past.push(self.current_hold(game));
            (self.pressed, self.since) = (pressed, now - game.origin());
            game.press(pressed);
        }
    }

    pub fn frame(&self, game: &Performance) -> GameFrame {
        GameFrame {
            picture: game.machine().picture(),
            text: game.machine().text_screen(),
            holds: self
                .past
                .iter()
                .copied()
                .chain([self.current_hold(game)])
                .collect(),
        }
    }

    fn current_hold(&self, game: &Performance) -> Hold {
        Hold {
            pressed: self.pressed,
            time: game
                .clock()
                .seconds(game.now() - game.origin() - self.since),
        }
    }
}

/// Whether two moves are up and down, or left and right.
fn are_opposite(one: Pressed, other: Pressed) -> bool {
    (one | other)
        .joysticks
        .iter()
        .any(|pins| matches!(pins, 0b0011 | 0b1100))
}
