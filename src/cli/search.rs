//! `sidetrack search`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use clap::Args;
use serde::Serialize;

use super::options::{HvscOption, JsonOption};
use super::report::{self, Failure};
use super::table::{self, Align};
use crate::files::index::{FolderIndex, IndexEntry};
use crate::files::user::UserFolders;
use crate::player::credits;
use crate::text::printable;
use crate::time::Seconds;

/// The rows of a table, unless `--limit` is given.
const USUAL_LIMIT: usize = 40;

#[derive(Args)]
pub struct SearchArguments {
    /// Words of a title, author, year, publisher, path or covered work
    #[arg(value_name = "WORD", required = true)]
    words: Vec<String>,
    #[command(flatten)]
    hvsc: HvscOption,
    /// Give at most this many tunes [default: 40, or all with --json]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    json: JsonOption,
}

/// A `.sid` file that matches.
#[derive(Serialize)]
struct SearchHit {
    path: String,
    title: String,
    author: String,
    released: String,
    subtunes: u16,
    seconds: Option<Seconds>,
    file: String,
}

pub fn run(arguments: &SearchArguments) -> Result<(), Failure> {
    let root = arguments.hvsc.root()?.ok_or_else(|| {
        anyhow!("HVSC was not found: name its root with --hvsc, HVSC_BASE or `hvsc` in config.toml")
    })?;
    let cache: Option<PathBuf> = UserFolders::find().map(|folders| folders.cache);
    let bar = report::progress_bar("Indexing", 1);
    let control = report::shown_on(&bar, |_| String::new());
    let index = FolderIndex::build(&root, cache.as_deref(), &control);
    bar.finish_and_clear();
    let index = index.map_err(anyhow::Error::from)?;
    let hits = index.search(&arguments.words.join(" ")).into_iter();
    let mut hits: Vec<_> = hits
        .filter_map(|hit| SearchHit::of(&root, &index.entries[hit]))
        .collect();
    let count = hits.len();
    hits.truncate(arguments.limit.unwrap_or(if arguments.json.is_wanted {
        count
    } else {
        USUAL_LIMIT
    }));
    report::print(|out| match arguments.json.is_wanted {
        true => report::write_json(out, &hits),
        false if hits.is_empty() => Ok(()),
        false => write_table(out, &hits),
    })?;
    if count == 0 {
        report::say("No tune has all those words.");
    } else if count > hits.len() {
        report::say(format_args!(
            "The best {} of {count} tunes; --limit gives more.",
            hits.len()
        ));
    }
    Ok(())
}

impl SearchHit {
    fn of(root: &Path, entry: &IndexEntry) -> Option<Self> {
        let header = entry.header.as_ref()?;
        Some(Self {
            path: printable(&entry.hvsc_path()),
            title: printable(&header.title),
            author: printable(&header.author),
            released: printable(&header.released),
            subtunes: header.subtunes,
            seconds: entry.length,
            file: printable(&root.join(&entry.path).to_string_lossy()),
        })
    }
}

fn write_table(out: &mut dyn Write, hits: &[SearchHit]) -> io::Result<()> {
    let columns = [
        ("Title", Align::Left),
        ("Author", Align::Left),
        ("Released", Align::Left),
        ("Length", Align::Right),
        ("Path", Align::Left),
    ];
    let row = |hit: &SearchHit| {
        let [title, author, released] = [&hit.title, &hit.author, &hit.released]
            .map(|text| credits::known(text).unwrap_or_else(|| "-".into()));
        let length = hit
            .seconds
            .map_or_else(|| "-".into(), |length| length.to_string());
        [title, author, released, length, hit.path.clone()]
    };
    table::write(out, columns, hits.iter().map(row))
}
