//! Takes over the terminal, listens to it, and gives it back however the program ends.

use std::io;
use std::sync::mpsc::Sender;
use std::{panic, process, thread};

use crossterm::event::{
    self, DisableMouseCapture, EnableMouseCapture, Event as Input, MouseEventKind,
};
use ratatui::DefaultTerminal;
use ratatui::layout::Size;

use super::Event;

/// The status of a Rust program whose main thread panics.
const PANIC_STATUS: i32 = 101;

/// Restores the terminal when dropped.
pub struct Screen(pub DefaultTerminal);

impl Screen {
    pub fn open(events: &Sender<Event>) -> io::Result<Self> {
        #[cfg(unix)]
        forward_signals(events.clone())?;
        let screen = Self(ratatui::try_init().inspect_err(|_| restore())?);
        exit_on_panic();
        crossterm::execute!(io::stdout(), EnableMouseCapture)?;
        let events = events.clone();
        thread::Builder::new()
            .name("input".into())
            .spawn(move || forward_input(&events))?;
        Ok(screen)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

fn restore() {
    // These fail only if the terminal has gone.
    let _ = crossterm::execute!(io::stdout(), DisableMouseCapture);
    let _ = ratatui::try_restore();
    let _ = crossterm::execute!(io::stdout(), crossterm::cursor::Show);
}

/// ratatui's hook restores the terminal, but after a worker's panic the main thread would go
/// on drawing. Holding stdout stops it until the process is gone.
fn exit_on_panic() {
    let restore_and_report = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let mut stdout = io::stdout().lock();
        let _ = crossterm::execute!(stdout, DisableMouseCapture, crossterm::cursor::Show);
        restore_and_report(info);
        process::exit(PANIC_STATUS);
    }));
}

fn forward_input(events: &Sender<Event>) {
    while let Ok(input) = event::read() {
        let event = match input {
            Input::Key(key) => Event::Key(key),
            Input::Mouse(mouse) if mouse.kind != MouseEventKind::Moved => Event::Mouse(mouse),
            Input::Resize(width, height) => Event::Resized(Size::new(width, height)),
            _ => continue,
        };
        if events.send(event).is_err() {
            return;
        }
    }
    let _ = events.send(Event::Terminated);
}

#[cfg(unix)]
fn forward_signals(events: Sender<Event>) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    thread::Builder::new()
        .name("signals".into())
        .spawn(move || {
            for _ in signals.forever() {
                let _ = events.send(Event::Terminated);
            }
        })?;
    Ok(())
}
