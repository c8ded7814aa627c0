//! BASIC as text. The expected bytes are written out from the published tables of tokens and PETSCII.

use std::path::PathBuf;

use proptest::collection::vec;
use proptest::prelude::*;
use sidetrack::internals::basic::token;
use sidetrack::internals::formats::{self, Content};

use super::{is_other_type, program, refusal, seeded};

const CLEAN: &str = "10 POKE 54296,15\n20 PRINT \"{CLR}HI\":GOTO 10\n";
const TOKENISED: &[u8] =
    b"\x10\x08\x0A\0\x97 54296,15\0\x21\x08\x14\0\x99 \"\x93HI\":\x89 10\0\0\0";

#[track_caller]
fn first_line(text: &str) -> Vec<u8> {
    let program = program(format!("{text}\n63999 poke 0,0").as_bytes());
    token::lines(&program.bytes).next().unwrap().text.to_vec()
}

#[test]
fn a_listing_gives_the_same_program_however_it_is_saved() {
    let utf16 = format!("\u{FEFF}{CLEAN}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect::<Vec<_>>();
    assert_eq!(&*program(&utf16).bytes, TOKENISED);
    for text in [
        CLEAN.to_owned(),
        CLEAN.to_lowercase(),
        CLEAN.replace('\n', "\r\n\r\n"),
        CLEAN.replace('\n', " \r\t"),
        CLEAN.replace("POKE", "Poke").replace("PRINT", "?"),
        CLEAN
            .to_lowercase()
            .replace("poke", "pO")
            .replace("goto", "gO"),
        CLEAN.replacen('"', "“", 1).replace('"', "”"),
        format!("\u{FEFF}{CLEAN}\x1A"),
        format!("3D Maze\n1983, by A. Reader\n\n{CLEAN}\nREADY.\n"),
        format!("!- A comment\n;maze.prg ==0801==\n{CLEAN}!- Another"),
        format!("20 END\n15 STOP\n{CLEAN}15\n"),
    ] {
        assert_eq!(&*program(text.as_bytes()).bytes, TOKENISED, "{text:?}");
    }
}

#[test]
fn keywords_are_found_where_the_machine_finds_them() {
    for (text, tokens) in [
        ("1 forI=atob", &b"\x81I\xB2A\xA4B"[..]),
        ("1 SCORE=π↑2", b"SC\xB0E\xB2\xFF\xAE2"),
        ("1 DATA TO,\":\",-1:END", b"\x83 TO,\":\",-1:\x80"),
        ("1 REM FOR {ever}: é", b"\x8F FOR .: ."),
        (
            "1 goS1:reT:rE:pR1:?tA1)",
            b"\x8D1:\x8E:\x87:\x981:\x99\xA31)",
        ),
        ("1 P{SHIFT O}1,2", b"\x971,2"),
    ] {
        assert_eq!(first_line(text), tokens, "{text}");
    }
}

#[test]
fn control_codes_are_read_in_each_style() {
    for (codes, petscii) in [
        ("{clr}{CLEAR}{$93}{147}", &[147; 4][..]),
        ("{3 down}{down*3}", &[17; 6]),
        ("{2 SPACES}{space*11}", &[32; 13]),
        ("{sh pound}{SHIFT £}{SHIFT-POUND}", &[169; 3]),
        ("{cm asterisk}{C= *}{CBM-*}", &[223; 3]),
        (
            "{CBM-A}{cm b}[<2 K>]{cm -}{sh -}{cm +*2}",
            &[176, 191, 161, 161, 220, 221, 166, 166],
        ),
        (
            "{C= 4}{light blue}{CTRL-9}{rvs off}{f2}{A}",
            &[151, 154, 18, 146, 137, 1],
        ),
        ("π↑£←", &[255, 94, 92, 95]),
    ] {
        assert_eq!(
            first_line(&format!("1 ?\"{codes}"))[2..],
            *petscii,
            "{codes}"
        );
    }
}

#[test]
fn capitals_in_quotes_are_graphics_only_beside_small_letters() {
    assert_eq!(first_line("1 PRINT\"BALL Q\"")[2..], *b"BALL Q\"");
    assert_eq!(first_line("1 print\"ball Q\"")[2..], *b"BALL \xD1\"");
    assert_eq!(first_line("1 PRINT\"ball Q\"")[2..], *b"BALL \xD1\"");
    assert!(first_line("1 INPUT\"Again\";A$:IF A$=\"Y\" THEN 1").contains(&b'Y'));
}

#[test]
fn a_listing_for_an_extended_basic_opens() {
    assert_eq!(
        first_line("1 rem shapes\n2 hires 1,0\n3 circle 9,9,5,5,1\n4 pause 9"),
        b"\x8F SHAPES"
    );
}

#[test]
fn a_line_that_cannot_be_read_is_named() {
    for (line, message) in [
        (
            "30 ?\"{dwon}\"",
            " (BASIC line 30): {dwon} is not a known control code",
        ),
        ("30 ?\"{down\"", " (BASIC line 30): a { is not closed"),
        (
            "30 ?\"é\"",
            " (BASIC line 30): a Commodore has no character 'é'",
        ),
        (
            "30 ?\"{250 spaces}\"",
            " (BASIC line 30): it is longer than the 250 bytes",
        ),
        ("64000 END", ": its number is above 63999"),
        ("GOTO 10", ": it has no line number"),
    ] {
        let refusal = refusal(format!("Title\r\n\r\n{CLEAN}{line}").as_bytes());
        assert!(
            refusal.starts_with(&format!("line 5 of the file{message}")),
            "{refusal}"
        );
    }
}

#[test]
fn a_listing_too_large_says_so() {
    let lines: String = (1..500)
        .map(|number| format!("{number} ?\"{{80 spaces}}\n"))
        .collect();
    assert!(refusal(lines.as_bytes()).contains("has room for 38911"));
    assert!(refusal(CLEAN.repeat(30_000).as_bytes()).contains("limit of 1 MiB"));
}

#[test]
fn numbered_prose_and_tables_are_another_type() {
    for text in [
        "Read me\n1. Load the disk\n2. Run it\n",
        "1 Load the disk in drive 8\n2 Run the game\n3 End\n",
        "1,2,3\n4,5,6\n",
        "01 Title 1:30\n02 Ending 0:45\n",
        "0801:0B 08 0A 00\n0805:9E 32 30 36\n",
        &format!("{}{CLEAN}", "A long manual.\n".repeat(20)),
    ] {
        assert!(is_other_type(text.as_bytes()), "{text}");
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn keywords_come_back_as_their_tokens(tokens in vec(token::END..=token::GO, 1..40)) {
        let tokens: Vec<_> = tokens.into_iter().filter(|it| ![token::REM, token::DATA].contains(it)).collect();
        let text: String = tokens.iter().map(|&it| format!(":{}", token::keyword(it).unwrap())).collect();
        let expected: Vec<_> = tokens.iter().flat_map(|&it| [b':', it]).collect();
        prop_assert_eq!(&first_line(&format!("1 END{text}"))[1..], expected);
    }

    #[test]
    fn any_line_is_entered_whole_or_named(text in r#"([ -~πé]|\{(sh |cm |3 )?[a-z*]{1,2}\}|rem|dA|\[<){0,30}"#) {
        match formats::parse(format!("{CLEAN}30 END{text}").as_bytes(), "file".as_ref()) {
            Ok(Some(Content::Program(program))) => {
                let numbers: Vec<_> = token::lines(&program.bytes).map(|line| line.number).collect();
                prop_assert_eq!(numbers, [10, 20, 30]);
            }
            other => prop_assert!(other.err().unwrap().to_string().starts_with("line 3 ")),
        }
    }
}

fn files_in(repository: &str, ending: &str) -> Vec<PathBuf> {
    let root = std::env::var_os("SIDETRACK_REPOS").expect("SIDETRACK_REPOS is not set");
    let files = walkdir::WalkDir::new(PathBuf::from(root).join(repository)).into_iter();
    let paths = files.map(|entry| entry.unwrap().into_path());
    paths
        .filter(|path| path.to_string_lossy().ends_with(ending))
        .collect()
}

#[test]
#[ignore = "needs xopowoparvo/C64-type-in-programs in SIDETRACK_REPOS"]
fn type_ins_match_the_programs_beside_them_but_for_spaces() {
    let unspaced = |path: &PathBuf| {
        let program = program(&std::fs::read(path).unwrap());
        let lines = token::lines(&program.bytes);
        lines
            .map(|line| {
                (
                    line.number,
                    line.text
                        .iter()
                        .copied()
                        .filter(|&byte| byte != b' ')
                        .collect(),
                )
            })
            .collect::<Vec<(u16, Vec<u8>)>>()
    };
    let listings = files_in("C64-type-in-programs", "BASIC code.txt");
    let programs = files_in("C64-type-in-programs", ".prg");
    assert_eq!(listings.len(), 7);
    for listing in listings {
        let mut beside = programs
            .iter()
            .filter(|path| path.parent() == listing.parent() && !path.ends_with("sprint.prg"));
        assert_eq!(
            unspaced(&listing),
            unspaced(beside.next().unwrap()),
            "{listing:?}"
        );
    }
}

#[test]
#[ignore = "needs C64-Mark/C64-Listings in SIDETRACK_REPOS"]
fn magazine_listings_open_but_for_one_in_assembly_language() {
    let mut paths = files_in("C64-Listings", ".bas");
    assert_eq!(paths.len(), 180);
    paths.retain(|path| {
        !matches!(
            formats::parse(&std::fs::read(path).unwrap(), path),
            Ok(Some(_))
        )
    });
    assert!(
        matches!(&paths[..], [path] if path.ends_with("p0282.bas")),
        "{paths:?}"
    );
}
