//! Prints the player's screen as an SVG picture: `cargo run --example picture > docs/screen.svg`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use crossterm::event::{KeyCode, KeyEvent};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Size;
use ratatui::style::{Color, Modifier};
use sidetrack::internals::analysis::{self, score::Beat};
use sidetrack::internals::audio::Output;
use sidetrack::internals::files::InputOptions;
use sidetrack::internals::player::{
    MonitorBlock, PlayRequest, PlayerCommand, PlayerEvent, Playhead, Preferences,
};
use sidetrack::internals::time::Seconds;
use sidetrack::internals::tui::{
    self, App, ColourDepth, Measurement, Startup, Theme, ThemeName, UiEffect, UiEvent,
};
use sidetrack::{Control, PlayError};

/// A cell's size in pixels.
const WIDTH: usize = 9;
const HEIGHT: usize = 18;
const STYLE: &str = "\
svg{font:15px 'DejaVu Sans Mono',Menlo,Consolas,monospace}\
text,.blocks{fill:currentColor}.blocks{shape-rendering:crispEdges}.bold{font-weight:bold}\
.lines,.dots{fill:none;stroke:currentColor}.dots{stroke-width:3.2;stroke-linecap:round}";

#[derive(Parser)]
struct Options {
    /// With none, the built-in game
    inputs: Vec<PathBuf>,
    #[arg(long, default_value_t = 120)]
    width: u16,
    #[arg(long, default_value_t = 40)]
    height: u16,
    /// Typed before the tune plays
    #[arg(long, default_value = "p ")]
    keys: String,
    /// How far into the tune
    #[arg(long, default_value_t = 9.0)]
    seconds: f64,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let found = sidetrack::internals::files::open(
        &options.inputs,
        &InputOptions::default(),
        &Default::default(),
    );
    let size = Size::new(options.width, options.height);
    let mut app = App::new(
        Preferences::default(),
        Theme::new(ThemeName::C64, ColourDepth::Full),
        size,
    );
    let mut effects = tui::start(&mut app, Startup::Albums(found.albums.into(), None));
    for key in options.keys.chars() {
        let code = if key == '\t' {
            KeyCode::Tab
        } else {
            KeyCode::Char(key)
        };
        effects.extend(tui::update(&mut app, UiEvent::Key(KeyEvent::from(code))));
    }
    while let Some(effect) = effects.pop() {
        let tune = |job: &Measurement| Some(job.album.upgrade()?.tunes[job.index].clone());
        match effect {
            UiEffect::Measure(batch) => {
                for job in batch {
                    let ending = analysis::measure(
                        &tune(&job).context("no album")?,
                        job.standard,
                        &Control::default(),
                    );
                    effects.extend(tui::update(
                        &mut app,
                        UiEvent::Measured(job.id, job.standard, PlayError::apart(ending)?),
                    ));
                }
            }
            UiEffect::FindBeat(job, ending) => {
                let beat = Beat::of(&tune(&job).context("no album")?, job.standard, ending);
                effects.extend(tui::update(
                    &mut app,
                    UiEvent::BeatFound(job.id, job.standard, beat),
                ));
            }
            UiEffect::Player(PlayerCommand::Play(request)) => {
                play(&mut app, &request, Seconds(options.seconds))?
            }
            _ => {}
        }
    }
    let mut terminal = Terminal::new(TestBackend::new(size.width, size.height))?;
    println!(
        "{}",
        svg(terminal.draw(|frame| tui::draw(&app, frame))?.buffer)
    );
    Ok(())
}

/// Does the engine's job with no device and no waiting.
fn play(app: &mut App, request: &PlayRequest, until: Seconds) -> Result<()> {
    let output = Output::default();
    let mut stream = request.tune.stream(request.rendition, output)?;
    stream.set_monitoring(true);
    let mut block = vec![0.0; output.rate.frames(Seconds(0.005)).0 as usize * stream.channels()];
    while stream.position() < output.rate.frames(until) {
        stream.read(&mut block)?;
        let playhead = Playhead {
            time: output.rate.seconds(stream.position()),
            tick: stream.tick(),
            standard: request.rendition.standard,
            rate: output.rate,
            game: None,
            blocks: vec![MonitorBlock {
                mix: block.iter().step_by(stream.channels()).copied().collect(),
                monitor: stream.monitor().clone(),
            }],
        };
        tui::update(
            app,
            UiEvent::Player(PlayerEvent::Heard(request.id, playhead)),
        );
    }
    Ok(())
}

