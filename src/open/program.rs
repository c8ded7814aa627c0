//! The album that an input's programs give by themselves: their recordings and their BASIC sounds.

use rayon::prelude::*;

use super::examiner::{Bootable, Examiner};
use super::{Cause, Unplayed};
use crate::album::{Album, Input, Tune};
use crate::analysis::NoOnset;
use crate::find::basic;
use crate::formats::Content;
use crate::hardware::Roms;
use crate::machine::Fault;
use crate::media::Name;
use crate::profile::Profile;
use crate::recipe::{Launch, guesses};
use crate::record::{Boot, FirstSound, NoRecording, running};

/// What one program gives.
#[derive(Default)]
struct Yield<'a> {
    recording: Option<(Tune, &'a FirstSound)>,
    sounds: Vec<Tune>,
    /// That of the profile that names its sounds.
    title: Option<String>,
    troubles: Vec<Unplayed>,
}

/// A program whose entry has to be guessed leaves the run of that guess as the only one of `boots`.
pub fn album(
    input: &Input,
    boots: &mut Vec<Bootable>,
    examiner: &Examiner,
    warnings: &mut Vec<Cause>,
) -> Result<Album, Unplayed> {
    if examiner.options.raw {
        let boot = boots.first().ok_or(Unplayed::NoProgram)?.as_ref();
        let tune = boot.map_err(Clone::clone)?.raw_recording();
        return Ok(bind(input, vec![tune], Vec::new()));
    }
    let run = |(place, boot)| run(place, boot, examiner);
    let yields: Vec<Yield> = boots.par_iter().enumerate().map(run).collect();
    let title = yields.first().filter(|_| yields.len() == 1);
    let title = title.and_then(|only| only.title.clone());
    let (mut recordings, mut sounds, mut troubles) = (Vec::new(), Vec::new(), Vec::new());
    let mut heard: Vec<&FirstSound> = Vec::new();
    for one in yields {
        if let Some((tune, new)) = one.recording
            && !heard
                .iter()
                .any(|old| old.onset.opening.repeats(&new.onset.opening))
        {
            recordings.push(tune);
            heard.push(new);
        }
        sounds.extend(one.sounds);
        troubles.extend(one.troubles);
    }
    if recordings.is_empty() && sounds.is_empty() {
        let Some((entry, boot)) = guess(&input.content, examiner) else {
            return Err(troubles.into_iter().next().unwrap_or(Unplayed::NoProgram));
        };
        (recordings, troubles) = (vec![boot.recording()?], vec![Unplayed::EntryGuessed(entry)]);
        *boots = vec![Ok(boot)];
    }
    warnings.extend(troubles.into_iter().map(Cause::from));
    let album = bind(input, recordings, sounds);
    Ok(Album {
        title: title.unwrap_or(album.title),
        ..album
    })
}

/// Why a profile of a BASIC program does not match one, if a checksum is the cause.
pub fn mismatch(launch: &Launch, profile: &Profile) -> Option<String> {
    basic::mismatch(&running(launch, None, &Roms::default()), profile)
}

/// Records the program at this place among an input's, and finds its BASIC sounds.
fn run<'a>(place: usize, boot: &'a Bootable, examiner: &Examiner) -> Yield<'a> {
    let mut one = Yield::default();
    let boot = match boot {
        _ if examiner.control.is_cancelled() => return one,
        Ok(boot) => boot,
        Err(unreadable) => {
            one.troubles.push(unreadable.clone().into());
            return one;
        }
    };
    let (launch, keys) = (&boot.launch, examiner.options.keys.as_ref());
    let program = running(launch, None, &Roms::default());
    let mut sounds = basic::find(&program, examiner.profiles, keys);
    one.title = sounds.profile.map(|profile| profile.title.clone());
    let heading = one
        .title
        .clone()
        .or(launch.name.as_ref().map(Name::to_string));
    for tune in &mut sounds.tunes {
        tune.part.name = heading.clone().unwrap_or_else(|| "Sounds".into());
        // As in `line/1200`, or for a disk's third program `line3/1200`.
        tune.part.id = match place {
            0 => "line".into(),
            _ => format!("line{}", place + 1),
        };
        tune.id = format!("{}/{}", tune.part.id, tune.id);
    }
    let has_sounds = !sounds.tunes.is_empty();
    let mut troubles = Vec::new();
    // A program that a profile knows is recorded only if the user has keys for it.
    if sounds.profile.is_none() || keys.is_some() {
        match boot
            .recording()
            .and_then(|tune| Ok((tune, boot.first_sound()?)))
        {
            Ok(recording) => one.recording = Some(recording),
            Err(NoRecording::Silent { .. }) if has_sounds => {}
            // The later files are mostly parts of the first, which cannot run by themselves.
            Err(_) if place > 0 => {}
            Err(trouble) => {
                if let NoRecording::Stopped(NoOnset::Fault(Fault::Basic(told))) = &trouble {
                    sounds.mistakes.retain(|mistake| mistake != told);
                }
                troubles.push(trouble.into());
            }
        }
    }
    if !sounds.mistakes.is_empty() && (place == 0 || has_sounds) {
        troubles.push(Unplayed::Mistakes(sounds.mistakes));
    }
    if sounds.untried > 0 {
        troubles.push(Unplayed::TooManySounds(sounds.untried));
    }
    one.troubles = troubles
        .into_iter()
        .map(|trouble| trouble.of(launch))
        .collect();
    one.sounds = sounds.tunes;
    one
}

/// The first entry that makes a program play, where it does not say how it is started.
fn guess(content: &Content, examiner: &Examiner) -> Option<(u16, Boot)> {
    guesses(content)
        .into_par_iter()
        .find_map_first(|(entry, launch)| {
            let boot = examiner.boot(launch);
            boot.first_sound().is_ok().then_some((entry, boot))
        })
}

/// Numbers the tunes, and names the recordings that have no name or need none of their own.
fn bind(input: &Input, mut recordings: Vec<Tune>, sounds: Vec<Tune>) -> Album {
    let is_alone = recordings.len() == 1;
    for (number, tune) in (1..).zip(&mut recordings) {
        tune.id = format!("{number}");
        if is_alone || tune.name.trim().is_empty() {
            tune.name = input.stem();
        }
    }
    let mut album = input.album(input.stem(), [recordings, sounds].concat());
    album.renumber();
    album
}
