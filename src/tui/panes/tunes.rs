//! The list of tunes, under their albums and parts.

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};
use unicode_width::UnicodeWidthStr;

use super::{break_line, clip, fit, frame_titled, hint, symbol, wrap};
use crate::album::Kind;
use crate::analysis::Ending;
use crate::player::credits;
use crate::text::printable;
use crate::tui::App;
use crate::tui::layout::Columns;
use crate::tui::library::TuneRef;
use crate::tui::list::{ListRow, listed_name};

pub fn draw(app: &App, frame: &mut Frame, area: Rect) {
    let (theme, tunes) = (&app.theme, app.list.tunes());
    let title = match (app.library.album_count(), app.library.tunes().first()) {
        (_, None) => "No tunes".into(),
        (1, Some(only)) => clip(&only.album.title, usize::from(area.width).saturating_sub(4)),
        (count, _) if app.is_queue => format!("Queue · {count} albums"),
        (count, _) => format!("{count} albums"),
    };
    let place = format!(
        " {} of {} ",
        tunes.len().min(app.list.cursor() + 1),
        tunes.len()
    );
    let room = usize::from(area.width).saturating_sub(place.len() + 4);
    let can_search = app
        .list
        .selected()
        .and_then(|tune| app.library.unsearched_file(tune))
        .is_some();
    let legend = match app.filter.label() {
        Some(label) => Line::styled(format!(" {} ", clip(&label, room)), theme.key()),
        None if can_search => hint(theme, "s", "search for more"),
        None => Line::styled(" ♪ music  ∞ loops ", theme.quiet),
    };
    let block = frame_titled(theme, &title)
        .title_bottom(legend)
        .title_bottom(Line::styled(place, theme.quiet).right_aligned());
    let inner = block.inner(area);
    let (width, columns) = (
        usize::from(inner.width),
        Columns::of(frame.area().as_size()),
    );
    let rows = &app.list.rows()[app.list.rows_in_sight(inner.height.into())];
    let lines = rows.iter().map(|row| match *row {
        ListRow::Album(index) => heading(
            app,
            &tunes[index].album.title,
            credits::known(&tunes[index].author),
            "═",
            width,
        ),
        ListRow::Part(index) => heading(app, &tunes[index].part.name, None, "─", width),
        ListRow::Tune(index) => first_row(app, index, columns),
        ListRow::Overflow(index) => second_row(app, index, columns),
    });
    frame.render_widget(block, area);
    frame.render_widget(Text::from_iter(lines), inner);
    let why_empty = match &app.why_empty {
        _ if !tunes.is_empty() => return,
        _ if app.filter.label().is_some() => "No tune matches. Esc shows all.",
        _ if !app.openings.is_empty() => "Searching…",
        why => why
            .as_deref()
            .unwrap_or("o opens a file, and S searches HVSC."),
    };
    frame.render_widget(
        Text::from(wrap(why_empty, width.saturating_sub(2), Style::new())),
        inner.inner(Margin::new(1, 0)),
    );
}

fn heading(
    app: &App,
    name: &str,
    aside: Option<String>,
    rule: &str,
    width: usize,
) -> Line<'static> {
    let name = format!(" {} ", clip(name, width.saturating_sub(2)));
    let room = width.saturating_sub(name.width() + 1);
    let aside = aside
        .map(|aside| printable(&aside) + " ")
        .filter(|aside| aside.width() <= room)
        .unwrap_or_default();
    let rule = rule.repeat(room - aside.width());
    Span::styled(name, app.theme.heading)
        + Span::styled(aside, app.theme.quiet)
        + Span::styled(rule, app.theme.border)
}

fn first_row(app: &App, index: usize, columns: Columns) -> Line<'static> {
    let tune = &app.list.tunes()[index];
    let mark = match app.active().filter(|current| current.tune.key == tune.key) {
        Some(current) => symbol(current.state),
        None if app.list.cursor() == index => "›",
        None => " ",
    };
    let [main, aside] = styles(app, index);
    let (sign, sign_style) = match app.library.kind(tune) {
        _ if app.is_favourite(tune) => (
            "★ ",
            if app.list.cursor() == index {
                aside
            } else {
                app.theme.altered
            },
        ),
        Kind::Effect => ("  ", aside),
        _ => ("♪ ", aside),
    };
    let name = printable(&listed_name(tune));
    Line::from(vec![
        Span::styled(format!("{mark}{:>3} ", tune.number), aside),
        Span::styled(sign, sign_style),
        Span::styled(fit(break_line(&name, columns.name).0, columns.name), main),
        Span::styled(
            format!("{:>1$.1$}", length(app, tune), columns.length),
            aside,
        ),
    ])
}

fn second_row(app: &App, index: usize, columns: Columns) -> Line<'static> {
    let name = printable(&listed_name(&app.list.tunes()[index]));
    let rest = fit(
        break_line(&name, columns.name).1,
        columns.name + columns.length,
    );
    let [main, aside] = styles(app, index);
    Span::styled(" ".repeat(Columns::LEAD), aside) + Span::styled(rest, main)
}

/// For a tune's name, and for the rest of its row.
fn styles(app: &App, index: usize) -> [Style; 2] {
    let (theme, tune) = (&app.theme, &app.list.tunes()[index]);
    if app.list.cursor() == index {
        [theme.chosen.bold(), theme.chosen]
    } else if app
        .active()
        .is_some_and(|current| current.tune.key == tune.key)
    {
        [theme.accent.bold(), theme.accent]
    } else if tune.hidden {
        [theme.quiet.crossed_out(), theme.quiet]
    } else {
        [Style::new(), theme.quiet]
    }
}

fn length(app: &App, tune: &TuneRef) -> String {
    let standard = app.rendition(tune).standard;
    let listed = tune.documented.length.filter(|_| standard == tune.standard);
    match app.library.ending(tune.key, standard) {
        None => listed.map_or_else(|| "…".into(), |time| format!("{time}   …")),
        Some(Err(_)) => "fails  ".into(),
        Some(Ok(Ending::Silent(_))) => "silent  ".into(),
        Some(Ok(ending)) => {
            let loops = matches!(
                ending,
                Ending::Loops { .. }
                    | Ending::Listed {
                        repeat: Some(_),
                        ..
                    }
            );
            let time = ending
                .seconds()
                .map_or_else(|| ending.label().into(), credits::length);
            format!("{time} {}", if loops { '∞' } else { ' ' })
        }
    }
}
