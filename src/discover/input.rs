//! Reads files and folders, and tells each file's type from its content.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::hvsc::Record;
use super::profile::ProfileError;
use super::{Found, OpenError};
use crate::formats::psid::{self, SidError, SidFile};
use crate::media::{Cartridge, Program, Snapshot, Volume};

/// In bytes. The largest cartridge holds 1 MiB, and a snapshot with expanded memory 17 MiB.
pub const LARGEST_FILE: u64 = 64 << 20;

/// The built-in game, as a `.sid` file.
pub const DEMO: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/demo.bin"));
/// Stands for its path.
const DEMO_NAME: &str = "(built in)";

pub struct Input {
    /// What to call it. A zip's member is `archive/member`.
    pub path: PathBuf,
    /// The file that holds it, which no export may replace.
    pub file: PathBuf,
    pub content: Content,
    pub record: Record,
}

pub enum Content {
    Sid(SidFile),
    Program(Program),
    Volume(Volume),
    Cartridge(Cartridge),
    Snapshot(Box<Snapshot>),
}

/// Why a file cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the file is empty")]
    Empty,
    #[error("the file is larger than the limit of {} MiB", LARGEST_FILE >> 20)]
    TooLarge,
    #[error("not a .sid file")]
    UnknownType,
    #[error("the folder holds no file that Sidetrack can open")]
    BareFolder,
    #[error("not HVSC's root: it has neither DOCUMENTS/Songlengths.md5 nor DOCUMENTS/STIL.txt")]
    NotHvsc,
    #[error(transparent)]
    Sid(#[from] SidError),
    #[error("this is a BASIC tune, which Sidetrack cannot play yet")]
    Basic,
    #[error(transparent)]
    Unplayed(#[from] super::played::Unplayed),
    #[error(transparent)]
    Profile(#[from] ProfileError),
    #[error("the profile matches none of the inputs{}", .0.as_ref().map(|why| format!(": {why}")).unwrap_or_default())]
    ProfileUnused(Option<String>),
}

impl Cause {
    /// Whether the file is no game at all, as against a damaged one.
    pub fn is_other_type(&self) -> bool {
        matches!(self, Self::UnknownType | Self::Empty | Self::TooLarge)
    }
}

/// A folder and all that is `wanted` below it, in order of name, through links.
pub fn walk(
    folder: &Path,
    wanted: impl Fn(&Path) -> bool,
) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> {
    let mut visited = HashSet::new();
    // Links can reach one folder by a number of routes that doubles with each level.
    let mut is_new = move |path: &Path| path.canonicalize().is_ok_and(|real| visited.insert(real));
    WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(move |entry| {
            wanted(entry.path()) && (!entry.file_type().is_dir() || is_new(entry.path()))
        })
}

/// Reads each file once, however often it is named, or with none the built-in game.
/// Failures go to `found`.
pub fn read_all(paths: &[PathBuf], found: &mut Found) -> Vec<Input> {
    let mut inputs = Vec::new();
    if paths.is_empty() {
        let path = Path::new(DEMO_NAME);
        inputs.extend(
            parse(path, DEMO).map_err(|cause| found.errors.push(OpenError::new(path, cause))),
        );
    }
    for path in paths {
        if path.is_dir() {
            inputs.extend(read_folder(path, found));
        } else {
            inputs
                .extend(read(path).map_err(|cause| found.errors.push(OpenError::new(path, cause))));
        }
    }
    let mut seen = HashSet::new();
    inputs.retain(|input| {
        seen.insert(
            input
                .path
                .canonicalize()
                .unwrap_or_else(|_| input.path.clone()),
        )
    });
    inputs
}

/// A folder holds other things beside games, so files of other types are passed over.
fn read_folder(folder: &Path, found: &mut Found) -> Vec<Input> {
    let errors_before = found.errors.len();
    let mut inputs = Vec::new();
    for entry in walk(folder, |_| true) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => match read(entry.path()) {
                Ok(input) => inputs.push(input),
                Err(cause) if cause.is_other_type() => {}
                Err(cause) => found.errors.push(OpenError::new(entry.path(), cause)),
            },
            Ok(_) => {}
            Err(error) => found
                .warnings
                .push(crate::text::printable(&format!("skipped: {error}"))),
        }
    }
    if inputs.is_empty() && found.errors.len() == errors_before {
        found.errors.push(OpenError::new(folder, Cause::BareFolder));
    }
    inputs
}

fn read(path: &Path) -> Result<Input, Cause> {
    parse(path, &read_limited(path)?)
}

fn parse(path: &Path, bytes: &[u8]) -> Result<Input, Cause> {
    if !psid::is_sid(bytes) {
        return Err(Cause::UnknownType);
    }
    Ok(Input {
        path: path.to_owned(),
        file: path.to_owned(),
        content: Content::Sid(SidFile::parse(bytes)?),
        record: Record::default(),
    })
}

pub fn read_limited(path: &Path) -> Result<Vec<u8>, Cause> {
    let file = File::open(path)?;
    if file.metadata()?.len() > LARGEST_FILE {
        return Err(Cause::TooLarge);
    }
    // A pipe or a device has no length to go by.
    let mut bytes = Vec::new();
    match file.take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64 {
        0 => Err(Cause::Empty),
        1..=LARGEST_FILE => Ok(bytes),
        _ => Err(Cause::TooLarge),
    }
}
