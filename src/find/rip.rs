//! A driver that has been found, as a profile will have it.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::notes::Notes;
use super::sites::Site;
use crate::album::{Kind, Tune};
use crate::find::search::{Driver, Find, Start};
use crate::recipe::{Playback, Rate, Recipe, Step};
use crate::time::Seconds;

const SID: u16 = 0xD400;
const MOST_REQUESTED: usize = 40;

/// A driver, and where it is.
pub struct Rip {
    pub site: Arc<Site>,
    pub prepare: Vec<Step>,
    pub play: u16,
    pub code: RangeInclusive<u16>,
    pub how: String,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub number: u8,
    pub kind: Kind,
    pub start: Vec<Step>,
    pub rate: Rate,
    /// It writes notes, but the whole chip lets none be heard.
    pub is_silent: bool,
}

impl Rip {
    pub fn of(site: &Arc<Site>, mut driver: Driver) -> Self {
        let finds = driver.tunes.clone();
        driver.tunes.retain(|find| !is_position(find.start, &finds));
        let entry = |(find, number): (&Find, u8)| Entry {
            number,
            kind: find.kind,
            start: vec![find.start.step(find.argument)],
            rate: find.rate,
            is_silent: false,
        };
        Self {
            site: site.clone(),
            entries: (driver.tunes.iter().zip(numbers(&driver.tunes)).map(entry)).collect(),
            prepare: driver.prepare,
            play: driver.play,
            code: driver.code,
            how: driver.how,
        }
    }

    /// The tune that the program itself has started, for want of a call that starts it.
    pub fn poised(site: &Arc<Site>) -> Option<Self> {
        let (&(play, rate), sid) = site.hints.plays.first().zip(site.poised)?;
        let poke = |(address, value): (u16, Option<u8>)| {
            Some(Step::Poke {
                address,
                value: value?,
            })
        };
        Some(Self {
            site: site.clone(),
            prepare: vec![Step::Poke {
                address: 1,
                value: site.image.ram[1],
            }],
            play,
            code: play..=play.saturating_add(2),
            how: "its play routine was seen at work, and goes on with the tune that the program started".into(),
            entries: vec![Entry {
                number: 0,
                kind: Kind::Music,
                start: (SID..).zip(sid).filter_map(poke).collect(),
                rate,
                is_silent: false,
            }],
        })
    }

    pub fn notes(&self, entry: &Entry, model: &Tune, span: Seconds) -> Option<Notes> {
        Notes::of(&self.tune(entry, model), span)
    }

    pub fn tune(&self, entry: &Entry, model: &Tune) -> Tune {
        let recipe = Recipe {
            prepare: (self.site.image.steps.iter().chain(&self.prepare))
                .cloned()
                .collect(),
            start: entry.start.clone(),
            playback: Playback::Play {
                address: self.play,
                rate: entry.rate,
                takes_nmi: false,
            },
            roms: Default::default(),
        };
        Tune {
            recipe,
            standard: self.site.standard,
            ..model.clone()
        }
    }
}

/// Whether a byte that seems to ask for music is only the place that one tune has come to.
fn is_position(start: Start, finds: &[Find]) -> bool {
    let music = finds
        .iter()
        .filter(|it| it.start == start && it.kind == Kind::Music);
    matches!(start, Start::Request { .. }) && music.count() > MOST_REQUESTED
}

/// The tune that the program plays is found first, out of turn. Still, the tunes of its start go
/// by their arguments, and the others take the numbers that are left.
fn numbers(finds: &[Find]) -> Vec<u8> {
    let is_main =
        |find: &Find| find.start == finds[0].start && !matches!(find.start, Start::Fixed { .. });
    let mut free: BTreeSet<u8> = (0..=u8::MAX).collect();
    free.retain(|&number| !finds.iter().any(|it| is_main(it) && it.argument == number));
    let number = |find: &Find| {
        if is_main(find) {
            return Some(find.argument);
        }
        let number = *free.range(find.number..).next().or(free.first())?;
        free.take(&number)
    };
    finds.iter().map_while(number).collect()
}
