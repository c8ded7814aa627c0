//! `sidetrack list`.

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::mpsc;
use std::{mem, ptr};

use clap::Args;
use rayon::prelude::*;
use serde::Serialize;

use super::json_array::JsonArray;
use super::options::{HardwareOptions, JsonOption, Tunes, Workers};
use super::report::{self, Failure, counted, subject};
use super::table::{self, Align};
use crate::album::{Album, Cover, Kind, Role, Source, Tune};
use crate::analysis::{self, Ending};
use crate::control::{Cancelled, Control};
use crate::hardware::{Computer, Rendition};
use crate::machine::{BasicError, Fault, PlayError};
use crate::player::credits;
use crate::text::printable;
use crate::time::{Seconds, Standard};

#[derive(Args)]
pub struct ListArguments {
    #[command(flatten)]
    tunes: Tunes,
    #[command(flatten)]
    json: JsonOption,
    #[command(flatten)]
    workers: Workers,
    #[command(flatten)]
    hardware: HardwareOptions,
}

pub fn run(arguments: &ListArguments) -> Result<(), Failure> {
    let mut printer = AlbumPrinter::new(
        arguments.json.is_wanted,
        &arguments.workers,
        &arguments.hardware,
    );
    let result = arguments
        .tunes
        .with_selected_in_turn(|tunes| printer.print(tunes));
    printer.close().and(result)
}

/// Lists tunes that are all at hand.
pub fn show(
    tunes: &[(&Album, &Tune)],
    as_json: bool,
    workers: &Workers,
    hardware: &HardwareOptions,
) -> Result<(), Failure> {
    let mut printer = AlbumPrinter::new(as_json, workers, hardware);
    printer.print(tunes).and_then(|_| printer.close())
}

/// A list under way.
struct AlbumPrinter<'a> {
    workers: &'a Workers,
    hardware: &'a HardwareOptions,
    json: Option<JsonArray>,
    has_begun: bool,
}

impl<'a> AlbumPrinter<'a> {
    fn new(as_json: bool, workers: &'a Workers, hardware: &'a HardwareOptions) -> Self {
        Self {
            workers,
            hardware,
            json: as_json.then(JsonArray::default),
            has_begun: false,
        }
    }

    /// Measures the tunes, and prints each album as soon as it and those before it are done. Breaks off once nobody is reading.
    fn print(&mut self, tunes: &[(&Album, &Tune)]) -> Result<ControlFlow<()>, Failure> {
        let hardware = self.hardware;
        hardware.note_unused(tunes);
        let pool = self.workers.pool(tunes.len())?;
        let bar = report::progress_bar("Measuring", tunes.len() as u64);
        let (sender, measured) = mpsc::channel();
        let (control, mut flow) = (Control::default(), ControlFlow::Break(()));
        pool.in_place_scope(|scope| {
            // A bridge hands the tunes out in order.
            scope.spawn(|_| {
                let each = tunes.iter().enumerate().par_bridge();
                each.try_for_each_with(sender, |sender, (index, &(album, tune))| {
                    let entry = MeasuredTune::measure(album, tune, hardware, &control).ok()?;
                    bar.inc(1);
                    sender.send((index, entry)).ok()
                });
            });
            let mut entries = in_order(measured);
            let printed = report::print(|out| {
                for album in tunes.chunk_by(|a, b| ptr::eq(a.0, b.0)) {
                    let entries: Vec<_> = entries.by_ref().take(album.len()).collect();
                    let is_first = !mem::replace(&mut self.has_begun, true);
                    bar.suspend(|| write_album(out, &entries, self.json.as_mut(), is_first))?;
                }
                flow = ControlFlow::Continue(());
                Ok(())
            });
            // The reader may have gone, as `head` does.
            control.cancel();
            printed
        })?;
        Ok(flow)
    }

    fn close(self) -> Result<(), Failure> {
        match self.json.filter(|_| self.has_begun) {
            Some(array) => report::print(|out| array.close(out)),
            None => Ok(()),
        }
    }
}

/// Puts numbered items back in their order.
fn in_order<T>(items: mpsc::Receiver<(usize, T)>) -> impl Iterator<Item = T> {
    let mut early = HashMap::new();
    (0..).map_while(move |next| {
        while !early.contains_key(&next) {
            early.extend([items.recv().ok()?]);
        }
        early.remove(&next)
    })
}

fn write_album(
    out: &mut dyn Write,
    entries: &[MeasuredTune],
    json: Option<&mut JsonArray>,
    is_first: bool,
) -> io::Result<()> {
    if let Some(array) = json {
        entries
            .iter()
            .try_for_each(|entry| array.push(out, &TuneJson::of(entry)))?;
    } else {
        let gap = if is_first { "" } else { "\n" };
        writeln!(out, "{gap}{}", printable(&heading(entries)))?;
        table::write(out, COLUMNS, entries.iter().map(row))?;
        write_notes(out, entries)?;
    }
    out.flush()?;
    for entry in entries {
        if let Some(fault) = entry.fault() {
            report::warning(format_args!(
                "{}: {fault}",
                subject(entry.album, entry.tune)
            ));
        }
    }
    Ok(())
}

