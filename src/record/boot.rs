//! The one run of a program from its launch to its music, which profile matching and recording
//! both draw on.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use super::nudges::{self, PATIENCE};
use crate::album::{Source, Tune};
use crate::analysis::{NoOnset, Onset, find_onset};
use crate::control::Control;
use crate::hardware::keys::Script;
use crate::hardware::{Hardware, Roms};
use crate::machine::Performance;
use crate::recipe::{Delay, Launch, Step};
use crate::time::Seconds;

/// How long a program is given to unpack, where no sound says that it has.
const UNPACKING: Seconds = Seconds(20.0);
/// From the first sound to the space bar, which ends most crackers' intros.
const INTRO: Seconds = Seconds(5.0);

/// A tape has been loaded once it has hardly been read for so long.
const TAPE_REST: Seconds = Seconds(20.0);
/// How long a program that is taken raw has to begin its music, for its SIDs to be noticed.
const RAW_PATIENCE: Seconds = Seconds(3.0);

/// A program and what running it shows. Each thing is worked out once, when it is first asked for.
pub struct Boot {
    pub launch: Launch,
    /// The user's keys, which take the place of those that are tried.
    keys: Option<Script>,
    roms: Roms,
    /// Whether the user has said where the SIDs are, so that the launch has them.
    knows_sids: bool,
    first_sound: OnceLock<Result<FirstSound, NoRecording>>,
    checkpoints: OnceLock<Vec<Checkpoint>>,
}

/// When a program begins to sound.
pub struct FirstSound {
    pub onset: Onset,
    /// Only the keys that it took to get there.
    pub keys: Option<Script>,
}

/// Why a program gives no recording.
#[derive(Clone, Debug, thiserror::Error)]
pub enum NoRecording {
    #[error(transparent)]
    Stopped(NoOnset),
    #[error(
        "the program is silent for {after}, though space, fire, F1 and a few keys more were tried: {cause}"
    )]
    Silent { after: Seconds, cause: NoOnset },
    #[error("the program is silent for {after} with these keys: {cause}")]
    SilentWithKeys { after: Seconds, cause: NoOnset },
}

/// A moment of a program's run under the built-in ROMs, which every user can come to again.
pub struct Checkpoint {
    /// RAM at that moment, or at a fault that came before it.
    pub ram: Arc<[u8]>,
    has_faulted: bool,
}

/// The program from its start, as a tune.
pub fn running(launch: &Launch, keys: Option<&Script>, roms: &Roms) -> Tune {
    let mut recipe = launch.recipe(keys);
    recipe.roms = roms.clone();
    Tune {
        name: launch.name.clone().unwrap_or_default().to_string(),
        clock_assumed: launch.is_clock_assumed(),
        ..Tune::new(Source::Played, recipe, &launch.hardware, launch.standard)
    }
}

impl Boot {
    pub fn new(launch: Launch, keys: Option<&Script>, roms: &Roms) -> Self {
        Self {
            launch,
            keys: keys.cloned(),
            roms: roms.clone(),
            knows_sids: false,
            first_sound: OnceLock::new(),
            checkpoints: OnceLock::new(),
        }
    }

    /// Fits the further SIDs that the user names, in place of looking for them.
    pub fn with_further_sids(mut self, addresses: Option<&[u16]>) -> Self {
        if let Some(addresses) = addresses {
            self.launch.hardware = self.launch.hardware.with_further_sids(addresses);
            self.knows_sids = true;
        }
        self
    }

    /// The computer, with the further SIDs that the program was seen to play.
    pub fn hardware(&self) -> Hardware {
        match self.first_sound() {
            Ok(sound) if !self.knows_sids => self
                .launch
                .hardware
                .with_further_sids(&sound.onset.further_sids),
            _ => self.launch.hardware.clone(),
        }
    }

    /// The program from its start, as a hardware test needs it. It need not sound.
    pub fn raw_recording(&self) -> Tune {
        let mut launch = self.launch.clone();
        launch.steps.push(Step::AwaitVerdict);
        let mut tune = running(&launch, self.keys.as_ref(), &self.roms);
        if !self.knows_sids
            && let Ok(onset) = find_onset(&tune, tune.standard, RAW_PATIENCE)
        {
            tune.hardware = tune.hardware.with_further_sids(&onset.further_sids);
        }
        tune
    }

    /// Runs the program until it sounds, pressing keys if it stays silent.
    pub fn first_sound(&self) -> Result<&FirstSound, NoRecording> {
        let outcome = self.first_sound.get_or_init(|| self.listen());
        outcome.as_ref().map_err(Clone::clone)
    }

