//! The sounding tune, or else the cursor's: who wrote it and what it is played on.

use std::fmt::Display;

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Padding;

use super::{clip, frame_titled, meters};
use crate::album::SidModel;
use crate::time::Standard;
use crate::tui::app::{Switch, Transport};
use crate::tui::{App, TuneKey};

const STANDARDS: [Standard; 2] = [Standard::Pal, Standard::Ntsc];

pub fn draw(app: &App, frame: &mut Frame, area: Rect) {
    let title = match app.active().map(|current| current.transport) {
        Some(Transport::Paused) => "Paused",
        Some(_) => "Now playing",
        None => "Selected",
    };
    let block = frame_titled(&app.theme, title).padding(Padding::horizontal(1));
    let inner = block.inner(area);
    frame.render_widget(block, area);
    let Some(key) = app.subject() else {
        return;
    };
    let sections = [
        credits(app, key, inner.width.into()),
        standards(app, key),
        sound(app, key),
        meters::lines(app, inner.width.into()),
    ];
    frame.render_widget(Text::from(sections.join(&Line::default())), inner);
}

fn credits(app: &App, key: TuneKey, width: usize) -> Vec<Line<'static>> {
    let tune = app.library.tune(key);
    let home = match tune.part.name.as_str() {
        "" => &app.library.album(key).title,
        part => part,
    };
    vec![
        Line::styled(clip(&tune.name, width), app.theme.accent.bold()),
        Line::raw(clip(&format!("{home} · {}", tune.kind), width)),
        Line::styled(clip(&tune.author, width), app.theme.quiet),
        Line::styled(clip(&tune.released, width), app.theme.quiet),
    ]
}

fn standards(app: &App, key: TuneKey) -> Vec<Line<'static>> {
    let (tune, rendition) = (app.library.tune(key), app.rendition(key));
    let hertz = |standard| tune.clock(standard).hertz();
    let mut pitch = choice(app, "Pitch", STANDARDS, rendition.pitch);
    if rendition.pitch != tune.standard {
        let cents = hertz(rendition.pitch).cents_above(hertz(tune.standard));
        pitch.push_span(format!("{:+.0} cents", cents.0));
    }
    let switch = match app.switch {
        Switch::Pitch => "p changes pitch alone",
        Switch::PitchAndTempo => "p changes pitch and tempo",
    };
    vec![
        pitch,
        choice(app, "Tempo", STANDARDS, rendition.standard),
        Line::styled(format!("Written for {}", tune.standard), app.theme.quiet),
        Line::styled(switch, app.theme.quiet),
    ]
}

fn sound(app: &App, key: TuneKey) -> Vec<Line<'static>> {
    let models = [SidModel::Mos6581, SidModel::Mos8580];
    let mut chip = choice(app, "Chip", models, app.model(key));
    if let count @ 2.. = app.library.tune(key).chips.len() {
        chip.push_span(format!("{count} chips"));
    }
    let mut volume = labelled(app, "Volume");
    volume.push_span(format!(" {}", app.volume));
    vec![chip, volume]
}

fn labelled(app: &App, label: &str) -> Line<'static> {
    Line::from(Span::styled(format!("{label:<7}"), app.theme.heading))
}

/// Both options, with the chosen one in brackets.
fn choice<T: Display + PartialEq>(
    app: &App,
    label: &str,
    options: [T; 2],
    chosen: T,
) -> Line<'static> {
    let mut line = labelled(app, label);
    line.extend(options.map(|option| {
        if option == chosen {
            Span::styled(format!("[{option}] "), app.theme.accent.bold())
        } else {
            Span::styled(format!(" {option}  "), app.theme.quiet)
        }
    }));
    line
}
