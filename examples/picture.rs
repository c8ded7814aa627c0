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
use sidetrack::analysis;
use sidetrack::audio::Output;
use sidetrack::files::InputOptions;
use sidetrack::player::{
    MonitorBlock, PlayRequest, PlayerCommand, PlayerEvent, Playhead, Preferences,
};
use sidetrack::time::Seconds;
use sidetrack::tui::{self, App, ColourDepth, Startup, Theme, ThemeName, UiEffect, UiEvent};

/// A cell's size in pixels.
const WIDTH: usize = 9;
const HEIGHT: usize = 18;
const STYLE: &str = "\
svg{color:#d8dee9;font:15px 'DejaVu Sans Mono',Menlo,Consolas,monospace}\
text,rect{fill:currentColor}path{fill:none;stroke:currentColor}\
.paper,.reversed{color:#171b22}.bold{font-weight:bold}.dim{opacity:.55}\
.dots{stroke-width:3.2;stroke-linecap:round}\
.cyan{color:#56c8d8}.magenta{color:#d48ae8}.green{color:#98d07a}.red{color:#f0787f}";

#[derive(Parser)]
struct Options {
    /// With none, the built-in game
    inputs: Vec<PathBuf>,
    #[arg(long, default_value_t = 110)]
    width: u16,
    #[arg(long, default_value_t = 38)]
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
    let found = sidetrack::files::open(
        &options.inputs,
        &InputOptions::default(),
        &Default::default(),
    );
    let size = Size::new(options.width, options.height);
    let mut app = App::new(
        Preferences::default(),
        Theme::new(ThemeName::Terminal, ColourDepth::Full),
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
    for effect in effects {
        match effect {
            UiEffect::Measure(batch) => {
                for job in batch {
                    let ending = analysis::measure(
                        &job.album.upgrade().context("an album has closed")?.tunes[job.index],
                        job.standard,
                    );
                    tui::update(&mut app, UiEvent::Measured(job.id, job.standard, ending));
                }
            }
            UiEffect::Player(PlayerCommand::Play(cue)) => {
                play(&mut app, &cue, Seconds(options.seconds))?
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
fn play(app: &mut App, cue: &PlayRequest, until: Seconds) -> Result<()> {
    let output = Output::default();
    let mut stream = cue.tune.stream(cue.rendition, output)?;
    stream.set_monitoring(true);
    let mut block = vec![0.0; output.rate.frames(Seconds(0.005)).0 as usize * stream.channels()];
    while stream.position() < output.rate.frames(until) {
        stream.read(&mut block)?;
        let moment = Playhead {
            time: output.rate.seconds(stream.position()),
            tick: stream.tick(),
            standard: cue.rendition.standard,
            rate: output.rate,
            blocks: vec![MonitorBlock {
                mix: block.iter().step_by(stream.channels()).copied().collect(),
                monitor: stream.monitor().clone(),
            }],
        };
        tui::update(app, UiEvent::Player(PlayerEvent::Heard(cue.id, moment)));
    }
    Ok(())
}

fn svg(screen: &Buffer) -> String {
    let columns = usize::from(screen.area.width);
    let (width, height) = (
        (columns + 2) * WIDTH,
        (usize::from(screen.area.height) + 1) * HEIGHT,
    );
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' width='{width}'>\n\
         <style>{STYLE}</style>\n<rect class='paper' width='{width}' height='{height}' rx='8'/>\n"
    );
    for (row, cells) in screen.content.chunks(columns).enumerate() {
        let (mut x, y) = (WIDTH, row * HEIGHT + HEIGHT / 2);
        for run in cells.chunk_by(|one, other| one.style() == other.style()) {
            svg += &draw_run(run, x, y);
            x += run.len() * WIDTH;
        }
        svg.push('\n');
    }
    svg + "</svg>"
}

/// Cells of one style. Lines and dots are drawn as shapes, since fonts disagree about them.
fn draw_run(run: &[Cell], left: usize, y: usize) -> String {
    let (mut text, mut lines, mut dots) = (String::new(), String::new(), String::new());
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
    for (class, path) in [("lines", lines), ("dots", dots)] {
        if !path.is_empty() {
            text += &format!("<path class='{class}' d='{path}'/>");
        }
    }
    let block = if run[0].modifier.contains(Modifier::REVERSED) {
        format!(
            "<rect x='{left}' y='{y}' width='{}' height='{HEIGHT}'/>",
            x - left
        )
    } else {
        String::new()
    };
    if text.is_empty() {
        return block;
    }
    format!("{block}<g class='{}'>{text}</g>", classes(&run[0]))
}

fn classes(cell: &Cell) -> String {
    let modifiers = cell.modifier.iter_names().map(|(name, _)| name.to_string());
    let colour = (cell.fg != Color::Reset).then(|| cell.fg.to_string());
    Vec::from_iter(modifiers.chain(colour))
        .join(" ")
        .to_lowercase()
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
