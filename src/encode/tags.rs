//! What every format says of a tune.

use super::Job;
use crate::text::printable;

/// Free of control characters. A text that is not known is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tags {
    pub title: String,
    pub album: String,
    pub track: usize,
    pub author: String,
    pub year: String,
    /// The year and publisher.
    pub copyright: String,
    /// The hardware, as in `NTSC clock, PAL pitch, SID 6581`.
    pub comment: String,
}

impl Tags {
    pub fn of(job: &Job) -> Self {
        Self {
            title: known(&job.tune.name),
            album: known(&job.album.title),
            track: job.tune.number,
            author: known(&job.tune.author),
            year: year(&job.tune.released).unwrap_or_default().into(),
            copyright: known(&job.tune.released),
            comment: hardware(job),
        }
    }
}

/// HVSC writes `<?>` for what nobody knows.
fn known(text: &str) -> String {
    match text.trim() {
        "<?>" => String::new(),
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
