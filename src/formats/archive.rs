//! Zip archives and gzip files, expanded one member at a time and within limits.

use std::io::{Cursor, Read};
use std::path::{Component, Path, PathBuf};

use flate2::read::GzDecoder;
use zip::ZipArchive;
use zip::result::ZipError;

/// In bytes, for an archive and those inside it. All of HVSC is about 300 MiB.
pub const LARGEST_EXPANSION: u64 = 512 << 20;
/// Likewise. HVSC has about 60,000.
pub const MOST_MEMBERS: usize = 100_000;
/// An archive may hold archives, but those may not.
pub const DEEPEST: usize = 2;

#[derive(Debug, thiserror::Error)]
pub enum ArchiveError {
    #[error("the zip is cut short or damaged: {0}")]
    Damaged(ZipError),
    #[error("cannot be unzipped: {0}")]
    Member(ZipError),
    #[error("the gzip file is cut short or damaged: {0}")]
    Gzip(std::io::Error),
    #[error("the zip expands past the limit of {} MiB", LARGEST_EXPANSION >> 20)]
    Expansion,
    #[error("the zip has more than the limit of {MOST_MEMBERS} members")]
    Members,
    #[error("archives are nested more than the limit of {DEEPEST} deep")]
    Nesting,
}

/// What is left of the limits.
pub struct Allowance {
    bytes: u64,
    members: usize,
}

impl Default for Allowance {
    fn default() -> Self {
        Self {
            bytes: LARGEST_EXPANSION,
            members: MOST_MEMBERS,
        }
    }
}

impl Allowance {
    pub fn spend(&mut self, bytes: u64) -> Result<(), ArchiveError> {
        self.bytes = self
            .bytes
            .checked_sub(bytes)
            .ok_or(ArchiveError::Expansion)?;
        Ok(())
    }
}

pub struct Member {
    /// Relative, and never leading upwards.
    pub path: PathBuf,
    pub size: u64,
    index: usize,
}

pub struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

pub fn is_zip(file: &[u8]) -> bool {
    // PKZIP leaves this mark on an archive that it had been ready to span over several disks.
    let file = file.strip_prefix(b"PK00").unwrap_or(file);
    file.starts_with(b"PK\x03\x04") || file.starts_with(b"PK\x05\x06")
}

pub fn is_gzip(file: &[u8]) -> bool {
    file.starts_with(b"\x1F\x8B\x08")
}

/// The one file in a gzip file, or `None` if it is larger than `most` bytes.
pub fn gunzip(file: &[u8], most: u64) -> Result<Option<Vec<u8>>, ArchiveError> {
    let mut bytes = Vec::new();
    let length = GzDecoder::new(file).take(most + 1).read_to_end(&mut bytes);
    Ok((length.map_err(ArchiveError::Gzip)? as u64 <= most).then_some(bytes))
}

impl<'a> Archive<'a> {
    pub fn open(file: &'a [u8], allowance: &mut Allowance) -> Result<Self, ArchiveError> {
        // Counted by their signature first, since reading the directory takes memory for each.
        if memchr::memmem::find_iter(file, b"PK\x01\x02")
            .nth(allowance.members)
            .is_some()
        {
            return Err(ArchiveError::Members);
        }
        let archive = ZipArchive::new(Cursor::new(file)).map_err(ArchiveError::Damaged)?;
        allowance.members = allowance.members.saturating_sub(archive.len());
        Ok(Self(archive))
    }

    /// In order of name, without folders and the resource forks that macOS adds.
    pub fn members(&mut self) -> Result<Vec<Member>, ArchiveError> {
        let mut members = Vec::new();
        for index in 0..self.0.len() {
            let entry = self.0.by_index_raw(index).map_err(ArchiveError::Damaged)?;
            let name = entry
                .name()
                .map_err(ArchiveError::Damaged)?
                .replace('\\', "/");
            let steps = Path::new(&name).components();
            let path: PathBuf = steps
                .filter(|step| matches!(step, Component::Normal(_)))
                .collect();
            if !entry.is_dir() && !path.iter().any(|step| step == "__MACOSX") {
                members.push(Member {
                    path,
                    size: entry.size(),
                    index,
                });
            }
        }
        members.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(members)
    }

    /// Never more than the member's stated size, which the caller has checked.
    pub fn expand(&mut self, member: &Member) -> Result<Vec<u8>, ArchiveError> {
        let entry = self
            .0
            .by_index(member.index)
            .map_err(ArchiveError::Member)?;
        let mut bytes = Vec::new();
        // Asking for one byte more reaches the end, where the checksum is tested.
        let length = entry
            .take(member.size.saturating_add(1))
            .read_to_end(&mut bytes);
        match length.map_err(|error| ArchiveError::Member(error.into()))? as u64 {
            length if length == member.size => Ok(bytes),
            _ => Err(ArchiveError::Member(ZipError::InvalidArchive(
                "its size is not as stated".into(),
            ))),
        }
    }
}
