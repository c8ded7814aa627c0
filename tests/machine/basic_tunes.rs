//! HVSC's tunes in BASIC.

use std::path::{Path, PathBuf};

use sidetrack::Control;
use sidetrack::internals::album::{Documented, Tune};
use sidetrack::internals::analysis::{self, Ending, NoOnset};
use sidetrack::internals::files::InputOptions;

use sidetrack::internals::time::Seconds;

use super::common::shared;

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    (paths.into_iter())
        .flat_map(|path| match path.is_dir() {
            true => files_under(&path),
            false => vec![path],
        })
        .filter(|path| path.to_string_lossy().ends_with("_BASIC.sid"))
        .collect()
}

/// Each file's name and default subtune.
fn tunes_under(folder: &Path) -> Vec<(String, Tune)> {
    let found = sidetrack::internals::files::open(
        &files_under(folder),
        &InputOptions::default(),
        &Default::default(),
    );
    assert!(found.errors.is_empty(), "{:?}", found.errors);
    (found.albums.iter())
        .map(|album| {
            let name = album.files[0].file_name().unwrap().to_string_lossy();
            (name.into_owned(), album.tunes[album.first].clone())
        })
        .collect()
}

/// The share that is heard. The rest are printed with their causes.
fn share_heard(tunes: &[(String, Tune)]) -> f64 {
    let is_heard = |(name, tune): &&(String, Tune)| {
        let silence =
            match analysis::find_onset(tune, tune.standard, Seconds(60.0), &Default::default()) {
                Ok(_) | Err(NoOnset::OnlyNoise) => return true,
                Err(silence) => silence,
            };
        // A tune that was heard before a fault has an ending.
        let ending = analysis::measure(tune, tune.standard, &Control::default());
        let is_silent = matches!(ending, Err(_) | Ok(Ending::Silent(_)));
        if is_silent {
            println!("{name}: {silence}");
        }
        !is_silent
    };
    let heard = tunes.iter().filter(is_heard).count();
    println!("{heard} of {} play", tunes.len());
    heard as f64 / tunes.len() as f64
}

/// Of the tunes that end, the median of their measured lengths over those that HVSC lists.
fn median_length_ratio<'a>(tunes: impl Iterator<Item = &'a (String, Tune)>) -> f64 {
    let ratio = |(_, tune): &(String, Tune)| {
        let unlisted = Tune {
            unused: false,
            role: Default::default(),
            doubtful: false,
            clock_assumed: false,
            measuring_budget: None,
            documented: Documented::default(),
            ..tune.clone()
        };
        let listed = tune.documented.length.filter(|length| length.0 >= 20.0)?;
        match analysis::measure(&unlisted, tune.standard, &Control::default()) {
            Ok(Ending::Ends { length }) => Some(length.0 / listed.0),
            _ => None,
        }
    };
    let mut ratios: Vec<_> = tunes.filter_map(ratio).collect();
    ratios.sort_by(f64::total_cmp);
    let close = ratios.iter().filter(|it| (*it - 1.0).abs() < 0.05).count();
    let median = ratios[ratios.len() / 2];
    println!("{close} of {} within 5%, median {median:.3}", ratios.len());
    median
}

fn hvsc() -> PathBuf {
    let root = std::env::var_os("HVSC_BASE");
    root.expect("HVSC_BASE is not set").into()
}

#[test]
#[ignore = "needs ../shared"]
fn shared_basic_tunes_play() {
    assert!(share_heard(&tunes_under(&shared("data/C64Music"))) >= 0.9);
}

#[test]
#[ignore = "needs HVSC's C64Music folder in HVSC_BASE"]
fn hvsc_basic_tunes_play() {
    assert!(share_heard(&tunes_under(&hvsc())) >= 0.988);
}

#[test]
#[ignore = "needs HVSC's C64Music folder in HVSC_BASE"]
fn hvsc_basic_tunes_keep_their_listed_lengths() {
    let median = median_length_ratio(tunes_under(&hvsc()).iter().step_by(4));
    assert!((median - 1.0).abs() < 0.04);
}
