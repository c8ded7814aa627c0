//! What to press on the keyboard and joysticks, and when: the text of `--keys`.

use std::ops::BitOr;
use std::str::FromStr;
use std::sync::Arc;

use super::Computer;
use crate::time::Seconds;

/// How long a key is down, and then up: several frames, for programs that debounce.
const TAP: Seconds = Seconds(0.1);
const LONGEST_WAIT: Seconds = Seconds(3600.0);

/// The keyboard's wiring: a line for each pin of CIA 1's port A, a name for each pin of port B.
const MATRIX: [&str; 8] = [
    "del return cursor-right f7 f1 f3 f5 cursor-down",
    "3 w a 4 z s e shift",
    "5 r d 6 c f t x",
    "7 y g 8 b h u v",
    "9 i j 0 m k o n",
    "+ p l - . : @ ,",
    "£ * ; home right-shift = ^ /",
    "1 _ ctrl 2 space commodore q stop",
];

/// The same keys on a VIC-20: a line for each pin of VIA 2's port B, a name for each pin of port A.
const VIC20_MATRIX: [&str; 8] = [
    "1 3 5 7 9 + £ del",
    "_ w r y i p * return",
    "ctrl a d g j l ; cursor-right",
    "stop shift x v n , / cursor-down",
    "space z c b m . right-shift f1",
    "commodore s f h k : = f3",
    "q e t u o @ ^ f5",
    "2 4 6 8 0 - home f7",
];

/// What Shift makes of a key.
const SHIFTED: &str = "!1 \"2 #3 $4 %5 &6 '7 (8 )9 [: ]; <, >. ?/";

const ALIASES: [(&str, &str); 15] = [
    ("plus", "+"),
    ("enter", "return"),
    ("run-stop", "stop"),
    ("runstop", "stop"),
    ("run/stop", "stop"),
    ("cbm", "commodore"),
    ("c=", "commodore"),
    ("clr", "shift+home"),
    ("inst", "shift+del"),
    ("cursor-up", "shift+cursor-down"),
    ("cursor-left", "shift+cursor-right"),
    ("f2", "shift+f1"),
    ("f4", "shift+f3"),
    ("f6", "shift+f5"),
    ("f8", "shift+f7"),
];

/// In the order of a joystick's pins.
const MOVES: [&str; 5] = ["up", "down", "left", "right", "fire"];

/// The switches that are closed at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pressed {
    /// A bit for each key, by its number: eight times its pin on port A, plus its pin on port B.
    pub keys: u64,
    /// Port 1 and port 2: up, down, left, right and fire, from bit 0.
    pub joysticks: [u8; 2],
}

impl Pressed {
    /// What a script calls each key and move.
    fn names(self) -> Vec<String> {
        let keys = names(Computer::C64)
            .enumerate()
            .filter(|(number, _)| self.keys >> number & 1 == 1);
        let mut names: Vec<_> = keys.map(|(_, name)| name.replace('+', "plus")).collect();
        for (pins, port) in self.joysticks.into_iter().zip(1..) {
            let moves = MOVES
                .iter()
                .enumerate()
                .filter(|(pin, _)| pins >> pin & 1 == 1);
            names.extend(moves.map(|(_, name)| format!("{name}{port}")));
        }
        names
    }

    /// Gives the keys, which are numbered as on a C64, the numbers that they have on a computer.
    pub fn wired_for(self, computer: Computer) -> Self {
        if computer == Computer::C64 || self.keys == 0 {
            return self;
        }
        let is_down = |name| key(name).is_some_and(|key| key.keys & self.keys != 0);
        let keys = names(computer)
            .enumerate()
            .map(|(number, name)| u64::from(is_down(name)) << number)
            .sum();
        Self { keys, ..self }
    }
}

impl BitOr for Pressed {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            keys: self.keys | other.keys,
            joysticks: [0, 1].map(|port| self.joysticks[port] | other.joysticks[port]),
        }
    }
}

/// A stretch of time, and what is held throughout it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hold {
    pub pressed: Pressed,
    pub time: Seconds,
}

/// Parsed from text such as `{wait 2}{f1}{fire}yes{return}`. The default presses nothing.
#[derive(Clone, Debug, Default)]
pub struct Script {
    holds: Arc<[Hold]>,
    text: Arc<str>,
}

impl PartialEq for Script {
    fn eq(&self, other: &Self) -> bool {
        self.holds == other.holds
    }
}

impl Script {
    /// The script of just these holds, to the cycle.
    pub fn of_holds(holds: &[Hold]) -> Self {
        let word = |hold: &Hold| match hold.pressed.names().join("+") {
            names if names.is_empty() => format!("{{wait {:.7}}}", hold.time.0),
            names => format!("{{hold {names} {:.7}}}", hold.time.0),
        };
        Self {
            holds: holds.into(),
            text: holds.iter().map(word).collect::<String>().into(),
        }
    }

