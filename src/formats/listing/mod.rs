//! A BASIC program as text, which is entered line by line as if it were typed.

mod codes;
mod typing;

use std::collections::BTreeMap;

use crate::basic::token::{self, DATA, EQUAL, GO, LAST_LINE_NUMBER, NEW, REM};
use crate::hardware::Computer;
use crate::media::{Name, Program};
use typing::Case;

/// In bytes: the largest program, with a code in braces for every other byte, in UTF-16.
const LARGEST_TEXT: usize = 1 << 20;
/// The bytes within which a binary file shows itself by a zero.
const GLANCE: usize = 4096;
/// In tokens. The machine counts a line, with its link, number and end, in one byte.
const LONGEST_LINE: usize = 250;
/// The numbered lines by which a listing is told from other text.
const SAMPLE: usize = 50;
/// Those within which one must be BASIC beyond doubt, since a program can begin with pages of `DATA`.
const SEARCH: usize = 2000;
/// The lines that may stand above even the shortest listing.
const TITLE: usize = 10;
/// The marks of CBM prg Studio, petcat and other tools, and the fences of Markdown.
const COMMENTS: [&str; 6] = ["!-", ";", "#", "//", "'", "```"];
/// What is copied from the screen along with a listing.
const PROMPTS: [&str; 3] = ["list", "ready.", "run"];

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ListingError {
    #[error("line {row} of the file{}: {fault}", number.map(|number| format!(" (BASIC line {number})")).unwrap_or_default())]
    Line {
        row: usize,
        number: Option<u16>,
        fault: LineFault,
    },
    #[error("the program takes {0} bytes, and a C64 has room for {room}", room = Computer::C64.basic_room())]
    TooLarge(usize),
    #[error("the listing is larger than the limit of {} MiB", LARGEST_TEXT >> 20)]
    TooMuchText,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LineFault {
    #[error("it has no line number; if it continues the line above, join the two")]
    Unnumbered,
    #[error(
        "it seems to continue the line above, and not to begin with its own number; join the two"
    )]
    Wrapped,
    #[error("its number is above {LAST_LINE_NUMBER}")]
    NumberTooHigh,
    #[error("it is longer than the {LONGEST_LINE} bytes that BASIC can hold")]
    TooLong,
    #[error("{{{0}}} is not a known control code")]
    UnknownCode(String),
    #[error("a {{ is not closed")]
    OpenBrace,
    #[error("a Commodore has no character {0:?}")]
    Character(char),
    #[error("it is not valid UTF-8; save the file as that")]
    Encoding,
}

/// A line of the file that is neither blank nor a comment.
struct TextLine<'a> {
    /// From 1.
    place: usize,
    digits: &'a str,
    text: &'a str,
}

/// `None` if the file is of another type.
pub fn parse(file: &[u8]) -> Option<Result<Program, ListingError>> {
    let decode = |most: usize| encoding_rs::UTF_8.decode(&file[..file.len().min(most)]).0;
    if decode(GLANCE).contains('\0') {
        return None;
    }
    let text = decode(LARGEST_TEXT);
    // DOS ends a file with Ctrl-Z.
    let text = text.trim_end_matches('\x1A').replace("\r\n", "\n");
    let rows = rows(&text);
    let (title, body) = rows.split_at(rows.iter().position(starts_the_listing)?);
    is_listing(title, body).then(|| {
        if file.len() > LARGEST_TEXT {
            return Err(ListingError::TooMuchText);
        }
        enter(
            body,
            petcat_address(&text).unwrap_or(Computer::C64.basic_start()),
        )
    })
}

fn rows(text: &str) -> Vec<TextLine<'_>> {
    let is_program = |(_, line): &(usize, &str)| {
        !line.is_empty()
            && !COMMENTS.iter().any(|mark| line.starts_with(mark))
            && !PROMPTS
                .iter()
                .any(|prompt| line.eq_ignore_ascii_case(prompt))
    };
    let lines = (1..)
        .zip(text.split(['\n', '\r']).map(str::trim))
        .filter(is_program);
    lines
        .map(|(place, line)| {
            let text = line.trim_start_matches(|c: char| c.is_ascii_digit());
            TextLine {
                place,
                digits: &line[..line.len() - text.len()],
                text: text.trim_start(),
            }
        })
        .collect()
}

/// A title can begin with a number too, as `3D Maze` and `64 Doodler` do.
fn starts_the_listing(row: &TextLine) -> bool {
    // A line with a mistyped keyword is still the program's.
    let has_syntax = row.text.contains(['"', '=', '$', ';'])
        || row.text.split(',').count() > 1 && row.text.split(' ').count() < 3;
    !row.digits.is_empty()
        && (has_syntax
            || token::leading_keyword(row.text.to_ascii_uppercase().as_bytes()).is_some()
                && likeness(row) > Likeness::Prose)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Prose,
    /// English as well as BASIC, like `3 End`.
    Possible,
    Sure,
}

