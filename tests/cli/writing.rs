//! Files are whole, safely named, and never lose what was there.

use std::fs;
use std::io::Read;

use crate::common::{Psid, sid_writes};
use crate::harness::{A4, Run, Scratch, album, beep, on_call};

#[test]
fn a_file_that_exists_is_replaced_only_with_force() {
    let scratch = Scratch::with(&beep());
    for name in [
        "mine.wav",
        "mine.flac",
        "mine.mid",
        "mine.musicxml",
        "mine.tsv",
    ] {
        fs::write(scratch.path(name), "mine").unwrap();
        let run = scratch.run(&format!("export tune.sid --length 10:00:00 -o {name}"), 1);
        run.says(&[name, "--force"]).in_one_line();
        assert_eq!(scratch.read(name), b"mine");
        scratch.run(&format!("export tune.sid -o {name} --force"), 0);
        assert_ne!(scratch.read(name), b"mine");
    }
}

#[test]
fn a_failed_export_leaves_the_file_that_force_would_have_replaced() {
    let scratch = Scratch::with(&Psid {
        play: on_call(50, &[crate::harness::JAM]),
        ..Psid::tone(A4)
    });
    fs::write(scratch.path("mine.wav"), "mine").unwrap();
    scratch.run("export tune.sid --length 3 -o mine.wav --force", 1);
    assert_eq!(scratch.read("mine.wav"), b"mine");
    assert_eq!(scratch.outputs(), ["mine.wav"]);
}

#[test]
fn a_batch_run_again_writes_what_is_missing() {
    let scratch = Scratch::with(&album(3));
    scratch.run("export tune.sid --tune 2", 0);
    scratch
        .run("export tune.sid", 0)
        .says(&["2 of 3", "1 already there"]);
    assert_eq!(scratch.outputs().len(), 3);
}

#[test]
fn an_input_is_never_overwritten() {
    let scratch = Scratch::with(&beep());
    scratch.add("tune.wav", &beep());
    fs::write(scratch.path("unread.wav"), "mine").unwrap();
    scratch
        .run("export tune.wav -o ./tune.wav --force", 1)
        .says(&["is an input"]);
    scratch
        .run("export tune.sid unread.wav -o unread.wav --force", 1)
        .says(&["is an input"]);
    scratch.run("export tune.sid -o tune.sid --force", 1);
    assert_eq!(scratch.read("tune.wav"), beep().bytes());
    assert_eq!(scratch.read("tune.sid"), beep().bytes());
    assert_eq!(scratch.read("unread.wav"), b"mine");
}

#[test]
fn an_input_below_the_output_folder_is_never_overwritten() {
    let scratch = Scratch::new();
    fs::create_dir_all(scratch.path("k/Test")).unwrap();
    let other = beep().titled(b"Other");
    scratch.add("k/Test.sid", &beep());
    scratch.add("k/Test/01 Test.sid", &other);
    for command in [
        "export k -f sid -o k --force",
        "export k -t test -o k/Test/other.sid --force",
    ] {
        scratch.add("k/Test/other.sid", &other);
        scratch.run(command, 1).says(&["is an input"]);
        assert_eq!(scratch.read("k/Test/01 Test.sid"), other.bytes());
        assert_eq!(scratch.read("k/Test/other.sid"), other.bytes());
    }
}

#[test]
fn a_type_of_file_that_is_not_written_makes_no_folder() {
    let scratch = Scratch::with(&beep());
    for name in ["x.mp4", "x.opus", "x.M4A", "x.3gp"] {
        let run = scratch.run(&format!("export tune.sid -o {name}"), 2);
        run.says(&[name, ".wav"]);
        assert!(!scratch.path(name).exists());
    }
    for folder in ["take.2", "my.music/", "my.music"] {
        scratch.run(&format!("export tune.sid -o {folder}"), 0);
        assert!(scratch.path(folder).is_dir());
    }
}

#[test]
fn the_files_of_a_format_that_works_are_listed_and_counted() {
    let scratch = Scratch::with(&album(2));
    let run = scratch.run("export tune.sid -f wav,sid --pitch ntsc", 1);
    run.says(&["Exported 2 of 4 files for 2 tunes; 2 failed"]);
    assert_eq!(run.text().matches(".wav\n").count(), 2);
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    let scratch = Scratch::with(&beep());
    fs::write(scratch.path("taken"), "mine").unwrap();
    scratch
        .run("export tune.sid -o taken", 1)
        .says(&["cannot write taken"])
        .in_one_line();
}

