//! Groups the statements that poke the sound chip into the stretches that each make one sound.

use std::collections::{BTreeSet, HashMap};

use super::outline::{Outline, Statement, StatementRange};
use crate::basic::token;

/// Pokes belong together across so many lines that have none.
const WIDEST_GAP: usize = 3;
/// A loop of so few lines is the sound's own, and so is a longer one that reads its notes.
const SHORT_LOOP: usize = 4;
const READING_LOOP: usize = 30;
/// A call plays a note of its own if so few statements before it set one.
const ARGUMENTS: usize = 4;

/// The routines that the POKEs belong to, in the program's order. Where one runs on into another, they end together.
pub fn find(outline: &Outline, pokes: &BTreeSet<usize>) -> Vec<StatementRange> {
    let direct = Grouping::new(outline, pokes).routines();
    let calls = (0..outline.statements.len()).filter(|&at| plays_through(outline, at, &direct));
    Grouping::new(outline, &calls.chain(pokes.iter().copied()).collect()).routines()
}

/// Whether this is a GOSUB to a sound, with a value for it.
fn plays_through(outline: &Outline, at: usize, routines: &[StatementRange]) -> bool {
    let statements = &outline.statements;
    let callee = outline
        .targets(at)
        .next()
        .filter(|_| statements[at].is(token::GOSUB))
        .and_then(|target| routines.iter().find(|span| span.contains(&target)));
    callee.is_some_and(|callee| {
        let before = statements[at.saturating_sub(ARGUMENTS)..at].iter();
        before.flat_map(Statement::sets).any(|name| {
            statements[callee.clone()]
                .iter()
                .any(|statement| statement.mentions(name))
        })
    })
}

struct Grouping<'a> {
    outline: &'a Outline,
    sounds: &'a BTreeSet<usize>,
    /// The statements that jump to each one.
    sources: HashMap<usize, Vec<usize>>,
}

impl<'a> Grouping<'a> {
    fn new(outline: &'a Outline, sounds: &'a BTreeSet<usize>) -> Self {
        let mut sources: HashMap<_, Vec<_>> = HashMap::new();
        for at in 0..outline.statements.len() {
            outline
                .targets(at)
                .for_each(|target| sources.entry(target).or_default().push(at));
        }
        Self {
            outline,
            sounds,
            sources,
        }
    }

    fn routines(&self) -> Vec<StatementRange> {
        let mut spans: Vec<StatementRange> = self
            .sounds
            .iter()
            .map(|&at| self.clause(at))
            .chain(
                self.outline
                    .loops()
                    .into_iter()
                    .filter(|span| self.is_sounds_own(span)),
            )
            .collect();
        spans.sort_by_key(|span| (*span.start(), usize::MAX - span.end()));
        let mut apart: Vec<StatementRange> = Vec::new();
        for span in spans {
            match apart.last_mut() {
                Some(last) if span.start() <= last.end() => {
                    *last = *last.start()..=*span.end().max(last.end());
                }
                _ => apart.push(span),
            }
        }
        let mut routines: Vec<StatementRange> = Vec::new();
        for span in apart.into_iter().rev() {
            let next = routines.last().filter(|next| self.runs_into(&span, next));
            let whole = *span.start()..=*next.unwrap_or(&span).end();
            if next.is_some_and(|next| !self.is_entered(*span.end() + 1..=*next.start(), &whole)) {
                routines.pop();
            }
            routines.push(whole);
        }
        let widened =
            |span: &StatementRange| self.lead_in(*span.start())..=self.lead_out(*span.end());
        routines.iter().rev().map(widened).collect()
    }

    /// From the THEN before a statement, or the start of its line, to the last that need not wait.
    fn clause(&self, at: usize) -> StatementRange {
        let (statements, line) = (&self.outline.statements, self.outline.line_of(at));
        let opens = |statement: &Statement| statement.is(token::IF) || statement.takes_input();
        let closes = |statement: &Statement| statement.leaves() || statement.takes_input();
        let start = (*line.start()..at).rfind(|&other| opens(&statements[other]));
        let end = (at + 1..=*line.end()).find(|&other| closes(&statements[other]));
        start.map_or(*line.start(), |place| place + 1)..=end.map_or(*line.end(), |place| place - 1)
    }

    /// As against a game's loop, which a sound is only a part of.
    fn is_sounds_own(&self, span: &StatementRange) -> bool {
        let lines = self.outline.rows_between(*span.start(), *span.end()) + 1;
        if lines > READING_LOOP {
            return false;
        }
        let body = &self.outline.statements[span.clone()];
        let sounding: BTreeSet<_> = self
            .sounds
            .range(span.clone())
            .map(|&at| self.outline.statements[at].row)
            .collect();
        !sounding.is_empty()
            && !body.iter().any(Statement::takes_input)
            && (lines <= SHORT_LOOP
                || lines <= 2 * sounding.len()
                || body.iter().any(|statement| statement.is(token::READ)))
    }

    fn runs_into(&self, span: &StatementRange, next: &StatementRange) -> bool {
        let (statements, end, start) = (&self.outline.statements, *span.end(), *next.start());
        let is_guarded = |at: usize| self.outline.is_conditional(at);
        let stops = |at: usize| {
            (statements[at].leaves() && !is_guarded(at)) || statements[at].takes_input()
        };
        self.outline.rows_between(end, start) <= WIDEST_GAP + 1
            && !is_guarded(*span.start())
            && !is_guarded(start)
            && !(end..start).any(stops)
    }

    /// Whether anything outside `whole` jumps to one of these statements.
    fn is_entered(&self, places: StatementRange, whole: &StatementRange) -> bool {
        places
            .filter_map(|at| self.sources.get(&at))
            .flatten()
            .any(|at| !whole.contains(at))
    }

    /// Takes in the lines just before, as far as they only set things up for the sound.
    fn lead_in(&self, start: usize) -> usize {
        let prepares = |at: usize| {
            let statement = &self.outline.statements[at];
            (statement.is_assignment() || statement.is(token::RESTORE) || statement.is(token::READ))
                && !statement.takes_input()
        };
        let mut first = start;
        while first > 0
            && !self.sources.contains_key(&first)
            && self.outline.rows_between(first, start) < WIDEST_GAP
            && *self.outline.line_of(first).start() == first
            && self.outline.line_of(first - 1).all(prepares)
        {
            first = *self.outline.line_of(first - 1).start();
        }
        first
    }

    /// Takes in a line that only waits.
    fn lead_out(&self, end: usize) -> usize {
        match self.outline.statements.get(end + 1..end + 3) {
            Some([first, second]) if first.is(token::FOR) && second.is(token::NEXT) => end + 2,
            _ => end,
        }
    }
}
