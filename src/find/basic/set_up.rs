//! A BASIC program that has been through its set-up, so that any of its lines can be entered.

use std::collections::{BTreeSet, HashMap};

use super::mistakes;
use super::outline::{Outline, StatementRange};
use super::playthrough::{Playthrough, ProgramState, only};
use super::pokes::Pokes;
use super::routines;
use super::sound::{BasicSound, TRIAL};
use crate::album::Tune;
use crate::basic::token;
use crate::machine::BasicError;
use crate::recipe::{Passage, PassageEnd, Place};
use crate::time::Seconds;

/// No more of a program's routines are tried.
pub const MOST_ROUTINES: usize = 100;

pub struct SetUpProgram<'a> {
    outline: &'a Outline,
    model: &'a Tune,
    /// The statements that poke the sound chip.
    pub pokes: BTreeSet<usize>,
    pub routines: Vec<StatementRange>,
    /// How many more routines there are, past the limit.
    pub untried: usize,
    pub mistakes: Vec<BasicError>,
    /// For a statement, the nearest that the program came: itself, its IF, or a jump to it.
    approaches: HashMap<usize, usize>,
    /// The machine at each routine's approach.
    arrivals: HashMap<Place, ProgramState>,
    /// After set-up, and before it.
    elsewhere: Vec<ProgramState>,
}

impl<'a> SetUpProgram<'a> {
    /// Plays a program through its set-up. `opening` is about to run the program, with keys being pressed.
    pub fn new(
        opening: ProgramState,
        outline: &'a Outline,
        known: &Pokes,
        model: &'a Tune,
    ) -> Self {
        let place = |at: usize| outline.statements[at].place;
        let playthrough = Playthrough::of(opening.clone(), outline);
        let ends = [
            playthrough.furthest(outline),
            playthrough.reached.first().copied(),
        ];
        let ends: Vec<Place> = ends.into_iter().flatten().map(place).collect();
        let reached: BTreeSet<usize> = playthrough.reached.iter().copied().collect();
        let states = opening.clone().at_each(ends.iter().copied());
        let define = |end: &Place| {
            let is_fresh = Some(end) == ends.last();
            let missed = known
                .definitions
                .iter()
                .filter(|at| is_fresh || !reached.contains(at));
            states
                .get(end)?
                .clone()
                .after(missed.map(|&at| only(place(at))))
        };
        let elsewhere: Vec<ProgramState> = ends.iter().filter_map(define).collect();

        let mistakes = mistakes::find(outline, &playthrough, elsewhere.first().unwrap_or(&opening));
        let mut pokes = playthrough.pokes;
        pokes.extend(known.addresses.keys());
        let writes = |state: &ProgramState, at: usize| {
            let mut machine = state.machine.clone();
            machine.apply(&only(place(at))).is_ok() && machine.take_writes().next().is_some()
        };
        let probed: Vec<usize> = (0..outline.statements.len())
            .filter(|at| outline.statements[*at].is(token::POKE))
            .filter(|at| !pokes.contains(at) && !reached.contains(at))
            .filter(|&at| elsewhere.first().is_some_and(|state| writes(state, at)))
            .collect();
        pokes.extend(probed);

        let mut routines = routines::find(outline, &pokes);
        let untried = routines.len().saturating_sub(MOST_ROUTINES);
        routines.truncate(MOST_ROUTINES);
        let approaches: HashMap<usize, usize> = (0..outline.statements.len())
            .rev()
            .filter(|&at| reached.contains(&outline.head_of(at)))
            .flat_map(|at| {
                let head = outline.head_of(at);
                outline
                    .targets(at)
                    .chain([at])
                    .filter(|target| !reached.contains(target))
                    .map(move |target| (target, head))
            })
            .chain(reached.iter().map(|&at| (at, at)))
            .collect();
        let starts = routines
            .iter()
            .filter_map(|span| approaches.get(span.start()).copied());
        Self {
            arrivals: opening.at_each(starts.map(place)),
            approaches,
            outline,
            model,
            pokes,
            routines,
            untried,
            mistakes,
            elsewhere,
        }
    }

    /// Tries the lines from silence, and then over what was sounding, since some only bend a note.
    pub fn enter(&self, span: &StatementRange, hold: Seconds) -> Option<BasicSound> {
        let passage = passage(self.outline, span);
        let approach = self.approaches.get(span.start());
        let arrival =
            approach.and_then(|&at| self.arrivals.get(&self.outline.statements[at].place));
        let play = |state: ProgramState| BasicSound::of(state, passage, hold, self.model);
        let hushed = |state: &ProgramState| {
            let steps = state
                .registers
                .hush()
                .into_iter()
                .chain(state.registers.turn_up());
            play(state.clone().after(steps)?)
        };
        // Where the program came by itself, the volume is as it meant it to be.
        let arrived = |state: &ProgramState| play(state.clone().after(state.registers.hush())?);
        let states = || arrival.into_iter().chain(&self.elsewhere);
        let (from_silence, tries) = match arrival {
            Some(state) if approach == Some(span.start()) => (arrived(state), 1),
            _ => (states().find_map(hushed), usize::MAX),
        };
        from_silence.or_else(|| states().take(tries).find_map(|state| play(state.clone())))
    }
}

/// The passage from the first of the statements, for as long as control stays among them.
pub fn passage(outline: &Outline, span: &StatementRange) -> Passage {
    let [first, last] = [span.start(), span.end()].map(|&at| outline.statements[at].place);
    Passage {
        from: Some(first),
        end: PassageEnd::Outside(first.address, last.address),
        longest: TRIAL,
    }
}
