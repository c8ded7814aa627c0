//! The file browser and the results of a search, in place of the other panes.

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{edited, fit, frame_titled, plain_frame};
use crate::files::index::IndexEntry;
use crate::player::credits;
use crate::text::{counted, printable};
use crate::tui::App;
use crate::tui::browser::Browser;

/// The cells of a year and a length.
const YEAR: usize = 5;
const LENGTH: usize = 6;
/// From this width, a row has room for a third text.
const WIDE: usize = 106;

pub fn draw(app: &App, frame: &mut Frame, area: Rect) {
    let (browser, theme) = (&app.browser, &app.theme);
    let width = usize::from(area.width.saturating_sub(4));
    let mut block = match &browser.search {
        None => {
            let folder = browser
                .folder
                .as_ref()
                .map_or("Open".into(), |path| path.to_string_lossy());
            frame_titled(theme, &tail(&folder, width))
        }
        Some(search) => {
            let selected = browser.path(browser.cursor).unwrap_or_default();
            let place = Line::styled(
                format!(" {} ", tail(&selected.to_string_lossy(), width * 3 / 5)),
                theme.quiet,
            );
            let mut query = Line::from(Span::styled(" Search: ", theme.heading.not_dim()));
            query.extend(edited(theme, &search.editor));
            let block = plain_frame(theme).title(query);
            if browser.count() > 0 {
                block.title_bottom(place)
            } else {
                block
            }
        }
    };
    block =
        block.title_bottom(Line::styled(format!(" {} ", tally(app)), theme.quiet).right_aligned());
    let inner = block.inner(area);
    let rows = (browser.top..).take(inner.height.into());
    let lines: Text = rows.map_while(|index| row(app, index, width)).collect();
    frame.render_widget(block, area);
    frame.render_widget(lines, inner);
    if let Some(reason) = why_empty(browser) {
        frame.render_widget(
            Line::styled(reason, theme.quiet),
            inner.inner(Margin::new(2, 0)),
        );
    }
}

fn row(app: &App, index: usize, width: usize) -> Option<Line<'static>> {
    let (browser, theme) = (&app.browser, &app.theme);
    let entry = browser.row(index)?;
    let (pointer, main, aside) = match index == browser.cursor {
        true => ('›', theme.chosen.bold(), theme.chosen),
        false => (
            ' ',
            if entry.is_folder {
                theme.accent
            } else {
                Style::new()
            },
            theme.quiet,
        ),
    };
    let mark = if browser.marked.contains(&browser.path(index)?) {
        '+'
    } else {
        ' '
    };
    let (name, details) = describe(entry, browser.search.is_some(), width);
    Some(Span::styled(format!("{pointer}{mark}{name}"), main) + Span::styled(details, aside))
}

/// A row's first column, and the rest of it. A search leads with the title, and a folder with the file's name.
fn describe(entry: &IndexEntry, is_search: bool, width: usize) -> (String, String) {
    let path = entry.path.to_string_lossy();
    let Some(header) = entry.header.as_ref().filter(|_| width > 40) else {
        let slash = if entry.is_folder { "/" } else { "" };
        return (
            fit(&tail(&format!("{path}{slash}"), width), width),
            String::new(),
        );
    };
    let [title, author, released] = [&header.title, &header.author, &header.released]
        .map(|text| credits::known(text).unwrap_or_default());
    let (year, publisher) = released.split_once(' ').unwrap_or((&released, ""));
    let (first, third) = match is_search && !title.is_empty() {
        true => (&*title, publisher),
        false => (&*path, &*title),
    };
    let room = width - YEAR - LENGTH;
    let third_width = if width >= WIDE {
        (room * 3 / 10).min(36)
    } else {
        0
    };
    let author_width = ((room - third_width) * 9 / 20).min(36);
    let first_width = (room - third_width - author_width).min(40);
    let length = entry
        .length
        .map(|length| length.to_string())
        .unwrap_or_default();
    let year: String = year.chars().take(YEAR - 1).collect();
    let details = format!(
        "{} {}{length:>LENGTH$}  {}",
        fit(&author, author_width - 1),
        fit(&year, YEAR - 1),
        fit(third, third_width.saturating_sub(1))
    );
    let details = if third_width == 0 {
        details.trim_end()
    } else {
        &details
    };
    (
        fit(first, first_width - 1) + " ",
        fit(details, width - first_width),
    )
}

fn why_empty(browser: &Browser) -> Option<String> {
    let search = browser.search.as_ref().filter(|_| browser.count() == 0)?;
    Some(match &search.index {
        Some(index) => printable(&format!(
            "Nothing in {} has all those words.",
            index.root.display()
        )),
        None => "Reading the collection. You can type meanwhile.".into(),
    })
}

fn tally(app: &App) -> String {
    let browser = &app.browser;
    let mut facts = Vec::new();
    facts.extend(
        app.is_queue
            .then(|| format!("{} queued", counted(app.library.album_count(), "album"))),
    );
    facts.extend((!browser.marked.is_empty()).then(|| format!("{} marked", browser.marked.len())));
    match &browser.search {
        _ if browser.awaited.is_some() => facts.push("opening…".into()),
        Some(search) => {
            facts.extend(
                search
                    .indexing
                    .as_ref()
                    .map(|job| format!("indexing {:.0}%", job.progress.share() * 100.0)),
            );
            facts.extend(
                search
                    .index
                    .as_ref()
                    .map(|index| format!("{} of {}", browser.count(), index.entries.len())),
            );
        }
        None => facts.push(format!(
            "{}/{}",
            browser.count().min(browser.cursor + 1),
            browser.count()
        )),
    }
    facts.join(" · ")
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
