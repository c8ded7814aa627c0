//! A BASIC program's sounds, one by one.

use std::fs;

use serde_json::Value;

use crate::harness::Scratch;

const MOON_HOP: &str = include_str!("../../tunes/moon-hop.bas");
const STAR_CATCH: &str = include_str!("../../tunes/star-catch.bas");
const PAL_CYCLES_PER_MS: f64 = 985.248;

fn with(listing: &str) -> Scratch {
    let scratch = Scratch::new();
    fs::write(scratch.path("game.bas"), listing).unwrap();
    scratch
}

fn rows(tunes: &[Value]) -> Vec<String> {
    let row = |tune: &Value| {
        ["id", "name", "kind", "source"]
            .map(|key| tune[key].as_str().unwrap())
            .join(" | ")
    };
    tunes.iter().map(row).collect()
}

/// The cycles and values of the writes to one register, once listening has started.
fn writes(scratch: &Scratch, arguments: &str, register: u64) -> Vec<(u64, u64)> {
    let log = scratch.log(arguments).into_iter();
    log.filter(|row| row[0] > 0 && row[3] == register)
        .map(|row| (row[1], row[4]))
        .collect()
}

fn values(scratch: &Scratch, arguments: &str, register: u64) -> Vec<u64> {
    writes(scratch, arguments, register)
        .iter()
        .map(|it| it.1)
        .collect()
}

#[test]
fn the_c64_listing_gives_its_tune_and_each_effect() {
    let scratch = with(MOON_HOP);
    assert_eq!(
        rows(&scratch.list("game.bas")),
        [
            "1 | game | music | played",
            "line/170 | Line 170: point | effect | finder",
            "line/1010 | Lines 1010-1040: title tune | music | finder",
            "line/1110 | Lines 1110-1120: hop | effect | finder",
            "line/1210 | Lines 1210-1220: crash | effect | finder",
            "line/1310 | Lines 1310-1330: home safe | effect | finder",
        ]
    );
    let sweep: Vec<u64> = (20..=60).step_by(2).collect();
    for clock in ["pal", "ntsc"] {
        let hop = format!("game.bas --tune line/1110 --clock {clock}");
        assert_eq!(values(&scratch, &hop, 1), sweep);
    }
    assert_eq!(
        rows(&scratch.list("game.bas --raw")),
        ["1 | game | music | played"]
    );
}

#[test]
fn the_vic_20_listing_gives_its_tune_and_each_effect() {
    let scratch = with(STAR_CATCH);
    assert_eq!(
        rows(&scratch.list("game.bas"))[1..],
        [
            "line/120 | Line 120: step | effect | finder",
            "line/510 | Lines 510-520: title tune | music | finder",
            "line/610 | Line 610: catch | effect | finder",
            "line/710 | Line 710: miss | effect | finder",
            "line/810 | Lines 810-820: game over | effect | finder",
        ]
    );
    assert_eq!(values(&scratch, "game.bas --tune line/710", 10), [200, 0]);
}

#[test]
fn a_silent_program_opens_with_the_sounds_that_it_never_reaches() {
    let scratch = with(
        "10 input \"name\";n$:input \"level\";l:if l<1 then 10
20 read r(1),r(2):poke r(1)+23,15:poke r(2)+2,240:data 54273,54276
30 get k$:if k$=\"!\" then poke r(1),40:poke r(2),33
40 if k$=\"#\" then poke r(1),40:poke r(2),33
50 goto 30",
    );
    let tunes = scratch.list("game.bas");
    assert_eq!(rows(&tunes), ["line/30 | Line 30 | effect | finder"]);
    // It is left on, so it is held and then released.
    assert_eq!(values(&scratch, "game.bas", 4), [33, 32]);
    assert!((0.45..0.65).contains(&tunes[0]["seconds"].as_f64().unwrap()));
}

#[test]
fn a_loop_that_calls_a_note_routine_is_a_tune() {
    let scratch = with(
        "10 s=54272:poke s+24,15:poke s+6,240
20 get k$:if k$<>\"!\" then 20
30 for i=1 to 7:read n:gosub 100:next:end
100 poke s+1,n:poke s+4,17:for t=1 to 300:next:poke s+4,16:return
200 data 17,22,19,25,22,28,17",
    );
    assert!(rows(&scratch.list("game.bas")).contains(&"line/30 | Line 30 | music | finder".into()));
    let notes = values(&scratch, "game.bas --tune line/30", 1);
    assert_eq!(notes, [17, 22, 19, 25, 22, 28, 17]);
}

#[test]
fn a_routine_that_only_bends_a_note_is_entered_from_its_caller() {
    let scratch = with(
        "10 s=54272:poke s+24,15:poke s+6,255:poke s+4,17
20 on 1 gosub 100,200
30 poke s+4,0:poke s+24,0:end
100 return
200 for f=10 to 50:poke s+1,f:next:return",
    );
    let tunes = scratch.list("game.bas");
    let sweep = tunes.iter().find(|it| it["id"] == "line/200").unwrap();
    // The program's own release would take 24 s.
    assert!((0.8..2.0).contains(&sweep["seconds"].as_f64().unwrap()));
}

const DIVER: &str = "10 print \"~~~~\":c=54276:p=54273:poke 54296,15
20 if peek(197)<>60 then 20
30 d=d+1:gosub 100:for t=1 to 50:next:if d<9 then 30
40 poke c,0
50 end
100 poke 54278,160:poke c,33:poke p,50-d:return
200 for i=1 to 5:poke p,9*i:for t=1 to 30:next t,i:poke c,0:return";

