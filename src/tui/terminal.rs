//! Takes over the terminal, and gives it back however the program ends.

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::sync::mpsc::Sender;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use std::{panic, process, thread};

use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use ratatui::layout::Size;
use ratatui::{DefaultTerminal, Frame};

use super::{UiEvent, input};

/// The status of a Rust program whose main thread panics.
const PANIC_STATUS: i32 = 101;

/// How long the keys that came before Ctrl-C may hold it up.
const BACKLOG_LIMIT: Duration = Duration::from_millis(250);

/// The terminal in the player's hands. It is restored when this is dropped.
pub struct FullScreen {
    /// ratatui's own `Drop` panics if the terminal has gone.
    terminal: ManuallyDrop<DefaultTerminal>,
    /// When Ctrl-C was read.
    interrupted: Arc<OnceLock<Instant>>,
}

impl FullScreen {
    pub fn open(events: &Sender<UiEvent>) -> io::Result<Self> {
        #[cfg(unix)]
        forward_signals(events.clone())?;
        let screen = Self {
            terminal: ManuallyDrop::new(ratatui::try_init().inspect_err(|_| restore())?),
            interrupted: Arc::default(),
        };
        exit_on_panic();
        capture_input()?;
        let (events, interrupted) = (events.clone(), Arc::clone(&screen.interrupted));
        thread::Builder::new()
            .name("input".into())
            .spawn(move || input::forward(&events, &interrupted))?;
        Ok(screen)
    }

    pub fn size(&self) -> io::Result<Size> {
        self.terminal.size()
    }

    /// Draws a frame, and says whether the terminal is still there.
    pub fn draw(&mut self, render: impl FnOnce(&mut Frame)) -> io::Result<bool> {
        // The input thread's questions must not land inside a frame.
        let _stdout = io::stdout().lock();
        match self.terminal.draw(render) {
            Ok(_) => Ok(true),
            Err(_) if !io::stdout().is_terminal() => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Gives the terminal back and stops the process, as Ctrl-Z does. Returns once it is continued.
    pub fn suspend(&mut self) -> io::Result<()> {
        #[cfg(unix)]
        {
            restore();
            signal_hook::low_level::raise(signal_hook::consts::SIGTSTP)?;
            crossterm::terminal::enable_raw_mode()?;
            crossterm::execute!(io::stdout(), crossterm::terminal::EnterAlternateScreen)?;
            capture_input()?;
        }
        // Resizing clears the screen, and has the next frame drawn whole.
        let area = self.terminal.size()?.into();
        self.terminal.resize(area)
    }

    /// Whether Ctrl-C has waited too long behind other keys.
    pub fn is_interrupted(&self) -> bool {
        let since = self.interrupted.get();
        since.is_some_and(|since| since.elapsed() > BACKLOG_LIMIT)
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        restore();
    }
}

fn capture_input() -> io::Result<()> {
    // Old Windows consoles have no such mode.
    let _ = crossterm::execute!(io::stdout(), EnableBracketedPaste);
    crossterm::execute!(io::stdout(), EnableMouseCapture)
}

fn restore() {
    let _stdout = io::stdout().lock();
    // These fail only if the terminal has gone.
    let _ = crossterm::execute!(io::stdout(), DisableMouseCapture, DisableBracketedPaste);
    let _ = ratatui::try_restore();
    let _ = crossterm::execute!(io::stdout(), crossterm::cursor::Show);
}

/// ratatui's hook restores the terminal, but after a worker's panic the main thread would go
/// on drawing. Holding stdout stops it until the process is gone.
fn exit_on_panic() {
    let restore_and_report = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let mut stdout = io::stdout().lock();
        let _ = crossterm::execute!(
            stdout,
            DisableMouseCapture,
            DisableBracketedPaste,
            crossterm::cursor::Show
        );
        restore_and_report(info);
        process::exit(PANIC_STATUS);
    }));
}

#[cfg(unix)]
fn forward_signals(events: Sender<UiEvent>) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    thread::Builder::new()
        .name("signals".into())
        .spawn(move || {
            for _ in signals.forever() {
                let _ = events.send(UiEvent::Terminated);
            }
        })?;
    Ok(())
}
