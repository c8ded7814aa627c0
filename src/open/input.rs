//! Reads files and folders, and tells each file's type from its content.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::album::{GameKey, InputId};
use crate::files::hvsc::Record;
pub use crate::formats::Content;
use crate::formats::archive::{self, Allowance, Archive, ArchiveError};
use crate::formats::placing::{self, Machine, Misplaced};
use crate::formats::prg::PrgError;
use crate::formats::{self, FormatError};
use crate::media::ROM_SIZE;
use crate::open::{Found, OpenError};
use crate::profile::ProfileError;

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
    pub id: InputId,
    pub content: Content,
    pub record: Record,
    pub key: GameKey,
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
    #[error("not a .sid file, program, BASIC listing, disk, tape, cartridge, snapshot or zip")]
    UnknownType,
    #[error("not a PSID or RSID file")]
    NotSid,
    #[error("the folder holds no file that Sidetrack can open")]
    BareFolder,
    #[error("not HVSC's root: it has neither DOCUMENTS/Songlengths.md5 nor DOCUMENTS/STIL.txt")]
    NotHvsc,
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error(transparent)]
    Misplaced(#[from] Misplaced),
    #[error(transparent)]
    Archive(#[from] ArchiveError),
    #[error("the zip holds no file that Sidetrack can open")]
    BareArchive,
    #[error(transparent)]
    Unplayed(#[from] crate::record::Unplayed),
    #[error("no driver was found, so it is listed as it plays: {0}")]
    NoDriver(crate::find::search::Nothing),
    #[error("nothing was found that its header leaves out")]
    NothingHidden,
    #[error(
        "only the first {most} programs are searched as they run; the other {0} are searched only as they are stored",
        most = crate::find::MOST_WATCHED
    )]
    TooManyPrograms(usize),
    #[error("the part \"{part}\" is in {file}: put that file beside this one, or name both")]
    PartElsewhere { part: String, file: String },
    #[error("names were saved for another file of this title; to use them, give --profile {}", .0.display())]
    SavedForAnother(PathBuf),
    #[error("it was searched afresh; other commands list it as {} has it", .0.display())]
    SavedSetAside(PathBuf),
    #[error(transparent)]
    Profile(#[from] ProfileError),
    #[error("the profile matches none of the inputs{}", .0.as_ref().map(|why| format!(": {why}")).unwrap_or_default())]
    ProfileUnused(Option<String>),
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

/// Reads each file once, however often it is named, or with none the built-in game.
/// Failures go to `found`.
pub fn read_all(paths: &[PathBuf], machine: Option<Machine>, found: &mut Found) -> Vec<Input> {
    let mut haul = Haul::default();
    if paths.is_empty() {
        let path = Path::new(DEMO_NAME);
        haul.add(
            path,
            Haul::of(path, path, DEMO, 0, &mut Allowance::default()),
        );
    }
    for path in paths {
        haul.add(
            path,
            if path.is_dir() {
                Ok(read_folder(path))
            } else {
                read(path)
            },
        );
    }
    found.errors.extend(haul.errors);
    found.warnings.extend(haul.warnings);
    let mut seen = HashSet::new();
    haul.inputs.retain(|Input { path, file, .. }| {
        let member = path.strip_prefix(file).map(Path::to_owned).ok();
        seen.insert((file.canonicalize().unwrap_or_else(|_| file.clone()), member))
    });
    haul.inputs.retain_mut(|input| {
        let placed = placing::place(&mut input.content, machine);
        placed
            .map_err(|error| found.errors.push(OpenError::new(&input.path, error)))
            .is_ok()
    });
    haul.inputs
}

/// What a file, a folder or a zip gave.
#[derive(Default)]
struct Haul {
    inputs: Vec<Input>,
    errors: Vec<OpenError>,
    warnings: Vec<String>,
}

impl Haul {
    /// `depth` counts the zips that the bytes came out of.
    fn of(
        path: &Path,
        file: &Path,
        bytes: &[u8],
        depth: usize,
        allowance: &mut Allowance,
    ) -> Result<Self, Cause> {
        if archive::is_zip(bytes) {
            return Self::unzip(path, file, bytes, depth + 1, allowance);
        }
        let content = formats::parse(bytes, path)?.ok_or(Cause::UnknownType)?;
        allowance.spend(weight(&content).saturating_sub(bytes.len()) as u64)?;
        let input = Input {
            key: crate::files::saved::key_of(&content, bytes),
            path: path.to_owned(),
            file: file.to_owned(),
            id: InputId::of(path, bytes),
            content,
            record: Record::default(),
        };
        Ok(Self {
            inputs: vec![input],
            ..Self::default()
        })
    }

    fn unzip(
        path: &Path,
        file: &Path,
        bytes: &[u8],
        depth: usize,
        allowance: &mut Allowance,
    ) -> Result<Self, Cause> {
        if depth > archive::DEEPEST {
            return Err(ArchiveError::Nesting.into());
        }
        let mut archive = Archive::open(bytes, allowance)?;
        let (members, too_large): (Vec<_>, Vec<_>) = archive
            .members()?
            .into_iter()
            .partition(|member| member.size <= LARGEST_FILE);
        allowance.spend(members.iter().map(|member| member.size).sum())?;
        let mut haul = Self::default();
        for member in members {
            let path = path.join(&member.path);
            let bytes = archive.expand(&member).map_err(Cause::from);
            match bytes.and_then(|bytes| Self::of(&path, file, &bytes, depth, allowance)) {
                Err(cause @ Cause::Archive(ArchiveError::Expansion | ArchiveError::Members)) => {
                    return Err(cause);
                }
                result => haul.add_if_game(&path, result),
            }
        }
        // Beside a game, something so large is its manual or a video.
        if haul.inputs.is_empty() {
            for member in too_large {
                haul.add(&path.join(member.path), Err(Cause::TooLarge));
            }
        }
        haul.excuse_unsupported();
        if haul.is_bare() {
            Err(Cause::BareArchive)
        } else {
            Ok(haul)
        }
    }

    fn add(&mut self, path: &Path, result: Result<Self, Cause>) {
        match result {
            Ok(other) => {
                self.inputs.extend(other.inputs);
                self.errors.extend(other.errors);
                self.warnings.extend(other.warnings);
            }
            Err(cause) => self.errors.push(OpenError::new(path, cause)),
        }
    }

    /// Folders and zips hold other things beside games, so files of other types are passed over.
    fn add_if_game(&mut self, path: &Path, result: Result<Self, Cause>) {
        let result = result.map(|mut haul| {
            haul.errors.retain(|error| !error.cause.is_other_type());
            haul
        });
        if !result.as_ref().is_err_and(Cause::is_other_type) {
            self.add(path, result);
        }
    }

    /// A release often has a TAP beside its disk, or a readme that cannot be unzipped.
    fn excuse_unsupported(&mut self) {
        let is_excused = |error: &mut OpenError| {
            !self.inputs.is_empty()
                && match error.cause {
                    Cause::Format(FormatError::Unsupported(_)) => true,
                    Cause::Archive(ArchiveError::Member(_)) => !formats::is_game_name(&error.path),
                    _ => false,
                }
        };
        let excused = self.errors.extract_if(.., is_excused);
        self.warnings
            .extend(excused.map(|error| format!("skipped: {error}")));
    }

    fn is_bare(&self) -> bool {
        self.inputs.is_empty() && self.errors.is_empty()
    }
}

/// Roughly the bytes that it takes in memory, where that can be far more than in its file.
fn weight(content: &Content) -> usize {
    match content {
        Content::Cartridge(cartridge) => cartridge.banks.len() * 2 * ROM_SIZE,
        Content::Volume(volume) => {
            let tracks = volume.disk.iter().flat_map(|disk| disk.tracks.iter());
            256 * (tracks.map(Vec::len).sum::<usize>() + volume.files.len())
        }
        _ => 0,
    }
}

fn read_folder(folder: &Path) -> Haul {
    let mut haul = Haul::default();
    for entry in crate::files::files_below(folder, |_| true) {
        match entry {
            Ok(file) => haul.add_if_game(&file, read(&file)),
            Err(error) => haul
                .warnings
                .push(crate::text::printable(&format!("skipped: {error}"))),
        }
    }
    haul.excuse_unsupported();
    if haul.is_bare() {
        haul.add(folder, Err(Cause::BareFolder));
    }
    haul
}

/// The file of this name, in any letter case, in the folder of another.
pub fn read_beside(other: &Path, name: &str) -> Option<Input> {
    let folder = other.parent()?;
    let entries = folder.join(".").read_dir().ok()?.flatten();
    let mut names = entries.map(|entry| entry.file_name());
    let path = folder.join(names.find(|entry| entry.eq_ignore_ascii_case(name))?);
    path.is_file().then(|| read(&path).ok()?.inputs.pop())?
}

fn read(path: &Path) -> Result<Haul, Cause> {
    Haul::of(
        path,
        path,
        &read_limited(path)?,
        0,
        &mut Allowance::default(),
    )
}

/// Whether opening a folder would take this file of it for a game, if only a damaged one.
pub fn is_game(path: &Path) -> bool {
    !read(path).is_err_and(|cause| cause.is_other_type())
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