const DIVER_PROFILE: &str = r#"format = 1
title = "Diver"
[listing]
checks = [{ lines = [100, 199], crc32 = 0 }]
[[listing.sound]]
lines = 100
name = "Dive"
kind = "effect"
prepare = [{ reach = 20 }, { keys = "{space 1}" }, { reach = 100 }]
until = 50
[[listing.sound]]
lines = 200
name = "Splash"
kind = "effect"
prepare = [{ reach = 20 }, { run = 100 }]
"#;

#[test]
fn a_profile_names_the_sounds_of_a_retyped_copy() {
    let scratch = with(DIVER);
    fs::write(scratch.path("p.toml"), DIVER_PROFILE).unwrap();
    let warning = scratch.run("list game.bas --profile p.toml", 0).stderr;
    let checksum = warning.split("lines 100-199 have crc32 ").nth(1).unwrap();
    let profile = DIVER_PROFILE.replace("crc32 = 0", &format!("crc32 = {}", checksum.trim()));
    fs::write(scratch.path("p.toml"), profile).unwrap();

    let retyped = DIVER
        .replace("~~~~", "sea")
        .replace(":poke p,50", "\n110 poke  p, 50");
    fs::write(scratch.path("game.bas"), retyped.to_uppercase()).unwrap();
    let arguments = "game.bas --profile p.toml";
    assert_eq!(scratch.run(&format!("list {arguments}"), 0).stderr, "");
    assert_eq!(
        rows(&scratch.list(arguments)),
        [
            "line/100 | Dive | effect | profile",
            "line/200 | Splash | effect | profile"
        ]
    );
    let dive: Vec<u64> = (41..=49).rev().collect();
    assert_eq!(
        values(&scratch, &format!("{arguments} --tune dive"), 1),
        dive
    );
    assert_eq!(
        values(&scratch, &format!("{arguments} --tune splash"), 1),
        [9, 18, 27, 36, 45]
    );

    fs::write(scratch.path("game.bas"), DIVER.replace("50-d", "60-d")).unwrap();
    scratch
        .run(&format!("list {arguments}"), 0)
        .says(&["matches none"]);
}

/// Our own, with the lines that SpeedSki's article describes. Only 245 and 29 are from there.
const SLOPE: &str = "100 input \"players\";p:if p<1 or p>4 then 100
110 input \"rounds\";r
150 input \"skill\";k:if k<1 or k>10 then 150
230 poke 36878,9:s=36877
290 for i=1 to 3:poke s-2,200+i:for t=1 to 99:next:poke s-2,0:next
300 ti$=\"000000\"
320 print \"^\"
350 if peek(197)=29 then poke s,245:goto 370
360 poke s,231
370 on c goto 500,520,610,640
470 goto 320
500 if c=1 then g=g+1:poke s-1,222:goto 590
520 if c=2 then poke s-3,150:goto 590
540 c=0
590 for t=1 to 50:next:poke s-1,0:poke s-3,0:goto 320
610 for i=1 to 20:poke s,160-i:next:poke s,0:goto 290
640 poke s-1,210:for t=1 to 99:next
650 print \"time\";ti
660 poke s-1,0:end";

#[test]
fn speedskis_names_go_to_a_program_of_its_structure_with_that_programs_values() {
    let scratch = with(SLOPE);
    let tunes = scratch.list("game.bas");
    let names: Vec<_> = tunes
        .iter()
        .map(|it| it["name"].as_str().unwrap())
        .collect();
    assert_eq!(
        names,
        [
            "Start tones",
            "Skiing left",
            "Skiing right",
            "Gate",
            "Flag",
            "Crash",
            "Finish"
        ]
    );
    for (line, register, first) in [
        (290, 11, 201),
        (350, 13, 245),
        (360, 13, 231),
        (500, 12, 222),
        (520, 10, 150),
        (610, 13, 159),
        (640, 12, 210),
    ] {
        let found = values(&scratch, &format!("game.bas --tune line/{line}"), register);
        assert_eq!((found[0], found.last()), (first, Some(&0)), "line {line}");
    }
}

#[test]
#[ignore = "needs the public listing of Stuntman, in the file that STUNTMAN names"]
fn stuntman_has_the_writes_and_pace_of_a_real_machine() {
    let scratch = with(&fs::read_to_string(std::env::var("STUNTMAN").unwrap()).unwrap());
    assert_eq!(
        rows(&scratch.list("game.bas")),
        [
            "line/310 | Fall | effect | profile",
            "line/1200 | Zap | effect | profile"
        ]
    );
    let fall = (1..=29).flat_map(|t| {
        [
            [6, 128],
            [24, 15],
            [4, 129],
            [5, 15],
            [0, 200],
            [1, 80 - 2 * t],
        ]
    });
    let zap = (0..16)
        .rev()
        .flat_map(|i| [[24, i], [4, 129], [5, 15], [1, 2 + 5 * i], [0, 200]]);
    for (name, passes, pace) in [
        ("fall", fall.collect::<Vec<_>>(), 176.0),
        ("zap", zap.collect(), 43.7),
    ] {
        let arguments = format!("game.bas --tune {name}");
        let log = scratch.log(&arguments).into_iter().filter(|row| row[0] > 0);
        let heard: Vec<_> = log.map(|row| [row[3], row[4]]).collect();
        assert_eq!(heard, [passes, vec![[4, 0], [5, 0]]].concat());
        let pitches = writes(&scratch, &arguments, 1);
        let mut gaps: Vec<u64> = pitches.windows(2).map(|it| it[1].0 - it[0].0).collect();
        gaps.sort();
        let measured = gaps[gaps.len() / 2] as f64 / PAL_CYCLES_PER_MS;
        println!("{name}: {measured:.1} ms a pass");
        assert!((measured / pace - 1.0).abs() < 0.05, "{name}: {measured}");
    }
}
