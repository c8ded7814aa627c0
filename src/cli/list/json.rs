//! A listed tune, as `--json` gives it.

use serde::Serialize;

use super::measured::MeasuredTune;
use crate::album::{Cover, Kind, Role, Source};
use crate::analysis::Ending;
use crate::hardware::Computer;
use crate::machine::Fault;
use crate::text::printable;
use crate::time::{Seconds, Standard};

#[derive(Serialize)]
pub struct TuneJson {
    number: usize,
    id: String,
    album: String,
    part: String,
    name: String,
    author: String,
    released: String,
    kind: Kind,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unused: bool,
    role: Role,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    doubtful: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    clock_assumed: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    default: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    hidden: bool,
    clock: Standard,
    machine: &'static str,
    chips: Vec<String>,
    seconds: Option<Seconds>,
    ending: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    loop_start: Option<Seconds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    silent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    covers: Vec<Cover>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    comments: Vec<String>,
    source: Source,
    files: Vec<String>,
}

impl TuneJson {
    pub fn of(entry: &MeasuredTune) -> Self {
        let MeasuredTune { album, tune, .. } = entry;
        let to_millisecond = |time: Seconds| Seconds((time.0 * 1000.0).round() / 1000.0);
        let ending = entry.ending.clone().unwrap_or(Ending::Unknown);
        Self {
            number: tune.number,
            id: printable(&tune.id),
            album: printable(&album.title),
            part: printable(&tune.part.id),
            name: printable(&tune.name),
            author: printable(&tune.author),
            released: printable(&tune.released),
            kind: tune.kind,
            unused: tune.unused,
            role: tune.role,
            doubtful: tune.doubtful,
            clock_assumed: tune.clock_assumed,
            default: entry.album.is_start_song(tune),
            hidden: tune.hidden,
            clock: entry.rendition.standard,
            machine: match tune.hardware.computer() {
                Computer::C64 => "c64",
                Computer::Vic20(_) => "vic20",
            },
            chips: entry.models(),
            seconds: entry.seconds().map(to_millisecond),
            ending: ending.label(),
            loop_start: match ending {
                Ending::Loops { intro, .. }
                | Ending::Listed {
                    repeat: Some((intro, _)),
                    ..
                } => Some(to_millisecond(intro)),
                _ => None,
            },
            silent: match ending {
                Ending::Silent(cause) => Some(cause.to_string()),
                _ => None,
            },
            fault: entry.fault().as_ref().map(Fault::to_string),
            covers: tune
                .documented
                .covers
                .iter()
                .map(|cover| Cover {
                    title: printable(&cover.title),
                    artist: printable(&cover.artist),
                })
                .collect(),
            comments: tune
                .documented
                .comments
                .iter()
                .map(|comment| printable(comment))
                .collect(),
            source: tune.source,
            files: album
                .files
                .iter()
                .map(|file| printable(&file.to_string_lossy()))
                .collect(),
        }
    }
}