/// A tune, and what running it showed.
struct MeasuredTune<'a> {
    album: &'a Album,
    tune: &'a Tune,
    rendition: Rendition,
    ending: Result<Ending, Fault>,
    error: Option<BasicError>,
}

impl<'a> MeasuredTune<'a> {
    fn fault(&self) -> Option<Fault> {
        (self.ending.clone().err()).or(self.error.map(Fault::Basic))
    }

    fn seconds(&self) -> Option<Seconds> {
        self.ending.as_ref().ok()?.seconds()
    }

    fn models(&self) -> Vec<String> {
        self.tune.hardware.chip_names(self.rendition)
    }

    fn measure(
        album: &'a Album,
        tune: &'a Tune,
        hardware: &HardwareOptions,
        control: &Control,
    ) -> Result<Self, Cancelled> {
        let rendition = hardware.rendition(tune);
        let ending = PlayError::apart(analysis::measure(tune, rendition.standard, control))?;
        let error = (ending.as_ref().ok())
            .and_then(|&ending| analysis::error_behind(tune, rendition.standard, ending));
        Ok(Self {
            album,
            tune,
            rendition,
            ending,
            error,
        })
    }
}

/// One tune, as `--json` gives it.
#[derive(Serialize)]
struct TuneJson {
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
    fn of(entry: &MeasuredTune) -> Self {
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

const COLUMNS: [(&str, Align); 7] = [
    ("#", Align::Right),
    ("Id", Align::Left),
    ("Name", Align::Left),
    ("Kind", Align::Left),
    ("Length", Align::Right),
    ("Ending", Align::Left),
    ("", Align::Left),
];

type TableRow = [String; COLUMNS.len()];

/// What STIL says. A comment that all the tunes share stands once, with no number.
fn write_notes(out: &mut dyn Write, entries: &[MeasuredTune]) -> io::Result<()> {
    let tunes = || entries.iter().map(|entry| entry.tune);
    let mut shared =
        (tunes().next()).map_or_else(Vec::new, |tune| tune.documented.comments.clone());
    shared.retain(|comment| tunes().all(|tune| tune.documented.comments.contains(comment)));
    let mixed_authors = !tunes().is_sorted_by(|a, b| a.author == b.author);
    let own_notes = |tune: &Tune| -> Vec<String> {
        let is_credited = mixed_authors && tune.source == Source::Header;
        let author = credits::known(&tune.author)
            .filter(|_| is_credited)
            .map(|author| format!("By {author}"));
        let covers = tune.documented.covers.iter().map(credits::based_on);
        let comments = tune
            .documented
            .comments
            .iter()
            .filter(|comment| !shared.contains(comment))
            .map(ToString::to_string);
        author.into_iter().chain(covers).chain(comments).collect()
    };
    let noted: Vec<_> = tunes().map(|tune| (tune.number, own_notes(tune))).collect();
    for (index, (first, notes)) in noted.iter().enumerate() {
        for note in notes {
            let is_on = |at: usize, number: usize| {
                (noted.get(at)).is_some_and(|(own, notes)| *own == number && notes.contains(note))
            };
            if index > 0 && is_on(index - 1, first - 1) {
                continue;
            }
            let more = (1..).take_while(|step| is_on(index + step, first + step));
            let numbers = match more.last() {
                Some(step) => format!("{first}-{}", first + step),
                None => first.to_string(),
            };
            writeln!(out, "  #{numbers}: {}", printable(note))?;
        }
    }
    shared
        .iter()
        .try_for_each(|comment| writeln!(out, "  {}", printable(comment)))
}

/// `World Games · Steve Mage · 1986 Epyx · NTSC · 6581 · 97 tunes`
fn heading(entries: &[MeasuredTune]) -> String {
    let distinct = |field: &dyn Fn(&MeasuredTune) -> String| {
        let mut values = Vec::new();
        for value in entries.iter().map(field) {
            if !value.is_empty() && !values.contains(&value) {
                values.push(value);
            }
        }
        values.join(", ")
    };
    let computer = |entry: &MeasuredTune| match entry.tune.hardware.computer() {
        Computer::C64 => String::new(),
        other => other.to_string(),
    };
    let mut fields = vec![
        distinct(&|entry| entry.album.title.clone()),
        distinct(&|entry| credits::known(&entry.tune.author).unwrap_or_default()),
        distinct(&|entry| credits::known(&entry.tune.released).unwrap_or_default()),
        distinct(&computer),
        distinct(&|entry| entry.rendition.standard.to_string()),
        distinct(&|entry| entry.models().join("+")),
        counted(entries.len(), "tune"),
    ];
    fields.retain(|field| !field.is_empty());
    fields.join(" · ")
}

fn row(entry: &MeasuredTune) -> TableRow {
    [
        entry.tune.number.to_string(),
        printable(&entry.tune.id),
        printable(&entry.tune.name),
        entry.tune.kind.to_string(),
        (entry.seconds()).map_or_else(|| "-".into(), credits::length),
        match &entry.ending {
            Ok(Ending::Silent(_)) => "silent",
            Ok(ending) => ending.label(),
            Err(_) => "fails",
        }
        .into(),
        entry.tune.remarks().collect::<Vec<_>>().join(", "),
    ]
}
