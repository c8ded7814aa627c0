//! Recognises drivers by the shapes of their instructions, which `tunes/families.toml` describes.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::search::{
    CpuRegister, FULL_VOLUME, FoundDriver, FoundTune, NO_ROM, Play, SearchImage, Snippet, Start,
    StartMethod, sid_stores,
};
use crate::hardware::map::PORT;
use crate::listen::Kind;
use crate::recipe::{Rate, Step};

/// A landmark lies within so many bytes of the one before it, unless it says otherwise.
const REACH: usize = 0x80;

#[derive(Default, Deserialize)]
struct Families {
    family: Vec<Family>,
}

/// Its strings are the names of landmarks.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Family {
    name: String,
    /// The routines. `start` takes the tune's number in A.
    start: String,
    init: String,
    play: String,
    table: TableBounds,
    /// Made before init.
    pokes: Vec<LandmarkValue>,
    /// What must be in memory.
    words: Vec<LandmarkValue>,
    /// These must lie in this order, within `size` bytes.
    order: Vec<String>,
    size: usize,
    landmark: Vec<Landmark>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TableBounds {
    from: String,
    to: String,
    entry: usize,
    first: u8,
    most: u8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LandmarkValue {
    at: String,
    #[serde(default)]
    offset: usize,
    value: u16,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Landmark {
    name: String,
    shapes: Vec<CodeShape>,
    after: Option<String>,
    before: Option<String>,
    reach: Option<usize>,
    #[serde(default)]
    offset: usize,
    #[serde(default)]
    operand: bool,
}

/// Bytes of code, with `None` where any will do.
#[derive(Deserialize)]
#[serde(from = "String")]
struct CodeShape(Vec<Option<u8>>);

impl From<String> for CodeShape {
    fn from(text: String) -> Self {
        Self(
            text.split_whitespace()
                .map(|byte| u8::from_str_radix(byte, 16).ok())
                .collect(),
        )
    }
}

impl CodeShape {
    fn fits(&self, ram: &[u8], at: usize) -> bool {
        let matches =
            |(byte, wanted): (&u8, &Option<u8>)| wanted.is_none_or(|wanted| wanted == *byte);
        ram.get(at..at + self.0.len())
            .is_some_and(|bytes| bytes.iter().zip(&self.0).all(matches))
    }
}

static FAMILIES: LazyLock<Families> =
    LazyLock::new(|| toml::from_str(include_str!("../../tunes/families.toml")).unwrap_or_default());

/// Each copy that is at the address it was built for, with every entry of its table. Which of those
/// sound, and what they are, is for a hearing to say.
pub fn drivers(image: &SearchImage) -> Vec<FoundDriver> {
    let copies = |family: &'static Family| {
        let fits = move |&at: &usize| {
            family
                .landmark
                .first()
                .is_some_and(|first| first.fits(&image.ram[..], at))
        };
        (0..image.ram.len())
            .filter(fits)
            .filter_map(move |anchor| family.driver_at(image, anchor))
    };
    FAMILIES.family.iter().flat_map(copies).collect()
}

fn word(ram: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes([*ram.get(at)?, *ram.get(at + 1)?]))
}

impl Landmark {
    fn fits(&self, ram: &[u8], at: usize) -> bool {
        self.shapes.iter().any(|shape| shape.fits(ram, at))
    }

    fn locate(&self, ram: &[u8], anchor: usize, found: &HashMap<&str, usize>) -> Option<usize> {
        let place = match (&self.after, &self.before) {
            (Some(after), _) => {
                let from = *found.get(after.as_str())?;
                (from..from + self.reach.unwrap_or(REACH)).find(|&at| self.fits(ram, at))?
            }
            (_, Some(before)) => {
                let end = *found.get(before.as_str())?;
                let start = |shape: &CodeShape| {
                    end.checked_sub(shape.0.len())
                        .filter(|&at| shape.fits(ram, at))
                };
                self.shapes.iter().find_map(start)?
            }
            _ => anchor,
        } + self.offset;
        if self.operand {
            word(ram, place).map(usize::from)
        } else {
            Some(place)
        }
    }
}

impl Family {
    fn driver_at(&self, image: &SearchImage, anchor: usize) -> Option<FoundDriver> {
        let (ram, mut found) = (&image.ram[..], HashMap::new());
        for landmark in &self.landmark {
            found.insert(
                landmark.name.as_str(),
                landmark.locate(ram, anchor, &found)?,
            );
        }
        let place = |name: &String| found.get(name.as_str()).copied();
        let address = |name| u16::try_from(place(name)?).ok();
        let order: Vec<_> = self.order.iter().map(place).collect::<Option<_>>()?;
        let holds = |check: &LandmarkValue| {
            place(&check.at).and_then(|at| word(ram, at + check.offset)) == Some(check.value)
        };
        let (table, end) = (address(&self.table.from)?, address(&self.table.to)?);
        let count = usize::from(end.checked_sub(table)?).checked_div(self.table.entry)?;
        let is_at_home = order.is_sorted()
            && order.iter().all(|at| at.abs_diff(anchor) < self.size)
            && self.words.iter().all(holds)
            && image.is_loaded(table)
            && count <= self.table.most.into();
        is_at_home.then_some(())?;

        let poke = |poke: &LandmarkValue| {
            let address = u16::try_from(place(&poke.at)? + poke.offset).ok()?;
            Some(Step::Poke {
                address,
                value: poke.value as u8,
            })
        };
        let mut prepare = vec![Step::Poke {
            address: PORT,
            value: NO_ROM,
        }];
        prepare.extend(self.pokes.iter().filter_map(poke));
        // Init may leave the volume at 0, and some effects never set it.
        prepare.extend([
            Start::plain(Snippet::routine(address(&self.init)?)).step(),
            FULL_VOLUME,
        ]);
        let (start, play) = (address(&self.start)?, address(&self.play)?);
        let method = StartMethod::Numbered {
            code: Snippet::routine(start),
            register: CpuRegister::A,
        };
        let tune = |number| FoundTune {
            number,
            kind: Kind::Effect,
            start: method.with(number),
            rate: Rate::PerFrame(1),
            doubt: None,
            may_be_music: true,
            has_own_data: false,
            is_uncalled: false,
        };
        Some(FoundDriver {
            tunes: (self.table.first..=u8::MAX).take(count).map(tune).collect(),
            prepare,
            play: Some(Play::Routine(play)),
            is_watched: false,
            code: start..=play,
            how: format!(
                "{}, known by its shape; its table has {count} entries",
                self.name
            ),
            sid_stores: sid_stores(image)
                .filter(|store| usize::from(store.wrapping_sub(start)) < self.size)
                .collect(),
            data: (table..end).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_built_in_families_are_read() {
        assert!(!super::FAMILIES.family.is_empty());
    }
}
