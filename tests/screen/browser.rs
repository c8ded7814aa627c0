//! The file browser, on real folders, with its tasks done in place of its threads.

use std::fs;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use sidetrack::internals::tui::UiEvent;
use tempfile::TempDir;

use crate::common::Psid;
use crate::harness::{Harness, game};

/// A player whose album came from a small collection, with the browser open on it.
fn browsing() -> (Harness, TempDir) {
    let root = tempfile::tempdir().unwrap();
    let path = |name: &str| root.path().join(name);
    for folder in ["DOCUMENTS", "Hubbard/Early"] {
        fs::create_dir_all(path(folder)).unwrap();
    }
    let stil = "/one.sid\n  TITLE: Greensleeves\nCOMMENT: Written in a night.\n";
    fs::write(path("DOCUMENTS/STIL.txt"), stil).unwrap();
    let md5 = md5::compute(Psid::tone(0x2000).titled(b"First song").bytes());
    fs::write(path("DOCUMENTS/Songlengths.md5"), format!("{md5:x}=4:56")).unwrap();
    fs::write(path("bad.sid"), "Dear diary").unwrap();
    let tunes = [
        ("Hubbard/Early/Deep_Cut.sid", "Buried"),
        ("one.sid", "First song"),
        ("two.TXT", "Second song"),
    ];
    for (name, title) in tunes {
        let psid = Psid::tone(0x2000).titled(title.as_bytes());
        psid.save(root.path(), name);
    }
    let mut album = game();
    album.files = vec![path("game.sid")];
    let mut ui = Harness::of(album);
    ui.type_slowly("o");
    (ui, root)
}

#[test]
fn folders_are_entered_and_left_one_at_a_time() {
    let (mut ui, _root) = browsing();
    assert!(!ui.screen().contains("Early"));
    ui.type_slowly("j\n");
    ui.shows(&["›", "Early/"]);
    ui.type_slowly("h");
    ui.shows(&["›", "Hubbard/"]);
}

#[test]
fn a_file_of_any_name_replaces_the_album_and_plays() {
    let (mut ui, _root) = browsing();
    ui.type_slowly("G\n");
    assert!(ui.request().is_some());
    ui.shows(&["Second song"]);
    assert!(!ui.screen().contains("Overture"));
}

#[test]
fn notes_and_a_listed_length_are_shown_before_any_measuring() {
    let (mut ui, _root) = browsing();
    ui.type_slowly("Gk\n");
    ui.shows(&["First song", "4:56"]);
    ui.shows(&["Based on Greensleeves"]);
    ui.shows(&["Written in a night."]);
}

#[test]
fn a_bad_file_gives_a_message_and_the_player_goes_on() {
    let (mut ui, _root) = browsing();
    ui.type_slowly("o\nojj\n");
    ui.shows(&["bad.sid: not a"]);
    assert_eq!(ui.commands().count(), 0);
    ui.type_slowly("o");
    ui.shows(&["▶", "Overture"]);
}

#[test]
fn marked_files_or_a_whole_folder_open_together() {
    for keys in ["Gk  \n", "a"] {
        let (mut ui, _root) = browsing();
        ui.type_slowly(keys);
        ui.shows(&["First song"]);
        ui.shows(&["Second song"]);
        assert!(!ui.screen().contains("bad.sid"));
    }
}

#[test]
fn a_search_finds_words_anywhere_in_a_path_below() {
    let (mut ui, _root) = browsing();
    ui.type_slowly("/cut HUBB");
    ui.shows(&["›", "Buried"]);
    ui.shows(&["Search", "cut HUBB"]);
    ui.shows(&["Deep_Cut.sid", "1 of 9"]);
    ui.type_slowly("\n");
    ui.shows(&["Buried"]);
}

#[test]
fn an_opening_that_was_given_up_changes_nothing() {
    let (mut ui, _root) = browsing();
    ui.press("G\n");
    ui.send(UiEvent::Key(KeyEvent::from(KeyCode::Esc)));
    ui.work();
    ui.shows(&["Overture"]);
}

#[test]
fn a_click_picks_and_a_second_opens() {
    let (mut ui, _root) = browsing();
    let row = ui
        .screen()
        .lines()
        .position(|line| line.contains("one.sid"));
    for plays in [false, true] {
        ui.send(UiEvent::Mouse(MouseEvent {
            kind: MouseEventKind::Down(MouseButton::Left),
            column: 5,
            row: row.unwrap() as u16,
            modifiers: KeyModifiers::NONE,
        }));
        ui.work();
        assert_eq!(ui.request().is_some(), plays);
    }
    ui.shows(&["First song"]);
}

#[cfg(unix)]
#[test]
fn looping_links_escape_codes_and_tiny_screens_do_no_harm() {
    let (mut ui, root) = browsing();
    std::os::unix::fs::symlink(root.path(), root.path().join("Hubbard/loop")).unwrap();
    fs::write(root.path().join("Hubbard/\x1b[2Jcut"), "").unwrap();
    ui.type_slowly("/cut");
    for (width, height) in [(1, 1), (20, 5), (80, 24)] {
        ui.resize(width, height);
        assert!(!ui.screen().contains('\x1b'));
    }
    ui.shows(&["�[2Jcut"]);
    ui.shows(&["2 of 10 "]);
}

#[test]
fn a_search_from_the_list_covers_the_collection_and_says_when_it_has_nothing() {
    let (mut ui, _root) = browsing();
    ui.type_slowly("j\n\x1bSgrensleeves");
    ui.shows(&["›", "First song", "4:56"]);
    ui.type_slowly(" polka");
    ui.shows(&["Nothing in"]);
    ui.type_slowly("\x1b");
    ui.shows(&["Overture"]);
}

#[test]
fn adding_to_the_queue_leaves_the_music_on_and_later_openings_add_too() {
    let (mut ui, _root) = browsing();
    ui.type_slowly("o\noje");
    assert_eq!(ui.commands().count(), 0);
    ui.shows(&["Added Buried"]);
    ui.shows(&["▶ Overture"]);
    ui.type_slowly("G\n");
    assert_eq!(ui.started(), Some("Second song"));
    ui.shows(&["Queue · 3 albums"]);
    ui.type_slowly("kd");
    ui.shows(&["Queue · 2 albums"]);
    ui.type_slowly("D");
    ui.shows(&["1 of 1 "]);
}

#[test]
fn files_stand_in_the_queue_as_they_were_added_whichever_opens_first() {
    for order in [[2, 1, 0], [1, 2, 0], [2, 0, 1], [1, 0, 2]] {
        let (mut ui, _root) = browsing();
        let mut reports = ["je", "je", "e"].map(|keys| {
            ui.press(keys);
            ui.reports()
        });
        for index in order {
            reports[index].drain(..).for_each(|report| ui.send(report));
        }
        let entries = ui.app.session().unwrap().entries;
        let names = entries
            .iter()
            .map(|entry| entry.paths[0].file_name().unwrap());
        let expected = ["game.sid", "Deep_Cut.sid", "one.sid", "two.TXT"];
        assert_eq!(Vec::from_iter(names), expected, "{order:?}");
    }
}
