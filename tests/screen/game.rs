//! A game's own screen, played through the real engine with no sound device.

use std::fs;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use ratatui::style::Color;
use sidetrack::internals::open::SearchDepth;
use sidetrack::internals::player::{DeviceError, EngineHandle, PlayerEvent};
use sidetrack::internals::tui::{ColourDepth, Startup, UiEffect};
use tempfile::TempDir;

use crate::common::images::sys_prg;
use crate::common::sid_writes;
use crate::harness::Harness;

/// A game that prints a question, and plays only after a password that no search would guess.
/// Its driver is stored with every bit flipped.
fn locked_game() -> Vec<u8> {
    #[rustfmt::skip]
    let mut main = vec![
        0xA2, 0, 0xBD, 0x00, 0x09, 0x20, 0xD2, 0xFF, 0xE8, 0xE0, 10, 0xD0, 0xF5, // Print the question.
        0xA9, 0, 0x85, 0xFB, // $081A: no letter is right yet.
        0x20, 0xE4, 0xFF, 0xF0, 0xFB, 0xA6, 0xFB, 0xDD, 0x0A, 0x09, 0xD0, 0xF0, // $081E: GETIN, and compare.
        0xE6, 0xFB, 0xE0, 4, 0xD0, 0xEE,
        0xA2, 0, 0xBD, 0x00, 0x0A, 0x49, 0xFF, 0x9D, 0x00, 0x10, 0xE8, 0xD0, 0xF5, // Unlock the driver.
        0x78, 0xA9, 0, 0x20, 0x00, 0x10,
        0xA9, 100, 0xCD, 0x12, 0xD0, 0xD0, 0xFB, 0x20, 0x40, 0x10, // $0843: play once a frame.
        0xA9, 200, 0xCD, 0x12, 0xD0, 0xD0, 0xFB, 0xF0, 0xED,
    ];
    main.resize(0x0900 - 0x080D, 0);
    main.extend(b"PASSWORD?\x1bZ+QXJ");
    main.resize(0x0A00 - 0x080D, 0);
    // LDA #0, STA count
    let mut driver = [
        &[0xA9, 0, 0x8D, 0xF1, 0x10][..],
        &sid_writes(&[(24, 15), (5, 9), (6, 0xA8)]),
    ]
    .concat();
    driver.resize(0x40, 0x60);
    // The note's index is bits 3 to 6 of the count, and the gate is open while bit 2 is clear.
    driver.extend([
        0xAD, 0xF1, 0x10, 0x4A, 0x4A, 0x4A, 0x29, 15, 0xAA, 0xBD, 0x80, 0x10, 0x8D, 0x01, 0xD4,
    ]);
    driver.extend([
        0xAD, 0xF1, 0x10, 0x4A, 0x4A, 0x29, 1, 0x49, 0x21, 0x8D, 0x04, 0xD4, 0xEE, 0xF1, 0x10,
    ]);
    driver.resize(0x80, 0x60);
    driver.extend((0..16).map(|note| 16 + note * 7 % 16 * 2));
    driver.resize(0x100, 0);
    main.extend(driver.iter().map(|byte| !byte));
    sys_prg(&main)
}

struct Evening {
    ui: Harness,
    engine: EngineHandle,
    heard: Receiver<PlayerEvent>,
}

impl Evening {
    fn with(folder: &TempDir, search: SearchDepth) -> Self {
        let mut ui = Harness::start(
            Startup::Inputs(vec![folder.path().join("game.prg")]),
            ColourDepth::Full,
        );
        ui.context.options.saved = Some(folder.path().join("saved"));
        ui.context.options.open.search = search;
        ui.work();
        ui.work();
        let (sender, heard) = mpsc::channel();
        let engine = EngineHandle::start(
            |_| Err(DeviceError::Absent),
            move |event| drop(sender.send(event)),
        )
        .unwrap();
        let mut evening = Self { ui, engine, heard };
        evening
            .engine
            .send(sidetrack::internals::player::PlayerCommand::Monitor(true));
        evening.ui.effects.clear();
        evening
    }

    fn serve(&mut self) {
        self.ui.work();
        for effect in self.ui.effects.drain(..) {
            if let UiEffect::Player(command) = effect {
                self.engine.send(command);
            }
        }
    }

    fn press(&mut self, keys: &str) {
        for key in keys.chars() {
            self.ui.press(&key.to_string());
            self.serve();
        }
    }

    #[track_caller]
    fn wait_for(&mut self, text: &str) {
        // A minute of the game.
        for _ in 0..1700 {
            if self.ui.screen().contains(text) {
                return;
            }
            self.ui
                .hear(self.heard.recv_timeout(Duration::from_secs(60)).unwrap());
            self.serve();
        }
        self.ui.shows(&[text]);
    }
}

#[test]
fn music_behind_a_password_is_found_by_playing_and_is_there_the_next_day() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.prg"), locked_game()).unwrap();
    let mut evening = Evening::with(&folder, SearchDepth::Usual);
    evening.ui.shows(&["Nothing found"]);
    evening.press("t");
    evening.wait_for("PASSWORD?");
    evening.ui.shows(&["Esc", "leave the game"]);
    evening.ui.hides("\x1b");
    evening.press("z+qxj");
    evening.wait_for("Found and saved");
    evening.press("\x06");
    evening.wait_for("nothing new");
    evening.press("\x14");
    evening.ui.hides("PASSWORD?");
    for (width, height) in [(0, 0), (1, 1), (50, 10), (300, 90), (80, 24)] {
        evening.ui.resize(width, height);
        evening.ui.cells();
    }
    evening.ui.press("\x06\x1bq");
    evening.ui.shows(&["The search of your game is running"]);
    evening.press("n");
    evening.ui.shows(&["♪ Tune"]);

    let next_day = Evening::with(&folder, SearchDepth::None);
    next_day.ui.shows(&["♪ Tune"]);
    next_day.ui.shows(&["Title screen"]);
    let cells = next_day.ui.cells();
    // The screen is as blue as a C64 starts.
    let Color::Rgb(red, _, blue) = cells[(60, 16)].fg else {
        panic!("no picture in\n{}", next_day.ui.screen());
    };
    assert!(blue > 2 * red);
}

#[test]
fn a_rip_has_no_game() {
    let mut ui = Harness::game();
    ui.press("t");
    ui.shows(&["no game to play"]);
}
