//! A program as it lies in memory: linked lines in which each keyword is one byte.

pub const END: u8 = 0x80;
pub const FOR: u8 = 0x81;
pub const NEXT: u8 = 0x82;
pub const DATA: u8 = 0x83;
pub const INPUT_FILE: u8 = 0x84;
pub const INPUT: u8 = 0x85;
pub const DIM: u8 = 0x86;
pub const READ: u8 = 0x87;
pub const LET: u8 = 0x88;
pub const GOTO: u8 = 0x89;
pub const RUN: u8 = 0x8A;
pub const IF: u8 = 0x8B;
pub const RESTORE: u8 = 0x8C;
pub const GOSUB: u8 = 0x8D;
pub const RETURN: u8 = 0x8E;
pub const REM: u8 = 0x8F;
pub const STOP: u8 = 0x90;
pub const ON: u8 = 0x91;
pub const WAIT: u8 = 0x92;
pub const LOAD: u8 = 0x93;
pub const SAVE: u8 = 0x94;
pub const VERIFY: u8 = 0x95;
pub const DEF: u8 = 0x96;
pub const POKE: u8 = 0x97;
pub const PRINT_FILE: u8 = 0x98;
pub const PRINT: u8 = 0x99;
pub const CONT: u8 = 0x9A;
pub const LIST: u8 = 0x9B;
pub const CLR: u8 = 0x9C;
pub const CMD: u8 = 0x9D;
pub const SYS: u8 = 0x9E;
pub const OPEN: u8 = 0x9F;
pub const CLOSE: u8 = 0xA0;
pub const GET: u8 = 0xA1;
pub const NEW: u8 = 0xA2;
pub const TAB: u8 = 0xA3;
pub const TO: u8 = 0xA4;
pub const FN: u8 = 0xA5;
pub const SPC: u8 = 0xA6;
pub const THEN: u8 = 0xA7;
pub const NOT: u8 = 0xA8;
pub const STEP: u8 = 0xA9;
pub const PLUS: u8 = 0xAA;
pub const MINUS: u8 = 0xAB;
pub const TIMES: u8 = 0xAC;
pub const DIVIDE: u8 = 0xAD;
pub const POWER: u8 = 0xAE;
pub const AND: u8 = 0xAF;
pub const OR: u8 = 0xB0;
pub const GREATER: u8 = 0xB1;
pub const EQUAL: u8 = 0xB2;
pub const LESS: u8 = 0xB3;
pub const SGN: u8 = 0xB4;
pub const INT: u8 = 0xB5;
pub const ABS: u8 = 0xB6;
pub const USR: u8 = 0xB7;
pub const FRE: u8 = 0xB8;
pub const POS: u8 = 0xB9;
pub const SQR: u8 = 0xBA;
pub const RND: u8 = 0xBB;
pub const LOG: u8 = 0xBC;
pub const EXP: u8 = 0xBD;
pub const COS: u8 = 0xBE;
pub const SIN: u8 = 0xBF;
pub const TAN: u8 = 0xC0;
pub const ATN: u8 = 0xC1;
pub const PEEK: u8 = 0xC2;
pub const LEN: u8 = 0xC3;
pub const STR: u8 = 0xC4;
pub const VAL: u8 = 0xC5;
pub const ASC: u8 = 0xC6;
pub const CHR: u8 = 0xC7;
pub const LEFT: u8 = 0xC8;
pub const RIGHT: u8 = 0xC9;
pub const MID: u8 = 0xCA;
pub const GO: u8 = 0xCB;
pub const PI: u8 = 0xFF;

pub const LAST_LINE_NUMBER: u16 = 63_999;
/// Set in the code of a shifted letter.
pub const SHIFT: u8 = 0x80;

/// In the order of their tokens, from [`END`].
pub const KEYWORDS: [&str; 76] = [
    "END", "FOR", "NEXT", "DATA", "INPUT#", "INPUT", "DIM", "READ", "LET", "GOTO", "RUN", "IF",
    "RESTORE", "GOSUB", "RETURN", "REM", "STOP", "ON", "WAIT", "LOAD", "SAVE", "VERIFY", "DEF",
    "POKE", "PRINT#", "PRINT", "CONT", "LIST", "CLR", "CMD", "SYS", "OPEN", "CLOSE", "GET", "NEW",
    "TAB(", "TO", "FN", "SPC(", "THEN", "NOT", "STEP", "+", "-", "*", "/", "^", "AND", "OR", ">",
    "=", "<", "SGN", "INT", "ABS", "USR", "FRE", "POS", "SQR", "RND", "LOG", "EXP", "COS", "SIN",
    "TAN", "ATN", "PEEK", "LEN", "STR$", "VAL", "ASC", "CHR$", "LEFT$", "RIGHT$", "MID$", "GO",
];

