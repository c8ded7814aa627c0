//! `sidetrack check`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use rayon::prelude::*;
use serde::Serialize;

use super::options::RomsOption;
use super::options::{HvscOption, Workers};
use super::report::{self, Failure};
use super::table::{self, Align};
use super::values;
use crate::analysis::{Soundcheck, soundcheck};
use crate::control::Control;
use crate::files::hvsc::{self, ListedLengths};
use crate::formats::psid::Flavour;
use crate::machine::Fault;
use crate::open::Cause;
use crate::text::printable;
use crate::time::Seconds;

#[derive(Args)]
pub struct CheckArguments {
    /// The .sid files, or folders of them
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
    /// How long to go on after a tune's first sound (30, 1:30, 2.5) [default: half of HVSC's length, or 1]
    #[arg(long, value_name = "T")]
    #[arg(value_parser = values::length, allow_negative_numbers = true)]
    length: Option<Seconds>,
    #[command(flatten)]
    hvsc: HvscOption,
    #[command(flatten)]
    roms: RomsOption,
    #[command(flatten)]
    workers: Workers,
}

/// The kinds of `.sid` file that are counted apart.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum SidKind {
    Psid,
    Rsid,
    Basic,
}

/// What can be wrong with a file.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Trouble {
    Silent,
    /// It falls silent far short of the length that HVSC gives.
    Short,
    /// On a JAM or a BRK.
    Jammed,
    /// It entered a part of ROM that the built-in one lacks.
    Rom,
    /// BASIC gave an error, or the tune wants a disk.
    Stopped,
    Unreadable,
}

/// A file that does not play as it should.
#[derive(Serialize)]
struct TroubledFile {
    file: String,
    format: Option<SidKind>,
    trouble: Trouble,
    cause: String,
    /// Whether it was heard before the trouble.
    sounded: bool,
}

/// The counts for one kind of file.
#[derive(Serialize)]
struct Total {
    format: SidKind,
    files: usize,
    /// Those that sound, with no trouble.
    sound: usize,
    silent: usize,
    short: usize,
    jammed: usize,
    rom: usize,
    stopped: usize,
}

/// The result of a whole check.
#[derive(Serialize)]
struct CheckReport {
    totals: [Total; 3],
    troubles: Vec<TroubledFile>,
}

pub fn run(arguments: &CheckArguments) -> Result<(), Failure> {
    let (files, unlisted) = list_files(&arguments.inputs);
    let options = arguments.hvsc.options();
    let lengths = hvsc::all_lengths(files.iter().map(|(path, _)| path.as_path()), &options);
    let lengths = lengths.map_err(|diagnostic| anyhow::anyhow!("{diagnostic}"))?;
    let pool = arguments.workers.pool(files.len())?;
    let bar = report::progress_bar("Checking", files.len() as u64);
    let outcomes: Vec<_> = pool.install(|| {
        files
            .par_iter()
            .with_max_len(1)
            .filter_map(|(path, is_named)| {
                let outcome = arguments.check(path, *is_named, &lengths);
                bar.inc(1);
                outcome
            })
            .collect()
    });
    bar.finish_and_clear();
    if outcomes.is_empty() && unlisted.is_empty() {
        return Err(anyhow::anyhow!("the inputs hold no .sid file").into());
    }

    let sweep = CheckReport::of(unlisted.into_iter().map(Err).chain(outcomes));
    report::print(|out| match arguments.json {
        true => report::write_json(out, &sweep),
        false => sweep.write(out),
    })?;
    if sweep.troubles.is_empty() {
        Ok(())
    } else {
        Err(Failure::Reported)
    }
}

/// Each file, with whether the user named it; and what could not be listed.
fn list_files(inputs: &[PathBuf]) -> (Vec<(PathBuf, bool)>, Vec<TroubledFile>) {
    let (mut files, mut unlisted) = (Vec::new(), Vec::new());
    for input in inputs {
        if !input.is_dir() {
            files.push((input.clone(), true));
            continue;
        }
        for entry in crate::files::files_below(input, |_| true) {
            match entry {
                Ok(file) => files.push((file, false)),
                Err(error) => {
                    unlisted.push(TroubledFile::unreadable(
                        error.path().unwrap_or(input),
                        &error,
                    ));
                }
            }
        }
    }
    (files, unlisted)
}

