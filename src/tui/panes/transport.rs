//! The line that shows how far the current tune has come.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::{bar, symbol};
use crate::time::Seconds;
use crate::tui::App;
use crate::tui::app::Transport;

/// With `hardware`, also names the clock and chip, for when no other pane does.
pub fn draw(app: &App, frame: &mut Frame, area: Rect, hardware: bool) {
    let (transport, time, length) = progress(app);
    let start = format!(" {} {time:.1} ", symbol(transport));
    let mut end = length.map_or_else(|| " -:--.- ".into(), |length| format!(" {length:.1} "));
    if let Some(key) = app.subject().filter(|_| hardware) {
        let rendition = app.rendition(key);
        if rendition.standard != rendition.pitch {
            end += &format!("{} tempo, {} pitch,", rendition.standard, rendition.pitch);
        } else {
            end += &rendition.standard.to_string();
        }
        end += &format!(" {} ", app.model(key));
    }
    let (start, end) = (Span::styled(start, app.theme.strong), Span::raw(end));
    let room = usize::from(area.width).saturating_sub(start.width() + end.width());
    let share = length.map_or(0.0, |length| time.0 / length.0);
    let [done, left] = bar(&app.theme, share, room);
    frame.render_widget(Line::from(vec![start, done, left, end]), area);
}

fn progress(app: &App) -> (Transport, Seconds, Option<Seconds>) {
    let transport = app
        .active()
        .map_or(Transport::Stopped, |current| current.transport);
    let moment = app.active().and_then(|current| current.moment.as_ref());
    let span = app.subject().and_then(|key| {
        let standard = moment.map_or(app.rendition(key).standard, |moment| moment.standard);
        app.span(key, standard)
    });
    let time = moment.map_or(Seconds(0.0), |moment| moment.time);
    (transport, time, span.map(|span| span.length))
}
