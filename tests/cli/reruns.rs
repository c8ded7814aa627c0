//! An export knows its own work, and takes no other file for it.

use std::fs;
use std::io::{Cursor, Write};

use serde_json::{Value, json};

use crate::common::Psid;
use crate::harness::{A4, Run, Scratch, album, beep};

const FILE: &str = "exports/Test/01 Test.wav";
const MANIFEST: &str = "exports/Test/album.json";

fn manifest(scratch: &Scratch) -> Value {
    serde_json::from_slice(&scratch.read(MANIFEST)).unwrap()
}

fn sounds(run: &Run) -> Vec<String> {
    let text = run.text().replace('\\', "/");
    let paths = text.lines().filter(|line| line.ends_with(".wav"));
    paths.map(String::from).collect()
}

#[test]
fn the_manifest_says_what_each_file_was_made_from() {
    let scratch = Scratch::with(&beep());
    scratch.run("export tune.sid --length 0.5 --mute 2", 0);
    let manifest = manifest(&scratch);
    let (file, md5) = (&manifest["files"][0], md5::compute(beep().bytes()));
    assert_eq!((&manifest["format"], &file["id"]), (&json!(1), &json!("1")));
    assert_eq!(file["path"], "01 Test.wav");
    assert_eq!(
        file["inputs"],
        json!([{"name": "tune.sid", "md5": format!("{md5:x}")}])
    );
    assert_eq!(file["options"]["length"], "0.5");
    assert_eq!(file["options"]["mute"], json!([2]));
    assert_eq!(file["bytes"], scratch.read(FILE).len());
}

#[test]
fn a_file_made_with_other_options_is_kept_and_reported() {
    for (first, second, option) in [
        ("--length 0.2 --mute 1", "", "(length, mute)"),
        ("", "--rate 8000", "(rate)"),
        (
            "-f midi",
            "-f midi --midi-style performance",
            "(midi_style)",
        ),
    ] {
        let scratch = Scratch::with(&beep());
        let path = scratch.run(&format!("export . {first}"), 0).text();
        let path = path.lines().next().unwrap();
        let before = scratch.read(path);
        scratch
            .run(&format!("export . {second}"), 1)
            .says(&[option, "--force"]);
        assert_eq!(scratch.read(path), before);
        scratch.run(&format!("export . {second} --force"), 0);
        assert_ne!(scratch.read(path), before);
        scratch
            .run(&format!("export . {second}"), 0)
            .says(&["1 already there"]);
    }
}

#[test]
fn an_option_that_does_not_bear_on_a_format_is_no_difference() {
    let scratch = Scratch::with(&beep());
    scratch.run("export tune.sid -f log,sid", 0);
    let run = scratch.run("export tune.sid -f log,sid,wav --rate 8000 --mute 2", 0);
    run.says(&["1 of 3 files", "2 already there"]);
}

#[test]
fn a_changed_file_is_kept_and_an_empty_one_is_written_again() {
    let scratch = Scratch::with(&beep());
    scratch.run("export tune.sid", 0);
    let whole = scratch.read(FILE);
    let mut edited = whole.clone();
    edited[whole.len() / 2] ^= 1;
    for changed in [&edited[..], &whole[..1000]] {
        fs::write(scratch.path(FILE), changed).unwrap();
        scratch.run("export tune.sid", 1).says(&["has changed"]);
        assert_eq!(scratch.read(FILE), changed);
    }
    fs::write(scratch.path(FILE), "").unwrap();
    scratch.run("export tune.sid", 0);
    assert_eq!(scratch.read(FILE), whole);
}

#[test]
fn a_file_with_no_record_is_kept_and_reported() {
    let scratch = Scratch::new();
    scratch.add("Test.sid", &beep());
    scratch.run("export . --length 0.2", 0);
    let old = scratch.read(FILE);
    fs::remove_file(scratch.path(MANIFEST)).unwrap();
    scratch.run("export .", 1).says(&["01 Test.wav exists"]);
    assert_eq!(scratch.read(FILE), old);
}