fn svg(screen: &Buffer) -> String {
    let columns = usize::from(screen.area.width);
    let (width, height) = (
        (columns + 2) * WIDTH,
        (usize::from(screen.area.height) + 1) * HEIGHT,
    );
    let paper = screen.content[0].bg;
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' width='{width}'>\n\
         <style>{STYLE}</style>\n<rect fill='{paper}' width='{width}' height='{height}' rx='8'/>\n"
    );
    for (row, cells) in screen.content.chunks(columns).enumerate() {
        let (mut x, y) = (WIDTH, row * HEIGHT + HEIGHT / 2);
        for run in cells.chunk_by(|one, other| one.style() == other.style()) {
            svg += &draw_run(run, x, y, paper);
            x += run.len() * WIDTH;
        }
        svg.push('\n');
    }
    svg + "</svg>"
}

/// Cells of one style. Lines and dots are drawn as shapes, since fonts disagree about them.
fn draw_run(run: &[Cell], left: usize, y: usize, paper: Color) -> String {
    let [mut text, mut lines, mut dots, mut blocks] = [const { String::new() }; 4];
    let characters: Vec<char> = run
        .iter()
        .filter_map(|cell| cell.symbol().chars().next())
        .collect();
    let joins = |one: &char, other: &char| one.is_ascii_graphic() && other.is_ascii_graphic();
    let mut x = left;
    for word in characters.chunk_by(joins) {
        match (word[0], line_path(word[0])) {
            (' ', _) => {}
            (_, Some(path)) => lines += &format!("M{x} {y}{path}"),
            ('▀', _) => blocks += &block_path(x, y, HEIGHT / 2),
            ('▔', _) => blocks += &block_path(x, y, HEIGHT / 8),
            (bar @ '▁'..='█', _) => {
                let height = (bar as usize - '▀' as usize) * HEIGHT / 8;
                blocks += &block_path(x, y + HEIGHT - height, height);
            }
            (braille @ '\u{2800}'..='\u{28FF}', _) => dots += &dot_path(braille, x, y),
            _ => {
                let (base, length) = (y + 14, word.len() * WIDTH);
                let word = String::from_iter(word)
                    .replace('&', "&amp;")
                    .replace('<', "&lt;");
                text += &format!("<text x='{x}' y='{base}' textLength='{length}'>{word}</text>");
            }
        }
        x += word.len() * WIDTH;
    }
    for (class, path) in [("lines", lines), ("dots", dots), ("blocks", blocks)] {
        if !path.is_empty() {
            text += &format!("<path class='{class}' d='{path}'/>");
        }
    }
    let Cell {
        fg, bg, modifier, ..
    } = run[0];
    let (ink, ground) = if modifier.contains(Modifier::REVERSED) {
        (bg, fg)
    } else {
        (fg, bg)
    };
    let mut svg = String::new();
    if ground != paper {
        let width = x - left;
        svg += &format!(
            "<rect class='blocks' color='{ground}' x='{left}' y='{y}' width='{width}' height='{HEIGHT}'/>"
        );
    }
    if !text.is_empty() {
        let class = if modifier.contains(Modifier::BOLD) {
            " class='bold'"
        } else {
            ""
        };
        svg += &format!("<g color='{ink}'{class}>{text}</g>");
    }
    svg
}

fn block_path(x: usize, y: usize, height: usize) -> String {
    format!("M{x} {y}h{WIDTH}v{height}h-{WIDTH}z")
}

/// From the top left of a cell.
fn line_path(character: char) -> Option<&'static str> {
    Some(match character {
        '─' => "m0 9.5h9",
        '━' => "m0 8.5h9m0 1h-9m0 1h9",
        '┈' => "m0 9.5h2",
        '│' => "m4.5 0v18",
        '╭' => "m4.5 18v-4q0-4.5 4.5-4.5",
        '╮' => "m4.5 18v-4q0-4.5-4.5-4.5",
        '╰' => "m4.5 0v5q0 4.5 4.5 4.5",
        '╯' => "m4.5 0v5q0 4.5-4.5 4.5",
        _ => return None,
    })
}

fn dot_path(braille: char, x: usize, y: usize) -> String {
    // The column and row of each bit.
    const PLACES: [(u8, u8); 8] = [
        (0, 0),
        (0, 1),
        (0, 2),
        (1, 0),
        (1, 1),
        (1, 2),
        (0, 3),
        (1, 3),
    ];
    let pixel = |start: usize, dot: u8| start as f64 + 2.0 + f64::from(dot) * WIDTH as f64 / 2.0;
    (PLACES.into_iter().enumerate())
        .filter(|(bit, _)| u32::from(braille) >> bit & 1 != 0)
        .map(|(_, (column, row))| format!("M{} {}h.1", pixel(x, column), pixel(y, row)))
        .collect()
}
