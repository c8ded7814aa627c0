//! What a script sees of `export` and `list`.

use std::io::{BufRead, BufReader};

use serde_json::Value;

use crate::common::{Psid, sid_writes};
use crate::harness::{A4, Scratch, album, beep};

#[test]
fn json_has_an_object_for_each_file() {
    let scratch = Scratch::with(&album(3));
    scratch.run("export tune.sid -t 1", 0);
    std::fs::write(scratch.path("exports/Test/03 Test 3.wav"), "mine").unwrap();
    let files: Vec<Value> =
        serde_json::from_slice(&scratch.run("export tune.sid --json", 1).stdout).unwrap();
    let column =
        |key: &str| Vec::from_iter(files.iter().map(|file| file[key].as_str().unwrap_or("")));
    assert_eq!(column("status"), ["skipped", "written", "failed"]);
    assert_eq!(column("id"), ["1", "2", "3"]);
    assert!(
        column("path")
            .iter()
            .all(|path| scratch.path(path).is_file())
    );
    assert!(column("error")[2].contains("exists already"));
    scratch.run("export tune.sid -t 1 --json -o -", 2);
}

#[test]
fn json_is_whole_where_one_input_is_finished_and_the_other_fails() {
    let scratch = Scratch::new();
    let listing = "10 poke54296,15:poke54278,240:poke54273,30:poke54276,33\n20 goto 20\n";
    std::fs::write(scratch.path("tone.bas"), listing).unwrap();
    scratch.run("export tone.bas --length 0.2", 0);
    let run = scratch.run("export tone.bas missing.d64 --length 0.2 --json", 1);
    let files: Vec<Value> = serde_json::from_slice(&run.stdout).unwrap();
    assert_eq!(files[0]["status"], "skipped");
}

#[test]
fn quiet_leaves_only_errors() {
    let scratch = Scratch::with(&album(2));
    let run = scratch.run("export tune.sid -f wav,midi --quiet", 0);
    assert_eq!((run.text().as_str(), run.stderr.as_str()), ("", ""));
    let run = scratch.run("export tune.sid -t 1 --rate 8000 --quiet", 1);
    run.says(&["error:"]).in_one_line();
}

#[test]
fn notes_of_one_kind_share_a_line_and_an_effect_gets_none_on_its_beat() {
    let silent = Psid::new(&[], &sid_writes(&[(3, 9)]));
    let scratch = Scratch::with(&Psid {
        subtunes: 5,
        ..silent
    });
    let run = scratch.run("export tune.sid -f log", 0);
    assert_eq!(
        run.says(&["5 tunes are silent", "2 more"])
            .stderr
            .matches("note:")
            .count(),
        1
    );
    let run = scratch.run("export --tune effect -f midi", 0);
    assert!(!run.stderr.contains("guess"), "{}", run.stderr);
}

#[test]
fn start_begins_so_far_in() {
    let scratch = Scratch::with(&beep());
    let (whole, later) = (scratch.wav("tune.sid"), scratch.wav("tune.sid --start 0.4"));
    assert_eq!(later.samples.len(), whole.samples.len() - 19_200);
    let mut pairs = later.samples.iter().zip(&whole.samples[19_200..]);
    assert!(pairs.all(|(later, whole)| later.abs_diff(*whole) < 30));
    assert_eq!(
        scratch
            .wav("tune.sid --start 0.1 --length 0.25")
            .samples
            .len(),
        12_000
    );
    // The note is released on the 25th call, after the set-up and before 0.5 s.
    let log = scratch.log("tune.sid --start 0.4 --length 0.095");
    assert_eq!(
        Vec::from_iter(log.iter().map(|row| (row[0], row[3]))),
        [(25, 4)]
    );
    scratch
        .run("export tune.sid --start 1:00", 1)
        .says(&["cannot begin at 1:00"]);
}

#[test]
fn normalize_takes_a_target() {
    let scratch = Scratch::with(&Psid::tone(A4));
    let peak = |option: &str| {
        scratch
            .wav(&format!("{option} tune.sid --length 1"))
            .peak(0.5, 1.0)
    };
    assert!((peak("--normalize=-30") + 7.0 - peak("--normalize")).abs() < 0.05);
    scratch
        .run("export tune.sid --normalize=3", 2)
        .says(&["-60 to -5"]);
}

#[test]
fn one_file_of_a_sid_with_subtunes_is_its_start_song() {
    let scratch = Scratch::new();
    let mut bytes = album(3).bytes();
    bytes[0x11] = 2;
    std::fs::write(scratch.path("tune.sid"), bytes).unwrap();
    scratch.run("export tune.sid -o one.wav", 0);
    assert!(scratch.read("one.wav") == scratch.run("export tune.sid -t 2 -o -", 0).stdout);
}

#[test]
fn list_prints_an_album_before_it_has_measured_the_next() {
    let scratch = Scratch::with(&beep());
    // INC $1200, BNE +8, INC $1201, BNE +3, INC $1202, LDA $1201, STA $D401: it never repeats.
    let play = [
        0xEE, 0, 0x12, 0xD0, 8, 0xEE, 1, 0x12, 0xD0, 3, 0xEE, 2, 0x12, 0xAD, 1, 0x12, 0x8D, 1, 0xD4,
    ];
    let endless = Psid {
        subtunes: 256,
        play: play.into(),
        ..Psid::tone(A4)
    };
    let mut inputs = String::from("tune.sid");
    for number in 0..40 {
        scratch.add(&format!("{number}.sid"), &endless);
        inputs += &format!(" {number}.sid");
    }
    let mut child = scratch
        .command(&format!("list {inputs} --jobs 1"))
        .spawn()
        .unwrap();
    let first = BufReader::new(child.stdout.as_mut().unwrap())
        .lines()
        .next();
    let is_running = child.try_wait().unwrap().is_none();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(is_running && first.unwrap().unwrap().ends_with("1 tune"));
}

#[test]
fn list_prints_an_album_before_it_has_run_the_next_program() {
    let scratch = Scratch::new();
    let tone = "10 poke54296,15:poke54278,240:poke54273,30:poke54276,33\n20 goto 20\n";
    std::fs::write(scratch.path("first.bas"), tone).unwrap();
    std::fs::write(scratch.path("silent.bas"), "10 print \"hello\"\n20 end\n").unwrap();
    let both = std::fs::File::create(scratch.path("both.txt")).unwrap();
    let mut command = scratch.command("list first.bas silent.bas --no-search");
    let status = command
        .stdout(both.try_clone().unwrap())
        .stderr(both)
        .status();
    assert_eq!(status.unwrap().code(), Some(1));
    let text = String::from_utf8(scratch.read("both.txt")).unwrap();
    assert!(
        text.find("first · PAL").unwrap() < text.find("silent.bas").unwrap(),
        "{text}"
    );
}
