//! Notes, scopes, the piano roll and the registers, from tunes that really play.

use sidetrack::internals::album::Tune;
use sidetrack::internals::analysis::Ending;
use sidetrack::internals::hardware::{Hardware, SidChip, SidModel};
use sidetrack::internals::time::{Seconds, Standard};
use sidetrack::internals::tui::{TuneId, UiEvent};

use crate::common::{Psid, sid_writes, vic20};
use crate::harness::{Harness, game, tune_of};

/// 440 Hz × 2²⁴ / 1,022,727 Hz.
const NTSC_A4: u16 = 7218;

fn playing(tune: Tune, keys: &str, seconds: f64) -> Harness {
    let mut album = game();
    album.tunes = vec![Tune {
        standard: Standard::Ntsc,
        ..tune
    }];
    let mut ui = Harness::of(album);
    ui.press(keys);
    ui.press("\n");
    ui.listen(seconds);
    ui
}

fn concert_a(keys: &str, seconds: f64) -> Harness {
    playing(tune_of(&Psid::tone(NTSC_A4)), keys, seconds)
}

/// The place of each cell that has dots in it.
fn dots(ui: &Harness) -> Vec<(usize, usize)> {
    let cells = ui.cells();
    let is_dots = |symbol: &str| ("\u{2801}"..="\u{28FF}").contains(&symbol);
    let dotted = cells
        .content
        .iter()
        .enumerate()
        .filter(|(_, cell)| is_dots(cell.symbol()));
    dotted.map(|(index, _)| (index % 80, index / 80)).collect()
}

#[test]
fn under_pal_an_ntsc_note_keeps_its_name_and_is_65_cents_flat() {
    concert_a("", 0.2).shows(&["1 A4", "+0¢"]);
    for keys in ["p", "Pp"] {
        let ui = concert_a(keys, 0.2);
        ui.shows(&["1 A4", "-65¢"]);
        ui.hides("1 G#4");
    }
}

#[test]
fn both_clocks_have_a_frequency_and_a_length() {
    let mut ui = concert_a("", 0.2);
    ui.shows(&["A4", "423.9 Hz", "440.0 Hz"]);
    for (standard, seconds) in [(Standard::Pal, 12.0), (Standard::Ntsc, 10.0)] {
        let ending = Ending::Loops {
            intro: Seconds(0.0),
            period: Seconds(seconds),
        };
        ui.send(UiEvent::Measured(TuneId(1), standard, Ok(ending)));
    }
    ui.shows(&["Length", "0:12.0     0:10.0"]);
    ui.shows(&["♪", "0:10.0 ∞"]);
    ui.shows(&["0:10.0 + fade"]);
}

#[test]
fn a_voice_shows_its_waveform_its_envelope_and_that_it_is_muted() {
    let mut ui = concert_a("", 0.2);
    ui.shows(&["sawtooth"]);
    ui.shows(&["■■■■■■"]);
    ui.press("1");
    ui.shows(&["1 muted"]);
}

#[test]
fn the_scope_of_a_held_note_stands_still() {
    let still = dots(&concert_a("", 0.2));
    assert!((11..14).all(|row| still.iter().any(|&(_, y)| y == row)));
    for seconds in [0.205, 0.21, 0.215, 0.33] {
        let moved = dots(&concert_a("", seconds));
        let strays = moved.iter().filter(|dot| !still.contains(dot)).count();
        assert!(strays <= 2, "{strays} cells moved by {seconds} s");
    }
}

#[test]
fn the_roll_draws_a_held_note_as_a_line_that_grows() {
    let ui = concert_a("v", 2.0);
    let line = dots(&ui);
    assert_eq!(line.len(), 20);
    let row_of = |name| {
        ui.screen()
            .lines()
            .position(|line| line.contains(name))
            .unwrap()
    };
    assert!(line.iter().all(|&(_, y)| y == line[0].1));
    assert!((row_of("│ C5")..row_of("│ C4")).contains(&line[0].1));
}

