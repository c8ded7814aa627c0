//! PAL against NTSC: the switch, what each side gives, and the tuner.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, Borders, Padding};

use super::tuner::Tuner;
use super::{banner, clip, frame_titled, switch};
use crate::analysis::score::Beat;
use crate::hardware::SidModel;
use crate::pitch::Note;
use crate::player::credits;
use crate::time::{Hertz, Standard};
use crate::tui::App;
use crate::tui::layout::Areas;
use crate::tui::library::TuneRef;
use crate::tui::subject::PlayState;

const STANDARDS: [Standard; 2] = [Standard::Pal, Standard::Ntsc];
/// The cells of a row's label, of PAL's figure, and of the whole table.
const LABEL: usize = 7;
const FIGURE: usize = 9;
const TABLE_WIDTH: u16 = 33;

pub fn draw(app: &App, tune: &TuneRef, frame: &mut Frame, areas: &Areas) {
    let theme = &app.theme;
    let has_banner = !areas.banner.is_empty();
    let title = match app.active().map(|current| current.state) {
        _ if has_banner => "PAL or NTSC",
        Some(PlayState::Paused) => "Paused",
        Some(_) => "Now playing",
        None => "Selected",
    };
    let mut scope = Line::from(Span::styled(" P ", theme.key()));
    scope.extend(switch(
        theme,
        ["pitch only", "and tempo "],
        app.switches_tempo.into(),
        theme.accent,
    ));
    let block = frame_titled(theme, title)
        .title(chip(app, tune).right_aligned())
        .title_bottom(scope.right_aligned())
        .padding(Padding::horizontal(1));
    let inner = block.inner(areas.pitch);
    frame.render_widget(block, areas.pitch);
    let tuner = Tuner::new(theme, tune, app.rendition(tune).pitch);
    let mut table = table(app, tune, has_banner);
    if has_banner {
        let [dial, figures] = Layout::horizontal([
            Fill(1),
            Length(TABLE_WIDTH + inner.width.saturating_sub(80) / 2),
        ])
        .spacing(3)
        .areas(inner);
        tuner.draw_dial(frame, dial);
        let rule = Block::new()
            .borders(Borders::LEFT)
            .border_style(theme.border);
        frame.render_widget(
            rule,
            Rect {
                x: dial.right() + 1,
                width: 1,
                ..dial
            },
        );
        table.insert(1, Line::default());
        if usize::from(inner.height) > table.len() + 1 {
            table.push(Line::default());
        }
        table.push(Line::styled(
            match tune.clock_assumed {
                true => format!("Taken for {}. C changes that", tune.standard),
                false => format!("Written for {}", tune.standard),
            },
            theme.quiet,
        ));
        let rows = Length(table.len() as u16);
        frame.render_widget(Text::from(table), figures.centered_vertically(rows));
    } else {
        let width = usize::from(inner.width);
        let mut name = banner::name(app, tune, width);
        if !tune.part.name.is_empty() && !tune.name.starts_with(&tune.part.name) {
            name.push_span(clip(
                &format!(" · {}", tune.part.name),
                width.saturating_sub(name.width()),
            ));
        }
        let byline = Some(credits::byline(tune)).filter(|byline| !byline.is_empty());
        let byline = Line::styled(
            clip(byline.as_deref().unwrap_or(banner::source(tune)), width),
            theme.quiet,
        );
        let lines = [name, byline]
            .into_iter()
            .chain(table)
            .chain([tuner.ruler(width), tuner.verdict(true).centered()]);
        frame.render_widget(Text::from_iter(lines), inner);
    }
}

/// The switch, with each side's figures under it.
fn table(app: &App, tune: &TuneRef, is_tall: bool) -> Vec<Line<'static>> {
    let (theme, heard) = (&app.theme, app.rendition(tune));
    let what = if app.switches_tempo {
        " Clock"
    } else {
        " Pitch"
    };
    let width = LABEL + FIGURE - "p".len() - "PAL".len();
    let mut head = Span::styled("p", theme.key()) + Span::raw(format!("{what:<width$}"));
    let style = if heard.pitch == tune.standard {
        theme.accent
    } else {
        theme.altered
    };
    head.extend(switch(
        theme,
        ["PAL", "NTSC"],
        (heard.pitch == Standard::Ntsc).into(),
        style,
    ));
    let row = |label: &str, chosen: Standard, figure: &dyn Fn(Standard) -> String| {
        let [pal, ntsc] = STANDARDS.map(|standard| {
            if standard == chosen {
                theme.strong
            } else {
                theme.quiet
            }
        });
        Line::from(vec![
            Span::styled(format!("{label:<LABEL$}"), theme.quiet),
            Span::styled(format!("{:>FIGURE$}     ", figure(Standard::Pal)), pal),
            Span::styled(figure(Standard::Ntsc), ntsc),
        ])
    };
    let ratio = |standard| tune.clock(standard).hertz().0 / tune.clock(tune.standard).hertz().0;
    let hertz = |Hertz(hertz)| format!("{hertz:.1} Hz");
    let mut rows = vec![
        head,
        row("A4", heard.pitch, &|standard| {
            hertz(Hertz(Note::CONCERT_A.hertz().0 * ratio(standard)))
        }),
    ];
    if let Some(top_c) = tune.documented.top_c.filter(|_| is_tall) {
        rows.push(row("Top C", heard.pitch, &|standard| {
            hertz(top_c.hertz(tune.clock(standard)))
        }));
    }
    let meter = app
        .library
        .beat(tune.key, Standard::Ntsc)
        .map(|beat| format!(" {}", beat.meter));
    rows.push(
        row("Tempo", heard.standard, &|standard| {
            tempo(app.library.beat(tune.key, standard))
        }) + Span::styled(meter.unwrap_or_default(), theme.quiet),
    );
    rows.push(row("Length", heard.standard, &|standard| {
        length(app, tune, standard)
    }));
    rows
}

/// `~` marks a guess.
fn tempo(beat: Option<Beat>) -> String {
    beat.map_or_else(
        || "-".into(),
        |beat| {
            format!(
                "{}{:.0} BPM",
                if beat.is_guess { "~" } else { "" },
                beat.bpm
            )
        },
    )
}

fn length(app: &App, tune: &TuneRef, standard: Standard) -> String {
    match app.library.ending(tune.key, standard) {
        None => "…".into(),
        Some(Err(_)) => "fails".into(),
        Some(Ok(ending)) => ending
            .seconds()
            .map_or_else(|| ending.label().into(), credits::length),
    }
}

fn chip(app: &App, tune: &TuneRef) -> Line<'static> {
    let (theme, hardware) = (&app.theme, &tune.hardware);
    let Some(model) = app.model(tune) else {
        let names = hardware.chip_names(app.rendition(tune));
        return format!(" {} of the {} ", names.concat(), hardware.computer()).into();
    };
    let count = match hardware.chip_count() {
        1 => String::new(),
        count => format!("{count}× "),
    };
    let style = if model == hardware.sids()[0].model {
        theme.accent
    } else {
        theme.altered
    };
    let mut line = Span::styled(" c ", theme.key()) + Span::styled(count, theme.quiet);
    line.extend(switch(
        theme,
        ["6581", "8580 "],
        (model == SidModel::Mos8580).into(),
        style,
    ));
    line
}
