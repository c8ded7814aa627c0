//! The foot of the screen: what is being typed or the latest news, and the main keys.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Paragraph, Wrap};

use super::{clip, edited, hint};
use crate::encode::Format;
use crate::text::printable;
use crate::tui::dialog::{Prompt, Question};
use crate::tui::layout::Areas;
use crate::tui::notice::Notice;
use crate::tui::opening::Opening;
use crate::tui::{App, keys};

const MOST_LINES: usize = 4;
/// Of the file that is being searched.
const LONGEST_NAME: usize = 24;

pub fn has_message(app: &App) -> bool {
    let is_typing = app.prompt.is_some() || app.filter.is_typing;
    is_typing || !app.exports.pending.is_empty() || !app.openings.is_empty() || app.notice.is_some()
}

pub fn draw(app: &App, frame: &mut Frame, areas: &Areas) {
    draw_hints(app, frame, areas.hints);
    if let Some(cause) = app.device_error {
        let text = format!(" Silent: {cause}. Browsing and export still work.");
        frame.render_widget(Line::styled(text, app.theme.quiet), areas.device);
    }
    let line = message(app);
    // A long message grows upwards over the panes, and leaves the keys in sight.
    let lines = match line.width() / usize::from(areas.status.width.saturating_sub(1).max(1)) {
        0 => areas.status.height,
        full => (full + 2).min(MOST_LINES) as u16,
    };
    let area = Rect {
        y: areas.status.bottom().saturating_sub(lines),
        height: lines,
        ..areas.status
    }
    .intersection(frame.area());
    frame.render_widget(Clear, area);
    frame.render_widget(
        Paragraph::new(line).wrap(Wrap { trim: true }),
        Rect { x: 1, ..area }.intersection(area),
    );
}

pub fn message(app: &App) -> Line<'static> {
    let theme = &app.theme;
    if let Some(Prompt { question, editor }) = &app.prompt {
        let question = match question {
            Question::TuneName(_) => "Name: ",
            Question::AlbumTitle(_) => "The album's title: ",
            Question::AlbumAuthor(_) => "The album's author: ",
            Question::PlaylistFile(None) => "Save the list as: ",
            Question::PlaylistFile(Some(_)) => {
                "That file exists. Enter replaces it, or type another: "
            }
        };
        return [Span::styled(question, theme.heading)]
            .into_iter()
            .chain(edited(theme, editor))
            .collect();
    }
    if app.filter.is_typing {
        return [Span::styled("/", theme.key())]
            .into_iter()
            .chain(edited(theme, &app.filter.editor))
            .collect();
    }
    if let Some(&format) = app.exports.pending.front() {
        return exporting(app, format);
    }
    let mut line = app
        .openings
        .first()
        .map(|opening| searching(app, opening))
        .unwrap_or_default();
    line.extend(app.notice.as_ref().map(|notice| match notice {
        Notice::News(text) => Span::styled(printable(text), theme.good),
        Notice::Trouble(text) => Span::styled(printable(text), theme.trouble),
    }));
    line
}

fn exporting(app: &App, format: Format) -> Line<'static> {
    let name = |format: Format| format.name().to_uppercase();
    let text = format!(
        "Exporting {}… {:.0}%",
        name(format),
        app.exports.progress * 100.0
    );
    let mut line = Line::from(Span::styled(text, app.theme.accent));
    match app.exports.pending.len() - 1 {
        0 => {
            let others = Format::ALL
                .iter()
                .copied()
                .filter(|&other| other != format)
                .map(name);
            line.push_span(" ");
            line.extend(hint(
                &app.theme,
                "E",
                &format!("for {}", Vec::from_iter(others).join(", ")),
            ));
        }
        waiting => line.push_span(format!(", with {waiting} more to come")),
    }
    line
}

fn searching(app: &App, opening: &Opening) -> Line<'static> {
    let mut text = match opening.waiting.front().and_then(|file| file.file_name()) {
        Some(name) => format!("Searching {}…", clip(&name.to_string_lossy(), LONGEST_NAME)),
        None => "Opening…".into(),
    };
    let progress = opening.job.progress;
    if progress.total > 0 {
        text += &format!(
            " {:.0}%, {} found",
            progress.share() * 100.0,
            progress.items
        );
    }
    let files: usize = app
        .openings
        .iter()
        .map(|opening| opening.waiting.len().max(1))
        .sum();
    if files > 1 {
        text += &format!(" · {} to come", files - 1);
    }
    let cancel = if app.browser.is_visible || app.game.is_some() {
        "  "
    } else {
        "  Esc cancels  "
    };
    Span::styled(text, app.theme.accent) + Span::styled(cancel, app.theme.quiet)
}

pub fn draw_hints(app: &App, frame: &mut Frame, area: Rect) {
    let hints = keys::bindings(app.mode()).filter_map(|binding| {
        let (word, mut rank) = binding.hint?;
        if binding.label == "t" {
            // Only a program has a game, and there the key matters.
            let has_game = app
                .list
                .selected()
                .map_or(app.last_program.is_some(), |tune| {
                    tune.album.launch.is_some()
                });
            rank = has_game.then_some(2)?;
        }
        Some((rank, hint(&app.theme, binding.label, word)))
    });
    let mut hints: Vec<_> = hints.collect();
    while hints.iter().map(|(_, hint)| hint.width()).sum::<usize>() > area.width.into() {
        let least_needed = (0..hints.len()).max_by_key(|&index| hints[index].0);
        hints.remove(least_needed.unwrap_or(0));
    }
    frame.render_widget(
        Line::from_iter(hints.into_iter().flat_map(|(_, hint)| hint)),
        area,
    );
}
