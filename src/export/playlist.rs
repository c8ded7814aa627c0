//! An album's `.m3u8` playlist, which lists the sound files that its folder holds.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::naming::{file_stem, with_departures};
use super::target::{Inputs, Target};
use super::{ExportError, Format, Job, Settings, Tags};
use crate::time::{Frames, SampleRate, Seconds};

/// A playlist ends in this and a checksum of the rest, which tells ours from one that was edited.
const SEAL: &str = "# Sidetrack keeps this list up to date unless you edit it. ";

/// A larger file is none of ours.
const MOST_BYTES: u64 = 16 << 20;

/// Each entry's two lines, by track number and file name without its extension.
type Entries = BTreeMap<(usize, String), String>;

/// Brings the playlist for a job's album and hardware up to date. Gives its path if it changed.
pub fn update(
    job: &Job,
    folder: &Path,
    settings: &Settings,
    inputs: &Inputs,
) -> Result<Option<PathBuf>, ExportError> {
    let title = folder.file_name().unwrap_or_default().to_string_lossy();
    let path = folder.join(format!("{}.m3u8", with_departures(&title, job)));
    let old = read_own(&path);
    let mut entries = surviving(old.as_deref().unwrap_or_default(), folder);
    entries.extend(
        job.whole_album()
            .filter_map(|job| entry(&job, folder, settings)),
    );
    let lines: String = entries.values().map(String::as_str).collect();
    let body = format!("#EXTM3U\n#PLAYLIST:{}\n{lines}", Tags::of(job).album);
    if entries.is_empty() || old.as_ref() == Some(&body) {
        return Ok(None);
    }
    let (target, replace) = (Target::File(path.clone()), settings.force || old.is_some());
    target.check(inputs, replace)?;
    let mut sink = target.open()?;
    sink.write(format!("{body}{}", seal(&body)).as_bytes())?;
    sink.finish(replace)?;
    Ok(Some(path))
}

fn seal(body: &str) -> String {
    format!("{SEAL}{:08x}\n", crc32fast::hash(body.as_bytes()))
}

/// The text before the seal, if the seal is unbroken.
fn read_own(path: &Path) -> Option<String> {
    fs::symlink_metadata(path)
        .ok()
        .filter(fs::Metadata::is_file)?;
    let mut text = String::new();
    let mut file = File::open(path).ok()?.take(MOST_BYTES);
    file.read_to_string(&mut text).ok()?;
    let (body, last_line) = text.split_at(text.rfind(SEAL)?);
    (last_line == seal(body)).then(|| body.to_owned())
}

/// An earlier export may have had inputs, and so tunes, that this one has not.
fn surviving(body: &str, folder: &Path) -> Entries {
    let entry = |(info, name): (&str, &str)| {
        let (stem, _) = name.rsplit_once('.')?;
        let number = stem.split(' ').next()?.parse().ok()?;
        let is_there = folder.join(name).is_file();
        is_there.then(|| ((number, stem.to_owned()), format!("{info}\n{name}\n")))
    };
    (body.lines().zip(body.lines().skip(1)))
        .filter(|(info, _)| info.starts_with("#EXTINF:"))
        .filter_map(entry)
        .collect()
}

/// A tune is listed once, in a format that was asked for if it can be.
fn entry(job: &Job, folder: &Path, settings: &Settings) -> Option<((usize, String), String)> {
    let mut formats = [Format::Flac, Format::Wav];
    formats.sort_by_key(|format| !settings.formats.contains(format));
    let stem = file_stem(job);
    let (name, length) = formats.into_iter().find_map(|format| {
        let name = format!("{stem}.{}", format.extension());
        length_of(&folder.join(&name), format).map(|length| (name, length))
    })?;
    let Tags { author, title, .. } = Tags::of(job);
    let dash = if author.is_empty() { "" } else { " - " };
    let seconds = length.0.round().max(1.0);
    let lines = format!("#EXTINF:{seconds},{author}{dash}{title}\n{name}\n");
    Some(((job.tune.number, stem), lines))
}

/// From the file itself, which an earlier export may have given another length.
fn length_of(path: &Path, format: Format) -> Option<Seconds> {
    if !path.is_file() {
        return None;
    }
    let (rate, frames) = if format == Format::Flac {
        let info = flac_codec::metadata::info(path).ok()?;
        (info.sample_rate, info.total_samples?.get())
    } else {
        let reader = hound::WavReader::open(path).ok()?;
        (reader.spec().sample_rate, reader.duration().into())
    };
    (rate > 0).then(|| SampleRate(rate).seconds(Frames(frames)))
}