#[test]
fn a_manifest_that_is_foreign_or_from_a_later_release_is_kept() {
    let scratch = Scratch::with(&beep());
    fs::create_dir_all(scratch.path("exports/Test")).unwrap();
    for (text, cause) in [(r#"{"format": 2}"#, "later release"), ("[1,", "line 1")] {
        fs::write(scratch.path(MANIFEST), text).unwrap();
        scratch
            .run("export tune.sid", 1)
            .says(&["album.json", cause]);
        assert_eq!(scratch.read(MANIFEST), text.as_bytes());
    }
    scratch.run("export tune.sid --force", 0);
    assert_eq!(manifest(&scratch)["format"], 1);
}

#[test]
fn a_manifest_of_format_1_is_understood() {
    let scratch = Scratch::with(&beep());
    fs::create_dir_all(scratch.path("exports/Test")).unwrap();
    fs::write(scratch.path(FILE), "123456789").unwrap();
    let md5 = format!("{:x}", md5::compute(beep().bytes()));
    let manifest = json!({"format": 1, "title": "Test", "files": [{
        "path": "01 Test.wav", "number": 1, "name": "Test", "author": "", "part": "",
        "kind": "music", "format": "wav", "id": "1", "inputs": [{"name": "old.sid", "md5": md5}],
        "options": {"bits": 16, "hardware": "PAL clock, SID 6581", "rate": 48000},
        "bytes": 9, "crc32": 0xCBF4_3926_u32,
    }]});
    fs::write(scratch.path(MANIFEST), manifest.to_string()).unwrap();
    scratch.run("export tune.sid", 0).says(&["1 already there"]);
}

#[test]
fn another_input_of_the_same_name_gets_a_folder_of_its_own() {
    let scratch = Scratch::new();
    for (folder, frequency) in [("a", A4), ("b", A4 / 2)] {
        fs::create_dir(scratch.path(folder)).unwrap();
        scratch.add(&format!("{folder}/Test.sid"), &Psid::tone(frequency));
    }
    let export = |inputs: &str| sounds(&scratch.run(&format!("export {inputs} --length 0.1"), 0));
    assert_eq!(export("a"), [FILE]);
    assert_eq!(export("b"), ["exports/Test (2)/01 Test.wav"]);
    assert!(export("b a").is_empty() && export("b/Test.sid a/Test.sid").is_empty());
    fs::remove_dir_all(scratch.path("exports/Test")).unwrap();
    assert!(export("b").is_empty());
}

#[test]
fn a_new_member_of_a_zip_does_not_take_an_old_ones_folder() {
    let scratch = Scratch::new();
    let export = |members: &[(&str, u16)]| {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for &(name, frequency) in members {
            zip.start_file(name, zip::write::SimpleFileOptions::default())
                .unwrap();
            zip.write_all(&Psid::tone(frequency).bytes()).unwrap();
        }
        fs::write(
            scratch.path("games.zip"),
            zip.finish().unwrap().into_inner(),
        )
        .unwrap();
        sounds(&scratch.run("export . --length 0.1", 0))
    };
    let (alpha, zeta) = (("Alpha/1.sid", A4), ("Zeta/1.sid", A4 / 2));
    let (first, second) = (export(&[zeta]), export(&[alpha, zeta]));
    assert_eq!(second, ["exports/Test (games.zip) (2)/01 Test.wav"]);
    assert_ne!(scratch.read(&first[0]), scratch.read(&second[0]));
}

#[test]
fn an_export_does_not_rip_its_own_rips() {
    let scratch = Scratch::with(&album(2));
    scratch.run("export . -f sid -o .", 0);
    assert_eq!(scratch.run("export . -f sid -o .", 0).text(), "");
    let forced = scratch.run("export . -f sid -o . --force", 0).text();
    assert_eq!(forced.lines().count(), 1);
    assert_eq!(scratch.list(".").len(), 4);
}

/// Opening anything warns of a wrong `HVSC_BASE`, so a run with no warning has opened nothing.
#[test]
fn a_program_is_not_opened_again_while_its_files_are_whole() {
    const LISTING: &str = "10 poke54296,15:poke54278,240:poke54273,30:poke54276,33\n20 goto 20\n";
    for input in ["games", "games/tone.bas"] {
        let scratch = Scratch::new();
        fs::create_dir(scratch.path("games")).unwrap();
        fs::write(scratch.path("games/tone.bas"), LISTING).unwrap();
        let export = |options: &str| {
            let mut command = scratch.command(&format!("export {input} --length 0.5 {options}"));
            let run = Run::of(command.env("HVSC_BASE", "nowhere").output().unwrap(), 0);
            (run.stderr.contains("HVSC_BASE"), sounds(&run))
        };
        let (was_opened, files) = export("");
        assert!(was_opened && !files.is_empty());
        assert_eq!(export(""), (false, Vec::new()));
        assert!(export("-f log").0);
        fs::remove_file(scratch.path(&files[0])).unwrap();
        assert_eq!(export(""), (true, files[..1].to_vec()));
    }
}

#[test]
fn two_exports_at_once_both_succeed() {
    let scratch = Scratch::with(&album(12));
    let children = [(); 2].map(|()| scratch.command("export tune.sid").spawn().unwrap());
    let runs = children.map(|child| Run::of(child.wait_with_output().unwrap(), 0));
    assert_eq!(runs.iter().flat_map(sounds).count(), 12);
    assert_eq!(manifest(&scratch)["files"].as_array().unwrap().len(), 12);
}
