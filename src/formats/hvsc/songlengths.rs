//! `Songlengths.md5`: a line `md5=1:02 0:06.5` for each file, under a comment with its path.

use crate::time::Seconds;

/// A longer time is a typing error. HVSC's longest tunes last about an hour.
const LONGEST: Seconds = Seconds(10.0 * 3600.0);

/// The MD5 of a whole file, in lower-case hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SidDigest([u8; 32]);

impl SidDigest {
    pub fn of(file: &[u8]) -> Self {
        let mut digits = [0; 32];
        digits.copy_from_slice(format!("{:x}", md5::compute(file)).as_bytes());
        Self(digits)
    }

    /// Where this is false, none of the text's entries is this file's.
    pub fn may_be_in(&self, text: &str) -> bool {
        let mut ends = memchr::memchr_iter(b'=', text.as_bytes());
        ends.any(|end| {
            let key = text.as_bytes()[..end].trim_ascii_end().last_chunk::<32>();
            key.is_some_and(|key| {
                self.0
                    .iter()
                    .zip(key)
                    .all(|(a, b)| a.eq_ignore_ascii_case(b))
            })
        })
    }

    fn parse(text: &str) -> Option<Self> {
        let mut digits: [u8; 32] = text.as_bytes().try_into().ok()?;
        digits.make_ascii_lowercase();
        Some(Self(digits))
    }
}

impl std::fmt::Display for SidDigest {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&String::from_utf8_lossy(&self.0))
    }
}

pub struct LengthsEntry<'a> {
    pub digest: SidDigest,
    /// From the collection's root, as in `/GAMES/S-Z/World_Games.sid`.
    pub path: Option<&'a str>,
    times: &'a str,
}

impl LengthsEntry<'_> {
    /// One for each subtune. A time that cannot be read keeps its place.
    pub fn lengths(&self) -> Vec<Option<Seconds>> {
        self.times.split_whitespace().map(length).collect()
    }
}

pub fn entries(text: &str) -> impl Iterator<Item = LengthsEntry<'_>> {
    let mut path = None;
    super::lines(text).filter_map(move |(_, line)| {
        if let Some(comment) = line.strip_prefix(';') {
            path = Some(comment.trim_ascii());
            return None;
        }
        let (key, times) = line.split_once('=')?;
        Some(LengthsEntry {
            path: path.take(),
            digest: SidDigest::parse(key.trim_ascii())?,
            times,
        })
    })
}

fn length(time: &str) -> Option<Seconds> {
    // Older editions add an attribute, as in `0:06(G)`.
    let (minutes, seconds) = time.split('(').next()?.split_once(':')?;
    let minutes = f64::from(minutes.parse::<u16>().ok()?);
    let length = Seconds(minutes * 60.0 + seconds.parse::<f64>().ok()?);
    (length.0 > 0.0 && length <= LONGEST).then_some(length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_has_a_files_md5_its_path_and_a_time_for_each_subtune() {
        // RFC 1321 gives this digest for "abc".
        let text = "[Database]\r; /A/b.sid\r\
            900150983CD24FB0D6963F7D28E17F72=1:02 1:02.5 1:02.500 ? 0:06(G) 0:inf";
        let entry = entries(text).next().unwrap();
        assert_eq!(entry.digest, SidDigest::of(b"abc"));
        assert_eq!(entry.path, Some("/A/b.sid"));
        let expected = [Some(62.0), Some(62.5), Some(62.5), None, Some(6.0), None];
        assert_eq!(entry.lengths(), expected.map(|time| time.map(Seconds)));
    }
}
