//! Drives the screen through ratatui's test backend, and stands in for its workers.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::layout::Size;
use sidetrack::album::{Album, Kind, Part, Tune};
use sidetrack::audio::Output;
use sidetrack::files::InputOptions;
use sidetrack::open::Found;
use sidetrack::player::{self, Command, Cue, Glimpse, Moment, Preferences};
use sidetrack::time::{Seconds, Standard};
use sidetrack::tui::{self, App, Effect, Event, Finding, Theme};

use crate::common::Psid;

pub fn tune_of(psid: &Psid) -> Tune {
    let folder = tempfile::tempdir().unwrap();
    let file = psid.save(folder.path(), "test.sid");
    let mut found = sidetrack::files::open(&[file], &InputOptions::default(), &Default::default());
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

pub struct Harness {
    app: App,
    size: Size,
    /// What the latest event asked for.
    pub effects: Vec<Effect>,
}

impl Harness {
    pub fn game() -> Self {
        Self::new(game(), Theme::new(true))
    }

    pub fn new(album: Album, theme: Theme) -> Self {
        let found = Found {
            albums: vec![album],
            ..Found::default()
        };
        let size = Size::new(80, 24);
        let mut app = App::new(found, Preferences::default(), theme, size);
        let effects = tui::start(&mut app, None);
        Self { app, size, effects }
    }

    pub fn send(&mut self, event: Event) {
        self.effects = tui::update(&mut self.app, event);
    }

    /// Does what the latest event asked of the browser's reader, or of the data folder.
    pub fn work(&mut self, options: &InputOptions) {
        let is_task = |it: &mut Effect| matches!(it, Effect::Browse(_) | Effect::Rename(_));
        for effect in Vec::from_iter(self.effects.extract_if(.., is_task)) {
            match effect {
                Effect::Browse(task) => task.perform(options, |it| self.send(Event::Browsed(it))),
                Effect::Rename(renaming) => self.send(renaming.perform(options)),
                _ => {}
            }
        }
    }

    /// All the news of the search that the latest event asked for.
    pub fn search(&mut self, options: &InputOptions) -> Vec<Finding> {
        let (sender, news) = std::sync::mpsc::channel();
        for effect in self.effects.drain(..) {
            if let Effect::Search(quest) = effect {
                let sender = sender.clone();
                quest.perform(options, move |finding| sender.send(finding).unwrap());
            }
        }
        news.try_iter().collect()
    }

    pub fn hear(&mut self, event: player::Event) {
        self.send(Event::Player(event));
    }

    /// Control characters are Enter, Tab, Backspace and Esc.
    pub fn press(&mut self, keys: &str) {
        for key in keys.chars() {
            let code = match key {
                '\n' => KeyCode::Enter,
                '\t' => KeyCode::Tab,
                '\x08' => KeyCode::Backspace,
                '\x1b' => KeyCode::Esc,
                key => KeyCode::Char(key),
            };
            self.send(Event::Key(KeyEvent::from(code)));
        }
    }

    pub fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) {
        self.send(Event::Mouse(MouseEvent {
            kind,
            column,
            row,
            modifiers: KeyModifiers::NONE,
        }));
    }

    pub fn click(&mut self, column: u16, row: u16) {
        self.mouse(MouseEventKind::Down(MouseButton::Left), column, row);
    }

    /// Plays the start of the tune that was just cued, as the engine would.
    pub fn listen(&mut self, seconds: f64) {
        let (cue, output) = (self.cue().unwrap(), Output::default());
        let (take, standard) = (cue.take, cue.rendition.standard);
        let mut stream = cue.tune.stream(cue.rendition, output).unwrap();
        stream.set_monitoring(true);
        let mut block = vec![0.0; 240 * stream.channels()];
        while stream.position() < output.rate.frames(Seconds(seconds)) {
            let position = stream.position();
            stream.read(&mut block).unwrap();
            let moment = Moment {
                time: output.rate.seconds(stream.position()),
                tick: stream.tick(),
                standard,
                glimpses: vec![Glimpse {
                    position,
                    monitor: stream.monitor().clone(),
                }],
            };
            self.hear(player::Event::Heard(take, moment));
        }
    }

    pub fn resize(&mut self, width: u16, height: u16) {
        self.size = Size::new(width, height);
        self.send(Event::Resized(self.size));
    }

    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.effects.iter().filter_map(|effect| match effect {
            Effect::Player(command) => Some(command),
            _ => None,
        })
    }

    pub fn cue(&self) -> Option<&Cue> {
        self.commands().find_map(|command| match command {
            Command::Play(cue) => Some(&**cue),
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
