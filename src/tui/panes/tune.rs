//! The sounding tune, or else the cursor's: who wrote it, and PAL beside NTSC.

use std::fmt::Display;

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Padding;

use super::voices::Scene;
use super::{clip, frame_titled};
use crate::album::{SidModel, Source};
use crate::analysis::score::Beat;
use crate::time::{Hertz, Standard};
use crate::tui::app::{SeekableStream, Switch};
use crate::tui::{App, TuneKey};

const STANDARDS: [Standard; 2] = [Standard::Pal, Standard::Ntsc];
const MODELS: [SidModel; 2] = [SidModel::Mos6581, SidModel::Mos8580];

pub fn draw(scene: &Scene, key: TuneKey, frame: &mut Frame, area: Rect) {
    let Scene { app, tune, .. } = *scene;
    let title = match app.active().map(|current| current.transport) {
        Some(SeekableStream::Paused) => "Paused",
        Some(_) => "Now playing",
        None => "Selected",
    };
    let switch = match app.switch {
        Switch::Pitch => " p changes pitch alone ",
        Switch::PitchAndTempo => " p changes pitch and tempo ",
    };
    let source = match tune.source {
        Source::Header => " header ",
        Source::Profile => " profile ",
        Source::Finder => " finder ",
        Source::Played => " as played ",
    };
    let block = frame_titled(&app.theme, title)
        .title(Line::from(format!(" written for {} ", tune.standard)).right_aligned())
        .title_bottom(source)
        .title_bottom(Line::from(switch).right_aligned())
        .padding(Padding::horizontal(1));
    let inner = block.inner(area);
    frame.render_widget(block, area);
    let mut lines = Vec::from(credits(scene, inner.width.into()));
    lines.extend([
        pitch(scene),
        frequencies(scene),
        tempo(app, key),
        lengths(app, key),
        chip(app, key),
    ]);
    frame.render_widget(Text::from(lines), inner);
}

fn credits(&Scene { app, tune, .. }: &Scene, width: usize) -> [Line<'static>; 2] {
    let mut name = Line::from(Span::styled(
        clip(&tune.name, width),
        app.theme.accent.bold(),
    ));
    if !tune.part.name.is_empty() {
        let room = width.saturating_sub(name.width());
        name.push_span(clip(&format!(" · {}", tune.part.name), room));
    }
    let known = [tune.author.as_str(), tune.released.as_str()];
    let known = Vec::from_iter(known.into_iter().filter(|text| !text.is_empty()));
    [
        name,
        Line::styled(clip(&known.join(" · "), width), app.theme.quiet),
    ]
}

fn pitch(
    &Scene {
        app,
        tune,
        heard_on,
        ..
    }: &Scene,
) -> Line<'static> {
    let hertz = |standard| tune.clock(standard).hertz();
    let mut line = choice(app, "Pitch", STANDARDS, heard_on);
    if heard_on != tune.standard {
        let cents = hertz(heard_on).cents_above(hertz(tune.standard));
        line.push_span(Span::styled(
            format!(" {:+.0} cents", cents.0),
            app.theme.strong,
        ));
    }
    line
}

/// The note of the first voice that can be heard, under each clock.
fn frequencies(scene: &Scene) -> Line<'static> {
    let Scene { app, tune, .. } = *scene;
    let mut audible = scene
        .voices
        .iter()
        .filter(|voice| !scene.is_muted(voice.channel));
    let lead = audible.find_map(|voice| Some((voice, voice.pitch(tune, tune.standard)?.note)));
    let label = lead.map_or_else(|| "Note".into(), |(_, note)| note.to_string());
    let cell = |standard| match lead.and_then(|(voice, _)| voice.hertz(tune, standard)) {
        Some(Hertz(hertz @ ..999.95)) => format!("{hertz:.1}Hz"),
        Some(Hertz(hertz)) => format!("{hertz:.0}Hz"),
        None => "·".into(),
    };
    let [pal, ntsc] = STANDARDS.map(|standard| tune.clock(standard).hertz());
    let apart = format!(" {:.0}¢ apart", pal.cents_above(ntsc).0.abs());
    figures(app, &label, STANDARDS.map(cell)) + Span::styled(apart, app.theme.quiet)
}

fn tempo(app: &App, key: TuneKey) -> Line<'static> {
    let standard = app.rendition(key).standard;
    let mut line = choice(app, "Tempo", STANDARDS, standard);
    if let Some(Beat {
        bpm,
        meter,
        is_guess,
    }) = app.library.beat(key, standard)
    {
        let doubt = if is_guess { '~' } else { ' ' };
        line.push_span(format!("{doubt}{bpm:.0} BPM {meter}"));
    }
    line
}

fn lengths(app: &App, key: TuneKey) -> Line<'static> {
    let cell = |standard| match app.library.ending(key, standard) {
        None => "…".into(),
        Some(Err(_)) => "fails".into(),
        Some(Ok(ending)) => {
            (ending.seconds()).map_or_else(|| ending.label().into(), |time| format!("{time:.1}"))
        }
    };
    let mut line = figures(app, "Length", STANDARDS.map(cell));
    if let Some(Ok(ending)) = app.library.ending(key, app.rendition(key).standard)
        && ending.seconds().is_some()
    {
        line.push_span(Span::styled(
            format!(" {}", ending.label()),
            app.theme.quiet,
        ));
    }
    line
}

fn chip(app: &App, key: TuneKey) -> Line<'static> {
    let hardware = &app.library.tune(key).hardware;
    if hardware.sids().is_empty() {
        let (computer, names) = (hardware.computer(), hardware.chip_names(app.rendition(key)));
        let label = Span::styled(format!("{:<6}", "Chip"), app.theme.heading);
        return Line::from(label) + Span::raw(format!(" {} of the {computer}", names.concat()));
    }
    let mut line = choice(app, "Chip", MODELS, app.model(key));
    if let count @ 2.. = hardware.chip_count() {
        line.push_span(format!(" {count} chips"));
    }
    line
}

fn figures(app: &App, label: &str, cells: [String; 2]) -> Line<'static> {
    let mut line = Line::from(Span::styled(format!("{label:<6}"), app.theme.quiet));
    line.extend(cells.map(|cell| Span::raw(format!(" {cell:<8}"))));
    line
}

/// Both options, with the chosen one in brackets.
fn choice<T: Display + PartialEq>(
    app: &App,
    label: &str,
    options: [T; 2],
    chosen: T,
) -> Line<'static> {
    let mut line = Line::from(Span::styled(format!("{label:<6}"), app.theme.heading));
    line.extend(options.map(|option| {
        if option == chosen {
            Span::styled(
                format!("{:<9}", format!("[{option}]")),
                app.theme.accent.bold(),
            )
        } else {
            Span::styled(format!(" {option:<8}"), app.theme.quiet)
        }
    }));
    line
}
