//! What keys and news do.

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use sidetrack::analysis::Ending;
use sidetrack::analysis::score::{Beat, Meter};
use sidetrack::encode::Format;
use sidetrack::player::{self, Command, DeviceError};
use sidetrack::time::Seconds;
use sidetrack::time::Standard::{self, Ntsc, Pal};
use sidetrack::tui::{Effect, Event, ExportReport, TuneKey};

use crate::harness::Harness;

fn tempo_and_pitch(ui: &Harness) -> Option<(Standard, Standard)> {
    ui.commands().find_map(|command| match command {
        Command::Render(rendition) => Some((rendition.standard, rendition.pitch)),
        _ => None,
    })
}

fn finish(ui: &mut Harness) {
    let take = ui.cue().unwrap().take;
    ui.hear(player::Event::Finished(take));
}

#[test]
fn enter_plays_and_space_pauses() {
    let mut ui = Harness::game();
    ui.press("jjj\n");
    assert_eq!(ui.cue().unwrap().tune.name, "Fanfare");
    ui.shows(&["▶", "Fanfare"]);
    ui.press(" ");
    assert!(matches!(ui.commands().next(), Some(Command::Pause(true))));
    ui.shows(&["Paused"]);
}

#[test]
fn music_runs_on_past_effects_and_an_effect_plays_once() {
    let mut ui = Harness::game();
    ui.press("\n");
    finish(&mut ui);
    assert_eq!(ui.cue().unwrap().tune.name, "Fanfare");
    ui.press("k\n");
    assert_eq!(ui.cue().unwrap().tune.name, "Cheer");
    finish(&mut ui);
    assert!(ui.cue().is_none());
}

#[test]
fn the_end_of_an_earlier_take_does_not_stop_a_restart() {
    let mut ui = Harness::game();
    ui.press("\n");
    let earlier = ui.cue().unwrap().take;
    ui.press("\n");
    ui.hear(player::Event::Finished(earlier));
    ui.shows(&["▶", "Overture"]);
}

#[test]
fn p_changes_the_pitch_alone_until_told_otherwise() {
    let mut ui = Harness::game();
    ui.press("\np");
    assert_eq!(tempo_and_pitch(&ui), Some((Ntsc, Pal)));
    ui.shows(&["Pitch", "[PAL]", "-65 cents"]);
    ui.shows(&["Tempo", "[NTSC]"]);
    ui.press("pPp");
    assert_eq!(tempo_and_pitch(&ui), Some((Pal, Pal)));
    ui.shows(&["Tempo", "[PAL]"]);
}

#[test]
fn a_late_length_reaches_the_list_and_the_engine() {
    let mut ui = Harness::game();
    ui.press("\n");
    let ending = Ending::Ends {
        length: Seconds(33.6),
    };
    ui.send(Event::Measured(
        TuneKey { album: 0, tune: 0 },
        Ntsc,
        Ok(ending),
    ));
    assert!(matches!(
        ui.commands().next(),
        Some(Command::Limit(Ntsc, _))
    ));
    ui.shows(&["Overture", "0:33.6"]);
    ui.shows(&["Length", "0:33.6", "ends"]);
    ui.shows(&["▶ 0:00.0", "─ 0:33.6"]);
}

#[test]
fn m_exports_the_selected_tune_as_midi() {
    let mut ui = Harness::game();
    ui.press("jm");
    let [Effect::Export(order)] = &ui.effects[..] else {
        panic!("no export")
    };
    assert!(matches!(order.tunes[..], [(1, _)]));
    assert_eq!(order.format, Some(Format::Midi));
}

#[test]
fn the_beat_is_asked_for_once_the_length_is_known_and_then_shown() {
    let mut ui = Harness::game();
    let key = TuneKey { album: 0, tune: 0 };
    let length = Seconds(30.0);
    ui.send(Event::Measured(key, Ntsc, Ok(Ending::Ends { length })));
    assert!(matches!(&ui.effects[..], [Effect::Count((work, _))] if work.key == key));
    ui.press("r");
    assert!(ui.effects.is_empty());
    let meter = Meter { beats: 3, unit: 4 };
    let beat = Beat {
        bpm: 146.4,
        meter,
        is_guess: true,
    };
    ui.send(Event::Counted(key, Ntsc, Some(beat)));
    ui.shows(&["Tempo", "~146 BPM 3/4"]);
}

#[test]
fn an_export_uses_the_pitch_that_is_playing_and_shows_its_whole_path() {
    let mut ui = Harness::game();
    ui.press("j\npw");
    let [Effect::Export(order)] = &ui.effects[..] else {
        panic!("no export")
    };
    let [(1, hardware)] = order.tunes[..] else {
        panic!("the wrong tunes")
    };
    let rendition = hardware.rendition(order.album.tunes[1].standard);
    assert_eq!((rendition.standard, rendition.pitch), (Ntsc, Pal));
    ui.send(Event::ExportProgress(0.4));
    ui.shows(&["Exporting", "40%"]);
    let path = format!("exports/{}/Pistol.wav", "x".repeat(90));
    ui.send(Event::Exported(ExportReport {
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
    ui.send(Event::Key(release));
    ui.shows(&["2 of 34"]);
}

#[test]
fn q_and_control_c_quit() {
    let mut ui = Harness::game();
    ui.press("q");
    assert!(matches!(ui.effects[..], [Effect::Quit]));
    ui.send(Event::Key(KeyEvent::new(
        KeyCode::Char('c'),
        KeyModifiers::CONTROL,
    )));
    assert!(matches!(ui.effects[..], [Effect::Quit]));
}

#[test]
fn a_missing_device_is_one_notice_until_it_comes() {
    let mut ui = Harness::game();
    ui.hear(player::Event::DeviceLost(DeviceError::Absent));
    ui.press("\n");
    assert!(ui.cue().is_some());
    assert_eq!(ui.screen().matches("no sound device").count(), 1);
    ui.hear(player::Event::DeviceFound);
    assert!(!ui.screen().contains("sound device"));
}
