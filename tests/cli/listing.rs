//! `sidetrack list`.

use serde_json::json;

use crate::harness::{Scratch, album, beep};

#[test]
fn json_marks_the_start_song_alone() {
    let scratch = Scratch::new();
    let mut bytes = album(3).bytes();
    // The header's start song, counted from 1.
    bytes[0x11] = 2;
    std::fs::write(scratch.path("tune.sid"), bytes).unwrap();
    let tunes = scratch.list("tune.sid");
    let marks: Vec<_> = tunes.iter().map(|tune| tune["default"] == true).collect();
    assert_eq!(marks, [false, true, false]);
}

#[test]
fn json_describes_each_subtune() {
    let tunes = Scratch::with(&album(3)).list("tune.sid");
    assert_eq!(tunes.len(), 3);
    for (key, value) in [
        ("number", json!(2)),
        ("id", json!("2")),
        ("album", json!("Test")),
        ("author", json!("Sidetrack")),
        ("kind", json!("music")),
        ("clock", json!("pal")),
        ("ending", json!("ends")),
        ("source", json!("header")),
    ] {
        assert_eq!(tunes[1][key], value, "{key}");
    }
    let seconds = tunes[1]["seconds"].as_f64().unwrap();
    assert!((0.6..1.5).contains(&seconds), "{seconds}");
}

#[test]
fn the_table_has_a_heading_for_each_album_and_a_row_for_each_tune() {
    let scratch = Scratch::with(&album(2));
    scratch.add("other.sid", &beep().titled(b"Other"));
    let text = scratch.run("list tune.sid other.sid", 0).text();
    let headings: Vec<_> = text.lines().filter(|line| line.contains('·')).collect();
    assert_eq!(
        headings,
        [
            "Test · Sidetrack · 2026 Sidetrack · PAL · 6581 · 2 tunes",
            "Other · Sidetrack · 2026 Sidetrack · PAL · 6581 · 1 tune",
        ]
    );
    assert_eq!(
        text.lines().filter(|line| line.ends_with("ends")).count(),
        3
    );
}

#[test]
#[ignore = "needs ../shared"]
fn shared_world_games_tunes_are_picked_by_kind_part_and_id() {
    let scratch =
        Scratch::with_shared(&["GAMES/S-Z/World_Games.sid", "GAMES/S-Z/Summer_Games.sid"]);
    let list = |selection: &str| {
        scratch.list(&format!(
            "World_Games.sid Summer_Games.sid --tune {selection}"
        ))
    };
    assert_eq!(list("1-").len(), 97);
    assert_eq!(list("Music").len(), 10);
    assert_eq!(list("anthem").len(), 20);
    assert!(list("SLALOM").iter().all(|tune| tune["part"] == "slalom"));
    let ids: Vec<_> = list("slalom/14,anthem/1")
        .iter()
        .map(|tune| tune["id"].clone())
        .collect();
    assert_eq!(ids, ["slalom/14", "anthem/1"]);
}
