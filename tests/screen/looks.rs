//! What is drawn.

use ratatui::style::Color;
use sidetrack::internals::files::InputOptions;
use sidetrack::internals::tui::{ColourDepth, Startup};

use crate::harness::{Harness, game};

#[test]
fn the_first_screen_has_the_parts_the_clock_and_the_chip() {
    let ui = Harness::game();
    for line in [
        &["Test Games"][..],
        &["Race ─"],
        &["2", "Pistol"],
        &["p", "PAL ○━● NTSC"],
        &["c 6581 ●━○ 8580"],
        &["In tune · PAL is 65 cents flat"],
    ] {
        ui.shows(line);
    }
}

#[test]
fn the_built_in_game_is_named_and_shows_notes_when_played() {
    let mut found =
        sidetrack::internals::files::open(&[], &InputOptions::default(), &Default::default());
    let mut ui = Harness::of(found.albums.remove(0));
    ui.shows(&["Branch Line"]);
    ui.press("/ode joy\n");
    ui.listen(0.2);
    ui.shows(&["▶", "Ode to Joy"]);
    ui.shows(&["NTSC is 65 cents sharp"]);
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
fn no_size_panics_with_any_popup_or_view() {
    for keys in [
        "", "w", "?", "!", "\t", "/c", "/nothing", "E", "o", "S", "n", "pT",
    ] {
        for view in ["", "v", "vv", "vvv"] {
            let mut ui = Harness::game();
            ui.press("G\n");
            ui.listen(0.1);
            ui.press(view);
            ui.press(keys);
            let sizes = [0, 1, 2, 3, 5, 20, 72]
                .map(|width| [0, 1, 2, 3, 5, 20, 60].map(|height| (width, height)));
            for (width, height) in sizes.into_iter().flatten().chain([(112, 34), (300, 90)]) {
                ui.resize(width, height);
                assert!(width < 72 || height < 20 || ui.screen().contains("0:00"));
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
    let mut ui = Harness::of(album);
    ui.shows(&["2", "A pistol that is  "]);
    ui.shows(&["│       fired to start"]);
    ui.resize(160, 40);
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
    let (mut plain, mut coloured) = (
        Harness::start(
            Startup::Albums(vec![game()].into(), None),
            ColourDepth::None,
        ),
        Harness::game(),
    );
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
    // Without colours, the two halves of a large letter's cell are one block.
    let text = |ui: &Harness| ui.screen().replace('█', "▀");
    assert_eq!(text(&plain), text(&coloured));
}

#[test]
fn escape_codes_in_names_stay_text() {
    let mut album = game();
    album.title = "A\x1b[2J".into();
    album.tunes[0].name = "B\x1b]0;\x07".into();
    let ui = Harness::of(album);
    ui.shows(&["A�[2J"]);
    ui.shows(&["B�]0;�"]);
}

#[test]
fn a_tune_that_the_game_never_starts_is_marked_and_can_be_filtered_for() {
    let mut album = game();
    album.tunes[2].unused = true;
    let mut ui = Harness::of(album);
    ui.press("/unused");
    ui.shows(&["Cheer (unused)"]);
    ui.shows(&["1 of 1"]);
}

#[test]
fn a_large_terminal_has_large_letters_and_a_dial_whose_needle_moves() {
    let mut ui = Harness::game();
    let ink = |ui: &Harness| ui.screen().matches(['▀', '▄', '█']).count();
    assert_eq!(ink(&ui), 0);
    ui.resize(120, 40);
    let large = ink(&ui);
    let dial = |ui: &Harness| {
        ui.screen()
            .lines()
            .take(12)
            .flat_map(str::chars)
            .filter(|dots| ('⠁'..='⣿').contains(dots))
            .collect::<String>()
    };
    let upright = dial(&ui);
    ui.press("p");
    assert_ne!(dial(&ui), upright);
    assert_eq!(
        ui.screen().matches("65").count() - ui.screen().matches("6581").count(),
        1
    );
    ui.resize(200, 55);
    assert!(ink(&ui) > 2 * large && large > 0);
}

#[test]
fn the_c64_theme_paints_every_cell_and_t_takes_it_off_again() {
    let mut ui = Harness::game();
    ui.press("T");
    assert!(
        ui.cells()
            .content
            .iter()
            .all(|cell| matches!(cell.bg, Color::Rgb(..)))
    );
    ui.press("T");
    assert!(
        ui.cells()
            .content
            .iter()
            .all(|cell| cell.bg == Color::Reset)
    );
}

#[test]
fn long_notes_say_that_there_is_more_and_scroll() {
    let mut album = game();
    album.tunes[0].documented.comments = (1..=40)
        .map(|line| format!("Remark {line}.\x1b[2J").into())
        .collect();
    let mut ui = Harness::of(album);
    ui.shows(&["↓ 37 more"]);
    ui.mouse(crossterm::event::MouseEventKind::ScrollDown, 5, 17);
    ui.shows(&["Remark 4.�[2J"]);
    ui.press("\t\tG");
    ui.shows(&["Remark 40."]);
    ui.shows(&["↑ 21 more"]);
    ui.press("\x1b");
    ui.shows(&["1 of 34"]);
}