pub fn keyword(token: u8) -> Option<&'static str> {
    KEYWORDS.get(usize::from(token.checked_sub(END)?)).copied()
}

/// Tokenises the PETSCII that follows a line's number, as the machine does when it is typed.
pub fn tokenise(mut text: &[u8]) -> Vec<u8> {
    let mut tokens = Vec::with_capacity(text.len());
    let mut in_data = false;
    while let Some((&first, rest)) = text.split_first() {
        let (token, length) = match first {
            b'"' => {
                let length = rest
                    .iter()
                    .position(|&byte| byte == b'"')
                    .map_or(text.len(), |end| end + 2);
                tokens.extend(&text[..length]);
                text = &text[length..];
                continue;
            }
            SHIFT.. if first != PI => {
                text = rest;
                continue;
            }
            _ if in_data => (first, 1),
            b'?' => (PRINT, 1),
            _ => leading_keyword(text).unwrap_or((first, 1)),
        };
        tokens.push(token);
        text = &text[length..];
        match token {
            REM => tokens.extend(std::mem::take(&mut text)),
            DATA => in_data = true,
            b':' => in_data = false,
            _ => {}
        }
    }
    tokens
}

/// The first keyword that fits, and the length that it takes. A shifted letter ends one early.
pub fn leading_keyword(text: &[u8]) -> Option<(u8, usize)> {
    KEYWORDS.iter().zip(END..).find_map(|(keyword, token)| {
        let same = keyword
            .bytes()
            .zip(text)
            .take_while(|(a, b)| a == *b)
            .count();
        match keyword.as_bytes()[same..] {
            [] => Some((token, same)),
            [next, _, ..] if same > 0 && text.get(same) == Some(&(next | SHIFT)) => {
                Some((token, same + 1))
            }
            _ => None,
        }
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line<'a> {
    /// Of its link, from the start of the program. The text is four bytes further on.
    pub offset: usize,
    pub number: u16,
    /// Without the closing zero.
    pub text: &'a [u8],
}

impl<'a> Line<'a> {
    /// What lies between colons, with its offset in the text. `THEN` does not divide a statement.
    pub fn statements(self) -> impl Iterator<Item = (usize, &'a [u8])> {
        let (mut quoted, mut remark, mut next) = (false, false, 0);
        let divides = move |&byte: &u8| {
            quoted ^= byte == b'"';
            remark |= byte == REM && !quoted;
            byte == b':' && !quoted && !remark
        };
        self.text.split(divides).map(move |statement| {
            let offset = next;
            next += statement.len() + 1;
            (offset, statement)
        })
    }
}

/// As after `LOAD`, a link only says whether there is a line: the zeros say where it ends.
pub fn lines(program: &[u8]) -> impl Iterator<Item = Line<'_>> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let [_, 1..=255, low, high, ref rest @ ..] = *program.get(offset..)? else {
            return None;
        };
        let line = Line {
            offset,
            number: u16::from_le_bytes([low, high]),
            text: &rest[..text_length(rest)?],
        };
        offset += line.text.len() + 5;
        Some(line)
    })
}

/// The length of a line's text. Its first byte never ends it, and packers hide a start line there.
fn text_length(text: &[u8]) -> Option<usize> {
    Some(1 + text.get(1..)?.iter().position(|&byte| byte == 0)?)
}

/// Whether bytes that lie at `start` begin with a line: a link to the next, a number, and text up to a zero.
pub fn is_basic(bytes: &[u8], start: u16) -> bool {
    let [low, high, _, _, ref rest @ ..] = *bytes else {
        return false;
    };
    let Some(length) = text_length(&rest[..rest.len().min(257)]) else {
        return false;
    };
    let (link, text) = (u16::from_le_bytes([low, high]), &rest[..length]);
    // Loading mends the links, so packers leave any value there, and some start elsewhere.
    let is_linked = usize::from(link) == usize::from(start) + 5 + text.len();
    let calls = |text: &[u8]| {
        let digits = text.iter().skip_while(|byte| b" (".contains(byte));
        digits.take_while(|byte| byte.is_ascii_digit()).count() > 2
    };
    is_linked && text != [0] || text.split(|&byte| byte == SYS).skip(1).any(calls)
}

/// Points each line at the next, for a program that lies at `address`.
pub fn relink(program: &mut [u8], address: u16) {
    let spans: Vec<_> = lines(program)
        .map(|line| (line.offset, line.offset + line.text.len() + 5))
        .collect();
    for (start, end) in spans {
        let link = address.wrapping_add(end as u16);
        program[start..start + 2].copy_from_slice(&link.to_le_bytes());
    }
}
