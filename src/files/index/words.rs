//! Finds entries by their words, and ranks them.
//!
//! Each word of a query is compared with the distinct words of the index, of which there are far
//! fewer than entries, and only the entries of the words that match are scored.

use std::collections::HashMap;

use deunicode::deunicode;

use super::IndexEntry;

/// What a word is worth by where it stands.
mod field {
    /// Who types a composer's name wants their tunes before those that are named after them.
    pub const SURNAME: f32 = 1.4;
    pub const TITLE: f32 = 1.0;
    pub const AUTHOR: f32 = 1.0;
    pub const RELEASED: f32 = 0.8;
    pub const FILE_NAME: f32 = 0.7;
    pub const MENTION: f32 = 0.6;
    pub const FOLDER: f32 = 0.5;
}

/// What a word is worth by how well it matches.
mod fit {
    pub const WHOLE: f32 = 1.0;
    pub const START: f32 = 0.7;
    pub const TYPO: f32 = 0.6;
    pub const INSIDE: f32 = 0.4;
}

/// Added for a title that the query gives in full, and less for one that it gives in part.
const TITLE_BONUS: f32 = 0.5;
/// A word of the query has to be this long to be found inside others,
const SHORTEST_INSIDE: usize = 3;
/// and this long to be forgiven one typo, or two.
const SHORTEST_FOR_TYPOS: [usize; 2] = [4, 8];
/// Later words of a query are ignored.
const MOST_WORDS: usize = 12;

/// The distinct words of some entries, and what ranking needs to know of each entry.
pub struct WordIndex {
    words: Vec<IndexedWord>,
    /// For each entry, the letters in its title.
    title_lengths: Vec<u32>,
    /// For each entry, its place among those that score the same.
    precedence: Vec<u32>,
}

/// A word, and the entries that have it.
struct IndexedWord {
    text: Box<str>,
    /// The letters that it has, which rules most words out as typos at no cost.
    letters: u64,
    uses: Vec<WordUse>,
}

/// An entry that has a word, and the best field that it is in.
#[derive(Clone, Copy)]
struct WordUse {
    entry: u32,
    weight: f32,
    is_in_title: bool,
}

/// How an entry matches the words of a query so far.
#[derive(Clone, Copy, Default)]
struct EntryScore {
    words: usize,
    /// The worth of its matches for the words before the latest.
    earlier: f32,
    /// The worth of its best match for the latest word.
    latest: f32,
    title_letters: u32,
    /// The last word of the query that added to `title_letters`, from 1.
    title_word: usize,
}

impl WordIndex {
    pub fn of(entries: &[IndexEntry]) -> Self {
        let mut uses: HashMap<Box<str>, Vec<WordUse>> = HashMap::new();
        let mut title_lengths = Vec::new();
        for (entry, number) in entries.iter().zip(0..) {
            // The best field comes first, and alone counts.
            let mut add = |word: &str, weight, is_in_title| {
                let used = WordUse {
                    entry: number,
                    weight,
                    is_in_title,
                };
                match uses.get_mut(word) {
                    Some(uses) if uses.last().is_some_and(|last| last.entry == number) => {}
                    Some(uses) => uses.push(used),
                    None => _ = uses.insert(word.into(), vec![used]),
                }
            };
            let header = entry.header.clone().unwrap_or_default();
            for surname in surnames(&header.author) {
                add(&surname, field::SURNAME, false);
            }
            let title = fold(&header.title);
            title
                .split_whitespace()
                .for_each(|word| add(word, field::TITLE, true));
            let joined = title
                .strip_prefix("the ")
                .unwrap_or(&title)
                .replace(' ', "");
            title_lengths.push(joined.len() as u32);
            let name = entry.path.file_name().unwrap_or_default().to_string_lossy();
            let folder = entry.path.parent().unwrap_or(&entry.path).to_string_lossy();
            let fields = [
                (&*header.author, field::AUTHOR),
                (&header.released, field::RELEASED),
                (&name, field::FILE_NAME),
            ];
            let mentions = entry
                .mentions
                .iter()
                .map(|text| (text.as_str(), field::MENTION));
            for (text, weight) in fields
                .into_iter()
                .chain(mentions)
                .chain([(&*folder, field::FOLDER)])
            {
                fold(text)
                    .split_whitespace()
                    .for_each(|word| add(word, weight, false));
            }
            // So that `lastninja` is found too.
            add(&joined, field::FOLDER, false);
        }
        let word = |(text, uses): (Box<str>, _)| IndexedWord {
            letters: letters(&text),
            text,
            uses,
        };
        Self {
            words: uses.into_iter().map(word).collect(),
            title_lengths,
            precedence: precedence(entries),
        }
    }

