//! `--format sid`, as far as it differs from other formats.

use crate::harness::{Scratch, album};

#[test]
fn a_rip_is_written_as_safely_as_any_file() {
    let scratch = Scratch::with(&album(3));
    scratch.run("export tune.sid --tune 2,3 -o rip.sid", 0);
    assert_eq!(scratch.list("rip.sid").len(), 2);
    let rip = scratch.read("rip.sid");
    assert_eq!(
        scratch
            .run("export tune.sid --tune 2,3 -f sid -o -", 0)
            .stdout,
        rip
    );

    scratch
        .run("export tune.sid -o rip.sid", 1)
        .says(&["rip.sid exists"]);
    scratch
        .run("export rip.sid -o rip.sid --force", 1)
        .says(&["is an input"]);
    assert_eq!(scratch.read("rip.sid"), rip);
    scratch.run("export tune.sid -o rip.sid --force", 0);
    assert_eq!(scratch.list("rip.sid").len(), 3);
}

#[test]
fn what_one_file_cannot_hold_is_refused() {
    let scratch = Scratch::with(&album(1));
    scratch
        .run("export --tune title/2,mountain/2 -o rip.sid", 2)
        .says(&["one part"]);
    scratch
        .run("export tune.sid --pitch ntsc -o rip.sid", 1)
        .says(&["--pitch"]);
    assert!(!scratch.path("rip.sid").exists());
}

#[test]
fn a_rip_credits_the_author_of_every_subtune() {
    let scratch = Scratch::with(&album(2));
    std::fs::create_dir(scratch.path("DOCUMENTS")).unwrap();
    let stil = "/tune.sid\r\n(#1)\r\n AUTHOR: Ann\r\n(#2)\r\n AUTHOR: Bob\r\n";
    std::fs::write(scratch.path("DOCUMENTS/STIL.txt"), stil).unwrap();
    scratch.run("export tune.sid -o rip.sid", 0);
    assert!(scratch.read("rip.sid")[0x36..].starts_with(b"Ann & Bob\0"));
}
