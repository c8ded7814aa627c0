//! How listings write the characters that ASCII lacks.

use super::LineFault;
use crate::basic::token::PI;
use crate::hardware::petscii::{with_commodore, with_control, with_shift};

/// Each code's names, in lower case and without spaces or hyphens.
const NAMES: [(u8, &str); 44] = [
    (3, "stop runstop"),
    (5, "white wht"),
    (8, "dish disableshift lock"),
    (9, "ensh enableshift unlock"),
    (13, "return ret cr"),
    (14, "swlc lowercase lower"),
    (17, "down dn cursordown crsrdown cd"),
    (18, "rvs rvon rvson reverseon reverse revon"),
    (19, "home hom clrhome"),
    (20, "del delete"),
    (27, "esc escape"),
    (28, "red"),
    (29, "right rght rt cursorright crsrright"),
    (30, "green grn"),
    (31, "blue blu"),
    (32, "space spaces spc"),
    (34, "quote"),
    (42, "asterisk"),
    (92, "pound"),
    (94, "uparrow arrowup"),
    (95, "leftarrow arrowleft backarrow"),
    (129, "orange orng org"),
    (141, "sret"),
    (142, "swuc uppercase upper"),
    (144, "black blk"),
    (145, "up cursorup crsrup cu"),
    (146, "off rvof rvsoff reverseoff revoff"),
    (147, "clr clear cls clearscreen"),
    (148, "inst insert ins"),
    (149, "brown brn"),
    (150, "pink lred ltred lightred"),
    (151, "gry1 gray1 grey1 darkgray darkgrey dkgray dkgrey"),
    (
        152,
        "gry2 gray2 grey2 gray grey mediumgray mediumgrey medgray",
    ),
    (153, "lgrn ltgreen lightgreen"),
    (154, "lblu ltblue lightblue"),
    (155, "gry3 gray3 grey3 lightgray lightgrey ltgray ltgrey"),
    (156, "purple pur"),
    (157, "left lft cursorleft crsrleft cl"),
    (158, "yellow yel"),
    (159, "cyan cyn"),
    (160, "sspace"),
    (PI, "pi"),
    (43, "plus"),
    (45, "minus"),
];
const FUNCTION_KEYS: [&str; 8] = ["f1", "f3", "f5", "f7", "f2", "f4", "f6", "f8"];
const F1: u8 = 133;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keystroke {
    Code(u8),
    /// Shifted or not, as the listing has it.
    Capital(u8),
}

impl Keystroke {
    pub fn of(character: char) -> Result<Self, LineFault> {
        Ok(Self::Code(match character {
            'A'..='Z' => return Ok(Self::Capital(character as u8)),
            ' '..='_' | 'a'..='z' => character.to_ascii_uppercase() as u8,
            '£' => b'\\',
            '↑' => b'^',
            '←' => b'_',
            'π' | '~' => PI,
            '─' => 0xC0,
            '|' | '│' => 0xDD,
            '♠' => 0xC1,
            '●' => 0xD1,
            '♥' => 0xD3,
            '○' => 0xD7,
            '♣' => 0xD8,
            '♦' => 0xDA,
            // What word processors and scanners make of plain characters.
            '“' | '”' => b'"',
            '‘' | '’' | '`' => b'\'',
            '–' | '—' | '−' => b'-',
            '\t' | '\u{A0}' => b' ',
            char::REPLACEMENT_CHARACTER => return Err(LineFault::Encoding),
            _ => return Err(LineFault::Character(character)),
        }))
    }

    /// `shift` is added to a capital.
    pub fn code(self, shift: u8) -> u8 {
        match self {
            Self::Code(code) => code,
            Self::Capital(letter) => letter | shift,
        }
    }
}

/// A key, and how often it is pressed.
type Presses = Result<(Keystroke, u8), LineFault>;

/// The code that `text` starts with, if any, and its length.
pub fn leading(text: &str) -> Option<(Presses, usize)> {
    let (open, close, modifier) = if text.starts_with('{') {
        ("{", "}", "")
    } else if text.starts_with("[<") {
        // COMPUTE!'s sign for the Commodore key.
        ("[<", ">]", "cbm ")
    } else {
        return None;
    };
    let rest = &text[open.len()..];
    let Some((inside, _)) = rest[..rest.floor_char_boundary(40)].split_once(close) else {
        return modifier
            .is_empty()
            .then_some((Err(LineFault::OpenBrace), open.len()));
    };
    let presses = presses(inside.trim(), modifier).filter(|&(key, _)| key != Keystroke::Code(0));
    (presses.is_some() || modifier.is_empty()).then(|| {
        let unknown = || LineFault::UnknownCode(inside.to_owned());
        (
            presses.ok_or_else(unknown),
            open.len() + inside.len() + close.len(),
        )
    })
}

/// `down`, `down*3` or `3 down`.
fn presses(text: &str, modifier: &str) -> Option<(Keystroke, u8)> {
    let after = || {
        text.rsplit_once('*')
            .and_then(|(name, count)| Some((name, count.trim().parse().ok()?)))
    };
    let before = || {
        text.split_once(' ')
            .and_then(|(count, name)| Some((name, count.parse().ok()?)))
    };
    let repeated = after().or_else(before);
    let (name, count) = repeated.unwrap_or((text, 1));
    let name = format!("{modifier}{}", name.trim());
    let key = match (repeated, only_character(&name)) {
        (Some(_), Some(character)) => Keystroke::of(character).ok()?,
        // A letter alone is COMPUTE!'s way to write it with Control.
        (None, Some(letter @ 'A'..='Z')) => Keystroke::Code(with_control(letter as u8)?),
        _ => Keystroke::Code(code(&name.to_lowercase())?),
    };
    Some((key, count))
}

fn code(name: &str) -> Option<u8> {
    let modified = |prefixes: &[&str]| {
        prefixes.iter().find_map(|prefix| {
            let rest = name.strip_prefix(prefix)?;
            let key = rest
                .strip_prefix([' ', '-', '+'])
                .filter(|key| !key.is_empty())
                .unwrap_or(rest)
                .trim();
            only_character(key)
                .map_or_else(|| named(key), |key| Some(Keystroke::of(key).ok()?.code(0)))
        })
    };
    name.parse()
        .ok()
        .or_else(|| u8::from_str_radix(name.strip_prefix('$')?, 16).ok())
        .or_else(|| named(name))
        .or_else(|| changed(modified(&["shift", "shft", "sh"])?, with_shift))
        .or_else(|| {
            changed(
                modified(&["commodore", "cbm", "cmd", "cm", "c="])?,
                with_commodore,
            )
        })
        .or_else(|| with_control(modified(&["control", "ctrl", "ct"])?))
}

fn named(name: &str) -> Option<u8> {
    let name = name.replace([' ', '-', '_', '.', '/'], "");
    let function_keys = (F1..).zip(FUNCTION_KEYS);
    let mut all = NAMES.into_iter().chain(function_keys);
    all.find(|(_, names)| names.split(' ').any(|known| known == name))
        .map(|(code, _)| code)
}

fn only_character(text: &str) -> Option<char> {
    text.parse().ok()
}

/// What a key types with Shift or Commodore, if that is something else. BASIC has its own code for π.
fn changed(key: u8, modifier: fn(u8) -> u8) -> Option<u8> {
    match modifier(key) {
        _ if key == b'^' => Some(PI),
        code => (code != key).then_some(code),
    }
}
