//! A scope for each voice and for samples, with the voice's note beside it.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span, Text};

use super::dots::Dots;
use super::voices::Scene;
use crate::audio::SAMPLE_CHANNEL;
use crate::time::Seconds;
use crate::tui::chip::Voice;
use crate::tui::trace::{extremes, triggered};

const LABEL_WIDTH: u16 = 12;
const WIDEST_WINDOW: Seconds = Seconds(0.03);
/// The window is halved until a period of the note is this many dots wide.
const DOTS_A_PERIOD: f64 = 12.0;

pub fn draw(scene: &Scene, frame: &mut Frame, area: Rect) {
    // Only the first chip has scopes. The voices of others get a line each.
    let (first, others) = scene.voices_by_chip();
    let has_samples = first.len() <= SAMPLE_CHANNEL;
    let rows = area.height.saturating_sub(others.len() as u16);
    let voices = first.len().max(1) as u16;
    let for_samples = if has_samples { (rows / 7).max(1) } else { 0 };
    let height = (rows.saturating_sub(for_samples) / voices).max(1);
    let mut top = area.y;
    let mut lane = |height| {
        top += height;
        Rect {
            y: top - height,
            height,
            ..area
        }
        .intersection(area)
    };
    for voice in first {
        let label = label(scene, voice, height);
        scope(
            scene,
            frame,
            lane(height),
            label,
            voice.channel,
            Some(voice),
        );
    }
    if has_samples {
        let name = if scene.is_muted(SAMPLE_CHANNEL) {
            "muted"
        } else {
            "samples"
        };
        let label =
            Line::from(scene.number(SAMPLE_CHANNEL)) + Span::styled(name, scene.app.theme.quiet);
        let rest = lane(rows.saturating_sub(height * voices));
        scope(scene, frame, rest, label.into(), SAMPLE_CHANNEL, None);
    }
    for (index, voice) in others.iter().enumerate() {
        let mut line = scene.summary(voice);
        if voice.channel == 0 {
            let chip = format!("chip {}", index / first.len() + 2);
            let gap = usize::from(area.width).saturating_sub(line.width());
            line.push_span(Span::styled(
                format!("{chip:>gap$}"),
                scene.app.theme.heading,
            ));
        }
        frame.render_widget(line, lane(1));
    }
}

fn label(scene: &Scene, voice: &Voice, height: u16) -> Text<'static> {
    let mut lines = vec![scene.note(voice), scene.envelope(voice).into()];
    if height > 2 {
        lines.insert(1, scene.waveform(voice).into());
    }
    lines.into()
}

fn scope(
    scene: &Scene,
    frame: &mut Frame,
    lane: Rect,
    label: Text,
    channel: usize,
    voice: Option<&Voice>,
) {
    let inset = lane.height.saturating_sub(label.height() as u16) / 2;
    frame.render_widget(
        label,
        Rect {
            y: lane.y + inset,
            ..lane
        }
        .intersection(lane),
    );
    let area = Rect {
        x: lane.x + LABEL_WIDTH,
        ..lane
    }
    .intersection(lane);
    if area.is_empty() {
        return;
    }
    let mut dots = Dots::new(frame.buffer_mut(), area);
    let hertz = voice.and_then(|voice| voice.hertz(scene.tune, scene.heard_on));
    let period = hertz.map_or(WIDEST_WINDOW, |hertz| {
        Seconds(1.0 / hertz.0).min(WIDEST_WINDOW)
    });
    let mut window = WIDEST_WINDOW;
    while window > period && period.0 / window.0 * (dots.width as f64) < DOTS_A_PERIOD {
        window.0 /= 2.0;
    }
    let trace = scene.trace;
    let samples = triggered(
        &trace.samples[channel],
        trace.frames(window),
        trace.frames(period),
    );
    let (low, high) = extremes(samples);
    let style = if high > low {
        scene.style(channel)
    } else {
        scene.app.theme.quiet
    };
    // A dot is left clear under each scope, and the rest has a middle row.
    let reach = (dots.height - 2) as f32 / 2.0;
    let row = |sample: f32| ((1.0 - sample) * reach).round() as usize;
    for x in 0..dots.width {
        let [from, to] = [x, x + 1].map(|x| x * samples.len() / dots.width);
        let (low, high) = match &samples[from..samples.len().min(to + 1)] {
            [] => (0.0, 0.0),
            slice => extremes(slice),
        };
        dots.stroke(x, row(high)..=row(low), style);
    }
}
