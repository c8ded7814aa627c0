//! Plays a BASIC program with keys, to get through its set-up and see which statements it runs.

use std::collections::{BTreeSet, HashMap};

use super::outline::Outline;
use super::registers::PokedChip;
use crate::album::Tune;
use crate::basic::token;
use crate::hardware::keys::Script;
use crate::log::Write;
use crate::machine::{BasicError, Machine};
use crate::recipe::{Passage, PassageEnd, Place, Step};
use crate::time::{Cycle, Seconds};

pub const LONGEST: Seconds = Seconds(90.0);
/// It is over when nothing new has run for so long, or for less if the program is reading keys.
const STALE: Seconds = Seconds(45.0);
const STALE_AT_KEYS: Seconds = Seconds(10.0);
/// Pressed over and over: what most prompts accept, whether they want a key, a number or a word.
const ANSWERS: &str =
    "1{return}n{return}{space 0.3}5{return}y{return}{f1}{fire}{fire1}sp{return}10{return}";

pub fn answers() -> Script {
    let round = ANSWERS.parse::<Script>().unwrap_or_default().length();
    let rounds = (LONGEST.0 / round.0.max(1.0)) as usize;
    ANSWERS.repeat(rounds).parse().unwrap_or_default()
}

/// A machine, and the steps that bring a fresh one to the same state.
#[derive(Clone)]
pub struct ProgramState {
    pub machine: Machine,
    pub registers: PokedChip,
    pub steps: Vec<Step>,
    pub writes: Vec<Write>,
}

impl ProgramState {
    /// Where a tune's listening would start.
    pub fn of(tune: &Tune) -> Option<Self> {
        let mut performance = tune.perform(tune.standard).ok()?;
        performance.take_set_up();
        Some(Self {
            machine: performance.machine().clone(),
            registers: PokedChip::new(&tune.hardware),
            steps: tune.recipe.prepare.to_vec(),
            writes: Vec::new(),
        })
    }

    pub fn after(mut self, steps: impl IntoIterator<Item = Step>) -> Option<Self> {
        for step in steps {
            self.machine.apply(&step).ok()?;
            self.steps.push(step);
            self.collect();
        }
        Some(self)
    }

    /// Says whether there were writes.
    fn collect(&mut self) -> bool {
        let before = self.writes.len();
        for write in self.machine.take_writes() {
            self.registers.write(&write);
            self.writes.push(write);
        }
        self.writes.len() > before
    }

    /// Copies of the state as the program first comes to each of these statements.
    pub fn at_each(mut self, places: impl Iterator<Item = Place>) -> HashMap<Place, Self> {
        let mut wanted: HashMap<u16, Place> = places.map(|place| (place.address, place)).collect();
        let deadline = self.machine.now() + self.machine.clock().cycles(LONGEST);
        let mut states = HashMap::new();
        while !wanted.is_empty()
            && let Ok(Some(address)) = self.machine.next_statement(deadline)
        {
            self.collect();
            if let Some(place) = wanted.remove(&address) {
                let mut state = self.clone();
                state.steps.push(reach(place));
                states.insert(place, state);
            }
        }
        states
    }
}

pub fn reach(place: Place) -> Step {
    Step::Lines(Passage {
        from: None,
        end: PassageEnd::Before(place.address),
        longest: LONGEST,
    })
}

pub fn only(place: Place) -> Step {
    Step::Lines(Passage {
        from: Some(place),
        end: PassageEnd::Outside(place.address, place.address),
        longest: Seconds(0.5),
    })
}

/// Statements are given by their places in the outline.
#[derive(Default)]
pub struct Playthrough {
    /// In the order in which they first ran.
    pub reached: Vec<usize>,
    /// The POKEs that wrote to the sound chip.
    pub pokes: BTreeSet<usize>,
    /// The error that stopped the program.
    pub error: Option<BasicError>,
}

impl Playthrough {
    pub fn of(mut state: ProgramState, outline: &Outline) -> Self {
        let statements = &outline.statements;
        let (clock, start) = (state.machine.clock(), state.machine.now());
        let mut is_reached = vec![false; statements.len()];
        let (mut playthrough, mut last, mut has_begun) = (Self::default(), None, false);
        let mut deadline: Cycle = start + clock.cycles(STALE);
        // Once the program has stopped, the keys would edit it.
        while state.machine.now() < deadline && !(has_begun && state.machine.is_at_prompt()) {
            let address = match state
                .machine
                .next_statement(state.machine.now() + clock.frame())
            {
                Ok(Some(address)) => address,
                Ok(None) => continue,
                Err(_) => break,
            };
            has_begun = true;
            if state.collect() {
                playthrough
                    .pokes
                    .extend(last.filter(|&at: &usize| statements[at].is(token::POKE)));
            }
            last = statements
                .binary_search_by_key(&address, |statement| statement.place.address)
                .ok();
            let Some(at) = last else { continue };
            let now = state.machine.now();
            if !std::mem::replace(&mut is_reached[at], true) {
                playthrough.reached.push(at);
                deadline = (now + clock.cycles(STALE)).min(start + clock.cycles(LONGEST));
            } else if statements[at].takes_input() {
                deadline = deadline.min(now + clock.cycles(STALE_AT_KEYS));
            }
        }
        playthrough.error = state.machine.basic_error();
        playthrough
    }

    /// The last new statement before any that wipes the variables: set-up is over by then.
    pub fn furthest(&self, outline: &Outline) -> Option<usize> {
        let restarts = |&at: &usize| outline.statements[at].is(token::RUN);
        self.reached
            .iter()
            .copied()
            .find(restarts)
            .or(self.reached.last().copied())
    }
}