    /// The program from its first sound on, under either standard.
    pub fn recording(&self) -> Result<Tune, NoRecording> {
        let FirstSound { onset, keys } = self.first_sound()?;
        let mut tune = running(&self.launch, keys.as_ref(), &self.roms);
        tune.hardware = self.hardware();
        let other = find_onset(&tune, tune.standard.other(), self.patience());
        let trim = Step::Wait(Delay::by_standard(|standard| match &other {
            Ok(other) if standard != tune.standard => other.after,
            _ => onset.after,
        }));
        tune.recipe.prepare = tune.recipe.prepare.iter().cloned().chain([trim]).collect();
        Ok(tune)
    }

    /// The program at its first sound, or once it has had time to unpack. Unless the user has
    /// given keys, a second checkpoint comes after the space bar.
    pub fn checkpoints(&self) -> &[Checkpoint] {
        self.checkpoints.get_or_init(|| {
            let sound = self.first_sound().ok();
            let keys = sound.map_or(self.keys.as_ref(), |sound| sound.keys.as_ref());
            let typing = keys.map_or(Seconds(0.0), Script::length);
            let time = match sound {
                Some(sound) => sound.onset.after,
                None if self.launch.is_resumed() => typing,
                None => typing + UNPACKING + self.first_load().unwrap_or_default(),
            };
            let mut checkpoints = Vec::from_iter(self.checkpoint(keys, time));
            let goes_on = checkpoints.iter().any(|first| !first.has_faulted);
            if goes_on && self.keys.is_none() && !self.launch.is_resumed() {
                let pause = (time + INTRO - typing).0.max(0.0).ceil();
                let before = keys.map_or("", Script::text);
                if let Ok(keys) = format!("{before}{{wait {pause}}}{{space 0.5}}").parse::<Script>()
                {
                    checkpoints.extend(self.checkpoint(Some(&keys), keys.length() + UNPACKING));
                }
            }
            checkpoints
        })
    }

    fn patience(&self) -> Seconds {
        let after_keys = |keys: &Script| keys.length() + PATIENCE;
        self.keys.as_ref().map_or_else(nudges::end, after_keys)
    }

    fn listen(&self) -> Result<FirstSound, NoRecording> {
        let after = self.patience();
        let loading = self.first_load().unwrap_or_default();
        let keys_until = |time| self.keys.clone().or_else(|| nudges::until(time, loading));
        let trial = running(
            &self.launch,
            keys_until(after + loading).as_ref(),
            &self.roms,
        );
        let onset = find_onset(&trial, trial.standard, after).map_err(|cause| match cause {
            NoOnset::Fault(_) => NoRecording::Stopped(cause),
            _ if self.keys.is_some() => NoRecording::SilentWithKeys { after, cause },
            _ => NoRecording::Silent { after, cause },
        })?;
        // The sound may begin within the frame in which a key goes down.
        let clock = trial.clock(trial.standard);
        let keys = keys_until(onset.after + clock.seconds(clock.frame()));
        Ok(FirstSound { onset, keys })
    }

    /// How long a tape takes to load, before it first rests.
    fn first_load(&self) -> Option<Seconds> {
        let is_tape = |step: &Step| matches!(step, Step::Insert(volume) if volume.tape.is_some());
        self.launch.steps.iter().find(|step| is_tape(step))?;
        let tune = running(&self.launch, None, &self.roms);
        let mut machine = tune.perform(tune.standard).ok()?.into_machine();
        let rest = machine.clock().cycles(TAPE_REST);
        loop {
            let loaded = machine.loading_time();
            let outcome = machine.run(machine.now() + rest, None);
            machine.take_writes().for_each(drop);
            if outcome.is_err() || 4 * (machine.loading_time() - loaded).0 < rest.0 {
                return Some(machine.clock().seconds(loaded));
            }
        }
    }

    fn checkpoint(&self, keys: Option<&Script>, time: Seconds) -> Option<Checkpoint> {
        let recipe = self.launch.recipe(keys);
        let mut performance =
            Performance::start(&recipe, &self.launch.hardware, self.launch.standard).ok()?;
        let outcome = performance.play(time, &Control::default(), |_, _| {
            ControlFlow::<()>::Continue(())
        });
        Some(Checkpoint {
            ram: performance.machine().ram().into(),
            has_faulted: outcome.is_err(),
        })
    }
}
