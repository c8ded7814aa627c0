//! Mistakes in typed listings are named by their lines.

use std::fs;

use serde_json::Value;

use crate::harness::{Run, Scratch};

const MOON_HOP: &str = include_str!("../../tunes/moon-hop.bas");

fn list(listing: &str, status: i32) -> Run {
    let scratch = Scratch::new();
    fs::write(scratch.path("game.bas"), listing).unwrap();
    scratch.run("list --json --no-search game.bas", status)
}

fn mistyped(right: &str, wrong: &str) -> String {
    assert!(MOON_HOP.contains(right));
    MOON_HOP.replace(right, wrong)
}

fn tunes(run: &Run) -> Vec<Value> {
    serde_json::from_slice(&run.stdout).unwrap()
}

#[test]
fn our_own_listings_have_none() {
    for listing in [MOON_HOP, include_str!("../../tunes/star-catch.bas")] {
        assert_eq!(list(listing, 0).stderr, "");
    }
}

#[test]
fn a_mistake_is_named_wherever_it_is() {
    for (right, wrong, error) in [
        ("1030 poke", "1030 poek", "?SYNTAX ERROR IN 1030"),
        ("s+6,136", "s+6,1366", "?ILLEGAL QUANTITY ERROR IN 1010"),
        ("1120 for", "1120 fro", "?SYNTAX ERROR IN 1120"),
        ("1310 poke", "1310 poek", "?SYNTAX ERROR IN 1310"),
        (
            "f=30 to 60",
            "f=30 to 600",
            "?ILLEGAL QUANTITY ERROR IN 1320",
        ),
        (
            "gosub 1300",
            "gosub 1250",
            "?UNDEF'D STATEMENT ERROR IN 190",
        ),
        (
            "p<5 then 100",
            "p<5 then 101",
            "?UNDEF'D STATEMENT ERROR IN 180",
        ),
        ("print \"home", "prnt \"home", "?SYNTAX ERROR IN 190"),
        ("rnd(1)*10)", "rnd(1)*10", "?SYNTAX ERROR IN 160"),
    ] {
        list(&mistyped(right, wrong), 0).says(&["game.bas", error]);
    }
}

#[test]
fn a_sound_that_a_mistake_cuts_short_has_it_as_its_fault() {
    let tunes = tunes(&list(&mistyped("1120 for", "1120 fro"), 0));
    let fault = |id: &str| tunes.iter().find(|tune| tune["id"] == id).unwrap()["fault"].clone();
    let error = "the program stopped with ?SYNTAX ERROR IN 1120";
    assert_eq!(fault("line/1110"), error);
    assert_eq!(fault("line/1210"), Value::Null);
}

#[test]
fn a_mistake_that_leaves_no_sound_is_the_cause_of_the_failure() {
    list("10 print \"hi\"\n20 poek 54296,15", 1).says(&["?SYNTAX ERROR IN 20"]);
}

#[test]
fn a_line_that_is_wrapped_at_a_number_is_refused() {
    for (right, wrong, line) in [
        (
            "7493,2,6675",
            "7493,2,\n6675",
            "33 of the file (BASIC line 2000)",
        ),
        (
            "7493,2,6675",
            "7493,2,66\n75",
            "33 of the file (BASIC line 2000)",
        ),
        ("5947,2\n", "5947,\n2\n", "33 of the file (BASIC line 2000)"),
        ("gosub 1000", "gosub\n1000", "5 of the file (BASIC line 40)"),
        ("1 to 99:", "1 to\n99:", "15 of the file (BASIC line 170)"),
        ("d*110:", "d*\n110:", "22 of the file (BASIC line 1040)"),
    ] {
        list(&mistyped(right, wrong), 1).says(&[line, "join the two"]);
    }
}

#[test]
fn corrections_and_spacers_are_not_taken_for_wrapped_lines() {
    let listing = format!(
        "{}5 rem late\n1005 print 1,\n7 a=1\n1005\n",
        mistyped("100 get", "90\n100 get")
    );
    assert_eq!(tunes(&list(&listing, 0)).len(), 6);
}

#[test]
fn a_magazines_checksums_change_no_name() {
    let names = |listing: &str| -> Vec<Value> {
        let tunes = tunes(&list(listing, 0)).into_iter();
        tunes.map(|tune| tune["name"].clone()).collect()
    };
    for checksum in [" :rem 252\n", ":REM*7\n"] {
        assert_eq!(names(&MOON_HOP.replace('\n', checksum)), names(MOON_HOP));
    }
}

#[test]
fn sounds_past_the_limit_are_counted() {
    let routine = |number| format!("{number} poke s+4,17:poke s+1,{number}:return\n");
    let routines: String = (100..203).map(routine).collect();
    let listing = format!("10 s=54272:poke s+24,15:poke s+6,240\n20 goto 20\n{routines}");
    let scratch = Scratch::new();
    fs::write(scratch.path("game.bas"), listing).unwrap();
    let run = scratch.run("list game.bas --no-search --tune 1", 0);
    run.says(&["the first 100 sound routines", "4 more"]);
}
