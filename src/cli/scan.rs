//! `sidetrack scan`.

use std::path::PathBuf;

use anyhow::anyhow;
use clap::Args;

use super::options::{HardwareOptions, JsonOption, Tunes, Workers};
use super::report::{self, Failure};
use super::{interrupt, list};
use crate::control::Progress;
use crate::files::{self, InputOptions, with_advice};
use crate::files::{ProtectedFiles, Target};
use crate::open::{Cause, Found, SearchDepth};
use crate::text::printable;

#[derive(Args)]
#[command(mut_arg("raw", |raw| raw.hide(true)), mut_arg("no_search", |option| option.hide(true)))]
pub struct ScanArguments {
    #[command(flatten)]
    tunes: Tunes,
    /// Write a profile of what is found, for --profile; with -, to standard output
    #[arg(short, long, value_name = "PROFILE.toml")]
    output: Option<PathBuf>,
    /// Replace the profile if it exists. An input is never replaced
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    json: JsonOption,
    /// Say on standard error why each candidate was kept or rejected
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    workers: Workers,
    #[command(flatten)]
    hardware: HardwareOptions,
}

pub fn run(arguments: &ScanArguments) -> Result<(), Failure> {
    let mut options = arguments.tunes.discovery();
    if options.open.raw || options.open.search == SearchDepth::None {
        return Err(Failure::usage(
            "scan is a search, so it takes neither --raw nor --no-search",
        ));
    }
    options.open.search = SearchDepth::Afresh;
    options.open.as_one_game = arguments.output.is_some();
    let target = arguments.output.clone().map(|path| match path.to_str() {
        Some("-") => Target::Stdout,
        _ => Target::File(path),
    });
    let check = |files: &[PathBuf]| {
        let checked = target
            .as_ref()
            .map(|target| target.check(&ProtectedFiles::new(files.iter()), arguments.force));
        checked
            .transpose()
            .map_err(|error| anyhow!(super::export::advised_error(error)))
    };
    check(&arguments.tunes.files())?;

    let found = search(arguments, &options)?;
    for line in found.explanation.iter().filter(|_| arguments.explain) {
        report::say(format_args!("{}", printable(line)));
    }
    found
        .warnings
        .iter()
        .map(with_advice)
        .for_each(report::warning);
    for error in &found.errors {
        match error.cause {
            Cause::Io(_) | Cause::Profile(_) | Cause::NotHvsc => report::error(error),
            _ => report::error(format_args!("nothing found in {}", with_advice(error))),
        }
    }
    if found.albums.is_empty() {
        return Err(Failure::Reported);
    }
    found
        .notes
        .iter()
        .for_each(|why| report::say(format_args!("note: {why}")));
    if let Some(target) = &target {
        found
            .albums
            .iter()
            .try_for_each(|album| check(&album.files).map(drop))?;
        save(&found, target, arguments.force)?;
    }
    arguments
        .tunes
        .with_selected_of(&found, |tunes| match target {
            Some(Target::Stdout) => Ok(()),
            _ => list::show(
                tunes,
                arguments.json.is_wanted,
                &arguments.workers,
                &arguments.hardware,
            ),
        })
}

fn search(arguments: &ScanArguments, options: &InputOptions) -> Result<Found, Failure> {
    let bar = report::progress_bar("Searching", 1);
    bar.tick();
    let pool = arguments.workers.pool(usize::MAX)?;
    let label = |progress: Progress| report::counted(progress.items, "sound");
    interrupt::watch(&bar, label, |control| {
        pool.install(|| files::open(arguments.tunes.inputs(), options, control))
    })
}

fn save(found: &Found, target: &Target, force: bool) -> Result<(), Failure> {
    let [album] = found.albums.as_slice() else {
        return Err(anyhow!(
            "a profile is of one game, and these inputs hold {}: scan them one at a time",
            found.albums.len()
        )
        .into());
    };
    let text = album
        .profile
        .as_ref()
        .ok_or_else(|| anyhow!("no driver was found, so there is no profile to write"))?;
    let Some(path) = target.path() else {
        return report::print(|out| out.write_all(text.as_bytes()));
    };
    target
        .save(text.as_bytes(), force)
        .map_err(|error| anyhow!(super::export::advised_error(error)))?;
    report::say(format_args!("wrote {}", path.display()));
    Ok(())
}
