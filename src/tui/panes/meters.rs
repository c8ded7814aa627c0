//! How loud each voice is.

use ratatui::text::{Line, Span};

use super::bar;
use crate::tui::App;
use crate::tui::app::Transport;

const CHANNELS: [&str; 4] = ["Voice 1", "Voice 2", "Voice 3", "Samples"];

pub fn lines(app: &App, width: usize) -> Vec<Line<'static>> {
    let line = |(channel, name)| {
        let mut line = Line::from(Span::raw(format!("{name} ")));
        if app.preferences.mutes.is_muted(channel) {
            line.push_span(Span::styled("muted", app.theme.quiet));
        } else {
            let room = width.saturating_sub(line.width());
            line.extend(bar(&app.theme, swing(app, channel).into(), room));
        }
        line
    };
    CHANNELS.into_iter().enumerate().map(line).collect()
}

/// The share of its range that a channel has just moved through.
fn swing(app: &App, channel: usize) -> f32 {
    let playing = app
        .active()
        .filter(|current| current.transport == Transport::Playing);
    let glimpses = playing
        .and_then(|current| current.moment.as_ref())
        .map(|moment| &moment.glimpses);
    let samples = glimpses
        .into_iter()
        .flatten()
        .flat_map(|glimpse| &glimpse.monitor.channels[channel]);
    let (low, high) = samples.fold((1f32, -1f32), |(low, high), &sample| {
        (low.min(sample), high.max(sample))
    });
    (high - low).max(0.0) / 2.0
}
