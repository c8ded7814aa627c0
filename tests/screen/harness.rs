//! Drives the screen through ratatui's test backend, and stands in for its workers.

use std::sync::mpsc;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::layout::Size;
use sidetrack::internals::album::{Album, Kind, Part, Tune};
use sidetrack::internals::audio::Output;
use sidetrack::internals::files::InputOptions;
use sidetrack::internals::player::{
    MonitorBlock, PlayRequest, PlayerCommand, PlayerEvent, Playhead, Preferences,
};
use sidetrack::internals::time::{Seconds, Standard};
use sidetrack::internals::tui::{
    self, App, ColourDepth, JobContext, Startup, Theme, ThemeName, UiEffect, UiEvent,
};

use crate::common::Psid;

pub fn tune_of(psid: &Psid) -> Tune {
    let folder = tempfile::tempdir().unwrap();
    let file = psid.save(folder.path(), "test.sid");
    let mut found =
        sidetrack::internals::files::open(&[file], &InputOptions::default(), &Default::default());
    found.albums.remove(0).tunes.remove(0)
}

/// An NTSC game of three parts and 34 tunes.
pub fn game() -> Album {
    let named = [
        ("Title", "Overture", Kind::Music),
        ("Race", "Pistol", Kind::Effect),
        ("Race", "Cheer", Kind::Effect),
        ("Race", "Fanfare", Kind::Music),
    ];
    let named = named.map(|(part, name, kind)| (part, name.to_string(), kind));
    let anthems = (1..=30).map(|number| ("Anthems", format!("Country {number}"), Kind::Anthem));
    let model = tune_of(&Psid::tone(0x2000));
    let tunes = (named.into_iter().chain(anthems).zip(1..))
        .map(|((part, name, kind), number)| Tune {
            number,
            part: Part {
                id: part.to_lowercase(),
                name: part.into(),
            },
            name,
            kind,
            standard: Standard::Ntsc,
            clock_assumed: false,
            ..model.clone()
        })
        .collect();
    Album {
        title: "Test Games".into(),
        files: Vec::new(),
        inputs: Vec::new(),
        tunes,
        first: 0,
        launch: None,
        profile: None,
        key: None,
    }
}

fn is_job(effect: &mut UiEffect) -> bool {
    matches!(effect, UiEffect::Job(..))
}

pub struct Harness {
    pub app: App,
    size: Size,
    /// What the latest event asked for, but for jobs.
    pub effects: Vec<UiEffect>,
    /// The jobs that have not been done yet.
    jobs: Vec<UiEffect>,
    pub context: JobContext,
}

impl Harness {
    pub fn game() -> Self {
        Self::of(game())
    }

    pub fn of(album: Album) -> Self {
        Self::start(Startup::Albums(vec![album].into(), None), ColourDepth::Full)
    }

    pub fn start(startup: Startup, depth: ColourDepth) -> Self {
        let size = Size::new(80, 24);
        let mut app = App::new(
            Preferences::default(),
            Theme::new(ThemeName::Terminal, depth),
            size,
        );
        let mut effects = tui::start(&mut app, startup);
        let jobs = effects.extract_if(.., is_job).collect();
        Self {
            app,
            size,
            effects,
            jobs,
            context: JobContext::default(),
        }
    }

    pub fn send(&mut self, event: UiEvent) {
        self.effects = tui::update(&mut self.app, event);
        self.jobs.extend(self.effects.extract_if(.., is_job));
    }

    /// Does the jobs that wait, and gives their reports without sending them.
    pub fn reports(&mut self) -> Vec<UiEvent> {
        let (sender, reports) = mpsc::channel();
        for effect in self.jobs.drain(..) {
            let (UiEffect::Job(id, job), sender) = (effect, sender.clone()) else {
                unreachable!();
            };
            job.perform(&self.context, move |report| {
                sender.send(UiEvent::Job(id, report)).unwrap()
            });
        }
        reports.try_iter().collect()
    }

    /// Does the jobs that wait, and keeps all that their reports ask for.
    pub fn work(&mut self) {
        let mut effects = std::mem::take(&mut self.effects);
        for report in self.reports() {
            self.send(report);
            effects.append(&mut self.effects);
        }
        self.effects = effects;
    }

