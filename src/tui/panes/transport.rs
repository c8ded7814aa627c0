//! The line that shows how far the current tune has come.

use ratatui::Frame;
use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};

use super::{bar, symbol};
use crate::analysis::{self, Ending};
use crate::player::Volume;
use crate::time::Seconds;
use crate::tui::App;
use crate::tui::app::SeekableStream;
use crate::tui::layout::Areas;

struct Progress {
    time: Seconds,
    /// How long the tune plays for.
    length: Option<Seconds>,
    before: Span<'static>,
    after: Span<'static>,
    bar: Rect,
}

impl Progress {
    fn of(app: &App, areas: &Areas) -> Self {
        let transport = app
            .active()
            .map_or(SeekableStream::Stopped, |current| current.transport);
        let moment = app.active().and_then(|current| current.moment.as_ref());
        let time = moment.map_or(Seconds(0.0), |moment| moment.time);
        let lengths = app.subject().and_then(|key| {
            let standard = moment.map_or(app.rendition(key).standard, |moment| moment.standard);
            let ending = app
                .library
                .ending(key, standard)
                .and_then(|ending| ending.as_ref().ok());
            Some((app.span(key, standard)?, ending))
        });
        let total = lengths.map_or_else(
            || "-:--.-".into(),
            |(span, ending)| total(app, span, ending),
        );
        let before = Span::styled(
            format!(" {} {time:.1} ", symbol(transport)),
            app.theme.strong,
        );
        let after = Span::raw(format!(" {total} {}", settings(app, areas.tune.is_empty())));
        let (x, taken) = (
            before.width() as u16,
            (before.width() + after.width()) as u16,
        );
        let width = areas.transport.width.saturating_sub(taken);
        Self {
            time,
            length: lengths.map(|(span, _)| span.length),
            before,
            after,
            bar: Rect {
                x,
                width,
                ..areas.transport
            },
        }
    }
}

pub fn draw(app: &App, frame: &mut Frame, areas: &Areas) {
    let progress = Progress::of(app, areas);
    let share = progress
        .length
        .map_or(0.0, |length| progress.time.0 / length.0);
    let [done, left] = bar(&app.theme, share, progress.bar.width.into());
    let line = Line::from(vec![progress.before, done, left, progress.after]);
    frame.render_widget(line, areas.transport);
}

/// How far a place on the bar is from what is being heard.
pub fn offset_to(app: &App, areas: &Areas, at: Position) -> Option<Seconds> {
    let Progress {
        time, length, bar, ..
    } = Progress::of(app, areas);
    let length = length.filter(|_| app.active().is_some() && bar.contains(at))?;
    Some(Seconds(length.0 * f64::from(at.x - bar.x) / f64::from(bar.width)) - time)
}

/// The length as the list gives it, and then any fade.
fn total(app: &App, span: analysis::Span, ending: Option<&Ending>) -> String {
    let is_measured = analysis::Span::exact(app.preferences.wishes).is_none();
    match ending {
        Some(Ending::Ends { length }) if is_measured => format!("{length:.1}"),
        _ if is_measured && span.fade.0 > 0.0 => format!("{:.1} + fade", span.length - span.fade),
        _ => format!("{:.1}", span.length),
    }
}

/// With `hardware`, also names the clock and chip, for when no other pane does.
fn settings(app: &App, hardware: bool) -> String {
    let mut words = Vec::new();
    if let Some(key) = app.subject().filter(|_| hardware) {
        let rendition = app.rendition(key);
        let names = app.library.tune(key).hardware.chip_names(rendition);
        let model = names.into_iter().next().unwrap_or_default();
        words.push(match (rendition.standard, rendition.pitch) {
            (tempo, pitch) if tempo == pitch => format!("{tempo} {model}"),
            (tempo, pitch) => format!("{tempo} tempo, {pitch} pitch, {model}"),
        });
    }
    let overridden = app.subject().filter(|&key| app.is_overridden(key));
    words.extend(overridden.map(|_| "overridden".into()));
    words.extend(app.repeat.then(|| "repeat".into()));
    words.extend(app.audition.then(|| "autoplay".into()));
    if !hardware || app.volume != Volume::default() {
        words.push(format!("Volume {}", app.volume));
    }
    words.iter().map(|word| format!("· {word} ")).collect()
}
