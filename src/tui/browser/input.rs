//! What keys, the mouse and the reader's reports do to the browser.

use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crossterm::event::KeyCode::{self, Char};
use crossterm::event::{
    KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::{Position, Rect};

use super::{Browser, Report, Search, Task};
use crate::album::Album;
use crate::open::Found;
use crate::tui::app::Notice;
use crate::tui::panes;
use crate::tui::{App, Effect, Event, Quest};

/// Rows for a notch of the wheel.
const WHEEL: isize = 3;

pub enum Outcome {
    /// The event is not the browser's.
    Passed(Event),
    Done(Vec<Effect>),
    /// At least one, and each has a tune.
    Opened(Vec<Album>),
    Begun(Quest),
}

#[derive(Clone, Copy)]
enum Action {
    Move(isize),
    Page(isize),
    Choose,
    Descend,
    Climb,
    Mark,
    OpenAll,
    Search,
    Type(char),
    Erase,
    Close,
}

/// The keys that the foot of the screen names, the most needed first.
pub fn hints(browser: &Browser) -> &'static [(&'static str, &'static str)] {
    if browser.search.is_some() {
        &[
            ("Enter", "open"),
            ("Esc", "end search"),
            ("Tab", "mark"),
            ("Ctrl-A", "open all"),
        ]
    } else {
        &[
            ("Enter", "open"),
            ("/", "search"),
            ("←", "up"),
            ("a", "open all"),
            ("Space", "mark"),
            ("Esc", "close"),
            ("q", "quit"),
        ]
    }
}

fn action(key: KeyEvent, searching: bool) -> Option<Action> {
    if key.kind == KeyEventKind::Release {
        return None;
    }
    if key.modifiers == KeyModifiers::CONTROL {
        return (key.code == Char('a')).then_some(Action::OpenAll);
    }
    Some(match key.code {
        Char(character) if searching => Action::Type(character),
        KeyCode::Backspace if searching => Action::Erase,
        KeyCode::Up | Char('k') => Action::Move(-1),
        KeyCode::Down | Char('j') => Action::Move(1),
        KeyCode::Home | Char('g') => Action::Move(isize::MIN),
        KeyCode::End | Char('G') => Action::Move(isize::MAX),
        KeyCode::PageUp => Action::Page(-1),
        KeyCode::PageDown => Action::Page(1),
        KeyCode::Enter => Action::Choose,
        KeyCode::Right | Char('l') => Action::Descend,
        KeyCode::Left if searching => Action::Close,
        KeyCode::Left | KeyCode::Backspace | Char('h') => Action::Climb,
        KeyCode::Tab | Char(' ') => Action::Mark,
        Char('a') => Action::OpenAll,
        Char('/') => Action::Search,
        KeyCode::Esc | Char('o') => Action::Close,
        _ => return None,
    })
}

/// Opens the browser at a folder, or else where it was, or else beside the open file.
pub fn show(app: &mut App, folder: Option<PathBuf>) -> Vec<Effect> {
    app.browser.visible = true;
    app.popup = None;
    if folder.is_none() && app.browser.folder.is_some() {
        app.browser
            .follow_cursor(panes::browser::rows(app).height.into());
        return Vec::new();
    }
    let beside = || app.library.albums().first()?.files.first()?.parent();
    let folder = folder.unwrap_or_else(|| beside().unwrap_or(Path::new(".")).to_owned());
    vec![Effect::Browse(app.browser.list(folder))]
}

/// Keys that the browser has no use for stay the player's.
pub fn handle(app: &mut App, event: Event) -> Outcome {
    if !app.browser.visible && !matches!(event, Event::Browsed(_)) {
        return Outcome::Passed(event);
    }
    let rows = panes::browser::rows(app);
    let in_front = app.popup.is_none();
    let action = match event {
        Event::Browsed(report) => {
            let outcome = receive(app, report);
            app.browser.follow_cursor(rows.height.into());
            return outcome.unwrap_or(Outcome::Done(Vec::new()));
        }
        Event::Key(key) if in_front => match action(key, app.browser.search.is_some()) {
            None => return Outcome::Passed(event),
            action => action,
        },
        Event::Mouse(mouse) if in_front => point(&mut app.browser, mouse, rows),
        Event::Resized(size) => {
            app.size = size;
            app.browser
                .follow_cursor(panes::browser::rows(app).height.into());
            return Outcome::Passed(event);
        }
        _ => return Outcome::Passed(event),
    };
    let task = action.and_then(|action| {
        app.notice = None;
        if matches!(action, Action::OpenAll) && app.browser.files().next().is_none() {
            app.notice = Some(Notice::Trouble("No files are listed here".into()));
            return None;
        }
        act(&mut app.browser, action, rows.height)
    });
    // With nothing open, there is nothing to go back to.
    app.browser.visible |= app.library.albums().is_empty() && app.searching.is_none();
    app.browser.follow_cursor(rows.height.into());
    Outcome::Done(task.into_iter().map(Effect::Browse).collect())
}

