//! The thread that reads the terminal: keys, the mouse, and what graphics it has.

use std::io::{self, IsTerminal};
use std::sync::OnceLock;
use std::sync::mpsc::Sender;
use std::thread;
use std::time::{Duration, Instant};

use crossterm::event::{self, Event as Input, KeyCode, KeyModifiers, MouseEventKind};
use ratatui::layout::Size;

use super::UiEvent;
use super::graphics::TerminalGraphics;

/// How long the terminal has to show that it answers questions.
const PATIENCE: Duration = Duration::from_secs(1);
/// Long enough to read input that is waiting.
const GLANCE: Duration = Duration::from_millis(2);

/// Sends on all input, and notes when Ctrl-C is read.
pub fn forward(events: &Sender<UiEvent>, interrupted: &OnceLock<Instant>) {
    let send = |input| send(input, events, interrupted);
    if answers(send) == Some(true) {
        let _stdout = io::stdout().lock();
        // The player may have quit meanwhile.
        if crossterm::terminal::is_raw_mode_enabled().is_ok_and(|is_raw| is_raw) {
            events
                .send(UiEvent::Graphics(TerminalGraphics::detect()))
                .ok();
        }
    }
    while next_input().and_then(send).is_some() {}
    events.send(UiEvent::Terminated).ok();
}

/// Finds whether the terminal answers, and sends on the keys meanwhile. Asking for its graphics loses any
/// key that comes before the answer, so only one that has answered once is asked. Input that makes
/// no event is that answer: crossterm keeps a cursor's place to itself, but would block on a report that it does not know.
fn answers(send: impl Fn(Input) -> Option<()>) -> Option<bool> {
    let send_waiting = || {
        let mut count = 0;
        while event::poll(GLANCE).ok()? {
            send(event::read().ok()?)?;
            count += 1;
        }
        Some(count)
    };
    send_waiting()?;
    let deadline = TerminalGraphics::call().then(|| Instant::now() + PATIENCE)?;
    while Instant::now() < deadline {
        thread::sleep(GLANCE);
        if has_input()? && send_waiting()? == 0 {
            return Some(true);
        }
    }
    Some(false)
}

/// Whether bytes from the terminal wait to be read.
#[cfg(unix)]
fn has_input() -> Option<bool> {
    io::stdin().is_terminal().then_some(())?;
    Some(rustix::io::ioctl_fionread(io::stdin()).ok()? > 0)
}

#[cfg(not(unix))]
fn has_input() -> Option<bool> {
    None
}

/// Waits for input, for as long as there is a terminal. One that has gone reads as empty, not as an error.
fn next_input() -> Option<Input> {
    while !event::poll(Duration::from_millis(500)).ok()? {
        io::stdout().is_terminal().then_some(())?;
    }
    event::read().ok()
}

/// Fails once the screen has closed.
fn send(input: Input, events: &Sender<UiEvent>, interrupted: &OnceLock<Instant>) -> Option<()> {
    let event = match input {
        Input::Key(key) => {
            if (key.code, key.modifiers) == (KeyCode::Char('c'), KeyModifiers::CONTROL) {
                interrupted.get_or_init(Instant::now);
            }
            // A key that follows Esc at once is read as that key with Alt, which has no use here.
            if key.modifiers - KeyModifiers::SHIFT == KeyModifiers::ALT && cfg!(unix) {
                events.send(UiEvent::Key(KeyCode::Esc.into())).ok()?;
            }
            UiEvent::Key(key)
        }
        Input::Paste(text) => UiEvent::Pasted(text),
        Input::Mouse(mouse) if mouse.kind != MouseEventKind::Moved => UiEvent::Mouse(mouse),
        Input::Resize(width, height) => UiEvent::Resized(Size::new(width, height)),
        _ => return Some(()),
    };
    events.send(event).ok()
}
