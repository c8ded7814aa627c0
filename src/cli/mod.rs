//! The command line: one file a command, and the options that they share.

mod browse;
mod check;
mod compare;
mod config;
mod export;
mod interrupt;
mod json_array;
mod list;
mod manual;
mod opening;
mod options;
mod picture;
mod play;
mod report;
mod scan;
mod search;
mod table;
mod usage;
mod values;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use clap_complete::Shell;

use crate::files::user::UserFolders;
use config::Config;
use report::Failure;

const EXAMPLES: &str = "\
Examples:
  sidetrack World_Games.sid Summer_Games.sid
  sidetrack --resume
  sidetrack list World_Games.sid
  sidetrack search last ninja --hvsc C64Music
  sidetrack play World_Games.sid --tune title --pitch pal
  sidetrack compare World_Games.sid --tune title -o title.wav
  sidetrack export World_Games.sid Summer_Games.sid --tune music,anthem";

const EXPORT_EXAMPLES: &str = "\
Examples:
  sidetrack export World_Games.sid Summer_Games.sid --tune music,anthem --format flac
  sidetrack export World_Games.sid --tune title --pitch pal -o title.wav
  sidetrack export World_Games.sid --format wav,midi -o soundtrack
  sidetrack export game.d64 -o game.sid";

/// Plays and exports all the music and sound effects of a Commodore game.
///
/// With no command, opens the inputs in the full-screen player.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
#[command(args_override_self = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    browse: browse::PlayerArguments,
}

#[derive(Subcommand)]
enum Command {
    /// List the tunes, with their measured lengths
    List(list::ListArguments),
    /// Play tunes in turn, with a progress line instead of the full screen
    Play(browse::Listening),
    /// Write tunes as WAV, FLAC, Ogg, MIDI, MusicXML or .sid files, or as logs of the sound chip's registers
    #[command(after_help = EXPORT_EXAMPLES)]
    Export(export::ExportArguments),
    /// Compare PAL with NTSC: pitch, tempo and length, and a WAV in which they take turns
    Compare(compare::CompareArguments),
    /// Search for drivers and hidden tunes, also in .sid files, and write a profile of them
    Scan(scan::ScanArguments),
    /// Save a game's title screen, or its screen at some time, as a PNG file
    Picture(picture::PictureArguments),
    /// Search HVSC by title, author, year, publisher and covered work, best first
    Search(search::SearchArguments),
    /// Try each .sid file of a collection, and report those that are silent or crash
    Check(check::CheckArguments),
    /// Print a script that completes commands and options in a shell
    Completions {
        /// The shell that will read the script
        #[arg(ignore_case = true)]
        shell: Shell,
    },
    /// Print the manual page; read it with `sidetrack man | man -l -`
    Man,
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let result = parse().and_then(run);
    result.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

/// Reads the command line over the defaults of `config.toml`. Help and wrong usage end the process.
fn parse() -> Result<Arguments, Failure> {
    let program = Arguments::command();
    let matches = |command: clap::Command| {
        command
            .try_get_matches()
            .unwrap_or_else(|error| usage::refuse(error, &program))
    };
    let mut given = matches(program.clone());
    let takes_options = !matches!(given.subcommand_name(), Some("man" | "completions"));
    if let Some(user) = UserFolders::find().filter(|_| takes_options) {
        let config = Config::read(&user.config.join("config.toml"), &program)?;
        given = matches(config.apply(program.clone(), &given));
    }
    Arguments::from_arg_matches(&given).map_err(Failure::usage)
}

fn run(arguments: Arguments) -> Result<(), Failure> {
    match arguments.command {
        None => usage::check_for_command(arguments.browse.inputs(), &Arguments::command())
            .and_then(|()| browse::run(&arguments.browse)),
        Some(Command::Play(arguments)) => browse::play(&arguments),
        Some(Command::List(arguments)) => list::run(&arguments),
        Some(Command::Export(arguments)) => export::run(&arguments),
        Some(Command::Compare(arguments)) => compare::run(&arguments),
        Some(Command::Scan(arguments)) => scan::run(&arguments),
        Some(Command::Picture(arguments)) => picture::run(&arguments),
        Some(Command::Search(arguments)) => search::run(&arguments),
        Some(Command::Check(arguments)) => check::run(&arguments),
        Some(Command::Completions { shell }) => {
            manual::completions(usage::public(&Arguments::command()), shell)
        }
        Some(Command::Man) => manual::page(usage::public(&Arguments::command())),
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_options_do_not_clash() {
        super::Arguments::command().debug_assert();
    }
}
