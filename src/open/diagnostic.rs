//! What opening has to say about a file, as values that callers can match on.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::contents::LARGEST_FILE;
use super::unplayed::Unplayed;
use crate::find::{Obstacle, search::Nothing};
use crate::formats::FormatError;
use crate::formats::archive::ArchiveError;
use crate::formats::placing::Misplaced;
use crate::formats::prg::PrgError;
use crate::profile::ProfileError;
use crate::text::printable;

/// An error, a warning or a note about one file.
#[derive(Debug, thiserror::Error)]
pub struct Diagnostic {
    /// The input, profile or document that it is about. A zip's member is `archive/member`.
    pub path: PathBuf,
    /// What there is to say.
    pub cause: Cause,
}

impl Diagnostic {
    /// A diagnostic about the file of this name.
    pub fn new(path: &Path, cause: impl Into<Cause>) -> Self {
        Self {
            path: path.to_owned(),
            cause: cause.into(),
        }
    }

    /// The same, as a warning that the file was passed over.
    pub fn skipped(self) -> Self {
        let cause = Cause::Skipped(self.cause.into());
        Self { cause, ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (path, cause) = (self.path.display(), &self.cause);
        formatter.write_str(&printable(&match cause {
            Cause::Skipped(_) => format!("skipped: {path}: {cause}"),
            _ => format!("{path}: {cause}"),
        }))
    }
}

/// Why a file cannot be used, or what it lacks. Each variant's message says what it means.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Cause {
    // Reading.
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the file is empty")]
    Empty,
    #[error("the file is larger than the limit of {} MiB", LARGEST_FILE >> 20)]
    TooLarge,
    #[error("not a .sid file, program, BASIC listing, disk, tape, cartridge, snapshot or zip")]
    UnknownType,
    #[error("not a PSID or RSID file")]
    NotSid,
    #[error("a .sid file holds only music, and has no screen")]
    NoScreen,
    #[error("the tape image is cut short, so the end of the game may be missing")]
    CutTape,
    #[error("the folder holds no file that Sidetrack can open")]
    BareFolder,
    #[error("the zip holds no file that Sidetrack can open")]
    BareArchive,
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error(transparent)]
    Misplaced(#[from] Misplaced),
    #[error(transparent)]
    Archive(#[from] ArchiveError),
    #[error("{0}")]
    Skipped(Box<Cause>),
    #[error("not HVSC's root: it has neither DOCUMENTS/Songlengths.md5 nor DOCUMENTS/STIL.txt")]
    NotHvsc,
    #[error("HVSC_BASE names it, but it is {}", Self::NotHvsc)]
    StaleHvsc,

    // Profiles.
    #[error(transparent)]
    Profile(#[from] ProfileError),
    #[error("the profile matches none of the inputs{}", .0.as_ref().map(|why| format!(": {why}")).unwrap_or_default())]
    ProfileUnused(Option<String>),
    #[error("the part \"{0}\" is missing or damaged, so it is left out")]
    PartMissing(String),
    #[error("the part \"{part}\" is in {file}: put that file beside this one, or name both")]
    PartElsewhere { part: String, file: String },
    #[error("the saved profile matches none of the inputs")]
    SavedUnused,
    #[error("{0}; this saved profile is not used")]
    SavedDamaged(Box<Cause>),
    #[error("names were saved for another file of this title, in {}", .0.display())]
    SavedForAnother(PathBuf),
    #[error("it was searched afresh; other commands list it as {} has it", .0.display())]
    SavedSetAside(PathBuf),

    // Running and searching.
    #[error(transparent)]
    Unplayed(#[from] Unplayed),
    #[error("it plays nothing by itself, and is a later side of a game: open the first side")]
    LaterSide,
    #[error("no driver was found, so it is listed as it plays: {0}")]
    NoDriver(Nothing),
    #[error("nothing was found that its header leaves out")]
    NothingHidden,
    #[error("what the search found cannot be played again, so it is left out")]
    FindsLost,
    #[error("{0}")]
    Obstacle(Obstacle),
    #[error(
        "the search's budget ran out, so its last {0} programs are searched only as they are stored"
    )]
    TooManyPrograms(usize),
}

impl Cause {
    /// Whether the file is no game at all, as against a damaged one.
    pub fn is_other_type(&self) -> bool {
        matches!(
            self,
            Self::UnknownType
                | Self::Empty
                | Self::TooLarge
                | Self::BareArchive
                | Self::Format(FormatError::Program(PrgError::Data))
        )
    }
}
