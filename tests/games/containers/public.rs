//! Images that other tools made. `SIDETRACK_REPOS` holds a checkout of each repository, by its name.

use std::path::Path;

use sidetrack::internals::formats::Content;
use sidetrack::internals::media::{CartridgeKind, FileFault};

use super::{listing, open, refusal, volume};

fn read(relative: &str) -> Vec<u8> {
    let root = std::env::var_os("SIDETRACK_REPOS").expect("SIDETRACK_REPOS is not set");
    std::fs::read(Path::new(&root).join(relative)).unwrap()
}

#[test]
#[ignore = "needs Piddewitt/The-Castles-of-Dr-Creep in SIDETRACK_REPOS"]
fn an_original_g64_holds_the_files_of_its_d64() {
    let folder = "The-Castles-of-Dr-Creep/The Castles of Dr Creep/d64";
    let [g64, d64] = [
        "Castles of Doctor Creep, The (USA, Europe).g64",
        "Castles of Doctor Creep.d64",
    ]
    .map(|name| listing(&volume(&read(&format!("{folder}/{name}")))));
    let alike = d64
        .iter()
        .filter(|file| file.1.is_some() && g64.contains(file))
        .count();
    assert!(alike > d64.len() / 2, "{alike}");
}

#[test]
#[ignore = "needs Compyx/t64fix in SIDETRACK_REPOS"]
fn faulty_tapes_give_what_they_hold() {
    let first = |name| {
        volume(&read(&format!("t64fix/data/{name}.t64")))
            .files
            .remove(0)
    };
    assert_eq!(
        first("kikstart-iii-corrupt-endaddr")
            .program()
            .unwrap()
            .bytes
            .len(),
        31_066
    );
    assert_eq!(first("c64sfreeze-2.52").bytes, Err(FileFault::Freeze));
}

#[test]
#[ignore = "needs ricardoquesada/regenerator2000 and vchar64, and perekk/cazzillo_lang, in SIDETRACK_REPOS"]
fn vices_own_snapshots_open() {
    let snapshot = |path| match open(&read(path)) {
        Content::Snapshot(snapshot) => snapshot,
        _ => panic!("{path} is not a snapshot"),
    };
    assert_eq!(
        snapshot("regenerator2000/tests/6502/c64_conan.vsf").cpu.pc,
        0xEA86
    );
    assert_eq!(snapshot("cazzillo_lang/snapshot.vsf").cpu.pc, 0xE5D1);
    assert_eq!(
        snapshot("vchar64/tests/rambo.vsf").cias[0].latches[0],
        0x4025
    );
    let mario = snapshot("vchar64/tests/super-mario-vice3.6.vsf");
    assert_eq!(
        mario.cartridge.unwrap().cartridge.kind,
        CartridgeKind::EasyFlash
    );
    assert!(refusal(&read("vchar64/tests/the_race_128_vice3.vsf")).contains("C128"));
}
