//! The content of `album.json`: what each file in an album's folder was made from.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::provenance::Provenance;
use crate::album::{InputId, Kind};
use crate::encode::{Format, LoopPoints};

pub const MANIFEST: &str = "album.json";

/// Goes up when an older release could no longer keep the file true.
const VERSION: u32 = 1;

/// A larger manifest or playlist is none of ours. An album of 2,000 files takes 2 MiB.
const MOST_BYTES: u64 = 64 << 20;

/// The whole of `album.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub title: String,
    /// In order of name.
    pub files: Vec<FileRecord>,
    /// The commands that were carried out in full, by a digest of each with its input.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub finished: BTreeMap<String, Receipt>,
}

/// One file of the folder. A file of several tunes is described by its first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileRecord {
    pub path: String,
    pub number: usize,
    pub name: String,
    pub author: String,
    pub part: String,
    pub kind: Kind,
    pub format: Format,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stem: Option<String>,
    /// How the hardware differs from the tune's own, as the file's name says it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variant: Vec<String>,
    #[serde(flatten)]
    pub extent: Extent,
    #[serde(flatten)]
    pub provenance: Provenance,
    #[serde(flatten)]
    pub checksum: Checksum,
}

/// What is known of a file only once it is written.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Extent {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rate: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub r#loop: Option<LoopPoints>,
}

/// What a command left in one album's folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    /// How many albums the input gave, this one included.
    pub albums: usize,
    pub tunes: usize,
    pub files: Vec<String>,
}

/// A file's size and CRC-32, which show that it is as it was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checksum {
    pub bytes: u64,
    pub crc32: u32,
}

impl Checksum {
    pub fn of(file: &mut File) -> io::Result<Self> {
        file.rewind()?;
        let mut reader = BufReader::with_capacity(1 << 16, file);
        let (mut hasher, mut bytes) = (crc32fast::Hasher::new(), 0);
        while let piece @ [_, ..] = reader.fill_buf()? {
            let length = piece.len();
            hasher.update(piece);
            reader.consume(length);
            bytes += length as u64;
        }
        let crc32 = hasher.finalize();
        Ok(Self { bytes, crc32 })
    }

    fn matches(self, path: &Path) -> bool {
        let read = || Self::of(&mut File::open(path)?);
        let size = path.metadata().ok().filter(|found| found.is_file());
        size.is_some_and(|found| found.len() == self.bytes) && read().is_ok_and(|sum| sum == self)
    }
}

impl FileRecord {
    /// Whether the file is as it was written.
    pub fn is_whole(&self, folder: &Path) -> bool {
        self.checksum.matches(&folder.join(&self.path))
    }
}

impl Manifest {
    pub fn new(title: &str) -> Self {
        Self {
            format: VERSION,
            title: title.into(),
            files: Vec::new(),
            finished: BTreeMap::new(),
        }
    }

    /// The folder's manifest, if it has one that this release can read.
    pub fn of(folder: &Path) -> Option<Self> {
        Self::parse(&read_text(&folder.join(MANIFEST)).ok()?).ok()
    }

    /// Reads the text, or fails with the cause in words.
    pub fn parse(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct ManifestVersion {
            format: u32,
        }
        let text = text.trim_start_matches('\u{FEFF}');
        if let Ok(ManifestVersion { format }) = serde_json::from_str(text)
            && format > VERSION
        {
            return Err(format!("its format {format} is from a later release"));
        }
        let mut manifest: Self = serde_json::from_str(text).map_err(|cause| cause.to_string())?;
        // A name goes into paths and playlists, so it must be a name and no more.
        manifest.files.retain(|file| {
            Path::new(&file.path).file_name() == Some(file.path.as_ref())
                && !file.path.contains(char::is_control)
        });
        manifest.files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(manifest)
    }

    pub fn to_text(&self) -> io::Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }

    fn position(&self, name: &str) -> Result<usize, usize> {
        self.files
            .binary_search_by(|file| file.path.as_str().cmp(name))
    }

    pub fn file(&self, name: &str) -> Option<&FileRecord> {
        self.files.get(self.position(name).ok()?)
    }

    /// Records a file. A command that made the one before it is no longer finished.
    pub fn insert(&mut self, record: FileRecord) {
        self.finished
            .retain(|_, receipt| !receipt.files.contains(&record.path));
        match self.position(&record.path) {
            Ok(index) => self.files[index] = record,
            Err(index) => self.files.insert(index, record),
        }
    }

    /// Each set of inputs that a file was made from, once.
    pub fn owners(self) -> Vec<Vec<InputId>> {
        let mut owners = Vec::new();
        for file in self.files {
            if !owners.contains(&file.provenance.inputs) {
                owners.push(file.provenance.inputs);
            }
        }
        owners
    }
}

/// Reads a manifest or a playlist. A pipe or a device of that name is not opened.
pub fn read_text(path: &Path) -> io::Result<String> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    io::read_to_string(File::open(path)?.take(MOST_BYTES))
}