fn likeness(row: &TextLine) -> Likeness {
    let tokens = typing::sketch(row.text);
    let start = tokens.iter().position(|byte| !b": ".contains(byte));
    let statement = &tokens[start.unwrap_or(tokens.len())..];
    let code = statement
        .split(|&byte| byte == b':' || byte == b'"')
        .next()
        .unwrap_or_default();
    let has_words = code
        .windows(3)
        .any(|three| matches!(three, [b'A'..=b'Z', b' ', b'A'..=b'Z']));
    let has_values = statement
        .iter()
        .any(|byte| byte.is_ascii_digit() || [b'"', b'$', EQUAL].contains(byte));
    match code.first() {
        None if start.is_none() => Likeness::Possible,
        Some(&REM) if matches!(code.get(1), Some(b' ' | b'*')) => Likeness::Sure,
        Some(&(REM | DATA)) => Likeness::Possible,
        _ if has_words => Likeness::Prose,
        // These take nothing after them.
        Some(&(token::END | token::STOP | token::RETURN | token::CONT | NEW)) => Likeness::Possible,
        Some(&(token::END..=NEW | GO)) if has_values => Likeness::Sure,
        Some(&(token::END..=NEW)) => Likeness::Possible,
        Some(b'A'..=b'Z')
            if code.contains(&EQUAL)
                && statement
                    .iter()
                    .any(|byte| [token::POKE, token::SYS].contains(byte)) =>
        {
            Likeness::Sure
        }
        // An assignment, or a command of an extension such as Simons' BASIC.
        Some(b'A'..=b'Z') if code.contains(&EQUAL) || code.contains(&b',') => Likeness::Possible,
        _ => Likeness::Prose,
    }
}

/// A manual that quotes a few lines is not one.
fn is_listing(title: &[TextLine], body: &[TextLine]) -> bool {
    let numbered: Vec<_> = body.iter().filter(|row| !row.digits.is_empty()).collect();
    let sample: Vec<_> = numbered
        .iter()
        .take(SAMPLE)
        .map(|row| likeness(row))
        .collect();
    let prose = sample.iter().filter(|&&row| row == Likeness::Prose).count();
    title.len() <= TITLE.max(numbered.len())
        && body.len() <= 2 * numbered.len()
        && 2 * prose <= sample.len()
        && numbered
            .iter()
            .take(SEARCH)
            .any(|row| likeness(row) == Likeness::Sure)
}

/// petcat begins with a line like `;game.prg ==1001==`.
fn petcat_address(text: &str) -> Option<u16> {
    let header = text
        .trim_start()
        .strip_prefix(';')?
        .split(['\n', '\r'])
        .next()?;
    let address = u16::from_str_radix(header.split("==").nth(1)?, 16).ok()?;
    Computer::with_basic_at(address).map(Computer::basic_start)
}

/// Whether a row that begins with digits is the rest of the row above it, broken at a number.
fn is_wrapped(rows: &[TextLine], index: usize, is_entered: impl Fn(u16) -> bool) -> bool {
    let number = |row: &TextLine| row.digits.parse::<u64>().ok();
    let row = &rows[index];
    let (Some(own), Some(above)) = (number(row), rows[..index].last()) else {
        return false;
    };
    let below = rows.get(index + 1).and_then(number);
    let is_in_order = number(above) < Some(own)
        && below.is_none_or(|below| own <= below || Some(below) <= number(above));
    let above = typing::sketch(above.text);
    let is_unfinished = !above.contains(&REM)
        && matches!(
            above.last().copied(),
            Some(b',' | b'(' | token::GOTO | token::GOSUB | token::POKE | token::SYS | DATA)
                | Some(token::TAB..=token::LESS)
        );
    let tokens = typing::sketch(row.text);
    match tokens.first().copied() {
        Some(b',') => true,
        Some(b')' | b';' | token::TO | token::THEN..=token::LESS) => is_unfinished || !is_in_order,
        None if is_unfinished => !is_in_order || below.is_none(),
        None => !is_in_order && above.contains(&DATA) && !own.try_into().is_ok_and(is_entered),
        Some(token::END..=NEW | GO) => false,
        Some(b':') => is_unfinished && !is_in_order,
        Some(_) => is_unfinished && !is_in_order && !tokens.contains(&EQUAL),
    }
}

fn enter(rows: &[TextLine], address: u16) -> Result<Program, ListingError> {
    let case = Case::of(rows.iter().map(|row| row.text));
    let mut lines = BTreeMap::new();
    for (index, row) in rows.iter().enumerate() {
        if is_wrapped(rows, index, |number| lines.contains_key(&number)) {
            return Err(ListingError::Line {
                row: row.place,
                number: rows[index - 1].digits.parse().ok(),
                fault: LineFault::Wrapped,
            });
        }
        let number = row
            .digits
            .parse()
            .ok()
            .filter(|&number| number <= LAST_LINE_NUMBER);
        let error = |fault| ListingError::Line {
            row: row.place,
            number,
            fault,
        };
        let number = number.ok_or_else(|| {
            error(if row.digits.is_empty() {
                LineFault::Unnumbered
            } else {
                LineFault::NumberTooHigh
            })
        })?;
        lines.insert(number, typing::tokens(row.text, case).map_err(error)?);
    }
    let mut bytes = Vec::new();
    // A number alone deletes its line.
    for (number, tokens) in lines.iter().filter(|(_, tokens)| !tokens.is_empty()) {
        bytes.extend(
            [
                &address.to_le_bytes(),
                &number.to_le_bytes(),
                &tokens[..],
                &[0],
            ]
            .concat(),
        );
    }
    bytes.extend([0, 0]);
    if bytes.len() > Computer::C64.basic_room() {
        return Err(ListingError::TooLarge(bytes.len()));
    }
    token::relink(&mut bytes, address);
    Ok(Program {
        name: Name::default(),
        address,
        bytes: bytes.into(),
    })
}
