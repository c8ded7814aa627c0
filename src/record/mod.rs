//! An album of what a program plays when it is left running.

pub mod launch;

use rayon::prelude::*;

use crate::album::{Album, Documented, Kind, Part, Source, Tune};
use crate::analysis::{NoOnset, find_onset};
use crate::find::basic::{self as sounds, Sounds};
use crate::hardware::keys::Script;
use crate::listen::Fingerprint;
use crate::log::Log;
use crate::machine::{BasicError, Fault, Performance};
use crate::media::Name;
use crate::open::Options;
use crate::open::input::{Content, Input};
use crate::profile::Profile;
use crate::recipe::{Delay, Playback, Recipe, Step};
use crate::record::launch::{Launch, Unreadable, guesses, launches};
use crate::time::Seconds;

/// How long a program is left alone. The slowest that are known take 18 s to unpack.
const PATIENCE: Seconds = Seconds(30.0);
/// Tried in turn on a silent program. Cracked games ask "trainers? (y/n)", or "high scores or trainer?".
const NUDGE_KEYS: [&str; 8] = ["space", "fire2", "fire1", "f1", "n", "h", "return", "y"];
/// Three rounds, since an intro may lead to such a question, and that to a title screen.
const NUDGES: usize = 3 * NUDGE_KEYS.len();
const NUDGE_HOLD: Seconds = Seconds(0.25);
/// From one nudge to the next.
const NUDGE_PERIOD: Seconds = Seconds(3.0);
/// A program for an extension of BASIC has one on most lines.
const MISTAKES_NAMED: usize = 20;

/// Why a program gives no tune, or none as it stands.
#[derive(Debug, thiserror::Error)]
pub enum Unplayed {
    #[error("it holds no program")]
    NoProgram,
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
    #[error("\"{0}\": {1}")]
    Named(Name, Box<Unplayed>),
    #[error("it does not say how it is started, so it was entered at ${0:04X}, which plays")]
    EntryGuessed(u16),
    #[error(transparent)]
    Stopped(NoOnset),
    #[error(
        "the program is silent for {after}, though space, fire, F1 and a few keys more were tried: {cause}; --keys presses others"
    )]
    Silent { after: Seconds, cause: NoOnset },
    #[error("the program is silent for {after} with these keys: {cause}")]
    SilentWithKeys { after: Seconds, cause: NoOnset },
    #[error("the program has {}", mistakes(.0))]
    Mistakes(Vec<BasicError>),
    #[error(
        "only the first {most} sound routines are tried, so {0} more are left out",
        most = sounds::MOST_ROUTINES
    )]
    TooManySounds(usize),
}

impl Unplayed {
    /// The error that stopped a BASIC program before its first sound.
    fn basic_error(&self) -> Option<BasicError> {
        match self {
            Self::Stopped(NoOnset::Fault(Fault::Basic(error))) => Some(*error),
            Self::Named(_, trouble) => trouble.basic_error(),
            _ => None,
        }
    }

    /// Says which program of a disk or tape it is about.
    fn of(self, launch: &Launch) -> Self {
        match &launch.name {
            Some(name) => Self::Named(name.clone(), self.into()),
            None => self,
        }
    }
}

fn mistakes(errors: &[BasicError]) -> String {
    let named = errors.iter().take(MISTAKES_NAMED).map(ToString::to_string);
    let named = named.collect::<Vec<_>>().join(", ");
    match errors.len() {
        1 => format!("a mistake: {named}"),
        count @ ..=MISTAKES_NAMED => format!("{count} mistakes: {named}"),
        count => format!("{count} mistakes, which begin with {named}"),
    }
}

