//! What keys and news do.

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use sidetrack::internals::analysis::Ending;
use sidetrack::internals::analysis::score::{Beat, Meter};
use sidetrack::internals::control::Progress;
use sidetrack::internals::encode::Format;
use sidetrack::internals::player::{DeviceError, PlayerCommand, PlayerEvent};
use sidetrack::internals::time::Seconds;
use sidetrack::internals::time::Standard::{self, Ntsc, Pal};
use sidetrack::internals::tui::{ExportSummary, TuneId, UiEffect, UiEvent};

use crate::harness::Harness;

fn tempo_and_pitch(ui: &Harness) -> Option<(Standard, Standard)> {
    ui.commands().find_map(|command| match command {
        PlayerCommand::Render(rendition) => Some((rendition.standard, rendition.pitch)),
        _ => None,
    })
}

#[test]
fn enter_plays_and_space_pauses() {
    let mut ui = Harness::game();
    ui.press("jjj\n");
    assert_eq!(ui.request().unwrap().tune.name, "Fanfare");
    ui.shows(&["▶", "Fanfare"]);
    ui.press(" ");
    assert!(matches!(
        ui.commands().next(),
        Some(PlayerCommand::Pause(true))
    ));
    ui.shows(&["Paused"]);
}

#[test]
fn music_runs_on_past_effects_and_an_effect_plays_once() {
    let mut ui = Harness::game();
    ui.press("\n");
    ui.finish();
    assert_eq!(ui.request().unwrap().tune.name, "Fanfare");
    ui.press("k\n");
    assert_eq!(ui.request().unwrap().tune.name, "Cheer");
    ui.finish();
    assert!(ui.request().is_none());
}

#[test]
fn the_end_of_an_earlier_playing_does_not_stop_a_restart() {
    let mut ui = Harness::game();
    ui.press("\n");
    let earlier = ui.request().unwrap().id;
    ui.press("\n");
    ui.hear(PlayerEvent::Finished(earlier));
    ui.shows(&["▶", "Overture"]);
}

#[test]
fn p_changes_the_pitch_alone_until_told_otherwise() {
    let mut ui = Harness::game();
    ui.press("\np");
    assert_eq!(tempo_and_pitch(&ui), Some((Ntsc, Pal)));
    ui.shows(&["PAL ●━○ NTSC"]);
    ui.shows(&["65 cents flat · written for NTSC"]);
    ui.shows(&["overridden: PAL pitch"]);
    ui.press("pPp");
    assert_eq!(tempo_and_pitch(&ui), Some((Pal, Pal)));
    ui.shows(&["pitch only ○━● and tempo"]);
    ui.shows(&["overridden: PAL ·"]);
    ui.press("p");
    ui.hides("overridden");
}

#[test]
fn a_late_length_reaches_the_list_and_the_engine() {
    let mut ui = Harness::game();
    ui.press("\n");
    let ending = Ending::Ends {
        length: Seconds(33.6),
    };
    ui.send(UiEvent::Measured(TuneId(1), Ntsc, Ok(ending)));
    assert!(matches!(
        ui.commands().next(),
        Some(PlayerCommand::Limit(Ntsc, _))
    ));
    ui.shows(&["Overture", "0:33.6"]);
    ui.shows(&["Length", "0:33.6"]);
    ui.shows(&["▶ 0:00.0", "─ 0:33.6"]);
}

#[test]
fn m_exports_the_selected_tune_as_midi() {
    let mut ui = Harness::game();
    ui.press("jm");
    let [UiEffect::Export(order)] = &ui.effects[..] else {
        panic!("no export")
    };
    assert!(matches!(&order.tunes[..], [tune] if tune.name == "Pistol"));
    assert_eq!(order.format, Format::Midi);
}

#[test]
fn the_beat_is_asked_for_once_the_length_is_known_and_then_shown() {
    let mut ui = Harness::game();
    let key = TuneId(1);
    let length = Seconds(30.0);
    ui.send(UiEvent::Measured(key, Ntsc, Ok(Ending::Ends { length })));
    assert!(matches!(&ui.effects[..], [UiEffect::FindBeat(work, _)] if work.id == key));
    ui.press("r");
    assert!(ui.effects.is_empty());
    let meter = Meter { beats: 3, unit: 4 };
    let beat = Beat {
        bpm: 146.4,
        meter,
        is_guess: true,
    };
    ui.send(UiEvent::BeatFound(key, Ntsc, Some(beat)));
    ui.shows(&["Tempo", "~146 BPM 3/4"]);
}

