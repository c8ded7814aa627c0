//! The authors of a file's tunes, in the one short field that a `.sid` header has for them.

use crate::encode::{FileNote, Job, Tags};
use crate::formats::psid::write::LONGEST_TEXT;

/// Every author once: in full if they fit, or else with no handles, or else by surname.
pub fn authors(jobs: &[Job]) -> String {
    let credits: Vec<_> = jobs.iter().map(|job| Tags::of(job).author).collect();
    join(&credits)
}

/// What to tell the user where the header cannot hold them all.
pub fn note(jobs: &[Job]) -> Option<FileNote> {
    let authors = authors(jobs);
    (!fits(&authors)).then_some(FileNote::Credits(authors))
}

fn fits(text: &str) -> bool {
    text.chars().count() <= LONGEST_TEXT
}

fn people(credit: &str) -> impl Iterator<Item = &str> {
    let names = credit.split(" & ").flat_map(|some| some.split(", "));
    names.filter(|name| !name.is_empty())
}

fn join(credits: &[String]) -> String {
    let mut names = Vec::new();
    for name in credits.iter().flat_map(|credit| people(credit)) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let names_all = |credit: &&String| people(credit).count() >= names.len() && fits(credit);
    if let Some(credit) = credits.iter().find(names_all) {
        return credit.clone();
    }
    let full = list(&names);
    let plain: Vec<_> = names
        .iter()
        .flat_map(|name| name.split(" (").next())
        .collect();
    let surnames: Vec<_> = plain
        .iter()
        .flat_map(|name| name.rsplit(' ').next())
        .collect();
    let choices = [full, list(&plain)];
    let fitting = choices.into_iter().find(|text| fits(text));
    fitting.unwrap_or_else(|| list(&surnames))
}

/// `Ann, Bob & Cy`, as HVSC writes it.
fn list(names: &[&str]) -> String {
    match names {
        [most @ .., last] if !most.is_empty() => format!("{} & {last}", most.join(", ")),
        _ => names.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_author_is_named_once_and_as_fully_as_there_is_room_for() {
        for (credits, expected) in [
            (&["Ann", "Ann & Bob"][..], "Ann & Bob"),
            (&["Ann", "", "Bob", "Cy & Ann"], "Ann, Bob & Cy"),
            (
                &["Ann Archer (Arrow)", "Bob Baker (Bun)"],
                "Ann Archer & Bob Baker",
            ),
            (
                &["Annabel Archer", "Robert Baker", "Cyril Cook"],
                "Archer, Baker & Cook",
            ),
        ] {
            let credits: Vec<_> = credits.iter().map(ToString::to_string).collect();
            assert_eq!(join(&credits), expected);
        }
    }
}
