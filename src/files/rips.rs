//! Looks in HVSC for the rips of a game in which tunes were found, to name those after them.

use std::cmp::Reverse;
use std::path::Path;

use super::{InputOptions, hvsc, inputs};
use crate::album::{Album, header_album};
use crate::control::Control;
use crate::find;
use crate::formats::Content;

/// So many rips whose names are like the game's are listened to.
const MOST_RIPS: usize = 12;
/// Two names that begin with so many equal letters may be of one game.
const SHARED_LETTERS: usize = 5;

pub(super) fn name_finds(albums: &mut [Album], options: &InputOptions, control: &Control) {
    let mut unnamed = albums
        .iter_mut()
        .filter(|album| album.tunes.iter().any(find::is_unnamed))
        .peekable();
    let is_wanted = !options.open.raw && unnamed.peek().is_some();
    let Some(root) = is_wanted.then(|| hvsc::named_root(options).ok()?).flatten() else {
        return;
    };
    let lengths = hvsc::read_whole(&root, hvsc::LENGTHS);
    let paths: Vec<_> = lengths
        .lines()
        .filter_map(|line| line.strip_prefix("; "))
        .collect();
    let stems: Vec<_> = paths
        .iter()
        .map(|path| {
            letters(
                &Path::new(path)
                    .file_stem()
                    .unwrap_or_default()
                    .to_string_lossy(),
            )
        })
        .collect();
    for album in unnamed {
        let launch = album.launch.as_ref();
        let labels = launch.into_iter().flat_map(|launch| {
            launch
                .name
                .iter()
                .chain(launch.volume().map(|volume| &volume.name))
        });
        let names: Vec<_> = labels
            .map(ToString::to_string)
            .chain([album.title.clone()])
            .map(|name| letters(&name))
            .collect();
        let rank = |(stem, path): (&String, &&str)| {
            let shared = names.iter().map(|name| shared_letters(name, stem)).max()?;
            (shared > 0).then(|| {
                (
                    (Reverse(shared), stem.len()),
                    root.join(path.trim_start_matches('/')),
                )
            })
        };
        let mut likely: Vec<_> = stems.iter().zip(&paths).filter_map(rank).collect();
        likely.sort();
        let rips: Vec<_> = likely
            .iter()
            .take(MOST_RIPS)
            .filter_map(|(_, path)| rip(path, options))
            .collect();
        if !rips.is_empty() {
            find::name_after_rips(album, &rips, control);
        }
    }
}

fn rip(path: &Path, options: &InputOptions) -> Option<Album> {
    let mut contents = inputs::read(path).ok()?;
    hvsc::consult(&mut contents, options);
    let input = contents.inputs.first()?;
    match &input.content {
        Content::Sid(file) => Some(header_album(input, file)),
        _ => None,
    }
}

/// A name in small letters and digits alone, with no article.
fn letters(name: &str) -> String {
    let name = name.to_lowercase();
    let words = name.split(|sign: char| !sign.is_ascii_alphanumeric());
    words.filter(|&word| word != "the").collect()
}

/// How many letters of a rip's name begin the game's or stand in it, or 0 if too few do.
fn shared_letters(game: &str, rip: &str) -> usize {
    let beginning = game
        .bytes()
        .zip(rip.bytes())
        .take_while(|(ours, theirs)| ours == theirs)
        .count();
    let shared = if game.contains(rip) {
        rip.len()
    } else {
        beginning
    };
    if shared >= SHARED_LETTERS || game == rip {
        shared
    } else {
        0
    }
}
