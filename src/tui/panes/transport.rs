//! The line that shows how far the current tune has come.

use ratatui::Frame;
use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};

use super::{clip, symbol};
use crate::analysis::{self, Ending};
use crate::time::Seconds;
use crate::tui::App;
use crate::tui::layout::Areas;
use crate::tui::subject::PlayState;

/// The bar, and the words on either side of it.
struct ProgressLine {
    time: Seconds,
    /// How long the tune plays for.
    length: Option<Seconds>,
    before: Line<'static>,
    after: Line<'static>,
    bar: Rect,
}

impl ProgressLine {
    fn of(app: &App, areas: &Areas) -> Self {
        let transport = app
            .active()
            .map_or(PlayState::Stopped, |current| current.state);
        let time = app
            .playhead()
            .map_or(Seconds(0.0), |playhead| playhead.time);
        let lengths = app.subject().and_then(|tune| {
            let standard = app
                .playhead()
                .map_or(app.rendition(tune).standard, |playhead| playhead.standard);
            let ending = app.library.ending(tune.key, standard);
            Some((
                app.span(tune, standard)?,
                ending.and_then(|ending| ending.as_ref().ok()),
            ))
        });
        let total = lengths.map_or_else(
            || "-:--.-".into(),
            |(span, ending)| total(app, span, ending),
        );
        let mut before = Line::from(Span::styled(
            format!(" {} ", symbol(transport)),
            app.theme.strong,
        ));
        if let Some(current) = app.active().filter(|_| app.browser.is_visible) {
            let name = clip(&current.tune.name, usize::from(areas.transport.width) / 4);
            before.push_span(Span::styled(name + " ", app.theme.accent.bold()));
        }
        before.push_span(Span::styled(format!("{time:.1} "), app.theme.strong));
        let mut after = Line::from(format!(" {total} "));
        for setting in settings(app, areas.pitch.is_empty()) {
            after.extend([Span::styled("· ", app.theme.quiet), setting, Span::raw(" ")]);
        }
        let (x, taken) = (
            before.width() as u16,
            (before.width() + after.width()) as u16,
        );
        Self {
            time,
            length: lengths.map(|(span, _)| span.length),
            before,
            after,
            bar: Rect {
                x,
                width: areas.transport.width.saturating_sub(taken),
                ..areas.transport
            },
        }
    }
}

pub fn draw(app: &App, frame: &mut Frame, areas: &Areas) {
    let ProgressLine {
        time,
        length,
        mut before,
        after,
        bar,
    } = ProgressLine::of(app, areas);
    let (share, width) = (
        length.map_or(0.0, |length| time.0 / length.0),
        usize::from(bar.width),
    );
    let done = ((share * width as f64).round() as usize).min(width);
    before.push_span(Span::styled("━".repeat(done), app.theme.accent));
    before.push_span(Span::styled("─".repeat(width - done), app.theme.border));
    before.extend(after);
    frame.render_widget(before, areas.transport);
}

/// How far a place on the bar is from what is being heard.
pub fn offset_to(app: &App, areas: &Areas, at: Position) -> Option<Seconds> {
    let ProgressLine {
        time, length, bar, ..
    } = ProgressLine::of(app, areas);
    let length = length.filter(|_| app.active().is_some() && bar.contains(at))?;
    Some(Seconds(length.0 * f64::from(at.x - bar.x) / f64::from(bar.width)) - time)
}

/// The length as the list gives it, and then any fade.
fn total(app: &App, span: analysis::Span, ending: Option<&Ending>) -> String {
    let is_measured = analysis::Span::exact(app.preferences.span_options).is_none();
    match ending {
        Some(Ending::Ends { length }) if is_measured => format!("{length:.1}"),
        _ if is_measured && span.fade.0 > 0.0 => format!("{:.1} + fade", span.length - span.fade),
        _ => format!("{:.1}", span.length),
    }
}

/// What is switched on. With `names_hardware`, also the clock and chip, for when no other pane has them.
fn settings(app: &App, names_hardware: bool) -> Vec<Span<'static>> {
    let mut settings = Vec::new();
    if let Some(tune) = app.subject() {
        let (overrides, rendition) = (app.overrides(tune), app.rendition(tune));
        if !overrides.is_empty() {
            settings.push(Span::styled(
                format!("overridden: {}", overrides.join(", ")),
                app.theme.altered,
            ));
        } else if names_hardware {
            let model = tune
                .hardware
                .chip_names(rendition)
                .into_iter()
                .next()
                .unwrap_or_default();
            settings.push(format!("{} {model}", tune.standard).into());
        }
    }
    let order = &app.order;
    let modes = [
        (order.shuffles, "shuffle"),
        (order.repeats, "repeat"),
        (order.follows_cursor, "plays the cursor"),
        (order.plays_subtunes, "all subtunes"),
    ];
    settings.extend(
        modes
            .into_iter()
            .filter(|(is_on, _)| *is_on)
            .map(|(_, word)| Span::styled(word, app.theme.accent)),
    );
    settings.push(format!("Volume {}", app.volume).into());
    settings
}
