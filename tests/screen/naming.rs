//! Renaming and curating tunes, and the profiles that it saves.

use std::fs;
use std::path::{Path, PathBuf};

use crossterm::event::{KeyCode, KeyEvent};
use sidetrack::internals::album::Album;
use sidetrack::internals::files::InputOptions;
use sidetrack::internals::open::{DEMO, Found};
use sidetrack::internals::tui::UiEvent;
use tempfile::TempDir;

use crate::common::{Psid, sid_writes};
use crate::harness::Harness;

/// A game, and a data folder of its own.
struct Home {
    root: TempDir,
    options: InputOptions,
}

impl Home {
    fn with(game: &[u8]) -> Self {
        let root = tempfile::tempdir().unwrap();
        fs::write(root.path().join("game.sid"), game).unwrap();
        let options = InputOptions {
            saved: Some(root.path().join("data")),
            ..InputOptions::default()
        };
        Self { root, options }
    }

    fn of_two_subtunes(title: &[u8]) -> Self {
        let mut psid = Psid::tone(0x2000).titled(title);
        psid.subtunes = 2;
        Self::with(&psid.bytes())
    }

    fn open_with(&self, options: &InputOptions) -> Found {
        sidetrack::internals::files::open(
            &[self.root.path().join("game.sid")],
            options,
            &Default::default(),
        )
    }

    fn album(&self) -> Album {
        self.open_with(&self.options).albums.remove(0)
    }

    fn player(&self) -> Harness {
        let mut ui = Harness::of(self.album());
        ui.context.options = self.options.clone();
        ui
    }

    fn press(&self, ui: &mut Harness, keys: &str) {
        ui.press(keys);
        ui.work();
    }

    #[track_caller]
    fn only_profile(&self) -> PathBuf {
        let files = fs::read_dir(self.root.path().join("data")).unwrap();
        let [file] = Vec::from_iter(files).try_into().unwrap();
        file.unwrap().path()
    }
}

