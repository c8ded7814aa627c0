//! What can be told of a BASIC program without running it: its statements, jumps and loops.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::basic::token;
use crate::recipe::Place;
use crate::text::from_petscii;

/// The keyboard's variables, and the joystick ports of both computers.
const CONTROLS: [u32; 10] = [197, 198, 203, 653, 56320, 56321, 37137, 37151, 37152, 145];
/// A remark names a sound from so many lines above it.
const REMARK_REACH: usize = 3;
const LONGEST_REMARK: usize = 40;

/// Statements, by their places in the outline.
pub type StatementRange = RangeInclusive<usize>;

/// A statement of a program. An IF ends with its THEN, and what follows is a statement of its own.
pub struct Statement {
    pub place: Place,
    /// Its line's position in the program.
    pub row: usize,
    /// With no spaces or quoted text, but for a REM's.
    pub code: Vec<u8>,
}

impl Statement {
    pub fn is(&self, keyword: u8) -> bool {
        self.code.first() == Some(&keyword)
    }

    pub fn is_assignment(&self) -> bool {
        self.is(token::LET) || self.code.first().is_some_and(u8::is_ascii_uppercase)
    }

    /// Whether the statement after it is never the next.
    pub fn leaves(&self) -> bool {
        use token::{END, GO, GOTO, RETURN, RUN, STOP};
        [GOTO, GO, RETURN, END, STOP, RUN]
            .iter()
            .any(|&keyword| self.is(keyword))
    }

    pub fn takes_input(&self) -> bool {
        let peeks_controls = self
            .code
            .split(|&byte| byte == token::PEEK)
            .skip(1)
            .any(|rest| {
                numbers(rest)
                    .next()
                    .is_some_and(|address| CONTROLS.contains(&address))
            });
        [token::GET, token::INPUT, token::WAIT]
            .iter()
            .any(|&keyword| self.is(keyword))
            || (peeks_controls && !self.is(token::REM))
    }

    /// The variables that it gives a value.
    pub fn sets(&self) -> impl Iterator<Item = &[u8]> {
        let count = match self.is(token::READ) {
            true => usize::MAX,
            false => usize::from(self.is_assignment() || self.is(token::FOR)),
        };
        names(&self.code).take(count)
    }

    pub fn mentions(&self, name: &[u8]) -> bool {
        !self.is(token::REM) && names(&self.code).any(|known| known == name)
    }

    /// The lines that it may jump to.
    fn targets(&self) -> impl Iterator<Item = u32> {
        let jumps = [token::GOTO, token::GOSUB, token::THEN, token::GO];
        let jump = self
            .code
            .iter()
            .position(|byte| jumps.contains(byte))
            .filter(|_| !self.is(token::REM) && !self.is(token::DATA));
        numbers(jump.map_or(&[], |at| &self.code[at..]))
    }
}

/// Whether the text of a REM is a magazine's checksum of its line, as in `:rem 252` or `:REM*7`.
fn is_checksum(remark: &[u8]) -> bool {
    let remark = remark.trim_ascii();
    let digits = remark.strip_prefix(b"*").unwrap_or(remark);
    (1..=3).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit)
}

