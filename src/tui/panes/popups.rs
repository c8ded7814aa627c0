//! Boxes over the other panes: the help, the list of problems, a menu and a question.

use ratatui::Frame;
use ratatui::layout::Constraint::Length;
use ratatui::layout::{Rect, Size};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Clear;

use super::{draw_scrolled, fit, frame_titled, wrap};
use crate::encode::Format;
use crate::tui::dialog::Popup;
use crate::tui::{App, keys};

/// The cells of the help's keys, and of a whole column of it.
const KEY_WIDTH: usize = 7;
const HELP_COLUMN: usize = 38;
const MOST_PROBLEMS: usize = 500;

pub fn draw(app: &App, frame: &mut Frame) {
    let Some(popup) = app.popup else {
        return;
    };
    let (title, lines) = content(app, popup);
    let area = area(&lines, frame.area().as_size());
    let first = if popup == Popup::Formats {
        0
    } else {
        app.popup_line
    };
    frame.render_widget(Clear, area);
    let block = frame_titled(&app.theme, title).border_style(app.theme.accent);
    draw_scrolled(&app.theme, frame, area, block, lines, first);
}

/// The furthest that a popup's text scrolls, or its cursor goes.
pub fn last_line(app: &App) -> usize {
    match app.popup {
        None => 0,
        Some(Popup::Formats) => Format::ALL.len() - 1,
        Some(popup) => {
            let (_, lines) = content(app, popup);
            lines
                .len()
                .saturating_sub(area(&lines, app.size).height.saturating_sub(2).into())
        }
    }
}

/// The middle of the screen, above the hints.
fn area(lines: &[Line], screen: Size) -> Rect {
    let width = lines.iter().map(Line::width).max().unwrap_or(0).max(24) + 4;
    let [width, height] =
        [width, lines.len() + 2].map(|cells| Length(cells.try_into().unwrap_or(u16::MAX)));
    Rect::new(0, 0, screen.width, screen.height.saturating_sub(1)).centered(width, height)
}

fn content(app: &App, popup: Popup) -> (&'static str, Vec<Line<'static>>) {
    match popup {
        Popup::Help => ("Keys", help(app)),
        Popup::Problems => ("Warnings and errors", problems(app)),
        Popup::Formats => ("Export the album as", formats(app)),
        Popup::Quit => {
            let question = match app.unfinished_work() {
                Some(work) => format!("{work} is running. y cancels it and quits, and n stays."),
                None => "All is done. y quits, and n stays.".into(),
            };
            ("Quit?", vec![question.into()])
        }
    }
}

/// The keys of the mode that the help was opened from, with each group in the column that is then shortest.
fn help(app: &App) -> Vec<Line<'static>> {
    let (theme, mode) = (&app.theme, app.mode_behind_popup());
    let count = (usize::from(app.size.width.saturating_sub(4)) / HELP_COLUMN).clamp(1, 3);
    let mut columns = vec![Vec::new(); count];
    for group in keys::groups(mode) {
        let Some(column) = columns.iter_mut().min_by_key(|column| column.len()) else {
            break;
        };
        column.push(Line::from(Span::styled(
            fit(group.title, HELP_COLUMN),
            theme.heading,
        )));
        column.extend(group.bindings(mode).map(|binding| {
            Span::styled(fit(binding.label, KEY_WIDTH), theme.key())
                + Span::raw(fit(binding.meaning, HELP_COLUMN - KEY_WIDTH))
        }));
    }
    let cell = |column: &Vec<Line<'static>>, row| {
        column
            .get(row)
            .cloned()
            .unwrap_or_else(|| fit("", HELP_COLUMN).into())
    };
    let rows = columns.iter().map(Vec::len).max().unwrap_or(0);
    (0..rows)
        .map(|row| {
            columns
                .iter()
                .flat_map(|column| cell(column, row))
                .collect()
        })
        .collect()
}

fn problems(app: &App) -> Vec<Line<'static>> {
    let width = usize::from(app.size.width.saturating_sub(4)).min(100);
    let shown = app.problems.iter().take(MOST_PROBLEMS);
    let mut lines: Vec<_> = shown
        .flat_map(|problem| wrap(&format!("• {problem}"), width, Style::new()))
        .collect();
    match app.problems.len() {
        0 => lines.push("None.".into()),
        count if count > MOST_PROBLEMS => {
            lines.push(format!("And {} earlier ones.", count - MOST_PROBLEMS).into())
        }
        _ => {}
    }
    lines
}

fn formats(app: &App) -> Vec<Line<'static>> {
    let line = |(index, format): (usize, &Format)| {
        let (pointer, style) = if index == app.popup_line {
            ('›', app.theme.chosen)
        } else {
            (' ', Style::new())
        };
        Line::styled(
            format!(
                "{pointer} {:<10}.{:<10}",
                format.name().to_uppercase(),
                format.extension()
            ),
            style,
        )
    };
    Format::ALL.iter().enumerate().map(line).collect()
}