/// A click picks a row, and a click on the picked row opens it.
fn point(browser: &mut Browser, mouse: MouseEvent, rows: Rect) -> Option<Action> {
    let button = match mouse.kind {
        MouseEventKind::ScrollUp => return Some(Action::Move(-WHEEL)),
        MouseEventKind::ScrollDown => return Some(Action::Move(WHEEL)),
        MouseEventKind::Down(button) if rows.contains(Position::new(mouse.column, mouse.row)) => {
            button
        }
        _ => return None,
    };
    let row = browser.top + usize::from(mouse.row - rows.y);
    browser.row(row)?;
    let was_picked = mem::replace(&mut browser.cursor, row) == row;
    match button {
        MouseButton::Left => was_picked.then_some(Action::Choose),
        MouseButton::Right | MouseButton::Middle => Some(Action::Mark),
    }
}

fn act(browser: &mut Browser, action: Action, height: u16) -> Option<Task> {
    match action {
        Action::Move(rows) => browser.move_by(rows),
        Action::Page(pages) => browser.move_by(pages * usize::from(height.max(1)).cast_signed()),
        Action::Choose | Action::Descend => {
            let entry = browser.selected()?;
            let path = entry.path.clone();
            if entry.is_folder {
                return Some(browser.list(path));
            }
            if matches!(action, Action::Choose) {
                let marked = Vec::from_iter(mem::take(&mut browser.marked));
                return Some(browser.open(if marked.is_empty() {
                    vec![path]
                } else {
                    marked
                }));
            }
        }
        Action::Climb => {
            let parent = browser.folder.as_ref()?.parent()?.to_owned();
            return Some(browser.list(parent));
        }
        Action::Mark => browser.toggle_mark(),
        Action::OpenAll => {
            let files = browser.files().cloned().collect();
            return Some(browser.open(files));
        }
        Action::Search => {
            let (folder, ticket) = (browser.folder.clone()?, browser.ticket());
            let search = browser.search.insert(Search::new(ticket));
            browser.cursor = 0;
            return Some(Task::Index(ticket, folder, Arc::downgrade(&search.alive)));
        }
        Action::Type(character) => {
            browser.search.as_mut()?.edit(|query| query.push(character));
            browser.cursor = 0;
        }
        Action::Erase => {
            (browser.search.as_mut()?).edit(|query| _ = query.pop());
            browser.cursor = 0;
        }
        Action::Close if browser.search.is_some() => (browser.search, browser.cursor) = (None, 0),
        Action::Close => (browser.visible, browser.awaited) = (false, None),
    }
    None
}

fn receive(app: &mut App, report: Report) -> Option<Outcome> {
    let browser = &mut app.browser;
    match report {
        Report::Listed(ticket, folder, entries) => {
            browser.awaited.take_if(|awaited| *awaited == ticket)?;
            match entries {
                Ok(entries) => browser.enter(folder, entries),
                Err(error) => {
                    if browser.folder.is_none() {
                        // From here there is still a way up.
                        browser.enter(folder.clone(), Vec::new());
                    }
                    app.report(format!("{}: {error}", folder.display()));
                }
            }
        }
        Report::Indexed {
            ticket,
            entries,
            complete,
        } => {
            let search = (browser.search.as_mut()).filter(|search| search.ticket == ticket)?;
            search.extend(entries);
            search.complete = complete;
        }
        Report::Opened(ticket, found) => {
            browser.awaited.take_if(|awaited| *awaited == ticket)?;
            return opened(app, found).map(Outcome::Opened);
        }
        Report::Begun(ticket, quest) => {
            browser.awaited.take_if(|awaited| *awaited == ticket)?;
            browser.visible = false;
            return Some(Outcome::Begun(quest));
        }
    }
    None
}

fn opened(app: &mut App, mut found: Found) -> Option<Vec<Album>> {
    found.albums.retain(|album| !album.tunes.is_empty());
    if found.albums.is_empty() {
        app.notice = Some(Notice::Trouble("There are no tunes here to open".into()));
    }
    app.report_all(&found);
    app.browser.visible = found.albums.is_empty();
    (!found.albums.is_empty()).then_some(found.albums)
}
