//! Gets a program past its intros, questions and menus, and keeps the moments worth searching.
//!
//! Wherever the program waits, keys and joystick moves are tried on clones of the machine. A clone
//! that runs code which no other has run, or that loads something, is explored in its turn.

mod actions;
mod coverage;
mod leg;
mod swaps;

use std::fmt;
use std::iter::successors;

pub use leg::{RunState, SoundTraits, transfers};
pub use swaps::FileLoad;

use crate::control::Control;
use crate::hardware::Hardware;
use crate::hardware::keys::Script;
use crate::listen::Audition;
use crate::machine::{Fault, Machine};
use crate::profile::FileSwap;
use crate::time::{Cycle, Seconds};
use leg::{LegReport, LegRunner};

/// With fewer new instructions, an action has done nothing.
const LEAST_NEW_CODE: usize = 2;
/// So many new instructions are a new scene.
const NEW_SCENE: usize = 300;
/// With so many bytes changed, and some new code, another program is in memory.
const NEW_PROGRAM: usize = 0x2000;
/// A program that has run so many instructions has probably come to its game.
const WHOLE_GAME: usize = 4000;
/// The merit of a branch is its new code, up to the first of these, and the second for a new program.
const CODE_MERIT: usize = 200;
const PROGRAM_MERIT: usize = 200;
/// A branch's merit is halved once so much has been spent on it.
const HALF_LIFE: Cycle = Cycle(4_000_000);
/// So many legs that end a program leave their code to be found again, since other keys may get through it.
const FORGIVEN_ENDS: usize = 2;
const MOST_BRANCHES: usize = 150;
const MOST_SOUNDS: usize = 40;
const MOST_LOADS: usize = 120;

/// How much an exploration may cost, in emulated cycles.
#[derive(Clone, Copy)]
pub struct Effort {
    /// Since the last new scene, program or driver. It is halved once the game seems to be reached.
    pub patience: Cycle,
    pub most: Cycle,
    /// Whether a title that stays silent is left alone for a while at the end.
    pub waits: bool,
}

/// A moment that is worth searching.
pub struct KeptMoment {
    pub state: RunState,
    /// The keys that lead to it, and that go on being pressed.
    pub keys: Script,
    /// The files that changed places on the way, if any did.
    pub swap: Option<FileSwap>,
    /// When a sound begins, shortly after `state`.
    pub onset: Option<Cycle>,
    pub sound: SoundTraits,
    /// The branch that goes on from here.
    branch: usize,
}

impl KeptMoment {
    /// Whether the program comes to it with no keys but the user's.
    pub fn is_unprompted(&self) -> bool {
        self.branch == 0 && self.swap.is_none()
    }
}

/// A stop on the way through a program.
pub struct Waypoint<'a> {
    pub machine: &'a Machine,
    /// The new instructions on the whole way here, and on its last leg.
    pub progress: usize,
    pub new_code: usize,
}

/// A moment at which the program waits, and what has been tried there.
struct Branch {
    state: RunState,
    keys: Script,
    parent: Option<usize>,
    /// The new code on the way here from the start.
    progress: usize,
    merit: usize,
    listens: bool,
    fault: Option<Fault>,
    actions_tried: usize,
    spent: Cycle,
}

impl Branch {
    /// Its keys, and then an action from its present moment on.
    fn keys_with(&self, action: &str, origin: Cycle) -> Option<Script> {
        let machine = &self.state.machine;
        let now = machine.clock().seconds(machine.now() - origin);
        // The margin keeps the press in the future, however the times are rounded.
        let at = now.max(self.keys.length()) + Seconds(0.02);
        self.keys.then_at(at, action).ok()
    }

    fn promise(&self) -> u64 {
        (self.merit as u64 * 1000 * HALF_LIFE.0) / (HALF_LIFE + self.spent).0
    }
}

/// All that was seen of one program.
pub struct Exploration<'a> {
    /// When the program was started.
    pub origin: Cycle,
    pub moments: Vec<KeptMoment>,
    pub spent: Cycle,
    pub loads: Vec<FileLoad>,
    branches: Vec<Branch>,
    forgiven: usize,
    runner: LegRunner<'a>,
}

/// Whether so much of memory has changed that it may hold another program.
pub fn is_refilled(before: &Machine, after: &Machine) -> bool {
    let bytes = before.ram().iter().zip(after.ram());
    bytes.filter(|(old, new)| old != new).count() >= NEW_PROGRAM
}

