//! Reads the files and folders that a user names.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::files_below;
use crate::album::Input;
use crate::formats::Content;
use crate::formats::placing::{self, ComputerKind};
use crate::open::{
    Cause, Contents, DEMO, Diagnostic, LARGEST_FILE, OpenOptions, Unplayed, pair_sides,
};
use crate::profile::Profile;
use crate::recipe::Launch;

/// Stands for the built-in game's path.
pub const DEMO_NAME: &str = "(built in)";

/// How paths are opened, and where to look for what is known of them.
#[derive(Clone, Debug, Default)]
pub struct InputOptions {
    /// With `raw`, none of the paths below is read.
    pub open: OpenOptions,
    /// A user's profile, which is tried first.
    pub profile: Option<PathBuf>,
    /// The folder of saved profiles, which come between that and the built-in ones.
    pub saved: Option<PathBuf>,
    /// HVSC's root, as the user named it.
    pub hvsc: Option<PathBuf>,
    /// HVSC's root, as the environment names it. With neither, it is looked for above each file.
    pub hvsc_base: Option<PathBuf>,
}

impl From<OpenOptions> for InputOptions {
    fn from(open: OpenOptions) -> Self {
        Self {
            open,
            ..Self::default()
        }
    }
}

/// A diagnostic's message, with the option that would help if there is one.
pub fn with_advice(diagnostic: &Diagnostic) -> String {
    match &diagnostic.cause {
        Cause::Unplayed(why) if why.wants_keys() => format!("{diagnostic}; --keys presses others"),
        Cause::Obstacle(obstacle) if obstacle.fault.is_none() => {
            format!("{diagnostic}; --keys presses keys of your own")
        }
        Cause::SavedForAnother(_) => format!("{diagnostic}; give that as --profile to use them"),
        _ => diagnostic.to_string(),
    }
}

/// The files that hold a program, disk, tape, cartridge or snapshot, and so take time to open.
pub fn files_with_programs(paths: &[PathBuf]) -> Vec<PathBuf> {
    let inputs = read_all(paths).inputs.into_iter();
    let programs = inputs.filter(|input| !matches!(input.content, Content::Sid(_)));
    let mut files: Vec<_> = programs.map(|input| input.file).collect();
    files.dedup();
    files
}

/// The first program of a file, folder or zip as its owner would start it, and the file that holds it.
pub fn first_launch(
    path: &Path,
    machine: Option<ComputerKind>,
) -> Result<(PathBuf, Launch), Diagnostic> {
    let Contents {
        mut inputs,
        mut errors,
        ..
    } = read_all(&[path.to_owned()]);
    pair_sides(&mut inputs, |input, name| {
        read_beside(&input.path, name)?.inputs.pop()
    });
    for mut input in inputs {
        let placed = placing::place(&mut input.content, machine);
        let (readable, unreadable): (Vec<_>, Vec<_>) =
            input.launches().into_iter().partition(Result::is_ok);
        let cause = match (placed, readable.into_iter().chain(unreadable).next()) {
            (Ok(()), Some(Ok(launch))) => return Ok((input.file, launch)),
            (Err(misplaced), _) => misplaced.into(),
            (_, Some(Err(unreadable))) => Unplayed::from(unreadable).into(),
            _ if matches!(input.content, Content::Sid(_)) => Cause::NoScreen,
            _ => Unplayed::NoProgram.into(),
        };
        errors.push(Diagnostic::new(&input.path, cause));
    }
    Err(errors
        .into_iter()
        .next()
        .unwrap_or_else(|| Diagnostic::new(path, Unplayed::NoProgram)))
}

/// Whether opening a folder would take this file of it for a game, if only a damaged one.
pub fn is_game(path: &Path) -> bool {
    !read(path).is_err_and(|cause| cause.is_other_type())
}

/// A file's bytes, unless it is empty or larger than [`LARGEST_FILE`].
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

pub(super) fn read_profile(path: &Path) -> Result<Profile, Cause> {
    Ok(Profile {
        path: path.to_owned(),
        ..Profile::from_bytes(&read_limited(path)?)?
    })
}

/// Reads each file once, however often it is named, or with none the built-in game.
pub(super) fn read_all(paths: &[PathBuf]) -> Contents {
    let mut contents = Contents::default();
    if paths.is_empty() {
        return read_all(&[DEMO_NAME.into()]);
    }
    for path in paths {
        let reader = if path.is_dir() { read_folder } else { read };
        contents.add(path, reader(path));
    }
    let mut seen = HashSet::new();
    contents.inputs.retain(|Input { path, file, .. }| {
        let member = path.strip_prefix(file).map(Path::to_owned).ok();
        seen.insert((file.canonicalize().unwrap_or_else(|_| file.clone()), member))
    });
    contents
}

pub(super) fn read(path: &Path) -> Result<Contents, Cause> {
    if path == Path::new(DEMO_NAME) {
        return Contents::of(path, DEMO);
    }
    Contents::of(path, &read_limited(path)?)
}

fn read_folder(folder: &Path) -> Result<Contents, Cause> {
    let mut contents = Contents::default();
    for entry in files_below(folder, |_| true) {
        match entry {
            Ok(file) => contents.add_if_game(&file, read(&file)),
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                let looped = || io::Error::other("it is a link to a folder above it");
                let cause = error.into_io_error().unwrap_or_else(looped);
                contents
                    .warnings
                    .push(Diagnostic::new(&path, cause).skipped());
            }
        }
    }
    contents.close().ok_or(Cause::BareFolder)
}

/// The file of this name, in any letter case, in the folder of another.
pub(super) fn read_beside(other: &Path, name: &str) -> Option<Contents> {
    let folder = other.parent()?;
    let entries = folder.join(".").read_dir().ok()?.flatten();
    let mut names = entries.map(|entry| entry.file_name());
    let path = folder.join(names.find(|entry| entry.eq_ignore_ascii_case(name))?);
    path.is_file().then(|| read(&path).ok())?
}
