//! What Commodore's interpreter takes for each piece of work, in cycles.

/// What `basic.asm` really executes of each statement's time.
pub const STATEMENT_LOOP: u64 = 70;
/// A minute: far more than any statement that ends.
pub const LONGEST_STATEMENT: u64 = 60_000_000;

pub const STATEMENT: u64 = 130;
pub const NEW_LINE: u64 = 36;
pub const SPACE: u64 = 21;
pub const SKIPPED_BYTE: u64 = 23;

pub const VARIABLE: u64 = 230;
pub const VARIABLE_PASSED: u64 = 33;
pub const NAME_CHARACTER: u64 = 71;
pub const INTEGER_READ: u64 = 310;
pub const INTEGER_WRITTEN: u64 = 530;
pub const ARRAY_BYTE_MOVED: u64 = 17;
pub const SUBSCRIPT: u64 = 1850;
pub const ARRAY_PASSED: u64 = 86;
pub const ARRAY_BYTE_CLEARED: u64 = 12;
pub const BARE_POINT: u64 = 75;
pub const FIRST_DIGIT: u64 = 640;
pub const FURTHER_DIGIT: u64 = 1040;
pub const DECIMAL_PLACE: u64 = 2140;
pub const STRING_LITERAL: u64 = 170;
pub const BRACKETS: u64 = 350;
pub const TIME: u64 = 420;

pub const ADD: u64 = 870;
pub const SUBTRACT: u64 = 810;
pub const NEGATE: u64 = 420;
pub const MULTIPLY: u64 = 1740;
pub const DIVIDE: u64 = 2510;
pub const POWER: u64 = 42_500;
pub const COMPARE: u64 = 970;
pub const AND_OR: u64 = 1660;
pub const NOT: u64 = 917;
pub const JOIN: u64 = 1300;

pub const INT: u64 = 940;
pub const ABS_SGN: u64 = 480;
pub const PEEK: u64 = 1090;
pub const RND: u64 = 3660;
pub const RND_FROM_TIMERS: u64 = 1000;
pub const SQR: u64 = 48_000;
pub const EXP: u64 = 23_500;
pub const LOG: u64 = 20_900;
pub const SIN: u64 = 24_800;
pub const COS: u64 = 25_300;
pub const TAN: u64 = 47_600;
pub const ATN: u64 = 42_500;
pub const SIMPLE_FUNCTION: u64 = 1030;
pub const SUBSTRING: u64 = 3090;
pub const NUMBER_TO_TEXT: u64 = 7200;
pub const FN: u64 = 1000;
/// An estimate. A collection looks at every string once for each that it keeps.
pub const STRING_EXAMINED: u64 = 70;
pub const LONGEST_COLLECTION: u64 = LONGEST_STATEMENT / 4;

pub const ASSIGNMENT: u64 = 560;
pub const FOR: u64 = 1520;
pub const STEP: u64 = 400;
pub const POKE: u64 = 1410;
pub const IF: u64 = 500;
pub const GOTO: u64 = 100;
pub const GOSUB_OR_RETURN: u64 = 180;
pub const ON: u64 = 1020;
pub const LINE_DIGIT: u64 = 140;
pub const LINE_EXAMINED: u64 = 55;
pub const READ: u64 = 730;
pub const GET: u64 = 250;
/// GET's work on the key, beside that of the statement itself.
pub const KEY: u64 = 730;
pub const RESTORE: u64 = 70;
pub const SYS: u64 = 580;
pub const WAIT: u64 = 1900;
pub const WAIT_POLL: u64 = 17;
pub const PRINT: u64 = 270;
/// On top of the editor's own time.
pub const CHARACTER: u64 = 190;

/// The addition in NEXT shifts by the difference of the exponents: whole bytes first, then bits.
pub fn next(shift: u8) -> u64 {
    680 + 44 * u64::from(shift % 8) + 76 * u64::from(shift / 8)
}

pub fn number(text: &[u8]) -> u64 {
    let digits = |text: &[u8]| text.iter().filter(|byte| byte.is_ascii_digit()).count() as u64;
    let places = text.split(|&byte| byte == b'.').nth(1).map_or(0, digits);
    match digits(text) {
        0 => BARE_POINT,
        count => FIRST_DIGIT + (count - 1) * FURTHER_DIGIT + places * DECIMAL_PLACE,
    }
}
