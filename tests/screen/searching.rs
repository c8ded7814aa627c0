//! The search behind the list, with its news handed over a piece at a time.

use std::fs;

use sidetrack::internals::files::InputOptions;
use sidetrack::internals::tui::UiEvent;
use tempfile::TempDir;

use crate::common::Psid;
use crate::common::images::sys_prg;
use crate::harness::{Harness, game};

const JAM: [u8; 1] = [0x02];

/// Holds a note, and rests in a loop.
fn tone(frequency: u16) -> Vec<u8> {
    let init = Psid::tone(frequency).init;
    let [low, high] = (0x080D + init.len() as u16).to_le_bytes();
    [init, vec![0x4C, low, high]].concat()
}

/// A player that has just been told to open every program in a folder, and the news to come.
fn opening(programs: &[(&str, &[u8])]) -> (Harness, Vec<UiEvent>, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    for (name, code) in programs {
        fs::write(folder.path().join(name), sys_prg(code)).unwrap();
    }
    let mut album = game();
    album.files = vec![folder.path().join("game.sid")];
    let mut ui = Harness::of(album);
    ui.type_slowly("o");
    ui.press("a");
    let mut news = ui.reports();
    ui.send(news.remove(0));
    (ui, news, folder)
}

#[test]
fn the_list_fills_without_disturbing_the_sound_or_the_cursor() {
    let (mut ui, news, _folder) =
        opening(&[("alpha.prg", &tone(0x2000)), ("beta.prg", &tone(0x3000))]);
    ui.shows(&["Searching alpha.prg…", "1 to come", "Esc cancels"]);
    let mut news = news.into_iter();
    while ui.request().is_none() {
        ui.send(news.next().unwrap());
    }
    ui.shows(&["as the program plays it"]);
    ui.press("G");
    for finding in news {
        ui.send(finding);
        assert!(ui.request().is_none());
    }
    ui.hides("Searching");
    ui.shows(&["▶", "alpha"]);
    ui.shows(&["›", "beta"]);
}

#[test]
fn esc_cancels_and_late_news_is_dropped() {
    let (mut ui, news, _folder) = opening(&[("alpha.prg", &tone(0x2000))]);
    ui.press("\x1b");
    news.into_iter().for_each(|event| ui.send(event));
    ui.shows(&["Search cancelled"]);
    ui.hides("alpha");
}

#[test]
fn nothing_found_comes_with_its_cause() {
    let (mut ui, news, _folder) = opening(&[("jam.prg", &JAM)]);
    for finding in news {
        ui.send(finding);
    }
    ui.shows(&["Nothing found"]);
    ui.shows(&["$080D"]);
    ui.press("jn\nswe <>");
    assert!(ui.request().is_none());
}

#[test]
fn a_sid_offers_the_deeper_search_once_and_plays_on() {
    let folder = tempfile::tempdir().unwrap();
    let file = Psid::tone(0x2000).save(folder.path(), "tone.sid");
    let album =
        sidetrack::internals::files::open(&[file], &InputOptions::default(), &Default::default())
            .albums
            .remove(0);
    let mut ui = Harness::of(album);
    ui.shows(&["s search for more"]);
    ui.press("\ns");
    ui.shows(&["Searching tone.sid"]);
    for finding in ui.reports() {
        ui.send(finding);
    }
    ui.shows(&["nothing was found"]);
    ui.shows(&["▶", "Test"]);
    ui.press("\x1b");
    ui.hides("s search for more");
}
