//! Reads the user's ROMs from a folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::files_below;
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
    let is_near = |path: &Path| path.ancestors().take(3).any(|above| above == folder);
    for file in files_below(folder, is_near).flatten() {
        let size = file.metadata().map_or(0, |metadata| metadata.len());
        if IMAGE_SIZES.map(|size| size as u64).contains(&size) {
            images.push(fs::read(&file).map_err(|cause| unreadable(&file, cause))?);
        }
    }
    Ok(Roms::from_images(&images)?)
}
