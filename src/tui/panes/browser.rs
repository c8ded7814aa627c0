//! The file browser, over the panes. The progress line and the news stay in sight.

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Clear;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::frame_titled;
use crate::text::printable;
use crate::tui::App;
use crate::tui::browser::{self, Browser};
use crate::tui::layout::Areas;

fn area(app: &App) -> Rect {
    Rect::new(0, 0, app.size.width, Areas::of(app, app.size).transport.y)
}

/// Where the entries go.
pub fn rows(app: &App) -> Rect {
    area(app).inner(Margin::new(1, 1))
}

pub fn draw(app: &App, frame: &mut Frame, hints: Rect) {
    let (browser, theme) = (&app.browser, &app.theme);
    if !browser.visible {
        return;
    }
    let area = area(app).intersection(frame.area());
    let width = usize::from(area.width.saturating_sub(4));
    let folder = (browser.folder.as_ref()).map_or("Open".into(), |path| path.to_string_lossy());
    let mut block = frame_titled(theme, &tail(&folder, width))
        .title_bottom(Line::from(format!(" {} ", tally(browser))).right_aligned());
    if let Some(search) = &browser.search {
        let typed = format!(" Search: {}▏", tail(&search.query, width / 2));
        block = block.title_bottom(Line::styled(typed, theme.accent.bold().not_dim()));
    }
    let inner = block.inner(area);
    let lines = (browser.top..).take(inner.height.into());
    let lines: Text = lines.map_while(|index| row(app, index, width)).collect();
    frame.render_widget(Clear, area);
    frame.render_widget(block, area);
    frame.render_widget(lines, inner);

    let keys = browser::hints(browser).iter().flat_map(|(key, meaning)| {
        [
            Span::styled(format!(" {key}"), theme.accent.bold()),
            Span::styled(format!(" {meaning} "), theme.quiet),
        ]
    });
    frame.render_widget(Clear, hints);
    frame.render_widget(Line::from_iter(keys), hints);
}

fn row(app: &App, index: usize, width: usize) -> Option<Line<'static>> {
    let entry = app.browser.row(index)?;
    let (slash, style) = match entry.is_folder {
        true => ("/", app.theme.accent),
        false => ("", Default::default()),
    };
    let (pointer, style) = match index == app.browser.cursor {
        true => ('›', app.theme.chosen),
        false => (' ', style),
    };
    let is_marked = app.browser.marked.contains(&entry.path);
    let mark = if is_marked { '*' } else { ' ' };
    let name = tail(&format!("{}{slash}", entry.name), width);
    let padding = " ".repeat(width.saturating_sub(name.width()));
    Some(Line::styled(
        format!("{pointer}{mark}{name}{padding}"),
        style,
    ))
}

fn tally(browser: &Browser) -> String {
    let place = match &browser.search {
        _ if browser.is_waiting() => "opening…".into(),
        Some(search) => {
            let more = if search.complete { "" } else { "…" };
            format!("{} of {}{more}", search.count(), search.total())
        }
        None => format!(
            "{}/{}",
            browser.count().min(browser.cursor + 1),
            browser.count()
        ),
    };
    match browser.marked.len() {
        0 => place,
        marked => format!("{marked} marked · {place}"),
    }
}

/// A path made printable, and cut at the front, since its end says most.
fn tail(path: &str, width: usize) -> String {
    let path = printable(path);
    if path.width() <= width {
        return path;
    }
    let mut used = 1;
    let cut = path.trim_end_matches(|character: char| {
        used += character.width().unwrap_or(0);
        used <= width
    });
    format!("…{}", &path[cut.len()..])
}
