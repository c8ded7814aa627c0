//! Profiles of format 1 give the tunes that they gave when they were written.
//!
//! `stored/` has what `scan --finder-only -o` of commit 9767a60 wrote for our own games. Its
//! `expected.tsv` has that build's ids and names, and the CRC-32 of each tune's first registers and values.

use std::fs;
use std::path::Path;

use sidetrack::internals::open::DEMO;

use crate::common::images::prg;
use crate::harness::Scratch;
use crate::scanning::{driver, game};

#[test]
fn stored_profiles_give_the_same_ids_names_and_sounds() {
    let (scratch, folder) = (Scratch::new(), Path::new("tests/cli/stored"));
    let mut rows = vec!["input\tid\tname\twrites\tcrc32".to_owned()];
    let expected = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let expected: Vec<_> = expected.lines().collect();
    for (input, bytes) in [
        ("game.prg", game(&[100])),
        ("music.prg", prg(0x1000, &driver(70))),
        (
            "moon-hop.bas",
            include_bytes!("../../tunes/moon-hop.bas").into(),
        ),
        ("demo.sid", DEMO.into()),
    ] {
        fs::write(scratch.path(input), bytes).unwrap();
        let profile = folder.join(input).with_extension("toml");
        fs::copy(profile, scratch.path("old.toml")).unwrap();
        let arguments = format!("{input} --profile old.toml --no-search");
        for tune in scratch.list(&arguments) {
            let log = scratch.log(&format!("{arguments} -t {} --length 2", tune["number"]));
            let played = log.iter().filter(|row| row[0] > 0);
            let writes = played.take(100).map(|row| [row[3] as u8, row[4] as u8]);
            let (count, crc32) = (
                writes.clone().count(),
                crc32fast::hash(&Vec::from_iter(writes.flatten())),
            );
            let [id, name] = ["id", "name"].map(|key| tune[key].as_str().unwrap());
            rows.push(format!("{input}\t{id}\t{name}\t{count}\t{crc32:08x}"));
        }
    }
    assert_eq!(rows, expected);
}