    /// With no word to look for, every entry in its own order.
    pub fn search(&self, query: &str) -> Vec<usize> {
        let query = fold(query);
        let wanted: Vec<_> = query.split_whitespace().take(MOST_WORDS).collect();
        let mut scores = vec![EntryScore::default(); self.precedence.len()];
        if wanted.is_empty() {
            return (0..scores.len()).collect();
        }
        for (typed, count) in wanted.iter().zip(1..) {
            for (word, fit) in self.matches(typed) {
                for used in &word.uses {
                    scores[used.entry as usize].add(count, fit, used, word.text.len());
                }
            }
        }
        let total = |entry: usize| {
            let EntryScore {
                earlier,
                latest,
                title_letters,
                ..
            } = scores[entry];
            let share = title_letters as f32 / self.title_lengths[entry].max(1) as f32;
            earlier + latest + TITLE_BONUS * share.min(1.0).powi(2)
        };
        let hits = (0..scores.len()).filter(|&entry| scores[entry].words == wanted.len());
        let mut hits: Vec<_> = hits.map(|entry| (total(entry), entry)).collect();
        hits.sort_unstable_by(|(one_total, one), (other_total, other)| {
            let by_precedence = self.precedence[*one].cmp(&self.precedence[*other]);
            other_total.total_cmp(one_total).then(by_precedence)
        });
        hits.into_iter().map(|(_, entry)| entry).collect()
    }

    /// The words that a typed one may mean. It is a typo only of a word that is commoner than itself.
    fn matches(&self, typed: &str) -> impl Iterator<Item = (&IndexedWord, f32)> {
        let as_typed = self.words.iter().find(|word| *word.text == *typed);
        let frequency = as_typed.map_or(0, |word| word.uses.len());
        let is_number = typed.bytes().all(|byte| byte.is_ascii_digit());
        let typos = SHORTEST_FOR_TYPOS
            .iter()
            .filter(|&&length| !is_number && typed.len() >= length)
            .count();
        let typed_letters = letters(typed);
        self.words.iter().filter_map(move |word| {
            let missing = (typed_letters & !word.letters).count_ones() as usize;
            let fit = match &*word.text {
                _ if missing > typos => return None,
                text if text == typed => fit::WHOLE,
                text if text.starts_with(typed) => fit::START,
                text if word.uses.len() > frequency
                    && text.len().abs_diff(typed.len()) <= typos
                    && strsim::osa_distance(text, typed) <= typos =>
                {
                    fit::TYPO
                }
                text if typed.len() >= SHORTEST_INSIDE && text.contains(typed) => fit::INSIDE,
                _ => return None,
            };
            Some((word, fit))
        })
    }
}

impl EntryScore {
    /// Counts a match for the query's `count`-th word, unless an earlier word had none.
    fn add(&mut self, count: usize, fit: f32, used: &WordUse, length: usize) {
        if self.words + 1 == count {
            self.earlier += std::mem::take(&mut self.latest);
            self.words = count;
        } else if self.words != count {
            return;
        }
        self.latest = self.latest.max(fit * used.weight);
        if used.is_in_title && fit > fit::INSIDE && self.title_word != count {
            self.title_word = count;
            self.title_letters += length as u32;
        }
    }
}

/// The last word of each name of several words, as in `Ben Daglish & Anthony Lees (Ant)`.
fn surnames(authors: &str) -> impl Iterator<Item = String> {
    authors.split(['&', ',']).filter_map(|author| {
        let name = fold(author.split('(').next()?);
        Some(name.split_whitespace().skip(1).last()?.to_owned())
    })
}

/// Originals come before what is made of them, so of equal matches the oldest is first.
fn precedence(entries: &[IndexEntry]) -> Vec<u32> {
    let mut order: Vec<usize> = (0..entries.len()).collect();
    order.sort_by_cached_key(|&index| {
        let header = entries[index].header.as_ref();
        let year =
            header.and_then(|header| header.released.get(..4)?.replace('?', "9").parse().ok());
        let subtunes = header.map(|header| header.subtunes);
        (year.unwrap_or(u16::MAX), std::cmp::Reverse(subtunes))
    });
    let mut places = vec![0; entries.len()];
    for (index, place) in order.into_iter().zip(0..) {
        places[index] = place;
    }
    places
}

/// Lower-case ASCII words, with a space for all else.
pub fn fold(text: &str) -> String {
    let plain = |byte: u8| match byte.is_ascii_alphanumeric() {
        true => char::from(byte.to_ascii_lowercase()),
        false => ' ',
    };
    deunicode(text).bytes().map(plain).collect()
}

fn letters(word: &str) -> u64 {
    word.bytes()
        .fold(0, |set, byte| set | 1 << (byte.wrapping_sub(b'0') % 64))
}