/// Explores a machine that is about to run its program. `keys` are pressed first.
pub fn explore<'a>(
    machine: Machine,
    hardware: &Hardware,
    keys: &Script,
    effort: Effort,
    control: &'a Control,
) -> Exploration<'a> {
    let mut exploration = Exploration {
        origin: machine.now(),
        moments: Vec::new(),
        spent: Cycle(0),
        loads: Vec::new(),
        branches: Vec::new(),
        forgiven: 0,
        runner: LegRunner::new(control),
    };
    let audition = Audition::new(hardware, machine.clock(), machine.now());
    let start = RunState::new(machine, audition);
    // The user's keys are followed to their end, whatever that takes.
    let most = effort.most + start.machine.clock().cycles(keys.length());
    exploration.go(start, keys.clone(), None, most);
    let mut news_at = exploration.spent;
    while exploration.spent < most
        && exploration.branches.len() < MOST_BRANCHES
        && !control.is_cancelled()
    {
        let patience =
            effort.patience.0 >> u32::from(exploration.runner.coverage.total() >= WHOLE_GAME);
        let Some((index, keys)) = exploration
            .next_action()
            .filter(|_| (exploration.spent - news_at).0 < patience)
        else {
            break;
        };
        let (state, before) = (exploration.branches[index].state.clone(), exploration.spent);
        if exploration.go(state, keys, Some(index), most - before) {
            news_at = exploration.spent;
        }
        exploration.branches[index].spent += exploration.spent - before;
    }
    if exploration.spent < most && effort.waits {
        exploration.wait_for_music(most - exploration.spent);
    }
    exploration.keep_last_moment();
    exploration
}