/// The album, and what is wrong with the programs that it lacks.
pub fn album(
    input: &Input,
    profiles: &[Profile],
    options: &Options,
) -> Result<(Album, Vec<Unplayed>), Unplayed> {
    let mut launches = launches(&input.content);
    let (mut tunes, mut troubles) = (Vec::new(), Vec::new());
    let (mut found, mut title, mut remarks) = (Vec::new(), None, Vec::new());
    if options.raw {
        launches.truncate(1);
        for launch in launches {
            tunes.push(running(&launch?, options.keys.as_ref(), options));
        }
    } else {
        let outcomes: Vec<_> = (launches.into_par_iter())
            .map(|launch| match launch {
                Ok(launch) => explore(&launch, profiles, options),
                Err(unreadable) => Explored {
                    recording: Some(Err(unreadable.into())),
                    sounds: Sounds::default(),
                    remarks: Vec::new(),
                },
            })
            .collect();
        let mut openings: Vec<Fingerprint> = Vec::new();
        let is_alone = outcomes.len() == 1;
        for (place, explored) in outcomes.into_iter().enumerate() {
            let (outcome, sounds) = (explored.recording, explored.sounds);
            let has_sounds = !sounds.tunes.is_empty();
            if place == 0 || has_sounds {
                remarks.extend(explored.remarks);
            }
            title = sounds
                .profile
                .filter(|_| is_alone)
                .map(|it| it.title.clone());
            found.extend(in_part(sounds.tunes, place));
            let Some(outcome) = outcome else { continue };
            match outcome {
                Err(Unplayed::Silent { .. }) if has_sounds => {}
                Err(Unplayed::Named(_, trouble))
                    if has_sounds && matches!(*trouble, Unplayed::Silent { .. }) => {}
                Ok((tune, opening)) if !openings.iter().any(|old| old.repeats(&opening)) => {
                    tunes.push(tune);
                    openings.push(opening);
                }
                // The later files are mostly parts of the first, which cannot run by themselves.
                Err(trouble) if place == 0 || matches!(trouble, Unplayed::Unreadable(_)) => {
                    troubles.push(trouble);
                }
                _ => {}
            }
        }
    }
    if tunes.is_empty()
        && found.is_empty()
        && let Content::Program(program) = &input.content
        && let Some((entry, tune)) = (guesses(program).into_par_iter())
            .find_map_first(|(entry, launch)| Some((entry, hear(&launch, options).ok()?.0)))
    {
        (tunes, troubles) = (vec![tune], vec![Unplayed::EntryGuessed(entry)]);
    }
    if tunes.is_empty() && found.is_empty() {
        return Err(troubles.into_iter().next().unwrap_or(Unplayed::NoProgram));
    }
    troubles.append(&mut remarks);
    let mut album = bind(input, tunes);
    album.title = title.unwrap_or(album.title);
    album.tunes.append(&mut found);
    (album.tunes.iter_mut().zip(1..)).for_each(|(tune, number)| tune.number = number);
    Ok((album, troubles))
}

/// Why a profile of a BASIC program does not match the input, if a checksum is the cause.
pub fn mismatch(input: &Input, profile: &Profile, options: &Options) -> Option<String> {
    let launch = launches(&input.content).into_iter().next()?.ok()?;
    sounds::mismatch(&unplayed(&launch, options), profile)
}

/// A tune with the clock and the hardware of the input's first program.
pub fn model(content: &Content) -> Option<Tune> {
    let launch = launches(content).into_iter().flatten().next()?;
    Some(unplayed(&launch, &Options::default()))
}

/// The program at its start, under our own ROMs, so that every user gets the same run.
pub fn perform(launch: &Launch, keys: Option<&Script>) -> Option<(Performance, Log)> {
    let (tune, log) = (running(launch, keys, &Options::default()), Log::default());
    Some((tune.perform(launch.standard).ok()?, log))
}

type Recording = Result<(Tune, Fingerprint), Unplayed>;

/// What one program gives.
struct Explored<'a> {
    recording: Option<Recording>,
    sounds: Sounds<'a>,
    /// What is wrong with its lines.
    remarks: Vec<Unplayed>,
}

/// A program that a profile knows is recorded only if the user has keys for it.
fn explore<'a>(launch: &Launch, profiles: &'a [Profile], options: &Options) -> Explored<'a> {
    let mut sounds = sounds::find(&unplayed(launch, options), profiles, options.keys.as_ref());
    let heading =
        (sounds.profile.map(|it| it.title.clone())).or(launch.name.as_ref().map(Name::to_string));
    for tune in &mut sounds.tunes {
        tune.part.name = heading.clone().unwrap_or_else(|| "Sounds".into());
    }
    let is_wanted = sounds.profile.is_none() || options.keys.is_some();
    let recording = is_wanted.then(|| hear(launch, options).map_err(|trouble| trouble.of(launch)));
    let told = (recording.as_ref()).and_then(|recording| recording.as_ref().err()?.basic_error());
    let mut mistakes = std::mem::take(&mut sounds.mistakes);
    mistakes.retain(|&mistake| Some(mistake) != told);
    let remarks = [
        (!mistakes.is_empty()).then_some(Unplayed::Mistakes(mistakes)),
        (sounds.untried > 0).then_some(Unplayed::TooManySounds(sounds.untried)),
    ];
    let remarks = remarks.into_iter().flatten();
    Explored {
        recording,
        sounds,
        remarks: remarks.map(|remark| remark.of(launch)).collect(),
    }
}

