//! Writes tunes as `.sid` files. One file may hold several jobs.

mod code;
mod credits;
mod driver;
mod error;
mod footprint;
mod layout;
mod rip;
mod verify;

use std::collections::BTreeMap;
use std::{io, ptr};

use super::{EncodeError, FileNote, Job};
use crate::album::{Source, Tune};
use crate::control::Control;
use crate::hardware::Hardware;
use crate::recipe::{Playback, Step};
pub use error::Unfit;
pub use verify::Strictness;

const MOST_SUBTUNES: usize = 256;

/// What can be told without running the tune.
fn admit(tune: &Tune) -> Result<(), Unfit> {
    let recipe = &tune.recipe;
    let is_recording = recipe.playback == Playback::Free && recipe.start.is_empty();
    let runs_basic = (recipe.start.iter()).any(|step| matches!(step, Step::Lines(_)));
    match (&tune.hardware, tune.source) {
        (Hardware::Vic20(_), _) => Err(Unfit::Vic20),
        (_, Source::Played) => Err(Unfit::Played),
        _ if is_recording => Err(Unfit::Played),
        _ if runs_basic => Err(Unfit::Basic),
        _ => Ok(()),
    }
}

/// Whether two tunes of an album can be subtunes of one file.
fn are_companions(first: &Tune, second: &Tune) -> bool {
    let has_header = |tune: &Tune| matches!(tune.recipe.playback, Playback::Sid(_));
    first.part.id == second.part.id
        && first.standard == second.standard
        && first.hardware == second.hardware
        && has_header(first) == has_header(second)
}

/// Refuses jobs that one file cannot hold.
pub fn check_together(jobs: &[Job]) -> Result<(), Unfit> {
    let fits =
        |job: &Job| ptr::eq(job.album, jobs[0].album) && are_companions(job.tune, jobs[0].tune);
    if (1..=MOST_SUBTUNES).contains(&jobs.len()) && jobs.iter().all(fits) {
        Ok(())
    } else {
        Err(Unfit::SeveralParts)
    }
}

/// Shares out some jobs of one album among files. Only a whole part shares a file.
pub fn groups(batch: &[Job], indices: &[usize]) -> Vec<Vec<usize>> {
    let mut parts = BTreeMap::<_, Vec<usize>>::new();
    for &index in indices {
        let tune = batch[index].tune;
        let key = (&tune.part.id, admit(tune).is_ok());
        parts.entry(key).or_default().push(index);
    }
    let mut groups = Vec::new();
    for ((part, is_admitted), indices) in parts {
        let members: Vec<_> = indices.iter().map(|&index| batch[index]).collect();
        let tunes = members[0].album.tunes.iter();
        let whole = tunes.filter(|tune| tune.part.id == *part && admit(tune).is_ok());
        if is_admitted && whole.count() == members.len() && check_together(&members).is_ok() {
            groups.push(indices);
        } else {
            groups.extend(indices.into_iter().map(|index| vec![index]));
        }
    }
    groups
}

/// Writes one file of all the jobs, and gives what the user should know of it.
pub fn write(
    jobs: &[Job],
    control: &Control,
    out: &mut impl io::Write,
) -> Result<Vec<FileNote>, EncodeError> {
    check_together(jobs)?;
    for job in jobs {
        admit(job.tune)?;
        if job.rendition().pitch != job.rendition().standard {
            return Err(Unfit::Pitch.into());
        }
    }
    let (bytes, strictness) = rip::make(jobs, control)?;
    out.write_all(&bytes)?;
    let notes = (strictness != Strictness::Exact)
        .then_some(FileNote::Inexact(strictness))
        .into_iter();
    Ok(notes.chain(credits::note(jobs)).collect())
}
