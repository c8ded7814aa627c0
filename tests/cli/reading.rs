//! Inputs that are broken, oddly named or oddly titled.

use std::fs;

use crate::harness::{Run, Scratch, beep};

#[test]
fn a_bad_input_gets_one_line_with_its_name() {
    let scratch = Scratch::new();
    fs::write(scratch.path("empty.sid"), "").unwrap();
    fs::write(scratch.path("letter.sid"), "Dear Sir,\n".repeat(50)).unwrap();
    let huge = fs::File::create(scratch.path("huge.sid")).unwrap();
    huge.set_len((64 << 20) + 1).unwrap();
    for name in ["empty.sid", "letter.sid", "huge.sid", "missing.sid"] {
        for command in ["", "list", "play", "export"] {
            scratch
                .run(&format!("{command} {name}"), 1)
                .says(&[name])
                .in_one_line();
        }
    }
    assert!(scratch.outputs().is_empty());
}

#[test]
fn a_file_cut_anywhere_in_its_header_is_refused() {
    let (scratch, bytes) = (Scratch::new(), beep().bytes());
    let names: Vec<_> = (0..=0x7E)
        .map(|length| format!("cut{length}.sid"))
        .collect();
    for (length, name) in names.iter().enumerate() {
        fs::write(scratch.path(name), &bytes[..length]).unwrap();
    }
    let run = scratch.run(&format!("export {}", names.join(" ")), 1);
    assert_eq!(run.stderr.lines().count(), names.len());
    for (line, name) in run.stderr.lines().zip(&names) {
        assert!(line.contains(name), "{line}");
    }
}

#[test]
fn a_file_cut_in_its_code_plays_or_fails_but_never_panics() {
    let (scratch, bytes) = (Scratch::new(), beep().bytes());
    for length in (0x7F..bytes.len()).step_by(41) {
        fs::write(scratch.path("cut.sid"), &bytes[..length]).unwrap();
        let output = scratch
            .command("export cut.sid --length 0.2 -o -")
            .output()
            .unwrap();
        if !output.status.success() {
            Run::of(output, 1).says(&["cut.sid"]).in_one_line();
        }
    }
}

#[test]
fn one_bad_input_does_not_hide_the_others() {
    let scratch = Scratch::with(&beep());
    scratch
        .run("export missing.sid tune.sid", 1)
        .says(&["missing.sid"]);
    assert_eq!(scratch.outputs(), ["exports/Test/01 Test.wav"]);
}

#[test]
fn content_decides_and_not_the_extension() {
    let scratch = Scratch::new();
    for name in ["TUNE.SID", "tune.d64", "tune"] {
        scratch.add(name, &beep());
        assert_eq!(scratch.list(name)[0]["album"], "Test");
    }
}

#[test]
fn windows_1252_text_and_unterminated_fields_are_read() {
    let scratch = Scratch::with(&beep().titled(b"H\xFClsbeck\x92s title of 32 letters.."));
    let title = "Hülsbeck’s title of 32 letters..";
    assert_eq!(scratch.list("tune.sid")[0]["album"], title);
    assert!(scratch.run("list tune.sid", 0).text().contains(title));
}

#[test]
fn escape_codes_in_a_title_or_file_name_stay_text() {
    let scratch = Scratch::with(&beep().titled(b"A\x1B[2J\x07\r\nB\x7F\x9D"));
    for command in ["list", "list --json", "export"] {
        let run = scratch.run(&format!("{command} tune.sid gone\x1B[2J.sid"), 1);
        run.says(&["gone"]).in_one_line();
        let all = [run.text(), run.stderr, scratch.outputs().concat()].concat();
        assert!(all.chars().all(|c| c == '\n' || !c.is_control()), "{all:?}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn shared_shades_keeps_its_authors_umlaut() {
    let scratch =
        Scratch::with_shared(&["MUSICIANS/H/Huelsbeck_Chris/Shades_filter_corrected.sid"]);
    assert_eq!(
        scratch.list("Shades_filter_corrected.sid")[0]["author"],
        "Chris Hülsbeck"
    );
}