    /// Presses keys as a user would, who waits for each to take effect.
    pub fn type_slowly(&mut self, keys: &str) {
        for key in keys.chars() {
            self.press(&key.to_string());
            self.work();
        }
    }

    /// Lets the tune that was just started come to its end.
    pub fn finish(&mut self) {
        self.hear(PlayerEvent::Finished(self.request().unwrap().id));
    }

    /// The name of the tune that the latest event started.
    pub fn started(&self) -> Option<&str> {
        self.request().map(|request| request.tune.name.as_str())
    }

    pub fn hear(&mut self, event: PlayerEvent) {
        self.send(UiEvent::Player(event));
    }

    /// Control characters are Enter, Tab, Backspace and Esc, and else a letter with Ctrl.
    pub fn press(&mut self, keys: &str) {
        for key in keys.chars() {
            let code = match key {
                '\n' => KeyCode::Enter,
                '\t' => KeyCode::Tab,
                '\x08' => KeyCode::Backspace,
                '\x1b' => KeyCode::Esc,
                '\x01'..='\x1a' => {
                    let letter = KeyCode::Char(char::from(key as u8 + 0x60));
                    self.send(UiEvent::Key(KeyEvent::new(letter, KeyModifiers::CONTROL)));
                    continue;
                }
                key => KeyCode::Char(key),
            };
            self.send(UiEvent::Key(KeyEvent::from(code)));
        }
    }

    pub fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) {
        self.send(UiEvent::Mouse(MouseEvent {
            kind,
            column,
            row,
            modifiers: KeyModifiers::NONE,
        }));
    }

    pub fn click(&mut self, column: u16, row: u16) {
        self.mouse(MouseEventKind::Down(MouseButton::Left), column, row);
    }

    /// Plays the start of the tune that was just started, as the engine would.
    pub fn listen(&mut self, seconds: f64) {
        let (request, output) = (self.request().unwrap(), Output::default());
        let (id, standard) = (request.id, request.rendition.standard);
        let mut stream = request.tune.stream(request.rendition, output).unwrap();
        stream.set_monitoring(true);
        let mut block = vec![0.0; 240 * stream.channels()];
        while stream.position() < output.rate.frames(Seconds(seconds)) {
            stream.read(&mut block).unwrap();
            let playhead = Playhead {
                time: output.rate.seconds(stream.position()),
                tick: stream.tick(),
                standard,
                rate: output.rate,
                game: None,
                blocks: vec![MonitorBlock {
                    mix: block.iter().step_by(stream.channels()).copied().collect(),
                    monitor: stream.monitor().clone(),
                }],
            };
            self.hear(PlayerEvent::Heard(id, playhead));
        }
    }

    pub fn resize(&mut self, width: u16, height: u16) {
        self.size = Size::new(width, height);
        self.send(UiEvent::Resized(self.size));
    }

    pub fn commands(&self) -> impl Iterator<Item = &PlayerCommand> {
        self.effects.iter().filter_map(|effect| match effect {
            UiEffect::Player(command) => Some(command),
            _ => None,
        })
    }

    pub fn request(&self) -> Option<&PlayRequest> {
        self.commands().find_map(|command| match command {
            PlayerCommand::Play(request) => Some(&**request),
            _ => None,
        })
    }

    pub fn cells(&self) -> Buffer {
        let mut terminal =
            Terminal::new(TestBackend::new(self.size.width, self.size.height)).unwrap();
        terminal
            .draw(|frame| tui::draw(&self.app, frame))
            .unwrap()
            .buffer
            .clone()
    }

    pub fn screen(&self) -> String {
        let cells = self.cells();
        let rows = cells.content.chunks(self.size.width.max(1).into());
        rows.map(|row| {
            row.iter()
                .map(|cell| cell.symbol())
                .chain(["\n"])
                .collect::<String>()
        })
        .collect()
    }

    #[track_caller]
    pub fn hides(&self, piece: &str) {
        let screen = self.screen();
        assert!(!screen.contains(piece), "{piece:?} is in\n{screen}");
    }

    /// Asserts that one line of the screen has all these pieces.
    #[track_caller]
    pub fn shows(&self, pieces: &[&str]) {
        let screen = self.screen();
        let found = screen
            .lines()
            .any(|line| pieces.iter().all(|piece| line.contains(piece)));
        assert!(found, "no line has {pieces:?} in\n{screen}");
    }
}
