//! What every format says of a tune.

use std::io;

use super::Job;
use crate::album::Cover;
use crate::picture::Picture;
use crate::text::{UNKNOWN, printable};

/// A tune's tags, free of control characters. A text that is not known is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tags {
    /// The tune's name.
    pub title: String,
    pub album: String,
    pub track: usize,
    pub author: String,
    pub year: String,
    /// The year and publisher.
    pub copyright: String,
    /// The author of the tune that the album starts with, so that players show one album.
    pub album_author: String,
    pub track_total: usize,
    /// The name of the game's part.
    pub part: String,
    /// The works that the tune plays, by STIL.
    pub covers: Vec<String>,
    /// The hardware, as in `NTSC clock, PAL pitch, SID 6581`.
    pub comment: String,
}

/// A picture for the front of an album.
#[derive(Clone, Debug)]
pub struct CoverArt {
    /// A PNG file.
    pub png: Vec<u8>,
    width: u32,
    height: u32,
}

impl CoverArt {
    pub(super) const MEDIA_TYPE: &str = "image/png";
    /// The type of picture, in both ID3 and FLAC.
    pub(super) const FRONT_COVER: u8 = 3;

    /// The cover that shows a screen.
    pub fn of(picture: &Picture) -> io::Result<Self> {
        let mut png = Vec::new();
        picture.write_png(&mut png)?;
        let (width, height) = (picture.width() as u32, picture.height() as u32);
        Ok(Self { png, width, height })
    }

    /// The body of FLAC's PICTURE block (RFC 9639, section 8.8), which Ogg Vorbis borrows.
    pub(super) fn picture_block(&self) -> Vec<u8> {
        let words =
            |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_be_bytes()));
        let head = words(&[Self::FRONT_COVER.into(), Self::MEDIA_TYPE.len() as u32]);
        // The description's length, the size, the depth, the palette's colours, and the file's length.
        let rest = words(&[0, self.width, self.height, 24, 16, self.png.len() as u32]);
        [&head, Self::MEDIA_TYPE.as_bytes(), &rest, &self.png].concat()
    }
}

impl Tags {
    /// The tags of a job.
    pub fn of(job: &Job) -> Self {
        let tunes = &job.album.tunes;
        let authors = tunes.get(job.album.first).into_iter().chain(tunes);
        let mut authors = authors.map(|tune| known(&tune.author));
        let covers = job.tune.documented.covers.iter();
        Self {
            album_author: authors
                .find(|author| !author.is_empty())
                .unwrap_or_default(),
            track_total: tunes.len(),
            part: known(&job.tune.part.name),
            covers: covers.filter_map(covered_work).collect(),
            title: known(&job.tune.name),
            album: known(&job.album.title),
            track: job.tune.number,
            author: known(&job.tune.author),
            year: year(&job.tune.released).unwrap_or_default().into(),
            copyright: known(&job.tune.released),
            comment: hardware(job),
        }
    }

    /// The hardware, and then the works that are covered.
    pub(super) fn full_comment(&self) -> String {
        match self.covers.as_slice() {
            [] => self.comment.clone(),
            covers => format!("{}. Covers {}", self.comment, covers.join("; ")),
        }
    }
}

/// `Air, by Bach`, unless nobody knows what the work is.
fn covered_work(cover: &Cover) -> Option<String> {
    let (title, artist) = (printable(&cover.title), known(&cover.artist));
    (!title.starts_with(UNKNOWN)).then(|| Cover { title, artist }.to_string())
}

/// A text as a tag holds it.
fn known(text: &str) -> String {
    match text.trim() {
        UNKNOWN => String::new(),
        text => printable(text),
    }
}

/// The first year of `1986 Epyx` or `(C) 1987-88 Thalamus`. `198?` is none.
fn year(released: &str) -> Option<&str> {
    released
        .split(|character: char| !character.is_ascii_digit())
        .find(|digits| digits.len() == 4 && ("1970".."2100").contains(digits))
}

fn hardware(job: &Job) -> String {
    let rendition = job.rendition();
    let hardware = &job.tune.hardware;
    let (family, models) = (hardware.chip_family(), hardware.chip_names(rendition));
    let pitch = if rendition.pitch == rendition.standard {
        String::new()
    } else {
        format!("{} pitch, ", rendition.pitch)
    };
    let (clock, models) = (rendition.standard, models.join(" + "));
    format!("{clock} clock, {pitch}{family} {models}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_year_is_the_first_whole_one() {
        let released = ["1986 Epyx", "(C) 1987-88 X", "198? Y", "19?? Studio 6581"];
        assert_eq!(released.map(year), [Some("1986"), Some("1987"), None, None]);
    }
}
