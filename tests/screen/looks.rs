//! What is drawn.

use ratatui::style::Color;
use sidetrack::files::InputOptions;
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
fn the_built_in_game_is_named_and_shows_notes_when_played() {
    let mut found = sidetrack::files::open(&[], &InputOptions::default(), &Default::default());
    let mut ui = Harness::new(found.albums.remove(0), Theme::new(true));
    ui.shows(&["Branch Line", "written for PAL"]);
    ui.press("/ode joy\n");
    ui.listen(0.2);
    ui.shows(&["▶", "Ode to Joy"]);
    ui.shows(&["Hz", "65¢ apart"]);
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
fn any_size_can_be_drawn_and_clicked_with_any_popup_and_view() {
    for keys in ["", "w", "?", "!", "\t", "/c", "/nothing"] {
        for view in ["", "v", "vv"] {
            let mut ui = Harness::game();
            ui.press("G\n");
            ui.listen(0.1);
            ui.press(view);
            ui.press(keys);
            let sizes = [0, 1, 2, 3, 5, 20, 72]
                .map(|width| [0, 1, 2, 3, 5, 20, 60].map(|height| (width, height)));
            for (width, height) in sizes.into_iter().flatten().chain([(300, 90)]) {
                ui.resize(width, height);
                assert_eq!(ui.cells().content.len(), usize::from(width * height));
            }
            ui.resize(1, 1);
            ui.click(0, 0);
        }
    }
}

#[test]
fn a_long_name_takes_two_rows_until_there_is_room() {
    let mut album = game();
    album.tunes[1].name = "A pistol that is fired to start".into();
    let mut ui = Harness::new(album, Theme::new(true));
    ui.shows(&["2", "A pistol that is fired "]);
    ui.shows(&["│       to start"]);
    ui.resize(120, 40);
    ui.shows(&["A pistol that is fired to start"]);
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
    for ui in [&mut plain, &mut coloured] {
        ui.resize(120, 40);
        ui.press("\n");
        ui.listen(0.2);
        ui.press("j2");
    }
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

#[test]
fn a_tune_that_the_game_never_starts_is_marked_and_can_be_filtered_for() {
    let mut album = game();
    album.tunes[2].unused = true;
    let mut ui = Harness::new(album, Theme::new(true));
    ui.press("/unused");
    ui.shows(&["Cheer (unused)"]);
    ui.shows(&["1 of 1"]);
}
