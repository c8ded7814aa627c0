//! `sidetrack picture`, and what is said of a silent game's screen.

use std::fs;

use crate::common::images::sys_prg;
use crate::common::sid_writes;
use crate::common::tape::Tap;
use crate::harness::{Scratch, beep};

/// Green until a key is pressed, and then white. The screen is full of letters.
const WAITING: &str =
    "10 poke 53280,5:print \"{clr}the quick brown fox jumps\":print \"press a key\"
20 get a$:if a$=\"\" goto 20
30 poke 53280,1:goto 30
";

fn with(name: &str, bytes: &[u8]) -> Scratch {
    let scratch = Scratch::new();
    fs::write(scratch.path(name), bytes).unwrap();
    scratch
}

/// The width, the height and the border's colour.
fn picture(scratch: &Scratch, arguments: &str) -> [u32; 3] {
    scratch.run(&format!("picture {arguments} -o out.png --force"), 0);
    let decoder = png::Decoder::new(std::io::Cursor::new(scratch.read("out.png")));
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    [frame.width, frame.height, pixels[0].into()]
}

#[test]
fn a_picture_is_of_the_title_or_of_a_moment_after_some_keys() {
    let scratch = with("game.bas", WAITING.as_bytes());
    assert_eq!(picture(&scratch, "game.bas"), [384, 272, 5]);
    assert_eq!(
        picture(&scratch, "game.bas --at 50 --clock ntsc"),
        [384, 247, 5]
    );
    assert_eq!(picture(&scratch, "game.bas --at 3 --keys xxxx")[2], 1);
}

#[test]
fn an_intro_that_space_throws_away_is_not_the_title() {
    #[rustfmt::skip]
    let intro = [
        0x78, 0xA2, 0x00, 0x8A, 0x9D, 0x00, 0x04, 0xE8, 0xD0, 0xF9, // every character on the screen
        0xAD, 0x01, 0xDC, 0xC9, 0xEF, 0xD0, 0xF9,                   // $0817: wait for space
        0x8E, 0x20, 0xD0,                                           // a black border
        0x9D, 0x17, 0x08, 0xE8, 0xE0, 0x07, 0xD0, 0xF8, 0xF0, 0xFE, // wipe the wait
    ];
    let scratch = with("game.prg", &sys_prg(&intro));
    assert_eq!(picture(&scratch, "game.prg --at 5")[2], 14);
    assert_eq!(picture(&scratch, "game.prg")[2], 0);
}

#[test]
fn no_file_is_lost_and_a_sid_file_has_no_screen() {
    let scratch = with("game.bas", WAITING.as_bytes());
    scratch
        .run("picture game.bas -o game.bas --force", 1)
        .says(&["game.bas", "input"]);
    scratch
        .run("picture game.bas -o a.png", 0)
        .says(&["a.png", "0:0"]);
    scratch
        .run("picture game.bas -o a.png", 1)
        .says(&["a.png", "--force"]);
    scratch.add("tune.sid", &beep());
    scratch
        .run("picture tune.sid -o b.png", 1)
        .says(&["tune.sid", "no screen"])
        .in_one_line();
}

#[test]
fn a_silent_games_error_quotes_its_screen() {
    let scratch = with("game.bas", WAITING.as_bytes());
    scratch
        .run("list game.bas", 1)
        .says(&["silent", "FOX JUMPS / PRESS A KEY"])
        .in_one_line();
}

#[test]
fn the_keys_that_are_tried_at_ready_are_not_quoted() {
    let scratch = with("game.bas", b"10 print \"needs a light pen\"\n");
    scratch
        .run("list game.bas", 1)
        .says(&["NEEDS A LIGHT PEN / READY.\""]);
}

#[test]
fn a_tape_is_waited_for_and_a_key_is_tried_after_it() {
    let wait_for_space = [0xAD, 0x01, 0xDC, 0xC9, 0xEF, 0xD0, 0xF9];
    let tone = sid_writes(&[(24, 15), (1, 30), (6, 0xF0), (4, 0x21)]);
    let game = [&wait_for_space[..], &tone, &[0xD0, 0xFE]].concat();
    // Over two minutes, which is longer than a silent program is given.
    let scratch = with("game.tap", &Tap::turbo(0x0302, 150, &game).bytes());
    assert_eq!(scratch.list("game.tap --no-search").len(), 1);
}

#[test]
fn a_tape_that_is_cut_short_plays_what_it_has_or_says_where_it_ends() {
    let tone = sid_writes(&[(24, 15), (1, 30), (6, 0xF0), (4, 0x21)]);
    let image = Tap::turbo(0x0302, 1, &[&tone[..], &[0xD0, 0xFE]].concat()).bytes();
    let cut = |lost: usize| with("game.tap", &image[..image.len() - lost]);
    cut(100)
        .run("list game.tap --no-search", 0)
        .says(&["warning", "cut short"]);
    cut(1000)
        .run("list game.tap --no-search", 1)
        .says(&["game.tap", "the tape ends"]);
}
