//! The list of tunes, under their albums and parts.

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Paragraph, Wrap};
use unicode_width::UnicodeWidthStr;

use super::{clip, frame_titled, symbol};
use crate::album::Kind;
use crate::analysis::Ending;
use crate::text::printable;
use crate::tui::layout::Columns;
use crate::tui::list::{Row, listed_name};
use crate::tui::{App, TuneKey};

pub fn draw(app: &App, frame: &mut Frame, area: Rect) {
    let title = match app.library.albums() {
        [] => "No tunes".into(),
        [only] => clip(&only.title, usize::from(area.width).saturating_sub(4)),
        albums => format!("{} albums", albums.len()),
    };
    let count = app.list.count();
    let place = format!(" {} of {count} ", count.min(app.list.cursor() + 1));
    let columns = Columns::of(frame.area().as_size());
    let room = usize::from(area.width).saturating_sub(place.len() + 4);
    let legend = match app.filter.label() {
        Some(label) => Span::styled(
            format!(" {} ", clip(&label, room)),
            app.theme.accent.bold().not_dim(),
        ),
        None if (1..Columns::WORDY).contains(&columns.length) => " ♪ music  ∞ loops ".into(),
        None => Span::default(),
    };
    let block = frame_titled(&app.theme, &title)
        .title_bottom(legend)
        .title_bottom(Line::from(place).right_aligned());
    let inner = block.inner(area);
    let width = usize::from(inner.width);
    let rows = &app.list.rows()[app.list.in_sight(inner.height.into())];
    let lines = rows.iter().map(|row| match *row {
        Row::Album(key) => heading(app, &app.library.album(key).title, "═", width),
        Row::Part(key) => heading(app, &app.library.tune(key).part.name, "─", width),
        Row::Tune(key) => tune(app, key, columns),
        Row::Overflow(key) => overflow(app, key, columns),
    });
    frame.render_widget(block, area);
    frame.render_widget(Text::from_iter(lines), inner);
    if count == 0 && app.filter.label().is_some() {
        frame.render_widget(
            Line::styled(" No tune matches. Esc shows all.", app.theme.quiet),
            inner,
        );
    } else if count == 0 {
        let searching = app.searching.as_ref().map(|_| "Searching…");
        let text = printable(searching.or(app.why_empty.as_deref()).unwrap_or_default());
        let paragraph = Paragraph::new(text).wrap(Wrap { trim: true });
        frame.render_widget(paragraph, inner.inner(Margin::new(1, 0)));
    }
}

fn heading(app: &App, name: &str, rule: &str, width: usize) -> Line<'static> {
    let name = format!(" {} ", clip(name, width.saturating_sub(2)));
    let rule = rule.repeat(width.saturating_sub(name.width() + 1));
    Line::from(vec![
        Span::styled(name, app.theme.heading),
        Span::styled(rule, app.theme.quiet),
    ])
}

/// A name's first row, broken at a space if there is one, and the rest.
fn split_name(name: &str, width: usize) -> (String, String) {
    let name = printable(name);
    let ends = name.char_indices().map(|(at, _)| at).chain([name.len()]);
    let fits = ends
        .take_while(|&end| name[..end].width() <= width)
        .last()
        .unwrap_or(0);
    let at = match &name[fits..] {
        rest if rest.is_empty() || rest.starts_with(' ') => fits,
        _ => name[..fits].rfind(' ').unwrap_or(fits),
    };
    (name[..at].into(), name[at..].trim_start().into())
}

fn tune(app: &App, key: TuneKey, columns: Columns) -> Line<'static> {
    let tune = app.library.tune(key);
    let mark = match app.active().filter(|current| current.key == key) {
        Some(current) => symbol(current.transport),
        None if app.list.selected() == Some(key) => "›",
        None => " ",
    };
    let kind = if tune.kind == Kind::Effect {
        ' '
    } else {
        '♪'
    };
    let lead = format!("{mark}{:>3} {kind} ", tune.number);
    let (name, _) = split_name(&listed_name(tune), columns.name);
    row(
        app,
        key,
        [lead, name, length(app, key, columns.length)],
        columns.name,
    )
}

fn overflow(app: &App, key: TuneKey, columns: Columns) -> Line<'static> {
    let (_, rest) = split_name(&listed_name(app.library.tune(key)), columns.name);
    let room = columns.name + columns.length;
    row(
        app,
        key,
        [" ".repeat(Columns::LEAD), clip(&rest, room), String::new()],
        room,
    )
}

fn row(app: &App, key: TuneKey, [lead, name, length]: [String; 3], room: usize) -> Line<'static> {
    let (main, aside) = if app.list.selected() == Some(key) {
        (app.theme.chosen, app.theme.chosen)
    } else if app.active().is_some_and(|current| current.key == key) {
        (app.theme.accent.bold(), app.theme.accent)
    } else {
        (Style::new(), app.theme.quiet)
    };
    let gap = " ".repeat(room.saturating_sub(name.width()));
    Line::from(vec![
        Span::styled(lead, aside),
        Span::styled(name + &gap, main),
        Span::styled(length, aside),
    ])
}

fn length(app: &App, key: TuneKey, width: usize) -> String {
    let (tune, standard) = (app.library.tune(key), app.rendition(key).standard);
    let listed = (tune.documented.length).filter(|_| standard == tune.standard);
    let text = match app.library.ending(key, standard) {
        _ if width == 0 => String::new(),
        None => match listed {
            Some(time) if width >= Columns::WORDY => format!("{time}   {:<6}", "…"),
            Some(time) => format!("{time}   …"),
            None => "… ".into(),
        },
        Some(Err(_)) => "fails ".into(),
        Some(Ok(Ending::Silent(_))) => "silent ".into(),
        Some(Ok(ending)) => match (ending.seconds(), ending) {
            (None, _) => format!("{} ", ending.label()),
            (Some(time), _) if width >= Columns::WORDY => {
                format!("{time:.1} {:<6}", ending.label())
            }
            (
                Some(time),
                Ending::Loops { .. }
                | Ending::Listed {
                    repeat: Some(_), ..
                },
            ) => format!("{time:.1} ∞"),
            (Some(time), _) => format!("{time:.1}  "),
        },
    };
    format!("{text:>width$}")
}
