//! The one run of a program from its launch to its music, which profile matching and recording
//! both draw on.

use std::sync::{Arc, OnceLock};

use super::nudges::{self, Nudges, PATIENCE};
use crate::album::{Source, Tune};
use crate::analysis::{NoOnset, Onset, await_onset, find_onset};
use crate::control::Control;
use crate::hardware::keys::Script;
use crate::hardware::{Hardware, Roms};
use crate::machine::Performance;
use crate::recipe::{Delay, Launch, Step};
use crate::time::{Cycle, Seconds};

/// How long a program is given to unpack, where no sound says that it has.
const UNPACKING: Seconds = Seconds(20.0);
/// From the first sound to the space bar, which ends most crackers' intros.
const INTRO: Seconds = Seconds(5.0);

/// While a tape loads, the machine is kept once in so long, so that it need not be loaded again.
const TAPE_STEP: Seconds = Seconds(2.0);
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
    control: Control,
    listening: OnceLock<Listening>,
    checkpoints: OnceLock<Vec<Arc<[u8]>>>,
}

/// What came of waiting for a program's first sound.
struct Listening {
    sound: Result<FirstSound, NoRecording>,
    /// Near the end of a tape's first load.
    loaded: Option<Performance>,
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
    pub fn new(launch: Launch, keys: Option<&Script>, roms: &Roms, control: &Control) -> Self {
        Self {
            launch,
            keys: keys.cloned(),
            roms: roms.clone(),
            knows_sids: false,
            control: control.clone(),
            listening: OnceLock::new(),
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
            && let Ok(onset) = find_onset(&tune, tune.standard, RAW_PATIENCE, &self.control)
        {
            tune.hardware = tune.hardware.with_further_sids(&onset.further_sids);
        }
        tune
    }

    /// Runs the program until it sounds, pressing keys if it stays silent.
    pub fn first_sound(&self) -> Result<&FirstSound, NoRecording> {
        self.listening().sound.as_ref().map_err(Clone::clone)
    }

    /// The program from its first sound on, under either standard.
    pub fn recording(&self) -> Result<Tune, NoRecording> {
        let FirstSound { onset, keys } = self.first_sound()?;
        let mut tune = running(&self.launch, keys.as_ref(), &self.roms);
        tune.hardware = self.hardware();
        let other = find_onset(&tune, tune.standard.other(), self.patience(), &self.control);
        let trim = Step::Wait(Delay::by_standard(|standard| match &other {
            Ok(other) if standard != tune.standard => other.after,
            _ => onset.after,
        }));
        tune.recipe.prepare = tune.recipe.prepare.iter().cloned().chain([trim]).collect();
        Ok(tune)
    }

    /// The program at its first sound, or once it has had time to unpack. Unless the user has
    /// given keys, a second checkpoint comes after the space bar.
    pub fn checkpoints(&self) -> &[Arc<[u8]>] {
        self.checkpoints
            .get_or_init(|| self.take_checkpoints().unwrap_or_default())
    }

    /// They are RAM under the built-in ROMs, which every user can come to again. A fault ends them.
    fn take_checkpoints(&self) -> Option<Vec<Arc<[u8]>>> {
        let Listening { sound, loaded } = self.listening();
        let sound = sound.as_ref().ok();
        let keys = sound.map_or(self.keys.clone(), |sound| sound.keys.clone());
        let keys = keys.unwrap_or_default();
        let loading = loaded.as_ref().map(Performance::elapsed);
        let time = match sound {
            Some(sound) => sound.onset.after,
            None if self.launch.is_resumed() => keys.length(),
            None => keys.length() + UNPACKING + loading.unwrap_or_default(),
        };
        let is_on_way = loading <= Some(time) && self.roms == Roms::default();
        let mut performance = match loaded.as_ref().filter(|_| is_on_way) {
            Some(loaded) => loaded.clone(),
            None => Performance::launch(&self.launch, None, &Roms::default()).ok()?,
        };
        let mut run_to = |keys: &Script, time| {
            performance.replace_keys(keys);
            let outcome = performance.skip_to(time, &self.control);
            (outcome.is_ok(), performance.machine().ram().into())
        };
        let (goes_on, first) = run_to(&keys, time);
        let mut checkpoints = vec![first];
        if goes_on && self.keys.is_none() && !self.launch.is_resumed() {
            let pause = (time + INTRO - keys.length()).0.ceil();
            let keys = keys.then_at(keys.length() + Seconds(pause), "{space 0.5}");
            checkpoints.extend(keys.map(|keys| run_to(&keys, keys.length() + UNPACKING).1));
        }
        Some(checkpoints)
    }

    fn patience(&self) -> Seconds {
        let after_keys = |keys: &Script| keys.length() + PATIENCE;
        self.keys.as_ref().map_or_else(nudges::end, after_keys)
    }

    fn listening(&self) -> &Listening {
        self.listening.get_or_init(|| {
            let mut loaded = None;
            let sound = self.listen(&mut loaded);
            Listening { sound, loaded }
        })
    }

    fn listen(&self, loaded: &mut Option<Performance>) -> Result<FirstSound, NoRecording> {
        let (after, hardware) = (self.patience(), &self.launch.hardware);
        let (mut nudges, mut loading) = (Nudges::default(), Cycle(0));
        let has_tape = self.launch.volume().is_some_and(|side| side.tape.is_some());
        let before_frame = |performance: &mut Performance| {
            if self.keys.is_none() {
                nudges.press_due(performance);
            }
            let now = performance.machine().loading_time();
            let is_unprompted = nudges.until(performance.elapsed()).is_none();
            if has_tape && is_unprompted && now > loading + performance.clock().cycles(TAPE_STEP) {
                (loading, *loaded) = (now, Some(performance.clone()));
            }
        };
        let onset = Performance::launch(&self.launch, self.keys.as_ref(), &self.roms)
            .map_err(NoOnset::from)
            .and_then(|run| await_onset(run, hardware, after, &self.control, before_frame))
            .map_err(|cause| match cause {
                NoOnset::Fault(_) | NoOnset::Cancelled(_) => NoRecording::Stopped(cause),
                _ if self.keys.is_some() => NoRecording::SilentWithKeys { after, cause },
                _ => NoRecording::Silent { after, cause },
            })?;
        // The sound may begin within the frame in which a key goes down.
        let clock = hardware.clock(self.launch.standard);
        let nudged = nudges.until(onset.after + clock.seconds(clock.frame()));
        let keys = self.keys.clone().or(nudged);
        Ok(FirstSound { onset, keys })
    }
}
