//! `STIL.txt`, the SID Tune Information List: names, authors, covered works and comments.

use std::collections::BTreeMap;
use std::{fmt, iter};

use serde::Serialize;

/// A field's later lines start with this.
const CONTINUATION: &str = "         ";

pub struct StilEntry<'a> {
    /// From the collection's root. A folder's ends in `/`.
    pub path: &'a str,
    body: &'a str,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Description {
    /// What stands before the first subtune's number: all there is, for a file of one tune.
    pub whole: Block,
    /// By number, from 1.
    pub subtunes: BTreeMap<usize, Block>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    pub name: Option<String>,
    pub author: Option<String>,
    pub covers: Vec<Cover>,
    pub comments: Vec<String>,
}

/// Another work that a tune plays.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cover {
    /// The work's title.
    pub title: String,
    /// Who wrote or performed it. May be empty.
    pub artist: String,
}

impl fmt::Display for Cover {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.artist.as_str() {
            "" => formatter.write_str(&self.title),
            artist => write!(formatter, "{}, by {artist}", self.title),
        }
    }
}

pub fn entries(text: &str) -> impl Iterator<Item = StilEntry<'_>> {
    let mut paths = super::lines(text)
        .filter(|(_, line)| line.starts_with('/'))
        .peekable();
    iter::from_fn(move || {
        let (start, path) = paths.next()?;
        let end = paths.peek().map_or(text.len(), |&(next, _)| next);
        Some(StilEntry {
            path: path.trim_end(),
            body: &text[start + path.len()..end],
        })
    })
}

impl StilEntry<'_> {
    pub fn parse(&self) -> Description {
        let mut description = Description::default();
        let mut block = &mut description.whole;
        let mut last_field = "";
        for (_, line) in super::lines(self.body) {
            let text = line.trim();
            if line.starts_with(CONTINUATION) {
                block.extend(last_field, text);
            } else if let Some(number) = subtune_number(text) {
                block = description.subtunes.entry(number).or_default();
            } else if let Some((field, value)) = text.split_once(':') {
                block.add(field, value.trim().to_owned());
                last_field = field;
            }
        }
        description
    }
}

fn subtune_number(line: &str) -> Option<usize> {
    line.strip_prefix("(#")?.split_once(')')?.0.parse().ok()
}

impl Block {
    fn add(&mut self, field: &str, value: String) {
        match field {
            _ if value.is_empty() => {}
            "NAME" => self.name = Some(value),
            "AUTHOR" => self.author = Some(value),
            "TITLE" => self.covers.push(Cover {
                title: value,
                artist: String::new(),
            }),
            "ARTIST" => {
                if let Some(cover) = self.covers.last_mut() {
                    cover.artist = value;
                }
            }
            "COMMENT" => self.comments.push(value),
            _ => {}
        }
    }

    fn extend(&mut self, field: &str, text: &str) {
        let value = match field {
            "NAME" => self.name.as_mut(),
            "AUTHOR" => self.author.as_mut(),
            "TITLE" => self.covers.last_mut().map(|cover| &mut cover.title),
            "ARTIST" => self.covers.last_mut().map(|cover| &mut cover.artist),
            _ => self.comments.last_mut(),
        };
        if let Some(value) = value.filter(|_| !text.is_empty()) {
            value.extend([" ", text]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "### /A/ ###\n/A/\nCOMMENT: A folder.\n\n/A/b.sid\nCOMMENT: See\n         \
        /A/c.sid, or\n         NAME: this.\n(#2)\n   NAME: Own\n AUTHOR: Me\n  TITLE: One (0:10)\n \
        ARTIST: Bach\n  TITLE: Two\n ARTIST: Byrd\nCOMMENT: Slower.\n\n# COMMENT: not one\n";

    #[test]
    fn entries_read_the_same_with_any_line_ends() {
        for end in ["\n", "\r\n", "\r"] {
            let text = TEXT.replace('\n', end);
            let [folder, file] = &entries(&text).collect::<Vec<_>>()[..] else {
                panic!("there are two entries");
            };
            assert_eq!((folder.path, file.path), ("/A/", "/A/b.sid"));
            assert_eq!(folder.parse().whole.comments, ["A folder."]);
            let Description { whole, subtunes } = file.parse();
            assert_eq!(whole.comments, ["See /A/c.sid, or NAME: this."]);
            assert_eq!(whole.name, None);
            let second = &subtunes[&2];
            assert_eq!(second.name.as_deref(), Some("Own"));
            assert_eq!(second.author.as_deref(), Some("Me"));
            let covers: Vec<_> = second.covers.iter().map(Cover::to_string).collect();
            assert_eq!(covers, ["One (0:10), by Bach", "Two, by Byrd"]);
            assert_eq!(second.comments, ["Slower."]);
        }
    }
}
