//! `sidetrack compare`: what PAL and NTSC make of each tune.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use indicatif::HumanCount;
use rayon::prelude::*;
use serde::Serialize;

use super::options::{HardwareOptions, JsonOption, MixOptions, Tunes, Workers, Writing};
use super::report::{self, Failure, subject};
use super::table::{self, Align};
use super::values;
use crate::album::{Album, Tune};
use crate::analysis::{self, Ending, pace};
use crate::control::Control;
use crate::encode::{Alternation, Format, Job};
use crate::files::export::{Destination, RemarkKind};
use crate::pitch::Note;
use crate::text::printable;
use crate::time::{Cents, Hertz, Seconds, Standard};

/// A change of machine takes a tick and a crossfade, and the ear longer still.
const SHORTEST_TURN: Seconds = Seconds(0.25);

#[derive(Args)]
pub struct CompareArguments {
    #[command(flatten)]
    tunes: Tunes,
    #[command(flatten)]
    json: JsonOption,
    /// Also write one tune as a WAV file in which PAL and NTSC take turns
    #[arg(short, long, value_name = "FILE.wav")]
    output: Option<PathBuf>,
    /// How long each turn in the file lasts
    #[arg(long, value_name = "T", default_value = "4", requires = "output")]
    #[arg(value_parser = turn, allow_negative_numbers = true)]
    every: Seconds,
    /// Change the tempo in the file too, and not the pitch alone
    #[arg(long, requires = "output", conflicts_with = "pitch")]
    tempo: bool,
    #[command(flatten)]
    workers: Workers,
    #[command(flatten)]
    hardware: HardwareOptions,
    #[command(flatten)]
    mix: MixOptions,
    #[command(flatten)]
    writing: Writing,
}

fn turn(text: &str) -> Result<Seconds, String> {
    Some(values::length(text)?)
        .filter(|&turn| turn >= SHORTEST_TURN)
        .ok_or_else(|| format!("a turn lasts from {} s to 24 hours", SHORTEST_TURN.0))
}

pub fn run(arguments: &CompareArguments) -> Result<(), Failure> {
    arguments.tunes.with_selected(|tunes| {
        arguments.hardware.note_unused(tunes);
        if let Some(path) = &arguments.output {
            arguments.write_wav(tunes, path)?;
        }
        let comparisons = measure(tunes, &arguments.workers)?;
        report::print(|out| {
            if arguments.json.is_wanted {
                report::write_json(out, &comparisons)
            } else {
                write_tables(out, &comparisons)
            }
        })?;
        for (&(album, tune), comparison) in tunes.iter().zip(&comparisons) {
            if let Some(fault) = &comparison.fault {
                report::warning(format_args!("{}: {fault}", subject(album, tune)));
            }
        }
        Ok(())
    })
}

impl CompareArguments {
    fn write_wav(&self, tunes: &[(&Album, &Tune)], path: &Path) -> Result<(), Failure> {
        let extension = path.extension().unwrap_or_default();
        if !extension.eq_ignore_ascii_case(Format::Wav.extension()) {
            return Err(Failure::Usage(format!(
                "cannot write {}: the file's name must end in .wav",
                path.display()
            )));
        }
        let &[(album, tune)] = tunes else {
            return Err(Failure::Usage(format!(
                "one file holds one tune, but {} are selected: pick one with --tune",
                tunes.len()
            )));
        };
        let mut settings = self.writing.settings(&self.tunes, &self.mix);
        settings.destination = Destination::File(path.into());
        settings.encoding.alternation = Some(Alternation {
            turn: self.every,
            tempo: self.tempo,
        });
        let hardware = self.hardware.choice();
        let job = Job {
            album,
            tune,
            hardware,
        };
        let (subject, rendition) = (subject(album, tune), job.rendition());
        for remark in super::export::write(
            &[job],
            &settings,
            &self.workers,
            report::progress_bar("Exporting", 1),
        )?
        .remarks()
        {
            let text = format!("{subject}: {}", super::export::advised(remark.kind));
            match remark.kind {
                RemarkKind::Error(_) => return Err(anyhow::anyhow!(text).into()),
                RemarkKind::Warning(_) => {}
                _ => report::say(format_args!("note: {text}")),
            }
        }
        report::say(format_args!(
            "Wrote {}: {} and {} {} take turns, in that order.",
            path.display(),
            rendition.pitch,
            rendition.pitch.other(),
            if self.tempo {
                "pitch and tempo"
            } else {
                "pitch"
            },
        ));
        Ok(())
    }
}

/// One tune's figures on both machines.
#[derive(Serialize)]
struct Comparison {
    number: usize,
    id: String,
    album: String,
    name: String,
    clock: Standard,
    cents: Cents,
    pal_a4_hertz: Hertz,
    ntsc_a4_hertz: Hertz,
    #[serde(skip_serializing_if = "Option::is_none")]
    pal_top_c_hertz: Option<Hertz>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ntsc_top_c_hertz: Option<Hertz>,
    pal_seconds: Option<Seconds>,
    ntsc_seconds: Option<Seconds>,
    tempo_ratio: Option<f64>,
    ending: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<String>,
}