#[test]
fn awkward_titles_get_safe_and_distinct_names_inside_the_folder() {
    let titles = [
        "King/Queen",
        "<?>",
        ".......",
        "-17",
        "Twin",
        "TWIN",
        "../../up",
        "NUL",
        "",
        "a\\b:c ",
    ];
    let scratch = Scratch::new();
    let mut command = String::from("export -o out --length 0.1");
    for (index, title) in titles.iter().enumerate() {
        scratch.add(&format!("{index}.sid"), &beep().titled(title.as_bytes()));
        command += &format!(" {index}.sid");
    }
    scratch.run(&command, 0);

    let mut files: Vec<_> = scratch
        .outputs()
        .iter()
        .map(|file| file.to_lowercase())
        .collect();
    files.sort();
    files.dedup();
    assert_eq!(files.len(), titles.len());
    for file in &files {
        let names: Vec<_> = file.split('/').collect();
        assert_eq!((names[0], names.len()), ("out", 3), "{file}");
        for name in names {
            assert!(
                !name.contains(['<', '>', ':', '"', '\\', '|', '?', '*']),
                "{file}"
            );
            assert!(
                !name.starts_with(['.', '-', ' ']) && !name.ends_with(['.', ' ']),
                "{file}"
            );
            assert_ne!(name, "nul");
        }
    }
}

#[test]
fn a_pipe_gets_the_same_bytes_as_a_file() {
    let scratch = Scratch::with(&beep());
    for format in ["wav", "flac"] {
        scratch.run(&format!("export tune.sid -o tune.{format}"), 0);
        let piped = scratch.run(&format!("export tune.sid -o - --format {format}"), 0);
        assert!(piped.stdout == scratch.read(&format!("tune.{format}")));
    }
}

#[test]
fn a_reader_that_leaves_early_ends_the_command_quietly() {
    let scratch = Scratch::with(&Psid::tone(A4));
    let mut child = scratch
        .command("export tune.sid --length 10:00:00 -o -")
        .spawn()
        .unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 100])
        .unwrap();
    assert_eq!(Run::of(child.wait_with_output().unwrap(), 0).stderr, "");

    for command in [
        "list tune.sid",
        "list --json tune.sid",
        "export tune.sid --length 1",
        "export tune.sid --format flac -o -",
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        let output = scratch.command(command).stdout(closed).output().unwrap();
        assert_eq!(Run::of(output, 0).stderr, "");
    }
}

#[test]
fn a_file_starts_with_no_pop() {
    let late_tone = Psid::new(&sid_writes(&[(24, 15)]), &on_call(10, &Psid::tone(A4).init));
    for chip in ["6581", "8580"] {
        let wav = Scratch::with(&late_tone).wav(&format!("tune.sid --length 0.5 --chip {chip}"));
        assert!(
            wav.peak(0.0, 0.03) < -60.0,
            "{chip}: {}",
            wav.peak(0.0, 0.03)
        );
    }
}

#[test]
fn a_tune_that_ends_keeps_its_release_and_is_not_faded() {
    let scratch = Scratch::with(&beep());
    let (own, longer) = (scratch.wav("tune.sid"), scratch.wav("tune.sid --length 3"));
    let before_the_end = own.samples.len() * 9 / 10;
    assert!(own.samples[..before_the_end] == longer.samples[..before_the_end]);
    assert!(longer.peak(own.seconds(), 3.0) < -50.0);
    assert!(own.seconds() < 1.8);
}

#[test]
#[ignore = "needs ../shared"]
fn shared_only_a_tune_that_loops_is_faded() {
    let scratch = Scratch::with_shared(&[
        "GAMES/S-Z/World_Games.sid",
        "MUSICIANS/T/Tel_Jeroen/Myth.sid",
    ]);
    for tune in ["World_Games.sid --tune title/1", "Myth.sid --tune 1"] {
        assert_eq!(scratch.list(tune)[0]["ending"], "ends", "{tune}");
        let own = scratch.wav(&format!("{tune} --rate 8000"));
        let unfaded = scratch.wav(&format!("{tune} --rate 8000 --length {}", own.seconds()));
        let body = own.samples.len() - 800;
        assert!(own.samples[..body] == unfaded.samples[..body], "{tune}");
        assert!(
            unfaded.peak(own.seconds() - 0.01, own.seconds()) < -45.0,
            "{tune}"
        );
    }

    let part = scratch.list("World_Games.sid --tune barrel-jumping");
    let theme = part.iter().find(|tune| tune["kind"] == "music").unwrap();
    assert_eq!(theme["ending"], "loops");
    let (pass, intro) = (
        theme["seconds"].as_f64().unwrap(),
        theme["loop_start"].as_f64().unwrap(),
    );
    let theme = format!("World_Games.sid --tune {}", theme["number"]);
    let once = scratch.wav(&theme);
    assert!((once.seconds() - (pass + 8.0)).abs() < 0.01);
    assert!(once.peak(pass + 7.9, pass + 8.0) < once.peak(0.0, pass) - 30.0);
    let twice = scratch.wav(&format!("{theme} --loops 2 --fade 0"));
    // The loop is moved to where its ends join.
    assert!((0.0..10.1).contains(&(twice.seconds() - (2.0 * pass - intro))));
}
