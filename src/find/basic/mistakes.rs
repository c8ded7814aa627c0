//! Finds the mistakes in a BASIC program, also in lines that play never comes to.

use super::outline::{Outline, Statement};
use super::playthrough::{Playthrough, ProgramState, only};
use crate::basic::token;
use crate::machine::{BasicError, Message};

/// Statements that cannot be run alone: they wait, jump, or depend on what ran before.
const NEVER_RUN_ALONE: [u8; 9] = [
    token::GOSUB,
    token::INPUT,
    token::INPUT_FILE,
    token::LOAD,
    token::READ,
    token::RUN,
    token::SAVE,
    token::SYS,
    token::WAIT,
];

/// In order of line. `state` is the program after its set-up.
pub fn find(outline: &Outline, playthrough: &Playthrough, state: &ProgramState) -> Vec<BasicError> {
    let statements = &outline.statements;
    // What follows the start line of machine code need not be BASIC.
    let first = statements.iter().find(|first| !first.is(token::REM));
    if first.is_some_and(|first| first.is(token::SYS)) {
        return Vec::new();
    }
    let mut has_run = vec![false; statements.len()];
    playthrough
        .reached
        .iter()
        .for_each(|&at| has_run[at] = true);
    let mistake = |(statement, has_run): (&Statement, bool)| {
        if outline.jumps_nowhere(statement) {
            return Some(BasicError {
                message: Message::UndefinedStatement,
                line: statement.place.line,
            });
        }
        if has_run || NEVER_RUN_ALONE.iter().any(|&word| statement.is(word)) {
            return None;
        }
        let mut machine = state.machine.clone();
        machine.apply(&only(statement.place)).ok()?;
        machine
            .basic_error()
            .filter(|error| error.line == statement.place.line)
    };
    let mut mistakes: Vec<BasicError> = statements
        .iter()
        .zip(has_run)
        .filter_map(mistake)
        .chain(playthrough.error)
        .filter(is_in_the_text)
        .collect();
    mistakes.sort_by_key(|error| error.line);
    mistakes.dedup();
    mistakes
}

/// Whether an error would come whatever the variables held, and wherever the line was entered from.
fn is_in_the_text(error: &BasicError) -> bool {
    matches!(
        error.message,
        Message::Syntax | Message::UndefinedStatement | Message::TypeMismatch
    )
}
