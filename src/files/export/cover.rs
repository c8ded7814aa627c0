//! A soundtrack's cover: the game's title screen, or else a title card.

use std::fs;
use std::path::Path;

use deunicode::deunicode;

use super::{ExportError, FileStatus};
use crate::control::Control;
use crate::encode::{CoverArt, Job, Tags};
use crate::files::{ProtectedFiles, Target, WriteError};
use crate::picture::Picture;
use crate::record::title_picture;

pub const COVER: &str = "cover.png";

/// Runs the job's game to its title screen. A rip of the music, or a game whose screen is blank, gets a card.
pub fn draw(job: &Job, control: &Control) -> Option<CoverArt> {
    let screen = match &job.album.launch {
        Some(launch) => title_picture(launch, &job.tune.recipe.roms, control).ok()?,
        None => None,
    };
    CoverArt::of(&screen.unwrap_or_else(|| title_card(job))).ok()
}

fn title_card(job: &Job) -> Picture {
    let tags = Tags::of(job);
    let credits = [tags.album_author, tags.copyright].map(|credit| deunicode(&credit));
    Picture::title_card(&deunicode(&tags.album), &credits)
}

/// Writes the cover's file. Another picture of that name gives way only to `force`.
pub fn save(
    cover: &CoverArt,
    path: &Path,
    inputs: &ProtectedFiles,
    force: bool,
) -> Result<FileStatus, ExportError> {
    let target = Target::File(path.into());
    let written = target
        .check(inputs, force)
        .and_then(|()| target.save(&cover.png, force));
    let is_same = || {
        path.metadata()
            .is_ok_and(|file| file.len() == cover.png.len() as u64)
            && fs::read(path).is_ok_and(|bytes| bytes == cover.png)
    };
    match written {
        Ok(()) => Ok(FileStatus::Written),
        Err(WriteError::Exists(_)) if is_same() => Ok(FileStatus::Skipped),
        Err(error) => Err(error.into()),
    }
}
