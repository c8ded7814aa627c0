use std::collections::HashMap;
use std::path::PathBuf;

use sidetrack::Control;
use sidetrack::internals::album::{Album, Source};
use sidetrack::internals::analysis::{Ending, measure};
use sidetrack::internals::files::InputOptions;

use sidetrack::internals::time::Standard;

use crate::common::{shared, shared_tune};
use crate::{album_of, tune, writes};

pub type Row = HashMap<String, String>;

pub fn rips() -> [PathBuf; 2] {
    ["World", "Summer"].map(|name| shared_tune(&format!("GAMES/S-Z/{name}_Games.sid")))
}

pub fn id(row: &Row) -> String {
    format!("{}/{}", row["part"], row["tune"])
}

pub fn all_rows() -> Vec<Row> {
    let text = std::fs::read_to_string(shared("facts/world-games-expected.tsv")).unwrap();
    let mut lines = text.lines().map(|line| line.split('\t').map(str::to_owned));
    let columns: Vec<_> = lines.next().unwrap().collect();
    lines
        .map(|cells| columns.iter().cloned().zip(cells).collect())
        .collect()
}

/// The right stream for each tune: the rips' own, but where the profile repairs or sets a byte.
pub fn expected_rows() -> Vec<Row> {
    let rows = all_rows().into_iter();
    let source = |row: &Row| match id(row).as_str() {
        "log-rolling/7" => "wg-rip-restored",
        "slalom/5" | "slalom/6" => "wg-rip-in-play",
        _ if row["part"] == "anthem" => "sg-rip",
        _ => "wg-rip",
    };
    rows.filter(|row| row["source"] == source(row)).collect()
}

pub fn assert_stream(album: &Album, row: &Row) {
    let stream = |frames| {
        let bytes: Vec<u8> = writes(tune(album, &id(row)), frames)
            .iter()
            .flat_map(|w| [w.register, w.value])
            .collect();
        (
            (bytes.len() / 2).to_string(),
            format!("{:08x}", crc32fast::hash(&bytes)),
        )
    };
    let frames = row["frames"].parse().unwrap_or(500);
    assert_eq!(
        stream(frames),
        (row["writes"].clone(), row["crc32"].clone()),
        "{}",
        id(row)
    );
    if row["frames"] == "endless" {
        assert_eq!(
            stream(3000),
            (row["writes_3000"].clone(), row["crc32_3000"].clone()),
            "{}",
            id(row)
        );
    }
}

#[test]
#[ignore = "needs the rips"]
fn shared_all_106_entries_give_their_register_streams() {
    let (album, rows) = (album_of(&rips()), expected_rows());
    assert_eq!((album.tunes.len(), rows.len()), (106, 106));
    rows.iter().for_each(|row| assert_stream(&album, row));
}

#[test]
#[ignore = "needs the rips"]
fn shared_the_rips_make_one_album_and_each_alone_gives_what_it_holds() {
    let [world, summer] = rips();
    let open = |inputs: &[&PathBuf]| {
        let inputs: Vec<_> = inputs.iter().copied().cloned().collect();
        let [album] = sidetrack::internals::files::open(
            &inputs,
            &InputOptions::default(),
            &Default::default(),
        )
        .albums
        .try_into()
        .unwrap();
        (
            album.title,
            album.tunes.len(),
            album.tunes[0].id.clone(),
            album.tunes[0].source,
        )
    };
    assert_eq!(
        open(&[&summer, &world]),
        ("World Games".into(), 97, "title/1".into(), Source::Profile)
    );
    assert_eq!(
        open(&[&world]),
        ("World Games".into(), 97, "title/1".into(), Source::Profile)
    );
    assert_eq!(
        open(&[&summer]),
        ("Summer Games".into(), 21, "1".into(), Source::Header)
    );
}

#[test]
#[ignore = "needs the rips"]
fn shared_a_revised_rip_is_recognised_and_a_damaged_part_is_reported() {
    let mut bytes = std::fs::read(&rips()[0]).unwrap();
    bytes[0x16..0x1B].copy_from_slice(b"Other");
    bytes.extend([0; 100]);
    // Inside weightlifting's play routine.
    bytes[0x2890 - 0x1406 + 0x7E] ^= 0xFF;
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let found = sidetrack::internals::files::open(
        &[file.path().to_owned()],
        &InputOptions::default(),
        &Default::default(),
    );
    assert_eq!(
        (found.albums[0].title.as_str(), found.albums[0].tunes.len()),
        ("World Games", 77 - 13)
    );
    let [anthems, damage] = &found.warnings[..] else {
        panic!("{:?}", found.warnings);
    };
    assert!(
        anthems.to_string().contains("Summer_Games.sid")
            && damage.to_string().contains("Weightlifting")
    );
}

/// Endless entries: the frame by which the loop has begun, and its period in frames.
const LOOPS: [(&str, f64, f64); 14] = [
    // Its track pointers come round every 12,032 frames, but both halves have the same notes.
    ("weightlifting/13", 418.0, 6016.0),
    ("barrel-jumping/13", 26.0, 4608.0),
    ("cliff-diving/2", 8.0, 482.0),
    ("cliff-diving/5", 130.0, 482.0),
    ("cliff-diving/6", 19.0, 482.0),
    ("cliff-diving/7", 6146.0, 10240.0),
    ("slalom/5", 24.0, 2.0),
    ("slalom/6", 6.0, 2.0),
    ("slalom/12", 562.0, 1568.0),
    ("log-rolling/4", 6.0, 42.0),
    ("log-rolling/7", 474.0, 2880.0),
    ("bull-riding/10", 1538.0, 4096.0),
    ("caber-toss/1", 821.0, 4395.0),
    ("sumo/1", 6274.0, 5376.0),
];

#[test]
#[ignore = "needs the rips"]
fn shared_every_entry_ends_or_loops_when_its_driver_does() {
    let album = album_of(&rips());
    for (standard, frame_rate) in [(Standard::Ntsc, 59.826_09), (Standard::Pal, 50.124_54)] {
        for row in expected_rows() {
            let id = id(&row);
            let is_silent = ["notes_v1", "notes_v2", "notes_v3"]
                .iter()
                .all(|column| row[*column] == "0");
            match (
                measure(tune(&album, &id), standard, &Control::default()).unwrap(),
                row["frames"].parse::<f64>(),
            ) {
                (Ending::Silent(_), _) if is_silent => {}
                (Ending::Ends { length }, Ok(frames)) if !is_silent => {
                    // The longest release in the game takes 15 s, and a sound may die away before its track ends.
                    let track = frames / frame_rate;
                    assert!(
                        length.0 < track + 15.0 && (frames < 350.0 || length.0 > track - 2.0),
                        "{id}: {length:?}"
                    );
                }
                (Ending::Loops { intro, period }, Err(_)) => {
                    let (_, by, frames) = LOOPS.into_iter().find(|entry| entry.0 == id).unwrap();
                    assert!(
                        intro.0 * frame_rate < by + 2.0,
                        "{id}: intro of {} frames",
                        intro.0 * frame_rate
                    );
                    // The skis write the same values on every pass.
                    assert!(
                        (period.0 * frame_rate - frames).abs() < 1.1,
                        "{id}: {} frames",
                        period.0 * frame_rate
                    );
                }
                (ending, frames) => panic!("{id}: {ending:?} for {frames:?} frames"),
            }
        }
    }
}