impl Exploration<'_> {
    /// The most promising branch, and its keys with its next action added.
    fn next_action(&mut self) -> Option<(usize, Script)> {
        loop {
            let open = self
                .branches
                .iter_mut()
                .enumerate()
                .filter(|(_, branch)| branch.merit > 0);
            let (index, branch) = open.max_by_key(|(_, branch)| branch.promise())?;
            let action = actions::action(branch.actions_tried);
            branch.actions_tried += 1;
            match action {
                None => branch.merit = 0,
                Some(action) if branch.listens || actions::is_wait(&action) => {
                    return Some((index, branch.keys_with(&action, self.origin)?));
                }
                Some(_) => {}
            }
        }
    }

    /// Runs a leg, and keeps what it finds. Says whether that is of much interest.
    fn go(
        &mut self,
        mut state: RunState,
        keys: Script,
        parent: Option<usize>,
        budget: Cycle,
    ) -> bool {
        state.machine.replace_keys(self.origin, &keys);
        let keys_end = self.origin + state.machine.clock().cycles(keys.length());
        let known_code = self.runner.coverage.total();
        let LegReport {
            new_code,
            has_loaded,
            listens,
            runs_own_code,
            sounds,
            loads,
            fault,
            cost,
        } = self.runner.run(&mut state, keys_end, budget);
        self.spent += cost;
        let before = parent.map(|parent| &self.branches[parent]);
        let is_new_program = before.is_none_or(|before| {
            (is_refilled(&before.state.machine, &state.machine) || has_loaded)
                && new_code >= LEAST_NEW_CODE
        });
        if new_code < LEAST_NEW_CODE && sounds.is_empty() && !is_new_program {
            return false;
        }
        let is_news = is_new_program && new_code * 4 >= NEW_SCENE
            || new_code >= NEW_SCENE
            || sounds.iter().any(|sound| sound.traits.is_new_driver);
        let branch = self.branches.len();
        let progress = before.map_or(0, |before| before.progress) + new_code;
        for (name, before) in loads {
            if self.loads.len() < MOST_LOADS {
                self.loads.push(FileLoad {
                    name,
                    before,
                    branch,
                });
            }
        }
        for sound in sounds {
            let room =
                self.moments.len() < MOST_SOUNDS || sound.traits.is_new_driver || parent.is_none();
            self.moments.extend(room.then(|| KeptMoment {
                state: sound.before,
                keys: keys.clone(),
                swap: None,
                onset: Some(sound.at),
                sound: sound.traits,
                branch,
            }));
        }
        let is_over = fault.is_some() || state.machine.is_at_prompt() && !runs_own_code;
        if is_over && parent.is_some() && self.forgiven < FORGIVEN_ENDS {
            self.forgiven += 1;
            self.runner.coverage.forget_since(known_code);
        }
        let merit = new_code.min(CODE_MERIT) + usize::from(is_new_program) * PROGRAM_MERIT;
        self.branches.push(Branch {
            state,
            keys,
            parent,
            progress,
            merit: if is_over { 0 } else { merit },
            listens,
            fault,
            actions_tried: 0,
            spent: Cycle(0),
        });
        if is_new_program {
            self.keep_moment(branch);
        }
        is_news
    }

    /// Leaves the last program that was reached alone, if it has played no music: many begin theirs
    /// only with a demonstration.
    fn wait_for_music(&mut self, budget: Cycle) {
        let way: Vec<_> = self.ancestry(self.furthest_from(0)).collect();
        let is_program = |&branch: &usize| {
            self.moments
                .iter()
                .any(|kept| kept.branch == branch && kept.onset.is_none())
        };
        let is_open = |&branch: &usize| self.branches[branch].merit > 0;
        let programs: Vec<_> = way
            .into_iter()
            .filter(is_program)
            .filter(is_open)
            .take(2)
            .collect();
        for index in programs {
            let has_music = self
                .moments
                .iter()
                .any(|kept| kept.branch >= index && kept.sound.lasts);
            let branch = &self.branches[index];
            if let Some(keys) = branch
                .keys_with(actions::LONG_WAIT, self.origin)
                .filter(|_| !has_music)
            {
                self.go(branch.state.clone(), keys, Some(index), budget);
            }
        }
    }

    fn keep_moment(&mut self, branch: usize) {
        let Branch { state, keys, .. } = &self.branches[branch];
        let (state, keys) = (state.clone(), keys.clone());
        self.moments.push(KeptMoment {
            state,
            keys,
            swap: None,
            onset: None,
            sound: SoundTraits::default(),
            branch,
        });
    }

    fn keep_last_moment(&mut self) {
        let last = self.furthest_from(0);
        if !self
            .moments
            .iter()
            .any(|kept| kept.branch == last && kept.onset.is_none())
        {
            self.keep_moment(last);
        }
    }

    /// A branch, then its parent, and so on to the start.
    fn ancestry(&self, branch: usize) -> impl Iterator<Item = usize> {
        successors(Some(branch), |&branch| self.branches[branch].parent)
    }

    fn furthest_from(&self, branch: usize) -> usize {
        let later = (branch..self.branches.len())
            .filter(|&later| self.ancestry(later).any(|one| one == branch));
        later
            .max_by_key(|&later| self.branches[later].progress)
            .unwrap_or(branch)
    }

    /// The machine at each stop after a moment, on the way that leads furthest.
    pub fn aftermath(&self, moment: &KeptMoment) -> Vec<Waypoint<'_>> {
        let way = self.ancestry(self.furthest_from(moment.branch));
        let mut machines: Vec<_> = way
            .take_while(|&branch| branch >= moment.branch)
            .map(|branch| {
                let Branch {
                    state,
                    progress,
                    parent,
                    ..
                } = &self.branches[branch];
                let new_code = progress - parent.map_or(0, |parent| self.branches[parent].progress);
                Waypoint {
                    machine: &state.machine,
                    progress: *progress,
                    new_code,
                }
            })
            .collect();
        machines.reverse();
        machines
    }

    /// The words on the screen at the end of the way that leads furthest.
    pub fn screen(&self) -> Option<String> {
        self.branches[self.furthest_from(0)]
            .state
            .machine
            .text_screen()?
            .quote()
    }

    /// The fault that ended that way, if one did.
    pub fn obstacle(&self) -> Option<Fault> {
        let Branch { fault, state, .. } = &self.branches[self.furthest_from(0)];
        // A game may do without its high scores.
        let is_stuck =
            state.machine.is_at_prompt() || !self.branches[self.furthest_from(0)].listens;
        fault
            .clone()
            .or_else(|| state.machine.loading_trouble().filter(|_| is_stuck))
    }

    /// Whether any branch has loaded something after the program's start.
    pub fn has_loaded(&self) -> bool {
        self.branches
            .iter()
            .any(|branch| transfers(&branch.state.machine) > 0)
    }
}

/// What is said of it after the program's name.
impl fmt::Display for Exploration<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Branch {
            state,
            keys,
            progress,
            ..
        } = &self.branches[self.furthest_from(0)];
        let time = state
            .machine
            .clock()
            .seconds(state.machine.now() - self.origin);
        let (branches, millions) = (self.branches.len(), self.spent.0.div_ceil(1_000_000));
        write!(
            formatter,
            "was explored ({branches} branches, {millions} million cycles), "
        )?;
        write!(formatter, "as far as {time} and {progress} instructions")?;
        if !keys.is_empty() {
            write!(formatter, ", by the keys {}", keys.text())?;
        }
        if let Some(fault) = self.obstacle() {
            write!(formatter, ", where {fault}")?;
        }
        self.screen()
            .iter()
            .try_for_each(|screen| write!(formatter, "; the screen says \"{screen}\""))
    }
}