fn text(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn a_name_is_shown_at_once_and_changes_nothing_else_next_time() {
    for home in [Home::with(DEMO), Home::of_two_subtunes(b"../../con")] {
        let (mut expected, mut ui) = (home.album(), home.player());
        let name = r#"q "a" \ ''' [é] #"#;
        home.press(&mut ui, &format!("jn{name}\n"));
        ui.shows(&["›", name]);
        ui.shows(&["Saved in"]);
        expected.tunes[1].name = name.into();
        assert!(home.album() == expected);
        assert_eq!(home.only_profile().extension().unwrap(), "toml");
    }
}

#[test]
fn a_saved_profile_gets_the_permissions_of_any_new_file() {
    let home = Home::of_two_subtunes(b"Test");
    home.press(&mut home.player(), "nOther\n");
    let plain = fs::File::create(home.root.path().join("plain")).unwrap();
    let saved = home.only_profile().metadata().unwrap();
    assert_eq!(saved.permissions(), plain.metadata().unwrap().permissions());
}

#[test]
fn hiding_moving_and_the_albums_credits_are_there_the_next_day() {
    let home = Home::with(
        &Psid {
            subtunes: 4,
            ..Psid::tone(0x2000)
        }
        .bytes(),
    );
    let mut ui = home.player();
    ui.type_slowly("xGKKyNMine\nBMe\nC");
    ui.shows(&["4 ♪ Test #1 (hidden)"]);
    ui.shows(&["╭ Mine "]);
    let album = home.album();
    let listed = album.tunes.iter().map(|tune| {
        format!(
            "{} {} {} {} {}",
            tune.number, tune.id, tune.kind, tune.author, tune.standard
        )
    });
    assert_eq!(
        Vec::from_iter(listed),
        [
            "1 4 effect Me NTSC",
            "2 2 music Me NTSC",
            "3 3 music Me NTSC"
        ]
    );
    assert_eq!(album.title, "Mine");

    let mut ui = home.player();
    ui.hides("Test #1");
    ui.type_slowly("Xgx");
    assert_eq!(home.album().tunes[0].id, "1");
}

#[test]
fn hiding_that_is_undone_leaves_the_album_as_it_was() {
    let home = Home::with(DEMO);
    let before = home.album();
    home.player().type_slowly("xx");
    let found = home.open_with(&home.options);
    assert!(found.albums[0] == before && found.warnings.is_empty());
}

#[test]
fn the_editor_edits_and_esc_or_an_empty_name_saves_nothing() {
    let home = Home::of_two_subtunes(b"Test");
    let mut ui = home.player();
    for keys in ["nOther\x1b", "n \n", "n\n"] {
        home.press(&mut ui, keys);
        assert!(!home.root.path().join("data").exists());
    }
    ui.press("n\x08\x08end");
    for code in [KeyCode::Home, KeyCode::Delete] {
        ui.send(UiEvent::Key(KeyEvent::from(code)));
    }
    ui.press("B");
    ui.shows(&["Name: B▏est end"]);
    home.press(&mut ui, "\n");
    assert_eq!(home.album().tunes[0].name, "Best end");
}

#[test]
fn comments_and_hand_edits_are_kept() {
    let home = Home::of_two_subtunes(b"Test");
    let mut ui = home.player();
    home.press(&mut ui, "nOne\n");
    let path = home.only_profile();
    let edited = format!("# Mine\n{} # loud\n2   = 'Two'\n", text(&path).trim_end());
    fs::write(&path, &edited).unwrap();
    home.press(&mut ui, "nFirst\n");
    assert_eq!(text(&path), edited.replace("One", "First"));

    fs::write(&path, format!("\u{FEFF}{}", edited.replace('\n', "\r\n"))).unwrap();
    home.press(&mut ui, "nLast\n");
    let names = Vec::from_iter(home.album().tunes.into_iter().map(|tune| tune.name));
    assert_eq!(names, ["Last", "Two"]);
}

#[test]
fn a_damaged_profile_is_named_with_its_line_and_left_alone() {
    let home = Home::with(DEMO);
    home.press(&mut home.player(), "nMine\n");
    let path = home.only_profile();
    for damaged in [&b"format = 1\n\ntitle = \"Bra"[..], b"format = 1\n\n# \xE9"] {
        fs::write(&path, damaged).unwrap();
        let found = home.open_with(&home.options);
        assert_eq!(found.albums[0].tunes[0].name, "Title theme");
        assert!(
            found.warnings[0]
                .to_string()
                .starts_with(&format!("{}: line 3", path.display()))
        );
        let mut ui = home.player();
        home.press(&mut ui, "nOther\n");
        ui.shows(&["Not saved"]);
        ui.hides("Other");
        assert_eq!(fs::read(&path).unwrap(), damaged);
    }
    let unrelated = Home::of_two_subtunes(b"Test").open_with(&home.options);
    assert!(unrelated.warnings.is_empty());
}

#[test]
fn games_of_one_title_keep_their_own_names() {
    let (first, mut second) = (
        Home::of_two_subtunes(b"Test"),
        Home::with(&Psid::tone(9).bytes()),
    );
    second.options = first.options.clone();
    first.press(&mut first.player(), "nOne\n");
    second.press(&mut second.player(), "nTwo\n");
    assert_eq!(
        [first, second]
            .each_ref()
            .map(|it| it.album().tunes.remove(0).name),
        ["One", "Two"]
    );
}

#[test]
fn raw_ignores_a_saved_profile_and_a_given_one_comes_first() {
    let home = Home::of_two_subtunes(b"Test");
    home.press(&mut home.player(), "nSaved\n");
    let given = home.root.path().join("given.toml");
    fs::write(&given, text(&home.only_profile()).replace("Saved", "Given")).unwrap();
    for (raw, profile, name) in [(true, None, "Test #1"), (false, Some(given), "Given")] {
        let found = home.open_with(&InputOptions {
            open: sidetrack::internals::open::OpenOptions {
                raw,
                ..home.options.open.clone()
            },
            profile,
            ..home.options.clone()
        });
        assert_eq!(found.albums[0].tunes[0].name, name);
        assert!(found.warnings.is_empty());
    }
}

/// The header has one subtune, but init takes 0 and 1, and each plays a scale of its own.
fn hiding_a_tune(title: &[u8]) -> Vec<u8> {
    // CMP #2, BCC on, RTS; times 16, to $10F0; 0 to the count at $10F1.
    let mut init = vec![
        0xC9, 2, 0x90, 1, 0x60, 0x0A, 0x0A, 0x0A, 0x0A, 0x8D, 0xF0, 0x10,
    ];
    init.extend([0xA9, 0, 0x8D, 0xF1, 0x10]);
    init.extend(sid_writes(&[(24, 15), (5, 9), (6, 0xA0)]));
    // The notes are at $1080. The index is bits 3 to 6 of the count, and the tune's sixteen.
    init.resize(0x80, 0x60);
    init.extend(16..48);
    let mut play = vec![0xAD, 0xF1, 0x10, 0x4A, 0x4A, 0x4A, 0x29, 15];
    play.extend([0x0D, 0xF0, 0x10, 0xAA, 0xBD, 0x80, 0x10, 0x8D, 0x01, 0xD4]);
    // The gate is open while bit 2 of the count is clear.
    play.extend([0xAD, 0xF1, 0x10, 0x4A, 0x4A, 0x29, 1, 0x49, 0x21]);
    play.extend([0x8D, 0x04, 0xD4, 0xEE, 0xF1, 0x10]);
    Psid::new(&init, &play).titled(title).bytes()
}

#[test]
fn a_find_is_saved_with_its_recipe_for_its_own_file_alone() {
    let home = Home::with(&hiding_a_tune(b"Test"));
    let mut ui = home.player();
    home.press(&mut ui, "nEarlier\n");
    ui.press("\ns");
    ui.work();
    ui.shows(&["The search found 1 sound"]);
    ui.shows(&["▶", "Earlier"]);
    home.press(&mut ui, "jnHidden\n");

    let other = home.root.path().join("other.sid");
    fs::write(&other, hiding_a_tune(b"Other")).unwrap();
    let found = sidetrack::internals::files::open(
        &[home.root.path().join("game.sid"), other],
        &home.options,
        &Default::default(),
    );
    let tunes = found.albums.iter().flat_map(|album| &album.tunes);
    assert_eq!(
        Vec::from_iter(tunes.map(|it| &it.name)),
        ["Earlier", "Hidden", "Other"]
    );
    assert!(found.warnings.is_empty());

    let path = home.only_profile();
    fs::write(&path, text(&path).replace("crc32 = 0x", "crc32 = 0x0 }] #")).unwrap();
    assert!(
        home.open_with(&home.options).warnings[0]
            .to_string()
            .contains("matches none")
    );
}
