//! A BASIC program that has been through its set-up, so that any of its lines can be entered.

use std::collections::{BTreeSet, HashMap};

use super::mistakes;
use super::outline::Outline;
use super::pokes::Pokes;
use super::rehearsal::{Rehearsal, Scene, only};
use super::routines::{self, Span};
use super::take::{TRIAL, Take};
use crate::album::Tune;
use crate::basic::token;
use crate::machine::BasicError;
use crate::recipe::{Passage, PassageEnd, Place};
use crate::time::Seconds;

/// No more of a program's routines are tried.
pub const MOST_ROUTINES: usize = 100;

pub struct Stage<'a> {
    outline: &'a Outline,
    model: &'a Tune,
    /// The statements that poke the sound chip.
    pub pokes: BTreeSet<usize>,
    pub routines: Vec<Span>,
    /// How many more routines there are, past the limit.
    pub untried: usize,
    pub mistakes: Vec<BasicError>,
    /// For a statement, the nearest that the program came: itself, its IF, or a jump to it.
    approaches: HashMap<usize, usize>,
    /// The machine at each routine's approach.
    arrivals: HashMap<Place, Scene>,
    /// After set-up, and before it.
    elsewhere: Vec<Scene>,
}

impl<'a> Stage<'a> {
    /// `opening` is about to run the program, with keys being pressed.
    pub fn new(opening: Scene, outline: &'a Outline, known: &Pokes, model: &'a Tune) -> Self {
        let place = |at: usize| outline.statements[at].place;
        let rehearsal = Rehearsal::of(opening.clone(), outline);
        let ends = [
            rehearsal.furthest(outline),
            rehearsal.reached.first().copied(),
        ];
        let ends: Vec<Place> = ends.into_iter().flatten().map(place).collect();
        let reached: BTreeSet<usize> = rehearsal.reached.iter().copied().collect();
        let scenes = opening.clone().at_each(ends.iter().copied());
        let define = |end: &Place| {
            let is_fresh = Some(end) == ends.last();
            let missed = (known.definitions.iter()).filter(|at| is_fresh || !reached.contains(at));
            scenes
                .get(end)?
                .clone()
                .after(missed.map(|&at| only(place(at))))
        };
        let elsewhere: Vec<Scene> = ends.iter().filter_map(define).collect();

        let mistakes = mistakes::find(outline, &rehearsal, elsewhere.first().unwrap_or(&opening));
        let mut pokes = rehearsal.pokes;
        pokes.extend(known.addresses.keys());
        let writes = |scene: &Scene, at: usize| {
            let mut machine = scene.machine.clone();
            machine.apply(&only(place(at))).is_ok() && machine.take_writes().next().is_some()
        };
        let probed: Vec<usize> = (0..outline.statements.len())
            .filter(|at| outline.statements[*at].is(token::POKE))
            .filter(|at| !pokes.contains(at) && !reached.contains(at))
            .filter(|&at| elsewhere.first().is_some_and(|scene| writes(scene, at)))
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
                (outline.targets(at).chain([at]))
                    .filter(|it| !reached.contains(it))
                    .map(move |it| (it, head))
            })
            .chain(reached.iter().map(|&at| (at, at)))
            .collect();
        let starts = (routines.iter()).filter_map(|span| approaches.get(span.start()).copied());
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
    pub fn enter(&self, span: &Span, hold: Seconds) -> Option<Take> {
        let passage = passage(self.outline, span);
        let approach = self.approaches.get(span.start());
        let arrival =
            approach.and_then(|&at| self.arrivals.get(&self.outline.statements[at].place));
        let take = |scene: Scene| Take::of(scene, passage, hold, self.model);
        let hushed = |scene: &Scene| {
            let steps = (scene.registers.hush().into_iter()).chain(scene.registers.turn_up());
            take(scene.clone().after(steps)?)
        };
        // Where the program came by itself, the volume is as it meant it to be.
        let arrived = |scene: &Scene| take(scene.clone().after(scene.registers.hush())?);
        let scenes = || arrival.into_iter().chain(&self.elsewhere);
        let (from_silence, tries) = match arrival {
            Some(scene) if approach == Some(span.start()) => (arrived(scene), 1),
            _ => (scenes().find_map(hushed), usize::MAX),
        };
        from_silence.or_else(|| scenes().take(tries).find_map(|scene| take(scene.clone())))
    }
}

/// From the first of the statements, for as long as control stays among them.
pub fn passage(outline: &Outline, span: &Span) -> Passage {
    let [first, last] = [span.start(), span.end()].map(|&at| outline.statements[at].place);
    Passage {
        from: Some(first),
        end: PassageEnd::Outside(first.address, last.address),
        longest: TRIAL,
    }
}
