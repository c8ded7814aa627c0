//! `config.toml`, and playlists as inputs.

use std::fs;

use crate::harness::{Scratch, album};

fn configured(text: &str) -> Scratch {
    let scratch = Scratch::with(&album(3));
    fs::create_dir_all(scratch.path("config/sidetrack")).unwrap();
    fs::write(scratch.path("config/sidetrack/config.toml"), text).unwrap();
    scratch
}

#[test]
fn the_file_gives_defaults_that_the_command_line_overrules() {
    let text = "\u{FEFF}version = 1\r\nClock = 'NTSC'\r\nrate = 8000\r\nformat = ['flac', 'midi']\r\n\
        output = 'mine'\r\nmute = [1, 2]\r\nraw = true\r\nlength = 9\r\n[export]\r\nlength = 0.5\r\n";
    let scratch = configured(text);
    assert_eq!(scratch.list("tune.sid")[0]["clock"], "ntsc");
    assert_eq!(scratch.list("tune.sid --clock auto")[0]["clock"], "pal");
    let wav = scratch.wav("tune.sid -t 1");
    assert_eq!((wav.spec.sample_rate, wav.seconds()), (8000, 0.5));
    let written = scratch.run("export tune.sid -t 1 --mute 3", 0).text();
    assert!(
        written.starts_with("mine/") && written.contains(".flac") && written.contains(".mid"),
        "{written}"
    );
    scratch.run("compare tune.sid", 0);
}

#[test]
fn a_mistake_is_named_by_its_line() {
    for (line, cause) in [
        ("clok = 'pal'", "did you mean `clock`"),
        ("clock = 'secam'", "auto, pal, ntsc"),
        ("rate = 12", "8000"),
        ("mono = 'perhaps'", "true, false"),
        ("loops = [1, 2]", "one value"),
        ("hvsc = C64Music", "quoted"),
        ("version = 2", "up to 1"),
    ] {
        let scratch = configured(&format!("# Mine\n\n{line}\n"));
        scratch
            .run("list tune.sid", 2)
            .says(&["config.toml: line 3", cause])
            .in_one_line();
        scratch.run("--help", 0);
    }
}

#[test]
fn a_playlist_gives_its_files_and_picks_in_its_own_order() {
    let scratch = Scratch::with(&album(3));
    fs::create_dir(scratch.path("lists")).unwrap();
    scratch.add("lists/é b.sid", &album(1).titled(b"Other"));
    let lines: [&[u8]; 8] = [
        b"#EXTM3U",
        b"#SIDETRACK:tune=3",
        b"../tune.sid",
        b"",
        b"#EXTINF:1,Other",
        b"\xE9 b.sid ",
        b"#sidetrack:tune=1",
        b"..\\tune.sid",
    ];
    fs::write(scratch.path("lists/mine.M3U"), lines.join(&b"\r\n"[..])).unwrap();
    let names: Vec<_> = scratch
        .list("lists/mine.M3U")
        .iter()
        .map(|tune| tune["name"].clone())
        .collect();
    assert_eq!(names, ["Test #3", "Other", "Test #1"]);

    fs::write(
        scratch.path("bad.m3u8"),
        "gone.sid\n#SIDETRACK:tune=9\ntune.sid\nlists/%C3%A9%20b.sid",
    )
    .unwrap();
    let run = scratch.run("list bad.m3u8", 1);
    assert!(
        run.says(&["gone.sid", "no tune 9"])
            .text()
            .contains("Other")
    );
}

#[test]
fn there_is_nothing_to_resume_at_first() {
    Scratch::new()
        .run("--resume", 1)
        .says(&["nothing to resume"]);
}

#[test]
fn lists_exports_and_rips_follow_a_profiles_changes() {
    let scratch = Scratch::with(&album(3));
    let profile = "format = 1\ntitle = 'Test'\n[aliases]\n2 = ['Second Best']\n\
        [album]\ntitle = 'Mine'\nauthor = 'Me'\nhidden = ['1']\norder = ['3', '2']\n";
    fs::write(scratch.path("mine.toml"), profile).unwrap();
    let ids = |options: &str| {
        Vec::from_iter(
            scratch
                .list(&format!("tune.sid --profile mine.toml {options}"))
                .iter()
                .map(|tune| tune["id"].clone()),
        )
    };
    assert_eq!(ids(""), ["3", "2"]);
    assert_eq!(ids("--all"), ["1", "3", "2"]);
    assert_eq!(ids("-t second-best"), ["2"]);
    assert!(
        scratch
            .run("list tune.sid --profile mine.toml --all", 0)
            .text()
            .contains("hidden")
    );
    let written = scratch.run("export tune.sid --profile mine.toml", 0).text();
    assert!(
        written.starts_with("exports/Mine/01 Test 3") && !written.contains("Test 1"),
        "{written}"
    );
    scratch.run("export tune.sid --profile mine.toml -o rip.sid", 0);
    let ripped = scratch.list("rip.sid");
    assert!(
        ripped.len() == 2 && ripped[0]["album"] == "Mine" && ripped[0]["author"] == "Me",
        "{ripped:?}"
    );
}

#[test]
#[ignore = "needs ../shared"]
fn shared_world_games_anthems_answer_to_their_countries_other_names() {
    let scratch =
        Scratch::with_shared(&["GAMES/S-Z/World_Games.sid", "GAMES/S-Z/Summer_Games.sid"]);
    let names: Vec<_> = scratch
        .list("World_Games.sid -t usa,UK,ussr")
        .iter()
        .map(|tune| tune["name"].clone())
        .collect();
    assert_eq!(names, ["United States", "Great Britain", "Soviet Union"]);
}
