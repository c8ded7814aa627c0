//! Tells that an input has been exported in full without opening it, since opening may search it.
//!
//! Each album's manifest keeps a receipt, under a digest of the input and of all that was asked.

use std::collections::HashMap;
use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};

use super::folder::AlbumFolder;
use super::manifest::{FileRecord, Manifest, Receipt};
use super::{BatchReport, Destination, ExportSettings, FileReport};
use crate::album::{Album, Source};
use crate::encode::Job;
use crate::files::ProtectedFiles;
use crate::files::{InputOptions, read_limited};
use crate::open::Diagnostic;

/// A digest of all that a command asks for, but its inputs and its destination.
pub struct RequestDigest {
    digest: md5::Context,
    force: bool,
}

/// What an earlier run has done for an input.
#[derive(Default)]
pub struct FinishedWork {
    pub tunes: usize,
    /// Each file's path, and what its manifest says of it.
    pub files: Vec<(PathBuf, FileRecord)>,
}

impl RequestDigest {
    /// The digest of a command. `choices` stands for the selection of tunes and hardware.
    pub fn new(options: &InputOptions, settings: &ExportSettings, choices: impl Debug) -> Self {
        let mut digest = md5::Context::new();
        let saved = options.saved.iter().flat_map(fs::read_dir).flatten();
        let mut profiles: Vec<_> = saved.flatten().map(|entry| entry.path()).collect();
        profiles.sort();
        for path in options.profile.iter().chain(&profiles) {
            digest.consume(read_file(path).unwrap_or_default());
        }
        let options = InputOptions {
            saved: None,
            ..options.clone()
        };
        let asked = ExportSettings {
            destination: Destination::default(),
            force: false,
            inputs: ProtectedFiles::default(),
            ..settings.clone()
        };
        // This text may change with any release, which only costs one more search.
        let release = env!("CARGO_PKG_VERSION");
        digest.consume(format!("{release} {options:?} {asked:?} {choices:?}"));
        let force = settings.force;
        Self { digest, force }
    }

    fn key(&self, input: &Path) -> Option<String> {
        let mut digest = self.digest.clone();
        digest.consume(input.file_name()?.as_encoded_bytes());
        digest.consume(read_file(input)?);
        Some(format!("{:x}", digest.finalize()))
    }

    /// Takes away the inputs whose albums are whole in the folders of `parent`.
    pub fn drop_finished(&self, parent: &Path, inputs: &mut Vec<PathBuf>) -> FinishedWork {
        let mut total = FinishedWork::default();
        // A `.sid` file is not searched, and a collection of them has many manifests to read.
        let is_sid = |path: &PathBuf| path.extension().is_some_and(|end| end == "sid");
        if self.force || inputs.iter().all(is_sid) {
            return total;
        }
        let receipts = receipts_in(parent);
        inputs.retain(|input| {
            let finished = || finished(receipts.get(&self.key(input)?)?);
            let Some(finished) = (!receipts.is_empty()).then(finished).flatten() else {
                return true;
            };
            total.tunes += finished.tunes;
            total.files.extend(finished.files);
            false
        });
        total
    }

    /// Leaves a receipt in each album's folder that holds all that was asked of it.
    /// `albums` is from [`searched_inputs`]. A receipt that cannot be written only costs a search.
    pub fn record(&self, jobs: &[Job], report: &BatchReport, albums: &HashMap<PathBuf, usize>) {
        for done in &report.albums {
            let album = jobs[done.jobs[0]].album;
            let is_its = |file: &&FileReport| done.jobs.binary_search(&file.jobs[0]).is_ok();
            if let (Some(folder), [input]) = (&done.folder, album.files.as_slice())
                && let Some(&albums) = albums.get(input)
                && let files = Vec::from_iter(report.files.iter().filter(is_its))
                && files.iter().all(|file| file.result.is_ok())
                && let Some(key) = self.key(input)
            {
                let paths = files.iter().flat_map(|file| &file.path);
                let names = paths
                    .chain(done.companions.iter().map(|(path, _)| path))
                    .flat_map(|path| path.file_name());
                let receipt = Receipt {
                    albums,
                    tunes: done.jobs.len(),
                    files: names.map(|name| name.display().to_string()).collect(),
                };
                let folder = AlbumFolder::open(
                    folder.clone(),
                    &album.title,
                    &ProtectedFiles::default(),
                    false,
                );
                let add = |manifest: &mut Manifest| drop(manifest.finished.insert(key, receipt));
                folder.and_then(|folder| folder.edit(add)).ok();
            }
        }
    }
}

/// The inputs that are worth a receipt, with the number of `albums` from each: those that were run
/// or searched, and opened with none of the `errors`.
pub fn searched_inputs<'a>(
    albums: impl Iterator<Item = &'a Album> + Clone,
    errors: &[Diagnostic],
) -> HashMap<PathBuf, usize> {
    let is_searched = |album: &&Album| {
        let mut sources = album.tunes.iter().map(|tune| tune.source);
        sources.any(|source| matches!(source, Source::Finder | Source::Played))
    };
    let searched = albums
        .clone()
        .filter(is_searched)
        .flat_map(|album| &album.files);
    let mut counts: HashMap<_, _> = searched.map(|file| (file.clone(), 0)).collect();
    counts.retain(|file, _| !errors.iter().any(|error| error.path.starts_with(file)));
    for file in albums.flat_map(|album| &album.files) {
        counts.entry(file.clone()).and_modify(|count| *count += 1);
    }
    counts
}

/// The bytes of an ordinary file. A pipe is left alone, since it can be read only once.
fn read_file(path: &Path) -> Option<Vec<u8>> {
    path.is_file().then(|| read_limited(path).ok())?
}

/// The folders that have a receipt for each key.
fn receipts_in(parent: &Path) -> HashMap<String, Vec<(PathBuf, Receipt)>> {
    let mut receipts: HashMap<_, Vec<_>> = HashMap::new();
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let manifest = Manifest::of(&entry.path());
        for (key, receipt) in manifest.into_iter().flat_map(|manifest| manifest.finished) {
            receipts
                .entry(key)
                .or_default()
                .push((entry.path(), receipt));
        }
    }
    receipts
}

fn finished(receipts: &[(PathBuf, Receipt)]) -> Option<FinishedWork> {
    let mut total = FinishedWork::default();
    for (folder, receipt) in receipts {
        let manifest = Manifest::of(folder).filter(|_| receipt.albums == receipts.len())?;
        total.tunes += receipt.tunes;
        for name in &receipt.files {
            match manifest.file(name) {
                Some(file) if file.is_whole(folder) => {
                    total.files.push((folder.join(name), file.clone()))
                }
                None if folder.join(name).is_file() => {}
                _ => return None,
            }
        }
    }
    Some(total)
}