impl Comparison {
    fn of(album: &Album, tune: &Tune) -> Self {
        let clock = |standard| tune.clock(standard).hertz();
        let a4 = |standard| {
            Hertz(rounded(
                Note::CONCERT_A.hertz().0 * clock(standard).0 / clock(tune.standard).0,
            ))
        };
        let top_c = |standard| {
            let hertz = tune.documented.top_c?.hertz(tune.clock(standard));
            Some(Hertz(rounded(hertz.0)))
        };
        let [pal, ntsc] = analysis::measure_both(tune, &Control::default());
        let seconds = |ending: Option<&Ending>| Some(Seconds(rounded(ending?.seconds()?.0)));
        let own = match tune.standard {
            Standard::Pal => &pal,
            Standard::Ntsc => &ntsc,
        };
        let faults = [(Standard::Pal, &pal), (Standard::Ntsc, &ntsc)];
        let cents = clock(Standard::Pal).cents_above(clock(Standard::Ntsc));
        Self {
            number: tune.number,
            id: printable(&tune.id),
            album: printable(&album.title),
            name: printable(&tune.name),
            clock: tune.standard,
            cents: Cents(rounded(cents.0)),
            pal_a4_hertz: a4(Standard::Pal),
            ntsc_a4_hertz: a4(Standard::Ntsc),
            pal_top_c_hertz: top_c(Standard::Pal),
            ntsc_top_c_hertz: top_c(Standard::Ntsc),
            pal_seconds: seconds(pal.as_ref().ok()),
            ntsc_seconds: seconds(ntsc.as_ref().ok()),
            tempo_ratio: pace::tempo_ratio(tune, seconds(own.as_ref().ok())).map(rounded),
            ending: own.as_ref().unwrap_or(&Ending::Unknown).label(),
            fault: faults.into_iter().find_map(|(standard, ending)| {
                Some(format!("on {standard}, {}", ending.as_ref().err()?))
            }),
        }
    }

    /// `World Games · written for NTSC`, then `PAL is 64.6 cents lower: ...`
    fn heading(&self) -> String {
        let top_c = self.pal_top_c_hertz.zip(self.ntsc_top_c_hertz);
        let top_c = top_c.map_or_else(String::new, |(pal, ntsc)| {
            let [pal, ntsc] = [pal, ntsc].map(|hertz| HumanCount(hertz.0.round() as u64));
            format!("\nThe game's top C is {pal} Hz on PAL and {ntsc} Hz on NTSC")
        });
        format!(
            "{} · written for {}\nPAL is {:.1} cents {}: A4 is {:.1} Hz on PAL and {:.1} Hz on NTSC{top_c}",
            self.album,
            self.clock,
            self.cents.0.abs(),
            if self.cents.0 < 0.0 {
                "lower"
            } else {
                "higher"
            },
            self.pal_a4_hertz.0,
            self.ntsc_a4_hertz.0,
        )
    }

    fn row(&self) -> [String; COLUMNS.len()] {
        let or_dash = |text: Option<String>| text.unwrap_or_else(|| "-".into());
        let length = |time: Option<Seconds>| or_dash(time.map(|time| format!("{time:.1}")));
        [
            self.number.to_string(),
            self.id.clone(),
            self.name.clone(),
            length(self.pal_seconds),
            length(self.ntsc_seconds),
            or_dash(
                self.tempo_ratio
                    .map(|ratio| format!("{:.1}%", ratio * 100.0)),
            ),
        ]
    }
}

fn rounded(figure: f64) -> f64 {
    (figure * 1000.0).round() / 1000.0
}

fn measure(tunes: &[(&Album, &Tune)], workers: &Workers) -> anyhow::Result<Vec<Comparison>> {
    let pool = workers.pool(tunes.len())?;
    let bar = report::progress_bar("Measuring", tunes.len() as u64);
    let compare = |&(album, tune): &(&Album, &Tune)| {
        let comparison = Comparison::of(album, tune);
        bar.inc(1);
        comparison
    };
    Ok(pool.install(|| tunes.par_iter().with_max_len(1).map(compare).collect()))
}

const COLUMNS: [(&str, Align); 6] = [
    ("#", Align::Right),
    ("Id", Align::Left),
    ("Name", Align::Left),
    ("PAL", Align::Right),
    ("NTSC", Align::Right),
    ("PAL tempo", Align::Right),
];

fn write_tables(out: &mut dyn Write, comparisons: &[Comparison]) -> io::Result<()> {
    let groups = comparisons.chunk_by(|a, b| a.heading() == b.heading());
    for (index, group) in groups.enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        writeln!(out, "{}", group[0].heading())?;
        table::write(out, COLUMNS, group.iter().map(Comparison::row))?;
    }
    Ok(())
}