#[test]
fn an_export_uses_the_pitch_that_is_playing_and_shows_its_whole_path() {
    let mut ui = Harness::game();
    ui.press("j\npw");
    let [UiEffect::Export(order)] = &ui.effects[..] else {
        panic!("no export")
    };
    let rendition = order.hardware.rendition(order.tunes[0].standard);
    assert_eq!((rendition.standard, rendition.pitch), (Ntsc, Pal));
    ui.send(UiEvent::ExportProgress(Progress {
        done: 2,
        total: 5,
        items: 0,
    }));
    ui.shows(&["Exporting", "40%"]);
    let path = format!("exports/{}/Pistol.wav", "x".repeat(90));
    ui.send(UiEvent::Exported(ExportSummary {
        written: vec![path.into()],
        ..Default::default()
    }));
    ui.shows(&["Wrote"]);
    ui.shows(&["Pistol.wav"]);
}

#[test]
fn a_key_release_does_nothing() {
    let mut ui = Harness::game();
    ui.press("j");
    let release = KeyEvent::new_with_kind(
        KeyCode::Char('j'),
        KeyModifiers::NONE,
        KeyEventKind::Release,
    );
    ui.send(UiEvent::Key(release));
    ui.shows(&["2 of 34"]);
}

#[test]
fn q_and_control_c_quit() {
    let mut ui = Harness::game();
    ui.press("q");
    assert!(matches!(ui.effects[..], [UiEffect::Quit]));
    ui.send(UiEvent::Key(KeyEvent::new(
        KeyCode::Char('c'),
        KeyModifiers::CONTROL,
    )));
    assert!(matches!(ui.effects[..], [UiEffect::Quit]));
}

#[test]
fn a_missing_device_is_one_notice_until_it_comes() {
    let mut ui = Harness::game();
    ui.hear(PlayerEvent::DeviceLost(DeviceError::Absent));
    ui.press("\n");
    assert!(ui.request().is_some());
    assert_eq!(ui.screen().matches("no sound device").count(), 1);
    ui.hear(PlayerEvent::DeviceFound);
    assert!(!ui.screen().contains("sound device"));
}

fn exported(ui: &Harness) -> (usize, Format) {
    let [UiEffect::Export(order)] = &ui.effects[..] else {
        panic!("no export")
    };
    (order.tunes.len(), order.format)
}

#[test]
fn e_follows_the_filter_and_every_format_is_offered() {
    let mut ui = Harness::game();
    ui.press("e");
    assert_eq!(exported(&ui), (34, Format::Wav));
    ui.shows(&["Exporting WAV", "E for FLAC"]);
    ui.press("/race\tE");
    for format in Format::ALL {
        ui.shows(&[&format!(".{}", format.extension())]);
    }
    ui.press("j\n");
    assert_eq!(exported(&ui), (3, Format::ALL[1]));
    ui.press("\x1be");
    assert_eq!(exported(&ui), (34, Format::ALL[1]));
}

#[test]
fn an_effect_is_fired_over_the_music() {
    let mut ui = Harness::game();
    ui.press("\njl");
    assert!(
        matches!(ui.commands().next(), Some(PlayerCommand::Layer(request)) if request.tune.name == "Pistol")
    );
    ui.shows(&["▶", "Overture"]);
}

#[test]
fn control_u_and_w_edit_wherever_text_is_typed() {
    for (opening, label) in [
        ("/", "/"),
        ("n", "Name: "),
        ("S", "Search: "),
        ("W", "as: "),
    ] {
        let mut ui = Harness::game();
        ui.press(&format!("{opening}old\x15one two \x17"));
        ui.shows(&[&format!("{label}one ▏")]);
    }
}

#[test]
fn the_help_is_that_of_the_mode_and_scrolls() {
    let mut ui = Harness::game();
    ui.press("?");
    ui.shows(&["Space", "pause"]);
    ui.shows(&["↓", "more"]);
    ui.press("G");
    ui.shows(&["Ctrl-Z", "suspend"]);
    ui.press("\x1bo?");
    ui.shows(&["Space", "mark"]);
    ui.hides("pause");
}

#[test]
fn braces_step_the_filter_and_back_to_the_tunes_own() {
    let mut ui = Harness::game();
    ui.press("\n{{");
    ui.shows(&["overridden: filter -0.2"]);
    ui.press("}}");
    assert!(matches!(
        ui.commands().next(),
        Some(PlayerCommand::Filter(None))
    ));
}
