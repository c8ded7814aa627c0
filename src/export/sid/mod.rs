//! Writes tunes as `.sid` files. Unlike other formats, one file may hold several jobs.

mod code;
mod driver;
mod error;
mod layout;
mod proof;
mod rip;
mod survey;

use std::collections::HashMap;
use std::path::PathBuf;
use std::ptr;

use rayon::prelude::*;

use super::naming::{file_stem, part_stem};
use super::tally::Tally;
use super::target::{Inputs, Target};
use super::{Destination, ExportError, Format, Job, Outcome, Settings};
use crate::album::{Hardware, Source, Tune};
use crate::recipe::{Drive, Step};
pub use error::Unfit;

const MOST_SUBTUNES: usize = 256;

/// What can be told without running the tune.
fn admit(tune: &Tune) -> Result<(), Unfit> {
    let recipe = &tune.recipe;
    let runs_basic = match (recipe.drive, recipe.start.as_slice()) {
        (Drive::Free, []) => true,
        (_, steps) => steps.iter().any(|step| matches!(step, Step::Lines(_))),
    };
    match (&tune.hardware, tune.source) {
        (Hardware::Vic20(_), _) => Err(Unfit::Vic20),
        (_, Source::Played) => Err(Unfit::Played),
        _ if runs_basic => Err(Unfit::Basic),
        _ => Ok(()),
    }
}

/// Whether two tunes of an album can be subtunes of one file.
fn are_companions(first: &Tune, second: &Tune) -> bool {
    let has_header = |tune: &Tune| matches!(tune.recipe.drive, Drive::Sid(_));
    first.part.id == second.part.id
        && first.standard == second.standard
        && first.hardware == second.hardware
        && has_header(first) == has_header(second)
}

/// Refuses jobs that one file cannot hold.
pub fn check_together(jobs: &[Job]) -> Result<(), ExportError> {
    let fits =
        |job: &Job| ptr::eq(job.album, jobs[0].album) && are_companions(job.tune, jobs[0].tune);
    if jobs.len() <= MOST_SUBTUNES && jobs.iter().all(fits) {
        Ok(())
    } else {
        Err(ExportError::SeveralParts)
    }
}

/// The places of each file's jobs. In a folder, only a whole part shares a file.
fn groups(jobs: &[Job], destination: &Destination) -> Vec<Vec<usize>> {
    if let Destination::File(_) | Destination::Stdout = destination {
        return vec![(0..jobs.len()).collect()];
    }
    let mut parts = HashMap::<_, Vec<usize>>::new();
    for (index, job) in jobs.iter().enumerate() {
        let part = (ptr::from_ref(job.album), &job.tune.part.id);
        parts
            .entry((part, admit(job.tune).is_ok()))
            .or_default()
            .push(index);
    }
    let mut groups = Vec::new();
    for ((_, is_admitted), places) in parts {
        let members: Vec<_> = places.iter().map(|&place| jobs[place]).collect();
        let Job { album, tune, .. } = members[0];
        let part = (album.tunes.iter())
            .filter(|other| other.part.id == tune.part.id && admit(other).is_ok());
        if is_admitted && part.count() == members.len() && check_together(&members).is_ok() {
            groups.push(places);
        } else {
            groups.extend(places.into_iter().map(|place| vec![place]));
        }
    }
    groups
}

/// Writes the files, and adds to the outcomes of the other formats. `folders` has each job's.
pub fn write_all(
    jobs: &[Job],
    folders: &[Option<PathBuf>],
    writer: &Writer,
    outcomes: &mut [Outcome],
) {
    let groups = groups(jobs, &writer.settings.destination);
    let write = |places: &[usize]| {
        let members: Vec<_> = places.iter().map(|&place| jobs[place]).collect();
        let target = writer.target(&members, folders[places[0]].as_ref());
        let result = writer.write(&members, &target);
        (places.to_vec(), target, result)
    };
    let write_or_split = |places: &Vec<usize>| {
        let can_split = places.len() > 1 && folders[places[0]].is_some();
        let files = match write(places) {
            // One tune that cannot be ripped should not cost a part the others.
            (_, _, Err(ExportError::Unfit(_) | ExportError::Fault(_))) if can_split => {
                places.chunks(1).map(write).collect()
            }
            whole => vec![whole],
        };
        writer
            .tally
            .advance(writer.share / groups.len() as f64)
            .ok();
        files
    };
    let files: Vec<_> = (groups.par_iter().with_max_len(1))
        .filter(|places| !places.is_empty())
        .flat_map_iter(write_or_split)
        .collect();
    let resumes = matches!(writer.settings.destination, Destination::Album(_));
    for (places, target, result) in files {
        if resumes && matches!(result, Err(ExportError::Exists(_))) {
            continue;
        }
        for &place in &places {
            outcomes[place].was_finished = false;
        }
        let first = &mut outcomes[places[0]];
        match result {
            Ok(note) => {
                first.notes.extend(note.map(String::from));
                if let Ok(written) = &mut first.result {
                    written.extend(target.path().map(PathBuf::from));
                }
            }
            Err(error) if error.is_closed_pipe() => {}
            Err(error) => {
                let shared = error.to_string();
                let others = std::iter::repeat_with(|| ExportError::Shared(shared.clone()));
                for (&place, error) in places.iter().zip([error].into_iter().chain(others)) {
                    outcomes[place].fail(error);
                }
            }
        }
    }
}

pub struct Writer<'a> {
    pub settings: &'a Settings,
    pub inputs: &'a Inputs,
    pub tally: &'a Tally<'a>,
    /// This format's part of the batch.
    pub share: f64,
}

impl Writer<'_> {
    fn target(&self, jobs: &[Job], folder: Option<&PathBuf>) -> Target {
        let stem = if jobs.len() == 1 {
            file_stem
        } else {
            part_stem
        };
        match (&self.settings.destination, folder) {
            (Destination::File(path), _) => Target::File(path.clone()),
            (_, Some(folder)) => {
                Target::File(folder.join(format!("{}.{}", stem(&jobs[0]), Format::Sid.extension())))
            }
            (_, None) => Target::Stdout,
        }
    }

    /// Gives what the user should know of the file.
    fn write(&self, jobs: &[Job], target: &Target) -> Result<Option<&'static str>, ExportError> {
        check_together(jobs)?;
        target.check(self.inputs, self.settings.force)?;
        for job in jobs {
            admit(job.tune)?;
            if job.rendition.pitch != job.rendition.standard {
                return Err(Unfit::Pitch.into());
            }
        }
        self.tally.advance(0.0)?;
        let (bytes, likeness) = rip::make(jobs, self.tally)?;
        let mut sink = target.open()?;
        sink.write(&bytes)?;
        sink.finish(self.settings.force)?;
        Ok(likeness.note())
    }
}
