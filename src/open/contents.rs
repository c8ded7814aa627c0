//! The first stage of opening: unpacks archives, and tells each file's type from its bytes.

use std::path::Path;

use super::{Cause, Diagnostic};
use crate::album::Input;
use crate::formats::archive::{self, Allowance, Archive, ArchiveError};
use crate::formats::{self, Content, FormatError};
use crate::media::ROM_SIZE;

/// In bytes. The largest cartridge holds 1 MiB, and a snapshot with expanded memory 17 MiB.
pub const LARGEST_FILE: u64 = 64 << 20;

/// The game files in a file, a zip or a folder, and what is wrong with the others.
#[derive(Default)]
pub struct Contents {
    pub inputs: Vec<Input>,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

impl Contents {
    /// Those of one file.
    pub fn of(path: &Path, bytes: &[u8]) -> Result<Self, Cause> {
        let mut unpacking = Unpacking {
            file: path,
            allowance: Allowance::default(),
        };
        match bytes.len() as u64 {
            0 => Err(Cause::Empty),
            1..=LARGEST_FILE => unpacking.read(path, bytes, 0),
            _ => Err(Cause::TooLarge),
        }
    }

    /// Adds those of a file that should be a game.
    pub fn add(&mut self, path: &Path, result: Result<Self, Cause>) {
        match result {
            Ok(other) => {
                self.inputs.extend(other.inputs);
                self.errors.extend(other.errors);
                self.warnings.extend(other.warnings);
            }
            Err(cause) => self.errors.push(Diagnostic::new(path, cause)),
        }
    }

    /// Adds those of a file in a folder or zip, where files of other types are passed over.
    pub fn add_if_game(&mut self, path: &Path, mut result: Result<Self, Cause>) {
        if let Ok(other) = &mut result {
            other.errors.retain(|error| !error.cause.is_other_type());
        }
        if !result.as_ref().is_err_and(Cause::is_other_type) {
            self.add(path, result);
        }
    }

    /// Ends a folder or zip. `None` if it holds no game, not even a damaged one.
    ///
    /// A release often has an image that we do not read beside its disk, or a readme that cannot
    /// be unzipped. Those become warnings.
    pub fn close(mut self) -> Option<Self> {
        let is_excused = |error: &mut Diagnostic| match error.cause {
            _ if self.inputs.is_empty() => false,
            Cause::Format(FormatError::Unsupported(_)) => true,
            Cause::Archive(ArchiveError::Member(_)) => !formats::is_game_name(&error.path),
            _ => false,
        };
        let excused = self.errors.extract_if(.., is_excused);
        self.warnings.extend(excused.map(Diagnostic::skipped));
        (!self.inputs.is_empty() || !self.errors.is_empty()).then_some(self)
    }
}

/// The reading of one file, with the archives in it.
struct Unpacking<'a> {
    file: &'a Path,
    allowance: Allowance,
}

impl Unpacking<'_> {
    /// `depth` counts the archives that the bytes came out of.
    fn read(&mut self, path: &Path, bytes: &[u8], depth: usize) -> Result<Contents, Cause> {
        if archive::is_zip(bytes) {
            return self.unzip(path, bytes, depth + 1);
        }
        if archive::is_gzip(bytes) {
            // Any member of a zip may be packed again, but a gzip file that holds itself must end.
            if depth > archive::DEEPEST {
                return Err(ArchiveError::Nesting.into());
            }
            let bytes = archive::gunzip(bytes, LARGEST_FILE)?.ok_or(Cause::TooLarge)?;
            self.allowance.spend(bytes.len() as u64)?;
            let path = path.join(path.file_stem().unwrap_or_default());
            return self.read(&path, &bytes, depth + 1);
        }
        let content = formats::parse(bytes, path)?.ok_or(Cause::UnknownType)?;
        let growth = weight(&content).saturating_sub(bytes.len());
        self.allowance.spend(growth as u64)?;
        Ok(Contents {
            inputs: vec![Input::new(path, self.file, bytes, content)],
            ..Contents::default()
        })
    }

    fn unzip(&mut self, path: &Path, bytes: &[u8], depth: usize) -> Result<Contents, Cause> {
        if depth > archive::DEEPEST {
            return Err(ArchiveError::Nesting.into());
        }
        let mut archive = Archive::open(bytes, &mut self.allowance)?;
        let members = archive.members()?.into_iter();
        let (members, too_large): (Vec<_>, Vec<_>) =
            members.partition(|member| member.size <= LARGEST_FILE);
        let size = members.iter().map(|member| member.size).sum();
        self.allowance.spend(size)?;
        let mut contents = Contents::default();
        for member in members {
            let path = path.join(&member.path);
            let bytes = archive.expand(&member).map_err(Cause::from);
            match bytes.and_then(|bytes| self.read(&path, &bytes, depth)) {
                Err(cause @ Cause::Archive(ArchiveError::Expansion | ArchiveError::Members)) => {
                    return Err(cause);
                }
                result => contents.add_if_game(&path, result),
            }
        }
        // Beside a game, something so large is its manual or a video.
        if contents.inputs.is_empty() {
            for member in too_large {
                contents.add(&path.join(member.path), Err(Cause::TooLarge));
            }
        }
        contents.close().ok_or(Cause::BareArchive)
    }
}

/// Roughly the bytes that it takes in memory, where that can be far more than in its file.
fn weight(content: &Content) -> usize {
    match content {
        Content::Cartridge(cartridge) => cartridge.banks.len() * 2 * ROM_SIZE,
        Content::Volume(volume) => {
            let tracks = volume.disk.iter().flat_map(|disk| disk.tracks.iter());
            let pulses = volume
                .tape
                .as_ref()
                .map_or(0, |tape| size_of_val(&tape.pulses[..]));
            pulses + 256 * (tracks.map(Vec::len).sum::<usize>() + volume.files.len())
        }
        _ => 0,
    }
}
