//! Starts the two players: the full screen, and `sidetrack play`.

use std::path::PathBuf;

use clap::Args;

use super::options::{Hardware, Mix, Tunes, Writing};
use super::report::Failure;
use crate::files::export::{DEFAULT_FOLDER, Destination, ExportSettings};
use crate::open::Found;
use crate::player::Preferences;
use crate::tui;

/// What both players take.
#[derive(Args)]
pub struct Listening {
    #[command(flatten)]
    tunes: Tunes,
    #[command(flatten)]
    hardware: Hardware,
    #[command(flatten)]
    mix: Mix,
}

impl Listening {
    fn preferences(&self) -> Preferences {
        Preferences {
            mutes: self.mix.mutes(),
            mono: self.mix.mono,
            wishes: self.mix.wishes(),
            ..self.hardware.preferences()
        }
    }
}

#[derive(Args)]
#[group(id = "browse")]
pub struct Arguments {
    #[command(flatten)]
    listening: Listening,
    #[command(flatten)]
    writing: Writing,
    /// The folder that exports from the player go to
    #[arg(short, long, value_name = "DIR", default_value = DEFAULT_FOLDER)]
    #[arg(help_heading = "Exports")]
    output: PathBuf,
}

impl Arguments {
    pub fn inputs(&self) -> &[PathBuf] {
        self.listening.tunes.inputs()
    }
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let Listening { tunes, mix, .. } = &arguments.listening;
    let (options, folder) = (tunes.discovery(), tunes.folder_to_browse());
    let quest = (tunes.inputs_to_list().filter(|_| folder.is_none()))
        .and_then(|inputs| tui::Quest::for_inputs(inputs, &options));
    let found = if folder.is_some() || quest.is_some() {
        Found::default()
    } else {
        tunes.open_quietly()?
    };
    let first = tunes.first_named(&found)?;
    let browsing = tui::Browsing {
        options,
        folder,
        quest,
    };
    let exports = ExportSettings {
        destination: Destination::Folder(arguments.output.clone()),
        ..arguments.writing.settings(tunes, mix)
    };
    let preferences = arguments.listening.preferences();
    Ok(tui::run(found, first, browsing, preferences, exports)?)
}

pub fn play(arguments: &Listening) -> Result<(), Failure> {
    let preferences = arguments.preferences();
    (arguments.tunes).with_selected(|tunes| Ok(super::play::run(tunes, &preferences)?))
}
