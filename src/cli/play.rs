//! `sidetrack play`: the selected tunes in turn, with a progress line.

use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use anyhow::{Result, bail};

use super::report;
use crate::album::{Album, Rendition, Tune};
use crate::analysis::{self, Ending, Span};
use crate::machine::Fault;
use crate::player::{self, Command, Event, Player, Preferences, Take};

/// Time for the device to play what it holds before it is closed.
const DRAIN: Duration = Duration::from_millis(150);
const BAR_STEPS: u64 = 1000;

pub fn run(tunes: &[(&Album, &Tune)], preferences: &Preferences) -> Result<()> {
    let (sender, events) = mpsc::channel();
    let player = Player::start(player::default_device, move |event| {
        let _ = sender.send(event);
    })?;
    if let Event::DeviceLost(cause) = events.recv()? {
        bail!("{cause}; `sidetrack export` writes the tunes to files instead");
    }
    let mut failures = 0;
    for (index, (album, tune)) in tunes.iter().enumerate() {
        let Rendition {
            standard, pitch, ..
        } = preferences.rendition(tune);
        report::say(format_args!(
            "{}, {}: {} ({standard} tempo, {pitch} pitch)",
            album.title, tune.number, tune.name
        ));
        if let Err(error) = play(&player, &events, Take(index), tune, preferences) {
            report::error(format_args!("{}: {error}", report::subject(album, tune)));
            failures += 1;
        }
    }
    thread::sleep(DRAIN);
    if failures > 0 {
        bail!("{} could not be played", report::counted(failures, "tune"));
    }
    Ok(())
}

fn play(
    player: &Player,
    events: &Receiver<Event>,
    take: Take,
    tune: &Tune,
    preferences: &Preferences,
) -> Result<()> {
    let span = span(tune, preferences)?;
    let mut cue = preferences.cue(take, tune);
    cue.span = Some(span);
    player.send(Command::Play(Box::new(cue)));
    let bar = report::progress_bar("Playing", BAR_STEPS);
    loop {
        match events.recv()? {
            Event::Heard(_, moment) => {
                bar.set_message(format!("{:.1} / {:.1}", moment.time, span.length));
                bar.set_position((moment.time.0 / span.length.0 * BAR_STEPS as f64) as u64);
            }
            Event::Finished(_) => return Ok(()),
            Event::Failed(_, fault) => return Err(fault.into()),
            Event::DeviceLost(cause) => {
                bar.suspend(|| report::warning(format_args!("{cause}; trying again")))
            }
            Event::DeviceFound => bar.suspend(|| report::say("The sound device is back.")),
        }
    }
}

/// Warns of an error in a BASIC program that will end it.
fn span(tune: &Tune, preferences: &Preferences) -> Result<Span> {
    let standard = preferences.rendition(tune).standard;
    let (span, error) = match Span::exact(preferences.wishes) {
        Some(span) => (span, analysis::error_within(tune, standard, span.length)),
        None => match analysis::measure(tune, standard)? {
            Ending::Silent(cause) => bail!("the tune is silent: {cause}"),
            ending => (
                Span::of(tune.kind, ending, preferences.wishes),
                analysis::error_behind(tune, standard, ending),
            ),
        },
    };
    if let Some(error) = error {
        report::warning(Fault::Basic(error));
    }
    Ok(span)
}