    /// This script, and then more keys from `time` on, to a hundredth of a second.
    pub fn then_at(&self, time: Seconds, keys: &str) -> Result<Self, ScriptError> {
        let pause = (time - self.length()).max(Seconds(0.0));
        format!("{}{{wait {:.2}}}{keys}", self.text, pause.0).parse()
    }

    /// What it was parsed from.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// One after another. A script ends with everything released.
    pub fn holds(&self) -> &[Hold] {
        &self.holds
    }

    pub fn is_empty(&self) -> bool {
        self.holds.is_empty()
    }

    pub fn length(&self) -> Seconds {
        Seconds(self.holds.iter().map(|hold| hold.time.0).sum())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ScriptError {
    #[error("a {{ is never closed")]
    Unclosed,
    #[error("a C64 has no key for {0:?}")]
    Character(char),
    #[error(
        "{0:?} is not a key or a move: try return, space, f1 to f8, stop, up, down, left, right, fire, fire1 or wait"
    )]
    Name(String),
    #[error("{0:?} needs a time of 0 to 3600 seconds, as in {{wait 2}} or {{fire 0.5}}")]
    Time(String),
}

impl FromStr for Script {
    type Err = ScriptError;

    fn from_str(text: &str) -> Result<Self, ScriptError> {
        let mut holds = Vec::new();
        let mut characters = text.chars();
        while let Some(character) = characters.next() {
            let mut is_released = true;
            let hold = match character {
                '{' => {
                    let rest = characters.as_str();
                    let (inside, after) = rest.split_once('}').ok_or(ScriptError::Unclosed)?;
                    characters = after.chars();
                    let held = inside.trim().strip_prefix("hold ");
                    is_released = held.is_none();
                    braced(held.unwrap_or(inside).trim())?
                }
                '\r' if characters.as_str().starts_with('\n') => continue,
                _ => Hold {
                    pressed: typed(character).ok_or(ScriptError::Character(character))?,
                    time: TAP,
                },
            };
            holds.push(hold);
            if is_released && hold.pressed != Pressed::default() {
                holds.push(Hold {
                    pressed: Pressed::default(),
                    time: TAP,
                });
            }
        }
        Ok(Self {
            holds: holds.into(),
            text: text.into(),
        })
    }
}

fn braced(inside: &str) -> Result<Hold, ScriptError> {
    let lowered = inside.to_lowercase();
    let (names, time) = match lowered.split_once(char::is_whitespace) {
        Some((names, time)) => (names, seconds(time.trim())),
        None if lowered == "wait" => ("wait", None),
        None => (lowered.as_str(), Some(TAP)),
    };
    let pressed = match names {
        "wait" => Pressed::default(),
        _ => chord(names).ok_or_else(|| ScriptError::Name(names.into()))?,
    };
    let time = time.ok_or_else(|| ScriptError::Time(inside.into()))?;
    Ok(Hold { pressed, time })
}

fn seconds(text: &str) -> Option<Seconds> {
    let number = text.strip_suffix('s').unwrap_or(text).parse().ok()?;
    (0.0..=LONGEST_WAIT.0)
        .contains(&number)
        .then_some(Seconds(number))
}

fn chord(names: &str) -> Option<Pressed> {
    let join = |all: Pressed, name| Some(all | named(name)?);
    key(names).or_else(|| names.split('+').try_fold(Pressed::default(), join))
}

fn named(name: &str) -> Option<Pressed> {
    match ALIASES.iter().find(|(alias, _)| *alias == name) {
        Some((_, meaning)) => chord(meaning),
        None => key(name).or_else(|| joystick(name)),
    }
}

fn typed(character: char) -> Option<Pressed> {
    let shifted = SHIFTED
        .split(' ')
        .find_map(|pair| pair.strip_prefix(character));
    match (character, shifted) {
        (' ', _) => key("space"),
        ('\n' | '\r', _) => key("return"),
        (_, Some(plain)) => Some(key("shift")? | key(plain)?),
        _ => key(&character.to_ascii_lowercase().to_string()),
    }
}

fn names(computer: Computer) -> impl Iterator<Item = &'static str> {
    let matrix = match computer {
        Computer::C64 => &MATRIX,
        Computer::Vic20(_) => &VIC20_MATRIX,
    };
    matrix.iter().flat_map(|line| line.split(' '))
}

/// What is written on a key, by its number.
pub fn name(computer: Computer, number: u8) -> &'static str {
    names(computer).nth(number.into()).unwrap_or_default()
}

fn key(name: &str) -> Option<Pressed> {
    Some(Pressed {
        keys: 1 << names(Computer::C64).position(|known| known == name)?,
        ..Pressed::default()
    })
}

/// Most games read port 2, so a move is there unless it ends in 1.
fn joystick(name: &str) -> Option<Pressed> {
    let (name, port) = match name.strip_suffix('1') {
        Some(name) => (name, 0),
        None => (name.strip_suffix('2').unwrap_or(name), 1),
    };
    let mut pressed = Pressed::default();
    pressed.joysticks[port] = 1 << MOVES.iter().position(|&known| known == name)?;
    Some(pressed)
}
