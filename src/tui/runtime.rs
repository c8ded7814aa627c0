//! The event loop: the only part of the screen that has side effects.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::browser::{self, Browsing, Reader};
use super::terminal::Screen;
use super::workers::{Exporter, start_counter, start_measurer, start_search};
use super::{App, Effect, Event, Measurement, Theme, TuneKey, draw, search, start, update};
use crate::analysis::Ending;
use crate::files::export;
use crate::open::Found;
use crate::player::{self, Player, Preferences};

/// The least time between two drawings.
const FRAME: Duration = Duration::from_millis(30);

/// Runs the player until it is told to quit. `first` is an album and tune index to play at once.
pub fn run(
    found: Found,
    first: Option<(usize, usize)>,
    browsing: Browsing,
    preferences: Preferences,
    export: export::ExportSettings,
) -> Result<()> {
    ensure!(
        io::stdout().is_terminal(),
        "the player needs a terminal; `sidetrack list` prints the tunes without one"
    );
    ensure!(
        std::env::var_os("TERM").is_none_or(|name| name != "dumb"),
        "the player cannot draw on a dumb terminal (TERM=dumb); `sidetrack list` and `sidetrack play` work there"
    );
    let (sender, events) = mpsc::channel();
    let reader = Reader {
        options: browsing.options,
        events: sender.clone(),
    };
    let services = Services::start(export, reader, &sender)?;
    let mut screen = Screen::open(&sender).context("cannot use this terminal")?;
    let mut app = App::new(
        found,
        preferences,
        Theme::from_environment(),
        screen.size()?,
    );
    let first = first.map(|(album, tune)| TuneKey { album, tune });
    let mut effects = start(&mut app, first);
    if browsing.folder.is_some() {
        effects.extend(browser::show(&mut app, browsing.folder));
    }
    if let Some(quest) = browsing.quest {
        effects.extend(search(&mut app, quest));
    }
    let mut flow = services.perform(effects)?;
    while flow.is_continue()
        && !screen.is_interrupted()
        && screen.draw(|frame| draw(&app, frame))?
    {
        flow = handle_events(&mut app, &events, &services)?;
    }
    Ok(())
}

/// Sleeps until something happens, and returns when the next drawing is due.
fn handle_events(
    app: &mut App,
    events: &Receiver<Event>,
    services: &Services,
) -> Result<ControlFlow<()>> {
    let due = Instant::now() + FRAME;
    let mut next = events.recv().ok();
    while let Some(event) = next {
        if services.perform(update(app, event))?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
        let wait = due.checked_duration_since(Instant::now());
        next = wait.and_then(|wait| events.recv_timeout(wait).ok());
    }
    Ok(ControlFlow::Continue(()))
}

struct Services {
    player: Player,
    measurer: Sender<Vec<Measurement>>,
    counter: Sender<(Measurement, Ending)>,
    exporter: Exporter,
    reader: Reader,
}

impl Services {
    fn start(
        export: export::ExportSettings,
        reader: Reader,
        events: &Sender<Event>,
    ) -> Result<Self> {
        let heard = events.clone();
        Ok(Self {
            player: Player::start(player::default_device, move |event| {
                let _ = heard.send(Event::Player(event));
            })?,
            reader,
            measurer: start_measurer(events.clone())?,
            counter: start_counter(events.clone())?,
            exporter: Exporter::start(export, events.clone())?,
        })
    }

    fn perform(&self, effects: Vec<Effect>) -> Result<ControlFlow<()>> {
        let Reader { options, events } = &self.reader;
        for effect in effects {
            match effect {
                Effect::Player(command) => self.player.send(command),
                Effect::Measure(batch) => drop(self.measurer.send(batch)),
                Effect::Count(order) => drop(self.counter.send(order)),
                Effect::Export(order) => self.exporter.order(order),
                Effect::Browse(task) => self.reader.order(task),
                Effect::Search(quest) => start_search(quest, options.clone(), events.clone())?,
                // Done here, so that quitting cannot overtake it.
                Effect::Rename(renaming) => drop(events.send(renaming.perform(options))),
                Effect::Quit => return Ok(ControlFlow::Break(())),
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}
