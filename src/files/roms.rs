//! Reads the user's ROMs from a folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

use crate::hardware::{IMAGE_SIZES, RomError, Roms};

/// Why a folder gives no ROMs.
#[derive(Debug, thiserror::Error)]
pub enum RomFolderError {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Unusable(#[from] RomError),
}

/// Looks in a folder and in those directly inside it, as VICE keeps one for each machine.
pub fn read(folder: &Path) -> Result<Roms, RomFolderError> {
    let unreadable = |path: &Path, cause| RomFolderError::Unreadable {
        path: path.into(),
        cause,
    };
    fs::read_dir(folder).map_err(|cause| unreadable(folder, cause))?;
    let mut images = Vec::new();
    let entries = WalkDir::new(folder)
        .max_depth(2)
        .follow_links(true)
        .sort_by_file_name();
    for entry in entries.into_iter().flatten() {
        let size = entry.metadata().map_or(0, |metadata| metadata.len());
        if entry.file_type().is_file() && IMAGE_SIZES.map(|size| size as u64).contains(&size) {
            images.push(fs::read(entry.path()).map_err(|cause| unreadable(entry.path(), cause))?);
        }
    }
    Ok(Roms::from_images(&images)?)
}