/// The program from its start, under our own BASIC and with no key pressed.
fn unplayed(launch: &Launch, options: &Options) -> Tune {
    let mut tune = running(launch, None, options);
    tune.recipe.roms = Default::default();
    tune
}

/// Gives ids such as `line/1200`, or for a disk's third program `line3/1200`.
fn in_part(tunes: Vec<Tune>, place: usize) -> impl Iterator<Item = Tune> {
    tunes.into_iter().map(move |mut tune| {
        tune.part.id = match place {
            0 => "line".into(),
            _ => format!("line{}", place + 1),
        };
        tune.id = format!("{}/{}", tune.part.id, tune.id);
        tune
    })
}

fn bind(input: &Input, mut tunes: Vec<Tune>) -> Album {
    let title = input.path.file_stem().unwrap_or_default().to_string_lossy();
    let is_alone = tunes.len() == 1;
    for (number, tune) in (1..).zip(&mut tunes) {
        tune.number = number;
        tune.id = number.to_string();
        if is_alone || tune.name.trim().is_empty() {
            tune.name = title.to_string();
        }
    }
    Album {
        title: title.into_owned(),
        files: vec![input.file.clone()],
        inputs: vec![input.id.clone()],
        tunes,
        first: 0,
        profile: None,
        key: Some(input.key.clone()),
    }
}

/// The program from its first sound on, with only the keys that it took to get there.
fn hear(launch: &Launch, options: &Options) -> Recording {
    let (keys, after) = match &options.keys {
        Some(keys) => (Some(keys.clone()), keys.length() + PATIENCE),
        None => (nudges(NUDGES), nudge_time(NUDGES + 1)),
    };
    let trial = running(launch, keys.as_ref(), options);
    let onset = find_onset(&trial, launch.standard, after).map_err(|cause| match cause {
        NoOnset::Fault(_) => Unplayed::Stopped(cause),
        _ if options.keys.is_some() => Unplayed::SilentWithKeys { after, cause },
        _ => Unplayed::Silent { after, cause },
    })?;

    // The sound may begin within the frame in which a key goes down.
    let clock = trial.clock(launch.standard);
    let heard_by = onset.after + clock.seconds(clock.frame());
    let needed = (0..NUDGES).filter(|&nudge| nudge_time(nudge) <= heard_by);
    let keys = options.keys.clone().or_else(|| nudges(needed.count()));
    let mut tune = running(launch, keys.as_ref(), options);

    let other =
        find_onset(&tune, launch.standard.other(), after).map_or(onset.after, |it| it.after);
    let trim = Step::Wait(Delay::by_standard(|standard| {
        if standard == launch.standard {
            onset.after
        } else {
            other
        }
    }));
    tune.recipe.prepare = tune.recipe.prepare.iter().cloned().chain([trim]).collect();
    Ok((tune, onset.opening))
}

fn nudge_time(nudge: usize) -> Seconds {
    PATIENCE + Seconds(NUDGE_PERIOD.0 * nudge as f64)
}

/// The first so many of them.
fn nudges(count: usize) -> Option<Script> {
    let mut script = Script::default();
    let mut text = String::new();
    for (nudge, key) in NUDGE_KEYS.iter().cycle().enumerate().take(count) {
        let pause = nudge_time(nudge) - script.length();
        text += &format!("{{wait {:.2}}}{{{key} {}}}", pause.0, NUDGE_HOLD.0);
        script = text.parse().ok()?;
    }
    (count > 0).then_some(script)
}

/// The program from its start.
fn running(launch: &Launch, keys: Option<&Script>, options: &Options) -> Tune {
    let steps = launch.steps.iter().cloned();
    let steps = steps.chain(options.raw.then_some(Step::AwaitVerdict));
    Tune {
        number: 1,
        id: String::new(),
        part: Part::default(),
        name: launch
            .name
            .as_ref()
            .map(Name::to_string)
            .unwrap_or_default(),
        author: String::new(),
        released: String::new(),
        kind: Kind::Music,
        source: Source::Played,
        standard: launch.standard,
        hardware: launch.hardware.clone(),
        recipe: Recipe {
            prepare: steps.chain(keys.cloned().map(Step::Keys)).collect(),
            start: Vec::new(),
            playback: Playback::Free,
            roms: options.roms.clone(),
        },
        unused: false,
        documented: Documented::default(),
    }
}
