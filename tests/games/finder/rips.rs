//! Measures the finder on HVSC's game rips, with their headers removed.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use sidetrack::internals::formats::placing::ComputerKind;
use sidetrack::internals::formats::psid::SidFile;
use sidetrack::{Control, NamedBytes, OpenOptions, Source, Standard, Tune, open};

use super::judge::{Notes, subtunes};
use crate::common::images::prg;

const SAMPLE: usize = 200;
/// What the docs claim for the second sample.
const MAIN_TUNES: usize = 153;
const SUBTUNES: usize = 635;
const OTHER_FINDS: usize = 180;

/// The files are shuffled by the checksums of their names, and dealt into samples.
fn sample(root: &Path, number: usize) -> Vec<PathBuf> {
    let entries = |folder: PathBuf| folder.read_dir().unwrap().map(|it| it.unwrap().path());
    let mut paths: Vec<_> = entries(root.join("GAMES")).flat_map(entries).collect();
    paths.sort_by_key(|path| crc32fast::hash(path.file_name().unwrap().as_encoded_bytes()));
    paths.chunks(SAMPLE).nth(number).unwrap().to_vec()
}

/// The finds that a user is given for a rip's data alone, as a program file.
fn finds_in(file: &SidFile, standard: Standard) -> Vec<Tune> {
    let name = match standard {
        Standard::Pal => "rip (Europe).prg",
        _ => "rip (USA).prg",
    };
    let program = NamedBytes {
        name: Path::new(name),
        bytes: &prg(file.load, &file.data),
    };
    let options = OpenOptions {
        finder_only: true,
        machine: Some(ComputerKind::C64),
        ..OpenOptions::default()
    };
    let albums = open(&[program], &options, &Control::default()).albums;
    let tunes = albums.into_iter().flat_map(|album| album.tunes);
    tunes.filter(|tune| tune.source == Source::Finder).collect()
}

#[test]
#[ignore = "needs HVSC_BASE"]
fn most_game_rips_give_their_main_tune_without_a_header() {
    let root = PathBuf::from(std::env::var_os("HVSC_BASE").expect("HVSC_BASE"));
    let number = std::env::var("SAMPLE").map_or(1, |it| it.parse().unwrap());
    let [mut mains, mut all, mut found, mut finds, mut strays] = [0; 5];
    let mut times = Vec::new();
    let mut rows = String::from("file\tmain tune\tfound\tsubtunes\tother finds\n");
    for path in sample(&root, number) {
        let file = SidFile::parse(&std::fs::read(&path).unwrap()).unwrap();
        let (tunes, main) = subtunes(&path);
        let began = Instant::now();
        let listed = finds_in(&file, tunes[0].standard);
        times.push(began.elapsed());

        let ours: Vec<_> = listed.iter().map(Notes::of).collect();
        let theirs: Vec<_> = tunes.iter().map(Notes::of).collect();
        let is_in = |notes: &Notes, others: &[Notes]| others.iter().any(|it| it.agree_with(notes));
        let has_main = is_in(&theirs[main], &ours);
        let matched = theirs.iter().filter(|it| is_in(it, &ours)).count();
        let unmatched = ours.iter().filter(|it| !is_in(it, &theirs)).count();
        let name = path.strip_prefix(&root).unwrap().display();
        let count = theirs.len();
        writeln!(rows, "{name}\t{has_main}\t{matched}\t{count}\t{unmatched}").unwrap();
        mains += usize::from(has_main);
        all += theirs.iter().filter(|it| !it.is_empty()).count();
        found += matched;
        finds += ours.len();
        strays += unmatched;
    }
    times.sort();
    println!("main tunes: {mains} of {SAMPLE}; subtunes with notes: {found} of {all}");
    println!("finds that match no subtune: {strays} of {finds}");
    println!(
        "search: median {:?}, longest {:?}",
        times[SAMPLE / 2],
        times[SAMPLE - 1]
    );
    // Beside tests/pinned/headerless.tsv, this shows a change file by file.
    let fresh = Path::new(env!("CARGO_TARGET_TMPDIR")).join("headerless.tsv");
    std::fs::write(&fresh, rows).unwrap();
    println!("each file's result: {}", fresh.display());
    assert!(mains >= MAIN_TUNES && found >= SUBTUNES && strays <= OTHER_FINDS);
}
