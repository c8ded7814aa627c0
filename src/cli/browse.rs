//! Starts the two players: the full screen, and `sidetrack play`.

use std::path::PathBuf;

use anyhow::Context;
use clap::Args;

use super::options::{HardwareOptions, MixOptions, Tunes, Writing};
use super::report::Failure;
use crate::files::export::{DEFAULT_FOLDER, Destination, ExportSettings};
use crate::files::user::UserFolders;
use crate::player::Preferences;
use crate::tui::{self, ColourDepth, JobContext, Startup, Theme, ThemeName};

/// What both players take.
#[derive(Args)]
#[group(skip)]
pub struct Listening {
    #[command(flatten)]
    tunes: Tunes,
    #[command(flatten)]
    hardware: HardwareOptions,
    #[command(flatten)]
    mix: MixOptions,
}

impl Listening {
    fn preferences(&self) -> Preferences {
        // The player counts a length from the tune's beginning, and --length from --start.
        let mut span_options = self.mix.span_options();
        span_options.length = span_options.length.map(|length| length + self.mix.start());
        Preferences {
            output: self.mix.output(),
            span_options,
            hardware: self.hardware.choice(),
            start: self.mix.start(),
        }
    }
}

#[derive(Args)]
#[group(skip)]
pub struct PlayerArguments {
    #[command(flatten)]
    listening: Listening,
    /// Go on as the player was left: its queue, tune, place and volume
    #[arg(long, conflicts_with_all = ["inputs", "tune"], help_heading = "The screen")]
    resume: bool,
    /// The colours: the terminal's own, or the C64's
    #[arg(
        long,
        default_value = "terminal",
        ignore_case = true,
        help_heading = "The screen"
    )]
    theme: ThemeName,
    #[command(flatten)]
    writing: Writing,
    /// The folder that exports from the player go to
    #[arg(short, long, value_name = "DIR", default_value = DEFAULT_FOLDER)]
    #[arg(help_heading = "Exports")]
    output: PathBuf,
}

impl PlayerArguments {
    pub fn inputs(&self) -> &[PathBuf] {
        self.listening.tunes.inputs()
    }
}

pub fn run(arguments: &PlayerArguments) -> Result<(), Failure> {
    let Listening { tunes, mix, .. } = &arguments.listening;
    let context = JobContext {
        options: tunes.discovery(),
        user: UserFolders::find(),
    };
    let startup = if arguments.resume {
        let session = context.user.as_ref().map(UserFolders::session).transpose();
        let session = session.map_err(anyhow::Error::from)?.flatten();
        Startup::Session(
            session.context("there is nothing to resume: the player has not been used yet")?,
        )
    } else if let Some(folder) = tunes.folder_to_browse() {
        Startup::Folder(folder)
    } else if tunes.tune.is_empty() && tui::opens_slowly(tunes.inputs(), &context.options) {
        Startup::Inputs(tunes.inputs().to_vec())
    } else {
        let queue = tunes.open_quietly()?;
        let first = tunes.first_named(&queue.found)?;
        Startup::Albums(queue, first)
    };
    let exports = ExportSettings {
        destination: Destination::Folder(arguments.output.clone()),
        ..arguments.writing.settings(tunes, mix)
    };
    let preferences = arguments.listening.preferences();
    let theme = Theme::new(arguments.theme, ColourDepth::from_environment());
    Ok(tui::run(startup, preferences, theme, exports, context)?)
}

pub fn play(arguments: &Listening) -> Result<(), Failure> {
    let preferences = arguments.preferences();
    arguments
        .tunes
        .with_selected(|tunes| super::play::run(tunes, &preferences))
}