#[test]
fn the_registers_are_those_that_were_written() {
    let writes = [
        (7, 0x34),
        (8, 0x12),
        (9, 0xBC),
        (10, 0x0A),
        (11, 0x40),
        (12, 0x56),
        (13, 0x78),
        (21, 7),
        (22, 0x80),
        (23, 0xC2),
        (24, 0x59),
    ];
    let ui = playing(tune_of(&Psid::new(&sid_writes(&writes), &[])), "vv", 0.1);
    ui.shows(&["2      1234  ABC    40    5678  00"]);
    ui.shows(&["Filt -2- L-H  Cut 407  Res C  Vol 9"]);
}

#[test]
fn every_chip_of_three_is_shown() {
    let [low, high] = NTSC_A4.to_le_bytes();
    let on_third_chip = [(0x40, low), (0x41, high), (0x46, 0xF0), (0x44, 0x11)];
    let mut tune = tune_of(&Psid::new(&sid_writes(&on_third_chip), &[]));
    let mut sids = tune.hardware.sids().to_vec();
    sids.extend([0xD420, 0xD440].map(|address| SidChip {
        address,
        ..SidChip::built_in(SidModel::Mos6581)
    }));
    tune.hardware = Hardware::C64(sids);
    let mut ui = playing(tune, "", 0.2);
    ui.shows(&["SID 1", "SID 2", "SID 3"]);
    ui.shows(&["1 A4"]);
    ui.press("vv\t");
    ui.shows(&["$D420"]);
    ui.shows(&["$D440"]);
}

#[test]
fn tab_gives_the_view_the_whole_screen_until_the_list_is_wanted() {
    let mut ui = Harness::game();
    for back in ["\t", "\x1b", "j"] {
        ui.press("\t");
        ui.hides("Fanfare");
        ui.shows(&["Scopes · Overture"]);
        ui.shows(&["NTSC 6581"]);
        ui.press(back);
        ui.shows(&["Fanfare"]);
    }
}

#[test]
fn a_larger_terminal_has_more_views() {
    let mut ui = Harness::game();
    ui.resize(120, 38);
    ui.shows(&["Scopes"]);
    ui.shows(&["Spectrum"]);
    ui.resize(200, 55);
    ui.shows(&["Spectrum", "Piano roll"]);
}

#[test]
fn a_vic_20_has_its_own_voices_registers_and_figures() {
    let pokes = [(vic20::VOLUME, 15, 0.0), (vic20::SOPRANO, 219, 5.0)];
    let playing = |keys| playing(vic20::poked(Standard::Ntsc, &pokes), keys, 0.2);
    let mut ui = playing("");
    ui.shows(&["PAL is 139 cents sharp"]);
    ui.shows(&["3 A4", "+15¢"]);
    ui.shows(&["6560 of the VIC-20"]);
    ui.hides("sampled");
    ui.press("vvc");
    ui.shows(&["soprano", "36876,219"]);
    ui.shows(&["no SID"]);
    playing("p").shows(&["3 A4", "+155¢"]);
}

#[test]
fn the_tallest_bar_of_the_spectrum_is_at_the_note() {
    let mut tone = Psid::tone(NTSC_A4);
    tone.init.extend(sid_writes(&[(4, 0x11)]));
    let cells = playing(tune_of(&tone), "vvv\t", 0.5).cells();
    let height = |x: u16| (1..19).filter(|&y| cells[(x, y)].symbol() == "█").count();
    let tallest = (2..78).max_by_key(|&x| height(x)).unwrap();
    // 76 columns span 40 Hz to 16 kHz.
    let expected = 2.0 + 76.0 * (440.0f64 / 40.0).ln() / 400f64.ln();
    assert!((f64::from(tallest) - expected).abs() < 2.0, "{tallest}");
}

#[test]
fn samples_get_a_lane_only_in_a_tune_that_plays_them() {
    concert_a("", 0.2).hides("sampled");
    // LDY #20, DEY, BNE
    let step = |volume| {
        [
            &sid_writes(&[(24, volume)])[..],
            &[0xA0, 20, 0x88, 0xD0, 0xFD],
        ]
        .concat()
    };
    let play = [step(0), step(15)].concat().repeat(10);
    playing(tune_of(&Psid::new(&[], &play)), "", 0.2).shows(&["4 · sampled"]);
}
