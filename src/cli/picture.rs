//! `sidetrack picture`.

use std::path::PathBuf;

use anyhow::{Context, anyhow};
use clap::Args;

use super::export::advised_error;
use super::options::RomsOption;
use super::report::{self, Failure};
use super::values::{self, ClockChoice};
use crate::control::Control;
use crate::files::{self, ProtectedFiles, Target};
use crate::formats::placing::ComputerKind;
use crate::hardware::keys::Script;
use crate::record::{Screenshot, screenshot};
use crate::time::Seconds;

#[derive(Args)]
pub struct PictureArguments {
    /// A program, disk, tape, cartridge or snapshot, or a folder or zip whose first game is meant
    #[arg(value_name = "INPUT")]
    input: PathBuf,
    /// The time from the program's start, as in 30, 2.5 or 1:30 [default: at its title screen]
    #[arg(long, value_name = "T", value_parser = values::fade, allow_negative_numbers = true)]
    at: Option<Seconds>,
    /// Keys to press from the program's start, as in "{wait 2}{f1}{fire}yes{return}"
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    keys: Option<Script>,
    /// The file to write; with -, standard output
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
    /// Replace the file if it exists. An input is never replaced
    #[arg(long)]
    force: bool,
    /// The machine, which sets the picture's height; auto is PAL unless the input says otherwise
    #[arg(long, default_value = "auto", ignore_case = true)]
    clock: ClockChoice,
    /// The computer that a BASIC program is for [default: from its load address, or what it pokes]
    #[arg(long, ignore_case = true)]
    machine: Option<ComputerKind>,
    #[command(flatten)]
    roms: RomsOption,
}

pub fn run(arguments: &PictureArguments) -> Result<(), Failure> {
    let PictureArguments {
        input, at, force, ..
    } = arguments;
    let target = match arguments.output.to_str() {
        Some("-") => Target::Stdout,
        _ => Target::File(arguments.output.clone()),
    };
    let refusal = |error| anyhow!(advised_error(error));
    let (file, mut launch) =
        files::first_launch(input, arguments.machine).map_err(|error| anyhow!("{error}"))?;
    target
        .check(&ProtectedFiles::new([file].iter()), *force)
        .map_err(refusal)?;

    launch.standard = arguments.clock.forced().unwrap_or(launch.standard);
    let roms = arguments.roms.roms();
    let shot = screenshot(
        &launch,
        &roms,
        arguments.keys.as_ref(),
        *at,
        &Control::default(),
    )
    .with_context(|| input.display().to_string())?;
    if let Some(fault) = &shot.fault {
        report::warning(format_args!("{}: {fault}", input.display()));
    } else if at.is_none() && shot.is_empty() {
        let advice = "--at and --keys choose another moment";
        report::warning(format_args!(
            "{}: no title screen was found; {advice}",
            input.display()
        ));
    }

    let mut png = Vec::new();
    shot.picture
        .write_png(&mut png)
        .context("cannot encode the picture")?;
    let Some(path) = target.path() else {
        return report::print(|out| out.write_all(&png));
    };
    target.save(&png, *force).map_err(refusal)?;
    report::say(format_args!("wrote {}: {}", path.display(), moment(&shot)));
    Ok(())
}

fn moment(Screenshot { time, keys, .. }: &Screenshot) -> String {
    match keys.text() {
        "" => format!("the screen at {time:.1}"),
        keys => format!("the screen at {time:.1}, after the keys {keys}"),
    }
}
