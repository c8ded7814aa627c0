//! The event loop: the only part of the screen that has side effects.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, ensure};

use super::jobs::{FileJob, JobContext, JobId};
use super::terminal::FullScreen;
use super::workers::{Exporter, pool, start_beat_finder, start_measurer};
use super::{App, Measurement, Startup, Theme, UiEffect, UiEvent, draw, start, update};
use crate::analysis::Ending;
use crate::files::export::ExportSettings;
use crate::player::{self, EngineHandle, Preferences};

/// The least time between two drawings.
const FRAME: Duration = Duration::from_millis(30);

/// Runs the player until it is told to quit, and then saves its session.
pub fn run(
    startup: Startup,
    preferences: Preferences,
    theme: Theme,
    exports: ExportSettings,
    context: JobContext,
) -> Result<()> {
    ensure!(
        io::stdout().is_terminal(),
        "the player needs a terminal; `sidetrack list` prints the tunes without one"
    );
    ensure!(
        env::var_os("TERM").is_none_or(|name| name != "dumb"),
        "the player cannot draw on a dumb terminal (TERM=dumb); `sidetrack list` and `sidetrack play` work there"
    );
    let (sender, events) = mpsc::channel();
    let user = context.user.clone();
    let screen = FullScreen::open(&sender).context("cannot use this terminal")?;
    let mut app = App::new(preferences, theme, screen.size()?);
    let mut runtime = Runtime::start(screen, exports, context, sender)?;
    app.shows_all = runtime.context.options.open.all;
    runtime.perform(start(&mut app, startup), &mut app)?;
    while !runtime.is_over() && runtime.screen.draw(|frame| draw(&app, frame))? {
        app.graphics.finish_frame();
        runtime.handle_events(&mut app, &events)?;
    }
    drop(runtime);
    if let Some((user, session)) = user.zip(app.session())
        && let Err(error) = user.save_session(session)
    {
        // With the terminal gone, there may be nobody to tell.
        let warning =
            crate::text::printable(&format!("warning: the session was not saved: {error}"));
        io::Write::write_all(&mut io::stderr(), (warning + "\n").as_bytes()).ok();
    }
    Ok(())
}

/// The terminal, and the threads that work for the screen.
struct Runtime {
    screen: FullScreen,
    player: EngineHandle,
    measurer: Sender<Vec<Measurement>>,
    beat_finder: Sender<(Measurement, Ending)>,
    exporter: Exporter,
    context: JobContext,
    events: Sender<UiEvent>,
    has_quit: bool,
}

impl Runtime {
    fn start(
        screen: FullScreen,
        exports: ExportSettings,
        context: JobContext,
        events: Sender<UiEvent>,
    ) -> Result<Self> {
        let heard = events.clone();
        Ok(Self {
            player: EngineHandle::start(player::default_device, move |event| {
                drop(heard.send(UiEvent::Player(event)))
            })?,
            measurer: start_measurer(events.clone())?,
            beat_finder: start_beat_finder(events.clone())?,
            exporter: Exporter::start(exports, events.clone())?,
            screen,
            context,
            events,
            has_quit: false,
        })
    }

    fn is_over(&self) -> bool {
        self.has_quit || self.screen.is_interrupted()
    }

    /// Sleeps until something happens, and returns when the next drawing is due.
    fn handle_events(&mut self, app: &mut App, events: &Receiver<UiEvent>) -> Result<()> {
        let due = Instant::now() + FRAME;
        let mut next = events.recv().ok();
        while let Some(event) = next {
            self.perform(update(app, event), app)?;
            let wait = due
                .checked_duration_since(Instant::now())
                .filter(|_| !self.has_quit);
            next = wait.and_then(|wait| events.recv_timeout(wait).ok());
        }
        Ok(())
    }

    fn perform(&mut self, effects: Vec<UiEffect>, app: &mut App) -> Result<()> {
        for effect in effects {
            match effect {
                UiEffect::Player(command) => self.player.send(command),
                UiEffect::Measure(batch) => drop(self.measurer.send(batch)),
                UiEffect::FindBeat(measurement, ending) => {
                    drop(self.beat_finder.send((measurement, ending)))
                }
                UiEffect::Export(order) => self.exporter.order(order),
                UiEffect::Job(id, job) if job.is_slow() => self.spawn(id, job)?,
                // The next key must find it done, and quitting must not overtake it.
                UiEffect::Job(id, job) => {
                    let (sender, reports) = mpsc::channel();
                    job.perform(&self.context, move |report| drop(sender.send(report)));
                    for report in reports {
                        self.perform(update(app, UiEvent::Job(id, report)), app)?;
                    }
                }
                UiEffect::Suspend => self.screen.suspend()?,
                UiEffect::Quit => self.has_quit = true,
            }
        }
        Ok(())
    }

    /// Gives a job threads of its own, so that it delays no other. Nobody waits for them to end.
    fn spawn(&self, id: JobId, job: FileJob) -> Result<()> {
        let (context, events, pool) = (self.context.clone(), self.events.clone(), pool()?);
        let report = move |report| drop(events.send(UiEvent::Job(id, report)));
        thread::Builder::new()
            .name("files".into())
            .spawn(move || pool.install(|| job.perform(&context, report)))?;
        Ok(())
    }
}
