//! An album's folder during an export: which files are finished, and the record of new ones.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::manifest::{Checksum, FileRecord, MANIFEST, Manifest, read_text};
use super::{ExportError, FileStatus};
use crate::encode::Format;
use crate::files::{OutputWriter, ProtectedFiles, Target, WriteError, lock_folder};

/// An album's folder, with its manifest. The threads of a batch share it.
pub struct AlbumFolder {
    pub path: PathBuf,
    force: bool,
    is_new: bool,
    known: Mutex<KnownManifest>,
}

/// The manifest, with the text that it was last read from or written as.
struct KnownManifest {
    manifest: Manifest,
    text: String,
}

/// What stands under the name of a file that is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occupant {
    Nothing,
    /// The very file, whole.
    Finished,
    Replaceable,
}

impl AlbumFolder {
    /// Reads the folder's manifest. One that is damaged or not ours gives way only to `force`.
    pub fn open(
        path: PathBuf,
        title: &str,
        inputs: &ProtectedFiles,
        force: bool,
    ) -> Result<Self, ExportError> {
        Target::File(path.join(MANIFEST)).check(inputs, true)?;
        let folder = Self {
            is_new: !path.exists(),
            path,
            force,
            known: Mutex::new(KnownManifest {
                manifest: Manifest::new(title),
                text: String::new(),
            }),
        };
        folder.reload(&mut folder.known())?;
        Ok(folder)
    }

    fn known(&self) -> MutexGuard<'_, KnownManifest> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes in what another export has added meanwhile.
    fn reload(&self, known: &mut KnownManifest) -> Result<(), ExportError> {
        let path = self.path.join(MANIFEST);
        let text = match read_text(&path) {
            Err(cause) if is_missing(&cause) => return Ok(()),
            Ok(text) if text == known.text || text.is_empty() => return Ok(()),
            other => other.map_err(|cause| cause.to_string()),
        };
        match text.and_then(|text| Ok((Manifest::parse(&text)?, text))) {
            Ok((manifest, text)) => *known = KnownManifest { manifest, text },
            Err(_) if self.force => {}
            Err(cause) => return Err(ExportError::BadManifest { path, cause }),
        }
        Ok(())
    }

    /// Refuses a file that is in the way of the one that is `wanted`.
    pub fn check(
        &self,
        wanted: &FileRecord,
        inputs: &ProtectedFiles,
    ) -> Result<Occupant, ExportError> {
        let path = self.path.join(&wanted.path);
        if path.symlink_metadata().is_err() {
            return Ok(Occupant::Nothing);
        }
        // Another export may have just written it.
        let recorded = self.inspect(|manifest| Ok(manifest.file(&wanted.path).cloned()))?;
        let occupant = self.judge(recorded.as_ref(), wanted);
        if !matches!(occupant, Ok(Occupant::Finished)) {
            Target::File(path).check(inputs, true)?;
        }
        occupant
    }

    /// What stands under the name of the `wanted` file, by what the manifest has `recorded` there.
    fn judge(
        &self,
        recorded: Option<&FileRecord>,
        wanted: &FileRecord,
    ) -> Result<Occupant, ExportError> {
        let path = self.path.join(&wanted.path);
        let Ok(found) = path.symlink_metadata() else {
            return Ok(Occupant::Nothing);
        };
        let cause = match recorded {
            _ if self.force => return Ok(Occupant::Replaceable),
            None => return Err(WriteError::Exists(path).into()),
            // A power cut can leave a file empty, and nothing is lost with it.
            Some(_) if found.len() == 0 => return Ok(Occupant::Replaceable),
            Some(recorded) => match wanted.provenance.difference(&recorded.provenance) {
                Some(difference) => format!("was made {difference}"),
                None if recorded.is_whole(&self.path) => return Ok(Occupant::Finished),
                None => "has changed since it was exported".into(),
            },
        };
        Err(ExportError::MadeOtherwise { path, cause })
    }

    /// Records a written file, and then names it: a record with no file does no harm after a kill.
    pub fn add(
        &self,
        mut record: FileRecord,
        mut sink: OutputWriter,
    ) -> Result<FileStatus, ExportError> {
        let target = Target::File(self.path.join(&record.path));
        if let Some(file) = sink.file() {
            record.checksum = Checksum::of(file).map_err(|cause| target.failure(cause))?;
        }
        self.locked(|known| {
            let occupant = self.judge(known.manifest.file(&record.path), &record)?;
            if occupant == Occupant::Finished {
                return Ok(FileStatus::Skipped);
            }
            known.manifest.insert(record);
            self.save(known)?;
            target.finish(sink, occupant == Occupant::Replaceable)?;
            Ok(FileStatus::Written)
        })
    }

    /// Runs `work` on the latest manifest, while no other export changes the folder.
    pub fn inspect<T>(
        &self,
        work: impl FnOnce(&Manifest) -> Result<T, ExportError>,
    ) -> Result<T, ExportError> {
        self.locked(|known| work(&known.manifest))
    }

    /// Changes the manifest and writes it.
    pub fn edit(&self, change: impl FnOnce(&mut Manifest)) -> Result<(), ExportError> {
        self.locked(|known| {
            change(&mut known.manifest);
            self.save(known)
        })
    }

    fn locked<T>(
        &self,
        work: impl FnOnce(&mut KnownManifest) -> Result<T, ExportError>,
    ) -> Result<T, ExportError> {
        let mut known = self.known();
        let _lock = lock_folder(&self.path);
        self.reload(&mut known)?;
        work(&mut known)
    }

    fn save(&self, known: &mut KnownManifest) -> Result<(), ExportError> {
        let target = Target::File(self.path.join(MANIFEST));
        let text = known.manifest.to_text();
        let text = text.map_err(|cause| target.failure(cause))?;
        if text != known.text {
            target.save(text.as_bytes(), true)?;
            known.text = text;
        }
        Ok(())
    }

    /// Removes a new folder that is empty because every tune failed, and says whether it is there.
    pub fn tidy(&self) -> bool {
        if self.is_new {
            fs::remove_dir(&self.path).ok();
        }
        self.path.is_dir()
    }
}

/// Whether there is no manifest. A file in the folder's place is reported when a tune is written.
fn is_missing(cause: &io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Takes away the files that an export has recorded in their folder, and has left as they were.
pub fn drop_exported(folder: &Path, files: &mut Vec<PathBuf>) {
    let Some(manifest) = Manifest::of(folder) else {
        return;
    };
    files.retain(|path| {
        let recorded = path
            .file_name()
            .and_then(|name| manifest.file(name.to_str()?));
        // Only a rip could be taken for a game, so no other file need be read.
        !recorded.is_some_and(|file| file.format != Format::Sid || file.is_whole(folder))
    });
}