impl CheckArguments {
    /// Gives the format of a file that plays, and nothing for one that is not meant to be a `.sid`.
    fn check(
        &self,
        path: &Path,
        is_named: bool,
        lengths: &ListedLengths,
    ) -> Option<Result<SidKind, TroubledFile>> {
        let is_meant = is_named || is_called_sid(path);
        let (flavour, mut tune) = match crate::files::default_subtune(path, lengths) {
            Ok(opened) => opened,
            Err(Cause::NotSid | Cause::Empty | Cause::TooLarge) if !is_meant => return None,
            Err(cause) => return Some(Err(TroubledFile::unreadable(path, &cause))),
        };
        tune.recipe.roms = self.roms.roms();
        let format = match flavour {
            Flavour::Psid { .. } => SidKind::Psid,
            Flavour::Rsid => SidKind::Rsid,
            Flavour::Basic => SidKind::Basic,
        };
        let Soundcheck {
            first_sound,
            stops_short,
            fault,
        } = soundcheck(&tune, self.length, &Control::default()).ok()?;
        let (trouble, cause) = match (fault, first_sound, stops_short.zip(tune.documented.length)) {
            (Some(fault), ..) => (Trouble::of(&fault), fault.to_string()),
            (None, Err(silence), _) => (Trouble::Silent, format!("silent: {silence}")),
            (None, Ok(_), Some((end, listed))) => (
                Trouble::Short,
                format!("silent after {end:.1}, and HVSC gives it {listed}"),
            ),
            (None, Ok(_), None) => return Some(Ok(format)),
        };
        Some(Err(TroubledFile {
            file: path.to_string_lossy().into_owned(),
            format: Some(format),
            trouble,
            cause,
            sounded: first_sound.is_ok(),
        }))
    }
}

/// macOS keeps the attributes of `x.sid` in `._x.sid` on other systems' disks.
fn is_called_sid(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("sid") && !name.starts_with(b"._")
}

impl Trouble {
    fn of(fault: &Fault) -> Self {
        match fault {
            Fault::Jammed { .. } | Fault::Break { .. } => Self::Jammed,
            Fault::MissingRom { .. } => Self::Rom,
            _ => Self::Stopped,
        }
    }
}

impl TroubledFile {
    fn unreadable(path: &Path, cause: &dyn std::error::Error) -> Self {
        Self {
            file: path.to_string_lossy().into_owned(),
            format: None,
            trouble: Trouble::Unreadable,
            cause: cause.to_string(),
            sounded: false,
        }
    }
}

impl CheckReport {
    fn of(outcomes: impl Iterator<Item = Result<SidKind, TroubledFile>>) -> Self {
        let (mut sounding, mut troubles) = (Vec::new(), Vec::new());
        for outcome in outcomes {
            match outcome {
                Ok(format) => sounding.push(format),
                Err(finding) => troubles.push(finding),
            }
        }
        let totals = [SidKind::Psid, SidKind::Rsid, SidKind::Basic].map(|format| {
            let troubled = || {
                troubles
                    .iter()
                    .filter(|finding| finding.format == Some(format))
            };
            let count = |trouble| {
                troubled()
                    .filter(|finding| finding.trouble == trouble)
                    .count()
            };
            let sound = sounding
                .iter()
                .filter(|&&sounded| sounded == format)
                .count();
            Total {
                format,
                files: sound + troubled().count(),
                sound,
                silent: count(Trouble::Silent),
                short: count(Trouble::Short),
                jammed: count(Trouble::Jammed),
                rom: count(Trouble::Rom),
                stopped: count(Trouble::Stopped),
            }
        });
        Self { totals, troubles }
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for TroubledFile { file, cause, .. } in &self.troubles {
            writeln!(out, "{}", printable(&format!("{file}: {cause}")))?;
        }
        if !self.troubles.is_empty() {
            writeln!(out)?;
        }
        let titles = [
            "Format", "Files", "Sound", "Share", "Silent", "Short", "Jammed", "Left ROM", "Stopped",
        ];
        let mut columns = titles.map(|title| (title, Align::Right));
        columns[0].1 = Align::Left;
        let totals = self.totals.iter().filter(|total| total.files > 0);
        table::write(out, columns, totals.map(Total::row))
    }
}

impl Total {
    fn row(&self) -> [String; 9] {
        let name = match self.format {
            SidKind::Psid => "PSID",
            SidKind::Rsid => "RSID, machine code",
            SidKind::Basic => "RSID, BASIC",
        };
        // Rounded down, so that 100% means all.
        let hundredths = self.sound * 10_000 / self.files;
        [
            name.to_owned(),
            self.files.to_string(),
            self.sound.to_string(),
            format!("{}.{:02}%", hundredths / 100, hundredths % 100),
            self.silent.to_string(),
            self.short.to_string(),
            self.jammed.to_string(),
            self.rom.to_string(),
            self.stopped.to_string(),
        ]
    }
}
