//! A listed album, as a heading, a table and notes.

use std::io::{self, Write};

use super::measured::MeasuredTune;
use crate::album::{Source, Tune};
use crate::analysis::Ending;
use crate::cli::report::counted;
use crate::cli::table::{self, Align};
use crate::hardware::Computer;
use crate::player::credits;
use crate::text::printable;

const COLUMNS: [(&str, Align); 7] = [
    ("#", Align::Right),
    ("Id", Align::Left),
    ("Name", Align::Left),
    ("Kind", Align::Left),
    ("Length", Align::Right),
    ("Ending", Align::Left),
    ("", Align::Left),
];

type TableRow = [String; COLUMNS.len()];

pub fn write(out: &mut dyn Write, entries: &[MeasuredTune]) -> io::Result<()> {
    writeln!(out, "{}", printable(&heading(entries)))?;
    table::write(out, COLUMNS, entries.iter().map(row))?;
    write_notes(out, entries)
}

/// What STIL says. A comment that all the tunes share stands once, with no number.
fn write_notes(out: &mut dyn Write, entries: &[MeasuredTune]) -> io::Result<()> {
    let tunes = || entries.iter().map(|entry| entry.tune);
    let mut shared =
        (tunes().next()).map_or_else(Vec::new, |tune| tune.documented.comments.clone());
    shared.retain(|comment| tunes().all(|tune| tune.documented.comments.contains(comment)));
    let mixed_authors = !tunes().is_sorted_by(|a, b| a.author == b.author);
    let own_notes = |tune: &Tune| -> Vec<String> {
        let is_credited = mixed_authors && tune.source == Source::Header;
        let author = credits::known(&tune.author)
            .filter(|_| is_credited)
            .map(|author| format!("By {author}"));
        let covers = tune.documented.covers.iter().map(credits::based_on);
        let comments = tune
            .documented
            .comments
            .iter()
            .filter(|comment| !shared.contains(comment))
            .map(ToString::to_string);
        author.into_iter().chain(covers).chain(comments).collect()
    };
    let noted: Vec<_> = tunes().map(|tune| (tune.number, own_notes(tune))).collect();
    for (index, (first, notes)) in noted.iter().enumerate() {
        for note in notes {
            let is_on = |at: usize, number: usize| {
                (noted.get(at)).is_some_and(|(own, notes)| *own == number && notes.contains(note))
            };
            if index > 0 && is_on(index - 1, first - 1) {
                continue;
            }
            let more = (1..).take_while(|step| is_on(index + step, first + step));
            let numbers = match more.last() {
                Some(step) => format!("{first}-{}", first + step),
                None => first.to_string(),
            };
            writeln!(out, "  #{numbers}: {}", printable(note))?;
        }
    }
    shared
        .iter()
        .try_for_each(|comment| writeln!(out, "  {}", printable(comment)))
}

/// `World Games · Steve Mage · 1986 Epyx · NTSC · 6581 · 97 tunes`
fn heading(entries: &[MeasuredTune]) -> String {
    let distinct = |field: &dyn Fn(&MeasuredTune) -> String| {
        let mut values = Vec::new();
        for value in entries.iter().map(field) {
            if !value.is_empty() && !values.contains(&value) {
                values.push(value);
            }
        }
        values.join(", ")
    };
    let computer = |entry: &MeasuredTune| match entry.tune.hardware.computer() {
        Computer::C64 => String::new(),
        other => other.to_string(),
    };
    let mut fields = vec![
        distinct(&|entry| entry.album.title.clone()),
        distinct(&|entry| credits::known(&entry.tune.author).unwrap_or_default()),
        distinct(&|entry| credits::known(&entry.tune.released).unwrap_or_default()),
        distinct(&computer),
        distinct(&|entry| entry.rendition.standard.to_string()),
        distinct(&|entry| entry.models().join("+")),
        counted(entries.len(), "tune"),
    ];
    fields.retain(|field| !field.is_empty());
    fields.join(" · ")
}

fn row(entry: &MeasuredTune) -> TableRow {
    [
        entry.tune.number.to_string(),
        printable(&entry.tune.id),
        printable(&entry.tune.name),
        entry.tune.kind.to_string(),
        (entry.seconds()).map_or_else(|| "-".into(), credits::length),
        match &entry.ending {
            Ok(Ending::Silent(_)) => "silent",
            Ok(ending) => ending.label(),
            Err(_) => "fails",
        }
        .into(),
        entry.tune.remarks().collect::<Vec<_>>().join(", "),
    ]
}