fn words(code: &[u8]) -> impl Iterator<Item = &[u8]> {
    code.split(|byte| !byte.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
}

/// The names of the variables in some code, of which only two letters count.
pub fn names(code: &[u8]) -> impl Iterator<Item = &[u8]> {
    words(code)
        .filter(|word| word[0].is_ascii_alphabetic())
        .map(|word| &word[..word.len().min(2)])
}

pub fn numbers(code: &[u8]) -> impl Iterator<Item = u32> {
    words(code).filter_map(|word| str::from_utf8(word).ok()?.parse().ok())
}

pub struct Outline {
    pub statements: Vec<Statement>,
    /// Those of lines with no statement too.
    line_numbers: BTreeSet<u32>,
}

impl Outline {
    /// The outline of lines, each with its number, the address of its text, and that text.
    pub fn new<'a>(lines: impl Iterator<Item = (u16, u16, &'a [u8])>) -> Self {
        let (mut statements, mut line_numbers) = (Vec::new(), BTreeSet::new());
        for (row, (line, start, text)) in lines.enumerate() {
            line_numbers.insert(line.into());
            let (mut open, mut is_quoted) = (None::<Statement>, false);
            for (at, (address, &byte)) in (start..=u16::MAX).zip(text).enumerate() {
                is_quoted ^= byte == b'"';
                if is_quoted || byte == b' ' {
                    continue;
                } else if byte == b':' {
                    statements.extend(open.take());
                    continue;
                }
                if byte == token::REM && at > 0 && is_checksum(&text[at + 1..]) {
                    break;
                }
                let follows_then =
                    |statement: &mut Statement| statement.code.last() == Some(&token::THEN);
                statements.extend(
                    open.take_if(|statement| follows_then(statement) && !byte.is_ascii_digit()),
                );
                let statement = open.get_or_insert_with(|| Statement {
                    place: Place { line, address },
                    row,
                    code: Vec::new(),
                });
                if byte == token::REM {
                    statement.code.extend(&text[at..]);
                    break;
                }
                statement.code.push(byte);
            }
            statements.extend(open);
        }
        Self {
            statements,
            line_numbers,
        }
    }

    /// Whether a statement jumps to a line that the program does not have.
    pub fn jumps_nowhere(&self, statement: &Statement) -> bool {
        statement
            .targets()
            .any(|line| !self.line_numbers.contains(&line))
    }

    /// The statements that share a line with this one.
    pub fn line_of(&self, at: usize) -> StatementRange {
        let row = self.statements[at].row;
        let after = self
            .statements
            .partition_point(|statement| statement.row <= row);
        self.statements
            .partition_point(|statement| statement.row < row)..=after - 1
    }

    /// The statements of a range of lines, if it has any.
    pub fn lines(&self, lines: RangeInclusive<u16>) -> Option<StatementRange> {
        let is_within = |statement: &Statement| lines.contains(&statement.place.line);
        let first = self.statements.iter().position(is_within)?;
        Some(first..=self.statements.iter().rposition(is_within)?)
    }

    pub fn rows_between(&self, first: usize, last: usize) -> usize {
        self.statements[last]
            .row
            .saturating_sub(self.statements[first].row)
    }

    pub fn is_conditional(&self, at: usize) -> bool {
        (*self.line_of(at).start()..at).any(|earlier| self.statements[earlier].is(token::IF))
    }

    /// The statement that BASIC runs this one as a part of: itself, or the IF whose THEN it follows.
    pub fn head_of(&self, at: usize) -> usize {
        let leads_on =
            |&earlier: &usize| self.statements[earlier].code.last() == Some(&token::THEN);
        (*self.line_of(at).start()..at)
            .rev()
            .take_while(leads_on)
            .last()
            .unwrap_or(at)
    }

    pub fn targets(&self, at: usize) -> impl Iterator<Item = usize> {
        let first_of = |line| {
            self.statements
                .partition_point(|statement| u32::from(statement.place.line) < line)
        };
        self.statements[at]
            .targets()
            .map(first_of)
            .filter(|&target| target < self.statements.len())
    }

    /// Each FOR with the NEXT that closes it, and each jump back.
    pub fn loops(&self) -> Vec<StatementRange> {
        let (mut loops, mut open) = (Vec::new(), Vec::new());
        for (at, statement) in self.statements.iter().enumerate() {
            if statement.is(token::FOR) {
                open.push(at);
            } else if statement.is(token::NEXT) {
                for counter in statement.code.split(|&byte| byte == b',') {
                    let counts = |&start: &usize| {
                        names(counter)
                            .all(|name| self.statements[start].sets().any(|known| known == name))
                    };
                    if let Some(depth) = open.iter().rposition(counts) {
                        loops.push(open[depth]..=at);
                        // A NEXT after THEN leaves the loop open for another.
                        let is_early = self.is_conditional(at)
                            && self.statements[open[depth]].row != statement.row;
                        open.truncate(depth + usize::from(is_early));
                    }
                }
            } else if !statement.code.contains(&token::GOSUB) {
                loops.extend(
                    self.targets(at)
                        .filter(|&target| target <= at)
                        .map(|target| target..=at),
                );
            }
        }
        loops
    }

    /// The REM that ends the span's first line, or stands just above it, or else within it.
    pub fn remark(&self, span: &StatementRange) -> Option<String> {
        let (start, line) = (*span.start(), self.line_of(*span.start()));
        let is_near = |&at: &usize| {
            let is_alone = self.line_of(at) == (at..=at);
            self.rows_between(at, start) <= REMARK_REACH
                && (is_alone || !self.statements[at].is(token::REM))
                && !self.statements[at].leaves()
        };
        let above = (0..*line.start()).rev().take_while(is_near);
        let within = start..=*self.line_of(*span.end()).end();
        ([*line.end()].into_iter().chain(above).chain(within)).find_map(|at| {
            let text = from_petscii(self.statements[at].code.strip_prefix(&[token::REM])?);
            let text = text.to_lowercase();
            let text = match text.rsplit_once(":rem") {
                Some((words, rest)) if is_checksum(rest.as_bytes()) => words,
                _ => &text,
            };
            let text = text
                .trim_matches(|sign: char| !sign.is_ascii_alphanumeric() && !"()".contains(sign));
            let short: String = text.chars().take(LONGEST_REMARK).collect();
            (!short.is_empty()).then(|| short.trim_end().to_owned())
        })
    }
}
