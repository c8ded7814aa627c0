//! The list of tunes, under their albums and parts.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};
use unicode_width::UnicodeWidthStr;

use super::{clip, frame_titled, symbol};
use crate::album::Kind;
use crate::analysis::Ending;
use crate::tui::list::Row;
use crate::tui::{App, TuneKey};

pub fn draw(app: &App, frame: &mut Frame, area: Rect) {
    let title = match app.library.albums() {
        [only] => clip(&only.title, usize::from(area.width).saturating_sub(4)),
        albums => format!("{} albums", albums.len()),
    };
    let count = app.list.count();
    let place = format!(" {} of {count} ", count.min(app.list.cursor() + 1));
    let block = frame_titled(&app.theme, &title).title_bottom(Line::from(place).right_aligned());
    let inner = block.inner(area);
    let width = usize::from(inner.width);
    let rows = &app.list.rows()[app.list.in_sight(inner.height.into())];
    let lines = rows.iter().map(|row| match *row {
        Row::Album(key) => heading(app, &app.library.album(key).title, "═", width),
        Row::Part(key) => heading(app, &app.library.tune(key).part.name, "─", width),
        Row::Tune(key) => tune(app, key, width),
    });
    frame.render_widget(block, area);
    frame.render_widget(Text::from_iter(lines), inner);
}

fn heading(app: &App, name: &str, rule: &str, width: usize) -> Line<'static> {
    let name = format!(" {} ", clip(name, width.saturating_sub(2)));
    let rule = rule.repeat(width.saturating_sub(name.width() + 1));
    Line::from(vec![
        Span::styled(name, app.theme.heading),
        Span::styled(rule, app.theme.quiet),
    ])
}

fn tune(app: &App, key: TuneKey, width: usize) -> Line<'static> {
    let tune = app.library.tune(key);
    let active = app.active().filter(|current| current.key == key);
    let is_selected = app.list.selected() == Some(key);
    let mark = match active {
        Some(current) => symbol(current.transport),
        None if is_selected => "›",
        None => " ",
    };
    let number = format!("{mark}{:>3} ", tune.number);
    let kind = if tune.kind == Kind::Effect {
        "  "
    } else {
        "♪ "
    };
    let length = if width >= 30 {
        length(app, key)
    } else {
        String::new()
    };
    let room = width.saturating_sub(number.width() + kind.width() + length.width());
    let name = clip(&tune.name, room);
    let gap = " ".repeat(room.saturating_sub(name.width()));
    let (main, aside) = match (is_selected, active) {
        (true, _) => (app.theme.chosen, app.theme.chosen),
        (false, Some(_)) => (app.theme.accent.bold(), app.theme.accent),
        (false, None) => (Style::new(), app.theme.quiet),
    };
    Line::from(vec![
        Span::styled(number + kind, aside),
        Span::styled(name + &gap, main),
        Span::styled(length, aside),
    ])
}

fn length(app: &App, key: TuneKey) -> String {
    let text = match app.library.ending(key, app.rendition(key).standard) {
        None => "…".into(),
        Some(Err(_)) => "fails".into(),
        Some(Ok(Ending::Silent(_))) => "silent".into(),
        Some(Ok(ending)) => match ending.seconds() {
            Some(seconds) => format!("{seconds:.1} {:<5}", ending.label()),
            None => ending.label().into(),
        },
    };
    format!(" {text:>12} ")
}
