//! An album's `.m3u8` playlist, which lists the sound files that its folder holds.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::folder::AlbumFolder;
use super::manifest::{FileRecord, Manifest, read_text};
use super::naming::{departures, with_departures};
use super::{ExportError, ExportSettings, FileStatus};
use crate::encode::{Format, Job, Tags};
use crate::files::{ProtectedFiles, Target};
use crate::text::printable;

/// A playlist ends in this and a checksum of the rest, which tells ours from one that was edited.
const SEAL: &str = "# Sidetrack keeps this list up to date unless you edit it. ";

/// Each entry's two lines, by track number and file name.
type Entries = BTreeMap<(usize, String), String>;

/// The playlist for a job's album and hardware.
pub fn path(job: &Job, folder: &Path) -> PathBuf {
    let title = folder.file_name().unwrap_or_default().to_string_lossy();
    folder.join(format!("{}.m3u8", with_departures(&title, job)))
}

/// Brings that playlist up to date.
pub fn update(
    job: &Job,
    folder: &AlbumFolder,
    settings: &ExportSettings,
    inputs: &ProtectedFiles,
) -> Result<FileStatus, ExportError> {
    let path = path(job, &folder.path);
    folder.inspect(|manifest| {
        let old = read_own(&path);
        let mut entries = recorded(job, manifest, &folder.path, settings);
        let older = old.as_deref().unwrap_or_default();
        if settings.encoding.preset.is_none() {
            add_unrecorded(&mut entries, older, manifest, &folder.path);
        }
        let lines: String = entries.values().map(String::as_str).collect();
        let body = format!("#EXTM3U\n#PLAYLIST:{}\n{lines}", Tags::of(job).album);
        if entries.is_empty() || old.as_ref() == Some(&body) {
            return Ok(FileStatus::Skipped);
        }
        let (target, replace) = (Target::File(path.clone()), settings.force || old.is_some());
        target.check(inputs, replace)?;
        target.save(format!("{body}{}", seal(&body)).as_bytes(), replace)?;
        Ok(FileStatus::Written)
    })
}

fn seal(body: &str) -> String {
    format!("{SEAL}{:08x}\n", crc32fast::hash(body.as_bytes()))
}

/// The text before the seal, if the seal is unbroken.
fn read_own(path: &Path) -> Option<String> {
    let text = read_text(path).ok().filter(|_| !path.is_symlink())?;
    let (body, last_line) = text.split_at(text.rfind(SEAL)?);
    (last_line == seal(body)).then(|| body.to_owned())
}

/// Each tune once: under its present name, in a format that was asked for, or as FLAC, if it can be.
fn recorded(job: &Job, manifest: &Manifest, folder: &Path, settings: &ExportSettings) -> Entries {
    let tunes: HashMap<_, _> = job.whole_album().map(|job| (&job.tune.id, job)).collect();
    let preset = settings
        .encoding
        .preset
        .map(|preset| serde_json::json!(preset));
    let mut files = Vec::new();
    for file in &manifest.files {
        // An earlier export may have had inputs, and so tunes, that this one has not.
        let tune = tunes.get(&file.provenance.id);
        if file.format.is_sound()
            && file.stem.is_none()
            && file.provenance.options.get("preset") == preset.as_ref()
            && file.variant == departures(tune.unwrap_or(job))
            && folder.join(&file.path).is_file()
        {
            let has_name = tune.is_some_and(|job| Tags::of(job).title == file.name);
            let is_asked = settings.formats.contains(&file.format);
            files.push(([has_name, is_asked, file.format == Format::Flac], file));
        }
    }
    files.sort_by_key(|&(merits, _)| merits);
    let by_id = files
        .into_iter()
        .map(|(_, file)| (&file.provenance.id, file));
    let best: HashMap<_, _> = by_id.collect();
    let entry = |file: &FileRecord| ((file.number, file.path.clone()), lines(file));
    best.into_values().map(entry).collect()
}

fn lines(file: &FileRecord) -> String {
    let dash = if file.author.is_empty() { "" } else { " - " };
    let label = printable(&format!("{}{dash}{}", file.author, file.name));
    let seconds = file.extent.seconds.unwrap_or(0.0).round().max(1.0);
    format!("#EXTINF:{seconds},{label}\n{}\n", file.path)
}

/// Keeps the old playlist's files that were exported before there were manifests.
fn add_unrecorded(entries: &mut Entries, old: &str, manifest: &Manifest, folder: &Path) {
    let numbers: Vec<_> = entries.keys().map(|&(number, _)| number).collect();
    for (info, name) in old.lines().zip(old.lines().skip(1)) {
        if info.starts_with("#EXTINF:")
            && let Some(number) = name
                .split(' ')
                .next()
                .and_then(|digits| digits.parse().ok())
            && !numbers.contains(&number)
            && manifest.file(name).is_none()
            && folder.join(name).is_file()
        {
            entries.insert((number, name.into()), format!("{info}\n{name}\n"));
        }
    }
}
