//! `sidetrack play`: the selected tunes in turn, with a progress line.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use crossterm::event::{self, KeyCode, KeyModifiers};
use crossterm::terminal;
use signal_hook::consts::SIGINT;

use super::interrupt;
use super::report::{self, Failure};
use crate::album::{Album, Tune};
use crate::analysis::{self, Ending, Span};
use crate::control::Control;
use crate::hardware::Rendition;
use crate::machine::Fault;
use crate::player::{self, EngineHandle, PlaybackId, PlayerCommand, PlayerEvent, Preferences};

/// Time for the device to play what it holds before it is closed.
const DRAIN: Duration = Duration::from_millis(150);
const BAR_STEPS: u64 = 1000;

/// What `play` waits for.
enum PlayInput {
    Player(PlayerEvent),
    Pause,
    Leave(Departure),
}

/// Where to go from a tune.
enum Departure {
    Previous,
    Next,
    Quit,
    Signal(i32),
}

/// An engine, and the keys that steer it.
struct LinePlayer<'a> {
    player: EngineHandle,
    inputs: Receiver<PlayInput>,
    preferences: &'a Preferences,
    takes_keys: bool,
}

pub fn run(tunes: &[(&Album, &Tune)], preferences: &Preferences) -> Result<(), Failure> {
    let player = LinePlayer::start(preferences)?;
    let (mut index, mut failures) = (0, 0);
    for id in (0..).map(PlaybackId) {
        let Some((album, tune)) = tunes.get(index) else {
            break;
        };
        let Rendition {
            standard, pitch, ..
        } = preferences.rendition(tune);
        report::say(format_args!(
            "{}, {}: {} ({standard} tempo, {pitch} pitch)",
            album.title, tune.number, tune.name
        ));
        index = match player.play(id, tune) {
            Ok(Departure::Previous) => index.saturating_sub(1),
            Ok(Departure::Next) => index + 1,
            Ok(Departure::Quit) => break,
            Ok(Departure::Signal(signal)) => return Err(Failure::Signal(signal)),
            Err(error) => {
                report::error(format_args!("{}: {error}", report::subject(album, tune)));
                failures += 1;
                index + 1
            }
        };
    }
    thread::sleep(DRAIN);
    if failures > 0 {
        return Err(anyhow!("{} could not be played", report::counted(failures, "tune")).into());
    }
    Ok(())
}

impl<'a> LinePlayer<'a> {
    fn start(preferences: &'a Preferences) -> Result<Self> {
        let (sender, inputs) = mpsc::channel();
        let heard = sender.clone();
        let player = EngineHandle::start(player::default_device, move |event| {
            heard.send(PlayInput::Player(event)).ok();
        })?;
        if let PlayInput::Player(PlayerEvent::DeviceLost(cause)) = inputs.recv()? {
            bail!("{cause}; `sidetrack export` writes the tunes to files instead");
        }
        let takes_keys = has_keyboard();
        if takes_keys {
            report::say("Space pauses, < and > go to the previous and next tune, and q quits.");
            let signalled = sender.clone();
            interrupt::on_signal(move |signal| {
                signalled
                    .send(PlayInput::Leave(Departure::Signal(signal)))
                    .ok();
            })?;
            thread::Builder::new().spawn(move || forward_keys(&sender))?;
        }
        Ok(Self {
            player,
            inputs,
            preferences,
            takes_keys,
        })
    }

    fn play(&self, id: PlaybackId, tune: &Tune) -> Result<Departure> {
        let span = span(tune, self.preferences)?;
        let mut request = self.preferences.request(id, tune);
        request.span = Some(span);
        self.player.send(PlayerCommand::Play(Box::new(request)));
        let _raw_mode = self.takes_keys.then(RawMode::enter).transpose()?;
        let bar = report::progress_bar("Playing", BAR_STEPS);
        let mut is_paused = false;
        loop {
            match self.inputs.recv()? {
                PlayInput::Leave(departure) => return Ok(departure),
                PlayInput::Pause => {
                    is_paused = !is_paused;
                    self.player.send(PlayerCommand::Pause(is_paused));
                    bar.set_prefix(if is_paused { "Paused " } else { "Playing" });
                }
                PlayInput::Player(PlayerEvent::Heard(own, playhead)) if own == id => {
                    bar.set_message(format!("{:.1} / {:.1}", playhead.time, span.length));
                    bar.set_position((playhead.time.0 / span.length.0 * BAR_STEPS as f64) as u64);
                }
                PlayInput::Player(PlayerEvent::Finished(own)) if own == id => {
                    return Ok(Departure::Next);
                }
                PlayInput::Player(PlayerEvent::Failed(own, fault)) if own == id => {
                    return Err(fault.into());
                }
                PlayInput::Player(PlayerEvent::DeviceLost(cause)) => {
                    bar.suspend(|| self.say(&format!("warning: {cause}; trying again")));
                }
                PlayInput::Player(PlayerEvent::DeviceFound) => {
                    bar.suspend(|| self.say("The sound device is back."))
                }
                PlayInput::Player(_) => {}
            }
        }
    }

    /// In raw mode a line feed does not go back to the margin.
    fn say(&self, message: &str) {
        report::say(message);
        if self.takes_keys {
            crossterm::execute!(io::stderr(), crossterm::cursor::MoveToColumn(0)).ok();
        }
    }
}

/// Whether there is a terminal to take keys from.
fn has_keyboard() -> bool {
    // A job in the background would be stopped for touching the terminal.
    #[cfg(unix)]
    if rustix::termios::tcgetpgrp(io::stdin()) != Ok(rustix::process::getpgrp()) {
        return false;
    }
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Keeps typed keys from being echoed or held back, until it is dropped.
struct RawMode;

impl RawMode {
    fn enter() -> io::Result<Self> {
        terminal::enable_raw_mode().map(|()| Self)
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        terminal::disable_raw_mode().ok();
    }
}

fn forward_keys(inputs: &Sender<PlayInput>) {
    while let Ok(event) = event::read() {
        let Some(key) = event.as_key_press_event() else {
            continue;
        };
        let input = match key.code {
            KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => {
                PlayInput::Leave(Departure::Signal(SIGINT))
            }
            KeyCode::Char(' ') => PlayInput::Pause,
            KeyCode::Char('<') => PlayInput::Leave(Departure::Previous),
            KeyCode::Char('>') => PlayInput::Leave(Departure::Next),
            KeyCode::Char('q') => PlayInput::Leave(Departure::Quit),
            _ => continue,
        };
        inputs.send(input).ok();
    }
}

/// Warns of an error in a BASIC program that will end it.
fn span(tune: &Tune, preferences: &Preferences) -> Result<Span> {
    let standard = preferences.rendition(tune).standard;
    let (span, error) = match Span::exact(preferences.span_options) {
        Some(span) => (span, analysis::error_within(tune, standard, span.length)),
        None => match analysis::measure(tune, standard, &Control::default())? {
            Ending::Silent(cause) => bail!("the tune is silent: {cause}"),
            ending => (
                Span::of(tune.kind, ending, preferences.span_options),
                analysis::error_behind(tune, standard, ending),
            ),
        },
    };
    if let Some(error) = error {
        report::warning(Fault::Basic(error));
    }
    Ok(span)
}
