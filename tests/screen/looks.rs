//! What is drawn.

use ratatui::style::Color;
use sidetrack::tui::Theme;

use crate::harness::{Harness, game};

#[test]
fn the_first_screen_has_the_parts_the_clock_and_the_chip() {
    let ui = Harness::game();
    for line in [
        &["Test Games"][..],
        &["Race ─"],
        &["2", "Pistol"],
        &["Tempo", "[NTSC]"],
        &["Chip", "[6581]"],
    ] {
        ui.shows(line);
    }
}

#[test]
fn the_list_scrolls_to_its_ends() {
    let mut ui = Harness::game();
    ui.press("Gj");
    ui.shows(&["› 34", "Country 30"]);
    ui.press("gk");
    ui.shows(&["Title ─"]);
}

#[test]
fn help_fits_80_by_24() {
    let mut ui = Harness::game();
    ui.press("?");
    ui.shows(&["p changes tempo too, or not"]);
    ui.shows(&["mute a voice; 4 is samples"]);
}

#[test]
fn any_size_can_be_drawn_with_any_popup() {
    let mut ui = Harness::game();
    for keys in ["G\nw", "?", "!"] {
        ui.press(keys);
        for width in [0, 1, 2, 3, 20, 31, 72, 300] {
            for height in [0, 1, 2, 3, 5, 18, 90] {
                ui.resize(width, height);
                assert_eq!(ui.cells().content.len(), usize::from(width * height));
            }
        }
    }
}

#[test]
fn a_narrow_terminal_still_names_the_clock_and_chip() {
    let mut ui = Harness::game();
    ui.resize(40, 10);
    ui.shows(&["NTSC 6581"]);
}

#[test]
fn the_plain_theme_has_no_colour_and_the_same_text() {
    let (mut plain, mut coloured) = (Harness::new(game(), Theme::new(false)), Harness::game());
    plain.press("\nj1");
    coloured.press("\nj1");
    assert!(
        plain
            .cells()
            .content
            .iter()
            .all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset))
    );
    assert_eq!(plain.screen(), coloured.screen());
}

#[test]
fn escape_codes_in_names_stay_text() {
    let mut album = game();
    album.title = "A\x1b[2J".into();
    album.tunes[0].name = "B\x1b]0;\x07".into();
    let ui = Harness::new(album, Theme::new(true));
    ui.shows(&["A�[2J"]);
    ui.shows(&["B�]0;�"]);
}
