//! A scope for each voice of each chip, with the voice's note beside it.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span, Text};

use super::dots::DotCanvas;
use super::voices::ViewContext;
use crate::audio::SAMPLE_CHANNEL;
use crate::time::{Hertz, Seconds};
use crate::tui::history::{extremes, triggered};

const LABEL_WIDTH: u16 = 12;
/// In a narrower lane, the label goes above the scope.
const NARROWEST_BESIDE_LABEL: u16 = 30;
const WIDEST_WINDOW: Seconds = Seconds(0.03);
/// The window is halved until a period of the note is this many dots wide.
const DOTS_A_PERIOD: f64 = 12.0;

/// One channel of one chip.
struct Lane {
    chip: usize,
    channel: usize,
    label: Text<'static>,
    hertz: Option<Hertz>,
}

/// Chips stand side by side. Samples have a lane only once the tune has played some.
pub fn draw(view: &ViewContext, frame: &mut Frame, area: Rect) {
    let chips = view.tune.hardware.chip_count();
    let columns = Layout::horizontal(vec![Fill(1); chips])
        .spacing(1)
        .split(area);
    for (chip, &column) in columns.iter().enumerate() {
        let [heading, column] =
            Layout::vertical([Length((chips > 1).into()), Fill(1)]).areas(column);
        frame.render_widget(
            Span::styled(format!("SID {}", chip + 1), view.app.theme.heading),
            heading,
        );
        let lanes = lanes(view, chip, column.height);
        let height = (column.height / lanes.len() as u16).max(1);
        let areas = Layout::vertical(vec![Length(height); lanes.len()])
            .flex(ratatui::layout::Flex::SpaceAround)
            .split(column);
        for (lane, &area) in lanes.into_iter().zip(areas.iter()) {
            draw_lane(view, frame, area, lane);
        }
    }
}

fn lanes(view: &ViewContext, chip: usize, height: u16) -> Vec<Lane> {
    let voices: Vec<_> = view
        .voices
        .iter()
        .filter(|voice| voice.chip == chip)
        .collect();
    let has_samples = voices.len() <= SAMPLE_CHANNEL
        && view
            .history
            .scopes
            .get(chip)
            .is_some_and(|scopes| scopes.has_samples);
    let is_tall = usize::from(height) > 3 * (voices.len() + usize::from(has_samples)) - 1;
    let voices = voices.into_iter().map(|voice| {
        let waveform = is_tall.then(|| view.waveform(voice).into());
        let lines = [
            Some(view.note(voice)),
            waveform,
            Some(view.envelope(voice).into()),
        ];
        Lane {
            chip,
            channel: voice.channel,
            label: lines.into_iter().flatten().collect(),
            hertz: voice.hertz(view.tune, view.heard_on),
        }
    });
    let samples = has_samples.then(|| {
        let name = if view.is_muted(SAMPLE_CHANNEL) {
            "muted"
        } else {
            "· sampled"
        };
        let label: Line =
            view.number(chip, SAMPLE_CHANNEL) + Span::styled(name, view.app.theme.quiet);
        Lane {
            chip,
            channel: SAMPLE_CHANNEL,
            label: label.into(),
            hertz: None,
        }
    });
    voices.chain(samples).collect()
}

fn draw_lane(view: &ViewContext, frame: &mut Frame, area: Rect, lane: Lane) {
    let [label, area] = match area.width {
        ..NARROWEST_BESIDE_LABEL => {
            Layout::vertical([Length((area.height > 1).into()), Fill(1)]).areas(area)
        }
        _ => Layout::horizontal([Length(LABEL_WIDTH), Fill(1)]).areas(area),
    };
    frame.render_widget(
        &lane.label,
        label.centered_vertically(Length(lane.label.height() as u16)),
    );
    if area.is_empty() {
        return;
    }
    let mut dots = DotCanvas::new(frame.buffer_mut(), area);
    let period = lane.hertz.map_or(WIDEST_WINDOW, |hertz| {
        Seconds(1.0 / hertz.0).min(WIDEST_WINDOW)
    });
    let mut window = WIDEST_WINDOW;
    while window > period && period.0 / window.0 * (dots.width as f64) < DOTS_A_PERIOD {
        window.0 /= 2.0;
    }
    let history = view.history;
    let samples = history
        .scopes
        .get(lane.chip)
        .map_or(&[][..], |scopes| &scopes.channels[lane.channel]);
    let samples = triggered(samples, history.frames(window), history.frames(period));
    let (low, high) = extremes(samples);
    let style = if high > low {
        view.style(lane.chip, lane.channel)
    } else {
        view.app.theme.quiet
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
