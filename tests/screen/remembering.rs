//! Collections, favourites, playlists and sessions, on real files.

use std::fs;
use std::path::PathBuf;

use sidetrack::internals::analysis::Ending;
use sidetrack::internals::files::user::UserFolders;
use sidetrack::internals::player::PlayerCommand;
use sidetrack::internals::time::{Seconds, Standard};
use sidetrack::internals::tui::{ColourDepth, Startup, TuneId, UiEvent};
use tempfile::TempDir;

use crate::common::Psid;
use crate::harness::Harness;

/// Two files of three subtunes each, and a user's folders.
struct Collection(TempDir);

impl Collection {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        for name in ["Alpha", "Beta"] {
            let psid = Psid {
                subtunes: 3,
                ..Psid::tone(0x2000).titled(name.as_bytes())
            };
            psid.save(root.path(), &format!("{name}.sid"));
        }
        Self(root)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn start(&self, startup: Startup) -> Harness {
        let mut ui = Harness::start(startup, ColourDepth::Full);
        let [config, data, cache] = ["config", "data", "cache"].map(|name| self.path(name));
        ui.context.user = Some(UserFolders {
            config,
            data,
            cache,
        });
        ui.work();
        ui
    }

    fn player(&self, names: &[&str]) -> Harness {
        self.start(Startup::Inputs(
            names.iter().map(|name| self.path(name)).collect(),
        ))
    }
}

#[test]
fn a_collection_plays_main_tunes_unless_asked_and_never_a_short_one() {
    let collection = Collection::new();
    let mut ui = collection.player(&["Alpha.sid", "Beta.sid"]);
    let second = Ok(Ending::Ends {
        length: Seconds(1.0),
    });
    ui.send(UiEvent::Measured(TuneId(2), Standard::Pal, second));
    ui.press("\n");
    ui.finish();
    assert_eq!(ui.started(), Some("Beta #1"));
    ui.press("Ag\n");
    ui.finish();
    assert_eq!(ui.started(), Some("Alpha #3"));
}

#[test]
fn two_players_keep_each_others_favourites() {
    let collection = Collection::new();
    let (mut one, mut other) = (
        collection.player(&["Alpha.sid"]),
        collection.player(&["Beta.sid"]),
    );
    one.type_slowly("j*j*");
    other.type_slowly("*");
    one.type_slowly("*");
    one.shows(&["2 ★", "Alpha #2"]);
    one.type_slowly("F");
    assert_eq!(one.started(), Some("Alpha #2"));
    one.shows(&["1 of 2 "]);
    one.finish();
    assert_eq!(one.started(), Some("Beta #1"));
}

#[test]
fn favourites_of_a_later_release_are_left_alone() {
    let collection = Collection::new();
    let (file, text) = (
        collection.path("data/favourites.m3u8"),
        "#SIDETRACK:format=2\nx\n",
    );
    fs::create_dir(collection.path("data")).unwrap();
    fs::write(&file, text).unwrap();
    let mut ui = collection.player(&["Alpha.sid"]);
    ui.type_slowly("*");
    ui.shows(&["format 2"]);
    assert_eq!(fs::read_to_string(file).unwrap(), text);
}

#[test]
fn the_filtered_list_is_saved_as_a_playlist_and_a_file_is_replaced_only_when_asked() {
    let collection = Collection::new();
    let file = collection.path("mine.m3u");
    fs::write(&file, "theirs").unwrap();
    let mut ui = collection.player(&["Beta.sid", "Alpha.sid"]);
    ui.type_slowly(&format!("/2\tW{}\n", file.display()));
    ui.shows(&["That file exists"]);
    assert_eq!(fs::read_to_string(&file).unwrap(), "theirs");
    ui.type_slowly("\n");
    assert!(
        fs::read_to_string(&file)
            .unwrap()
            .ends_with("\n#SIDETRACK:tune=2\nAlpha.sid\n")
    );
    let again = collection.player(&["mine.m3u"]);
    again.shows(&["›", "Beta #2"]);
    again.shows(&["1 of 2 "]);
}

#[test]
fn a_session_brings_back_the_queue_the_tune_the_place_and_the_volume() {
    let collection = Collection::new();
    let mut ui = collection.player(&["Alpha.sid", "Beta.sid"]);
    ui.press("--zG\n");
    ui.listen(1.5);
    let ui = collection.start(Startup::Session(ui.app.session().unwrap()));
    assert_eq!(ui.started(), Some("Beta #3"));
    assert!(
        ui.commands()
            .any(|command| matches!(command, PlayerCommand::SeekBy(Seconds(1.5))))
    );
    ui.shows(&["6 of 6"]);
    ui.shows(&["shuffle", "Volume 80%"]);
}
