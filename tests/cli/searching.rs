//! `sidetrack search`, on a small collection.

use std::fs;

use serde_json::Value;

use crate::harness::{Scratch, beep};

fn add(scratch: &Scratch, path: &str, texts: [&[u8]; 3]) -> Vec<u8> {
    let mut bytes = beep().bytes();
    for (text, at) in texts.into_iter().zip([0x16, 0x36, 0x56]) {
        bytes[at..at + 32].fill(0);
        bytes[at..at + text.len()].copy_from_slice(text);
    }
    let path = scratch.path(&format!("hvsc/{path}.sid"));
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, &bytes).unwrap();
    bytes
}

/// A scratch folder with a collection in `hvsc`.
pub fn collection() -> Scratch {
    let scratch = Scratch::new();
    add(
        &scratch,
        "A/Last_Ninja",
        [b"Last Ninja", b"A Fan", b"1994 Nobody"],
    );
    add(
        &scratch,
        "A/Ninja_Mix",
        [b"Last Ninja \x1b[2J Mix", b"A Fan", b"1986 Nobody"],
    );
    add(
        &scratch,
        "D/Last_Ninja",
        [b"The Last Ninja", b"Ben Daglish", b"1987 System 3"],
    );
    add(
        &scratch,
        "F/Ghouls",
        [b"Ghouls'n'Ghosts", b"Tim Follin", b"1989 Capcom"],
    );
    add(
        &scratch,
        "H/Giana",
        [
            b"The Great Giana Sisters",
            b"Chris H\xFClsbeck",
            b"1987 Time Warp",
        ],
    );
    add(
        &scratch,
        "A/Tribute",
        [b"Hubbard Mix", b"A Fan", b"1984 Nobody"],
    );
    let commando = add(
        &scratch,
        "H/Commando",
        [b"Commando", b"Rob Hubbard", b"1985 Elite"],
    );
    fs::create_dir(scratch.path("hvsc/DOCUMENTS")).unwrap();
    let lengths = format!("{:x}=3:55\n", md5::compute(commando));
    fs::write(scratch.path("hvsc/DOCUMENTS/Songlengths.md5"), lengths).unwrap();
    let stil = "/F/Ghouls.sid\n  TITLE: Toccata\n ARTIST: Johann Sebastian Bach\n";
    fs::write(scratch.path("hvsc/DOCUMENTS/STIL.txt"), stil).unwrap();
    scratch
}

fn search(scratch: &Scratch, words: &str) -> Vec<Value> {
    serde_json::from_slice(
        &scratch
            .run(&format!("search --json --hvsc hvsc {words}"), 0)
            .stdout,
    )
    .unwrap()
}

#[test]
fn every_field_is_searched_with_accents_folded_and_typos_forgiven_and_the_best_comes_first() {
    let scratch = collection();
    for (words, path) in [
        ("HÜLSBECK", "/H/Giana.sid"),
        ("huelsbeck", "/H/Giana.sid"),
        ("comando", "/H/Commando.sid"),
        ("hubbard", "/H/Commando.sid"),
        ("rob hubb", "/H/Commando.sid"),
        ("ghouls 'n' ghosts", "/F/Ghouls.sid"),
        ("bach toccata", "/F/Ghouls.sid"),
        ("1987 system", "/D/Last_Ninja.sid"),
        ("last ninja", "/D/Last_Ninja.sid"),
        ("lastninja", "/D/Last_Ninja.sid"),
    ] {
        assert_eq!(search(&scratch, words)[0]["path"], path, "{words}");
    }
    assert!(search(&scratch, "1988").is_empty());
    let table = scratch.run("search --hvsc hvsc ninja", 0).text()
        + &scratch.run("search --hvsc hvsc elite", 0).text();
    assert!(
        table.contains("Rob Hubbard  1985 Elite    3:55") && !table.contains('\x1b'),
        "{table}"
    );
}

#[test]
fn the_cached_index_follows_changes_and_survives_damage() {
    let scratch = collection();
    assert_eq!(search(&scratch, "ninja").len(), 3);
    fs::remove_file(scratch.path("hvsc/A/Ninja_Mix.sid")).unwrap();
    add(&scratch, "Z/New", [b"Ninja Spirit", b"", b""]);
    add(&scratch, "H/Commando", [b"Commando Ninja", b"", b""]);
    assert_eq!(search(&scratch, "ninja").len(), 4);
    let cache = fs::read_dir(scratch.path("cache/sidetrack"))
        .unwrap()
        .next();
    fs::write(cache.unwrap().unwrap().path(), "{").unwrap();
    assert_eq!(search(&scratch, "ninja").len(), 4);
}

#[test]
fn with_no_collection_the_error_says_how_to_name_one() {
    Scratch::new()
        .run("search commando", 1)
        .says(&["--hvsc", "HVSC_BASE"]);
}
