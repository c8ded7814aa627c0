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
