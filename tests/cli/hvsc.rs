//! HVSC's documents, on a small collection of our own and on the real one.

use std::fs;

use crate::common::{Psid, shared};
use crate::harness::{Run, Scratch, album, beep};

const STIL: &[u8] = b"/GAMES/\r\nCOMMENT: Of the folder.\r\n\r\n/GAMES/Game.sid\r\n\
    COMMENT: Of the \x1b[2Jfile.\r\n(#1)\r\n   NAME: Gr\xFC\xDFe\r\n AUTHOR: Zo\xEB\r\n\
    \x20 TITLE: Greensleeves\r\n ARTIST: Traditional\r\nCOMMENT: Of the\r\n         tune.\r\n";

fn collection(psid: &Psid, times: &str) -> Scratch {
    let scratch = Scratch::new();
    for folder in ["hvsc/DOCUMENTS", "hvsc/GAMES"] {
        fs::create_dir_all(scratch.path(folder)).unwrap();
    }
    scratch.add("hvsc/GAMES/Game.sid", psid);
    scratch.add("copy", psid);
    let md5 = md5::compute(psid.bytes());
    let lengths = format!("[Database]\r\n; /GAMES/Game.sid\r\n{md5:x}={times}\r\n");
    fs::write(scratch.path("hvsc/DOCUMENTS/Songlengths.md5"), lengths).unwrap();
    fs::write(scratch.path("hvsc/DOCUMENTS/STIL.txt"), STIL).unwrap();
    scratch
}

#[test]
fn check_notices_a_tune_that_stops_far_short_of_its_listed_length() {
    let scratch = collection(&beep(), "3:12");
    for arguments in ["hvsc", "hvsc --length 2", "copy --hvsc hvsc"] {
        let report = scratch.run(&format!("check {arguments}"), 1).text();
        assert!(
            report.contains("silent after 0:0") && report.contains("gives it 3:12"),
            "{report}"
        );
    }
    scratch.run("check copy", 0);
    collection(&beep(), "0:05").run("check hvsc", 0);
    collection(&Psid::tone(0x2000), "0:30").run("check hvsc", 0);
}

fn seconds(scratch: &Scratch, arguments: &str) -> f64 {
    scratch.list(arguments)[0]["seconds"].as_f64().unwrap()
}

#[test]
fn a_file_in_the_collection_or_a_copy_of_it_gets_its_names_and_comments() {
    let scratch = collection(&album(2), "0:01 0:01");
    for arguments in ["hvsc/GAMES/Game.sid", "copy --hvsc hvsc"] {
        let tunes = scratch.list(arguments);
        assert_eq!(tunes[0]["name"], "Grüße");
        assert_eq!(tunes[0]["author"], "Zoë");
        assert_eq!(tunes[0]["covers"][0]["title"], "Greensleeves");
        let comments = ["Of the tune.", "Of the �[2Jfile.", "Of the folder."];
        assert_eq!(tunes[0]["comments"], serde_json::json!(comments));
        assert_eq!(tunes[1]["comments"], serde_json::json!(comments[1..]));
        assert_ne!(tunes[1]["author"], "Zoë");
    }
    for arguments in [
        "hvsc/GAMES/Game.sid --raw",
        "copy",
        "copy --raw --hvsc hvsc",
    ] {
        assert_ne!(scratch.list(arguments)[0]["name"], "Grüße");
    }
    let output = scratch
        .command("list copy")
        .env("HVSC_BASE", "hvsc")
        .output();
    let text = Run::of(output.unwrap(), 0).text();
    assert!(text.contains("Grüße") && text.contains("Greensleeves, by Traditional"));
    assert_eq!(text.matches("Of the folder.").count(), 1);
}

#[test]
fn every_entry_of_a_long_document_is_found_whole() {
    let scratch = collection(&beep(), "0:01");
    let comment = "see /GAMES/x.sid ".repeat(700);
    let mut stil = String::new();
    for number in 10..40 {
        scratch.add(&format!("hvsc/GAMES/{number}.sid"), &beep());
        stil += &format!("/GAMES/{number}.sid\rCOMMENT: {comment}\r         {number}\r\r");
    }
    fs::write(scratch.path("hvsc/DOCUMENTS/STIL.txt"), stil).unwrap();
    let tunes = scratch.list("hvsc/GAMES");
    for number in 10..40 {
        assert_eq!(
            tunes[number - 10]["comments"][0],
            format!("{comment}{number}")
        );
    }
}

#[test]
fn an_endless_tune_lasts_as_long_as_is_listed_and_then_fades() {
    let scratch = collection(&Psid::tone(0x2000), "0:03.5");
    assert_eq!(seconds(&scratch, "hvsc/GAMES/Game.sid"), 3.5);
    let wav = scratch.wav("hvsc/GAMES/Game.sid --fade 1");
    assert!((wav.seconds() - 4.5).abs() < 0.01);
}

#[test]
fn a_tune_that_ends_is_never_cut_short() {
    let scratch = collection(&beep(), "0:00.01");
    let measured = seconds(&scratch, "copy");
    assert!(measured > 0.01);
    assert_eq!(seconds(&scratch, "copy --hvsc hvsc"), measured);
}

#[test]
fn a_folder_without_documents_is_an_error_if_named_and_a_warning_if_inherited() {
    let scratch = collection(&beep(), "0:01");
    let named = scratch.run("list copy --hvsc nowhere", 1);
    named.says(&["nowhere", "DOCUMENTS"]);
    let output = scratch
        .command("list copy")
        .env("HVSC_BASE", "gone")
        .output();
    Run::of(output.unwrap(), 0).says(&["HVSC_BASE", "gone"]);
}

#[test]
#[ignore = "needs ../shared"]
fn shared_commando_has_its_listed_length_and_keeps_its_music_on_a_forced_clock() {
    let scratch = Scratch::with_shared(&["MUSICIANS/H/Hubbard_Rob/Commando.sid"]);
    let root = shared("data/C64Music");
    let arguments = format!("Commando.sid --tune 1 --hvsc {}", root.display());
    let on_pal = seconds(&scratch, &arguments);
    assert!((235.0..=236.0).contains(&on_pal), "{on_pal}");
    let on_ntsc = seconds(&scratch, &format!("{arguments} --clock ntsc"));
    assert!(
        (on_ntsc - on_pal * 50.1245 / 59.826).abs() < 0.5,
        "{on_ntsc}"
    );
}
