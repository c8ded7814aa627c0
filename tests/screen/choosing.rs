//! Finding a tune: the filter, the mouse, and what plays next.

use crossterm::event::MouseEventKind;
use sidetrack::internals::analysis::Ending;
use sidetrack::internals::player::{PlayerCommand, PlayerEvent};
use sidetrack::internals::time::{Seconds, Standard};
use sidetrack::internals::tui::{TuneId, UiEvent};

use crate::harness::Harness;

#[test]
fn typed_words_match_in_any_case_and_order_and_enter_plays() {
    let mut ui = Harness::game();
    ui.press("/PIS race");
    ui.shows(&["1 of 1"]);
    ui.hides("Cheer");
    ui.press("\n");
    assert_eq!(ui.started(), Some("Pistol"));
    ui.press("\x1b");
    ui.shows(&["2 of 34"]);
}

#[test]
fn letters_are_not_commands_while_typing() {
    let mut ui = Harness::game();
    ui.press("/q");
    assert!(ui.effects.is_empty());
    ui.shows(&["No tune matches"]);
    ui.press("\x08");
    ui.shows(&["1 of 34"]);
}

#[test]
fn f_goes_through_the_kinds() {
    let mut ui = Harness::game();
    for line in [
        ["music", "of 2 "],
        ["anthems", "of 30"],
        ["effects", "of 2 "],
        ["loops", "of 34"],
    ] {
        ui.press("f");
        ui.shows(&line);
    }
}

#[test]
fn r_repeats_the_tune() {
    let mut ui = Harness::game();
    ui.press("r\n");
    ui.shows(&["repeat"]);
    ui.hear(PlayerEvent::Finished(ui.request().unwrap().id));
    assert_eq!(ui.started(), Some("Overture"));
}

#[test]
fn a_plays_as_the_cursor_moves() {
    let mut ui = Harness::game();
    ui.press("aj");
    assert_eq!(ui.started(), Some("Pistol"));
    ui.press("Gj");
    assert_eq!(ui.started(), None);
    ui.press("ak");
    assert_eq!(ui.started(), None);
}

#[test]
fn two_clicks_play_a_tune_even_on_the_last_row() {
    let mut ui = Harness::game();
    assert!(ui.screen().lines().nth(19).unwrap().contains("Country 12"));
    ui.click(10, 19);
    assert_eq!(ui.started(), None);
    ui.click(10, 19);
    assert_eq!(ui.started(), Some("Country 12"));
    ui.mouse(MouseEventKind::ScrollDown, 10, 5);
    ui.shows(&["›", "Country 13"]);
}

#[test]
fn a_click_in_the_middle_of_the_progress_line_seeks_there() {
    let mut ui = Harness::game();
    ui.press("\n");
    let ending = Ending::Ends {
        length: Seconds(100.0),
    };
    ui.send(UiEvent::Measured(TuneId(1), Standard::Ntsc, Ok(ending)));
    let screen = ui.screen();
    let line = screen.lines().nth(21).unwrap().chars();
    let bar: Vec<u16> = (0..)
        .zip(line)
        .filter(|&(_, cell)| cell == '─')
        .map(|(x, _)| x)
        .collect();
    ui.click(bar[bar.len() / 2], 21);
    let Some(PlayerCommand::SeekBy(offset)) = ui.commands().next() else {
        panic!("no seek")
    };
    assert!((offset.0 - 50.0).abs() < 2.0, "{offset}");
}

#[test]
fn brackets_go_from_part_to_part_and_take_the_music_along() {
    let mut ui = Harness::game();
    ui.press("]");
    assert_eq!(ui.started(), None);
    ui.shows(&["›", "Fanfare"]);
    ui.press("\n]");
    assert_eq!(ui.started(), Some("Country 1"));
    ui.press("jj[");
    assert_eq!(ui.started(), Some("Fanfare"));
    ui.press("G.");
    ui.shows(&["4 of 34"]);
}

#[test]
fn shuffle_plays_each_piece_of_music_once_and_can_go_back() {
    let mut ui = Harness::game();
    ui.press("z\n");
    let mut heard = Vec::new();
    while let Some(name) = ui.started() {
        heard.push(name.to_owned());
        ui.finish();
    }
    ui.press("<");
    assert_eq!(ui.started(), Some(heard[30].as_str()));
    let music = crate::harness::game()
        .tunes
        .into_iter()
        .filter(|tune| tune.kind != sidetrack::internals::album::Kind::Effect);
    let mut music: Vec<_> = music.map(|tune| tune.name).collect();
    assert_ne!(heard, music);
    heard.sort();
    music.sort();
    assert_eq!(heard, music);
}
